//! Spawning and despawning. The allocator picks an index, and the storage fills or empties it.

use core::iter::FusedIterator;

use crate::bundle::Flat;
use crate::entities::Slots;
use crate::grid::{BLOCK, Bits, PAGE, REGION_BLOCKS, bit};
use crate::hierarchy::has_parent;
use crate::storage::Batch;
use crate::{Bundle, Entity, EntityError, Parent, World};

/// # Spawning and despawning
impl World {
    /// Creates an entity with a [`Bundle`] of components.
    ///
    /// Entities spawned with the same set of types become neighbours in memory, so spawn with the
    /// components that last, and insert those that come and go.
    ///
    /// A [`Parent`] that is dead is left out, and the next [`flush`](Self::flush) reports it.
    ///
    /// # Panics
    /// If the bundle has one type twice or two that are [exclusive](Self::exclusive), or the world
    /// already holds [`Entity::LIMIT`] entities.
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        self.assert_no_rivals::<B>();
        let index = self.allocator.take_one(self.kinds.of::<B>());
        self.spawn_now(index, bundle)
    }

    /// Carries out a direct spawn, whose slot the allocator has handed out.
    #[inline]
    pub(super) fn spawn_now(&mut self, index: usize, bundle: impl Bundle) -> Entity {
        let entity = self.storage.slots.entity(index);
        if let Err(error) = self.spawn_at(entity, bundle) {
            self.skipped.push(error);
        }
        entity
    }

    /// Creates an entity per bundle, much faster than one by one, and returns their handles in
    /// order. They all exist whether or not the handles are read.
    ///
    /// # Panics
    /// As [`spawn`](Self::spawn) does.
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Spawned<'_> {
        self.assert_no_rivals::<B>();
        let kind = self.kinds.of::<B>();
        let before = self.len();
        let mut bundles = bundles.into_iter().map(B::into_flat).fuse();
        self.batch.clear();
        while let Some(first) = bundles.next() {
            let filled = if has_parent::<B>() {
                // Each link is checked and indexed before the next entity comes.
                let index = self.spawn(B::from_flat(first)).slot();
                (index / BLOCK, bit(index))
            } else {
                let Self { storage, allocator, .. } = self;
                Batch { storage, allocator, kind }.fill(first, &mut bundles)
            };
            match (filled, self.batch.last_mut()) {
                ((block, bits), Some(last)) if last.0 == block => last.1 |= bits,
                (filled, _) => self.batch.push(filled),
            }
        }
        let (slots, len) = (&self.storage.slots, self.len() - before);
        Spawned { slots, blocks: self.batch.iter(), block: 0, bits: Bits(0), len }
    }

    /// Destroys an entity and its descendants, and drops their components. If a drop panics, that
    /// entity stays alive with the components that were still to go, and so do its ancestors.
    ///
    /// # Errors
    /// If the entity is already dead.
    #[inline]
    pub fn despawn(&mut self, entity: Entity) -> Result<(), EntityError> {
        self.check_alive(entity)?;
        if self.hierarchy.is_empty() {
            self.despawn_alone(entity);
        } else {
            self.despawn_tree(entity);
        }
        Ok(())
    }

    /// Despawns every entity. Resources and recorded commands stay.
    pub fn clear(&mut self) {
        self.clear_before(self.storage.slots.alive().regions() * REGION_BLOCKS * BLOCK);
    }

    /// Despawns the entities before `end`, which is the end of a region.
    pub(crate) fn clear_before(&mut self, end: usize) {
        for region in 0..end / BLOCK / REGION_BLOCKS {
            for block in Bits(self.storage.slots.alive().occupied(region)) {
                let block = region * REGION_BLOCKS + block;
                for at in Bits(self.storage.slots.alive().word(block)) {
                    // It may have gone with an ancestor.
                    _ = self.despawn(self.storage.slots.entity(block * BLOCK + at));
                }
            }
        }
    }

    /// Brings a slot that the allocator has handed out to life. A `Parent` that is refused is left out.
    #[inline]
    fn spawn_at(&mut self, entity: Entity, bundle: impl Bundle) -> Result<(), EntityError> {
        let index = entity.slot();
        self.storage.slots.occupy(index / BLOCK, bit(index));
        let mut flat = bundle.into_flat();
        if let Err(error) = self.attach(entity, &mut flat) {
            flat.put(&mut self.storage, index);
            self.storage.take::<Parent>(entity);
            return Err(error);
        }
        flat.put(&mut self.storage, index);
        Ok(())
    }

    /// Carries out a recorded spawn. If the bundle is refused, the handle is dead from the start.
    #[inline]
    pub(crate) fn spawn_reserved<B: Bundle>(
        &mut self,
        index: usize,
        bundle: B,
    ) -> Result<(), EntityError> {
        let entity = self.storage.slots.entity(index);
        let spawned = match self.storage.check_rivals(entity, B::types()) {
            Ok(()) => self.spawn_at(entity, bundle),
            refused => self.spawn_at(entity, ()).and(refused),
        };
        spawned.inspect_err(|_| self.despawn_alone(entity))
    }

    #[inline]
    pub(super) fn assert_no_rivals<B: Bundle>(&self) {
        if let Some([a, b]) = self.storage.rivals(B::types()) {
            panic!("an entity cannot be spawned with both `{a}` and `{b}`, which are exclusive");
        }
    }

    /// Despawns a live entity that has no parent and no child.
    pub(crate) fn despawn_alone(&mut self, entity: Entity) {
        self.storage.strip(entity);
        let reusable = self.storage.slots.vacate(entity.slot());
        if self.allocator.free(entity.slot(), reusable) {
            self.storage.release(entity.slot() / PAGE);
        }
    }
}

/// The handles of a batch, from [`World::spawn_batch`].
#[derive(Clone, Debug)]
pub struct Spawned<'w> {
    slots: &'w Slots,
    blocks: core::slice::Iter<'w, (usize, u64)>,
    block: usize,
    bits: Bits,
    len: usize,
}

impl Iterator for Spawned<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        if self.bits.0 == 0 {
            (self.block, self.bits.0) = *self.blocks.next()?;
        }
        self.len -= 1;
        self.bits.next().map(|at| self.slots.entity(self.block * BLOCK + at))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl ExactSizeIterator for Spawned<'_> {}

impl FusedIterator for Spawned<'_> {}

#[cfg(test)]
mod tests {
    use crate::World;

    #[test]
    fn a_slot_whose_generation_runs_out_is_retired() {
        let mut world = World::new();
        let first = world.spawn((1u8,));
        let last = world.storage.slots.exhaust(first.slot());
        world.despawn(last).unwrap();

        let later = [world.spawn((2u8,)), world.spawn((3u8,))];
        assert_eq!(later.map(|entity| entity.index()), [1, 2]);
        assert!(!world.contains(first) && !world.contains(last));
    }
}
