//! What a study has found.

use std::fmt;

use abilitykit::effects::{Diagnostics, Scenario};

use super::Histogram;
use crate::text::short;

/// The figures of a [`Study`](crate::Study).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// How often each variant was played.
    pub runs: u64,
    /// The seed that those of the runs followed from.
    pub seed: u64,
    /// Each has the same figures, in the same order.
    pub variants: Vec<Variant>,
}

/// One scenario of a study, and its figures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variant {
    /// What sets it apart, such as `knight.armor = 40`. It is empty if there is no other.
    pub name: String,
    /// In a sweep, the base that it has.
    pub base: Option<f64>,
    /// For a stat weight, what was added to the base.
    pub step: Option<f64>,
    /// The teams' and the fight's, and then each actor's, with a total before its parts.
    pub figures: Vec<Figure>,
}

/// One measure, over all runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// The actor, or for `wins` the team. It is empty for a figure of the whole fight.
    pub actor: String,
    /// `wins`, `draws`, `seconds`, `survives`, `drained.POOL`, `restored.POOL`, `uses` or `uptime`.
    pub measure: String,
    /// The effect that is credited. It is empty for the actor's total.
    pub effect: String,
    /// The mean over the runs.
    pub estimate: Estimate,
    /// The standard deviation of a single run.
    pub deviation: f64,
    /// The least in any run.
    pub min: f64,
    /// The most in any run.
    pub max: f64,
    /// How much more it is than in the first variant, under the same seeds.
    pub difference: Option<Estimate>,
    /// For `seconds`, and for an actor's total of a pool.
    pub histogram: Option<Histogram>,
}

/// A mean, and how far chance may have moved it.
///
/// It displays to the digits that the error leaves, as in `7498 ± 11`. `{:+}` adds a sign.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Its standard error. A single run has none to tell, and gives 0.
    pub error: f64,
}

impl Variant {
    pub(super) fn named(name: &str) -> Self {
        Self { name: name.into(), base: None, step: None, figures: Vec::new() }
    }

    /// A figure by its names, of which those that it lacks are empty. What never happened has none.
    pub fn figure(&self, actor: &str, measure: &str, effect: &str) -> Option<&Figure> {
        self.figures
            .iter()
            .find(|own| own.actor == actor && own.measure == measure && own.effect == effect)
    }

    /// The figures that sum a fight up, with their positions: all but `uses` and those of single
    /// effects. If there are no others, those too.
    #[doc(hidden)]
    pub fn main_figures(&self) -> impl Iterator<Item = (usize, &Figure)> {
        let is_main = |figure: &Figure| figure.effect.is_empty() && figure.measure != "uses";
        let has_main = self.figures.iter().any(is_main);
        self.figures.iter().enumerate().filter(move |(_, figure)| !has_main || is_main(figure))
    }

    /// For a stat weight, how far one point of the stat moves one of this variant's figures.
    pub fn weight(&self, figure: &Figure) -> Option<Estimate> {
        Some(figure.difference?.times(1.0 / self.step?))
    }
}

impl Figure {
    /// Whether it is a share, from 0 to 1.
    pub fn is_share(&self) -> bool {
        matches!(&*self.measure, "wins" | "draws" | "survives" | "uptime")
    }

    /// Its names, as in `knight drained.health cleave`.
    pub fn label(&self) -> String {
        let names = [&*self.actor, &self.measure, &self.effect];
        names.into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// An estimate in this figure's unit, which for a share is percent. `{:+}` adds a sign.
    pub fn describe(&self, estimate: Estimate) -> impl fmt::Display + use<> {
        let is_share = self.is_share();
        fmt::from_fn(move |f| {
            if is_share { estimate.times(100.0).write("%", f) } else { estimate.write("", f) }
        })
    }
}

impl Estimate {
    /// Whether the mean is within two standard errors of 0. Chance alone gives a larger one about
    /// once in 20 times.
    pub fn is_within_noise(&self) -> bool {
        self.mean.abs() <= 2.0 * self.error
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        // Adding zero turns -0 into 0.
        Self { mean: self.mean * factor + 0.0, error: self.error * factor.abs() }
    }

    fn write(self, unit: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mean, error } = self;
        let sign = if f.sign_plus() && mean > 0.0 { "+" } else { "" };
        // An error this small is that of rounding, not of chance.
        if !error.is_normal() || error <= mean.abs() * 1e-9 {
            return write!(f, "{sign}{}{unit}", short(mean));
        }
        let digits = (1.0 - error.log10().floor()).clamp(0.0, 12.0) as usize;
        write!(f, "{sign}{mean:.digits$}{unit} ± {error:.digits$}")
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write("", f)
    }
}

/// Checks a scenario's `limits` against the first variant of a report, and says how many there are.
///
/// # Errors
/// Each limit that the mean lies outside.
pub fn check_limits(scenario: &Scenario, report: &Report) -> Result<usize, Diagnostics> {
    scenario.check_limits(|limit| {
        let figure = report
            .variants
            .first()
            .and_then(|own| own.figure(&limit.actor, &limit.measure, &limit.effect));
        let estimate = figure.map(|figure| figure.estimate).unwrap_or_default();
        let nearest = estimate.mean.max(limit.min).min(limit.max);
        let excess = Estimate { mean: estimate.mean - nearest, ..estimate };
        if excess.mean.abs() <= nearest.abs() * 1e-12 {
            return Ok(());
        }
        let doubt = if excess.is_within_noise() {
            "; that is within the noise of the limit, so more `runs` may pass"
        } else {
            ""
        };
        Err(format!("{estimate} over {} runs{doubt}", report.runs))
    })
}
