//! Tables of ticks per entity, for the blocks whose values are of too many ages for one
//! [stamp](crate::stamps). A tick is kept as two 32-bit halves, and the high halves exist only once a
//! world has counted that far.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use crate::Tick;
use crate::grid::{BLOCK, Bits, lengthen};
use crate::prefetch::prefetch;

/// One half of the tick of each of a block's entities, per event.
type Halves = [[u32; 2]; BLOCK];

/// The tables of one column. Scattered writes spend most of their time waiting for these, so they
/// are kept small and side by side.
#[derive(Debug, Default)]
pub(crate) struct Ages {
    low: Vec<Halves>,
    /// Empty until a tick needs more than 32 bits, and then covers every table that holds one.
    high: Vec<Halves>,
    spare: Vec<Table>,
}

/// One block's table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Table(NonZeroU32);

impl Table {
    #[inline]
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl Ages {
    /// A table in which everything happened at `tick`.
    #[cold]
    pub(crate) fn take(&mut self, tick: Tick) -> Table {
        let table = self.spare.pop().unwrap_or_else(|| self.push());
        let (low, high) = halves(tick);
        self.low[table.index()].fill([low; 2]);
        if high != 0 || !self.high.is_empty() {
            self.high_mut(table).fill([high; 2]);
        }
        table
    }

    pub(crate) fn give_back(&mut self, table: Table) {
        self.spare.push(table);
    }

    /// Records that `entities` were changed (or added) at `tick`, which is no earlier than before.
    #[inline]
    pub(crate) fn set(&mut self, table: Table, event: usize, entities: u64, tick: Tick) {
        let (low, high) = halves(tick);
        let lows = &mut self.low[table.index()];
        for at in Bits(entities) {
            // A store that misses the cache holds up all later ones, unless its line is on its way.
            prefetch(&lows[at]);
            lows[at][event] = low;
        }
        if high != 0 {
            core::hint::cold_path();
            let highs = self.high_mut(table);
            Bits(entities).for_each(|at| highs[at][event] = high);
        }
    }

    /// Filters `candidates` to the entities that were changed (or added) after `since`.
    #[inline(never)]
    pub(crate) fn after(&self, table: Table, event: usize, candidates: u64, since: Tick) -> u64 {
        let (lows, highs) = (&self.low[table.index()], self.high.get(table.index()));
        Bits(candidates).fold(0, |mask, at| {
            let high = highs.map_or(0, |highs| highs[at][event]);
            let tick = u64::from(high) << 32 | u64::from(lows[at][event]);
            mask | u64::from(tick > since.get()) << at
        })
    }

    /// Makes `table` a copy of the table `from` of `source`.
    pub(crate) fn copy(&mut self, table: Table, source: &Self, from: Table) {
        self.low[table.index()] = source.low[from.index()];
        match source.high.get(from.index()) {
            Some(highs) => *self.high_mut(table) = *highs,
            None if self.high.is_empty() => {}
            None => self.high_mut(table).fill([0; 2]),
        }
    }

    fn high_mut(&mut self, table: Table) -> &mut Halves {
        lengthen(&mut self.high, self.low.len(), || [[0; 2]; BLOCK]);
        &mut self.high[table.index()]
    }

    fn push(&mut self) -> Table {
        let index = self.low.len();
        lengthen(&mut self.low, index + 1, || [[0; 2]; BLOCK]);
        // Room for every table, so that giving one back never allocates.
        self.spare.reserve(self.low.capacity());
        Table(NonZeroU32::MIN.saturating_add(index as u32))
    }
}

#[inline]
fn halves(tick: Tick) -> (u32, u32) {
    (tick.get() as u32, (tick.get() >> 32) as u32)
}
