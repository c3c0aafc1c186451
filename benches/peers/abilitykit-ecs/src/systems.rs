//! The jobs that go through the scheduler.

use std::time::Duration;

use ecs_core::{Commands, Entity, World};
use ecs_query::{Matcher, Matches, Query, Res, WorldQueries};
use ecs_schedule::{Dt, Phase, Scheduler, System, SystemResult};
use seq_macro::seq;
use workloads::ecs::*;
use workloads::{Trial, digest, each_transition, trial};

use crate::{heavies, movers, positions};

const FRAME: Duration = Duration::from_millis(16);

struct Frame(u32);

fn movement(mut movers: Query<(&mut Position, &Velocity)>) {
    movers.for_each(|(mut position, velocity)| position.advance(velocity, DT));
}

fn transition<const FROM: usize, const TO: usize, const EXCLUSIVE: bool>(
    mut states: Query<(Entity, &State<FROM>)>,
    frame: Res<Frame>,
    mut commands: Commands,
) {
    states.for_each(|(entity, state)| {
        if state.0.is_due(frame.0) {
            if !EXCLUSIVE {
                commands.remove_one::<State<FROM>>(entity);
            }
            commands.insert_one(entity, State::<TO>(state.0.next()));
        }
    });
}

struct Transition<const FROM: usize, const TO: usize>;

impl<const FROM: usize, const TO: usize> System for Transition<FROM, TO> {
    fn matcher(&self, world: &mut World) -> Option<Matcher> {
        Some(Matcher::new().with([world.component_id::<State<FROM>>()]))
    }

    fn update(&mut self, world: &mut World, _: Dt, matches: Matches<'_>) -> SystemResult {
        let frame = world.resource::<Frame>()?.0;
        for &entity in matches.entities() {
            let State(timer) = *world.get::<State<FROM>>(entity)?;
            if timer.is_due(frame) {
                world.insert_one(entity, State::<TO>(timer.next()))?;
            }
        }
        Ok(())
    }
}

pub(crate) fn state_functions(machine: Machine) -> Box<dyn Trial> {
    let mut scheduler = Scheduler::new();
    macro_rules! add {
        ($from:tt, $to:tt) => {
            match machine {
                Machine::Plain => scheduler.add(Phase::Update, transition::<$from, $to, false>),
                _ => scheduler.add(Phase::Update, transition::<$from, $to, true>),
            }
            .unwrap()
        };
    }
    each_transition!(add);
    state_machine(scheduler, machine)
}

pub(crate) fn state_match_lists() -> Box<dyn Trial> {
    let mut scheduler = Scheduler::new();
    macro_rules! add {
        ($from:tt, $to:tt) => {
            scheduler.add_system(Transition::<$from, $to>).unwrap()
        };
    }
    each_transition!(add);
    state_machine(scheduler, Machine::MatchList)
}

fn state_machine(mut scheduler: Scheduler, machine: Machine) -> Box<dyn Trial> {
    scheduler.add(Phase::Update, movement).unwrap();
    let (mut world, entities) =
        if machine == Machine::Large { heavies() } else { movers(ENTITIES) };
    if machine != Machine::Plain {
        seq!(N in 0..16 { world.exclusive::<(#(State<N>,)*)>().unwrap(); });
    }
    for (index, entity) in entities.into_iter().enumerate() {
        let (state, timer) = Timer::first(index);
        seq!(N in 0..16 {
            if state == N {
                world.insert_one(entity, State::<N>(timer)).unwrap();
            }
        });
    }
    let step = move |world: &mut World, frame| {
        world.insert_resource(Frame(frame));
        scheduler.update(world, FRAME).unwrap();
    };
    trial(world, step, |world| {
        let mut sum = positions(world);
        seq!(N in 0..16 {
            sum ^= digest(world.query::<&State<N>>().iter().map(|state| state.0.bits(N)));
        });
        sum
    })
}

pub(crate) fn idle_systems() -> Box<dyn Trial> {
    let (mut world, mut scheduler) = (World::new(), Scheduler::new());
    world.spawn_batch((0..ENTITIES / 2).map(|index| (mover(index).0,)));
    world.spawn_batch((0..ENTITIES / 2).map(|index| (mover(index).1,)));
    for system in 0..IDLE_SYSTEMS {
        scheduler.add_named(Phase::Update, &format!("idle {system}"), movement).unwrap();
    }
    trial(world, move |world, _| scheduler.update(world, FRAME).unwrap(), positions)
}
