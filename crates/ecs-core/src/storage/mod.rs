//! Component storage: a column per component type, indexed by entity.
//!
//! A value's place depends on its entity's index alone, so adding or removing a component moves no
//! other. All of the crate's raw memory is handled here, behind safe methods on [`Storage`].
//!
//! | Module | Holds |
//! |---|---|
//! | [`column`](mod@column) | one component: a bitset of who has it, its values and its history |
//! | [`values`], [`arena`], [`packed`] | where the values lie: in whole pages, or packed where they are rare |
//! | [`history`] | when each value was added and written, for change detection |
//! | [`exclusive`], [`shared`] | sets of columns that share their pages and their history |
//! | [`batch`] | spawning up to 64 entities at a time |
//! | [`mirror`] | the copy of a storage that a checkpoint keeps |
//! | [`fields`] | components that are defined at run time |
//! | [`mistakes`] | errors for a tuple that was meant as a bundle, and a reference in a filter |
//! | [`resources`], [`queue`] | the world's resources, and its recorded commands |

#![allow(unsafe_code, reason = "columns hold values whose type is known only to their callers")]

mod arena;
mod batch;
mod column;
mod exclusive;
mod fields;
mod history;
mod mirror;
mod mistakes;
mod packed;
mod queue;
mod resources;
mod shared;
mod values;

use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;

pub(crate) use batch::{Batch, Places};
pub use column::Column;
pub use column::Since;
use exclusive::Sets;
pub use fields::FieldMut;
pub(crate) use mirror::{CopyValues, Mirror, Way};
pub(crate) use queue::Queue;
pub use resources::{ResourceTicks, Resources};
#[cfg(feature = "serde")]
pub(crate) use values::values_for_a_page;
pub use values::{Cursor, Values};

use crate::block_masks::BlockMasks;
use crate::entities::Slots;
use crate::grid::{BLOCK, Bits};
use crate::type_map::ComponentIds;
use crate::{Component, ComponentId, Entity, EntityError, Mut, Tick};

/// The entities of a world and their components.
///
/// Only live entities have components, and `ids` maps each type to a column of that type.
#[derive(Debug)]
pub struct Storage {
    pub(crate) slots: Slots,
    columns: Vec<Column>,
    ids: ComponentIds,
    masks: BlockMasks,
    sets: Sets,
    /// Whether any component is a tuple.
    has_tuples: bool,
    /// The tick with which writes are stamped now.
    pub(crate) tick: Tick,
    /// Stands in for the columns that do not exist. Always empty.
    vacant: Column,
}

// SAFETY: only the columns' histories are not `Sync`. Writing them through a shared reference is
// `unsafe`, and demands that it derive from `&mut World`. What is handed out from that borrow
// holds `&Column`, which cannot leave the thread, and never `&Storage`.
unsafe impl Sync for Storage {}

impl Storage {
    /// The entities.
    #[inline]
    pub fn slots(&self) -> &Slots {
        &self.slots
    }

    /// The column of `id`, or an empty one.
    #[inline]
    pub fn column(&self, id: ComponentId) -> &Column {
        self.columns.get(id.index()).unwrap_or(&self.vacant)
    }

    /// The column of an id that [`register`](Self::register) returned.
    #[inline]
    pub(crate) fn column_mut(&mut self, id: ComponentId) -> &mut Column {
        &mut self.columns[id.index()]
    }

    /// The id of `T`, or one that no column has.
    #[inline]
    pub fn id<T: Component>(&self) -> ComponentId {
        self.ids.get::<T>().unwrap_or(ComponentId::UNKNOWN)
    }

    /// The id of `T`, which gets a column if it has none.
    #[inline]
    pub(crate) fn register<T: Component>(&mut self) -> ComponentId {
        #[cold]
        fn add<T: Component>(storage: &mut Storage) -> ComponentId {
            let id = storage.push(Column::of::<T>());
            storage.ids.insert(TypeId::of::<T>(), id);
            storage.join_declared(id, TypeId::of::<T>());
            id
        }
        match self.ids.get::<T>() {
            Some(id) => id,
            None => add::<T>(self),
        }
    }

