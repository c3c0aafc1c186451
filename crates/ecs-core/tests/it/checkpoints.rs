//! Checkpoints of each form that a column can take. The facade tests what they mean for a game.

use std::fmt::Debug;
use std::sync::Arc;

use ecs_core::{Checkpoint, Component, Entity, SnapshotRegistry, World};

/// Moves a column between moments at which it is empty, packed, nearly full and full.
fn check<T: Component + Clone + PartialEq + Debug>(make: impl Fn(usize) -> T) {
    let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
    registry.component::<T>("value").unwrap();
    let body = world.define("body", ["mass"]).unwrap();
    let mass = world.field_id(body, "mass").unwrap();
    let state = |world: &World| -> Vec<(Entity, Option<T>, Option<f64>)> {
        let of = |it| (it, world.get::<T>(it).ok().cloned(), world.field(it, mass).ok());
        world.entities().map(of).collect()
    };

    let mut moments = Vec::new();
    for (entities, one_in) in [(0, 1), (1100, 70), (1100, 1), (2100, 2), (64, 1), (1100, 41)] {
        let alive: Vec<_> = world.entities().collect();
        alive.iter().skip(entities / 2).for_each(|&entity| world.despawn(entity).unwrap());
        world.spawn_batch((world.len()..entities).map(|_| ()));
        for (at, entity) in world.entities().collect::<Vec<_>>().into_iter().enumerate() {
            if at % one_in == 0 {
                world.insert_one(entity, make(at + one_in)).unwrap();
                world.insert_defined(entity, body).unwrap();
                *world.fields_mut([mass]).unwrap()[0].get_mut(entity).unwrap() = at as f64;
            } else if world.remove_one::<T>(entity).is_ok() {
                world.remove_by_id(entity, body).unwrap();
            }
        }
        let mut checkpoint = Checkpoint::new();
        checkpoint.capture(&registry, &mut world, ()).unwrap();
        moments.push((checkpoint, state(&world)));
    }

    let mut reused = Checkpoint::new();
    for at in [2, 1, 3, 0, 5, 2, 4, 3, 1, 0, 2] {
        let (checkpoint, expected) = &mut moments[at];
        checkpoint.restore(&registry, &mut world, ()).unwrap();
        assert_eq!(&state(&world), expected);
        reused.capture(&registry, &mut world, ()).unwrap();
        world.clear();
        reused.restore(&registry, &mut world, ()).unwrap();
        assert_eq!(&state(&world), expected);
    }
}

#[test]
fn values_of_any_size_and_alignment_come_back() {
    #[derive(Clone, Debug, PartialEq)]
    #[repr(align(256))]
    struct Aligned(usize);

    check(|_| ());
    check(|at| at as u8);
    check(Aligned);
    check(|at| at.to_string());
}

#[test]
fn every_clone_is_dropped_once() {
    let shared = Arc::new(());
    check(|at| (at, Arc::clone(&shared)));
    assert_eq!(Arc::strong_count(&shared), 1);
}
