//! Builds a game from saved actors, apart from the running one.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use gameplay_stats::internals::{Drive, normalized};
use gameplay_stats::{Dropped, NameKind, Stats};

use super::LoadReport;
use super::format::Member;
use super::v1::{Captured, SavedEffect, SavedTimer};
use super::v2::{SavedCast, SavedPhase};
use crate::engine::{Casting, Clocks, Instance, Reader, Stream, capture};
use crate::keys::ActorKey;
use crate::rules::{Arg, Effect, Span};
use crate::time::Nanos;
use crate::{Actor, ActorId, CastPhase, Effects, InstanceId, Rules};

/// Valid saved actors, and the rules to restore them under.
pub(super) struct Restore<'a, Id> {
    pub(super) rules: &'a Rules,
    pub(super) now: Nanos,
    pub(super) next_order: u64,
    pub(super) seed: u64,
    /// In the order by which effects name their sources.
    pub(super) members: Vec<Member<'a, Id>>,
}

pub(super) struct Restored<Id> {
    pub(super) effects: Effects<Id>,
    pub(super) actors: BTreeMap<Id, Actor>,
    pub(super) report: LoadReport,
    /// One for each member.
    keys: Vec<ActorKey>,
    /// Whether the rules read something that the save does not hold.
    incomplete: bool,
}

