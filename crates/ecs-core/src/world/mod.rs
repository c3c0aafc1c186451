//! The world, which owns everything else, and its calls for single entities.
//!
//! Each call checks its handle and then goes to the [storage](crate::storage). The files beside this one
//! add the other groups of calls.

mod by_id;
mod debug;
mod layout;
mod local;
pub(crate) mod parts;
mod resources;
mod spawn;

use alloc::vec::Vec;

pub use spawn::Spawned;

use crate::blueprint::Cloners;
use crate::bundle::Flat;
use crate::entities::{Allocator, Kinds};
use crate::hierarchy::has_parent;
use crate::removals::Token;
use crate::snapshot::Digests;
use crate::storage::{Queue, Resources, Storage};
use crate::type_map::AnyMap;
use crate::{Bundle, Commands, Component, Entity, EntityError, Hierarchy, Mut, Tick};

/// Entities, their components, and resources.
///
/// Reading takes `&World` and writing `&mut World`, so there are no locks or borrow counters. To
/// hold several queries at once, see `ecs-query`.
pub struct World {
    pub(crate) storage: Storage,
    pub(crate) allocator: Allocator,
    pub(crate) kinds: Kinds,
    pub(crate) resources: Resources,
    pub(crate) hierarchy: Hierarchy,
    pub(crate) cloners: Cloners,
    pub(crate) queue: Queue,
    /// The commands that could not apply, until a flush reports them.
    pub(crate) skipped: Vec<EntityError>,
    /// The blocks and slots of the latest batch.
    batch: Vec<(usize, u64)>,
    caches: AnyMap,
    pub(crate) identity: Token,
    /// When a snapshot last replaced the world's contents.
    pub(crate) restores: Tick,
    /// What the fast hash keeps from one call to the next.
    pub(crate) digests: Digests,
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        Self {
            storage: Storage::new(),
            allocator: Allocator::default(),
            kinds: Kinds::default(),
            resources: Resources::default(),
            hierarchy: Hierarchy::new(),
            cloners: Cloners::default(),
            queue: Queue::default(),
            skipped: Vec::new(),
            batch: Vec::new(),
            caches: AnyMap::default(),
            identity: Token::default(),
            restores: Tick::ZERO,
            digests: Digests::default(),
        }
    }

    /// The number of live entities.
    pub fn len(&self) -> usize {
        self.storage.slots.len()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `entity` is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.storage.slots.contains(entity)
    }

    #[inline]
    pub(crate) fn check_alive(&self, entity: Entity) -> Result<(), EntityError> {
        if self.contains(entity) {
            Ok(())
        } else {
            Err(EntityError::Dead { entity, component: None })
        }
    }

    /// The live entities, in index order.
    pub fn entities(&self) -> impl Iterator<Item = Entity> + '_ {
        let slots = &self.storage.slots;
        slots.alive().indices().map(|index| slots.entity(index))
    }

    /// Whether `entity` is alive and has a `T`.
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.contains(entity) && self.storage.get::<T>(entity.slot()).is_some()
    }

    /// The `T` of `entity`.
    ///
    /// # Errors
    /// If the entity is dead or has none.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Result<&T, EntityError> {
        self.storage.check::<T>(entity)?;
        self.storage.get(entity.slot()).ok_or_else(|| self.storage.missing::<T>(entity))
    }

    /// A write guard on the `T` of `entity`.
    ///
    /// # Errors
    /// If the entity is dead or has none, or `T` is [`Parent`](crate::Parent).
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Result<Mut<'_, T>, EntityError> {
        self.get_many_mut([entity]).map(|[guard]| guard)
    }

    /// Write guards on the `T`s of several entities at once.
    ///
    /// # Errors
    /// If one of them is dead, has none, or is listed twice, or `T` is [`Parent`](crate::Parent).
    #[inline]
    pub fn get_many_mut<T: Component, const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Result<[Mut<'_, T>; N], EntityError> {
        if has_parent::<(T,)>() {
            return Err(EntityError::ParentBorrowed);
        }
        self.storage.get_many_mut(entities)
    }

    /// Adds components. One that replaces another of its type counts as changed, not as added.
    ///
    /// # Errors
    /// If the entity is dead, two of the components are [exclusive](Self::exclusive), or a
    /// [`Parent`](crate::Parent) is dead or would close a cycle. Nothing is added then.
    ///
    /// # Panics
    /// If the bundle has one type twice.
    #[inline]
    #[track_caller]
    pub fn insert<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Result<(), EntityError> {
        B::assert_distinct();
        self.storage.check::<B>(entity)?;
        self.storage.check_rivals(entity, B::types())?;
        let mut flat = bundle.into_flat();
        self.attach(entity, &mut flat)?;
        flat.put(&mut self.storage, entity.slot());
        Ok(())
    }

    /// Adds one component, as [`insert`](Self::insert) does.
    ///
    /// # Errors
    /// If the entity is dead, or a [`Parent`](crate::Parent) is dead or would close a cycle.
    #[inline]
    pub fn insert_one<T: Component>(
        &mut self,
        entity: Entity,
        component: T,
    ) -> Result<(), EntityError> {
        self.storage.check::<T>(entity)?;
        let mut flat = (component,);
        self.attach(entity, &mut flat)?;
        self.storage.put(entity.slot(), flat.0);
        Ok(())
    }

    /// Removes components and returns them: all of them, or none.
    ///
    /// # Errors
    /// If the entity is dead or lacks one of them.
    ///
    /// # Panics
    /// If the bundle has one type twice.
    #[inline]
    #[track_caller]
    pub fn remove<B: Bundle>(&mut self, entity: Entity) -> Result<B, EntityError> {
        B::assert_distinct();
        self.storage.check::<B>(entity)?;
        B::Flat::check(&self.storage, entity)?;
        self.detach::<B>(entity);
        B::Flat::take(&mut self.storage, entity).map(B::from_flat)
    }

    /// Removes one component and returns it.
    ///
    /// # Errors
    /// If the entity is dead or has none.
    #[inline]
    pub fn remove_one<T: Component>(&mut self, entity: Entity) -> Result<T, EntityError> {
        self.storage.check::<T>(entity)?;
        self.detach::<(T,)>(entity);
        self.storage.take(entity).ok_or_else(|| self.storage.missing::<T>(entity))
    }

    /// Drops those of the components that the live `entity` has.
    #[inline]
    pub(crate) fn discard<B: Bundle>(&mut self, entity: Entity) {
        self.detach::<B>(entity);
        B::Flat::discard(&mut self.storage, entity);
    }

    /// Records changes for the next [`flush`](Self::flush).
    pub fn commands(&mut self) -> Commands<'_> {
        let Self { storage, allocator, kinds, queue, .. } = self;
        Commands { slots: &storage.slots, allocator, kinds, queue }
    }

    /// Applies the recorded commands in order, and returns why any were skipped.
    ///
    /// ```
    /// # let mut world = ecs_core::World::new();
    /// let mut commands = world.commands();
    /// let spark = commands.spawn(());
    /// commands.despawn(spark);
    /// commands.insert_one(spark, 1.5_f32);
    ///
    /// let skipped: Vec<_> = world.flush().map(|error| error.to_string()).collect();
    /// assert_eq!(skipped, ["entity 0v0 is not alive, so `f32` cannot be reached"]);
    /// ```
    #[inline]
    pub fn flush(&mut self) -> alloc::vec::Drain<'_, EntityError> {
        if !self.queue.is_empty() {
            Queue::run(self);
        }
        self.skipped.drain(..)
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}
