//! Checks what steps expect, and explains what fails.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

use gameplay_stats::{StatError, Stats};
use rules_syntax::internals::{Problem, Quoted, Span};

use super::Playback;
use super::history::History;
use super::script::{Action, Expectation, Literal, Step};
use crate::{ActiveEffect, Application, CastPhase, Refusal};

/// Follows a run, and checks what its steps expect.
#[derive(Default)]
pub(super) struct Judge {
    pub(super) expectations: usize,
    /// By target, the latest refusal that no step expected: a likely cause of a wrong value.
    refusals: BTreeMap<usize, (Span, Refusal)>,
    /// The latest `Rolls`.
    rolls: Span,
    has_lacked_a_roll: bool,
    history: History,
}

impl Judge {
    /// What to report if the latest `Rolls` gave more than were drawn.
    pub(super) fn unused_rolls(&self, playback: &Playback<'_>) -> Option<Problem> {
        let left = Some(playback.rolls_left()).filter(|left| !left.is_empty())?;
        let message =
            format!("{} of these rolls, from {} on, had not been drawn", left.len(), left[0]);
        Some(
            Problem::error(self.rolls, message)
                .label(format!("by {} s", playback.effects().now().as_secs_f64())),
        )
    }

    /// What to report of the step that has just run.
    pub(super) fn after(&mut self, step: &Step, playback: &Playback<'_>) -> Option<Problem> {
        let (effects, span) = (playback.effects(), step.span);
        self.history.follow(playback);
        // Whatever is reported after this may only follow from it, so once is enough.
        if playback.drew_from_seed && !self.has_lacked_a_roll && !playback.has_seed() {
            self.has_lacked_a_roll = true;
            let problem = Problem::error(span, "this step draws a roll that no `Rolls` gave")
                .label(format!("at {} s", effects.now().as_secs_f64()));
            return Some(
                problem
                    .help("give it with `Rolls([0.5])` before this, or give the scenario a `seed`"),
            );
        }
        let differs = |what: String, actor: usize, expected: &dyn Display, actual: &dyn Display| {
            let name = Quoted(playback.name(actor));
            Problem::error(
                span,
                format!("expected {what} of {name} to be {expected}, but it is {actual}"),
            )
        };
        let (target, failure) = match &step.action {
            Action::Rolls(_) => {
                self.rolls = span;
                return None;
            }
            &Action::ExpectTag { target, ref tag, value } => {
                let has =
                    playback.stats(target).is_some_and(|stats| stats.has_tag(tag) == Ok(true));
                let (name, tag) = (Quoted(playback.name(target)), Quoted(tag));
                let (not, does) = if value { ("", "does not") } else { ("not ", "does") };
                let message = format!("expected {name} {not}to have the tag {tag}, but it {does}");
                (target, (has != value).then(|| Problem::error(span, message)))
            }
            &Action::ExpectCast { source, phase } => {
                let actual = effects.cast(source).map(|cast| cast.phase);
                let word = |phase: Option<CastPhase>| {
                    phase.map_or("`Idle`".into(), |phase| format!("`{phase:?}`"))
                };
                let failure = || differs("the cast".into(), source, &word(phase), &word(actual));
                (source, (actual != phase).then(failure))
            }
            &Action::ExpectCooldown { ref effect, source, left, charges } => {
                let usage = Application::new(effect, source).source(source);
                let failure = match effects.charges(&playback.field, usage) {
                    Err(error) => Some(Problem::error(span, error.to_string())),
                    Ok(actual) => {
                        let (effect, next) = (Quoted(effect), actual.next.as_secs_f64());
                        let left =
                            left.filter(|&left| (next - left).abs() > default_tolerance(left));
                        let left = left.map(|left| {
                            differs(
                                format!("the cooldown {effect}"),
                                source,
                                &format!("{left} s"),
                                &format!("{next} s"),
                            )
                        });
                        left.or(charges.filter(|&ready| ready != actual.ready).map(|ready| {
                            differs(
                                format!("the count of ready {effect} charges"),
                                source,
                                &ready,
                                &actual.ready,
                            )
                        }))
                    }
                };
                (source, failure)
            }
            &Action::Apply { target, refused: None, .. } => {
                self.refusals.extend(playback.refusal.map(|why| (target, (span, why))));
                return None;
            }
            Action::Apply { effect, target, refused: Some(refused), .. } => {
                let outcome = match (refused, playback.refusal) {
                    (true, None) => Some("refused, but it is accepted".into()),
                    (false, Some(why)) => {
                        Some(format!("accepted, but {}", why.describe(effects.rules())))
                    }
                    _ => None,
                };
                let message = outcome.map(|is| format!("expected {} to be {is}", Quoted(effect)));
                (*target, message.map(|message| Problem::error(span, message)))
            }
            Action::Expect(expectation) => {
                let Expectation { target, ref stat, .. } = *expectation;
                let with_moves = |problem| {
                    self.history
                        .describe(playback, target, stat)
                        .into_iter()
                        .fold(problem, Problem::note)
                };
                (target, expectation.failure(playback, span).map(with_moves))
            }
            Action::ExpectStacks { effect, target, source, value } => {
                let counts = |on: &ActiveEffect<'_, usize>| {
                    on.name == effect && (source.is_none() || on.source == *source)
                };
                let actual: u32 =
                    effects.active(*target).filter(counts).map(|on| u32::from(on.stacks)).sum();
                let (effect, name) = (Quoted(effect), Quoted(playback.name(*target)));
                let failure = (actual != *value).then(|| {
                    let expected =
                        format!("expected the stacks of {effect} on {name} to be {value}");
                    Problem::error(span, format!("{expected}, but they are {actual}"))
                });
                (*target, failure)
            }
            _ => return None,
        };
        self.expectations += 1;
        failure.map(|problem| self.with_context(problem, target, playback))
    }

    fn with_context(&self, problem: Problem, target: usize, playback: &Playback<'_>) -> Problem {
        let effects = playback.effects();
        let mut problem = problem.label(format!("at {} s", effects.now().as_secs_f64()));
        if let Some(&(step, why)) = self.refusals.get(&target) {
            let why = why.describe(effects.rules());
            problem = problem.related(step, format!("this was refused: {why}"));
        }
        let active: Vec<_> = effects.active(target).map(describe).collect();
        if active.is_empty() {
            return problem;
        }
        problem.note(format!("{} has {}", Quoted(playback.name(target)), active.join(", ")))
    }
}

