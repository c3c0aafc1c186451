//! Attributes, pools, flags, enums and groups.

use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::{Amount, AttributeDef, EnumDef, GroupRule, MaxChange, PoolDef, Rounding};

use super::set_fields;
use crate::load::reader::{Fields, Reader};
use crate::load::syntax::{Node, Value};

impl Reader {
    /// A number, a formula in quotes, or `true` or `false`.
    pub(crate) fn amount(&mut self, node: &Node<'_>) -> Option<Amount> {
        let amount = match &node.value {
            Value::Number(number) => Some((*number).into()),
            Value::Text(text) => Some(text.as_ref().into()),
            Value::Word(word @ ("true" | "false")) => Some((*word == "true").into()),
            Value::Word(_) | Value::Call(_) => {
                let help = "a formula goes in quotes, even a single name".into();
                self.mismatch(node, "a number or a formula", Some(help))
            }
            _ => self.mismatch(node, "a number or a formula", None),
        };
        amount.or(Some(STAND_IN))
    }

    pub(super) fn required_amount(&mut self, fields: &Fields<'_>, field: &str) -> Amount {
        self.required(fields, field, Self::amount).unwrap_or(STAND_IN)
    }

    pub(super) fn text(&mut self, node: &Node<'_>) -> Option<String> {
        self.name(node).map(|name| name.text)
    }

    pub(super) fn texts(&mut self, node: &Node<'_>) -> Option<Vec<String>> {
        self.list(node, Self::text)
    }

    pub(super) fn attribute(&mut self, node: &Node<'_>) -> AttributeDef {
        let fields = self.fields(node, "an attribute", &["base", "min", "max", "round"]);
        set_fields!(self, fields, AttributeDef::new(), {
            base: Self::amount,
            min: Self::amount,
            max: Self::amount,
            round: Self::rounding,
        })
    }

    fn rounding(&mut self, node: &Node<'_>) -> Option<Rounding> {
        use Rounding::{Ceil, Floor, Nearest, Truncate};
        let choices =
            [("Floor", Floor), ("Ceil", Ceil), ("Nearest", Nearest), ("Truncate", Truncate)];
        self.choice(node, "rounding", &choices)
    }

    pub(super) fn pool(&mut self, node: &Node<'_>) -> PoolDef {
        let fields = self.fields(node, "a pool", &["max", "on_max_change"]);
        let max = self.required_amount(&fields, "max");
        set_fields!(self, fields, PoolDef::new(max), { on_max_change: Self::max_change })
    }

    fn max_change(&mut self, node: &Node<'_>) -> Option<MaxChange> {
        use MaxChange::{KeepCurrent, KeepMissing, KeepRatio};
        let choices =
            [("KeepCurrent", KeepCurrent), ("KeepRatio", KeepRatio), ("KeepMissing", KeepMissing)];
        self.choice(node, "policy", &choices)
    }

    /// The base of a flag.
    pub(super) fn flag(&mut self, node: &Node<'_>) -> Amount {
        let fields = self.fields(node, "a flag", &["base"]);
        self.optional(&fields, "base", Self::amount).unwrap_or(false.into())
    }

    pub(super) fn enumeration(&mut self, node: &Node<'_>) -> EnumDef {
        let fields = self.fields(node, "an enum", &["values", "base"]);
        match self.required(&fields, "values", Self::texts) {
            Some(values) => set_fields!(self, fields, EnumDef::new(values), { base: Self::text }),
            None => EnumDef::new(["?"]),
        }
    }

    pub(super) fn group(&mut self, node: &Node<'_>) -> GroupRule {
        self.group_rule(node).unwrap_or(GroupRule::Highest)
    }

    fn group_rule(&mut self, node: &Node<'_>) -> Option<GroupRule> {
        let rule = self.variant(node, "group rule", &["Highest", "Lowest", "Capped", "Ranked"])?;
        match rule.name {
            "Highest" => self.bare(&rule, GroupRule::Highest),
            "Lowest" => self.bare(&rule, GroupRule::Lowest),
            "Capped" => {
                let bounds = self.arguments(&rule, "Capped(min: -0.5, max: 0.5)")?;
                let fields = self.fields(bounds, "a capped group", &["min", "max"]);
                Some(GroupRule::Capped {
                    min: self.optional(&fields, "min", Self::number).unwrap_or(f64::NEG_INFINITY),
                    max: self.optional(&fields, "max", Self::number).unwrap_or(f64::INFINITY),
                })
            }
            _ => {
                let weights = self.argument(&rule, "Ranked([1.0, 0.5])")?;
                self.complete_list(weights, Self::number).map(GroupRule::Ranked)
            }
        }
    }
}

/// Takes the place of an amount whose fault is reported, so that the rest can still be checked.
const STAND_IN: Amount = Amount::Number(1.0);
