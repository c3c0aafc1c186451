//! Decides what an application would do, and changes nothing.

use alloc::format;
use core::time::Duration;

use gameplay_stats::internals::{Inputs, normalized};
use gameplay_stats::{NameKind, Stats, UnknownName};

use super::run::{Numbers, Work};
use super::{Record, State};
use crate::rules::{ArgKind, Effect, Span, Tables};
use crate::time::{NEVER, Round, nanos};
use crate::{Actor, Application, EffectError, Host, Overflow, Refusal, StackBy};

/// The target or the source of an application.
pub(super) struct Party<'a, Id> {
    pub(super) actor: &'a Actor,
    /// `None` for an actor that the engine has yet to meet.
    pub(super) record: Option<&'a Record<Id>>,
}

/// An application under consideration.
pub(super) struct Admission<'a, H: Host + ?Sized> {
    pub(super) host: &'a H,
    pub(super) rules: &'a Tables,
    pub(super) state: &'a State<H::Id>,
    pub(super) effect: u16,
    pub(super) level: f64,
    pub(super) target: Party<'a, H::Id>,
    pub(super) source: Option<Party<'a, H::Id>>,
    pub(super) from_self: bool,
    /// Whether the source is read, which a mere question seldom needs.
    pub(super) captures: bool,
}

/// An accepted application. Its arguments, costs and cooldowns are in the [`Work`].
#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// The instance that it joins.
    pub(super) joins: Option<u32>,
    pub(super) duration: u64,
    pub(super) period: u64,
}

impl<H: Host + ?Sized> Admission<'_, H> {
    #[inline]
    pub(super) fn decide(&self, work: &mut Work) -> Result<Plan, Refusal> {
        let (effect, target) = (self.rules.effect(self.effect), self.target.actor);
        if effect.demands {
            self.check_source(effect, work)?;
        }
        let tag = |tag| self.rules.stats.tag_id(tag);
        let has = |&&tag: &&u16| target.tags().contains(tag);
        if let Some(&lacked) = effect.requires.iter().find(|tag| !has(tag)) {
            return Err(Refusal::Requires(tag(lacked)));
        } else if let Some(&had) = effect.blocked_by.iter().find(has) {
            return Err(Refusal::BlockedBy(tag(had)));
        } else if effect.resistible {
            self.check_immunity(effect)?;
        }
        let joins = if effect.stacking.is_some() { self.instance_to_join(effect)? } else { None };
        if self.captures && !effect.args.is_empty() {
            self.capture(effect, joins, work);
        }
        let inputs = self.inputs(&work.args);
        let span = |span: &Option<Span>| match span {
            Some(span) => span.evaluate(&inputs, |c| target.value(c)).ok_or(Refusal::InvalidTime),
            None => Ok(NEVER),
        };
        let (duration, period) = (span(&effect.duration)?, span(&effect.period)?);
        if effect.demands && work.cooldowns.contains(&NEVER) {
            return Err(Refusal::InvalidTime);
        }
        Ok(Plan { joins, duration, period })
    }

    #[inline]
    fn inputs<'a>(&self, args: &'a [f64]) -> Inputs<'a> {
        Inputs { level: self.level, progress: 0.0, from_self: self.from_self, args }
    }

    #[inline]
    fn instances(&self) -> impl Iterator<Item = u32> {
        self.target.record.map_or(&[][..], |record| &record.instances).iter().copied()
    }

    fn effect_of(&self, slot: u32) -> &Effect {
        self.rules.effect(self.state.instances[slot].effect)
    }

    /// Checks the source's tags, cooldowns and pools, and works out what it would pay.
    fn check_source(&self, effect: &Effect, work: &mut Work) -> Result<(), Refusal> {
        let Party { actor, record } = *self.source.as_ref().ok_or(Refusal::SourceGone)?;
        let (stats, tags) = (&self.rules.stats, actor.tags());
        if let Some(&lacked) = effect.source_requires.iter().find(|&&tag| !tags.contains(tag)) {
            return Err(Refusal::SourceRequires(stats.tag_id(lacked)));
        } else if let Some(had) = tags.contains_any(&effect.source_blocked_by) {
            return Err(Refusal::SourceBlockedBy(stats.tag_id(had)));
        }
        let left = |cooldown| record.map_or(0, |own| own.cooldown_left(cooldown, self.state.now));
        let waits = effect.cooldowns.iter().rev().map(|&(cooldown, _)| (cooldown, left(cooldown)));
        if let Some((cooldown, left @ 1..)) = waits.max_by_key(|&(_, left)| left) {
            let cooldown = self.rules.cooldown_id(cooldown);
            return Err(Refusal::Cooldown { cooldown, left: Duration::from_nanos(left) });
        }
        let (inputs, read) = (self.inputs(&work.args), |cell| actor.value_for(cell, &effect.tags));
        work.costs.clear();
        for (pool, amount) in &effect.costs {
            let (amount, available) = (amount.evaluate(&inputs, read), actor.value(*pool));
            let pool = stats.stat_id(*pool);
            if !amount.is_finite() {
                return Err(Refusal::InvalidCost(pool));
            } else if amount > available {
                return Err(Refusal::Cost { pool, amount, available });
            }
            work.costs.push(if amount > 0.0 { amount } else { 0.0 });
        }
        work.cooldowns.clear();
        work.cooldowns.extend(effect.cooldowns.iter().map(|(_, time)| {
            let seconds = time.evaluate(&inputs, read);
            if seconds.is_finite() { nanos(seconds, Round::Nearest).unwrap_or(0) } else { NEVER }
        }));
        Ok(())
    }

    fn check_immunity(&self, effect: &Effect) -> Result<(), Refusal> {
        let live = self.instances().filter(|&slot| !self.state.instances[slot].suspended);
        let shield = live.map(|slot| self.effect_of(slot)).find(|e| effect.has_any(&e.immune_to));
        shield.map_or(Ok(()), |shield| Err(Refusal::Immune(shield.id)))
    }

    fn instance_to_join(&self, effect: &Effect) -> Result<Option<u32>, Refusal> {
        // An effect that removes its own kind leaves nothing to join.
        let Some(stacking) = effect.stacking.filter(|_| !effect.has_any(&effect.removes)) else {
            return Ok(None);
        };
        let is_source = |key| {
            self.source
                .as_ref()
                .is_some_and(|source| source.record.is_some() && source.actor.key == key)
        };
        let joins = self.instances().find(|&slot| {
            let instance = &self.state.instances[slot];
            instance.effect == self.effect
                && (stacking.by == StackBy::Target || is_source(instance.source))
        });
        let is_full = joins.is_some_and(|slot| self.state.instances[slot].stacks >= stacking.limit);
        if is_full && stacking.overflow == Overflow::Refuse {
            return Err(Refusal::StackLimit);
        }
        Ok(joins)
    }

    /// Reads the source as it would be without the instances that this application replaces, or a
    /// buff of one's own strength would feed on itself.
    fn capture(&self, effect: &Effect, joins: Option<u32>, work: &mut Work) {
        let Some(Party { actor, record }) = self.source else { return };
        let goes = |slot| Some(slot) == joins || self.effect_of(slot).has_any(&effect.removes);
        let reads = effect.args.iter().any(|arg| arg.kind != ArgKind::Caller);
        let reaches =
            self.from_self || self.target.record.is_some_and(|own| !own.followers.is_empty());
        let records = [actor.key.slot, self.target.actor.key.slot];
        let copied = (reads && reaches && record.is_some() && self.instances().any(goes))
            && self.state.copy_without(self.rules, self.host, records, goes, work);
        capture(effect, if copied { &work.copies[0] } else { actor }, &mut work.args, |_| true);
    }
}

