//! The things that can be borrowed from a world side by side.

#![allow(unsafe_code, reason = "parameters share out one borrow of a world")]

use alloc::vec::Vec;
use core::any::type_name;
use core::time::Duration;

use ecs_core::__private::{Parts, Since, Token, identity};
use ecs_core::{Commands, Component, Entity, Hierarchy, MissingResource, Tick, World};

use crate::access::Access;
use crate::{Res, ResMut};

/// Something that a function system can take: a [`Query`](super::Query), [`Res`], [`ResMut`], an
/// `Option` of either, [`Commands`], [`Removed`](crate::Removed), [`Local`](crate::Local),
/// [`&Hierarchy`](Hierarchy), the scheduler's own parameters, a tuple of these, or a struct of them
/// that derives `Param`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system parameter",
    note = "parameters are `Query`, `Res`, `ResMut`, `Commands`, `Removed`, `Local`, `&Hierarchy`, `EventReader`, `EventWriter`, `Dt`, tuples of them and structs that derive `Param`"
)]
pub trait Param: Sealed {
    /// This type, borrowing a world for `'w`.
    type Item<'w>;

    /// # Safety
    /// `state` was made for the world of `parts`, and what this parameter declares has passed the
    /// access check together with everything else fetched from `parts`.
    #[doc(hidden)]
    unsafe fn fetch<'w>(
        state: &'w mut Self::State,
        parts: &mut Parts<'w>,
        run: &Run,
    ) -> Result<Self::Item<'w>, MissingResource>;
}

/// A parameter that needs no memory of an earlier run: no change filters, removals or event readers.
#[diagnostic::on_unimplemented(
    message = "`{Self}` needs to remember when it last ran",
    note = "use it in a system, or keep it in a `Prepared`"
)]
pub trait StatelessParam: Param {}

/// What a parameter does before it is fetched.
///
/// # Safety
/// This also binds the type's [`Param`], which cannot be implemented without it.
/// - `declare` names everything in the world that `fetch` reaches.
/// - `init`, `prepare` and `discard` leave the world that they were given in its place, or panic, and the state
///   is that world's.
pub unsafe trait Sealed {
    /// What it keeps between runs on one world.
    type State: Send + Sync + 'static;

    /// Says everything that it will reach.
    fn declare(access: &mut Access);

    /// Makes its state, for the system named `reader`.
    fn init(world: &mut World, reader: &str) -> Self::State;

    /// Brings up to date what it will read. Called first in each run, before any state is made or
    /// checked, so it may do anything to the world.
    #[inline]
    fn before_run(_world: &mut World) {}

    /// Catches up with the world. Called before each fetch, and after a restore.
    #[inline]
    fn prepare(_state: &mut Self::State, _world: &mut World) {}

    /// Shows each list of entities that it has yet to deliver.
    fn pending(_state: &mut Self::State, _visit: &mut dyn FnMut(&mut Vec<Entity>)) {}

    /// Drops the events and removals that it has yet to deliver. Called after `prepare`.
    fn discard(_state: &mut Self::State, _world: &mut World) {}
}

/// The circumstances of one run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    /// How far the reader has read.
    pub since: Since,
    /// The tick of its writes.
    pub now: Tick,
    /// The time step.
    pub dt: Duration,
}

macro_rules! resource {
    ($Res:ident, write: $write:literal, $resources:ident => $get:expr) => {
        resource!(@impl $Res<'_, T>, $Res<'w, T>, $write, $resources, run => $get.map(|it| $Res::new(it, run)));
        resource!(@impl Option<$Res<'_, T>>, Option<$Res<'w, T>>, $write, $resources, run => Ok($get.map(|it| $Res::new(it, run)).ok()));
    };
    (@impl $Type:ty, $Item:ty, $write:literal, $resources:ident, $run:ident => $get:expr) => {
        impl<T: Component> StatelessParam for $Type {}

        // SAFETY: it declares the one resource that it fetches, and has no state.
        unsafe impl<T: Component> Sealed for $Type {
            type State = ();

            fn declare(access: &mut Access) {
                access.resource::<T>($write);
            }

            fn init(_: &mut World, _: &str) {}
        }

        impl<T: Component> Param for $Type {
            type Item<'w> = $Item;

            #[inline]
            unsafe fn fetch<'w>(
                (): &'w mut (),
                parts: &mut Parts<'w>,
                $run: &Run,
            ) -> Result<Self::Item<'w>, MissingResource> {
                let $resources = parts.resources;
                $get
            }
        }
    };
}

resource!(Res, write: false, resources => resources.with_ticks());
resource!(ResMut, write: true, resources => {
    // SAFETY: the access check has shown that no other parameter reaches this resource.
    unsafe { resources.get_unchecked() }
});

impl StatelessParam for Commands<'_> {}

// SAFETY: it declares the queue, and has no state.
unsafe impl Sealed for Commands<'_> {
    type State = ();

    fn declare(access: &mut Access) {
        access.resource::<Commands<'static>>(true);
    }

    fn init(_: &mut World, _: &str) {}
}

impl Param for Commands<'_> {
    type Item<'w> = Commands<'w>;

    #[inline]
    unsafe fn fetch<'w>(
        (): &'w mut (),
        parts: &mut Parts<'w>,
        _: &Run,
    ) -> Result<Commands<'w>, MissingResource> {
        Ok(parts.commands.take().expect("the access check allows one `Commands`"))
    }
}

impl StatelessParam for &Hierarchy {}

// SAFETY: the hierarchy cannot change while a world is shared out, and it has no state.
unsafe impl Sealed for &Hierarchy {
    type State = ();

