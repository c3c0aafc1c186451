//! Version 1 of a save. These types are frozen: stored games depend on every name and order here.
//!
//! Times are nanoseconds from the moment of the save, so effects can move between clocks.

use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::internals::SavedStats;
use modifiers_strategy::StrategyState;

/// What the engine still holds for an actor that the host has dropped or replaced.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct Departed<Id> {
    pub(super) id: Id,
    pub(super) effects: Vec<SavedEffect>,
    pub(super) cooldowns: Vec<(String, u64)>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct SavedActor {
    pub(super) stats: SavedStats,
    /// What lies beneath the strategies, which are run again on loading.
    pub(super) states: Option<StrategyState>,
    pub(super) effects: Vec<SavedEffect>,
    /// Each with the time until its next recharge ends.
    pub(super) cooldowns: Vec<(String, u64)>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct SavedEffect {
    pub(super) effect: String,
    pub(super) instance: u64,
    /// Its place in the game's order of first application.
    pub(super) order: u64,
    /// The place of its modifiers among the actor's.
    pub(super) place: u64,
    /// A position in `ids` followed by `departed`, unless the source is gone.
    pub(super) source: Option<u32>,
    pub(super) level: f64,
    pub(super) stacks: u16,
    pub(super) age: u64,
    pub(super) duration: Option<SavedTimer>,
    pub(super) period: Option<SavedTimer>,
    /// Each name once, for the tags that the effect first reads it for.
    pub(super) captures: Vec<(Captured, String, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct SavedTimer {
    pub(super) length: u64,
    pub(super) left: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Captured {
    Source,
    SourceForTags,
    SourceTag,
    Caller,
}
