//! Checks definitions and turns them into tables.

mod define;
mod order;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::ToString;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt::Display;

use modifiers_core::{Calculator, GroupId, Limits, ModifierOp, TagRegistry};
use modifiers_magnitude::{BoundFormula, Formula, FormulaName};

use super::{
    Amount, Node, Role, RuleErrors, RuleIssue, RuleIssueKind, RuleLocation, StatKind, StatRules,
    StatRulesBuilder, Tables, Template,
};
use crate::names::{CellIndex, Names, nearest, normalized};
use crate::stats::{Cells, Drive};
use crate::{NameKind, StatError, StatValue, Stats, UnknownName};

/// The prefixes of the names that only an effect's triggers, changes and times can read.
const MOMENTARY: [&str; 11] = [
    "has",
    "stacks",
    "left",
    "level",
    "mine",
    "cooldown",
    "recharges",
    "this",
    "other",
    "event",
    "moved",
];

/// Rules being compiled. It goes on past an error, with a stand-in for the faulty part, so that
/// one build reports them all.
#[derive(Debug)]
pub struct Compiler {
    tables: Tables,
    tag_registry: TagRegistry,
    /// Which cell reads which, and where it says so.
    edges: Vec<(usize, usize)>,
    edge_locations: Vec<Option<RuleLocation>>,
    errors: Vec<RuleIssue>,
}

impl Compiler {
    pub fn new(rules: &StatRulesBuilder) -> Self {
        let tables = Tables {
            names: Names::new(NameKind::Stat),
            nodes: Vec::new(),
            by_rank: Vec::new(),
            initial: Cells::new([]),
            calculator: Calculator::new(),
            group_names: Names::new(NameKind::Group),
            groups: Vec::new(),
            tags: Names::new(NameKind::Tag),
            lineages: Vec::new(),
            templates: Vec::new(),
            details: Vec::new(),
            warnings: Vec::new(),
        };
        let (edges, edge_locations, errors) = Default::default();
        let tag_registry = TagRegistry::new();
        let mut this = Self { tables, tag_registry, edges, edge_locations, errors };
        let declared: Vec<_> =
            rules.stats.iter().filter_map(|(name, def)| this.declare(name, def)).collect();
        this.add_maxes();
        for (stat, (def, at)) in declared.iter().enumerate() {
            this.define(CellIndex(stat as u16), def, at);
        }
        for (name, rule) in &rules.groups {
            this.define_group(name, rule);
        }
        for name in &rules.tags {
            this.tag(name, &RuleLocation::new(NameKind::Tag, name));
        }
        this
    }

    pub fn error(&mut self, at: &RuleLocation, kind: impl Into<RuleIssueKind>) {
        if !self.is_full() {
            self.errors.push(RuleIssue { location: at.clone(), kind: kind.into() });
        }
    }

    pub fn invalid(&mut self, at: &RuleLocation, message: impl Display) {
        self.error(at, RuleIssueKind::Invalid(message.to_string()));
    }

    pub fn warn(&mut self, at: &RuleLocation, kind: RuleIssueKind) {
        self.tables.warnings.push(RuleIssue { location: at.clone(), kind });
    }

    pub fn doubt(&mut self, at: &RuleLocation, message: impl Display) {
        self.warn(at, RuleIssueKind::Doubtful(message.to_string()));
    }

    /// Whether further errors are dropped, and so not worth a search for the nearest name.
    pub fn is_full(&self) -> bool {
        self.errors.len() >= RuleErrors::LIMIT
    }

    pub fn tags(&self) -> &Names {
        &self.tables.tags
    }

    pub fn stats(&self) -> &Names<CellIndex> {
        &self.tables.names
    }

    pub fn groups(&self) -> &Names {
        &self.tables.group_names
    }

    pub fn lineage(&self, tag: u16) -> &[u16] {
        &self.tables.lineages[usize::from(tag)]
    }

    pub fn kind(&self, stat: CellIndex) -> StatKind {
        self.tables.kind(stat)
    }

    pub fn template_count(&self) -> u32 {
        self.tables.templates.len() as u32
    }

    pub fn templates(&self) -> &[Template] {
        &self.tables.templates
    }

    pub fn add_template(&mut self, template: Template) {
        self.tables.templates.push(template);
    }

