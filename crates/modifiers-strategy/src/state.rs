//! The ready-made target.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use crate::{StrategyError, StrategyRepository, StrategyTarget, StrategyValue};

/// A ready-made [`StrategyTarget`]: states, tags and lists under any names.
///
/// An empty one is six words and owns no memory. `clone_from` reuses the memory it has, and
/// everything is listed in order of name.
///
/// ```
/// use modifiers_strategy::StrategyState;
///
/// let mage = StrategyState::new()
///     .with_state("movement", "Walk")
///     .with_tag("class.caster.mage")
///     .with_list("skills", [101, 102]);
/// assert!(mage.has_tag("class.caster"));
/// assert_eq!(mage.list("skills").count(), 2);
/// ```
#[derive(Debug, Default, PartialEq)]
pub struct StrategyState {
    /// Sorted by kind and key. A list is a run of entries; other keys stand once.
    entries: Vec<Entry>,
    repository: StrategyRepository,
}

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    kind: Kind,
    key: Arc<str>,
    value: StrategyValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    State,
    Tag,
    Item,
}

impl StrategyState {
    /// A target with nothing set.
    pub const fn new() -> Self {
        Self { entries: Vec::new(), repository: StrategyRepository::new() }
    }

    /// Sets a state to start from.
    #[must_use]
    pub fn with_state(mut self, key: &str, value: impl Into<StrategyValue>) -> Self {
        self.put(Kind::State, &key.into(), Some(value.into()));
        self
    }

    /// Gives a tag to start from.
    #[must_use]
    pub fn with_tag(mut self, tag: &str) -> Self {
        self.put(Kind::Tag, &tag.into(), Some(true.into()));
        self
    }

    /// Sets a list to start from.
    #[must_use]
    pub fn with_list(
        mut self,
        key: &str,
        items: impl IntoIterator<Item: Into<StrategyValue>>,
    ) -> Self {
        self.put(Kind::Item, &key.into(), items.into_iter().map(Into::into));
        self
    }

    /// Whether it has no state, tag or list, and nothing is applied to it.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.repository.0.is_empty()
    }

    /// The value of a state, if it is set.
    pub fn get(&self, key: &str) -> Option<&StrategyValue> {
        self.values(Kind::State, key).next()
    }

    /// Whether it has this tag or one beneath it: `state.stun.hard` counts as `state.stun`.
    pub fn has_tag(&self, tag: &str) -> bool {
        let mut rests = self.tags().filter_map(|own| own.strip_prefix(tag));
        rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    /// The items of a list. One that was never set is empty.
    pub fn list(&self, key: &str) -> impl ExactSizeIterator<Item = &StrategyValue> + use<'_> {
        self.values(Kind::Item, key)
    }

    /// Every state that is set, with its value.
    pub fn states(&self) -> impl Iterator<Item = (&str, &StrategyValue)> {
        self.runs(Kind::State).map(|run| (&*run[0].key, &run[0].value))
    }

    /// Every tag.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.runs(Kind::Tag).map(|run| &*run[0].key)
    }

    /// Every list that has items, with them.
    pub fn lists(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &StrategyValue>)> {
        self.runs(Kind::Item).map(|run| (&*run[0].key, run.iter().map(|entry| &entry.value)))
    }

    /// What is applied to it.
    pub fn repository(&self) -> &StrategyRepository {
        &self.repository
    }

    fn runs(&self, kind: Kind) -> impl Iterator<Item = &[Entry]> {
        let start = self.entries.partition_point(|entry| entry.kind < kind);
        let end = self.entries.partition_point(|entry| entry.kind <= kind);
        self.entries[start..end].chunk_by(|a, b| a.key == b.key)
    }

    fn range(&self, kind: Kind, key: &str) -> Range<usize> {
        let order = |entry: &Entry| (entry.kind, &*entry.key).cmp(&(kind, key));
        self.entries.partition_point(|entry| order(entry).is_lt())
            ..self.entries.partition_point(|entry| order(entry).is_le())
    }

    fn values(
        &self,
        kind: Kind,
        key: &str,
    ) -> impl ExactSizeIterator<Item = &StrategyValue> + use<'_> {
        self.entries[self.range(kind, key)].iter().map(|entry| &entry.value)
    }

    fn put(&mut self, kind: Kind, key: &Arc<str>, values: impl IntoIterator<Item = StrategyValue>) {
        let entries = values.into_iter().map(|value| Entry { kind, key: key.clone(), value });
        self.entries.splice(self.range(kind, key), entries);
    }
}

impl StrategyTarget for StrategyState {
    fn repository_mut(&mut self) -> &mut StrategyRepository {
        &mut self.repository
    }

    fn state(&self, key: &str) -> Option<StrategyValue> {
        self.get(key).cloned()
    }

    fn set_state(
        &mut self,
        key: &Arc<str>,
        value: Option<StrategyValue>,
    ) -> Result<(), StrategyError> {
        self.put(Kind::State, key, value);
        Ok(())
    }

    fn tag(&self, tag: &str) -> bool {
        !self.range(Kind::Tag, tag).is_empty()
    }

    fn set_tag(&mut self, tag: &Arc<str>, present: bool) -> Result<(), StrategyError> {
        self.put(Kind::Tag, tag, present.then_some(true.into()));
        Ok(())
    }

    fn item(&self, key: &str, index: usize) -> Option<StrategyValue> {
        self.entries[self.range(Kind::Item, key)].get(index).map(|entry| entry.value.clone())
    }

    /// An index past the end appends.
    fn insert_item(
        &mut self,
        key: &Arc<str>,
        index: usize,
        item: StrategyValue,
    ) -> Result<(), StrategyError> {
        let list = self.range(Kind::Item, key);
        let entry = Entry { kind: Kind::Item, key: key.clone(), value: item };
        self.entries.insert(list.start + index.min(list.len()), entry);
        Ok(())
    }

    /// An index past the end removes nothing.
    fn remove_item(&mut self, key: &Arc<str>, index: usize) -> Result<(), StrategyError> {
        if let Some(at) = self.range(Kind::Item, key).nth(index) {
            self.entries.remove(at);
        }
        Ok(())
    }
}

impl Clone for StrategyState {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), repository: self.repository.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.entries.clone_from(&source.entries);
        self.repository.clone_from(&source.repository);
    }
}
