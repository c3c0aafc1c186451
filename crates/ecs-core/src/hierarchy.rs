//! Parents and children.
//!
//! The [`Parent`] components are the whole state, and the only thing that snapshots hold. The
//! [`Hierarchy`] is an index of them: a linked list of children per parent. Every call that adds or
//! removes a `Parent` updates the index, and a restore or a load builds it anew.

use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;
use core::hash::Hasher;
use core::iter::successors;

use hashbrown::HashMap;

use crate::bundle::Flat;
use crate::grid::{BLOCK, Bits};
use crate::snapshot::mix;
use crate::stamps::Event;
use crate::storage::Since;
use crate::{Bundle, Entity, EntityError, StateHasher, Tick, World};

/// The order of a parent's first [local](World::spawn_local) child. Those come after the shared
/// ones, so that they move none of them.
const LOCAL: u64 = 1 << 63;

/// A component that makes its entity the last child of another.
///
/// Spawn with one or insert one to attach an entity, and remove it to detach. It cannot be borrowed
/// mutably. Despawning an entity despawns its descendants, and [`Hierarchy`] lists them.
///
/// A [local](World::spawn_local) entity can be the child of a shared one. It comes after its shared
/// siblings, and is despawned if a restore or a load takes its parent away.
///
/// ```
/// # use ecs_core::{Name, Parent, World};
/// let mut world = World::new();
/// let knight = world.spawn((Name::new("knight"),));
/// let sword = world.spawn((Name::new("sword"), Parent::new(knight)));
/// let shield = world.spawn((Name::new("shield"), Parent::new(knight)));
/// assert!(world.hierarchy().children(knight).eq([sword, shield]));
/// assert!(world.insert_one(knight, Parent::new(sword)).is_err()); // A cycle.
///
/// world.remove_one::<Parent>(shield)?;
/// world.despawn(knight)?;
/// assert!(!world.contains(sword) && world.contains(shield));
/// # Ok::<(), ecs_core::EntityError>(())
/// ```
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Parent {
    pub(crate) entity: Entity,
    /// Rises from the first sibling to the last. The world sets it when the component is added.
    pub(crate) order: u64,
}

impl Parent {
    /// A link to the parent `entity`.
    pub const fn new(entity: Entity) -> Self {
        Self { entity, order: 0 }
    }

    /// The parent.
    pub const fn get(self) -> Entity {
        self.entity
    }
}

/// Two links are equal if they name the same parent.
impl PartialEq for Parent {
    fn eq(&self, other: &Self) -> bool {
        self.entity == other.entity
    }
}

impl Eq for Parent {}

impl fmt::Debug for Parent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Parent").field(&self.entity).finish()
    }
}

/// Who is whose child, from [`World::hierarchy`] or as the system parameter `&Hierarchy`.
///
/// An entity that is dead has no parent and no children. No walk recurses or allocates.
pub struct Hierarchy {
    /// The entities that have a parent or a child.
    nodes: HashMap<Entity, Node>,
    /// How many of them have a parent.
    links: usize,
    /// The sum of the nodes' digests, for the fast hash.
    digest: u64,
    /// Where a rebuild sorts the children by their order.
    scratch: Vec<(u64, Entity, Entity)>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    parent: Option<Entity>,
    order: u64,
    previous_sibling: Option<Entity>,
    next_sibling: Option<Entity>,
    first_child: Option<Entity>,
    last_child: Option<Entity>,
}

impl Node {
    /// Covers what [`Hierarchy::hash_place`] does, for a shared child, and is 0 for anything else.
    fn digest(&self, entity: Entity) -> u64 {
        let Some(parent) = self.parent.filter(|_| self.order < LOCAL) else { return 0 };
        let place = [entity, parent, self.previous_sibling.unwrap_or(Entity::DANGLING)];
        place.iter().fold(0, |digest, entity| mix(digest ^ entity.to_bits()))
    }
}

