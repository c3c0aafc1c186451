//! Dotted tags, and the conditions that modifiers put on them.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use fixedbitset::FixedBitSet;

use crate::{DefinitionError, ModifierContext};

/// A tag, from a [`TagRegistry`] or from a numbering of your own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct TagId(pub u16);

/// Numbers dotted tag names, and knows that `state.stun.hard` is a `state.stun`.
///
/// ```
/// use modifiers_core::TagRegistry;
///
/// let mut tags = TagRegistry::new();
/// let hard = tags.register("state.stun.hard")?;
/// let stun = tags.register("state.stun")?;
/// assert!(tags.set([hard]).contains(stun));
/// assert!(!tags.set([stun]).contains(hard));
/// # Ok::<(), modifiers_core::DefinitionError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TagRegistry {
    /// Each tag's name and parent, by id. A parent comes before its children.
    tags: Vec<(String, Option<TagId>)>,
    ids: BTreeMap<String, TagId>,
}

impl TagRegistry {
    /// The most tags that a registry holds, parents included.
    pub const MAX_TAGS: usize = 1 << 16;
    /// The most parts that a tag's name has.
    pub const MAX_DEPTH: usize = 32;

    /// An empty registry.
    pub const fn new() -> Self {
        Self { tags: Vec::new(), ids: BTreeMap::new() }
    }

    /// The id of `name`, numbering it and its parents if they are new.
    ///
    /// # Errors
    /// If a part of the name is empty or a limit is passed. The registry is then unchanged.
    pub fn register(&mut self, name: &str) -> Result<TagId, DefinitionError> {
        if name.split('.').any(str::is_empty) {
            return Err(DefinitionError::InvalidTag(name.into()));
        }
        if name.split('.').count() > Self::MAX_DEPTH {
            return Err(DefinitionError::TooMany {
                what: "parts in a tag",
                limit: Self::MAX_DEPTH,
            });
        }
        let parents = name.match_indices('.').map(|(dot, _)| &name[..dot]);
        let new = parents.clone().chain([name]).filter(|name| self.id(name).is_none()).count();
        if self.tags.len() + new > Self::MAX_TAGS {
            return Err(DefinitionError::TooMany { what: "tags", limit: Self::MAX_TAGS });
        }
        let parent = parents.fold(None, |parent, name| Some(self.number(name, parent)));
        Ok(self.number(name, parent))
    }

    /// The id of `name`, if it is registered.
    pub fn id(&self, name: &str) -> Option<TagId> {
        self.ids.get(name).copied()
    }

    /// The name of `tag`, if it is one of this registry's.
    pub fn name(&self, tag: TagId) -> Option<&str> {
        self.tags.get(usize::from(tag.0)).map(|(name, _)| name.as_str())
    }

    /// Every name, in order of id.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.tags.iter().map(|(name, _)| name.as_str())
    }

    /// `tag`, then its parent, and so on up.
    pub fn lineage(&self, tag: TagId) -> impl Iterator<Item = TagId> + Clone {
        core::iter::successors(Some(tag), |tag| self.tags.get(usize::from(tag.0))?.1)
    }

    /// The set of `tags` and all their parents.
    pub fn set(&self, tags: impl IntoIterator<Item = TagId>) -> TagSet {
        tags.into_iter().flat_map(|tag| self.lineage(tag)).collect()
    }

    fn number(&mut self, name: &str, parent: Option<TagId>) -> TagId {
        self.id(name).unwrap_or_else(|| {
            let id = TagId(self.tags.len() as u16);
            self.tags.push((name.into(), parent));
            self.ids.insert(name.into(), id);
            id
        })
    }
}

/// A set of tags. Build it with [`TagRegistry::set`] to have parents included.
#[derive(Clone, Debug, Default)]
pub struct TagSet(FixedBitSet);

impl TagSet {
    /// The empty set.
    pub const fn new() -> Self {
        Self(FixedBitSet::new())
    }

    /// Whether `tag` is in the set.
    #[inline]
    pub fn contains(&self, tag: TagId) -> bool {
        self.0.contains(tag.0.into())
    }

    /// The tags, in rising order.
    pub fn iter(&self) -> impl Iterator<Item = TagId> {
        self.0.ones().map(|index| TagId(index as u16))
    }

    /// Whether the set has no tag.
    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    /// Adds `tag` alone. To add its parents too, extend the set with [`TagRegistry::lineage`].
    pub fn insert(&mut self, tag: TagId) {
        self.0.grow_and_insert(tag.0.into());
    }

    /// Takes out `tag` alone, leaving its parents and children.
    pub fn remove(&mut self, tag: TagId) {
        if self.contains(tag) {
            self.0.remove(tag.0.into());
        }
    }

    /// Empties the set, keeping its memory.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl PartialEq for TagSet {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for TagSet {}

impl Extend<TagId> for TagSet {
    fn extend<I: IntoIterator<Item = TagId>>(&mut self, tags: I) {
        tags.into_iter().for_each(|tag| self.insert(tag));
    }
}

impl FromIterator<TagId> for TagSet {
    fn from_iter<I: IntoIterator<Item = TagId>>(tags: I) -> Self {
        let mut set = Self::new();
        set.extend(tags);
        set
    }
}

/// What one side's tags must be. An empty list is no constraint.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct TagRequirement {
    /// It must have every one of these.
    pub all: Vec<TagId>,
    /// It must have at least one of these.
    pub any: Vec<TagId>,
    /// It must have none of these.
    pub none: Vec<TagId>,
}

impl TagRequirement {
    /// No constraint.
    pub fn new() -> Self {
        Self::default()
    }

    /// Requires every one of `tags`.
    #[must_use]
    pub fn with_all(mut self, tags: impl IntoIterator<Item = TagId>) -> Self {
        self.all.extend(tags);
        self
    }

    /// Requires at least one of `tags`.
    #[must_use]
    pub fn with_any(mut self, tags: impl IntoIterator<Item = TagId>) -> Self {
        self.any.extend(tags);
        self
    }

    /// Forbids each of `tags`.
    #[must_use]
    pub fn with_none(mut self, tags: impl IntoIterator<Item = TagId>) -> Self {
        self.none.extend(tags);
        self
    }

    /// Whether the side whose tags `has` reports meets the requirement.
    #[inline]
    pub fn is_met(&self, has: impl Fn(TagId) -> bool) -> bool {
        self.all.iter().all(|&tag| has(tag))
            && (self.any.is_empty() || self.any.iter().any(|&tag| has(tag)))
            && !self.none.iter().any(|&tag| has(tag))
    }
}

/// The tags that the context's source and target must have for a modifier to count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct TagCondition {
    /// On the acting side.
    pub source: TagRequirement,
    /// On the side acted upon.
    pub target: TagRequirement,
}

impl TagCondition {
    /// A condition on both sides.
    pub fn new(source: TagRequirement, target: TagRequirement) -> Self {
        Self { source, target }
    }

    /// A condition on the source alone.
    pub fn on_source(source: TagRequirement) -> Self {
        Self { source, ..Self::default() }
    }

    /// A condition on the target alone.
    pub fn on_target(target: TagRequirement) -> Self {
        Self { target, ..Self::default() }
    }

    /// Whether both sides meet their requirement.
    #[inline]
    pub fn is_met(&self, context: &(impl ModifierContext + ?Sized)) -> bool {
        self.source.is_met(|tag| context.source_has(tag))
            && self.target.is_met(|tag| context.target_has(tag))
    }
}
