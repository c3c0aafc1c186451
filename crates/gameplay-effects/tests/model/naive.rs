//! The rules format as the manual states it, done the slow way: one list of instances, no timers,
//! and every value of every actor worked out again after every change.

use std::collections::{BTreeSet, VecDeque};

use crate::arithmetic::{Names, Term, modified, round, stacked};
use crate::random::{ACTORS, Step};
use crate::rules::*;

#[derive(Clone)]
pub(crate) struct Model<'a> {
    rules: &'a RuleSet,
    pub(crate) now: u64,
    pub(crate) actors: Vec<Actor>,
    /// In order of first application.
    pub(crate) instances: Vec<Instance>,
    applications: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Actor {
    pub(crate) values: Vec<f64>,
    pub(crate) bases: Vec<f64>,
    /// A pool's max and how full it is, once it has been filled.
    pub(crate) pools: Vec<Option<(f64, f64)>>,
    set_bases: Vec<Option<f64>>,
    offsets: Vec<f64>,
    own_tags: BTreeSet<&'static str>,
    gear: (u64, Vec<Modifier>),
}

/// Who applied an effect, and how.
#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) source: Option<usize>,
    pub(crate) level: f64,
    /// All of the source's values, as captured or frozen.
    captured: Vec<f64>,
}

#[derive(Clone)]
pub(crate) struct Instance {
    pub(crate) effect: usize,
    pub(crate) target: usize,
    pub(crate) origin: Origin,
    pub(crate) stacks: u16,
    pub(crate) expires: Option<u64>,
    pub(crate) next_tick: Option<u64>,
    last_applied: u64,
    duration: Option<u64>,
    period: Option<u64>,
}

