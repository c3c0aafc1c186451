//! Systems that spread their loops over threads.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs_core::{CommandBuffer, Commands, Entity, World};
use ecs_query::{Query, With, Without, WorldQueries};
use ecs_schedule::Phase;

use crate::support::{Health, Stunned, frame, game, in_pool, log_changes};

#[test]
fn a_parallel_loop_gives_the_same_world_on_any_number_of_threads() {
    fn drain(
        mut awake: Query<&mut Health, Without<Stunned>>,
        victim: Query<&Health, With<Stunned>>,
    ) {
        awake.par_for_each(|mut health| {
            if health.0 % 3 == 0 {
                health.0 += victim.single().unwrap().0;
            }
        });
    }
    for threads in [1, 2, 7] {
        in_pool(threads, || {
            let (mut world, mut scheduler) = game::<Entity>();
            let all: Vec<_> = world.spawn_batch((0..10_000).map(|n| (Health(n),))).collect();
            world.insert_one(all[5], Stunned).unwrap();
            scheduler.add(Phase::PostUpdate, log_changes).unwrap();
            frame::<Entity>(&mut scheduler, &mut world);
            scheduler.add(Phase::Update, drain).unwrap();

            assert!(frame::<Entity>(&mut scheduler, &mut world).iter().eq(all.iter().step_by(3)));
            let expected = (0..10_000).map(|n| if n % 3 == 0 { n + 5 } else { n });
            assert!(world.iter::<&Health>().map(|health| health.0).eq(expected));
        });
    }
}

#[test]
fn a_panic_in_a_parallel_loop_loses_no_change() {
    in_pool(3, || {
        let (mut world, mut scheduler) = game::<Entity>();
        world.spawn_batch((0..10_000).map(|n| (Health(n),)));
        scheduler.add(Phase::Update, log_changes).unwrap();
        frame::<Entity>(&mut scheduler, &mut world);

        let outcome = catch_unwind(AssertUnwindSafe(|| {
            world.query::<&mut Health>().par_for_each(|mut health| {
                assert!(std::mem::replace(&mut health.0, u32::MAX) != 5000, "boom");
            });
        }));
        assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"boom"));
        let changed = frame::<Entity>(&mut scheduler, &mut world);
        for (entity, health) in world.iter::<(Entity, &Health)>() {
            assert!(health.0 != u32::MAX || changed.binary_search(&entity).is_ok());
        }
    });
}

#[test]
fn commands_from_a_parallel_loop_apply_in_index_order_on_any_number_of_threads() {
    fn log(n: u32) -> impl FnOnce(&mut World) {
        move |world| crate::support::log(world).push(n)
    }
    fn split(mut slimes: Query<(Entity, &mut Health)>, mut commands: Commands) {
        commands.run(log(u32::MAX));
        slimes.par_for_each_with(&mut commands, |(slime, mut health), commands| {
            if health.0 % 7 == 0 {
                commands.run(log(health.0));
                commands.despawn(slime);
                commands.spawn((Health(health.0 / 7), Stunned));
            } else if health.0 % 5 == 0 {
                commands.insert_one(slime, Stunned);
                health.0 += 1;
            }
        });
        commands.run(log(u32::MAX));
    }
    fn play() -> Vec<(Entity, u32, bool)> {
        let (mut world, mut scheduler) = game::<u32>();
        world.spawn_batch((0..5_000).map(|n| (Health(n),)));
        scheduler.add(Phase::Update, split).unwrap();
        for _ in 0..4 {
            let due = world.iter::<&Health>().map(|it| it.0).filter(|n| n % 7 == 0);
            let expected: Vec<_> = [u32::MAX].into_iter().chain(due).chain([u32::MAX]).collect();
            assert_eq!(frame::<u32>(&mut scheduler, &mut world), expected);
        }
        let all = world.iter::<(Entity, &Health, Option<&Stunned>)>();
        all.map(|(slime, health, stunned)| (slime, health.0, stunned.is_some())).collect()
    }
    static FIRST: std::sync::OnceLock<Vec<(Entity, u32, bool)>> = std::sync::OnceLock::new();
    in_pool(1, || assert_eq!(FIRST.get_or_init(play).len(), 5_000));
    for threads in [2, 7] {
        in_pool(threads, || assert!(FIRST.get() == Some(&play())));
    }
}

#[test]
fn a_panic_in_a_parallel_loop_keeps_the_commands_that_go_with_its_writes() {
    in_pool(3, || {
        let mut world = World::new();
        world.spawn_batch((0..5_000).map(|n| (Health(n),)));
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let (mut all, mut commands) =
                world.params::<(Query<(Entity, &mut Health)>, Commands)>().unwrap();
            all.par_for_each_with(&mut commands, |(entity, mut health), commands| {
                assert!(health.0 != 2_500, "boom");
                health.0 = u32::MAX;
                commands.insert_one(entity, Stunned);
            });
        }));
        assert!(outcome.is_err() && world.flush().len() == 0);
        assert!(world.iter::<&Stunned>().count() > 0);
        for (health, stunned) in world.iter::<(&Health, Option<&Stunned>)>() {
            assert_eq!(health.0 == u32::MAX, stunned.is_some());
        }
    });
}

#[test]
fn parallel_commands_allocate_nothing_when_they_move_to_other_entities() {
    in_pool(1, || {
        let mut world = World::new();
        world.spawn_batch((0..5_000).map(|n| (Health(n),)));
        let mut pass = |hundred| {
            let (mut all, mut commands) =
                world.params::<(Query<(Entity, &Health)>, Commands)>().unwrap();
            all.par_for_each_with(&mut commands, |(entity, health), commands| {
                if health.0 / 100 == hundred {
                    commands.remove_one::<Stunned>(entity);
                }
            });
            assert_eq!(world.flush().len(), 0);
        };
        pass(0);
        assert_eq!(allocation_counter::measure(|| (1..50).for_each(&mut pass)).count_total, 0);
    });
}

#[test]
fn a_buffer_hands_its_values_to_the_world_or_drops_them_once() {
    let value = std::sync::Arc::new(());
    let (mut world, mut buffer) = (World::new(), CommandBuffer::new());
    buffer.spawn((value.clone(),));
    buffer.despawn(Entity::DANGLING);
    world.commands().append(&mut buffer);
    assert!(buffer.is_empty() && world.is_empty());
    assert_eq!(world.flush().len(), 1);
    assert_eq!(world.len(), 1);

    buffer.spawn((value.clone(),));
    drop(buffer);
    assert_eq!(std::sync::Arc::strong_count(&value), 2);
}
