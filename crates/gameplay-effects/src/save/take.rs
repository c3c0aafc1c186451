//! Turns actors and their effects into their saved form.

use alloc::vec::Vec;

use gameplay_stats::internals::SavedStats;

use super::format::{SavedActor, SavedEffect, SavedTimer};
use crate::engine::{Instance, Key};
use crate::time::NEVER;
use crate::{Actor, ActorId, Effects, Host};

impl<Id: ActorId> Effects<Id> {
    /// Saves these actors, which the host must have. `position` gives a source's place in the
    /// save, if it has one.
    pub(super) fn take<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        ids: &[Id],
        position: impl Fn(Id) -> Option<usize>,
    ) -> Vec<SavedActor> {
        let source = |key| {
            let record = self.state.live(key)?;
            host.actor(record.id).filter(|actor| record.is_about(actor, &self.rules.0))?;
            Some(position(record.id)? as u32)
        };
        ids.iter().filter_map(|&id| Some(self.take_actor(id, &*host.actor(id)?, &source))).collect()
    }

    fn take_actor(
        &self,
        id: Id,
        actor: &Actor,
        source: &impl Fn(Key) -> Option<u32>,
    ) -> SavedActor {
        let (rules, state) = (&self.rules.0, &self.state);
        let record = state.record_of(rules, id, actor).ok().flatten();
        let instances = record.iter().flat_map(|record| &record.instances);
        let cooldowns = record.iter().flat_map(|record| record.running_cooldowns(state.now));
        SavedActor {
            stats: SavedStats::of(actor),
            states: Some(&actor.all_states().base).filter(|base| !base.is_empty()).cloned(),
            effects: instances
                .map(|&slot| self.take_effect(&state.instances[slot], source))
                .collect(),
            cooldowns: cooldowns
                .map(|(own, left)| (rules.cooldowns.name(own).into(), left))
                .collect(),
        }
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
