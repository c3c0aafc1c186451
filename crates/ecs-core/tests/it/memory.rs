//! Giving memory back after a peak.

use ecs_core::{Checkpoint, Entity, SnapshotRegistry, World};

use crate::support::Health;

#[derive(Clone, Debug, PartialEq, Hash)]
struct Body([u8; 1024]);

/// Spawns `peak` bodies, and despawns all but one in `step` of the first `1000 * step`.
fn rise_and_fall(world: &mut World, peak: usize, step: usize) -> Vec<Entity> {
    let all: Vec<_> = (0..peak).map(|n| world.spawn((Body([n as u8; 1024]),))).collect();
    let gone = all.iter().enumerate().filter(|(n, _)| n % step != 0 || *n >= 1000 * step);
    gone.for_each(|(_, &entity)| world.despawn(entity).unwrap());
    all
}

#[test]
fn a_shrunk_world_holds_its_survivors_and_a_few_bytes_for_each_entity_of_its_peak() {
    for (peak, step) in [(10_000, 1), (50_000, 1), (50_000, 50)] {
        let mut world = World::new();
        let held = allocation_counter::measure(|| {
            rise_and_fall(&mut world, peak, step);
            world.shrink_to_fit();
        });
        assert_eq!(world.len(), 1000);
        let most = 1000 * size_of::<Body>() * 5 / 4 + 7 * peak;
        assert!(held.bytes_current < most as i64, "{} after {peak}", held.bytes_current);
    }
}

#[test]
fn shrinking_frees_what_the_fast_hash_kept_of_the_peak() {
    let mut registry = SnapshotRegistry::new();
    registry.component::<u32>("number").unwrap().hashed();
    let (mut world, peak) = (World::new(), 50_000);
    let held = allocation_counter::measure(|| {
        world.spawn_batch((0..peak).map(|n: u32| (n,)));
        registry.fast_hash(&mut world).unwrap();
        world.clear();
        world.spawn((7u32,));
        let hash = registry.fast_hash(&mut world).unwrap();
        world.shrink_to_fit();
        assert_eq!(registry.fast_hash(&mut world).unwrap(), hash);
    });
    assert!(held.bytes_current < 7 * i64::from(peak), "{}", held.bytes_current);
}

#[test]
fn shrinking_changes_no_handle_hash_or_checkpoint() {
    let mut registry = SnapshotRegistry::new();
    registry.component::<Body>("body").unwrap().hashed();
    let [kept, shrunk] = [false, true].map(|shrink| {
        let (mut world, mut peak) = (World::new(), Checkpoint::new());
        world.spawn_batch((0..1500).map(|_| (Body([7; 1024]),)));
        peak.capture(&registry, &mut world, ()).unwrap();
        let at_peak = registry.hash(&world).unwrap();
        world.clear();
        let old = rise_and_fall(&mut world, 4000, 3);
        if shrink {
            world.shrink_to_fit();
        }
        let new: Vec<_> = (0..3000).map(|_| world.spawn((Body([1; 1024]),))).collect();
        let alive: Vec<_> = old.iter().map(|&entity| world.contains(entity)).collect();
        let hash = registry.hash(&world).unwrap();
        peak.restore(&registry, &mut world, ()).unwrap();
        assert_eq!(registry.hash(&world).unwrap(), at_peak);
        (new, alive, hash)
    });
    assert_eq!(kept, shrunk);
}

#[test]
fn recorded_commands_outlast_a_shrink() {
    let mut world = World::new();
    let orc = world.commands().spawn((Health(3),));
    world.shrink_to_fit();
    assert_eq!(world.flush().count(), 0);
    assert_eq!(world.get::<Health>(orc), Ok(&Health(3)));
}
