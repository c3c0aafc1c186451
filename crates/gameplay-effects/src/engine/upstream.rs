//! What a source would read without the instances that an application replaces.
//!
//! Those can bear on the source from another actor, through live values. So the actors that the
//! source follows are copied, and settled together by rank as the real ones would be.

use alloc::vec::Vec;

use gameplay_stats::Stats;
use gameplay_stats::internals::{Inputs, Observer};

use super::State;
use super::admit::capture;
use super::run::{Numbers, Work};
use super::tags::{grant, ranked};
use crate::rules::{ArgKind, Tables};
use crate::{ActorId, Host};

impl<Id: ActorId> State<Id> {
    /// Adds to `records` all whose live values can reach one of them.
    pub(super) fn add_upstream(&self, rules: &Tables, records: &mut Vec<u32>) {
        let mut start = 0;
        for _ in 0..rules.live_depth {
            let end = records.len();
            for index in start..end {
                for &slot in &self.records[records[index]].instances {
                    let (instance, source) = (&self.instances[slot], self.instances[slot].source);
                    let follows = rules.effect(instance.effect).follows;
                    if follows && self.live(source).is_some() && !records.contains(&source.slot) {
                        records.push(source.slot);
                    }
                }
            }
            start = end;
        }
    }

    /// Works out the stats of `source` as they would be without the instances on `target` that
    /// `goes` picks, as the first of `work.copies`. Says `false` if those cannot bear on it.
    pub(super) fn copy_without<H: Host<Id = Id> + ?Sized>(
        &self,
        rules: &Tables,
        host: &H,
        [source, target]: [u32; 2],
        goes: impl Fn(u32) -> bool,
        work: &mut Work,
    ) -> bool {
        let Work { upstream, copies, sorted, .. } = work;
        upstream.clear();
        upstream.push(source);
        if !self.records[target].followers.is_empty() {
            self.add_upstream(rules, upstream);
        }
        let actor = |&slot: &u32| {
            let record = &self.records[slot];
            host.actor(record.id).filter(|actor| record.is_about(actor, rules))
        };
        upstream.retain(|record| actor(record).is_some());
        let Some(position) = upstream.iter().position(|&record| record == target) else {
            return false;
        };
        for (index, actor) in upstream.iter().filter_map(actor).enumerate() {
            match copies.get_mut(index) {
                Some(copy) => copy.clone_from(&actor.stats),
                None => copies.push(actor.stats.clone()),
            }
        }

        let (instances, without) = (&self.instances, &mut copies[position]);
        sorted.clear();
        for &slot in &self.records[target].instances {
            match goes(slot) {
                true => without.detach(instances[slot].owner),
                false => sorted.extend(ranked(rules, instances, slot)),
            }
        }
        without.retag(|tags| grant(rules, instances, sorted, tags, |it, off| it.0 = off.into()));
        for &(suspended, slot) in &*sorted {
            without.suspend(instances[slot].owner, suspended != 0);
        }
        self.settle_copies(rules, upstream, &mut copies[..upstream.len()]);
        true
    }

    fn settle_copies(&self, rules: &Tables, records: &[u32], copies: &mut [Stats]) {
        let first = |copies: &[Stats]| {
            copies.iter().enumerate().filter_map(|(i, copy)| Some((copy.first_stale()?, i))).min()
        };
        while let Some((_, moving)) = first(copies) {
            let mut moved = Moved(None);
            copies[moving].settle_first(&mut moved);
            if !moved.0.is_some_and(|cell| rules.followed.contains(cell)) {
                continue;
            }
            let source = self.key(records[moving]);
            for (index, &record) in records.iter().enumerate() {
                for instance in self.records[record].instances.iter().map(|&s| &self.instances[s]) {
                    let effect = rules.effect(instance.effect);
                    if effect.follows && instance.source == source {
                        let mut args = Numbers::from_slice(&instance.args);
                        let is_live = |(kind, _)| matches!(kind, ArgKind::Source(_));
                        capture(effect, &copies[moving], &mut args, is_live);
                        let inputs = Inputs { args: &args, ..instance.inputs(effect, self.now) };
                        copies[index].rebind(instance.owner, &inputs);
                    }
                }
            }
        }
    }
}

/// Notes the last cell that moved.
pub(super) struct Moved(pub(super) Option<u16>);

impl Observer for Moved {
    fn moved(&mut self, cell: u16, _from: f64, _to: f64) {
        self.0 = Some(cell);
    }
}
