//! The memory that abilitykit's ECS takes.

use ecs_core::{Entity, World};
use seq_macro::seq;
use workloads::ecs::{ENTITIES, Health, Position, Rare, rare_holders, unit};
use workloads::{Idiom, Job, Trial, built, digest, idiom};

/// The ways in which abilitykit can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    match job {
        Job::Memory { rare } => vec![idiom("spawn_batch", move || memory(rare))],
        _ => Vec::new(),
    }
}

fn memory(rare: bool) -> Box<dyn Trial> {
    fn attach<const N: usize>(world: &mut World, entities: &[Entity]) -> u64 {
        let mut read = Vec::new();
        for index in rare_holders(N) {
            world.insert_one(entities[index], Rare::<N>([N as u32; 4])).unwrap();
            read.push(world.get::<Rare<N>>(entities[index]).unwrap().0[0].into());
        }
        digest(read)
    }

    let (mut world, mut attached) = (World::new(), 0);
    let entities: Vec<_> = world.spawn_batch((0..ENTITIES).map(|index| unit(index, 0))).collect();
    if rare {
        seq!(N in 0..200 { attached ^= attach::<N>(&mut world, &entities); });
    }
    built(world, move |world| {
        let positions =
            digest(world.entities().map(|entity| world.get::<Position>(entity).unwrap().bits()));
        positions
            ^ digest(world.entities().map(|entity| world.get::<Health>(entity).unwrap().0.into()))
            ^ attached
    })
}
