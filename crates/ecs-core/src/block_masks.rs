//! Which columns each block of entities may have values in, so that despawning asks only those.

use alloc::vec;
use alloc::vec::Vec;

use crate::ComponentId;
use crate::grid::{bit, lengthen};

/// A bit per block and component. It is set whenever the column has a value in the block, and may
/// linger after the last one is gone.
#[derive(Debug, Default)]
pub(crate) struct BlockMasks {
    words: Vec<u64>,
    /// Words per block.
    stride: usize,
}

impl BlockMasks {
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    /// The mask of components `64 * word` and up.
    #[inline]
    pub(crate) fn word(&self, block: usize, word: usize) -> u64 {
        self.words.get(block * self.stride + word).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn insert(&mut self, block: usize, id: ComponentId) {
        lengthen(&mut self.words, (block + 1) * self.stride, || 0);
        self.words[block * self.stride + id.index() / 64] |= bit(id.index());
    }

    #[inline]
    pub(crate) fn remove(&mut self, block: usize, id: ComponentId) {
        self.words[block * self.stride + id.index() / 64] &= !bit(id.index());
    }

    /// Makes room for this many components.
    pub(crate) fn widen(&mut self, components: usize) {
        let stride = components.div_ceil(64);
        if stride > self.stride && self.stride > 0 {
            let mut words = vec![0; self.words.len() / self.stride * stride];
            for (new, old) in words.chunks_mut(stride).zip(self.words.chunks(self.stride)) {
                new[..old.len()].copy_from_slice(old);
            }
            self.words = words;
        }
        self.stride = stride;
    }
}
