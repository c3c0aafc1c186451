//! What an application does to its target's other effects and cooldowns: `removes`, `dispels`,
//! `cooldown_changes` and `time_changes`.

use core::mem;

use super::chain::{Frame, FrameIndex};
use super::instance::Instance;
use super::read::{Occasion, whole};
use super::run::Run;
use crate::keys::{ActorKey, InstanceSlot};
use crate::rules::{Effect, On, Sweep};
use crate::time::Nanos;
use crate::{CastPhase, EndReason, EventKind, Host};

impl<H: Host + ?Sized> Run<'_, H> {
    /// Ends what an effect `removes`.
    #[inline(never)]
    pub(super) fn cleanse(&mut self, frame: &Frame, effect: &Effect) {
        let mut index = 0;
        while let Some(&slot) = self.state.records[frame.target.slot].instances.get(index) {
            match self.rules.effect(self.state.instances[slot].effect).has_any(&effect.removes) {
                true => {
                    self.take_stacks(slot, u16::MAX, EndReason::Cleansed(effect.id), Some(frame));
                }
                false => index += 1,
            }
        }
    }

    /// Takes up to `count` stacks off an instance. If that fires a trigger, a frame for the instance
    /// is left above the remover's, for [`add_removal_triggers`](Self::add_removal_triggers).
    pub(super) fn take_stacks(
        &mut self,
        slot: InstanceSlot,
        count: u16,
        reason: EndReason,
        remover: Option<&Frame>,
    ) {
        let Instance { effect, stacks, .. } = self.state.instances[slot];
        let fires = |effect, on| self.rules.effect(effect).fires(on);
        if fires(effect, On::Remove) || remover.is_some_and(|own| fires(own.effect, On::Dispel)) {
            let (depth, application) =
                remover.map_or((0, None), |own| (own.depth, own.application));
            let (stacks, instance) = (count.min(stacks), Instance::NO_SLOT);
            let frame = Frame { depth, application, stacks, instance, ..self.frame_of(slot) };
            self.scratch.chain.frames.push(frame);
        }
        match stacks.saturating_sub(count) {
            0 => self.end(slot, reason),
            left => self.unstack(slot, left),
        }
    }

    /// Adds the tasks for what a frame has removed: their `Remove` triggers, then its `Dispel` ones.
    pub(super) fn add_removal_triggers(&mut self, remover: FrameIndex) {
        let removed = remover.0 + 1..self.scratch.chain.frames.len() as u32;
        for index in removed.clone().rev() {
            self.scratch.chain.frames[index as usize].parent = Some(remover);
            self.add_triggers_rarely(remover, On::Dispel, Some(FrameIndex(index)));
        }
        for index in removed.rev() {
            self.add_triggers_rarely(FrameIndex(index), On::Remove, Some(remover));
        }
    }

    #[inline(never)]
    pub(super) fn add_triggers_rarely(
        &mut self,
        frame: FrameIndex,
        on: On,
        about: Option<FrameIndex>,
    ) {
        self.add_triggers(frame, self.rules.effect(self.scratch.chain.at(frame).effect), on, about);
    }

    /// `own` is the application's instance, which it leaves alone.
    #[inline(never)]
    pub(super) fn sweep(&mut self, frame: &Frame, effect: &Effect, own: Option<InstanceSlot>) {
        for dispel in &effect.dispels {
            let budget = self.amount(dispel, frame).map_or(u32::MAX, whole);
            self.dispel(frame, effect, dispel, own, budget);
        }
        for change in &effect.cooldown_changes {
            let by = self.amount(change, frame);
            if by.is_none_or(f64::is_finite) {
                self.change_cooldowns(frame, change, by);
            }
        }
        for change in &effect.time_changes {
            if let Some(by) = self.amount(change, frame).filter(|by| by.is_finite()) {
                self.change_times(frame, change, own, by);
            }
        }
    }

    fn amount(&mut self, sweep: &Sweep, frame: &Frame) -> Option<f64> {
        Some(self.evaluate_rarely(sweep.amount.as_ref()?, frame, Occasion::NONE))
    }

    /// Whether a sweep takes in something of this effect from this source.
    fn matches(&self, sweep: &Sweep, frame: &Frame, instance: &Instance, source: ActorKey) -> bool {
        self.rules.effect(instance.effect).is(self.rules.selector(sweep.of))
            && (!sweep.mine || frame.source_seen && source == frame.source)
    }

    /// The target's instances that a sweep takes in, under their owners, in order of first application.
    fn list(&mut self, frame: &Frame, sweep: &Sweep, own: Option<InstanceSlot>) -> Listed {
        let mut listed = mem::take(&mut self.scratch.listed);
        listed.clear();
        for &slot in &self.state.records[frame.target.slot].instances {
            let instance = &self.state.instances[slot];
            if Some(slot) != own && self.matches(sweep, frame, instance, instance.source) {
                listed.push((instance.owner, slot));
            }
        }
        listed
    }

    fn dispel(
        &mut self,
        frame: &Frame,
        effect: &Effect,
        sweep: &Sweep,
        own: Option<InstanceSlot>,
        mut budget: u32,
    ) {
        let mut listed = self.list(frame, sweep, own);
        listed.sort_unstable();
        while let Some((_, slot)) = listed.pop().filter(|_| budget > 0) {
            let Instance { id: instance, effect: lost, stacks, .. } = self.state.instances[slot];
            let stacks = u16::try_from(budget).map_or(stacks, |budget| budget.min(stacks));
            budget -= u32::from(stacks);
            let dispelled =
                EventKind::Dispelled { instance, effect: self.rules.effect(lost).id, stacks };
            self.emit(frame.target.slot, self.cause, dispelled);
            self.take_stacks(slot, stacks, EndReason::Dispelled(effect.id), Some(frame));
        }
        self.scratch.listed = listed;
        self.settle(frame.target.slot);
    }

    /// `None` resets.
    fn change_cooldowns(&mut self, frame: &Frame, sweep: &Sweep, by: Option<f64>) {
        let (rules, target, now) = (self.rules, frame.target.slot, self.state.now);
        let mut last = None;
        let is_next =
            |last, own| Some(own) > last && rules.is_cooldown(own, rules.selector(sweep.of));
        while let Some(cooldown) = {
            let mut running = self.state.records[target].cooldowns.running(now);
            running.find_map(|(own, _)| is_next(last, own).then_some(own))
        } {
            last = Some(cooldown);
            let cooldowns = &mut self.state.records[target].cooldowns;
            cooldowns.retime(cooldown, now, |left| by.map_or(Nanos::ZERO, |by| left.moved_by(by)));
            let (left, cooldown) =
                (cooldowns.left(cooldown, now).into(), rules.cooldown_id(cooldown));
            self.emit(target, self.cause, EventKind::CooldownMoved { cooldown, left });
        }
    }

    fn change_times(&mut self, frame: &Frame, sweep: &Sweep, own: Option<InstanceSlot>, by: f64) {
        let (target, now) = (frame.target.slot, self.state.now);
        let mut listed = self.list(frame, sweep, own);
        let windup = self.state.records[target].cast().filter(|own| own.phase == CastPhase::Windup);
        let is_meant = |slot: &InstanceSlot| {
            self.matches(sweep, frame, &self.state.instances[*slot], frame.target)
        };
        listed.extend(windup.map(|cast| cast.slot).filter(is_meant).map(|slot| (0, slot)));
        for &(_, slot) in &listed {
            let instance = &mut self.state.instances[slot];
            let Some(old) = instance.clocks.left(now) else { continue };
            // Ending it here would start a chain in the middle of an application.
            let left = old.moved_by(by).max(old.min(Nanos(1)));
            instance.clocks.expires = now + left;
            let (effect, id) = (self.rules.effect(instance.effect), instance.id);
            let instance = (!instance.is_cast).then_some(id);
            self.state.schedule(slot, effect);
            if effect.traits.fades && instance.is_some() {
                self.rebind(slot);
            }
            self.emit(target, self.cause, EventKind::TimeMoved { instance, left: left.into() });
        }
        self.scratch.listed = listed;
        self.settle(target);
    }
}

type Listed = alloc::vec::Vec<(u64, InstanceSlot)>;
