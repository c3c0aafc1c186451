//! An effect as it is written, before it is checked.

use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::Amount;
use gameplay_stats::internals::setters;
use modifiers_strategy::StrategyData;

use super::{
    CastDef, ChangeDef, CooldownChangeDef, CooldownDef, CostDef, DispelDef, ModifierDef,
    TimeChangeDef, TriggerDef,
};

/// What an effect does, for how long, and to whom.
///
/// Each setter is named after its field in a rules file, and those that take a list add to it.
/// Without a `duration`, an effect with modifiers, grants, immunities, strategies, listeners or a
/// period lasts until it is removed. Any other is instant.
///
/// ```
/// # use gameplay_effects::*;
/// let poison = EffectDef::new()
///     .duration(3)
///     .period(1)
///     .tags(["debuff.poison"])
///     .stacking(StackingDef::new().limit(5))
///     .changes([ChangeDef::new("health", "-0.5 * source.strength")]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EffectDef {
    pub(super) duration: Option<Amount>,
    pub(super) period: Option<Amount>,
    pub(super) tick_on_apply: bool,
    pub(super) decay_step: Option<f64>,
    pub(super) capture: Capture,
    pub(super) stacking: Option<StackingDef>,
    pub(super) modifiers: Vec<ModifierDef>,
    pub(super) changes: Vec<ChangeDef>,
    pub(super) strategies: Vec<StrategyData>,
    pub(super) tags: Vec<String>,
    pub(super) grants: Vec<String>,
    pub(super) requires: Vec<String>,
    pub(super) blocked_by: Vec<String>,
    pub(super) source_requires: Vec<String>,
    pub(super) source_blocked_by: Vec<String>,
    pub(super) immune_to: Vec<String>,
    pub(super) removes: Vec<String>,
    pub(super) suspended_by: Vec<String>,
    pub(super) costs: Vec<CostDef>,
    pub(super) cooldown: Option<Amount>,
    pub(super) shared_cooldowns: Vec<CooldownDef>,
    pub(super) on_overflow: Vec<String>,
    pub(super) on_expiry: Vec<String>,
    pub(super) triggers: Vec<TriggerDef>,
    pub(super) inherits_tags: bool,
    pub(super) when: Option<Amount>,
    pub(super) dispels: Vec<DispelDef>,
    pub(super) cooldown_changes: Vec<CooldownChangeDef>,
    pub(super) time_changes: Vec<TimeChangeDef>,
    pub(super) charges: Option<Amount>,
    pub(super) cast: Option<CastDef>,
    pub(super) live_period: bool,
    pub(super) partial_tick: bool,
}

