//! Values that fade with age.

use alloc::sync::Arc;

use crate::curve::lerp;
use crate::error::{MagnitudeError, finite};

/// A value that fades from `initial` to an end value over a duration.
///
/// ```
/// use modifiers_magnitude::{Decay, DecayShape};
///
/// // A ×2 haste that fades to ×1 over four seconds.
/// let haste = Decay::new(2.0, 4.0, DecayShape::Linear)?.with_end(1.0)?;
/// assert_eq!(haste.value_at(1.0), 1.75);
/// assert_eq!(haste.value_at(9.0), 1.0);
/// # Ok::<(), modifiers_magnitude::MagnitudeError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Unchecked"))]
pub struct Decay {
    initial: f64,
    end: f64,
    duration: f64,
    shape: DecayShape,
    start: f64,
}

/// How much of a value is left at `t`, its age divided by its duration.
///
/// From `t = 1` nothing is left, whatever the shape.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum DecayShape {
    /// `1 − t`
    #[default]
    Linear,
    /// `exp(−2t)`
    Exponential,
    /// `1 − log2(1 + t)`
    Logarithmic,
    /// `1 − t²`
    EaseIn,
    /// `(1 − t)²`
    EaseOut,
    /// `1 − 2t²`, then `2(1 − t)²` from `t = 0.5`
    EaseInOut,
    /// Linear between evenly spaced samples.
    Samples(DecaySamples),
}

/// Two or more finite shares, evenly spaced from the start of a decay to its end.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct DecaySamples(Arc<[f64]>);

impl Decay {
    /// Fades from `initial` to 0 over `duration` seconds.
    ///
    /// # Errors
    /// If the duration is not positive, or a number is not finite.
    pub fn new(initial: f64, duration: f64, shape: DecayShape) -> Result<Self, MagnitudeError> {
        if finite("a decay's duration", duration)? <= 0.0 {
            return Err(MagnitudeError::DurationNotPositive(duration));
        }
        let initial = finite("a decay's initial value", initial)?;
        Ok(Self { initial, end: 0.0, duration, shape, start: 0.0 })
    }

    /// Fades to `end` instead of 0. A multiplier should fade to 1.
    ///
    /// # Errors
    /// If `end` is not finite.
    pub fn with_end(self, end: f64) -> Result<Self, MagnitudeError> {
        Ok(Self { end: finite("a decay's end value", end)?, ..self })
    }

    /// Begins at this time on the context's clock instead of at 0.
    ///
    /// # Errors
    /// If `start` is not finite.
    pub fn with_start(self, start: f64) -> Result<Self, MagnitudeError> {
        Ok(Self { start: finite("a decay's start", start)?, ..self })
    }

    /// The time on the context's clock at which its age is 0.
    pub fn start(&self) -> f64 {
        self.start
    }

    /// The value that fades.
    pub fn initial(&self) -> f64 {
        self.initial
    }

    /// The value once the decay is over.
    pub fn end(&self) -> f64 {
        self.end
    }

    /// The seconds until the decay is over.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// The way from the initial value to the end value.
    pub fn shape(&self) -> &DecayShape {
        &self.shape
    }

    /// The value `age` seconds after the decay began.
    #[inline]
    pub fn value_at(&self, age: f64) -> f64 {
        self.shape.fade(self.initial, self.end, age / self.duration)
    }

    /// Its age at `time` on the context's clock, held to `0..=duration`.
    ///
    /// In binary, 0.3 − 0.1 falls short of 0.2. An age that only the clock's precision keeps from
    /// the end is the end, since some shapes jump there.
    #[inline]
    pub(crate) fn age_at(&self, time: f64) -> f64 {
        let age = time - self.start;
        let precision = 2.0 * f64::EPSILON * time.abs().max(self.start.abs());
        if age > 0.0 && age >= self.duration - precision {
            self.duration
        } else {
            age.clamp(0.0, self.duration)
        }
    }
}

impl DecayShape {
    /// The value on the way from `initial` to `end` at `t`, which is held to `0..=1`.
    ///
    /// This is for callers whose values or durations are only known at run time; others use
    /// [`Decay`]. A `t` that is NaN gives NaN.
    pub fn fade(&self, initial: f64, end: f64, t: f64) -> f64 {
        if t >= 1.0 {
            return end;
        }
        let t = if t < 0.0 { 0.0 } else { t };
        let left = 1.0 - t;
        let share = match self {
            Self::Linear => left,
            Self::Exponential => libm::exp(-2.0 * t),
            Self::Logarithmic => 1.0 - libm::log2(1.0 + t),
            Self::EaseIn => 1.0 - t * t,
            Self::EaseOut => left * left,
            Self::EaseInOut if t < 0.5 => 1.0 - 2.0 * t * t,
            Self::EaseInOut => 2.0 * left * left,
            Self::Samples(DecaySamples(samples)) => {
                let position = t * (samples.len() - 1) as f64;
                let index = (position as usize).min(samples.len() - 2);
                lerp(samples[index], samples[index + 1], position - index as f64)
            }
        };
        lerp(end, initial, share)
    }
}

impl DecaySamples {
    /// Checks the samples: 1 is all of the initial value, 0 none of it.
    ///
    /// # Errors
    /// If there are fewer than two, or one is not finite.
    pub fn new(samples: impl IntoIterator<Item = f64>) -> Result<Self, MagnitudeError> {
        let checked = samples.into_iter().map(|sample| finite("a decay sample", sample));
        let samples = checked.collect::<Result<Arc<[_]>, _>>()?;
        match samples.len() {
            count @ ..2 => Err(MagnitudeError::TooFewSamples(count)),
            _ => Ok(Self(samples)),
        }
    }

    /// The samples, in order of time.
    pub fn as_slice(&self) -> &[f64] {
        &self.0
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for DecaySamples {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(alloc::vec::Vec::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "Decay", deny_unknown_fields)]
struct Unchecked {
    #[serde(default = "crate::wire::one")]
    initial: f64,
    #[serde(default)]
    end: f64,
    duration: f64,
    #[serde(default)]
    shape: DecayShape,
    #[serde(default)]
    start: f64,
}

#[cfg(feature = "serde")]
impl TryFrom<Unchecked> for Decay {
    type Error = MagnitudeError;

    fn try_from(raw: Unchecked) -> Result<Self, MagnitudeError> {
        Self::new(raw.initial, raw.duration, raw.shape)?.with_end(raw.end)?.with_start(raw.start)
    }
}
