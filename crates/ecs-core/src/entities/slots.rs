//! Which entity indices are in use, and the generation of each, by which a stale handle is recognised.

use alloc::vec::Vec;

use crate::Entity;
use crate::grid::{BLOCK, Bits, PAGE, PAGE_BLOCKS, lengthen};
use crate::prefetch::prefetch;
use crate::presence::Presence;

/// The occupant of every entity index.
#[derive(Debug, Default)]
pub struct Slots {
    /// Odd while the slot is occupied. Rises at each spawn and despawn.
    counters: Vec<u32>,
    alive: Presence,
    /// Per block, the version of `alive` at its last spawn or despawn. Presence bits alone would
    /// miss a slot that was emptied and filled again.
    versions: Vec<u64>,
    len: usize,
}

/// The handles of one block.
#[derive(Clone, Copy, Debug)]
pub struct Handles<'w> {
    counters: &'w [u32; BLOCK],
    start: usize,
}

impl Handles<'_> {
    /// The handle at a position in the block, or at an index within it.
    #[inline]
    pub fn get(self, at: usize) -> Entity {
        Entity::new(self.start + at % BLOCK, self.counters[at % BLOCK])
    }

    /// Starts to load that handle.
    #[inline]
    pub fn prefetch(self, at: usize) {
        prefetch(&self.counters[at % BLOCK]);
    }
}

impl Slots {
    /// Whether `entity` is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.counters.get(entity.slot()) == Some(&entity.counter())
    }

    /// The handle of the entity at `index`, or of the next one if the slot is empty.
    #[inline]
    pub fn entity(&self, index: usize) -> Entity {
        Entity::new(index, self.counters.get(index).copied().unwrap_or(0))
    }

    /// The handles of `block`.
    ///
    /// # Panics
    /// If it lies beyond every entity.
    #[inline]
    pub fn block(&self, block: usize) -> Handles<'_> {
        Handles { counters: &self.counters.as_chunks().0[block], start: block * BLOCK }
    }

    /// The occupied slots.
    #[inline]
    pub fn alive(&self) -> &Presence {
        &self.alive
    }

    /// The version of [`alive`](Self::alive) at the last spawn or despawn in `block`.
    #[inline]
    pub fn block_version(&self, block: usize) -> u64 {
        self.versions.get(block).copied().unwrap_or(0)
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Occupies the empty slots `bits` of `block`.
    #[inline]
    pub(crate) fn occupy(&mut self, block: usize, bits: u64) {
        if block >= self.versions.len() {
            self.grow(block / PAGE_BLOCKS + 1);
        }
        let counters = &mut self.counters[block * BLOCK..][..BLOCK];
        if bits == u64::MAX {
            counters.iter_mut().for_each(|counter| *counter |= 1);
            self.len += BLOCK;
        } else {
            for at in Bits(bits) {
                counters[at] |= 1;
                self.len += 1;
            }
        }
        self.set_alive(block, self.alive.word(block) | bits);
    }

    /// Empties an occupied slot. Returns false if its generations have run out.
    #[inline]
    pub(crate) fn vacate(&mut self, index: usize) -> bool {
        let counter = self.counters[index].wrapping_add(1);
        self.counters[index] = counter;
        self.len -= 1;
        self.alive.remove(index);
        self.versions[index / BLOCK] = self.alive.version();
        counter != 0
    }

    /// The counters of `block`, which are 0 where no entity has ever been.
    pub(crate) fn counters(&self, block: usize) -> &[u32; BLOCK] {
        self.counters.as_chunks().0.get(block).unwrap_or(&[0; BLOCK])
    }

    /// The number of blocks past which no entity has ever been.
    pub(crate) fn blocks(&self) -> usize {
        self.versions.len()
    }

    /// Overwrites the counters of `block`, where only the entities that stay have components.
    pub(crate) fn set_counters(&mut self, block: usize, counters: &[u32; BLOCK]) {
        if block >= self.versions.len() {
            self.grow(block / PAGE_BLOCKS + 1);
        }
        self.counters.as_chunks_mut().0[block] = *counters;
        let word =
            counters.iter().rev().fold(0, |word, counter| word << 1 | u64::from(counter & 1));
        self.len += word.count_ones() as usize;
        self.len -= self.alive.word(block).count_ones() as usize;
        self.set_alive(block, word);
    }

    /// Brings `entity` to life in its empty slot.
    #[cfg(feature = "serde")]
    pub(crate) fn revive(&mut self, entity: Entity) {
        self.occupy(entity.slot() / BLOCK, crate::grid::bit(entity.slot()));
        self.counters[entity.slot()] = entity.counter();
    }

    #[inline]
    fn set_alive(&mut self, block: usize, word: u64) {
        self.alive.set(block, word);
        self.versions[block] = self.alive.version();
    }

    #[cold]
    fn grow(&mut self, pages: usize) {
        lengthen(&mut self.counters, pages * PAGE, || 0);
        lengthen(&mut self.versions, pages * PAGE_BLOCKS, || 0);
        self.alive.grow(pages * PAGE_BLOCKS);
    }

    #[cfg(test)]
    pub(crate) fn exhaust(&mut self, index: usize) -> Entity {
        self.counters[index] = u32::MAX;
        self.entity(index)
    }
}
