//! Where a column's values lie.
//!
//! Each page of entities is in one of two forms. A *direct* page has a place for every entity. In
//! a *packed* page, each block keeps only the values that exist, in index order. A page starts
//! packed and turns direct once it is full enough, so a rare or large component never pays for
//! whole pages and a common one never pays for shifting.
//!
//! This module only finds and makes room. Which values exist is told to it as the column's
//! presence words, and it never reads, writes or drops one except to move it.

#![allow(unsafe_code, reason = "it finds and moves values in raw memory")]

use alloc::alloc::Layout;
use alloc::vec::Vec;
use core::ptr::NonNull;

use super::arena::Arena;
use super::packed::{Chunk, Pool};
use crate::grid::{BLOCK, Bits, PAGE, PAGE_BLOCKS, bit, lengthen};

/// A page turns direct once its empty places cost no more than this per value.
const WASTE_PER_VALUE: usize = 512;

/// The memory of one column.
#[derive(Debug)]
pub struct Values {
    /// The start of each direct page.
    pages: Vec<Option<NonNull<u8>>>,
    /// Per block. Meaningful only if the page is packed and the block has a value.
    chunks: Vec<Chunk>,
    /// Per page, its values while it is packed.
    packed_counts: Vec<u16>,
    item: Layout,
    arena: Arena,
    pool: Pool,
}

// SAFETY: the pointers are to memory that `arena` and `pool` own, and values are `Component`s,
// which are `Send`.
unsafe impl Send for Values {}
// SAFETY: no method changes anything through `&self`, and `Component`s are `Sync`.
unsafe impl Sync for Values {}

/// The place of one block's values.
#[derive(Debug)]
pub struct Cursor<T> {
    start: NonNull<T>,
    /// The entities that have a place: all of them in a direct page.
    places: u64,
}

impl<T> Clone for Cursor<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Cursor<T> {}

impl<T> Cursor<T> {
    /// A cursor over 64 values that lie side by side.
    #[inline(always)]
    pub fn over(start: NonNull<T>) -> Self {
        Self { start, places: u64::MAX }
    }

    /// Whether each value lies at its entity's position in the block.
    #[inline(always)]
    pub fn is_direct(self) -> bool {
        self.places == u64::MAX
    }

    /// The place of the value at position `at`.
    ///
    /// # Safety
    /// That entity has a place, and the cursor [is direct](Self::is_direct) if `DIRECT`.
    #[inline(always)]
    pub unsafe fn at<const DIRECT: bool>(self, at: usize) -> NonNull<T> {
        let offset = if DIRECT || self.is_direct() { at } else { rank(self.places, at) };
        // SAFETY: a block's places lie side by side, in index order.
        unsafe { self.start.add(offset) }
    }
}

/// How many members of `word` come before `index`.
#[inline(always)]
fn rank(word: u64, index: usize) -> usize {
    (word & (bit(index) - 1)).count_ones() as usize
}

impl Values {
    /// The place of `block`'s values, valid until the column next gains or loses one.
    ///
    /// # Safety
    /// `T` is the column's type, and `word` is the block's presence word, which is not zero.
    #[inline(always)]
    pub unsafe fn cursor<T>(&self, block: usize, word: u64) -> Cursor<T> {
        // SAFETY: the tables cover every block that has a value. A direct page is `PAGE` values
        // long, and a packed block with a value has a chunk.
        unsafe {
            match *self.pages.get_unchecked(block / PAGE_BLOCKS) {
                Some(page) => Cursor::over(page.cast::<T>().add(block % PAGE_BLOCKS * BLOCK)),
                None => {
                    let start = self.pool.start(*self.chunks.get_unchecked(block), size_of::<T>());
                    Cursor { start: start.cast(), places: word }
                }
            }
        }
    }

    /// The place of the value of `index`.
    ///
    /// # Safety
    /// As for [`cursor`](Self::cursor), and `index` is in `word`.
    #[inline(always)]
    pub unsafe fn at<T>(&self, index: usize, word: u64) -> NonNull<T> {
        // SAFETY: as in `cursor`.
        unsafe {
            match *self.pages.get_unchecked(index / PAGE) {
                Some(page) => page.cast::<T>().add(index % PAGE),
                None => {
                    core::hint::cold_path();
                    self.cursor::<T>(index / BLOCK, word).at::<false>(index % BLOCK)
                }
            }
        }
    }

    /// Whether the values of `page` lie side by side, each at its entity's position.
    #[inline(always)]
    pub fn is_direct(&self, page: usize) -> bool {
        self.direct(page).is_some()
    }

    pub(super) fn new(item: Layout) -> Self {
        Self {
            pages: Vec::new(),
            chunks: Vec::new(),
            packed_counts: Vec::new(),
            item,
            arena: Arena::default(),
            pool: Pool::new(item),
        }
    }

    pub(super) fn item(&self) -> Layout {
        self.item
    }

    pub(super) fn grow(&mut self, pages: usize) {
        lengthen(&mut self.pages, pages, || None);
        lengthen(&mut self.packed_counts, pages, || 0);
        lengthen(&mut self.chunks, pages * PAGE_BLOCKS, Chunk::default);
    }

