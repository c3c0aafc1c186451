use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::{Any, TypeId, type_name};
use core::fmt;

use super::{Blueprint, Sealed, add_type};
use crate::bundle::{Flat, Named};
use crate::{Bundle, Component, Entity, EntityError, World};

/// The components of one entity, gathered at run time for [`World::spawn_from`].
///
/// It holds each component in a box. For many like entities, a [`Prefab`](super::Prefab) is faster.
///
/// ```
/// # use ecs_core::{EntityBuilder, Name, World};
/// # let (mut world, boss) = (World::new(), true);
/// struct Health(u32);
/// struct Crown;
///
/// let mut orc = EntityBuilder::new();
/// orc.add_bundle((Name::new("orc"), Health(30)));
/// if boss {
///     orc.add(Crown).add(Health(300));
/// }
/// let orc = world.spawn_from(orc)?;
/// assert_eq!(world.get::<Health>(orc)?.0, 300);
/// # Ok::<(), ecs_core::EntityError>(())
/// ```
#[derive(Default)]
pub struct EntityBuilder {
    parts: Vec<Box<dyn Part>>,
    types: Vec<Named>,
}

trait Part: Any + Send + Sync {
    fn insert(self: Box<Self>, world: &mut World, entity: Entity) -> Result<(), EntityError>;
}

impl<T: Component> Part for T {
    fn insert(self: Box<Self>, world: &mut World, entity: Entity) -> Result<(), EntityError> {
        world.insert_one(entity, *self)
    }
}

impl EntityBuilder {
    /// A builder with no components.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a component, in place of any other of its type.
    pub fn add<T: Component>(&mut self, component: T) -> &mut Self {
        self.parts.retain(|part| !<dyn Any>::is::<T>(&**part));
        self.parts.push(Box::new(component));
        add_type(&mut self.types, (TypeId::of::<T>(), type_name::<T>()));
        self
    }

    /// Adds each component of a bundle.
    pub fn add_bundle(&mut self, bundle: impl Bundle) -> &mut Self {
        bundle.into_flat().add_to(self);
        self
    }

    /// The `T` that was added, if any.
    pub fn get<T: Component>(&self) -> Option<&T> {
        self.parts.iter().find_map(|part| <dyn Any>::downcast_ref(&**part))
    }

    /// The `T` that was added, mutably.
    pub fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.parts.iter_mut().find_map(|part| <dyn Any>::downcast_mut(&mut **part))
    }
}

impl Blueprint for EntityBuilder {}

impl Sealed for EntityBuilder {
    fn types(&self) -> &[Named] {
        &self.types
    }

    fn insert_into(self, world: &mut World, entity: Entity) -> Result<(), EntityError> {
        self.parts.into_iter().try_for_each(|part| part.insert(world, entity))
    }
}

/// Lists the types of its components.
impl fmt::Debug for EntityBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names: Vec<_> = self.types.iter().map(|named| named.1).collect();
        names.sort_unstable();
        f.debug_tuple("EntityBuilder").field(&names).finish()
    }
}
