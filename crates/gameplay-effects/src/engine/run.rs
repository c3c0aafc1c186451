//! One call into the engine: finding actors, writing to them, and reporting what moves.

use alloc::vec::Vec;

use gameplay_stats::Stats;
use gameplay_stats::internals::{Bits, CellIndex, Drive, Observer};
use modifiers_strategy::StrategyState;

use super::admit::{Plan, Price};
use super::chain::Chain;
use super::dice::Dice;
use super::follow::Propagation;
use super::trace::Tracer;
use super::upstream::Copies;
use super::{Effects, State};
use crate::event::Log;
use crate::keys::{ActorKey, InstanceSlot, RecordSlot};
use crate::rules::{Effect, Tables};
use crate::{Actor, ActorId, EffectError, Event, EventKind, Host, Outcome};

/// Memory that calls borrow, and that means nothing between them.
pub(crate) struct Scratch<Id> {
    pub(super) chain: Chain<Id>,
    /// What the latest admission has worked out.
    pub(super) plan: Plan,
    pub(super) price: Price,
    pub(super) copies: Copies,
    pub(super) propagation: Propagation,
    /// Actors, other than the one being written to, that may have stale cells.
    pub(super) unsettled: Vec<RecordSlot>,
    /// Actors that were seen with a tag that interrupts their cast.
    pub(crate) interrupted: Vec<RecordSlot>,
    /// The order and slot of the instances that are due now.
    pub(super) due: Vec<(u64, InstanceSlot)>,
    /// Some instances under a key to sort them by, for a step that runs no other.
    pub(super) sorted: Vec<(u64, InstanceSlot)>,
    /// The same for a step that does.
    pub(super) listed: Vec<(u64, InstanceSlot)>,
    pub(super) tags: Bits,
    pub(super) states: StrategyState,
}

impl<Id> Scratch<Id> {
    pub(super) fn new() -> Self {
        let (plan, price, copies, propagation, unsettled, interrupted) = Default::default();
        let (due, sorted, listed, tags, states) = Default::default();
        let chain = Chain::new();
        Self {
            chain,
            plan,
            price,
            copies,
            propagation,
            unsettled,
            interrupted,
            due,
            sorted,
            listed,
            tags,
            states,
        }
    }
}

/// The effect that is acting and who applied it, as events will say.
#[derive(Clone, Copy)]
pub(super) struct Cause<'a> {
    pub(super) effect: Option<&'a Effect>,
    pub(super) source: ActorKey,
}

impl<'a> Cause<'a> {
    pub(super) const GAME: Self = Self { effect: None, source: ActorKey::NONE };

    #[inline]
    pub(super) fn new(effect: &'a Effect, source: ActorKey) -> Self {
        Self { effect: Some(effect), source }
    }
}

/// The engine and the host, borrowed for one call that writes.
pub(crate) struct Run<'a, H: Host + ?Sized> {
    pub(super) rules: &'a Tables,
    pub(crate) state: &'a mut State<H::Id>,
    pub(super) log: &'a mut Log<H::Id>,
    pub(super) scratch: &'a mut Scratch<H::Id>,
    pub(super) dice: &'a mut Dice,
    pub(super) tracer: &'a mut Tracer<H::Id>,
    pub(super) host: &'a mut H,
    pub(super) cause: Cause<'a>,
    /// Whether the tags of the actor being written to must be worked out again.
    pub(super) retag: bool,
    /// The same for its states.
    pub(super) restate: bool,
    /// What the latest application did, unless it was an instant one that was accepted.
    pub(super) outcome: Outcome,
}

