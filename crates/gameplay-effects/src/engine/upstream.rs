//! What a source would read without the instances that an application replaces.
//!
//! Those can bear on the source from another actor, through live values. So the actors *upstream*,
//! which the source follows directly or not, are copied, and settled together by rank as the real
//! ones would be.

use alloc::vec::Vec;

use gameplay_stats::Stats;
use gameplay_stats::internals::{Bits, Drive, Inputs};
use smallvec::SmallVec;

use super::State;
use super::admit::capture;
use super::tags::{grant, ranked};
use crate::keys::{InstanceSlot, RecordSlot};
use crate::rules::{ArgKind, Tables};
use crate::{ActorId, Host};

/// Scratch memory.
#[derive(Default)]
pub(super) struct Copies {
    records: Vec<RecordSlot>,
    /// One for each of those, and perhaps spares.
    stats: Vec<Stats>,
    sorted: Vec<(u64, InstanceSlot)>,
    /// Each value that a copy follows: its rank, the source's position, the target's, the instance.
    reads: Vec<(u16, usize, usize, InstanceSlot)>,
    pub(super) ranks: Bits,
}

impl<Id: ActorId> State<Id> {
    /// Adds to `records` all whose live values can reach one of them.
    pub(super) fn add_upstream(&self, rules: &Tables, records: &mut Vec<RecordSlot>) {
        let mut start = 0;
        for _ in 0..rules.live_depth {
            let end = records.len();
            for index in start..end {
                for &slot in &self.records[records[index]].instances {
                    let (instance, source) = (&self.instances[slot], self.instances[slot].source);
                    let follows = rules.effect(instance.effect).traits.follows;
                    if follows && self.live(source).is_some() && !records.contains(&source.slot) {
                        records.push(source.slot);
                    }
                }
            }
            start = end;
        }
    }
}

impl Copies {
    /// The stats of `source` as they would be without the instances on `target` that `goes` picks,
    /// unless those cannot bear on it.
    #[inline(never)]
    pub(super) fn without<H: Host + ?Sized>(
        &mut self,
        rules: &Tables,
        state: &State<H::Id>,
        host: &H,
        [source, target]: [RecordSlot; 2],
        goes: impl Fn(InstanceSlot) -> bool,
    ) -> Option<&Stats> {
        let Self { records, stats, sorted, .. } = self;
        records.clear();
        records.push(source);
        if state.records[target].is_followed() {
            state.add_upstream(rules, records);
        }
        let actor = |&slot: &RecordSlot| state.actor(host, state.key(slot));
        records.retain(|record| actor(record).is_some());
        let position = records.iter().position(|&record| record == target)?;
        for (index, actor) in records.iter().filter_map(actor).enumerate() {
            match stats.get_mut(index) {
                Some(copy) => copy.clone_from(&actor.stats),
                None => stats.push(actor.stats.clone()),
            }
        }

        let without = &mut stats[position];
        sorted.clear();
        for &slot in &state.records[target].instances {
            match goes(slot) {
                true => without.detach(state.instances[slot].owner),
                false => sorted.extend(ranked(rules, state, slot)),
            }
        }
        without
            .retag(|tags| grant(rules, state, target, sorted, tags, |it, off| it.0 = off.into()));
        for &(suspended, slot) in &*sorted {
            without.suspend(state.instances[slot].owner, suspended != 0);
        }
        self.settle(rules, state);
        self.stats.first()
    }

    fn settle<Id: ActorId>(&mut self, rules: &Tables, state: &State<Id>) {
        let Self { records, stats, reads, .. } = self;
        reads.clear();
        for (target, &record) in records.iter().enumerate() {
            for &slot in &state.records[record].instances {
                let instance = &state.instances[slot];
                let effect = rules.effect(instance.effect);
                let is_source = |&own: &RecordSlot| state.key(own) == instance.source;
                let source = effect.traits.follows.then(|| records.iter().position(is_source));
                let Some(source) = source.flatten() else { continue };
                let args = effect.args.iter().filter(|arg| arg.kind == ArgKind::Source);
                reads.extend(args.map(|arg| (rules.stats.rank(arg.cell()), source, target, slot)));
            }
        }
        reads.sort_unstable();
        for &(rank, source, target, slot) in &*reads {
            while stats[source].first_stale().is_some_and(|stale| stale <= rank) {
                stats[source].settle_first(&mut ());
            }
            let instance = &state.instances[slot];
            let effect = rules.effect(instance.effect);
            let mut args = SmallVec::<[f64; 8]>::from_slice(&instance.args);
            capture(effect, &stats[source], &effect.tags, &mut args, |arg, _| arg.is_cell());
            let inputs = Inputs { args: &args, ..instance.inputs(effect, state.now) };
            stats[target].set_inputs(instance.owner, effect.templates.clone(), &inputs);
        }
        stats[0].settle(&mut ());
    }
}
