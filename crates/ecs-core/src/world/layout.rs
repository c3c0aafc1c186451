//! The calls that decide how a world stores its components, and how much memory it keeps.

use alloc::vec::Vec;

use crate::hierarchy::has_parent;
use crate::snapshot::Digests;
use crate::{Bundle, ExclusiveError, World};

/// # How components are stored
impl World {
    /// Declares that an entity has at most one of these components, as with the states of a machine.
    ///
    /// Inserting one of them then removes and drops the one that the entity has. The set shares its
    /// storage, which makes it smaller and faster than separate components. Queries, change
    /// detection, checkpoints and saves see ordinary components.
    ///
    /// ```
    /// # let mut world = ecs_core::World::new();
    /// struct Idle;
    /// struct Windup(u32);
    /// struct Channel(u32);
    ///
    /// world.exclusive::<(Idle, Windup, Channel)>()?;
    /// let mage = world.spawn((Idle,));
    /// world.insert_one(mage, Windup(12))?;
    /// assert!(world.has::<Windup>(mage) && !world.has::<Idle>(mage));
    /// assert!(world.insert(mage, (Idle, Channel(3))).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If an entity has ever had one of them, or one is in another set or is
    /// [`Parent`](crate::Parent). Declaring the same set again does nothing.
    ///
    /// # Panics
    /// If the set has one type twice.
    #[track_caller]
    pub fn exclusive<Set: Bundle>(&mut self) -> Result<(), ExclusiveError> {
        Set::assert_distinct();
        if has_parent::<Set>() {
            return Err(ExclusiveError::Parent);
        }
        self.storage.declare_exclusive(&Set::types().collect::<Vec<_>>())
    }

    /// Frees the memory that the world has kept from a time when it held more.
    ///
    /// A world reuses the room of despawned entities and never frees it by itself, so that a frame
    /// need not allocate. Call this after a peak, such as at the end of a level: it moves every
    /// value, and holds one component's values twice while it does. Handles, order, change ticks,
    /// hashes and checkpoints are not affected, but the next fast hash reads everything.
    ///
    /// For each entity of the peak, about 5 bytes stay, and 1 more for each of its components.
    pub fn shrink_to_fit(&mut self) {
        self.storage.shrink_to_fit();
        self.hierarchy.shrink_to_fit();
        self.queue.shrink_to_fit();
        self.skipped.shrink_to_fit();
        self.batch = Vec::new();
        self.digests = Digests::default();
    }
}