/// Reads from `source` those of an effect's arguments that are `wanted`.
pub(crate) fn capture(
    effect: &Effect,
    source: &Stats,
    args: &mut [f64],
    wanted: impl Fn((ArgKind, f64)) -> bool,
) {
    for (arg, value) in effect.args.iter().zip(args).filter(|(arg, old)| wanted((arg.kind, **old)))
    {
        *value = match arg.kind {
            ArgKind::Source(cell) => source.value(cell),
            ArgKind::SourceForTags(cell) => source.value_for(cell, &effect.tags),
            ArgKind::SourceTag(tag) => source.tags().contains(tag).into(),
            ArgKind::Caller => continue,
        };
    }
}

impl<Id> Application<'_, Id> {
    /// Finds the effect, and lays out its arguments with the caller's values in place.
    #[inline]
    pub(super) fn resolve(&self, rules: &Tables, args: &mut Numbers) -> Result<u16, EffectError> {
        let effect = rules.names.resolve(self.effect)?;
        if !self.level.is_finite() {
            return Err(EffectError::NotFinite("level".into()));
        }
        args.clear();
        if !(rules.effect(effect).args.is_empty() && self.caller.is_empty()) {
            set_caller_values(rules, effect, self.caller, args)?;
        }
        Ok(effect)
    }
}

fn set_caller_values(
    rules: &Tables,
    index: u16,
    given: &[(&str, f64)],
    args: &mut Numbers,
) -> Result<(), EffectError> {
    let effect = rules.effect(index);
    args.resize(effect.args.len(), f64::NAN);
    let callers = || effect.args.iter().enumerate().filter(|(_, arg)| arg.kind == ArgKind::Caller);
    for &(name, value) in given {
        let normal = normalized(name);
        let Some((position, _)) = callers().find(|(_, arg)| *arg.name == *normal) else {
            return Err(
                UnknownName::new(NameKind::CallerValue, name, effect.caller_values()).into()
            );
        };
        if !value.is_finite() {
            return Err(EffectError::NotFinite(format!("caller.{name}").into()));
        }
        args[position] = value;
    }
    match callers().find(|&(position, _)| args[position].is_nan()) {
        Some((_, unset)) => Err(EffectError::UnsetCallerValue {
            effect: rules.names.name(index).into(),
            name: (*unset.name).into(),
        }),
        None => Ok(()),
    }
}
