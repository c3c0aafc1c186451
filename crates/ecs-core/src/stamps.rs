//! Change stamps: the tick at which each value of a column was added, and last changed.
//!
//! Storing two ticks per value would make every bulk write touch them all. Instead, a block of 64
//! entities has one [`Stamp`]: its newest tick, a mask of the entities written at that tick, and one
//! older tick for all the others. Only when the others differ in age does the block get a table of
//! ticks per entity, in [`Ages`]. So the answer is exact for any tick, a bulk write costs one stamp a
//! block, and a reader that runs every frame mostly reads masks. A [`Summary`] per region lets it skip
//! the blocks that nothing has touched.
//!
//! Write guards do not stamp. They set bits in their block's [`Tally`], which is turned into a stamp
//! when the block is next written in a later tick.

use alloc::vec::Vec;
use core::cell::Cell;

use crate::Tick;
use crate::ages::{Ages, Table};
use crate::grid::{PAGE_BLOCKS, REGION_BLOCKS, bit, lengthen};
use crate::guard::Writes;

const REGION_PAGES: usize = REGION_BLOCKS / PAGE_BLOCKS;

/// What can happen to a value. Adding counts as changing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// It was added or written.
    Changed = 0,
    /// It was added.
    Added = 1,
}

#[derive(Debug, Default)]
pub(crate) struct Stamps {
    blocks: Vec<Stamp>,
    /// Empty until the column gives out a guard, and then as long as `blocks`. Guards point into
    /// it, so it is only ever read through shared references while one may exist.
    tallies: Vec<Tally>,
    regions: Vec<Region>,
    ages: Ages,
}

#[derive(Debug, Default)]
struct Stamp {
    tick: Tick,
    /// The entities that were changed, and those that were added, at `tick`.
    masks: [u64; 2],
    /// How many ticks earlier the other entities were written. With `ages`, the least such gap.
    gap: u32,
    ages: Option<Table>,
}

/// The entities of a block that guards wrote at `tick`. If there are any, the block's stamp is no
/// newer.
#[derive(Debug, Default)]
struct Tally {
    tick: Cell<Tick>,
    writes: Writes,
}

#[derive(Clone, Copy, Debug, Default)]
struct Region {
    summaries: [Summary; 2],
    /// Per page, when all of it was last written at once. Such a write stamps none of its blocks.
    swept: [Tick; REGION_PAGES],
}

/// The blocks in which one event happened at `tick`, and the last tick before that.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    tick: Tick,
    blocks: u64,
    before: Tick,
}

impl Summary {
    #[inline]
    fn note(&mut self, blocks: u64, now: Tick) {
        if self.tick != now {
            *self = Self { tick: now, blocks: 0, before: self.tick };
        }
        self.blocks |= blocks;
    }
}

impl Stamps {
    /// The number of blocks that it covers.
    pub(crate) fn len(&self) -> usize {
        self.blocks.len()
    }

    pub(crate) fn grow(&mut self, blocks: usize) {
        lengthen(&mut self.blocks, blocks, Stamp::default);
        if !self.tallies.is_empty() {
            lengthen(&mut self.tallies, blocks, Tally::default);
        }
        lengthen(&mut self.regions, blocks.div_ceil(REGION_BLOCKS), Region::default);
    }

    /// Stamps the entities `bits` of `block` as added (or changed) at `now`. The ticks of the other
    /// entities in `present` are kept.
    #[inline(always)]
    pub(crate) fn mark(&mut self, event: Event, block: usize, bits: u64, present: u64, now: Tick) {
        let added = if event == Event::Added { bits } else { 0 };
        let mut stamp = &mut self.blocks[block];
        if stamp.tick != now {
            if self.tallies.get(block).is_some_and(|tally| tally.is_older(now)) {
                self.settle(block, present);
            }
            stamp = &mut self.blocks[block];
            stamp.begin(bits, added, present, now, &mut self.ages);
            self.regions[block / REGION_BLOCKS].summaries[0].note(bit(block), now);
        }
        if event == Event::Added && stamp.masks[1] == 0 {
            self.regions[block / REGION_BLOCKS].summaries[1].note(bit(block), now);
        }
        stamp.masks[0] |= bits;
        stamp.masks[1] |= added;
    }

    /// Where guards report their writes to `block` at `now`. It stays in place until
    /// the stamps [grow](Self::grow).
    #[inline]
    pub(crate) fn tally(&mut self, block: usize, present: u64, now: Tick) -> &Writes {
        if self.tallies.get(block).is_none_or(|tally| tally.tick.get() != now) {
            self.begin_tally(block, present, now);
        }
        &self.tallies[block].writes
    }

    #[inline(never)]
    fn begin_tally(&mut self, block: usize, present: u64, now: Tick) {
        if self.tallies.is_empty() {
            lengthen(&mut self.tallies, self.blocks.len(), Tally::default);
        }
        self.settle(block, present);
        self.tallies[block].tick.set(now);
        self.regions[block / REGION_BLOCKS].summaries[0].note(bit(block), now);
    }

    /// Turns the tally of `block` into a stamp. No guard on the block may be live.
    pub(crate) fn settle(&mut self, block: usize, present: u64) {
        let Some(tally) = self.tallies.get(block) else { return };
        let (written, tick) = (tally.writes.marked.take() & present, tally.tick.get());
        if written != 0 {
            let stamp = &mut self.blocks[block];
            if stamp.tick != tick {
                stamp.begin(written, 0, present, tick, &mut self.ages);
            }
            stamp.masks[0] |= written;
        }
    }

