//! Carries out one application, from its admission to the tasks for what it sets off.

use gameplay_stats::internals::{CellIndex, Drive, Observer};

use super::Effects;
use super::admit::{Admission, Plan, capture, check_readiness};
use super::chain::{Frame, FrameIndex, Step, Task};
use super::read::Occasion;
use super::run::{Cause, Run};
use crate::keys::{InstanceSlot, RecordSlot};
use crate::limits::MAX_INSTANCES;
use crate::rules::{Change, Effect, On, Span};
use crate::time::Nanos;
use crate::{
    ActorId, Application, CallerId, EffectError, EndReason, EventKind, Expiry, Host, Outcome,
    Refusal, TraceKind,
};

impl<Id: ActorId> Effects<Id> {
    /// Applies an effect, or says why not. An effect with a `cast` begins that.
    ///
    /// An accepted application pays its costs and starts its cooldowns, ends what it `removes`,
    /// starts or joins an instance, makes its changes, and then applies what it triggers. A refused
    /// one does none of that.
    ///
    /// # Errors
    /// If the effect or an actor is unknown, or the caller's values do not suit the effect. Also if
    /// it runs into [`MAX_INSTANCES`](Self::MAX_INSTANCES), [`MAX_TRIGGERS`](Self::MAX_TRIGGERS) or
    /// [`MAX_CHAIN_DEPTH`](Self::MAX_CHAIN_DEPTH), or the host does not know an area's set. What was
    /// done until then stands, and the game can go on.
    pub fn apply<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        application: Application<'_, Id>,
    ) -> Result<Outcome, EffectError> {
        let mut run = self.run(host);
        let effect = application.resolve(run.rules)?;
        let target = run.track(application.target)?;
        let from_self = application.source == application.target;
        let source = if from_self { target } else { run.track(application.source)? };
        let chain = &mut run.scratch.chain;
        let frame = chain.frame(effect, target, source);
        let mut frame = Frame { level: application.level, source_seen: true, ..frame };
        let filled = application.fill(run.rules, effect, chain.args_mut(&frame));
        filled.inspect_err(|_| chain.discard(&frame))?;
        run.apply_first(&mut frame, effect)
    }
}

impl<'a, H: Host + ?Sized> Run<'a, H> {
    /// Makes an application that begins a chain, and runs that.
    #[inline(always)]
    pub(super) fn apply_first(
        &mut self,
        frame: &mut Frame,
        effect: &'a Effect,
    ) -> Result<Outcome, EffectError> {
        if let Err(error) = self.apply(frame, effect) {
            self.abandon();
            return Err(*error);
        }
        if !self.has_tasks() {
            return Ok(self.outcome);
        }
        let outcome = self.outcome;
        self.finish().map(|()| outcome)
    }

    /// Says whether an application is accepted. It takes over the latest frame, which is kept for
    /// its tasks, or else discarded.
    #[inline(always)]
    pub(super) fn apply(&mut self, frame: &mut Frame, effect: &'a Effect) -> Step<bool> {
        self.trace(frame, 0, || TraceKind::Application { level: frame.level });
        match &effect.cast {
            Some(cast) => Ok(self.begin_cast(frame, effect, cast)),
            None => self.make(frame, effect, false),
        }
    }

    /// Makes an application that has no cast, or releases one that has.
    #[inline(never)]
    pub(super) fn make(
        &mut self,
        frame: &mut Frame,
        effect: &'a Effect,
        releasing: bool,
    ) -> Step<bool> {
        let traits = &effect.traits;
        self.cause = Cause::new(effect, frame.source);
        if !self.admit(frame, effect, releasing) {
            return Ok(false);
        } else if traits.lasts
            && self.state.records[frame.target.slot].instances.len() >= MAX_INSTANCES
        {
            self.check_room(frame, effect)?;
        }
        self.announce(frame, effect);
        // Listeners must be on before the application does anything, so they are found now.
        let kept = traits.sets_off.then(|| self.add_tasks(frame, effect));
        if traits.demands {
            self.pay(effect, frame.source.slot, releasing);
        }
        let mut slot = None;
        if traits.lasts | traits.ends_others | releasing {
            slot = self.change_instances(frame, effect, kept, releasing);
        } else {
            self.emit(frame.target.slot, self.cause, EventKind::Applied { instance: None });
        }
        if traits.changes_at_once {
            self.make_changes(frame, effect, 0.0, 1);
        }
        if traits.sweeps {
            self.sweep(frame, effect, slot);
        }
        match kept {
            Some(index) if traits.ends_others => self.add_removal_triggers(index),
            Some(_) => {}
            None => self.scratch.chain.discard(frame),
        }
        self.check_casts_next(frame.depth);
        Ok(true)
    }