impl Expectation {
    /// What to report, unless this holds now.
    fn failure(&self, playback: &Playback<'_>, span: Span) -> Option<Problem> {
        let (actual, breakdown) = match playback.stats(self.target).map(|stats| self.compare(stats))
        {
            Some(Ok(difference)) => difference?,
            Some(Err(error)) => return Some(Problem::error(span, error.to_string())),
            None => return Some(Problem::error(span, "the target is gone")),
        };
        let (stat, target) = (Quoted(&self.stat), Quoted(playback.name(self.target)));
        let message =
            format!("expected {stat} of {target} to be {}, but it is {actual}", self.value);
        Some(Problem::error(span, message).note(breakdown))
    }

    /// The actual value and its breakdown, if it is not the expected one.
    fn compare(&self, stats: &Stats) -> Result<Option<(Literal, String)>, StatError> {
        let value = stats.get_for(&self.stat, &self.for_tags)?;
        let actual = match &self.value {
            Literal::Number(expected) => {
                let within = self.within.unwrap_or(default_tolerance(*expected));
                Literal::Number(if (value - expected).abs() <= within { *expected } else { value })
            }
            Literal::Flag(_) => Literal::Flag(value != 0.0),
            Literal::Variant(_) => {
                let name = stats.rules().variants(&self.stat)?.nth(value as usize);
                Literal::Variant(name.unwrap_or_default().into())
            }
        };
        if actual == self.value {
            return Ok(None);
        }
        Ok(Some((actual, stats.explain_for(&self.stat, &self.for_tags)?.to_string())))
    }
}

fn default_tolerance(expected: f64) -> f64 {
    1e-4 * expected.abs().max(1.0)
}

fn describe(active: ActiveEffect<'_, usize>) -> String {
    let details = [
        (active.stacks > 1).then(|| format!("{} stacks", active.stacks)),
        active.left.map(|left| format!("{} s left", left.as_secs_f64())),
        active.suspended.then(|| "suspended".into()),
    ];
    match details.into_iter().flatten().collect::<Vec<_>>().join(", ") {
        details if details.is_empty() => Quoted(active.name).to_string(),
        details => format!("{} ({details})", Quoted(active.name)),
    }
}
