//! The one shape in which a scheduler holds every kind of system.

use core::any::Any;

use ecs_core::__private::{Remember, Token, caches, identity};
use ecs_core::World;
use ecs_query::{MatchList, Matches};

use crate::system::NoLateUpdate;
use crate::{Dt, System, SystemResult};

pub trait Runner: Send {
    /// Starts watching `world`, or catches up with it.
    fn attach(&mut self, _world: &mut World, _name: &str) {}

    fn enabled(&self) -> bool {
        true
    }

    /// Runs once, and ends the tick of its writes.
    fn update(&mut self, world: &mut World, name: &str, dt: Dt) -> SystemResult;

    /// Drops the events and removals that are waiting for it.
    fn discard(&mut self, _world: &mut World, _name: &str) {}

    /// False once it is known to have no late update.
    fn is_late(&self) -> bool {
        false
    }

    fn late_update(&mut self, _world: &mut World, _dt: Dt) -> SystemResult {
        Ok(())
    }

    /// Shows each of its readers, always in the same order.
    fn readers(&mut self, _visit: &mut dyn FnMut(&mut dyn Remember)) {}

    fn system(&self) -> Option<&dyn Any> {
        None
    }

    fn system_mut(&mut self) -> Option<&mut dyn Any> {
        None
    }
}

/// A [`System`] with the match lists of its update and its late update.
pub(crate) struct Matched<S> {
    system: S,
    world: Option<Token>,
    lists: [Option<MatchList>; 2],
    late: bool,
}

impl<S: System> Matched<S> {
    pub(crate) fn new(system: S) -> Self {
        Self { system, world: None, lists: [None, None], late: true }
    }

    #[cold]
    fn start_afresh(&mut self, world: &mut World) {
        let matcher = self.system.matcher(world);
        let late = matcher.clone().filter(|_| self.late);
        self.lists = [matcher, late].map(|matcher| matcher.map(MatchList::new));
        self.world = Some(identity(world).clone());
    }

    #[inline]
    fn run(
        list: &mut Option<MatchList>,
        world: &mut World,
        update: impl FnOnce(&mut World, Matches<'_>) -> SystemResult,
    ) -> SystemResult {
        let matches = list.as_mut().map(|list| list.update(world)).unwrap_or_default();
        let result = update(world, matches);
        let ended = world.advance_tick();
        if let Some(list) = list {
            list.set_last_run(ended);
        }
        result
    }
}

impl<S: System> Runner for Matched<S> {
    #[inline]
    fn attach(&mut self, world: &mut World, _: &str) {
        if self.world.as_ref() != Some(identity(world)) {
            self.start_afresh(world);
        }
    }

    fn enabled(&self) -> bool {
        self.system.enabled()
    }

    fn update(&mut self, world: &mut World, name: &str, dt: Dt) -> SystemResult {
        // An earlier system may have replaced the world, whose component ids the matcher holds.
        self.attach(world, name);
        Self::run(&mut self.lists[0], world, |world, matches| {
            self.system.update(world, dt, matches)
        })
    }

    fn is_late(&self) -> bool {
        self.late
    }

    fn late_update(&mut self, world: &mut World, dt: Dt) -> SystemResult {
        self.attach(world, "");
        let result = Self::run(&mut self.lists[1], world, |world, matches| {
            self.system.late_update(world, dt, matches)
        });
        if caches(world).get_mut::<NoLateUpdate<S>>().is_some() {
            (self.late, self.lists[1]) = (false, None);
        }
        result
    }

    fn readers(&mut self, visit: &mut dyn FnMut(&mut dyn Remember)) {
        self.lists.iter_mut().flatten().for_each(|list| visit(list));
    }

    fn system(&self) -> Option<&dyn Any> {
        Some(&self.system)
    }

    fn system_mut(&mut self) -> Option<&mut dyn Any> {
        Some(&mut self.system)
    }
}
