//! The compiled form of an effect.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use gameplay_stats::internals::{Inputs, Program};
use modifiers_strategy::StrategyData;

use super::{EffectId, StackingDef};
use crate::time::{Round, nanos};

/// Tags, stats, effects and cooldowns go by their numbers here.
pub(crate) struct Effect {
    pub(crate) id: EffectId,
    pub(crate) lasts: bool,
    pub(crate) duration: Option<Span>,
    pub(crate) period: Option<Span>,
    pub(crate) tick_on_apply: bool,
    pub(crate) decay_step: u64,
    /// Whether a modifier decays, so that it needs a timer for each step.
    pub(crate) fades: bool,
    /// Whether it reads its source, and does so live.
    pub(crate) follows: bool,
    /// Whether each change reads its source afresh.
    pub(crate) live_changes: bool,
    /// Whether a further application puts it last, where the latest wins.
    pub(crate) overrides: bool,
    /// Whether its coming or going bears on the target's tags, or they on it.
    pub(crate) retags: bool,
    /// Whether it asks anything of its source: tags, costs or cooldowns.
    pub(crate) demands: bool,
    pub(crate) stacking: Option<StackingDef>,
    pub(crate) templates: Range<u32>,
    pub(crate) changes: Vec<(u16, Program)>,
    pub(crate) strategies: Vec<StrategyData>,
    /// What an application brings along, for this effect and those that it triggers.
    pub(crate) args: Vec<Arg>,
    /// With their parents, sorted.
    pub(crate) tags: Box<[u16]>,
    /// With their parents, sorted.
    pub(crate) grants: Box<[u16]>,
    pub(crate) requires: Box<[u16]>,
    pub(crate) blocked_by: Box<[u16]>,
    pub(crate) source_requires: Box<[u16]>,
    pub(crate) source_blocked_by: Box<[u16]>,
    pub(crate) immune_to: Box<[u16]>,
    pub(crate) removes: Box<[u16]>,
    pub(crate) suspended_by: Box<[u16]>,
    /// Above that of every effect that could suspend it.
    pub(crate) suspension_rank: u32,
    /// Whether any effect is immune to it.
    pub(crate) resistible: bool,
    /// Its duration and period, if they are fixed and nothing else about an application needs
    /// deciding.
    pub(crate) foregone: Option<(u64, u64)>,
    pub(crate) costs: Vec<(u16, Program)>,
    pub(crate) cooldowns: Vec<(u16, Program)>,
    pub(crate) on_overflow: Box<[u16]>,
    pub(crate) on_expiry: Box<[u16]>,
}

impl Effect {
    /// Whether any of these tags describes it.
    #[inline]
    pub(crate) fn has_any(&self, tags: &[u16]) -> bool {
        tags.iter().any(|tag| self.tags.binary_search(tag).is_ok())
    }

    pub(crate) fn caller_values(&self) -> impl Iterator<Item = &str> + Clone {
        self.args.iter().filter(|arg| arg.kind == ArgKind::Caller).map(|arg| &*arg.name)
    }
}

/// A duration or a period.
pub(crate) enum Span {
    Fixed(u64),
    Formula(Program, Round),
}

impl Span {
    #[inline]
    pub(crate) fn evaluate(&self, inputs: &Inputs<'_>, read: impl Fn(u16) -> f64) -> Option<u64> {
        match self {
            Self::Fixed(span) => Some(*span),
            Self::Formula(program, round) => nanos(program.evaluate(inputs, read), *round),
        }
    }
}

/// A number that an application brings along.
#[derive(Clone, PartialEq)]
pub(crate) struct Arg {
    pub(crate) kind: ArgKind,
    /// Without its prefix, in normal form.
    pub(crate) name: Arc<str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ArgKind {
    /// A cell of the source.
    Source(u16),
    /// A cell of the source, read for the effect's tags.
    SourceForTags(u16),
    /// Whether the source has a tag, as 1 or 0.
    SourceTag(u16),
    Caller,
}
