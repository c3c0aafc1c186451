//! Gives each effect the arguments that it must carry for others.
//!
//! An effect may apply another long after its source is gone, so it captures what that one reads,
//! for that one's tags. `on_expiry` and `on_overflow` have no `caller` of their own, so their
//! effects' caller values are asked for up front too.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::hash::Hash;

use gameplay_stats::RuleLocation;
use gameplay_stats::internals::{Bits, Compiler, Names};
use hashbrown::{HashMap, HashSet};

use super::names::{Mention, Vocabulary, too_many_args};
use super::{Arg, ArgKind, Effect, EffectIndex, Rules, Who};
use crate::hashing::{mix, stable};

/// The most arguments of an effect, counting a name once for each set of tags that it is read for.
const MAX_ARGS: usize = 16 * Rules::MAX_CAPTURES;

pub(super) fn link(
    compiler: &mut Compiler,
    words: &Vocabulary,
    effects: &mut [Effect],
    at: &[RuleLocation],
) {
    for effect in &mut *effects {
        let tags: Arc<[u16]> = effect.tags.clone().into();
        for arg in effect.args.iter_mut().filter(|arg| arg.is_cell()) {
            (arg.tags, arg.inherits) = (tags.clone(), effect.inherits_tags);
        }
        effect.args.iter_mut().for_each(|arg| arg.key = rekey(compiler.tags(), arg, &arg.tags));
    }
    // Each name once, and then its variants: the state hash takes arguments in this order.
    let inherited = hand_up(effects, |effect| successors(effect).collect(), |_| true, |_| ());
    let variant = |arg: &Arg| (arg.tags.clone(), arg.inherits);
    let children = |effect: &Effect| {
        let triggers =
            effect.triggers.iter().filter(|own| own.from == Who::Source && !own.needs[0]);
        successors(effect).chain(triggers.filter_map(|trigger| trigger.apply)).collect()
    };
    let inherited =
        inherited.and_then(|()| hand_up(effects, children, |arg| !arg.is_caller(), variant));
    if let Err(crowded) = inherited {
        return too_many_args(compiler, &at[crowded]);
    }
    check_given(compiler, effects, at);
    if let Err(crowded) = add_spares(words, effects) {
        return too_many_args(compiler, &at[crowded]);
    }
    for effect in effects {
        for (arg, position) in effect.args.iter_mut().zip(0..) {
            // A copy that was handed up unchanged has its key already.
            if arg.key == 0 {
                arg.key = rekey(compiler.tags(), arg, &arg.tags);
            }
            effect.callers.extend(arg.is_caller().then_some((arg.number, position)));
        }
    }
}

/// The key of an argument if it were read for these tags, whatever their order. Saves hold keys, so
/// this can never change. It has 48 bits, which every format's numbers can hold.
pub(crate) fn rekey(names: &Names, arg: &Arg, tags: &[u16]) -> u64 {
    let kind = stable((arg.is_cell(), arg.is_caller()));
    let name = arg.name.bytes().fold(kind, |key, byte| mix(key ^ u64::from(byte)));
    tags.iter().map(|&tag| mix(names.id(tag).into())).fold(name, u64::wrapping_add) >> 16
}

fn successors(effect: &Effect) -> impl Iterator<Item = EffectIndex> {
    effect.on_overflow.iter().chain(&effect.on_expiry).copied()
}

