//! Matches as slices.

#![allow(unsafe_code, reason = "it turns runs of values into slices")]

use core::iter::FusedIterator;
use core::ops::Range;
use core::slice;

use ecs_core::__private::{BLOCK, PAGE, PAGE_BLOCKS, Slots};
use ecs_core::{Component, Entity};

use super::data::Fetch;
use super::spread::Spread;
use super::{Query, QueryData};
use crate::QueryFilter;

impl<D: SliceData, F: QueryFilter> Query<'_, D, F> {
    /// Calls `f` for each run of neighbouring matches, in index order, with slices of one length.
    /// How the matches are cut into runs is not specified. A mutable slice marks all of it as changed.
    ///
    /// ```
    /// # use ecs_query::WorldQueries;
    /// # let mut world = ecs_core::World::new();
    /// # struct Position(f32);
    /// # struct Speed(f32);
    /// # let ball = world.spawn((Position(0.0), Speed(2.0)));
    /// world.query::<(&mut Position, &Speed)>().for_each_slice(|(positions, speeds)| {
    ///     for (position, speed) in positions.iter_mut().zip(speeds) {
    ///         position.0 += speed.0;
    ///     }
    /// });
    /// # assert_eq!(world.get::<Position>(ball).unwrap().0, 2.0);
    /// ```
    #[inline]
    pub fn for_each_slice(&mut self, mut f: impl FnMut(D::Slice<'_>)) {
        let view = self.data;
        let mut run = |start: usize, len: usize| {
            // SAFETY: every call below passes matches that lie side by side, each once, and `self`
            // is borrowed exclusively.
            let slices = unsafe { D::slice(view, start, len) };
            slices.spread(
                &mut f,
                #[inline(always)]
                |slices, f| f(slices),
            );
        };
        for span in self.spans {
            let blocks = span.blocks();
            let page = blocks.start / PAGE_BLOCKS;
            // SAFETY: the entities match, and this is the query's own thread.
            unsafe {
                if blocks.len() == PAGE_BLOCKS {
                    D::sweep(view, page);
                } else {
                    blocks
                        .clone()
                        .for_each(|block| D::mark(view, block, span.mask, Default::default()));
                }
            }
            if blocks.len() > 1 && D::page_is_direct(view, page) {
                run(blocks.start * BLOCK, blocks.len() * BLOCK);
                continue;
            }
            for block in blocks {
                let mut rest = span.mask;
                while rest != 0 {
                    let at = rest.trailing_zeros();
                    run(block * BLOCK + at as usize, (rest >> at).trailing_ones() as usize);
                    // Adding the lowest bit carries through the lowest run and clears it.
                    rest &= rest.wrapping_add(1 << at);
                }
            }
        }
    }
}

/// Data that can come as slices: `&T`, `&mut T`, [`Entity`] and tuples of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be fetched as slices",
    note = "slices come from `&T`, `&mut T`, `Entity` and tuples of them; use `for_each` with `Option`"
)]
pub trait SliceData: QueryData {
    /// What one run yields: `&[T]`, `&mut [T]`, an [`EntityRun`], or a tuple of them.
    type Slice<'a>: Spread;

    #[doc(hidden)]
    fn page_is_direct(view: Self::View<'_>, page: usize) -> bool;

    /// # Safety
    /// The entities from `start` on lie in one block or one direct page, and each one's
    /// [item](QueryData::item) may be taken.
    #[doc(hidden)]
    unsafe fn slice<'w>(view: Self::View<'w>, start: usize, len: usize) -> Self::Slice<'w>;

    /// # Safety
    /// As for `mark`, and the whole page matches.
    #[doc(hidden)]
    #[inline]
    unsafe fn sweep(_view: Self::View<'_>, _page: usize) {}
}

impl<T: Component> SliceData for &T {
    type Slice<'a> = &'a [T];

    #[inline]
    fn page_is_direct(view: Self::View<'_>, page: usize) -> bool {
        view.1.is_direct(page)
    }

    #[inline]
    unsafe fn slice<'w>(view: Self::View<'w>, start: usize, len: usize) -> Self::Slice<'w> {
        debug_assert!(start % PAGE + len <= PAGE);
        // SAFETY: neighbours in a block or a direct page are neighbours in memory.
        unsafe {
            let first = Self::cursor(view, start / BLOCK).at::<false>(start % BLOCK);
            slice::from_raw_parts(first.as_ptr(), len)
        }
    }
}

impl<T: Component> SliceData for &mut T {
    type Slice<'a> = &'a mut [T];

    #[inline]
    fn page_is_direct(view: Self::View<'_>, page: usize) -> bool {
        view.0.values().is_direct(page)
    }

    #[inline]
    unsafe fn slice<'w>(view: Self::View<'w>, start: usize, len: usize) -> Self::Slice<'w> {
        // SAFETY: as for `&T`, and nothing else reaches these values.
        unsafe {
            let first = Self::cursor(view, start / BLOCK).at::<false>(start % BLOCK);
            slice::from_raw_parts_mut(first.as_ptr(), len)
        }
    }

    #[inline]
    unsafe fn sweep((column, now): Self::View<'_>, page: usize) {
        // SAFETY: the caller's promise.
        unsafe { column.sweep(page, now) };
    }
}

impl SliceData for Entity {
    type Slice<'a> = EntityRun<'a>;

    #[inline]
    fn page_is_direct(_: Self::View<'_>, _: usize) -> bool {
        true
    }

    #[inline]
    unsafe fn slice<'w>(slots: Self::View<'w>, start: usize, len: usize) -> Self::Slice<'w> {
        EntityRun { slots, indices: start..start + len }
    }
}

macro_rules! tuple {
    ($($T:ident $i:tt)*) => {
        impl<$($T: SliceData),*> SliceData for ($($T,)*) {
            type Slice<'a> = ($($T::Slice<'a>,)*);

            #[inline]
            fn page_is_direct(view: Self::View<'_>, page: usize) -> bool {
                $($T::page_is_direct(view.$i, page))&&*
            }

            #[inline]
            unsafe fn slice<'w>(view: Self::View<'w>, start: usize, len: usize) -> Self::Slice<'w> {
                // SAFETY: what holds for the tuple holds for each element.
                unsafe { ($($T::slice(view.$i, start, len),)*) }
            }

            #[inline]
            unsafe fn sweep(view: Self::View<'_>, page: usize) {
                // SAFETY: what holds for the tuple holds for each element.
                unsafe { $($T::sweep(view.$i, page);)* }
            }
        }
    };
}

ecs_core::__all_tuples!(tuple);

/// The handles of one run of [`Query::for_each_slice`], in the order of its slices.
#[derive(Clone, Debug)]
pub struct EntityRun<'a> {
    slots: &'a Slots,
    indices: Range<usize>,
}

impl Iterator for EntityRun<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Entity> {
        self.indices.nth(n).map(|index| self.slots.entity(index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl ExactSizeIterator for EntityRun<'_> {}

impl FusedIterator for EntityRun<'_> {}