impl<Id: ActorId> Effects<Id> {
    #[inline]
    pub(crate) fn run<'a, H: Host<Id = Id> + ?Sized>(&'a mut self, host: &'a mut H) -> Run<'a, H> {
        let Self { rules, state, log, scratch, dice, tracer, .. } = self;
        state.restamp();
        if scratch.chain.is_busy() {
            // The host panicked in the last call.
            scratch.chain.clear();
        }
        let (rules, cause, retag, restate) = (&*rules.0, Cause::GAME, false, false);
        Run {
            rules,
            state,
            log,
            scratch,
            dice,
            tracer,
            host,
            cause,
            retag,
            restate,
            outcome: Outcome::Instant,
        }
    }
}

impl<'a, H: Host + ?Sized> Run<'a, H> {
    /// The key of the actor that the host has under an id. The engine meets it if it is new.
    #[inline(always)]
    pub(crate) fn track(&mut self, id: H::Id) -> Result<ActorKey, EffectError> {
        let actor =
            self.host.actor(id).ok_or_else(|| EffectError::about(id, EffectError::NoActor))?;
        let record = self.state.record_of(self.rules, id, &actor)?;
        let (key, is_current) = (actor.key, record.map(|own| own.actor_stamp == actor.stamp));
        drop(actor);
        match is_current {
            Some(true) => {}
            Some(false) => self.repair(key.slot),
            None => return self.meet(id),
        }
        Ok(key)
    }

    /// Whether the host still has an actor, which is then ready to be written to.
    #[inline(always)]
    pub(super) fn reach(&mut self, key: ActorKey) -> bool {
        let Some(stamp) = self.state.actor(self.host, key).map(|actor| actor.stamp) else {
            return false;
        };
        if stamp != self.state.records[key.slot].actor_stamp {
            self.repair(key.slot);
        }
        true
    }

    #[cold]
    fn meet(&mut self, id: H::Id) -> Result<ActorKey, EffectError> {
        if let Some(predecessor) = self.state.find(id) {
            self.let_go(predecessor);
        }
        let key = self.host.with_actor_mut(id, |actor| self.state.add_record(id, Some(actor)));
        key.ok_or_else(|| EffectError::about(id, EffectError::NoActor))
    }

    /// Gives an old copy of an actor the effects that the actor has now, in place of those it had.
    #[cold]
    fn repair(&mut self, slot: RecordSlot) {
        let (record, instances) = (&self.state.records[slot], &self.state.instances);
        self.host.with_actor_mut(record.id, |actor| {
            actor.stamp = record.actor_stamp;
            actor.stats.detach_all();
            record
                .instances
                .iter()
                .for_each(|&own| actor.stats.reserve_owner(instances[own].owner));
            self.restate |= actor.states.is_some();
        });
        self.host.changed(record.id);
        self.attach_all(slot);
        self.settle(slot);
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, target: RecordSlot, cause: Cause<'_>, kind: EventKind) {
        self.log.push(kind, |kind| event(self.state, target, cause, kind));
    }

    /// Reports something about an instance.
    #[inline(always)]
    pub(super) fn emit_about(&mut self, slot: InstanceSlot, kind: EventKind) {
        self.log.push(kind, |kind| {
            let instance = &self.state.instances[slot];
            let cause = Cause::new(self.rules.effect(instance.effect), instance.source);
            event(self.state, instance.target, cause, kind)
        });
    }

    /// Brings an actor up to date after writes, and all who follow it.
    #[inline]
    pub(super) fn settle(&mut self, record: RecordSlot) {
        if self.retag || self.restate {
            self.reconcile(record);
        }
        if self.scratch.unsettled.is_empty() {
            self.write(record, |_, _| ());
        } else {
            self.scratch.unsettled.push(record);
            self.settle_together();
        }
    }

