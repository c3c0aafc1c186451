//! abilitykit's modifiers, stats and effects, through their public API.

mod calculator;

use workloads::{Idiom, Job, idiom};

/// The ways in which abilitykit can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    vec![match job {
        Job::Calculate => idiom("calculate", calculator::one_by_one),
        Job::CalculateBatch => idiom("calculate_batch", calculator::batch),
        _ => return Vec::new(),
    }]
}
