use ecs_core::{Entity, Mut, World};
use ecs_derive::QueryData;
use ecs_query::{Changed, Prepared, Query, With, Without, WorldQueries};

use crate::{Health, Speed, Stunned};

#[derive(QueryData, Debug, PartialEq)]
struct Sight<'a> {
    id: Entity,
    speed: &'a Speed,
    stunned: Option<&'a Stunned>,
}

#[derive(QueryData, Debug, PartialEq)]
struct Id(Entity);

#[derive(QueryData)]
struct Patient<'a> {
    health: Mut<'a, Health>,
    sight: Sight<'a>,
}

#[derive(QueryData)]
#[ecs(mutable)]
struct Ward<'a>(Option<Patient<'a>>, (Entity,));

#[derive(QueryData)]
struct Plain<'a, T>(&'a mut T)
where
    T: Clone;

/// Full blocks and a partial one, of which every third entity is stunned.
fn crowd() -> (World, Vec<Entity>) {
    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..300).map(|n| (Health(0), Speed(n)))).collect();
    all.iter().step_by(3).for_each(|&entity| world.insert_one(entity, Stunned).unwrap());
    (world, all)
}

#[test]
fn a_struct_that_only_reads_is_yielded_by_every_method() {
    let (mut world, all) = crowd();
    world.spawn((Health(1),));
    let third = Sight { id: all[3], speed: &Speed(3), stunned: Some(&Stunned) };
    assert_eq!(world.iter::<Sight>().nth(3).as_ref(), Some(&third));
    assert_eq!(world.query_one::<Sight>(all[3]).as_ref(), Ok(&third));
    assert_eq!(world.iter::<Id>().nth(3), Some(Id(all[3])));
    let sights = world.query::<Sight>();
    assert_eq!((sights.len(), sights.get(all[3])), (300, Ok(third)));
}

#[test]
fn only_what_is_written_through_a_guard_counts_as_changed() {
    fn heal(mut patient: Patient) {
        if patient.sight.stunned.is_some() {
            patient.health.0 = patient.sight.speed.0;
        }
    }
    let loops: [fn(&mut World); 3] = [
        |world| world.query::<Patient>().for_each(heal),
        |world| world.query::<Patient>().into_iter().for_each(heal),
        |world| world.query::<Ward>().for_each(|ward| ward.0.into_iter().for_each(heal)),
    ];
    for run in loops {
        let (mut world, all) = crowd();
        let mut changed = Prepared::<Query<Entity, Changed<Health>>>::new(&mut world).unwrap();
        changed.params(&mut world).unwrap();
        run(&mut world);
        assert!(changed.params(&mut world).unwrap().iter().eq(all.iter().copied().step_by(3)));

        let wards = world.query::<Ward>();
        let WardRef(Some(PatientRef { health, sight }), (entity,)) = wards.get(all[6]).unwrap()
        else {
            panic!("it is a patient");
        };
        assert_eq!((health, sight.id), (&Health(6), entity));

        world.query::<Plain<Health>>().for_each(|plain| assert!(plain.0.0 < 300));
        assert_eq!(changed.params(&mut world).unwrap().len(), 300);
    }
}

#[test]
fn the_fields_take_part_in_the_check_for_conflicts() {
    #[derive(QueryData)]
    struct Twice<'a>(&'a Health, Mut<'a, Health>);
    let (mut world, all) = crowd();
    assert!(world.params::<Query<Twice>>().is_err());
    assert!(world.params::<(Query<Ward>, Query<&Health>)>().is_err());

    type Apart<'w> =
        (Query<'w, Patient<'w>, Without<Stunned>>, Query<'w, PatientRef<'w>, With<Stunned>>);
    let (mut awake, stunned) = world.params::<Apart>().unwrap();
    awake.get_mut(all[1]).unwrap().health.0 = stunned.get(all[9]).unwrap().sight.speed.0;
    assert_eq!(world.get(all[1]), Ok(&Health(9)));
}

#[test]
fn a_struct_can_have_more_fields_than_a_tuple() {
    type S<'a> = &'a Speed;
    #[rustfmt::skip]
    #[derive(QueryData)]
    struct Long<'a>(S<'a>, S<'a>, S<'a>, S<'a>, S<'a>, S<'a>, S<'a>, S<'a>, S<'a>, S<'a>, S<'a>, S<'a>, &'a Health);
    let (world, _) = crowd();
    let Long(a, b, c, d, e, f, g, h, i, j, k, l, health) = world.iter::<Long>().last().unwrap();
    assert_eq!(([a, b, c, d, e, f, g, h, i, j, k, l], health), ([&Speed(299); 12], &Health(0)));
}
