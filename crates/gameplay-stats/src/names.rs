//! Names, and the handles that stand for them.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::hash::{Hash, Hasher};
use core::{fmt, mem};

use hashbrown::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::UnknownName;

/// Defines a public handle around a [`RawId`].
#[doc(hidden)]
#[macro_export]
macro_rules! __name_handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// It stands for the name, so it stays good across hot reloads, saves and runs.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(transparent))]
        pub struct $name(pub(crate) RawId);

        impl From<$name> for NameOrId<'_, $name> {
            #[inline]
            fn from(id: $name) -> Self {
                Self::Id(id)
            }
        }

        impl From<&$name> for NameOrId<'_, $name> {
            #[inline]
            fn from(id: &$name) -> Self {
                Self::Id(*id)
            }
        }

        impl From<$name> for RawId {
            #[inline]
            fn from(id: $name) -> Self {
                id.0
            }
        }
    };
}

__name_handle! {
    /// A fast handle to an attribute, pool, flag or enum, from [`StatRules::stat`](crate::StatRules::stat).
    StatId
}

__name_handle! {
    /// A fast handle to a tag, from [`StatRules::tag`](crate::StatRules::tag).
    Tag
}

/// An argument given by name, for convenience, or by handle, for speed. Pass either as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameOrId<'a, Id> {
    /// The name, in any Unicode normal form.
    Name(&'a str),
    /// The handle.
    Id(Id),
}

impl<'a, Id> From<&'a str> for NameOrId<'a, Id> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl<'a, Id> From<&&'a str> for NameOrId<'a, Id> {
    fn from(name: &&'a str) -> Self {
        Self::Name(name)
    }
}

impl<'a, Id> From<&'a String> for NameOrId<'a, Id> {
    fn from(name: &'a String) -> Self {
        Self::Name(name)
    }
}

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum NameKind {
    /// An attribute, pool, flag or enum, which share one set of names.
    Stat,
    /// A numeric attribute.
    Attribute,
    /// A pool.
    Pool,
    /// A flag.
    Flag,
    /// An enum.
    Enum,
    /// One of an enum's values.
    Variant,
    /// A group of modifiers.
    Group,
    /// A tag.
    Tag,
    /// An effect.
    Effect,
    /// A value that the caller sets on applying an effect.
    CallerValue,
    /// An actor of a scenario.
    Actor,
    /// A cooldown.
    Cooldown,
    /// A kind of actor.
    Kind,
    /// The cast of an effect.
    Cast,
}

impl fmt::Display for NameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Stat => "attribute or pool",
            Self::Attribute => "attribute",
            Self::Pool => "pool",
            Self::Flag => "flag",
            Self::Enum => "enum",
            Self::Variant => "enum value",
            Self::Group => "group",
            Self::Tag => "tag",
            Self::Effect => "effect",
            Self::Actor => "actor",
            Self::CallerValue => "set-by-caller value",
            Self::Cooldown => "cooldown",
            Self::Kind => "kind of actor",
            Self::Cast => "cast",
        })
    }
}

/// A 48-bit hash of a name, which is its identity, over a 16-bit guess at its index.
#[derive(Clone, Copy, Debug, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "u64", into = "u64"))]
pub struct RawId(u64);

impl RawId {
    /// It matches no handle where it is used, since no cell has this index.
    pub(crate) const NONE: Self = Self(u64::MAX);

    #[inline]
    pub(crate) fn guess(self) -> u16 {
        self.0 as u16
    }

    /// Whether the names are the same, and the guesses too.
    #[inline]
    pub(crate) fn is(self, other: Self) -> bool {
        self.0 == other.0
    }
}

impl PartialEq for RawId {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 >> 16 == other.0 >> 16
    }
}

impl Hash for RawId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0 >> 16);
    }
}

impl From<u64> for RawId {
    fn from(hash: u64) -> Self {
        Self(hash << 16)
    }
}

impl From<RawId> for u64 {
    fn from(id: RawId) -> Self {
        id.0 >> 16
    }
}

/// The number of a cell, which holds one of an actor's values. Each stat has the cell of its own
/// number. After those come the cells of pools' maxes, and of the bases that formulas read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellIndex(pub u16);

impl From<u16> for CellIndex {
    #[inline]
    fn from(index: u16) -> Self {
        Self(index)
    }
}

impl From<CellIndex> for usize {
    #[inline]
    fn from(cell: CellIndex) -> Self {
        cell.0.into()
    }
}

/// Names in normal form C, numbered with an `I` in the order of their definition.
#[derive(Clone, Debug)]
pub struct Names<I = u16> {
    kind: NameKind,
    ids: Vec<RawId>,
    names: Vec<Box<str>>,
    by_id: HashMap<RawId, I>,
}

