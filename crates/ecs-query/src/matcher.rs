//! Queries put together at run time.

use alloc::vec::Vec;
use core::array::from_fn;

use ecs_core::__private::{BLOCK, Bits, Column, Event, Since, Storage, bit, storage};
use ecs_core::{Component, ComponentId, ComponentMask, Entity, EntityTag, Name, Tick, World};

/// A test of entities, put together at run time from component ids. All of its parts must hold.
///
/// ```
/// # use ecs_core::{EntityTag, World};
/// # use ecs_query::Matcher;
/// # let mut world = World::new();
/// struct Health(u32);
/// struct Dead;
///
/// let (health, dead) = (world.component_id::<Health>(), world.component_id::<Dead>());
/// let living_reds = Matcher::new().with([health]).without([dead]).tag(EntityTag(1));
///
/// let orc = world.spawn((Health(9), EntityTag(1)));
/// assert!(living_reds.is_match(&world, orc));
/// ```
///
/// A [`MatchList`](crate::MatchList) keeps the entities that pass.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Matcher {
    with: ComponentMask,
    without: ComponentMask,
    any: ComponentMask,
    changed: ComponentMask,
    changed_any: ComponentMask,
    added: ComponentMask,
    tag: Option<EntityTag>,
    name: Option<Name>,
}

impl Matcher {
    /// A matcher that every live entity passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Requires all of these components.
    #[doc(alias("all", "component"))]
    #[must_use]
    pub fn with(mut self, ids: impl IntoIterator<Item = ComponentId>) -> Self {
        self.with.extend(ids);
        self
    }

    /// Requires none of these components.
    #[doc(alias = "none")]
    #[must_use]
    pub fn without(mut self, ids: impl IntoIterator<Item = ComponentId>) -> Self {
        self.without.extend(ids);
        self
    }

    /// Requires at least one of the components given to this method. None given is no constraint.
    #[must_use]
    pub fn any(mut self, ids: impl IntoIterator<Item = ComponentId>) -> Self {
        self.any.extend(ids);
        self
    }

    /// Requires all of these components, each added or written since the reader last ran.
    #[must_use]
    pub fn changed(mut self, ids: impl IntoIterator<Item = ComponentId>) -> Self {
        self.changed.extend(ids);
        self.with.extend(self.changed.iter());
        self
    }

    /// Requires at least one of the components given to this method to have been added or written
    /// since the reader last ran. None given is no constraint.
    #[must_use]
    pub fn changed_any(mut self, ids: impl IntoIterator<Item = ComponentId>) -> Self {
        self.changed_any.extend(ids);
        self
    }

    /// Requires all of these components, each added since the reader last ran.
    #[must_use]
    pub fn added(mut self, ids: impl IntoIterator<Item = ComponentId>) -> Self {
        self.added.extend(ids);
        self.with.extend(self.added.iter());
        self
    }

    /// Requires this tag.
    #[must_use]
    pub fn tag(mut self, tag: EntityTag) -> Self {
        self.tag = Some(tag);
        self
    }

    /// Requires this name.
    #[must_use]
    pub fn name(mut self, name: impl Into<Name>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// The components that an entity must all have, those that must have changed included.
    pub fn with_mask(&self) -> &ComponentMask {
        &self.with
    }

    /// The components that it must not have.
    pub fn without_mask(&self) -> &ComponentMask {
        &self.without
    }

    /// The components of which it must have one.
    pub fn any_mask(&self) -> &ComponentMask {
        &self.any
    }

    /// The components that must all have changed.
    pub fn changed_mask(&self) -> &ComponentMask {
        &self.changed
    }

    /// The components of which one must have changed.
    pub fn changed_any_mask(&self) -> &ComponentMask {
        &self.changed_any
    }

    /// The components that must all have been added.
    pub fn added_mask(&self) -> &ComponentMask {
        &self.added
    }

    /// Whether an entity with exactly these components could pass, leaving tag, name and changes aside.
    pub fn matches_mask(&self, mask: &ComponentMask) -> bool {
        let has_one = |of: &ComponentMask| of.is_empty() || !of.is_disjoint(mask);
        self.with.is_subset(mask)
            && self.without.is_disjoint(mask)
            && has_one(&self.any)
            && has_one(&self.changed_any)
    }

    /// Whether `entity` is alive and passes, leaving changes aside.
    pub fn is_match(&self, world: &World, entity: Entity) -> bool {
        self.is_match_since(world, entity, Tick::ZERO)
    }

    /// Whether `entity` is alive and passes, counting the changes after `tick`.
    pub fn is_match_since(&self, world: &World, entity: Entity, tick: Tick) -> bool {
        let (storage, index) = (storage(world), entity.index() as usize);
        let (ids, mut mask) = (self.ids(|mask| mask), [bit(index)]);
        self.keep_members(storage, &ids, index / BLOCK, &mut mask);
        world.contains(entity) && ids.changes(storage, index / BLOCK, tick.into()) & mask[0] != 0
    }

    pub(crate) fn ids<'a, L>(&'a self, list: impl Fn(&'a ComponentMask) -> L) -> Ids<L> {
        Ids {
            with: list(&self.with),
            without: list(&self.without),
            any: list(&self.any),
            changed: list(&self.changed),
            changed_any: list(&self.changed_any),
            added: list(&self.added),
        }
    }

    /// The columns of the tag and the name, where they matter.
    pub(crate) fn labels<'w>(&self, storage: &'w Storage) -> impl Iterator<Item = &'w Column> {
        let tag = self.tag.is_some().then(|| storage.id::<EntityTag>());
        let name = self.name.is_some().then(|| storage.id::<Name>());
        tag.into_iter().chain(name).map(|id| storage.column(id))
    }

    /// Keeps those of the live entities in `masks` that pass, leaving changes aside. There is a mask
    /// for each block from `first` on.
    #[inline]
    pub(crate) fn keep_members<L: List, const N: usize>(
        &self,
        storage: &Storage,
        ids: &Ids<L>,
        first: usize,
        masks: &mut [u64; N],
    ) {
        let words = |id| storage.column(id).presence().words_from::<N>(first);
        let mut keep = |words: [u64; N]| (0..N).for_each(|at| masks[at] &= words[at]);
        ids.with.ids().for_each(|id| keep(words(id)));
        ids.without.ids().for_each(|id| keep(words(id).map(|word| !word)));
        for list in [&ids.any, &ids.changed_any] {
            let either = list.ids().map(words).reduce(|a, b| from_fn(|at| a[at] | b[at]));
            either.into_iter().for_each(&mut keep);
        }
        if let Some(tag) = &self.tag {
            *masks = from_fn(|at| equal(storage, first + at, masks[at], tag));
        }
        if let Some(name) = &self.name {
            *masks = from_fn(|at| equal(storage, first + at, masks[at], name));
        }
    }
}

