//! The copy of a storage that a checkpoint keeps.
//!
//! A capture makes the copy equal to the live storage, and a restore the other way round. Both copy
//! only what has changed in the live one since the two were last equal, which its versions and change
//! stamps tell.
//!
//! Stamps are copied with the values, so a reader that is restored too sees what it would have seen.
//! Other readers and other checkpoints must still learn what the restore changed, so that is stamped
//! separately, in [`History::restored`](super::history::History::restored).

#![allow(unsafe_code, reason = "it clones values from one column to another")]

use alloc::vec::Vec;
use core::any::TypeId;
use core::ptr::NonNull;

use super::{Column, Storage};
use crate::block_masks::BlockMasks;
use crate::entities::Slots;
use crate::grid::{BLOCK, Bits, PAGE_BLOCKS, REGION_BLOCKS};
use crate::stamps::Event;
use crate::{Component, ComponentId, Tick};

/// Which storage is overwritten.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Capture,
    Restore,
}

impl Way {
    /// The source and the target.
    pub(crate) fn order<T>(self, live: T, copy: T) -> (T, T) {
        match self {
            Self::Capture => (live, copy),
            Self::Restore => (copy, live),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Mirror {
    /// Has a twin of each live column, under the same id.
    copy: Storage,
    /// The live storage's tick when the two were last equal.
    tick: Tick,
    /// The version of its live set then.
    alive: u64,
    /// The version of each of its columns' presence then.
    versions: Vec<u64>,
    /// Room for the members of the [`Group`] at hand.
    members: Vec<(usize, CopyValues)>,
}

impl Default for Mirror {
    fn default() -> Self {
        Self {
            copy: Storage::new(),
            tick: Tick::ZERO,
            alive: 0,
            versions: Vec::new(),
            members: Vec::new(),
        }
    }
}

impl Mirror {
    /// Makes the two hold the same entities before the index `end`, which is the end of a region.
    /// Returns whether any had come or gone.
    ///
    /// `live` is the same storage in every call, or columns that share pages here could be given the
    /// same entity. [`sync_columns`](Self::sync_columns) follows.
    pub(crate) fn sync_entities(&mut self, live: &mut Storage, way: Way, end: usize) -> bool {
        if live.slots.alive().version() == self.alive {
            return false;
        }
        let mut moved = false;
        for region in 0..live.slots.alive().regions().min(end / BLOCK / REGION_BLOCKS) {
            if live.slots.alive().region_version(region) <= self.alive {
                continue;
            }
            for block in region * REGION_BLOCKS..(region + 1) * REGION_BLOCKS {
                if live.slots.block_version(block) > self.alive {
                    let (from, to) = way.order(&mut *live, &mut self.copy);
                    to.set_counters(block, from.slots.counters(block));
                    moved = true;
                }
            }
        }
        self.alive = live.slots.alive().version();
        moved
    }

    /// Makes those columns equal for whose type there is a way to copy, and ends the tick. It
    /// stops at `end`, the end of a region, past which the copy has no entity.
    pub(crate) fn sync_columns(
        &mut self,
        live: &mut Storage,
        way: Way,
        end: usize,
        copy_of: impl Fn(TypeId) -> Option<CopyValues>,
    ) {
        for column in &live.columns[self.copy.columns.len()..] {
            self.copy.push(column.twin());
            self.versions.push(0);
        }
        self.copy.copy_sets(live);
        let Storage { columns, masks, slots, sets, tick: now, .. } = live;
        let (masks, slots) = match way {
            Way::Capture => (&mut self.copy.masks, &self.copy.slots),
            Way::Restore => (masks, &*slots),
        };
        for id in (0..columns.len() as u32).map(ComponentId) {
            let members = match columns[id.index()].set {
                None => core::slice::from_ref(&id),
                Some(set) if sets.all[set].members[0] == id => &sets.all[set].members,
                Some(_) => continue,
            };
            self.members.clear();
            let mut left_out = false;
            for at in members.iter().map(|id| id.index()) {
                match columns[at].type_id.map_or(Some(CopyValues::FIELDS), &copy_of) {
                    Some(values) => self.members.push((at, values)),
                    None if members.len() == 1 => {}
                    None => left_out |= columns[at].presence.indices_before(end).next().is_some(),
                }
            }
            if self.members.is_empty() {
                continue;
            }
            // A value that is restored could take the place of one that was left out.
            assert!(!left_out, "an exclusive set is copied whole or not at all");
            let (live, copy, members) = (&mut **columns, &mut *self.copy.columns, &*self.members);
            Group { live, copy, members, way, masks, slots, since: self.tick, now: *now }
                .sync(&mut self.versions, end / BLOCK);
        }
        (self.tick, *now) = (*now, now.next());
    }
}

impl Storage {
    /// Overwrites the counters of `block`, and drops the components of the entities that go.
    pub(crate) fn set_counters(&mut self, block: usize, counters: &[u32; BLOCK]) {
        let before = self.slots.alive().word(block);
        for at in Bits(before) {
            let entity = self.slots.entity(block * BLOCK + at);
            if entity.counter() != counters[at] {
                self.strip(entity);
            }
        }
        self.slots.set_counters(block, counters);
        let page = block / PAGE_BLOCKS;
        let mut blocks = page * PAGE_BLOCKS..(page + 1) * PAGE_BLOCKS;
        if before != 0 && blocks.all(|block| self.slots.alive().word(block) == 0) {
            self.release(page);
        }
    }
}

/// Columns that share a history, with their twins: one ordinary column, or an exclusive set.
struct Group<'a> {
    live: &'a mut [Column],
    copy: &'a mut [Column],
    /// Which of the columns belong to it. There is at least one.
    members: &'a [(usize, CopyValues)],
    way: Way,
    /// The block masks of the target.
    masks: &'a mut BlockMasks,
    slots: &'a Slots,
    since: Tick,
    now: Tick,
}

impl Group<'_> {
    /// `versions` has that of each live presence when the two were last equal. The blocks from `end`
    /// on are left alone.
    fn sync(&mut self, versions: &mut [u64], end: usize) {
        let mut regions = 0;
        for &(at, _) in self.members {
            if let Some(last) = self.live[at].presence.words().len().min(end).checked_sub(1) {
                self.copy[at].cover(last);
            }
            regions = regions.max(self.live[at].presence.regions());
        }
        let first = self.members[0].0;
        for region in 0..regions.min(end / REGION_BLOCKS) {
            let written = self.live[first].blocks_reached(region, self.since);
            let blocks = self.members.iter().fold(0, |blocks, &(at, _)| {
                let (live, copy) = (&self.live[at].presence, &self.copy[at].presence);
                let moved = live.region_version(region) > versions[at];
                let occupied = live.occupied(region) | copy.occupied(region);
                blocks | if moved { occupied } else { occupied & written }
            });
            if blocks != 0 {
                Bits(blocks).for_each(|block| self.sync_block(region * REGION_BLOCKS + block));
                let (from, to) = self.way.order(&mut self.live[first], &mut self.copy[first]);
                to.history_mut().writes.copy_summary(&from.history().writes, region);
            }
        }
        self.members.iter().for_each(|&(at, _)| versions[at] = self.live[at].presence.version());
    }

    #[inline]
    fn sync_block(&mut self, block: usize) {
        let (first, now) = (self.members[0].0, self.now);
        let present =
            self.members.iter().fold(0, |all, &(at, _)| all | self.live[at].presence.word(block));
        let [marked, unmarked] = self.live[first].values_reached(block, present, self.since, now);

        // Every member loses its values before any gains one, so that no entity is ever in two.
        let (mut missing, mut stale, mut surplus) = (0, 0, 0);
        for &(at, _) in self.members {
            let (from, to) = self.way.order(&mut self.live[at], &mut self.copy[at]);
            let (wanted, had) = (from.presence.word(block), to.presence.word(block));
            missing |= wanted & !had;
            stale |= wanted & had & (marked | unmarked);
            surplus |= had & !wanted;
            for at in Bits(had & !wanted) {
                to.discard(self.slots.entity(block * BLOCK + at));
            }
        }
        if missing | stale | surplus == 0 {
            return;
        }
        for &(at, values) in self.members {
            let (from, to) = self.way.order(&mut self.live[at], &mut self.copy[at]);
            let wanted = from.presence.word(block);
            if wanted & missing != 0 {
                self.masks.insert(block, ComponentId(at as u32));
            }
            if wanted & (missing | stale) != 0 {
                (values.0)(from, to, block, wanted & (missing | stale), now);
            }
        }
        let (from, to) = self.way.order(&mut self.live[first], &mut self.copy[first]);
        let tracked = from.tracked(block);
        to.history_mut().writes.copy_block(&mut from.history_mut().writes, block, tracked);

        if self.way == Way::Restore {
            to.note_unmarked(block, stale & unmarked, now);
            to.note_restored(Event::Added, block, missing, now);
            to.note_restored(Event::Changed, block, stale & marked, now);
        }
    }
}

/// What may have been written, with a mark or without. The fast hash asks this too.
impl Column {
    /// At least those blocks of `region` with a value that may have changed after `since`.
    #[inline]
    pub(crate) fn blocks_reached(&self, region: usize, since: Tick) -> u64 {
        self.history().blocks(Event::Changed, region, since.into())
            | self.history().unmarked.blocks(Event::Changed, region, since)
    }

