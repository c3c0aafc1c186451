//! Admission: decides whether an application is accepted and what it would do. It changes nothing
//! but the application's own arguments, so [`Effects::refusal`](super::Effects::refusal) shares it.

use alloc::format;

use gameplay_stats::internals::{Drive, normalized};
use gameplay_stats::{NameKind, Stats, UnknownName};
use smallvec::SmallVec;

use super::State;
use super::instance::Instance;
use super::read::{Reader, whole};
use super::record::{Cooldowns, Record};
use super::trace::Tracer;
use super::upstream::Copies;
use crate::keys::InstanceSlot;
use crate::rules::{Arg, ArgKind, Cast, Effect, Expr, Span, Tables};
use crate::time::Nanos;
use crate::{Actor, ActorId, Application, EffectError, Expiry, Host, Overflow, Refusal, StackBy};

/// An application under consideration.
pub(super) struct Admission<'a, H: Host + ?Sized> {
    pub(super) host: &'a H,
    pub(super) rules: &'a Tables,
    pub(super) state: &'a State<H::Id>,
    pub(super) effect: &'a Effect,
    pub(super) level: f64,
    pub(super) tags: &'a [u16],
    pub(super) target: &'a Actor,
    /// `None` if it is gone.
    pub(super) source: Option<&'a Actor>,
    /// Whether the source's values have yet to be read into the arguments.
    pub(super) captures: bool,
    /// Whether it is the release of a cast, rather than its beginning.
    pub(super) releasing: bool,
}

/// What an accepted application does to its target.
#[derive(Clone, Copy, Default)]
pub(super) struct Plan {
    /// The instance that it joins, or under `Each` the one that makes way for it.
    pub(super) kin: Option<InstanceSlot>,
    /// Whether it comes at the stack limit.
    pub(super) overflows: bool,
    pub(super) duration: Nanos,
    pub(super) period: Nanos,
}

/// What it takes of its source. Inline at first, so that a mere question need not allocate.
#[derive(Default)]
pub(super) struct Price {
    pub(super) costs: SmallVec<[f64; 4]>,
    /// Those of the effect's own cooldown and then its shared ones, as far as they are started.
    pub(super) cooldowns: SmallVec<[Nanos; 4]>,
    /// How many charges it leaves.
    pub(super) charges: u32,
    pub(super) windup: Nanos,
    pub(super) recovery: Nanos,
}

/// The checks that need no formula and no argument. Most refusals of an ability are these.
#[inline(always)]
pub(super) fn check_readiness<Id: ActorId>(
    rules: &Tables,
    state: &State<Id>,
    effect: &Effect,
    source: Option<&Actor>,
    releasing: bool,
) -> Result<(), Refusal> {
    let begins = effect.cast.as_ref().filter(|_| !releasing);
    if !effect.traits.demands && begins.is_none() {
        return Ok(());
    }
    let source = source.ok_or(Refusal::SourceGone)?;
    let (record, tags) = (state.live(source.key), source.tags());
    if let Some(cast) = begins.and(record).and_then(Record::cast) {
        return Err(Refusal::Casting(rules.effect(state.instances[cast.slot].effect).id));
    } else if let Some(&lacked) = effect.source_requires.iter().find(|&&tag| !tags.contains(tag)) {
        return Err(Refusal::SourceRequires(rules.stats.tag_id(lacked)));
    }
    let interrupting = || tags.contains_any(&begins?.interrupted_by);
    if let Some(had) = tags.contains_any(&effect.source_blocked_by).or_else(interrupting) {
        return Err(Refusal::SourceBlockedBy(rules.stats.tag_id(had)));
    }
    match record {
        Some(record) if effect.charges.is_none() => {
            check_cooldowns(rules, &record.cooldowns, state.now, effect, 1, releasing)
        }
        _ => Ok(()),
    }
}

/// Refuses for the longest wait among an effect's cooldowns, given the `charges` of its own.
#[inline(always)]
fn check_cooldowns(
    rules: &Tables,
    cooldowns: &Cooldowns,
    now: Nanos,
    effect: &Effect,
    charges: u32,
    releasing: bool,
) -> Result<(), Refusal> {
    let own = effect.cooldown.as_ref();
    let mut longest = own.map_or((0, now), |own| (own.0, cooldowns.ready_at(own.0, charges, now)));
    for &(shared, _) in shared_cooldowns(effect, releasing) {
        let ready = cooldowns.ready_at(shared, 1, now);
        if ready > longest.1 {
            longest = (shared, ready);
        }
    }
    match longest {
        (_, ready) if ready == now => Ok(()),
        (cooldown, ready) => Err(Refusal::Cooldown {
            cooldown: rules.cooldown_id(cooldown),
            left: (ready - now).into(),
        }),
    }
}

