//! A scenario in motion.

use alloc::boxed::Box;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::error::Error;
use core::fmt;
use core::time::Duration;

use gameplay_stats::Stats;
use rules_syntax::internals::{Place, Problem};

use super::field::Field;
use super::script::{Action, Step};
use super::{Scenario, limits};
use crate::{Actor, Application, Diagnostics, EffectError, Effects, EffectsSave, Event, Refusal};

/// A run of a [`Scenario`] that stops wherever something can change.
pub struct Playback<'a> {
    scenario: &'a Scenario,
    /// The steps that are still to come.
    steps: &'a [Step],
    until: Option<Duration>,
    effects: Effects<usize>,
    pub(super) field: Field<'a>,
    /// What the latest `Rolls` gave.
    rolls: &'a [f64],
    events: Vec<Event<usize>>,
    /// How much of the limit on events is used up.
    spent: usize,
    /// Why the latest `Apply` was refused, if it was.
    pub(super) refusal: Option<Refusal>,
    /// Whether the latest step drew a roll that no `Rolls` gave.
    pub(super) drew_from_seed: bool,
    /// Whether a step ran into a limit.
    pub(super) has_stopped: bool,
}

impl<'a> Playback<'a> {
    /// Runs the next step, or during an `Advance`, the next instant at which something is due.
    /// Returns `false` once there is nothing left to run.
    ///
    /// # Errors
    /// If the step runs into a limit. That ends the run.
    pub fn step(&mut self) -> Result<bool, Diagnostics> {
        self.events.clear();
        let step = self.next_step();
        let place = step.map_or(Place::File(0), |step| step.span.into());
        self.try_step(step).map_err(|error| {
            (self.steps, self.until, self.has_stopped) = (&[], None, true);
            let mut problem = Problem::error(place, format!("{error}"));
            if let Some(EffectError::UnknownSet(_)) = error.downcast_ref() {
                problem =
                    problem.help("a scenario has the sets \"enemies\", \"allies\" and \"all\"");
            }
            let problem = problem.label(format!("at {} s", self.effects.now().as_secs_f64()));
            Diagnostics(vec![self.scenario.diagnostic(problem)])
        })
    }

    /// What the latest [`step`](Self::step) did, in order.
    pub fn events(&self) -> &[Event<usize>] {
        &self.events
    }

    /// The engine, which has the time and each actor's effects.
    pub fn effects(&self) -> &Effects<usize> {
        &self.effects
    }

    /// An actor's stats, unless it is despawned.
    pub fn stats(&self, actor: usize) -> Option<&Stats> {
        self.field.actors.get(&actor).map(|actor| &**actor)
    }

    pub(super) fn new(scenario: &'a Scenario, until: Option<Duration>) -> Self {
        let mut effects = Self::engine(scenario);
        scenario.script.seed.into_iter().for_each(|seed| effects.set_seed(seed));
        let actors = scenario.script.actors.iter().map(|actor| actor.stats.clone().into());
        Self {
            scenario,
            steps: &scenario.script.steps,
            until,
            effects,
            field: Field { actors: actors.enumerate().collect(), roles: &scenario.script.actors },
            rolls: &[],
            events: Vec::new(),
            spent: 0,
            refusal: None,
            drew_from_seed: false,
            has_stopped: false,
        }
    }

