use core::any::TypeId;

use crate::{Component, MissingResource, Tick, World};

/// # Resources
///
/// A resource is a value that belongs to the world rather than to an entity: one per type.
impl World {
    /// Stores a resource, and returns the one that it replaces.
    pub fn insert_resource<T: Component>(&mut self, resource: T) -> Option<T> {
        let (replaced, now) = (self.resources.insert(resource), self.tick());
        if let Some(ticks) = self.resources.ticks_mut(TypeId::of::<T>()) {
            ticks.mark(now);
            if replaced.is_none() {
                ticks.added.writes = now;
            }
        }
        replaced
    }

    /// Takes a resource out of the world.
    ///
    /// # Errors
    /// If there is none.
    pub fn remove_resource<T: Component>(&mut self) -> Result<T, MissingResource> {
        self.resources.remove().ok_or_else(MissingResource::of::<T>)
    }

    /// The resource of type `T`.
    ///
    /// # Errors
    /// If there is none.
    #[inline]
    pub fn resource<T: Component>(&self) -> Result<&T, MissingResource> {
        self.resources.get()
    }

    /// The resource of type `T`, mutably. This marks it as changed.
    ///
    /// # Errors
    /// If there is none.
    #[inline]
    pub fn resource_mut<T: Component>(&mut self) -> Result<&mut T, MissingResource> {
        let (resource, ticks) = self.resources.with_ticks_mut()?;
        ticks.mark(self.storage.tick);
        Ok(resource)
    }

    /// Whether the world has a resource of type `T` that was inserted or written after `tick`.
    pub fn resource_changed_since<T: Component>(&self, tick: Tick) -> bool {
        self.resources.with_ticks::<T>().is_ok_and(|(_, ticks)| ticks.changed_since(tick.into()))
    }
}
