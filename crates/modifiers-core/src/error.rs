//! What can go wrong in setting up and in calculating.

use alloc::string::String;
use core::convert::Infallible;

use crate::{ConditionId, GroupId, ModifierOp};

/// A calculation could not be done. `E` is the [`Magnitude`](crate::Magnitude)'s own error, and
/// `index` is the modifier's position in the list.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModifierError<E = Infallible> {
    /// A magnitude failed.
    #[error("modifier {index}: {error}")]
    Magnitude {
        /// Which modifier.
        index: usize,
        /// Why it failed.
        error: E,
    },
    /// A custom operator was never registered.
    #[error("modifier {index} uses the operator {op}, which is not registered")]
    UnknownOperator {
        /// Which modifier.
        index: usize,
        /// Its operator.
        op: ModifierOp,
    },
    /// A group is not one of this calculator's.
    #[error("modifier {index} is in a group that this calculator does not have")]
    UnknownGroup {
        /// Which modifier.
        index: usize,
        /// Its group.
        group: GroupId,
    },
    /// A condition is not one of this calculator's.
    #[error("modifier {index} has a condition that this calculator does not have")]
    UnknownCondition {
        /// Which modifier.
        index: usize,
        /// Its condition.
        condition: ConditionId,
    },
    /// The group would sum or weight magnitudes for which that has no meaning.
    #[error("modifier {index} uses {op}, which can only be in a Highest or Lowest group")]
    OperatorNotGroupable {
        /// Which modifier.
        index: usize,
        /// Its operator.
        op: ModifierOp,
    },
    /// A handler has no meaning for the operator.
    #[error("modifier {index} uses {op}, which has no meaning for this type of value")]
    UnsupportedOperator {
        /// Which modifier.
        index: usize,
        /// Its operator.
        op: ModifierOp,
    },
    /// A handler was asked to sum or weight values that are not numbers.
    #[error("modifier {index} is in a Capped or Ranked group, and this type of value is no number")]
    UnsupportedGroup {
        /// Which modifier.
        index: usize,
        /// Its group.
        group: GroupId,
    },
    /// A handler's type cannot hold the result, or an integer has reached 2⁵³ in size.
    #[error("the value does not fit its type, or is an integer too large to be exact (2^53)")]
    OutOfRange,
    /// The recorder had no room for a step.
    #[error("the recorder is full")]
    RecorderFull,
    /// A batch was given slices of different lengths.
    #[error("a batch of {bases} bases was given room for {values} values")]
    BatchLength {
        /// The number of bases.
        bases: usize,
        /// The length of the output.
        values: usize,
    },
}

/// An operator, group, key, tag or number is not valid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DefinitionError {
    /// The code is not free for a custom operator.
    #[error("operator code {0} is reserved: custom codes start at 100")]
    ReservedOperatorCode(u8),
    /// The operator is not registered.
    #[error("the operator {0} is not registered")]
    UnknownOperator(ModifierOp),
    /// The named number is infinite or NaN.
    #[error("{0} must be a finite number")]
    NotFinite(&'static str),
    /// A capped group's bounds cross.
    #[error("a capped group's min is above its max")]
    CrossedCap,
    /// The text is not a [`ModifierKey`](crate::ModifierKey).
    #[error("{0:?} is not a key: expected up to four numbers from 0 to 255, as in \"2.1.0\"")]
    InvalidKey(String),
    /// A tag has an empty part.
    #[error("{0:?} is not a tag: expected names joined by single dots")]
    InvalidTag(String),
    /// A stated limit was passed.
    #[error("too many {what}: the limit is {limit}")]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// The most that there can be.
        limit: usize,
    },
}
