//! Parameters that are kept between runs.

#![allow(unsafe_code, reason = "it fetches parameters that passed the access check")]

use alloc::borrow::ToOwned;
use core::any::type_name;
use core::fmt;
use core::time::Duration;

use ecs_core::__private::{Memory, Remember, Since, Token, identity, split};
use ecs_core::{MissingResource, Readers, Tick, World};

use super::param::{Param, Run, Sealed};
use crate::access::Access;
use crate::{AccessConflict, ParamError};

/// Parameters that remember their last run, as a system's do, for use without a scheduler.
///
/// Each call of [`params`](Self::params) is a run: it sees what changed since the one before. On
/// another world, it starts afresh.
///
/// ```
/// # use ecs_query::{Added, Prepared, Query, Removed};
/// # let mut world = ecs_core::World::new();
/// struct Burning;
///
/// let mut fire = Prepared::<(Query<(), Added<Burning>>, Removed<Burning>)>::new(&mut world)?;
/// let torch = world.spawn((Burning,));
/// assert_eq!(fire.params(&mut world)?.0.len(), 1);
///
/// world.despawn(torch)?;
/// let (lit, mut gone) = fire.params(&mut world)?;
/// assert!(lit.is_empty() && gone.read().eq([torch]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Prepared<P: Param>(Reader<P>);

impl<P: Param> Prepared<P> {
    /// Starts watching `world`.
    ///
    /// # Errors
    /// If the parameters conflict.
    pub fn new(world: &mut World) -> Result<Self, AccessConflict> {
        let mut reader = Reader::new()?;
        reader.attach(world, type_name::<P>());
        Ok(Self(reader))
    }

    /// Borrows the parameters.
    ///
    /// # Errors
    /// If a resource is missing, in which case this is not a run.
    #[inline]
    pub fn params<'w>(&'w mut self, world: &'w mut World) -> Result<P::Item<'w>, ParamError> {
        Ok(self.0.run(world, type_name::<P>(), Duration::ZERO)?)
    }

    /// The tick of the last run, or zero.
    pub fn last_run(&self) -> Tick {
        self.0.since.writes
    }

    /// Makes the next run see the changes after `tick`, which may be any.
    pub fn set_last_run(&mut self, tick: Tick) {
        self.0.since = tick.into();
    }
}

impl<P: Param> Readers for Prepared<P> {
    fn visit(&mut self, world: &mut World, visit: &mut dyn FnMut(&str, &mut dyn Remember)) {
        self.0.attach(world, type_name::<P>());
        visit("Prepared", &mut self.0);
    }
}

impl<P: Param> fmt::Debug for Prepared<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Prepared<{}>, last run at tick {}", type_name::<P>(), self.last_run().get())
    }
}

/// Parameters that have passed the access check, with their state in the world that they last saw.
pub struct Reader<P: Param> {
    state: Option<(Token, P::State)>,
    since: Since,
}

impl<P: Param> Reader<P> {
    /// A reader that has seen no world yet.
    ///
    /// # Errors
    /// If the parameters conflict.
    pub fn new() -> Result<Self, AccessConflict> {
        check::<P>()?;
        Ok(Self { state: None, since: Since::default() })
    }

    /// Starts watching `world`, or catches up with it.
    #[inline]
    pub fn attach(&mut self, world: &mut World, name: &str) {
        match &mut self.state {
            Some((token, state)) if token == identity(world) => P::prepare(state, world),
            _ => self.start_afresh(world, name),
        }
    }

    /// Drops the events and removals that are waiting for it.
    pub fn discard(&mut self, world: &mut World, name: &str) {
        self.attach(world, name);
        self.state.iter_mut().for_each(|(_, state)| P::discard(state, world));
    }

    /// Borrows the parameters for one run.
    ///
    /// # Errors
    /// If a resource is missing.
    ///
    /// # Panics
    /// Never: `attach` leaves a state.
    #[inline]
    pub fn run<'w>(
        &'w mut self,
        world: &'w mut World,
        name: &str,
        dt: Duration,
    ) -> Result<P::Item<'w>, MissingResource> {
        P::before_run(world);
        self.attach(world, name);
        let run = Run { since: self.since, now: world.advance_tick(), dt };
        let (_, state) = self.state.as_mut().expect("attached above");
        // SAFETY: the state is this world's, `new` checked the access, and nothing else is fetched.
        let params = unsafe { P::fetch(state, &mut split(world).0, &run)? };
        self.since = run.now.into();
        Ok(params)
    }

    #[cold]
    fn start_afresh(&mut self, world: &mut World, name: &str) {
        self.state = None;
        let mut state = P::init(world, name);
        P::prepare(&mut state, world);
        (self.state, self.since) = (Some((identity(world).clone(), state)), Since::default());
    }
}

impl<P: Param> Remember for Reader<P> {
    fn remember(&mut self, memory: &mut Memory) {
        memory.clear(self.since);
        if let Some((_, state)) = &mut self.state {
            P::pending(state, &mut |list| memory.push(list));
        }
    }

    fn recall(&mut self, memory: &Memory) {
        self.since = memory.since;
        let mut lists = memory.lists();
        if let Some((_, state)) = &mut self.state {
            P::pending(state, &mut |list| lists.next().unwrap_or(&[]).clone_into(list));
        }
    }
}

impl<P: Param> fmt::Debug for Reader<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("since", &self.since).finish_non_exhaustive()
    }
}

pub(super) fn check<P: Sealed>() -> Result<(), AccessConflict> {
    let mut access = Access::default();
    P::declare(&mut access);
    access.check()
}
