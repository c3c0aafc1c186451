#![allow(unsafe_code, reason = "it takes the items of its matches one by one")]

use core::fmt;
use core::iter::FusedIterator;

use ecs_core::__private::{BLOCK, Bits};

use super::QueryData;
use crate::plan::{Blocks, Span};

/// The matches of a [`Query`](super::Query), in index order.
pub struct QueryIter<'a, 'w, D: QueryData> {
    view: D::View<'w>,
    blocks: Blocks<'a>,
    /// What is left of the present block, its first index, and its cursor.
    bits: Bits,
    start: usize,
    cursor: core::mem::MaybeUninit<D::Cursor<'w>>,
}

impl<'a, 'w: 'a, D: QueryData> QueryIter<'a, 'w, D> {
    /// # Safety
    /// The [item](QueryData::item) of every entity in `spans` may be taken for `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(view: D::View<'w>, spans: &'a [Span]) -> Self {
        let cursor = core::mem::MaybeUninit::uninit();
        Self { view, blocks: Blocks::new(spans), bits: Bits(0), start: 0, cursor }
    }
}

impl<'a, 'w: 'a, D: QueryData> Iterator for QueryIter<'a, 'w, D> {
    type Item = D::Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<D::Item<'a>> {
        if self.bits.0 == 0 {
            core::hint::cold_path();
            let (block, mask) = self.blocks.next()?;
            (self.bits, self.start) = (Bits(mask), block * BLOCK);
            // SAFETY: a span has at least one match in each of its blocks.
            self.cursor.write(unsafe { D::cursor(self.view, block) });
        }
        let index = self.start | self.bits.next()?;
        // SAFETY: the cursor was set with `bits`, and each entity comes once.
        Some(unsafe { D::item(self.view, self.cursor.assume_init(), index) })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.bits.size_hint().0 + self.blocks.entities();
        (len, Some(len))
    }

    fn count(self) -> usize {
        self.len()
    }
}

impl<'a, 'w: 'a, D: QueryData> ExactSizeIterator for QueryIter<'a, 'w, D> {}

impl<'a, 'w: 'a, D: QueryData> FusedIterator for QueryIter<'a, 'w, D> {}

impl<'a, 'w: 'a, D: QueryData> fmt::Debug for QueryIter<'a, 'w, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryIter").field("len", &self.len()).finish_non_exhaustive()
    }
}
