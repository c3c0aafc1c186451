//! Why a magnitude could not be built.

/// Why a magnitude could not be built, in code or from a file.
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
}

pub(crate) fn finite(what: &'static str, value: f64) -> Result<f64, MagnitudeError> {
    if value.is_finite() { Ok(value) } else { Err(MagnitudeError::NotFinite { what, value }) }
}
