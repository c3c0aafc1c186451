//! The rules that actors share.

#[doc(hidden)]
mod compiler;
mod definition;
mod graph;
mod issue;
#[doc(hidden)]
mod program;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

pub use compiler::Compiler;
pub use definition::{Amount, AttributeDef, EnumDef, MaxChange, PoolDef, StatRulesBuilder};
pub use graph::sort_graph;
pub use issue::{RuleErrors, RuleIssue, RuleIssueKind, RuleLocation, RuleStep};
use modifiers_core::{Calculator, GroupId, Limits, ModifierOp};
use modifiers_magnitude::BoundFormula;
pub use program::{Conditions, Inputs, Program, Slot, Stage, Template};

use crate::bits::Bits;
use crate::names::{CellIndex, Names, normalized};
use crate::stats::Cells;
use crate::{NameKind, NameOrId, StatError, StatId, StatValue, Tag, UnknownName};

/// Which stats exist and how they follow from one another. Cloning shares them.
#[derive(Clone)]
pub struct StatRules(pub(crate) Arc<Tables>);

/// What a stat is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StatKind {
    /// A number that modifiers act on.
    Attribute,
    /// A quantity between 0 and a max.
    Pool,
    /// On or off.
    Flag,
    /// One of several named values.
    Enum,
}

/// An actor has a cell for each stat, in the order of definition. After those come a cell for each
/// pool's max, and one for each base that a formula reads.
#[derive(Clone, Debug)]
pub(crate) struct Tables {
    pub(crate) names: Names<CellIndex>,
    /// By cell.
    pub(crate) nodes: Vec<Node>,
    /// The cells in dependency order.
    pub(crate) by_rank: Vec<CellIndex>,
    /// The cells of a new actor.
    pub(crate) initial: Cells,
    pub(crate) calculator: Calculator,
    pub(crate) group_names: Names,
    pub(crate) groups: Vec<GroupId>,
    pub(crate) tags: Names,
    /// By tag: itself and its parents.
    pub(crate) lineages: Vec<Box<[u16]>>,
    pub(crate) templates: Vec<Template>,
    /// By stat.
    pub(crate) details: Vec<Details>,
    pub(crate) warnings: Vec<RuleIssue>,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) role: Role,
    pub(crate) rank: u16,
    /// Whether it is an attribute whose bounds are constant.
    pub(crate) plain: bool,
    /// Whether it has any rounding or constant bound.
    pub(crate) limited: bool,
    /// The ranks of the cells that read this one: below 64 as a mask, and the rest listed.
    pub(crate) readers_low: u64,
    pub(crate) readers_high: Box<[u16]>,
    /// The base, or a pool's max.
    pub(crate) formula: BoundFormula<CellIndex>,
    /// The rounding, and the bounds that are constant.
    pub(crate) limits: Limits,
    pub(crate) live_bounds: Option<Box<[Option<BoundFormula<CellIndex>>; 2]>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Attribute,
    Flag,
    Enum,
    Pool { max: CellIndex, policy: MaxChange },
    MaxOf(CellIndex),
    BaseOf(CellIndex),
}

/// What the hot paths do not need to know of a stat.
#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    /// The formula of its base or max, as written.
    pub(crate) text: Option<Box<str>>,
    pub(crate) variants: Option<Names>,
    pub(crate) base_cell: Option<CellIndex>,
}

impl StatRules {
    /// The most attributes, pools, flags and enums together. It is also the most groups, the most
    /// tags, and the most values of one enum.
    pub const MAX_STATS: usize = 32_767;

    /// Starts an empty set of rules.
    pub fn builder() -> StatRulesBuilder {
        StatRulesBuilder::default()
    }

