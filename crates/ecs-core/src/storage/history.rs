//! A column's change history: when its values were added and written, and what restores changed.
//!
//! The columns of an [exclusive set](super::exclusive) share one history. That is exact, because an
//! entity has at most one of them, and entering a column stamps the entity as added.

use super::Since;
use crate::stamps::{Event, Stamps};

#[derive(Debug, Default)]
pub(super) struct History {
    /// Insertions and writes. A restore puts these back as they were.
    pub(super) writes: Stamps,
    /// What restores changed, for the readers that were not restored with the world.
    pub(super) restored: Option<Stamps>,
    /// What guards reached without marking it, as far as a checkpoint has collected that.
    pub(super) unmarked: Stamps,
}

impl History {
    /// At least those blocks of `region` in which a value was added (or changed) after `since`.
    #[inline]
    pub(super) fn blocks(&self, event: Event, region: usize, since: Since) -> u64 {
        let blocks = self.writes.blocks(event, region, since.writes);
        blocks | self.restored.as_ref().map_or(0, |it| it.blocks(event, region, since.restores))
    }

    /// Filters `candidates`, which all have a value, to those added (or changed) after `since`.
    #[inline(always)]
    pub(super) fn mask(&self, event: Event, block: usize, candidates: u64, since: Since) -> u64 {
        let mut mask = self.writes.mask(event, block, candidates, since.writes);
        if let Some(restored) = &self.restored {
            mask |= restored.mask(event, block, candidates, since.restores);
        }
        mask
    }

    /// Frees the per-entity ticks of the blocks that `is_used` rejects, and all spare tables.
    pub(super) fn shrink(&mut self, is_used: impl Fn(usize) -> bool) {
        let all = [&mut self.writes, &mut self.unmarked].into_iter().chain(&mut self.restored);
        all.for_each(|stamps| stamps.shrink(&is_used));
    }
}
