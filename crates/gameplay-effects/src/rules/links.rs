//! What follows from all the effects together.

use alloc::vec::Vec;

use gameplay_stats::internals::{Bits, CellIndex, Compiler, sort_graph};
use gameplay_stats::{RuleIssueKind, RuleLocation, StatRules};

use super::{ArgKind, Effect, EffectDef, Expr, Local, Name, On, Selector, SelectorIndex, Traits};

/// Orders effects after those that could suspend them, and refuses circles.
pub(super) fn rank_suspensions(
    compiler: &mut Compiler,
    effects: &mut [Effect],
    defs: &[&EffectDef],
    at: &[RuleLocation],
) {
    // Tags are nodes too, after the effects, which keeps the edges linear in the size of the rules.
    let node = |&tag: &u16| defs.len() + usize::from(tag);
    let mut edges = Vec::new();
    for (index, effect) in effects.iter().enumerate() {
        edges.extend(effect.suspended_by.iter().map(|tag| (index, node(tag))));
        edges.extend(effect.grants.iter().map(|tag| (node(tag), index)));
    }
    let (order, cycles) = sort_graph(node(&compiler.tags().count()), &edges);
    for (node, rank) in order.into_iter().zip(0..) {
        if let Some(effect) = effects.get_mut(node) {
            effect.suspension_rank = rank;
        }
    }
    for cycle in cycles {
        let steps = || cycle.iter().map(|&edge| edges[edge]).filter(|step| step.0 < defs.len());
        let path = steps().chain(steps().take(1)).map(|step| at[step.0].name.clone()).collect();
        let Some((first, tag)) = steps().next() else { continue };
        let is_it = |name: &str| compiler.tags().find(name).is_some_and(|own| node(&own) == tag);
        let index = defs[first].suspended_by.iter().position(|name| is_it(name)).unwrap_or(0);
        compiler
            .error(&at[first].item("suspended_by", index), RuleIssueKind::SuspensionCycle(path));
    }
}

/// The effects that some selectors match.
#[derive(Default)]
struct Selection {
    effects: Bits,
    tags: Bits,
}

impl Selection {
    fn of(selectors: &[Selector], chosen: impl Iterator<Item = SelectorIndex>) -> Self {
        let mut all = Self::default();
        for selector in chosen.map(|index| selectors[usize::from(index.0)]) {
            selector.effect.into_iter().for_each(|effect| all.effects.insert(effect.0));
            all.tags.insert_all(selector.tag.as_slice());
        }
        all
    }

    fn has(&self, effect: &Effect) -> bool {
        self.effects.contains(effect.index.0) || self.tags.contains_any(&effect.tags).is_some()
    }
}

pub(super) fn derive_traits(compiler: &Compiler, effects: &mut [Effect], selectors: &[Selector]) {
    let resisted = union(effects, |effect| &effect.immune_to);
    let any_immunity = effects.iter().any(|effect| !effect.immune_to.is_empty());
    let heard = [On::Sent, On::Received].map(|on| {
        let listeners = effects.iter().flat_map(|own| &own.triggers).filter(|own| own.on == on);
        Selection::of(selectors, listeners.filter_map(|listener| listener.hears))
    });
    let dispelled = effects.iter().flat_map(|effect| &effect.dispels).map(|dispel| dispel.of);
    let dispelled = Selection::of(selectors, dispelled);
    let mut conditions = union(effects, |effect| &effect.suspended_by);
    for template in compiler.templates() {
        conditions.insert_all(&template.conditions.requires);
        conditions.insert_all(&template.conditions.blocked_by);
    }
    let args = effects.iter().flat_map(|effect| &effect.args);
    args.filter(|arg| arg.kind == ArgKind::SourceTag).for_each(|arg| conditions.insert(arg.number));

    for effect in effects {
        let Traits { lasts, live, fades, reorders, .. } = effect.traits;
        let heard = heard.each_ref().map(|selection| selection.has(effect));
        let demands = effect.cooldown.is_some()
            || !(effect.costs.is_empty()
                && effect.shared_cooldowns.is_empty()
                && effect.source_requires.is_empty()
                && effect.source_blocked_by.is_empty());
        let resistible =
            resisted.contains_any(&effect.tags).is_some() || effect.inherits_tags && any_immunity;
        let ends_others = !(effect.removes.is_empty() && effect.dispels.is_empty());
        let captures = effect.args[..effect.captured_args()].iter().any(|arg| !arg.is_caller());
        let has_formulas =
            effect.when.is_some() || effect.duration.fixed().and(effect.period.fixed()).is_none();
        let names = effect.triggers.iter().flat_map(|own| own.amounts());
        let mut names = names.flat_map(|amount| &amount.written.names);
        let counts_stacks = names.any(|(name, _)| *name == Name::Stacks);
        drop(names);
        effect.traits = Traits {
            lasts,
            live,
            follows: lasts && live && effect.args.iter().any(|arg| arg.is_cell()),
            captures,
            asks_captures: captures && (has_formulas || effect.cast.is_some()),
            fades,
            // A dispel takes the latest application first.
            reorders: reorders || dispelled.has(effect),
            retags: !(effect.grants.is_empty() && effect.suspended_by.is_empty()),
            grants_matter: conditions.contains_any(&effect.grants).is_some(),
            demands,
            resistible,
            needs_admission: demands
                || resistible
                || effect.stacking.is_some()
                || has_formulas
                || effect.cast.is_some()
                || !(effect.requires.is_empty()
                    && effect.blocked_by.is_empty()
                    && effect.removes.is_empty()),
            repeats: false,
            sweeps: !(effect.dispels.is_empty()
                && effect.cooldown_changes.is_empty()
                && effect.time_changes.is_empty()),
            ends_others,
            changes_at_once: !effect.changes.is_empty() && !effect.period.is_some(),
            listens: effect.triggers.iter().any(|trigger| trigger.on.listens()),
            heard,
            sets_off: heard.contains(&true)
                || ends_others
                || effect.fires(On::Apply)
                || effect.tick_on_apply && effect.fires(On::Tick)
                || !effect.on_overflow.is_empty(),
            counts_stacks,
        };
    }
}

