//! Writes that wait to be settled together.

use core::borrow::Borrow;
use core::ops::Range;

use smallvec::SmallVec;

use super::entry::Op;
use super::{Drive, Entry, Stats, Test};
use crate::names::{CellIndex, normalized};
use crate::rules::Role;
use crate::{
    ModifierId, ModifierOp, NameOrId, StatError, StatId, StatModifier, StatValue, Tag, UnknownName,
};

/// Writes to one actor that count as one change. See [`Stats::edit`].
///
/// It cannot be read from, because the values are brought up to date only when the edit ends. A
/// write that fails does nothing, and leaves the earlier ones standing.
#[derive(Debug)]
pub struct StatsEdit<'a> {
    pub(super) stats: &'a mut Stats,
    pub(super) retagged: bool,
}

impl StatsEdit<'_> {
    /// Adds a modifier.
    ///
    /// # Errors
    /// As for [`Stats::add`].
    #[inline(always)]
    pub fn add(&mut self, modifier: StatModifier<'_>) -> Result<ModifierId, StatError> {
        match self.stats.add_plain(&modifier) {
            Some(id) => Ok(id),
            None => self.stats.add_within(Stats::MAX_MODIFIERS, modifier),
        }
    }

    /// Removes a modifier, and says whether it was still there.
    #[inline]
    pub fn remove(&mut self, modifier: ModifierId) -> bool {
        let is_it = |entry: &Entry| entry.owner() == modifier.0 && !entry.has(Entry::OF_EFFECT);
        let found = self.stats.entries.iter().rposition(is_it);
        found.map(|index| self.stats.remove_entry(index)).is_some()
    }

    /// Removes every modifier added with this source, and says how many there were.
    pub fn remove_source(&mut self, source: &str) -> usize {
        self.stats.remove_from(source, 0..u64::MAX)
    }

    /// Makes these the only modifiers from `source`.
    ///
    /// # Errors
    /// As for [`Stats::replace_source`].
    pub fn replace_source<'m>(
        &mut self,
        source: &str,
        modifiers: impl IntoIterator<Item: Borrow<StatModifier<'m>>>,
    ) -> Result<(), StatError> {
        let stats = &mut *self.stats;
        let first_new = stats.next_owner;
        // The old ones stay until the new ones are all known to be good.
        let old = stats.extras().find_source(&normalized(source));
        let limit = Stats::MAX_MODIFIERS
            + stats.entries.iter().filter(|entry| entry.source() == old && old.is_some()).count();
        let added = modifiers.into_iter().try_for_each(|modifier| {
            stats.add_within(limit, modifier.borrow().source(source)).map(drop)
        });
        if added.is_ok() {
            stats.remove_from(source, 0..first_new);
        } else {
            stats.remove_from(source, first_new..u64::MAX);
            stats.next_owner = first_new;
        }
        added
    }

    /// Replaces a base, with its formula and any changes made to it.
    ///
    /// # Errors
    /// As for [`Stats::set_base`].
    pub fn set_base<'k>(
        &mut self,
        stat: impl Into<NameOrId<'k, StatId>>,
        value: impl Into<StatValue<'k>>,
    ) -> Result<(), StatError> {
        let stats = &mut *self.stats;
        let stat = stats.stat_with_base(stat.into())?;
        stats.cells[usize::from(stat)].own = stats.tables().number(stat, value.into())?;
        stats.replaced.insert(stat.0);
        stats.mark_base(stat);
        Ok(())
    }

    /// Gives a base back to the rules.
    ///
    /// # Errors
    /// As for [`Stats::reset_base`].
    pub fn reset_base<'k>(
        &mut self,
        stat: impl Into<NameOrId<'k, StatId>>,
    ) -> Result<(), StatError> {
        let stats = &mut *self.stats;
        let stat = stats.stat_with_base(stat.into())?;
        stats.cells[usize::from(stat)].own = 0.0;
        stats.replaced.remove(stat.0);
        stats.mark_base(stat);
        Ok(())
    }

    /// Makes every pool full when the edit ends, under the max that it has then.
    pub fn fill_pools(&mut self) {
        let stats = &mut *self.stats;
        for node in &stats.rules.0.nodes {
            if let Role::Pool { max, .. } = node.role {
                stats.cells[usize::from(max)].own = f64::NAN;
                stats.dirty.insert(node.rank);
            }
        }
    }

    /// Gives the actor a tag until it is removed, and says whether that is new.
    ///
    /// # Errors
    /// If the rules neither declare nor mention the tag.
    pub fn add_tag<'k>(&mut self, tag: impl Into<NameOrId<'k, Tag>>) -> Result<bool, StatError> {
        self.set_tag(tag.into(), true)
    }

    /// Takes away a tag given by [`add_tag`](Self::add_tag), and says whether it was there. What
    /// effects grant stays.
    ///
    /// # Errors
    /// If the rules neither declare nor mention the tag.
    pub fn remove_tag<'k>(&mut self, tag: impl Into<NameOrId<'k, Tag>>) -> Result<bool, StatError> {
        self.set_tag(tag.into(), false)
    }

    fn set_tag(&mut self, tag: NameOrId<'_, Tag>, present: bool) -> Result<bool, StatError> {
        let tag = self.stats.tables().tags.resolve(tag)?;
        match (self.stats.extras().tags.binary_search(&tag), present) {
            (Err(index), true) => self.stats.extras_mut().tags.insert(index, tag),
            (Ok(index), false) => drop(self.stats.extras_mut().tags.remove(index)),
            _ => return Ok(false),
        }
        self.retagged = true;
        self.stats.retag(|_| ());
        Ok(true)
    }
}