    fn declare(_: &mut Access) {}

    fn init(_: &mut World, _: &str) {}
}

impl Param for &Hierarchy {
    type Item<'w> = &'w Hierarchy;

    #[inline]
    unsafe fn fetch<'w>(
        (): &'w mut (),
        parts: &mut Parts<'w>,
        _: &Run,
    ) -> Result<&'w Hierarchy, MissingResource> {
        Ok(parts.hierarchy)
    }
}

/// A parameter made by safe code out of another.
///
/// No `unsafe` block relies on an implementation. One that puts another world in the place of the one
/// that it was given causes a panic.
pub trait Derived {
    /// What it borrows from the world.
    type Base: Param;
    /// What it keeps between runs on one world.
    type State: Send + Sync + 'static;
    /// Itself, borrowing a world for `'w`.
    type Item<'w>;

    /// Makes its state, for the system named `reader`.
    fn init(world: &mut World, reader: &str) -> Self::State;

    /// Brings up to date what it will read. Called first in each run, by `World::params` too.
    #[inline]
    fn before_run(_world: &mut World) {}

    /// Catches up with the world. Called before each fetch, and after a restore.
    fn prepare(_state: &mut Self::State, _world: &mut World) {}

    /// Shows each list of entities that it has yet to deliver.
    fn pending(_state: &mut Self::State, _visit: &mut dyn FnMut(&mut Vec<Entity>)) {}

    /// Drops the events and removals that it has yet to deliver. Called after `prepare`.
    fn discard(_state: &mut Self::State, _world: &mut World) {}

    /// Makes the parameter.
    fn derive<'w>(
        state: &'w mut Self::State,
        base: <Self::Base as Param>::Item<'w>,
        run: &Run,
    ) -> Self::Item<'w>;
}

/// Stops a derived parameter that has replaced its world, before anything is fetched with the
/// component ids of the old one.
#[inline]
fn assert_same_world<T>(expected: &Token, world: &World) {
    assert!(expected == identity(world), "`{}` replaced the world", type_name::<T>());
}

// SAFETY: it reaches the world only through its base, and checks the world after each call to `T`.
unsafe impl<T: Derived> Sealed for T {
    type State = (T::State, <T::Base as Sealed>::State, Token);

    fn declare(access: &mut Access) {
        T::Base::declare(access);
    }

    fn init(world: &mut World, reader: &str) -> Self::State {
        let token = identity(world).clone();
        let state = <T as Derived>::init(world, reader);
        assert_same_world::<T>(&token, world);
        (state, T::Base::init(world, reader), token)
    }

    #[inline]
    fn before_run(world: &mut World) {
        <T as Derived>::before_run(world);
        T::Base::before_run(world);
    }

    #[inline]
    fn prepare(state: &mut Self::State, world: &mut World) {
        <T as Derived>::prepare(&mut state.0, world);
        assert_same_world::<T>(&state.2, world);
        T::Base::prepare(&mut state.1, world);
    }

    fn pending(state: &mut Self::State, visit: &mut dyn FnMut(&mut Vec<Entity>)) {
        <T as Derived>::pending(&mut state.0, visit);
        T::Base::pending(&mut state.1, visit);
    }

    fn discard(state: &mut Self::State, world: &mut World) {
        <T as Derived>::discard(&mut state.0, world);
        assert_same_world::<T>(&state.2, world);
        T::Base::discard(&mut state.1, world);
    }
}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<T: Derived> Param for T {
    type Item<'w> = T::Item<'w>;

    #[inline]
    unsafe fn fetch<'w>(
        state: &'w mut Self::State,
        parts: &mut Parts<'w>,
        run: &Run,
    ) -> Result<Self::Item<'w>, MissingResource> {
        // SAFETY: it declares what its base does.
        Ok(T::derive(&mut state.0, unsafe { T::Base::fetch(&mut state.1, parts, run)? }, run))
    }
}

macro_rules! tuple {
    ($($T:ident $i:tt)*) => {
        impl<$($T: StatelessParam),*> StatelessParam for ($($T,)*) {}

        // SAFETY: each method asks every element, and does nothing else.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        unsafe impl<$($T: Sealed),*> Sealed for ($($T,)*) {
            type State = ($($T::State,)*);

            fn declare(access: &mut Access) {
                $($T::declare(access);)*
            }

            fn init(world: &mut World, reader: &str) -> Self::State {
                ($($T::init(world, reader),)*)
            }

            #[inline]
            fn before_run(world: &mut World) {
                $($T::before_run(world);)*
            }

            #[inline]
            fn prepare(state: &mut Self::State, world: &mut World) {
                $($T::prepare(&mut state.$i, world);)*
            }

            fn pending(state: &mut Self::State, visit: &mut dyn FnMut(&mut Vec<Entity>)) {
                $($T::pending(&mut state.$i, visit);)*
            }

            fn discard(state: &mut Self::State, world: &mut World) {
                $($T::discard(&mut state.$i, world);)*
            }
        }

        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<$($T: Param),*> Param for ($($T,)*) {
            type Item<'w> = ($($T::Item<'w>,)*);

            #[inline]
            unsafe fn fetch<'w>(
                state: &'w mut Self::State,
                parts: &mut Parts<'w>,
                run: &Run,
            ) -> Result<Self::Item<'w>, MissingResource> {
                // SAFETY: the tuple declares all that its elements do.
                Ok(unsafe { ($($T::fetch(&mut state.$i, parts, run)?,)*) })
            }
        }
    };
}

tuple!();
ecs_core::__all_tuples!(tuple);
