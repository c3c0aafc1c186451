//! Puts the cells in dependency order, or reports why there is none.

use alloc::vec::Vec;
use alloc::{format, vec};

use super::Compiler;
use crate::names::CellIndex;
use crate::rules::{Role, sort_graph};
use crate::{NameKind, RuleIssueKind, RuleLocation, RuleStep};

impl Compiler {
    pub(super) fn order_cells(&mut self) {
        // A cell that holds a base reads what the base's formula reads.
        for edge in 0..self.edges.len() {
            let (reader, cell) = self.edges[edge];
            let base = self.tables.details.get(reader).and_then(|details| details.base_cell);
            let in_base = |at: &&RuleLocation| at.path == [RuleStep::Field("base")];
            if let Some(base) = base
                && let Some(at) = self.edge_locations[edge].as_ref().filter(in_base).cloned()
            {
                self.depend(base, CellIndex(cell as u16), Some(&at));
            }
        }
        let (order, cycles) = sort_graph(self.tables.nodes.len(), &self.edges);
        cycles.iter().for_each(|cycle| self.report_cycle(cycle));
        let nodes = &mut self.tables.nodes;
        for (rank, &cell) in order.iter().enumerate() {
            nodes[cell].rank = rank as u16;
            self.tables.by_rank.push(CellIndex(cell as u16));
        }
        let mut readers = vec![Vec::new(); nodes.len()];
        for &(reader, cell) in &self.edges {
            match nodes[reader].rank {
                rank @ ..64 => nodes[cell].readers_low |= 1 << rank,
                rank => readers[cell].push(rank),
            }
        }
        for (node, mut ranks) in nodes.iter_mut().zip(readers) {
            ranks.sort_unstable();
            ranks.dedup();
            node.readers_high = ranks.into();
        }
    }

    fn report_cycle(&mut self, cycle: &[usize]) {
        let written = || cycle.iter().filter(|&&edge| self.edge_locations[edge].is_some());
        let name = |&edge: &usize| {
            let cell = CellIndex(self.edges[edge].0 as u16);
            let is_base = matches!(self.tables.node(cell).role, Role::BaseOf(_));
            let name = self.tables.names.name(self.tables.stat_of(cell));
            format!("{}{name}", if is_base { "base." } else { "" })
        };
        let path = written().chain(written().take(1)).map(name).collect();
        // An effect that closes a cycle is a likelier culprit than the attributes in it.
        let locations = written().filter_map(|&edge| self.edge_locations[edge].as_ref());
        if let Some(at) = locations.min_by_key(|at| at.kind != NameKind::Effect).cloned() {
            self.error(&at, RuleIssueKind::Cycle(path));
        }
    }
}
