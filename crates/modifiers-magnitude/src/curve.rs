//! Values that follow a level.

use alloc::sync::Arc;

use crate::error::{MagnitudeError, finite};

/// `base × coefficient × factor`, where the factor is read off a curve of `(level, factor)` points.
///
/// The curve is linear between its points and flat beyond both ends.
///
/// ```
/// use modifiers_magnitude::LevelCurve;
///
/// let damage = LevelCurve::new(10.0, [(1.0, 1.0), (11.0, 3.0)])?;
/// assert_eq!(damage.value_at(6.0), 20.0);
/// assert_eq!(damage.value_at(99.0), 30.0);
/// # Ok::<(), modifiers_magnitude::MagnitudeError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Unchecked"))]
pub struct LevelCurve {
    base: f64,
    coefficient: f64,
    /// Never empty, finite, and strictly rising in level.
    points: Arc<[(f64, f64)]>,
}

impl LevelCurve {
    /// A curve through `(level, factor)` points, with a coefficient of 1.
    ///
    /// # Errors
    /// If there is no point, the levels do not strictly rise, or a number is not finite.
    pub fn new(
        base: f64,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Result<Self, MagnitudeError> {
        let points: Arc<[_]> = points.into_iter().collect();
        check_points(&points)?;
        Ok(Self { base: finite("a curve's base", base)?, coefficient: 1.0, points })
    }

    /// Scales the whole curve.
    ///
    /// # Errors
    /// If `coefficient` is not finite.
    pub fn with_coefficient(self, coefficient: f64) -> Result<Self, MagnitudeError> {
        Ok(Self { coefficient: finite("a curve's coefficient", coefficient)?, ..self })
    }

    /// The value where the factor and the coefficient are 1.
    pub fn base(&self) -> f64 {
        self.base
    }

    /// What the whole curve is scaled by.
    pub fn coefficient(&self) -> f64 {
        self.coefficient
    }

    /// The `(level, factor)` points, by rising level.
    pub fn points(&self) -> &[(f64, f64)] {
        &self.points
    }

    /// The value at `level`; NaN if that is NaN.
    #[inline]
    pub fn value_at(&self, level: f64) -> f64 {
        self.base * self.coefficient * factor_at(&self.points, level)
    }
}

pub(crate) fn check_points(points: &[impl Copy + Into<(f64, f64)>]) -> Result<(), MagnitudeError> {
    if points.is_empty() {
        return Err(MagnitudeError::EmptyCurve);
    }
    let mut previous = f64::NEG_INFINITY;
    for (level, factor) in points.iter().map(|&point| point.into()) {
        finite("a curve point's level", level)?;
        finite("a curve point's factor", factor)?;
        if level <= previous {
            return Err(MagnitudeError::UnsortedCurve { previous, level });
        }
        previous = level;
    }
    Ok(())
}

pub(crate) fn factor_at<P: Copy + Into<(f64, f64)>>(points: &[P], level: f64) -> f64 {
    interpolate(points, |&point| point.into(), level)
}

/// As [`factor_at`], for points that `pair` reads.
pub(crate) fn interpolate<P>(
    points: &[P],
    pair: impl Fn(&P) -> (f64, f64) + Copy,
    level: f64,
) -> f64 {
    let (below, above) = points.split_at(points.partition_point(|point| pair(point).0 <= level));
    match (below.last().map(pair), above.first().map(pair)) {
        _ if level.is_nan() => level,
        (Some(from), Some(to)) => lerp(from.1, to.1, (level - from.0) / (to.0 - from.0)),
        (from, to) => from.or(to).map_or(1.0, |end| end.1),
    }
}

/// Exact at both ends, and on a flat stretch.
pub(crate) fn lerp(from: f64, to: f64, share: f64) -> f64 {
    if share == 1.0 { to } else { from + (to - from) * share }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "LevelCurve", deny_unknown_fields)]
struct Unchecked {
    #[serde(default = "crate::wire::one")]
    base: f64,
    #[serde(default = "crate::wire::one")]
    coefficient: f64,
    points: alloc::vec::Vec<(f64, f64)>,
}

#[cfg(feature = "serde")]
impl TryFrom<Unchecked> for LevelCurve {
    type Error = MagnitudeError;

    fn try_from(raw: Unchecked) -> Result<Self, MagnitudeError> {
        Self::new(raw.base, raw.points)?.with_coefficient(raw.coefficient)
    }
}
