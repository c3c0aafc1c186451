//! What is probably a mistake in the rules, though they can run.

use alloc::format;
use alloc::vec::Vec;

use gameplay_stats::internals::{Bits, Compiler, nearest, sort_graph};
use gameplay_stats::{
    Amount, ModifierOp, NameKind, RuleIssueKind, RuleLocation, RuleStep, StatKind,
};

use super::links::union;
use super::names::{Mention, Vocabulary};
use super::{Effect, EffectDef, Name, On, Overflow, Selector, SelectorIndex, Span, TriggerOn};

/// From here up, a `PercentAdd` is likelier to mean 5% than 500%.
const LARGE_SHARE: f64 = 5.0;

pub(super) fn of_fields(compiler: &mut Compiler, def: &EffectDef, fades: bool, at: &RuleLocation) {
    let (instant, untimed) = (!def.lasts(), def.duration.is_none());
    let overflows = def.stacking.is_some_and(|stacking| stacking.overflow != Overflow::Refuse);
    for (unused, field, why) in [
        (def.stacking.is_some() && instant, "stacking", "the effect is instant"),
        (!def.suspended_by.is_empty() && instant, "suspended_by", "the effect is instant"),
        (def.tick_on_apply && def.period.is_none(), "tick_on_apply", "there is no `period`"),
        (def.decay_step.is_some() && !fades, "decay_step", "no modifier decays"),
        (!def.on_expiry.is_empty() && untimed, "on_expiry", "there is no `duration`"),
        (!def.on_overflow.is_empty() && !overflows, "on_overflow", "no stack can overflow"),
        (ends_before_a_tick(def), "period", "the effect ends before the first period does"),
        (def.live_period && def.period.is_none(), "live_period", "there is no `period`"),
        (def.partial_tick && def.period.is_none(), "partial_tick", "there is no `period`"),
        (def.partial_tick && untimed, "partial_tick", "there is no `duration`"),
        (def.charges.is_some() && def.cooldown.is_none(), "charges", "there is no `cooldown`"),
        (lacks_a_period(def), "duration", "`changes` happen just once without a `period`"),
    ] {
        if unused {
            compiler.warn(&at.field(field), RuleIssueKind::UnusedField(why));
        }
    }
    for (index, trigger) in def.triggers.iter().enumerate() {
        let at = at.item("triggers", index);
        let why = match trigger.on {
            TriggerOn::Tick if def.period.is_none() => Some("there is no `period`"),
            TriggerOn::Expire if untimed => Some("there is no `duration`"),
            TriggerOn::Remove if instant => Some("the effect is instant"),
            TriggerOn::Begin | TriggerOn::Interrupt if def.cast.is_none() => {
                Some("there is no `cast`")
            }
            TriggerOn::Dispel if def.removes.is_empty() && def.dispels.is_empty() => {
                Some("there are no `removes` or `dispels`")
            }
            _ => None,
        };
        if let Some(why) = why {
            compiler.warn(&at.field("on"), RuleIssueKind::UnusedField(why));
        }
        if let Some(Amount::Number(chance)) = trigger.chance
            && chance > 1.0
        {
            let message = format_args!("a chance of {chance} always holds: 0.2 is 20%");
            compiler.doubt(&at.field("chance"), message);
        }
    }
    for (index, modifier) in def.modifiers.iter().enumerate() {
        if let (ModifierOp::PercentAdd, &Amount::Number(share)) = (modifier.op, &modifier.value)
            && share.is_finite()
            && share.abs() >= LARGE_SHARE
            && modifier.curve.is_none()
            && modifier.pipeline.is_empty()
        {
            let at = at.item("modifiers", index).field("value");
            compiler.warn(&at, RuleIssueKind::LargeShare(share));
        }
    }
}

/// A stacking effect can be kept going until its tick comes.
fn ends_before_a_tick(def: &EffectDef) -> bool {
    let times = (&def.duration, &def.period);
    matches!(times, (Some(Amount::Number(duration)), Some(Amount::Number(period))) if duration < period)
        && def.stacking.is_none()
        && !def.partial_tick
}

