//! Runs the contestants of one row in turns, and checks that they did the same work.
//!
//! Every contestant takes the same steps. A round gives each one some untimed steps, which bring its data back into the
//! cache, and then a timed sample. Its figure is the first decile of its samples, since other programs can only add time.

use std::time::{Duration, Instant};

use workloads::{Trial, mix, shuffled};

use crate::catalog::{Library, Meter, Role, Workload};
use crate::heap;

const MIN_ROUNDS: usize = 20;
const MAX_ROUNDS: usize = 2_000;
/// Quick steps are repeated until a sample takes about this long, so that reading the clock is no part of it.
const SHORTEST_SAMPLE: Duration = Duration::from_micros(10);
/// But never so often that the slowest contestant's sample takes longer than this.
const LONGEST_SAMPLE: Duration = Duration::from_millis(20);

/// How one idiom did, in the unit of its row.
pub(crate) struct Score {
    pub(crate) library: &'static str,
    pub(crate) idiom: &'static str,
    pub(crate) role: Role,
    pub(crate) value: f64,
}

/// The scores of all idioms that `libraries` have for `workload`, best first.
pub(crate) fn contest(
    workload: &Workload,
    libraries: &[&Library],
    budget: Duration,
) -> Result<Vec<Score>, String> {
    let meter = workload.meter();
    let (mut scores, mut runs) = (Vec::new(), Vec::new());
    for library in libraries {
        for idiom in (library.idioms)(workload.job) {
            let (trial, bytes) = heap::retained(|| {
                let mut trial = (idiom.build)();
                if meter == Meter::Memory {
                    (0..workload.warm_up()).for_each(|step| _ = trial.step(step));
                }
                trial
            });
            scores.push(Score {
                library: library.name,
                idiom: idiom.name,
                role: library.role,
                value: bytes as f64,
            });
            runs.push(Run { trial, meter, steps: 0, read: 0 });
        }
    }
    if meter != Meter::Memory && !runs.is_empty() {
        let times = nanoseconds_per_step(&mut runs, workload, budget);
        scores.iter_mut().zip(times).for_each(|(score, time)| score.value = time);
    }

    let checksums: Vec<u64> = runs.iter_mut().map(|run| run.read ^ run.trial.checksum()).collect();
    if checksums.iter().any(|checksum| *checksum != checksums[0]) {
        let line = |(score, sum): (&Score, &u64)| {
            format!("\n  {sum:016x}  {} ({})", score.library, score.idiom)
        };
        let lines: String = scores.iter().zip(&checksums).map(line).collect();
        return Err(format!(
            "the contestants of {} did not do the same work; their checksums are{lines}",
            workload.name
        ));
    }
    scores.iter_mut().for_each(|score| score.value /= workload.per.0 as f64);
    scores.sort_by(|a, b| a.value.total_cmp(&b.value));
    Ok(scores)
}

fn nanoseconds_per_step(runs: &mut [Run], workload: &Workload, budget: Duration) -> Vec<f64> {
    let rough: Vec<f64> = runs
        .iter_mut()
        .filter_map(|run| (0..workload.warm_up()).map(|_| run.sample(1)).reduce(f64::min))
        .collect();
    let repeats = if runs[0].meter == Meter::PreparedTime {
        1
    } else {
        let wanted = SHORTEST_SAMPLE.as_nanos() as f64
            / rough.iter().copied().fold(f64::MAX, f64::min).max(1.0);
        let allowed = LONGEST_SAMPLE.as_nanos() as f64 / rough.iter().copied().fold(1.0, f64::max);
        wanted.min(allowed).ceil() as u32
    };

    let mut samples = vec![Vec::new(); runs.len()];
    let start = Instant::now();
    for round in (0..MAX_ROUNDS).take_while(|round| *round < MIN_ROUNDS || start.elapsed() < budget)
    {
        // Nobody always follows the same rival.
        for index in shuffled(runs.len(), round as u64) {
            for _ in 0..workload.settle() {
                runs[index].sample(1);
            }
            samples[index].push(runs[index].sample(repeats));
        }
    }
    let first_decile = |mut samples: Vec<f64>| {
        samples.sort_by(f64::total_cmp);
        samples[samples.len() / 10]
    };
    samples.into_iter().map(first_decile).collect()
}

struct Run {
    trial: Box<dyn Trial>,
    meter: Meter,
    steps: u32,
    /// A digest of what every step read.
    read: u64,
}

impl Run {
    /// Takes this many steps, and returns the nanoseconds that each took.
    fn sample(&mut self, repeats: u32) -> f64 {
        if self.meter == Meter::PreparedTime {
            self.trial.prepare(self.steps);
        }
        #[cfg(unix)]
        let on_core = cpu_time::ThreadTime::now();
        let start = Instant::now();
        for step in self.steps..self.steps + repeats {
            self.read = mix(self.read ^ self.trial.step(step));
        }
        let elapsed = start.elapsed();
        // The thread's own clock is too slow to read for short samples, but leaves out time given to other programs.
        #[cfg(unix)]
        let elapsed =
            if self.meter == Meter::WallTime { elapsed } else { elapsed.min(on_core.elapsed()) };
        self.steps += repeats;
        elapsed.as_nanos() as f64 / f64::from(repeats)
    }
}

#[cfg(test)]
mod tests {
    use workloads::{Idiom, Job, idiom, trial};

    use super::*;

    fn contest_between(idioms: fn(Job) -> Vec<Idiom>) -> Result<Vec<Score>, String> {
        let workload =
            Workload { name: "test", job: Job::RandomGet, target: None, per: (1, "step") };
        contest(
            &workload,
            &[&Library { name: "library", role: Role::Peer, idioms }],
            Duration::ZERO,
        )
    }

    fn counter(stride: u64, reads: u64) -> Idiom {
        let step = move |count: &mut u64, _| {
            *count += stride;
            reads
        };
        idiom("counter", move || trial(0, step, |count| *count))
    }

    #[test]
    fn contestants_that_do_the_same_work_are_scored() {
        assert_eq!(
            contest_between(|_| vec![counter(1, 7), counter(1, 7)]).map(|scores| scores.len()),
            Ok(2)
        );
    }

    #[test]
    fn a_different_state_or_reading_fails_the_row() {
        assert!(contest_between(|_| vec![counter(1, 7), counter(2, 7)]).is_err());
        assert!(contest_between(|_| vec![counter(1, 7), counter(1, 8)]).is_err());
    }
}