    /// Writes to an actor's stats, and settles them.
    #[inline(always)]
    pub(super) fn write<R>(
        &mut self,
        record: RecordSlot,
        write: impl FnOnce(&mut Stats, &mut Reporter<'_, H::Id>) -> R,
    ) -> Option<R> {
        let followed = self.state.records[record].is_followed();
        let result = self.lend(record, |actor, reporter| {
            let result = write(&mut actor.stats, reporter);
            if !followed {
                reporter.settle(&mut actor.stats);
            }
            result
        });
        if followed {
            self.scratch.unsettled.push(record);
            self.settle_together();
        }
        result
    }

    /// Lends an actor for writing, unless the host no longer has it as the engine left it, and
    /// tells the host if something moved. Every write to a known actor comes through here.
    #[inline(always)]
    pub(super) fn lend<R>(
        &mut self,
        slot: RecordSlot,
        write: impl FnOnce(&mut Actor, &mut Reporter<'_, H::Id>) -> R,
    ) -> Option<R> {
        let (stamp, record) = (self.state.records.stamp, &mut self.state.records[slot]);
        let expected = core::mem::replace(&mut record.actor_stamp, stamp);
        let (id, serial) = (record.id, record.serial);
        let (rules, state, log, cause) = (self.rules, &*self.state, &mut *self.log, self.cause);
        let mut reporter = Reporter { rules, state, log, record: slot, cause, moved: false };
        let result = self.host.with_actor_mut(id, |actor| {
            (actor.stamp == expected && actor.key.serial == serial).then(|| {
                actor.stamp = stamp;
                write(actor, &mut reporter)
            })
        })?;
        if reporter.moved {
            self.host.changed(id);
        }
        result
    }
}

#[inline]
fn event<Id: ActorId>(
    state: &State<Id>,
    target: RecordSlot,
    cause: Cause<'_>,
    kind: EventKind,
) -> Event<Id> {
    Event {
        time: state.now.into(),
        target: state.records[target].id,
        effect: cause.effect.map(|effect| effect.id),
        source: state.id_of(cause.source),
        kind,
    }
}

/// Turns what moves on one actor into events. It also lends the state to the write.
pub(super) struct Reporter<'a, Id> {
    rules: &'a Tables,
    pub(super) state: &'a State<Id>,
    log: &'a mut Log<Id>,
    record: RecordSlot,
    cause: Cause<'a>,
    /// Whether the host must hear of a change.
    pub(super) moved: bool,
}

impl<Id: ActorId> Reporter<'_, Id> {
    /// A copy for a call that is not inlined, which lets this one stay in registers.
    #[inline(always)]
    fn fork(&mut self) -> Reporter<'_, Id> {
        Reporter { log: self.log, moved: false, ..*self }
    }

    #[inline(always)]
    fn settle(&mut self, stats: &mut Stats) {
        if stats.first_stale().is_some() {
            let mut fork = self.fork();
            stats.settle(&mut fork);
            self.moved |= fork.moved;
        }
    }

    #[cold]
    fn report_not_finite(&mut self, cell: CellIndex) {
        let stats = &self.rules.stats;
        self.emit(EventKind::NotFinite(stats.stat_id(stats.stat_of(cell))));
    }

    #[inline(always)]
    fn emit(&mut self, kind: EventKind) {
        self.log.push(kind, |kind| event(self.state, self.record, self.cause, kind));
    }

    #[inline(never)]
    fn report(&mut self, cell: CellIndex, from: f64, to: f64) {
        let stats = &self.rules.stats;
        if cell.0 < stats.stat_names().count() {
            let stat = stats.stat_id(cell);
            self.emit(EventKind::StatChanged { stat, from, to });
            if to == 0.0 && stats.is_pool(cell) {
                self.emit(EventKind::PoolEmptied(stat));
            }
        }
    }
}

impl<Id: ActorId> Observer for Reporter<'_, Id> {
    #[inline(always)]
    fn moved(&mut self, cell: CellIndex, from: f64, to: f64) {
        self.moved = true;
        if self.log.limit > 0 {
            self.fork().report(cell, from, to);
        }
    }

    #[inline(always)]
    fn not_finite(&mut self, cell: CellIndex) {
        self.fork().report_not_finite(cell);
    }
}
