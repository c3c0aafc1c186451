//! abilitykit's ECS, through its public API. Change tracking is always on, and every step ends a tick.

mod iteration;
mod rollback;
mod structure;
mod systems;

use ecs_core::{Entity, World};
use ecs_query::WorldQueries;
use workloads::ecs::*;
use workloads::{Idiom, Job, Reading, Trial, digest, idiom, trial};

use iteration::*;
use rollback::*;
use structure::*;
use systems::*;

/// The ways in which abilitykit can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    match job {
        Job::DenseSlices { entities } => {
            vec![idiom("for_each_slice", move || {
                frames(movers(entities).0, |world, _| move_slices(world, advance_all), positions)
            })]
        }
        Job::DenseFlat => vec![idiom("for_each_slice", || {
            frames(movers(ENTITIES).0, |world, _| move_slices(world, advance_flat), positions)
        })],
        Job::DenseAvx2 => vec![idiom("for_each_slice", || {
            frames(movers(ENTITIES).0, |world, _| move_slices(world, advance_avx2), positions)
        })],
        Job::DenseEach { holes } => vec![idiom("for_each", move || dense_each(holes))],
        Job::ManyKinds => {
            vec![
                idiom("for_each_slice", || many_kinds(heal_slices)),
                idiom("for_each", || many_kinds(heal_each)),
            ]
        }
        Job::SubsetStatic { bundled } => vec![
            idiom("for_each_slice", move || {
                frames(subset(bundled).0, |world, _| boost_slices(world), positions)
            }),
            idiom("for_each", move || {
                frames(subset(bundled).0, |world, _| boost_each(world), positions)
            }),
        ],
        Job::SubsetChurn => vec![idiom("for_each", subset_churn)],
        Job::AddRemove => vec![idiom("insert_one", add_remove)],
        Job::StateMachine(Machine::MatchList) => vec![idiom("System trait", state_match_lists)],
        Job::StateMachine(machine) => {
            vec![idiom("function systems", move || state_functions(machine))]
        }
        Job::Changed { count, time_writes } => {
            vec![idiom("Changed", move || changed(count, time_writes))]
        }
        Job::SpawnDespawn { shuffled } => {
            vec![idiom("spawn_batch", move || spawn_despawn(shuffled))]
        }
        Job::RandomGet => vec![idiom("Query::get", random_get)],
        Job::IdleSystems => vec![idiom("Scheduler", idle_systems)],
        Job::Parallel => vec![idiom("2 threads", parallel)],
        Job::Rollback => vec![idiom("Checkpoint", rollback)],
        _ => Vec::new(),
    }
}

/// What the parallel job is compared with.
pub fn one_thread(job: Job) -> Vec<Idiom> {
    match job {
        Job::Parallel => vec![idiom("for_each", serial)],
        _ => Vec::new(),
    }
}

/// A trial in which each step has a tick of its own, as a game's frames do. Writes cost less within one tick.
fn frames<R: Reading>(
    world: World,
    mut step: impl FnMut(&mut World, u32) -> R + 'static,
    checksum: impl FnMut(&mut World) -> u64 + 'static,
) -> Box<dyn Trial> {
    let frame = move |world: &mut World, number| {
        world.advance_tick();
        step(world, number)
    };
    trial(world, frame, checksum)
}

fn movers(count: usize) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..count).map(mover)).collect();
    (world, entities)
}

fn units() -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..ENTITIES).map(|index| unit(index, 0))).collect();
    (world, entities)
}

fn heavies() -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..ENTITIES).map(heavy)).collect();
    (world, entities)
}

fn positions(world: &mut World) -> u64 {
    digest(world.query::<&Position>().iter().map(Position::bits))
}

fn healths(world: &mut World) -> u64 {
    digest(world.query::<&Health>().iter().map(|health| health.0.into()))
}
