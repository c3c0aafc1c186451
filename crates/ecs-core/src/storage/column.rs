//! A column stores one component: a bitset of the entities that have it, their values, and the
//! history of when each was added and written.
//!
//! It does not know its type, so the methods that reach a value are `unsafe`, and
//! [`Storage`](super::Storage) calls them with the type that the column was registered for.

#![allow(unsafe_code, reason = "it holds values whose type only its callers know")]

use alloc::alloc::Layout;
use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::{TypeId, type_name};
use core::mem::needs_drop;
use core::ptr::NonNull;

use super::arena::Arena;
use super::history::History;
use super::shared::Shared;
use super::values::Values;
use crate::entities::Slots;
use crate::grid::{BLOCK, PAGE, PAGE_BLOCKS, bit};
use crate::guard::{Tracker, Writes};
use crate::prefetch::prefetch;
use crate::presence::Presence;
use crate::removals::{Inboxes, Token};
use crate::stamps::Event;
use crate::{Component, Entity, EntityError, Tick};

/// The storage of one component.
///
/// `presence`, `values` and each field always cover the same pages, and `history` at least those. A
/// value is initialised exactly when its entity is in `presence`.
#[derive(Debug)]
pub struct Column {
    pub(super) presence: Presence,
    pub(super) values: Values,
    /// Written through `&self` by queries.
    pub(super) history: Shared<History>,
    /// The number of its exclusive set.
    pub(super) set: Option<usize>,
    /// The entities of any block that `history` must keep ticks for, whether or not they are in
    /// `presence`: all in an exclusive set, since another member may have them, and otherwise none.
    others: u64,
    inboxes: Inboxes,
    /// Removes and drops a value, where forgetting it would not do.
    discard: Option<unsafe fn(&mut Column, Entity)>,
    /// The `f64` columns of a component defined at run time, whose own `values` are `()`.
    pub(super) fields: Vec<(String, Values)>,
    pub(crate) name: Cow<'static, str>,
    /// `None` if defined at run time.
    pub(crate) type_id: Option<TypeId>,
}

impl Column {
    /// The entities that have the component.
    #[inline]
    pub fn presence(&self) -> &Presence {
        &self.presence
    }

    /// Where the values lie.
    #[inline]
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// At least those blocks of `region` with a value that was added (or changed) after `since`.
    #[inline]
    pub fn blocks_since(&self, event: Event, region: usize, since: Since) -> u64 {
        self.history().blocks(event, region, since) & self.presence.occupied(region)
    }

    /// Exactly those entities of `block` whose value was added (or changed) after `since`.
    #[inline(always)]
    pub fn mask_since(&self, event: Event, block: usize, since: Since) -> u64 {
        self.history().mask(event, block, self.presence.word(block), since)
    }

    /// Records that the values `bits` of `block` were written.
    ///
    /// # Safety
    /// `self` derives from a `&mut World`, so no other thread can reach the column.
    #[inline(always)]
    pub unsafe fn mark(&self, block: usize, bits: u64, now: Tick) {
        // SAFETY: only this thread can reach the stamps, and no reference to them outlives a call.
        let stamps = unsafe { &mut (*self.history.as_ptr()).writes };
        stamps.mark(Event::Changed, block, bits, self.tracked(block), now);
    }

    /// Where guards report their writes to `block`, which has a value.
    ///
    /// # Safety
    /// As for [`mark`](Self::mark), and `now` is the same for as long as the word is held.
    #[inline]
    pub unsafe fn tally(&self, block: usize, now: Tick) -> &Writes {
        // SAFETY: as in `mark`. The word lies outside the `Stamps` itself, and moves only when
        // they grow, which takes `&mut self`.
        unsafe { &mut (*self.history.as_ptr()).writes }.tally(block, self.tracked(block), now)
    }

