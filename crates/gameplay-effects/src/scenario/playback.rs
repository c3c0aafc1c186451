//! A scenario in motion.

use alloc::boxed::Box;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::error::Error;
use core::time::Duration;
use core::{fmt, mem};

use gameplay_stats::Stats;
use rules_syntax::internals::{Place, Problem};

use super::field::Field;
use super::fight::{Arena, Fight, Stuck};
use super::script::{Action, Step};
use super::{Scenario, limits};
use crate::{
    Actor, Application, Diagnostics, EffectError, Effects, EffectsSave, Event, EventKind, Refusal,
    TraceStep,
};

/// A run of a [`Scenario`] that stops wherever something can change.
pub struct Playback<'a> {
    scenario: &'a Scenario,
    /// The steps that are still to come.
    steps: &'a [Step],
    until: Option<Duration>,
    /// When the `Advance` that is under way ends.
    advance_end: Option<Duration>,
    /// The fight that the latest step was a part of.
    fight: Option<Fight>,
    /// The seed that it was restarted with.
    seed: Option<u64>,
    is_tracing: bool,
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
    /// Runs the next step, or during an `Advance` or a `Fight`, the next instant at which something
    /// can happen.
    /// Returns `false` once there is nothing left to run.
    ///
    /// # Errors
    /// If the step runs into a limit. That ends the run.
    pub fn step(&mut self) -> Result<bool, Diagnostics> {
        self.events.clear();
        let step = self.next_step();
        self.try_step(step).map_err(|error| {
            (self.steps, self.until, self.has_stopped) = (&[], None, true);
            let stuck = error.downcast_ref::<Stuck>();
            let span = stuck.map(|stuck| stuck.span).or(step.map(|step| step.span));
            let mut problem =
                Problem::error(span.map_or(Place::File(0), Into::into), format!("{error}"));
            problem = stuck.and_then(|stuck| stuck.help).into_iter().fold(problem, Problem::help);
            if let Some(seed) = self.seed {
                problem = problem.note(format!("this run has the seed {seed}"));
            }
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
        self.field.get(actor).map(|actor| &**actor)
    }

    /// How the fight stands, if the latest [`step`](Self::step) was a part of one.
    pub fn fight(&self) -> Option<&Fight> {
        self.fight.as_ref()
    }

    /// Starts again under another seed, to play to the end. What was set here stays set.
    pub fn restart(&mut self, seed: u64) {
        let mut fresh = Self::new(self.scenario, None);
        self.pass_settings(&mut fresh.effects);
        fresh.effects.set_seed(seed);
        let events = mem::take(&mut self.events);
        *self = Self { events, seed: Some(seed), is_tracing: self.is_tracing, ..fresh };
        self.events.clear();
    }

    /// As [`Effects::set_event_filter`].
    pub fn set_event_filter(&mut self, keep: fn(&EventKind) -> bool) {
        self.effects.set_event_filter(keep);
    }

    /// As [`Effects::set_event_details`].
    pub fn set_event_details(&mut self, on: bool) {
        self.effects.set_event_details(on);
    }

    /// As [`Effects::set_tracing`].
    pub fn set_tracing(&mut self, on: bool) {
        self.is_tracing = on;
        self.effects.set_tracing(on);
    }

    /// As [`Effects::take_trace`]. A `SaveAndLoad` step drops what was not taken.
    pub fn take_trace(&mut self) -> Vec<TraceStep<usize>> {
        self.effects.take_trace()
    }

    fn pass_settings(&self, effects: &mut Effects<usize>) {
        (effects.log.filter, effects.log.details) =
            (self.effects.log.filter, self.effects.log.details);
        effects.set_tracing(self.is_tracing);
    }

    pub(super) fn new(scenario: &'a Scenario, until: Option<Duration>) -> Self {
        let mut effects = Self::engine(scenario);
        scenario.script.seed.into_iter().for_each(|seed| effects.set_seed(seed));
        Self {
            scenario,
            steps: &scenario.script.steps,
            until,
            advance_end: None,
            fight: None,
            seed: None,
            is_tracing: false,
            effects,
            field: Field::new(&scenario.script.actors),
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

    /// A scenario for balance runs has the seed 0 unless it says otherwise, or gives its own rolls.
    pub(super) fn has_seed(&self) -> bool {
        let (scenario, script) = (self.scenario, &self.scenario.script);
        let gives_rolls =
            || script.steps.iter().any(|step| matches!(step.action, Action::Rolls(_)));
        script.seed.is_some()
            || (scenario.has_fight() || !script.limits.is_empty()) && !gives_rolls()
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
        self.fight.take_if(|fight| fight.is_over());
        match (step.map(|step| &step.action), self.until) {
            (Some(&Action::Advance(time)), until) => {
                let end = *self.advance_end.get_or_insert(now + time);
                if until == Some(now) && now < end {
                    return Ok(false);
                }
                self.advance_toward(end.min(until.unwrap_or(end)))?;
                if self.effects.now() == end {
                    (self.steps, self.advance_end) = (&self.steps[1..], None);
                }
            }
            (Some(&Action::Fight { time, pool }), until) => {
                if let Some(wake) = self.fight.as_ref().map(|fight| Duration::from(fight.wake)) {
                    if until == Some(now) {
                        return Ok(false);
                    }
                    self.advance_toward(wake.min(until.unwrap_or(wake)))?;
                }
                let Self { scenario, effects, field, fight, .. } = self;
                let arena = &mut Arena { scenario, effects, field };
                let fight = fight.get_or_insert_with(|| Fight::begin(arena, time, pool));
                fight.look(arena)?;
                if fight.is_over() {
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
        // The two buffers change places, so that no event is copied.
        let spare = mem::take(&mut self.events).into();
        self.events = mem::replace(&mut self.effects.log.events, spare).into();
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
                field.actors[*actor] = None;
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
            | Action::Advance(_)
            | Action::Fight { .. } => {}
        }
        Ok(())
    }

    /// Nothing but the text and the given rolls carries over to the new engine and actors.
    fn save_and_load(&mut self) -> Result<(), Box<dyn Error>> {
        let text = ron::to_string(&self.effects.save(&self.field))?;
        let save: EffectsSave<usize> = ron::from_str(&text)?;
        let mut effects = Self::engine(self.scenario);
        self.pass_settings(&mut effects);
        let new = |id| save.ids().contains(&id).then(|| Actor::new(&self.scenario.rules));
        let actors = (0..self.field.actors.len()).map(new).collect();
        let mut field = Field { actors, out: Vec::new(), ..self.field };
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
