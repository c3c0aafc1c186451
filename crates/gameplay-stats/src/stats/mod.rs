//! One actor's values.

mod cells;
#[doc(hidden)]
mod driven;
mod edit;
mod entry;
pub(crate) mod evaluate;
mod identity;
mod settle;
mod write;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Index;

pub(crate) use cells::{Cell, Cells};
pub use driven::{Drive, Observer};
pub use edit::StatsEdit;
pub(crate) use entry::{Entry, Extras, Test};
use smallvec::SmallVec;

use crate::bits::Bits;
use crate::names::CellIndex;
use crate::rules::{Role, Tables};
use crate::{NameOrId, StatError, StatId, StatRules, StatValue, Tag, UnknownName};

/// One actor's attributes, pools and tags under shared [`StatRules`].
///
/// Every write brings all that follows from it up to date before it returns, so a read is a load
/// from memory and takes `&self`. Values are worked out afresh from the base and the modifiers, so
/// removing a modifier restores the very same bits.
///
/// [`Hash`](core::hash::Hash) and `==` cover the logical state, which is the same after a save and
/// load, and on every platform. `clone_from` reuses memory.
// In this order, all that a write reads before the cells is in the first 64 bytes or so.
#[repr(C)]
pub struct Stats {
    pub(crate) rules: StatRules,
    pub(crate) entries: Vec<Entry>,
    /// The next owner of modifiers.
    pub(crate) next_owner: u64,
    /// Of the first 64 stats, those that have ever had an entry. The others need no search.
    /// The last bit is also [`ANY_QUALIFIED`](Self::ANY_QUALIFIED).
    modified: u64,
    /// The ranks of the cells that may be stale. It is empty between public calls.
    dirty: Bits,
    /// The stats whose base was set, and no longer follows the rules.
    pub(crate) replaced: Bits,
    pub(crate) cells: Cells,
    /// Every tag that the actor has, parents included.
    tags: Bits,
    extras: Option<Box<Extras>>,
}

impl Stats {
    /// The bit of `modified` that is set once any entry has had `for_tags`.
    const ANY_QUALIFIED: u64 = 1 << 63;

    /// An actor with the rules' bases, no modifiers and full pools.
    #[inline]
    pub fn new(rules: &StatRules) -> Self {
        Self::with_cells(rules, &rules.0.initial)
    }

