//! The cache of a typed query's matches.
//!
//! A query finds its matches by ANDing the presence bitsets of its columns. The result, a list of
//! blocks with a mask each, is kept until one of those columns gains or loses a value. A query with a
//! change filter depends on ticks too, and so builds the list at every run.

use alloc::vec::Vec;
use core::ops::Range;

use ecs_core::__private::{Bits, PAGE_BLOCKS, REGION_BLOCKS, Slots};

use crate::term::Term;

/// The matches in one block, or a run of wholly matching blocks within one page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub(crate) mask: u64,
    first: u32,
    end: u32,
}

impl Span {
    #[inline]
    pub(crate) fn blocks(self) -> Range<usize> {
        self.first as usize..self.end as usize
    }

    #[inline]
    pub(crate) fn matches_per_block(self) -> usize {
        self.mask.count_ones() as usize
    }

    /// Its part in `block`.
    #[inline]
    pub(crate) fn only(self, block: usize) -> Self {
        Self { mask: self.mask, first: block as u32, end: block as u32 + 1 }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    spans: Vec<Span>,
    version: u64,
}

impl Plan {
    /// The matches of `T` now, and whether components have come or gone since the last call. The
    /// plan is always used with one `T` and one world.
    #[inline]
    pub(crate) fn refresh<'w, T: Term>(
        &mut self,
        slots: &'w Slots,
        view: T::View<'w>,
    ) -> (&[Span], bool) {
        let version = T::version(view) + if T::REQUIRES { 0 } else { slots.alive().version() };
        let reshuffled = version != self.version;
        if T::WATCHES || reshuffled {
            self.rebuild::<T>(slots, view);
            self.version = version;
        }
        (&self.spans, reshuffled)
    }

    #[inline(never)]
    fn rebuild<'w, T: Term>(&mut self, slots: &'w Slots, view: T::View<'w>) {
        self.spans.clear();
        let alive = slots.alive();
        for region in 0..alive.regions() {
            for within in Bits(T::blocks(view, region) & alive.occupied(region)) {
                let block = region * REGION_BLOCKS + within;
                self.push(block, mask::<T>(slots, view, block));
            }
        }
    }

    #[inline]
    fn push(&mut self, block: usize, mask: u64) {
        if mask == u64::MAX
            && !block.is_multiple_of(PAGE_BLOCKS)
            && let Some(last) = self.spans.last_mut()
            && (last.mask, last.end as usize) == (mask, block)
        {
            last.end += 1;
        } else if mask != 0 {
            self.spans.push(Span { mask, first: block as u32, end: block as u32 + 1 });
        }
    }
}

/// The live entities of `block` that `T` passes.
#[inline]
fn mask<'w, T: Term>(slots: &'w Slots, view: T::View<'w>, block: usize) -> u64 {
    T::mask(view, block) & if T::REQUIRES { u64::MAX } else { slots.alive().word(block) }
}

/// The blocks in which `T` passes a live entity, rising, with those entities.
#[inline]
pub(crate) fn matches<'w, T: Term>(
    slots: &'w Slots,
    view: T::View<'w>,
) -> impl Iterator<Item = (usize, u64)> {
    let alive = slots.alive();
    (0..alive.regions())
        .flat_map(move |region| {
            let blocks = alive.occupied(region) & T::blocks(view, region);
            Bits(blocks).map(move |block| region * REGION_BLOCKS + block)
        })
        .map(move |block| (block, mask::<T>(slots, view, block)))
        .filter(|&(_, mask)| mask != 0)
}

/// The blocks of some spans, with their matches.
#[derive(Clone, Debug)]
pub(crate) struct Blocks<'w> {
    spans: core::slice::Iter<'w, Span>,
    current: Span,
}

impl<'w> Blocks<'w> {
    #[inline]
    pub(crate) fn new(spans: &'w [Span]) -> Self {
        Self { spans: spans.iter(), current: Span { mask: 0, first: 0, end: 0 } }
    }

    /// The number of entities still to come.
    pub(crate) fn entities(&self) -> usize {
        let spans = self.spans.clone().chain([&self.current]);
        spans.map(|span| span.blocks().len() * span.matches_per_block()).sum()
    }
}

impl Iterator for Blocks<'_> {
    type Item = (usize, u64);

    #[inline]
    fn next(&mut self) -> Option<(usize, u64)> {
        if self.current.first == self.current.end {
            self.current = *self.spans.next()?;
        }
        self.current.first += 1;
        Some((self.current.first as usize - 1, self.current.mask))
    }
}
