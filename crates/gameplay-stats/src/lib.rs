//! One actor's attributes and pools, as a plain value that is never stale.
//!
//! [`StatRules`] say which stats exist and how they follow from one another. [`Stats`] are one
//! actor's values under those rules: a field of a struct, or a component in any ECS.
//!
//! ```
//! use gameplay_stats::{AttributeDef, MaxChange, PoolDef, StatModifier, StatRules, Stats};
//!
//! let rules = StatRules::builder()
//!     .attribute("strength", AttributeDef::new().base(10))
//!     .attribute("max_health", AttributeDef::new().base("100 + 20 * strength"))
//!     .pool("health", PoolDef::new("max_health").on_max_change(MaxChange::KeepRatio))
//!     .build()?;
//!
//! let mut hero = Stats::new(&rules);
//! hero.change("health", -150.0)?;
//! hero.add(StatModifier::add("strength", 5.0).source("belt"))?;
//! assert_eq!((hero["health"], hero["max_health"]), (200.0, 400.0));
//!
//! let tooltip = hero.explain("strength")?.to_string();
//! assert_eq!(tooltip, "strength = 15\n  base 10\n  +5 belt -> 15");
//!
//! hero.remove_source("belt");
//! assert_eq!((hero["health"], hero["max_health"]), (150.0, 300.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | read in a hot loop | a handle from [`StatRules::stat`], wherever a name goes |
//! | swap gear as one change | [`Stats::replace_source`], [`Stats::edit`] |
//! | compare an item before it is worn | [`Stats::preview`] |
//! | read "damage, for fire spells" | [`StatModifier::for_tags`], [`Stats::get_for`] |
//! | save, load or change the rules | [`Stats::save`], [`Stats::load`], [`Stats::reload`] |
//!
//! Time, stacking and rules files are in `gameplay-effects`, which builds on this crate.
//!
//! The crate is `no_std` and needs `alloc`. The `serde` feature makes [`StatsSave`] and the handles
//! serializable.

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
    pub use crate::names::{CellIndex, Names, RawId, nearest, normalized};
    pub use crate::rules::{
        Compiler, Conditions, Inputs, Program, Slot, Stage, Template, sort_graph,
    };
    pub use crate::save::{SavedStats, ensure};
    pub use crate::stats::{Drive, Observer};
    pub use crate::{
        __clone_in_place as clone_in_place, __name_handle as name_handle, __setters as setters,
    };
}
