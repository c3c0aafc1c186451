//! A state hash that costs what has changed.
//!
//! Each piece of state has a *digest*: 64 mixed bits that cover its value and what it is the value
//! of. The hash is their sum, so a piece that changes is taken out and put in again on its own. The
//! world keeps the digest of every component value and of every block of slots, and finds the stale
//! ones as a checkpoint does: by versions and change stamps.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::hash::Hasher;
use core::mem::{replace, take};

use super::hash::{Hashing, hash_fields};
use super::registry::Entry;
use super::{Registration, SnapshotError, SnapshotRegistry, StateHasher, StatePart};
use crate::entities::Slots;
use crate::grid::{BLOCK, Bits, REGION_BLOCKS, bit, lengthen};
use crate::removals::Token;
use crate::storage::Column;
use crate::{Component, ComponentId, Tick, World};

impl SnapshotRegistry {
    /// A hash of the same state as [`hash`](Self::hash), for peers to compare in every frame. It
    /// reads the resources and pending events, but only those entities and components that have
    /// changed since the last call. For that, the world keeps 8 bytes a hashed value.
    ///
    /// It is the same on every platform, whatever the history of the world. It is not the number
    /// that `hash` gives, and it may change between releases, so do not store it.
    ///
    /// ```
    /// # use ecs_core::{EntityTag, SnapshotRegistry, World};
    /// let (registry, mut here, mut there) = (SnapshotRegistry::new(), World::new(), World::new());
    /// let unit = here.spawn((EntityTag(1),));
    /// there.spawn((EntityTag(2),));
    /// assert_ne!(registry.fast_hash(&mut here)?, registry.fast_hash(&mut there)?);
    ///
    /// here.get_mut::<EntityTag>(unit)?.0 = 2;
    /// assert_eq!(registry.fast_hash(&mut here)?, registry.fast_hash(&mut there)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// Like a checkpoint, it sees writes through [`Mut::unmarked`](crate::Mut::unmarked), but a
    /// write to a `Mutex` or an atomic inside a component only once that is marked as changed. The
    /// world keeps the digests of one registry, and a call with another reads everything again.
    ///
    /// # Errors
    /// As for [`hash`](Self::hash).
    pub fn fast_hash(&self, world: &mut World) -> Result<u64, SnapshotError> {
        self.check(world)?;
        // After an error or a panic, the world is left with none, and the next call starts afresh.
        let mut digests = take(&mut world.digests);
        if digests.registry.as_ref() != Some(&self.identity) {
            digests = Digests { registry: Some(self.identity.clone()), ..Digests::default() };
        }
        let now = world.advance_tick();
        let mut sum = digests.refresh(self, world, now)?.wrapping_add(world.hierarchy().digest());
        world.digests = digests;

        let others = self.entries.iter().filter(|(_, it)| it.part != StatePart::Component);
        for (name, entry) in others {
            let hash = match entry.fast_hashing() {
                _ if let Some(digest) = &entry.digest => digest(world),
                Some(hashing) => hashing.of(name, world, 0)?,
                None if entry.is_in(world) => {
                    return Err(SnapshotError::NoHash { name: name.clone() });
                }
                None => None,
            };
            sum = sum.wrapping_add(hash.map_or(0, |hash| digest(label(entry.part, name), 0, hash)));
        }
        Ok(sum)
    }
}

/// The digest of one resource, if the world has it.
pub(super) type DigestResource = dyn Fn(&mut World) -> Option<u64> + Send + Sync;

/// Has the fast hash ask a resource for its digest. The resource is not marked as changed, so
/// `digest` may write to a cache and nothing else.
pub fn digest_resource<T: Component>(
    registration: &mut Registration<'_, T>,
    digest: fn(&mut T) -> u64,
) {
    registration.entry.digest =
        Some(Arc::new(move |world| world.resources.get_mut().ok().map(digest)));
}

impl Entry {
    /// `None` if the registration does not say how to hash the type.
    fn fast_hashing(&self) -> Option<&Hashing> {
        if self.ignored {
            return Some(&Hashing::LeftOut);
        }
        self.fast_hash.as_ref().or(self.hash.as_ref())
    }
}

/// The digests of a world's entities and components, as of the last fast hash.
#[derive(Default)]
pub(crate) struct Digests {
    /// The identity of the registry that they were made with.
    registry: Option<Token>,
    /// The tick that the last hash ended.
    tick: Tick,
    /// The regions that have had a shared entity. It does not fall when a load empties some.
    regions: usize,
    slots: SlotDigests,
    /// By component id.
    columns: Vec<ColumnDigests>,
}

impl Digests {
    /// Replaces the stale digests, and returns the sum of all.
    fn refresh(
        &mut self,
        registry: &SnapshotRegistry,
        world: &mut World,
        now: Tick,
    ) -> Result<u64, SnapshotError> {
        self.regions = self.regions.max(world.shared_end() / BLOCK / REGION_BLOCKS);
        let new = world.storage.columns().skip(self.columns.len());
        self.columns.extend(new.map(|(id, column)| ColumnDigests::new(registry, id, column)));

        let mut sum = self.slots.refresh(&world.storage.slots, self.regions);
        for column in &mut self.columns {
            sum = sum.wrapping_add(column.refresh(world, self.regions, self.tick, now)?);
        }
        self.tick = now;
        Ok(sum)
    }
}

/// The digests of the slots' generations, a block at a time.
#[derive(Default)]
struct SlotDigests {
    /// The version of the set of live entities that they are of.
    version: u64,
    blocks: Vec<u64>,
    sum: u64,
}

