//! Reads triggers, casts, and what an effect does to other effects.

use rules_syntax::internals::{Chosen, Fields, Node, Problem, Value};

use super::amounts::{amount, required_amount};
use super::format::combat as described;
use super::{Reader, choose, set_fields};
use crate::{
    Aim, CastDef, CooldownChangeDef, DispelDef, NearDef, Payload, TimeChangeDef, TriggerDef,
    TriggerOn, Who,
};

pub(super) fn trigger(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<TriggerDef> {
    let fields = reader.fields(node, &described::TRIGGER);
    let on = reader.field(&fields, "on", occasion);
    let apply = reader.field(&fields, "apply", payload);
    let is_whole = on.is_some() && apply.is_some();
    let start = TriggerDef::new(on.unwrap_or(TriggerOn::Apply), apply.unwrap_or(Payload::Heard));
    let mut trigger = set_fields!(reader, fields, start, {
        to: aim,
        from: who,
        tags: Reader::texts,
        not_tags: Reader::texts,
        when: amount,
        chance: amount,
        level: amount,
    });
    for (name, node) in reader.map(&fields, "caller") {
        trigger = trigger.caller(name.text, amount(reader, node)?);
    }
    is_whole.then_some(trigger)
}

fn occasion(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<TriggerOn> {
    choose!(reader, node, described::OCCASION,
        TriggerOn { Apply, Tick, Expire, Remove, Dispel, Begin, Interrupt },
        Chosen::Value("Sent", effects) => reader.text(effects).map(TriggerOn::Sent),
        Chosen::Value("Received", effects) => reader.text(effects).map(TriggerOn::Received),
    )
}

fn payload(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<Payload> {
    match node.value {
        // Any other word is a name without its quotes.
        Value::Word(word) if described::PAYLOAD.variant(word).is_some() => {
            choose!(reader, node, described::PAYLOAD, Payload { Heard, Removed })
        }
        Value::Group('[', _) => {
            let help = "a trigger applies one effect; write a trigger for each";
            reader.mismatch(node, "an effect's name", Some(help.into()))
        }
        _ => reader.text(node).map(Payload::Effect),
    }
}

fn who(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<Who> {
    choose!(reader, node, described::WHO, Who { Target, Source, Other })
}

fn aim(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<Aim> {
    choose!(reader, node, described::AIM, Aim {},
        Chosen::Bare("Target") => Some(Aim::One(Who::Target)),
        Chosen::Bare("Source") => Some(Aim::One(Who::Source)),
        Chosen::Bare("Other") => Some(Aim::One(Who::Other)),
        Chosen::Fields("Near", fields) => near(reader, fields).map(Aim::Near),
    )
}

fn near(reader: &mut Reader<'_>, fields: Fields<'_>) -> Option<NearDef> {
    let set = reader.field(&fields, "set", Reader::text);
    let near = set_fields!(reader, fields, NearDef::new(set.clone().unwrap_or_default()), {
        of: who,
        range: amount,
        limit: amount,
        random: Reader::boolean,
    });
    set.and(Some(near))
}

pub(super) fn cast(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<CastDef> {
    if let Value::Number(_) | Value::Text(_) = node.value {
        let help = alloc::format!("write `cast: (windup: {})`", reader.sources.text(node.span));
        return reader.mismatch(node, described::CAST.what, Some(help));
    }
    let fields = reader.fields(node, &described::CAST);
    Some(set_fields!(reader, fields, CastDef::new(), {
        windup: amount,
        channel: Reader::boolean,
        recovery: amount,
        grants: Reader::texts,
        interrupted_by: Reader::texts,
    }))
}

pub(super) fn dispel(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<DispelDef> {
    let fields = reader.fields(node, &described::DISPEL);
    let tag = reader.field(&fields, "tag", Reader::text);
    let dispel = set_fields!(reader, fields, DispelDef::new(tag.clone().unwrap_or_default()), {
        stacks: amount,
        mine: Reader::boolean,
    });
    tag.and(Some(dispel))
}

pub(super) fn cooldown_change(
    reader: &mut Reader<'_>,
    node: &Node<'_>,
) -> Option<CooldownChangeDef> {
    let fields = reader.fields(node, &described::COOLDOWN_CHANGE);
    let by = reader.field(&fields, "by", amount);
    let reset = fields.get("reset").map_or(Some(false), |node| reader.boolean(node));
    let of = reader.field(&fields, "of", Reader::text)?;
    match (by, reset?) {
        (Some(by), false) => Some(CooldownChangeDef::by(of, by)),
        (None, true) => Some(CooldownChangeDef::reset(of)),
        _ => {
            let message = "a change of cooldowns needs either `by` or `reset: true`";
            reader.refuse(Problem::error(node.span, message))
        }
    }
}

pub(super) fn time_change(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<TimeChangeDef> {
    let fields = reader.fields(node, &described::TIME_CHANGE);
    let by = required_amount(reader, &fields, "by");
    let mine = reader.field(&fields, "mine", Reader::boolean).unwrap_or(false);
    Some(TimeChangeDef::new(reader.field(&fields, "of", Reader::text)?, by).mine(mine))
}
