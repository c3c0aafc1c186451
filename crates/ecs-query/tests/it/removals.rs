use ecs_core::{Entity, World};
use ecs_query::{Prepared, Removed};

use crate::support::{Health, NOBODY, crowd};

fn reader(world: &mut World) -> impl FnMut(&mut World) -> Vec<Entity> + use<> {
    let mut reader = Prepared::<Removed<Health>>::new(world).unwrap();
    move |world| reader.params(world).unwrap().read().collect()
}

#[test]
fn every_way_to_lose_a_component_is_a_removal_but_overwriting_is_not() {
    let (mut world, all) = crowd(6);
    let (mut read, id) = (reader(&mut world), world.component_id::<Health>());
    world.insert_one(all[0], Health(9)).unwrap();
    world.remove_one::<Health>(all[5]).unwrap();
    world.remove::<(Health,)>(all[4]).unwrap();
    world.remove_by_id(all[3], id).unwrap();
    world.despawn(all[2]).unwrap();
    world.commands().remove_one::<Health>(all[1]);
    world.flush();
    world.clear();
    assert!(read(&mut world).iter().eq(all.iter().rev()));
}

#[test]
fn removals_reach_every_reader_once_however_slow() {
    let (mut world, all) = crowd(1000);
    let (mut prompt, mut slow) = (reader(&mut world), reader(&mut world));
    for &entity in &all {
        world.despawn(entity).unwrap();
        assert_eq!(prompt(&mut world), [entity]);
    }
    assert_eq!(slow(&mut world), all);
    assert_eq!(slow(&mut world), NOBODY);
    assert_eq!(reader(&mut world)(&mut world), NOBODY, "a new reader starts from now");
}

#[test]
fn removals_take_no_memory_when_nobody_reads() {
    let (mut world, all) = crowd(100);
    let churn = |world: &mut World, times| {
        let used = allocation_counter::measure(|| {
            for _ in 0..times {
                let health = world.remove_one::<Health>(all[0]).unwrap();
                world.insert_one(all[0], health).unwrap();
            }
        });
        used.bytes_current
    };
    assert_eq!(churn(&mut world, 10_000), 0);

    let idle = reader(&mut world);
    let held = churn(&mut world, 10_000);
    assert!(held >= 80_000);
    drop(idle);
    assert!(churn(&mut world, 10_000) <= -held, "a reader's backlog goes with it");
}
