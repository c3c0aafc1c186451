//! Lets time pass.

use core::mem;
use core::time::Duration;

use super::apply::Request;
use super::run::{Cause, Run, with_actor};
use super::{Effects, Instance};
use crate::time::{MAX_CLOCK, NEVER};
use crate::{ActorId, EffectError, EndReason, EventKind, Expiry, Host};

/// How many actors are fetched from memory together.
const PRELOADED: usize = 32;

impl<Id: ActorId> Effects<Id> {
    /// Lets `time` pass, and runs all that falls due in it, each at its own moment.
    ///
    /// At one moment, steps of decay come first, then ticks, then expiries, each in order of first
    /// application. However the same time is sliced into calls, the results have the same bits.
    /// Effects that are not due cost nothing.
    ///
    /// # Errors
    /// If it runs into the [tick limit](Self::set_tick_limit), or an expiry's triggers into theirs.
    /// The clock then stops at the end of that moment, which [`now`](Self::now) tells, and the game
    /// can go on from there.
    pub fn advance<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        time: Duration,
    ) -> Result<(), EffectError> {
        let end = u64::try_from(time.as_nanos() + u128::from(self.state.now)).ok();
        let end = end.filter(|&end| end <= MAX_CLOCK).ok_or(EffectError::ClockOverflow)?;
        let (limit, mut ticks) = (self.tick_limit, 0);
        loop {
            if ticks > 0 && ticks >= limit && self.state.wheel.next_due().is_some_and(|t| t <= end)
            {
                return Err(EffectError::TooManyTicks(limit));
            }
            let (state, due) = (&mut self.state, &mut self.work.due);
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
}

impl<H: Host + ?Sized> Run<'_, H> {
    #[inline(never)]
    fn run_moment(&mut self) -> Result<(), EffectError> {
        let (mut due, now) = (mem::take(&mut self.work.due), self.state.now);
        due.sort_unstable();
        let (mut fades, mut ticks) = (false, false);
        for &(order, slot) in &due {
            let Some(instance) = self.still(order, slot) else { continue };
            fades |= self.rules.effect(instance.effect).fades;
            ticks |= instance.clocks.next_tick == now;
            if !self.is_present(instance.target) {
                self.bury(instance.target);
            }
        }
        for &(order, slot) in if fades { &due[..] } else { &[] } {
            if self.still(order, slot).is_some_and(|instance| instance.clocks.expires != now) {
                self.fade(slot);
            }
        }
        for (index, &(order, slot)) in due.iter().enumerate().take_while(|_| ticks) {
            self.preload(&due, index);
            if self.still(order, slot).is_some_and(|instance| instance.clocks.next_tick == now) {
                let clocks = &mut self.state.instances[slot].clocks;
                clocks.next_tick = now + clocks.period;
                self.tick(slot);
            }
        }
        let mut result = Ok(());
        for (index, &(order, slot)) in due.iter().enumerate() {
            if !ticks {
                self.preload(&due, index);
            }
            match self.still(order, slot) {
                Some(instance) if instance.clocks.expires == now => {
                    if let Err(error) = self.expire(slot) {
                        result = result.and(Err(error));
                    }
                }
                Some(instance) => self.state.schedule(slot, self.rules.effect(instance.effect)),
                None => {}
            }
        }
        self.work.due = due;
        result
    }

    /// Now and then, reads the targets of the next few instances. In a loop this short, the waits
    /// for scattered actors overlap.
    #[inline]
    fn preload(&self, due: &[(u64, u32)], index: usize) {
        if !index.is_multiple_of(PRELOADED) || due.len() == 1 {
            return;
        }
        for &(_, slot) in due[index..].iter().take(PRELOADED) {
            let instance = &self.state.instances[slot];
            let record = &self.state.records[instance.target];
            if let Some(actor) = self.host.actor(record.id) {
                actor.preload();
            }
        }
    }

    /// An instance, unless something earlier in this moment has ended it.
    #[inline]
    fn still(&self, order: u64, slot: u32) -> Option<&Instance> {
        Some(&self.state.instances[slot]).filter(|own| own.stacks > 0 && own.order == order)
    }

    fn fade(&mut self, slot: u32) {
        let instance = &self.state.instances[slot];
        let (effect, target) = (self.rules.effect(instance.effect), instance.target);
        if effect.fades {
            with_actor(self.host, &self.state.records[target], self.rules, |actor| {
                actor.stats.rebind(instance.owner, &instance.inputs(effect, self.state.now));
            });
            self.cause = Cause::new(effect, instance.source);
            self.settle(target);
        }
    }

    pub(super) fn tick(&mut self, slot: u32) {
        let instance = &self.state.instances[slot];
        if instance.suspended {
            return;
        }
        let Instance { id, effect, target, source, level, stacks, .. } = *instance;
        let progress = instance.clocks.progress(self.state.now, 1);
        self.work.args.clear();
        self.work.args.extend_from_slice(&instance.args);
        self.cause = Cause::new(self.rules.effect(effect), source);
        self.emit(target, self.cause, EventKind::Ticked { instance: id, stacks });
        self.change(Request { effect, target, source, level }, progress, stacks);
    }

    #[inline]
    fn expire(&mut self, slot: u32) -> Result<(), EffectError> {
        let instance = &mut self.state.instances[slot];
        let Instance { effect: index, target, source, level, stacks, .. } = *instance;
        let effect = self.rules.effect(index);
        self.cause = Cause::new(effect, source);
        if stacks > 1 && effect.stacking.is_some_and(|own| own.expiry == Expiry::OneStack) {
            let clocks = &mut instance.clocks;
            debug_assert_ne!(clocks.duration, NEVER, "only what has a duration expires");
            (clocks.started, clocks.expires) = (self.state.now, self.state.now + clocks.duration);
            self.state.schedule(slot, effect);
            self.unstack(slot, stacks - 1);
            self.settle(target);
            return Ok(());
        }
        if !effect.on_expiry.is_empty() {
            self.work.inherited.clear();
            self.work.inherited.extend_from_slice(&instance.args);
        }
        self.end(slot, EndReason::Expired);
        self.settle(target);
        if effect.on_expiry.is_empty() {
            return Ok(());
        }
        self.work.triggers.extend(&effect.on_expiry);
        self.run_triggers(Request { effect: index, target, source, level })
    }
}