/// A matcher's masks as lists.
#[derive(Debug)]
pub(crate) struct Ids<L> {
    with: L,
    without: L,
    any: L,
    changed: L,
    changed_any: L,
    added: L,
}

/// Component ids that can be walked many times.
pub(crate) trait List {
    fn ids(&self) -> impl Iterator<Item = ComponentId>;
}

impl List for &ComponentMask {
    fn ids(&self) -> impl Iterator<Item = ComponentId> {
        self.iter()
    }
}

impl List for Vec<ComponentId> {
    #[inline]
    fn ids(&self) -> impl Iterator<Item = ComponentId> {
        self.iter().copied()
    }
}

impl<L: List> Ids<L> {
    pub(crate) fn watches(&self) -> bool {
        self.changed.ids().chain(self.changed_any.ids()).chain(self.added.ids()).next().is_some()
    }

    /// Whether only entities with one of these components can pass.
    pub(crate) fn requires(&self) -> bool {
        self.with.ids().chain(self.any.ids()).chain(self.changed_any.ids()).next().is_some()
    }

    /// The components whose coming and going changes the members.
    pub(crate) fn structure(&self) -> impl Iterator<Item = ComponentId> {
        self.with
            .ids()
            .chain(self.without.ids())
            .chain(self.any.ids())
            .chain(self.changed_any.ids())
    }

    /// At least those blocks of `region` that have a member.
    pub(crate) fn member_blocks(&self, storage: &Storage, region: usize) -> u64 {
        let occupied = |id| storage.column(id).presence().occupied(region);
        all(&self.with, occupied) & any(&self.any, occupied)
    }

    /// At least those blocks of `region` in which an entity passes the change filters.
    pub(crate) fn changed_blocks(&self, storage: &Storage, region: usize, since: Since) -> u64 {
        self.filter(|event, id| storage.column(id).blocks_since(event, region, since))
    }

    /// The entities of `block` that pass the change filters.
    pub(crate) fn changes(&self, storage: &Storage, block: usize, since: Since) -> u64 {
        self.filter(|event, id| storage.column(id).mask_since(event, block, since))
    }

    fn filter(&self, bits: impl Fn(Event, ComponentId) -> u64) -> u64 {
        let changed = |id| bits(Event::Changed, id);
        all(&self.changed, changed)
            & any(&self.changed_any, changed)
            & all(&self.added, |id| bits(Event::Added, id))
    }
}

#[inline]
fn all(list: &impl List, bits: impl Fn(ComponentId) -> u64) -> u64 {
    list.ids().fold(u64::MAX, |mask, id| mask & bits(id))
}

#[inline]
fn any(list: &impl List, bits: impl Fn(ComponentId) -> u64) -> u64 {
    list.ids().map(bits).reduce(|a, b| a | b).unwrap_or(u64::MAX)
}

fn equal<T: Component + PartialEq>(storage: &Storage, block: usize, among: u64, value: &T) -> u64 {
    let holders = among & storage.column(storage.id::<T>()).presence().word(block);
    let equal = Bits(holders).filter(|at| storage.get::<T>(block * BLOCK + at) == Some(value));
    equal.fold(0, |mask, at| mask | bit(at))
}
