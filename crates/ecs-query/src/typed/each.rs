//! The per-entity closure loop. It has three forms, and each block takes the one that suits it.
//!
//! | The block's matches | Loop |
//! |---|---|
//! | all 64 | over arrays, which the optimiser can vectorise |
//! | few, in a query whose matches have just changed | over a flat list of the matches of many such blocks, whose values are loaded ahead |
//! | otherwise | over the set bits of its mask |

#![allow(unsafe_code, reason = "it takes the items of a block one by one")]

use core::mem::{MaybeUninit, forget};

use ecs_core::__private::{BLOCK, Bits};

use super::spread::Spread;
use super::{Query, QueryData};
use crate::QueryFilter;
use crate::plan::Span;

/// Entities per step of a full block. Eight structs of floats fill a whole number of AVX2 vectors,
/// which lets the optimiser treat three-float structs as flat lanes instead of shuffling them.
const STEP: usize = 8;

/// The most matches that a block can have and still count as sparse.
const SPARSE: usize = 16;
/// The most sparse blocks in one flat list.
const LIST_BLOCKS: usize = 32;

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// Calls `f` for each match, in index order. This is the fastest way to write per entity:
    /// simple bodies are vectorised, and changes are stamped once per 64 entities.
    #[inline]
    pub fn for_each(&mut self, mut f: impl FnMut(D::Item<'_>)) {
        let mut rest = self.spans;
        while let [span, others @ ..] = rest {
            if self.reshuffled && span.matches_per_block() <= SPARSE {
                // SAFETY: the entities match, and `self` is borrowed exclusively, on its own thread.
                let taken = unsafe { each_sparse::<D>(self.data, rest, &mut f) };
                if taken > 0 {
                    rest = &rest[taken..];
                    continue;
                }
            }
            for block in span.blocks() {
                let unwinding = Unwinding::<D> { view: self.data, spans: &[span.only(block)] };
                // SAFETY: as above.
                unsafe {
                    let skipped = each::<D>(self.data, block, span.mask, &mut f);
                    forget(unwinding);
                    D::mark(self.data, block, span.mask, skipped);
                }
            }
            rest = others;
        }
    }
}

/// Marks some blocks as written if the closure panics in one, so that no change is lost.
struct Unwinding<'a, 'w, D: QueryData> {
    view: D::View<'w>,
    /// Each is one block long.
    spans: &'a [Span],
}

impl<D: QueryData> Drop for Unwinding<'_, '_, D> {
    fn drop(&mut self) {
        for span in self.spans {
            // SAFETY: made only by the loops here, which may mark these entities.
            unsafe { D::mark(self.view, span.blocks().start, span.mask, D::Skipped::default()) };
        }
    }
}

/// Calls `f` for the matches of the sparse, direct blocks at the start of `spans`, marks what it
/// wrote, and returns how many spans that took.
///
/// Walking the bits of such blocks mispredicts the end of each, and so waits for each block's values
/// in turn. That is not so when the processor has seen the same matches before, and making the list
/// then costs more than it gains.
///
/// # Safety
/// Each match's [item](QueryData::item) may be taken during the call, and then marked.
#[inline(never)]
unsafe fn each_sparse<D: QueryData>(
    view: D::View<'_>,
    spans: &[Span],
    f: &mut impl FnMut(D::Item<'_>),
) -> usize {
    let mut blocks = [const { MaybeUninit::<(D::Cursor<'_>, D::Skipped)>::uninit() }; LIST_BLOCKS];
    // Each entry is a position in `blocks`, and a position in that block.
    let mut list = [MaybeUninit::<[u8; 2]>::uninit(); LIST_BLOCKS * SPARSE];
    let (mut taken, mut len) = (0, 0);
    for span in spans.iter().take(LIST_BLOCKS) {
        let (mut mask, count) = (span.mask, span.matches_per_block());
        // SAFETY: the span has a match in each of its blocks.
        let cursor = unsafe { D::cursor(view, span.blocks().start) };
        if count > SPARSE || !D::is_direct(cursor) {
            break;
        }
        blocks[taken].write((cursor, D::Skipped::default()));
        // Writing a fixed number needs no branch. Those past `count` repeat the last match, and the
        // next block overwrites them.
        let last = 1 << (mask | 1).ilog2();
        for half in list[len..len + SPARSE].chunks_exact_mut(SPARSE / 2) {
            for entry in half {
                let at = (mask | last).trailing_zeros();
                entry.write([taken as u8, at as u8]);
                D::prefetch(cursor, at as usize);
                mask &= mask.wrapping_sub(1);
            }
            if mask == 0 {
                break;
            }
        }
        (taken, len) = (taken + 1, len + count);
    }

    let unwinding = Unwinding::<D> { view, spans: &spans[..taken] };
    // SAFETY: the caller's promise. The first `taken` blocks and `len` entries are written, and the
    // entries name each match of those blocks once.
    unsafe {
        let (blocks, list) = (blocks[..taken].assume_init_mut(), list[..len].assume_init_ref());
        for &[block, at] in list {
            let (cursor, skipped) = blocks.get_unchecked_mut(usize::from(block));
            visit::<D, true>(*cursor, at.into(), skipped, f);
        }
        forget(unwinding);
        for (span, (_, skipped)) in spans.iter().zip(blocks) {
            D::mark(view, span.blocks().start, span.mask, *skipped);
        }
    }
    taken
}

/// Calls `f` for the entities `mask` of `block`, and returns which of them it did not write.
///
/// # Safety
/// There is at least one, and each one's [item](QueryData::item) may be taken during the call.
#[inline(always)]
pub(super) unsafe fn each<D: QueryData>(
    view: D::View<'_>,
    block: usize,
    mask: u64,
    f: &mut impl FnMut(D::Item<'_>),
) -> D::Skipped {
    // SAFETY: the caller's promise. Each position is visited once, and `DIRECT` is checked.
    unsafe {
        let cursor = D::cursor(view, block);
        let mut skipped = D::Skipped::default();
        if !D::is_direct(cursor) {
            for at in Bits(mask) {
                visit::<D, false>(cursor, at, &mut skipped, f);
            }
        } else if mask != u64::MAX {
            for at in Bits(mask) {
                visit::<D, true>(cursor, at, &mut skipped, f);
            }
        } else {
            skipped = D::lane(cursor).spread(
                f,
                #[inline(always)]
                |lane, f| {
                    let (cursor, mut skipped) = (D::from_lane(lane), D::Skipped::default());
                    for step in 0..BLOCK / STEP {
                        for at in 0..STEP {
                            visit::<D, true>(cursor, step * STEP + at, &mut skipped, f);
                        }
                    }
                    skipped
                },
            );
        }
        skipped
    }
}

/// # Safety
/// As for [`QueryData::item`].
#[inline(always)]
unsafe fn visit<D: QueryData, const DIRECT: bool>(
    cursor: D::Cursor<'_>,
    at: usize,
    skipped: &mut D::Skipped,
    f: &mut impl FnMut(D::Item<'_>),
) {
    let flags = D::Flags::default();
    // SAFETY: the caller's promise.
    f(unsafe { D::item::<DIRECT>(cursor, at, D::flagged(&flags), 1) });
    D::note(skipped, &flags, at);
}
