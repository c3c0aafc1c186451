//! The engine.
//!
//! [`Effects`] is the public face. Each of its writes borrows the engine and the host as a `Run`,
//! whose methods are spread over the modules here by topic.

mod admit;
mod advance;
mod apply;
mod edit;
mod follow;
mod hash;
mod inspect;
mod remove;
mod run;
mod slab;
mod state;
mod tags;
mod upstream;
mod wheel;

use core::fmt;
use core::time::Duration;

pub(crate) use admit::capture;
pub use inspect::{ActiveEffect, Preview};
use run::Work;
pub(crate) use state::{Clocks, Instance, Key, Record, State};

use crate::event::Log;
use crate::{ActorId, Event, EventKind, Rules};

/// The clock, and every effect and cooldown on the actors of one game.
///
/// The actors themselves stay with the game, which lends them to each call as a
/// [`Host`](crate::Host). When a call returns, every value on every actor is up to date.
///
/// A checkpoint for rollback is a clone of the engine together with clones of its actors;
/// `clone_from` reuses memory. [`Hash`](core::hash::Hash) covers the clock, the effects and the
/// cooldowns, but not the events or the limits.
pub struct Effects<Id> {
    pub(crate) rules: Rules,
    pub(crate) state: State<Id>,
    pub(crate) log: Log<Id>,
    tick_limit: u64,
    work: Work,
}

impl<Id> Effects<Id> {
    /// The most instances on one actor.
    pub const MAX_INSTANCES: usize = 4096;

    /// The most effects that one application or expiry can trigger, directly or not.
    pub const MAX_TRIGGERS: usize = 1000;
}

impl<Id: ActorId> Effects<Id> {
    /// An engine with no effects, at time 0.
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            state: State::new(0, 0),
            log: Log::new(65_536),
            tick_limit: 10_000_000,
            work: Work::default(),
        }
    }

    /// The rules that it runs.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How much time has passed.
    #[inline]
    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.state.now)
    }

    /// When, on the clock of [`now`](Self::now), the next tick, expiry or step of decay comes.
    pub fn next_due(&self) -> Option<Duration> {
        self.state.wheel.next_due().map(Duration::from_nanos)
    }

    /// Takes the events that are waiting, oldest first.
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event<Id>> {
        self.log.events.drain(..)
    }

    /// Takes the oldest event. Unlike [`drain_events`](Self::drain_events), this leaves the engine
    /// free for the game's reaction, whose own events then come last.
    #[inline]
    pub fn next_event(&mut self) -> Option<Event<Id>> {
        self.log.events.pop_front()
    }

    /// How many events were ever dropped, because the queue was at its limit.
    pub fn lost_events(&self) -> u64 {
        self.log.lost
    }

    /// Sets how many events can wait before the oldest are dropped. The default is 65,536, and 0
    /// turns events off.
    pub fn set_event_limit(&mut self, limit: usize) {
        self.log.limit = limit;
        self.log.keep_latest(limit);
    }

    /// Records only the events that `keep` picks from now on.
    ///
    /// ```
    /// # use gameplay_effects::*;
    /// # let mut effects = Effects::<usize>::new(&Rules::builder().build()?);
    /// effects.set_event_filter(|kind| matches!(kind, EventKind::PoolEmptied(_)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_event_filter(&mut self, keep: fn(&EventKind) -> bool) {
        self.log.filter = Some(keep);
    }

    /// Sets after how many ticks, expiries and steps of decay one [`advance`](Self::advance) gives
    /// up. The default is 10,000,000.
    pub fn set_tick_limit(&mut self, limit: u64) {
        self.tick_limit = limit;
    }
}

impl<Id: ActorId> Clone for Effects<Id> {
    fn clone(&self) -> Self {
        Self {
            rules: self.rules.clone(),
            state: self.state.clone(),
            log: self.log.clone(),
            tick_limit: self.tick_limit,
            work: Work::default(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.rules.clone_from(&source.rules);
        self.state.clone_from(&source.state);
        self.log.clone_from(&source.log);
        self.tick_limit = source.tick_limit;
    }
}

impl<Id: ActorId> fmt::Debug for Effects<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let instances = self.state.instances.slots().iter().filter(|slot| slot.stacks > 0);
        f.debug_struct("Effects")
            .field("now", &self.now())
            .field("instances", &instances.count())
            .field("events", &self.log.events.len())
            .finish_non_exhaustive()
    }
}
