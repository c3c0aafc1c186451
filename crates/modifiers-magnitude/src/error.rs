//! Why a magnitude could not be built or worked out.

use alloc::string::String;

use crate::suggest::did_you_mean;
use crate::{FormulaError, Pipeline};

/// Why a magnitude could not be built, loaded or worked out.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MagnitudeError {
    /// A number is infinite or NaN.
    #[error("{what} must be a finite number, but is {value}")]
    NotFinite {
        /// The role of the number.
        what: &'static str,
        /// The number.
        value: f64,
    },
    /// A decay's duration is zero or less.
    #[error("a decay's duration must be positive, but is {0}")]
    DurationNotPositive(f64),
    /// A sampled decay has this many samples, and needs two.
    #[error("a sampled decay needs at least 2 samples, but has {0}")]
    TooFewSamples(usize),
    /// A level curve has no points.
    #[error("a level curve needs at least one point")]
    EmptyCurve,
    /// A level curve's levels do not rise.
    #[error("a level curve must be sorted by rising level, but level {level} follows {previous}")]
    UnsortedCurve {
        /// The level of the point before.
        previous: f64,
        /// The level that is not above it.
        level: f64,
    },
    /// A formula does not compile, or reads a name that it was not given.
    #[error(transparent)]
    Formula(#[from] FormulaError),
    /// A formula was given this name twice, or one that is built in.
    #[error("the name `{0}` is already defined")]
    DuplicateName(String),
    /// Pipelines nest deeper than [`Pipeline::MAX_DEPTH`].
    #[error("pipelines may nest {} deep, no more", Pipeline::MAX_DEPTH)]
    TooDeep,
    /// No strategy is registered under this id.
    #[error("unknown magnitude strategy `{id}`{}", did_you_mean(nearest.as_deref()))]
    UnknownStrategy {
        /// The id asked for.
        id: String,
        /// A registered id that is spelt much like it.
        nearest: Option<String>,
    },
    /// A strategy cannot work with its data or context.
    #[error("magnitude strategy `{id}` {reason}")]
    Refused {
        /// The strategy's id.
        id: String,
        /// The rest of the sentence, such as "needs two parameters".
        reason: String,
    },
}

pub(crate) fn finite(what: &'static str, value: f64) -> Result<f64, MagnitudeError> {
    if value.is_finite() { Ok(value) } else { Err(MagnitudeError::NotFinite { what, value }) }
}
