use alloc::vec::Vec;
use core::fmt;

use super::{Checkpoint, Readers, SnapshotError, SnapshotRegistry};
use crate::World;

/// The [`Checkpoint`]s of the latest few frames, each new one in the room of the oldest.
///
/// ```
/// # use ecs_core::{CheckpointRing, SnapshotRegistry, World};
/// let (registry, mut world) = (SnapshotRegistry::new(), World::new());
/// let mut ring = CheckpointRing::new(4);
/// for frame in 0..10 {
///     ring.capture(frame, &registry, &mut world, ())?;
///     world.spawn(());
/// }
/// ring.restore(7, &registry, &mut world, ())?;
/// assert_eq!(world.len(), 7);
/// assert!(ring.contains(6) && !ring.contains(5) && !ring.contains(8));
/// # Ok::<(), ecs_core::SnapshotError>(())
/// ```
pub struct CheckpointRing {
    slots: Vec<(Option<u64>, Checkpoint)>,
}

impl CheckpointRing {
    /// A ring of `capacity` checkpoints, each of which grows to the size of the world.
    ///
    /// # Panics
    /// If `capacity` is 0.
    pub fn new(capacity: usize) -> Self {
        assert!(capacity > 0, "a ring needs room for a checkpoint");
        Self { slots: (0..capacity).map(|_| (None, Checkpoint::new())).collect() }
    }

    /// Captures the present as `frame`, in place of an earlier capture of that frame or, if the
    /// ring is full, of the lowest frame. Frames need not be consecutive.
    ///
    /// # Errors
    /// As for [`Checkpoint::capture`].
    pub fn capture(
        &mut self,
        frame: u64,
        registry: &SnapshotRegistry,
        world: &mut World,
        readers: impl Readers,
    ) -> Result<(), SnapshotError> {
        let oldest = (0..self.slots.len()).min_by_key(|&at| self.slots[at].0);
        let at = self.find(frame).or(oldest).unwrap_or_default();
        self.slots[at].1.capture(registry, world, readers)?;
        self.slots[at].0 = Some(frame);
        Ok(())
    }

    /// Restores `frame`, and forgets the later frames, which have now not happened.
    ///
    /// # Errors
    /// If the ring does not hold the frame, and as for [`Checkpoint::restore`].
    pub fn restore(
        &mut self,
        frame: u64,
        registry: &SnapshotRegistry,
        world: &mut World,
        readers: impl Readers,
    ) -> Result<(), SnapshotError> {
        let at = self.find(frame).ok_or(SnapshotError::NoFrame { frame })?;
        self.slots[at].1.restore(registry, world, readers)?;
        for (held, _) in &mut self.slots {
            held.take_if(|held| *held > frame);
        }
        Ok(())
    }

    /// Whether `frame` can be restored.
    pub fn contains(&self, frame: u64) -> bool {
        self.find(frame).is_some()
    }

    /// Forgets every frame, and keeps the room. Call it before numbering frames anew.
    pub fn clear(&mut self) {
        self.slots.iter_mut().for_each(|(held, _)| *held = None);
    }

    fn find(&self, frame: u64) -> Option<usize> {
        self.slots.iter().position(|(held, _)| *held == Some(frame))
    }
}

/// Lists the frames that it holds.
impl fmt::Debug for CheckpointRing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut frames: Vec<_> = self.slots.iter().filter_map(|(held, _)| *held).collect();
        frames.sort_unstable();
        write!(f, "CheckpointRing {frames:?}")
    }
}
