//! What can go wrong in running effects.

use alloc::boxed::Box;
use alloc::format;
use core::fmt::Debug;

use gameplay_stats::{StatError, UnknownName};

use crate::limits::{MAX_CHAIN_DEPTH, MAX_CHAIN_LENGTH, MAX_INSTANCES, MAX_TRIGGERS};

/// A mistake in a call to the engine, or a limit that the rules ran into.
///
/// A refused application is an [`Outcome`](crate::Outcome), not an error. Unless a variant says
/// otherwise, the call changed nothing. Actor ids are given as their `Debug` text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EffectError {
    /// The rules have no such name.
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    /// A write does not suit its stat.
    #[error(transparent)]
    Stat(StatError),
    /// The host has no actor with this id.
    #[error("there is no actor {0}")]
    NoActor(Box<str>),
    /// The actor with this id was made from rules other than the engine's.
    #[error("actor {0} follows other rules than the engine; make actors from `Effects::rules`")]
    ForeignActor(Box<str>),
    /// The actor with this id was met under another id, or by another engine.
    #[error("actor {0} was moved or cloned from another id or engine; `forget` this id to use it")]
    MisplacedActor(Box<str>),
    /// The effect reads a `caller.` value that the application does not set.
    #[error("the effect `{effect}` reads `caller.{name}`, which the application does not set")]
    UnsetCallerValue {
        /// The effect's name.
        effect: Box<str>,
        /// The value's name.
        name: Box<str>,
    },
    /// The level, or a `caller.` value, is infinite or NaN.
    #[error("the number given for `{0}` is not finite")]
    NotFinite(Box<str>),
    /// The target has [`MAX_INSTANCES`](crate::Effects::MAX_INSTANCES), so this effect was not
    /// applied. If it was triggered, what led up to it stands.
    #[error("`{0}` cannot be applied: an actor can have at most {MAX_INSTANCES} effects")]
    TooManyInstances(Box<str>),
    /// `on_expiry` and `on_overflow` were stopped at this effect, after
    /// [`MAX_TRIGGERS`](crate::Effects::MAX_TRIGGERS). Those stand.
    #[error("effects trigger each other without end: stopped at `{0}`, after {MAX_TRIGGERS}")]
    EndlessTriggers(Box<str>),
    /// An advance stopped early, at the [limit](crate::Effects::set_tick_limit) given here.
    #[error("one advance may run {0} ticks and expiries; advance in smaller steps, or tick less")]
    TooManyTicks(u64),
    /// The advance would pass the end of the clock.
    #[error("the clock cannot run past 292 years")]
    ClockOverflow,
    /// Triggers were stopped in this loop, at [`MAX_CHAIN_DEPTH`](crate::Effects::MAX_CHAIN_DEPTH)
    /// or [`MAX_CHAIN_LENGTH`](crate::Effects::MAX_CHAIN_LENGTH). What they did stands.
    #[error(
        "triggers go on without end: {0}; a chain can be {MAX_CHAIN_DEPTH} deep \
         and {MAX_CHAIN_LENGTH} applications long"
    )]
    EndlessChain(Box<str>),
    /// A trigger's `Near` asks for this set, which the host does not know. What led up to it stands.
    #[error("the game does not answer `Near` for the set `{0}`; see `Host::near`")]
    UnknownSet(Box<str>),
}

impl EffectError {
    #[cold]
    pub(crate) fn about(id: impl Debug, variant: fn(Box<str>) -> Self) -> Self {
        variant(format!("{id:?}").into())
    }
}

impl From<StatError> for EffectError {
    fn from(error: StatError) -> Self {
        match error {
            StatError::Unknown(unknown) => Self::Unknown(unknown),
            other => Self::Stat(other),
        }
    }
}
