//! One call into the engine: finding actors, writing to them, and reporting what moves.

use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::time::Duration;

use gameplay_stats::Stats;
use gameplay_stats::internals::{Bits, Observer};
use modifiers_strategy::StrategyState;
use smallvec::SmallVec;

use super::{Effects, Key, Record, State};
use crate::event::Log;
use crate::rules::{Effect, Tables};
use crate::{Actor, ActorId, EffectError, EffectId, Event, EventKind, Host};

/// Inline at first, so that a question asked through `&Effects` need not allocate.
pub(super) type Numbers = SmallVec<[f64; 8]>;

/// Memory that calls borrow, and that means nothing between them.
#[derive(Default)]
pub(crate) struct Work {
    /// The arguments of the application or tick under way.
    pub(super) args: Numbers,
    /// Those of the effect whose triggers are under way.
    pub(super) inherited: Numbers,
    pub(super) triggers: VecDeque<u16>,
    pub(super) costs: Numbers,
    pub(super) cooldowns: SmallVec<[u64; 4]>,
    /// The order and slot of the instances that are due now.
    pub(super) due: Vec<(u64, u32)>,
    /// Some of one actor's instances, under a key to sort them by.
    pub(super) sorted: Vec<(u64, u32)>,
    /// The followed cells that have moved on the actor last written to, with their values.
    pub(super) moves: Vec<(u16, f64)>,
    /// Actors with stale cells, by the rank of the first and then by arrival.
    pub(super) stale: BinaryHeap<Reverse<(u16, u64, u32)>>,
    pub(super) arrivals: u64,
    /// The actors with followers that were written to.
    pub(super) touched: Vec<u32>,
    /// The records whose live values reach a source, and copies of their stats.
    pub(super) upstream: Vec<u32>,
    pub(super) copies: Vec<Stats>,
    pub(super) tags: Bits,
    pub(super) states: StrategyState,
}

/// The effect that is acting, and who applied it.
#[derive(Clone, Copy)]
pub(super) struct Cause {
    pub(super) effect: Option<EffectId>,
    pub(super) source: Key,
}

impl Cause {
    pub(super) const GAME: Self = Self { effect: None, source: Key::NONE };

    #[inline]
    pub(super) fn new(effect: &Effect, source: Key) -> Self {
        Self { effect: Some(effect.id), source }
    }
}

pub(crate) struct Run<'a, H: Host + ?Sized> {
    pub(super) rules: &'a Tables,
    pub(crate) state: &'a mut State<H::Id>,
    pub(super) log: &'a mut Log<H::Id>,
    pub(super) work: &'a mut Work,
    pub(super) host: &'a mut H,
    pub(super) cause: Cause,
    /// Whether the tags of the actor being written to must be worked out again.
    pub(super) retag: bool,
    /// The same for its states.
    pub(super) restate: bool,
}

impl<Id: ActorId> Effects<Id> {
    #[inline]
    pub(crate) fn run<'a, H: Host<Id = Id> + ?Sized>(&'a mut self, host: &'a mut H) -> Run<'a, H> {
        let Self { rules, state, log, work, .. } = self;
        let (cause, retag, restate) = (Cause::GAME, false, false);
        Run { rules: &rules.0, state, log, work, host, cause, retag, restate }
    }
}

/// Writes to a record's actor, unless the host no longer has it.
#[inline(always)]
pub(super) fn with_actor<H: Host + ?Sized, R>(
    host: &mut H,
    record: &Record<H::Id>,
    rules: &Tables,
    write: impl FnOnce(&mut Actor) -> R,
) -> Option<R> {
    host.with_actor_mut(record.id, |actor| record.is_about(actor, rules).then(|| write(actor)))?
}

