//! Compiles the definitions of stats and groups.

use alloc::boxed::Box;

use modifiers_core::{GroupRule, Limits};
use modifiers_magnitude::BoundFormula;

use super::Compiler;
use crate::names::{CellIndex, Names};
use crate::rules::definition::StatDef;
use crate::rules::{Details, Role};
use crate::{Amount, AttributeDef, EnumDef, NameKind, RuleIssueKind, RuleLocation};

impl Compiler {
    pub(super) fn declare<'d>(
        &mut self,
        name: &str,
        def: &'d StatDef,
    ) -> Option<(&'d StatDef, RuleLocation)> {
        let (kind, role) = match def {
            StatDef::Attribute(_) => (NameKind::Attribute, Role::Attribute),
            StatDef::Flag(_) => (NameKind::Flag, Role::Flag),
            StatDef::Enum(_) => (NameKind::Enum, Role::Enum),
            StatDef::Pool(pool) => {
                (NameKind::Pool, Role::Pool { max: CellIndex(0), policy: pool.on_max_change })
            }
        };
        let at = RuleLocation::new(kind, name);
        self.has_room(self.tables.names.count(), "attributes and pools", &at)?;
        if name.is_empty() || name.contains('.') {
            self.invalid(&at, "a name cannot be empty or have a dot");
        } else if ["level", "source", "base"].contains(&name) {
            let message = format_args!(
                "`{name}` has a meaning of its own in formulas; name it otherwise, as in `actor_{name}`"
            );
            self.invalid(&at, message);
        }
        if let Err(first) = self.tables.names.insert(name) {
            let first = self.tables.name_kind(first);
            self.error(&at, RuleIssueKind::Duplicate { name: name.into(), first });
            return None;
        }
        self.add_node(role);
        self.tables.details.push(Details::default());
        Some((def, at))
    }

    /// Gives each pool the cell of its max, before any formula can read that.
    pub(super) fn add_maxes(&mut self) {
        for stat in self.tables.names.indices() {
            if let Role::Pool { policy, .. } = self.tables.node(stat).role {
                let max = self.add_node(Role::MaxOf(stat));
                self.tables.nodes[usize::from(stat)].role = Role::Pool { max, policy };
                self.depend(stat, max, None);
            }
        }
    }

    /// The cell of a pool's max.
    pub fn max_of(&self, stat: CellIndex) -> Option<CellIndex> {
        let Role::Pool { max, .. } = self.tables.node(stat).role else { return None };
        Some(max)
    }

    pub(super) fn define(&mut self, stat: CellIndex, def: &StatDef, at: &RuleLocation) {
        match def {
            StatDef::Attribute(attribute) => self.define_attribute(stat, attribute, at),
            StatDef::Flag(base) => self.set_formula(stat, base, &at.field("base")),
            StatDef::Enum(values) => self.define_enum(stat, values, at),
            StatDef::Pool(pool) => {
                if let Some(max) = self.max_of(stat) {
                    self.set_formula(max, &pool.max, &at.field("max"));
                }
            }
        }
    }

    fn define_attribute(&mut self, stat: CellIndex, def: &AttributeDef, at: &RuleLocation) {
        if let Some(base) = &def.base {
            self.set_formula(stat, base, &at.field("base"));
        }
        let bounds = [(&def.min, "min"), (&def.max, "max")]
            .map(|(bound, field)| Some(self.own_formula(stat, bound.as_ref()?, &at.field(field))));
        let constant =
            |bound: &BoundFormula<CellIndex>| bound.as_constant().filter(|n| n.is_finite());
        let node = &mut self.tables.nodes[usize::from(stat)];
        node.limits.rounding = def.round;
        if bounds.iter().flatten().all(|bound| constant(bound).is_some()) {
            [node.limits.min, node.limits.max] = bounds.map(|bound| constant(&bound?));
            (node.plain, node.limited) = (true, node.limits != Limits::NONE);
            if node.limits.min.zip(node.limits.max).is_some_and(|(min, max)| min > max) {
                self.warn(&at.field("max"), RuleIssueKind::UnusedField("`min` is above it"));
            }
        } else {
            node.live_bounds = Some(Box::new(bounds));
        }
    }

    fn define_enum(&mut self, stat: CellIndex, def: &EnumDef, at: &RuleLocation) {
        let mut variants: Names = Names::new(NameKind::Variant);
        for (index, name) in def.values.iter().enumerate() {
            let at = at.item("values", index);
            if self.has_room(variants.count(), "values", &at).is_some()
                && variants.insert(name).is_err()
            {
                let first = NameKind::Variant;
                self.error(&at, RuleIssueKind::Duplicate { name: name.clone(), first });
            }
        }
        if def.values.is_empty() {
            self.invalid(&at.field("values"), "an enum needs at least one value");
        }
        self.tables.details[usize::from(stat)].variants = Some(variants);
        let base = def.base.as_ref().and_then(|base| self.variant(stat, base, &at.field("base")));
        self.tables.nodes[usize::from(stat)].formula = base.unwrap_or(0.0).into();
    }

    pub(super) fn define_group(&mut self, name: &str, rule: &GroupRule) -> Option<()> {
        let at = RuleLocation::new(NameKind::Group, name);
        self.has_room(self.tables.group_names.count(), "groups", &at)?;
        if self.tables.group_names.insert(name).is_err() {
            self.error(&at, RuleIssueKind::Duplicate { name: name.into(), first: NameKind::Group });
            return None;
        }
        let group = self.tables.calculator.add_group(rule.clone()).or_else(|error| {
            self.invalid(&at, error);
            self.tables.calculator.add_group(GroupRule::Highest)
        });
        self.tables.groups.extend(group);
        Some(())
    }

    fn set_formula(&mut self, cell: CellIndex, amount: &Amount, at: &RuleLocation) {
        self.tables.nodes[usize::from(cell)].formula = self.own_formula(cell, amount, at);
        if let Amount::Formula(text) = amount {
            let stat = self.tables.stat_of(cell);
            self.tables.details[usize::from(stat)].text = Some(text.as_str().into());
        }
    }

    /// Compiles a formula that reads only the actor's own stats.
    fn own_formula(
        &mut self,
        reader: CellIndex,
        amount: &Amount,
        at: &RuleLocation,
    ) -> BoundFormula<CellIndex> {
        self.formula(amount, at, |this, name, at| {
            this.refuse_momentary(name, "a stat", at)?;
            match (name.prefix(), name.name()) {
                (None, "level") | (Some("source" | "caller"), _) => {
                    this.invalid(at, format_args!("`{name}` has a meaning only in an effect"));
                }
                (None | Some("base" | "max"), _) => {
                    let cell = this.cell(name.as_str(), at)?;
                    this.depend(reader, cell, Some(at));
                    return Some(cell);
                }
                _ => this.unknown_prefix(name, &["base", "max"], at),
            }
            None
        })
    }
}
