use core::cell::Cell;

use crate::Mut;

/// Where a write guard reports that it was written through: one bit of a word.
///
/// Reporting is this small so that a closure that writes is still inlined into its loop.
#[derive(Clone, Copy, Debug)]
pub struct Tracker<'a> {
    written: &'a Cell<u64>,
    bit: u64,
}

impl<'a> Tracker<'a> {
    /// Reports by setting `bit` in `written`.
    #[inline(always)]
    pub fn new(written: &'a Cell<u64>, bit: u64) -> Self {
        Self { written, bit }
    }

    /// A guard on `value` that reports here.
    #[inline(always)]
    pub fn guard<T: ?Sized>(self, value: &'a mut T) -> Mut<'a, T> {
        Mut { value, tracker: self }
    }

    #[inline(always)]
    pub(crate) fn mark(self) {
        self.written.set(self.written.get() | self.bit);
    }
}