/// The shared cooldowns that it waits for and starts. A cast has done that when it began.
#[inline]
fn shared_cooldowns(effect: &Effect, releasing: bool) -> &[(u16, Expr)] {
    if releasing { &[] } else { &effect.shared_cooldowns }
}

impl<'a, H: Host + ?Sized> Admission<'a, H> {
    /// The checks that follow [`check_readiness`], in the order that the manual gives.
    #[inline(always)]
    pub(super) fn decide(
        &self,
        args: &mut [f64],
        price: &mut Price,
        copies: &mut Copies,
        tracer: &mut Tracer<H::Id>,
    ) -> Result<Plan, Refusal> {
        let (effect, tags) = (self.effect, self.target.tags());
        let is_priced = !effect.traits.demands || self.work_out_price(args, price, tracer)?;
        if let Some(&lacked) = effect.requires.iter().find(|&&tag| !tags.contains(tag)) {
            return Err(Refusal::Requires(self.rules.stats.tag_id(lacked)));
        } else if let Some(had) = tags.contains_any(&effect.blocked_by) {
            return Err(Refusal::BlockedBy(self.rules.stats.tag_id(had)));
        } else if effect.traits.resistible {
            self.check_immunity()?;
        }
        let (kin, overflows) =
            if effect.stacking.is_some() { self.find_kin()? } else { (None, false) };
        if self.captures && effect.traits.captures {
            self.capture(kin, args, copies);
        }
        let reader = self.reader(Some(self.target), args);
        if let Some(when) = &effect.when {
            let when = reader.evaluate(when, tracer);
            if when == 0.0 || !when.is_finite() {
                return Err(Refusal::When);
            }
        }
        let mut span = |span: &Span| match span {
            Span::Fixed(span) => Ok(*span),
            Span::Formula(amount, round) => {
                Nanos::span(reader.evaluate(amount, tracer), *round).ok_or(Refusal::InvalidTime)
            }
        };
        let (duration, period) = (span(&effect.duration)?, span(&effect.period)?);
        if let Some(cast) = effect.cast.as_ref().filter(|_| !self.releasing) {
            self.work_out_cast(cast, args, price, tracer).ok_or(Refusal::InvalidTime)?;
        }
        is_priced.then_some(Plan { kin, overflows, duration, period }).ok_or(Refusal::InvalidTime)
    }

    /// Reads formulas whose bare names read `actor`.
    #[inline(always)]
    pub(super) fn reader<'r>(&self, actor: Option<&'r Actor>, args: &'r [f64]) -> Reader<'r, H::Id>
    where
        'a: 'r,
    {
        let Self { rules, state, level, tags, .. } = *self;
        Reader { rules, state, actors: [actor, self.source, None], level, args, tags, frames: None }
    }

    /// The target's instances.
    #[inline]
    fn instances(&self) -> impl Iterator<Item = (InstanceSlot, &'a Instance)> + Clone {
        let (record, instances) = (self.state.live(self.target.key), &self.state.instances);
        let slots = record.map_or(&[][..], |record| &record.instances);
        slots.iter().map(move |&slot| (slot, &instances[slot]))
    }

    /// How many charges the source has in all, and how many of those are recharging.
    pub(super) fn charges(&self, args: &[f64], tracer: &mut Tracer<H::Id>) -> (u32, u32) {
        let (reader, effect) = (self.reader(self.source, args), self.effect);
        let charges = effect.charges.as_ref().map_or(1, |own| whole(reader.evaluate(own, tracer)));
        let record = self.source.and_then(|source| self.state.live(source.key));
        let queue = |(record, own): (&Record<_>, &(u16, _))| {
            record.cooldowns.queue(own.0, self.state.now).len()
        };
        (charges.min(u16::MAX.into()), record.zip(effect.cooldown.as_ref()).map_or(0, queue) as u32)
    }