impl SlotDigests {
    fn refresh(&mut self, slots: &Slots, regions: usize) -> u64 {
        let seen = replace(&mut self.version, slots.alive().version());
        lengthen(&mut self.blocks, regions * REGION_BLOCKS, || 0);
        for region in (0..regions).filter(|&region| slots.alive().region_version(region) > seen) {
            let blocks = region * REGION_BLOCKS..(region + 1) * REGION_BLOCKS;
            for block in blocks.filter(|&block| slots.block_version(block) > seen) {
                // A slot that was never used counts for nothing, as one past the end does.
                let used = (block * BLOCK..).zip(slots.counters(block)).filter(|it| *it.1 != 0);
                let new =
                    used.map(|(index, &counter)| mix((index as u64) << 32 | u64::from(counter)));
                swap_in(&mut self.sum, &mut self.blocks[block], new.fold(0, u64::wrapping_add));
            }
        }
        self.sum
    }
}

/// The digests of one component's values.
struct ColumnDigests {
    id: ComponentId,
    name: String,
    /// The hash of its name.
    label: u64,
    source: Source,
    /// The version of the column's presence that `words` is a copy of.
    version: u64,
    words: Vec<u64>,
    /// Per block that has had a value, each entity's digest, or 0 where there is no value.
    blocks: Vec<Option<Box<[u64; BLOCK]>>>,
    sum: u64,
}

/// Where the hash of a column's value comes from.
enum Source {
    Registered(Hashing),
    Fields,
    /// The registration does not say.
    Missing,
}

impl ColumnDigests {
    fn new(registry: &SnapshotRegistry, id: ComponentId, column: &Column) -> Self {
        let part = StatePart::Component;
        let mut entries = registry.entries.iter();
        let entry = entries.find(|(_, it)| it.part == part && Some(it.holder) == column.type_id);
        let (part, name, source) = match entry {
            Some((name, entry)) => {
                let source = entry.fast_hashing().cloned().map(Source::Registered);
                (part, &**name, source.unwrap_or(Source::Missing))
            }
            None if column.type_id.is_none() => (StatePart::Defined, &*column.name, Source::Fields),
            // The registry's check refuses it on any shared entity.
            None => (part, "", Source::Registered(Hashing::LeftOut)),
        };
        let (label, name, words, blocks) = (label(part, name), name.into(), Vec::new(), Vec::new());
        Self { id, name, label, source, version: 0, words, blocks, sum: 0 }
    }

    /// Replaces the digests of the values that came, went or may have been written after `since`.
    fn refresh(
        &mut self,
        world: &mut World,
        regions: usize,
        since: Tick,
        now: Tick,
    ) -> Result<u64, SnapshotError> {
        if matches!(self.source, Source::Registered(Hashing::LeftOut)) {
            return Ok(0);
        }
        let presence = world.storage.column(self.id).presence();
        let (seen, regions) = (self.version, regions.min(presence.regions()));
        self.version = presence.version();
        lengthen(&mut self.words, regions * REGION_BLOCKS, || 0);
        lengthen(&mut self.blocks, regions * REGION_BLOCKS, || None);
        for region in 0..regions {
            let (column, first) = (world.storage.column(self.id), region * REGION_BLOCKS);
            let presence = column.presence();
            let mut stale = column.blocks_reached(region, since) & presence.occupied(region);
            if presence.region_version(region) > seen {
                let blocks = first..first + REGION_BLOCKS;
                let moved = blocks.filter(|&block| presence.word(block) != self.words[block]);
                stale = moved.fold(stale, |stale, block| stale | bit(block));
            }
            Bits(stale)
                .try_for_each(|block| self.refresh_block(world, first + block, since, now))?;
        }
        Ok(self.sum)
    }

    fn refresh_block(
        &mut self,
        world: &mut World,
        block: usize,
        since: Tick,
        now: Tick,
    ) -> Result<(), SnapshotError> {
        let column = world.storage.column_mut(self.id);
        let present = column.presence().word(block);
        let [marked, unmarked] = column.values_reached(block, present, since, now);
        let moved = present ^ replace(&mut self.words[block], present);
        let digests = self.blocks[block].get_or_insert_with(|| Box::new([0; BLOCK]));
        for at in Bits(marked | unmarked | moved) {
            let index = block * BLOCK + at;
            let hash = match &self.source {
                _ if present & bit(at) == 0 => None,
                Source::Registered(hashing) => hashing.of(&self.name, world, index)?,
                Source::Fields => {
                    Some(hash_fields(world, self.id, world.storage.slots.entity(index)))
                }
                Source::Missing => return Err(SnapshotError::NoHash { name: self.name.clone() }),
            };
            let new = hash.map_or(0, |hash| digest(self.label, index, hash));
            swap_in(&mut self.sum, &mut digests[at], new);
        }
        Ok(())
    }
}

/// Puts `new` in the place of `old`, which is one of the terms of `sum`.
fn swap_in(sum: &mut u64, old: &mut u64, new: u64) {
    *sum = sum.wrapping_sub(replace(old, new)).wrapping_add(new);
}

fn label(part: StatePart, name: &str) -> u64 {
    let mut hasher = StateHasher::new();
    hasher.write_u8(part as u8);
    hasher.write(name.as_bytes());
    hasher.finish()
}

/// Mixing comes last, so that two entities which swap their values change the sum.
fn digest(label: u64, index: usize, hash: u64) -> u64 {
    mix(mix(label.wrapping_add(index as u64)) ^ hash)
}

/// A round of SplitMix64: one to one, and each bit of the result depends on all of `word`.
#[inline]
pub(crate) fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