    /// Records that every value in `page` was written.
    #[inline]
    pub(crate) fn sweep(&mut self, page: usize, now: Tick) {
        let region = &mut self.regions[page / REGION_PAGES];
        region.swept[page % REGION_PAGES] = now;
        region.summaries[0].note(0xFFFF << (page % REGION_PAGES * PAGE_BLOCKS), now);
    }

    /// Lets go of the per-entity ticks of a block that has lost its last value.
    #[inline]
    pub(crate) fn emptied(&mut self, block: usize) {
        if let Some(table) = self.blocks[block].ages.take() {
            self.ages.give_back(table);
        }
    }

    /// Frees the per-entity ticks of the blocks that `is_used` rejects, and all spare tables.
    pub(crate) fn shrink(&mut self, is_used: impl Fn(usize) -> bool) {
        let old = core::mem::take(&mut self.ages);
        for (block, stamp) in self.blocks.iter_mut().enumerate() {
            stamp.ages = stamp.ages.filter(|_| is_used(block)).map(|from| {
                let table = self.ages.take(Tick::ZERO);
                self.ages.copy(table, &old, from);
                table
            });
        }
    }

    /// At least those blocks of `region` in which `event` happened after `since`.
    #[inline]
    pub(crate) fn blocks(&self, event: Event, region: usize, since: Tick) -> u64 {
        match self.regions.get(region).map(|region| &region.summaries[event as usize]) {
            Some(summary) if summary.before > since => u64::MAX,
            Some(summary) if summary.tick > since => summary.blocks,
            _ => 0,
        }
    }

    /// Filters `candidates`, which all have a value, to those added (or changed) after `since`.
    #[inline]
    pub(crate) fn mask(&self, event: Event, block: usize, candidates: u64, since: Tick) -> u64 {
        let Some(stamp) = self.blocks.get(block) else { return 0 };
        let region = &self.regions[block / REGION_BLOCKS];
        if event == Event::Changed && region.swept[block / PAGE_BLOCKS % REGION_PAGES] > since {
            return candidates;
        }
        let mut newest =
            if stamp.tick > since { stamp.masks[event as usize] & candidates } else { 0 };
        if event == Event::Changed
            && let Some(tally) = self.tallies.get(block)
        {
            newest |=
                if tally.tick.get() > since { tally.writes.marked.get() & candidates } else { 0 };
        }
        if stamp.before() <= since {
            return newest;
        }
        match stamp.ages {
            Some(table) => {
                newest | self.ages.after(table, event as usize, candidates & !newest, since)
            }
            None => candidates,
        }
    }
}

/// What checkpoints need. No guard may be live.
impl Stamps {
    /// Takes the entities of `block` that guards have reached without marking.
    pub(crate) fn take_unmarked(&mut self, block: usize) -> u64 {
        self.tallies.get(block).map_or(0, |tally| tally.writes.unmarked.take())
    }

    /// Gives `block`, whose values are `present`, the ticks that it has in `source`. The
    /// [summary](Self::copy_summary) of its region must follow.
    pub(crate) fn copy_block(&mut self, source: &mut Self, block: usize, present: u64) {
        source.settle(block, present);
        if let Some(tally) = self.tallies.get(block) {
            tally.writes.marked.set(0);
        }
        if source.blocks[block].ages.is_none() {
            self.emptied(block);
        }
        let (to, from) = (&mut self.blocks[block], &source.blocks[block]);
        (to.tick, to.masks, to.gap) = (from.tick, from.masks, from.gap);
        if let Some(from) = from.ages {
            let table = *to.ages.get_or_insert_with(|| self.ages.take(Tick::ZERO));
            self.ages.copy(table, &source.ages, from);
        }
    }

    pub(crate) fn copy_summary(&mut self, source: &Self, region: usize) {
        self.regions[region] = source.regions[region];
    }
}

impl Tally {
    #[inline]
    fn is_older(&self, now: Tick) -> bool {
        self.writes.marked.get() != 0 && self.tick.get() != now
    }
}

impl Stamp {
    #[inline]
    fn before(&self) -> Tick {
        Tick::new(self.tick.get() - u64::from(self.gap))
    }

    /// Moves the stamp on to the tick `now`, keeping the ticks of the entities in `present`. Those in
    /// `changed` and `added` are about to be stamped, so their old ticks need not be kept.
    #[inline(always)]
    fn begin(&mut self, changed: u64, added: u64, present: u64, now: Tick, ages: &mut Ages) {
        let kept = [self.masks[0] & present & !changed, self.masks[1] & present & !added];
        let (staying, mut before) = (present & !added, self.before());
        if kept[0] | kept[1] != 0 {
            if self.ages.is_none() && staying != kept[1] {
                self.ages = Some(ages.take(before));
            }
            if let Some(table) = self.ages {
                ages.set(table, 0, kept[0], self.tick);
                ages.set(table, 1, kept[1], self.tick);
            }
            before = self.tick;
        }
        self.gap = u32::try_from(now.get() - before.get()).unwrap_or_else(|_| {
            if staying != 0 {
                self.ages.get_or_insert_with(|| ages.take(before));
            }
            u32::MAX
        });
        (self.tick, self.masks) = (now, [0; 2]);
    }
}
