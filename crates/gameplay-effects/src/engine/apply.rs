//! Carries out applications, and the effects that they trigger.

use core::mem;

use gameplay_stats::internals::{Inputs, Observer};

use super::admit::{Admission, Party, Plan, capture};
use super::run::{Cause, Run, with_actor};
use super::{Clocks, Effects, Instance, Key};
use crate::rules::{ArgKind, Effect};
use crate::time::{MAX_SPAN, NEVER};
use crate::{
    ActorId, Application, EffectError, EndReason, EventKind, Host, InstanceId, Outcome, Overflow,
    Refresh, Refusal, StackingDef,
};

/// An application between actors that the engine has met. Its arguments are in the `Work`.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub(super) effect: u16,
    pub(super) target: u32,
    pub(super) source: Key,
    pub(super) level: f64,
}

impl<Id: ActorId> Effects<Id> {
    /// Applies an effect, or says why not.
    ///
    /// An accepted application pays its costs and starts its cooldowns, ends what it `removes`,
    /// starts or joins an instance, makes its changes, and then applies what it triggers. A refused
    /// one does none of that.
    ///
    /// # Errors
    /// If the effect or an actor is unknown, the caller's values do not suit the effect, or it
    /// runs into [`MAX_INSTANCES`](Self::MAX_INSTANCES) or [`MAX_TRIGGERS`](Self::MAX_TRIGGERS).
    pub fn apply<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        application: Application<'_, Id>,
    ) -> Result<Outcome, EffectError> {
        let mut run = self.run(host);
        let effect = application.resolve(run.rules, &mut run.work.args)?;
        let target = run.track(application.target)?;
        let from_self = application.source == application.target;
        let source = if from_self { target } else { run.track(application.source)? };
        let request = Request { effect, target: target.slot, source, level: application.level };
        let outcome = run.apply(request)?;
        if !run.work.triggers.is_empty() {
            mem::swap(&mut run.work.args, &mut run.work.inherited);
            run.run_triggers(request)?;
        }
        Ok(outcome)
    }
}

