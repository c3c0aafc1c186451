//! The life of an instance: it starts, gains and loses stacks, and ends.
//!
//! Each step here leaves the target to be settled, so that several count as one change.

use gameplay_stats::internals::{Drive, Inputs};

use super::admit::Plan;
use super::chain::Frame;
use super::instance::{Clocks, Instance};
use super::run::Run;
use crate::hashing::bits;
use crate::keys::{InstanceSlot, RecordSlot};
use crate::rules::Effect;
use crate::time::Nanos;
use crate::{EndReason, EventKind, Host, InstanceId, Outcome, Overflow, Refresh, StackingDef};

impl<H: Host + ?Sized> Run<'_, H> {
    #[inline(always)]
    pub(super) fn start(
        &mut self,
        frame: &Frame,
        effect: &Effect,
        plan: Plan,
    ) -> (InstanceSlot, InstanceId) {
        let slot = self.claim(frame, effect);
        let (target, now) = (frame.target.slot, self.state.now);
        self.state.instances[slot].clocks = Clocks::starting(now, plan.duration, plan.period);
        if effect.traits.follows {
            self.catch_up(slot, effect);
        }
        let owner = self.lend(target, |actor, reporter| {
            let (owner, instance) = (actor.stats.new_owner(), &reporter.state.instances[slot]);
            actor.stats.attach(owner, effect.templates.clone(), 1, &instance.inputs(effect, now));
            owner
        });
        let (owner, instance) = (owner.unwrap_or(0), &mut self.state.instances[slot]);
        (instance.id, instance.owner) = (InstanceId(owner), owner);
        self.state.link(slot, effect);
        self.emit(target, self.cause, EventKind::Applied { instance: Some(InstanceId(owner)) });
        self.retag |= effect.traits.retags;
        if !effect.strategies.is_empty() {
            self.add_strategies(slot, effect);
        }
        (slot, InstanceId(owner))
    }

    /// Fills a slot with one stack of a frame, last in order. It is left to be timed and linked.
    #[inline(always)]
    pub(super) fn claim(&mut self, frame: &Frame, effect: &Effect) -> InstanceSlot {
        let slot = self.state.instances.claim(Instance::blank);
        let instance = &mut self.state.instances[slot];
        (instance.order, instance.effect) = (self.state.next_order, effect.index);
        (instance.target, instance.stacks) = (frame.target.slot, 1);
        (instance.suspended, instance.is_cast) = (false, false);
        instance.take_over(frame, effect, self.scratch.chain.args(frame));
        self.state.next_order += 1;
        slot
    }

    #[inline(never)]
    pub(super) fn join(
        &mut self,
        slot: InstanceSlot,
        stacking: StackingDef,
        frame: &Frame,
        effect: &Effect,
        plan: Plan,
    ) -> Outcome {
        let Instance { id: instance, stacks, source, .. } = self.state.instances[slot];
        if plan.overflows && stacking.overflow == Overflow::Consume {
            self.emit(frame.target.slot, self.cause, EventKind::Applied { instance: None });
            self.end(slot, EndReason::Consumed);
            return Outcome::Consumed(instance);
        }
        let (stacks, now) = (stacks + u16::from(!plan.overflows), self.state.now);
        let (joined, args) = (&self.state.instances[slot], self.scratch.chain.args(frame));
        // An aura is refreshed far more often than it changes.
        let is_same = (source, joined.stacks) == (frame.source, stacks)
            && !(effect.traits.fades || effect.traits.reorders)
            && bits(joined.level) == bits(frame.level)
            && joined.args.iter().zip(args).zip(&effect.args).all(|((old, new), arg)| {
                effect.traits.follows && frame.source_seen && arg.is_cell()
                    || bits(*old) == bits(*new)
            });
        refresh(&mut self.state.instances[slot].clocks, stacking, plan, now);
        self.state.schedule(slot, effect);
        if !is_same {
            self.renew(slot, stacks, frame, effect);
        }
        self.emit(frame.target.slot, self.cause, EventKind::Stacked { instance, stacks });
        Outcome::Stacked { instance, stacks }
    }

    /// Gives an instance these stacks, and a frame's source, level and arguments.
    fn renew(&mut self, slot: InstanceSlot, stacks: u16, frame: &Frame, effect: &Effect) {
        if effect.traits.follows {
            self.state.delist(slot);
        }
        let instance = &mut self.state.instances[slot];
        instance.stacks = stacks;
        instance.take_over(frame, effect, self.scratch.chain.args(frame));
        if effect.traits.follows {
            self.catch_up(slot, effect);
            self.state.enlist(slot);
        }
        let owner = self.lend(frame.target.slot, |actor, reporter| {
            let instance = &reporter.state.instances[slot];
            actor.stats.detach(instance.owner);
            // Only where order decides anything: moving a term within a sum could change its bits.
            let owner =
                if effect.traits.reorders { actor.stats.new_owner() } else { instance.owner };
            attach(&mut actor.stats, owner, instance, effect, reporter.state.now);
            owner
        });
        owner.into_iter().for_each(|owner| self.state.instances[slot].owner = owner);
        self.disturb(effect);
    }

    /// Puts all of a record's instances on its actor, which has none of them.
    pub(crate) fn attach_all(&mut self, record: RecordSlot) {
        let rules = self.rules;
        let restate = self.lend(record, |actor, reporter| {
            let state = reporter.state;
            let instances =
                state.records[record].instances.iter().map(|&own| &state.instances[own]);
            instances.fold(false, |restate, instance| {
                let effect = rules.effect(instance.effect);
                attach(&mut actor.stats, instance.owner, instance, effect, state.now);
                restate || !effect.strategies.is_empty()
            })
        });
        self.restate |= restate == Some(true);
        self.retag = true;
    }

    /// Passes an instance's inputs on to its modifiers, after one of them has moved.
    pub(super) fn rebind(&mut self, slot: InstanceSlot) {
        let (rules, target) = (self.rules, self.state.instances[slot].target);
        self.lend(target, |actor, reporter| {
            let instance = &reporter.state.instances[slot];
            let effect = rules.effect(instance.effect);
            let inputs = instance.inputs(effect, reporter.state.now);
            actor.stats.set_inputs(instance.owner, effect.templates.clone(), &inputs);
        });
    }

    /// Leaves an instance with fewer stacks, but at least one.
    pub(super) fn unstack(&mut self, slot: InstanceSlot, stacks: u16) {
        let Instance { id, owner, target, effect, .. } = self.state.instances[slot];
        self.state.instances[slot].stacks = stacks;
        self.lend(target, |actor, _| actor.stats.restack(owner, stacks));
        self.rebind(slot);
        self.emit_about(slot, EventKind::Unstacked { instance: id, stacks });
        self.disturb(self.rules.effect(effect));
    }

    /// Ends an instance, and moves on the cast that it was the channel of.
    #[inline(always)]
    pub(super) fn end(&mut self, slot: InstanceSlot, reason: EndReason) {
        let Instance { owner, target, source, effect, .. } = self.state.instances[slot];
        let effect = self.rules.effect(effect);
        self.lend(target, |actor, _| actor.stats.detach(owner));
        self.drop_instance(slot, effect, reason);
        self.disturb(effect);
        if effect.cast.is_some() {
            self.end_channel(source, slot);
        }
    }

    /// Frees an instance, and leaves its actor alone.
    #[inline(always)]
    pub(super) fn drop_instance(&mut self, slot: InstanceSlot, effect: &Effect, reason: EndReason) {
        let Instance { id: instance, stacks, .. } = self.state.instances[slot];
        self.emit_about(slot, EventKind::Ended { instance, reason });
        if effect.traits.counts_stacks {
            for frame in self.scratch.chain.frames.iter_mut().filter(|own| own.instance == slot) {
                (frame.instance, frame.stacks) = (Instance::NO_SLOT, stacks);
            }
        }
        self.state.unlink(slot, effect);
    }
}

