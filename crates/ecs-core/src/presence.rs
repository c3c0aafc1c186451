//! The bitset that says which entities have a component, or are alive.
//!
//! It has a word per block of 64 entities, and a summary word per region of 64 blocks, so a query
//! skips empty stretches. Its version counters let cached queries find what changed without a scan.

use alloc::vec::Vec;

use crate::grid::{BLOCK, Bits, REGION_BLOCKS, bit, lengthen};

/// A set of entity indices, with versions that tell a cache whether, and where, it has changed.
#[derive(Debug, Default)]
pub struct Presence {
    words: Vec<u64>,
    regions: Vec<Region>,
    version: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Region {
    /// The blocks whose word is not zero.
    occupied: u64,
    /// The set's version at the last change here.
    version: u64,
}

impl Presence {
    /// Rises with every insertion and removal.
    #[inline]
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The version at the last change within `region`.
    #[inline]
    pub fn region_version(&self, region: usize) -> u64 {
        self.regions.get(region).map_or(0, |region| region.version)
    }

    /// The number of regions past which the set is empty.
    #[inline]
    pub fn regions(&self) -> usize {
        self.regions.len()
    }

    /// The blocks of `region` that have a member.
    #[inline]
    pub fn occupied(&self, region: usize) -> u64 {
        self.regions.get(region).map_or(0, |region| region.occupied)
    }

    /// The members in `block`.
    #[inline]
    pub fn word(&self, block: usize) -> u64 {
        self.words.get(block).copied().unwrap_or(0)
    }

    /// The members in each of the blocks from `first` on.
    #[inline]
    pub fn words_from<const N: usize>(&self, first: usize) -> [u64; N] {
        let whole = self.words.get(first..).and_then(<[u64]>::first_chunk);
        whole.copied().unwrap_or_else(|| core::array::from_fn(|at| self.word(first + at)))
    }

    /// Whether `index` is a member.
    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.word(index / BLOCK) & bit(index) != 0
    }

    /// The blocks that have a member, rising.
    pub fn blocks(&self) -> impl Iterator<Item = usize> + '_ {
        self.regions.iter().enumerate().flat_map(|(at, region)| {
            Bits(region.occupied).map(move |block| at * REGION_BLOCKS + block)
        })
    }

    /// The members, rising.
    pub fn indices(&self) -> impl Iterator<Item = usize> + '_ {
        self.blocks().flat_map(|block| Bits(self.words[block]).map(move |at| block * BLOCK + at))
    }

    /// The members before the index `end`, rising.
    pub(crate) fn indices_before(&self, end: usize) -> impl Iterator<Item = usize> + '_ {
        self.indices().take_while(move |&index| index < end)
    }

    pub(crate) fn count(&self) -> usize {
        self.blocks().map(|block| self.words[block].count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    pub(crate) fn grow(&mut self, blocks: usize) {
        lengthen(&mut self.words, blocks, || 0);
        lengthen(&mut self.regions, blocks.div_ceil(REGION_BLOCKS), Region::default);
    }

    /// Adds the members `bits`, at least one, to a block that the set has grown to cover.
    #[inline]
    pub(crate) fn add(&mut self, block: usize, bits: u64) {
        let word = self.words[block];
        self.words[block] = word | bits;
        let region = self.revise(block);
        if word == 0 {
            core::hint::cold_path();
            region.occupied |= bit(block);
        }
    }

    /// Removes a member. Returns whether it was the last of its block.
    #[inline]
    pub(crate) fn remove(&mut self, index: usize) -> bool {
        let block = index / BLOCK;
        let word = self.words[block] & !bit(index);
        self.words[block] = word;
        let region = self.revise(block);
        if word == 0 {
            core::hint::cold_path();
            region.occupied &= !bit(block);
        }
        word == 0
    }

    #[inline]
    fn revise(&mut self, block: usize) -> &mut Region {
        self.version += 1;
        let region = &mut self.regions[block / REGION_BLOCKS];
        region.version = self.version;
        region
    }

    /// Replaces the word of a block that the set has grown to cover.
    #[inline]
    pub(crate) fn set(&mut self, block: usize, word: u64) {
        self.words[block] = word;
        let region = self.revise(block);
        if word == 0 {
            region.occupied &= !bit(block);
        } else {
            region.occupied |= bit(block);
        }
    }
}
