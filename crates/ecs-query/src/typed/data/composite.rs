//! Terms with no column of their own: `Entity`, `Option` and tuples.

#![allow(unsafe_code, reason = "it passes its callers' promises on to the terms within")]

use ecs_core::__private::{Handles, Slots, Storage, bit};
use ecs_core::Entity;

use super::{Fetch, QueryData, ReadOnly, ReadOnlyData, reads_only};
use crate::access::Access;
use crate::term::{Resolve, Term, Ticks};
use crate::typed::spread::Opaque;

/// The parts of a [`Term`] and a [`Fetch`] that every entity passes.
macro_rules! passes_all {
    (Term) => {
        const REQUIRES: bool = false;

        #[inline]
        fn version(_: Self::View<'_>) -> u64 {
            0
        }

        #[inline]
        fn blocks(_: Self::View<'_>, _: usize) -> u64 {
            u64::MAX
        }

        #[inline]
        fn mask(_: Self::View<'_>, _: usize) -> u64 {
            u64::MAX
        }
    };
    (Fetch) => {
        type Lane<'w> = Opaque<Self::Cursor<'w>>;

        #[inline]
        fn missing(_: Self::View<'_>, _: usize) -> Option<&'static str> {
            None
        }

        #[inline]
        unsafe fn lane<'w>(cursor: Self::Cursor<'w>) -> Self::Lane<'w> {
            Opaque(cursor)
        }

        #[inline]
        fn from_lane<'w>(lane: Self::Lane<'w>) -> Self::Cursor<'w> {
            lane.0
        }
    };
}

// SAFETY: it has no component, and passes every entity.
unsafe impl Term for Entity {
    type Ids = ();
    type View<'w> = &'w Slots;

    passes_all!(Term);

    fn declare(_: &mut Access) {}

    fn ids(_: &mut impl Resolve) {}

    #[inline]
    fn view(storage: &Storage, (): (), _: Ticks) -> &Slots {
        storage.slots()
    }
}

// SAFETY: it reaches no value and no stamp.
unsafe impl Fetch for Entity {
    type Cursor<'w> = Handles<'w>;

    reads_only!();

    passes_all!(Fetch);

    #[inline]
    unsafe fn cursor<'w>(slots: Self::View<'w>, block: usize) -> Self::Cursor<'w> {
        slots.block(block)
    }

    #[inline]
    fn is_direct(_: Self::Cursor<'_>) -> bool {
        true
    }

    #[inline]
    fn prefetch(handles: Self::Cursor<'_>, at: usize) {
        handles.prefetch(at);
    }
}

// SAFETY: its items borrow nothing.
unsafe impl ReadOnly for Entity {}
impl ReadOnlyData for Entity {}

impl QueryData for Entity {
    type Item<'a> = Entity;
    type Shared = Self;

    #[inline]
    fn share<'w>(view: Self::View<'w>) -> Self::View<'w> {
        view
    }

    #[inline]
    unsafe fn item<'a, const DIRECT: bool>(
        cursor: Self::Cursor<'_>,
        at: usize,
        (): Self::Tallies<'a>,
        _: u64,
    ) -> Self::Item<'a> {
        cursor.get(at)
    }
}

// SAFETY: it declares what `D` reaches, but none of its facts, and needs no component.
unsafe impl<D: Term> Term for Option<D> {
    type Ids = D::Ids;
    type View<'w> = D::View<'w>;

    passes_all!(Term);

    fn declare(access: &mut Access) {
        access.uncertain(D::declare);
    }

    #[inline]
    fn ids(source: &mut impl Resolve) -> D::Ids {
        D::ids(source)
    }

    #[inline]
    fn view(storage: &Storage, ids: D::Ids, ticks: Ticks) -> D::View<'_> {
        D::view(storage, ids, ticks)
    }
}

// SAFETY: it fetches `D`, and only for the entities that `D` passes.
unsafe impl<D: Fetch> Fetch for Option<D> {
    /// The entities that match `D`, and its cursor unless there are none.
    type Cursor<'w> = (u64, Option<D::Cursor<'w>>);
    type Tallies<'a> = Option<D::Tallies<'a>>;
    type Flags = D::Flags;
    type Skipped = D::Skipped;

    passes_all!(Fetch);

    #[inline]
    unsafe fn cursor<'w>(view: D::View<'w>, block: usize) -> Self::Cursor<'w> {
        let mask = D::mask(view, block);
        // SAFETY: some entity of the block matches `D`.
        (mask, (mask != 0).then(|| unsafe { D::cursor(view, block) }))
    }

    #[inline]
    fn is_direct(cursor: Self::Cursor<'_>) -> bool {
        cursor.1.is_none_or(D::is_direct)
    }

    #[inline]
    fn prefetch(cursor: Self::Cursor<'_>, at: usize) {
        cursor.1.into_iter().for_each(|cursor| D::prefetch(cursor, at));
    }

    #[inline]
    unsafe fn tallies<'a, 'w: 'a>(view: D::View<'w>, block: usize) -> Self::Tallies<'a> {
        // SAFETY: the caller's promise, and some entity of the block matches `D`.
        (D::mask(view, block) != 0).then(|| unsafe { D::tallies(view, block) })
    }

    #[inline]
    fn flagged(flags: &D::Flags) -> Self::Tallies<'_> {
        Some(D::flagged(flags))
    }

    #[inline]
    fn note(skipped: &mut D::Skipped, flags: &D::Flags, at: usize) {
        D::note(skipped, flags, at);
    }

    #[inline(always)]
    unsafe fn mark(view: D::View<'_>, block: usize, visited: u64, skipped: D::Skipped) {
        // SAFETY: the caller's promise.
        unsafe { D::mark(view, block, visited & D::mask(view, block), skipped) };
    }
}

