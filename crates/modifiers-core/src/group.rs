//! How modifiers that do not simply add up are reduced.

use alloc::vec::Vec;

use crate::{DefinitionError, ModifierOp};

/// How a group reduces its members that share a channel and an operator.
///
/// A modifier with several stacks is one member, of their combined size.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GroupRule {
    /// Only the highest member counts. Among equals: the highest priority, then the latest.
    Highest,
    /// Only the lowest member counts. Among equals: the highest priority, then the latest.
    Lowest,
    /// The members' sum (their product, for Mul) is clamped.
    Capped {
        /// The least that it can be, or negative infinity.
        min: f64,
        /// The most that it can be, or infinity.
        max: f64,
    },
    /// Bonuses and penalties are each sorted by size, largest first, and weighted by rank. For Mul
    /// the distance from 1 is weighted. Ranks past the list count nothing.
    Ranked(Vec<f64>),
}

impl GroupRule {
    /// The most weights that [`Ranked`](Self::Ranked) can have. Members are not limited.
    pub const MAX_RANKS: usize = 64;

    /// Whether a modifier with this built-in operator can be a member. A custom operator can be in
    /// any group if it is additive, and otherwise in the same ones as Override.
    #[inline]
    pub fn admits(&self, op: ModifierOp) -> bool {
        matches!(self, Self::Highest | Self::Lowest) || op != ModifierOp::Override
    }

    pub(crate) fn validate(&self) -> Result<(), DefinitionError> {
        match *self {
            Self::Capped { min, .. } if min.is_nan() || min == f64::INFINITY => {
                Err(DefinitionError::NotFinite("a capped group's min"))
            }
            Self::Capped { max, .. } if max.is_nan() || max == f64::NEG_INFINITY => {
                Err(DefinitionError::NotFinite("a capped group's max"))
            }
            Self::Capped { min, max } if min > max => Err(DefinitionError::CrossedCap),
            Self::Ranked(ref weights) if weights.len() > Self::MAX_RANKS => {
                Err(DefinitionError::TooMany { what: "ranks", limit: Self::MAX_RANKS })
            }
            Self::Ranked(ref weights) if !weights.iter().all(|weight| weight.is_finite()) => {
                Err(DefinitionError::NotFinite("a rank's weight"))
            }
            _ => Ok(()),
        }
    }
}

/// Where `size` ranks on a podium that is sorted largest first. Among equals the earlier is first.
#[inline]
pub(crate) fn rank_among<T>(
    podium: &[T],
    size_of: impl Fn(&T) -> f64,
    size: f64,
    neutral: f64,
) -> usize {
    let distance = |size: f64| (size - neutral).abs();
    podium.iter().take_while(|other| distance(size_of(other)) >= distance(size)).count()
}

/// What a member of a ranked group counts as.
#[inline]
pub(crate) fn weigh(size: f64, weight: f64, neutral: f64) -> f64 {
    // At full weight, going to the distance and back could change the last bit.
    if weight == 1.0 { size } else { neutral + (size - neutral) * weight }
}
