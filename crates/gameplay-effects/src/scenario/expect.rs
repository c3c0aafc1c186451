//! Checks an `Expect`, and explains one that fails.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use gameplay_stats::{StatError, Stats};

use super::Playback;
use super::script::{Expectation, Literal};
use crate::ActiveEffect;
use crate::load::problem::{Problem, Quoted};
use crate::load::source::Span;

impl Expectation {
    /// What to report, unless this holds now.
    pub(super) fn failure(&self, playback: &Playback<'_>, span: Span) -> Option<Problem> {
        let compared = playback.stats(self.target).map(|stats| self.compare(stats));
        let (actual, breakdown) = match compared {
            Some(Ok(difference)) => difference?,
            Some(Err(error)) => return Some(Problem::error(span, error.to_string())),
            None => return Some(Problem::error(span, "the target is gone")),
        };
        let (stat, target) = (Quoted(&self.stat), Quoted(playback.name(self.target)));
        let (expected, now) = (&self.value, playback.effects().now().as_secs_f64());
        let message = format!("expected {stat} of {target} to be {expected}, but it is {actual}");
        let problem = Problem::error(span, message).label(format!("at {now} s")).note(breakdown);
        let active: Vec<_> = playback.effects().active(self.target).map(describe).collect();
        Some(match active.is_empty() {
            true => problem,
            false => problem.note(format!("{target} has {}", active.join(", "))),
        })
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
