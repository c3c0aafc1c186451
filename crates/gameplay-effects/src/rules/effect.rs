//! The compiled form of an effect. Tags, stats, cooldowns and caller values go by their numbers.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use gameplay_stats::internals::{CellIndex, Program};
use modifiers_magnitude::BoundFormula;
use modifiers_strategy::StrategyData;

use super::{EffectId, Expiry, StackingDef, Who};
use crate::time::{Nanos, Round};

/// An effect's position in the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EffectIndex(pub(crate) u16);

/// The position of a [`Selector`] in the rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SelectorIndex(pub(crate) u16);

pub(crate) struct Effect {
    pub(crate) id: EffectId,
    pub(crate) index: EffectIndex,
    pub(crate) duration: Span,
    pub(crate) period: Span,
    pub(crate) tick_on_apply: bool,
    pub(crate) live_period: bool,
    pub(crate) partial_tick: bool,
    pub(crate) decay_step: Nanos,
    pub(crate) stacking: Option<StackingDef>,
    /// Its modifiers, which the stats' rules hold.
    pub(crate) templates: Range<u32>,
    pub(crate) changes: Vec<Change>,
    pub(crate) strategies: Vec<StrategyData>,
    /// With their parents, sorted.
    pub(crate) tags: Box<[u16]>,
    pub(crate) inherits_tags: bool,
    /// With their parents, sorted.
    pub(crate) grants: Box<[u16]>,
    pub(crate) requires: Box<[u16]>,
    pub(crate) blocked_by: Box<[u16]>,
    pub(crate) source_requires: Box<[u16]>,
    pub(crate) source_blocked_by: Box<[u16]>,
    pub(crate) immune_to: Box<[u16]>,
    pub(crate) removes: Box<[u16]>,
    pub(crate) suspended_by: Box<[u16]>,
    pub(crate) when: Option<Expr>,
    pub(crate) costs: Vec<(CellIndex, Expr)>,
    pub(crate) cooldown: Option<(u16, Expr)>,
    pub(crate) charges: Option<Expr>,
    pub(crate) shared_cooldowns: Vec<(u16, Expr)>,
    pub(crate) cast: Option<Cast>,
    pub(crate) dispels: Vec<Sweep>,
    pub(crate) cooldown_changes: Vec<Sweep>,
    pub(crate) time_changes: Vec<Sweep>,
    pub(crate) triggers: Vec<Trigger>,
    pub(crate) on_overflow: Box<[EffectIndex]>,
    pub(crate) on_expiry: Box<[EffectIndex]>,

    /// What an application brings along: first what this effect reads, then what it keeps for the
    /// effects that it applies and for listeners.
    pub(crate) args: Vec<Arg>,
    /// How many of those this effect reads itself.
    pub(crate) own_args: usize,
    /// The name and position of each caller value among them.
    pub(crate) callers: Vec<(u16, u16)>,
    /// The stats that it changes, each once.
    pub(crate) changed_stats: Vec<CellIndex>,
    /// Above that of every effect that could suspend it.
    pub(crate) suspension_rank: u32,
    pub(crate) traits: Traits,
}

/// What follows from an effect's fields and from the other effects, so that the engine can skip
/// the steps that do not concern it.
#[derive(Default)]
pub(crate) struct Traits {
    /// An application starts an instance.
    pub(crate) lasts: bool,
    /// Its `capture` is `Live`.
    pub(crate) live: bool,
    /// It lasts, reads its source, and does so live.
    pub(crate) follows: bool,
    /// It reads or keeps a value of its source at application.
    pub(crate) captures: bool,
    /// Its admission depends on those values.
    pub(crate) asks_captures: bool,
    /// A modifier decays, so that it needs a timer for each step.
    pub(crate) fades: bool,
    /// A further application puts it last in its target's order of application.
    pub(crate) reorders: bool,
    /// Its coming or going bears on the target's tags, or they on it.
    pub(crate) retags: bool,
    /// It grants a tag that a modifier or a suspension looks for.
    pub(crate) grants_matter: bool,
    /// It asks something of its source: tags, costs or cooldowns.
    pub(crate) demands: bool,
    /// Some effect may be immune to it.
    pub(crate) resistible: bool,
    /// There is something to decide before it is accepted.
    pub(crate) needs_admission: bool,
    /// Its stacks make their changes one after another, since those bear on each other.
    pub(crate) repeats: bool,
    /// It dispels, or moves cooldowns or times.
    pub(crate) sweeps: bool,
    /// It has `removes` or `dispels`.
    pub(crate) ends_others: bool,
    /// It has changes, and no period to wait for.
    pub(crate) changes_at_once: bool,
    /// It has a listener.
    pub(crate) listens: bool,
    /// Some listener hears it as sent, and some as received.
    pub(crate) heard: [bool; 2],
    /// An application of it can lead to others.
    pub(crate) sets_off: bool,
    /// A trigger reads `this.stacks`.
    pub(crate) counts_stacks: bool,
}

