//! Access to a world's insides, for the crates above.
//!
//! Safe code can call all of this, so none of it lends `&mut` to a part of a world that `unsafe`
//! code trusts, such as the storage, a column or the map of caches: `mem::swap` could then move that
//! part to another world.

use alloc::vec::Vec;
use core::marker::PhantomData;

use crate::removals::Token;
use crate::storage::{Resources, Storage};
use crate::type_map::Caches;
use crate::{Commands, ComponentId, Entity, Hierarchy, Tick, World};

/// The pieces of an exclusively borrowed world that a system's parameters share out.
#[derive(Debug)]
pub struct Parts<'w> {
    /// The entities and components. Their structure is fixed for `'w`.
    pub storage: &'w Storage,
    /// The resources.
    pub resources: &'w Resources,
    /// The parents and children.
    pub hierarchy: &'w Hierarchy,
    /// The command queue, until a parameter takes it.
    pub commands: Option<Commands<'w>>,
    one_thread: PhantomData<*mut ()>,
}

/// Takes a world apart, and gives its caches beside.
#[inline]
pub fn split(world: &mut World) -> (Parts<'_>, Caches<'_>) {
    let World { storage, allocator, kinds, resources, hierarchy, queue, caches, .. } = world;
    let commands = Some(Commands { slots: &storage.slots, allocator, kinds, queue });
    (Parts { storage, resources, hierarchy, commands, one_thread: PhantomData }, Caches(caches))
}

/// A world's storage.
#[inline]
pub fn storage(world: &World) -> &Storage {
    &world.storage
}

/// The entities that lost the component `id` since `reader` last emptied this list.
///
/// # Panics
/// If the world has no such component.
#[inline]
pub fn removals<'w>(world: &'w mut World, id: ComponentId, reader: &Token) -> &'w mut Vec<Entity> {
    world.storage.column_mut(id).inbox(reader)
}

/// What the crates above keep per world. No snapshot covers it.
#[inline]
pub fn caches(world: &mut World) -> Caches<'_> {
    Caches(&mut world.caches)
}

/// Whether a flush would have nothing to do or report.
#[inline]
pub fn is_flushed(world: &World) -> bool {
    world.queue.is_empty() && world.skipped.is_empty()
}

/// What tells this world from every other.
#[inline]
pub fn identity(world: &World) -> &Token {
    &world.identity
}

/// When a snapshot last replaced this world's contents.
#[inline]
pub fn restores(world: &World) -> Tick {
    world.restores
}

/// Moves the world's tick forward, so that tests can reach ticks that would take days.
pub fn skip_ticks(world: &mut World, ticks: u32) {
    world.storage.tick = Tick::new(world.tick().get() + u64::from(ticks));
}