    /// Checks the source's charges and pools. Says whether all cooldowns are finite.
    #[inline(never)]
    fn work_out_price(
        &self,
        args: &[f64],
        price: &mut Price,
        tracer: &mut Tracer<H::Id>,
    ) -> Result<bool, Refusal> {
        let (effect, source) = (self.effect, self.source.ok_or(Refusal::SourceGone)?);
        if effect.charges.is_some() {
            let (charges, queued) = self.charges(args, tracer);
            if charges == 0 && effect.cooldown.is_some() {
                return Err(Refusal::NoCharges);
            } else if let Some(record) = self.state.live(source.key) {
                let (cooldowns, now) = (&record.cooldowns, self.state.now);
                check_cooldowns(self.rules, cooldowns, now, effect, charges, self.releasing)?;
            }
            price.charges = charges.saturating_sub(queued + 1);
        }
        let reader = self.reader(self.source, args);
        price.costs.clear();
        for (pool, amount) in &effect.costs {
            let (amount, available) = (reader.evaluate(amount, tracer), source.value(*pool));
            if !amount.is_finite() {
                return Err(Refusal::InvalidCost(self.rules.stats.stat_id(*pool)));
            } else if amount > available && amount > available + source.slack(*pool) {
                let pool = self.rules.stats.stat_id(*pool);
                return Err(Refusal::Cost { pool, amount, available });
            }
            price.costs.push(if amount > 0.0 { amount } else { 0.0 });
        }
        price.cooldowns.clear();
        for (_, time) in effect.cooldown.iter().chain(shared_cooldowns(effect, self.releasing)) {
            let Some(time) = Nanos::wait(reader.evaluate(time, tracer)) else { return Ok(false) };
            price.cooldowns.push(time);
        }
        Ok(true)
    }

    #[inline(never)]
    fn work_out_cast(
        &self,
        cast: &Cast,
        args: &[f64],
        price: &mut Price,
        tracer: &mut Tracer<H::Id>,
    ) -> Option<()> {
        let reader = self.reader(self.source, args);
        let mut time = |time: &Option<Expr>| match time {
            Some(time) => Nanos::wait(reader.evaluate(time, tracer)),
            None => Some(Nanos::ZERO),
        };
        (price.windup, price.recovery) = (time(&cast.windup)?, time(&cast.recovery)?);
        Some(())
    }

    fn check_immunity(&self) -> Result<(), Refusal> {
        let on = self.instances().filter(|(_, instance)| !instance.suspended);
        let mut effects = on.map(|(_, instance)| self.rules.effect(instance.effect));
        let shield = effects.find(|own| own.immune_to.iter().any(|tag| self.tags.contains(tag)));
        shield.map_or(Ok(()), |shield| Err(Refusal::Immune(shield.id)))
    }

    /// The plan's `kin` and `overflows`.
    fn find_kin(&self) -> Result<(Option<InstanceSlot>, bool), Refusal> {
        let effect = self.effect;
        // An effect that removes its own kind leaves nothing to join.
        let Some(stacking) = effect.stacking.filter(|_| !effect.has_any(&effect.removes)) else {
            return Ok((None, false));
        };
        let source = self.source.map(|own| own.key).filter(|&key| self.state.live(key).is_some());
        let mut kin = self.instances().filter(|(_, own)| {
            own.effect == effect.index
                && (stacking.by == StackBy::Target || Some(own.source) == source)
        });
        let (kin, overflows) = if stacking.expiry == Expiry::Each {
            let stacks: usize = kin.clone().map(|(_, own)| usize::from(own.stacks)).sum();
            let overflows = stacks >= stacking.limit.into();
            (overflows.then(|| kin.min_by_key(|(_, own)| own.clocks.expires)).flatten(), overflows)
        } else {
            let first = kin.next();
            (first, first.is_some_and(|(_, own)| own.stacks >= stacking.limit))
        };
        if overflows && stacking.overflow == Overflow::Refuse {
            return Err(Refusal::StackLimit);
        }
        Ok((kin.map(|(slot, _)| slot), overflows))
    }

