//! An actor's stats keyed by names, for saves and hot reloads.

mod v1;
#[cfg(feature = "serde")]
mod wire;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use modifiers_core::ModifierView;
pub use v1::SavedStats;
use v1::{SavedBase, SavedModifier, SavedPool, SavedValue};

use crate::names::{CellIndex, Names};
use crate::rules::{Role, Tables};
use crate::stats::{Drive, Entry, Test};
use crate::{MaxChange, NameKind, StatModifier, StatRules, StatValue, Stats};

/// One actor's [`Stats`] as a plain value for serde: versioned, and keyed by names.
#[derive(Clone, Debug, PartialEq)]
pub struct StatsSave {
    stats: SavedStats,
}

impl StatsSave {
    /// The version that this release writes, and the newest that it reads.
    ///
    /// A save starts with its version, as a `u32`. A newer one fails to deserialize with a message
    /// that says so; under a format that drops messages, such as postcard, read that number to tell.
    pub const VERSION: u32 = 1;

    /// The name of the stat that keeps this from loading, if the fault lies with one.
    pub fn culprit(&self) -> Option<&str> {
        self.stats.culprit()
    }
}

/// Why a save could not be loaded. The game is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// It holds something that no game could have saved.
    #[error("the save is corrupt: {0}")]
    Corrupt(&'static str),
    /// The host has no actor to load into, for the id at this position of the saved ids.
    #[error("the host has no actor for id number {0} of the save; spawn one for each id first")]
    MissingActor(usize),
}

/// Something that an actor had, and that the rules no longer have a place for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Dropped {
    /// What it was.
    pub kind: NameKind,
    /// Its name.
    pub name: String,
}

impl Dropped {
    #[doc(hidden)]
    pub fn new(kind: NameKind, name: &str) -> Self {
        Self { kind, name: name.into() }
    }
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} `{}` is gone from the rules, or has changed kind", self.kind, self.name)
    }
}

/// Refuses a save for `fault` unless `holds`.
#[doc(hidden)]
pub fn ensure(holds: bool, fault: &'static str) -> Result<(), SaveError> {
    if holds { Ok(()) } else { Err(SaveError::Corrupt(fault)) }
}

impl Stats {
    /// Takes a save. Of an actor that the effects engine tracks, this leaves the effects out.
    pub fn save(&self) -> StatsSave {
        StatsSave { stats: SavedStats::of(self) }
    }

    /// Restores a save under these rules, which may have changed since it was taken: new stats get
    /// their defaults, and what no longer has a place is listed.
    ///
    /// # Errors
    /// If the save is corrupt.
    pub fn load(rules: &StatRules, save: &StatsSave) -> Result<(Self, Vec<Dropped>), SaveError> {
        save.stats.validate([])?;
        Ok(save.stats.settled(rules))
    }

    /// Moves the actor to new rules, as a save and [`load`](Self::load) would. An actor that the
    /// effects engine tracks is reloaded through the engine.
    #[must_use = "this lists what the actor lost"]
    pub fn reload(&mut self, rules: &StatRules) -> Vec<Dropped> {
        let dropped;
        (*self, dropped) = SavedStats::of(self).settled(rules);
        dropped
    }
}

#[doc(hidden)]
impl SavedStats {
    pub fn of(stats: &Stats) -> Self {
        let (tables, extras) = (stats.tables(), stats.extras());
        let value = |stat, number| match tables.variant(stat, number) {
            Some(variant) => SavedValue::Variant(variant.into()),
            None => SavedValue::Number(number),
        };
        let (mut bases, mut pools) = (Vec::new(), Vec::new());
        for stat in tables.names.indices() {
            let (name, cell) = (tables.names.name(stat), stats.cells[usize::from(stat)]);
            if let Role::Pool { max, policy } = tables.node(stat).role {
                let max = stats.cells[usize::from(max)];
                let scaled_from =
                    (max.own != max.value).then_some((policy.into(), cell.own, max.own));
                pools.push((
                    name.into(),
                    SavedPool { value: cell.value, max: max.value, scaled_from },
                ));
            } else if stats.replaced.contains(stat.0) {
                bases.push((name.into(), SavedBase::Set(value(stat, cell.own))));
            } else if cell.own != 0.0 {
                bases.push((name.into(), SavedBase::Offset(cell.own)));
            }
        }
        let tag = |tag| String::from(tables.tags.name(tag));
        let by_hand = stats.entries.iter().filter(|entry| !entry.has(Entry::OF_EFFECT));
        let modifiers = by_hand.map(|entry| {
            let tests = |wanted| extras.tests_of(entry.owner()).filter(move |t| t.0 == wanted);
            let tags = |wanted| tests(wanted).map(|test| tag(test.1)).collect();
            SavedModifier {
                id: entry.owner(),
                attribute: tables.names.name(entry.stat()).into(),
                op: entry.op().into(),
                value: value(entry.stat(), entry.value),
                channel: entry.channel,
                priority: entry.priority,
                group: entry.group.map(|group| tables.group_name(group).into()),
                source: extras.source(entry.origin).map(String::from),
                requires: tags(Test::Requires),
                blocked_by: tags(Test::BlockedBy),
                for_tags: tags(Test::For),
            }
        });
        let mut modifiers: Vec<_> = modifiers.collect();
        modifiers.sort_unstable_by_key(|modifier| modifier.id);
        let tags = extras.tags.iter().copied().map(tag).collect();
        Self { bases, pools, modifiers, next_modifier: stats.next_owner, tags }
    }

