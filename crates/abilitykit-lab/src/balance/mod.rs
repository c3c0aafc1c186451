//! Balance runs: a scenario played under many seeds, and the means of what happens in it.
//!
//! A [`Study`] has one or more *variants*, each a scenario, and plays them all under the same seeds.
//! The `ledger` turns one run's events into numbers. A [`Batch`] sums up a fixed range of runs, and
//! a [`Tally`] merges batches in their order, so no result depends on who ran which batch, or when.

mod ledger;
mod report;
mod summary;
mod tally;

use std::sync::Arc;

use abilitykit::effects::{Diagnostics, Scenario};
use abilitykit::stats::{StatError, Stats};
use ledger::{Ledger, Names};
pub use report::{Estimate, Figure, Report, Variant, check_limits};
pub use summary::Histogram;
pub use tally::{Batch, Tally};

use crate::text::number;

/// The runs in a batch. It fixes the order of the sums, so changing it moves the last digits.
const BATCH: u64 = 50;
const DEFAULT_RUNS: u64 = 1_000;

/// Scenarios to play under many seeds. Cloning shares them.
///
/// ```
/// # use abilitykit::effects::RonFile;
/// # use abilitykit_lab::Study;
/// let text = r#"(
///     rules: (
///         pools: { "health": (max: 1000) },
///         effects: { "jab": (cooldown: 1, changes: [(attribute: "health", by: "-10 * random()")]) },
///     ),
///     actors: {
///         "boxer": (team: "blue", priorities: [(use: "jab", on: "enemies")]),
///         "bag": (team: "red"),
///     },
///     steps: [Fight(seconds: 9.5)],
/// )"#;
/// let report = Study::new(&RonFile::new("gym.ron", text).scenario()?).runs(200).run()?;
/// let damage = report.variants[0].figure("boxer", "drained.health", "jab").unwrap().estimate;
/// assert!((damage.mean - 50.0).abs() < 4.0 * damage.error);
/// # Ok::<(), abilitykit::effects::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Study {
    /// Each variant, without its figures.
    variants: Arc<[(Variant, Scenario)]>,
    names: Arc<Names>,
    runs: u64,
    seed: u64,
}

/// Why a [`Study`] cannot change a base.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StudyError {
    /// The scenario has no actor at this position.
    #[error("the scenario has no actor number {0}")]
    NoActor(usize),
    /// The stat is unknown, or cannot have such a base.
    #[error(transparent)]
    Stat(#[from] StatError),
    /// A sweep has no values.
    #[error("a sweep needs at least one value")]
    NoValues,
    /// A weight is asked for with a step of 0.
    #[error("the step of `{0}` is 0, which changes nothing")]
    NoStep(String),
}

impl Study {
    /// One scenario, as it is.
    pub fn new(scenario: &Scenario) -> Self {
        Self::of((Variant::named(""), scenario.clone()), [])
    }

    /// Two scenarios, each with a name. Their actors, teams and effects are matched by name.
    pub fn compare(first: (&str, &Scenario), second: (&str, &Scenario)) -> Self {
        let [first, second] =
            [first, second].map(|(name, own)| (Variant::named(name), own.clone()));
        Self::of(first, [second])
    }

    /// A scenario with each of `values` as the base of one actor's attribute.
    ///
    /// # Errors
    /// If there is no such actor or attribute, no value, or one that is not finite.
    pub fn sweep(
        scenario: &Scenario,
        actor: usize,
        attribute: &str,
        values: impl IntoIterator<Item = f64>,
    ) -> Result<Self, StudyError> {
        let mut variants = values.into_iter().map(|value| {
            let set = |stats: &mut Stats| stats.set_base(attribute, value).map(drop);
            let (name, changed) = vary(scenario, actor, attribute, set)?;
            let name = format!("{name} = {}", number(value));
            Ok((Variant { base: Some(value), ..Variant::named(&name) }, changed))
        });
        let first = variants.next().ok_or(StudyError::NoValues)??;
        Ok(Self::of(first, variants.collect::<Result<Vec<_>, StudyError>>()?))
    }

