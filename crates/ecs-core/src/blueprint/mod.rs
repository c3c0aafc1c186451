//! Entities whose components are chosen at run time: builders, prefabs and copies.
//!
//! A blueprint knows the types of its parts, so its entity is placed beside those that were spawned
//! with a tuple of the same types. The parts then go in one by one, through the ordinary `insert`.

mod builder;
mod copy;
mod prefab;

pub use builder::EntityBuilder;
pub(crate) use copy::Cloners;
pub use prefab::Prefab;

use crate::bundle::Named;
use crate::{Commands, Entity, EntityError, World};

/// Components that are chosen at run time: an [`EntityBuilder`], or a [`Prefab`] by value or reference.
///
/// Its parts are inserted in the order in which they were added. So a later one replaces an earlier
/// one of its type, or of its [exclusive](World::exclusive) set.
pub trait Blueprint: Sealed {}

pub trait Sealed {
    /// The types of its components, sorted.
    fn types(&self) -> &[Named];

    fn insert_into(self, world: &mut World, entity: Entity) -> Result<(), EntityError>;
}

/// # Builders and prefabs
impl World {
    /// Creates an entity from an [`EntityBuilder`] or a [`Prefab`].
    ///
    /// # Errors
    /// If [`insert`](Self::insert) refuses a part, such as a link to a dead parent. No entity is
    /// left behind.
    pub fn spawn_from(&mut self, blueprint: impl Blueprint) -> Result<Entity, EntityError> {
        let index = self.reserve(blueprint.types(), false);
        self.spawn_filled(index, |world, entity| blueprint.insert_into(world, entity))
    }

    /// Adds the parts of an [`EntityBuilder`] or a [`Prefab`] to an entity. If that is
    /// [local](Self::spawn_local), so are the prefab's children.
    ///
    /// # Errors
    /// If the entity is dead, or [`insert`](Self::insert) refuses a part. The earlier parts stay.
    pub fn insert_from(
        &mut self,
        entity: Entity,
        blueprint: impl Blueprint,
    ) -> Result<(), EntityError> {
        self.check_alive(entity)?;
        blueprint.insert_into(self, entity)
    }

    fn reserve(&mut self, types: &[Named], local: bool) -> usize {
        let (kind, Self { allocator, storage, .. }) = (self.kinds.of_sorted(types), self);
        if local { allocator.take_local(kind, &storage.slots) } else { allocator.take_one(kind) }
    }

    /// Brings a reserved slot to life and fills it. If that fails, the entity is despawned.
    fn spawn_filled(
        &mut self,
        index: usize,
        fill: impl FnOnce(&mut Self, Entity) -> Result<(), EntityError>,
    ) -> Result<Entity, EntityError> {
        self.spawn_reserved(index, ())?;
        let entity = self.storage.slots.entity(index);
        fill(self, entity).map(|()| entity).inspect_err(|_| _ = self.despawn(entity))
    }
}

impl Commands<'_> {
    /// As [`spawn`](Self::spawn), from an [`EntityBuilder`] or a [`Prefab`]. Cloning a prefab for
    /// this allocates nothing.
    pub fn spawn_from(&mut self, blueprint: impl Blueprint + Send + 'static) -> Entity {
        let index = self.allocator.take_one(self.kinds.of_sorted(blueprint.types()));
        self.try_run(move |world| {
            world
                .spawn_filled(index, |world, entity| blueprint.insert_into(world, entity))
                .map(drop)
        });
        self.slots.entity(index)
    }
}

/// Adds a type to a sorted list, unless it is there.
fn add_type(types: &mut alloc::vec::Vec<Named>, named: Named) {
    if let Err(at) = types.binary_search_by_key(&named.0, |known| known.0) {
        types.insert(at, named);
    }
}
