use abilitykit::ecs::World;
use benches::world::{Burning, Health, fighter, fighters};
use criterion::{BatchSize, Throughput};

use crate::{ENTITIES, Group};

pub(crate) fn run(group: &mut Group) {
    group.throughput(Throughput::Elements(ENTITIES as u64));
    group.bench_function("spawn", |bencher| {
        let spawn = |world: &mut World| (0..ENTITIES).for_each(|_| _ = world.spawn(fighter()));
        bencher.iter_batched_ref(World::new, spawn, BatchSize::LargeInput);
    });
    group.bench_function("spawn_batch", |bencher| {
        let spawn = |world: &mut World| world.spawn_batch((0..ENTITIES).map(|_| fighter())).len();
        bencher.iter_batched_ref(World::new, spawn, BatchSize::LargeInput);
    });
    group.bench_function("despawn", |bencher| {
        bencher.iter_batched_ref(
            || fighters(ENTITIES),
            |(world, entities)| entities.iter().for_each(|&entity| world.despawn(entity).unwrap()),
            BatchSize::LargeInput,
        );
    });

    let (mut world, entities) = fighters(ENTITIES);
    group.bench_function("get", |bencher| {
        bencher.iter(|| {
            entities.iter().map(|&entity| world.get::<Health>(entity).unwrap().0).sum::<u32>()
        });
    });
    group.bench_function("get_mut", |bencher| {
        bencher.iter(|| {
            entities.iter().for_each(|&entity| world.get_mut::<Health>(entity).unwrap().0 ^= 1);
        });
    });
    group.bench_function("insert and remove", |bencher| {
        bencher.iter(|| {
            entities.iter().for_each(|&entity| world.insert_one(entity, Burning(1)).unwrap());
            entities
                .iter()
                .map(|&entity| world.remove_one::<Burning>(entity).unwrap().0)
                .sum::<u32>()
        });
    });
    group.bench_function("insert and remove by command", |bencher| {
        bencher.iter(|| {
            let mut commands = world.commands();
            entities.iter().for_each(|&entity| commands.insert_one(entity, Burning(1)));
            entities.iter().for_each(|&entity| commands.remove_one::<Burning>(entity));
            assert_eq!(world.flush().count(), 0);
        });
    });
}
