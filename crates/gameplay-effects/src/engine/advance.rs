//! Lets time pass, and runs what falls due: steps of decay, ticks, expiries and the phases of casts.

use core::mem;
use core::time::Duration;

use gameplay_stats::internals::Drive;

use super::Effects;
use super::chain::{Frame, Task};
use super::instance::Instance;
use super::read::Occasion;
use super::run::{Cause, Run};
use crate::keys::InstanceSlot;
use crate::rules::{Effect, On, Span};
use crate::time::Nanos;
use crate::{
    ActorId, CastEnd, CastPhase, EffectError, EndReason, EventKind, Expiry, Host, TraceKind,
};

/// How many actors are fetched from memory together.
const PRELOADED: usize = 32;

/// The order and slot of an instance.
type Due = (u64, InstanceSlot);

impl<Id: ActorId> Effects<Id> {
    /// Lets `time` pass, and runs all that falls due in it, each at its own moment.
    ///
    /// At one moment, steps of decay come first, then ticks, then expiries, each in order of first
    /// application, and then the ends of windups and recoveries, in the order that their casts
    /// began. However the same time is sliced into calls, the results have the same bits. Effects
    /// that are not due cost nothing.
    ///
    /// # Errors
    /// If it runs into the [tick limit](Self::set_tick_limit), or a chain of triggers into one of
    /// the errors of [`apply`](Self::apply). The clock then stops at the end of that moment, which
    /// [`now`](Self::now) tells, and the game can go on from there.
    pub fn advance<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        time: Duration,
    ) -> Result<(), EffectError> {
        let end = u64::try_from(time.as_nanos() + u128::from(self.state.now.0)).ok().map(Nanos);
        let end = end.filter(|&end| end <= Nanos::MAX_CLOCK).ok_or(EffectError::ClockOverflow)?;
        let (limit, mut ticks) = (self.tick_limit, 0);
        loop {
            if ticks > 0 && ticks >= limit && self.state.wheel.next_due().is_some_and(|t| t <= end)
            {
                return Err(EffectError::TooManyTicks(limit));
            }
            let (state, due) = (&mut self.state, &mut self.scratch.due);
            due.clear();
            let note = |slot| due.push((state.instances[slot].order, slot));
            let Some(moment) = state.wheel.take(end, note) else { break };
            state.now = moment;
            ticks += due.len() as u64;
            self.run(host).run_moment()?;
        }
        self.state.now = end;
        Ok(())
    }

    /// The time until the next frame of a game that runs `rate` frames a second, counted from 0.
    ///
    /// `Duration::from_secs(1) / 60` is rounded down, so 60 of those fall just short of a second,
    /// and an effect of 1 s lasts 61 frames. These steps differ by up to 1 ns, and add up exactly.
    ///
    /// ```
    /// # use gameplay_effects::*;
    /// # let rules = Rules::builder().build()?;
    /// # let (mut effects, mut actors) = (Effects::new(&rules), [Actor::new(&rules)]);
    /// for _ in 0..60 {
    ///     effects.advance(&mut actors, effects.frame_time(60))?;
    /// }
    /// assert_eq!(effects.now().as_nanos(), 1_000_000_000);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn frame_time(&self, rate: u32) -> Duration {
        const SECOND: u64 = 1_000_000_000;
        let (rate, into_second) = (u64::from(rate.max(1)), self.state.now.0 % SECOND);
        let next_frame = into_second * rate / SECOND + 1;
        Duration::from_nanos((next_frame * SECOND).div_ceil(rate) - into_second)
    }
}

impl<'a, H: Host + ?Sized> Run<'a, H> {
    /// An error ends its own chain, and the rest of the moment still runs.
    #[inline(never)]
    fn run_moment(&mut self) -> Result<(), EffectError> {
        let (mut due, now) = (mem::take(&mut self.scratch.due), self.state.now);
        due.sort_unstable();
        let (mut fades, mut ticks, mut casts) = (false, false, false);
        for &item in &due {
            let Some(instance) = self.state.still(item) else { continue };
            let Instance { target, source, is_cast, .. } = *instance;
            let effect = self.rules.effect(instance.effect);
            fades |= effect.traits.fades;
            ticks |= instance.clocks.next_tick == now || effect.partial_tick;
            casts |= is_cast;
            if !self.reach(self.state.key(target)) {
                self.let_go(target);
            } else if is_cast && self.state.live(source).is_some() && !self.reach(source) {
                self.let_go(source.slot);
            }
        }
        let mut first_error = self.finish().err();
        let mut note = |result: Result<(), EffectError>| {
            if let Err(error) = result {
                first_error.get_or_insert(error);
            }
        };
        if fades {
            self.fade(&due);
        }
        for index in (0..due.len()).take_while(|_| ticks) {
            self.preload(&due, index);
            note(self.tick_if_due(due[index]));
        }
        for (index, &item) in due.iter().enumerate() {
            if !ticks {
                self.preload(&due, index);
            }
            let Some(instance) = self.state.still(item) else { continue };
            let effect = self.rules.effect(instance.effect);
            if instance.clocks.expires != now {
                self.state.schedule(item.1, effect);
            } else if !instance.is_cast {
                note(self.expire(item.1, effect));
            }
        }
        for &item in due.iter().take_while(|_| casts) {
            note(self.end_phase_if_due(item));
        }
        self.scratch.due = due;
        first_error.map_or(Ok(()), Err)
    }

