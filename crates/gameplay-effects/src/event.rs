//! What the engine has done, for the game to react to.
//!
//! Saves hold events, and binary formats number variants, so new ones go last.

use alloc::collections::VecDeque;
use core::time::Duration;

use gameplay_stats::StatId;
use gameplay_stats::internals::clone_in_place;

use crate::{EffectId, InstanceId, Refusal};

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
}

/// The latest events, up to a limit.
pub(crate) struct Log<Id> {
    pub(crate) events: VecDeque<Event<Id>>,
    pub(crate) limit: usize,
    pub(crate) filter: Option<fn(&EventKind) -> bool>,
    pub(crate) lost: u64,
}

clone_in_place!(Log<Id> { events, limit, filter, lost });

impl<Id> Log<Id> {
    pub(crate) fn new(limit: usize) -> Self {
        Self { events: VecDeque::new(), limit, filter: None, lost: 0 }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, kind: EventKind, event: impl FnOnce(EventKind) -> Event<Id>) {
        if self.limit > 0 && self.filter.is_none_or(|keep| keep(&kind)) {
            self.keep_latest(self.limit - 1);
            self.events.push_back(event(kind));
        }
    }

    #[inline]
    pub(crate) fn keep_latest(&mut self, count: usize) {
        while self.events.len() > count {
            self.events.pop_front();
            self.lost += 1;
        }
    }
}
