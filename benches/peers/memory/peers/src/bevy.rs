//! bevy_ecs, with the rare components in tables and in sparse sets.

use bevy_ecs::component::{Mutable, StorageType};
use bevy_ecs::prelude::*;
use seq_macro::seq;
use workloads::ecs::{ENTITIES, rare_holders};
use workloads::{Idiom, Job, Trial, built, digest, idiom};

workloads::components!(pub(self), Component);

struct Rare<const N: usize, const SPARSE: bool>([u32; 4]);

impl<const N: usize, const SPARSE: bool> Component for Rare<N, SPARSE> {
    const STORAGE_TYPE: StorageType =
        if SPARSE { StorageType::SparseSet } else { StorageType::Table };
    type Mutability = Mutable;
}

/// The ways in which bevy_ecs can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    match job {
        Job::Memory { rare } => {
            vec![
                idiom("table", move || memory::<false>(rare)),
                idiom("sparse", move || memory::<true>(rare)),
            ]
        }
        _ => Vec::new(),
    }
}

fn memory<const SPARSE: bool>(rare: bool) -> Box<dyn Trial> {
    fn attach<const N: usize, const SPARSE: bool>(world: &mut World, entities: &[Entity]) -> u64 {
        let mut read = Vec::new();
        for index in rare_holders(N) {
            world.entity_mut(entities[index]).insert(Rare::<N, SPARSE>([N as u32; 4]));
            read.push(world.get::<Rare<N, SPARSE>>(entities[index]).unwrap().0[0].into());
        }
        digest(read)
    }

    let (mut world, mut attached) = (World::new(), 0);
    let entities: Vec<_> = world.spawn_batch((0..ENTITIES).map(|index| unit(index, 0))).collect();
    if rare {
        seq!(N in 0..200 { attached ^= attach::<N, SPARSE>(&mut world, &entities); });
    }
    built(world, move |world| {
        let positions = digest(world.query::<&Position>().iter(world).map(Position::bits));
        positions
            ^ digest(world.query::<&Health>().iter(world).map(|health| health.0.into()))
            ^ attached
    })
}
