//! Previews: an application made on copies of the few actors that it concerns.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::instance::Instance;
use super::record::Casting;
use super::{Effects, Preview};
use crate::keys::{ActorKey, InstanceSlot};
use crate::{Actor, ActorId, Application, CastPhase, EffectError, Host, Outcome, WithNear};

impl<Id: ActorId> Effects<Id> {
    /// Applies an effect to copies of its target and source, as for a tooltip.
    ///
    /// It also copies the actors that those two follow live. To the copies, everyone else is gone,
    /// and an area holds at most those two. Every roll is 0.5, so it shows the likelier side of each
    /// chance and gives nothing away. A cast is released at once, without its windup.
    ///
    /// # Errors
    /// As for [`apply`](Self::apply).
    pub fn preview<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        application: Application<'_, Id>,
    ) -> Result<Preview<Id>, EffectError> {
        self.refusal(host, application)?;
        let Application { target, source, .. } = application;
        let mut records = [target, source].iter().filter_map(|&id| self.state.find(id)).collect();
        self.state.add_upstream(&self.rules.0, &mut records);
        let others = records.iter().map(|&record| self.state.records[record].id);
        let (mut effects, mut actors) = self.excerpt(host, others.chain([target, source]));
        let copies = &mut WithNear::new(&mut actors, |_, query, found: &mut Vec<Id>| {
            let is_known = host.near(query, found);
            found.retain(|id| [target, source].contains(id));
            is_known
        });

        let outcome = effects.apply(copies, application)?;
        let is_waiting = effects.cast(source).is_some_and(|cast| cast.phase == CastPhase::Windup);
        if let Some(caster) =
            effects.state.find(source).filter(|_| outcome == Outcome::Casting && is_waiting)
        {
            let mut run = effects.run(copies);
            run.release(caster, |frame| frame).map_err(|error| *error)?;
            run.finish()?;
        }
        let copy = |id| {
            actors.get(&id).cloned().ok_or_else(|| EffectError::about(id, EffectError::NoActor))
        };
        let events =
            effects.drain_events().filter(|e| [target, source].contains(&e.target)).collect();
        Ok(Preview { outcome, target: copy(target)?, source: copy(source)?, events })
    }

    /// A game of only these actors, in which no time can pass.
    fn excerpt<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        ids: impl Iterator<Item = Id>,
    ) -> (Self, BTreeMap<Id, Actor>) {
        let (rules, old, mut copy) = (&*self.rules.0, &self.state, Self::new(&self.rules));
        (copy.state.now, copy.state.next_order) = (old.now, old.next_order);
        (copy.log.limit, copy.log.details) = (usize::MAX, self.log.details);
        (copy.log.last_application, copy.dice.always) = (self.log.last_application, Some(0.5));
        let (new, mut actors, mut keys) = (&mut copy.state, BTreeMap::new(), BTreeMap::new());
        for id in ids {
            let Some(original) = host.actor(id).filter(|_| !actors.contains_key(&id)) else {
                continue;
            };
            let Ok(record) = old.record_of(rules, id, &original) else { continue };
            let mut actor = original.clone();
            if let Some(record) = record {
                let key = new.add_record(id, Some(&mut actor));
                new.records[key.slot].cooldowns.0.clone_from(&record.cooldowns.0);
                if original.stamp != record.actor_stamp {
                    actor.stamp = crate::keys::Stamp::NONE;
                }
                keys.insert(original.key.slot, key);
            }
            actors.insert(id, actor);
        }
        let mut slots = BTreeMap::<InstanceSlot, InstanceSlot>::new();
        for (&record, key) in &keys {
            let record = &old.records[record];
            for slot in record.instances.iter().copied().chain(record.cast().map(|cast| cast.slot))
            {
                let (instance, own) =
                    (old.instances[slot].clone(), new.instances.claim(Instance::blank));
                let source = old.live(instance.source).and(keys.get(&instance.source.slot));
                let (effect, is_cast) = (rules.effect(instance.effect), instance.is_cast);
                let source = source.copied().unwrap_or(ActorKey::NONE);
                new.instances[own] = Instance { target: key.slot, source, ..instance };
                if !is_cast {
                    new.link(own, effect);
                }
                slots.insert(slot, own);
            }
        }
        for (&record, key) in &keys {
            let Some(Casting { slot, phase, channel }) = old.records[record].cast() else {
                continue;
            };
            let (slot, channel) = (slots[&slot], channel.and_then(|own| slots.get(&own).copied()));
            let extras = new.records[key.slot].extras_mut();
            extras.cast = Some(Casting { slot, phase, channel });
            extras.cast_tags.clone_from(&old.records[record].extras().cast_tags);
            if phase != CastPhase::Recovery {
                new.enlist(slot);
            }
        }
        (copy, actors)
    }
}
