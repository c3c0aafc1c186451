//! Version 2 of a save: version 1, and then a [`Combat`]. These types are frozen too.
//!
//! The migration from version 1 is to have none. Words of 64 bits are signed, as some formats need.

use alloc::string::String;
use alloc::vec::Vec;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct Combat {
    pub(super) seed: i64,
    pub(super) last_application: u32,
    /// One for each actor, and then one for each departed one.
    pub(super) members: Vec<MemberCombat>,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct MemberCombat {
    /// Those that are queued behind a cooldown's next, each with the time until it ends.
    pub(super) recharges: Vec<(String, u64)>,
    /// The name of its stream of rolls, and how many were drawn.
    pub(super) stream: Option<(i64, i64)>,
    pub(super) cast: Option<SavedCast>,
    /// The captures that differ for other tags, each as an instance, an argument's key and a value.
    pub(super) captures: Vec<(u64, u64, f64)>,
}

impl MemberCombat {
    pub(super) const NONE: &Self =
        &Self { recharges: Vec::new(), stream: None, cast: None, captures: Vec::new() };
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct SavedCast {
    pub(super) effect: String,
    /// Its place in the game's order of first application.
    pub(super) order: u64,
    /// A position like that of an effect's source.
    pub(super) target: Option<u32>,
    pub(super) level: f64,
    pub(super) phase: SavedPhase,
    /// The time since that phase began.
    pub(super) age: u64,
    pub(super) recovery: u64,
    /// Each known argument under its key.
    pub(super) values: Vec<(u64, f64)>,
    /// Its tags, if it inherits any.
    pub(super) tags: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum SavedPhase {
    Windup { left: u64 },
    Channel { instance: u64 },
    Recovery { left: u64 },
}