    /// The handle of a stat.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn stat(&self, name: &str) -> Result<StatId, UnknownName> {
        Ok(self.stat_id(self.index(name)?))
    }

    /// The handle of a tag.
    ///
    /// # Errors
    /// If the rules neither declare nor mention it.
    pub fn tag(&self, name: &str) -> Result<Tag, UnknownName> {
        Ok(self.tag_id(self.0.tags.resolve(NameOrId::<Tag>::Name(name))?))
    }

    /// Every stat with its name and kind, in the order of definition.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (StatId, &str, StatKind)> {
        self.0.names.indices().map(|i| (self.stat_id(i), self.0.names.name(i), self.0.kind(i)))
    }

    /// A stat's kind.
    ///
    /// # Errors
    /// If there is no such stat.
    pub fn kind<'a>(&self, stat: impl Into<NameOrId<'a, StatId>>) -> Result<StatKind, UnknownName> {
        Ok(self.0.kind(self.index(stat)?))
    }

    /// The names of an enum's values. Its value as a number is a position among them.
    ///
    /// # Errors
    /// If the stat is unknown or no enum.
    pub fn variants<'a, S: Into<NameOrId<'a, StatId>>>(
        &self,
        stat: S,
    ) -> Result<impl ExactSizeIterator<Item = &str> + use<'_, S>, StatError> {
        let stat = self.index(stat)?;
        let names = self.0.details(stat).variants.as_ref();
        let names = names.ok_or_else(|| self.0.wrong_kind(stat, "an enum"))?;
        Ok(names.indices().map(|index| names.name(index)))
    }

    /// A stat's name, if these rules have it.
    pub fn stat_name(&self, stat: StatId) -> Option<&str> {
        Some(self.0.names.name(self.0.names.find_id(stat.0)?))
    }

    /// A tag's name, if these rules have it.
    pub fn tag_name(&self, tag: Tag) -> Option<&str> {
        Some(self.0.tags.name(self.0.tags.find_id(tag.0)?))
    }

    /// What is probably a mistake in these rules, but did not stop them from being built.
    pub fn warnings(&self) -> &[RuleIssue] {
        &self.0.warnings
    }
}

#[doc(hidden)]
impl StatRules {
    #[inline]
    pub fn index<'a>(
        &self,
        stat: impl Into<NameOrId<'a, StatId>>,
    ) -> Result<CellIndex, UnknownName> {
        self.0.names.resolve(stat.into())
    }

    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    #[inline]
    pub fn stat_id(&self, stat: CellIndex) -> StatId {
        StatId(self.0.names.id(stat))
    }

    pub fn tag_id(&self, tag: u16) -> Tag {
        Tag(self.0.tags.id(tag))
    }

    #[inline]
    pub fn stat_names(&self) -> &Names<CellIndex> {
        &self.0.names
    }

    pub fn tag_names(&self) -> &Names {
        &self.0.tags
    }

    #[inline]
    pub fn is_pool(&self, cell: CellIndex) -> bool {
        matches!(self.0.node(cell).role, Role::Pool { .. })
    }

    /// The stat that a cell belongs to.
    pub fn stat_of(&self, cell: CellIndex) -> CellIndex {
        self.0.stat_of(cell)
    }

    /// A cell's place in the order in which cells are worked out: after all that it reads.
    #[inline]
    pub fn rank(&self, cell: CellIndex) -> u16 {
        self.0.node(cell).rank
    }

    /// The stats that these modifiers of effects are on.
    pub fn modified_by(&self, templates: Range<u32>) -> impl Iterator<Item = CellIndex> {
        templates.map(|index| self.0.templates[index as usize].stat)
    }

    /// Whether a write to one of `stats` can move a cell that `picks` picks, on this actor or
    /// through live values on another. `ranks` is scratch memory.
    pub fn can_move(
        &self,
        stats: impl IntoIterator<Item = CellIndex>,
        picks: impl Fn(CellIndex) -> bool,
        ranks: &mut Bits,
    ) -> bool {
        ranks.clear();
        for stat in stats {
            ranks.insert(self.rank(stat));
            self.0.details(stat).base_cell.into_iter().for_each(|c| ranks.insert(self.rank(c)));
        }
        while let Some(rank) = ranks.pop_first() {
            let cell = self.0.by_rank[usize::from(rank)];
            if picks(cell) {
                return true;
            }
            ranks.insert_low(self.0.node(cell).readers_low);
            ranks.insert_all(&self.0.node(cell).readers_high);
        }
        false
    }
}

impl Tables {
    #[inline]
    pub(crate) fn node(&self, cell: CellIndex) -> &Node {
        &self.nodes[usize::from(cell)]
    }

    pub(crate) fn details(&self, stat: CellIndex) -> &Details {
        &self.details[usize::from(stat)]
    }