impl<H: Host + ?Sized> Run<'_, H> {
    /// Applies the waiting triggers, and theirs, with the source, level and arguments of `root`.
    #[inline(never)]
    pub(super) fn run_triggers(&mut self, root: Request) -> Result<(), EffectError> {
        let (rules, mut count) = (self.rules, 0);
        let known = &rules.effect(root.effect).args;
        while let Some(effect) = self.work.triggers.pop_front() {
            let work = &mut *self.work;
            let inherit = |arg| known.iter().zip(&work.inherited).find(|(own, _)| *own == arg);
            let args = rules.effect(effect).args.iter().map(inherit);
            work.args.clear();
            work.args.extend(args.map(|found| found.map_or(f64::NAN, |(_, &value)| value)));
            count += 1;
            let applied = match count > Effects::<H::Id>::MAX_TRIGGERS {
                true => Err(EffectError::EndlessTriggers(rules.names.name(effect).into())),
                false => self.apply(Request { effect, ..root }),
            };
            applied.inspect_err(|_| self.work.triggers.clear())?;
        }
        Ok(())
    }

    #[inline(always)]
    fn apply(&mut self, request: Request) -> Result<Outcome, EffectError> {
        let effect = self.rules.effect(request.effect);
        self.cause = Cause::new(effect, request.source);
        let plan = match effect.foregone {
            Some((duration, period)) => Plan { joins: None, duration, period },
            None => match self.admit(request)? {
                Ok(plan) => plan,
                Err(refusal) => {
                    self.emit(request.target, self.cause, EventKind::Refused(refusal));
                    return Ok(Outcome::Refused(refusal));
                }
            },
        };
        let count = self.state.records[request.target].instances.len();
        if count >= Effects::<H::Id>::MAX_INSTANCES {
            self.check_room(request, plan)?;
        }
        if effect.demands {
            self.pay(effect, request.source.slot);
        }
        if !effect.removes.is_empty() {
            self.cleanse(effect, request.target);
        }
        let (outcome, started) = match (plan.joins.zip(effect.stacking), effect.lasts) {
            (Some((slot, stacking)), _) => (self.join(slot, stacking, request, plan), None),
            (None, true) => {
                let slot = self.start(request, plan);
                (Outcome::Started(self.state.instances[slot].id), Some(slot))
            }
            (None, false) => {
                self.emit(request.target, self.cause, EventKind::Applied { instance: None });
                (Outcome::Instant, None)
            }
        };
        if effect.lasts || !effect.removes.is_empty() {
            self.settle(request.target);
        }
        if effect.period.is_none() && !effect.changes.is_empty() {
            self.change(request, 0.0, 1);
        } else if let Some(slot) = started.filter(|_| effect.tick_on_apply && plan.period != NEVER)
        {
            self.tick(slot);
        }
        Ok(outcome)
    }

    #[inline(never)]
    fn admit(&mut self, request: Request) -> Result<Result<Plan, Refusal>, EffectError> {
        let Request { effect, level, .. } = request;
        let (rules, state) = (self.rules, &*self.state);
        let own = &state.records[request.target];
        let target = self.host.actor(own.id);
        let target = target.ok_or_else(|| EffectError::about(own.id, EffectError::NoActor))?;
        let from_self = request.source == target.key;
        let other = state.live(request.source).filter(|_| !from_self).and_then(|record| {
            Some((self.host.actor(record.id).filter(|a| record.is_about(a, rules))?, record))
        });
        let source = match &other {
            Some((actor, record)) => Some(Party { actor, record: Some(*record) }),
            None => from_self.then_some(Party { actor: &target, record: Some(own) }),
        };
        let target = Party { actor: &target, record: Some(own) };
        Ok(Admission {
            host: self.host,
            rules,
            state,
            effect,
            level,
            target,
            source,
            from_self,
            captures: true,
        }
        .decide(self.work))
    }

    #[cold]
    fn check_room(&self, request: Request, plan: Plan) -> Result<(), EffectError> {
        let effect = self.rules.effect(request.effect);
        let instances = self.state.records[request.target].instances.iter();
        let mut others =
            instances.map(|&slot| self.rules.effect(self.state.instances[slot].effect));
        if !effect.lasts || plan.joins.is_some() || others.any(|e| e.has_any(&effect.removes)) {
            return Ok(());
        }
        Err(EffectError::TooManyInstances(self.rules.names.name(request.effect).into()))
    }

    #[inline(never)]
    fn pay(&mut self, effect: &Effect, source: u32) {
        for (&(cooldown, _), time) in effect.cooldowns.iter().zip(&self.work.cooldowns) {
            self.state.records[source].set_cooldown(cooldown, self.state.now + time);
        }
        if !effect.costs.is_empty() {
            let costs = mem::take(&mut self.work.costs);
            self.write(source, |stats, watch| {
                for (&(pool, _), amount) in effect.costs.iter().zip(&costs) {
                    stats.shift(pool, -amount, watch).map_err(|_| watch.not_finite(pool)).ok();
                }
            });
            self.work.costs = costs;
        }
    }

    #[inline(never)]
    fn cleanse(&mut self, effect: &Effect, target: u32) {
        let mut index = 0;
        while let Some(&slot) = self.state.records[target].instances.get(index) {
            match self.rules.effect(self.state.instances[slot].effect).has_any(&effect.removes) {
                true => self.end(slot, EndReason::Cleansed(effect.id)),
                false => index += 1,
            }
        }
    }

    #[inline(always)]
    fn start(&mut self, request: Request, plan: Plan) -> u32 {
        let state = &mut *self.state;
        let record = &mut state.records[request.target];
        let owner = with_actor(self.host, record, self.rules, |actor| actor.stats.new_owner());
        let owner = owner.unwrap_or(0);
        let slot = state.instances.claim(Instance::blank);
        record.instances.push(slot);
        let instance = &mut state.instances[slot];
        (instance.order, instance.id, instance.owner) =
            (state.next_order, InstanceId(owner), owner);
        (instance.effect, instance.target) = (request.effect, request.target);
        (instance.stacks, instance.suspended) = (1, false);
        instance.clocks = Clocks::starting(state.now, plan.duration, plan.period);
        state.next_order += 1;
        self.take_over(slot, request);
        let instance = Some(InstanceId(owner));
        self.emit(request.target, self.cause, EventKind::Applied { instance });
        slot
    }

    #[inline(never)]
    fn join(&mut self, slot: u32, stacking: StackingDef, request: Request, plan: Plan) -> Outcome {
        let effect = self.rules.effect(request.effect);
        let Instance { id: instance, stacks, .. } = self.state.instances[slot];
        let overflows = stacks >= stacking.limit;
        if overflows {
            self.work.triggers.extend(&effect.on_overflow);
            if stacking.overflow == Overflow::Consume {
                self.emit(request.target, self.cause, EventKind::Applied { instance: None });
                self.end(slot, EndReason::Consumed);
                return Outcome::Consumed(instance);
            }
        }
        if effect.follows {
            self.state.set_following(slot, false);
        }
        let stacks = stacks + u16::from(!overflows);
        let joined = &mut self.state.instances[slot];
        joined.stacks = stacks;
        refresh(&mut joined.clocks, stacking, plan, self.state.now);
        with_actor(self.host, &self.state.records[request.target], self.rules, |actor| {
            actor.stats.detach(joined.owner);
            // Only where order decides anything: moving a term within a sum could change its bits.
            if effect.overrides {
                joined.owner = actor.stats.new_owner();
            }
        });
        self.take_over(slot, request);
        self.emit(request.target, self.cause, EventKind::Stacked { instance, stacks });
        Outcome::Stacked { instance, stacks }
    }

    /// Gives an instance an application's source, level and arguments, and installs it.
    #[inline(always)]
    fn take_over(&mut self, slot: u32, request: Request) {
        let (effect, target) = (self.rules.effect(request.effect), self.state.key(request.target));
        let instance = &mut self.state.instances[slot];
        (instance.source, instance.from_self) = (request.source, request.source == target);
        instance.level = request.level;
        instance.args.clear();
        if !effect.args.is_empty() {
            instance.args.extend_from_slice(&self.work.args);
        }
        if effect.follows {
            let mut args = mem::take(&mut instance.args);
            self.read_live(effect, request.source, &mut args);
            self.state.instances[slot].args = args;
        }
        self.install(slot);
    }

    /// Reads the source as it is now, with its costs paid and nothing left out, unless it is gone.
    fn read_live(&self, effect: &Effect, source: Key, args: &mut [f64]) {
        let present = |record: &super::Record<H::Id>| {
            self.host.actor(record.id).filter(|actor| record.is_about(actor, self.rules))
        };
        if let Some(source) = self.state.live(source).and_then(present) {
            capture(effect, &source, args, |(kind, _)| !matches!(kind, ArgKind::SourceTag(_)));
        }
    }

    /// Attaches an instance's modifiers, and sets its timer. The target is left to be settled.
    #[inline(always)]
    pub(crate) fn install(&mut self, slot: u32) {
        let instance = &self.state.instances[slot];
        let effect = self.rules.effect(instance.effect);
        with_actor(self.host, &self.state.records[instance.target], self.rules, |actor| {
            let inputs = instance.inputs(effect, self.state.now);
            actor.stats.attach(instance.owner, effect.templates.clone(), instance.stacks, &inputs);
            if instance.suspended {
                actor.stats.suspend(instance.owner, true);
            }
        });
        if effect.follows {
            self.state.set_following(slot, true);
        }
        self.state.schedule(slot, effect);
        self.disturb(effect);
    }

    /// Makes an effect's changes, each seeing what those before it did.
    pub(super) fn change(&mut self, request: Request, progress: f64, times: u16) {
        let (effect, mut args) =
            (self.rules.effect(request.effect), mem::take(&mut self.work.args));
        for (stat, by) in &effect.changes {
            if effect.live_changes {
                self.read_live(effect, request.source, &mut args);
            }
            let inputs = Inputs { level: request.level, progress, from_self: false, args: &args };
            self.write(request.target, |stats, watch| {
                let by = by.evaluate(&inputs, |cell| stats.value_for(cell, &effect.tags));
                let by = by * f64::from(times);
                if !by.is_finite() || stats.shift(*stat, by, watch).is_err() {
                    watch.not_finite(*stat);
                }
            });
        }
        self.work.args = args;
    }
}

/// Sets an instance's clocks for a further application.
fn refresh(clocks: &mut Clocks, stacking: StackingDef, plan: Plan, now: u64) {
    (clocks.duration, clocks.period) = (plan.duration, plan.period);
    if stacking.reset_period {
        clocks.next_tick = now.saturating_add(plan.period);
    }
    let left = clocks.expires - now;
    let carried = match stacking.refresh {
        _ if plan.duration == NEVER => return,
        Refresh::Keep => return,
        Refresh::Reset => 0,
        Refresh::Extend => left,
        Refresh::Carry(share) => left.min((share * plan.duration as f64 + 0.5) as u64),
    };
    (clocks.started, clocks.expires) = (now, now + (plan.duration + carried).min(MAX_SPAN));
}