impl Stats {
    /// The short way for the commonest modifier: a number on an attribute, by handle, with no names.
    #[inline(always)]
    fn add_plain(&mut self, modifier: &StatModifier<'_>) -> Option<ModifierId> {
        let &StatModifier {
            stat: NameOrId::Id(id),
            op: op @ (ModifierOp::Add | ModifierOp::PercentAdd | ModifierOp::Mul),
            value: StatValue::Number(value),
            channel,
            priority,
            group: None,
            source: None,
            requires: [],
            blocked_by: [],
            for_tags: [],
        } = modifier
        else {
            return None;
        };
        self.cells.guess(id.0)?;
        let (stat, owner) = (CellIndex(id.0.guess()), self.next_owner);
        let suits = self.tables().node(stat).role == Role::Attribute && value.is_finite();
        if !suits || self.entries.len() >= Self::MAX_MODIFIERS {
            return None;
        }
        self.next_owner += 1;
        self.insert_entry(Entry {
            key: Entry::key(stat, owner),
            value: value + 0.0,
            origin: Entry::NO_SOURCE,
            priority,
            stacks: 1,
            channel,
            group: None,
            op: Op::of(op),
            flags: 0,
        });
        Some(ModifierId(owner))
    }

    #[inline(never)]
    fn add_within(
        &mut self,
        limit: usize,
        modifier: StatModifier<'_>,
    ) -> Result<ModifierId, StatError> {
        let by_hand = |entry: &&Entry| !entry.has(Entry::OF_EFFECT);
        if self.entries.len() >= limit && self.entries.iter().filter(by_hand).count() >= limit {
            return Err(StatError::TooManyModifiers);
        }
        let owner = self.next_owner;
        self.add_as(owner, modifier)?;
        self.next_owner += 1;
        Ok(ModifierId(owner))
    }

