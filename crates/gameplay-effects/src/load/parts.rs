//! Reads what an effect does: modifiers, changes and strategies.

use alloc::string::ToString;

use gameplay_stats::ModifierOp;
use modifiers_magnitude::{DecaySamples, DecayShape};
use modifiers_strategy::{StrategyData, StrategyValue};
use rules_syntax::internals::{Chosen, Fields, Node, Problem, Value, parse_whole};

use super::amounts::{amount, number, points, required_amount, whole};
use super::{Reader, choose, format, set_fields};
use crate::{ChangeDef, DecayDef, ModifierDef, StageDef};

pub(super) fn modifier(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<ModifierDef> {
    let fields = reader.fields(node, &format::MODIFIER);
    let attribute = reader.field(&fields, "attribute", Reader::text);
    let op = reader.field(&fields, "op", |reader, node| {
        choose!(reader, node, format::OPERATOR, ModifierOp { Add, PercentAdd, Mul, Override })
    });
    let value = required_amount(reader, &fields, "value");
    let is_named = attribute.is_some();
    let start =
        ModifierDef::new(attribute.unwrap_or_default(), op.unwrap_or(ModifierOp::Add), value);
    let modifier = set_fields!(reader, fields, start, {
        channel: |reader, node| whole(reader, node, i16::MIN..=i16::MAX),
        priority: |reader, node| whole(reader, node, i32::MIN..=i32::MAX),
        group: Reader::text,
        requires: Reader::texts,
        blocked_by: Reader::texts,
        source_requires: Reader::texts,
        source_blocked_by: Reader::texts,
        for_tags: Reader::texts,
        curve: points,
        pipeline: |reader, node| reader.list(node, stage),
        decay: decay,
    });
    is_named.then_some(modifier)
}

pub(super) fn change(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<ChangeDef> {
    let fields = reader.fields(node, &format::CHANGE);
    let attribute = reader.field(&fields, "attribute", Reader::text);
    let by = required_amount(reader, &fields, "by");
    let is_named = attribute.is_some();
    let change = set_fields!(reader, fields, ChangeDef::new(attribute.unwrap_or_default(), by), {
        curve: points,
        pipeline: |reader, node| reader.list(node, stage),
        decay: decay,
    });
    is_named.then_some(change)
}

pub(super) fn strategy(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<StrategyData> {
    let fields = reader.fields(node, &format::STRATEGY);
    let [id, key] = ["strategy", "key"].map(|field| reader.field(&fields, field, Reader::text));
    let [value, replacement] =
        ["value", "replacement"].map(|field| reader.field(&fields, field, strategy_value));
    let parameters = reader.items(&fields, "parameters", strategy_value);
    let mut data = StrategyData::new(&id?, &key?).with_parameters(parameters);
    data = value.into_iter().fold(data, StrategyData::with_value);
    Some(replacement.into_iter().fold(data, StrategyData::with_replacement))
}

/// Here `3` is not `3.0`.
fn strategy_value(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<StrategyValue> {
    match &node.value {
        Value::Word(word @ ("true" | "false")) => Some((*word == "true").into()),
        Value::Text(text) => Some(text.as_ref().into()),
        Value::Number(number) => match parse_whole(reader.sources.text(node.span)) {
            None => Some((*number).into()),
            Some(whole) => i64::try_from(whole).ok().map(Into::into).or_else(|| {
                let message = "this whole number does not fit in 64 bits";
                reader.refuse(Problem::error(node.span, message))
            }),
        },
        _ => reader.mismatch(node, "a number, `true`, `false` or text in quotes", None),
    }
}

fn stage(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<StageDef> {
    choose!(reader, node, format::STAGE, StageDef {},
        Chosen::Value("Scale", by) => amount(reader, by).map(StageDef::Scale),
        Chosen::Value("Add", by) => amount(reader, by).map(StageDef::Add),
        Chosen::Fields("Curve", fields) => {
            let of = required_amount(reader, &fields, "of");
            Some(StageDef::Curve { of, points: reader.field(&fields, "points", points)? })
        },
        Chosen::Fields("Decay", fields) => Some(StageDef::Decay(decay_from(reader, fields))),
    )
}

fn decay(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<DecayDef> {
    let fields = reader.fields(node, &format::DECAY);
    Some(decay_from(reader, fields))
}

fn decay_from(reader: &mut Reader<'_>, fields: Fields<'_>) -> DecayDef {
    set_fields!(reader, fields, DecayDef::new(), { shape: decay_shape, end: number })
}

fn decay_shape(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<DecayShape> {
    choose!(reader, node, format::DECAY_SHAPE,
        DecayShape { Linear, Exponential, Logarithmic, EaseIn, EaseOut, EaseInOut },
        Chosen::Value("Samples", list) => {
            match DecaySamples::new(reader.complete_list(list, number)?) {
                Ok(samples) => Some(DecayShape::Samples(samples)),
                Err(error) => reader.refuse(Problem::error(list.span, error.to_string())),
            }
        },
    )
}
