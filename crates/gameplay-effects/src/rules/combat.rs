//! Triggers, casts, and what an effect does to other effects, as they are written.

use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::Amount;
use gameplay_stats::internals::setters;

/// Applies another effect when something happens.
///
/// What it applies is an ordinary application, made at once and depth first. Bare names in its
/// amounts read [`Who::Target`], and rolls come from that actor's stream.
///
/// ```
/// # use gameplay_effects::*;
/// let thorns = TriggerDef::new(TriggerOn::Received("damage".into()), "damage")
///     .not_tags(["reflected"])
///     .to(Who::Other)
///     .caller("amount", "-0.2 * moved.health");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TriggerDef {
    pub(super) on: TriggerOn,
    pub(super) apply: Payload,
    pub(super) to: Aim,
    pub(super) from: Who,
    pub(super) tags: Vec<String>,
    pub(super) not_tags: Vec<String>,
    pub(super) when: Option<Amount>,
    pub(super) chance: Option<Amount>,
    pub(super) level: Option<Amount>,
    pub(super) caller: Vec<(String, Amount)>,
}

impl TriggerDef {
    /// A trigger that applies an effect to this effect's target, from this effect's source.
    pub fn new(on: TriggerOn, apply: impl Into<Payload>) -> Self {
        let (tags, not_tags, when, chance, level, caller) = Default::default();
        let (apply, to, from) = (apply.into(), Aim::One(Who::Target), Who::Source);
        Self { on, apply, to, from, tags, not_tags, when, chance, level, caller }
    }

    setters! {
        /// The target of what it applies: a [`Who`] or a [`NearDef`].
        to: into Aim,
        /// The source of what it applies.
        from: plain Who,
        /// It fires only if the application has all of these tags. That is the one that was heard,
        /// the remover for `Remove`, what was removed for `Dispel`, and otherwise its own.
        tags: list String,
        /// It fires only if that application has none of these tags.
        not_tags: list String,
        /// It fires only if this is not 0.
        when: into Amount,
        /// If `when` holds, one roll is drawn, and must be below this.
        chance: into Amount,
        /// The level of what it applies. The default is this effect's.
        level: into Amount,
    }

    /// Gives what it applies a `caller.` value. These are worked out in the order given.
    #[must_use]
    pub fn caller(mut self, name: impl Into<String>, amount: impl Into<Amount>) -> Self {
        self.caller.push((name.into(), amount.into()));
        self
    }

    pub(super) fn listens(&self) -> bool {
        matches!(self.on, TriggerOn::Sent(_) | TriggerOn::Received(_))
    }
}

/// When a trigger fires.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TriggerOn {
    /// An application of this effect is accepted, a further stack too.
    Apply,
    /// It ticks.
    Tick,
    /// It ends because its time ran out.
    Expire,
    /// It ends, or loses stacks, by `removes`, `dispels` or the game. `Other` is the remover's source.
    Remove,
    /// Its `removes` or `dispels` end an instance or take stacks off it. `Other` is that one's source.
    Dispel,
    /// Its cast begins.
    Begin,
    /// Its cast is interrupted, in the windup or the channel.
    Interrupt,
    /// A *listener*: the actor that this effect sits on is the source of an accepted application of
    /// an effect with this name or own tag. `Other` is that application's target.
    Sent(String),
    /// A listener for being the target of one. `Other` is its source.
    Received(String),
}

/// What a trigger applies. A name converts to one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Payload {
    /// The effect of this name.
    Effect(String),
    /// In a listener, the effect that it heard, with its level and `caller` values.
    Heard,
    /// On [`TriggerOn::Dispel`], the effect that was removed, with its level and `caller` values.
    Removed,
}

impl From<&str> for Payload {
    fn from(name: &str) -> Self {
        Self::Effect(name.into())
    }
}

impl From<String> for Payload {
    fn from(name: String) -> Self {
        Self::Effect(name)
    }
}

/// An actor, as a trigger sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Who {
    /// The one that this effect sits on or is aimed at.
    Target,
    /// The one that applied this effect.
    Source,
    /// The one that the [`TriggerOn`] names, if it names one.
    Other,
}

