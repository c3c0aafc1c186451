//! Terms that fetch something for each entity.

#![allow(unsafe_code, reason = "it turns the places of values into references")]

use core::any::type_name;
use core::ptr::NonNull;

use ecs_core::__private::{
    BLOCK, Column, Cursor, Handles, Presence, Slots, Storage, Tracker, Values, Writes, bit,
};
use ecs_core::{Component, ComponentId, Entity, Mut, Tick};

use super::spread::{Opaque, Spread};
use crate::access::{Access, Mode};
use crate::term::{Resolve, Term, Ticks, one_component};

/// What a [`Query`](crate::Query) fetches.
///
/// | Term | Item | Matches entities |
/// |---|---|---|
/// | `&T` | `&T` | with a `T` |
/// | `&mut T` | [`Mut<T>`] | with a `T` |
/// | [`Entity`] | `Entity` | all |
/// | `Option<D>` | `Option` of `D`'s | all |
/// | `(A, B, …)` | a tuple | that match each |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not something that a query can fetch",
    note = "a query fetches `&T`, `&mut T`, `Entity`, `Option<..>` and tuples of them; filters go in its second parameter"
)]
pub trait QueryData: Fetch {
    /// What one entity yields.
    type Item<'a>;

    /// The same data with every `&mut T` as `&T`.
    type Shared: ReadOnlyData;

    #[doc(hidden)]
    fn share<'w>(view: Self::View<'w>) -> <Self::Shared as Term>::View<'w>;

    /// The item at position `at` of the cursor's block, with guards that set `bit` in `tallies`.
    ///
    /// # Safety
    /// The entity matches, and for `'a` nothing else writes what the item reads or reaches what it
    /// writes. The cursor is direct if `DIRECT`.
    #[doc(hidden)]
    unsafe fn item<'a, const DIRECT: bool>(
        cursor: Self::Cursor<'_>,
        at: usize,
        tallies: Self::Tallies<'a>,
        bit: u64,
    ) -> Self::Item<'a>;
}

/// Data without `&mut T`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` writes, which needs `&mut World`",
    note = "use `world.query()` to write"
)]
pub trait ReadOnlyData: QueryData + ReadOnly {}

/// Seals [`ReadOnlyData`]. `QueryData` alone would not: any crate may implement a trait for
/// `&mut` of a type of its own.
pub trait ReadOnly {}

/// How loops reach a term's values.
pub trait Fetch: Term {
    /// Where one block's values lie.
    type Cursor<'w>: Copy;
    /// References to the whole of a block.
    type Lane<'w>: Spread;
    /// Per `&mut T`, the word in which its guards report.
    type Tallies<'a>: Copy;
    /// Per `&mut T`, a word for one entity alone. A loop folds these into one stamp per block,
    /// and the optimiser removes them altogether where the write is unconditional.
    type Flags: Default;
    /// Per `&mut T`, the entities of a block whose was *not* written. Counting this way round
    /// leaves nothing to do for an unconditional write. Beside them, those reached unmarked.
    type Skipped: Copy + Default + Send + Sync + 'static;

    /// The first component that the entity at `index` lacks.
    fn missing(view: Self::View<'_>, index: usize) -> Option<&'static str>;

    /// # Safety
    /// Some entity of `block` matches, and the view's ids were those of its own world.
    unsafe fn cursor<'w>(view: Self::View<'w>, block: usize) -> Self::Cursor<'w>;

    fn is_direct(cursor: Self::Cursor<'_>) -> bool;

    /// The columns' own words, for guards that may outlive their loop.
    ///
    /// # Safety
    /// As for `cursor` and, if the term writes, for `mark`.
    unsafe fn tallies<'a, 'w: 'a>(view: Self::View<'w>, block: usize) -> Self::Tallies<'a>;

    fn flagged(flags: &Self::Flags) -> Self::Tallies<'_>;

    /// # Safety
    /// The cursor is direct, its whole block matches, and all of its items could be taken.
    unsafe fn lane<'w>(cursor: Self::Cursor<'w>) -> Self::Lane<'w>;

    fn from_lane<'w>(lane: Self::Lane<'w>) -> Self::Cursor<'w>;

    #[inline(always)]
    fn note(_skipped: &mut Self::Skipped, _flags: &Self::Flags, _at: usize) {}

    /// Stamps the entities `visited` of `block`, bar those skipped.
    ///
    /// # Safety
    /// The view derives from `&mut World`, and this is the thread that holds it.
    #[inline(always)]
    unsafe fn mark(_view: Self::View<'_>, _block: usize, _visited: u64, _skipped: Self::Skipped) {}
}

