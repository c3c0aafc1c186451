//! Casts: the windup, the release, the channel and the recovery, and their interruption.

use core::mem;
use core::time::Duration;

use gameplay_stats::internals::Drive;

use super::Effects;
use super::chain::{Frame, FrameIndex, Step, Tags, Task};
use super::instance::{Clocks, Instance};
use super::record::Casting;
use super::run::{Cause, Run};
use crate::keys::{ActorKey, InstanceSlot, RecordSlot};
use crate::rules::{Cast, Effect, On};
use crate::time::Nanos;
use crate::{
    ActorId, CastEnd, CastPhase, EffectError, EffectId, EndReason, EventKind, Host, Outcome,
    TraceKind,
};

/// The cast that an actor is in, as a cast bar shows it. See [`Effects::cast`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveCast<Id> {
    /// The effect that is being cast.
    pub effect: EffectId,
    /// The actor that it is aimed at, unless they have gone in its recovery.
    pub target: Option<Id>,
    /// How far it has come.
    pub phase: CastPhase,
    /// The time since this phase began.
    pub elapsed: Duration,
    /// The time until this phase ends, unless it is a channel with no duration.
    pub left: Option<Duration>,
}

impl<Id: ActorId> Effects<Id> {
    /// The cast that an actor is in, if any.
    pub fn cast(&self, actor: Id) -> Option<ActiveCast<Id>> {
        let (state, cast) = (&self.state, self.state.record(actor)?.cast()?);
        let instance = &state.instances[cast.slot];
        Some(ActiveCast {
            effect: self.rules.0.effect(instance.effect).id,
            target: state.id_of(instance.source),
            phase: cast.phase,
            elapsed: instance.clocks.age(state.now).into(),
            left: state.instances[cast.channel.unwrap_or(cast.slot)]
                .clocks
                .left(state.now)
                .map(Into::into),
        })
    }

    /// Interrupts an actor's cast, and says whether there was one. It is over with no recovery, and
    /// its `Interrupt` triggers fire unless it was in recovery.
    ///
    /// # Errors
    /// If the actor is unknown, or those triggers run into a limit, as in [`apply`](Self::apply).
    pub fn interrupt<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
    ) -> Result<bool, EffectError> {
        let mut run = self.run(host);
        let caster = run.track(actor)?.slot;
        let was_casting = run.state.records[caster].cast().is_some();
        run.interrupt(caster, 0);
        run.finish().map(|()| was_casting)
    }
}

impl<'a, H: Host + ?Sized> Run<'a, H> {
    #[inline(never)]
    pub(super) fn begin_cast(&mut self, frame: &Frame, effect: &'a Effect, cast: &Cast) -> bool {
        self.cause = Cause::new(effect, frame.source);
        if !self.admit(frame, effect, false) {
            return false;
        }
        let (caster, now) = (frame.source.slot, self.state.now);
        let (windup, recovery) = (self.scratch.price.windup, self.scratch.price.recovery);
        self.start_shared_cooldowns(effect, caster);

        let slot =
            self.claim(&Frame { target: frame.source, source: frame.target, ..*frame }, effect);
        let instance = &mut self.state.instances[slot];
        instance.is_cast = true;
        instance.clocks =
            Clocks { duration: recovery, ..Clocks::starting(now, windup, Nanos::NEVER) };
        let order = instance.order;
        self.state.enlist(slot);
        self.state.schedule(slot, effect);
        let extras = self.state.records[caster].extras_mut();
        extras.cast = Some(Casting { slot, phase: CastPhase::Windup, channel: None });
        extras.cast_tags.clear();
        if effect.inherits_tags {
            extras.cast_tags.extend(frame.tags.get(self.rules, &self.scratch.chain.tags));
        }
        self.emit(caster, self.cause, EventKind::CastBegan { windup: windup.into() });
        self.regrant(caster, cast);
        self.settle_together();

        let chain = &mut self.scratch.chain;
        let index = chain.keep(frame);
        if windup == Nanos::ZERO {
            chain.tasks.push(Task::Release { frame: index, order });
        }
        self.check_casts_next(frame.depth);
        self.add_triggers_rarely(index, On::Begin, None);
        self.outcome = Outcome::Casting;
        true
    }

    /// The caster of the cast that began with this frame and order, if that is still to be released now.
    pub(super) fn waiting_caster(&self, began: FrameIndex, order: u64) -> Option<RecordSlot> {
        let caster = self.scratch.chain.at(began).source;
        let instance = self.state.still((order, self.state.live(caster)?.cast()?.slot))?;
        (instance.clocks.expires == self.state.now).then_some(caster.slot)
    }

