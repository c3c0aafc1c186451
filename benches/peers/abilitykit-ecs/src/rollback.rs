//! The job that captures a world and puts it back.

use ecs_core::{Checkpoint, Entity, SnapshotRegistry, World};
use ecs_query::WorldQueries;
use workloads::ecs::*;
use workloads::{Trial, trial};

use crate::{healths, positions, units};

pub(crate) fn rollback() -> Box<dyn Trial> {
    let mut registry = SnapshotRegistry::new();
    registry.component::<Position>("position").unwrap();
    registry.component::<Velocity>("velocity").unwrap();
    registry.component::<Rotation>("rotation").unwrap();
    registry.component::<Health>("health").unwrap();

    let ((mut world, entities), mut checkpoint) = (units(), Checkpoint::new());
    checkpoint.capture(&registry, &mut world, ()).unwrap();
    let step = move |world: &mut World, step| {
        heal(world, &entities[region(step)]);
        checkpoint.capture(&registry, world, ()).unwrap();
        heal(world, &entities[region(step + 1)]);
        checkpoint.restore(&registry, world, ()).unwrap();
    };
    trial(world, step, |world| positions(world) ^ healths(world))
}

fn heal(world: &mut World, entities: &[Entity]) {
    let mut healths = world.query::<&mut Health>();
    for &entity in entities {
        healths.get_mut(entity).unwrap().0 += 1;
    }
}