/// Gives each effect the `wanted` arguments of its `children`, and of theirs, once for each `variant`.
/// The error is an effect that would have too many.
fn hand_up<V: Eq + Hash>(
    effects: &mut [Effect],
    children: impl Fn(&Effect) -> Vec<EffectIndex>,
    wanted: impl Fn(&Arg) -> bool,
    variant: impl Fn(&Arg) -> V,
) -> Result<(), usize> {
    let mut parents = vec![Vec::new(); effects.len()];
    for (parent, effect) in effects.iter().enumerate() {
        children(effect).into_iter().for_each(|child| parents[usize::from(child.0)].push(parent));
    }
    // In a long chain each effect has hundreds of arguments, so they are told apart by a number.
    let mut ids = HashMap::new();
    let mut id_of = |arg: &Arg| {
        let next = ids.len() as u32;
        *ids.entry((arg.kind as u8, arg.number, variant(arg))).or_insert(next)
    };
    let mut waiting = Vec::new();
    for (child, effect) in effects.iter().enumerate() {
        waiting
            .extend(effect.args.iter().enumerate().map(|(index, arg)| (child, index, id_of(arg))));
    }
    let mut known = vec![HashSet::new(); effects.len()];
    waiting.iter().for_each(|&(child, _, id)| _ = known[child].insert(id));
    while let Some((child, index, id)) = waiting.pop() {
        let arg = effects[child].args[index].clone();
        for &parent in parents[child].iter().filter(|_| wanted(&arg)) {
            let (mut arg, mut id, effect) = (arg.clone(), id, &mut effects[parent]);
            if arg.inherits {
                let mut tags = [&*arg.tags, &effect.tags].concat();
                tags.sort_unstable();
                tags.dedup();
                (arg.tags, arg.inherits, arg.key) = (tags.into(), effect.inherits_tags, 0);
                id = id_of(&arg);
            }
            if known[parent].insert(id) {
                waiting.push((parent, effect.args.len(), id));
                push(&mut effect.args, arg).ok_or(parent)?;
            }
        }
    }
    Ok(())
}

fn push(args: &mut Vec<Arg>, arg: Arg) -> Option<()> {
    let is_first =
        |(index, arg): &(usize, &Arg)| !args[..*index].iter().any(|own| own.is_twin(arg));
    let is_crowded = args.len() >= Rules::MAX_CAPTURES
        && !args.iter().any(|own| own.is_twin(&arg))
        && args.iter().enumerate().filter(is_first).count() >= Rules::MAX_CAPTURES;
    (!is_crowded && args.len() < MAX_ARGS).then(|| args.push(arg))
}

/// Reports each trigger that leaves out a caller value which its effect reads.
fn check_given(compiler: &mut Compiler, effects: &[Effect], at: &[RuleLocation]) {
    for (effect, own_at) in effects.iter().zip(at) {
        for (index, trigger) in effect.triggers.iter().enumerate() {
            let Some(applied) = trigger.apply.map(|own| usize::from(own.0)) else { continue };
            let is_given = |arg: &Arg| trigger.caller.iter().any(|given| given.0 == arg.number);
            for arg in
                effects[applied].args.iter().filter(|arg| arg.is_required() && !is_given(arg))
            {
                let (effect, name) = (&at[applied].name, &arg.name);
                let message = format_args!(
                    "`{effect}` reads `caller.{name}`, which this trigger does not give; \
                     add `caller: {{ \"{name}\": … }}`"
                );
                compiler.invalid(&own_at.item("triggers", index).field("apply"), message);
            }
        }
    }
}

/// Makes room for the caller values that effects are given and do not read. Those that a listener
/// reads also pass down through `on_expiry` and `on_overflow`.
fn add_spares(words: &Vocabulary, effects: &mut [Effect]) -> Result<(), usize> {
    let mut heard = Bits::default();
    for (mention, _) in &words.mentions {
        if let Mention::Event(name) = *mention {
            heard.insert(name);
        }
    }
    let mut waiting = Vec::new();
    for effect in &*effects {
        for trigger in &effect.triggers {
            let given = trigger.caller.iter().filter_map(|given| Some((trigger.apply?, given.0)));
            waiting.extend(given);
        }
        for arg in effect.args.iter().filter(|arg| arg.is_caller() && heard.contains(arg.number)) {
            waiting.extend(successors(effect).map(|next| (next, arg.number)));
        }
    }
    waiting.reverse();
    while let Some((index, number)) = waiting.pop() {
        let effect = &mut effects[usize::from(index.0)];
        if effect.args.iter().any(|arg| arg.is_caller() && arg.number == number) {
            continue;
        }
        let (kind, name, tags) =
            (ArgKind::SpareCaller, words.callers.name(number).into(), [].into());
        let arg = Arg { kind, number, name, tags, inherits: false, key: 0 };
        push(&mut effect.args, arg).ok_or(usize::from(index.0))?;
        if heard.contains(number) {
            waiting.extend(successors(effect).map(|next| (next, number)));
        }
    }
    Ok(())
}
