//! What the engine has done, for the game to react to.
//!
//! Games store events, and binary formats number variants, so new ones go last.

use alloc::collections::VecDeque;
use core::num::NonZeroU32;
use core::time::Duration;

use gameplay_stats::StatId;
use gameplay_stats::internals::clone_in_place;

use crate::rules::Tables;
use crate::{ApplicationId, CallerId, CooldownId, EffectId, InstanceId, Refusal};

/// Something that happened to an actor. See [`Effects::drain_events`](crate::Effects::drain_events).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Event<Id> {
    /// When, on the engine's clock.
    pub time: Duration,
    /// To whom.
    pub target: Id,
    /// The effect that it is about, or that moved the value. A write by the game has none.
    pub effect: Option<EffectId>,
    /// Who applied that effect, unless they are gone.
    pub source: Option<Id>,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] says.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum EventKind {
    /// An application was accepted, and joined no instance.
    Applied {
        /// The instance that it started, if it started one.
        instance: Option<InstanceId>,
    },
    /// An application was refused.
    Refused(Refusal),
    /// An application joined an instance.
    Stacked {
        /// The instance.
        instance: InstanceId,
        /// How many stacks it has now.
        stacks: u16,
    },
    /// An instance lost stacks, and goes on.
    Unstacked {
        /// The instance.
        instance: InstanceId,
        /// How many stacks it has now.
        stacks: u16,
    },
    /// An instance ticked. The events of its changes follow.
    Ticked {
        /// The instance.
        instance: InstanceId,
        /// How many stacks it has.
        stacks: u16,
    },
    /// An instance was switched off by a tag in its `suspended_by`.
    Suspended(InstanceId),
    /// An instance was switched on again.
    Resumed(InstanceId),
    /// An instance ended.
    Ended {
        /// The instance.
        instance: InstanceId,
        /// Why.
        reason: EndReason,
    },
    /// The value of an attribute, pool, flag or enum moved.
    StatChanged {
        /// Which.
        stat: StatId,
        /// Its value before.
        from: f64,
        /// Its value now.
        to: f64,
    },
    /// A pool fell to 0. The event's `source` says by whom.
    PoolEmptied(StatId),
    /// A base, modifier or change on this stat was left out, because its result is not finite.
    NotFinite(StatId),
    /// An instance's strategies do not fit the actor's states, such as adding to a text, and are
    /// left out.
    StrategiesRefused(InstanceId),
    /// The event's effect is about to be applied, or to tick. This and the next two are the
    /// [details](crate::Effects::set_event_details).
    Caused {
        /// The number of this application or tick.
        application: ApplicationId,
        /// The one whose trigger made it, or that a listener heard. Without one, the game or the
        /// clock is the cause.
        cause: Option<ApplicationId>,
        /// The effect that began the chain, or the listener that added this part of it.
        origin: EffectId,
    },
    /// An application or tick has this `caller.` value.
    CallerValue {
        /// Which.
        application: ApplicationId,
        /// The value's name.
        name: CallerId,
        /// The value.
        value: f64,
    },
    /// The changes of an application or tick have moved a stat: a damage number.
    Moved {
        /// Which.
        application: ApplicationId,
        /// As in [`Caused`](Self::Caused).
        origin: EffectId,
        /// The stat.
        stat: StatId,
        /// How far, in all: negative for damage, and never past empty or full.
        by: f64,
    },
    /// The event's target has begun a cast.
    CastBegan {
        /// The time until its release.
        windup: Duration,
    },
    /// The cast of the event's target was released and accepted. Its application follows.
    CastReleased,
    /// The cast of the event's target is over.
    CastEnded(CastEnd),
    /// The event's target has used one of its charges of an effect.
    ChargeUsed {
        /// The effect's cooldown.
        cooldown: CooldownId,
        /// How many are still ready.
        left: u32,
    },
    /// The event's effect has moved or ended a running cooldown.
    CooldownMoved {
        /// Which.
        cooldown: CooldownId,
        /// The time until its next recharge ends now.
        left: Duration,
    },
    /// The event's effect has moved the end of an instance or a windup.
    TimeMoved {
        /// The instance, or `None` for the windup.
        instance: Option<InstanceId>,
        /// The time that it has left now.
        left: Duration,
    },
    /// The event's effect dispels stacks. The instance's `Unstacked` or `Ended` follows.
    Dispelled {
        /// The instance.
        instance: InstanceId,
        /// Its effect.
        effect: EffectId,
        /// How many it loses.
        stacks: u16,
    },
    /// The event's effect has drawn a roll from the stream of the event's target.
    Rolled {
        /// From 0 up to 1.
        roll: f64,
        /// What it had to be below, if it was for a trigger's `chance`.
        chance: Option<f64>,
    },
}

/// Why a cast is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum CastEnd {
    /// It has run its course.
    Finished,
    /// A tag or the game has interrupted it, or its source or target is gone.
    Interrupted,
    /// Its release was refused.
    Refused,
    /// Reloaded rules have no such cast.
    Dropped,
}

/// Why an instance ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum EndReason {
    /// Its time ran out.
    Expired,
    /// The game removed it.
    Removed,
    /// This effect's `removes` matched it.
    Cleansed(EffectId),
    /// It overflowed.
    Consumed,
    /// Its target is gone.
    TargetGone,
    /// Reloaded rules have no lasting effect of its name.
    Dropped,
    /// This effect's `dispels` took its last stack.
    Dispelled(EffectId),
    /// Under `Each`, it made way for a further application.
    Displaced,
    /// It was a channel, and its cast was interrupted.
    Interrupted,
}

/// The latest events, up to a limit.
pub(crate) struct Log<Id> {
    pub(crate) events: VecDeque<Event<Id>>,
    pub(crate) limit: usize,
    pub(crate) filter: Option<fn(&EventKind) -> bool>,
    pub(crate) lost: u64,
    /// `None` leaves it to the rules.
    pub(crate) details: Option<bool>,
    /// The latest [`ApplicationId`], or 0.
    pub(crate) last_application: u32,
}

clone_in_place!(Log<Id> { events, limit, filter, lost, details, last_application });

impl<Id> Log<Id> {
    pub(crate) fn new(limit: usize) -> Self {
        Self {
            events: VecDeque::new(),
            limit,
            filter: None,
            lost: 0,
            details: None,
            last_application: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn is_detailed(&self, rules: &Tables) -> bool {
        self.limit > 0 && self.details.unwrap_or(rules.has_combat)
    }

    pub(crate) fn next_application(&mut self) -> ApplicationId {
        let next =
            NonZeroU32::new(self.last_application.wrapping_add(1)).unwrap_or(NonZeroU32::MIN);
        self.last_application = next.get();
        ApplicationId(next)
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, kind: EventKind, event: impl FnOnce(EventKind) -> Event<Id>) {
        // The filter gets a copy, so that `kind` need not be built in memory beforehand.
        if self.limit == 0 || self.filter.is_some_and(|keep| !keep(&{ kind })) {
            return;
        } else if self.events.len() >= self.limit {
            core::hint::cold_path();
            self.keep_latest(self.limit - 1);
        }
        self.events.push_back(event(kind));
    }

    #[inline]
    pub(crate) fn keep_latest(&mut self, count: usize) {
        while self.events.len() > count {
            self.events.pop_front();
            self.lost += 1;
        }
    }
}
