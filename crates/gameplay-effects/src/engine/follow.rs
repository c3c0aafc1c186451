//! Live captures: carrying a source's values to the effects that read them.
//!
//! The rules rank all cells in one order, whichever actor they are on. Settling by that rank across
//! actors works out each cell once, from final inputs, so no pool ever meets a passing max.

use core::cmp::Reverse;

use super::run::{Run, with_actor};
use crate::Host;
use crate::rules::ArgKind;

impl<H: Host + ?Sized> Run<'_, H> {
    /// Settles an actor that has followers, and every actor that this reaches.
    #[inline(never)]
    pub(super) fn spread(&mut self, record: u32) {
        self.pass_on(record);
        self.settle_enqueued();
    }

    /// Notes that an actor may have stale cells.
    pub(crate) fn enqueue(&mut self, record: u32) {
        let actor = self.host.actor(self.state.records[record].id);
        if let Some(rank) = actor.and_then(|actor| actor.first_stale()) {
            self.work.arrivals += 1;
            self.work.stale.push(Reverse((rank, self.work.arrivals, record)));
        }
    }

    pub(crate) fn settle_enqueued(&mut self) {
        while let Some(Reverse((rank, _, record))) = self.work.stale.pop() {
            let settled = self.watch(record, |stats, watch| {
                // An actor that was enqueued twice has moved on by its second turn.
                (stats.first_stale() == Some(rank)).then(|| stats.settle_first(watch))
            });
            if settled.flatten().is_some() {
                self.pass_on(record);
            }
        }
        self.work.touched.sort_unstable();
        self.work.touched.dedup();
        while let Some(record) = self.work.touched.pop() {
            self.recapture_for_changes(record);
        }
    }

    /// Gives an actor's moved cells to its followers, and enqueues it and them.
    fn pass_on(&mut self, record: u32) {
        self.enqueue(record);
        let followers = self.state.records[record].followers.len();
        if followers > 0 && self.rules.live_changes {
            self.work.touched.push(record);
        }
        while let Some((cell, value)) = self.work.moves.pop() {
            for index in 0..followers {
                self.give(self.state.records[record].followers[index].1, cell, value);
            }
        }
    }

    fn give(&mut self, slot: u32, cell: u16, value: f64) {
        let instance = &mut self.state.instances[slot];
        let (effect, target) = (self.rules.effect(instance.effect), instance.target);
        let Some(arg) = effect.args.iter().position(|arg| arg.kind == ArgKind::Source(cell)) else {
            return;
        };
        instance.args[arg] = value;
        let rebound = with_actor(self.host, &self.state.records[target], self.rules, |actor| {
            actor.stats.rebind(instance.owner, &instance.inputs(effect, self.state.now));
        });
        if rebound.is_some() {
            self.enqueue(target);
        }
    }

    /// A read for tags can move while no cell does, and nothing follows from it until a tick. So
    /// these are read last, which also leaves them right for when the source is gone.
    fn recapture_for_changes(&mut self, record: u32) {
        let record = &self.state.records[record];
        let Some(source) = self.host.actor(record.id) else { return };
        for &(_, slot) in &record.followers {
            let instance = &mut self.state.instances[slot];
            let effect = self.rules.effect(instance.effect);
            for (arg, value) in effect.args.iter().zip(&mut instance.args) {
                if let ArgKind::SourceForTags(cell) = arg.kind {
                    *value = source.value_for(cell, &effect.tags);
                }
            }
        }
    }
}
