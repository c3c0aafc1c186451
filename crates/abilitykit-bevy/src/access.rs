//! System parameters whose access is decided when a system is initialised, not by their type.
//!
//! Bevy can do this only for a system that is put together with a builder. [`Built`] does it for a
//! field of a derived parameter, so that games write plain function systems. [`GameplayState`]
//! gives the parameter to commands and hooks, which are no systems.

#![allow(unsafe_code, reason = "`SystemParam` is an unsafe trait")]

use std::marker::PhantomData;
use std::mem;
use std::sync::Mutex;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, ReadOnlyQueryData};
use bevy_ecs::system::{
    DynSystemParam, DynSystemParamState, ReadOnlySystemParam, SystemAccess, SystemMeta,
    SystemParam, SystemParamItem, SystemParamValidationError, SystemState,
};
use bevy_ecs::world::DeferredWorld;
use bevy_ecs::world::unsafe_world_cell::UnsafeWorldCell;

use crate::Gameplay;
use crate::near::NearFunction;

/// Another way to make a parameter's state.
///
/// # Safety
/// `state` must return what `Param::init_state`, or a `SystemParamBuilder` of `Param`, made for
/// the same world.
pub(crate) unsafe trait Recipe: 'static {
    type Param: SystemParam;
    type Item<'w, 's>;

    fn state(world: &mut World) -> <Self::Param as SystemParam>::State;

    /// `world` and `tick` are those that `param` was made with.
    fn wrap<'w, 's>(
        param: SystemParamItem<'w, 's, Self::Param>,
        world: UnsafeWorldCell<'w>,
        tick: Tick,
    ) -> Self::Item<'w, 's>;
}

/// The parameter of the recipe `R`. Work that it defers, such as commands, is never applied.
pub(crate) struct Built<'w, 's, R: Recipe>(pub(crate) R::Item<'w, 's>);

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
        unsafe { R::Param::get_param(state, meta, world, tick) }
            .map(|param| Built(R::wrap(param, world, tick)))
    }
}

/// A query that also matches disabled entities.
///
/// The engine takes an actor that it cannot find for dead. `Allow<Disabled>` would not be enough,
/// since games and other plugins register disabling components of their own.
pub(crate) struct Unfiltered<D>(PhantomData<fn() -> D>);

// SAFETY: The state comes from `init_state` on this world.
unsafe impl<D: QueryData + 'static> Recipe for Unfiltered<D> {
    type Param = Query<'static, 'static, D>;
    type Item<'w, 's> = Query<'w, 's, D>;

    fn state(world: &mut World) -> QueryState<D> {
        let mut filters = DefaultQueryFilters::empty();
        mem::swap(&mut filters, &mut world.resource_mut());
        let state = Self::Param::init_state(world);
        mem::swap(&mut filters, &mut world.resource_mut());
        state
    }

    fn wrap<'w, 's>(
        query: SystemParamItem<'w, 's, Self::Param>,
        _: UnsafeWorldCell<'w>,
        _: Tick,
    ) -> Self::Item<'w, 's> {
        query
    }
}

// SAFETY: It has only the access of a query that only reads.
unsafe impl<D: ReadOnlyQueryData + 'static> ReadOnlySystemParam for Built<'_, '_, Unfiltered<D>> {}

/// The parameters of the game's function that answers `Near`, or none if it has no such function.
pub(crate) struct NearParameters;

// SAFETY: The state comes from a builder or from `init_state`, on this world.
unsafe impl Recipe for NearParameters {
    type Param = DynSystemParam<'static, 'static>;
    /// The engine asks through a shared reference.
    type Item<'w, 's> = Mutex<DynSystemParam<'w, 's>>;

    fn state(world: &mut World) -> DynSystemParamState {
        match world.get_resource::<NearFunction>() {
            Some(function) => function.parameters().build(world),
            None => Self::Param::init_state(world),
        }
    }

    fn wrap<'w, 's>(
        param: SystemParamItem<'w, 's, Self::Param>,
        _: UnsafeWorldCell<'w>,
        _: Tick,
    ) -> Self::Item<'w, 's> {
        Mutex::new(param)
    }
}

// SAFETY: `NearFunction::new`, the only way to make one, takes only parameters that only read.
unsafe impl ReadOnlySystemParam for Built<'_, '_, NearParameters> {}

/// Kept between uses, since making one looks at every archetype.
#[derive(Resource, Default)]
pub(crate) struct GameplayState(Option<Box<SystemState<Gameplay<'static, 'static>>>>);

impl GameplayState {
    pub(crate) fn prepare(world: &mut World) {
        if world.get_resource_or_init::<Self>().0.is_none() {
            world.resource_mut::<Self>().0 = Some(Box::new(SystemState::new(world)));
        }
    }

    /// Runs `action`, if the rules have loaded. Its events are left waiting.
    pub(crate) fn borrow<R>(
        world: &mut World,
        action: impl FnOnce(&mut Gameplay) -> R,
    ) -> Option<R> {
        Self::prepare(world);
        Self::borrow_deferred(world.into(), action)
    }

    /// The same for a hook, once [`prepare`](Self::prepare) has run.
    pub(crate) fn borrow_deferred<R>(
        mut world: DeferredWorld,
        action: impl FnOnce(&mut Gameplay) -> R,
    ) -> Option<R> {
        let id = world.id();
        let mut state =
            world.resource_mut::<Self>().0.take().filter(|own| own.matches_world(id))?;
        // SAFETY: The state is this world's. A `DeferredWorld` may write to every component and
        // resource, and `Gameplay` changes no structure.
        let gameplay = unsafe { state.get_unchecked(world.as_unsafe_world_cell()) };
        let result = gameplay.ok().map(|mut gameplay| action(&mut gameplay));
        world.resource_mut::<Self>().0 = Some(state);
        result
    }
}
