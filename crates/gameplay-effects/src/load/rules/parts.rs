//! What an effect does: modifiers, changes and strategies.

use alloc::string::ToString;
use alloc::vec::Vec;

use gameplay_stats::ModifierOp;
use modifiers_magnitude::{DecaySamples, DecayShape, MagnitudeError};
use modifiers_strategy::{StrategyData, StrategyValue};

use super::set_fields;
use crate::load::lex::parse_whole;
use crate::load::problem::Problem;
use crate::load::reader::Reader;
use crate::load::syntax::{Node, Value};
use crate::{ChangeDef, DecayDef, ModifierDef, StageDef};

#[rustfmt::skip]
const MODIFIER_FIELDS: &[&str] = &[
    "attribute", "op", "value", "channel", "priority", "group",
    "requires", "blocked_by", "source_requires", "source_blocked_by", "for_tags",
    "curve", "pipeline", "decay",
];

impl Reader {
    pub(super) fn modifier(&mut self, node: &Node<'_>) -> Option<ModifierDef> {
        use ModifierOp::{Add, Mul, Override, PercentAdd};
        let ops = [("Add", Add), ("PercentAdd", PercentAdd), ("Mul", Mul), ("Override", Override)];
        let fields = self.fields(node, "a modifier", MODIFIER_FIELDS);
        let attribute = self.required(&fields, "attribute", Self::text);
        let op = self.required(&fields, "op", |this, node| this.choice(node, "operator", &ops));
        let value = self.required_amount(&fields, "value");
        let is_named = attribute.is_some();
        let start = ModifierDef::new(attribute.unwrap_or_default(), op.unwrap_or(Add), value);
        let modifier = set_fields!(self, fields, start, {
            channel: |this, node| this.whole(node, i16::MIN..=i16::MAX),
            priority: |this, node| this.whole(node, i32::MIN..=i32::MAX),
            group: Self::text,
            requires: Self::texts,
            blocked_by: Self::texts,
            source_requires: Self::texts,
            source_blocked_by: Self::texts,
            for_tags: Self::texts,
            curve: Self::points,
            pipeline: |this, node| this.list(node, Self::stage),
            decay: Self::decay,
        });
        is_named.then_some(modifier)
    }

    pub(super) fn change(&mut self, node: &Node<'_>) -> Option<ChangeDef> {
        let fields =
            self.fields(node, "a change", &["attribute", "by", "curve", "pipeline", "decay"]);
        let attribute = self.required(&fields, "attribute", Self::text);
        let by = self.required_amount(&fields, "by");
        let is_named = attribute.is_some();
        let change = set_fields!(self, fields, ChangeDef::new(attribute.unwrap_or_default(), by), {
            curve: Self::points,
            pipeline: |this, node| this.list(node, Self::stage),
            decay: Self::decay,
        });
        is_named.then_some(change)
    }

    pub(super) fn strategy(&mut self, node: &Node<'_>) -> Option<StrategyData> {
        let known = &["strategy", "key", "value", "replacement", "parameters"];
        let fields = self.fields(node, "a strategy", known);
        let [id, key] = ["strategy", "key"].map(|field| self.required(&fields, field, Self::text));
        let [value, replacement] =
            ["value", "replacement"].map(|field| self.optional(&fields, field, Self::state));
        let parameters = self.items(&fields, "parameters", Self::state);
        let mut data = StrategyData::new(&id?, &key?).with_parameters(parameters);
        data = value.into_iter().fold(data, StrategyData::with_value);
        Some(replacement.into_iter().fold(data, StrategyData::with_replacement))
    }

    /// A strategy's value, in which `3` is not `3.0`.
    fn state(&mut self, node: &Node<'_>) -> Option<StrategyValue> {
        match &node.value {
            Value::Word(word @ ("true" | "false")) => Some((*word == "true").into()),
            Value::Text(text) => Some(text.as_ref().into()),
            Value::Number(number) => {
                let Some(whole) = parse_whole(self.sources.text(node.span)) else {
                    return Some((*number).into());
                };
                let whole = i64::try_from(whole).ok();
                if whole.is_none() {
                    self.report(Problem::error(
                        node.span,
                        "this whole number does not fit in 64 bits",
                    ));
                }
                whole.map(Into::into)
            }
            _ => self.mismatch(node, "a number, `true`, `false` or text in quotes", None),
        }
    }

    fn points(&mut self, node: &Node<'_>) -> Option<Vec<(f64, f64)>> {
        self.complete_list(node, |this, node| {
            let [input, factor] = this.tuple(node, "(10, 1.5)")?.map(|node| this.number(node));
            input.zip(factor)
        })
    }

    fn stage(&mut self, node: &Node<'_>) -> Option<StageDef> {
        let stage = self.variant(node, "stage", &["Scale", "Add", "Curve", "Decay"])?;
        match stage.name {
            "Scale" => {
                let by = self.argument(&stage, "Scale(1.5)")?;
                self.amount(by).map(StageDef::Scale)
            }
            "Add" => {
                let amount = self.argument(&stage, "Add(10)")?;
                self.amount(amount).map(StageDef::Add)
            }
            "Curve" => {
                let node =
                    self.arguments(&stage, r#"Curve(of: "level", points: [(1, 1), (10, 2)])"#)?;
                let fields = self.fields(node, "a curve", &["of", "points"]);
                let of = self.required_amount(&fields, "of");
                Some(StageDef::Curve {
                    of,
                    points: self.required(&fields, "points", Self::points)?,
                })
            }
            _ => {
                let node = self.arguments(&stage, "Decay(shape: Linear)")?;
                self.decay(node).map(StageDef::Decay)
            }
        }
    }

    fn decay(&mut self, node: &Node<'_>) -> Option<DecayDef> {
        let fields = self.fields(node, "a decay", &["shape", "end"]);
        Some(set_fields!(self, fields, DecayDef::new(), { shape: Self::shape, end: Self::number }))
    }

    fn shape(&mut self, node: &Node<'_>) -> Option<DecayShape> {
        let known =
            ["Linear", "Exponential", "Logarithmic", "EaseIn", "EaseOut", "EaseInOut", "Samples"];
        let shape = self.variant(node, "shape", &known)?;
        let plain = match shape.name {
            "Linear" => DecayShape::Linear,
            "Exponential" => DecayShape::Exponential,
            "Logarithmic" => DecayShape::Logarithmic,
            "EaseIn" => DecayShape::EaseIn,
            "EaseOut" => DecayShape::EaseOut,
            "EaseInOut" => DecayShape::EaseInOut,
            _ => {
                let list = self.argument(&shape, "Samples([1, 0.8, 0])")?;
                let samples = DecaySamples::new(self.complete_list(list, Self::number)?);
                let report = |error: MagnitudeError| {
                    self.report(Problem::error(list.span, error.to_string()));
                };
                return samples.map_err(report).ok().map(DecayShape::Samples);
            }
        };
        self.bare(&shape, plain)
    }
}