    /// Now and then, reads the targets of the next few instances. In a loop this short, the waits
    /// for scattered actors overlap.
    #[inline]
    fn preload(&self, due: &[Due], index: usize) {
        if !index.is_multiple_of(PRELOADED) || due.len() == 1 {
            return;
        }
        for &(_, slot) in due[index..].iter().take(PRELOADED) {
            let record = &self.state.records[self.state.instances[slot].target];
            if let Some(actor) = self.host.actor(record.id) {
                actor.preload();
            }
        }
    }

    /// Takes all of this moment's steps of decay as one change, so that an actor is settled once.
    #[inline(never)]
    fn fade(&mut self, due: &[Due]) {
        let rules = self.rules;
        let fading = |this: &Self, item: Due| {
            let instance = this.state.still(item).filter(|instance| !instance.is_cast)?;
            let effect = rules.effect(instance.effect);
            effect.traits.fades.then_some((Cause::new(effect, instance.source), instance.target))
        };
        for &item in due {
            let Some((cause, target)) = fading(self, item) else { continue };
            self.rebind(item.1);
            if self.state.records[target].is_followed() {
                self.cause = cause;
                self.scratch.unsettled.push(target);
            }
        }
        self.settle_together();
        for &item in due {
            if let Some((cause, target)) = fading(self, item) {
                self.cause = cause;
                self.settle(target);
            }
        }
    }

    #[inline(always)]
    fn tick_if_due(&mut self, item: Due) -> Result<(), EffectError> {
        let Some(instance) = self.state.still(item) else { return Ok(()) };
        let Instance { id, clocks, stacks, suspended, is_cast, .. } = *instance;
        let (effect, now) = (self.rules.effect(instance.effect), self.state.now);
        let share = if clocks.next_tick == now {
            1.0
        } else if effect.partial_tick
            && clocks.expires == now
            && !is_cast
            && !drops_a_stack(effect, stacks)
        {
            (clocks.period - (clocks.next_tick - now)).0 as f64 / clocks.period.0 as f64
        } else {
            return Ok(());
        };
        let mut frame = Frame { share, ..self.frame_of(item.1) };
        self.cause = Cause::new(effect, frame.source);
        let ticks = !suspended && share > 0.0;
        if ticks || effect.live_period {
            self.trace(&frame, 0, || TraceKind::Tick { stacks });
        }
        let period = match &effect.period {
            Span::Formula(amount, round) if effect.live_period => {
                Nanos::span(self.evaluate_rarely(amount, &frame, Occasion::NONE), *round)
            }
            _ => None,
        };
        let period = period.unwrap_or(clocks.period);
        let timers = &mut self.state.instances[item.1].clocks;
        (timers.period, timers.next_tick) = (period, now + period);
        if ticks {
            self.announce(&mut frame, effect);
            self.emit(frame.target.slot, self.cause, EventKind::Ticked { instance: id, stacks });
            self.make_changes(&frame, effect, clocks.progress(now, Nanos(1)), stacks);
        }
        if !ticks || !effect.fires(On::Tick) {
            self.scratch.chain.discard(&frame);
            return Ok(());
        }
        let index = self.scratch.chain.keep(&frame);
        self.add_triggers_rarely(index, On::Tick, None);
        self.finish()
    }

    #[inline(always)]
    fn expire(&mut self, slot: InstanceSlot, effect: &'a Effect) -> Result<(), EffectError> {
        let Instance { target, source, stacks, .. } = self.state.instances[slot];
        self.cause = Cause::new(effect, source);
        if drops_a_stack(effect, stacks) {
            let clocks = &mut self.state.instances[slot].clocks;
            (clocks.started, clocks.expires) = (self.state.now, self.state.now + clocks.duration);
            self.state.schedule(slot, effect);
            self.unstack(slot, stacks - 1);
        } else {
            if !effect.on_expiry.is_empty() || effect.fires(On::Expire) {
                self.add_expiry_tasks(slot);
            }
            self.end(slot, EndReason::Expired);
        }
        self.settle(target);
        self.check_casts_next(0);
        self.finish()
    }

    #[inline(never)]
    fn add_expiry_tasks(&mut self, slot: InstanceSlot) {
        let frame = Frame { instance: Instance::NO_SLOT, ..self.frame_of(slot) };
        self.trace(&frame, 0, || TraceKind::End);
        let index = self.scratch.chain.keep(&frame);
        self.scratch.chain.tasks.push(Task::Enqueue { frame: index, overflow: false });
        self.add_triggers_rarely(index, On::Expire, None);
    }

    fn end_phase_if_due(&mut self, item: Due) -> Result<(), EffectError> {
        let is_due = |own: &&Instance| own.is_cast && own.clocks.expires == self.state.now;
        let Some(&Instance { target: caster, effect, .. }) = self.state.still(item).filter(is_due)
        else {
            return Ok(());
        };
        if self.state.records[caster].cast().is_some_and(|cast| cast.phase == CastPhase::Windup) {
            self.release(caster, |frame| frame)
                .inspect_err(|_| self.abandon())
                .map_err(|error| *error)?;
        } else {
            self.cause = Cause::new(self.rules.effect(effect), self.state.key(caster));
            self.finish_cast(caster, CastEnd::Finished);
            self.settle_together();
        }
        self.finish()
    }
}

/// Whether an instance whose time runs out goes on, with one stack fewer.
#[inline]
fn drops_a_stack(effect: &Effect, stacks: u16) -> bool {
    stacks > 1 && effect.stacking.is_some_and(|own| own.expiry == Expiry::OneStack)
}
