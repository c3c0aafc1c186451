//! Questions that change nothing.

use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use gameplay_stats::{NameOrId, Tag, UnknownName};

use super::admit::{Admission, Party};
use super::run::Work;
use super::{Effects, State};
use crate::rules::{Span, Tables};
use crate::time::NEVER;
use crate::{
    Actor, ActorId, Application, CooldownId, EffectError, EffectId, Event, Host, InstanceId,
    Outcome, Refusal,
};

/// An instance of an effect on an actor. See [`Effects::active`].
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct ActiveEffect<'a, Id> {
    /// The effect.
    pub effect: EffectId,
    /// The effect's name.
    pub name: &'a str,
    /// The instance.
    pub instance: InstanceId,
    /// Who last applied it, unless they are gone.
    pub source: Option<Id>,
    /// The level of that application.
    pub level: f64,
    /// How many stacks it has.
    pub stacks: u16,
    /// Whether a tag in its `suspended_by` has switched it off.
    pub suspended: bool,
    /// The time since it was applied, or since its time left was last set.
    pub age: Duration,
    /// The time until it expires, if it has a duration.
    pub left: Option<Duration>,
    /// The time until its next tick, if it lasts that long.
    pub next_tick: Option<Duration>,
    rules: &'a Tables,
    index: u16,
}

impl<'a, Id: ActorId> ActiveEffect<'a, Id> {
    /// Whether this tag, or one below it, is among the effect's `tags`.
    pub fn has_tag(&self, tag: Tag) -> bool {
        let tag = self.rules.stats.tag_names().find_id(tag.into());
        self.rules.effect(self.index).has_any(tag.as_slice())
    }

    pub(super) fn new(rules: &'a Tables, state: &State<Id>, slot: u32) -> Self {
        let instance = &state.instances[slot];
        let clocks = instance.clocks;
        let until = |time| (time != NEVER).then(|| Duration::from_nanos(time - state.now));
        Self {
            effect: rules.effect(instance.effect).id,
            name: rules.names.name(instance.effect),
            instance: instance.id,
            source: state.id_of(instance.source),
            level: instance.level,
            stacks: instance.stacks,
            suspended: instance.suspended,
            age: Duration::from_nanos(clocks.age(state.now)),
            left: until(clocks.expires),
            next_tick: until(clocks.next_tick).filter(|_| clocks.next_tick <= clocks.expires),
            rules,
            index: instance.effect,
        }
    }
}

impl<Id: fmt::Debug> fmt::Debug for ActiveEffect<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ActiveEffect")
            .field("name", &self.name)
            .field("instance", &self.instance)
            .field("source", &self.source)
            .field("level", &self.level)
            .field("stacks", &self.stacks)
            .field("suspended", &self.suspended)
            .field("age", &self.age)
            .field("left", &self.left)
            .field("next_tick", &self.next_tick)
            .finish_non_exhaustive()
    }
}

/// What an application would do. See [`Effects::preview`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preview<Id> {
    /// What [`Effects::apply`] would return.
    pub outcome: Outcome,
    /// The target as it would be.
    pub target: Actor,
    /// The source as it would be.
    pub source: Actor,
    /// The events that those two would have.
    pub events: Vec<Event<Id>>,
}

impl<Id: ActorId> Effects<Id> {
    /// An actor's effects, in order of first application.
    pub fn active(&self, actor: Id) -> impl ExactSizeIterator<Item = ActiveEffect<'_, Id>> {
        let record = self.state.find(actor).map(|record| &self.state.records[record]);
        let slots = record.map_or(&[][..], |record| &record.instances).iter();
        slots.map(|&slot| ActiveEffect::new(&self.rules.0, &self.state, slot))
    }

    /// How long one of an actor's cooldowns has left: zero once it is ready.
    ///
    /// # Errors
    /// If there is no such cooldown. An effect's own has the effect's name.
    pub fn cooldown_left<'a>(
        &self,
        actor: Id,
        cooldown: impl Into<NameOrId<'a, CooldownId>>,
    ) -> Result<Duration, UnknownName> {
        let cooldown = self.rules.0.cooldowns.resolve(cooldown.into())?;
        let record = self.state.find(actor).map(|record| &self.state.records[record]);
        Ok(Duration::from_nanos(
            record.map_or(0, |own| own.cooldown_left(cooldown, self.state.now)),
        ))
    }

    /// Why [`apply`](Self::apply) would refuse this now, if it would. It is meant for greying out
    /// a button, and costs less than the application.
    ///
    /// # Errors
    /// If the effect or an actor is unknown, or the caller's values do not suit the effect.
    pub fn refusal<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        application: Application<'_, Id>,
    ) -> Result<Option<Refusal>, EffectError> {
        let (rules, state, mut work) = (&*self.rules.0, &self.state, Work::default());
        let Application { target: target_id, source: source_id, level, .. } = application;
        let effect = application.resolve(rules, &mut work.args)?;
        let actor = |id| host.actor(id).ok_or_else(|| EffectError::about(id, EffectError::NoActor));
        let party =
            |id, actor| state.record_of(rules, id, actor).map(|record| Party { actor, record });
        let (target, source) = (actor(target_id)?, actor(source_id)?);
        let (target, source) = (party(target_id, &target)?, Some(party(source_id, &source)?));
        let from_self = source_id == target_id;
        let spans = [&rules.effect(effect).duration, &rules.effect(effect).period];
        let captures = spans.iter().any(|span| matches!(span, Some(Span::Formula(..))));
        let admission =
            Admission { host, rules, state, effect, level, target, source, from_self, captures };
        Ok(admission.decide(&mut work).err())
    }

    /// Applies an effect to copies of its target and source, as for a tooltip.
    ///
    /// It also copies the actors that those two follow live, but not the rest of the game.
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
        let outcome = effects.apply(&mut actors, application)?;
        let copy = |id| {
            actors.get(&id).cloned().ok_or_else(|| EffectError::about(id, EffectError::NoActor))
        };
        let events =
            effects.drain_events().filter(|e| [target, source].contains(&e.target)).collect();
        Ok(Preview { outcome, target: copy(target)?, source: copy(source)?, events })
    }
}