    pub(crate) fn new() -> Self {
        Self {
            slots: Slots::default(),
            columns: Vec::new(),
            ids: ComponentIds::new(),
            masks: BlockMasks::default(),
            sets: Sets::default(),
            has_tuples: false,
            tick: Tick::ZERO.next(),
            vacant: Column::of::<()>(),
        }
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = (ComponentId, &Column)> {
        (0..).map(ComponentId).zip(&self.columns)
    }

    /// The column of the type `id`, or an empty one.
    pub(crate) fn column_of(&self, id: TypeId) -> &Column {
        self.columns.iter().find(|column| column.type_id == Some(id)).unwrap_or(&self.vacant)
    }

    /// Every `T` with its entity, in index order.
    pub(crate) fn values<T: Component>(&self) -> impl Iterator<Item = (Entity, &T)> {
        let column = self.column(self.id::<T>());
        column.presence.indices().filter_map(move |index| {
            // SAFETY: as in `get`.
            Some((self.slots.entity(index), unsafe { column.find::<T>(index)?.as_ref() }))
        })
    }

    pub(crate) fn define(&mut self, name: String, fields: Vec<String>) -> ComponentId {
        self.push(Column::defined(name, fields))
    }

    /// The `T` at `index`.
    #[inline]
    pub fn get<T: Component>(&self, index: usize) -> Option<&T> {
        // SAFETY: the column is that of `T`, or empty. A writer would hold the storage exclusively.
        unsafe { Some(self.column(self.id::<T>()).find::<T>(index)?.as_ref()) }
    }

    /// Guards on the `T`s of several entities.
    #[inline]
    pub(crate) fn get_many_mut<T: Component, const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Result<[Mut<'_, T>; N], EntityError> {
        let column = self.column(self.id::<T>());
        let mut places = [core::ptr::NonNull::<T>::dangling(); N];
        for (at, &entity) in entities.iter().enumerate() {
            self.check::<T>(entity)?;
            if entities[..at].contains(&entity) {
                return Err(EntityError::Repeated { entity });
            }
            // SAFETY: the column is that of `T`, or empty.
            let place = unsafe { column.find(entity.slot()) };
            places[at] = place.ok_or_else(|| self.missing::<T>(entity))?;
        }
        // SAFETY: the entities are live and distinct, so their values are too, and the storage is
        // borrowed exclusively for as long as the guards live.
        Ok(core::array::from_fn(|at| unsafe {
            column.tracker(entities[at].slot(), self.tick).guard(places[at].as_mut())
        }))
    }

    #[inline]
    pub(crate) fn check<T>(&self, entity: Entity) -> Result<(), EntityError> {
        if self.slots.contains(entity) { Ok(()) } else { Err(EntityError::dead::<T>(entity)) }
    }

    /// Gives the live entity at `index` the value, and returns the one that it replaces. Any other
    /// member of its exclusive set is dropped first.
    #[inline(always)]
    pub(crate) fn put<T: Component>(&mut self, index: usize, value: T) -> Option<T> {
        let id = self.register::<T>();
        let mut column = &mut self.columns[id.index()];
        if let Some(set) = column.set {
            self.make_way(set, id, index);
            column = &mut self.columns[id.index()];
        }
        let word = column.cover(index / BLOCK);
        if word == 0 {
            self.masks.insert(index / BLOCK, id);
        }
        // SAFETY: the column is that of `T`, and no other of its set has the entity.
        unsafe { column.put(index, word, value, self.tick) }
    }

    /// Gives the live entity at `index` the defined component `id`, with every field 0.
    pub(crate) fn put_zeros(&mut self, index: usize, id: ComponentId) {
        self.masks.insert(index / BLOCK, id);
        self.columns[id.index()].put_zeros(index, self.tick);
    }

    /// Moves the `T` out of a live entity.
    #[inline]
    pub(crate) fn take<T: Component>(&mut self, entity: Entity) -> Option<T> {
        let id = self.id::<T>();
        // SAFETY: the column is that of `T`.
        unsafe { self.columns.get_mut(id.index())?.take(entity) }
    }

    /// Drops one component of a live entity. Returns whether it had it.
    pub(crate) fn discard(&mut self, entity: Entity, id: ComponentId) -> bool {
        self.columns.get_mut(id.index()).is_some_and(|column| column.discard(entity))
    }

    /// Drops every component of a live entity. If a drop panics, the rest stay with the entity.
    #[inline]
    pub(crate) fn strip(&mut self, entity: Entity) {
        let block = entity.slot() / BLOCK;
        for word in 0..self.masks.stride() {
            for at in Bits(self.masks.word(block, word)) {
                let id = ComponentId((word * 64 + at) as u32);
                let column = &mut self.columns[id.index()];
                if !column.discard(entity) && column.presence.word(block) == 0 {
                    self.masks.remove(block, id);
                }
            }
        }
    }

    /// The components of the entity at `index`, rising.
    pub(crate) fn components(&self, index: usize) -> impl Iterator<Item = ComponentId> + '_ {
        let words =
            (0..self.masks.stride()).map(move |word| (word, self.masks.word(index / BLOCK, word)));
        words
            .flat_map(|(word, mask)| Bits(mask).map(move |at| ComponentId((word * 64 + at) as u32)))
            .filter(move |&id| self.column(id).presence.contains(index))
    }

    /// Marks a component of the entity at `index` as changed. Returns whether it has it.
    pub(crate) fn mark_changed(&mut self, index: usize, id: ComponentId) -> bool {
        let column = self.column(id);
        let present = column.presence.contains(index);
        if present {
            // SAFETY: the storage is borrowed exclusively.
            unsafe { column.tracker(index, self.tick) }.mark();
        }
        present
    }

    /// Frees what the columns hold for a page that has lost its last entity.
    #[cold]
    pub(crate) fn release(&mut self, page: usize) {
        self.columns.iter_mut().for_each(|column| column.release(page));
    }

    fn push(&mut self, column: Column) -> ComponentId {
        self.has_tuples |= column.name.starts_with('(');
        self.columns.push(column);
        self.masks.widen(self.columns.len());
        ComponentId(self.columns.len() as u32 - 1)
    }
}

/// Calls `drain`, and once more if a value's drop panics in it, so that the rest are dropped as
/// those of a `Vec` would be.
fn finish<T>(values: &mut T, drain: fn(&mut T)) {
    struct Retry<'a, T>(&'a mut T, fn(&mut T));
    impl<T> Drop for Retry<'_, T> {
        fn drop(&mut self) {
            self.1(self.0);
        }
    }
    let retry = Retry(values, drain);
    drain(retry.0);
    core::mem::forget(retry);
}
