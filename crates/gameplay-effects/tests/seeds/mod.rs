//! What the two suites of random games share.

use std::fmt::Debug;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};

/// A game that went wrong. The one with the fewest steps sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Failure {
    steps: usize,
    report: String,
}

impl Failure {
    pub(crate) fn new(seed: u64, rules: &str, steps: &[impl Debug], cause: &str) -> Self {
        let listed: String = steps.iter().map(|step| format!("{step:?}\n")).collect();
        Self { steps: steps.len(), report: format!("seed {seed}\n{rules}\n{listed}{cause}") }
    }
}

/// The message of the panic that `play` ends in, if it does.
pub(crate) fn panic_of(play: impl FnOnce()) -> Option<String> {
    let cause = panic::catch_unwind(AssertUnwindSafe(play)).err()?;
    Some(cause.downcast_ref::<String>().cloned().unwrap_or_default())
}

/// Plays the `usual` seeds or those of `MODEL_SEEDS`, and shows the shortest game that fails.
pub(crate) fn play_all(usual: Range<u64>, play: impl FnMut(u64) -> Option<Failure>) {
    let seeds = std::env::var("MODEL_SEEDS").map_or(usual, |range| {
        let (start, end) = range.split_once("..").expect("MODEL_SEEDS is a range, as in 0..100");
        start.parse().unwrap()..end.parse().unwrap()
    });
    let failures: Vec<_> = seeds.filter_map(play).take(20).collect();
    if let Some(shortest) = failures.iter().min() {
        panic!("{} or more games fail. The shortest is {}", failures.len(), shortest.report);
    }
}
