//! The behaviour of stats, through the public API.

mod attributes;
mod choices;
mod explain;
mod modifiers;
mod names;
mod pools;
mod properties;
mod reload;
mod rules;
#[cfg(feature = "serde")]
mod saving;
mod scale;
mod tags;

use std::hash::{DefaultHasher, Hash, Hasher};

use gameplay_stats::{Amount, AttributeDef, StatRules, StatRulesBuilder, Stats};

fn base(base: impl Into<Amount>) -> AttributeDef {
    AttributeDef::new().base(base)
}

/// Rules with the one attribute `x`.
fn with_x(x: AttributeDef) -> StatRulesBuilder {
    StatRules::builder().attribute("x", x)
}

#[track_caller]
fn actor(rules: StatRulesBuilder) -> Stats {
    Stats::new(&rules.build().unwrap())
}

/// The text of an error.
#[track_caller]
fn refusal<T: std::fmt::Debug>(result: Result<T, impl std::error::Error>) -> String {
    result.unwrap_err().to_string()
}

fn hash(stats: &Stats) -> u64 {
    let mut hasher = DefaultHasher::new();
    stats.hash(&mut hasher);
    hasher.finish()
}