impl Hierarchy {
    /// The parent of `entity`.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.node(entity).parent
    }

    /// The children of `entity`, in the order in which they were attached.
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> + Clone + '_ {
        successors(self.node(entity).first_child, |&child| self.node(child).next_sibling)
    }

    /// The parent of `entity`, then its parent, and so on up to the root.
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> + Clone + '_ {
        successors(self.parent(entity), |&ancestor| self.parent(ancestor))
    }

    /// Everything below `entity`, depth first: each child in order, followed by its own descendants.
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> + Clone + '_ {
        successors(self.node(entity).first_child, move |&last| {
            let mut node = self.node(last);
            if node.first_child.is_some() {
                return node.first_child;
            }
            while node.next_sibling.is_none() {
                node = self.node(node.parent.filter(|&parent| parent != entity)?);
            }
            node.next_sibling
        })
    }

    pub(crate) fn new() -> Self {
        Self { nodes: HashMap::new(), links: 0, digest: 0, scratch: Vec::new() }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
        self.scratch = Vec::new();
    }

    /// A state hash of the place of `child`: its parent, and the sibling before it. The order numbers
    /// would not do, as they depend on which siblings have come and gone.
    pub(crate) fn hash_place(&self, child: Entity) -> u64 {
        let (node, mut hasher) = (self.node(child), StateHasher::new());
        for entity in [node.parent, node.previous_sibling] {
            hasher.write_u64(entity.unwrap_or(Entity::DANGLING).to_bits());
        }
        hasher.finish()
    }

    /// A digest of the places of all shared children.
    pub(crate) fn digest(&self) -> u64 {
        self.digest
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.links == 0
    }

    fn node(&self, entity: Entity) -> Node {
        self.nodes.get(&entity).copied().unwrap_or_default()
    }

    /// Changes the node of `entity`, which is kept only while it has a parent or a child.
    fn edit(&mut self, entity: Entity, edit: impl FnOnce(&mut Node)) {
        let node = self.nodes.entry(entity).or_default();
        self.digest = self.digest.wrapping_sub(node.digest(entity));
        edit(node);
        self.digest = self.digest.wrapping_add(node.digest(entity));
        if node.parent.is_none() && node.first_child.is_none() {
            self.nodes.remove(&entity);
        }
    }

    /// Whether `entity` is `root` or lies below it.
    fn is_within(&self, entity: Entity, root: Entity) -> bool {
        // An ancestor n steps up has at least n descendants, so the shorter walk decides. That makes
        // a deep chain cheap to build from either end.
        let mut walk = self.ancestors(entity).zip(self.descendants(root));
        entity == root || walk.any(|(ancestor, _)| ancestor == root)
    }

    /// The last child of `parent` whose order is at most `order`. Only local ones can follow it.
    fn last_up_to(&self, parent: Entity, order: u64) -> Option<Entity> {
        let mut backwards =
            successors(self.node(parent).last_child, |&it| self.node(it).previous_sibling);
        backwards.find(|&child| self.node(child).order <= order)
    }

    /// Makes `child`, which has no parent, a child of `parent`, at the place of its order.
    fn link(&mut self, child: Entity, Parent { entity: parent, order }: Parent) {
        let previous = self.last_up_to(parent, order);
        let next = previous.map_or(self.node(parent).first_child, |it| self.node(it).next_sibling);
        self.edit(child, |node| {
            (node.parent, node.order) = (Some(parent), order);
            (node.previous_sibling, node.next_sibling) = (previous, next);
        });
        match previous {
            Some(previous) => self.edit(previous, |node| node.next_sibling = Some(child)),
            None => self.edit(parent, |node| node.first_child = Some(child)),
        }
        match next {
            Some(next) => self.edit(next, |node| node.previous_sibling = Some(child)),
            None => self.edit(parent, |node| node.last_child = Some(child)),
        }
        self.links += 1;
    }

    /// Takes `child` from its parent, if it has one.
    fn unlink(&mut self, child: Entity) {
        let Node { parent, previous_sibling: previous, next_sibling: next, .. } = self.node(child);
        let Some(parent) = parent else { return };
        match next {
            Some(next) => self.edit(next, |node| node.previous_sibling = previous),
            None => self.edit(parent, |node| node.last_child = previous),
        }
        match previous {
            Some(previous) => self.edit(previous, |node| node.next_sibling = next),
            None => self.edit(parent, |node| node.first_child = next),
        }
        self.edit(child, |node| node.parent = None);
        self.links -= 1;
    }
}

impl fmt::Debug for Hierarchy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hierarchy").field("children", &self.links).finish_non_exhaustive()
    }
}

/// Whether the bundle has a [`Parent`]. It is known at compile time, so other bundles pay nothing.
#[inline]
pub(crate) fn has_parent<B: Bundle>() -> bool {
    B::Flat::has(TypeId::of::<Parent>())
}

/// # Parents and children
impl World {
    /// The children, ancestors and descendants that the [`Parent`] components imply.
    pub fn hierarchy(&self) -> &Hierarchy {
        &self.hierarchy
    }

    /// If `flat` has a `Parent`, makes the live `child` the last child of that. The caller then stores
    /// `flat`. After an error nothing has changed.
    #[inline]
    pub(crate) fn attach(
        &mut self,
        child: Entity,
        flat: &mut impl Flat,
    ) -> Result<(), EntityError> {
        if let Some(parent) = flat.find::<Parent>() {
            *parent = self.link_last(child, parent.entity)?;
        }
        Ok(())
    }