    pub fn stat(&mut self, name: &str, at: &RuleLocation) -> Option<CellIndex> {
        let stat = self.tables.names.find(name);
        if stat.is_none() && !self.is_full() {
            self.error(at, RuleIssueKind::Unknown(self.tables.names.unknown(name)));
        }
        stat
    }

    /// A stat that must be of one of these kinds, which `needed` puts in words.
    pub fn stat_among(
        &mut self,
        name: &str,
        kinds: &[StatKind],
        needed: &'static str,
        at: &RuleLocation,
    ) -> Option<CellIndex> {
        let stat = self.stat(name, at)?;
        self.check(at, |tables| match kinds.contains(&tables.kind(stat)) {
            true => Ok(stat),
            false => Err(tables.wrong_kind(stat, needed)),
        })
    }

    pub fn check_op(&mut self, stat: CellIndex, op: ModifierOp, at: &RuleLocation) -> Option<()> {
        self.check(at, |tables| tables.check_op(stat, op))
    }

    pub fn group(&mut self, name: &str, op: ModifierOp, at: &RuleLocation) -> Option<GroupId> {
        self.check(at, |tables| tables.group(name, op))
    }

    pub fn variant(&mut self, stat: CellIndex, name: &str, at: &RuleLocation) -> Option<f64> {
        self.check(at, |tables| tables.number(stat, StatValue::Variant(name)))
    }

