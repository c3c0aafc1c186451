//! Version 1 of an actor's saved stats. These shapes are the file format, here and inside saves of
//! the effects engine, so none of them may ever change.
//!
//! A version 2 is a module beside this one, with a `From` for these types, and an arm in `wire.rs`.

use alloc::string::String;
use alloc::vec::Vec;

use modifiers_core::ModifierOp;

use crate::MaxChange;

/// What an actor has of its own. The modifiers of effects are saved with those effects.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct SavedStats {
    pub(super) bases: Vec<(String, SavedBase)>,
    pub(super) pools: Vec<(String, SavedPool)>,
    pub(super) modifiers: Vec<SavedModifier>,
    pub(super) next_modifier: u64,
    pub(super) tags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum SavedBase {
    Offset(f64),
    Set(SavedValue),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum SavedValue {
    Number(f64),
    Variant(String),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct SavedPool {
    pub(super) value: f64,
    pub(super) max: f64,
    /// The policy, value and max that the present value was scaled from.
    pub(super) scaled_from: Option<(Policy, f64, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct SavedModifier {
    pub(super) id: u64,
    pub(super) attribute: String,
    pub(super) op: Op,
    pub(super) value: SavedValue,
    pub(super) channel: i16,
    pub(super) priority: i32,
    pub(super) group: Option<String>,
    pub(super) source: Option<String>,
    pub(super) requires: Vec<String>,
    pub(super) blocked_by: Vec<String>,
    pub(super) for_tags: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "MaxChange"))]
#[expect(clippy::enum_variant_names, reason = "the names are part of the format")]
pub(super) enum Policy {
    KeepCurrent,
    KeepRatio,
    KeepMissing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "ModifierOp"))]
pub(super) enum Op {
    Add,
    Mul,
    Override,
    PercentAdd,
    /// No actor has one, so it is refused.
    Custom(u8),
}

impl From<MaxChange> for Policy {
    fn from(policy: MaxChange) -> Self {
        match policy {
            MaxChange::KeepCurrent => Self::KeepCurrent,
            MaxChange::KeepRatio => Self::KeepRatio,
            MaxChange::KeepMissing => Self::KeepMissing,
        }
    }
}

impl From<ModifierOp> for Op {
    fn from(op: ModifierOp) -> Self {
        match op {
            ModifierOp::Add => Self::Add,
            ModifierOp::Mul => Self::Mul,
            ModifierOp::Override => Self::Override,
            ModifierOp::PercentAdd => Self::PercentAdd,
            other => Self::Custom(other.code()),
        }
    }
}

impl Op {
    pub(super) fn known(self) -> Option<ModifierOp> {
        match self {
            Self::Add => Some(ModifierOp::Add),
            Self::Mul => Some(ModifierOp::Mul),
            Self::Override => Some(ModifierOp::Override),
            Self::PercentAdd => Some(ModifierOp::PercentAdd),
            Self::Custom(_) => None,
        }
    }
}