// SAFETY: it does no more than `D`.
unsafe impl<D: ReadOnly> ReadOnly for Option<D> {}
impl<D: ReadOnlyData> ReadOnlyData for Option<D> {}

impl<D: QueryData> QueryData for Option<D> {
    type Item<'a> = Option<D::Item<'a>>;
    type Shared = Option<D::Shared>;

    #[inline]
    fn share<'w>(view: D::View<'w>) -> <D::Shared as Term>::View<'w> {
        D::share(view)
    }

    #[inline]
    unsafe fn item<'a, const DIRECT: bool>(
        (mask, cursor): Self::Cursor<'_>,
        at: usize,
        tallies: Self::Tallies<'a>,
        flag: u64,
    ) -> Self::Item<'a> {
        let (cursor, tallies) = cursor.zip(tallies).filter(|_| mask & bit(at) != 0)?;
        // SAFETY: the caller's promise, and the entity matches `D`.
        Some(unsafe { D::item::<DIRECT>(cursor, at, tallies, flag) })
    }
}

macro_rules! tuple {
    ($($T:ident $i:tt)*) => {
        // SAFETY: each method asks every element, and does nothing else.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        unsafe impl<$($T: Fetch),*> Fetch for ($($T,)*) {
            type Cursor<'w> = ($($T::Cursor<'w>,)*);
            type Lane<'w> = ($($T::Lane<'w>,)*);
            type Tallies<'a> = ($($T::Tallies<'a>,)*);
            type Flags = ($($T::Flags,)*);
            type Skipped = ($($T::Skipped,)*);

            #[inline]
            fn missing(view: Self::View<'_>, index: usize) -> Option<&'static str> {
                None $(.or($T::missing(view.$i, index)))*
            }

            #[inline]
            unsafe fn cursor<'w>(view: Self::View<'w>, block: usize) -> Self::Cursor<'w> {
                // SAFETY: what holds for the tuple holds for each element.
                unsafe { ($($T::cursor(view.$i, block),)*) }
            }

            #[inline]
            fn is_direct(cursor: Self::Cursor<'_>) -> bool {
                true $(&& $T::is_direct(cursor.$i))*
            }

            #[inline]
            fn prefetch(cursor: Self::Cursor<'_>, at: usize) {
                $($T::prefetch(cursor.$i, at);)*
            }

            #[inline]
            unsafe fn lane<'w>(cursor: Self::Cursor<'w>) -> Self::Lane<'w> {
                // SAFETY: what holds for the tuple holds for each element.
                unsafe { ($($T::lane(cursor.$i),)*) }
            }

            #[inline]
            fn from_lane<'w>(lane: Self::Lane<'w>) -> Self::Cursor<'w> {
                ($($T::from_lane(lane.$i),)*)
            }

            #[inline]
            unsafe fn tallies<'a, 'w: 'a>(view: Self::View<'w>, block: usize) -> Self::Tallies<'a> {
                // SAFETY: what holds for the tuple holds for each element.
                unsafe { ($($T::tallies(view.$i, block),)*) }
            }

            #[inline]
            fn flagged(flags: &Self::Flags) -> Self::Tallies<'_> {
                ($($T::flagged(&flags.$i),)*)
            }

            #[inline]
            fn note(skipped: &mut Self::Skipped, flags: &Self::Flags, at: usize) {
                $($T::note(&mut skipped.$i, &flags.$i, at);)*
            }

            #[inline(always)]
            unsafe fn mark(view: Self::View<'_>, block: usize, visited: u64, skipped: Self::Skipped) {
                // SAFETY: what holds for the tuple holds for each element.
                unsafe { $($T::mark(view.$i, block, visited, skipped.$i);)* }
            }
        }

        // SAFETY: it does no more than its elements.
        unsafe impl<$($T: ReadOnly),*> ReadOnly for ($($T,)*) {}
        impl<$($T: ReadOnlyData),*> ReadOnlyData for ($($T,)*) {}

        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<$($T: QueryData),*> QueryData for ($($T,)*) {
            type Item<'a> = ($($T::Item<'a>,)*);
            type Shared = ($($T::Shared,)*);

            #[inline]
            fn share<'w>(view: Self::View<'w>) -> <Self::Shared as Term>::View<'w> {
                ($($T::share(view.$i),)*)
            }

            #[inline]
            unsafe fn item<'a, const DIRECT: bool>(
                cursor: Self::Cursor<'_>,
                at: usize,
                tallies: Self::Tallies<'a>,
                bit: u64,
            ) -> Self::Item<'a> {
                // SAFETY: what holds for the tuple holds for each element.
                unsafe { ($($T::item::<DIRECT>(cursor.$i, at, tallies.$i, bit),)*) }
            }
        }
    };
}

tuple!();
ecs_core::__all_tuples!(tuple);
