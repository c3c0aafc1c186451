//! No library: code written by hand for one game.

mod rollback;
mod stats;
mod vectors;

use workloads::{Idiom, Job};

/// The ECS jobs on plain `Vec`s that are already in the best order: the limit, rather than a rival.
pub fn vectors(job: Job) -> Vec<Idiom> {
    vectors::idiom_for(job).into_iter().collect()
}

/// The gameplay jobs on a struct of numbers: the real rival.
pub fn stats(job: Job) -> Vec<Idiom> {
    stats::idiom_for(job).into_iter().collect()
}
