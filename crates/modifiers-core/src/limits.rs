//! Rounding and bounds.

/// From here on, every `f64` is a whole number.
const WHOLE: f64 = (1_u64 << 52) as f64;

/// A way to reach a whole number that is not fooled by binary fractions.
///
/// A value within 1e-9 of a boundary, relative to its size and never more than 1e-4, is on it.
///
/// ```
/// use modifiers_core::Rounding;
///
/// assert_eq!((100.0_f64 * 1.15).floor(), 114.0);
/// assert_eq!(Rounding::Floor.apply(100.0 * 1.15), 115.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Rounding {
    /// Toward negative infinity.
    Floor,
    /// Toward infinity.
    Ceil,
    /// To the nearest, with halves away from zero.
    Nearest,
    /// Toward zero.
    Truncate,
}

impl Rounding {
    /// Rounds `value`. One that is not finite is returned as it is.
    #[inline]
    pub fn apply(self, value: f64) -> f64 {
        let size = value.abs();
        // Adding and subtracting 2^52 drops the fraction with no library call, so batches vectorise.
        let nearest = if size < WHOLE { size + WHOLE - WHOLE } else { size };
        let whole = if nearest > size { nearest - 1.0 } else { nearest };
        let fraction = size - whole;
        // Below 1 the tolerance stops shrinking, or what is left of 0.1 + 0.2 - 0.3 would ceil to 1.
        let tolerance = (size * 1e-9).clamp(1e-9, 1e-4);
        let (past_half, past_whole, on_next) =
            (fraction >= 0.5 - tolerance, fraction > tolerance, fraction >= 1.0 - tolerance);
        let negative = value < 0.0;
        let outward = (self == Self::Ceil) & !negative | (self == Self::Floor) & negative;
        let away_from_zero = on_next | (self == Self::Nearest) & past_half | outward & past_whole;
        let rounded = if away_from_zero { whole + 1.0 } else { whole };
        // Adding zero turns -0 into 0.
        rounded.copysign(value) + 0.0
    }
}

/// The rounding and bounds of one value.
///
/// Rounding applies to the base and after each channel, and moves the bounds inward to whole
/// numbers. The bounds clamp the final value alone; where they cross, the minimum wins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Limits {
    /// The least final value. One that is not finite is no bound.
    #[cfg_attr(feature = "serde", serde(with = "crate::serialization::bound"))]
    pub min: Option<f64>,
    /// The greatest final value. One that is not finite is no bound.
    #[cfg_attr(feature = "serde", serde(with = "crate::serialization::bound"))]
    pub max: Option<f64>,
    /// How to reach whole numbers, if at all.
    pub rounding: Option<Rounding>,
}

impl Limits {
    /// No rounding and no bounds.
    pub const NONE: Self = Self { min: None, max: None, rounding: None };

    /// Sets the minimum.
    #[must_use]
    pub const fn with_min(self, min: f64) -> Self {
        Self { min: Some(min), ..self }
    }

    /// Sets the maximum.
    #[must_use]
    pub const fn with_max(self, max: f64) -> Self {
        Self { max: Some(max), ..self }
    }

    /// Sets the rounding.
    #[must_use]
    pub const fn with_rounding(self, rounding: Rounding) -> Self {
        Self { rounding: Some(rounding), ..self }
    }

    #[inline]
    pub(crate) fn round(&self, value: f64) -> f64 {
        self.rounding.map_or(value, |rounding| rounding.apply(value))
    }

    /// Gives -0 only if `value` is, since adding zero to a bound turns -0 into 0.
    #[inline]
    pub(crate) fn clamp(&self, mut value: f64) -> f64 {
        if let Some(max) = self.bound(self.max, Rounding::Floor)
            && value > max
        {
            value = max + 0.0;
        }
        if let Some(min) = self.bound(self.min, Rounding::Ceil)
            && value < min
        {
            value = min + 0.0;
        }
        value
    }

    #[inline]
    pub(crate) fn bound(&self, bound: Option<f64>, inward: Rounding) -> Option<f64> {
        let bound = bound.filter(|bound| bound.is_finite())?;
        Some(if self.rounding.is_some() { inward.apply(bound) } else { bound })
    }
}
