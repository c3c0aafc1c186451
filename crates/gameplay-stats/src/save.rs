//! An actor's stats keyed by names, for saves and hot reloads.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use modifiers_core::{ModifierOp, ModifierView};

use crate::rules::Role;
use crate::stats::{Entry, Test};
use crate::{MaxChange, NameKind, StatError, StatModifier, StatRules, StatValue, Stats};

/// One actor's [`Stats`] as a plain value for serde: versioned, and keyed by names.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct StatsSave {
    version: Version,
    stats: SavedStats,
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

/// The version of a save. It is written first, so that a newer save is refused as newer before
/// its other fields can confuse the reader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Version;

#[cfg(feature = "serde")]
impl serde::Serialize for Version {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(1)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Version {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            1 => Ok(Self),
            0 => Err(serde::de::Error::custom("no save has version 0")),
            newer => Err(serde::de::Error::custom(format_args!(
                "the save has version {newer}, which is newer than the 1 that this release reads"
            ))),
        }
    }
}

pub fn ensure(holds: bool, fault: &'static str) -> Result<(), SaveError> {
    if holds { Ok(()) } else { Err(SaveError::Corrupt(fault)) }
}

/// What an actor has of its own. The modifiers of effects are saved with those effects.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct SavedStats {
    bases: Vec<(String, SavedBase)>,
    pools: Vec<(String, SavedPool)>,
    modifiers: Vec<SavedModifier>,
    next_modifier: u64,
    tags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum SavedBase {
    Offset(f64),
    Set(SavedValue),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum SavedValue {
    Number(f64),
    Variant(String),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
struct SavedPool {
    value: f64,
    max: f64,
    /// The policy, value and max that the present value was scaled from.
    scaled_from: Option<(MaxChange, f64, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
struct SavedModifier {
    id: u64,
    attribute: String,
    op: ModifierOp,
    value: SavedValue,
    channel: i16,
    priority: i32,
    group: Option<String>,
    source: Option<String>,
    requires: Vec<String>,
    blocked_by: Vec<String>,
    for_tags: Vec<String>,
}

impl Stats {
    /// Takes a save. Of an actor that the effects engine tracks, this leaves the effects out.
    pub fn save(&self) -> StatsSave {
        StatsSave { version: Version, stats: SavedStats::of(self) }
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

    /// Moves the actor to new rules, as a save and [`load`](Self::load) would.
    pub fn reload(&mut self, rules: &StatRules) -> Vec<Dropped> {
        let dropped;
        (*self, dropped) = SavedStats::of(self).settled(rules);
        dropped
    }
}

impl SavedStats {
    pub fn of(stats: &Stats) -> Self {
        let (tables, extras) = (stats.tables(), stats.extras());
        let value = |stat, number| match tables.variant(stat, number) {
            Some(variant) => SavedValue::Variant(variant.into()),
            None => SavedValue::Number(number),
        };
        let (mut bases, mut pools) = (Vec::new(), Vec::new());
        for stat in 0..tables.names.count() {
            let (name, cell) = (tables.names.name(stat), stats.cells[usize::from(stat)]);
            if let Role::Pool { max, policy } = tables.node(stat).role {
                let max = stats.cells[usize::from(max)];
                let scaled_from = (max.own != max.value).then_some((policy, cell.own, max.own));
                pools.push((
                    name.into(),
                    SavedPool { value: cell.value, max: max.value, scaled_from },
                ));
            } else if stats.replaced.contains(stat) {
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
                op: entry.op(),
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
        let finite = |value: &SavedValue| !matches!(value, SavedValue::Number(n) if !n.is_finite());
        let within = |value: f64, max: f64| max.is_finite() && (0.0..=max).contains(&value);
        for (_, base) in &self.bases {
            let is_finite = match base {
                SavedBase::Offset(offset) => offset.is_finite(),
                SavedBase::Set(value) => finite(value),
            };
            ensure(is_finite, "a base is not finite")?;
        }
        for (_, pool) in &self.pools {
            let origin = pool.scaled_from.is_none_or(|(_, value, max)| within(value, max));
            ensure(within(pool.value, pool.max) && origin, "a pool is not within 0 and its max")?;
        }
        for modifier in &self.modifiers {
            ensure(finite(&modifier.value), "a modifier is not finite")?;
            ensure(!matches!(modifier.op, ModifierOp::Custom(_)), "an operator is unknown")?;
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

    /// The stats with every cell stale, so that pools meet their max only once the caller has put
    /// back all that bears on it.
    pub fn restore(&self, rules: &StatRules, dropped: &mut Vec<Dropped>) -> Stats {
        let mut stats = Stats::blank(rules);
        stats.next_owner = self.next_modifier;
        for (name, base) in &self.bases {
            let restored = match base {
                SavedBase::Set(value) => stats.edit_unsettled(|e| e.set_base(name, value.view())).0,
                SavedBase::Offset(offset) => restore_offset(&mut stats, name, *offset),
            };
            dropped.extend(restored.err().map(|error| lost(&error, name)));
        }
        for (name, pool) in &self.pools {
            match rules.0.names.find(name).map(|stat| (stat, rules.0.node(stat).role)) {
                Some((stat, Role::Pool { max, policy })) => {
                    let origin = pool.scaled_from.filter(|origin| origin.0 == policy);
                    let (_, value, old_max) = origin.unwrap_or((policy, pool.value, pool.max));
                    stats.cells[usize::from(stat)].own = value;
                    stats.cells[usize::from(max)].own = old_max;
                }
                _ => dropped.push(Dropped::new(NameKind::Pool, name)),
            }
        }
        for modifier in &self.modifiers {
            modifier.restore(&mut stats, dropped);
        }
        for tag in &self.tags {
            let (added, _) = stats.edit_unsettled(|edit| edit.add_tag(tag));
            dropped.extend(added.err().map(|_| Dropped::new(NameKind::Tag, tag)));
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

impl SavedValue {
    fn view(&self) -> StatValue<'_> {
        match self {
            Self::Number(number) => StatValue::Number(*number),
            Self::Variant(name) => StatValue::Variant(name),
        }
    }
}

impl SavedModifier {
    fn restore(&self, stats: &mut Stats, dropped: &mut Vec<Dropped>) {
        let [requires, blocked_by, for_tags] = [&self.requires, &self.blocked_by, &self.for_tags]
            .map(|tags| tags.iter().map(String::as_str).collect::<Vec<_>>());
        let mut modifier = StatModifier::new(&self.attribute, self.op, self.value.view())
            .channel(self.channel)
            .priority(self.priority)
            .requires(&requires)
            .blocked_by(&blocked_by)
            .for_tags(&for_tags);
        modifier.source = self.source.as_deref();
        // A modifier outlives its group.
        match self.group.as_deref() {
            Some(group) if stats.tables().group(group, self.op).is_err() => {
                dropped.push(Dropped::new(NameKind::Group, group));
            }
            group => modifier.group = group,
        }
        dropped.extend(stats.add_as(self.id, modifier).err().map(|e| lost(&e, &self.attribute)));
    }
}

fn restore_offset(stats: &mut Stats, name: &str, offset: f64) -> Result<(), StatError> {
    let stat = stats.rules.index(name)?;
    if stats.tables().node(stat).role != Role::Attribute {
        return Err(stats.tables().wrong_kind(stat, "an attribute"));
    }
    stats.cells[usize::from(stat)].own = offset;
    Ok(())
}

/// What is to blame when something on `stat` cannot be restored.
fn lost(error: &StatError, stat: &str) -> Dropped {
    match error {
        StatError::Unknown(unknown) if unknown.kind() != NameKind::Stat => {
            Dropped::new(unknown.kind(), unknown.name().unwrap_or(stat))
        }
        _ => Dropped::new(NameKind::Attribute, stat),
    }
}

fn all_differ<T: Ord>(mut items: Vec<T>) -> bool {
    items.sort_unstable();
    items.windows(2).all(|pair| pair[0] != pair[1])
}
