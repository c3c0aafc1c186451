//! Numbered slots that keep their memory, and know when each was last written to.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

use crate::keys::Stamp;

/// Items of type `T` under numbers of type `I`.
///
/// A freed item stays where it is, so that the next one in its slot can reuse what it owns. Every
/// mutable borrow stamps its slot, so `clone_from` and digests can skip the slots that are as they
/// were.
pub(crate) struct Slab<I, T> {
    items: Vec<T>,
    stamps: Vec<Stamp>,
    /// How many slots were ever handed out. Items past that are spares, left by `clone_from`.
    used: usize,
    free: Vec<u32>,
    /// What a write is stamped with now.
    pub(super) stamp: Stamp,
    index: PhantomData<I>,
}

impl<I: Copy + From<u32> + Into<u32>, T> Slab<I, T> {
    pub(crate) fn new(stamp: Stamp) -> Self {
        let (items, stamps, free) = Default::default();
        Self { items, stamps, used: 0, free, stamp, index: PhantomData }
    }

    /// A slot, with whatever it last held, or else with `blank`.
    #[inline]
    pub(crate) fn claim(&mut self, blank: impl FnOnce() -> T) -> I {
        I::from(self.free.pop().unwrap_or_else(|| {
            if self.used == self.items.len() {
                self.items.push(blank());
                self.stamps.push(self.stamp);
            }
            self.used += 1;
            self.used as u32 - 1
        }))
    }

    #[inline]
    pub(crate) fn release(&mut self, slot: I) {
        self.free.push(slot.into());
    }

    /// Every slot that was handed out, free or not.
    #[inline]
    pub(crate) fn slots(&self) -> &[T] {
        &self.items[..self.used]
    }

    pub(super) fn slots_mut(&mut self) -> &mut [T] {
        self.stamps[..self.used].fill(self.stamp);
        &mut self.items[..self.used]
    }

    /// When each of those was last written to.
    pub(super) fn stamps(&self) -> &[Stamp] {
        &self.stamps[..self.used]
    }

    /// Becomes a copy of `source`.
    pub(super) fn copy_from(&mut self, source: &Self)
    where
        T: Clone,
    {
        let common = source.used.min(self.items.len());
        let stamps = self.stamps.iter_mut().zip(&source.stamps[..common]);
        for (index, (ours, theirs)) in stamps.enumerate() {
            if ours != theirs {
                *ours = *theirs;
                self.items[index].clone_from(&source.items[index]);
            }
        }
        self.items.extend_from_slice(&source.slots()[common..]);
        self.stamps.extend_from_slice(&source.stamps()[common..]);
        self.used = source.used;
        self.free.clone_from(&source.free);
    }
}

impl<I: Into<u32>, T> Index<I> for Slab<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: I) -> &T {
        &self.items[slot.into() as usize]
    }
}

impl<I: Into<u32>, T> IndexMut<I> for Slab<I, T> {
    #[inline]
    fn index_mut(&mut self, slot: I) -> &mut T {
        let index = slot.into() as usize;
        self.stamps[index] = self.stamp;
        &mut self.items[index]
    }
}