    /// Checks all that does not depend on the rules. `owners` are those of the actor's effects.
    pub fn validate(&self, owners: impl IntoIterator<Item = u64>) -> Result<(), SaveError> {
        ensure(self.modifiers.len() <= Stats::MAX_MODIFIERS, "an actor has too many modifiers")?;
        if let Some((_, fault)) = self.faults().next() {
            return Err(SaveError::Corrupt(fault));
        }
        let names = self.bases.iter().map(|base| &base.0).chain(self.pools.iter().map(|p| &p.0));
        ensure(all_differ(names.collect()), "a stat is listed twice")?;
        ensure(self.modifiers.is_sorted_by_key(|m| m.id), "modifiers are out of order")?;
        let ids: Vec<_> = self.modifiers.iter().map(|m| m.id).chain(owners).collect();
        let issued = ids.iter().all(|&id| id < self.next_modifier);
        ensure(
            issued && self.next_modifier < 1 << (Entry::OWNER_BITS - 1),
            "an id is out of range",
        )?;
        ensure(all_differ(ids), "two modifiers have one id")
    }

    /// The stat that [`validate`](Self::validate) finds at fault, if it is one stat.
    pub fn culprit(&self) -> Option<&str> {
        self.faults().next().map(|(stat, _)| stat)
    }

    /// Each stat with a value that no actor can have, and what is wrong with it.
    fn faults(&self) -> impl Iterator<Item = (&str, &'static str)> {
        let bases = self.bases.iter().map(|it| (&it.0, it.1.is_finite(), "a base is not finite"));
        let pools = self.pools.iter().map(|(name, pool)| {
            (name, pool.is_within_its_max(), "a pool is not within 0 and its max")
        });
        let modifiers = self.modifiers.iter().flat_map(|it| {
            [
                (&it.attribute, it.value.is_finite(), "a modifier is not finite"),
                (&it.attribute, it.op.known().is_some(), "an operator is unknown"),
            ]
        });
        let checks = bases.chain(pools).chain(modifiers);
        checks.filter(|(_, holds, _)| !holds).map(|(stat, _, fault)| (stat.as_str(), fault))
    }

    /// The stats with every cell stale, so that pools meet their max only once the caller has put
    /// back all that bears on it.
    pub fn restore(&self, rules: &StatRules, dropped: &mut Vec<Dropped>) -> Stats {
        let mut stats = Stats::blank(rules);
        stats.next_owner = self.next_modifier;
        for (name, base) in &self.bases {
            dropped.extend(base.restore(&mut stats, name).err());
        }
        for (name, pool) in &self.pools {
            match rules.0.names.find(name).map(|stat| (stat, rules.0.node(stat).role)) {
                Some((stat, Role::Pool { max, policy })) => {
                    let (value, old_max) = pool.origin(policy);
                    stats.cells[usize::from(stat)].own = value;
                    stats.cells[usize::from(max)].own = old_max;
                }
                _ => dropped.push(Dropped::new(NameKind::Pool, name)),
            }
        }
        for modifier in &self.modifiers {
            let restored = modifier.restore(&mut stats, dropped);
            dropped.extend(restored.err());
        }
        let tags = self.tags.iter().map(|tag| find(&rules.0.tags, NameKind::Tag, tag));
        let mut tags: Vec<_> =
            tags.filter_map(|tag| tag.map_err(|e| dropped.push(e)).ok()).collect();
        if !tags.is_empty() {
            tags.sort_unstable();
            tags.dedup();
            stats.extras_mut().tags = tags;
            stats.retag(|_| ());
        }
        stats
    }

