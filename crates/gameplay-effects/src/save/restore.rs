//! Builds a game from saved actors, apart from the running one.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use gameplay_stats::internals::{Inputs, normalized};
use gameplay_stats::{Dropped, NameKind, Stats};

use super::LoadReport;
use super::format::{Captured, Departed, SavedActor, SavedEffect, SavedTimer};
use crate::engine::{Clocks, Instance, Key, State, capture};
use crate::rules::{ArgKind, Effect, Span};
use crate::time::{MAX_SPAN, NEVER};
use crate::{Actor, ActorId, Effects, InstanceId, Rules};

/// Valid saved actors, and the rules to restore them under.
pub(super) struct Restore<'a, Id> {
    pub(super) rules: &'a Rules,
    pub(super) now: u64,
    pub(super) next_order: u64,
    /// In the order by which effects name their sources.
    pub(super) members: Vec<(Id, Member<'a, Id>)>,
}

pub(super) enum Member<'a, Id> {
    Actor(&'a SavedActor),
    Departed(&'a Departed<Id>),
}

impl<Id> Member<'_, Id> {
    /// Its effects and cooldowns.
    fn held(&self) -> (&[SavedEffect], &[(String, u64)]) {
        match self {
            Self::Actor(own) => (&own.effects, &own.cooldowns),
            Self::Departed(own) => (&own.effects, &own.cooldowns),
        }
    }
}

pub(super) struct Restored<Id> {
    pub(super) effects: Effects<Id>,
    pub(super) actors: BTreeMap<Id, Actor>,
    pub(super) report: LoadReport,
    /// Whether the rules read something that the save does not hold.
    incomplete: bool,
}

