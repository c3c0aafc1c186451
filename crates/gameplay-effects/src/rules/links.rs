//! What follows from all the effects together.

use alloc::vec;
use alloc::vec::Vec;

use gameplay_stats::internals::{Bits, Compiler, sort_graph};
use gameplay_stats::{RuleIssueKind, RuleLocation};

use super::amounts::too_many_args;
use super::{Effect, EffectDef, Rules};

/// Gives each effect the arguments of those that it triggers, which have no caller of their own,
/// and may come when the source is gone.
pub(super) fn inherit_args(compiler: &mut Compiler, effects: &mut [Effect], at: &[RuleLocation]) {
    let mut parents = vec![Vec::new(); effects.len()];
    for (parent, effect) in effects.iter().enumerate() {
        for &child in effect.on_overflow.iter().chain(&effect.on_expiry) {
            parents[usize::from(child)].push(parent);
        }
    }
    let own = effects.iter().enumerate();
    let mut waiting: Vec<_> =
        own.flat_map(|(child, effect)| (0..effect.args.len()).map(move |i| (child, i))).collect();
    while let Some((child, index)) = waiting.pop() {
        let arg = effects[child].args[index].clone();
        for &parent in &parents[child] {
            let args = &mut effects[parent].args;
            if args.contains(&arg) {
                continue;
            } else if args.len() == Rules::MAX_CAPTURES {
                return too_many_args(compiler, &at[parent]);
            }
            waiting.push((parent, args.len()));
            args.push(arg.clone());
        }
    }
}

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

pub(super) fn mark_resistible(effects: &mut [Effect]) {
    let resisted = union(effects, |effect| &effect.immune_to);
    for effect in effects {
        effect.resistible = resisted.contains_any(&effect.tags).is_some();
    }
}

pub(super) fn union(effects: &[Effect], tags_of: impl Fn(&Effect) -> &[u16]) -> Bits {
    let mut all = Bits::default();
    effects.iter().for_each(|effect| all.insert_all(tags_of(effect)));
    all
}
