#![allow(unsafe_code, reason = "it stamps a column through a shared reference")]

use core::cell::Cell;

use super::Column;
use crate::grid::{BLOCK, bit};
use crate::{Mut, Tick};

/// Where a write guard reports that it was written through.
#[derive(Clone, Copy, Debug)]
pub struct Tracker<'a>(Target<'a>);

#[derive(Clone, Copy, Debug)]
enum Target<'a> {
    Flag(&'a Cell<bool>),
    Column { column: &'a Column, index: usize, now: Tick },
}

impl<'a> Tracker<'a> {
    /// Reports to a local flag. A loop folds these into one stamp per block, and the optimiser
    /// removes them altogether where the write is unconditional.
    #[inline(always)]
    pub fn flag(flag: &'a Cell<bool>) -> Self {
        Self(Target::Flag(flag))
    }

    /// Reports straight to the column, for a guard that may outlive its loop.
    ///
    /// # Safety
    /// `column` derives from a `&mut World` that lasts for `'a`.
    #[inline(always)]
    pub unsafe fn column(column: &'a Column, index: usize, now: Tick) -> Self {
        Self(Target::Column { column, index, now })
    }

    /// A guard on `value` that reports here.
    #[inline(always)]
    pub fn guard<T: ?Sized>(self, value: &'a mut T) -> Mut<'a, T> {
        Mut { value, tracker: self }
    }

    #[inline(always)]
    pub(crate) fn mark(self) {
        match self.0 {
            Target::Flag(flag) => flag.set(true),
            // SAFETY: promised to `Tracker::column`.
            Target::Column { column, index, now } => unsafe {
                column.mark(index / BLOCK, bit(index), now);
            },
        }
    }
}
