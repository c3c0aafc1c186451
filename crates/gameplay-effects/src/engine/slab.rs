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
    /// Items that a copy from a smaller slab had no place for, the next to be needed last.
    spares: Vec<T>,
    free: Vec<u32>,
    /// What a write is stamped with now.
    pub(super) stamp: Stamp,
    index: PhantomData<I>,
}

impl<I: Copy + From<u32> + Into<u32>, T> Slab<I, T> {
    pub(crate) fn new(stamp: Stamp) -> Self {
        let (items, stamps, spares, free) = Default::default();
        Self { items, stamps, spares, free, stamp, index: PhantomData }
    }

    /// A slot, with whatever it last held, or else with `blank`.
    #[inline]
    pub(crate) fn claim(&mut self, blank: impl FnOnce() -> T) -> I {
        I::from(self.free.pop().unwrap_or_else(|| {
            self.items.push(self.spares.pop().unwrap_or_else(blank));
            self.stamps.push(self.stamp);
            self.items.len() as u32 - 1
        }))
    }

    #[inline]
    pub(crate) fn release(&mut self, slot: I) {
        self.free.push(slot.into());
    }

    /// Every slot that was handed out, free or not.
    #[inline]
    pub(crate) fn slots(&self) -> &[T] {
        &self.items
    }

    pub(super) fn slots_mut(&mut self) -> &mut [T] {
        self.stamps.fill(self.stamp);
        &mut self.items
    }

    /// When each of those was last written to.
    pub(super) fn stamps(&self) -> &[Stamp] {
        &self.stamps
    }

    /// Becomes a copy of `source`.
    pub(super) fn copy_from(&mut self, source: &Self)
    where
        T: Clone,
    {
        let common = source.items.len().min(self.items.len());
        self.spares.extend(self.items.drain(common..).rev());
        self.stamps.truncate(common);
        let stamps = self.stamps.iter_mut().zip(&source.stamps[..common]);
        for (index, (ours, theirs)) in stamps.enumerate() {
            if ours != theirs {
                *ours = *theirs;
                self.items[index].clone_from(&source.items[index]);
            }
        }
        for item in &source.items[common..] {
            let spare = self.spares.pop().map(|mut spare| {
                spare.clone_from(item);
                spare
            });
            self.items.push(spare.unwrap_or_else(|| item.clone()));
        }
        self.stamps.extend_from_slice(&source.stamps[common..]);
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
