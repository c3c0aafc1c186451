//! Summaries of any number of values, in memory of a fixed size.

use std::collections::BTreeMap;
use std::mem;

use super::Estimate;

/// The count, mean, spread and range of some values.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub(super) count: u64,
    sum: f64,
    /// The sum of the squared distances from the mean. Unlike a plain sum of squares, it keeps its
    /// digits when the values are large and close together.
    squares: f64,
    pub(super) min: f64,
    pub(super) max: f64,
}

impl Moments {
    /// One value, `count` times.
    pub(super) fn repeated(value: f64, count: u64) -> Self {
        Self { count, sum: value * count as f64, squares: 0.0, min: value, max: value }
    }

    /// The pairwise update of Chan, Golub and LeVeque.
    pub(super) fn merge(&mut self, other: Self) {
        if self.count == 0 {
            *self = other;
        } else if other.count > 0 {
            let (gap, ours, theirs) =
                (other.mean() - self.mean(), self.count as f64, other.count as f64);
            self.squares += other.squares + gap * gap * (ours * theirs / (ours + theirs));
            (self.count, self.sum) = (self.count + other.count, self.sum + other.sum);
            (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
        }
    }

    /// With as many zeros as make `count` values.
    pub(super) fn padded(mut self, count: u64) -> Self {
        self.merge(Self::repeated(0.0, count - self.count));
        self
    }

    /// The sample's standard deviation, or 0 for a single value.
    pub(super) fn deviation(&self) -> f64 {
        if self.count < 2 { 0.0 } else { (self.squares / (self.count - 1) as f64).sqrt() }
    }

    pub(super) fn estimate(&self) -> Estimate {
        Estimate { mean: self.mean(), error: self.deviation() / (self.count.max(1) as f64).sqrt() }
    }

    /// Exact where all values are the same.
    fn mean(&self) -> f64 {
        if self.min == self.max { self.min } else { self.sum / self.count as f64 }
    }
}

/// How a figure is distributed over the runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Histogram {
    /// Where the first bin starts.
    pub start: f64,
    /// The width of each bin: 1, 2 or 5 times a power of ten, and the same in every variant.
    pub width: f64,
    /// How many runs fell into each bin, of which there are at most 41.
    pub counts: Vec<u64>,
}

/// Counts in bins whose width is a power of ten. They widen as the values spread.
#[derive(Clone, Debug, Default)]
pub(super) struct Bins {
    /// The width is 10 to this power, in millionths.
    power: i32,
    /// By the bin's start, in widths.
    counts: BTreeMap<i64, u64>,
}

impl Bins {
    const MOST: i64 = 400;
    const MOST_SHOWN: i64 = 40;

    pub(super) fn add(&mut self, value: f64, count: u64) {
        if count == 0 || !value.is_finite() {
            return;
        }
        while (value / self.width()).abs() > 1e9 {
            self.widen();
        }
        // A round value belongs to the bin that starts at it, though 0.3 / 0.1 is under 3.
        *self.counts.entry((value / self.width() + 1e-6).floor() as i64).or_default() += count;
        self.fit();
    }

    pub(super) fn merge(&mut self, mut other: Self) {
        while self.power != other.power {
            if self.power < other.power { self.widen() } else { other.widen() }
        }
        other
            .counts
            .into_iter()
            .for_each(|(bin, count)| *self.counts.entry(bin).or_default() += count);
        self.fit();
    }

    /// Shows these counts in bins that suit `all`, which holds them and those to compare them with.
    pub(super) fn histogram(mut self, all: &Self) -> Option<Histogram> {
        while self.power < all.power {
            self.widen();
        }
        let span = all.range().map(|(first, last)| last - first)?;
        let group = [1, 2, 5].into_iter().find(|group| span < Self::MOST_SHOWN * group);
        let (group, (first, last)) = (group.unwrap_or(10), self.range()?);
        let (first, last) = (first.div_euclid(group), last.div_euclid(group));
        let mut counts = vec![0; (last - first + 1) as usize];
        for (bin, count) in &self.counts {
            counts[(bin.div_euclid(group) - first) as usize] += count;
        }
        let width = self.width() * group as f64;
        Some(Histogram { start: first as f64 * width, width, counts })
    }

    fn width(&self) -> f64 {
        libm::exp10((self.power - 6).into())
    }

    fn range(&self) -> Option<(i64, i64)> {
        Some((*self.counts.first_key_value()?.0, *self.counts.last_key_value()?.0))
    }

    fn fit(&mut self) {
        while self.range().is_some_and(|(first, last)| last - first >= Self::MOST) {
            self.widen();
        }
    }

    fn widen(&mut self) {
        self.power += 1;
        for (bin, count) in mem::take(&mut self.counts) {
            *self.counts.entry(bin.div_euclid(10)).or_default() += count;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_are_large_and_close_keep_their_spread() {
        let mut moments = Moments::default();
        (0..1001).for_each(|step| moments.merge(Moments::repeated(1e12 + f64::from(step), 1)));
        assert_eq!(moments.estimate().mean, 1e12 + 500.0);
        assert!((moments.deviation() - (1001.0 * 1002.0 / 12.0_f64).sqrt()).abs() < 1e-6);
    }

    #[test]
    fn bins_stay_few_and_lose_no_value_in_any_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for scale in [1e-9, 0.3, 7e3, 1e200] {
            let values: Vec<_> = (0..2000).map(|_| scale * random.f64().powi(3)).collect();
            let mut all = Bins::default();
            for chunk in values.chunks(7) {
                let mut part = Bins::default();
                chunk.iter().for_each(|&value| part.add(value, 1));
                all.merge(part);
                assert!(all.counts.len() as i64 <= Bins::MOST);
            }
            let Histogram { start, width, counts } = all.clone().histogram(&all).unwrap();
            let mut expected = vec![0; counts.len()];
            values.iter().for_each(|value| expected[((value - start) / width) as usize] += 1);
            assert!(counts == expected && counts.len() <= 41, "{scale}");
        }
    }
}