/// The parts of a [`Fetch`] that writes nothing.
macro_rules! reads_only {
    () => {
        type Tallies<'a> = ();
        type Flags = ();
        type Skipped = ();

        #[inline(always)]
        unsafe fn tallies<'a, 'w: 'a>(_: Self::View<'w>, _: usize) -> Self::Tallies<'a> {}

        #[inline(always)]
        fn flagged((): &()) {}
    };
}

impl<T: Component> Term for &T {
    /// Not the column, so that it can be shared with other threads.
    type View<'w> = (&'w Presence, &'w Values);

    one_component!(required view => view.0);

    fn declare(access: &mut Access) {
        access.component::<T>(Mode::Read);
    }

    #[inline(always)]
    fn view(storage: &Storage, id: ComponentId, _: Ticks) -> Self::View<'_> {
        let column = storage.column(id);
        (column.presence(), column.values())
    }
}

impl<T: Component> Fetch for &T {
    type Cursor<'w> = Cursor<T>;
    type Lane<'w> = &'w [T; BLOCK];

    reads_only!();

    #[inline(always)]
    fn missing(view: Self::View<'_>, index: usize) -> Option<&'static str> {
        (!view.0.contains(index)).then(type_name::<T>)
    }

    #[inline(always)]
    unsafe fn cursor<'w>((presence, values): Self::View<'w>, block: usize) -> Self::Cursor<'w> {
        // SAFETY: the column is that of `T`, and has a value in the block.
        unsafe { values.cursor(block, presence.word(block)) }
    }

    #[inline(always)]
    fn is_direct(cursor: Cursor<T>) -> bool {
        cursor.is_direct()
    }

    #[inline(always)]
    unsafe fn lane<'w>(cursor: Self::Cursor<'w>) -> Self::Lane<'w> {
        // SAFETY: all 64 values exist, side by side, and may be read.
        unsafe { cursor.at::<true>(0).cast().as_ref() }
    }

    #[inline(always)]
    fn from_lane<'w>(lane: Self::Lane<'w>) -> Self::Cursor<'w> {
        Cursor::over(NonNull::from(lane).cast())
    }
}

impl<T> ReadOnly for &T {}
impl<T: Component> ReadOnlyData for &T {}

impl<T: Component> QueryData for &T {
    type Item<'a> = &'a T;
    type Shared = Self;

    #[inline(always)]
    fn share<'w>(view: Self::View<'w>) -> Self::View<'w> {
        view
    }

    #[inline(always)]
    unsafe fn item<'a, const DIRECT: bool>(
        cursor: Self::Cursor<'_>,
        at: usize,
        (): Self::Tallies<'a>,
        _: u64,
    ) -> Self::Item<'a> {
        // SAFETY: the caller's promise.
        unsafe { cursor.at::<DIRECT>(at).as_ref() }
    }
}

impl<T: Component> Term for &mut T {
    type View<'w> = (&'w Column, Tick);

    one_component!(required view => view.0.presence());

    fn declare(access: &mut Access) {
        access.component::<T>(Mode::Write);
    }

    #[inline(always)]
    fn view(storage: &Storage, id: ComponentId, ticks: Ticks) -> Self::View<'_> {
        (storage.column(id), ticks.now)
    }
}

impl<T: Component> Fetch for &mut T {
    type Cursor<'w> = Cursor<T>;
    type Lane<'w> = &'w mut [T; BLOCK];
    type Tallies<'a> = &'a Writes;
    type Flags = Writes;
    type Skipped = (u64, u64);

    #[inline(always)]
    fn missing(view: Self::View<'_>, index: usize) -> Option<&'static str> {
        <&T>::missing(Self::share(view), index)
    }

    #[inline(always)]
    unsafe fn cursor<'w>(view: Self::View<'w>, block: usize) -> Self::Cursor<'w> {
        // SAFETY: the caller's promise.
        unsafe { <&T>::cursor(Self::share(view), block) }
    }

    #[inline(always)]
    fn is_direct(cursor: Cursor<T>) -> bool {
        cursor.is_direct()
    }

    #[inline(always)]
    unsafe fn lane<'w>(cursor: Self::Cursor<'w>) -> Self::Lane<'w> {
        // SAFETY: all 64 values exist, side by side, and nothing else reaches them.
        unsafe { cursor.at::<true>(0).cast().as_mut() }
    }

    #[inline(always)]
    fn from_lane<'w>(lane: Self::Lane<'w>) -> Self::Cursor<'w> {
        Cursor::over(NonNull::from(lane).cast())
    }

    #[inline(always)]
    unsafe fn tallies<'a, 'w: 'a>(view: Self::View<'w>, block: usize) -> Self::Tallies<'a> {
        // SAFETY: the caller's promise. All that one borrow of a world hands out has one tick.
        unsafe { view.0.tally(block, view.1) }
    }

    #[inline(always)]
    fn flagged(writes: &Writes) -> &Writes {
        writes
    }

    #[inline(always)]
    fn note((skipped, unmarked): &mut (u64, u64), writes: &Writes, at: usize) {
        *skipped |= u64::from(writes.marked.get() == 0) << at;
        *unmarked |= writes.unmarked.get() << at;
    }

    #[inline(always)]
    unsafe fn mark(
        (column, now): Self::View<'_>,
        block: usize,
        visited: u64,
        (skipped, unmarked): (u64, u64),
    ) {
        if unmarked != 0 {
            // SAFETY: the caller's promise. All that one borrow of a world hands out has one tick.
            unsafe { column.tally(block, now) }.unmarked.update(|before| before | unmarked);
        }
        if visited & !skipped != 0 {
            // SAFETY: the caller's promise.
            unsafe { column.mark(block, visited & !skipped, now) };
        }
    }
}

