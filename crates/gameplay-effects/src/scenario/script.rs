//! A scenario's actors and steps, with every name checked. An actor is its position in `actors`.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use gameplay_stats::{StatId, StatValue, Stats};
use rules_syntax::internals::{Quoted, Span};

use super::Limit;
use crate::rules::EffectIndex;
use crate::{CastPhase, KindDef};

#[derive(Clone, Debug)]
pub(super) struct Script {
    pub(super) actors: Vec<Actor>,
    pub(super) steps: Vec<Step>,
    /// In the order in which they first appear. That of actors who name none is empty.
    pub(super) teams: Vec<String>,
    pub(super) seed: Option<u64>,
    pub(super) runs: Option<u64>,
    pub(super) limits: Vec<Limit>,
}

#[derive(Clone, Debug)]
pub(super) struct Actor {
    pub(super) name: String,
    /// With its bases and tags, and those of its kind.
    pub(super) stats: Stats,
    /// A position in [`Script::teams`].
    pub(super) team: usize,
    pub(super) at: (f64, f64),
    pub(super) priorities: Vec<Priority>,
    /// If it has priorities, all actors: nearest first, and then in the order of the script.
    pub(super) nearest: Vec<usize>,
}

impl Actor {
    pub(super) fn distance(&self, other: &Self) -> f64 {
        libm::hypot(self.at.0 - other.at.0, self.at.1 - other.at.1)
    }
}

/// An entry of an actor's `priorities`.
#[derive(Clone, Debug)]
pub(super) struct Priority {
    pub(super) span: Span,
    pub(super) effect: EffectIndex,
    /// Without one, the actor itself.
    pub(super) on: Option<Set>,
    /// A position among the rules' conditions.
    pub(super) when: Option<usize>,
    pub(super) level: f64,
    pub(super) caller: Vec<(String, f64)>,
    /// Whether it can become usable while nothing falls due, other than by its own cooldowns.
    pub(super) reads_clock: bool,
}

/// The sets of actors that a scenario knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Set {
    Enemies,
    Allies,
    All,
}

impl Set {
    pub(crate) const NAMES: [&str; 3] = ["enemies", "allies", "all"];

    pub(super) fn named(name: &str) -> Option<Self> {
        Some(
            [Self::Enemies, Self::Allies, Self::All]
                [Self::NAMES.iter().position(|&own| own == name)?],
        )
    }

    pub(super) fn has(self, is_ally: bool) -> bool {
        self == Self::All || is_ally == (self == Self::Allies)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) span: Span,
    pub(super) action: Action,
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Apply {
        effect: String,
        target: usize,
        source: Option<usize>,
        level: f64,
        caller: Vec<(String, f64)>,
        /// Whether it is expected to be refused, if the step says.
        refused: Option<bool>,
    },
    Advance(Duration),
    Fight {
        time: Duration,
        pool: Option<StatId>,
    },
    Expect(Expectation),
    ExpectStacks {
        effect: String,
        target: usize,
        source: Option<usize>,
        value: u32,
    },
    ExpectTag {
        target: usize,
        tag: String,
        value: bool,
    },
    ExpectCooldown {
        effect: String,
        source: usize,
        left: Option<f64>,
        charges: Option<u32>,
    },
    /// No phase stands for `Idle`.
    ExpectCast {
        source: usize,
        phase: Option<CastPhase>,
    },
    Rolls(Vec<f64>),
    SetPool {
        target: usize,
        pool: String,
        value: f64,
    },
    Interrupt(usize),
    /// Applies an actor's `effects`, or those of its kind. These come before the steps that are written.
    Start {
        actor: usize,
        kind: KindDef,
    },
    SetBase {
        target: usize,
        stat: String,
        value: Literal,
    },
    Remove {
        effect: String,
        target: usize,
        source: Option<usize>,
    },
    Despawn(usize),
    SaveAndLoad,
}

#[derive(Clone, Debug)]
pub(super) struct Expectation {
    pub(super) target: usize,
    pub(super) stat: String,
    pub(super) value: Literal,
    pub(super) within: Option<f64>,
    pub(super) for_tags: Vec<String>,
}

/// A stat's value, as a scenario writes it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Literal {
    Number(f64),
    Flag(bool),
    Variant(String),
}

impl<'a> From<&'a Literal> for StatValue<'a> {
    fn from(literal: &'a Literal) -> Self {
        match literal {
            Literal::Number(number) => (*number).into(),
            Literal::Flag(flag) => (*flag).into(),
            Literal::Variant(name) => name.as_str().into(),
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Every digit is shown, since the last may be why an exact expectation fails.
            Self::Number(number)
                if number.abs() < 1e16 && (*number == 0.0 || number.abs() >= 1e-7) =>
            {
                number.fmt(f)
            }
            Self::Number(number) => write!(f, "{number:e}"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Variant(name) => Quoted(name).fmt(f),
        }
    }
}