    /// Filters `candidates`, which all have a value, to those marked as changed after `since`, and
    /// to those that a guard has lent without a mark. The caller must end the tick `now`.
    #[inline]
    pub(crate) fn values_reached(
        &mut self,
        block: usize,
        candidates: u64,
        since: Tick,
        now: Tick,
    ) -> [u64; 2] {
        let lately = self.history_mut().writes.take_unmarked(block);
        self.note_unmarked(block, lately & self.tracked(block), now);
        let marked = self.history().mask(Event::Changed, block, candidates, since.into());
        [marked, self.history().unmarked.mask(Event::Changed, block, candidates, since)]
    }

    fn note_unmarked(&mut self, block: usize, bits: u64, now: Tick) {
        if bits != 0 {
            let (tracked, history) = (self.tracked(block), self.history_mut());
            history.unmarked.grow(history.writes.len());
            history.unmarked.mark(Event::Changed, block, bits, tracked, now);
        }
    }

    fn note_restored(&mut self, event: Event, block: usize, bits: u64, now: Tick) {
        if bits != 0 {
            let (tracked, history) = (self.tracked(block), self.history_mut());
            let restored = history.restored.get_or_insert_default();
            restored.grow(history.writes.len());
            restored.mark(event, block, bits, tracked, now);
        }
    }
}

/// Clones the values of some entities of a block to the column's twin, over any that it has. No
/// other member of the twin's exclusive set may have those entities.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CopyValues(fn(&Column, &mut Column, usize, u64, Tick));

impl CopyValues {
    const FIELDS: Self = Self(|from, to, block, bits, now| {
        let word = from.presence.word(block);
        for index in Bits(bits & word).map(|at| block * BLOCK + at) {
            to.put_zeros(index, now);
            let places = to.presence.word(block);
            for ((_, from), (_, to)) in from.fields.iter().zip(&to.fields) {
                // SAFETY: fields are `f64`s that share their column's presence, and both columns
                // have `index`. The target is borrowed exclusively.
                unsafe { to.at::<f64>(index, places).write(from.at(index, word).read()) };
            }
        }
    });

    pub(crate) fn of<T: Component + Clone>() -> Self {
        Self(|from, to, block, bits, now| {
            assert!([from.type_id, to.type_id] == [Some(TypeId::of::<T>()); 2]);
            // SAFETY: both are columns of `T`, the target is borrowed exclusively, and only values
            // that exist are reached. The 64 values of a full block lie side by side.
            unsafe {
                let start = |column: &Column| -> NonNull<[T; BLOCK]> {
                    column.values.cursor::<T>(block, u64::MAX).at::<true>(0).cast()
                };
                if bits & from.presence.word(block) & to.presence.word(block) == u64::MAX {
                    return start(to).as_mut().clone_from_slice(start(from).as_ref());
                }
                for index in Bits(bits).map(|at| block * BLOCK + at) {
                    match (from.find::<T>(index), to.find::<T>(index)) {
                        (Some(value), Some(mut place)) => place.as_mut().clone_from(value.as_ref()),
                        (Some(value), None) => {
                            let word = to.cover(block);
                            to.put(index, word, value.as_ref().clone(), now);
                        }
                        (None, _) => {}
                    }
                }
            }
        })
    }
}
