//! Tells when an application that is refused now may be accepted, so that a fight needs no polling.
//!
//! Between two things that fall due, nothing moves but the clock, and only `left.` and `cooldown.`
//! names read that. A formula of those takes the same branches for a stretch of time, and a
//! condition can only change where that stretch ends. Bisection finds the very nanosecond.

use smallvec::SmallVec;

use super::trace::Tracer;
use super::{Effects, Reader, capture};
use crate::hashing::mix;
use crate::rules::{Effect, Expr, Name, Question};
use crate::time::Nanos;
use crate::{Actor, ActorId, Application, EffectError, Host, Refusal};

impl Expr {
    /// Whether its value can change while nothing falls due.
    pub(crate) fn reads_clock(&self) -> bool {
        use Question::{Cooldown, Left, Recharges};
        let mut names = self.written.names.iter();
        names.any(|(name, _)| {
            matches!(name, Name::Ask { question: Left | Cooldown | Recharges, .. })
        })
    }
}

impl Effect {
    /// The amounts that can refuse it, each with whether its bare names read the source.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = (&Expr, bool)> {
        let prices = self.costs.iter().map(|cost| &cost.1).chain(&self.charges);
        prices.map(|amount| (amount, true)).chain(self.when.iter().map(|when| (when, false)))
    }
}

impl<Id: ActorId> Effects<Id> {
    pub(crate) fn is_casting(&self, actor: Id) -> bool {
        self.state.record(actor).is_some_and(|record| record.cast().is_some())
    }

    /// Applies an effect, or says why not. A refusal leaves no event and no step of a trace.
    pub(crate) fn attempt<H: Host<Id = Id>>(
        &mut self,
        host: &mut H,
        application: Application<'_, Id>,
    ) -> Result<Option<Refusal>, EffectError> {
        let (events, steps) = (self.log.events.len(), self.tracer.len());
        let refusal = self.apply(host, application)?.refusal();
        if refusal.is_some() {
            self.log.events.truncate(events);
            self.tracer.truncate(steps);
        }
        Ok(refusal)
    }

    /// Whether a priority's `when` holds. Its bare names read the user, and `other.` the target.
    pub(crate) fn holds(
        &self,
        when: &Expr,
        effect: &Effect,
        level: f64,
        [user, target]: [&Actor; 2],
    ) -> bool {
        let value = self
            .reader(effect, level, &[], [user, user, target])
            .evaluate(when, &mut { Tracer::OFF });
        value != 0.0 && value.is_finite()
    }

    /// The first moment up to `horizon` at which this application or its `when` may get another
    /// answer than now, or else `horizon`. Nothing may fall due before that.
    pub(crate) fn next_turn<H: Host<Id = Id>>(
        &mut self,
        host: &H,
        application: Application<'_, Id>,
        when: Option<&Expr>,
        horizon: Nanos,
    ) -> Nanos {
        let now = self.state.now;
        let records = [application.source, application.target].map(|id| self.state.record(id));
        let recharges = records.into_iter().flatten().flat_map(|own| own.cooldowns.running(now));
        let horizon = recharges.map(|(_, ends)| ends).fold(horizon, Nanos::min);
        let mut branches_at = |time| {
            self.state.now = time;
            let branches = self.branches(host, application, when);
            self.state.now = now;
            branches
        };
        let (mut same, mut other) = (now, horizon - Nanos(1));
        let present = branches_at(now);
        if other <= now || branches_at(other) == present {
            return horizon;
        }
        while other.0 - same.0 > 1 {
            let middle = Nanos(same.0.midpoint(other.0));
            *if branches_at(middle) == present { &mut same } else { &mut other } = middle;
        }
        other
    }

    /// A hash of the branches that an application's conditions take, and of their verdict.
    fn branches<H: Host<Id = Id>>(
        &self,
        host: &H,
        application: Application<'_, Id>,
        when: Option<&Expr>,
    ) -> Option<u64> {
        let (effect, level) = (self.rules.0.resolve(application.effect).ok()?, application.level);
        let (user, target) = (&*host.actor(application.source)?, &*host.actor(application.target)?);
        let mut hash = 0;
        let mut follow = |amount: &Expr, reader: Reader<'_, Id>| {
            let note = |choice: f64| hash = mix(hash ^ choice.to_bits()).wrapping_add(1);
            amount.program.formula.follow_branches(|name| reader.load(name), note);
        };
        if let Some(when) = when {
            follow(when, self.reader(effect, level, &[], [user, user, target]));
        }
        let mut timed = effect.conditions().filter(|own| own.0.reads_clock()).peekable();
        if timed.peek().is_none() {
            return Some(hash);
        }
        let mut args = SmallVec::<[f64; 16]>::from_elem(f64::NAN, effect.args.len());
        application.fill(&self.rules.0, effect, &mut args).ok()?;
        capture(effect, user, &effect.tags, &mut args[..effect.captured_args()], |_, _| true);
        for (amount, is_price) in timed {
            follow(
                amount,
                self.reader(
                    effect,
                    level,
                    &args,
                    [if is_price { user } else { target }, user, target],
                ),
            );
        }
        Some(hash ^ u64::from(self.refusal(host, application).ok()?.is_some()))
    }

    fn reader<'a>(
        &'a self,
        effect: &'a Effect,
        level: f64,
        args: &'a [f64],
        actors: [&'a Actor; 3],
    ) -> Reader<'a, Id> {
        let (rules, state, tags) = (&*self.rules.0, &self.state, &effect.tags);
        Reader { rules, state, actors: actors.map(Some), level, args, tags, frames: None }
    }
}