impl Instance {
    #[inline(always)]
    pub(super) fn take_over(&mut self, frame: &Frame, effect: &Effect, args: &[f64]) {
        (self.source, self.from_self) = (frame.source, frame.source == frame.target);
        self.level = frame.level;
        self.args.clear();
        if !effect.args.is_empty() {
            self.args.extend_from_slice(&args[..effect.args.len()]);
        }
    }
}

fn attach(stats: &mut impl Drive, owner: u64, instance: &Instance, effect: &Effect, now: Nanos) {
    let inputs: Inputs<'_> = instance.inputs(effect, now);
    stats.attach(owner, effect.templates.clone(), instance.stacks, &inputs);
    if instance.suspended {
        stats.suspend(owner, true);
    }
}

/// Sets an instance's clocks for a further application.
fn refresh(clocks: &mut Clocks, stacking: StackingDef, plan: Plan, now: Nanos) {
    (clocks.duration, clocks.period) = (plan.duration, plan.period);
    if stacking.reset_period {
        clocks.next_tick = now + plan.period;
    }
    let left = clocks.expires - now;
    let carried = match stacking.refresh {
        _ if plan.duration == Nanos::NEVER => return,
        Refresh::Keep => return,
        Refresh::Longest if left > plan.duration => return,
        Refresh::Reset | Refresh::Longest => Nanos::ZERO,
        Refresh::Extend => left,
        Refresh::Carry(share) => left.min(Nanos((share * plan.duration.0 as f64 + 0.5) as u64)),
    };
    (clocks.started, clocks.expires) = (now, now + (plan.duration + carried).min(Nanos::MAX_SPAN));
}
