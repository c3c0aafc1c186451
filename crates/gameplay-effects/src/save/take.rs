//! Turns actors and their effects into their saved form.

use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::internals::{Drive, SavedStats};

use super::EffectsSave;
use super::v1::{Departed, SavedActor, SavedEffect, SavedTimer};
use super::v2::{Combat, MemberCombat, SavedCast, SavedPhase};
use crate::engine::{Casting, Clocks, Instance, Record, Stream};
use crate::keys::ActorKey;
use crate::time::Nanos;
use crate::{Actor, ActorId, CastPhase, Effects, Host};

/// The effects, the cooldowns and the rest of what the engine holds for one id.
type Held = (Vec<SavedEffect>, Vec<(String, u64)>, MemberCombat);

impl<Id: ActorId> Effects<Id> {
    /// Saves these actors, which the host must have, and these [departed](Self::departed) ones.
    /// `position` gives an actor's place among the members, if it has one, from its id and whether
    /// the host still has it.
    pub(super) fn take<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        [ids, departed]: [&[Id]; 2],
        position: impl Fn(Id, bool) -> Option<usize>,
    ) -> EffectsSave<Id> {
        let (rules, state, mut members) = (&*self.rules.0, &self.state, Vec::new());
        let position = |key| {
            let record = state.live(key)?;
            Some(position(record.id, self.is_hosted(host, record))? as u32)
        };
        let actors = ids.iter().filter_map(|&id| {
            let actor = host.actor(id)?;
            let record = state.record_of(rules, id, &actor).ok().flatten();
            let (effects, cooldowns, combat) = self.take_held(id, record, &position);
            members.push(combat);
            let states = Some(&actor.all_states().base).filter(|base| !base.is_empty()).cloned();
            Some(SavedActor {
                stats: take_stats(&actor, record, &effects),
                states,
                effects,
                cooldowns,
            })
        });
        let actors = actors.collect();
        let departed = departed.iter().map(|&id| {
            let (effects, cooldowns, combat) = self.take_held(id, state.record(id), &position);
            members.push(combat);
            Departed { id, effects, cooldowns }
        });
        let departed = departed.collect();
        let combat = Combat {
            seed: state.seed as i64,
            last_application: self.log.last_application,
            members,
        };
        let (now, next_order, ids) = (state.now.0, state.next_order, ids.to_vec());
        EffectsSave {
            now,
            next_order,
            ids,
            actors,
            departed,
            events: Vec::new(),
            combat: Some(combat),
        }
    }

    /// The ids, sorted, of the actors that the engine has yet to forget.
    pub(super) fn departed<H: Host<Id = Id> + ?Sized>(&self, host: &H) -> Vec<Id> {
        let records = self.state.records.slots().iter().filter(|record| record.serial != 0);
        let departed = records.filter(|record| !self.is_hosted(host, record));
        let mut ids: Vec<_> = departed.map(|record| record.id).collect();
        ids.sort_unstable();
        ids
    }

    fn is_hosted<H: Host<Id = Id> + ?Sized>(&self, host: &H, record: &Record<Id>) -> bool {
        host.actor(record.id).is_some_and(|actor| record.is_about(&actor, &self.rules.0))
    }

    fn take_held(
        &self,
        id: Id,
        record: Option<&Record<Id>>,
        position: &impl Fn(ActorKey) -> Option<u32>,
    ) -> Held {
        let (rules, state) = (&self.rules.0, &self.state);
        // Under rules that roll, even an untouched stream is saved, so that it survives a new id.
        let stream =
            record.and_then(|own| own.extras().stream).filter(|&own| own != Stream::of(id));
        let stream = stream.or_else(|| rules.rolls.then(|| Stream::of(id)));
        let stream = stream.map(|Stream { name, drawn }| (name as i64, drawn as i64));
        let (mut cooldowns, mut combat) =
            (Vec::new(), MemberCombat { stream, ..MemberCombat::default() });
        let Some(record) = record else { return (Vec::new(), cooldowns, combat) };
        let mut last = None;
        for (cooldown, ends) in record.cooldowns.running(state.now) {
            let is_next = last.replace(cooldown) != Some(cooldown);
            let list = if is_next { &mut cooldowns } else { &mut combat.recharges };
            list.push((rules.cooldowns.name(cooldown).into(), (ends - state.now).0));
        }
        combat.cast = record.cast().map(|cast| self.take_cast(record, cast, position));
        let instances = record.instances.iter().map(|&slot| &state.instances[slot]);
        let effects = instances.map(|own| self.take_effect(own, position, &mut combat.captures));
        (effects.collect(), cooldowns, combat)
    }

    /// Adds to `variants` the captures that differ for other tags.
    fn take_effect(
        &self,
        instance: &Instance,
        position: &impl Fn(ActorKey) -> Option<u32>,
        variants: &mut Vec<(u64, u64, f64)>,
    ) -> SavedEffect {
        let Instance {
            order,
            id,
            owner,
            source,
            effect,
            stacks,
            level,
            clocks,
            ref args,
            // A load works these out.
            target: _,
            position: _,
            suspended: _,
            from_self: _,
            is_cast: _,
        } = *instance;
        let Clocks { duration, expires, period, next_tick, started: _ } = clocks;
        let (rules, now) = (&self.rules.0, self.state.now);
        let timer =
            |Nanos(length), ends: Nanos| Some(SavedTimer { length, left: (ends.known()? - now).0 });
        let (all, mut captures) = (&rules.effect(effect).args, Vec::new());
        for (index, (arg, &value)) in
            all.iter().zip(args).enumerate().filter(|(_, own)| own.1.is_finite())
        {
            match all[..index].iter().position(|first| first.is_twin(arg)) {
                None => captures.push((arg.kind.into(), (*arg.name).into(), value)),
                Some(first) if args[first].to_bits() == value.to_bits() => {}
                Some(_) => variants.push((id.0, arg.key, value)),
            }
        }
        SavedEffect {
            effect: rules.name(effect).into(),
            instance: id.0,
            order,
            place: owner,
            source: position(source),
            level,
            stacks,
            age: clocks.age(now).0,
            duration: timer(duration, expires),
            period: timer(period, next_tick),
            captures,
        }
    }

    fn take_cast(
        &self,
        record: &Record<Id>,
        Casting { slot, phase, channel }: Casting,
        position: &impl Fn(ActorKey) -> Option<u32>,
    ) -> SavedCast {
        let (rules, state) = (&self.rules.0, &self.state);
        let Instance { order, source: target, effect, level, clocks, ref args, .. } =
            state.instances[slot];
        let left = (clocks.expires - state.now).0;
        // A cast passes no captures on, since it cannot outlive its source.
        let (all, own_args) = (&rules.effect(effect).args, rules.effect(effect).own_args);
        let values = all.iter().zip(args).enumerate().filter_map(|(position, (arg, &value))| {
            (value.is_finite() && (position < own_args || arg.is_caller()))
                .then_some((arg.key, value))
        });
        let tags = record.extras().cast_tags.iter().map(|&tag| rules.stats.tag_names().name(tag));
        // Their order here depends on whether the game was loaded, which a save must not show.
        let mut tags: Vec<String> = tags.map(Into::into).collect();
        tags.sort_unstable();
        SavedCast {
            effect: rules.name(effect).into(),
            order,
            target: position(target),
            level,
            phase: match (phase, channel) {
                (_, Some(channel)) => {
                    SavedPhase::Channel { instance: state.instances[channel].id.0 }
                }
                (CastPhase::Windup, None) => SavedPhase::Windup { left },
                _ => SavedPhase::Recovery { left },
            },
            age: clocks.age(state.now).0,
            recovery: clocks.duration.0,
            values: values.collect(),
            tags,
        }
    }
}

fn take_stats<Id: ActorId>(
    actor: &Actor,
    record: Option<&Record<Id>>,
    effects: &[SavedEffect],
) -> SavedStats {
    if record.is_none_or(|record| record.actor_stamp == actor.stamp) {
        return SavedStats::of(actor);
    }
    // The game has put back an old copy, which has not seen these effects come.
    let mut stats = actor.stats.clone();
    effects.iter().for_each(|effect| stats.reserve_owner(effect.place));
    SavedStats::of(&stats)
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
