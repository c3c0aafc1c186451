//! One channel's totals over many bases, as one vector loop.

use core::convert::identity;

use crate::dispatch::widest;
use crate::totals::Totals;
use crate::{Limits, PercentRule, Rounding};

/// Writes each base's final value. Returns false if some number was not finite, and the evaluator
/// must do the batch again.
pub(crate) fn apply(totals: Totals, limits: &Limits, bases: &[f64], values: &mut [f64]) -> bool {
    // Each arm names its rule, so that its loop is compiled without the choice.
    let under = move |rule, base| Totals { rule, ..totals }.apply(base);
    match totals.rule {
        PercentRule::Summed => {
            limited(limits, bases, values, move |base| under(PercentRule::Summed, base))
        }
        PercentRule::Compounded => {
            limited(limits, bases, values, move |base| under(PercentRule::Compounded, base))
        }
        PercentRule::OfBase => {
            limited(limits, bases, values, move |base| under(PercentRule::OfBase, base))
        }
    }
}

fn limited(
    limits: &Limits,
    bases: &[f64],
    values: &mut [f64],
    channel: impl Fn(f64) -> f64,
) -> bool {
    let min = limits.bound(limits.min, Rounding::Ceil).unwrap_or(f64::MIN);
    let max = limits.bound(limits.max, Rounding::Floor).unwrap_or(f64::MAX);
    let clamp = move |value| {
        let value = if value > max { max } else { value };
        if value < min { min } else { value }
    };
    match limits.rounding {
        None if *limits == Limits::NONE => map(bases, values, channel, identity),
        None => map(bases, values, channel, clamp),
        Some(way) => map(
            bases,
            values,
            #[inline(always)]
            move |base| way.apply(channel(way.apply(base))),
            clamp,
        ),
    }
}

/// Returns whether every output of `channel` is finite, and so every base too.
fn map(
    bases: &[f64],
    values: &mut [f64],
    channel: impl Fn(f64) -> f64,
    clamp: impl Fn(f64) -> f64,
) -> bool {
    widest(
        #[inline(always)]
        move || {
            // Stores that straddle cache lines are slow, so the bulk starts on a vector boundary.
            let head = values.as_ptr().align_offset(32).min(values.len());
            let (bases, values) = (bases.split_at(head), values.split_at_mut(head));
            let mut zeros = 0;
            for (bases, values) in [(bases.0, values.0), (bases.1, values.1)] {
                for (&base, value) in bases.iter().zip(values) {
                    let output = channel(base);
                    // This is 0 or -0 for a finite number, and NaN for any other.
                    zeros |= (output * 0.0).to_bits();
                    // Adding zero turns -0 into 0.
                    *value = clamp(output) + 0.0;
                }
            }
            f64::from_bits(zeros) == 0.0
        },
    )
}
