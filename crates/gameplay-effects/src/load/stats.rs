//! Reads attributes, pools, flags, enums, groups and kinds of actor.

use gameplay_stats::{Amount, AttributeDef, EnumDef, GroupRule, MaxChange, PoolDef, Rounding};
use rules_syntax::internals::{Chosen, Node};

use super::amounts::{amount, number, required_amount};
use super::{Reader, choose, format, set_fields};
use crate::KindDef;

pub(super) fn attribute(reader: &mut Reader<'_>, node: &Node<'_>) -> AttributeDef {
    let fields = reader.fields(node, &format::ATTRIBUTE);
    set_fields!(reader, fields, AttributeDef::new(), {
        base: amount,
        min: amount,
        max: amount,
        round: |reader, node| {
            choose!(reader, node, format::ROUNDING, Rounding { Floor, Ceil, Nearest, Truncate })
        },
    })
}

pub(super) fn pool(reader: &mut Reader<'_>, node: &Node<'_>) -> PoolDef {
    let fields = reader.fields(node, &format::POOL);
    let max = required_amount(reader, &fields, "max");
    set_fields!(reader, fields, PoolDef::new(max), {
        on_max_change: |reader, node| {
            choose!(reader, node, format::MAX_CHANGE, MaxChange { KeepCurrent, KeepRatio, KeepMissing })
        },
    })
}

/// The base of a flag.
pub(super) fn flag(reader: &mut Reader<'_>, node: &Node<'_>) -> Amount {
    let fields = reader.fields(node, &format::FLAG);
    reader.field(&fields, "base", amount).unwrap_or(false.into())
}

pub(super) fn enumeration(reader: &mut Reader<'_>, node: &Node<'_>) -> EnumDef {
    let fields = reader.fields(node, &format::ENUM);
    let value = |reader: &mut Reader<'_>, node| {
        let name = reader.name(node)?;
        // A modifier's `value` could mean either.
        super::amounts::check_free(reader, &name);
        Some(name.text)
    };
    let values = reader.field(&fields, "values", |reader, node| reader.list(node, value));
    let base = reader.field(&fields, "base", Reader::text);
    match values {
        Some(values) => base.into_iter().fold(EnumDef::new(values), EnumDef::base),
        None => EnumDef::new(["?"]),
    }
}

pub(super) fn group(reader: &mut Reader<'_>, node: &Node<'_>) -> GroupRule {
    let rule = choose!(reader, node, format::GROUP, GroupRule { Highest, Lowest },
        Chosen::Fields("Capped", bounds) => Some(GroupRule::Capped {
            min: reader.field(&bounds, "min", number).unwrap_or(f64::NEG_INFINITY),
            max: reader.field(&bounds, "max", number).unwrap_or(f64::INFINITY),
        }),
        Chosen::Value("Ranked", weights) => {
            reader.complete_list(weights, number).map(GroupRule::Ranked)
        },
    );
    rule.unwrap_or(GroupRule::Highest)
}

pub(super) fn kind(reader: &mut Reader<'_>, node: &Node<'_>) -> KindDef {
    let fields = reader.fields(node, &format::KIND);
    let mut kind = set_fields!(reader, fields, KindDef::new(), { tags: Reader::texts, effects: Reader::texts });
    for (stat, node) in reader.map(&fields, "base") {
        kind =
            amount(reader, node).into_iter().fold(kind, |kind, value| kind.base(&stat.text, value));
    }
    kind
}
