//! The step `Fight`: actors use their priorities until one team is left, or the time is up.
//!
//! A fight goes from instant to instant. At each, all that falls due runs first, and then the actors
//! look at their priorities until none acts. The refusals of that last round tell when to look next.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::error::Error;
use core::time::Duration;

use gameplay_stats::StatId;
use rules_syntax::internals::{Quoted, Span};
use smallvec::SmallVec;

use super::field::Field;
use super::script::Priority;
use super::{Scenario, limits};
use crate::rules::Expr;
use crate::time::Nanos;
use crate::{Application, EffectError, Effects, Refusal};

/// How a fight stands. See [`Playback::fight`](super::Playback::fight).
#[derive(Clone, Debug)]
pub struct Fight {
    teams: Vec<usize>,
    /// Whether the scenario has teams that could win. If not, the fight takes all its time.
    is_contested: bool,
    is_in: Vec<bool>,
    newly_out: Vec<usize>,
    is_over: bool,
    /// When its time is up.
    end: Nanos,
    /// When the actors look next, unless something falls due sooner.
    pub(super) wake: Nanos,
    /// For each entry that was used at this instant: its actor, its position, and how often.
    uses: Vec<(usize, usize, u32)>,
    /// The entries that read the clock and have waited since anyone last acted: their actors,
    /// positions and targets.
    waiting: Vec<(usize, usize, usize)>,
}

/// A priority that has stopped a fight.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Stuck {
    pub(super) span: Span,
    pub(super) message: String,
    pub(super) help: Option<&'static str>,
}

/// What a fight acts on.
pub(super) struct Arena<'a, 's> {
    pub(super) scenario: &'s Scenario,
    pub(super) effects: &'a mut Effects<usize>,
    pub(super) field: &'a mut Field<'s>,
}

impl Fight {
    /// Whether one team is left at most, or the time is up.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Whether an actor is neither out nor despawned.
    pub fn is_in(&self, actor: usize) -> bool {
        self.is_in.get(actor) == Some(&true)
    }

    /// The actors that went out in the latest step.
    pub fn newly_out(&self) -> &[usize] {
        &self.newly_out
    }

    /// Whether an actor's team is the only one left, of several.
    pub fn has_won(&self, actor: usize) -> bool {
        let mut left = self.teams_left().peekable();
        self.is_contested
            && left.peek().is_some()
            && left.all(|team| Some(&team) == self.teams.get(actor))
    }

    pub(super) fn begin(arena: &mut Arena<'_, '_>, time: Duration, pool: Option<StatId>) -> Self {
        let (script, now) = (&arena.scenario.script, arena.effects.state.now);
        arena.field.vital = pool;
        Self {
            teams: script.actors.iter().map(|actor| actor.team).collect(),
            is_contested: script.teams.len() > 1,
            is_in: arena.field.actors.iter().map(Option::is_some).collect(),
            newly_out: Vec::new(),
            is_over: false,
            end: now + Nanos::capped(time),
            wake: now,
            uses: Vec::new(),
            waiting: Vec::new(),
        }
    }

    /// Lets the actors act at this instant, and finds the next at which any could.
    pub(super) fn look(&mut self, arena: &mut Arena<'_, '_>) -> Result<(), Box<dyn Error>> {
        self.newly_out.clear();
        self.uses.clear();
        self.count_out(arena)?;
        // One actor's move can free another's, so they go round until each has looked in vain.
        let (count, mut actor, mut idle) = (self.is_in.len(), 0, 0);
        self.wake = self.end;
        while idle < count && !self.is_over {
            if self.is_in[actor] && self.act(arena, actor)? {
                self.count_out(arena)?;
                (self.wake, idle) = (self.end, 0);
                self.waiting.clear();
            } else {
                (actor, idle) = (if actor + 1 == count { 0 } else { actor + 1 }, idle + 1);
            }
        }
        self.is_over |= arena.effects.state.now >= self.end;
        if self.is_over {
            arena.field.out.clear();
        } else {
            self.foresee(arena);
        }
        Ok(())
    }

    /// Brings the next look forward to when the clock may let a waiting entry through.
    fn foresee(&mut self, Arena { scenario, effects, field }: &mut Arena<'_, '_>) {
        for (actor, position, target) in self.waiting.drain(..) {
            let entry = &scenario.script.actors[actor].priorities[position];
            let horizon =
                effects.next_due().map_or(self.wake, |due| self.wake.min(Nanos::capped(due)));
            let (caller, when) = (entry.caller(), entry.when(scenario));
            let application = entry.application(scenario, actor, target).caller(&caller);
            self.wake = effects.next_turn(*field, application, when, horizon);
        }
    }

    fn teams_left(&self) -> impl Iterator<Item = usize> {
        self.teams.iter().zip(&self.is_in).filter_map(|(&team, &is_in)| is_in.then_some(team))
    }

