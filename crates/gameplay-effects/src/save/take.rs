//! Turns actors and their effects into their saved form.

use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::internals::SavedStats;

use super::format::{Departed, SavedActor, SavedEffect, SavedTimer};
use crate::engine::{Instance, Key, Record};
use crate::time::NEVER;
use crate::{Actor, ActorId, Effects, Host};

impl<Id: ActorId> Effects<Id> {
    /// Saves these actors, which the host must have. `position` gives a source's place in the
    /// save, if it has one, from its id and whether the host still has it.
    pub(super) fn take<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        ids: &[Id],
        position: impl Fn(Id, bool) -> Option<usize>,
    ) -> Vec<SavedActor> {
        let source = |key| self.source(host, key, &position);
        ids.iter().filter_map(|&id| Some(self.take_actor(id, &*host.actor(id)?, &source))).collect()
    }

    /// The ids, sorted, of the actors that the engine has yet to forget.
    pub(super) fn departed<H: Host<Id = Id> + ?Sized>(&self, host: &H) -> Vec<Id> {
        let records = self.state.records.slots().iter().filter(|record| record.serial != 0);
        let departed = records.filter(|record| !self.is_hosted(host, record));
        let mut ids: Vec<_> = departed.map(|record| record.id).collect();
        ids.sort_unstable();
        ids
    }

    /// Saves what is held for these [departed](Self::departed) actors.
    pub(super) fn take_departed<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        ids: &[Id],
        position: impl Fn(Id, bool) -> Option<usize>,
    ) -> Vec<Departed<Id>> {
        let departed = ids.iter().map(|&id| {
            let record = self.state.find(id).map(|slot| &self.state.records[slot]);
            let (effects, cooldowns) =
                self.take_held(record, &|key| self.source(host, key, &position));
            Departed { id, effects, cooldowns }
        });
        departed.collect()
    }

    fn is_hosted<H: Host<Id = Id> + ?Sized>(&self, host: &H, record: &Record<Id>) -> bool {
        host.actor(record.id).is_some_and(|actor| record.is_about(&actor, &self.rules.0))
    }

    fn source<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        key: Key,
        position: &impl Fn(Id, bool) -> Option<usize>,
    ) -> Option<u32> {
        let record = self.state.live(key)?;
        Some(position(record.id, self.is_hosted(host, record))? as u32)
    }

    fn take_actor(
        &self,
        id: Id,
        actor: &Actor,
        source: &impl Fn(Key) -> Option<u32>,
    ) -> SavedActor {
        let record = self.state.record_of(&self.rules.0, id, actor).ok().flatten();
        let (effects, cooldowns) = self.take_held(record, source);
        let states = Some(&actor.all_states().base).filter(|base| !base.is_empty()).cloned();
        SavedActor { stats: SavedStats::of(actor), states, effects, cooldowns }
    }

    /// A record's effects and cooldowns.
    fn take_held(
        &self,
        record: Option<&Record<Id>>,
        source: &impl Fn(Key) -> Option<u32>,
    ) -> (Vec<SavedEffect>, Vec<(String, u64)>) {
        let (rules, state) = (&self.rules.0, &self.state);
        let instances = record.iter().flat_map(|record| &record.instances);
        let effects = instances.map(|&slot| self.take_effect(&state.instances[slot], source));
        let cooldowns = record.iter().flat_map(|record| record.running_cooldowns(state.now));
        let cooldowns = cooldowns.map(|(own, left)| (rules.cooldowns.name(own).into(), left));
        (effects.collect(), cooldowns.collect())
    }

    fn take_effect(
        &self,
        instance: &Instance,
        source: &impl Fn(Key) -> Option<u32>,
    ) -> SavedEffect {
        let (rules, now, clocks) = (&self.rules.0, self.state.now, instance.clocks);
        let timer = |length, ends| (ends != NEVER).then(|| SavedTimer { length, left: ends - now });
        let args = rules.effect(instance.effect).args.iter().zip(&instance.args);
        let known = args.filter(|(_, value)| value.is_finite());
        SavedEffect {
            effect: rules.names.name(instance.effect).into(),
            instance: instance.id.0,
            order: instance.order,
            place: instance.owner,
            source: source(instance.source),
            level: instance.level,
            stacks: instance.stacks,
            age: clocks.age(now),
            duration: timer(clocks.duration, clocks.expires),
            period: timer(clocks.period, clocks.next_tick),
            captures: known.map(|(arg, &v)| (arg.kind.into(), (*arg.name).into(), v)).collect(),
        }
    }
}

/// Those of these ids that the host has, sorted.
pub(super) fn present<H: Host + ?Sized>(
    host: &H,
    ids: impl IntoIterator<Item = H::Id>,
) -> Vec<H::Id> {
    let mut ids: Vec<_> = ids.into_iter().filter(|&id| host.actor(id).is_some()).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}
