//! Changes that are recorded now and applied later.
//!
//! [`Commands`] writes to a world's own queue. A [`CommandBuffer`] is a queue apart from any world,
//! which is how threads record: each fills its own, and the buffers are appended in a fixed order.

use alloc::vec::Vec;
use core::fmt;
use core::mem::take;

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

/// Commands that are recorded without a world: on another thread, or to be applied much later.
///
/// ```
/// # use ecs_core::{CommandBuffer, Name, World};
/// let mut buffer = CommandBuffer::new();
/// std::thread::scope(|scope| drop(scope.spawn(|| buffer.spawn((Name::new("tree"),)))));
///
/// let mut world = World::new();
/// world.commands().append(&mut buffer);
/// world.flush();
/// assert_eq!(world.named("tree").count(), 1);
/// ```
#[derive(Default)]
#[repr(align(128))] // Threads fill neighbouring buffers, which must not share a cache line.
pub struct CommandBuffer {
    pub(crate) queue: Queue,
}

/// The methods that need only a queue, and so are the same on both types.
macro_rules! recording_methods {
    () => {
        /// Despawns an entity and its descendants.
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
                world.storage.check::<B>(entity).map(|()| world.discard::<B>(entity))
            });
        }

        /// Removes one component, if the entity has it.
        #[inline]
        pub fn remove_one<T: Component>(&mut self, entity: Entity) {
            self.try_run(move |world| {
                world.storage.check::<T>(entity).map(|()| world.discard::<(T,)>(entity))
            });
        }

        /// Runs any other change, in its turn.
        #[inline]
        pub fn run(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
            self.queue.push(command);
        }

        #[inline]
        pub(crate) fn try_run(
            &mut self,
            command: impl FnOnce(&mut World) -> Result<(), EntityError> + Send + 'static,
        ) {
            self.queue.push(move |world| {
                if let Err(error) = command(world) {
                    world.skipped.push(error);
                }
            });
        }
    };
}

impl Commands<'_> {
    /// Spawns an entity. The handle can be stored and used in later commands at once, and is alive
    /// from the flush on. A bundle with two [exclusive](World::exclusive) components, or whose
    /// [`Parent`](crate::Parent) is dead by then, is skipped and reported there.
    ///
    /// # Panics
    /// If the bundle has one type twice.
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        let index = self.allocator.take_one(self.kinds.of::<B>());
        self.try_run(move |world| world.spawn_reserved(index, bundle));
        self.slots.entity(index)
    }

    /// Moves the commands of `buffer` behind those recorded so far. The buffer keeps its memory.
    pub fn append(&mut self, buffer: &mut CommandBuffer) {
        self.queue.append(&mut buffer.queue);
    }

    recording_methods!();
}

impl CommandBuffer {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it holds no command.
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// Spawns an entity, as [`Commands::spawn`] does. It gets its handle only when the command
    /// applies, so spawn inside [`run`](Self::run) to use the handle.
    ///
    /// # Panics
    /// If the bundle has one type twice.
    #[inline]
    #[track_caller]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) {
        B::assert_distinct();
        self.try_run(move |world| {
            let index = world.allocator.take_one(world.kinds.of::<B>());
            world.spawn_reserved(index, bundle)
        });
    }

    recording_methods!();
}

/// Lends `count` empty buffers to `record`, and then appends them in order, also if it panics.
pub fn fork(commands: &mut Commands<'_>, count: usize, record: impl FnOnce(&mut [CommandBuffer])) {
    struct Fork<'q>(&'q mut Queue, Vec<CommandBuffer>);

    impl Drop for Fork<'_> {
        fn drop(&mut self) {
            // They grow together, so that commands which move to another buffer allocate nothing.
            let room = self.1.iter().map(|buffer| buffer.queue.capacity()).max().unwrap_or(0);
            for CommandBuffer { queue } in &mut self.1 {
                self.0.append(queue);
                queue.reserve_exact(room);
            }
            self.0.forks = take(&mut self.1);
        }
    }

    let mut buffers = take(&mut commands.queue.forks);
    buffers.resize_with(count.max(buffers.len()), CommandBuffer::new);
    record(&mut Fork(commands.queue, buffers).1[..count]);
}

impl fmt::Debug for Commands<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commands").field("empty", &self.queue.is_empty()).finish_non_exhaustive()
    }
}

impl fmt::Debug for CommandBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CommandBuffer").field("empty", &self.is_empty()).finish_non_exhaustive()
    }
}
