use ecs_core::__private::skip_ticks;
use ecs_core::{Entity, Tick, World};
use ecs_query::{
    Added, Changed, MatchList, Matcher, Or, Prepared, Query, Res, With, Without, WorldQueries,
};

use crate::support::{Health, Mana, NOBODY, Stunned, crowd, panic_of, watch};

fn hurt(world: &mut World, entity: Entity) {
    world.get_mut::<Health>(entity).unwrap().0 += 1;
}

#[test]
fn a_first_run_sees_existing_components_as_added() {
    let (mut world, all) = crowd(3);
    world.advance_tick();
    let mut reader = Prepared::<Query<Entity, Added<Health>>>::new(&mut world).unwrap();
    assert_eq!(reader.last_run(), Tick::ZERO);
    assert!(reader.params(&mut world).unwrap().iter().eq(all));
    assert!(reader.params(&mut world).unwrap().is_empty());
}

#[test]
fn adding_counts_as_changing_but_changing_not_as_adding() {
    let (mut world, all) = crowd(3);
    let mut changed = watch::<Changed<Health>>(&mut world);
    let mut added = watch::<Added<Health>>(&mut world);
    hurt(&mut world, all[1]);
    let new = world.spawn((Health(0),));
    assert_eq!((changed(&mut world), added(&mut world)), (vec![all[1], new], vec![new]));
}

#[test]
fn a_tuple_of_change_filters_needs_all_and_an_or_needs_one() {
    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..4).map(|n| (Health(n), Mana(n)))).collect();
    let mut both = watch::<(Changed<Health>, Changed<Mana>)>(&mut world);
    let mut either = watch::<Or<(Changed<Health>, Changed<Mana>)>>(&mut world);
    world.insert(all[0], (Health(9),)).unwrap();
    world.insert(all[1], (Health(9), Mana(9))).unwrap();
    world.insert(all[2], (Mana(9),)).unwrap();
    assert_eq!(both(&mut world), [all[1]]);
    assert_eq!(either(&mut world), all[..3]);
}

#[test]
fn a_loop_marks_only_the_entities_that_it_wrote() {
    let (mut world, all) = crowd(2000);
    let mut changed = watch::<Changed<Health>>(&mut world);
    world.query::<&mut Health>().for_each(|mut health| {
        if health.0 % 700 == 0 {
            health.0 += 1;
        }
    });
    assert_eq!(changed(&mut world), [all[0], all[700], all[1400]]);

    for mut health in world.query::<&mut Health>() {
        let capped = Health(health.0.min(1998));
        health.set_if_different(capped);
    }
    assert_eq!(changed(&mut world), [all[1999]]);
}

#[test]
fn a_mutable_slice_marks_all_of_it_and_nothing_else() {
    let (mut world, mut all) = crowd(2500);
    world.insert_one(all.remove(1500), Stunned).unwrap();
    let mut changed = watch::<Changed<Health>>(&mut world);
    world.query::<&Health>().for_each_slice(|_| {});
    assert_eq!(changed(&mut world), NOBODY);
    world.query_filtered::<&mut Health, Without<Stunned>>().for_each_slice(|_| {});
    assert_eq!(changed(&mut world), all);
}

#[test]
fn guards_of_two_queries_on_one_block_can_be_written_in_any_order() {
    type Half<'w, F> = Query<'w, &'w mut Health, F>;
    let (mut world, all) = crowd(6);
    all[..3].iter().for_each(|&entity| world.insert_one(entity, Stunned).unwrap());
    let mut changed = watch::<Changed<Health>>(&mut world);

    let (mut stunned, mut awake) =
        world.params::<(Half<With<Stunned>>, Half<Without<Stunned>>)>().unwrap();
    let [mut early, _, mut late] = stunned.get_many_mut([all[0], all[1], all[2]]).unwrap();
    awake.for_each(|mut health| {
        if health.0 == 4 {
            (early.0, health.0) = (9, 9);
        }
    });
    awake.get_mut(all[5]).unwrap().0 = 9;
    late.0 = 9;
    assert_eq!(changed(&mut world), [all[0], all[2], all[4], all[5]]);
}

#[test]
fn a_panic_in_a_loop_loses_no_change() {
    let (mut world, all) = crowd(200);
    let mut changed = watch::<Changed<Health>>(&mut world);
    let write = |mut health: ecs_core::Mut<Health>| {
        health.0 += 1;
        assert!(health.0 <= 100, "boom");
    };
    panic_of(|| world.query::<&mut Health>().for_each(write));
    assert_eq!(changed(&mut world), all[..128], "the block that it stopped in counts as written");
    panic_of(|| world.query::<&mut Health>().into_iter().for_each(write));
    assert_eq!(changed(&mut world), all[..100]);
    panic_of(|| world.query::<&mut Health>().for_each_slice(|_| panic!("boom")));
    assert!(changed(&mut world).starts_with(&all[..64]));
}

#[test]
fn a_panic_among_scattered_matches_loses_no_change() {
    let (mut world, all) = crowd(3000);
    let casters: Vec<_> = all.into_iter().step_by(10).collect();
    casters.iter().for_each(|&caster| world.insert_one(caster, Mana(0)).unwrap());
    let mut changed = watch::<Changed<Mana>>(&mut world);
    let write = |(caster, mut mana): (Entity, ecs_core::Mut<Mana>)| {
        mana.0 += 1;
        assert!(caster != casters[40], "boom");
    };
    panic_of(|| world.query::<(Entity, &mut Mana)>().for_each(write));
    assert!(changed(&mut world).starts_with(&casters[..=40]));
}

#[test]
fn changes_are_exact_against_any_tick() {
    let (mut world, all) = crowd(10);
    let write = |&entity: &Entity| {
        let before = world.advance_tick();
        hurt(&mut world, entity);
        before
    };
    let ticks: Vec<_> = all.iter().map(write).collect();
    let mut reader = Prepared::<Query<Entity, Changed<Health>>>::new(&mut world).unwrap();
    for at in [3, 9, 0, 5] {
        reader.set_last_run(ticks[at]);
        assert!(reader.params(&mut world).unwrap().iter().eq(all[at..].iter().copied()));
    }
}

#[test]
fn changes_stay_exact_as_ticks_cross_two_to_the_32() {
    let (mut world, all) = crowd(10);
    let mut prompt = watch::<Changed<Health>>(&mut world);
    let mut late = watch::<Changed<Health>>(&mut world);
    let mut list = MatchList::new(Matcher::new().changed([world.component_id::<Health>()]));
    list.update(&mut world);
    hurt(&mut world, all[0]);
    assert_eq!(prompt(&mut world), [all[0]]);

    skip_ticks(&mut world, u32::MAX - 8);
    assert!(world.tick().get() < 1 << 32);
    for &entity in &all[1..9] {
        hurt(&mut world, entity);
        assert_eq!(prompt(&mut world), [entity]);
    }
    assert!(world.tick().get() > 1 << 32);
    skip_ticks(&mut world, u32::MAX);
    assert_eq!(prompt(&mut world), NOBODY);
    assert_eq!(late(&mut world), all[..9]);
    assert_eq!(list.update(&mut world).entities(), &all[..9]);
}

#[test]
fn a_run_that_lacks_a_resource_uses_up_no_changes() {
    let (mut world, _) = crowd(3);
    let mut reader = Prepared::<(Query<(), Added<Health>>, Res<Mana>)>::new(&mut world).unwrap();
    assert!(reader.params(&mut world).is_err());
    world.insert_resource(Mana(0));
    assert_eq!(reader.params(&mut world).unwrap().0.len(), 3);
}
