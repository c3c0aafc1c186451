//! Local entities: those that only this copy of a game has.
//!
//! They take their indices from a range of their own, past every shared entity. So they cannot move
//! a shared handle, and a snapshot leaves them out by stopping at [`World::shared_end`].

use crate::storage::Column;
use crate::{Bundle, Commands, Entity, World};

/// # Local entities
impl World {
    /// Creates a *local* entity: one that other peers need not have, such as a spark or a menu.
    ///
    /// Queries and commands treat it as any other, and it comes after the *shared* entities, which
    /// are all the rest. But it changes no shared entity's handle, no hash and no save, and a restore
    /// or a load leaves it alone. Its components need not be registered.
    ///
    /// ```
    /// # use ecs_core::{Checkpoint, SnapshotRegistry, World};
    /// struct Spark;
    ///
    /// let (registry, mut server, mut client) = (SnapshotRegistry::new(), World::new(), World::new());
    /// let mut checkpoint = Checkpoint::new();
    /// checkpoint.capture(&registry, &mut client, ())?;
    /// let spark = client.spawn_local((Spark,));
    /// checkpoint.restore(&registry, &mut client, ())?;
    ///
    /// assert!(client.contains(spark));
    /// assert_eq!(client.spawn(()), server.spawn(()));
    /// assert_eq!(registry.hash(&client)?, registry.hash(&server)?);
    /// # Ok::<(), ecs_core::SnapshotError>(())
    /// ```
    ///
    /// Its handle means nothing to another peer, so keep it out of shared state.
    ///
    /// The first local entity fixes the index at which they [start](Self::set_local_start), which
    /// is also the limit of the shared entities from then on.
    ///
    /// # Panics
    /// As [`spawn`](Self::spawn) does.
    pub fn spawn_local<B: Bundle>(&mut self, bundle: B) -> Entity {
        self.assert_no_rivals::<B>();
        let index = self.allocator.take_local(self.kinds.of::<B>(), &self.storage.slots);
        self.spawn_now(index, bundle)
    }

    /// Whether this is the handle of a [local](Self::spawn_local) entity, alive or not.
    pub fn is_local(&self, entity: Entity) -> bool {
        (self.allocator.local_start()..Entity::LIMIT).contains(&entity.slot())
    }

    /// Chooses the index at which [local](Self::spawn_local) entities start, and returns the one in
    /// force: a multiple of 4,096 past every slot used so far. Once a local entity has been spawned,
    /// it stays. Peers need not agree on it.
    ///
    /// The default is 2<sup>20</sup>, or twice the slots in use at the first local spawn if that is
    /// more. Raise it for a larger world, since spawning a shared entity beyond it panics. Lower it
    /// to save memory: each index before it takes 4 bytes, and about 1 more for each type of
    /// component that local entities have.
    pub fn set_local_start(&mut self, index: u32) -> u32 {
        self.allocator.set_local_start(index as usize, &self.storage.slots) as u32
    }

    /// The end of a region, with every shared entity before it and every local one after.
    #[inline]
    pub(crate) fn shared_end(&self) -> usize {
        self.allocator.shared_end()
    }

    /// The shared entities that have the component of `column`, in index order.
    pub(crate) fn shared<'w>(&'w self, column: &'w Column) -> impl Iterator<Item = Entity> + 'w {
        let indices = column.presence().indices_before(self.shared_end());
        indices.map(|index| self.storage.slots.entity(index))
    }
}

impl Commands<'_> {
    /// As [`spawn`](Self::spawn), for a [local](World::spawn_local) entity.
    ///
    /// # Panics
    /// If the bundle has one type twice.
    pub fn spawn_local<B: Bundle>(&mut self, bundle: B) -> Entity {
        let index = self.allocator.take_local(self.kinds.of::<B>(), self.slots);
        self.try_run(move |world| world.spawn_reserved(index, bundle));
        self.slots.entity(index)
    }
}
