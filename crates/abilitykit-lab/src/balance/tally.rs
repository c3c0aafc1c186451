//! Adds up runs into batches, and batches into a report.

use std::collections::{BTreeMap, BTreeSet};

use super::ledger::{Key, Measure, Outcome};
use super::summary::{Bins, Moments};
use super::{Figure, Report, Study};

/// The summary of some of a study's runs, from [`Study::batch`].
#[derive(Clone, Debug)]
pub struct Batch {
    index: u64,
    runs: u64,
    variants: Vec<BTreeMap<Key, Summary>>,
}

/// One figure of one variant. Runs that lack the figure are left out, and count as 0 in the end.
#[derive(Clone, Debug, Default)]
struct Summary {
    values: Moments,
    /// From the first variant under the same seed. Luck that both share cancels out of these.
    differences: Moments,
    bins: Bins,
}

impl Key {
    fn has_histogram(self) -> bool {
        self == Self::Seconds || self.is_total_of_pool()
    }

    fn is_total_of_pool(self) -> bool {
        matches!(
            self,
            Self::Of {
                measure: Measure::Drained { .. } | Measure::Restored { .. },
                effect: None,
                ..
            }
        )
    }
}

impl Batch {
    pub(super) fn new(index: u64, variants: usize) -> Self {
        Self { index, runs: 0, variants: vec![BTreeMap::new(); variants] }
    }

    /// Takes in one run of each variant.
    pub(super) fn add(&mut self, outcomes: &[Outcome]) {
        self.runs += 1;
        let first = &outcomes[0];
        for (index, (summaries, outcome)) in self.variants.iter_mut().zip(outcomes).enumerate() {
            let lacking = first.keys().filter(|key| index > 0 && !outcome.contains_key(key));
            for (&key, &value) in outcome.iter().chain(lacking.map(|key| (key, &0.0))) {
                let summary = summaries.entry(key).or_default();
                summary.values.merge(Moments::repeated(value, 1));
                if index > 0 {
                    summary
                        .differences
                        .merge(Moments::repeated(value - first.get(&key).unwrap_or(&0.0), 1));
                }
                if key.has_histogram() {
                    summary.bins.add(value, 1);
                }
            }
        }
    }

    fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        for (ours, theirs) in self.variants.iter_mut().zip(other.variants) {
            for (key, Summary { values, differences, bins }) in theirs {
                let summary = ours.entry(key).or_default();
                summary.values.merge(values);
                summary.differences.merge(differences);
                summary.bins.merge(bins);
            }
        }
    }
}

/// The batches of one [`Study`], added up. Its size does not grow with the runs.
#[derive(Clone, Debug)]
pub struct Tally {
    study: Study,
    /// Its index is that of the next batch.
    total: Batch,
    early: BTreeMap<u64, Batch>,
}

impl Tally {
    pub(super) fn new(study: Study) -> Self {
        Self { total: Batch::new(0, study.variants.len()), study, early: BTreeMap::new() }
    }

    /// Takes a batch of its study. One that comes early is held until those before it are in, so the
    /// order changes no bit of the report. One that is in already is ignored.
    pub fn add(&mut self, batch: Batch) {
        if batch.index >= self.total.index {
            self.early.insert(batch.index, batch);
        }
        while let Some(next) = self.early.remove(&self.total.index) {
            self.total.merge(next);
            self.total.index += 1;
        }
    }

    /// How many runs a report would cover now, and how many there are in all.
    pub fn progress(&self) -> (u64, u64) {
        (self.total.runs, self.study.runs)
    }

    /// The figures of the runs so far.
    pub fn report(&self) -> Report {
        let (study, runs) = (&self.study, self.total.runs);
        let mut variants: Vec<_> = study.variants.iter().map(|own| own.0.clone()).collect();
        for key in self.keys() {
            let summaries = self.total.variants.iter().map(|summaries| {
                let mut summary = summaries.get(&key).cloned().unwrap_or_default();
                summary.bins.add(0.0, runs - summary.values.count);
                summary
            });
            let (summaries, mut all) = (summaries.collect::<Vec<_>>(), Bins::default());
            summaries.iter().for_each(|summary| all.merge(summary.bins.clone()));
            for (index, Summary { values, differences, bins }) in summaries.into_iter().enumerate()
            {
                let ([actor, measure, effect], values) =
                    (study.names.spell(key), values.padded(runs));
                variants[index].figures.push(Figure {
                    actor,
                    measure,
                    effect,
                    estimate: values.estimate(),
                    deviation: values.deviation(),
                    min: values.min,
                    max: values.max,
                    difference: (index > 0).then(|| differences.padded(runs).estimate()),
                    histogram: bins.histogram(&all).filter(|_| key.has_histogram()),
                });
            }
        }
        Report { runs, seed: study.seed, variants }
    }

    /// What any variant has. A pool that one actor drains or restores has a total for every actor.
    fn keys(&self) -> BTreeSet<Key> {
        let mut keys: BTreeSet<_> =
            self.total.variants.iter().flat_map(BTreeMap::keys).copied().collect();
        let totals = keys.iter().filter_map(|&key| match key {
            Key::Of { measure, .. } if key.is_total_of_pool() => Some(measure),
            _ => None,
        });
        for measure in totals.collect::<BTreeSet<_>>() {
            let actors = 0..self.study.names.actor_count();
            keys.extend(actors.map(|actor| Key::Of { actor, measure, effect: None }));
        }
        keys
    }
}