impl<'t, T: Component> QueryData for &'t mut T {
    type Item<'a> = Mut<'a, T>;
    type Shared = &'t T;

    #[inline(always)]
    fn share<'w>((column, _): Self::View<'w>) -> <&'t T as Term>::View<'w> {
        (column.presence(), column.values())
    }

    #[inline(always)]
    unsafe fn item<'a, const DIRECT: bool>(
        cursor: Self::Cursor<'_>,
        at: usize,
        written: Self::Tallies<'a>,
        bit: u64,
    ) -> Self::Item<'a> {
        // SAFETY: the caller's promise.
        Tracker::new(written, bit).guard(unsafe { cursor.at::<DIRECT>(at).as_mut() })
    }
}

/// The parts of a [`Term`] and a [`Fetch`] that every entity passes.
macro_rules! passes_all {
    (Term) => {
        const REQUIRES: bool = false;

        #[inline(always)]
        fn version(_: Self::View<'_>) -> u64 {
            0
        }

        #[inline(always)]
        fn blocks(_: Self::View<'_>, _: usize) -> u64 {
            u64::MAX
        }

        #[inline(always)]
        fn mask(_: Self::View<'_>, _: usize) -> u64 {
            u64::MAX
        }
    };
    (Fetch) => {
        type Lane<'w> = Opaque<Self::Cursor<'w>>;

        #[inline(always)]
        fn missing(_: Self::View<'_>, _: usize) -> Option<&'static str> {
            None
        }

        #[inline(always)]
        unsafe fn lane<'w>(cursor: Self::Cursor<'w>) -> Self::Lane<'w> {
            Opaque(cursor)
        }

        #[inline(always)]
        fn from_lane<'w>(lane: Self::Lane<'w>) -> Self::Cursor<'w> {
            lane.0
        }
    };
}

impl Term for Entity {
    type Ids = ();
    type View<'w> = &'w Slots;

    passes_all!(Term);

    fn declare(_: &mut Access) {}

    fn ids(_: &mut impl Resolve) {}

    #[inline(always)]
    fn view(storage: &Storage, (): (), _: Ticks) -> &Slots {
        storage.slots()
    }
}

impl Fetch for Entity {
    type Cursor<'w> = Handles<'w>;

    reads_only!();

    passes_all!(Fetch);

    #[inline(always)]
    unsafe fn cursor<'w>(slots: Self::View<'w>, block: usize) -> Self::Cursor<'w> {
        slots.block(block)
    }

    #[inline(always)]
    fn is_direct(_: Self::Cursor<'_>) -> bool {
        true
    }
}

impl ReadOnly for Entity {}
impl ReadOnlyData for Entity {}

impl QueryData for Entity {
    type Item<'a> = Entity;
    type Shared = Self;

    #[inline(always)]
    fn share<'w>(view: Self::View<'w>) -> Self::View<'w> {
        view
    }

    #[inline(always)]
    unsafe fn item<'a, const DIRECT: bool>(
        cursor: Self::Cursor<'_>,
        at: usize,
        (): Self::Tallies<'a>,
        _: u64,
    ) -> Self::Item<'a> {
        cursor.get(at)
    }
}

impl<D: Term> Term for Option<D> {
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

    #[inline(always)]
    fn view(storage: &Storage, ids: D::Ids, ticks: Ticks) -> D::View<'_> {
        D::view(storage, ids, ticks)
    }
}

