use core::fmt;

use crate::entities::{Allocator, Kinds, Slots};
use crate::storage::Queue;
use crate::{Bundle, Component, Entity, EntityError, World};

/// Changes to a world's structure, recorded while it is being iterated.
///
/// They apply in order at [`World::flush`], which a scheduler calls after each system. A command
/// aimed at an entity that is dead by then is skipped and reported there.
pub struct Commands<'w> {
    pub(crate) slots: &'w Slots,
    pub(crate) allocator: &'w mut Allocator,
    pub(crate) kinds: &'w mut Kinds,
    pub(crate) queue: &'w mut Queue,
}

impl Commands<'_> {
    /// Spawns an entity. The handle can be stored and used in later commands at once, and is alive
    /// from the flush on. A bundle with two [exclusive](World::exclusive) components is skipped and
    /// reported there.
    ///
    /// # Panics
    /// If the bundle has one type twice.
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        let index = self.allocator.take_one(self.kinds.of::<B>());
        self.try_run(move |world| world.spawn_reserved(index, bundle));
        self.slots.entity(index)
    }

    /// Despawns an entity.
    #[inline]
    pub fn despawn(&mut self, entity: Entity) {
        self.try_run(move |world| world.despawn(entity));
    }

    /// Adds or replaces components.
    ///
    /// # Panics
    /// If the bundle has one type twice.
    #[inline]
    #[track_caller]
    pub fn insert<B: Bundle>(&mut self, entity: Entity, bundle: B) {
        B::assert_distinct();
        self.try_run(move |world| world.insert(entity, bundle));
    }

    /// Adds or replaces one component.
    #[inline]
    pub fn insert_one<T: Component>(&mut self, entity: Entity, component: T) {
        self.try_run(move |world| world.insert_one(entity, component));
    }

    /// Removes those of the components that the entity has.
    #[inline]
    pub fn remove<B: Bundle>(&mut self, entity: Entity) {
        self.try_run(move |world| {
            world.storage.check::<B>(entity).map(|()| B::discard(&mut world.storage, entity))
        });
    }

    /// Removes one component, if the entity has it.
    #[inline]
    pub fn remove_one<T: Component>(&mut self, entity: Entity) {
        self.try_run(move |world| {
            world.storage.check::<T>(entity).map(|()| drop(world.storage.take::<T>(entity)))
        });
    }

    /// Runs any other change, in its turn.
    #[inline]
    pub fn run(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
        self.queue.push(command);
    }

    #[inline(always)]
    fn try_run(
        &mut self,
        command: impl FnOnce(&mut World) -> Result<(), EntityError> + Send + 'static,
    ) {
        self.queue.push(move |world| {
            if let Err(error) = command(world) {
                world.skipped.push(error);
            }
        });
    }
}

impl fmt::Debug for Commands<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commands").field("empty", &self.queue.is_empty()).finish_non_exhaustive()
    }
}
