use core::fmt;
use core::mem::take;

use super::readers::Memories;
use super::{Readers, SnapshotError, SnapshotRegistry};
use crate::entities::Allocator;
use crate::removals::Token;
use crate::storage::{Mirror, Resources, Way};
use crate::{Tick, World};

/// A moment of one world, in memory, to which it can be put back.
///
/// It holds the entities, where the next ones will go, the registered components, resources and
/// events, and what each of some [`Readers`] has yet to see. After a restore, the same inputs give
/// the same handles, order, notices and bits as if nothing had happened in between.
///
/// Keep it and capture into it again: both ways copy only the components that have changed since
/// it last met its world, into room that is already there. Resources and events are always copied.
///
/// ```
/// # use ecs_core::{Checkpoint, SnapshotRegistry, World};
/// #[derive(Clone)]
/// struct Health(u32);
///
/// let mut registry = SnapshotRegistry::new();
/// registry.component::<Health>("health")?;
/// let mut world = World::new();
/// let orc = world.spawn((Health(30),));
///
/// let mut checkpoint = Checkpoint::new();
/// checkpoint.capture(&registry, &mut world, ())?;
/// world.despawn(orc)?;
/// checkpoint.restore(&registry, &mut world, ())?;
/// assert_eq!(world.get::<Health>(orc)?.0, 30);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Checkpoint {
    /// The identities of the world and of the registry. `None` until a capture has finished.
    origin: Option<[Token; 2]>,
    storage: Mirror,
    allocator: Allocator,
    resources: Resources,
    memories: Memories,
    /// The latest restore that the readers which kept up had heard of.
    restores: Tick,
}

impl Checkpoint {
    /// A checkpoint of nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Overwrites this with the present state of `world` and `readers`.
    ///
    /// # Errors
    /// If the world holds a type that is not registered, or commands that have not applied. The
    /// checkpoint then keeps what it held.
    pub fn capture(
        &mut self,
        registry: &SnapshotRegistry,
        world: &mut World,
        mut readers: impl Readers,
    ) -> Result<(), SnapshotError> {
        if !world.queue.is_empty() {
            return Err(SnapshotError::PendingCommands);
        }
        // A reader that meets the world for the first time brings its types of event along.
        readers.visit(world, &mut |_, _| {});
        registry.check(world)?;
        // If a reader or a clone panics, half a checkpoint must not be restored.
        let origin = self.origin.take();
        self.memories.remember(world, readers);
        // Asked last, since a reader could put another world in this one's place.
        if !is_of(origin.as_ref(), registry, world) {
            *self = Self { memories: take(&mut self.memories), ..Self::new() };
        }
        self.restores = world.restores;
        self.sync(registry, world, Way::Capture);
        self.origin = Some([world.identity.clone(), registry.identity.clone()]);
        Ok(())
    }

    /// Puts `world` and `readers` back as they were captured, and drops any recorded commands. The
    /// checkpoint keeps its contents, and can be restored any number of times.
    ///
    /// Ticks go on rising. Entities spawned since are gone, and their handles will be given out
    /// again. [Local](World::spawn_local) entities stay as they are.
    ///
    /// # Errors
    /// If this was not captured from `world` with `registry`, or the world now holds a type that is
    /// not registered.
    ///
    /// # Panics
    /// If a value's `Clone` or `Drop` does. The world is then part of the way back: restore it
    /// again before using it.
    pub fn restore(
        &mut self,
        registry: &SnapshotRegistry,
        world: &mut World,
        readers: impl Readers,
    ) -> Result<(), SnapshotError> {
        if !is_of(self.origin.as_ref(), registry, world) {
            return Err(SnapshotError::Foreign);
        }
        registry.check(world)?;
        if !world.queue.is_empty() {
            // They may have reserved slots, which the storage knows nothing of.
            world.queue.clear();
            world.allocator.free_reserved_locals(&world.storage.slots);
            let end = world.allocator.local_start();
            self.storage.sync_entities(&mut world.storage, Way::Restore, end);
            world.allocator.copy_from(&self.allocator);
        }
        world.skipped.clear();
        world.restores = world.tick();
        self.sync(registry, world, Way::Restore);
        for (_, memory) in self.memories.iter_mut() {
            if memory.since.restores >= self.restores {
                memory.since.restores = world.restores;
            }
        }
        self.restores = world.restores;
        self.memories.recall(world, readers);
        Ok(())
    }

    fn sync(&mut self, registry: &SnapshotRegistry, world: &mut World, way: Way) {
        if self.storage.sync_entities(&mut world.storage, way, world.allocator.local_start()) {
            let (from, to) = way.order(&mut world.allocator, &mut self.allocator);
            to.copy_from(from);
        }
        let (end, copy_of) = (world.shared_end(), |id| *registry.components.get(&id)?);
        self.storage.sync_columns(&mut world.storage, way, end, copy_of);
        if way == Way::Restore {
            world.restore_hierarchy();
        }
        let (from, to) = way.order(&mut world.resources, &mut self.resources);
        for copy in registry.entries.values().filter_map(|entry| entry.copy_resource) {
            copy(from, to, way);
        }
        to.copy_ticks(from, world.restores);
    }
}

fn is_of(origin: Option<&[Token; 2]>, registry: &SnapshotRegistry, world: &World) -> bool {
    origin.is_some_and(|[a, b]| *a == world.identity && *b == registry.identity)
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("empty", &self.origin.is_none()).finish_non_exhaustive()
    }
}
