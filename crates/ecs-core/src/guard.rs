//! The write guard, and the bits in which it reports that it was written through.

use core::cell::Cell;
use core::fmt;
use core::ops::{Deref, DerefMut};

/// Write access to a component. It marks the component as changed only when written through.
///
/// A guard stays on the thread that made it; [`into_inner`](Self::into_inner) gives a plain
/// reference that can be sent.
pub struct Mut<'a, T: ?Sized> {
    value: &'a mut T,
    tracker: Tracker<'a>,
}

impl<'a, T: ?Sized> Mut<'a, T> {
    /// Writes `value` unless it equals the present one. Returns whether it wrote.
    #[inline]
    pub fn set_if_different(&mut self, value: T) -> bool
    where
        T: PartialEq + Sized,
    {
        let different = *self.value != value;
        if different {
            **self = value;
        }
        different
    }

    /// Marks the component as changed, as after a write through a `Mutex` inside it.
    #[inline]
    pub fn mark_changed(&mut self) {
        self.tracker.mark();
    }

    /// The value, without marking it. Change filters miss what is written here, unless
    /// [`mark_changed`](Self::mark_changed) follows. Checkpoints do not miss it.
    #[inline]
    pub fn unmarked(&mut self) -> &mut T {
        self.tracker.touch();
        self.value
    }

    /// A guard on a part of the value, as in `Mut::map(transform, |it| &mut it.position)`. Writing
    /// through it marks the whole component. What `part` itself writes is not marked.
    #[inline]
    pub fn map<U: ?Sized>(this: Self, part: impl FnOnce(&mut T) -> &mut U) -> Mut<'a, U> {
        this.tracker.touch();
        this.tracker.guard(part(this.value))
    }

    /// Marks the component as changed, and gives the reference for the guard's whole lifetime.
    #[inline]
    pub fn into_inner(self) -> &'a mut T {
        self.tracker.mark();
        self.value
    }
}

impl<T: ?Sized> Deref for Mut<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T: ?Sized> DerefMut for Mut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.tracker.mark();
        self.value
    }
}

impl<T: fmt::Debug + ?Sized> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<T: fmt::Display + ?Sized> fmt::Display for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// What the guards on one block have reported, a bit per entity.
#[derive(Debug, Default)]
pub struct Writes {
    /// The values that count as changed.
    pub marked: Cell<u64>,
    /// The values reached through [`Mut::unmarked`], which checkpoints copy but change filters miss.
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
    #[inline]
    pub fn new(writes: &'a Writes, bit: u64) -> Self {
        Self { writes, bit }
    }

    /// A guard on `value` that reports here.
    #[inline]
    pub fn guard<T: ?Sized>(self, value: &'a mut T) -> Mut<'a, T> {
        Mut { value, tracker: self }
    }

    #[inline]
    pub(crate) fn mark(self) {
        self.writes.marked.update(|marked| marked | self.bit);
    }

    #[inline]
    fn touch(self) {
        self.writes.unmarked.update(|unmarked| unmarked | self.bit);
    }
}
