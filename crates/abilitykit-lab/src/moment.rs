//! A scenario, stopped at one time.

use std::time::Duration;

use abilitykit::effects::{ActiveEffect, Diagnostics, Playback, Scenario};
use abilitykit::stats::StatId;

use crate::Value;

/// The state of a scenario after all that happens at one time.
#[derive(Debug)]
pub struct Moment<'a> {
    scenario: &'a Scenario,
    playback: Playback<'a>,
}

impl<'a> Moment<'a> {
    /// Plays `scenario` until `time`, or else to its end. Past the last step, the clock runs on.
    ///
    /// # Errors
    /// If a step runs into a limit.
    pub fn at(scenario: &'a Scenario, time: Option<Duration>) -> Result<Self, Diagnostics> {
        let mut playback = scenario.play(time);
        while playback.step()? {}
        Ok(Self { scenario, playback })
    }

    /// The time since the scenario's start.
    pub fn time(&self) -> Duration {
        self.playback.effects().now()
    }

    /// The name and value of each of an actor's stats, unless it is despawned.
    pub fn stats(&self, actor: usize) -> Option<Vec<(&'a str, Value<'a>)>> {
        let (rules, stats) = (self.scenario.rules(), self.playback.stats(actor)?);
        let all = rules.stats().iter();
        Some(all.map(|(stat, name, _)| (name, Value::of(rules, stat, stats[stat]))).collect())
    }

    /// An actor's effects, in order of first application.
    pub fn effects(&self, actor: usize) -> impl Iterator<Item = ActiveEffect<'_, usize>> {
        self.playback.effects().active(actor)
    }

    /// Each step from a stat's base to its value, one to a line, unless the actor is despawned or
    /// the rules lack the stat.
    pub fn breakdown(&self, actor: usize, stat: StatId) -> Option<String> {
        Some(self.playback.stats(actor)?.explain(stat).ok()?.to_string())
    }

    /// The stopped run, for any other question.
    pub fn playback(&self) -> &Playback<'a> {
        &self.playback
    }
}
