//! Finds actors for the engine, faster than a query does.
//!
//! One application asks its host for the same one or two actors many times, and `Query::get` goes
//! through the entity, its archetype, its table and its column for each. [`Lookup`] remembers where
//! the latest ones are.

#![allow(unsafe_code, reason = "it keeps pointers into the tables that a query has borrowed")]

use std::cell::{Cell, UnsafeCell};
use std::ops::{Deref, DerefMut};

use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::{ComponentId, StorageType};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParamItem;
use bevy_ecs::world::unsafe_world_cell::UnsafeWorldCell;

use crate::Actor;
use crate::access::{Recipe, Unfiltered};

type Data = (Entity, &'static mut Actor);

// What `Lookup` assumes of the component's storage.
const _: () =
    assert!(matches!(Actor::STORAGE_TYPE, StorageType::Table) && !Actor::HAS_SUMMARY_TICK);

/// A query that may write to every actor of `world`.
pub(crate) struct AllActors<'w, 's> {
    query: Query<'w, 's, Data>,
    world: UnsafeWorldCell<'w>,
    column: Option<ComponentId>,
    now: Tick,
}

// SAFETY: The state is that of another recipe of the same parameter.
unsafe impl Recipe for AllActors<'static, 'static> {
    type Param = Query<'static, 'static, Data>;
    type Item<'w, 's> = AllActors<'w, 's>;

    fn state(world: &mut World) -> QueryState<Data> {
        Unfiltered::state(world)
    }

    fn wrap<'w, 's>(
        query: SystemParamItem<'w, 's, Self::Param>,
        world: UnsafeWorldCell<'w>,
        now: Tick,
    ) -> AllActors<'w, 's> {
        AllActors { query, world, column: world.components().component_id::<Actor>(), now }
    }
}

impl<'w, 's> Deref for AllActors<'w, 's> {
    type Target = Query<'w, 's, Data>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.query
    }
}

impl DerefMut for AllActors<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.query
    }
}

/// Borrows all actors, so it alone can reach them, and no row moves while it lives.
pub(crate) struct Lookup<'a, 'w, 's> {
    all: &'a mut AllActors<'w, 's>,
    /// By the low bits of an entity's index.
    latest: [Cell<Option<Row<'a>>>; 16],
}

#[derive(Clone, Copy)]
struct Row<'a> {
    entity: Entity,
    actor: &'a UnsafeCell<Actor>,
    changed: &'a UnsafeCell<Tick>,
}

impl<'a, 'w, 's> Lookup<'a, 'w, 's> {
    #[inline]
    pub(crate) fn new(all: &'a mut AllActors<'w, 's>) -> Self {
        Self { all, latest: [const { Cell::new(None) }; _] }
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.all.query.iter().map(|(entity, _)| entity)
    }

    #[inline]
    pub(crate) fn get(&self, entity: Entity) -> Option<&Actor> {
        // SAFETY: Every write borrows `self` uniquely.
        Some(unsafe { &*self.row(entity)?.actor.get() })
    }

    /// Does not mark the actor as changed.
    #[inline]
    pub(crate) fn get_mut(&mut self, entity: Entity) -> Option<&mut Actor> {
        // SAFETY: Every other reference to an actor borrows `self`.
        Some(unsafe { &mut *self.row(entity)?.actor.get() })
    }

    #[inline]
    pub(crate) fn set_changed(&mut self, entity: Entity) {
        if let Some(row) = self.row(entity) {
            // SAFETY: The right to write a component covers its ticks, and none is borrowed.
            unsafe { *row.changed.get() = self.all.now };
        }
    }

    #[inline]
    fn row(&self, entity: Entity) -> Option<Row<'a>> {
        let latest = &self.latest[entity.index_u32() as usize % self.latest.len()];
        if latest.get().is_none_or(|row| row.entity != entity) {
            latest.set(Some(self.find(entity)?));
        }
        latest.get()
    }

    #[inline]
    fn find(&self, entity: Entity) -> Option<Row<'a>> {
        let (world, id) = (self.all.world, self.all.column?);
        let place = world.entities().get_spawned(entity).ok()?;
        // SAFETY: Only the column of `Actor` is used, to which the query has all rights.
        let table = unsafe { world.storages() }.tables.get(place.table_id)?;
        let (column, count) = (table.get_column(id)?, table.entity_count() as usize);
        // SAFETY: The column holds `Actor`s, and has as many rows as its table.
        let (actors, ticks) = unsafe {
            (column.get_data_slice::<Actor>(count), column.get_changed_ticks_slice(count))
        };
        let row = place.table_row.index();
        Some(Row { entity, actor: actors.get(row)?, changed: ticks.get(row)? })
    }
}
