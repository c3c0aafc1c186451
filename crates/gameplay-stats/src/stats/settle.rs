//! Brings stale cells up to date, in dependency order.

use super::{Cells, Drive, Observer, Stats};
use crate::bits::Bits;
use crate::names::CellIndex;
use crate::rules::{Node, Role};

impl Stats {
    #[inline(always)]
    pub(super) fn refresh(&mut self, rank: u16, observer: &mut impl Observer) {
        let cell = self.rules.0.by_rank[usize::from(rank)];
        let node = self.rules.0.node(cell);
        let Some(value) = self.evaluate_plain(cell, node) else {
            return self.refresh_any(cell, observer);
        };
        spread(&mut self.cells, &mut self.dirty, cell, node, value, observer);
    }

    #[inline(never)]
    fn refresh_any(&mut self, cell: CellIndex, observer: &mut impl Observer) {
        let node = self.tables().node(cell);
        let (value, faulty) = match node.role {
            Role::Pool { max, policy } => (self.refit_pool(cell, max, policy), false),
            _ => self.evaluate(cell, node, &[], &|cell| self.value(cell)),
        };
        if faulty {
            observer.not_finite(cell);
        }
        self.store(cell, value, observer);
    }

    /// Says whether the value is new.
    #[inline(always)]
    pub(super) fn store(
        &mut self,
        cell: CellIndex,
        value: f64,
        observer: &mut impl Observer,
    ) -> bool {
        spread(&mut self.cells, &mut self.dirty, cell, self.rules.0.node(cell), value, observer)
    }
}

/// Stores a value, and if it is new, says so and marks the cells that read it.
#[inline(always)]
fn spread(
    cells: &mut Cells,
    dirty: &mut Bits,
    cell: CellIndex,
    node: &Node,
    value: f64,
    observer: &mut impl Observer,
) -> bool {
    let from = core::mem::replace(&mut cells[usize::from(cell)].value, value);
    if from != value {
        dirty.insert_low(node.readers_low);
        if !node.readers_high.is_empty() {
            core::hint::cold_path();
            dirty.insert_all(&node.readers_high);
        }
        observer.moved(cell, from, value);
    }
    from != value
}
