//! Time as whole nanoseconds.

use core::ops::{Add, Sub};
use core::time::Duration;

/// A moment on the engine's clock, or the span between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Nanos(pub(crate) u64);

/// Which way seconds go to whole nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Round {
    Nearest,
    /// For periods, so that three ticks of a third of a second fit into one.
    Down,
}

impl Nanos {
    pub(crate) const ZERO: Self = Self(0);
    /// A moment that the clock cannot reach, and the span until then.
    pub(crate) const NEVER: Self = Self(u64::MAX);
    /// The longest duration, period or cooldown: 146 years.
    pub(crate) const MAX_SPAN: Self = Self(1 << 62);
    /// Where the clock ends, so that a span added to it stays short of [`NEVER`](Self::NEVER).
    pub(crate) const MAX_CLOCK: Self = Self(1 << 63);

    /// A span of up to [`MAX_SPAN`](Self::MAX_SPAN), unless `seconds` is under 1 ns or not finite.
    pub(crate) fn span(seconds: f64, round: Round) -> Option<Self> {
        if !seconds.is_finite() || seconds < 1e-9 {
            return None;
        }
        let nearest = Self::nearest(seconds);
        // Dividing gives back the very `f64` that 4.35 was read as, which lies just under 4.35.
        let over = round == Round::Down && nearest.seconds() > seconds;
        Some(Self(nearest.0 - u64::from(over)))
    }

    /// The span that is nearest to a positive number of seconds.
    #[inline]
    fn nearest(seconds: f64) -> Self {
        // Below 2^52 every half is an `f64`, so rounding the product can bring it onto a half but
        // never across one. Only then does it take the exact product to decide.
        let nanos = seconds * 1e9;
        let whole = (nanos + 0.5) as i64;
        if whole < 1 << 52 && (nanos - whole as f64).abs() < 0.5 {
            return Self(whole as u64);
        }
        Duration::try_from_secs_f64(seconds).map_or(Self::MAX_SPAN, Self::capped)
    }

    /// A wait that may be none at all, unless `seconds` is not finite.
    pub(crate) fn wait(seconds: f64) -> Option<Self> {
        seconds.is_finite().then(|| Self::span(seconds, Round::Nearest).unwrap_or(Self::ZERO))
    }

    pub(crate) fn capped(span: Duration) -> Self {
        Self(span.as_nanos().min(Self::MAX_SPAN.0.into()) as u64)
    }

    #[inline]
    pub(crate) fn seconds(self) -> f64 {
        self.0 as f64 / 1e9
    }

    /// This span made longer or shorter by a finite number of seconds, within 0 and the longest.
    pub(crate) fn moved_by(self, seconds: f64) -> Self {
        let by = Self::wait(seconds.abs()).unwrap_or(Self::ZERO);
        if seconds < 0.0 { self - by } else { (self + by).min(Self::MAX_SPAN) }
    }

    /// `None` for [`NEVER`](Self::NEVER).
    #[inline]
    pub(crate) fn known(self) -> Option<Self> {
        (self != Self::NEVER).then_some(self)
    }
}

/// Stops at [`Nanos::NEVER`].
impl Add for Nanos {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Stops at zero.
impl Sub for Nanos {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl From<Nanos> for Duration {
    #[inline]
    fn from(time: Nanos) -> Self {
        Self::from_nanos(time.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_round_as_a_duration_does_even_beside_a_half() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let half = ((rng.u64(..) >> rng.u32(2..64)) as f64 + 0.5) / 1e9;
            for seconds in [half.next_down(), half, half.next_up(), half * (1.0 + rng.f64())] {
                let exact = Nanos::capped(Duration::from_secs_f64(seconds));
                assert_eq!(Nanos::nearest(seconds), exact, "{seconds}");
            }
        }
    }
}
