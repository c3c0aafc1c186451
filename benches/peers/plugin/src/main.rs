//! Measures the Bevy plugin. Start it with `cargo xtask bench --bevy`.
//!
//! Contestants take turns, and each must read the same values. A figure is the first decile of the
//! processor time of its steps, as in the runner.

mod game;

use cpu_time::ProcessTime;
use workloads::gameplay::{ACTORS, FRAMES};
use workloads::{Job, Trial};

use game::Listener;

const STEPS: u32 = 31;

type Contestant = (&'static str, Box<dyn Trial>);

fn main() {
    let plugin = |listener| game::trial(ACTORS, true, listener);
    let mut sums = contest(
        "10,000 actors; 500 effects expire and are applied again",
        vec![
            ("bare engine, events drained", bare(Job::ChurnWithEvents)),
            ("plugin, messages read", plugin(Listener::Messages)),
            ("plugin, an observer of every event", plugin(Listener::Observer)),
        ],
    );
    sums.extend(contest(
        "the same, with no events",
        vec![
            ("bare engine", bare(Job::Effects { churn: true })),
            ("plugin", plugin(Listener::None)),
            #[cfg(feature = "gauge")]
            ("bevy_gauge with bevy_alchemy", gauge(true)),
        ],
    ));
    assert!(sums.iter().all(|sum| *sum == sums[0]), "the contestants disagree: {sums:?}");

    let idle = |actors| game::trial(actors, false, Listener::Messages);
    contest(
        "five effects on each actor, none due",
        vec![
            ("plugin, 100 actors", idle(100)),
            ("plugin, 10,000 actors", idle(ACTORS)),
            ("plugin, 100,000 actors", idle(100_000)),
            #[cfg(feature = "gauge")]
            ("bevy_gauge with bevy_alchemy, 10,000 actors", gauge(false)),
        ],
    );
}

/// The engine over a `Vec` of actors.
fn bare(job: Job) -> Box<dyn Trial> {
    (with_abilitykit_gameplay::idioms(job).remove(0).build)()
}

#[cfg(feature = "gauge")]
fn gauge(churn: bool) -> Box<dyn Trial> {
    (with_gauge::idioms(Job::Effects { churn }).remove(0).build)()
}

/// Prints each contestant's time for a frame, with its ratio to the first. Returns their checksums.
fn contest(title: &str, mut contestants: Vec<Contestant>) -> Vec<u64> {
    let mut results = vec![(Vec::new(), 0_u64); contestants.len()];
    for step in 0..STEPS {
        for ((_, trial), (times, sum)) in contestants.iter_mut().zip(&mut results) {
            // The first of two steps brings back into the cache what the others pushed out.
            *sum = sum.wrapping_add(trial.step(2 * step));
            let start = ProcessTime::now();
            *sum = sum.wrapping_add(trial.step(2 * step + 1));
            times.push(start.elapsed().as_secs_f64() * 1e6 / FRAMES as f64);
        }
    }
    println!("{title}");
    results.iter_mut().for_each(|(times, _)| times.sort_by(f64::total_cmp));
    let decile = |times: &[f64]| times[times.len() / 10];
    for ((name, _), (times, _)) in contestants.iter().zip(&results) {
        let (time, first) = (decile(times), decile(&results[0].0));
        println!("{time:>10.1} µs/frame {:>8.2}  {name}", time / first);
    }
    let checksums = contestants.iter_mut().map(|(_, trial)| trial.checksum());
    checksums.zip(&results).map(|(state, (_, read))| state.wrapping_add(*read)).collect()
}