impl EffectDef {
    /// An instant effect that does nothing.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// How many seconds it lasts, worked out at application.
        duration: into Amount,
        /// The seconds between its ticks, worked out at application. Each tick makes its `changes`.
        period: into Amount,
        /// Whether it also ticks when first applied.
        tick_on_apply: plain bool,
        /// The seconds between the steps in which its modifiers decay. The default is 0.1.
        decay_step: plain f64,
        /// Whether `source.` names keep the value that they had at application.
        capture: plain Capture,
        /// Makes further applications join one instance. Without it, each is its own.
        stacking: plain StackingDef,
        /// What it does to attributes while it lasts.
        modifiers: list ModifierDef,
        /// What it does for good, in order: on each tick, or without a period on each application.
        changes: list ChangeDef,
        /// What it does to the target's states, tags and lists while it lasts.
        strategies: list StrategyData,
        /// Tags that describe it, which `immune_to`, `removes` and `for_tags` look for.
        tags: list String,
        /// Tags that the target has while it lasts.
        grants: list String,
        /// It is refused unless the target has all of these tags.
        requires: list String,
        /// It is refused if the target has any of these tags.
        blocked_by: list String,
        /// It is refused unless the source has all of these tags.
        source_requires: list String,
        /// It is refused if the source has any of these tags.
        source_blocked_by: list String,
        /// While it lasts, effects that any of these tags describe are refused.
        immune_to: list String,
        /// On success, it first ends the target's effects that any of these tags describe.
        removes: list String,
        /// While the target has any of these tags it does nothing, and its clocks run on.
        suspended_by: list String,
        /// What the source pays for it: all of them, or it is refused.
        costs: list CostDef,
        /// The seconds until the same source can apply it again. The cooldown has the effect's name.
        cooldown: into Amount,
        /// Cooldowns that it waits for and starts along with other effects.
        shared_cooldowns: list CooldownDef,
        /// Effects to apply when it is applied at its stack limit.
        on_overflow: list String,
        /// Effects to apply when its time runs out, but not when it is removed.
        on_expiry: list String,
        /// Effects to apply when something happens to it, or to the actor that it sits on.
        triggers: list TriggerDef,
        /// Whether it also has the tags of the effect that applied it, for `for_tags`, immunities
        /// and triggers' `tags`. It must be instant.
        inherits_tags: plain bool,
        /// It is refused if this is 0.
        when: into Amount,
        /// Stacks that it takes off the target's other effects, after its `changes`.
        dispels: list DispelDef,
        /// What it does to the target's cooldowns, after its `dispels`.
        cooldown_changes: list CooldownChangeDef,
        /// What it does to the time left of the target's other effects and windup, after those.
        time_changes: list TimeChangeDef,
        /// How many uses can be recharging at once, each for its `cooldown`, one after another.
        /// Bare names are the source's. The default is 1.
        charges: into Amount,
        /// Makes it take time to use.
        cast: plain CastDef,
        /// Whether its `period` is worked out again at each tick, for the wait until the next.
        live_period: plain bool,
        /// Whether it ticks once more if its time runs out between ticks, with its changes scaled
        /// by the share of the period that has passed.
        partial_tick: plain bool,
    }

    pub(super) fn lasts(&self) -> bool {
        self.duration.is_some() || self.period.is_some() || self.holds()
    }

    /// Whether it puts anything on its target for as long as it lasts.
    pub(super) fn holds(&self) -> bool {
        !(self.modifiers.is_empty()
            && self.grants.is_empty()
            && self.immune_to.is_empty()
            && self.strategies.is_empty())
            || self.triggers.iter().any(TriggerDef::listens)
    }
}

/// When an effect reads its `source.` names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Capture {
    /// At each application.
    #[default]
    Snapshot,
    /// All the time, until the source is gone.
    Live,
}

/// How further applications join an instance.
///
/// Each adds a stack up to the limit, and takes over the source, the level and the captures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StackingDef {
    pub(crate) by: StackBy,
    pub(crate) limit: u16,
    pub(crate) refresh: Refresh,
    pub(crate) reset_period: bool,
    pub(crate) expiry: Expiry,
    pub(crate) overflow: Overflow,
}

impl StackingDef {
    /// One instance per target, with one stack, whose time starts again at each application.
    pub fn new() -> Self {
        let (by, refresh, reset_period, expiry, overflow) = Default::default();
        Self { by, limit: 1, refresh, reset_period, expiry, overflow }
    }

    setters! {
        /// Which applications share an instance.
        by: plain StackBy,
        /// The most stacks: at least 1.
        limit: plain u16,
        /// What a further application does to the time left.
        refresh: plain Refresh,
        /// Whether a further application starts the wait for the next tick again.
        reset_period: plain bool,
        /// What happens when the time runs out.
        expiry: plain Expiry,
        /// What an application at the limit does.
        overflow: plain Overflow,
    }
}

impl Default for StackingDef {
    fn default() -> Self {
        Self::new()
    }
}

/// Which applications share an instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StackBy {
    /// All on one target.
    #[default]
    Target,
    /// All on one target from one source.
    Source,
}

/// What a further application does to the time left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Refresh {
    /// It becomes the new duration.
    #[default]
    Reset,
    /// It stays.
    Keep,
    /// The new duration is added.
    Extend,
    /// It becomes the new duration plus what was left, up to this share of the new duration.
    Carry(f64),
    /// It becomes the new duration, unless more is left.
    Longest,
}

/// What happens to a stacked instance when its time runs out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Expiry {
    /// It ends.
    #[default]
    All,
    /// It loses one stack and starts its duration again, and ends with the last.
    OneStack,
    /// Each application is an instance with its own timers, level and captures. At the limit, the
    /// one with least time left makes way.
    Each,
}

/// What an application does to an instance that is at its stack limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overflow {
    /// All that any further application does, but add a stack.
    #[default]
    Refresh,
    /// Nothing: it is refused.
    Refuse,
    /// It ends the instance.
    Consume,
}
