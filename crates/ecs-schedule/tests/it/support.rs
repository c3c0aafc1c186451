use std::panic::{UnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use ecs_core::{Component, Entity, World};
use ecs_query::{Changed, Matcher, Matches, Query, ResMut};
use ecs_schedule::{Dt, Phase, Scheduler, System, SystemResult};

#[derive(Debug, PartialEq)]
pub(crate) struct Health(pub(crate) u32);

pub(crate) struct Stunned;

pub(crate) const NOBODY: [Entity; 0] = [];

/// A resource in which systems note what they saw.
pub(crate) struct Log<T>(pub(crate) Vec<T>);

/// A world with a log of `T`s, and an empty scheduler.
pub(crate) fn game<T: Component>() -> (World, Scheduler) {
    let mut world = World::new();
    world.insert_resource(Log::<T>(Vec::new()));
    (world, Scheduler::new())
}

pub(crate) fn log<T: Component>(world: &mut World) -> &mut Vec<T> {
    &mut world.resource_mut::<Log<T>>().unwrap().0
}

/// Runs a frame, and takes what has been logged.
#[track_caller]
pub(crate) fn frame<T: Component>(scheduler: &mut Scheduler, world: &mut World) -> Vec<T> {
    scheduler.update(world, Duration::from_millis(250)).unwrap();
    std::mem::take(log(world))
}

/// A system that logs `word`.
pub(crate) fn say(word: &'static str) -> impl FnMut(ResMut<Log<&'static str>>) {
    move |mut log| log.0.push(word)
}

pub(crate) fn log_changes(changed: Query<Entity, Changed<Health>>, mut log: ResMut<Log<Entity>>) {
    log.0.extend(changed);
}

type Step = fn(&mut World, Matches);

/// A [`System`] made of functions.
pub(crate) struct Script {
    pub(crate) name: &'static str,
    pub(crate) phase: Phase,
    pub(crate) enabled: bool,
    pub(crate) matcher: fn(&mut World) -> Option<Matcher>,
    pub(crate) update: Step,
    pub(crate) late_update: Step,
}

/// Matches the entities with health, and does nothing.
pub(crate) const IDLE: Script = Script {
    name: "script",
    phase: Phase::Update,
    enabled: true,
    matcher: |world| Some(Matcher::new().with([world.component_id::<Health>()])),
    update: |_, _| {},
    late_update: |_, _| {},
};

impl System for Script {
    fn name(&self) -> &str {
        self.name
    }

    fn phase(&self) -> Phase {
        self.phase
    }

    fn matcher(&self, world: &mut World) -> Option<Matcher> {
        (self.matcher)(world)
    }

    fn enabled(&self) -> bool {
        self.enabled
    }

    fn update(&mut self, world: &mut World, _: Dt, matches: Matches) -> SystemResult {
        (self.update)(world, matches);
        Ok(())
    }

    fn late_update(&mut self, world: &mut World, _: Dt, matches: Matches) -> SystemResult {
        (self.late_update)(world, matches);
        Ok(())
    }
}

/// Runs all of `test` in a rayon pool of its own. Joining the workers, unlike `ThreadPool::install`,
/// orders memory in a way that the thread sanitizer sees even in a precompiled standard library.
pub(crate) fn in_pool(threads: usize, test: impl FnOnce() + Send + UnwindSafe + 'static) {
    let (mut workers, (sender, outcome)) = (Vec::new(), mpsc::channel());
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|worker| {
        workers.push(thread::spawn(|| worker.run()));
        Ok(())
    });
    builder.build().unwrap().spawn(move || sender.send(catch_unwind(test)).unwrap());
    workers.into_iter().for_each(|worker| worker.join().unwrap());
    outcome.recv().unwrap().unwrap_or_else(|panic| resume_unwind(panic));
}
