//! Uninitialised memory for a column's direct pages.
//!
//! An arena cuts pages from a few large allocations, so that neighbouring pages are neighbours in
//! memory, and keeps freed pages for reuse. Columns of an exclusive set may share one.

#![allow(unsafe_code, reason = "it allocates and frees raw memory")]

use alloc::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use alloc::vec::Vec;
use core::num::NonZero;
use core::ptr::NonNull;

use crate::grid::{PAGE, lengthen};

/// Every slab is aligned to at least this many bytes.
pub(super) const CACHE_LINE: usize = 64;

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
            .and_then(|size| Layout::from_size_align(size, item.align().max(CACHE_LINE)).ok())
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

    #[inline]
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

/// The direct pages of the columns that share it.
#[derive(Debug, Default)]
pub(super) struct Arena {
    slabs: Vec<Slab>,
    /// By page number, its memory and how many columns use it.
    used: Vec<Option<(NonNull<u8>, u32)>>,
    spare: Vec<NonNull<u8>>,
    /// The pages in all slabs.
    capacity: usize,
}

// SAFETY: the pointers are to memory that `slabs` owns.
unsafe impl Send for Arena {}

impl Arena {
    /// Whether some column has memory for `page`.
    pub(super) fn has(&self, page: usize) -> bool {
        self.used.get(page).is_some_and(Option::is_some)
    }

    /// The memory of `page`, for one more column. `expected` is how many pages are about to be taken.
    pub(super) fn take(&mut self, page: usize, item: Layout, expected: usize) -> NonNull<u8> {
        lengthen(&mut self.used, page + 1, || None);
        let (start, users) = self.used[page].unwrap_or_else(|| (self.allocate(item, expected), 0));
        self.used[page] = Some((start, users + 1));
        start
    }

    /// Notes that one column has stopped using `page`, whose memory is spare once all have.
    pub(super) fn give_back(&mut self, page: usize) {
        match self.used[page].take() {
            Some((start, 1)) => self.spare.push(start),
            shared => self.used[page] = shared.map(|(start, users)| (start, users - 1)),
        }
    }

    fn allocate(&mut self, item: Layout, expected: usize) -> NonNull<u8> {
        if let Some(page) = self.spare.pop() {
            return page;
        }
        let bytes = item.size().saturating_mul(PAGE);
        let most = MOST_BYTES_AT_ONCE / bytes.max(PAGE);
        let count = expected.max(self.capacity / 16).min(most).max(1);
        let slab = Slab::new(item, count * PAGE);
        let start = slab.start();
        self.slabs.push(slab);
        self.capacity += count;
        // Room for every page, so that giving one back never allocates.
        self.spare.reserve(self.capacity);
        // SAFETY: the slab is `count` pages long.
        self.spare.extend((1..count).rev().map(|page| unsafe { start.add(page * bytes) }));
        start
    }
}
