//! Systems that spread their loops over threads.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs_core::Entity;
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
