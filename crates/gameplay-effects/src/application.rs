//! Asking for an effect, and the answer.

use core::fmt;
use core::num::NonZeroU32;
use core::time::Duration;

use gameplay_stats::internals::setters;
use gameplay_stats::{NameOrId, StatId, Tag};

use crate::{CooldownId, EffectId, Rules};

/// One application of an effect, for [`Effects::apply`](crate::Effects::apply).
///
/// ```
/// # use gameplay_effects::Application;
/// # let (hero, orc) = (0, 1);
/// let drink = Application::new("potion", hero);
/// let shot = Application::new("arrow", orc).source(hero).level(3).caller(&[("draw", 0.8)]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Application<'a, Id> {
    pub(crate) effect: NameOrId<'a, EffectId>,
    pub(crate) target: Id,
    pub(crate) source: Id,
    pub(crate) level: f64,
    pub(crate) caller: &'a [(&'a str, f64)],
}

impl<'a, Id: Copy> Application<'a, Id> {
    /// An effect that `target` applies to itself, at level 1.
    #[inline]
    pub fn new(effect: impl Into<NameOrId<'a, EffectId>>, target: Id) -> Self {
        Self { effect: effect.into(), target, source: target, level: 1.0, caller: &[] }
    }

    setters! {
        /// Who applies it, pays its costs, and is read by `source.` names.
        source: plain Id,
        /// What formulas read as `level`.
        level: into f64,
        /// What formulas read as `caller.name`. Every name that the effect reads must be here.
        caller: plain &'a [(&'a str, f64)],
    }
}

/// The handle of an effect's instance on the actor that it was applied to.
///
/// That actor never uses it again, and it stays good across saves and hot reloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct InstanceId(pub(crate) u64);

/// What an application did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// The effect is instant, and has made its changes.
    Instant,
    /// It started this instance.
    Started(InstanceId),
    /// It joined an instance.
    Stacked {
        /// The instance.
        instance: InstanceId,
        /// How many stacks that has now.
        stacks: u16,
    },
    /// It overflowed this instance, which ended.
    Consumed(InstanceId),
    /// Nothing happened, and nothing was paid.
    Refused(Refusal),
    /// It began a cast, which without a windup has had its release too.
    Casting,
}

/// The number of one accepted application or one tick, by which [events](crate::EventKind::Caused)
/// refer to it. An engine uses each again after four billion others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct ApplicationId(pub(crate) NonZeroU32);

/// How far a cast has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CastPhase {
    /// It has begun, and nothing has been paid.
    Windup,
    /// It was released, and goes on for as long as its instance does.
    Channel,
    /// It has done its work, and the source cannot yet begin another.
    Recovery,
}

impl Outcome {
    /// Why it was refused, if it was.
    pub fn refusal(&self) -> Option<Refusal> {
        if let Self::Refused(refusal) = *self { Some(refusal) } else { None }
    }

    /// The instance that it started or joined.
    pub fn instance(&self) -> Option<InstanceId> {
        match *self {
            Self::Started(instance) | Self::Stacked { instance, .. } => Some(instance),
            _ => None,
        }
    }
}

/// Why an application was refused. The source is checked first, then the target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Refusal {
    /// A triggered effect asks for tags, costs or cooldowns of a source that is gone.
    SourceGone,
    /// The source lacks this tag.
    SourceRequires(Tag),
    /// The source has this tag.
    SourceBlockedBy(Tag),
    /// One of the source's cooldowns is running.
    Cooldown {
        /// The one with the most time left.
        cooldown: CooldownId,
        /// That time.
        left: Duration,
    },
    /// The source cannot pay a cost.
    Cost {
        /// The pool that falls short.
        pool: StatId,
        /// The cost.
        amount: f64,
        /// What the pool holds.
        available: f64,
    },
    /// A formula gave a cost on this pool that is not finite.
    InvalidCost(StatId),
    /// The target lacks this tag.
    Requires(Tag),
    /// The target has this tag.
    BlockedBy(Tag),
    /// This effect makes the target immune.
    Immune(EffectId),
    /// The instance is at its stack limit, and the effect refuses to overflow.
    StackLimit,
    /// A formula gave a duration or period under 1 ns, or a time that is not finite.
    InvalidTime,
    /// The effect's `when` does not hold.
    When,
    /// The effect has a cast, and the source is in that of this effect.
    Casting(EffectId),
    /// The effect's `charges` are under 1.
    NoCharges,
}

impl Refusal {
    /// The reason in words, with the names that these rules have for its handles.
    pub fn describe(self, rules: &Rules) -> impl fmt::Display {
        let tag = |tag| rules.stats().tag_name(tag).unwrap_or("?");
        let stat = |stat| rules.stats().stat_name(stat).unwrap_or("?");
        fmt::from_fn(move |f| match self {
            Self::SourceGone => f.write_str("the source is gone"),
            Self::SourceRequires(lacked) => write!(f, "the source lacks `{}`", tag(lacked)),
            Self::SourceBlockedBy(had) => write!(f, "the source has `{}`", tag(had)),
            Self::Cooldown { cooldown, left } => {
                let name = rules.cooldown_name(cooldown).unwrap_or("?");
                write!(f, "the cooldown `{name}` has {} s left", left.as_secs_f64())
            }
            Self::Cost { pool, amount, available } => {
                write!(f, "it costs {amount} `{}`, and the source has {available}", stat(pool))
            }
            Self::InvalidCost(pool) => write!(f, "its cost in `{}` is not finite", stat(pool)),
            Self::Requires(lacked) => write!(f, "the target lacks `{}`", tag(lacked)),
            Self::BlockedBy(had) => write!(f, "the target has `{}`", tag(had)),
            Self::Immune(by) => {
                write!(f, "`{}` makes the target immune", rules.effect_name(by).unwrap_or("?"))
            }
            Self::StackLimit => f.write_str("it is at its stack limit"),
            Self::InvalidTime => f.write_str("one of its times is under 1 ns or not finite"),
            Self::When => f.write_str("its `when` does not hold"),
            Self::Casting(other) => {
                write!(f, "the source is casting `{}`", rules.effect_name(other).unwrap_or("?"))
            }
            Self::NoCharges => f.write_str("the source has no charges of it"),
        })
    }
}