#[doc(hidden)]
impl<I: Copy + From<u16> + Into<usize>> Names<I> {
    pub fn new(kind: NameKind) -> Self {
        Self { kind, ids: Vec::new(), names: Vec::new(), by_id: HashMap::new() }
    }

    /// Numbers a name, or returns the number of the one that it clashes with. The caller keeps the
    /// count within `u16`.
    pub fn insert(&mut self, name: &str) -> Result<I, I> {
        let (name, index) = (normalized(name), self.ids.len() as u16);
        let id = RawId(hash(&name).0 | u64::from(index));
        self.by_id.try_insert(id, index.into()).map_err(|clash| *clash.entry.get())?;
        self.ids.push(id);
        self.names.push(name.into());
        Ok(index.into())
    }

    pub fn find(&self, name: &str) -> Option<I> {
        let exact = |name: &str| self.by_id.get(&hash(name)).filter(|&&i| self.name(i) == name);
        exact(name).or_else(|| exact(&normalized(name))).copied()
    }

    #[inline]
    pub fn find_id(&self, id: RawId) -> Option<I> {
        match self.ids.get(usize::from(id.guess())) {
            Some(own) if own.is(id) => Some(id.guess().into()),
            _ => self.find_moved(id),
        }
    }

    #[inline]
    pub fn resolve<Id: Into<RawId>>(&self, key: NameOrId<'_, Id>) -> Result<I, UnknownName> {
        match key {
            NameOrId::Id(id) => self.find_id(id.into()).ok_or_else(|| UnknownName::gone(self.kind)),
            NameOrId::Name(name) => self.find(name).ok_or_else(|| self.unknown(name)),
        }
    }

    #[cold]
    pub fn unknown(&self, name: &str) -> UnknownName {
        UnknownName::new(self.kind, name, self.names.iter().map(|name| &**name))
    }

    #[inline]
    pub fn id(&self, index: I) -> RawId {
        self.ids[index.into()]
    }

    pub fn name(&self, index: I) -> &str {
        &self.names[index.into()]
    }

    #[inline]
    pub fn count(&self) -> u16 {
        self.ids.len() as u16
    }

    pub fn indices(&self) -> impl ExactSizeIterator<Item = I> + Clone + use<I> {
        (0..self.count()).map(I::from)
    }

    #[cold]
    fn find_moved(&self, id: RawId) -> Option<I> {
        self.by_id.get(&id).copied()
    }
}

/// FNV-1a. Saved handles hold it, so it can never change.
fn hash(name: &str) -> RawId {
    let fold = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let hash = name.bytes().fold(0xcbf2_9ce4_8422_2325, fold);
    RawId((hash ^ hash >> 48) << 16)
}

/// The name in Unicode normal form C.
pub fn normalized(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || unicode_normalization::is_nfc(name) {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(name.nfc().collect())
    }
}

/// The first known name that is fewest edits from `name`, if it is near enough to be meant.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Only the start of a long name is compared, which bounds the work on any input.
    let letters = |name: &str, into: &mut Vec<char>| {
        into.clear();
        into.extend(name.chars().flat_map(char::to_lowercase).take(48));
    };
    let (mut wanted, mut candidate) = (Vec::new(), Vec::new());
    letters(&normalized(name), &mut wanted);
    let (mut best, mut to_beat) = (None, wanted.len().div_ceil(3) + 1);
    for name in known {
        letters(name, &mut candidate);
        if wanted.len().abs_diff(candidate.len()) < to_beat
            && let Some(edits) = edits_below(&wanted, &candidate, to_beat)
        {
            (best, to_beat) = (Some(name), edits);
        }
    }
    best
}

/// Counts insertions, deletions, substitutions and swaps of neighbours, giving up at `limit`.
fn edits_below(a: &[char], b: &[char], limit: usize) -> Option<usize> {
    let mut rows = [[0; 49]; 3];
    let [mut older, mut last, mut row] = rows.each_mut();
    *last = core::array::from_fn(|j| j);
    for i in 0..a.len() {
        row[0] = i + 1;
        for j in 0..b.len() {
            row[j + 1] = (last[j] + usize::from(a[i] != b[j])).min(last[j + 1].min(row[j]) + 1);
            if i > 0 && j > 0 && (a[i], a[i - 1]) == (b[j - 1], b[j]) {
                row[j + 1] = row[j + 1].min(older[j - 1] + 1);
            }
        }
        row[..=b.len()].iter().find(|&&edits| edits < limit)?;
        mem::swap(&mut older, &mut last);
        mem::swap(&mut last, &mut row);
    }
    Some(last[b.len()]).filter(|&edits| edits < limit)
}