impl<Id: ActorId> Restore<'_, Id> {
    pub(super) fn run(&self) -> Restored<Id> {
        // What changed rules newly read comes from a trial, so that pools meet only the final max.
        let mut game = self.attempt(None);
        if game.incomplete {
            game = self.attempt(Some(&game.actors));
        }
        game.report.dropped.sort_unstable();
        game.report.dropped.dedup();
        game.report.unset.sort_unstable();
        game.report.unset.dedup();
        game
    }

    fn attempt(&self, trial: Option<&BTreeMap<Id, Actor>>) -> Restored<Id> {
        let mut effects = Effects::new(self.rules);
        effects.state = State::new(self.now, self.next_order);
        effects.set_event_limit(0);
        let (actors, report, incomplete) = Default::default();
        let mut game = Restored { effects, actors, report, incomplete };
        // An id has one record. An actor that has replaced a departed one, and holds nothing, has
        // none until the engine meets it.
        let mut keys = vec![Key::NONE; self.members.len()];
        let mut turns: Vec<_> = self.members.iter().zip(&mut keys).collect();
        turns.sort_by_key(|((_, member), _)| match member {
            Member::Actor(own) if own.effects.is_empty() && own.cooldowns.is_empty() => 2,
            Member::Actor(_) => 0,
            Member::Departed(_) => 1,
        });
        for ((id, member), key) in turns {
            *key = self.member(&mut game, *id, member);
        }
        for ((id, member), key) in self.members.iter().zip(&keys).filter(|it| *it.1 != Key::NONE) {
            for effect in member.held().0 {
                self.instance(&mut game, effect, (*id, *key), &keys, trial);
            }
            let mut run = game.effects.run(&mut game.actors);
            for index in 0..run.state.records[key.slot].instances.len() {
                run.install(run.state.records[key.slot].instances[index]);
            }
            if let Member::Actor(_) = member {
                run.reconcile(key.slot);
                run.enqueue(key.slot);
            }
        }
        game.effects.run(&mut game.actors).settle_enqueued();
        game
    }

    /// Restores a record with no effects, unless the id has one, and an actor with every cell stale.
    fn member(&self, game: &mut Restored<Id>, id: Id, member: &Member<'_, Id>) -> Key {
        let (state, dropped) = (&mut game.effects.state, &mut game.report.dropped);
        let key = if state.find(id).is_none() { state.add_record(id) } else { Key::NONE };
        for (name, left) in member.held().1.iter().filter(|_| key != Key::NONE) {
            match self.rules.0.cooldowns.find(name) {
                Some(cooldown) => state.records[key.slot].set_cooldown(cooldown, self.now + left),
                None => dropped.push(Dropped::new(NameKind::Cooldown, name)),
            }
        }
        if let Member::Actor(saved) = member {
            let mut actor = Actor::untouched(saved.stats.restore(self.rules.stats(), dropped));
            if let Some(states) = &saved.states {
                actor = actor.with_states(states.clone());
            }
            if key == Key::NONE {
                actor.stats.settle(&mut ());
            }
            game.actors.insert(id, Actor { key, ..actor });
        }
        key
    }

    fn instance(
        &self,
        game: &mut Restored<Id>,
        saved: &SavedEffect,
        (id, target): (Id, Key),
        keys: &[Key],
        trial: Option<&BTreeMap<Id, Actor>>,
    ) {
        let rules = &self.rules.0;
        let Some(index) = rules.names.find(&saved.effect).filter(|&i| rules.effect(i).lasts) else {
            return game.report.dropped.push(Dropped::new(NameKind::Effect, &saved.effect));
        };
        let effect = rules.effect(index);
        let mut args = saved_args(effect, saved, game);
        if let Some(trial) = trial.filter(|_| args.iter().any(|arg| arg.is_nan())) {
            let source =
                saved.source.and_then(|source| trial.get(&self.members[source as usize].0));
            let stand_in = Stats::new(self.rules.stats());
            let source = source.map_or(&stand_in, |actor| &actor.stats);
            capture(effect, source, &mut args, |(_, value)| value.is_nan());
        }
        let inputs = Inputs { level: saved.level, args: &args, ..Inputs::NONE };
        let mut timer = |span: &Option<Span>, saved: Option<SavedTimer>| {
            let length = match (span.as_ref(), saved) {
                (None, _) => return (NEVER, NEVER),
                (Some(Span::Fixed(length)), _) => *length,
                (Some(Span::Formula(..)), Some(saved)) => saved.length,
                (Some(span), None) => {
                    game.incomplete = true;
                    let target = trial.and_then(|trial| trial.get(&id));
                    let length = target.and_then(|own| span.evaluate(&inputs, |c| own.value(c)));
                    length.unwrap_or(MAX_SPAN)
                }
            };
            (length, self.now + saved.map_or(length, |saved| saved.left))
        };
        let (duration, expires) = timer(&effect.duration, saved.duration);
        let (period, next_tick) = timer(&effect.period, saved.period);
        let starts_now = saved.duration.is_none() && expires != NEVER;
        let started = self.now.wrapping_sub(if starts_now { 0 } else { saved.age });
        let source = saved.source.map_or(Key::NONE, |source| keys[source as usize]);

        let state = &mut game.effects.state;
        let slot = state.instances.claim(Instance::blank);
        state.records[target.slot].instances.push(slot);
        state.instances[slot] = Instance {
            order: saved.order,
            id: InstanceId(saved.instance),
            owner: saved.place,
            target: target.slot,
            source,
            effect: index,
            stacks: saved.stacks,
            suspended: false,
            from_self: source == target,
            level: saved.level,
            clocks: Clocks { started, duration, expires, period, next_tick },
            args: args.into(),
        };
    }
}

/// An effect's arguments, with NaN for those that the save does not hold.
fn saved_args<Id>(effect: &Effect, saved: &SavedEffect, game: &mut Restored<Id>) -> Vec<f64> {
    let captures: Vec<_> = saved.captures.iter().map(|c| (c.0, normalized(&c.1), c.2)).collect();
    let args = effect.args.iter().map(|arg| {
        let kind = Captured::from(arg.kind);
        let found = captures.iter().find(|own| own.0 == kind && *own.1 == *arg.name);
        match (found, arg.kind) {
            (Some(found), _) => return found.2,
            (None, ArgKind::Caller) => {
                game.report.unset.push((saved.effect.clone(), String::from(&*arg.name)));
            }
            (None, _) => game.incomplete = true,
        }
        f64::NAN
    });
    args.collect()
}
