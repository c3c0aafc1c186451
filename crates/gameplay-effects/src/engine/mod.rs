//! The engine. `docs/engine.md` says how it works: its data, the way of one application and of one
//! `advance`, and its invariants.
//!
//! [`Effects`] is the public face. Each of its writes borrows the engine and the host as a `Run`,
//! whose methods are spread over the modules here by topic.

mod admit;
mod advance;
mod apply;
mod cast;
mod chain;
mod dice;
mod digest;
mod edit;
mod follow;
#[cfg(feature = "ron")]
mod foresee;
mod hash;
mod inspect;
mod instance;
mod kinds;
mod lifecycle;
mod prepare;
mod preview;
mod read;
mod record;
mod remove;
mod run;
mod slab;
mod state;
mod sweep;
mod tags;
mod trace;
mod triggers;
mod upstream;
mod wheel;

use core::fmt;
use core::time::Duration;

pub(crate) use admit::capture;
pub use cast::ActiveCast;
use dice::Dice;
use digest::Digests;
pub use inspect::{ActiveEffect, Charges, Preview};
pub(crate) use instance::{Clocks, Instance};
pub use prepare::PreparedApplication;
pub(crate) use read::Reader;
pub(crate) use record::{Casting, Record, Stream};
use run::Scratch;
pub(crate) use state::State;
use trace::Tracer;
pub use trace::{TraceKind, TraceStep};

use crate::event::Log;
use crate::{ActorId, Event, EventKind, Rules, limits};

/// The clock, and every effect, cooldown and cast on the actors of one game.
///
/// The actors themselves stay with the game, which lends them to each call as a
/// [`Host`](crate::Host). When a call returns, every value on every actor is up to date.
///
/// A checkpoint for rollback is a clone of the engine together with clones of its actors. For both,
/// `clone_from` reuses memory and copies only what differs. [`Hash`](core::hash::Hash) covers the
/// clock, the effects, the cooldowns, the casts and the rolls, but not the events or the limits.
pub struct Effects<Id> {
    pub(crate) rules: Rules,
    pub(crate) state: State<Id>,
    pub(crate) log: Log<Id>,
    pub(crate) dice: Dice,
    tick_limit: u64,
    pub(crate) scratch: Scratch<Id>,
    tracer: Tracer<Id>,
    digests: Digests,
}

impl<Id> Effects<Id> {
    /// The most instances on one actor.
    pub const MAX_INSTANCES: usize = limits::MAX_INSTANCES;

    /// The most effects that one overflow or expiry can apply through `on_overflow` and
    /// `on_expiry`, directly or not.
    pub const MAX_TRIGGERS: usize = limits::MAX_TRIGGERS;

    /// How deep triggers can nest, each applying an effect whose trigger is the next.
    pub const MAX_CHAIN_DEPTH: usize = limits::MAX_CHAIN_DEPTH;

    /// The most applications that one application, tick or expiry can lead to.
    pub const MAX_CHAIN_LENGTH: usize = limits::MAX_CHAIN_LENGTH;
}

impl<Id: ActorId> Effects<Id> {
    /// An engine with no effects, at time 0.
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            state: State::new(),
            log: Log::new(65_536),
            dice: Dice::default(),
            tick_limit: 10_000_000,
            scratch: Scratch::new(),
            tracer: Tracer::OFF,
            digests: Digests::default(),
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
        self.state.now.into()
    }

    /// When, on the clock of [`now`](Self::now), the next tick, expiry, step of decay or end of a
    /// windup or recovery comes.
    pub fn next_due(&self) -> Option<Duration> {
        self.state.wheel.next_due().map(Into::into)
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

    /// How many events can wait before the oldest are dropped.
    pub fn event_limit(&self) -> usize {
        self.log.limit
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

    /// Sets whether each application and tick reports its [cause](EventKind::Caused), its
    /// [caller values](EventKind::CallerValue) and what it [moved](EventKind::Moved). Until this is
    /// called, they do so under rules that have a trigger or a cast.
    pub fn set_event_details(&mut self, on: bool) {
        self.log.details = Some(on);
    }

    /// Sets after how many ticks, expiries and steps of decay one [`advance`](Self::advance) gives
    /// up. The default is 10,000,000.
    pub fn set_tick_limit(&mut self, limit: u64) {
        self.tick_limit = limit;
    }

    /// Renames the actors in place, as after a rollback that has spawned them again under new ids.
    ///
    /// `map` must give different actors different ids. Effects, casts, rolls and waiting events
    /// follow, and each [`Actor`](crate::Actor) then belongs under its new id.
    pub fn map_ids(&mut self, mut map: impl FnMut(Id) -> Id) {
        self.state.restamp();
        self.state.map_ids(self.rules.0.rolls, &mut map);
        for event in &mut self.log.events {
            (event.target, event.source) = (map(event.target), event.source.map(&mut map));
        }
    }
}

impl<Id: ActorId> Clone for Effects<Id> {
    fn clone(&self) -> Self {
        let mut copy = Self::new(&self.rules);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { rules, state, log, dice, tick_limit, scratch: _, tracer: _, digests: _ } =
            source;
        if !self.rules.stats().is(rules.stats()) {
            self.rules = rules.clone();
        }
        self.state.copy_from(state);
        self.log.clone_from(log);
        self.dice.clone_from(dice);
        self.tick_limit = *tick_limit;
        self.scratch.interrupted.clear();
    }
}

impl<Id: ActorId> fmt::Debug for Effects<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let instances = self.state.instances.slots().iter();
        f.debug_struct("Effects")
            .field("now", &self.now())
            .field("instances", &instances.filter(|own| own.stacks > 0 && !own.is_cast).count())
            .field("events", &self.log.events.len())
            .finish_non_exhaustive()
    }
}