    /// Moves the cast on, ends what the effect removes, and starts or joins an instance, all as one
    /// change. Gives that instance, unless there is none or it was consumed.
    #[inline(never)]
    fn change_instances(
        &mut self,
        frame: &Frame,
        effect: &'a Effect,
        kept: Option<FrameIndex>,
        releasing: bool,
    ) -> Option<InstanceSlot> {
        if releasing {
            self.move_cast_on(frame, effect);
        }
        if !effect.removes.is_empty() {
            self.cleanse(frame, effect);
        }
        let slot = match effect.traits.lasts {
            true => self.start_or_join(frame, effect, kept),
            false => {
                self.emit(frame.target.slot, self.cause, EventKind::Applied { instance: None });
                None
            }
        };
        if let Some(slot) = slot.filter(|_| releasing) {
            self.hold_channel(frame, slot);
        }
        self.settle(frame.target.slot);
        if let (true, Outcome::Started(_), Some(slot)) = (effect.tick_on_apply, &self.outcome, slot)
        {
            self.tick_at_start(frame, effect, slot, kept);
        }
        slot
    }

    /// Says whether a frame is accepted, and reads the source's values into it. A refused one is
    /// reported and discarded.
    #[inline(always)]
    pub(super) fn admit(&mut self, frame: &Frame, effect: &Effect, releasing: bool) -> bool {
        if effect.traits.needs_admission {
            let asks_source = effect.traits.demands || effect.cast.is_some();
            return (!asks_source || self.admit_source(frame, effect, releasing))
                && self.admit_by_checks(frame, effect, releasing);
        } else if effect.traits.captures && !frame.captured {
            self.capture_source(frame, effect);
        }
        true
    }

    #[inline(always)]
    fn capture_source(&mut self, frame: &Frame, effect: &Effect) {
        let Some(source) = self.state.actor(self.host, frame.source) else { return };
        let chain = &mut self.scratch.chain;
        let args = &mut chain.values[frame.values as usize..][..effect.captured_args()];
        let all = |_: &_, _| true;
        if source.reads_for_tags() {
            core::hint::cold_path();
            capture(effect, &source, frame.tags.get(self.rules, &chain.tags), args, all);
        } else {
            capture(effect, &source, &[], args, all);
        }
    }

    /// The first checks, which most refused abilities fail. They need no other set-up.
    #[inline(never)]
    fn admit_source(&mut self, frame: &Frame, effect: &Effect, releasing: bool) -> bool {
        let source = self.state.actor(self.host, frame.source);
        let ready = check_readiness(self.rules, self.state, effect, source.as_deref(), releasing);
        drop(source);
        ready.map_err(|refusal| self.refuse(frame, refusal)).is_ok()
    }

    #[inline(never)]
    fn admit_by_checks(&mut self, frame: &Frame, effect: &Effect, releasing: bool) -> bool {
        let plan = self.decide(frame, effect, releasing);
        plan.map(|plan| self.scratch.plan = plan).map_err(|why| self.refuse(frame, why)).is_ok()
    }

    #[inline(never)]
    fn refuse(&mut self, frame: &Frame, refusal: Refusal) {
        self.emit(frame.target.slot, self.cause, EventKind::Refused(refusal));
        self.tracer.note(|| TraceKind::Refused(refusal));
        self.scratch.chain.discard(frame);
        self.outcome = Outcome::Refused(refusal);
    }

    /// What the latest admission has planned for this effect.
    #[inline(always)]
    fn plan(&self, effect: &Effect) -> Plan {
        match effect.traits.needs_admission {
            true => self.scratch.plan,
            false => {
                let fixed = |span: &Span| span.fixed().unwrap_or(Nanos::NEVER);
                Plan {
                    duration: fixed(&effect.duration),
                    period: fixed(&effect.period),
                    ..Plan::default()
                }
            }
        }
    }

    #[inline(always)]
    fn decide(&mut self, frame: &Frame, effect: &Effect, releasing: bool) -> Result<Plan, Refusal> {
        let (rules, state, host) = (self.rules, &*self.state, &*self.host);
        // Only a host that answers differently within one call can have lost the target.
        let target = state.actor(host, frame.target).ok_or(Refusal::When)?;
        let from_self = frame.source == frame.target;
        let source = if from_self { None } else { state.actor(host, frame.source) };
        let scratch = &mut *self.scratch;
        let admission = Admission {
            host,
            rules,
            state,
            effect,
            level: frame.level,
            tags: frame.tags.get(rules, &scratch.chain.tags),
            target: &target,
            source: if from_self { Some(&target) } else { source.as_deref() },
            captures: !frame.captured,
            releasing,
        };
        let args = &mut scratch.chain.values[frame.values as usize..];
        admission.decide(args, &mut scratch.price, &mut scratch.copies, self.tracer)
    }

