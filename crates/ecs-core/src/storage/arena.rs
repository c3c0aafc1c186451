//! Uninitialised memory for one column.

#![allow(unsafe_code, reason = "it allocates and frees raw memory")]

use alloc::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use alloc::vec::Vec;
use core::num::NonZero;
use core::ptr::NonNull;

use crate::grid::PAGE;

/// No batch's size hint makes the arena take more than this at once.
const MOST_BYTES_AT_ONCE: usize = 64 << 20;

/// An owned allocation for some number of values, aligned to a cache line at least.
#[derive(Debug)]
pub(super) struct Slab {
    start: NonNull<u8>,
    layout: Layout,
}

impl Slab {
    pub(super) fn new(item: Layout, count: usize) -> Self {
        let size = item.size().checked_mul(count);
        let layout = size
            .and_then(|size| Layout::from_size_align(size, item.align().max(64)).ok())
            .expect("a column outgrew the address space");
        let start = if layout.size() == 0 {
            NonNull::without_provenance(
                NonZero::new(layout.align()).unwrap_or(NonZero::<usize>::MIN),
            )
        } else {
            // SAFETY: the size is not zero.
            NonNull::new(unsafe { alloc(layout) }).unwrap_or_else(|| handle_alloc_error(layout))
        };
        Self { start, layout }
    }

    #[inline(always)]
    pub(super) fn start(&self) -> NonNull<u8> {
        self.start
    }
}

impl Drop for Slab {
    fn drop(&mut self) {
        if self.layout.size() != 0 {
            // SAFETY: `new` allocated `start` with this layout, and nothing else frees it.
            unsafe { dealloc(self.start.as_ptr(), self.layout) }
        }
    }
}

/// Pages carved from a few large slabs, so that neighbouring pages are neighbours in memory.
#[derive(Debug, Default)]
pub(super) struct Arena {
    slabs: Vec<Slab>,
    spare: Vec<NonNull<u8>>,
    pages: usize,
}

impl Arena {
    /// Room for a page of values. `expected` is how many pages are about to be taken.
    pub(super) fn take(&mut self, item: Layout, expected: usize) -> NonNull<u8> {
        if let Some(page) = self.spare.pop() {
            return page;
        }
        let bytes = item.size().saturating_mul(PAGE);
        let most = MOST_BYTES_AT_ONCE / bytes.max(PAGE);
        let count = expected.max(self.pages / 16).min(most).max(1);
        let slab = Slab::new(item, count * PAGE);
        let start = slab.start();
        self.slabs.push(slab);
        self.pages += count;
        // Room for every page, so that giving one back never allocates.
        self.spare.reserve(self.pages);
        // SAFETY: the slab is `count` pages long.
        self.spare.extend((1..count).rev().map(|page| unsafe { start.add(page * bytes) }));
        start
    }

    pub(super) fn give_back(&mut self, page: NonNull<u8>) {
        self.spare.push(page);
    }
}
