use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::any::{TypeId, type_name};
use core::borrow::Borrow;
use core::fmt;
use core::iter::once;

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
    /// What it counts as spawned with, sorted.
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

impl<P: Borrow<Prefab>> Blueprint for P {}

impl<P: Borrow<Prefab>> Sealed for P {
    fn types(&self) -> &[Named] {
        &self.borrow().nodes[0].types
    }

    fn insert_into(self, world: &mut World, root: Entity) -> Result<(), EntityError> {
        let (nodes, mut last) = (&self.borrow().nodes, root);
        nodes[0].fill(world, root)?;
        for [before, node] in nodes.array_windows() {
            let up = before.depth + 1 - node.depth;
            let parent = once(last).chain(world.hierarchy().ancestors(last)).nth(up);
            let index = world.reserve(&node.types, world.is_local(root));
            last = world.spawn_filled(index, |world, child| {
                node.fill(world, child)?;
                world.insert_one(child, Parent::new(parent.unwrap_or(root)))
            })?;
        }
        Ok(())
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
