//! What a calculation may ask of the game.

use alloc::collections::BTreeMap;

use crate::{ModifierKey, TagId, TagSet};

/// What magnitudes and conditions may ask of the game. Every method has a default, and `()` is
/// the context that keeps them all.
pub trait ModifierContext {
    /// The current value of an attribute; by default 0.
    fn attribute(&self, _key: ModifierKey) -> f64 {
        0.0
    }

    /// The level at which curves are read; by default 1.
    fn level(&self) -> f64 {
        1.0
    }

    /// The time in seconds; by default 0. A magnitude that fades keeps the time at which it was
    /// applied, and its age is the difference.
    fn time(&self) -> f64 {
        0.0
    }

    /// The next random number in `0.0..1.0`, or `None` (the default) if there is no generator.
    /// Keep yours in a `Cell`. A calculation evaluates each magnitude that is not
    /// [pure](crate::Magnitude::is_pure) at most once, in the same order whether or not it is
    /// recorded.
    fn random(&self) -> Option<f64> {
        None
    }

    /// Whether the acting side (an attacker, a spell) has `tag` or a tag beneath it.
    fn source_has(&self, _tag: TagId) -> bool {
        false
    }

    /// Whether the side acted upon has `tag` or a tag beneath it.
    fn target_has(&self, _tag: TagId) -> bool {
        false
    }
}

impl ModifierContext for () {}

/// A ready-made context that owns its answers.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct BasicContext {
    /// Attribute values. One that is absent reads as 0.
    #[cfg_attr(feature = "serde", serde(with = "crate::serialization::attributes"))]
    pub attributes: BTreeMap<ModifierKey, f64>,
    /// The level.
    #[cfg_attr(feature = "serde", serde(with = "crate::serialization::finite"))]
    pub level: f64,
    /// The time in seconds.
    #[cfg_attr(feature = "serde", serde(with = "crate::serialization::finite"))]
    pub time: f64,
    /// The acting side's tags.
    pub source_tags: TagSet,
    /// The tags of the side acted upon.
    pub target_tags: TagSet,
}

impl BasicContext {
    /// Level 1 at time 0, with no attributes or tags.
    pub const fn new() -> Self {
        Self {
            attributes: BTreeMap::new(),
            level: 1.0,
            time: 0.0,
            source_tags: TagSet::new(),
            target_tags: TagSet::new(),
        }
    }

    /// Sets an attribute.
    #[must_use]
    pub fn with_attribute(mut self, key: ModifierKey, value: f64) -> Self {
        self.attributes.insert(key, value);
        self
    }

    /// Sets the level.
    #[must_use]
    pub fn with_level(self, level: f64) -> Self {
        Self { level, ..self }
    }

    /// Sets the time.
    #[must_use]
    pub fn with_time(self, time: f64) -> Self {
        Self { time, ..self }
    }
}

impl Default for BasicContext {
    fn default() -> Self {
        Self::new()
    }
}

impl ModifierContext for BasicContext {
    fn attribute(&self, key: ModifierKey) -> f64 {
        self.attributes.get(&key).copied().unwrap_or(0.0)
    }

    fn level(&self) -> f64 {
        self.level
    }

    fn time(&self) -> f64 {
        self.time
    }

    #[inline]
    fn source_has(&self, tag: TagId) -> bool {
        self.source_tags.contains(tag)
    }

    #[inline]
    fn target_has(&self, tag: TagId) -> bool {
        self.target_tags.contains(tag)
    }
}