    /// If `B` has a `Parent`, takes `child` from its own. The caller then removes the component.
    #[inline]
    pub(crate) fn detach<B: Bundle>(&mut self, child: Entity) {
        if has_parent::<B>() {
            self.hierarchy.unlink(child);
        }
    }

    fn link_last(&mut self, child: Entity, entity: Entity) -> Result<Parent, EntityError> {
        self.check_link(child, entity)?;
        let (is_local, hierarchy) = (self.is_local(child), &mut self.hierarchy);
        hierarchy.unlink(child);
        let last = hierarchy.last_up_to(entity, if is_local { u64::MAX } else { LOCAL - 1 });
        let order = last.map_or(0, |last| hierarchy.node(last).order + 1);
        let parent = Parent { entity, order: if is_local { order.max(LOCAL) } else { order } };
        hierarchy.link(child, parent);
        // Stored at once, so that index and component agree if the rest of a bundle panics.
        self.storage.put(child.slot(), parent);
        Ok(parent)
    }

    /// Despawns the live `root` and its descendants, each after its children.
    pub(crate) fn despawn_tree(&mut self, root: Entity) {
        let mut entity = root;
        loop {
            let node = self.hierarchy.node(entity);
            if let Some(child) = node.first_child {
                entity = child;
                continue;
            }
            // The link goes first, so that index and component agree if another's drop panics.
            if node.parent.is_some() {
                self.hierarchy.unlink(entity);
                self.storage.take::<Parent>(entity);
            }
            self.despawn_alone(entity);
            match node.parent {
                Some(parent) if entity != root => entity = parent,
                _ => return,
            }
        }
    }

    /// Brings the index up to date with the restore that has just ended, if that changed a link.
    pub(crate) fn restore_hierarchy(&mut self) {
        let column = self.storage.column(self.storage.id::<Parent>());
        let before = Tick::new(self.restores.get() - 1);
        let since = Since { writes: self.restores, restores: before };
        let changed = |region| column.blocks_since(Event::Changed, region, since) != 0;
        let presence = column.presence();
        if presence.count() != self.hierarchy.links || (0..presence.regions()).any(changed) {
            self.hierarchy.nodes.clear();
            (self.hierarchy.links, self.hierarchy.digest) = (0, 0);
            self.for_unindexed(|world, child, parent| world.hierarchy.link(child, parent));
        }
        self.despawn_local_orphans();
    }

    /// Despawns the local entities whose parents a restore has undone.
    fn despawn_local_orphans(&mut self) {
        let presence = self.storage.column(self.storage.id::<Parent>()).presence();
        let blocks = presence.blocks().skip_while(|block| block * BLOCK < self.shared_end());
        let indices =
            blocks.flat_map(|block| Bits(presence.word(block)).map(move |at| block * BLOCK + at));
        let children = indices.map(|index| self.storage.slots.entity(index));
        let orphans =
            children.filter(|&it| self.hierarchy.parent(it).is_some_and(|it| !self.contains(it)));
        orphans.collect::<Vec<_>>().into_iter().for_each(|orphan| self.despawn_tree(orphan));
    }

    /// Indexes the links that a load has brought. One that `insert` would refuse, as in a save that
    /// was edited, is removed and returned.
    #[cfg(feature = "serde")]
    pub(crate) fn adopt_loaded(&mut self) -> Vec<EntityError> {
        let mut refused = Vec::new();
        self.for_unindexed(|world, child, parent| {
            if let Err(error) = world.link_last(child, parent.entity) {
                world.discard::<(Parent,)>(child);
                refused.push(error);
            }
        });
        refused
    }

    /// Shows each `Parent` that the index lacks or contradicts, siblings in their order.
    fn for_unindexed(&mut self, mut visit: impl FnMut(&mut Self, Entity, Parent)) {
        let mut links = core::mem::take(&mut self.hierarchy.scratch);
        let parents = self.storage.values::<Parent>();
        let parents =
            parents.filter(|&(child, it)| self.hierarchy.parent(child) != Some(it.entity));
        links.extend(parents.map(|(child, parent)| (parent.order, child, parent.entity)));
        links.sort_unstable();
        for (order, child, entity) in links.drain(..) {
            visit(self, child, Parent { entity, order });
        }
        self.hierarchy.scratch = links;
    }

    fn check_link(&self, child: Entity, parent: Entity) -> Result<(), EntityError> {
        if !self.contains(parent) {
            Err(EntityError::DeadParent { child, parent })
        } else if self.is_local(parent) && !self.is_local(child) {
            Err(EntityError::LocalParent { child, parent })
        } else if self.hierarchy.is_within(parent, child) {
            Err(EntityError::Cycle { child, parent })
        } else {
            Ok(())
        }
    }
}