    pub(crate) fn stat_of(&self, cell: CellIndex) -> CellIndex {
        match self.node(cell).role {
            Role::MaxOf(stat) | Role::BaseOf(stat) => stat,
            _ => cell,
        }
    }

    pub(crate) fn kind(&self, stat: CellIndex) -> StatKind {
        match self.node(stat).role {
            Role::Pool { .. } => StatKind::Pool,
            Role::Flag => StatKind::Flag,
            Role::Enum => StatKind::Enum,
            _ => StatKind::Attribute,
        }
    }

    pub(crate) fn name_kind(&self, stat: CellIndex) -> NameKind {
        match self.kind(stat) {
            StatKind::Attribute => NameKind::Attribute,
            StatKind::Pool => NameKind::Pool,
            StatKind::Flag => NameKind::Flag,
            StatKind::Enum => NameKind::Enum,
        }
    }

    #[cold]
    pub(crate) fn wrong_kind(&self, stat: CellIndex, needed: &'static str) -> StatError {
        let kind = self.name_kind(stat);
        StatError::WrongKind { stat: self.names.name(stat).into(), kind, needed }
    }

    #[cold]
    pub(crate) fn not_finite(&self, stat: CellIndex) -> StatError {
        StatError::NotFinite(self.names.name(stat).into())
    }

    /// The name of an enum's value.
    pub(crate) fn variant(&self, stat: CellIndex, value: f64) -> Option<&str> {
        Some(self.details(stat).variants.as_ref()?.name(value as u16))
    }

    /// The number that a cell holds for `value`.
    #[inline]
    pub(crate) fn number(&self, stat: CellIndex, value: StatValue<'_>) -> Result<f64, StatError> {
        match (self.node(stat).role, value) {
            (_, StatValue::Variant(name)) => self.variant_number(stat, name),
            (Role::Enum, _) => Err(self.wrong_kind(stat, "a stat that takes a number")),
            (_, StatValue::Number(number)) if !number.is_finite() => Err(self.not_finite(stat)),
            // Adding zero turns -0, which compares equal to 0 and so would not spread, into 0.
            (_, StatValue::Number(number)) => Ok(number + 0.0),
        }
    }

    fn variant_number(&self, stat: CellIndex, name: &str) -> Result<f64, StatError> {
        let variants = self.details(stat).variants.as_ref();
        let variants = variants.ok_or_else(|| self.wrong_kind(stat, "an enum"))?;
        Ok(variants.find(name).ok_or_else(|| variants.unknown(name))?.into())
    }

    #[inline]
    pub(crate) fn check_op(&self, stat: CellIndex, op: ModifierOp) -> Result<(), StatError> {
        use ModifierOp::{Add, Mul, Override, PercentAdd};
        match (self.node(stat).role, op) {
            (Role::Attribute, Add | PercentAdd | Mul | Override)
            | (Role::Flag | Role::Enum, Override) => Ok(()),
            _ => Err(self.wrong_op(stat, op)),
        }
    }

    #[cold]
    fn wrong_op(&self, stat: CellIndex, op: ModifierOp) -> StatError {
        let name = self.names.name(stat).into();
        match (self.name_kind(stat), &self.details(stat).text) {
            (NameKind::Pool, Some(max)) => {
                StatError::ModifierOnPool { pool: name, max: max.clone() }
            }
            (NameKind::Pool, None) => {
                self.wrong_kind(stat, "an attribute; make one for the pool's max, and modify that")
            }
            (kind, _) => StatError::WrongOp { stat: name, kind, op },
        }
    }

    pub(crate) fn group(&self, name: &str, op: ModifierOp) -> Result<GroupId, StatError> {
        let index = self.group_names.find(name).ok_or_else(|| self.group_names.unknown(name))?;
        let group = self.groups[usize::from(index)];
        match self.calculator.group(group) {
            Some(rule) if rule.admits(op) => Ok(group),
            _ => Err(StatError::OverrideInGroup(normalized(name).into())),
        }
    }

    pub(crate) fn group_name(&self, group: GroupId) -> &str {
        self.group_names.name(group.index() as u16)
    }
}

impl fmt::Debug for StatRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(_, name, kind)| (name, kind))).finish()
    }
}
