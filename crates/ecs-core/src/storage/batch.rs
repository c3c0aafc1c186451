//! Batch spawning. It fills a block of up to 64 entities at a time: their values are written straight
//! to the columns' pages, and then each column's bitset and stamp are updated once.

#![allow(unsafe_code, reason = "it writes values straight to their pages")]

use core::ptr::NonNull;

use super::Storage;
use crate::bundle::Flat;
use crate::entities::{Allocator, Kind};
use crate::grid::{BLOCK, Bits, bit};
use crate::{Component, ComponentId, Join};

/// A bundle whose values can be written straight to direct pages.
///
/// # Safety
/// `starts` returns, for each component, the block's 64 places in a direct page of that component's
/// own column. `write` initialises one place in each, and `admit` adds exactly those columns' values.
pub unsafe trait Places: Sized {
    /// The start of one block in each of the bundle's columns.
    type Starts: Copy;

    /// Finds those starts, unless one of the columns is better left packed.
    fn starts(storage: &mut Storage, block: usize, coming: usize) -> Option<Self::Starts>;

    /// Moves the values to position `at` of the block.
    ///
    /// # Safety
    /// No column has changed since `starts`, and `at` is below 64 and has no value in any.
    unsafe fn write(self, starts: Self::Starts, at: usize);

    /// Makes the values at the positions `bits` part of their columns.
    ///
    /// # Safety
    /// They were all written with these `starts`.
    unsafe fn admit(storage: &mut Storage, starts: Self::Starts, block: usize, bits: u64);
}

macro_rules! places {
    ($($T:ident $i:tt)*) => {
        // SAFETY: all three methods go through the same types in the same order, and each start comes
        // from the column that is registered for its type.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        unsafe impl<$($T: Component),*> Places for ($($T,)*) {
            type Starts = ($((ComponentId, NonNull<$T>),)*);

            #[inline]
            fn starts(storage: &mut Storage, block: usize, coming: usize) -> Option<Self::Starts> {
                Some(($({
                    let id = storage.register::<$T>();
                    (id, storage.column_mut(id).places(block, coming)?)
                },)*))
            }

            #[inline]
            unsafe fn write(self, starts: Self::Starts, at: usize) {
                // SAFETY: each start is that of 64 places for its type, of which `at` is free.
                unsafe { $(starts.$i.1.add(at).write(self.$i);)* }
            }

            #[inline]
            unsafe fn admit(storage: &mut Storage, starts: Self::Starts, block: usize, bits: u64) {
                $(
                    storage.masks.insert(block, starts.$i.0);
                    storage.columns[starts.$i.0.index()].admit(block, bits, storage.tick);
                )*
            }
        }
    };
}

places!();
crate::__all_tuples!(places and M 12 N 13 O 14 P 15);

// SAFETY: each method asks both halves. They share no type, so neither moves the other's pages.
unsafe impl<A: Places, B: Places> Places for Join<A, B> {
    type Starts = (A::Starts, B::Starts);

    #[inline]
    fn starts(storage: &mut Storage, block: usize, coming: usize) -> Option<Self::Starts> {
        Some((A::starts(storage, block, coming)?, B::starts(storage, block, coming)?))
    }

    #[inline]
    unsafe fn write(self, starts: Self::Starts, at: usize) {
        // SAFETY: what holds for the pair holds for each half.
        unsafe { (self.0.write(starts.0, at), self.1.write(starts.1, at)) };
    }

    #[inline]
    unsafe fn admit(storage: &mut Storage, starts: Self::Starts, block: usize, bits: u64) {
        // SAFETY: as in `write`.
        unsafe {
            (A::admit(storage, starts.0, block, bits), B::admit(storage, starts.1, block, bits))
        };
    }
}

/// Entities of one kind on their way into a world.
pub(crate) struct Batch<'w> {
    pub(crate) storage: &'w mut Storage,
    pub(crate) allocator: &'w mut Allocator,
    pub(crate) kind: Kind,
}

impl Batch<'_> {
    /// Spawns `first`, and as many of `rest` as fit in its block. Returns the block and their slots.
    #[inline]
    pub(crate) fn fill<B: Flat>(
        &mut self,
        first: B,
        rest: &mut impl Iterator<Item = B>,
    ) -> (usize, u64) {
        let coming = rest.size_hint().0.saturating_add(1);
        let (block, free) = self.allocator.find(self.kind, coming);
        let at = free.trailing_zeros() as usize;
        // In either case, two of an exclusive set could be written to one place.
        assert!(self.storage.rivals(B::named()).is_none());
        assert!(
            self.storage.slots.alive().word(block) & free == 0,
            "a restore of this world has panicked; restore it again before spawning"
        );
        let Some(starts) = B::starts(self.storage, block, coming) else {
            self.occupy(block, bit(at));
            first.put(self.storage, block * BLOCK + at);
            return (block, bit(at));
        };
        let mut filling = Filling::<B> { batch: self, starts, block, written: bit(at) };
        // SAFETY: only live entities have values, and `rest` cannot reach the columns.
        unsafe { first.write(starts, at) };
        for (at, bundle) in Bits(free & !bit(at)).zip(rest) {
            // SAFETY: as above.
            unsafe { bundle.write(starts, at) };
            filling.written |= bit(at);
        }
        (block, filling.written)
    }

    fn occupy(&mut self, block: usize, bits: u64) {
        self.allocator.take(self.kind, block, bits);
        self.storage.slots.occupy(block, bits);
    }
}

/// Brings the written entities to life when dropped, so also if the user's iterator panics.
struct Filling<'a, 'w, B: Places> {
    batch: &'a mut Batch<'w>,
    starts: B::Starts,
    block: usize,
    written: u64,
}

impl<B: Places> Drop for Filling<'_, '_, B> {
    #[inline]
    fn drop(&mut self) {
        self.batch.occupy(self.block, self.written);
        // SAFETY: `written` has exactly the positions that `fill` wrote.
        unsafe { B::admit(self.batch.storage, self.starts, self.block, self.written) };
    }
}
