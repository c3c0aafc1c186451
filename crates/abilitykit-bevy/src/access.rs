//! System parameters whose access is decided when a system is initialised, not by their type.
//!
//! Bevy can do this only for a system that is put together with a builder. [`Built`] does it for a
//! field of a derived parameter, so that games write plain function systems.

#![allow(unsafe_code, reason = "`SystemParam` is an unsafe trait")]

use std::marker::PhantomData;
use std::mem;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::{
    ReadOnlySystemParam, SystemAccess, SystemMeta, SystemParam, SystemParamItem,
    SystemParamValidationError,
};
use bevy_ecs::world::unsafe_world_cell::UnsafeWorldCell;

/// Another way to make a parameter's state.
///
/// # Safety
/// `state` must return what `Param::init_state`, or a `SystemParamBuilder` of `Param`, made for
/// the same world. `Param` must defer no work, since [`Built`] would not apply it.
pub(crate) unsafe trait Recipe: 'static {
    type Param: SystemParam;

    fn state(world: &mut World) -> <Self::Param as SystemParam>::State;
}

/// The parameter of the recipe `R`.
pub(crate) struct Built<'w, 's, R: Recipe>(pub(crate) SystemParamItem<'w, 's, R::Param>);

// SAFETY: The state is a valid one for `R::Param`, by the contract of `Recipe`. That parameter
// both registers the access and makes use of it.
unsafe impl<R: Recipe> SystemParam for Built<'_, '_, R> {
    type State = <R::Param as SystemParam>::State;
    type Item<'w, 's> = Built<'w, 's, R>;

    fn init_state(world: &mut World) -> Self::State {
        R::state(world)
    }

    fn init_access(
        state: &Self::State,
        meta: &mut SystemMeta,
        access: &mut SystemAccess,
        world: &mut World,
    ) {
        R::Param::init_access(state, meta, access, world);
    }

    #[inline]
    unsafe fn get_param<'w, 's>(
        state: &'s mut Self::State,
        meta: &SystemMeta,
        world: UnsafeWorldCell<'w>,
        tick: Tick,
    ) -> Result<Self::Item<'w, 's>, SystemParamValidationError> {
        // SAFETY: Our caller's duties are the same as those of this call.
        unsafe { R::Param::get_param(state, meta, world, tick) }.map(Built)
    }
}

// SAFETY: It has only the access of `R::Param`, which only reads.
unsafe impl<R: Recipe<Param: ReadOnlySystemParam>> ReadOnlySystemParam for Built<'_, '_, R> {}

/// A query that also matches disabled entities.
///
/// The engine takes an actor that it cannot find for dead. `Allow<Disabled>` would not be enough,
/// since games and other plugins register disabling components of their own.
pub(crate) struct Unfiltered<D>(PhantomData<fn() -> D>);

// SAFETY: The state comes from `init_state` on this world, and a query defers nothing.
unsafe impl<D: QueryData + 'static> Recipe for Unfiltered<D> {
    type Param = Query<'static, 'static, D>;

    fn state(world: &mut World) -> QueryState<D> {
        let mut filters = DefaultQueryFilters::empty();
        mem::swap(&mut filters, &mut world.resource_mut());
        let state = Self::Param::init_state(world);
        mem::swap(&mut filters, &mut world.resource_mut());
        state
    }
}