    /// An actor with some bases of its own, and pools that are full under those.
    ///
    /// # Errors
    /// As for [`set_base`](Self::set_base).
    pub fn with_bases<'a>(
        rules: &StatRules,
        bases: impl IntoIterator<Item = (impl Into<NameOrId<'a, StatId>>, impl Into<StatValue<'a>>)>,
    ) -> Result<Self, StatError> {
        let mut stats = Self::new(rules);
        stats.edit(|edit| {
            edit.fill_pools();
            bases.into_iter().try_for_each(|(stat, value)| edit.set_base(stat, value))
        })?;
        Ok(stats)
    }

    /// The rules that it follows.
    #[inline]
    pub fn rules(&self) -> &StatRules {
        &self.rules
    }

    /// An attribute's final value or a pool's current one. `stats[stat]` is the same, but panics.
    ///
    /// # Errors
    /// If there is no such stat.
    #[inline(always)]
    pub fn get<'a>(&self, stat: impl Into<NameOrId<'a, StatId>>) -> Result<f64, UnknownName> {
        match stat.into() {
            NameOrId::Id(id) => match self.cells.guess(id.0) {
                Some(cell) => Ok(cell.value),
                None => self.look_up(id).copied(),
            },
            NameOrId::Name(name) => self.look_up(name).copied(),
        }
    }

    /// A value for a purpose, such as damage for `["spell.fire"]`.
    ///
    /// Modifiers whose `for_tags` are all among `tags` count too, here and in all that this stat
    /// follows from.
    ///
    /// # Errors
    /// If the stat or a tag is unknown.
    pub fn get_for<'a>(
        &self,
        stat: impl Into<NameOrId<'a, StatId>>,
        tags: impl IntoIterator<Item: Into<NameOrId<'a, Tag>>>,
    ) -> Result<f64, UnknownName> {
        Ok(self.value_for(self.rules.index(stat)?, &self.purpose(tags)?))
    }

    /// An attribute before its modifiers and bounds.
    ///
    /// # Errors
    /// If the stat is unknown or a pool.
    pub fn base<'a>(&self, stat: impl Into<NameOrId<'a, StatId>>) -> Result<f64, StatError> {
        Ok(self.finished_base(self.stat_with_base(stat.into())?, &|cell| self.value(cell)))
    }

    /// A pool's max.
    ///
    /// # Errors
    /// If the stat is unknown or no pool.
    pub fn max<'a>(&self, pool: impl Into<NameOrId<'a, StatId>>) -> Result<f64, StatError> {
        Ok(self.value(self.max_cell(self.rules.index(pool)?)?))
    }

    /// Whether a flag is on.
    ///
    /// # Errors
    /// If the stat is unknown or no flag.
    pub fn flag<'a>(&self, flag: impl Into<NameOrId<'a, StatId>>) -> Result<bool, StatError> {
        let stat = self.rules.index(flag)?;
        match self.tables().node(stat).role {
            Role::Flag => Ok(self.value(stat) != 0.0),
            _ => Err(self.tables().wrong_kind(stat, "a flag")),
        }
    }

    /// The name of an enum's present value.
    ///
    /// # Errors
    /// If the stat is unknown or no enum.
    pub fn variant<'a>(&self, stat: impl Into<NameOrId<'a, StatId>>) -> Result<&str, StatError> {
        let (stat, tables) = (self.rules.index(stat)?, self.tables());
        tables.variant(stat, self.value(stat)).ok_or_else(|| tables.wrong_kind(stat, "an enum"))
    }

    /// Whether the actor has this tag or one below it: `state.stun.hard` counts as `state.stun`.
    ///
    /// # Errors
    /// If the rules neither declare nor mention the tag.
    #[inline]
    pub fn has_tag<'a>(&self, tag: impl Into<NameOrId<'a, Tag>>) -> Result<bool, UnknownName> {
        Ok(self.tags.contains(self.tables().tags.resolve(tag.into())?))
    }

    /// Every stat's name and value, in the order of definition.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        let names = &self.tables().names;
        names.indices().map(|stat| (names.name(stat), self.value(stat)))
    }

    /// The stats in which a formula or modifier is now left out because its result is not finite.
    pub fn not_finite(&self) -> impl Iterator<Item = StatId> {
        self.not_finite_stats().map(|stat| self.rules.stat_id(stat))
    }

    /// An actor with no value worked out yet.
    pub(crate) fn blank(rules: &StatRules) -> Self {
        let own = |role| if matches!(role, Role::MaxOf(_)) { f64::NAN } else { 0.0 };
        let Tables { names, nodes, .. } = &*rules.0;
        let id = |cell| (cell < names.count()).then(|| names.id(CellIndex(cell)));
        let cells = nodes.iter().zip(0..).map(|(node, cell)| Cell::new(id(cell), own(node.role)));
        let mut stats = Self::with_cells(rules, &Cells::new(cells));
        (0..nodes.len()).rev().for_each(|rank| stats.dirty.insert(rank as u16));
        stats
    }

    pub(crate) fn into_cells(self) -> Cells {
        self.cells
    }

    #[inline(always)]
    fn with_cells(rules: &StatRules, cells: &Cells) -> Self {
        let (entries, dirty, replaced, tags) = Default::default();
        let rules = rules.clone();
        Self {
            rules,
            cells: cells.clone(),
            entries,
            next_owner: 0,
            modified: 0,
            dirty,
            replaced,
            tags,
            extras: None,
        }
    }

    #[inline]
    pub(crate) fn tables(&self) -> &Tables {
        &self.rules.0
    }

    #[inline]
    pub(crate) fn extras(&self) -> &Extras {
        self.extras.as_deref().unwrap_or(Extras::NONE)
    }

    pub(crate) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    #[inline(never)]
    fn look_up<'a>(&self, stat: impl Into<NameOrId<'a, StatId>>) -> Result<&f64, UnknownName> {
        Ok(&self.cells[usize::from(self.rules.index(stat)?)].value)
    }

    #[inline(never)]
    #[track_caller]
    fn look_up_or_panic<'a>(&self, stat: impl Into<NameOrId<'a, StatId>>) -> &f64 {
        match self.look_up(stat) {
            Ok(value) => value,
            Err(unknown) => panic!("{unknown}"),
        }
    }

    #[inline]
    fn max_cell(&self, pool: CellIndex) -> Result<CellIndex, StatError> {
        match self.tables().node(pool).role {
            Role::Pool { max, .. } => Ok(max),
            _ => Err(self.tables().wrong_kind(pool, "a pool")),
        }
    }

    fn stat_with_base(&self, stat: NameOrId<'_, StatId>) -> Result<CellIndex, StatError> {
        let stat = self.rules.index(stat)?;
        if self.rules.is_pool(stat) {
            return Err(self.tables().wrong_kind(stat, "an attribute, since a pool has no base"));
        }
        Ok(stat)
    }

    /// The tags of a read, with their parents.
    pub(crate) fn purpose<'a>(
        &self,
        tags: impl IntoIterator<Item: Into<NameOrId<'a, Tag>>>,
    ) -> Result<SmallVec<[u16; 32]>, UnknownName> {
        let mut purpose = SmallVec::new();
        for tag in tags {
            let tag = self.tables().tags.resolve(tag.into())?;
            purpose.extend_from_slice(&self.tables().lineages[usize::from(tag)]);
        }
        Ok(purpose)
    }
}

/// # Panics
/// If there is no such stat. The message suggests the nearest name.
impl<'a, K: Into<NameOrId<'a, StatId>>> Index<K> for Stats {
    type Output = f64;

    #[inline(always)]
    #[track_caller]
    fn index(&self, stat: K) -> &f64 {
        match stat.into() {
            NameOrId::Id(id) => match self.cells.guess(id.0) {
                Some(cell) => &cell.value,
                None => self.look_up_or_panic(id),
            },
            NameOrId::Name(name) => self.look_up_or_panic(name),
        }
    }
}
