use core::cell::Cell;

use crate::Mut;

/// What the guards on one block have reported, a bit per entity.
#[derive(Debug, Default)]
pub struct Writes {
    /// The values that count as changed.
    pub marked: Cell<u64>,
    /// The values reached through [`Mut::unmarked`], of which only checkpoints hear.
    pub unmarked: Cell<u64>,
}

/// Where a write guard reports that it was written through: one bit of a word.
///
/// Reporting is this small so that a closure that writes is still inlined into its loop.
#[derive(Clone, Copy, Debug)]
pub struct Tracker<'a> {
    writes: &'a Writes,
    bit: u64,
}

impl<'a> Tracker<'a> {
    /// Reports by setting `bit` in `writes`.
    #[inline(always)]
    pub fn new(writes: &'a Writes, bit: u64) -> Self {
        Self { writes, bit }
    }

    /// A guard on `value` that reports here.
    #[inline(always)]
    pub fn guard<T: ?Sized>(self, value: &'a mut T) -> Mut<'a, T> {
        Mut { value, tracker: self }
    }

    #[inline(always)]
    pub(crate) fn mark(self) {
        self.writes.marked.update(|marked| marked | self.bit);
    }

    #[inline(always)]
    pub(crate) fn touch(self) {
        self.writes.unmarked.update(|unmarked| unmarked | self.bit);
    }
}
