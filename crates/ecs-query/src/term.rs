//! What a query's data and filters have in common.
//!
//! Each is a *term*: given a block of 64 entities, it returns the mask of those that it lets through. A
//! tuple ANDs the masks of its elements.

#![allow(unsafe_code, reason = "fetching trusts what a term says of itself")]

use ecs_core::__private::{Since, Storage};
use ecs_core::{Component, ComponentId, Tick, World};

use crate::access::Access;

/// One part of a query. It is hidden and unsafe, which seals every trait built on it.
///
/// # Safety
/// Loops take references to the values of whichever entities a term passes, so:
/// - `ids` gives the id of each component's own type, and `view` the columns of those ids.
/// - `declare` names every component that the term reads, writes or watches, and states no fact that
///   an entity which `mask` passes could break.
/// - `mask` passes only entities that have every component which the term fetches, and only live
///   ones if `REQUIRES`.
/// - Unless `WATCHES`, `mask` gives the same answers for as long as `version` does.
pub unsafe trait Term {
    /// The ids of its components in one world.
    type Ids: Copy + Send + Sync + 'static;
    /// Its columns.
    type View<'w>: Copy;

    /// Whether it passes only entities that have some component, and so only live ones.
    const REQUIRES: bool;
    /// Whether it depends on ticks, so that its matches cannot be cached.
    const WATCHES: bool = false;

    /// Says what it reads and writes, and what its entities are sure to have or lack.
    fn declare(access: &mut Access);

    /// Looks up its components.
    fn ids(source: &mut impl Resolve) -> Self::Ids;

    /// Borrows their columns for one run.
    fn view(storage: &Storage, ids: Self::Ids, ticks: Ticks) -> Self::View<'_>;

    /// A number that rises whenever the structure that it depends on changes.
    fn version(view: Self::View<'_>) -> u64;

    /// At least those blocks of `region` in which it passes an entity.
    fn blocks(view: Self::View<'_>, region: usize) -> u64;

    /// The entities of `block` that it passes.
    fn mask(view: Self::View<'_>, block: usize) -> u64;
}

/// The changes that a query sees, and the tick of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ticks {
    /// How far the query has read.
    pub since: Since,
    /// The tick of its writes.
    pub now: Tick,
}

/// A way to find a component's id.
///
/// # Safety
/// The id is that of the column of `T` in this world, or of no column.
pub unsafe trait Resolve {
    /// The id of `T`.
    fn id<T: Component>(&mut self) -> ComponentId;
}

// SAFETY: it creates a missing column, so the id stays right for good.
unsafe impl Resolve for World {
    #[inline]
    fn id<T: Component>(&mut self) -> ComponentId {
        self.component_id::<T>()
    }
}

// SAFETY: the id is right for as long as the storage is borrowed.
unsafe impl Resolve for &Storage {
    #[inline]
    fn id<T: Component>(&mut self) -> ComponentId {
        Storage::id::<T>(self)
    }
}

macro_rules! all_of {
    ($($T:ident $i:tt)*) => {
        // SAFETY: it declares what its elements do, and passes only what all of them pass.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        unsafe impl<$($T: Term),*> Term for ($($T,)*) {
            type Ids = ($($T::Ids,)*);
            type View<'w> = ($($T::View<'w>,)*);

            const REQUIRES: bool = false $(|| $T::REQUIRES)*;
            const WATCHES: bool = false $(|| $T::WATCHES)*;

            fn declare(access: &mut Access) {
                $($T::declare(access);)*
            }

            #[inline]
            fn ids(source: &mut impl Resolve) -> Self::Ids {
                ($($T::ids(source),)*)
            }

            #[inline]
            fn view(storage: &Storage, ids: Self::Ids, ticks: Ticks) -> Self::View<'_> {
                ($($T::view(storage, ids.$i, ticks),)*)
            }

            #[inline]
            fn version(view: Self::View<'_>) -> u64 {
                0 $(+ $T::version(view.$i))*
            }

            #[inline]
            fn blocks(view: Self::View<'_>, region: usize) -> u64 {
                u64::MAX $(& $T::blocks(view.$i, region))*
            }

            #[inline]
            fn mask(view: Self::View<'_>, block: usize) -> u64 {
                u64::MAX $(& $T::mask(view.$i, block))*
            }
        }
    };
}

all_of!();
ecs_core::__all_tuples!(all_of);

/// The parts of a [`Term`] over the one component `T`, given how to reach its presence from `view`.
macro_rules! one_component {
    ($view:ident => $presence:expr) => {
        type Ids = ecs_core::ComponentId;

        #[inline]
        fn ids(source: &mut impl $crate::term::Resolve) -> Self::Ids {
            source.id::<T>()
        }

        #[inline]
        fn version($view: Self::View<'_>) -> u64 {
            $presence.version()
        }
    };
    (required $view:ident => $presence:expr) => {
        one_component!($view => $presence);

        const REQUIRES: bool = true;

        #[inline]
        fn blocks($view: Self::View<'_>, region: usize) -> u64 {
            $presence.occupied(region)
        }

        #[inline]
        fn mask($view: Self::View<'_>, block: usize) -> u64 {
            $presence.word(block)
        }
    };
}

pub(crate) use one_component;