impl<D: Fetch> Fetch for Option<D> {
    /// The entities that match `D`, and its cursor unless there are none.
    type Cursor<'w> = (u64, Option<D::Cursor<'w>>);
    type Tallies<'a> = Option<D::Tallies<'a>>;
    type Flags = D::Flags;
    type Skipped = D::Skipped;

    passes_all!(Fetch);

    #[inline(always)]
    unsafe fn cursor<'w>(view: D::View<'w>, block: usize) -> Self::Cursor<'w> {
        let mask = D::mask(view, block);
        // SAFETY: some entity of the block matches `D`.
        (mask, (mask != 0).then(|| unsafe { D::cursor(view, block) }))
    }

    #[inline(always)]
    fn is_direct(cursor: Self::Cursor<'_>) -> bool {
        cursor.1.is_none_or(D::is_direct)
    }

    #[inline(always)]
    unsafe fn tallies<'a, 'w: 'a>(view: D::View<'w>, block: usize) -> Self::Tallies<'a> {
        // SAFETY: the caller's promise, and some entity of the block matches `D`.
        (D::mask(view, block) != 0).then(|| unsafe { D::tallies(view, block) })
    }

    #[inline(always)]
    fn flagged(flags: &D::Flags) -> Self::Tallies<'_> {
        Some(D::flagged(flags))
    }

    #[inline(always)]
    fn note(skipped: &mut D::Skipped, flags: &D::Flags, at: usize) {
        D::note(skipped, flags, at);
    }

    #[inline(always)]
    unsafe fn mark(view: D::View<'_>, block: usize, visited: u64, skipped: D::Skipped) {
        // SAFETY: the caller's promise.
        unsafe { D::mark(view, block, visited & D::mask(view, block), skipped) };
    }
}

impl<D: ReadOnly> ReadOnly for Option<D> {}
impl<D: ReadOnlyData> ReadOnlyData for Option<D> {}

impl<D: QueryData> QueryData for Option<D> {
    type Item<'a> = Option<D::Item<'a>>;
    type Shared = Option<D::Shared>;

    #[inline(always)]
    fn share<'w>(view: D::View<'w>) -> <D::Shared as Term>::View<'w> {
        D::share(view)
    }

    #[inline(always)]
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
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<$($T: Fetch),*> Fetch for ($($T,)*) {
            type Cursor<'w> = ($($T::Cursor<'w>,)*);
            type Lane<'w> = ($($T::Lane<'w>,)*);
            type Tallies<'a> = ($($T::Tallies<'a>,)*);
            type Flags = ($($T::Flags,)*);
            type Skipped = ($($T::Skipped,)*);

            #[inline(always)]
            fn missing(view: Self::View<'_>, index: usize) -> Option<&'static str> {
                None $(.or($T::missing(view.$i, index)))*
            }

            #[inline(always)]
            unsafe fn cursor<'w>(view: Self::View<'w>, block: usize) -> Self::Cursor<'w> {
                // SAFETY: what holds for the tuple holds for each element.
                unsafe { ($($T::cursor(view.$i, block),)*) }
            }

            #[inline(always)]
            fn is_direct(cursor: Self::Cursor<'_>) -> bool {
                true $(&& $T::is_direct(cursor.$i))*
            }

            #[inline(always)]
            unsafe fn lane<'w>(cursor: Self::Cursor<'w>) -> Self::Lane<'w> {
                // SAFETY: what holds for the tuple holds for each element.
                unsafe { ($($T::lane(cursor.$i),)*) }
            }

            #[inline(always)]
            fn from_lane<'w>(lane: Self::Lane<'w>) -> Self::Cursor<'w> {
                ($($T::from_lane(lane.$i),)*)
            }

            #[inline(always)]
            unsafe fn tallies<'a, 'w: 'a>(view: Self::View<'w>, block: usize) -> Self::Tallies<'a> {
                // SAFETY: what holds for the tuple holds for each element.
                unsafe { ($($T::tallies(view.$i, block),)*) }
            }

            #[inline(always)]
            fn flagged(flags: &Self::Flags) -> Self::Tallies<'_> {
                ($($T::flagged(&flags.$i),)*)
            }

            #[inline(always)]
            fn note(skipped: &mut Self::Skipped, flags: &Self::Flags, at: usize) {
                $($T::note(&mut skipped.$i, &flags.$i, at);)*
            }

            #[inline(always)]
            unsafe fn mark(view: Self::View<'_>, block: usize, visited: u64, skipped: Self::Skipped) {
                // SAFETY: what holds for the tuple holds for each element.
                unsafe { $($T::mark(view.$i, block, visited, skipped.$i);)* }
            }
        }

        impl<$($T: ReadOnly),*> ReadOnly for ($($T,)*) {}
        impl<$($T: ReadOnlyData),*> ReadOnlyData for ($($T,)*) {}

        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<$($T: QueryData),*> QueryData for ($($T,)*) {
            type Item<'a> = ($($T::Item<'a>,)*);
            type Shared = ($($T::Shared,)*);

            #[inline(always)]
            fn share<'w>(view: Self::View<'w>) -> <Self::Shared as Term>::View<'w> {
                ($($T::share(view.$i),)*)
            }

            #[inline(always)]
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