    #[cold]
    fn check_room(&self, frame: &Frame, effect: &Effect) -> Step {
        let instances = self.state.records[frame.target.slot].instances.iter();
        let mut others =
            instances.map(|&slot| self.rules.effect(self.state.instances[slot].effect));
        if self.plan(effect).kin.is_some() || others.any(|other| other.has_any(&effect.removes)) {
            return Ok(());
        }
        Err(EffectError::TooManyInstances(self.rules.name(effect.index).into()).into())
    }

    /// Numbers an accepted application or a tick, and reports its cause and its caller values.
    #[inline(always)]
    pub(super) fn announce(&mut self, frame: &mut Frame, effect: &Effect) {
        if self.log.is_detailed(self.rules) {
            self.announce_in_detail(frame, effect);
        }
    }

    #[inline(never)]
    fn announce_in_detail(&mut self, frame: &mut Frame, effect: &Effect) {
        let (application, target) = (self.log.next_application(), frame.target.slot);
        let (cause, origin) =
            (frame.application.replace(application), self.rules.effect(frame.origin).id);
        self.emit(target, self.cause, EventKind::Caused { application, cause, origin });
        for &(name, position) in &effect.callers {
            let value = self.scratch.chain.args(frame)[usize::from(position)];
            if !value.is_nan() {
                let name = CallerId(self.rules.callers.id(name));
                self.emit(target, self.cause, EventKind::CallerValue { application, name, value });
            }
        }
    }

    /// Keeps a frame, and adds the tasks for its listeners and its own triggers, last first.
    #[inline(always)]
    fn add_tasks(&mut self, frame: &Frame, effect: &Effect) -> FrameIndex {
        let index = self.scratch.chain.keep(frame);
        if effect.traits.lasts {
            let Plan { kin, overflows, .. } = self.plan(effect);
            if overflows && !effect.on_overflow.is_empty() {
                self.scratch.chain.tasks.push(Task::Enqueue { frame: index, overflow: true });
            }
            if effect.tick_on_apply && (kin.is_none() || effect.stacks_apart()) {
                self.add_triggers_rarely(index, On::Tick, None);
            }
        }
        self.add_triggers(index, effect, On::Apply, None);
        if effect.traits.heard[1] {
            self.add_listeners(index, On::Received, frame.target);
        }
        if effect.traits.heard[0] && frame.source_seen {
            self.add_listeners(index, On::Sent, frame.source);
        }
        index
    }

    #[inline(never)]
    fn pay(&mut self, effect: &Effect, source: RecordSlot, releasing: bool) {
        if !releasing {
            self.start_shared_cooldowns(effect, source);
        }
        if let Some((&(cooldown, _), &time)) =
            effect.cooldown.as_ref().zip(self.scratch.price.cooldowns.first())
        {
            self.state.records[source].cooldowns.recharge(cooldown, time, self.state.now);
            if effect.charges.is_some() {
                let (cooldown, left) =
                    (self.rules.cooldown_id(cooldown), self.scratch.price.charges);
                self.emit(source, self.cause, EventKind::ChargeUsed { cooldown, left });
            }
        }
        if !effect.costs.is_empty() {
            let costs = core::mem::take(&mut self.scratch.price.costs);
            self.write(source, |stats, reporter| {
                for (&(pool, _), amount) in effect.costs.iter().zip(&costs) {
                    stats
                        .shift(pool, -amount, reporter)
                        .map_err(|_| reporter.not_finite(pool))
                        .ok();
                }
            });
            self.scratch.price.costs = costs;
        }
    }

    pub(super) fn start_shared_cooldowns(&mut self, effect: &Effect, source: RecordSlot) {
        let times = self.scratch.price.cooldowns.iter().skip(effect.cooldown.iter().len());
        for (&(cooldown, _), &time) in effect.shared_cooldowns.iter().zip(times) {
            self.state.records[source].cooldowns.recharge(cooldown, time, self.state.now);
        }
    }