/// Whether one of `tags` is one of `wanted`, or below it.
fn any_under(tags: &[&str], wanted: &[&str]) -> bool {
    let under = |tag: &str, top: &str| {
        tag.strip_prefix(top).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    tags.iter().any(|tag| wanted.iter().any(|top| under(tag, top)))
}

impl Actor {
    fn new(stats: usize) -> Self {
        let zeros = || vec![0.0; stats];
        let (pools, set_bases) = (vec![None; stats], vec![None; stats]);
        Self {
            values: zeros(),
            bases: zeros(),
            offsets: zeros(),
            pools,
            set_bases,
            ..Self::default()
        }
    }
}

impl<'a> Model<'a> {
    pub(crate) fn new(rules: &'a RuleSet) -> Self {
        let actors = vec![Actor::new(rules.stats.len()); ACTORS];
        let mut model = Self { rules, now: 0, actors, instances: Vec::new(), applications: 0 };
        model.recompute();
        model
    }

    pub(crate) fn reload(&mut self, rules: &'a RuleSet) {
        self.rules = rules;
        self.recompute();
    }

    /// Says of an application whether it was accepted.
    pub(crate) fn step(&mut self, step: &Step) -> Option<bool> {
        match *step {
            Step::Apply { effect, source, target, level } => {
                let origin = Origin { source: Some(source), level, captured: Vec::new() };
                let mut triggered = VecDeque::new();
                let accepted = self.apply(effect, target, origin.clone(), &mut triggered);
                self.apply_all(triggered, target, &origin);
                return Some(accepted);
            }
            Step::Advance { millis } => self.advance(self.now + millis * 1_000_000),
            Step::Remove { effect, source, target } => self.instances.retain(|on| {
                (on.effect, on.target) != (effect, target)
                    || source.is_some_and(|source| on.origin.source != Some(source))
            }),
            Step::SetBase { target, stat, value } => {
                self.actors[target].set_bases[stat] = Some(value);
                self.actors[target].offsets[stat] = 0.0;
            }
            Step::Change { target, stat, by } => self.shift(target, stat, by),
            Step::Equip { target, ref gear } => {
                self.applications += 1;
                self.actors[target].gear = (self.applications, gear.clone());
            }
            Step::SetTag { target, tag, on: true } => _ = self.actors[target].own_tags.insert(tag),
            Step::SetTag { target, tag, on: false } => _ = self.actors[target].own_tags.remove(tag),
            Step::Replace { target, .. } => {
                self.instances.retain(|on| on.target != target);
                for on in self.instances.iter_mut().filter(|on| on.origin.source == Some(target)) {
                    on.origin.source = None;
                    if self.rules.effects[on.effect].live {
                        on.origin.captured = self.actors[target].values.clone();
                    }
                }
                self.actors[target] = Actor::new(self.rules.stats.len());
            }
        }
        self.recompute();
        None
    }

    pub(crate) fn has_any(&self, actor: usize, wanted: &[&str]) -> bool {
        let grants = |on: &Instance| any_under(&self.effect(on).grants, wanted);
        self.actors[actor].own_tags.iter().any(|tag| any_under(&[tag], wanted))
            || self.on(actor).any(|on| grants(on) && !self.is_suspended(on))
    }

    pub(crate) fn is_suspended(&self, instance: &Instance) -> bool {
        let by = &self.effect(instance).suspended_by;
        !by.is_empty() && self.has_any(instance.target, by)
    }

    pub(crate) fn on(&self, actor: usize) -> impl Iterator<Item = &Instance> {
        self.instances.iter().filter(move |on| on.target == actor)
    }

    fn effect(&self, instance: &Instance) -> &'a Effect {
        &self.rules.effects[instance.effect]
    }

    fn names<'n>(&'n self, actor: usize, origin: &'n Origin, live: bool) -> Names<'n> {
        let Actor { values, bases, .. } = &self.actors[actor];
        let followed = origin.source.filter(|_| live).map(|source| &self.actors[source].values);
        Names {
            own: values,
            bases,
            source: followed.unwrap_or(&origin.captured),
            level: origin.level,
        }
    }

    /// A stat reads only earlier ones, on whichever actor, so one pass is one change of each max.
    fn recompute(&mut self) {
        for stat in 0..self.rules.stats.len() {
            (0..ACTORS).for_each(|actor| self.recompute_stat(actor, stat));
        }
    }

    fn recompute_stat(&mut self, actor: usize, stat: usize) {
        let own = &self.actors[actor];
        let names = Names { own: &own.values, bases: &own.bases, source: &[], level: 1.0 };
        match self.rules.stats[stat] {
            Stat::Attribute { ref base, ref min, ref max, round: rounding } => {
                let base = own.set_bases[stat].or(names.finite(base));
                let base = round(base.map_or(0.0, |base| base + own.offsets[stat]), rounding);
                let bound = |bound: &Option<_>, inward| {
                    Some(round(names.finite(bound.as_ref()?)?, rounding.and(Some(inward))))
                };
                let value = modified(base, &self.terms(actor, stat, &names), rounding);
                let value = bound(max, Round::Floor).map_or(value, |max| value.min(max));
                let value = bound(min, Round::Ceil).map_or(value, |min| value.max(min));
                (self.actors[actor].bases[stat], self.actors[actor].values[stat]) = (base, value);
            }
            Stat::Pool { ref max, on_max_change } => {
                let (max, old) = (names.finite(max).unwrap_or(0.0).max(0.0), own.values[stat]);
                let (value, ratio) = match (own.pools[stat], on_max_change) {
                    (None, _) => (max, 1.0),
                    (Some((old_max, _)), _) if old_max == max => return,
                    (Some((_, ratio)), OnMaxChange::KeepRatio) => (ratio * max, ratio),
                    (Some((old_max, ratio)), OnMaxChange::KeepMissing) if old > 0.0 => {
                        (max - (old_max - old), ratio)
                    }
                    (Some((_, ratio)), _) => (old, ratio),
                };
                self.actors[actor].values[stat] = value.clamp(0.0, max);
                self.actors[actor].pools[stat] = Some((max, ratio));
            }
        }
    }

    fn terms(&self, actor: usize, stat: usize, plain: &Names<'_>) -> Vec<Term<'_>> {
        let mut terms = Vec::new();
        let mut add = |modifiers, applied, stacks, names: &Names<'_>| {
            for (place, modifier) in <[Modifier]>::iter(modifiers).enumerate() {
                if modifier.stat == stat
                    && let Some(value) = names.finite(&modifier.value)
                {
                    let value = stacked(modifier.op, value, stacks);
                    terms.push(Term { modifier, value, order: (applied, place) });
                }
            }
        };
        let (equipped, gear) = &self.actors[actor].gear;
        add(gear, *equipped, 1, plain);
        for on in self.on(actor).filter(|on| !self.is_suspended(on)) {
            let Effect { modifiers, live, .. } = self.effect(on);
            add(modifiers, on.last_applied, on.stacks, &self.names(actor, &on.origin, *live));
        }
        terms
    }

    fn shift(&mut self, actor: usize, stat: usize, by: f64) {
        let actor = &mut self.actors[actor];
        if let Some((max, ratio)) = &mut actor.pools[stat] {
            let (wanted, slack) = (actor.values[stat] + by, (1e-9 * *max).min(1e-4));
            actor.values[stat] = match wanted {
                _ if by < 0.0 && wanted <= slack => 0.0,
                _ if by > 0.0 && wanted >= *max - slack => *max,
                _ => wanted,
            };
            if *max > 0.0 {
                *ratio = actor.values[stat] / *max;
            }
        } else {
            actor.offsets[stat] += by;
        }
    }

    fn make_changes(&mut self, effect: &Effect, target: usize, origin: &Origin, times: u16) {
        for (stat, by) in (0..times).flat_map(|_| &effect.changes) {
            if let Some(by) = self.names(target, origin, effect.live).finite(by) {
                self.shift(target, *stat, by);
                self.recompute();
            }
        }
    }

    fn apply_all(&mut self, mut effects: VecDeque<usize>, target: usize, origin: &Origin) {
        while let Some(effect) = effects.pop_front() {
            self.apply(effect, target, origin.clone(), &mut effects);
        }
    }

    fn apply(
        &mut self,
        index: usize,
        target: usize,
        mut origin: Origin,
        triggered: &mut VecDeque<usize>,
    ) -> bool {
        let (rules, now, effect) = (self.rules, self.now, &self.rules.effects[index]);
        let resists = |on: &Instance| any_under(&effect.tags, &self.effect(on).immune_to);
        if !effect.requires.iter().all(|tag| self.has_any(target, &[tag]))
            || self.has_any(target, &effect.blocked_by)
            || self.on(target).any(|on| resists(on) && !self.is_suspended(on))
        {
            return false;
        }

        let mut rest = self.instances.clone();
        rest.retain(|on| {
            on.target != target || !any_under(&rules.effects[on.effect].tags, &effect.removes)
        });
        let joins = effect.stacking.and_then(|stacking| {
            let same_source =
                |on: &Instance| origin.source.is_some() && on.origin.source == origin.source;
            let place = rest.iter().position(|on| {
                (on.effect, on.target) == (index, target)
                    && (!stacking.by_source || same_source(on))
            })?;
            Some((place, stacking, rest[place].stacks == stacking.limit))
        });
        if joins.is_some_and(|(_, stacking, full)| full && stacking.overflow == Overflow::Refuse) {
            return false;
        }

        if let Some(source) = origin.source {
            let mut without = Self { instances: rest.clone(), ..self.clone() };
            joins.inspect(|&(place, ..)| _ = without.instances.remove(place));
            without.recompute();
            origin.captured = without.actors.swap_remove(source).values;
        }
        let names = self.names(target, &origin, false);
        let nanos = |time: &Option<Formula>, whole: fn(f64) -> f64| {
            time.as_ref().map(|time| whole(names.finite(time).unwrap_or(0.0) * 1e9) as u64)
        };
        let duration = nanos(&effect.duration, f64::round);
        let period = nanos(&effect.period, f64::floor);
        if duration == Some(0) || period == Some(0) {
            return false;
        }

        self.instances = rest;
        self.applications += 1;
        let new = Instance {
            effect: index,
            target,
            origin: origin.clone(),
            stacks: 1,
            expires: duration.map(|duration| now + duration),
            next_tick: period.map(|period| now + period),
            last_applied: self.applications,
            duration,
            period,
        };
        if let Some((place, stacking, full)) = joins {
            triggered.extend(if full { &effect.on_overflow[..] } else { &[] });
            if full && stacking.overflow == Overflow::Consume {
                self.instances.remove(place);
            } else {
                self.instances[place] = self.instances[place].joined(new.clone(), stacking, now);
            }
        } else if effect.lasts() {
            self.instances.push(new.clone());
        }
        self.recompute();
        if period.is_none() || effect.tick_on_apply && joins.is_none() && !self.is_suspended(&new) {
            self.make_changes(effect, target, &origin, 1);
        }
        true
    }

    fn advance(&mut self, end: u64) {
        let times = |on: &Instance| [on.expires, on.next_tick].into_iter().flatten();
        while let Some(now) = self.instances.iter().flat_map(times).min().filter(|&t| t <= end) {
            self.now = now;
            while let Some(on) = self.instances.iter_mut().find(|on| on.next_tick == Some(now)) {
                on.next_tick = on.period.map(|period| now + period);
                let on = on.clone();
                if !self.is_suspended(&on) {
                    self.make_changes(self.effect(&on), on.target, &on.origin, on.stacks);
                }
            }
            while let Some(place) = self.instances.iter().position(|on| on.expires == Some(now)) {
                self.expire(place);
            }
        }
        self.now = end;
    }

    fn expire(&mut self, place: usize) {
        let effect = self.effect(&self.instances[place]);
        let on = &mut self.instances[place];
        if on.stacks > 1 && effect.stacking.is_some_and(|stacking| stacking.one_stack) {
            on.stacks -= 1;
            on.expires = on.duration.map(|duration| self.now + duration);
            self.recompute();
        } else {
            let on = self.instances.remove(place);
            self.recompute();
            self.apply_all(effect.on_expiry.clone().into(), on.target, &on.origin);
        }
    }
}

impl Instance {
    /// This instance after a further application, which by itself would have started `new`.
    fn joined(&self, new: Self, stacking: Stacking, now: u64) -> Self {
        let expires = self.expires.zip(new.duration).map(|(expires, duration)| {
            let left = expires - now;
            now + match stacking.refresh {
                Refresh::Reset => duration,
                Refresh::Keep => left,
                Refresh::Extend => duration + left,
                Refresh::Carry(share) => {
                    duration + left.min((share * duration as f64).round() as u64)
                }
            }
        });
        let next_tick = if stacking.reset_period { new.next_tick } else { self.next_tick };
        let stacks = (self.stacks + 1).min(stacking.limit);
        Self { stacks, expires, next_tick, ..new }
    }
}
