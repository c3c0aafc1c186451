//! The logical clock of change detection.

/// A moment in a world's history, against which changes are measured.
///
/// It advances once per system run. At 64 bits it never wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tick(u64);

impl Tick {
    /// Before everything: every component was added since.
    pub const ZERO: Self = Self(0);

    /// The tick with this number.
    pub const fn new(tick: u64) -> Self {
        Self(tick)
    }

    /// The tick's number.
    pub const fn get(self) -> u64 {
        self.0
    }

    pub(crate) const fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