    #[inline(always)]
    pub(super) fn direct(&self, page: usize) -> Option<NonNull<u8>> {
        self.pages.get(page).copied().flatten()
    }

    /// Makes a place for `index`, which the caller must then fill and add to `words`.
    ///
    /// # Safety
    /// `T` is the column's type, `words` are its presence words, and `index` is covered by them
    /// but not in them.
    #[inline(always)]
    pub(super) unsafe fn open<T>(&mut self, index: usize, words: &[u64]) -> NonNull<T> {
        // SAFETY: a direct page is `PAGE` values long; the rest is the caller's promise.
        unsafe {
            match self.direct(index / PAGE) {
                Some(page) => page.cast::<T>().add(index % PAGE),
                None => self.open_packed(index, words).cast(),
            }
        }
    }

    /// Gives up the place of `index`, whose value has been moved out or needs no drop.
    ///
    /// # Safety
    /// `word` is the block's presence word, with `index` still in it.
    #[inline(always)]
    pub(super) unsafe fn close(&mut self, index: usize, word: u64) {
        if !self.is_direct(index / PAGE) {
            // SAFETY: the caller's promise.
            unsafe { self.close_packed(index, word) }
        }
    }

    /// Turns `page` direct if it will be full enough once `coming` more values are in the column.
    ///
    /// # Safety
    /// `words` are the column's presence words, and cover `page`.
    pub(super) unsafe fn expect(&mut self, page: usize, coming: usize, words: &[u64]) {
        let size = self.item.size();
        let enough = match size {
            0 => 0,
            _ => (PAGE - PAGE * WASTE_PER_VALUE / (size + WASTE_PER_VALUE)).clamp(32, PAGE / 2),
        };
        if self.is_direct(page) || coming.saturating_add(self.packed_counts[page].into()) < enough {
            return;
        }
        let start = self.arena.take(self.item, coming.div_ceil(PAGE));
        for (block, &word) in words.iter().enumerate().skip(page * PAGE_BLOCKS).take(PAGE_BLOCKS) {
            for (rank, at) in Bits(word).enumerate() {
                // SAFETY: the chunk holds one value per bit of `word`, and the page has a place
                // for each of its entities.
                unsafe {
                    let from = self.pool.start(self.chunks[block], size).add(rank * size);
                    let to = start.add((block % PAGE_BLOCKS * BLOCK + at) * size);
                    to.copy_from_nonoverlapping(from, size);
                }
            }
            if word != 0 {
                self.pool.give_back(self.chunks[block]);
            }
        }
        self.pages[page] = Some(start);
        self.packed_counts[page] = 0;
    }

    /// Returns the memory of `page` to the arena.
    ///
    /// # Safety
    /// The page has no value.
    pub(super) unsafe fn release(&mut self, page: usize) {
        if let Some(start) = self.pages.get_mut(page).and_then(Option::take) {
            self.arena.give_back(start);
        }
    }

    /// # Safety
    /// As for [`open`](Self::open), in a packed page.
    #[inline(never)]
    unsafe fn open_packed(&mut self, index: usize, words: &[u64]) -> NonNull<u8> {
        let (page, block, size) = (index / PAGE, index / BLOCK, self.item.size());
        // SAFETY: the caller's promise.
        unsafe { self.expect(page, 1, words) };
        if let Some(start) = self.direct(page) {
            // SAFETY: a direct page is `PAGE` values long.
            return unsafe { start.add(index % PAGE * size) };
        }
        let (len, rank) = (words[block].count_ones() as usize, rank(words[block], index));
        let old = self.chunks[block];
        if len == 0 || len == old.capacity() {
            let new = self.pool.take(self.item, len + 1);
            self.chunks[block] = new;
            if len != 0 {
                // SAFETY: the chunks are distinct, and each has room for `len` values.
                unsafe {
                    let to = self.pool.start(new, size);
                    to.copy_from_nonoverlapping(self.pool.start(old, size), len * size);
                }
                self.pool.give_back(old);
            }
        }
        self.packed_counts[page] += 1;
        // SAFETY: the chunk has room for `len + 1` values, and `rank` is at most `len`.
        unsafe {
            let place = self.pool.start(self.chunks[block], size).add(rank * size);
            place.add(size).copy_from(place, (len - rank) * size);
            place
        }
    }

    /// # Safety
    /// As for [`close`](Self::close), in a packed page.
    #[inline(never)]
    unsafe fn close_packed(&mut self, index: usize, word: u64) {
        let (chunk, size) = (self.chunks[index / BLOCK], self.item.size());
        let (len, rank) = (word.count_ones() as usize, rank(word, index));
        self.packed_counts[index / PAGE] -= 1;
        if len == 1 {
            return self.pool.give_back(chunk);
        }
        // SAFETY: the chunk holds `len` values, and `rank` is below `len`.
        unsafe {
            let place = self.pool.start(chunk, size).add(rank * size);
            place.copy_from(place.add(size), (len - rank - 1) * size);
        }
    }
}
