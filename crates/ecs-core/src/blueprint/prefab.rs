use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::any::{TypeId, type_name};
use core::fmt;

use super::{Blueprint, Sealed, add_type};
use crate::bundle::Named;
use crate::{Bundle, Component, Entity, EntityError, Parent, World};

/// A template from which any number of entities are spawned, each with its own children.
///
/// Build one from values that can be cloned, or [from an entity](World::prefab). It belongs to no
/// world. Clones of it share their parts, so a variant is a clone with more added.
///
/// ```
/// # use ecs_core::{Name, Prefab, World};
/// # let mut world = World::new();
/// #[derive(Clone)]
/// struct Health(u32);
///
/// let mut orc = Prefab::new();
/// orc.add(Health(30)).add_child(Prefab::new().add(Name::new("axe")));
/// let mut chief = orc.clone();
/// chief.add(Health(300));
///
/// world.spawn_from(&orc)?;
/// let chief = world.spawn_from(&chief)?;
/// assert_eq!(world.get::<Health>(chief)?.0, 300);
/// assert_eq!(world.named("axe").count(), 2);
/// # Ok::<(), ecs_core::EntityError>(())
/// ```
#[derive(Clone)]
pub struct Prefab {
    /// The root, and then its descendants depth first. A flat list needs no recursion at any depth.
    pub(super) nodes: Arc<Vec<Node>>,
}

/// One entity of a prefab.
#[derive(Clone, Default)]
pub(super) struct Node {
    /// How far below the root it is.
    pub(super) depth: usize,
    pub(super) types: Vec<Named>,
    pub(super) parts: Vec<Arc<Insert>>,
}

type Insert = dyn Fn(&mut World, Entity) -> Result<(), EntityError> + Send + Sync;

impl Prefab {
    /// A prefab with no components.
    pub fn new() -> Self {
        Self { nodes: Arc::new(vec![Node::default()]) }
    }

    /// Adds a component, which replaces any earlier one of its type.
    pub fn add<T: Component + Clone>(&mut self, component: T) -> &mut Self {
        self.add_bundle((component,))
    }

    /// Adds each component of a bundle.
    ///
    /// # Panics
    /// If the bundle has one type twice.
    #[track_caller]
    pub fn add_bundle<B: Bundle + Clone>(&mut self, bundle: B) -> &mut Self {
        B::assert_distinct();
        let root = &mut Arc::make_mut(&mut self.nodes)[0];
        B::types().for_each(|named| add_type(&mut root.types, named));
        root.parts.push(Arc::new(move |world, entity| world.insert(entity, bundle.clone())));
        self
    }

    /// Adds a last child, as `child` is now.
    pub fn add_child(&mut self, child: &Self) -> &mut Self {
        Arc::make_mut(&mut self.nodes).extend(child.nodes.iter().map(|node| node.below(1)));
        self
    }
}

impl Node {
    /// This node, `levels` further from the root.
    pub(super) fn below(&self, levels: usize) -> Self {
        let mut node = Self { depth: self.depth + levels, ..self.clone() };
        add_type(&mut node.types, (TypeId::of::<Parent>(), type_name::<Parent>()));
        node
    }

    fn fill(&self, world: &mut World, entity: Entity) -> Result<(), EntityError> {
        self.parts.iter().try_for_each(|insert| insert(world, entity))
    }
}

impl Blueprint for &Prefab {}

impl Sealed for &Prefab {
    fn types(&self) -> &[Named] {
        &self.nodes[0].types
    }

    fn insert_into(self, world: &mut World, root: Entity) -> Result<(), EntityError> {
        self.nodes[0].fill(world, root)?;
        let mut last = root;
        for [above, node] in self.nodes.array_windows() {
            let mut path = [last].into_iter().chain(world.hierarchy().ancestors(last));
            let parent = path.nth(above.depth + 1 - node.depth).unwrap_or(root);
            drop(path);
            let index = world.allocator.take_one(world.kinds.of_sorted(&node.types));
            last = world.spawn_reserved_from(index, Child(node, parent))?;
        }
        Ok(())
    }
}

/// A descendant on its way into a world, with its parent there.
struct Child<'a>(&'a Node, Entity);

impl Blueprint for Child<'_> {}

impl Sealed for Child<'_> {
    fn types(&self) -> &[Named] {
        &self.0.types
    }

    fn insert_into(self, world: &mut World, entity: Entity) -> Result<(), EntityError> {
        self.0.fill(world, entity)?;
        world.insert_one(entity, Parent::new(self.1))
    }
}

impl Blueprint for Prefab {}

impl Sealed for Prefab {
    fn types(&self) -> &[Named] {
        &self.nodes[0].types
    }

    fn insert_into(self, world: &mut World, root: Entity) -> Result<(), EntityError> {
        (&self).insert_into(world, root)
    }
}

impl Default for Prefab {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prefab").field("entities", &self.nodes.len()).finish_non_exhaustive()
    }
}
