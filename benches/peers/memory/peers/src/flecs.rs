//! flecs, with the rare components in tables and in `DontFragment` sparse sets.

use flecs_ecs::core::flecs::DontFragment;
use flecs_ecs::prelude::*;
use seq_macro::seq;
use workloads::ecs::{ENTITIES, rare_holders};
use workloads::{Idiom, Job, Trial, built, idiom};

workloads::components!(pub(self), Component);

seq!(N in 0..200 {
    #[derive(Component)]
    struct Rare~N([u32; 4]);
});

/// The ways in which flecs can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    with_flecs::heap::install();
    match job {
        Job::Memory { rare } => {
            vec![
                idiom("table", move || memory(rare, false)),
                idiom("DontFragment", move || memory(rare, true)),
            ]
        }
        _ => Vec::new(),
    }
}

fn memory(rare: bool, sparse: bool) -> Box<dyn Trial> {
    let world = World::new();
    let (positions, velocities, rotations, healths): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        (0..ENTITIES).map(|index| unit(index, 0)).collect();
    let entities = world
        .entity_bulk(ENTITIES as u32)
        .set(&positions)
        .set(&velocities)
        .set(&rotations)
        .set(&healths)
        .build();
    if rare {
        seq!(N in 0..200 {
            if sparse {
                world.component::<Rare~N>().add_trait::<DontFragment>();
            }
            for index in rare_holders(N) {
                world.entity_from_id(entities[index]).set(Rare~N([N; 4]));
            }
        });
        // Frees the tables that entities only passed through.
        world.shrink_memory();
    }
    built(world, move |world| {
        let mut sum = with_flecs::digest_of::<&Position>(world, |position| position.bits());
        sum ^= with_flecs::digest_of::<&Health>(world, |health| health.0.into());
        if rare {
            seq!(N in 0..200 { sum ^= with_flecs::digest_of::<&Rare~N>(world, |rare| rare.0[0].into()); });
        }
        sum
    })
}