    #[inline]
    pub(crate) fn add_as(
        &mut self,
        owner: u64,
        modifier: StatModifier<'_>,
    ) -> Result<(), StatError> {
        let tables = self.tables();
        let stat = tables.names.resolve(modifier.stat)?;
        tables.check_op(stat, modifier.op)?;
        let mut entry = Entry {
            key: Entry::key(stat, owner),
            value: tables.number(stat, modifier.value)?,
            origin: Entry::NO_SOURCE,
            priority: modifier.priority,
            stacks: 1,
            channel: modifier.channel,
            group: modifier.group.map(|name| tables.group(name, modifier.op)).transpose()?,
            op: Op::of(modifier.op),
            flags: 0,
        };
        let StatModifier { requires, blocked_by, for_tags, .. } = modifier;
        if !(requires.is_empty() && blocked_by.is_empty() && for_tags.is_empty()) {
            entry.flags = self.add_tests(owner, [requires, blocked_by, for_tags])?;
        }
        if let Some(source) = modifier.source {
            entry.origin = self.extras_mut().add_source(&normalized(source));
        }
        self.insert_entry(entry);
        Ok(())
    }

    /// Stores the tags of a modifier, and returns the flags that they call for.
    fn add_tests(&mut self, owner: u64, lists: [&[&str]; 3]) -> Result<u8, UnknownName> {
        let (mut tests, mut flags) = (SmallVec::<[_; 8]>::new(), 0);
        for (names, test) in lists.into_iter().zip([Test::Requires, Test::BlockedBy, Test::For]) {
            for name in names {
                tests.push((owner, test, self.tables().tags.resolve(NameOrId::<Tag>::Name(name))?));
                flags |= if test == Test::For { Entry::QUALIFIED } else { Entry::CONDITIONAL };
            }
        }
        self.extras_mut().tests.extend(tests);
        Ok(flags)
    }

    #[inline(always)]
    pub(super) fn insert_entry(&mut self, entry: Entry) {
        // Lists are short, and the entry is nearly always its stat's latest.
        match self.entries.iter().rposition(|other| other.key <= entry.key).map_or(0, |i| i + 1) {
            end if end == self.entries.len() => self.entries.push(entry),
            index => self.entries.insert(index, entry),
        }
        self.modified |= 1_u64.unbounded_shl(entry.stat().0.into());
        if entry.has(Entry::QUALIFIED) {
            self.modified |= Self::ANY_QUALIFIED;
        }
        self.mark(entry.stat());
    }

    /// Removes a modifier that was added by hand.
    #[inline]
    fn remove_entry(&mut self, index: usize) {
        let entry = &self.entries[index];
        let (stat, plain) = (entry.stat(), entry.flags == 0 && entry.origin == Entry::NO_SOURCE);
        if plain && index + 1 == self.entries.len() {
            self.entries.pop();
        } else {
            self.remove_any(index);
        }
        self.mark(stat);
    }

    fn remove_any(&mut self, index: usize) {
        let gone = self.entries.remove(index);
        if gone.has(Entry::CONDITIONAL | Entry::QUALIFIED) {
            self.extras_mut().tests.retain(|test| test.0 != gone.owner());
        }
        if let Some(source) = gone.source() {
            self.release_source(source);
        }
    }

    /// Removes the modifiers from `source` whose owners are among these, and says how many.
    fn remove_from(&mut self, source: &str, owners: Range<u64>) -> usize {
        let Some(source) = self.extras().find_source(&normalized(source)) else { return 0 };
        let before = self.entries.len();
        self.entries.retain(|entry| {
            let goes = entry.source() == Some(source) && owners.contains(&entry.owner());
            if goes {
                self.dirty.insert(self.rules.0.node(entry.stat()).rank);
                if let Some(extras) = self.extras.as_mut().filter(|_| entry.flags != 0) {
                    extras.tests.retain(|test| test.0 != entry.owner());
                }
            }
            !goes
        });
        self.release_source(source);
        before - self.entries.len()
    }

    /// Forgets a source's name once no modifier has it.
    fn release_source(&mut self, source: u32) {
        if self.entries.iter().all(|entry| entry.source() != Some(source)) {
            self.extras_mut().remove_source(source);
            for entry in self.entries.iter_mut().filter(|entry| entry.source() > Some(source)) {
                entry.origin -= 1;
            }
        }
    }
}