/// Whom a trigger applies its effect to. A [`Who`] and a [`NearDef`] convert to one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Aim {
    /// One actor.
    One(Who),
    /// Each actor in an area.
    Near(NearDef),
}

impl From<Who> for Aim {
    fn from(who: Who) -> Self {
        Self::One(who)
    }
}

impl From<NearDef> for Aim {
    fn from(area: NearDef) -> Self {
        Self::Near(area)
    }
}

/// The actors that the game lists in [`Host::near`](crate::Host::near), in its order.
#[derive(Clone, Debug, PartialEq)]
pub struct NearDef {
    pub(super) set: String,
    pub(super) of: Who,
    pub(super) range: Option<Amount>,
    pub(super) limit: Option<Amount>,
    pub(super) random: bool,
}

impl NearDef {
    /// All of a set that the game knows, such as `"enemies"`, as the trigger's `from` sees it.
    pub fn new(set: impl Into<String>) -> Self {
        Self { set: set.into(), of: Who::Target, range: None, limit: None, random: false }
    }

    setters! {
        /// The actor in the middle, which is itself skipped. The default is the target.
        of: plain Who,
        /// How far from that actor it reaches.
        range: into Amount,
        /// It stops after this many accepted applications.
        limit: into Amount,
        /// Whether each next target is drawn, with one roll, from those not yet tried.
        random: plain bool,
    }
}

/// Makes an effect take time to use: a windup, the release, perhaps a channel, and a recovery.
///
/// Applying the effect begins the cast, and the release makes the application. Bare names in its
/// times read the source, and both are worked out when it begins. An actor has one cast at a time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CastDef {
    pub(super) windup: Option<Amount>,
    pub(super) channel: bool,
    pub(super) recovery: Option<Amount>,
    pub(super) grants: Vec<String>,
    pub(super) interrupted_by: Vec<String>,
}

impl CastDef {
    /// A cast that takes no time.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// The seconds until the release. Nothing is paid before that.
        windup: into Amount,
        /// Whether the cast goes on for as long as the instance that its release starts.
        channel: plain bool,
        /// The seconds for which the source stays in the cast afterwards.
        recovery: into Amount,
        /// Tags that the source has until the cast is over.
        grants: list String,
        /// The cast cannot begin, and is interrupted, while the source has any of these tags.
        interrupted_by: list String,
    }
}

/// Takes stacks off the target's other effects, latest application first.
#[derive(Clone, Debug, PartialEq)]
pub struct DispelDef {
    pub(super) tag: String,
    pub(super) stacks: Option<Amount>,
    pub(super) mine: bool,
}

impl DispelDef {
    /// Takes every stack off the effects with this name or tag.
    pub fn new(tag: impl Into<String>) -> Self {
        Self { tag: tag.into(), stacks: None, mine: false }
    }

    setters! {
        /// How many stacks it takes in all, rounded down.
        stacks: into Amount,
        /// Whether it keeps to the effects that its own source applied.
        mine: plain bool,
    }
}

/// Moves or ends the target's running cooldowns: an effect's own by the effect's name or tag, and a
/// shared one by its name.
#[derive(Clone, Debug, PartialEq)]
pub struct CooldownChangeDef {
    pub(super) of: String,
    /// `None` resets.
    pub(super) by: Option<Amount>,
}

impl CooldownChangeDef {
    /// Moves every queued recharge by this many seconds.
    pub fn by(of: impl Into<String>, seconds: impl Into<Amount>) -> Self {
        Self { of: of.into(), by: Some(seconds.into()) }
    }

    /// Ends them all.
    pub fn reset(of: impl Into<String>) -> Self {
        Self { of: of.into(), by: None }
    }
}

/// Moves the end of the target's other timed effects, and of its windup.
#[derive(Clone, Debug, PartialEq)]
pub struct TimeChangeDef {
    pub(super) of: String,
    pub(super) by: Amount,
    pub(super) mine: bool,
}

impl TimeChangeDef {
    /// Adds `by` seconds to those whose effect has this name or tag. What is cut short keeps 1 ns.
    pub fn new(of: impl Into<String>, by: impl Into<Amount>) -> Self {
        Self { of: of.into(), by: by.into(), mine: false }
    }

    setters! {
        /// Whether it keeps to what its own source applied or is casting.
        mine: plain bool,
    }
}
