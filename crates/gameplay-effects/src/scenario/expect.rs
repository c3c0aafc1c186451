//! Checks what steps expect, and explains what fails.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use gameplay_stats::{StatError, Stats};
use rules_syntax::internals::{Problem, Quoted, Span};

use super::Playback;
use super::script::{Action, Expectation, Literal, Step};
use crate::{ActiveEffect, Refusal};

/// Follows a run, and checks what its steps expect.
#[derive(Default)]
pub(super) struct Judge {
    pub(super) expectations: usize,
    /// By target, the latest refusal that no step expected: a likely cause of a wrong value.
    refusals: BTreeMap<usize, (Span, Refusal)>,
}

impl Judge {
    /// What to report of the step that has just run.
    pub(super) fn after(&mut self, step: &Step, playback: &Playback<'_>) -> Option<Problem> {
        let (effects, span) = (playback.effects(), step.span);
        let (target, failure) = match &step.action {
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
                (expectation.target, expectation.failure(playback, span))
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
                let within = self.within.unwrap_or(1e-4 * expected.abs().max(1.0));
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
