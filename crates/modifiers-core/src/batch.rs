//! A plain list over many bases, as one vector loop.

use crate::totals::Totals;
use crate::{Limits, PercentRule, Rounding};

/// Writes each base's final value, and returns true. Returns false if the evaluator must do it
/// instead, because there is rounding or some number may not be finite.
pub(crate) fn apply(totals: &Totals, limits: &Limits, bases: &[f64], values: &mut [f64]) -> bool {
    if limits.rounding.is_some() {
        return false;
    }
    // Each arm names its rule, so that its loop is compiled without the choice.
    let under = |rule| Totals { rule, ..*totals };
    match totals.rule {
        PercentRule::Summed => {
            bounded(limits, bases, values, |base| under(PercentRule::Summed).apply(base))
        }
        PercentRule::Compounded => {
            bounded(limits, bases, values, |base| under(PercentRule::Compounded).apply(base))
        }
        PercentRule::OfBase => {
            bounded(limits, bases, values, |base| under(PercentRule::OfBase).apply(base))
        }
    }
}

fn bounded(
    limits: &Limits,
    bases: &[f64],
    values: &mut [f64],
    channel: impl Fn(f64) -> f64,
) -> bool {
    match (limits.bound(limits.min, Rounding::Ceil), limits.bound(limits.max, Rounding::Floor)) {
        (None, None) => crate::dispatch::widest(
            #[inline(always)]
            || map(bases, values, channel, |value| value),
        ),
        (min, max) => {
            let (min, max) = (min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX));
            let clamp = |value| {
                let value = if value > max { max } else { value };
                if value < min { min } else { value }
            };
            crate::dispatch::widest(
                #[inline(always)]
                || map(bases, values, channel, clamp),
            )
        }
    }
}

/// Returns true only if every output of `channel` is finite, and so every base too.
#[inline(always)]
fn map(
    bases: &[f64],
    values: &mut [f64],
    channel: impl Fn(f64) -> f64,
    clamp: impl Fn(f64) -> f64,
) -> bool {
    const LANES: usize = 16;
    // A sum that ends finite had only finite terms, and one addition is the cheapest test there is.
    let mut sums = [0.0; LANES];
    let mut run = |bases: &[f64], values: &mut [f64]| {
        for ((base, value), sum) in bases.iter().zip(values).zip(&mut sums) {
            let output = channel(*base);
            *sum += output;
            // Adding zero turns -0 into 0.
            *value = clamp(output) + 0.0;
        }
    };
    let (base_chunks, base_rest) = bases.as_chunks::<LANES>();
    let (value_chunks, value_rest) = values.as_chunks_mut::<LANES>();
    for (bases, values) in base_chunks.iter().zip(value_chunks) {
        run(&{ *bases }, values);
    }
    run(base_rest, value_rest);
    sums.iter().all(|sum| sum.is_finite())
}
