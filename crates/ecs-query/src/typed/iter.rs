//! The iterator over a query's matches, which walks the set bits of each block of its plan.

#![allow(unsafe_code, reason = "it takes the items of its matches one by one")]

use core::fmt;
use core::iter::FusedIterator;
use core::mem::MaybeUninit;

use ecs_core::__private::{Bits, bit};

use super::{QueryData, ReadOnlyData};
use crate::plan::{Blocks, Span};

/// The matches of a [`Query`](super::Query), in index order.
pub struct QueryIter<'a, 'w, D: QueryData> {
    view: D::View<'w>,
    blocks: Blocks<'a>,
    /// What is left of the present block.
    bits: Bits,
    block: MaybeUninit<(D::Cursor<'w>, D::Tallies<'a>)>,
}

impl<'a, 'w: 'a, D: QueryData> QueryIter<'a, 'w, D> {
    /// # Safety
    /// The [item](QueryData::item) of every entity in `spans` may be taken for `'a`. If `D` writes,
    /// the view derives from `&mut World`.
    #[inline]
    pub(super) unsafe fn new(view: D::View<'w>, spans: &'a [Span]) -> Self {
        Self { view, blocks: Blocks::new(spans), bits: Bits(0), block: MaybeUninit::uninit() }
    }
}

impl<'a, 'w: 'a, D: QueryData> Iterator for QueryIter<'a, 'w, D> {
    type Item = D::Item<'a>;

    #[inline]
    fn next(&mut self) -> Option<D::Item<'a>> {
        if self.bits.0 == 0 {
            core::hint::cold_path();
            let (block, mask) = self.blocks.next()?;
            self.bits = Bits(mask);
            // SAFETY: a span has at least one match in each of its blocks.
            self.block
                .write(unsafe { (D::cursor(self.view, block), D::tallies(self.view, block)) });
        }
        let at = self.bits.next()?;
        // SAFETY: `block` was set with `bits`, and each entity comes once.
        Some(unsafe {
            let (cursor, tallies) = self.block.assume_init();
            D::item::<false>(cursor, at, tallies, bit(at))
        })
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

/// A copy goes on from the same place, which gives each pair of matches once.
impl<D: ReadOnlyData> Clone for QueryIter<'_, '_, D> {
    fn clone(&self) -> Self {
        Self { blocks: self.blocks.clone(), ..*self }
    }
}

impl<'a, 'w: 'a, D: QueryData> fmt::Debug for QueryIter<'a, 'w, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryIter").field("len", &self.len()).finish_non_exhaustive()
    }
}
