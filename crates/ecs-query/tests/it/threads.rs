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