/// Gives the commonest amounts their local form, now that the effect has all its arguments.
pub(super) fn localize(effect: &mut Effect) {
    let (args, stats) = (effect.args.len(), &effect.changed_stats);
    let localize = |amount: &mut Expr, is_own: bool| {
        let local = |name| match name {
            Name::Arg(arg) => Some(Local::Arg(arg)),
            Name::Cell(cell) => Some(Local::Cell(cell)),
            Name::Level => Some(Local::Level),
            Name::Moved(stat) if is_own => {
                Some(Local::Moved((args + stats.iter().position(|&own| own == stat)?) as u16))
            }
            _ => None,
        };
        let is_local = amount.written.names.iter().all(|own| local(own.0).is_some());
        amount.local = (is_local && amount.program.stages.is_empty())
            .then(|| amount.program.formula.map(|name| local(name).unwrap_or(Local::Level)));
    };
    effect.changes.iter_mut().for_each(|change| localize(&mut change.by, true));
    for trigger in &mut effect.triggers {
        let amounts = trigger.caller.iter_mut().map(|own| &mut own.1).chain(&mut trigger.when);
        amounts.for_each(|amount| localize(amount, !trigger.on.listens()));
    }
}

/// n stacks make a tick's changes n times. That is one change of n times the size, unless a change
/// rolls, or moves what a change reads or moves.
pub(super) fn mark_repeats(stats: &StatRules, effects: &mut [Effect]) {
    let mut ranks = Bits::default();
    for effect in effects.iter_mut().filter(|own| own.stacking.is_some() && own.period.is_some()) {
        let (mut read, mut changed) = (Bits::default(), Bits::default());
        effect.changed_stats.iter().for_each(|stat| changed.insert(stat.0));
        for (name, _) in effect.changes.iter().flat_map(|change| &change.by.written.names) {
            if let Name::Cell(cell) | Name::Live { cell, .. } = *name {
                read.insert(cell.0);
            }
        }
        let mut interferes = |&stat: &CellIndex| {
            let matters =
                |cell: CellIndex| read.contains(cell.0) || cell != stat && changed.contains(cell.0);
            stats.can_move([stat], matters, &mut ranks)
        };
        effect.traits.repeats = effect.changes.len() > effect.changed_stats.len()
            || effect.changes.iter().any(|change| change.by.rolls)
            || effect.changed_stats.iter().any(&mut interferes);
    }
}

/// How many actors a live value can pass through. Each hop leaves from a followed cell of a higher
/// rank than the last, but for a final one to an effect's amounts.
pub(super) fn live_depth(effects: &[Effect]) -> usize {
    let mut followed = Bits::default();
    let args = effects.iter().filter(|effect| effect.traits.follows).flat_map(|own| &own.args);
    args.filter(|arg| arg.kind == ArgKind::Source).for_each(|arg| followed.insert(arg.number));
    followed.iter().count() + 1
}

pub(super) fn rolls(effect: &Effect) -> bool {
    effect.changes.iter().any(|change| change.by.rolls)
        || effect.triggers.iter().any(|trigger| {
            trigger.chance.is_some()
                || trigger.area.as_ref().is_some_and(|area| area.random)
                || trigger.amounts().any(|amount| amount.rolls)
        })
}

pub(super) fn union(effects: &[Effect], tags_of: impl Fn(&Effect) -> &[u16]) -> Bits {
    let mut all = Bits::default();
    effects.iter().for_each(|effect| all.insert_all(tags_of(effect)));
    all
}