    /// A scenario as it is, and then once for each actor, attribute and step, with that step added
    /// to the base. [`Variant::weight`] then gives what one point is worth.
    ///
    /// # Errors
    /// If there is no such actor or attribute, or a step is 0 or not finite.
    pub fn weights<'a>(
        scenario: &Scenario,
        steps: impl IntoIterator<Item = (usize, &'a str, f64)>,
    ) -> Result<Self, StudyError> {
        let variants = steps.into_iter().map(|(actor, attribute, step)| {
            let add = |stats: &mut Stats| {
                stats.base(attribute).and_then(|_| stats.change(attribute, step))
            };
            let (name, changed) = vary(scenario, actor, attribute, |stats| add(stats).map(drop))?;
            if step == 0.0 {
                return Err(StudyError::NoStep(name));
            }
            let name = format!("{name} {}{}", if step > 0.0 { "+" } else { "" }, number(step));
            Ok((Variant { step: Some(step), ..Variant::named(&name) }, changed))
        });
        let variants = variants.collect::<Result<Vec<_>, _>>()?;
        Ok(Self::of((Variant::named("as written"), scenario.clone()), variants))
    }

    /// Sets how often each variant is played, at least once. The default is the first scenario's
    /// `runs`, or else 1,000.
    pub fn runs(self, runs: u64) -> Self {
        Self { runs: runs.max(1), ..self }
    }

    /// Sets the seed that those of the runs follow from. The default is the first scenario's `seed`,
    /// or else 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The seed of one run, counted from 0. [`Scenario::with_seed`] replays it.
    pub fn seed_of_run(&self, run: u64) -> u64 {
        // An odd factor this large keeps the runs of neighbouring seeds apart.
        self.seed.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(run)
    }

    /// Plays every run on this thread.
    ///
    /// # Errors
    /// As for [`batch`](Self::batch).
    pub fn run(&self) -> Result<Report, Diagnostics> {
        let mut tally = self.tally();
        for index in 0..self.batches() {
            tally.add(self.batch(index)?);
        }
        Ok(tally.report())
    }

    /// How many batches the runs are split into. Each has at most 50 runs of every variant.
    pub fn batches(&self) -> u64 {
        self.runs.div_ceil(BATCH)
    }

    /// Plays one batch, for a [`Tally`]. Any thread may play any batch. No `Expect` step is checked.
    ///
    /// # Errors
    /// If a run meets a limit. The error gives its seed.
    pub fn batch(&self, index: u64) -> Result<Batch, Diagnostics> {
        let mut ledgers: Vec<_> =
            self.variants.iter().map(|own| Ledger::new(&own.1, &self.names)).collect();
        let mut batch = Batch::new(index, ledgers.len());
        for run in (index.saturating_mul(BATCH)..self.runs).take(BATCH as usize) {
            let results = ledgers.iter_mut().map(|ledger| ledger.play(self.seed_of_run(run)));
            batch.add(&results.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(batch)
    }

    /// Starts to add up batches.
    pub fn tally(&self) -> Tally {
        Tally::new(self.clone())
    }

    fn of(first: (Variant, Scenario), rest: impl IntoIterator<Item = (Variant, Scenario)>) -> Self {
        let (runs, seed) = (first.1.runs().unwrap_or(DEFAULT_RUNS), first.1.seed().unwrap_or(0));
        let variants: Arc<[_]> = [first].into_iter().chain(rest).collect();
        let names = Arc::new(Names::new(variants.iter().map(|(_, scenario)| scenario)));
        Self { variants, names, runs, seed }
    }
}

/// A copy of a scenario in which one actor starts with another base, and a name for that base.
fn vary(
    scenario: &Scenario,
    actor: usize,
    attribute: &str,
    change: impl FnOnce(&mut Stats) -> Result<(), StatError>,
) -> Result<(String, Scenario), StudyError> {
    let (name, mut changed) = (scenario.actors().nth(actor), scenario.clone());
    let (name, stats) = name.zip(changed.stats_mut(actor)).ok_or(StudyError::NoActor(actor))?;
    change(stats)?;
    stats.edit(|edit| {
        edit.fill_pools();
        Ok::<_, StatError>(())
    })?;
    Ok((format!("{name}.{attribute}"), changed))
}