    fn settled(&self, rules: &StatRules) -> (Stats, Vec<Dropped>) {
        let mut dropped = Vec::new();
        let mut stats = self.restore(rules, &mut dropped);
        stats.settle(&mut ());
        dropped.sort_unstable();
        dropped.dedup();
        (stats, dropped)
    }
}

impl SavedPool {
    fn is_within_its_max(&self) -> bool {
        let within = |value: f64, max: f64| max.is_finite() && (0.0..=max).contains(&value);
        within(self.value, self.max)
            && self.scaled_from.is_none_or(|(_, value, max)| within(value, max))
    }

    /// The value and the max from which the pool is scaled under `policy`. An earlier pair counts
    /// only if it leads to the saved value, which it does not if that was edited.
    fn origin(&self, policy: MaxChange) -> (f64, f64) {
        match self.scaled_from {
            Some((saved, value, max))
                if saved == policy.into() && policy.refit(value, max, self.max) == self.value =>
            {
                (value, max)
            }
            _ => (self.value, self.max),
        }
    }
}

impl SavedValue {
    fn is_finite(&self) -> bool {
        !matches!(self, Self::Number(number) if !number.is_finite())
    }

    fn view(&self, tables: &Tables, stat: CellIndex) -> Result<StatValue<'_>, Dropped> {
        match self {
            Self::Number(number) => Ok(StatValue::Number(*number)),
            Self::Variant(name) => {
                if let Some(variants) = &tables.details(stat).variants {
                    find(variants, NameKind::Variant, name)?;
                }
                Ok(StatValue::Variant(name))
            }
        }
    }
}

impl SavedBase {
    fn is_finite(&self) -> bool {
        match self {
            Self::Offset(offset) => offset.is_finite(),
            Self::Set(value) => value.is_finite(),
        }
    }

    fn restore(&self, stats: &mut Stats, name: &str) -> Result<(), Dropped> {
        let stat = find(&stats.tables().names, NameKind::Attribute, name)?;
        let fits = match *self {
            Self::Set(ref value) => {
                let value = value.view(stats.tables(), stat)?;
                stats.edit_unsettled(|edit| edit.set_base(name, value)).0.is_ok()
            }
            Self::Offset(offset) if stats.tables().node(stat).role == Role::Attribute => {
                stats.cells[usize::from(stat)].own = offset + 0.0;
                true
            }
            Self::Offset(_) => false,
        };
        if fits { Ok(()) } else { Err(Dropped::new(NameKind::Attribute, name)) }
    }
}

impl SavedModifier {
    /// Fails with what kept it out. It outlives its group, which then goes to `dropped`.
    fn restore(&self, stats: &mut Stats, dropped: &mut Vec<Dropped>) -> Result<(), Dropped> {
        let tables = stats.tables();
        let stat = find(&tables.names, NameKind::Attribute, &self.attribute)?;
        let [requires, blocked_by, for_tags] = [&self.requires, &self.blocked_by, &self.for_tags]
            .map(|tags| tags.iter().map(String::as_str).collect::<Vec<_>>());
        for tag in requires.iter().chain(&blocked_by).chain(&for_tags) {
            find(&tables.tags, NameKind::Tag, tag)?;
        }
        let value = self.value.view(tables, stat)?;
        let unfit = || Dropped::new(NameKind::Attribute, &self.attribute);
        let op = self.op.known().ok_or_else(unfit)?;
        let mut modifier = StatModifier::new(&self.attribute, op, value)
            .channel(self.channel)
            .priority(self.priority)
            .requires(&requires)
            .blocked_by(&blocked_by)
            .for_tags(&for_tags);
        modifier.source = self.source.as_deref();
        if let Some(group) = self.group.as_deref() {
            if tables.group_names.find(group).is_some() && tables.group(group, op).is_ok() {
                modifier.group = Some(group);
            } else {
                dropped.push(Dropped::new(NameKind::Group, group));
            }
        }
        stats.add_as(self.id, modifier).map_err(|_| unfit())
    }
}

/// Looks a name up with no search for the nearest, which a save full of lost names would repeat.
fn find<I>(names: &Names<I>, kind: NameKind, name: &str) -> Result<I, Dropped>
where
    I: Copy + From<u16> + Into<usize>,
{
    names.find(name).ok_or_else(|| Dropped::new(kind, name))
}

fn all_differ<T: Ord>(mut items: Vec<T>) -> bool {
    items.sort_unstable();
    items.windows(2).all(|pair| pair[0] != pair[1])
}