    pub(super) fn release_at_once(&mut self, began: FrameIndex, order: u64) -> Step {
        let Some(caster) = self.waiting_caster(began, order) else { return Ok(()) };
        let Frame { parent, application, origin, depth, queued, .. } =
            *self.scratch.chain.at(began);
        self.release(caster, |frame| Frame { parent, application, origin, depth, queued, ..frame })
    }

    /// Ends an actor's windup, and makes the application. `place` gives that its place in a chain.
    pub(super) fn release(
        &mut self,
        caster: RecordSlot,
        place: impl FnOnce(Frame) -> Frame,
    ) -> Step {
        let Some(frame) = self.frame_of_cast(caster) else { return Ok(()) };
        let mut frame = place(Frame { captured: false, ..frame });
        self.trace(&frame, 0, || TraceKind::Release);
        let effect = self.rules.effect(frame.effect);
        let accepted = self.make(&mut frame, effect, true);
        if accepted != Ok(true) {
            self.finish_cast(caster, CastEnd::Refused);
            self.settle_together();
        }
        accepted.map(drop)
    }

    /// A frame with a copy of the application that an actor is casting.
    fn frame_of_cast(&mut self, caster: RecordSlot) -> Option<Frame> {
        let frame = self.frame_of(self.state.records[caster].cast()?.slot);
        let (target, source, instance) = (frame.source, frame.target, Instance::NO_SLOT);
        let mut frame = Frame { target, source, instance, source_seen: true, ..frame };
        let tags = &self.state.records[caster].extras().cast_tags;
        if !tags.is_empty() {
            frame.tags = Tags::Mixed(tags.len() as u16, frame.tags_kept);
            self.scratch.chain.tags.extend_from_slice(tags);
        }
        Some(frame)
    }

    /// Takes a cast whose release was accepted into its channel or its recovery.
    #[inline(never)]
    pub(super) fn move_cast_on(&mut self, frame: &Frame, effect: &Effect) {
        let caster = frame.source.slot;
        self.emit(caster, self.cause, EventKind::CastReleased);
        if !effect.cast.as_ref().is_some_and(|cast| cast.channel) {
            return self.recover(caster);
        }
        let Some(slot) = self.enter_phase(caster, CastPhase::Channel, Nanos::NEVER) else { return };
        // `Interrupt` reads what the release captured.
        let (args, captured) =
            (&mut self.state.instances[slot].args, self.scratch.chain.args(frame));
        args.iter_mut().zip(captured).for_each(|(own, new)| *own = *new);
    }

    /// Ties a channel to the instance that its release has started.
    pub(super) fn hold_channel(&mut self, frame: &Frame, slot: InstanceSlot) {
        let cast = &mut self.state.records[frame.source.slot].extras_mut().cast;
        if let Some(cast) = cast.as_mut().filter(|cast| cast.phase == CastPhase::Channel) {
            cast.channel = Some(slot);
        }
    }

    /// Moves a cast on if the instance that was in this slot was its channel.
    #[inline(never)]
    pub(super) fn end_channel(&mut self, source: ActorKey, slot: InstanceSlot) {
        let cast = self.state.live(source).and_then(|record| record.cast());
        if cast.is_some_and(|cast| cast.channel == Some(slot)) {
            self.recover(source.slot);
        }
    }

    fn recover(&mut self, caster: RecordSlot) {
        let Some(cast) = self.state.records[caster].cast() else { return };
        match self.state.instances[cast.slot].clocks.duration {
            Nanos::ZERO => self.finish_cast(caster, CastEnd::Finished),
            recovery => {
                self.state.delist(cast.slot);
                self.enter_phase(caster, CastPhase::Recovery, recovery);
            }
        }
    }

    fn enter_phase(
        &mut self,
        caster: RecordSlot,
        phase: CastPhase,
        time: Nanos,
    ) -> Option<InstanceSlot> {
        let cast = self.state.records[caster].extras_mut().cast.as_mut()?;
        (cast.phase, cast.channel) = (phase, None);
        let (slot, now) = (cast.slot, self.state.now);
        let instance = &mut self.state.instances[slot];
        (instance.clocks.started, instance.clocks.expires) = (now, now + time);
        let effect = self.rules.effect(instance.effect);
        self.state.schedule(slot, effect);
        Some(slot)
    }

