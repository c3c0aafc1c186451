//! What balance runs need of a scenario: its seed, its teams, and the limits that it sets.
//!
//! The hidden items serve `abilitykit-lab` and the command, and are outside the stability promise.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::{StatKind, Stats};
use rules_syntax::internals::{Problem, Quoted, Span};

use super::Scenario;
use super::script::Action;
use crate::{Diagnostics, Rules};

/// A range that a mean over many runs must lie in: one of a scenario's `limits`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limit {
    /// The actor, or for `wins` the team. It is empty for a measure of the whole fight.
    pub actor: String,
    /// One of the scenario's [`measures`](Scenario::measures).
    pub measure: String,
    /// The effect. It is empty for the actor's total.
    pub effect: String,
    /// The least mean that passes, or minus infinity.
    pub min: f64,
    /// The greatest mean that passes, or infinity.
    pub max: f64,
    pub(super) span: Span,
}

impl Scenario {
    /// The seed that its file gives.
    pub fn seed(&self) -> Option<u64> {
        self.script.seed
    }

    /// The same scenario under another seed.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.script.seed = Some(seed);
        self
    }

    /// The team of each of its [`actors`](Self::actors), which is empty for one that names none.
    pub fn teams(&self) -> impl ExactSizeIterator<Item = &str> {
        self.script.actors.iter().map(|actor| self.script.teams[actor.team].as_str())
    }

    /// The stats that an actor starts with, before any effect, to try other bases.
    #[doc(hidden)]
    pub fn stats_mut(&mut self, actor: usize) -> Option<&mut Stats> {
        self.script.actors.get_mut(actor).map(|actor| &mut actor.stats)
    }

    /// Whether one of its steps is a `Fight`.
    #[doc(hidden)]
    pub fn has_fight(&self) -> bool {
        self.script.steps.iter().any(|step| matches!(step.action, Action::Fight { .. }))
    }

    /// How many runs its file asks for.
    #[doc(hidden)]
    pub fn runs(&self) -> Option<u64> {
        self.script.runs
    }

    /// The names of what a balance run can measure under its rules, such as `drained.health`.
    #[doc(hidden)]
    pub fn measures(&self) -> impl Iterator<Item = String> + use<> {
        measures(&self.rules).into_iter()
    }

    /// The limits that its file sets.
    #[doc(hidden)]
    pub fn limits(&self) -> &[Limit] {
        &self.script.limits
    }

    /// Has `judge` check each limit, and says how many there are.
    ///
    /// # Errors
    /// Each limit for which `judge` gives an error, which is what it found, as in `0.6 ± 0.01`.
    #[doc(hidden)]
    pub fn check_limits(
        &self,
        mut judge: impl FnMut(&Limit) -> Result<(), String>,
    ) -> Result<usize, Diagnostics> {
        let failures = self.limits().iter().filter_map(|limit| {
            let (found, Limit { actor, measure, effect, min, max, span }) =
                (judge(limit).err()?, limit);
            let range = match (min.is_finite(), max.is_finite()) {
                (true, true) => format!("{min} to {max}"),
                (true, false) => format!("at least {min}"),
                (false, _) => format!("at most {max}"),
            };
            let part = |word, name: &str| {
                if name.is_empty() { String::new() } else { format!(" {word} {}", Quoted(name)) }
            };
            let what = format!("{}{}{}", Quoted(measure), part("of", actor), part("for", effect));
            let problem =
                Problem::error(*span, format!("expected {what} to be {range}, but it is {found}"));
            Some(self.diagnostic(problem.help("`abilitykit balance` shows every figure")))
        });
        let failures: Vec<_> = failures.collect();
        if failures.is_empty() { Ok(self.limits().len()) } else { Err(Diagnostics(failures)) }
    }
}

pub(super) fn measures(rules: &Rules) -> Vec<String> {
    let pools = rules.stats().iter().filter(|stat| stat.2 == StatKind::Pool);
    measures_of(pools.map(|(_, pool, _)| pool)).collect()
}

pub(crate) fn measures_of<'a>(
    pools: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = String> {
    let of_pools = pools.flat_map(|pool| [format!("drained.{pool}"), format!("restored.{pool}")]);
    let fixed = ["wins", "draws", "seconds", "survives", "uses", "uptime"];
    fixed.into_iter().map(String::from).chain(of_pools)
}
