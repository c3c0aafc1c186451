//! Round numbers for the axes.

/// At least two round values, evenly spaced and rising, that enclose `values`.
pub(super) fn levels(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), v| (low.min(v), high.max(v)));
    // A range that comes near zero starts there.
    let low = if low > 0.0 && low < high / 3.0 { 0.0 } else { low };
    let size = low.abs().max(high.abs());
    let is_flat = high - low <= (size * 1e-9).max(1e-300);
    let step = round_step(if is_flat { (size / 10.0).max(1.0) } else { high / 4.0 - low / 4.0 });
    let room = if is_flat { 1.0 } else { 0.0 };
    let (first, last) = ((low / step).floor() - room, (high / step).ceil() + room);
    let count = ((last - first) as u32).max(1);
    (0..=count).map(|index| ((first + f64::from(index)) * step).clamp(f64::MIN, f64::MAX)).collect()
}

/// The least of 1, 2 and 5 times a power of ten that is not below `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
    steps.into_iter().find(|&step| step >= least * 0.999_999).unwrap_or(10.0 * power)
}