    #[inline(always)]
    fn start_or_join(
        &mut self,
        frame: &Frame,
        effect: &'a Effect,
        kept: Option<FrameIndex>,
    ) -> Option<InstanceSlot> {
        let plan = self.plan(effect);
        let note = |this: &mut Self, slot| {
            if let Some(FrameIndex(index)) = kept {
                this.scratch.chain.frames[index as usize].instance = slot;
            }
        };
        if let (Some(kin), Some(stacking)) = (plan.kin, &effect.stacking) {
            if stacking.expiry != Expiry::Each {
                note(self, kin);
                self.outcome = self.join(kin, *stacking, frame, effect, plan);
                return self.outcome.instance().map(|_| kin);
            }
            self.displace(kin);
        }
        let (slot, id) = self.start(frame, effect, plan);
        note(self, slot);
        self.outcome = Outcome::Started(id);
        Some(slot)
    }

    #[inline(never)]
    fn displace(&mut self, slot: InstanceSlot) {
        self.end(slot, EndReason::Displaced);
    }

    #[inline(never)]
    fn tick_at_start(
        &mut self,
        frame: &Frame,
        effect: &Effect,
        slot: InstanceSlot,
        kept: Option<FrameIndex>,
    ) {
        let instance = &self.state.instances[slot];
        if !instance.suspended {
            let ticked = EventKind::Ticked { instance: instance.id, stacks: 1 };
            self.emit(frame.target.slot, self.cause, ticked);
            return self.make_changes(frame, effect, 0.0, 1);
        }
        self.scratch.chain.tasks.retain(|task| match *task {
            Task::Fire { frame, trigger, .. } if Some(frame) == kept => {
                effect.triggers[usize::from(trigger)].on != On::Tick
            }
            _ => true,
        });
    }

    /// Makes an effect's changes for this many stacks, each seeing what those before it did.
    #[inline(always)]
    pub(super) fn make_changes(
        &mut self,
        frame: &Frame,
        effect: &Effect,
        progress: f64,
        stacks: u16,
    ) {
        let (rounds, times) = if effect.traits.repeats { (stacks, 1) } else { (1, stacks) };
        let reports = self.log.is_detailed(self.rules) || self.tracer.is_on();
        let is_read = reports || effect.traits.sets_off || !effect.triggers.is_empty();
        for _ in 0..rounds {
            for change in &effect.changes {
                let moved = self.make_change(frame, change, progress, times.into());
                if let Some(moved) = moved.filter(|_| is_read) {
                    let position = effect.args.len() + usize::from(change.position);
                    let total = &mut self.scratch.chain.args_mut(frame)[position];
                    *total = if total.is_nan() { moved } else { *total + moved };
                }
            }
        }
        if reports {
            self.report_moves(frame, effect);
        }
    }

    /// Makes one change, and says how far its stat moved.
    #[inline(never)]
    fn make_change(
        &mut self,
        frame: &Frame,
        change: &Change,
        progress: f64,
        times: f64,
    ) -> Option<f64> {
        let by = self.evaluate(&change.by, frame, Occasion::NONE, progress) * (times * frame.share);
        match change.max {
            Some(max) if by.is_finite() => self.write(frame.target.slot, |stats, reporter| {
                stats.shift_pool([change.stat, max], by, reporter)
            }),
            _ => self.change_attribute(frame, change.stat, by),
        }
    }

    /// Moves a base, and says how far the value has moved, which modifiers and bounds decide. It
    /// also reports any amount that is not finite.
    #[inline(never)]
    fn change_attribute(&mut self, frame: &Frame, stat: CellIndex, by: f64) -> Option<f64> {
        let before = self.write(frame.target.slot, |stats, reporter| {
            let before = stats.value(stat);
            stats.shift(stat, by, reporter).map(|_| before).map_err(|_| reporter.not_finite(stat))
        });
        let before = before?.ok()?;
        Some(self.state.actor(self.host, frame.target)?.value(stat) - before)
    }

    #[inline(never)]
    fn report_moves(&mut self, frame: &Frame, effect: &Effect) {
        for (&stat, position) in effect.changed_stats.iter().zip(effect.args.len()..) {
            let (stat, by) =
                (self.rules.stats.stat_id(stat), self.scratch.chain.args(frame)[position]);
            if by.is_nan() {
                continue;
            }
            self.tracer.note(|| TraceKind::Moved { stat, by });
            if let Some(application) = frame.application.filter(|_| by != 0.0) {
                let origin = self.rules.effect(frame.origin).id;
                let moved = EventKind::Moved { application, origin, stat, by };
                self.emit(frame.target.slot, self.cause, moved);
            }
        }
    }
}
