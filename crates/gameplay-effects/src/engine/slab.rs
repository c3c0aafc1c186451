//! Numbered slots that keep their memory.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// A freed item stays where it is, so that the next one in its slot can reuse what it owns.
pub(crate) struct Slab<T> {
    items: Vec<T>,
    /// How many slots were ever handed out. Items past that are spares, left by `clone_from`.
    used: usize,
    free: Vec<u32>,
}

impl<T> Slab<T> {
    pub(crate) const fn new() -> Self {
        Self { items: Vec::new(), used: 0, free: Vec::new() }
    }

    /// A slot, with whatever it last held, or else with `blank`.
    #[inline]
    pub(crate) fn claim(&mut self, blank: impl FnOnce() -> T) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            if self.used == self.items.len() {
                self.items.push(blank());
            }
            self.used += 1;
            self.used as u32 - 1
        })
    }

    #[inline]
    pub(crate) fn release(&mut self, slot: u32) {
        self.free.push(slot);
    }

    /// Every slot that was handed out, free or not.
    #[inline]
    pub(crate) fn slots(&self) -> &[T] {
        &self.items[..self.used]
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        &self.items[slot as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.items[slot as usize]
    }
}

impl<T: Clone> Clone for Slab<T> {
    fn clone(&self) -> Self {
        Self { items: self.slots().to_vec(), used: self.used, free: self.free.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        let (common, rest) = source.slots().split_at(source.used.min(self.items.len()));
        self.items[..common.len()].clone_from_slice(common);
        self.items.extend_from_slice(rest);
        self.used = source.used;
        self.free.clone_from(&source.free);
    }
}