    /// Ends an actor's cast, and takes its grants away. The actor is left among the unsettled.
    pub(super) fn finish_cast(&mut self, caster: RecordSlot, end: CastEnd) {
        if let Some(cast) = self.drop_cast(caster, end) {
            self.regrant(caster, cast);
        }
    }

    /// Frees an actor's cast, and leaves the actor alone.
    fn drop_cast(&mut self, caster: RecordSlot, end: CastEnd) -> Option<&'a Cast> {
        let cast = self.state.records[caster].extras.as_mut()?.cast.take()?;
        let effect = self.rules.effect(self.state.instances[cast.slot].effect);
        if cast.phase != CastPhase::Recovery {
            self.state.delist(cast.slot);
        }
        self.state.free(cast.slot);
        self.emit(caster, Cause::new(effect, self.state.key(caster)), EventKind::CastEnded(end));
        effect.cast.as_ref()
    }

    /// Works out the tags of an actor whose cast has come or gone, amid a write to any actor.
    fn regrant(&mut self, caster: RecordSlot, cast: &Cast) {
        if !cast.grants.is_empty() {
            let outer = (mem::replace(&mut self.retag, true), mem::take(&mut self.restate));
            self.reconcile(caster);
            (self.retag, self.restate) = outer;
            self.scratch.unsettled.push(caster);
        }
    }

    /// Ends a cast and its channel without any trigger, and writes nothing to an actor that is `gone`.
    /// Those that it does write to are left among the unsettled.
    pub(super) fn break_cast(&mut self, caster: RecordSlot, gone: Option<RecordSlot>) {
        let channel = self.state.records[caster].cast().and_then(|cast| cast.channel);
        if let Some(cast) =
            self.drop_cast(caster, CastEnd::Interrupted).filter(|_| Some(caster) != gone)
        {
            self.regrant(caster, cast);
        }
        if let Some((slot, target)) = channel.map(|slot| (slot, self.state.instances[slot].target))
            && Some(target) != gone
        {
            self.end(slot, EndReason::Interrupted);
            self.reconcile(target);
            self.scratch.unsettled.push(target);
        }
    }

    /// Ends a cast, and adds the tasks for its `Interrupt` triggers.
    fn interrupt(&mut self, caster: RecordSlot, depth: u16) {
        let Some(cast) = self.state.records[caster].cast() else { return };
        let Instance { effect, source: target, .. } = self.state.instances[cast.slot];
        let effect = self.rules.effect(effect);
        let fires = cast.phase != CastPhase::Recovery && effect.fires(On::Interrupt);
        let frame = (fires && self.reach(target)).then(|| self.frame_of_cast(caster)).flatten();
        self.cause = Cause::new(effect, self.state.key(caster));
        self.break_cast(caster, None);
        self.settle_together();
        if let Some(frame) = frame {
            // The latest frame is that of the application which interrupts, if that was kept.
            let parent =
                self.scratch.chain.frames.len().checked_sub(1).map(|own| FrameIndex(own as u32));
            let frame = Frame { depth, parent, ..frame };
            if parent.is_none() {
                self.trace(&frame, 0, || TraceKind::End);
            }
            let index = self.scratch.chain.keep(&frame);
            self.add_triggers_rarely(index, On::Interrupt, None);
        }
    }

    /// Has the casts that tags now forbid interrupted before any task that is waiting.
    #[inline(always)]
    pub(super) fn check_casts_next(&mut self, depth: u16) {
        if !self.scratch.interrupted.is_empty() {
            self.scratch.chain.tasks.push(Task::CheckCasts { depth });
        }
    }

    pub(super) fn interrupt_earliest(&mut self, depth: u16) {
        if let Some(caster) = self.earliest_interrupted() {
            self.scratch.chain.tasks.push(Task::CheckCasts { depth });
            self.interrupt(caster, depth);
        }
    }

    /// Of the actors that were seen with an interrupting tag and still have it, the one whose cast
    /// began first.
    pub(super) fn earliest_interrupted(&mut self) -> Option<RecordSlot> {
        let (rules, state, host) = (self.rules, &*self.state, &*self.host);
        let order = |&caster: &RecordSlot| {
            let instance = &state.instances[state.records[caster].cast()?.slot];
            let forbidden = &rules.effect(instance.effect).cast.as_ref()?.interrupted_by;
            state.actor(host, state.key(caster))?.tags().contains_any(forbidden)?;
            Some(instance.order)
        };
        self.scratch.interrupted.retain(|caster| order(caster).is_some());
        self.scratch.interrupted.iter().copied().min_by_key(order)
    }
}
