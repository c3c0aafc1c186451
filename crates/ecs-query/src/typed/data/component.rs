//! `&T` and `&mut T`.

#![allow(unsafe_code, reason = "it turns the places of values into references")]

use core::any::type_name;
use core::ptr::NonNull;

use ecs_core::__private::{BLOCK, Column, Cursor, Presence, Storage, Tracker, Values, Writes};
use ecs_core::{Component, ComponentId, Mut, Tick};

use super::{Fetch, QueryData, ReadOnly, ReadOnlyData, reads_only};
use crate::access::{Access, Mode};
use crate::term::{Term, Ticks, one_component};

// SAFETY: it declares the read, and passes exactly the entities in the column of `T`.
unsafe impl<T: Component> Term for &T {
    /// Not the column, so that it can be shared with other threads.
    type View<'w> = (&'w Presence, &'w Values);

    one_component!(required view => view.0);

    fn declare(access: &mut Access) {
        access.component::<T>(Mode::Read);
    }

    #[inline]
    fn view(storage: &Storage, id: ComponentId, _: Ticks) -> Self::View<'_> {
        let column = storage.column(id);
        (column.presence(), column.values())
    }
}

// SAFETY: it reads only its entity's own value, and its view cannot reach the stamps.
unsafe impl<T: Component> Fetch for &T {
    type Cursor<'w> = Cursor<T>;
    type Lane<'w> = &'w [T; BLOCK];

    reads_only!();

    #[inline]
    fn missing(view: Self::View<'_>, index: usize) -> Option<&'static str> {
        (!view.0.contains(index)).then(type_name::<T>)
    }

    #[inline]
    unsafe fn cursor<'w>((presence, values): Self::View<'w>, block: usize) -> Self::Cursor<'w> {
        // SAFETY: the column is that of `T`, and has a value in the block.
        unsafe { values.cursor(block, presence.word(block)) }
    }

    #[inline]
    fn is_direct(cursor: Cursor<T>) -> bool {
        cursor.is_direct()
    }

    #[inline]
    fn prefetch(cursor: Cursor<T>, at: usize) {
        cursor.prefetch(at);
    }

    #[inline]
    unsafe fn lane<'w>(cursor: Self::Cursor<'w>) -> Self::Lane<'w> {
        // SAFETY: all 64 values exist, side by side, and may be read.
        unsafe { cursor.at::<true>(0).cast().as_ref() }
    }

    #[inline]
    fn from_lane<'w>(lane: Self::Lane<'w>) -> Self::Cursor<'w> {
        Cursor::over(NonNull::from(lane).cast())
    }
}

// SAFETY: its items are shared references.
unsafe impl<T> ReadOnly for &T {}
impl<T: Component> ReadOnlyData for &T {}

impl<T: Component> QueryData for &T {
    type Item<'a> = &'a T;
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
        // SAFETY: the caller's promise.
        unsafe { cursor.at::<DIRECT>(at).as_ref() }
    }
}

// SAFETY: it declares the write, and passes exactly the entities in the column of `T`.
unsafe impl<T: Component> Term for &mut T {
    type View<'w> = (&'w Column, Tick);

    one_component!(required view => view.0.presence());

    fn declare(access: &mut Access) {
        access.component::<T>(Mode::Write);
    }

    #[inline]
    fn view(storage: &Storage, id: ComponentId, ticks: Ticks) -> Self::View<'_> {
        (storage.column(id), ticks.now)
    }
}

// SAFETY: it finds values as `&T` does, and its guards report only to the word that they are given.
unsafe impl<T: Component> Fetch for &mut T {
    type Cursor<'w> = Cursor<T>;
    type Lane<'w> = &'w mut [T; BLOCK];
    type Tallies<'a> = &'a Writes;
    type Flags = Writes;
    type Skipped = (u64, u64);

    #[inline]
    fn missing(view: Self::View<'_>, index: usize) -> Option<&'static str> {
        <&T>::missing(Self::share(view), index)
    }

    #[inline]
    unsafe fn cursor<'w>(view: Self::View<'w>, block: usize) -> Self::Cursor<'w> {
        // SAFETY: the caller's promise.
        unsafe { <&T>::cursor(Self::share(view), block) }
    }

    #[inline]
    fn is_direct(cursor: Cursor<T>) -> bool {
        cursor.is_direct()
    }

    #[inline]
    fn prefetch(cursor: Cursor<T>, at: usize) {
        cursor.prefetch(at);
    }

    #[inline]
    unsafe fn lane<'w>(cursor: Self::Cursor<'w>) -> Self::Lane<'w> {
        // SAFETY: all 64 values exist, side by side, and nothing else reaches them.
        unsafe { cursor.at::<true>(0).cast().as_mut() }
    }

    #[inline]
    fn from_lane<'w>(lane: Self::Lane<'w>) -> Self::Cursor<'w> {
        Cursor::over(NonNull::from(lane).cast())
    }

    #[inline]
    unsafe fn tallies<'a, 'w: 'a>(view: Self::View<'w>, block: usize) -> Self::Tallies<'a> {
        // SAFETY: the caller's promise. All that one borrow of a world hands out has one tick.
        unsafe { view.0.tally(block, view.1) }
    }

    #[inline]
    fn flagged(writes: &Writes) -> &Writes {
        writes
    }

    #[inline]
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

    #[inline]
    fn share<'w>((column, _): Self::View<'w>) -> <&'t T as Term>::View<'w> {
        (column.presence(), column.values())
    }

    #[inline]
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
