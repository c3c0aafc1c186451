//! An actor's granted tags, suspensions and states, which are worked out afresh from its instances.

use core::mem;

use gameplay_stats::internals::{Bits, Drive};

use super::State;
use super::instance::Instance;
use super::run::Run;
use crate::actor::{look_alike, looks};
use crate::keys::{InstanceSlot, RecordSlot};
use crate::rules::{Cast, Effect, Tables};
use crate::{ActorId, EventKind, Host};

/// Adds the grants of an actor's cast and of its `sorted` instances to `tags`, and says of each of
/// those whether it is suspended.
///
/// Their keys are suspension ranks, so an instance comes after all that could suspend it.
pub(super) fn grant<Id: ActorId>(
    rules: &Tables,
    state: &State<Id>,
    record: RecordSlot,
    sorted: &mut [(u64, InstanceSlot)],
    tags: &mut Bits,
    mut decided: impl FnMut(&mut (u64, InstanceSlot), bool),
) {
    cast_of(rules, state, record).into_iter().for_each(|cast| tags.insert_all(&cast.grants));
    sorted.sort_unstable();
    for item in sorted {
        let effect = rules.effect(state.instances[item.1].effect);
        let suspended = tags.contains_any(&effect.suspended_by).is_some();
        if !suspended {
            tags.insert_all(&effect.grants);
        }
        decided(item, suspended);
    }
}

/// An instance under its suspension rank, if it grants tags or can be suspended.
pub(super) fn ranked<Id>(
    rules: &Tables,
    state: &State<Id>,
    slot: InstanceSlot,
) -> Option<(u64, InstanceSlot)> {
    let effect = rules.effect(state.instances[slot].effect);
    effect.traits.retags.then_some((effect.suspension_rank.into(), slot))
}

fn cast_of<'r, Id: ActorId>(
    rules: &'r Tables,
    state: &State<Id>,
    record: RecordSlot,
) -> Option<&'r Cast> {
    rules.effect(state.instances[state.records[record].cast()?.slot].effect).cast.as_ref()
}

impl<H: Host + ?Sized> Run<'_, H> {
    /// Notes that an instance of this effect has come, gone or changed.
    #[inline]
    pub(super) fn disturb(&mut self, effect: &Effect) {
        self.retag |= effect.traits.retags;
        self.restate |= !effect.strategies.is_empty();
    }

    /// Works out whatever was disturbed on this actor. Its cells are left to be settled.
    #[inline(never)]
    pub(super) fn reconcile(&mut self, record: RecordSlot) {
        if mem::take(&mut self.retag) {
            self.work_out_tags(record);
        }
        if mem::take(&mut self.restate) {
            self.work_out_states(record);
        }
    }

    fn work_out_tags(&mut self, record: RecordSlot) {
        const UNCHANGED: u64 = u64::MAX;
        let (rules, slots) = (self.rules, &self.state.records[record].instances);
        let (mut sorted, mut old) =
            (mem::take(&mut self.scratch.sorted), mem::take(&mut self.scratch.tags));
        sorted.clear();
        sorted.extend(slots.iter().filter_map(|&slot| ranked(rules, self.state, slot)));
        let interrupts = self.lend(record, |actor, reporter| {
            let state = reporter.state;
            old.clone_from(actor.tags());
            actor.stats.retag(|tags| {
                grant(rules, state, record, &mut sorted, tags, |(key, slot), suspended| {
                    let instance = &state.instances[*slot];
                    *key = if suspended == instance.suspended { UNCHANGED } else { instance.order };
                });
            });
            sorted.retain(|&(order, _)| order != UNCHANGED);
            for instance in sorted.iter().map(|&(_, slot)| &state.instances[slot]) {
                actor.stats.suspend(instance.owner, !instance.suspended);
            }
            reporter.moved |= old != *actor.tags();
            let cast = cast_of(rules, state, record);
            cast.is_some_and(|cast| actor.tags().contains_any(&cast.interrupted_by).is_some())
        });
        match interrupts {
            Some(true) => self.scratch.interrupted.push(record),
            Some(false) => {}
            None => sorted.clear(),
        }
        sorted.sort_unstable();
        for &(_, slot) in &sorted {
            let instance = &mut self.state.instances[slot];
            instance.suspended = !instance.suspended;
            let Instance { id, effect, suspended, .. } = *instance;
            self.restate |= !rules.effect(effect).strategies.is_empty();
            let kind = if suspended { EventKind::Suspended } else { EventKind::Resumed };
            self.emit_about(slot, kind(id));
        }
        (self.scratch.sorted, self.scratch.tags) = (sorted, old);
    }

    /// Runs the strategies of a new instance. It is last in order, so those of the others can stand.
    #[inline(never)]
    pub(super) fn add_strategies(&mut self, slot: InstanceSlot, effect: &Effect) {
        if self.retag || self.restate {
            return self.restate = true;
        }
        let (rules, Instance { id, owner, target, .. }) = (self.rules, &self.state.instances[slot]);
        let (id, owner, target) = (*id, *owner, *target);
        let refused = self.lend(target, |actor, reporter| {
            let states = &mut actor.states.get_or_insert_default().current;
            let before = looks(states);
            let outcome = rules.executor.execute_all(states, &effect.strategies, owner);
            reporter.moved |= looks(states) != before;
            outcome.is_err()
        });
        if refused == Some(true) {
            self.emit_about(slot, EventKind::StrategiesRefused(id));
        }
    }

    fn work_out_states(&mut self, record: RecordSlot) {
        let (rules, instances) = (self.rules, &self.state.instances);
        let strategies = |instance: &Instance| &rules.effect(instance.effect).strategies;
        let is_on = |own: &Instance| !own.suspended && !strategies(own).is_empty();
        let (mut sorted, mut fresh) =
            (mem::take(&mut self.scratch.sorted), mem::take(&mut self.scratch.states));
        let on = self.state.records[record].instances.iter().filter(|&&own| is_on(&instances[own]));
        sorted.clear();
        sorted.extend(on.map(|&slot| (instances[slot].owner, slot)));
        sorted.sort_unstable();

        let written = self.lend(record, |actor, reporter| {
            let states = actor.states.get_or_insert_default();
            fresh.clone_from(&states.base);
            // Those that are refused stay in the list.
            sorted.retain(|&(owner, slot)| {
                let instance = &reporter.state.instances[slot];
                let copies = (0..instance.stacks).flat_map(|_| strategies(instance));
                rules.executor.execute_all(&mut fresh, copies, owner).is_err()
            });
            reporter.moved |= !look_alike(&fresh, &states.current);
            states.current.clone_from(&fresh);
        });
        for &(_, slot) in sorted.iter().filter(|_| written.is_some()) {
            self.emit_about(slot, EventKind::StrategiesRefused(self.state.instances[slot].id));
        }
        (self.scratch.sorted, self.scratch.states) = (sorted, fresh);
    }
}
