//! A balance study in slices, so that the page can show progress between them, and stop.

use abilitykit::effects::Scenario;
use abilitykit_lab::{Figure, Study, Tally, check_limits};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Answer;
use crate::files::{Files, Setup, describe, message};

/// Some batches of a study's runs.
#[derive(Deserialize)]
pub(crate) struct Slice {
    #[serde(flatten)]
    setup: Setup,
    /// The files before the last edit, to compare with.
    before: Option<Files>,
    runs: u64,
    /// The first batch, where 0 starts a new study.
    from: u64,
    batches: u64,
}

/// A study that is under way.
pub(crate) struct Balance {
    scenario: Scenario,
    study: Study,
    tally: Tally,
}

impl Slice {
    pub(crate) fn play(self, under_way: &mut Option<Balance>) -> Answer {
        let (from, end) = (self.from, self.from.saturating_add(self.batches));
        let balance = match under_way.take() {
            Some(balance) if from > 0 => balance,
            _ => self.start()?,
        };
        let Balance { scenario, study, tally } = under_way.insert(balance);
        for batch in from..end.min(study.batches()) {
            tally.add(study.batch(batch).map_err(describe)?);
        }

        let mut report = tally.report();
        // Only the last variant is the files as they are now.
        report.variants.drain(..report.variants.len() - 1);
        let failures = check_limits(scenario, &report).err();
        let failures = failures.iter().flat_map(|failures| failures.iter()).map(message);
        let figures = report.variants.iter().flat_map(|variant| &variant.figures).map(figure);
        Ok(json!({
            "runs": report.runs,
            "next": (end < study.batches()).then_some(end),
            "figures": Value::from_iter(figures),
            "limits": { "total": scenario.limits().len(), "failures": Value::from_iter(failures) },
        }))
    }

    fn start(self) -> Result<Balance, String> {
        let before = self.before.map(|files| Setup { files, ..self.setup.clone() }.load());
        let seed = self.setup.seed;
        let scenario = self.setup.load().map_err(describe)?.scenario;
        let mut study = match before.transpose().map_err(describe)? {
            Some(before) => Study::compare(("before", &before.scenario), ("now", &scenario)),
            None => Study::new(&scenario),
        };
        study = study.runs(self.runs);
        if let Some(seed) = seed {
            study = study.seed(seed);
        }
        Ok(Balance { scenario, tally: study.tally(), study })
    }
}

fn figure(figure: &Figure) -> Value {
    let change = (figure.difference)
        .map(|change| json!({ "mean": change.mean, "isNoise": change.is_within_noise() }));
    let histogram = (figure.histogram.as_ref())
        .map(|bars| json!({ "start": bars.start, "width": bars.width, "counts": bars.counts }));
    json!({
        "actor": figure.actor, "measure": figure.measure, "effect": figure.effect,
        "mean": figure.estimate.mean, "error": figure.estimate.error,
        "change": change, "histogram": histogram,
    })
}
