//! What a component is, and the ids by which a world names its components at run time.

use core::fmt;

use fixedbitset::FixedBitSet;

/// What an entity or a world can hold: any `Send + Sync + 'static` type, with no derive.
pub trait Component: Send + Sync + 'static {}

impl<T: Send + Sync + 'static> Component for T {}

/// A component's number in one world, from [`World::component_id`](crate::World::component_id) or
/// [`World::define`](crate::World::define). It means nothing in another world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentId(pub(crate) u32);

impl ComponentId {
    /// Stands for a type that the world has never seen.
    pub(crate) const UNKNOWN: Self = Self(u32::MAX);

    /// The number itself. A world counts from 0, in order of first use.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of component ids, of any size.
#[derive(Clone, Default)]
pub struct ComponentMask(FixedBitSet);

impl ComponentMask {
    /// The empty set.
    pub const fn new() -> Self {
        Self(FixedBitSet::new())
    }

    /// Adds `id`.
    pub fn insert(&mut self, id: ComponentId) {
        self.0.grow_and_insert(id.index());
    }

    /// Whether `id` is in the set.
    pub fn contains(&self, id: ComponentId) -> bool {
        self.0.contains(id.index())
    }

    /// Whether the set has no member.
    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    /// Whether every member is in `other` too.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.is_subset(&other.0)
    }

    /// Whether no member is in `other`.
    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.0.is_disjoint(&other.0)
    }

    /// The members, rising.
    pub fn iter(&self) -> impl Iterator<Item = ComponentId> + '_ {
        self.0.ones().map(|index| ComponentId(index as u32))
    }
}

impl PartialEq for ComponentMask {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for ComponentMask {}

impl Extend<ComponentId> for ComponentMask {
    fn extend<I: IntoIterator<Item = ComponentId>>(&mut self, ids: I) {
        ids.into_iter().for_each(|id| self.insert(id));
    }
}

impl FromIterator<ComponentId> for ComponentMask {
    fn from_iter<I: IntoIterator<Item = ComponentId>>(ids: I) -> Self {
        let mut mask = Self::new();
        mask.extend(ids);
        mask
    }
}

impl fmt::Debug for ComponentMask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.ones()).finish()
    }
}
