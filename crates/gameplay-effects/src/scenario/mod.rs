//! A designer's test: some rules, some actors, and steps with expectations among them.

mod balance;
mod expect;
mod field;
mod fight;
mod file;
pub(crate) mod format;
mod history;
mod limits;
mod playback;
mod read;
mod script;

use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

pub use balance::Limit;
pub(crate) use balance::measures_of;
use expect::Judge;
pub use fight::Fight;
pub use file::CheckReport;
pub(crate) use file::read_either;
use gameplay_stats::internals::normalized;
use gameplay_stats::{NameKind, UnknownName};
pub use playback::Playback;
use rules_syntax::internals::{DIAGNOSTICS, Problem, Sources};
pub(crate) use script::Set;
use script::{Action, Script};

use crate::{Diagnostic, Diagnostics, Rules};

/// A scenario file, loaded and checked. It comes from [`RonFile::scenario`](crate::RonFile::scenario).
///
/// ```
/// # use gameplay_effects::RonFile;
/// let text = r#"(
///     rules: (
///         attributes: { "speed": (base: 300) },
///         effects: { "haste": (modifiers: [(attribute: "speed", op: Mul, value: 1.5)]) },
///     ),
///     actors: { "hero": () },
///     steps: [
///         Apply(effect: "haste", target: "hero"),
///         Expect(target: "hero", attribute: "speed", value: 450),
///     ],
/// )"#;
/// RonFile::new("haste.ron", text).scenario()?.run()?;
/// # Ok::<(), gameplay_effects::Diagnostics>(())
/// ```
#[derive(Clone)]
pub struct Scenario {
    rules: Rules,
    script: Script,
    sources: Sources,
}

impl Scenario {
    /// Its rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Its actors' names, as they are written. An actor's id is its position here.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = &str> {
        self.script.actors.iter().map(|actor| actor.name.as_str())
    }

    /// An actor's id.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn actor(&self, name: &str) -> Result<usize, UnknownName> {
        let wanted = normalized(name);
        let id = self.actors().position(|known| known == wanted);
        id.ok_or_else(|| UnknownName::new(NameKind::Actor, name, self.actors()))
    }

    /// Runs every step, and says how many expectations there were. It plays once, and so checks
    /// none of the file's `limits`: `abilitykit_lab::check_limits` does.
    ///
    /// # Errors
    /// Each expectation that does not hold, with the breakdown of its value, and any step that
    /// could not be run.
    pub fn run(&self) -> Result<usize, Diagnostics> {
        let mut playback = self.play(None);
        let (mut judge, mut failures) = (Judge::default(), Vec::new());
        while let Some(step) = playback.next_step()
            && failures.len() < DIAGNOSTICS
        {
            if matches!(step.action, Action::Rolls(_)) {
                failures
                    .extend(judge.unused_rolls(&playback).map(|problem| self.diagnostic(problem)));
            }
            match playback.step() {
                Ok(_) => {
                    let failure = judge.after(step, &playback);
                    failures.extend(failure.map(|problem| self.diagnostic(problem)));
                }
                Err(stopped) => failures.extend(stopped.0),
            }
        }
        if !playback.has_stopped {
            failures.extend(judge.unused_rolls(&playback).map(|problem| self.diagnostic(problem)));
        }
        if failures.is_empty() { Ok(judge.expectations) } else { Err(Diagnostics(failures)) }
    }

    /// Starts a run that can be watched, and that checks no expectation.
    ///
    /// With `until`, it ends after all that happens at that time, even if the steps end sooner.
    pub fn play(&self, until: Option<Duration>) -> Playback<'_> {
        Playback::new(self, until)
    }

    fn diagnostic(&self, problem: Problem) -> Diagnostic {
        Diagnostic::new(problem, &self.sources)
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario")
            .field("file", &self.sources.name(0))
            .field("steps", &self.script.steps.len())
            .finish_non_exhaustive()
    }
}