impl Effect {
    /// Whether any of these tags describes it.
    #[inline]
    pub(crate) fn has_any(&self, tags: &[u16]) -> bool {
        tags.iter().any(|tag| self.tags.binary_search(tag).is_ok())
    }

    /// Whether it has the selector's name or tag.
    #[inline]
    pub(crate) fn is(&self, selector: &Selector) -> bool {
        selector.effect == Some(self.index) || self.has_any(selector.tag.as_slice())
    }

    #[inline]
    pub(crate) fn fires(&self, on: On) -> bool {
        self.triggers.iter().any(|trigger| trigger.on == on)
    }

    /// Whether each application is an instance of its own, though they count as stacks.
    #[inline]
    pub(crate) fn stacks_apart(&self) -> bool {
        self.stacking.is_some_and(|stacking| stacking.expiry == Expiry::Each)
    }

    /// How many of its arguments an application reads from its source. What an instant effect
    /// triggers finds that source still there, and reads it for itself.
    #[inline]
    pub(crate) fn captured_args(&self) -> usize {
        if self.traits.lasts { self.args.len() } else { self.own_args }
    }

    /// The position among its arguments of the caller value with this name.
    #[inline]
    pub(crate) fn caller_arg(&self, name: u16) -> Option<usize> {
        self.callers.iter().find(|caller| caller.0 == name).map(|caller| caller.1.into())
    }

    /// The caller values that an application must set.
    pub(crate) fn caller_values(&self) -> impl Iterator<Item = &str> + Clone {
        self.args.iter().filter(|arg| arg.is_required()).map(|arg| &*arg.name)
    }
}

pub(crate) struct Change {
    pub(crate) stat: CellIndex,
    /// The position of that among the effect's `changed_stats`.
    pub(crate) position: u16,
    /// For a pool, the cell of its max.
    pub(crate) max: Option<CellIndex>,
    pub(crate) by: Expr,
}

/// A duration or a period. An effect that has none has a fixed [`Nanos::NEVER`].
pub(crate) enum Span {
    Fixed(Nanos),
    Formula(Expr, Round),
}

impl Span {
    #[inline]
    pub(crate) fn is_some(&self) -> bool {
        !matches!(self, Self::Fixed(Nanos::NEVER))
    }

    #[inline]
    pub(crate) fn fixed(&self) -> Option<Nanos> {
        if let Self::Fixed(span) = *self { Some(span) } else { None }
    }
}

pub(crate) struct Cast {
    pub(crate) windup: Option<Expr>,
    pub(crate) channel: bool,
    pub(crate) recovery: Option<Expr>,
    /// With their parents.
    pub(crate) grants: Box<[u16]>,
    pub(crate) interrupted_by: Box<[u16]>,
}

/// Something done to each of the target's effects or cooldowns that a selector matches.
pub(crate) struct Sweep {
    pub(crate) of: SelectorIndex,
    /// `None` takes all: every stack, or all the time left.
    pub(crate) amount: Option<Expr>,
    pub(crate) mine: bool,
}

