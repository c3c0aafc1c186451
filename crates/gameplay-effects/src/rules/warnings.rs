//! What is probably a mistake in the rules, though they can run.

use gameplay_stats::internals::{Bits, Compiler};
use gameplay_stats::{Amount, ModifierOp, NameKind, RuleIssueKind, RuleLocation};

use super::links::union;
use super::{Effect, EffectDef, Overflow};

/// From here up, a `PercentAdd` is likelier to mean 5% than 500%.
const LARGE_SHARE: f64 = 5.0;

/// A place that looks for a tag.
pub(super) struct TagTest {
    pub(super) tag: u16,
    pub(super) wanted: Wanted,
    pub(super) at: RuleLocation,
}

#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Granted,
    Describing,
    ReadFor,
}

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
        (lacks_a_period(def), "duration", "`changes` happen just once without a `period`"),
    ] {
        if unused {
            compiler.warn(&at.field(field), RuleIssueKind::UnusedField(why));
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
}

/// Whether it makes changes, and then lasts for a time in which nothing can come of it.
fn lacks_a_period(def: &EffectDef) -> bool {
    let counts = def.stacking.is_some_and(|stacking| stacking.overflow != Overflow::Refresh);
    let triggers = !(def.on_expiry.is_empty() && def.on_overflow.is_empty());
    let is_timed = def.duration.is_some() && def.period.is_none();
    is_timed && !(def.changes.is_empty() || def.holds() || counts || triggers)
}

/// The tags below `declared` are those that the game's code uses.
pub(super) fn of_tags(
    compiler: &mut Compiler,
    effects: &[Effect],
    tests: &[TagTest],
    declared: u16,
) {
    let granted = union(effects, |effect| &effect.grants);
    let described = union(effects, |effect| &effect.tags);
    for &TagTest { tag, wanted, ref at } in tests {
        let warning = match wanted {
            Wanted::Granted | Wanted::ReadFor if tag < declared => continue,
            Wanted::Granted if granted.contains(tag) => continue,
            Wanted::Describing | Wanted::ReadFor if described.contains(tag) => continue,
            Wanted::Granted => RuleIssueKind::TagNeverGranted,
            Wanted::Describing | Wanted::ReadFor => RuleIssueKind::TagNeverUsed,
        };
        compiler.warn(at, warning(compiler.tags().name(tag).into()));
    }
}

pub(super) fn of_groups(compiler: &mut Compiler, used: &Bits) {
    for group in (0..compiler.groups().count()).filter(|&group| !used.contains(group)) {
        let at = RuleLocation::new(NameKind::Group, compiler.groups().name(group));
        compiler.warn(&at, RuleIssueKind::UnusedGroup);
    }
}
