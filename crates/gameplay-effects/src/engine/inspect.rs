//! Questions that change nothing.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;
use core::time::Duration;

use gameplay_stats::{NameOrId, Tag, UnknownName};
use smallvec::SmallVec;

use super::admit::{Admission, check_readiness, set_caller_values};
use super::trace::Tracer;
use super::{Effects, State};
use crate::keys::InstanceSlot;
use crate::rules::{Effect, EffectIndex, Tables};
use crate::time::Nanos;
use crate::{
    Actor, ActorId, Application, CooldownId, EffectError, EffectId, Event, Host, InstanceId,
    Outcome, Refusal,
};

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
    index: EffectIndex,
}

impl<'a, Id: ActorId> ActiveEffect<'a, Id> {
    /// Whether this tag, or one below it, is among the effect's `tags`.
    pub fn has_tag(&self, tag: Tag) -> bool {
        let tag = self.rules.stats.tag_names().find_id(tag.into());
        self.rules.effect(self.index).has_any(tag.as_slice())
    }

    pub(super) fn new(rules: &'a Tables, state: &State<Id>, slot: InstanceSlot) -> Self {
        let instance = &state.instances[slot];
        let clocks = instance.clocks;
        let until = |time: Nanos| Some((time.known()? - state.now).into());
        Self {
            effect: rules.effect(instance.effect).id,
            name: rules.name(instance.effect),
            instance: instance.id,
            source: state.id_of(instance.source),
            level: instance.level,
            stacks: instance.stacks,
            suspended: instance.suspended,
            age: clocks.age(state.now).into(),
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

/// The uses that a source has of an effect, as an action bar shows them. See [`Effects::charges`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Charges {
    /// How many can be used now.
    pub ready: u32,
    /// How many there are when none is recharging: 1 unless the effect has `charges`.
    pub max: u32,
    /// The time until the next recharge ends, or zero if none is queued.
    pub next: Duration,
}

/// Inline, so that a question need not allocate.
type Args = SmallVec<[f64; 16]>;

impl<Id: ActorId> Effects<Id> {
    /// An actor's effects, in order of first application.
    pub fn active(&self, actor: Id) -> impl ExactSizeIterator<Item = ActiveEffect<'_, Id>> {
        let slots = self.state.record(actor).map_or(&[][..], |record| &record.instances).iter();
        slots.map(|&slot| ActiveEffect::new(&self.rules.0, &self.state, slot))
    }

    /// How long one of an actor's cooldowns has left: zero once it is ready. With charges, that is
    /// the time until the next is back.
    ///
    /// # Errors
    /// If there is no such cooldown. An effect's own has the effect's name.
    pub fn cooldown_left<'a>(
        &self,
        actor: Id,
        cooldown: impl Into<NameOrId<'a, CooldownId>>,
    ) -> Result<Duration, UnknownName> {
        let (cooldown, now) = (self.rules.0.cooldowns.resolve(cooldown.into())?, self.state.now);
        Ok(self
            .state
            .record(actor)
            .map_or(Nanos::ZERO, |own| own.cooldowns.left(cooldown, now))
            .into())
    }

    /// An actor's running cooldowns with the time that each has left, once for each queued recharge.
    pub fn cooldowns(&self, actor: Id) -> impl Iterator<Item = (CooldownId, Duration)> {
        let now = self.state.now;
        let running =
            self.state.record(actor).into_iter().flat_map(move |own| own.cooldowns.running(now));
        running
            .map(move |(cooldown, ends)| (self.rules.0.cooldown_id(cooldown), (ends - now).into()))
    }

    /// The charges that the source of an application has for its effect. Caller values that
    /// `charges` does not read can be left out.
    ///
    /// # Errors
    /// If the effect, an actor or a caller value is unknown.
    pub fn charges<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        application: Application<'_, Id>,
    ) -> Result<Charges, EffectError> {
        let effect = application.resolve(&self.rules.0)?;
        let mut args = Args::from_elem(f64::NAN, effect.args.len());
        set_caller_values(effect, application.caller, &mut args)?;
        let source = self.lookup(host, application.source)?;
        let admission = self.admission(host, effect, application.level, [&source, &source]);
        let (max, queued) = admission.charges(&args, &mut { Tracer::OFF });
        let recharge = self.state.live(source.key).zip(effect.cooldown.as_ref());
        let next = recharge.map(|(record, own)| record.cooldowns.left(own.0, self.state.now));
        Ok(Charges {
            ready: max.saturating_sub(queued),
            max,
            next: next.unwrap_or_default().into(),
        })
    }

    /// Why [`apply`](Self::apply) would refuse this now, if it would. It is meant for greying out
    /// a button: it costs less than the application, and draws no roll.
    ///
    /// # Errors
    /// If the effect or an actor is unknown, or the caller's values do not suit the effect.
    pub fn refusal<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        application: Application<'_, Id>,
    ) -> Result<Option<Refusal>, EffectError> {
        let effect = application.resolve(&self.rules.0)?;
        let mut args = Args::new();
        let unknown = |args: &mut Args| args.resize(effect.args.len(), f64::NAN);
        if !(effect.callers.is_empty() && application.caller.is_empty()) {
            unknown(&mut args);
            application.fill(&self.rules.0, effect, &mut args)?;
        }
        let (target, source) =
            (self.lookup(host, application.target)?, self.lookup(host, application.source)?);
        if let Err(refusal) =
            check_readiness(&self.rules.0, &self.state, effect, Some(&source), false)
        {
            return Ok(Some(refusal));
        }
        let admission = self.admission(host, effect, application.level, [&target, &source]);
        if admission.captures {
            unknown(&mut args);
        }
        let (mut price, mut copies) = Default::default();
        Ok(admission.decide(&mut args, &mut price, &mut copies, &mut { Tracer::OFF }).err())
    }

    /// The actor that the host has under an id, whether or not the engine has met it.
    #[inline(always)]
    pub(super) fn lookup<'h, H: Host<Id = Id> + ?Sized>(
        &self,
        host: &'h H,
        id: Id,
    ) -> Result<impl Deref<Target = Actor> + use<'h, H, Id>, EffectError> {
        let actor = host.actor(id).ok_or_else(|| EffectError::about(id, EffectError::NoActor))?;
        self.state.record_of(&self.rules.0, id, &actor)?;
        Ok(actor)
    }

    #[inline(always)]
    fn admission<'a, H: Host<Id = Id> + ?Sized>(
        &'a self,
        host: &'a H,
        effect: &'a Effect,
        level: f64,
        [target, source]: [&'a Actor; 2],
    ) -> Admission<'a, H> {
        let (rules, state, tags) = (&*self.rules.0, &self.state, &effect.tags);
        let (source, captures) = (Some(source), effect.traits.asks_captures);
        Admission {
            host,
            rules,
            state,
            effect,
            level,
            tags,
            target,
            source,
            captures,
            releasing: false,
        }
    }
}
