//! A second storage that is made equal to a live one, or the other way round, by copying only what
//! has changed in the live one since the two were last equal.
//!
//! Stamps are copied with the values, so a reader that is restored too sees what it would have
//! seen. As that hides the restore itself, it is recorded apart, for other readers and mirrors.

#![allow(unsafe_code, reason = "it clones values from one column to another")]

use alloc::vec::Vec;
use core::any::TypeId;
use core::ptr::NonNull;

use super::{Column, Storage};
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
}

impl Default for Mirror {
    fn default() -> Self {
        Self { copy: Storage::new(), tick: Tick::ZERO, alive: 0, versions: Vec::new() }
    }
}

impl Mirror {
    /// Makes the two hold the same entities. Returns whether any had come or gone.
    ///
    /// `live` is the same storage in every call, and [`sync_columns`](Self::sync_columns) follows.
    pub(crate) fn sync_entities(&mut self, live: &mut Storage, way: Way) -> bool {
        if live.slots.alive().version() == self.alive {
            return false;
        }
        for region in 0..live.slots.alive().regions() {
            if live.slots.alive().region_version(region) <= self.alive {
                continue;
            }
            for block in region * REGION_BLOCKS..(region + 1) * REGION_BLOCKS {
                if live.slots.block_version(block) > self.alive {
                    let (from, to) = way.order(&mut *live, &mut self.copy);
                    to.set_counters(block, from.slots.counters(block));
                }
            }
        }
        self.alive = live.slots.alive().version();
        true
    }

    /// Makes those columns equal for whose type there is a way to copy, and ends the tick.
    pub(crate) fn sync_columns(
        &mut self,
        live: &mut Storage,
        way: Way,
        copy_of: impl Fn(TypeId) -> Option<CopyValues>,
    ) {
        for column in &live.columns[self.copy.columns.len()..] {
            self.copy.push(column.twin());
            self.versions.push(0);
        }
        let Storage { columns, masks, slots, tick: now, .. } = live;
        let (masks, slots) = match way {
            Way::Capture => (&mut self.copy.masks, &self.copy.slots),
            Way::Restore => (masks, &*slots),
        };
        for (id, (live, copy)) in columns.iter_mut().zip(&mut self.copy.columns).enumerate() {
            let Some(values) = live.type_id.map_or(Some(CopyValues::FIELDS), &copy_of) else {
                continue;
            };
            let mut pair = Pair { live, copy, way, values, slots, since: self.tick, now: *now };
            pair.sync(self.versions[id], |block| masks.insert(block, ComponentId(id as u32)));
            self.versions[id] = live.presence.version();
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

/// A live column and its twin.
struct Pair<'a> {
    live: &'a mut Column,
    copy: &'a mut Column,
    way: Way,
    values: CopyValues,
    slots: &'a Slots,
    since: Tick,
    now: Tick,
}

impl Pair<'_> {
    /// `version` is that of the live presence when the two were last equal. `filled` hears of each
    /// block in which the target gains a value.
    fn sync(&mut self, version: u64, mut filled: impl FnMut(usize)) {
        let Some(last) = self.live.presence.words().len().checked_sub(1) else { return };
        self.copy.cover(last);
        for region in 0..self.live.presence.regions() {
            let live = &*self.live;
            let mut blocks = live.blocks_since(Event::Changed, region, self.since.into())
                | live.unmarked.blocks(Event::Changed, region, self.since);
            if live.presence.region_version(region) > version {
                blocks = u64::MAX;
            }
            blocks &= live.presence.occupied(region) | self.copy.presence.occupied(region);
            if blocks == 0 {
                continue;
            }
            for block in Bits(blocks).map(|block| region * REGION_BLOCKS + block) {
                self.sync_block(block, &mut filled);
            }
            let (from, to) = self.way.order(&mut *self.live, &mut *self.copy);
            to.stamps.get_mut().copy_summary(from.stamps.get_mut(), region);
        }
    }

    #[inline]
    fn sync_block(&mut self, block: usize, filled: &mut impl FnMut(usize)) {
        let (live, now) = (&mut *self.live, self.now);
        let present = live.presence.word(block);
        let lately = live.stamps.get_mut().take_unmarked(block);
        live.note_unmarked(block, lately & present, now);
        let marked = live.mask_since(Event::Changed, block, self.since.into());
        let unmarked = live.unmarked.mask(Event::Changed, block, present, self.since);

        let (from, to) = self.way.order(live, &mut *self.copy);
        let (wanted, had) = (from.presence.word(block), to.presence.word(block));
        let (missing, stale) = (wanted & !had, wanted & had & (marked | unmarked));
        if wanted == had && stale == 0 {
            return;
        }
        for at in Bits(had & !wanted) {
            to.discard(self.slots.entity(block * BLOCK + at));
        }
        if missing != 0 {
            filled(block);
        }
        (self.values.0)(from, to, block, missing | stale, now);
        to.stamps.get_mut().copy_block(from.stamps.get_mut(), block, wanted);

        if self.way == Way::Restore {
            to.note_unmarked(block, stale & unmarked, now);
            to.note_restored(Event::Added, block, missing, now);
            to.note_restored(Event::Changed, block, stale & marked, now);
        }
    }
}

impl Column {
    fn note_unmarked(&mut self, block: usize, bits: u64, now: Tick) {
        if bits != 0 {
            self.unmarked.grow(self.presence.words().len());
            self.unmarked.mark(Event::Changed, block, bits, self.presence.word(block), now);
        }
    }

    fn note_restored(&mut self, event: Event, block: usize, bits: u64, now: Tick) {
        if bits != 0 {
            let restored = self.restored.get_or_insert_default();
            restored.grow(self.presence.words().len());
            restored.mark(event, block, bits, self.presence.word(block), now);
        }
    }
}

/// Clones the values of some entities of a block to the column's twin, over any that it has.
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
                        (Some(value), None) => drop(to.put(index, value.as_ref().clone(), now)),
                        (None, _) => {}
                    }
                }
            }
        })
    }
}
