//! What may cross threads, and what the thread sanitizer watches.

use ecs_core::{Entity, FieldMut, Mut};
use ecs_query::{Changed, MatchList, Prepared, Query, QueryIter, With, Without, WorldQueries};
use static_assertions::{assert_impl_all, assert_not_impl_any};

use crate::support::{Health, Stunned, crowd, watch};

// Stamps are not atomic, so whatever reads or writes them beside a writer must stay on its thread.
assert_not_impl_any!(Mut<u32>: Send, Sync);
assert_not_impl_any!(FieldMut: Send, Sync);
assert_not_impl_any!(Query<&mut u32>: Send, Sync);
assert_not_impl_any!(Query<Option<&mut u32>>: Send, Sync);
assert_not_impl_any!(Query<&u32, Changed<u32>>: Send, Sync);
assert_not_impl_any!(QueryIter<&mut u32>: Send, Sync);
assert_impl_all!(Query<(Entity, Option<&u32>), Without<u8>>: Send, Sync);
assert_impl_all!(Prepared<Query<&mut u32, Changed<u32>>>: Send, Sync);
assert_impl_all!(MatchList: Send, Sync);

#[test]
fn a_reading_query_runs_on_another_thread_beside_a_writer_of_its_column() {
    type Pair<'w> =
        (Query<'w, &'w Health, With<Stunned>>, Query<'w, &'w mut Health, Without<Stunned>>);
    let (mut world, all) = crowd(3000);
    all.iter().step_by(2).for_each(|&entity| world.insert_one(entity, Stunned).unwrap());
    let mut changed = watch::<Changed<Health>>(&mut world);

    let (even, mut odd) = world.params::<Pair>().unwrap();
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| even.iter().map(|health| health.0).eq((0..3000).step_by(2)));
        odd.for_each(|mut health| health.0 = 0);
        odd.iter_mut().for_each(|mut health| health.0 = 1);
        assert!(reader.join().unwrap());
    });
    assert!(changed(&mut world).iter().eq(all.iter().skip(1).step_by(2)));
}

#[test]
fn a_shared_world_is_iterated_from_several_threads() {
    let (world, all) = crowd(3000);
    let read =
        || world.iter::<(Entity, &Health)>().all(|(at, health)| all[health.0 as usize] == at);
    std::thread::scope(|scope| {
        assert!([scope.spawn(read), scope.spawn(read)].into_iter().all(|it| it.join().unwrap()));
    });
}

#[cfg(feature = "rayon")]
mod parallel {
    use super::*;
    use crate::support::{Mana, panic_of};

    #[test]
    fn a_parallel_loop_gives_the_same_world_on_any_number_of_threads() {
        for threads in [1, 2, 7] {
            let (mut world, all) = crowd(10_000);
            let well = world.spawn((Mana(5),));
            let mut changed = watch::<Changed<Health>>(&mut world);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                let (mut healths, manas) =
                    world.params::<(Query<&mut Health>, Query<&Mana>)>().unwrap();
                healths.par_for_each(|mut health| {
                    if health.0 % 3 == 0 {
                        health.0 += manas.get(well).unwrap().0;
                    }
                });
            });
            let expected = (0..10_000).map(|n| if n % 3 == 0 { n + 5 } else { n });
            assert!(world.iter::<&Health>().map(|health| health.0).eq(expected));
            assert!(changed(&mut world).iter().eq(all.iter().step_by(3)));
        }
    }

    #[test]
    fn a_panic_in_a_parallel_loop_loses_no_change() {
        let (mut world, _) = crowd(10_000);
        let mut changed = watch::<Changed<Health>>(&mut world);
        let message = panic_of(|| {
            world.query::<&mut Health>().par_for_each(|mut health| {
                assert!(std::mem::replace(&mut health.0, u32::MAX) != 5000, "boom");
            });
        });
        assert_eq!(message, "boom");
        let changed = changed(&mut world);
        for (entity, health) in world.iter::<(Entity, &Health)>() {
            assert!(health.0 != u32::MAX || changed.binary_search(&entity).is_ok());
        }
    }
}
