//! abilitykit's ECS, through its public API. Change tracking is always on.

mod iteration;
mod rollback;
mod structure;
mod systems;

use ecs_core::{Entity, World};
use ecs_query::WorldQueries;
use workloads::ecs::*;
use workloads::{Idiom, Job, digest, idiom, trial};

use iteration::*;
use rollback::*;
use structure::*;
use systems::*;

/// The ways in which abilitykit can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    match job {
        Job::DenseSlices { entities } => {
            vec![idiom("for_each_slice", move || {
                trial(movers(entities).0, |world, _| move_slices(world, advance_all), positions)
            })]
        }
        Job::DenseFlat => vec![idiom("for_each_slice", || {
            trial(movers(ENTITIES).0, |world, _| move_slices(world, advance_flat), positions)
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
                trial(subset(bundled).0, |world, _| boost_slices(world), positions)
            }),
            idiom("for_each", move || {
                trial(subset(bundled).0, |world, _| boost_each(world), positions)
            }),
        ],
        Job::SubsetChurn => vec![idiom("for_each", subset_churn)],
        Job::AddRemove => vec![idiom("insert_one", add_remove)],
        Job::StateMachine { match_list: false } => vec![idiom("function systems", state_functions)],
        Job::StateMachine { match_list: true } => vec![idiom("System trait", state_match_lists)],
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

fn positions(world: &mut World) -> u64 {
    digest(world.query::<&Position>().iter().map(Position::bits))
}

fn healths(world: &mut World) -> u64 {
    digest(world.query::<&Health>().iter().map(|health| health.0.into()))
}