    /// Reads the source as it would be without the instances that this application replaces, or a
    /// buff of one's own strength would feed on itself.
    fn capture(&self, kin: Option<InstanceSlot>, args: &mut [f64], copies: &mut Copies) {
        let (Some(source), effect) = (self.source, self.effect) else { return };
        let args = &mut args[..effect.captured_args()];
        let effect_of = |slot| self.rules.effect(self.state.instances[slot].effect);
        let goes = |slot| Some(slot) == kin || effect_of(slot).has_any(&effect.removes);
        let can_reach = || {
            let target = self.state.live(self.target.key);
            self.state.live(source.key).is_some()
                && target.is_some_and(|own| source.key == self.target.key || own.is_followed())
        };
        let mut matters = |slot| {
            let (gone, stats) = (effect_of(slot), &self.rules.stats);
            let read = &effect.args[..args.len()];
            let is_read = |cell| read.iter().any(|arg| arg.is_cell() && arg.cell() == cell);
            gone.traits.grants_matter
                || stats.can_move(
                    stats.modified_by(gone.templates.clone()),
                    is_read,
                    &mut copies.ranks,
                )
        };
        let is_replacing = (kin.is_some() || !effect.removes.is_empty())
            && can_reach()
            && match effect.removes.is_empty() {
                true => kin.is_some_and(&mut matters),
                false => self.instances().any(|(slot, _)| goes(slot) && matters(slot)),
            };
        let records = [source.key.slot, self.target.key.slot];
        let without =
            is_replacing.then(|| copies.without(self.rules, self.state, self.host, records, goes));
        capture(effect, without.flatten().unwrap_or(source), self.tags, args, |_, _| true);
    }
}

/// Reads from `source` those of an effect's first arguments that are `wanted`, given what each
/// holds now. `tags` are the application's.
#[inline(always)]
pub(crate) fn capture(
    effect: &Effect,
    source: &Stats,
    tags: &[u16],
    args: &mut [f64],
    wanted: impl Fn(&Arg, f64) -> bool,
) {
    for (position, (arg, value)) in effect.args.iter().zip(args).enumerate() {
        *value = match arg.kind {
            _ if !wanted(arg, *value) => continue,
            ArgKind::Source | ArgKind::SourceForAmounts => source
                .value_for(arg.cell(), if position < effect.own_args { tags } else { &arg.tags }),
            ArgKind::SourceTag => source.tags().contains(arg.number).into(),
            ArgKind::Caller | ArgKind::SpareCaller => continue,
        };
    }
}

impl<Id> Application<'_, Id> {
    /// Finds the effect, and checks the level.
    #[inline(always)]
    pub(super) fn resolve<'r>(&self, rules: &'r Tables) -> Result<&'r Effect, EffectError> {
        let effect = rules.resolve(self.effect)?;
        match self.level.is_finite() {
            true => Ok(effect),
            false => Err(EffectError::NotFinite("level".into())),
        }
    }

    /// Puts the caller's values among arguments that are all unknown, and checks that none is lacking.
    #[inline(always)]
    pub(super) fn fill(
        &self,
        rules: &Tables,
        effect: &Effect,
        args: &mut [f64],
    ) -> Result<(), EffectError> {
        if effect.callers.is_empty() && self.caller.is_empty() {
            return Ok(());
        }
        set_caller_values(effect, self.caller, args)?;
        check_caller_values(rules, effect, args)
    }
}

pub(super) fn set_caller_values(
    effect: &Effect,
    given: &[(&str, f64)],
    args: &mut [f64],
) -> Result<(), EffectError> {
    let find = |name: &str| {
        let mut positions = effect.callers.iter().map(|caller| usize::from(caller.1));
        positions.find(|&position| *effect.args[position].name == *name)
    };
    for &(name, value) in given {
        let Some(position) = find(name).or_else(|| find(&normalized(name))) else {
            return Err(
                UnknownName::new(NameKind::CallerValue, name, effect.caller_values()).into()
            );
        };
        if !value.is_finite() {
            return Err(EffectError::NotFinite(format!("caller.{name}").into()));
        }
        args[position] = value;
    }
    Ok(())
}

pub(super) fn check_caller_values(
    rules: &Tables,
    effect: &Effect,
    args: &[f64],
) -> Result<(), EffectError> {
    let mut positions = effect.callers.iter().map(|caller| usize::from(caller.1));
    match positions.find(|&own| args[own].is_nan() && effect.args[own].is_required()) {
        Some(unset) => Err(EffectError::UnsetCallerValue {
            effect: rules.name(effect.index).into(),
            name: (*effect.args[unset].name).into(),
        }),
        None => Ok(()),
    }
}
