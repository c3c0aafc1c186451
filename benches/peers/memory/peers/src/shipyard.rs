//! shipyard, which has only sparse sets.

use seq_macro::seq;
use shipyard::{AddComponent, Component, EntityId, IntoIter, View, ViewMut, World, track};
use workloads::ecs::{ENTITIES, rare_holders};
use workloads::{Idiom, Job, Trial, built, digest, idiom};

workloads::components!(pub(self), Component);

struct Rare<const N: usize>([u32; 4]);

impl<const N: usize> Component for Rare<N> {
    type Tracking = track::Untracked;
}

/// The ways in which shipyard can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    match job {
        Job::Memory { rare } => vec![idiom("sparse", move || memory(rare))],
        _ => Vec::new(),
    }
}

fn memory(rare: bool) -> Box<dyn Trial> {
    fn attach<const N: usize>(world: &World, entities: &[EntityId]) -> u64 {
        let (mut rares, mut read) = (world.borrow::<ViewMut<Rare<N>>>().unwrap(), Vec::new());
        for index in rare_holders(N) {
            rares.add_component_unchecked(entities[index], Rare([N as u32; 4]));
            read.push(rares[entities[index]].0[0].into());
        }
        digest(read)
    }

    let (mut world, mut attached) = (World::new(), 0);
    let entities: Vec<_> =
        world.bulk_add_entity((0..ENTITIES).map(|index| unit(index, 0))).collect();
    if rare {
        seq!(N in 0..200 { attached ^= attach::<N>(&world, &entities); });
    }
    built(world, move |world| {
        let (positions, healths) = world.borrow::<(View<Position>, View<Health>)>().unwrap();
        digest(positions.iter().map(Position::bits))
            ^ digest(healths.iter().map(|health| health.0.into()))
            ^ attached
    })
}