    pub(super) fn next_step(&self) -> Option<&'a Step> {
        self.steps.first()
    }

    pub(super) fn has_seed(&self) -> bool {
        self.scenario.script.seed.is_some()
    }

    /// The rolls of the latest `Rolls` that are not drawn yet.
    pub(super) fn rolls_left(&self) -> &'a [f64] {
        &self.rolls[self.rolls.len() - self.effects.forced_rolls_left()..]
    }

    pub(super) fn name(&self, actor: usize) -> &str {
        &self.scenario.script.actors[actor].name
    }

    fn engine(scenario: &Scenario) -> Effects<usize> {
        let mut effects = Effects::new(&scenario.rules);
        // A full queue is over the scenario's limit, so no event is lost unnoticed.
        effects.set_event_limit(limits::SCENARIO_EVENTS + 1);
        effects
    }

    fn try_step(&mut self, step: Option<&'a Step>) -> Result<bool, Box<dyn Error>> {
        let (now, drawn) = (self.effects.now(), self.effects.dice.from_streams);
        match (step.map(|step| &step.action), self.until) {
            (Some(&Action::AdvanceTo(end)), Some(until)) if now == until && until < end => {
                return Ok(false);
            }
            (Some(&Action::AdvanceTo(end)), until) => {
                self.advance_toward(end.min(until.unwrap_or(end)))?;
                if self.effects.now() == end {
                    self.steps = &self.steps[1..];
                }
            }
            (Some(action), _) => {
                self.act(action)?;
                self.steps = &self.steps[1..];
            }
            (None, Some(until)) if now < until => self.advance_toward(until)?,
            (None, _) => return Ok(false),
        }
        self.drew_from_seed = self.effects.dice.from_streams > drawn;
        self.events.extend(self.effects.drain_events());
        // A step of decay takes time even where it makes no event.
        self.spent += self.events.len().max(1);
        if self.spent > limits::SCENARIO_EVENTS {
            let most = limits::SCENARIO_EVENTS;
            return Err(format!(
                "a scenario may have {most} events; tick less often, or advance less"
            )
            .into());
        }
        Ok(true)
    }

    fn advance_toward(&mut self, end: Duration) -> Result<(), EffectError> {
        let stop = self.effects.next_due().unwrap_or(end).min(end);
        self.effects.advance(&mut self.field, stop - self.effects.now())
    }

    fn act(&mut self, action: &'a Action) -> Result<(), Box<dyn Error>> {
        let Self { effects, field, .. } = self;
        match action {
            Action::Apply { effect, target, source, level, caller, .. } => {
                let caller: Vec<_> = caller.iter().map(|(name, value)| (&**name, *value)).collect();
                let application = Application::new(effect, *target).level(*level).caller(&caller);
                let application = application.source(source.unwrap_or(*target));
                self.refusal = effects.apply(field, application)?.refusal();
            }
            Action::Remove { effect, target, source } => {
                effects.remove_where(field, *target, |active| {
                    active.name == effect && (source.is_none() || active.source == *source)
                })?;
            }
            Action::SetBase { target, stat, value } => {
                effects.set_base(field, *target, stat, value)?;
            }
            Action::SetPool { target, pool, value } => {
                effects.set_pool(field, *target, pool, *value)?;
            }
            Action::Rolls(rolls) => {
                self.rolls = rolls;
                effects.force_rolls(rolls.iter().copied());
            }
            Action::Interrupt(actor) => _ = effects.interrupt(field, *actor)?,
            Action::Start { actor, kind } => effects.apply_kinds_effects(field, *actor, kind)?,
            Action::Despawn(actor) => {
                field.actors.remove(actor);
                effects.forget(field, *actor);
            }
            Action::SaveAndLoad => {
                self.save_and_load().map_err(|error| format!("the save does not load: {error}"))?;
            }
            Action::Expect(_)
            | Action::ExpectStacks { .. }
            | Action::ExpectTag { .. }
            | Action::ExpectCooldown { .. }
            | Action::ExpectCast { .. }
            | Action::AdvanceTo(_) => {}
        }
        Ok(())
    }

    /// Nothing but the text and the given rolls carries over to the new engine and actors.
    fn save_and_load(&mut self) -> Result<(), Box<dyn Error>> {
        let text = ron::to_string(&self.effects.save(&self.field))?;
        let save: EffectsSave<usize> = ron::from_str(&text)?;
        let mut effects = Self::engine(self.scenario);
        let new = |&id: &usize| (id, Actor::new(&self.scenario.rules));
        let mut field = Field { actors: save.ids().iter().map(new).collect(), ..self.field };
        effects.load(&mut field, &save)?;
        effects.force_rolls(self.rolls_left().iter().copied());
        (self.effects, self.field) = (effects, field);
        Ok(())
    }
}

impl fmt::Debug for Playback<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback")
            .field("now", &self.effects.now())
            .field("steps_left", &self.steps.len())
            .finish_non_exhaustive()
    }
}