    /// Where a guard on the value of `index` reports.
    ///
    /// # Safety
    /// As for [`tally`](Self::tally).
    #[inline]
    pub(super) unsafe fn tracker(&self, index: usize, now: Tick) -> Tracker<'_> {
        // SAFETY: the caller's promise.
        Tracker::new(unsafe { self.tally(index / BLOCK, now) }, bit(index))
    }

    /// Records that every value of `page` was written.
    ///
    /// # Safety
    /// As for [`mark`](Self::mark).
    #[inline]
    pub unsafe fn sweep(&self, page: usize, now: Tick) {
        // SAFETY: as in `mark`.
        unsafe { &mut (*self.history.as_ptr()).writes }.sweep(page, now);
    }

    /// The entities that lost the component since `reader` last emptied this list.
    pub(crate) fn inbox(&mut self, reader: &Token) -> &mut Vec<Entity> {
        self.inboxes.of(reader)
    }

    pub(super) fn of<T: Component>() -> Self {
        /// # Safety
        /// As for `Column::take`.
        unsafe fn discard<T>(column: &mut Column, entity: Entity) {
            // SAFETY: the caller's promise. The column is whole again before the drop can panic.
            drop(unsafe { column.take::<T>(entity) });
        }
        Self {
            presence: Presence::default(),
            values: Values::new(Layout::new::<T>()),
            history: Shared::default(),
            set: None,
            others: 0,
            inboxes: Inboxes::default(),
            discard: needs_drop::<T>().then_some(discard::<T>),
            fields: Vec::new(),
            name: type_name::<T>().into(),
            type_id: Some(TypeId::of::<T>()),
        }
    }

    pub(super) fn defined(name: String, fields: Vec<String>) -> Self {
        /// # Safety
        /// `entity` has the component.
        unsafe fn discard(column: &mut Column, entity: Entity) {
            let word = column.presence.word(entity.slot() / BLOCK);
            // SAFETY: the fields share the column's presence, and neither they nor `()` need a drop.
            unsafe {
                column.fields.iter_mut().for_each(|(_, field)| field.close(entity.slot(), word));
                column.forget(entity, word);
            }
        }
        let mut column = Self::of::<()>();
        let values = || Values::new(Layout::new::<f64>());
        column.fields = fields.into_iter().map(|field| (field, values())).collect();
        (column.name, column.type_id) = (name.into(), None);
        column.discard = Some(discard);
        column
    }

    /// Stamps those of `bits` that have a value as added (or changed) at `tick`, which is no earlier
    /// than any stamp of this column or its exclusive set.
    #[cfg(feature = "serde")]
    pub(crate) fn redate(&mut self, event: Event, block: usize, bits: u64, tick: Tick) {
        let (bits, tracked) = (bits & self.presence.word(block), self.tracked(block));
        if bits != 0 {
            self.history_mut().writes.mark(event, block, bits, tracked, tick);
        }
    }

    /// An empty column of the same component.
    pub(super) fn twin(&self) -> Self {
        let mut twin = Self::defined(String::new(), self.field_names().map(Into::into).collect());
        twin.values = Values::new(self.values.item());
        (twin.name, twin.type_id, twin.discard) = (self.name.clone(), self.type_id, self.discard);
        twin
    }

    /// Why `entity` has no value here.
    #[cold]
    pub(crate) fn unreachable(&self, slots: &Slots, entity: Entity) -> EntityError {
        let component = self.name.clone();
        if slots.contains(entity) {
            EntityError::Missing { entity, component }
        } else {
            EntityError::Dead { entity, component: Some(component) }
        }
    }

    /// Whether it has ever made room for a value.
    pub(super) fn was_used(&self) -> bool {
        !self.presence.words().is_empty()
    }

    /// Makes an unused column a member of the exclusive set `set`, which has this `history`.
    pub(super) fn join(&mut self, set: usize, history: Shared<History>) {
        (self.set, self.history, self.others) = (Some(set), history, u64::MAX);
    }

    /// Moves the values to memory that just fits them, with direct pages from `arena` or a new one.
    ///
    /// # Safety
    /// `arena` is that of another member of its set, whose pages have the same layout.
    pub(super) unsafe fn relocate(&mut self, arena: Option<Shared<Arena>>) {
        let words = self.presence.words();
        // SAFETY: the caller's promise, and the fields share the column's presence.
        unsafe {
            self.values.relocate(words, arena.unwrap_or_default());
            self.fields.iter_mut().for_each(|(_, field)| field.relocate(words, Shared::default()));
        }
    }

    #[inline]
    pub(super) fn history(&self) -> &History {
        // SAFETY: writers run on the one thread that can reach the column at all, and no reference
        // from here is held across a write.
        unsafe { &*self.history.as_ptr() }
    }

    #[inline]
    pub(super) fn history_mut(&mut self) -> &mut History {
        // SAFETY: the columns that share it are in this storage, which is borrowed exclusively and
        // lends one column at a time.
        unsafe { &mut *self.history.as_ptr() }
    }

    /// The entities of `block` whose ticks the history must keep.
    #[inline]
    pub(super) fn tracked(&self, block: usize) -> u64 {
        self.presence.word(block) | self.others
    }

    /// The place of the value of `index`, if it has one.
    ///
    /// # Safety
    /// `T` is the column's type.
    #[inline]
    pub(super) unsafe fn find<T>(&self, index: usize) -> Option<NonNull<T>> {
        let word = self.presence.word(index / BLOCK);
        // SAFETY: the caller's promise, and `index` is in its word.
        (word & bit(index) != 0).then(|| unsafe { self.values.at(index, word) })
    }

    /// Gives `index` the value, and returns the one that it replaces.
    ///
    /// # Safety
    /// `T` is the column's type, `word` is what [`cover`](Self::cover) gives for the block now, and no
    /// other member of its exclusive set has `index`. The fields of a defined component are in place.
    #[inline(always)]
    pub(super) unsafe fn put<T>(
        &mut self,
        index: usize,
        word: u64,
        value: T,
        now: Tick,
    ) -> Option<T> {
        let block = index / BLOCK;
        if word & bit(index) != 0 {
            let tracked = word | self.others;
            self.history_mut().writes.mark(Event::Changed, block, bit(index), tracked, now);
            // SAFETY: the value exists and is a `T`.
            return Some(unsafe { self.values.at::<T>(index, word).replace(value) });
        }
        // SAFETY: `index` is covered and has no value; it joins the presence right after.
        unsafe {
            let place = self.values.open::<T>(index, self.presence.words());
            prefetch(place.as_ptr());
            place.write(value);
        }
        self.admit(block, bit(index), now);
        None
    }

    /// Gives `index` a defined component with every field 0.
    ///
    /// # Panics
    /// If the component is a Rust type.
    pub(super) fn put_zeros(&mut self, index: usize, now: Tick) {
        assert!(self.type_id.is_none());
        let (word, words) = (self.cover(index / BLOCK), self.presence.words());
        // SAFETY: fields are `f64`s that share the column's presence, and its own values are `()`.
        unsafe {
            for (_, field) in &mut self.fields {
                let had = word & bit(index) != 0;
                (if had { field.at(index, word) } else { field.open(index, words) }).write(0.0f64);
            }
            self.put(index, word, (), now);
        }
    }

    /// The places of `block`, if its page is direct or `coming` more values justify making it so.
    pub(super) fn places<T>(&mut self, block: usize, coming: usize) -> Option<NonNull<T>> {
        let page = block / PAGE_BLOCKS;
        self.cover(block);
        if !self.values.is_direct(page) {
            // SAFETY: these are the column's words, and they cover the page.
            unsafe { self.values.expect(page, coming, self.presence.words()) };
        }
        let start = self.values.direct(page)?.cast::<T>().as_ptr();
        NonNull::new(start.wrapping_add(block * BLOCK % PAGE))
    }

    /// Takes in the entities `bits`, whose values have just been written to their places.
    #[inline(always)]
    pub(super) fn admit(&mut self, block: usize, bits: u64, now: Tick) {
        let tracked = self.tracked(block);
        self.presence.add(block, bits);
        self.history_mut().writes.mark(Event::Added, block, bits, tracked, now);
    }

    /// Moves the value of `entity` out, if it has one.
    ///
    /// # Safety
    /// `T` is the column's type, and not that of a defined component.
    #[inline]
    pub(super) unsafe fn take<T>(&mut self, entity: Entity) -> Option<T> {
        let word = self.presence.word(entity.slot() / BLOCK);
        // SAFETY: the value exists and is a `T`; the column forgets it as it is moved out.
        unsafe {
            let value = self.find::<T>(entity.slot())?.read();
            self.forget(entity, word);
            Some(value)
        }
    }

    /// Removes and drops the value of `entity`. Returns whether it had one.
    #[inline(always)]
    pub(super) fn discard(&mut self, entity: Entity) -> bool {
        let word = self.presence.word(entity.slot() / BLOCK);
        if word & bit(entity.slot()) == 0 {
            return false;
        }
        // SAFETY: the value exists. `discard` was made for this column, and is `None` only if its
        // values need no drop.
        unsafe {
            match self.discard {
                Some(discard) => discard(self, entity),
                None => self.forget(entity, word),
            }
        }
        true
    }

    /// Frees the memory of `page` if it has no value.
    pub(super) fn release(&mut self, page: usize) {
        let mut blocks = page * PAGE_BLOCKS..(page + 1) * PAGE_BLOCKS;
        if self.values.is_direct(page) && blocks.all(|block| self.presence.word(block) == 0) {
            // SAFETY: the page has no value, and the fields share the column's presence.
            unsafe {
                self.values.release(page);
                self.fields.iter_mut().for_each(|(_, field)| field.release(page));
            }
        }
    }

    /// # Safety
    /// `word` is the block's presence word and has `entity`, whose value is moved out or needs no drop.
    #[inline(always)]
    unsafe fn forget(&mut self, entity: Entity, word: u64) {
        let (index, block) = (entity.slot(), entity.slot() / BLOCK);
        // SAFETY: the caller's promise.
        unsafe { self.values.close(index, word) };
        if self.presence.remove(index) && self.set.is_none() {
            self.history_mut().writes.emptied(block);
        }
        self.inboxes.post(entity);
    }

    /// Makes the tables reach `block`, and returns its presence word.
    #[inline]
    pub(super) fn cover(&mut self, block: usize) -> u64 {
        self.presence.words().get(block).copied().unwrap_or_else(|| {
            self.grow(block / PAGE_BLOCKS + 1);
            0
        })
    }

    #[cold]
    fn grow(&mut self, pages: usize) {
        self.values.grow(pages);
        self.fields.iter_mut().for_each(|(_, field)| field.grow(pages));
        self.history_mut().writes.grow(pages * PAGE_BLOCKS);
        self.presence.grow(pages * PAGE_BLOCKS);
    }
}

impl Drop for Column {
    fn drop(&mut self) {
        if self.discard.is_none() || self.type_id.is_none() {
            return;
        }
        self.inboxes = Inboxes::default();
        super::finish(self, |column| {
            // Last first, so that a packed block shifts nothing.
            for block in (0..column.presence.words().len()).rev() {
                while let Some(at) = column.presence.word(block).checked_ilog2() {
                    column.discard(Entity::new(block * BLOCK + at as usize, 1));
                }
            }
        });
    }
}

/// How far a reader has read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Since {
    /// It has seen the writes up to this tick.
    pub writes: Tick,
    /// It has seen what restores undid up to this tick. Only a reader that was itself restored is
    /// further here than in `writes`.
    pub restores: Tick,
}

impl From<Tick> for Since {
    #[inline]
    fn from(tick: Tick) -> Self {
        Self { writes: tick, restores: tick }
    }
}