    /// Takes out each actor whose pool is empty. An interrupted cast can empty another's.
    fn count_out(
        &mut self,
        Arena { effects, field, .. }: &mut Arena<'_, '_>,
    ) -> Result<(), EffectError> {
        let before = self.newly_out.len();
        while let Some(actor) =
            (0..self.is_in.len()).find(|&actor| self.is_in[actor] && field.is_empty(actor))
        {
            self.is_in[actor] = false;
            self.newly_out.push(actor);
            field.out.resize(self.is_in.len(), false);
            field.out[actor] = true;
            effects.interrupt(*field, actor)?;
        }
        if self.newly_out.len() > before || self.uses.is_empty() {
            let mut left = self.teams_left();
            let is_decided =
                left.next().is_none_or(|first| self.is_contested && left.all(|team| team == first));
            drop(left);
            self.is_over = is_decided;
        }
        Ok(())
    }

    /// Uses the first of an actor's entries that would be accepted, and says whether there was one.
    fn act(&mut self, arena: &mut Arena<'_, '_>, actor: usize) -> Result<bool, Stuck> {
        let (scenario, is_casting) = (arena.scenario, arena.effects.is_casting(actor));
        let role = &scenario.script.actors[actor];
        for (position, entry) in role.priorities.iter().enumerate() {
            if is_casting && scenario.rules.0.effect(entry.effect).cast.is_some() {
                continue;
            }
            let stuck = |error: EffectError| {
                let message =
                    format!("{} cannot use {}: {error}", Quoted(&role.name), entry.name(scenario));
                Stuck { span: entry.span, message, help: None }
            };
            if self.try_entry(arena, actor, position).map_err(stuck)? {
                return self.count_use(scenario, actor, position).map(|()| true);
            }
        }
        Ok(false)
    }

    fn try_entry(
        &mut self,
        arena: &mut Arena<'_, '_>,
        actor: usize,
        position: usize,
    ) -> Result<bool, EffectError> {
        let Arena { scenario, effects, field } = arena;
        let entry = &scenario.script.actors[actor].priorities[position];
        let effect = scenario.rules.0.effect(entry.effect);
        let candidates =
            if entry.on.is_some() { &scenario.script.actors[actor].nearest[..] } else { &[actor] };
        for &target in candidates {
            let is_ally = self.teams[target] == self.teams[actor];
            if !self.is_in[target] || entry.on.is_some_and(|set| !set.has(is_ally)) {
                continue;
            }
            let holds = |when| {
                let actors = field.get(actor).zip(field.get(target));
                actors.is_some_and(|actors| effects.holds(when, effect, entry.level, actors.into()))
            };
            if entry.when(scenario).is_none_or(holds) {
                let caller = entry.caller();
                let application = entry.application(scenario, actor, target).caller(&caller);
                match effects.attempt(*field, application)? {
                    None => return Ok(true),
                    // Whatever else changes meanwhile, it is refused until then, for any target.
                    Some(Refusal::Cooldown { left, .. }) if !entry.reads_clock => {
                        self.wake = self.wake.min(effects.state.now + Nanos::capped(left));
                        break;
                    }
                    Some(_) => {}
                }
            }
            if entry.reads_clock {
                self.waiting.push((actor, position, target));
            }
        }
        Ok(false)
    }

    fn count_use(
        &mut self,
        scenario: &Scenario,
        actor: usize,
        position: usize,
    ) -> Result<(), Stuck> {
        let index = self.uses.iter().rposition(|own| (own.0, own.1) == (actor, position));
        let Some(uses) = index.map(|index| &mut self.uses[index].2) else {
            self.uses.push((actor, position, 1));
            return Ok(());
        };
        *uses += 1;
        if *uses <= limits::USES {
            return Ok(());
        }
        let role = &scenario.script.actors[actor];
        let (entry, name) = (&role.priorities[position], Quoted(&role.name));
        Err(Stuck {
            span: entry.span,
            message: format!(
                "{name} would use {} without end: {} times with no time passing",
                entry.name(scenario),
                limits::USES
            ),
            help: Some(Self::BRAKES),
        })
    }

    pub(super) const BRAKES: &'static str = "give the effect a `cooldown`, a cost or a `cast` that takes time, or give the entry a `when`";
}

impl Priority {
    fn when<'s>(&self, scenario: &'s Scenario) -> Option<&'s Expr> {
        self.when.map(|when| &scenario.rules.0.conditions[when])
    }

    fn caller(&self) -> SmallVec<[(&str, f64); 2]> {
        self.caller.iter().map(|(name, value)| (&**name, *value)).collect()
    }

    fn application<'a>(
        &self,
        scenario: &Scenario,
        actor: usize,
        target: usize,
    ) -> Application<'a, usize> {
        Application::new(scenario.rules.0.effect(self.effect).id, target)
            .source(actor)
            .level(self.level)
    }

    fn name(&self, scenario: &Scenario) -> String {
        Quoted(scenario.rules.0.name(self.effect)).to_string()
    }
}
