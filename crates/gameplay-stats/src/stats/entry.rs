//! How an actor stores its modifiers.

use alloc::string::String;
use alloc::vec::Vec;

use modifiers_core::{GroupId, ModifierOp, ModifierView};
use smallvec::SmallVec;

use crate::internals::clone_in_place;
use crate::names::CellIndex;
use crate::rules::Inputs;

/// A modifier on an actor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Entry {
    /// The stat over the owner. Entries are sorted by it, and so by stat and order of application.
    pub(crate) key: u64,
    /// The size of one stack, unless `DYNAMIC`.
    pub(crate) value: f64,
    /// An effect's template, or the source of a modifier added by hand.
    pub(crate) origin: u32,
    pub(crate) priority: i32,
    pub(crate) stacks: u16,
    pub(crate) channel: i16,
    pub(crate) group: Option<GroupId>,
    pub(crate) op: Op,
    pub(crate) flags: u8,
}

const _: () = assert!(size_of::<Entry>() == 32);

impl Entry {
    pub(crate) const OWNER_BITS: u32 = 48;
    pub(crate) const NO_SOURCE: u32 = u32::MAX;

    pub(crate) const OF_EFFECT: u8 = 1;
    pub(crate) const DYNAMIC: u8 = 1 << 1;
    pub(crate) const SUSPENDED: u8 = 1 << 2;
    pub(crate) const SOURCE_UNMET: u8 = 1 << 3;
    /// It has `requires` or `blocked_by`.
    pub(crate) const CONDITIONAL: u8 = 1 << 4;
    /// It has `for_tags`.
    pub(crate) const QUALIFIED: u8 = 1 << 5;

    #[inline]
    pub(crate) fn key(stat: CellIndex, owner: u64) -> u64 {
        u64::from(stat.0) << Self::OWNER_BITS | owner
    }

    #[inline]
    pub(crate) fn stat(&self) -> CellIndex {
        CellIndex((self.key >> Self::OWNER_BITS) as u16)
    }

    /// The handle of a modifier added by hand, or what an application's modifiers share.
    #[inline]
    pub(crate) fn owner(&self) -> u64 {
        self.key & ((1 << Self::OWNER_BITS) - 1)
    }

    /// The number of its source, if it was added by hand with one.
    #[inline]
    pub(crate) fn source(&self) -> Option<u32> {
        (!self.has(Self::OF_EFFECT) && self.origin != Self::NO_SOURCE).then_some(self.origin)
    }

    #[inline]
    pub(crate) fn has(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }
}

/// The built-in operators, in one byte.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Op {
    Add,
    Mul,
    Override,
    PercentAdd,
}

impl Op {
    /// Custom operators have been refused by now.
    #[inline]
    pub(crate) fn of(op: ModifierOp) -> Self {
        match op {
            ModifierOp::Add => Self::Add,
            ModifierOp::Mul => Self::Mul,
            ModifierOp::PercentAdd => Self::PercentAdd,
            _ => Self::Override,
        }
    }
}

impl ModifierView for Entry {
    type Magnitude = f64;

    #[inline]
    fn op(&self) -> ModifierOp {
        match self.op {
            Op::Add => ModifierOp::Add,
            Op::Mul => ModifierOp::Mul,
            Op::Override => ModifierOp::Override,
            Op::PercentAdd => ModifierOp::PercentAdd,
        }
    }

    #[inline]
    fn magnitude(&self) -> &f64 {
        &self.value
    }

    #[inline]
    fn stacks(&self) -> u32 {
        self.stacks.into()
    }

    #[inline]
    fn channel(&self) -> i32 {
        self.channel.into()
    }

    #[inline]
    fn priority(&self) -> i32 {
        self.priority
    }

    #[inline]
    fn group(&self) -> Option<GroupId> {
        self.group
    }
}

/// What a tag says of the modifier that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    Requires,
    BlockedBy,
    For,
}

/// What many actors never need, kept out of line.
#[derive(Debug, Default)]
pub(crate) struct Extras {
    /// The names of sources, end to end, and where each ends.
    source_text: String,
    source_ends: Vec<usize>,
    /// The tags of modifiers added by hand, sorted by owner.
    pub(crate) tests: Vec<(u64, Test, u16)>,
    /// The inputs of `DYNAMIC` entries, sorted by owner.
    pub(crate) bindings: Vec<Binding>,
    /// The tags that the game gave, sorted.
    pub(crate) tags: Vec<u16>,
}

clone_in_place!(Extras { source_text, source_ends, tests, bindings, tags });

impl Extras {
    pub(crate) const NONE: &Self = &Self {
        source_text: String::new(),
        source_ends: Vec::new(),
        tests: Vec::new(),
        bindings: Vec::new(),
        tags: Vec::new(),
    };

    pub(crate) fn source(&self, index: u32) -> Option<&str> {
        let end = *self.source_ends.get(index as usize)?;
        let start = index.checked_sub(1).map_or(0, |before| self.source_ends[before as usize]);
        Some(&self.source_text[start..end])
    }

    pub(crate) fn find_source(&self, name: &str) -> Option<u32> {
        (0..self.source_ends.len() as u32).rfind(|&index| self.source(index) == Some(name))
    }

    pub(crate) fn add_source(&mut self, name: &str) -> u32 {
        self.find_source(name).unwrap_or_else(|| {
            self.source_text.push_str(name);
            self.source_ends.push(self.source_text.len());
            self.source_ends.len() as u32 - 1
        })
    }

    /// Later sources move down by one.
    pub(crate) fn remove_source(&mut self, index: u32) {
        let len = self.source(index).map_or(0, str::len);
        let end = self.source_ends.remove(index as usize);
        self.source_text.drain(end - len..end);
        self.source_ends[index as usize..].iter_mut().for_each(|end| *end -= len);
    }

    pub(crate) fn binding(&self, owner: u64) -> Result<usize, usize> {
        self.bindings.binary_search_by_key(&owner, |binding| binding.owner)
    }

    pub(crate) fn tests_of(&self, owner: u64) -> impl Iterator<Item = (Test, u16)> {
        let rest = &self.tests[self.tests.partition_point(|test| test.0 < owner)..];
        rest.iter().take_while(move |test| test.0 == owner).map(|&(_, test, tag)| (test, tag))
    }
}

/// A copy of an application's inputs.
#[derive(Debug, Default)]
pub(crate) struct Binding {
    pub(crate) owner: u64,
    level: f64,
    progress: f64,
    from_self: bool,
    args: SmallVec<[f64; 4]>,
}

clone_in_place!(Binding { owner, level, progress, from_self, args });

impl Binding {
    pub(crate) fn set(&mut self, owner: u64, inputs: &Inputs<'_>) {
        let Inputs { level, progress, from_self, args } = *inputs;
        (self.owner, self.level, self.progress, self.from_self) =
            (owner, level, progress, from_self);
        self.args.clear();
        self.args.extend_from_slice(args);
    }

    pub(crate) fn inputs(&self) -> Inputs<'_> {
        let Self { level, progress, from_self, .. } = *self;
        Inputs { level, progress, from_self, args: &self.args }
    }
}
