//! Reads effects, with their stacking and their prices.

use rules_syntax::internals::{Chosen, Node, Problem};

use super::amounts::{amount, number, required_amount, whole};
use super::parts::{change, modifier, strategy};
use super::{Reader, choose, combat, format, set_fields};
use crate::{
    Capture, CooldownDef, CostDef, EffectDef, Expiry, Overflow, Refresh, StackBy, StackingDef,
};

/// Reads an effect whose template, if it has one, is already written out.
pub(super) fn effect(reader: &mut Reader<'_>, node: &Node<'_>) -> EffectDef {
    let fields = reader.fields(node, &format::EFFECT);
    set_fields!(reader, fields, EffectDef::new(), {
        duration: amount,
        period: amount,
        tick_on_apply: Reader::boolean,
        live_period: Reader::boolean,
        partial_tick: Reader::boolean,
        decay_step: number,
        capture: |reader, node| choose!(reader, node, format::CAPTURE, Capture { Snapshot, Live }),
        stacking: stacking,
        modifiers: |reader, node| reader.list(node, modifier),
        changes: |reader, node| reader.list(node, change),
        strategies: |reader, node| reader.list(node, strategy),
        tags: Reader::texts,
        grants: Reader::texts,
        requires: Reader::texts,
        blocked_by: Reader::texts,
        source_requires: Reader::texts,
        source_blocked_by: Reader::texts,
        immune_to: Reader::texts,
        removes: Reader::texts,
        suspended_by: Reader::texts,
        costs: |reader, node| reader.list(node, cost),
        cooldown: amount,
        shared_cooldowns: |reader, node| reader.list(node, shared_cooldown),
        on_overflow: Reader::texts,
        on_expiry: Reader::texts,
        inherits_tags: Reader::boolean,
        when: amount,
        dispels: |reader, node| reader.list(node, combat::dispel),
        cooldown_changes: |reader, node| reader.list(node, combat::cooldown_change),
        time_changes: |reader, node| reader.list(node, combat::time_change),
        charges: amount,
        cast: combat::cast,
        triggers: |reader, node| reader.list(node, combat::trigger),
    })
}

fn stacking(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<StackingDef> {
    let fields = reader.fields(node, &format::STACKING);
    // The builder cannot tell a default that is written from one that is not.
    if fields.get("expiry").and_then(Node::as_str) == Some("Each") {
        for (field, node) in ["refresh", "reset_period"].map(|field| (field, fields.get(field))) {
            let Some(node) = node else { continue };
            let message = alloc::format!("`{field}` has no meaning under `expiry: Each`");
            let help = "delete it: there, each application has timers of its own";
            reader.report(Problem::error(node.span, message).help(help));
        }
    }
    Some(set_fields!(reader, fields, StackingDef::new(), {
        by: |reader, node| choose!(reader, node, format::STACK_BY, StackBy { Target, Source }),
        limit: |reader, node| whole(reader, node, 1..=u16::MAX),
        refresh: |reader, node| choose!(reader, node, format::REFRESH, Refresh { Reset, Keep, Extend, Longest },
            Chosen::Value("Carry", share) => number(reader, share).map(Refresh::Carry),
        ),
        reset_period: Reader::boolean,
        expiry: |reader, node| choose!(reader, node, format::EXPIRY, Expiry { All, OneStack, Each }),
        overflow: |reader, node| {
            choose!(reader, node, format::OVERFLOW, Overflow { Refresh, Refuse, Consume })
        },
    }))
}

fn cost(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<CostDef> {
    let fields = reader.fields(node, &format::COST);
    let amount = required_amount(reader, &fields, "amount");
    Some(CostDef::new(reader.field(&fields, "pool", Reader::text)?, amount))
}

fn shared_cooldown(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<CooldownDef> {
    let fields = reader.fields(node, &format::SHARED_COOLDOWN);
    let duration = required_amount(reader, &fields, "duration");
    Some(CooldownDef::new(reader.field(&fields, "name", Reader::text)?, duration))
}
