//! abilitykit's modifiers, stats and effects, through their public API.

mod calculator;
mod effects;
mod rollback;
mod stats;

use workloads::gameplay::Campaign;
use workloads::rollback::Session;
use workloads::{Idiom, Job, idiom};

use effects::Battle;
pub use effects::rules as effect_rules;

/// The ways in which abilitykit can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    vec![match job {
        Job::Calculate => idiom("calculate", calculator::one_by_one),
        Job::CalculateBatch => idiom("calculate_batch", calculator::batch),
        Job::StatRead => idiom("handle", stats::read),
        Job::StatToggle { geared } => idiom("handle", move || stats::toggle(geared)),
        Job::ActorCreate => idiom("new", stats::create),
        Job::ActorMemory => idiom("stats", stats::memory),
        Job::Effects { churn } => idiom("no events", move || Battle::<false>::trial(churn)),
        Job::ChurnWithEvents => idiom("events drained", || Battle::<true>::trial(true)),
        Job::RollbackLive { actors, percent } => {
            idiom("ring, fast hash", move || rollback::Game::trial(actors, percent))
        }
        _ => return Vec::new(),
    }]
}
