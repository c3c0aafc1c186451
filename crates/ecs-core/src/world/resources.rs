use crate::{Component, MissingResource, World};

/// # Resources
///
/// A resource is a value that belongs to the world rather than to an entity: one per type.
impl World {
    /// Stores a resource, and returns the one that it replaces.
    pub fn insert_resource<T: Component>(&mut self, resource: T) -> Option<T> {
        self.resources.insert(resource)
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

    /// The resource of type `T`, mutably.
    ///
    /// # Errors
    /// If there is none.
    #[inline]
    pub fn resource_mut<T: Component>(&mut self) -> Result<&mut T, MissingResource> {
        self.resources.get_mut()
    }
}
