//! The per-entity closure loop.

#![allow(unsafe_code, reason = "it takes the items of a block one by one")]

use ecs_core::__private::{BLOCK, Bits};

use super::spread::Spread;
use super::{Query, QueryData};
use crate::QueryFilter;

/// Entities per step of a full block. Eight structs of floats fill a whole number of AVX2 vectors,
/// which lets the optimiser treat three-float structs as flat lanes instead of shuffling them.
const STEP: usize = 8;

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// Calls `f` for each match, in index order. This is the fastest way to write per entity:
    /// simple bodies are vectorised, and changes are stamped once per 64 entities.
    #[inline]
    pub fn for_each(&mut self, mut f: impl FnMut(D::Item<'_>)) {
        for span in self.spans {
            for block in span.blocks() {
                let unwinding = Unwinding::<D> { view: self.data, block, visited: span.mask };
                // SAFETY: the entities match, and `self` is borrowed exclusively, on its own thread.
                unsafe {
                    let skipped = each::<D>(self.data, block, span.mask, &mut f);
                    core::mem::forget(unwinding);
                    D::mark(self.data, block, span.mask, skipped);
                }
            }
        }
    }
}

/// Marks a whole block as written if the closure panics in it, so that no change is lost.
struct Unwinding<'w, D: QueryData> {
    view: D::View<'w>,
    block: usize,
    visited: u64,
}

impl<D: QueryData> Drop for Unwinding<'_, D> {
    fn drop(&mut self) {
        // SAFETY: made only by `for_each`, which may mark these entities.
        unsafe { D::mark(self.view, self.block, self.visited, D::Skipped::default()) };
    }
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
