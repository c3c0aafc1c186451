//! Copies of entities. A world cannot tell which types are `Clone`, so the game registers them.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;

use super::prefab::Node;
use super::{Prefab, Sealed};
use crate::type_map::TypeMap;
use crate::{Component, ComponentId, Entity, EntityError, EntityTag, FieldId, Name, Parent, World};

/// Per registered type, what adds an entity's value of it to a prefab's node.
#[derive(Default)]
pub(crate) struct Cloners(TypeMap<Box<Cloner>>);

type Cloner = dyn Fn(&World, Entity, &mut Node) + Send + Sync;

/// # Copying entities
impl World {
    /// Lets entities that have a `T` be [cloned](Self::clone_entity). [`Name`], [`EntityTag`] and
    /// components defined at run time need no registration.
    pub fn register_clone<T: Component + Clone>(&mut self) {
        self.register_clone_with(|value: &T| Some(value.clone()));
    }

    /// Says what a copy gets for an entity's `T`: a fresh value, say, or with `None`, nothing.
    ///
    /// `copy` is called once to make a prefab, and then on that result for each entity spawned.
    pub fn register_clone_with<T: Component>(&mut self, copy: fn(&T) -> Option<T>) {
        let cloner = move |world: &Self, entity, node: &mut Node| node.copy(world, entity, copy);
        self.cloners.0.insert(TypeId::of::<T>(), Box::new(cloner));
    }

    /// Spawns a copy of an entity and its descendants, as the last child of the same parent.
    ///
    /// A handle inside a component is copied as it is, and so still names the same entity. The copy
    /// of a [local](Self::spawn_local) entity is local. A copy counts as [spawned](Self::spawn) with
    /// the types that its original was spawned with.
    ///
    /// ```
    /// # let mut world = ecs_core::World::new();
    /// #[derive(Clone)]
    /// struct Health(u32);
    ///
    /// let slime = world.spawn((Health(8),));
    /// assert!(world.clone_entity(slime).is_err());
    /// world.register_clone::<Health>();
    /// let twin = world.clone_entity(slime)?;
    /// assert_eq!(world.get::<Health>(twin)?.0, 8);
    /// # Ok::<(), ecs_core::EntityError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`prefab`](Self::prefab).
    pub fn clone_entity(&mut self, entity: Entity) -> Result<Entity, EntityError> {
        let mut prefab = self.prefab(entity)?;
        if let Some(parent) = self.hierarchy().parent(entity) {
            prefab.add(Parent::new(parent));
        }
        let index = self.reserve(prefab.types(), self.is_local(entity));
        self.spawn_filled(index, |world, copy| prefab.insert_into(world, copy))
    }

    /// A prefab of an entity and its descendants as they are now, for this world or another. That of a
    /// shared entity leaves out [local](Self::spawn_local) descendants, which other peers lack.
    ///
    /// # Errors
    /// If the entity is dead, or one of them has a component that was not
    /// [registered](Self::register_clone).
    pub fn prefab(&self, entity: Entity) -> Result<Prefab, EntityError> {
        self.check_alive(entity)?;
        let (mut nodes, mut path) = (alloc::vec![self.node(entity)?], alloc::vec![entity]);
        let alike = |&next: &Entity| self.is_local(next) == self.is_local(entity);
        for next in self.hierarchy().descendants(entity).filter(alike) {
            let parent = self.hierarchy().parent(next);
            while path.pop_if(|last| Some(*last) != parent).is_some() {}
            nodes.push(self.node(next)?.below(path.len()));
            path.push(next);
        }
        Ok(Prefab { nodes: Arc::new(nodes) })
    }

    fn node(&self, entity: Entity) -> Result<Node, EntityError> {
        // What it has now would not do: that can differ between peers, by components that snapshots
        // ignore, and then so would the copy's handle.
        let types = self.kinds.types(self.allocator.kind(entity.slot())).to_vec();
        let mut node = Node { types, ..Node::default() };
        for id in self.storage.components(entity.slot()) {
            let column = self.storage.column(id);
            match column.type_id.map(|of| (of, self.cloners.0.get(&of))) {
                None => node.copy_defined(self, entity, id),
                Some((of, _)) if of == TypeId::of::<Parent>() => {}
                Some((_, Some(cloner))) => cloner(self, entity, &mut node),
                Some((of, _)) if of == TypeId::of::<Name>() => {
                    node.copy(self, entity, |name: &Name| Some(name.clone()));
                }
                Some((of, _)) if of == TypeId::of::<EntityTag>() => {
                    node.copy(self, entity, |&tag: &EntityTag| Some(tag));
                }
                Some(_) => {
                    return Err(EntityError::NoClone { entity, component: column.name.clone() });
                }
            }
        }
        Ok(node)
    }
}

impl Node {
    fn copy<T: Component>(&mut self, world: &World, entity: Entity, copy: fn(&T) -> Option<T>) {
        let Some(kept) = world.get(entity).ok().and_then(copy) else { return };
        self.parts.push(Arc::new(move |world, entity| {
            copy(&kept).map_or(Ok(()), |value| world.insert_one(entity, value))
        }));
    }

    /// The component and its fields go by name, as in a save, since ids belong to one world.
    fn copy_defined(&mut self, world: &World, entity: Entity, component: ComponentId) {
        let name = String::from(&*world.storage.column(component).name);
        let fields: Vec<String> = world.field_names(component).map(Into::into).collect();
        let ids = (0..fields.len() as u32).map(|index| FieldId { component, index });
        let values: Vec<f64> = ids.flat_map(|id| world.field(entity, id)).collect();
        self.parts.push(Arc::new(move |world, entity| {
            let id = world.defined(&name);
            let id = id.unwrap_or_else(|| world.storage.define(name.clone(), fields.clone()));
            world.insert_defined(entity, id)?;
            for (field, &value) in fields.iter().zip(&values) {
                if let Ok(field) = world.field_id(id, field) {
                    *world.field_mut(entity, field)? = value;
                }
            }
            Ok(())
        }));
    }
}
