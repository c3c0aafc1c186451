//! Grants, suspensions and strategies, which are worked out afresh from an actor's instances.

use core::mem;

use gameplay_stats::internals::Bits;

use super::Instance;
use super::run::{Run, with_actor};
use super::slab::Slab;
use crate::actor::look_alike;
use crate::rules::{Effect, Tables};
use crate::{EventKind, Host};

/// Adds the grants of an actor's instances to `tags`, and says of each whether it is suspended.
///
/// `sorted` is by suspension rank, so an instance comes after all that could suspend it.
pub(super) fn grant(
    rules: &Tables,
    instances: &Slab<Instance>,
    sorted: &mut [(u64, u32)],
    tags: &mut Bits,
    mut decided: impl FnMut(&mut (u64, u32), bool),
) {
    sorted.sort_unstable();
    for item in sorted {
        let effect = rules.effect(instances[item.1].effect);
        let suspended = tags.contains_any(&effect.suspended_by).is_some();
        if !suspended {
            tags.insert_all(&effect.grants);
        }
        decided(item, suspended);
    }
}

/// An instance under its suspension rank, if it grants tags or can be suspended.
pub(super) fn ranked(rules: &Tables, instances: &Slab<Instance>, slot: u32) -> Option<(u64, u32)> {
    let effect = rules.effect(instances[slot].effect);
    effect.retags.then_some((effect.suspension_rank.into(), slot))
}

impl<H: Host + ?Sized> Run<'_, H> {
    /// Notes that an instance of this effect has come, gone or changed.
    #[inline]
    pub(crate) fn disturb(&mut self, effect: &Effect) {
        self.retag |= effect.retags;
        self.restate |= !effect.strategies.is_empty();
    }

    /// Works out whatever was disturbed on this actor. Its cells are left to be settled.
    #[inline(never)]
    pub(crate) fn reconcile(&mut self, record: u32) {
        if mem::take(&mut self.retag) {
            self.work_out_tags(record);
        }
        if mem::take(&mut self.restate) {
            self.work_out_states(record);
        }
    }

    fn work_out_tags(&mut self, record: u32) {
        const UNCHANGED: u64 = u64::MAX;
        let (rules, own) = (self.rules, &self.state.records[record]);
        let (instances, mut sorted) = (&self.state.instances, mem::take(&mut self.work.sorted));
        sorted.clear();
        sorted.extend(own.instances.iter().filter_map(|&slot| ranked(rules, instances, slot)));
        let changed = with_actor(self.host, own, rules, |actor| {
            let instances = &self.state.instances;
            self.work.tags.clone_from(actor.tags());
            actor.stats.retag(|tags| {
                grant(rules, instances, &mut sorted, tags, |(key, slot), suspended| {
                    let instance = &instances[*slot];
                    *key = if suspended == instance.suspended { UNCHANGED } else { instance.order };
                });
            });
            sorted.retain(|&(order, _)| order != UNCHANGED);
            sorted.sort_unstable();
            for &(_, slot) in &sorted {
                let instance = &mut self.state.instances[slot];
                instance.suspended = !instance.suspended;
                actor.stats.suspend(instance.owner, instance.suspended);
                self.restate |= !rules.effect(instance.effect).strategies.is_empty();
            }
            self.work.tags != *actor.tags()
        });
        match changed {
            Some(true) => self.host.changed(own.id),
            Some(false) => {}
            None => sorted.clear(),
        }
        for &(_, slot) in &sorted {
            let Instance { id, suspended, .. } = self.state.instances[slot];
            let kind = if suspended { EventKind::Suspended } else { EventKind::Resumed };
            self.emit_about(slot, kind(id));
        }
        self.work.sorted = sorted;
    }

    fn work_out_states(&mut self, record: u32) {
        let (rules, own) = (self.rules, &self.state.records[record]);
        let (instances, mut sorted) = (&self.state.instances, mem::take(&mut self.work.sorted));
        let strategies = |slot: u32| &rules.effect(instances[slot].effect).strategies;
        let is_on = |&&slot: &&u32| !instances[slot].suspended && !strategies(slot).is_empty();
        sorted.clear();
        sorted
            .extend(own.instances.iter().filter(is_on).map(|&slot| (instances[slot].owner, slot)));
        sorted.sort_unstable();

        let changed = with_actor(self.host, own, rules, |actor| {
            let (states, fresh) = (actor.states.get_or_insert_default(), &mut self.work.states);
            fresh.clone_from(&states.base);
            // Those that are refused stay in the list.
            sorted.retain(|&(owner, slot)| {
                let copies = (0..instances[slot].stacks).flat_map(|_| strategies(slot));
                rules.executor.execute_all(fresh, copies, owner).is_err()
            });
            let changed = !look_alike(fresh, &states.current);
            states.current.clone_from(fresh);
            changed
        });
        match changed {
            Some(true) => self.host.changed(own.id),
            Some(false) => {}
            None => sorted.clear(),
        }
        for &(_, slot) in &sorted {
            self.emit_about(slot, EventKind::StrategiesRefused(self.state.instances[slot].id));
        }
        self.work.sorted = sorted;
    }
}