/// The actors as a first attempt left them.
type Trial<'a, Id> = Option<&'a BTreeMap<Id, Actor>>;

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

    fn attempt(&self, trial: Trial<'_, Id>) -> Restored<Id> {
        let mut effects = Effects::new(self.rules);
        let state = &mut effects.state;
        (state.now, state.next_order, state.seed) = (self.now, self.next_order, self.seed);
        effects.set_event_limit(0);
        let (actors, report, incomplete) = Default::default();
        let keys = vec![ActorKey::NONE; self.members.len()];
        let mut game = Restored { effects, actors, report, keys, incomplete };
        // An id has one record. An actor that has replaced a departed one, and holds nothing, has
        // none until the engine meets it.
        let mut turns: Vec<_> = self.members.iter().enumerate().collect();
        turns.sort_by_key(|(_, own)| match own.actor {
            Some(_)
                if own.effects.is_empty()
                    && own.cooldowns.is_empty()
                    && own.combat.cast.is_none() =>
            {
                2
            }
            Some(_) => 0,
            None => 1,
        });
        for (index, member) in turns {
            game.keys[index] = self.member(&mut game, member);
        }
        let recorded = self.members.iter().zip(game.keys.clone());
        let recorded: Vec<_> = recorded.filter(|(_, key)| *key != ActorKey::NONE).collect();
        for &(member, key) in &recorded {
            member
                .effects
                .iter()
                .for_each(|saved| self.instance(&mut game, member, key, saved, trial));
        }
        for &(member, key) in &recorded {
            if let Some(cast) = &member.combat.cast {
                self.cast(&mut game, member.id, key, cast, trial);
            }
        }
        let mut run = game.effects.run(&mut game.actors);
        for (_, key) in recorded.iter().filter(|(member, _)| member.actor.is_some()) {
            run.attach_all(key.slot);
            run.unsettle(key.slot);
        }
        run.settle_together();
        game
    }

    /// Restores a record with no effects, unless the id has one, and an actor with every cell stale.
    fn member(&self, game: &mut Restored<Id>, member: &Member<'_, Id>) -> ActorKey {
        let (id, state, dropped) = (member.id, &mut game.effects.state, &mut game.report.dropped);
        let mut actor = member.actor.map(|saved| {
            let actor = Actor::untouched(saved.stats.restore(self.rules.stats(), dropped));
            saved.states.iter().fold(actor, |actor, states| actor.with_states(states.clone()))
        });
        let key = state.find(id).is_none().then(|| state.add_record(id, actor.as_mut()));
        if let Some(mut actor) = actor {
            if key.is_none() {
                actor.stats.settle(&mut ());
            }
            game.actors.insert(id, actor);
        }
        let Some(key) = key else { return ActorKey::NONE };
        let record = &mut state.records[key.slot];
        for (name, left) in member.cooldowns.iter().chain(&member.combat.recharges) {
            match self.rules.0.cooldowns.find(name) {
                Some(cooldown) => record.cooldowns.insert(cooldown, self.now + Nanos(*left)),
                None => dropped.push(Dropped::new(NameKind::Cooldown, name)),
            }
        }
        let stream = member
            .combat
            .stream
            .map(|(name, drawn)| Stream { name: name as u64, drawn: drawn as u64 });
        if stream.is_some_and(|stream| stream != Stream::of(id)) {
            record.extras_mut().stream = stream;
        }
        key
    }

    fn instance(
        &self,
        game: &mut Restored<Id>,
        member: &Member<'_, Id>,
        target: ActorKey,
        saved: &SavedEffect,
        trial: Trial<'_, Id>,
    ) {
        let rules = &*self.rules.0;
        let Some(effect) = rules.find(&saved.effect).filter(|effect| effect.traits.lasts) else {
            return game.report.dropped.push(Dropped::new(NameKind::Effect, &saved.effect));
        };
        let captures: Vec<_> =
            saved.captures.iter().map(|c| (c.0, normalized(&c.1), c.2)).collect();
        let value = |arg: &Arg| {
            let variant = member
                .combat
                .captures
                .iter()
                .find(|own| (own.0, own.1) == (saved.instance, arg.key));
            let first = || {
                captures.iter().find(|own| own.0 == Captured::from(arg.kind) && *own.1 == *arg.name)
            };
            variant.map(|own| own.2).or_else(|| Some(first()?.2))
        };
        let source_id = saved.source.map(|source| self.members[source as usize].id);
        let args = self.args(game, effect, effect.args.len(), value, (source_id, trial));
        let mut timer = |span: &Span, saved_timer: Option<SavedTimer>| {
            let length = match (span, saved_timer) {
                (Span::Fixed(Nanos::NEVER), _) => return (Nanos::NEVER, Nanos::NEVER),
                (Span::Fixed(length), _) => *length,
                (Span::Formula(..), Some(timer)) => Nanos(timer.length),
                (Span::Formula(amount, round), None) => {
                    game.incomplete = true;
                    let actor = |id: Option<Id>| trial?.get(&id?);
                    let (state, actors) =
                        (&game.effects.state, [actor(Some(member.id)), actor(source_id), None]);
                    let (level, args, tags) = (saved.level, &args[..], &effect.tags[..]);
                    let reader = Reader { rules, state, actors, level, args, tags, frames: None };
                    Nanos::span(reader.untraced(amount), *round).unwrap_or(Nanos::MAX_SPAN)
                }
            };
            (length, self.now + saved_timer.map_or(length, |timer| Nanos(timer.left)))
        };
        let (duration, expires) = timer(&effect.duration, saved.duration);
        let (period, next_tick) = timer(&effect.period, saved.period);
        let starts_now = saved.duration.is_none() && expires != Nanos::NEVER;
        let started = Nanos(self.now.0.wrapping_sub(if starts_now { 0 } else { saved.age }));
        let source = saved.source.map_or(ActorKey::NONE, |source| game.keys[source as usize]);

        let state = &mut game.effects.state;
        let slot = state.instances.claim(Instance::blank);
        state.instances[slot] = Instance {
            order: saved.order,
            id: InstanceId(saved.instance),
            owner: saved.place,
            target: target.slot,
            source,
            position: 0,
            effect: effect.index,
            stacks: saved.stacks,
            suspended: false,
            from_self: source == target,
            is_cast: false,
            level: saved.level,
            clocks: Clocks { started, duration, expires, period, next_tick },
            args: args.into(),
        };
        if effect.traits.follows {
            state.copy_live_values(slot, effect);
        }
        state.link(slot, effect);
    }

    /// Restores a cast, unless its effect has no such phase now, or it has lost its target or channel.
    fn cast(
        &self,
        game: &mut Restored<Id>,
        id: Id,
        caster: ActorKey,
        saved: &SavedCast,
        trial: Trial<'_, Id>,
    ) {
        let (rules, state) = (&*self.rules.0, &game.effects.state);
        // Only an effect that is still a channel is sure not to stack, and so to keep its source.
        let is_channel = matches!(saved.phase, SavedPhase::Channel { .. });
        let fits = |own: &&Effect| own.cast.as_ref().is_some_and(|it| it.channel || !is_channel);
        let Some(effect) = rules.find(&saved.effect).filter(fits) else {
            return game.report.dropped.push(Dropped::new(NameKind::Cast, &saved.effect));
        };
        let target = saved.target.map_or(ActorKey::NONE, |target| game.keys[target as usize]);
        let (phase, left, channel) = match (saved.phase, state.live(target)) {
            (SavedPhase::Recovery { left }, _) => (CastPhase::Recovery, Nanos(left), None),
            (_, None) => return,
            (SavedPhase::Windup { left }, _) => (CastPhase::Windup, Nanos(left), None),
            (SavedPhase::Channel { instance }, Some(target)) => {
                let Some(&slot) = target.instances.iter().find(|&&slot| {
                    let own = &state.instances[slot];
                    (own.id.0, own.effect, own.source) == (instance, effect.index, caster)
                }) else {
                    return;
                };
                (CastPhase::Channel, Nanos::NEVER, Some(slot))
            }
        };
        let value = |arg: &Arg| Some(saved.values.iter().find(|own| own.0 == arg.key)?.1);
        let args = self.args(game, effect, effect.own_args, value, (Some(id), trial));
        let (started, duration) =
            (Nanos(self.now.0.wrapping_sub(saved.age)), Nanos(saved.recovery));

        let state = &mut game.effects.state;
        let slot = state.instances.claim(Instance::blank);
        state.instances[slot] = Instance {
            order: saved.order,
            target: caster.slot,
            source: target,
            effect: effect.index,
            stacks: 1,
            is_cast: true,
            level: saved.level,
            clocks: Clocks { started, duration, ..Clocks::starting(self.now, left, Nanos::NEVER) },
            args: args.into(),
            ..Instance::blank()
        };
        state.schedule(slot, effect);
        if phase != CastPhase::Recovery {
            state.enlist(slot);
        }
        let inherited = saved.tags.iter().filter_map(|tag| rules.stats.tag_names().find(tag));
        let mut tags: Vec<_> =
            inherited.chain(effect.tags.iter().copied()).filter(|_| effect.inherits_tags).collect();
        tags.sort_unstable();
        tags.dedup();
        let extras = state.records[caster.slot].extras_mut();
        (extras.cast, extras.cast_tags) = (Some(Casting { slot, phase, channel }), tags);
    }

    /// An effect's arguments. Of the first `needed`, those that the save lacks are read from the
    /// source in a trial, or from a new actor if that is gone. Any other that it lacks is NaN.
    fn args(
        &self,
        game: &mut Restored<Id>,
        effect: &Effect,
        needed: usize,
        saved: impl Fn(&Arg) -> Option<f64>,
        (source, trial): (Option<Id>, Trial<'_, Id>),
    ) -> Vec<f64> {
        let mut args: Vec<_> =
            effect.args.iter().map(|arg| saved(arg).unwrap_or(f64::NAN)).collect();
        let mut lacks_source = false;
        for (position, arg) in effect.args.iter().enumerate().filter(|&(own, _)| args[own].is_nan())
        {
            lacks_source |= !arg.is_caller() && position < needed;
            if arg.is_required() {
                game.report
                    .unset
                    .push((self.rules.0.name(effect.index).into(), String::from(&*arg.name)));
            }
        }
        game.incomplete |= lacks_source;
        if let Some(trial) = trial.filter(|_| lacks_source) {
            let stand_in = Stats::new(self.rules.stats());
            let source = source.and_then(|id| trial.get(&id)).map_or(&stand_in, |own| &own.stats);
            capture(effect, source, &effect.tags, &mut args[..needed], |_, value| value.is_nan());
        }
        args
    }
}
