//! One actor's attributes and pools, as a plain value that is never stale.
//!
//! [`StatRules`] say which stats exist and how they follow from one another. [`Stats`] are one
//! actor's values under those rules: a field of a struct, or a component in any ECS.
//!
//! ```
//! use gameplay_stats::{AttributeDef, PoolDef, StatModifier, StatRules, Stats};
//!
//! let rules = StatRules::builder()
//!     .attribute("strength", AttributeDef::new().base(10))
//!     .attribute("max_health", AttributeDef::new().base("100 + 20 * strength"))
//!     .pool("health", PoolDef::new("max_health"))
//!     .build()?;
//!
//! let mut hero = Stats::new(&rules);
//! hero.add(StatModifier::add("strength", 5.0).source("belt"))?;
//! assert_eq!((hero["max_health"], hero["health"]), (400.0, 300.0));
//!
//! hero.remove_source("belt");
//! assert_eq!(hero["max_health"], 300.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

#[doc(hidden)]
mod bits;
mod error;
mod explanation;
mod macros;
mod modifier;
mod names;
mod rules;
mod save;
mod stats;

pub use error::{StatError, UnknownName};
pub use explanation::{Explanation, ExplanationStep, IdleReason};
pub use modifier::{ModifierId, StatModifier, StatValue};
pub use modifiers_core::{
    GroupRule, ModifierOp, ModifierOutcome, RecordedModifier, Rounding, StepKind,
};
pub use names::{NameKind, NameOrId, StatId, Tag};
pub use rules::{
    Amount, AttributeDef, EnumDef, MaxChange, PoolDef, RuleErrors, RuleIssue, RuleIssueKind,
    RuleLocation, RuleStep, StatKind, StatRules, StatRulesBuilder,
};
pub use save::{Dropped, SaveError, StatsSave};
pub use stats::{Stats, StatsEdit};

/// What `gameplay-effects` needs of this crate's insides. This module and the hidden methods that
/// go with it are outside the stability promise, so that crate pins this one's exact version.
#[doc(hidden)]
pub mod internals {
    pub use crate::bits::Bits;
    pub use crate::names::{Names, RawId, nearest, normalized};
    pub use crate::rules::{
        Compiler, Conditions, Inputs, Program, Slot, Stage, Template, sort_graph,
    };
    pub use crate::save::{SavedStats, Version, ensure};
    pub use crate::stats::Observer;
}
