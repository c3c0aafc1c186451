//! Names and tags, by which entities can be found.

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt;

use crate::{Component, Entity, World};

/// A component that names its entity. Names need not be unique.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Name(Cow<'static, str>);

impl Name {
    /// A name. A literal is kept without allocating.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&'static str> for Name {
    fn from(name: &'static str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Name {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A component that puts its entity in a numbered group, such as a team or a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct EntityTag(pub u32);

/// # Names and tags
///
/// These read every name or tag in the world. To ask each frame, keep a match list instead.
impl World {
    /// The entities with this [`Name`], in index order.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Entity> + 'a {
        self.find(move |other: &Name| other.as_str() == name)
    }

    /// The entities with this [`EntityTag`], in index order.
    pub fn tagged(&self, tag: EntityTag) -> impl Iterator<Item = Entity> + '_ {
        self.find(move |other: &EntityTag| *other == tag)
    }

    fn find<T: Component>(&self, test: impl Fn(&T) -> bool) -> impl Iterator<Item = Entity> {
        let storage = &self.storage;
        let holders = storage.column(storage.id::<T>()).presence().indices();
        holders
            .filter(move |&index| storage.get(index).is_some_and(&test))
            .map(|index| storage.slots.entity(index))
    }
}
