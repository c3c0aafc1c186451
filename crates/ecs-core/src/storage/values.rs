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
use core::panic::RefUnwindSafe;
use core::ptr::NonNull;

use super::arena::{Arena, CACHE_LINE};
use super::packed::{Chunk, Pool};
use super::shared::Shared;
use crate::grid::{BLOCK, Bits, PAGE, PAGE_BLOCKS, bit, lengthen};
use crate::prefetch::prefetch;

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
    /// Only reached through `&mut self`, and so while the whole storage is borrowed exclusively.
    pub(super) arena: Shared<Arena>,
    pool: Pool,
}

// SAFETY: the pointers are to memory that `arena` and `pool` own, and values are `Component`s,
// which are `Send`.
unsafe impl Send for Values {}
// SAFETY: no method changes anything through `&self`, and `Component`s are `Sync`.
unsafe impl Sync for Values {}

// Read-only queries hold `&Values`, which never reaches into the arena's cell.
impl RefUnwindSafe for Values {}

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
    #[inline]
    pub fn over(start: NonNull<T>) -> Self {
        Self { start, places: u64::MAX }
    }

    /// Whether each value lies at its entity's position in the block.
    #[inline]
    pub fn is_direct(self) -> bool {
        self.places == u64::MAX
    }

    /// Starts to load the value at position `at` of a direct block.
    #[inline]
    pub fn prefetch(self, at: usize) {
        if size_of::<T>() != 0 {
            prefetch(self.start.as_ptr().wrapping_add(at));
        }
    }

    /// The place of the value at position `at`.
    ///
    /// # Safety
    /// That entity has a place, and the cursor [is direct](Self::is_direct) if `DIRECT`.
    #[inline]
    pub unsafe fn at<const DIRECT: bool>(self, at: usize) -> NonNull<T> {
        let offset = if DIRECT || self.is_direct() { at } else { rank(self.places, at) };
        // SAFETY: a block's places lie side by side, in index order.
        unsafe { self.start.add(offset) }
    }
}

/// How many values of `size` bytes a page must have to be made direct.
#[inline]
pub(crate) fn values_for_a_page(size: usize) -> usize {
    match size {
        0 => 0,
        size => (PAGE - PAGE * WASTE_PER_VALUE / (size + WASTE_PER_VALUE)).clamp(32, PAGE / 2),
    }
}

/// How many members of `word` come before `index`.
#[inline]
fn rank(word: u64, index: usize) -> usize {
    (word & (bit(index) - 1)).count_ones() as usize
}

impl Values {
    /// The place of `block`'s values, valid until the column next gains or loses one.
    ///
    /// # Safety
    /// `T` is the column's type, and `word` is the block's presence word, which is not zero.
    #[inline]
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
    #[inline]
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
    #[inline]
    pub fn is_direct(&self, page: usize) -> bool {
        self.direct(page).is_some()
    }

    pub(super) fn new(item: Layout) -> Self {
        Self {
            pages: Vec::new(),
            chunks: Vec::new(),
            packed_counts: Vec::new(),
            item,
            arena: Shared::default(),
            pool: Pool::new(item),
        }
    }

    pub(super) fn item(&self) -> Layout {
        self.item
    }

    /// The size of a place and the alignment of a page. Columns that agree in these can share pages.
    pub(super) fn page_layout(&self) -> (usize, usize) {
        (self.item.size(), self.item.align().max(CACHE_LINE))
    }

    pub(super) fn grow(&mut self, pages: usize) {
        lengthen(&mut self.pages, pages, || None);
        lengthen(&mut self.packed_counts, pages, || 0);
        lengthen(&mut self.chunks, pages * PAGE_BLOCKS, Chunk::default);
    }

    #[inline]
    pub(super) fn direct(&self, page: usize) -> Option<NonNull<u8>> {
        self.pages.get(page).copied().flatten()
    }

    /// Makes a place for `index`, which the caller must then fill and add to `words`.
    ///
    /// # Safety
    /// `T` is the column's type, `words` are its presence words, and `index` is covered by them
    /// but not in them.
    #[inline]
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
    #[inline]
    pub(super) unsafe fn close(&mut self, index: usize, word: u64) {
        if !self.is_direct(index / PAGE) {
            // SAFETY: the caller's promise.
            unsafe { self.close_packed(index, word) }
        }
    }

    /// Turns `page` direct if that is worth it once `coming` more values are in the column.
    ///
    /// # Safety
    /// `words` are the column's presence words, and cover `page`.
    pub(super) unsafe fn expect(&mut self, page: usize, coming: usize, words: &[u64]) {
        let size = self.item.size();
        let count = coming.saturating_add(self.packed_counts[page].into());
        if self.is_direct(page) || !self.deserves_page(page, count) {
            return;
        }
        let item = self.item;
        let start = self.arena().take(page, item, coming.div_ceil(PAGE));
        for (block, &word) in words.iter().enumerate().skip(page * PAGE_BLOCKS).take(PAGE_BLOCKS) {
            for (rank, at) in Bits(word).enumerate() {
                // SAFETY: the chunk holds one value per bit of `word`, and the page has a place
                // for each of its entities. A column that shares the page has none of them.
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
        if self.pages.get_mut(page).and_then(Option::take).is_some() {
            self.arena().give_back(page);
        }
    }

    /// Moves every value to new memory, in which each page has the form that its values deserve now.
    ///
    /// # Safety
    /// `words` are the column's presence words. Any other column that uses `arena` has the same
    /// [layout](Self::page_layout), and never has an entity that this one has.
    pub(super) unsafe fn relocate(&mut self, words: &[u64], arena: Shared<Arena>) {
        let (item, mut new) = (self.item, Self { arena, ..Self::new(self.item) });
        new.grow(self.pages.len());
        for (page, words) in words.chunks(PAGE_BLOCKS).enumerate() {
            let count: usize = words.iter().map(|word| word.count_ones() as usize).sum();
            if count > 0 && new.deserves_page(page, count) {
                new.pages[page] = Some(new.arena().take(page, item, 1));
            } else {
                new.packed_counts[page] = count as u16;
            }
            for (block, &word) in (page * PAGE_BLOCKS..).zip(words) {
                if word != 0 && !new.is_direct(page) {
                    new.chunks[block] = new.pool.take(item, word.count_ones() as usize);
                }
                for index in Bits(word).map(|at| block * BLOCK + at) {
                    // SAFETY: both have a place for the value. Nothing drops the copy that is left.
                    unsafe {
                        let from = self.bytes_at(index, word);
                        new.bytes_at(index, word).copy_from(from, item.size());
                    }
                }
            }
        }
        *self = new;
    }

    /// Whether `page` should be direct when it has `count` values: if its empty places are cheap, or
    /// another column has paid for them already.
    fn deserves_page(&mut self, page: usize, count: usize) -> bool {
        count >= values_for_a_page(self.item.size()) || self.arena().has(page)
    }

    fn arena(&mut self) -> &mut Arena {
        // SAFETY: the columns that share it are in this storage, which is borrowed exclusively and
        // lends one column at a time.
        unsafe { &mut *self.arena.as_ptr() }
    }

    /// [`at`](Self::at), without the type.
    ///
    /// # Safety
    /// `word` is the block's presence word, and `index` is in it.
    unsafe fn bytes_at(&self, index: usize, word: u64) -> NonNull<u8> {
        let size = self.item.size();
        // SAFETY: as in `cursor`.
        unsafe {
            match self.direct(index / PAGE) {
                Some(page) => page.add(index % PAGE * size),
                None => {
                    self.pool.start(self.chunks[index / BLOCK], size).add(rank(word, index) * size)
                }
            }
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
