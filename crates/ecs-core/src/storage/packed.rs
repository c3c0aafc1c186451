//! The memory of packed pages. Where a component is rare, each block keeps only the values that
//! exist, in a chunk with room for 1, 2, 4 … 64 of them. A column's chunks are cut from one buffer.

#![allow(unsafe_code, reason = "it moves values between raw buffers")]

use alloc::alloc::Layout;
use alloc::vec::Vec;
use core::ptr::NonNull;

use super::arena::Slab;
use crate::grid::BLOCK;

const CLASSES: usize = BLOCK.ilog2() as usize + 1;
const CLASS_BITS: u32 = 3;

/// Room for `2^class` values: the offset into the pool, above the class.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chunk(u32);

impl Chunk {
    #[inline]
    pub(super) fn capacity(self) -> usize {
        1 << self.class()
    }

    fn class(self) -> usize {
        (self.0 % (1 << CLASS_BITS)) as usize
    }

    #[inline]
    fn offset(self) -> usize {
        (self.0 >> CLASS_BITS) as usize
    }
}

/// One buffer cut into chunks. It moves when it grows, and keeps freed chunks for reuse.
#[derive(Debug)]
pub(super) struct Pool {
    slab: Slab,
    capacity: usize,
    len: usize,
    spare: [Vec<Chunk>; CLASSES],
}

impl Pool {
    pub(super) fn new(item: Layout) -> Self {
        Self { slab: Slab::new(item, 0), capacity: 0, len: 0, spare: Default::default() }
    }

    /// Where `chunk` starts, until the next [`take`](Self::take).
    ///
    /// # Safety
    /// The chunk came from this pool, and `size` is the size of its values.
    #[inline]
    pub(super) unsafe fn start(&self, chunk: Chunk, size: usize) -> NonNull<u8> {
        // SAFETY: every chunk lies within the first `len` values of the slab.
        unsafe { self.slab.start().add(chunk.offset() * size) }
    }

    /// A chunk for `count` values, from 1 to a block's worth. `item` is the layout given to `new`.
    pub(super) fn take(&mut self, item: Layout, count: usize) -> Chunk {
        let capacity = count.next_power_of_two();
        let class = capacity.ilog2();
        if let Some(chunk) = self.spare[class as usize].pop() {
            return chunk;
        }
        let offset = self.len;
        assert!(offset < 1 << (u32::BITS - CLASS_BITS), "a column outgrew its pool");
        if offset + capacity > self.capacity {
            let grown = (offset + capacity).max(self.capacity + self.capacity / 8);
            let slab = Slab::new(item, grown);
            // SAFETY: both slabs are at least `offset` values long, and they are distinct.
            unsafe {
                slab.start().copy_from_nonoverlapping(self.slab.start(), offset * item.size());
            }
            (self.slab, self.capacity) = (slab, grown);
        }
        self.len += capacity;
        Chunk((offset as u32) << CLASS_BITS | class)
    }

    pub(super) fn give_back(&mut self, chunk: Chunk) {
        self.spare[chunk.class()].push(chunk);
    }
}