impl<H: Host + ?Sized> Run<'_, H> {
    /// The record of an actor, which is made when the engine first meets it.
    #[inline(always)]
    pub(crate) fn track(&mut self, id: H::Id) -> Result<Key, EffectError> {
        let actor =
            self.host.actor(id).ok_or_else(|| EffectError::about(id, EffectError::NoActor))?;
        if self.state.record_of(self.rules, id, &actor)?.is_some() {
            return Ok(actor.key);
        }
        drop(actor);
        self.meet(id)
    }

    #[cold]
    fn meet(&mut self, id: H::Id) -> Result<Key, EffectError> {
        if let Some(predecessor) = self.state.find(id) {
            self.bury(predecessor);
        }
        let key = self.host.with_actor_mut(id, |actor| {
            actor.key = self.state.add_record(id);
            actor.key
        });
        key.ok_or_else(|| EffectError::about(id, EffectError::NoActor))
    }

    /// Whether the host still has a record's actor.
    #[inline]
    pub(super) fn is_present(&self, record: u32) -> bool {
        let record = &self.state.records[record];
        self.host.actor(record.id).is_some_and(|actor| record.is_about(&actor, self.rules))
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, target: u32, cause: Cause, kind: EventKind) {
        self.log.push(kind, |kind| event(self.state, target, cause, kind));
    }

    /// Reports something about an instance.
    #[inline(always)]
    pub(super) fn emit_about(&mut self, slot: u32, kind: EventKind) {
        self.log.push(kind, |kind| {
            let instance = &self.state.instances[slot];
            let cause = Cause::new(self.rules.effect(instance.effect), instance.source);
            event(self.state, instance.target, cause, kind)
        });
    }

    /// Brings an actor up to date after writes, and all who follow it.
    #[inline]
    pub(super) fn settle(&mut self, record: u32) {
        if self.retag || self.restate {
            self.reconcile(record);
        }
        self.write(record, |_, _| ());
    }

    /// Writes to an actor's stats, and settles them.
    #[inline(always)]
    pub(super) fn write<R>(
        &mut self,
        record: u32,
        write: impl FnOnce(&mut Stats, &mut Watch<'_, H::Id>) -> R,
    ) -> Option<R> {
        let followed = !self.state.records[record].followers.is_empty();
        let result = self.watch(record, |stats, watch| {
            let result = write(stats, watch);
            if !followed {
                stats.settle(watch);
            }
            result
        });
        if followed {
            self.spread(record);
        }
        result
    }

    /// Writes to an actor's stats, and tells the log and the host what moves.
    #[inline(always)]
    pub(super) fn watch<R>(
        &mut self,
        record: u32,
        write: impl FnOnce(&mut Stats, &mut Watch<'_, H::Id>) -> R,
    ) -> Option<R> {
        let own = &self.state.records[record];
        let mut watch = Watch {
            rules: self.rules,
            state: self.state,
            log: self.log,
            moves: Some(&mut self.work.moves).filter(|_| !own.followers.is_empty()),
            record,
            cause: self.cause,
            moved: false,
        };
        let result =
            with_actor(self.host, own, self.rules, |actor| write(&mut actor.stats, &mut watch))?;
        if watch.moved {
            self.host.changed(own.id);
        }
        Some(result)
    }
}

#[inline]
fn event<Id: ActorId>(state: &State<Id>, target: u32, cause: Cause, kind: EventKind) -> Event<Id> {
    Event {
        time: Duration::from_nanos(state.now),
        target: state.records[target].id,
        effect: cause.effect,
        source: state.id_of(cause.source),
        kind,
    }
}

/// Hears what moves on one actor.
pub(super) struct Watch<'a, Id> {
    rules: &'a Tables,
    state: &'a State<Id>,
    log: &'a mut Log<Id>,
    moves: Option<&'a mut Vec<(u16, f64)>>,
    record: u32,
    cause: Cause,
    moved: bool,
}

impl<Id: ActorId> Watch<'_, Id> {
    #[inline(always)]
    fn emit(&mut self, kind: EventKind) {
        self.log.push(kind, |kind| event(self.state, self.record, self.cause, kind));
    }

    #[inline(never)]
    fn report(&mut self, cell: u16, from: f64, to: f64) {
        let stats = &self.rules.stats;
        if cell < stats.stat_names().count() {
            let stat = stats.stat_id(cell);
            self.emit(EventKind::StatChanged { stat, from, to });
            if to == 0.0 && stats.is_pool(cell) {
                self.emit(EventKind::PoolEmptied(stat));
            }
        }
    }
}

impl<Id: ActorId> Observer for Watch<'_, Id> {
    #[inline]
    fn moved(&mut self, cell: u16, from: f64, to: f64) {
        self.moved = true;
        if self.log.limit > 0 {
            self.report(cell, from, to);
        }
        if let Some(moves) = &mut self.moves
            && self.rules.followed.contains(cell)
        {
            moves.push((cell, to));
        }
    }

    #[cold]
    fn not_finite(&mut self, cell: u16) {
        let stats = &self.rules.stats;
        self.emit(EventKind::NotFinite(stats.stat_id(stats.stat_of(cell))));
    }
}
