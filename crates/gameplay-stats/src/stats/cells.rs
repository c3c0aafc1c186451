//! Where an actor keeps its numbers.

use alloc::boxed::Box;
use core::ops::{Index, IndexMut};

use crate::names::RawId;

/// How many cells live in the actor itself.
const INLINE: usize = 16;

/// An actor's cells. The first few need no allocation, and no pointer to follow.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct Cells {
    first: [Cell; INLINE],
    rest: Box<[Cell]>,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Cell {
    /// The handle of its stat, so that a read by handle is checked within one cache line.
    id: RawId,
    pub(crate) value: f64,
    /// For an attribute, the offset on its base, or the base itself once replaced.
    ///
    /// For a pool and its max, what each was when the pool was last changed directly. The pool's
    /// value follows from that pair and the present max, so a max that comes back restores it
    /// exactly. A max of NaN here means that the pool is yet to be filled.
    pub(crate) own: f64,
}

impl Cell {
    /// A cell with no value worked out yet.
    pub(crate) fn new(id: Option<RawId>, own: f64) -> Self {
        Self { id: id.unwrap_or(RawId::NONE), value: f64::NAN, own }
    }
}

impl Cells {
    pub(crate) fn new(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells = cells.into_iter().fuse();
        let first = core::array::from_fn(|_| cells.next().unwrap_or(Cell::new(None, 0.0)));
        Self { first, rest: cells.collect() }
    }

    /// The cell of this handle, unless it has moved since the handle was made.
    #[inline]
    pub(crate) fn guess(&self, id: RawId) -> Option<&Cell> {
        let index = usize::from(id.guess());
        let cell = self.first.get(index).or_else(|| self.rest.get(index - INLINE));
        let cell = cell.filter(|cell| cell.id.is(id));
        if cell.is_none() {
            core::hint::cold_path();
        }
        cell
    }
}

impl Clone for Cells {
    #[inline(always)]
    fn clone(&self) -> Self {
        // With what can fail done first, the inline cells are copied straight to their place.
        let rest = if self.rest.is_empty() { Box::default() } else { self.rest.clone() };
        Self { first: self.first, rest }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.first = source.first;
        self.rest.clone_from(&source.rest);
    }
}

impl Index<usize> for Cells {
    type Output = Cell;

    #[inline]
    fn index(&self, index: usize) -> &Cell {
        if index < INLINE { &self.first[index] } else { &self.rest[index - INLINE] }
    }
}

impl IndexMut<usize> for Cells {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut Cell {
        if index < INLINE { &mut self.first[index] } else { &mut self.rest[index - INLINE] }
    }
}