    /// Numbers a tag and its parents.
    pub fn tag(&mut self, name: &str, at: &RuleLocation) -> Option<u16> {
        if let Some(tag) = self.tables.tags.find(name) {
            return Some(tag);
        }
        self.has_room(self.tables.tags.count(), "tags", at)?;
        let name = normalized(name);
        self.tag_registry.register(&name).map_err(|error| self.invalid(at, error)).ok()?;
        let mut lineage = Vec::new();
        for end in name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]) {
            if self.tables.tags.find(&name[..end]).is_none() {
                self.has_room(self.tables.tags.count(), "tags", at)?;
            }
            let tag = self.tables.tags.insert(&name[..end]);
            lineage.push(tag.unwrap_or_else(|known| known));
            if tag.is_ok() {
                self.tables.lineages.push(lineage.as_slice().into());
            }
        }
        lineage.pop()
    }

    pub fn has_room(&mut self, count: u16, what: &str, at: &RuleLocation) -> Option<()> {
        let limit = StatRules::MAX_STATS;
        if usize::from(count) >= limit {
            self.invalid(at, format_args!("too many {what}: the limit is {limit}"));
            return None;
        }
        Some(())
    }

    /// The cell of `strength`, `base.strength` or `max.health`.
    pub fn cell(&mut self, name: &str, at: &RuleLocation) -> Option<CellIndex> {
        if let Some(name) = name.strip_prefix("max.") {
            let pool = self.stat_among(name, &[StatKind::Pool], "a pool", at)?;
            return self.max_of(pool);
        }
        let Some(name) = name.strip_prefix("base.") else { return self.stat(name, at) };
        let kinds = [StatKind::Attribute, StatKind::Flag, StatKind::Enum];
        let stat = self.stat_among(name, &kinds, "an attribute, since a pool has no base", at)?;
        let cell = self.tables.details(stat).base_cell;
        let cell = cell.unwrap_or_else(|| self.add_node(Role::BaseOf(stat)));
        self.tables.details[usize::from(stat)].base_cell = Some(cell);
        Some(cell)
    }

    /// Notes that the value of `reader` follows from `cell`.
    pub fn depend(&mut self, reader: CellIndex, cell: CellIndex, at: Option<&RuleLocation>) {
        self.edges.push((reader.into(), cell.into()));
        self.edge_locations.push(at.cloned());
    }

    /// Compiles an amount. `slot_of` reports each name that it cannot bind.
    fn formula<S: Copy>(
        &mut self,
        amount: &Amount,
        at: &RuleLocation,
        mut slot_of: impl FnMut(&mut Self, &FormulaName, &RuleLocation) -> Option<S>,
    ) -> BoundFormula<S> {
        let Some(formula) = self.parse(amount, at) else { return self.constant(amount, at) };
        let slot = |name: &FormulaName| slot_of(self, name, &at.within(name.span()));
        let mut slots = formula.names().iter().map(slot).collect::<Vec<_>>().into_iter();
        formula.bind(|_| slots.next().flatten().ok_or(())).unwrap_or(BoundFormula::from(0.0))
    }

    /// `None` for a number, and for a formula whose fault this reports.
    pub fn parse(&mut self, amount: &Amount, at: &RuleLocation) -> Option<Formula> {
        let Amount::Formula(text) = amount else { return None };
        let formula = Formula::parse_with_calls(text, &["random"]);
        formula.map_err(|error| self.invalid(&at.within(error.span()), error.message())).ok()
    }

    /// Compiles an amount that did not [`parse`](Self::parse): a number, or else a stand-in.
    pub fn constant<S>(&mut self, amount: &Amount, at: &RuleLocation) -> BoundFormula<S> {
        let Amount::Number(number) = amount else { return 0.0.into() };
        self.finite(*number, at).unwrap_or(0.0).into()
    }

    /// Reports a name that reads one moment, such as `has.stunned`, in `what` lasts.
    pub fn refuse_momentary(
        &mut self,
        name: &FormulaName,
        what: &str,
        at: &RuleLocation,
    ) -> Option<()> {
        let text = name.as_str();
        let prefix = text.strip_prefix("source.").unwrap_or(text).split_once('.');
        if !name.is_call() && prefix.is_none_or(|(prefix, _)| !MOMENTARY.contains(&prefix)) {
            return Some(());
        }
        let message = format_args!(
            "`{text}` reads one moment, and {what} must stay up to date; \
             read it in a trigger, and pass it on as a `caller` value"
        );
        self.invalid(at, message);
        None
    }

    /// Whether an attribute has a `min`, and whether it has a `max`.
    pub fn bounds(&self, stat: CellIndex) -> [bool; 2] {
        let node = self.tables.node(stat);
        let live = |side: usize| node.live_bounds.as_ref().is_some_and(|own| own[side].is_some());
        [node.limits.min.is_some() || live(0), node.limits.max.is_some() || live(1)]
    }

    pub fn finite(&mut self, number: f64, at: &RuleLocation) -> Option<f64> {
        if !number.is_finite() {
            self.invalid(at, format_args!("a number must be finite, but this is {number}"));
        }
        number.is_finite().then_some(number)
    }

    /// Reports a name whose prefix is none of `known`.
    pub fn unknown_prefix(&mut self, name: &FormulaName, known: &[&str], at: &RuleLocation) {
        let (prefix, bare) = (name.prefix().unwrap_or_default(), name.name());
        let Some(near) = nearest(prefix, known.iter().copied()) else {
            let known = known.join(".`, `");
            let message = format_args!(
                "`{prefix}.` is not one of the prefixes `{known}.`; \
                 for the actor that the formula sits on, write just `{bare}`"
            );
            return self.invalid(at, message);
        };
        let meant = format!("{near}.{bare}");
        self.error(at, StatError::from(UnknownName::new(NameKind::Stat, name.as_str(), [&*meant])));
    }

    pub fn finish(mut self) -> Result<StatRules, RuleErrors> {
        self.order_cells();
        if !self.errors.is_empty() {
            return Err(RuleErrors { errors: self.errors, warnings: self.tables.warnings });
        }
        // The first actor works its values out, and all others copy them.
        let mut rules = StatRules(Arc::new(self.tables));
        let mut first = Stats::blank(&rules);
        first.settle(&mut ());
        let faulty: Vec<_> = first.not_finite_stats().collect();
        let initial = first.into_cells();
        let tables = Arc::make_mut(&mut rules.0);
        tables.initial = initial;
        for stat in faulty {
            let location = RuleLocation::new(tables.name_kind(stat), tables.names.name(stat));
            tables.warnings.push(RuleIssue { location, kind: RuleIssueKind::NotFiniteAtStart });
        }
        Ok(rules)
    }

    fn check<T>(
        &mut self,
        at: &RuleLocation,
        check: impl FnOnce(&Tables) -> Result<T, StatError>,
    ) -> Option<T> {
        if self.is_full() {
            return None;
        }
        check(&self.tables).map_err(|error| self.error(at, error)).ok()
    }

    fn add_node(&mut self, role: Role) -> CellIndex {
        self.tables.nodes.push(Node {
            role,
            rank: 0,
            plain: false,
            limited: false,
            readers_low: 0,
            readers_high: Box::default(),
            formula: 0.0.into(),
            limits: Limits::NONE,
            live_bounds: None,
        });
        CellIndex((self.tables.nodes.len() - 1) as u16)
    }
}
