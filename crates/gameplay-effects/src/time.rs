//! Time as whole nanoseconds.

use core::time::Duration;

/// A moment that the clock cannot reach.
pub(crate) const NEVER: u64 = u64::MAX;
/// The longest duration, period or cooldown: 146 years.
pub(crate) const MAX_SPAN: u64 = 1 << 62;
/// Where the clock ends, so that a span added to it stays short of [`NEVER`].
pub(crate) const MAX_CLOCK: u64 = 1 << 63;

/// Which way seconds go to whole nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Round {
    Nearest,
    /// For periods, so that three ticks of a third of a second fit into one.
    Down,
}

/// Seconds as nanoseconds up to [`MAX_SPAN`], unless they are under 1 ns or not finite.
pub(crate) fn nanos(seconds: f64, round: Round) -> Option<u64> {
    if !seconds.is_finite() || seconds < 1e-9 {
        return None;
    }
    let nearest = Duration::try_from_secs_f64(seconds).map_or(u128::MAX, |span| span.as_nanos());
    let nearest = nearest.min(MAX_SPAN.into()) as u64;
    // Dividing gives back the very `f64` that 4.35 was read as, which lies just under 4.35.
    let over = round == Round::Down && nearest as f64 / 1e9 > seconds;
    Some(nearest - u64::from(over))
}