/// Whether it makes changes, and then lasts for a time in which nothing can come of it.
fn lacks_a_period(def: &EffectDef) -> bool {
    let counts = def.stacking.is_some_and(|stacking| stacking.overflow != Overflow::Refresh);
    let triggers =
        !(def.on_expiry.is_empty() && def.on_overflow.is_empty() && def.triggers.is_empty());
    let is_timed = def.duration.is_some() && def.period.is_none();
    is_timed && !(def.changes.is_empty() || def.holds() || counts || triggers || def.cast.is_some())
}

/// A live capture does nothing for a time, which is worked out once.
pub(super) fn of_capture(compiler: &mut Compiler, effect: &Effect, at: &RuleLocation) {
    let Span::Formula(period, _) = &effect.period else { return };
    let is_source = |(name, _): &(Name, _)| match *name {
        Name::Arg(arg) => effect.args[usize::from(arg)].is_cell(),
        _ => false,
    };
    if effect.traits.live && period.written.names.iter().any(is_source) {
        let message = "`capture: Live` does nothing for `period`, which is fixed at application; \
                       add `live_period: true` to work it out again at each tick";
        compiler.doubt(&at.field("capture"), message);
    }
}

/// The tags below `declared` are those that the game's code uses.
pub(super) fn of_mentions(
    compiler: &mut Compiler,
    words: &Vocabulary,
    effects: &[Effect],
    selectors: &[Selector],
    declared: u16,
) {
    let (mut granted, mut cooled) = (union(effects, |effect| &effect.grants), Bits::default());
    let described = union(effects, |effect| &effect.tags);
    let (mut given, mut bounded) = (Bits::default(), Bits::default());
    for effect in effects {
        effect.cast.iter().for_each(|cast| granted.insert_all(&cast.grants));
        effect.cooldown.iter().for_each(|_| cooled.insert_all(&effect.tags));
        effect.callers.iter().for_each(|caller| given.insert(caller.0));
        effect.triggers.iter().flat_map(|own| &own.caller).for_each(|own| given.insert(own.0));
    }
    let is_among = |tags: &Bits, of: SelectorIndex| {
        selectors[usize::from(of.0)].tag.is_some_and(|tag| tags.contains(tag))
    };
    for (mention, at) in &words.mentions {
        let warning = match *mention {
            Mention::Granted(tag) | Mention::ReadFor(tag) if tag < declared => continue,
            Mention::Granted(tag) if granted.contains(tag) => continue,
            Mention::Describing(tag) | Mention::ReadFor(tag) if described.contains(tag) => continue,
            Mention::Granted(tag) => never_granted(compiler, tag, at),
            Mention::Describing(tag) | Mention::ReadFor(tag) => {
                RuleIssueKind::TagNeverUsed(compiler.tags().name(tag).into())
            }
            Mention::Effects(of) if selectors[usize::from(of.0)].effect.is_some() => continue,
            Mention::Cooldowns(of) if selectors[usize::from(of.0)].cooldown.is_some() => continue,
            Mention::Effects(of) if is_among(&described, of) => continue,
            Mention::Cooldowns(of) if is_among(&cooled, of) => continue,
            Mention::Effects(of) => unmatched(compiler, words, "effect", of),
            Mention::Cooldowns(of) => unmatched(compiler, words, "effect with a cooldown", of),
            Mention::Event(name) if given.contains(name) => continue,
            Mention::Event(name) => RuleIssueKind::Doubtful(format!(
                "this is always 0, because no application has the caller value `{}`",
                words.callers.name(name)
            )),
            Mention::Bound(stat, _) if bounded.contains(stat.0) => continue,
            Mention::Bound(stat, bound) => {
                bounded.insert(stat.0);
                RuleIssueKind::Doubtful(format!(
                    "changes that take `{}` past its `{bound}` are kept in its base, and must be \
                     undone before it moves again; make it a pool to have it stop at the bound",
                    compiler.stats().name(stat)
                ))
            }
        };
        compiler.warn(at, warning);
    }
}