/// A word in the rules that may be an effect's name, a tag, a cooldown's name, or several of them.
#[derive(Clone, Copy)]
pub(crate) struct Selector {
    pub(crate) effect: Option<EffectIndex>,
    pub(crate) tag: Option<u16>,
    pub(crate) cooldown: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum On {
    Apply,
    Tick,
    Expire,
    Remove,
    Dispel,
    Begin,
    Interrupt,
    Sent,
    Received,
}

impl On {
    pub(crate) fn listens(self) -> bool {
        matches!(self, Self::Sent | Self::Received)
    }
}

pub(crate) struct Trigger {
    /// Its position among the effect's.
    pub(crate) index: u16,
    pub(crate) on: On,
    /// What a listener hears.
    pub(crate) hears: Option<SelectorIndex>,
    /// `None` is the effect that was heard or removed.
    pub(crate) apply: Option<EffectIndex>,
    /// The target, or the middle of the area.
    pub(crate) to: Who,
    pub(crate) from: Who,
    pub(crate) area: Option<Area>,
    /// Whether it cannot do without its source, and its `Other`.
    pub(crate) needs: [bool; 2],
    /// Whether it has any of those needs, a `when`, a `chance` or a `level`.
    pub(crate) has_conditions: bool,
    pub(crate) tags: Box<[u16]>,
    pub(crate) not_tags: Box<[u16]>,
    pub(crate) when: Option<Expr>,
    pub(crate) chance: Option<Expr>,
    pub(crate) level: Option<Expr>,
    pub(crate) caller: Vec<(u16, Expr)>,
}

pub(crate) struct Area {
    pub(crate) set: Box<str>,
    pub(crate) range: Option<Expr>,
    pub(crate) limit: Option<Expr>,
    pub(crate) random: bool,
}

/// An amount that is worked out at one moment, as all but a modifier's are.
pub(crate) struct Expr {
    pub(crate) program: Program<Name>,
    /// The same formula, if it has no stages and all its names are local.
    pub(crate) local: Option<BoundFormula<Local>>,
    /// Whether it reads the actor that its bare names read, the source as it is now, and `Other`.
    pub(crate) reads: [bool; 3],
    pub(crate) rolls: bool,
    pub(crate) written: Box<Written>,
}

/// An amount as the rules have it, for a trace.
pub(crate) struct Written {
    pub(crate) field: Box<str>,
    pub(crate) formula: Box<str>,
    pub(crate) names: Vec<(Name, Box<str>)>,
}

/// What a name in a formula reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Name {
    /// A cell of the actor: the target, or in a cost, a cooldown or a cast's times the source.
    Cell(CellIndex),
    Level,
    Arg(u16),
    /// A cell of the source as it is now, or once that is gone, the argument.
    Live {
        arg: u16,
        cell: CellIndex,
    },
    /// A cell of `Other`.
    Other(CellIndex),
    /// `Who::Target` stands for the actor that bare names read.
    Has(Who, u16),
    Ask {
        who: Who,
        question: Question,
        mine: bool,
        of: SelectorIndex,
    },
    Stacks,
    Share,
    /// A caller value of the application that was heard.
    Event(u16),
    Moved(CellIndex),
    Random,
}

/// A [`Name`] that reads only a frame and its target.
#[derive(Clone, Copy)]
pub(crate) enum Local {
    Arg(u16),
    /// A position among the frame's values.
    Moved(u16),
    Cell(CellIndex),
    Level,
}

/// What a formula can ask about an actor's effects and cooldowns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Question {
    Stacks,
    Left,
    Level,
    Cooldown,
    Recharges,
}

/// A number that an application brings along. One that is not known is NaN.
#[derive(Clone)]
pub(crate) struct Arg {
    pub(crate) kind: ArgKind,
    /// The number of its cell, tag or caller value.
    pub(crate) number: u16,
    /// Without its prefix, in normal form.
    pub(crate) name: Arc<str>,
    /// The tags that a cell is read for, sorted: those of the effect that will use it.
    pub(crate) tags: Arc<[u16]>,
    /// Whether that effect also inherits whatever this one inherits.
    pub(crate) inherits: bool,
    /// Stands for the name and the tags under any rules, in saves and prepared applications.
    pub(crate) key: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ArgKind {
    /// A cell of the source, for a modifier or a time.
    Source,
    /// A cell of the source, for any other amount.
    SourceForAmounts,
    /// Whether the source has a tag, as 1 or 0.
    SourceTag,
    Caller,
    /// A caller value that the effect does not read, and carries for listeners and events.
    SpareCaller,
}

impl Arg {
    #[inline]
    pub(crate) fn is_cell(&self) -> bool {
        matches!(self.kind, ArgKind::Source | ArgKind::SourceForAmounts)
    }

    /// The cell that it reads, if it [is one](Self::is_cell).
    #[inline]
    pub(crate) fn cell(&self) -> CellIndex {
        CellIndex(self.number)
    }

    #[inline]
    pub(crate) fn is_caller(&self) -> bool {
        matches!(self.kind, ArgKind::Caller | ArgKind::SpareCaller)
    }

    #[inline]
    pub(crate) fn is_required(&self) -> bool {
        self.kind == ArgKind::Caller
    }

    /// Whether both read the same thing, whatever the tags.
    pub(crate) fn is_twin(&self, other: &Self) -> bool {
        self.kind == other.kind && self.number == other.number
    }
}