/// A tag that nothing grants may be a stat or a condition on one, in a field that takes tags.
fn never_granted(compiler: &Compiler, tag: u16, at: &RuleLocation) -> RuleIssueKind {
    let name = compiler.tags().name(tag);
    let field = at.path.iter().rev().find_map(|step| match step {
        RuleStep::Field(field) => Some(*field),
        RuleStep::Index(_) => None,
    });
    let (Some(field), None) = (field, &at.span) else {
        return RuleIssueKind::TagNeverGranted(name.into());
    };
    let what = match compiler.stats().find(name).map(|stat| compiler.kind(stat)) {
        Some(StatKind::Flag) => "a flag",
        Some(_) => "a stat",
        None if name.contains(['<', '>', '=', '(']) => "a formula",
        None => return RuleIssueKind::TagNeverGranted(name.into()),
    };
    let on_source =
        if field.starts_with("source_") { ", with `source.` before each name" } else { "" };
    let condition = if field.ends_with("requires") { name.into() } else { format!("not({name})") };
    let remedy = match at.path.first() {
        Some(RuleStep::Field("modifiers")) => format!("put `if({condition}, …, …)` in the `value`"),
        _ => format!("write `when: \"{condition}\"`"),
    };
    RuleIssueKind::Doubtful(format!(
        "`{name}` is {what}, and `{field}` takes only tags; for a condition on a stat, \
         {remedy}{on_source}"
    ))
}

fn unmatched(
    compiler: &Compiler,
    words: &Vocabulary,
    what: &str,
    of: SelectorIndex,
) -> RuleIssueKind {
    let word = words.selectors.name(of.0);
    // Each search goes through all names, so only the first few words get one.
    let lists = [&words.effects, &words.cooldowns, compiler.tags()].into_iter();
    let known = lists.flat_map(|names| (0..names.count()).map(|index| names.name(index)));
    let near = (of.0 < 1000).then(|| nearest(word, known.filter(|&name| name != word))).flatten();
    let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
    RuleIssueKind::Doubtful(format!("no {what} has the name or tag `{word}`{hint}"))
}

/// Warns of effects that apply each other in a circle which nothing can break.
pub(super) fn of_loops(compiler: &mut Compiler, effects: &[Effect], at: &[RuleLocation]) {
    let is_sure = |effect: &&Effect| {
        let tests = !(effect.requires.is_empty() && effect.blocked_by.is_empty());
        let refuses = effect.stacking.is_some_and(|own| own.overflow == Overflow::Refuse);
        let timed = effect.duration.fixed().and(effect.period.fixed()).is_none();
        let asks = effect.traits.demands || effect.traits.resistible || effect.when.is_some();
        let waits = effect
            .cast
            .as_ref()
            .is_some_and(|cast| cast.windup.is_some() || cast.recovery.is_some() || cast.channel);
        !(tests || refuses || timed || asks || waits)
    };
    let (mut edges, mut triggers) = (Vec::new(), Vec::new());
    for effect in effects.iter().filter(is_sure) {
        for (index, own) in effect.triggers.iter().enumerate() {
            let is_plain = own.when.is_none() && own.chance.is_none() && own.area.is_none();
            let always = is_plain && own.tags.is_empty() && own.not_tags.is_empty();
            if let Some(applied) = own.apply.filter(|_| always && own.on == On::Apply) {
                edges.push((usize::from(effect.index.0), usize::from(applied.0)));
                triggers.push(index);
            }
        }
    }
    for cycle in sort_graph(effects.len(), &edges).1 {
        let Some(&first) = cycle.first() else { continue };
        let names = cycle.iter().chain([&first]).map(|&edge| at[edges[edge].0].name.as_str());
        let message = format!(
            "these effects apply one another without end: {}; give a trigger a `when` or a `chance`",
            names.collect::<Vec<_>>().join(" -> ")
        );
        compiler
            .doubt(&at[edges[first].0].item("triggers", triggers[first]).field("apply"), message);
    }
}

pub(super) fn of_groups(compiler: &mut Compiler, used: &Bits) {
    for group in (0..compiler.groups().count()).filter(|&group| !used.contains(group)) {
        let at = RuleLocation::new(NameKind::Group, compiler.groups().name(group));
        compiler.warn(&at, RuleIssueKind::UnusedGroup);
    }
}
