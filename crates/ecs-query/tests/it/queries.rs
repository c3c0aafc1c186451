use ecs_core::{Commands, ComponentId, Entity, EntityError, World};
use ecs_query::{
    Changed, MatchList, Matcher, Or, ParamError, Prepared, Query, Res, ResMut, StructuralFilter,
    With, Without, WorldQueries,
};

use crate::support::{Health, Mana, Stunned, crowd, watch};

#[test]
fn each_filter_chooses_the_same_entities_with_and_without_a_cache() {
    #[track_caller]
    fn check<F: StructuralFilter + 'static>(world: &mut World, expected: &[Entity]) {
        assert_eq!(world.iter_filtered::<Entity, F>().collect::<Vec<_>>(), expected);
        assert_eq!(world.query_filtered::<Entity, F>().iter().collect::<Vec<_>>(), expected);
    }
    let world = &mut World::new();
    let (bare, orc) = (world.spawn(()), world.spawn((Health(1),)));
    let (mage, wisp) = (world.spawn((Health(2), Mana(2))), world.spawn((Mana(3),)));
    let gone = world.spawn(());
    world.despawn(gone).unwrap();

    check::<()>(world, &[bare, orc, mage, wisp]);
    check::<With<Mana>>(world, &[mage, wisp]);
    check::<Without<Mana>>(world, &[bare, orc]);
    check::<(With<Health>, Without<Mana>)>(world, &[orc]);
    check::<Or<(With<Health>, With<Mana>)>>(world, &[orc, mage, wisp]);
    check::<Or<(With<Health>, Without<Mana>)>>(world, &[bare, orc, mage]);
    check::<With<Stunned>>(world, &[]);
    check::<Without<u8>>(world, &[bare, orc, mage, wisp]);
}

#[test]
fn an_option_matches_everyone_and_fetches_all_of_its_data_or_none() {
    let mut world = World::new();
    world.spawn((Health(1),));
    world.spawn((Health(2), Mana(2)));
    world.spawn(());
    let found: Vec<_> = world.iter::<Option<(&Health, &Mana)>>().collect();
    assert_eq!(found, [None, Some((&Health(2), &Mana(2))), None]);
}

#[test]
fn a_cached_query_follows_the_structure() {
    let (mut world, all) = crowd(200);
    let awake = |world: &mut World| world.query_filtered::<&Health, Without<Stunned>>().len();
    assert_eq!(awake(&mut world), 200);
    world.insert_one(all[70], Stunned).unwrap();
    assert_eq!(awake(&mut world), 199);
    world.despawn(all[0]).unwrap();
    assert_eq!(awake(&mut world), 198);
    world.remove_one::<Stunned>(all[70]).unwrap();
    assert_eq!(awake(&mut world), 199);
}

#[test]
fn a_prepared_query_starts_afresh_on_another_world() {
    let (mut first, _) = crowd(100);
    // The same versions as the first world's, under other ids and in other places.
    let mut second = World::new();
    second.spawn_batch((0..100).map(|n| (Mana(n),)));
    second.spawn_batch((100..200).map(|n| (Health(n),)));

    let mut reader = Prepared::<Query<&Health, Changed<Health>>>::new(&mut first).unwrap();
    for _ in 0..2 {
        assert!(reader.params(&mut first).unwrap().iter().map(|health| health.0).eq(0..100));
        assert!(reader.params(&mut first).unwrap().is_empty());
        assert!(reader.params(&mut second).unwrap().iter().map(|health| health.0).eq(100..200));
    }
}

#[test]
fn getting_one_entity_says_why_it_does_not_match() {
    let mut world = World::new();
    let (orc, wisp) = (world.spawn((Health(1),)), world.spawn((Mana(1),)));
    let stunned = world.spawn((Health(1), Stunned));
    let why = |error: EntityError| error.to_string();
    let mut query = world.query_filtered::<&mut Health, Without<Stunned>>();

    assert_eq!(query.get(orc), Ok(&Health(1)));
    assert_eq!(why(query.get(wisp).unwrap_err()), "entity 1v0 has no `it::support::Health`");
    let filtered = why(query.get_mut(stunned).unwrap_err());
    assert!(filtered.contains("2v0 does not pass") && filtered.contains("Stunned"), "{filtered}");
    let dead = why(query.get(Entity::DANGLING).unwrap_err());
    assert!(dead.contains("is not alive") && dead.contains("Health"), "{dead}");
    assert_eq!(query.get_many_mut([orc, orc]).err(), Some(EntityError::Repeated { entity: orc }));

    let partly = world.query_one::<(&Health, &Mana)>(orc).unwrap_err();
    assert_eq!(why(partly), "entity 0v0 has no `it::support::Mana`");
}

#[test]
fn the_single_match_must_be_exactly_one() {
    let mut world = World::new();
    assert_eq!(world.query::<&Health>().single().unwrap_err().found(), 0);
    world.spawn((Health(1),));
    world.query::<&mut Health>().single_mut().unwrap().0 += 1;
    let health = world.query::<&Health>().into_single();
    assert_eq!(health, Ok(&Health(2)));

    world.spawn((Health(1),));
    let error = world.query::<&Health>().into_single().unwrap_err().to_string();
    assert!(error.contains("Health") && error.ends_with("but 2 did"), "{error}");
}

#[test]
fn an_iterator_knows_how_many_are_left() {
    let (mut world, all) = crowd(300);
    world.despawn(all[100]).unwrap();
    let query = world.query::<&Health>();
    let mut iter = query.iter();
    for left in (0..299).rev() {
        assert!(iter.next().is_some());
        assert_eq!((iter.len(), iter.clone().count()), (left, left));
    }
    assert_eq!((iter.next(), iter.next()), (None, None));
}

#[test]
fn loops_nest_and_can_write_to_other_entities() {
    let (mut world, _) = crowd(4);
    let mut query = world.query::<&mut Health>();
    let weaker = |than: &Health| query.iter().filter(|other| other.0 < than.0).count();
    assert!(query.iter().map(weaker).eq(0..4));

    let mut rest = query.entities();
    while let Some(first) = rest.next() {
        for second in rest.clone() {
            let [mut first, mut second] = query.get_many_mut([first, second]).unwrap();
            (first.0, second.0) = (first.0 + 10, second.0 + 100);
        }
    }
    assert!(query.iter().map(|health| health.0).eq([30, 121, 212, 303]));
}

#[test]
fn queries_resources_and_commands_are_borrowed_side_by_side() {
    type All<'w> =
        (Query<'w, (Entity, &'w Health)>, ResMut<'w, Mana>, Option<Res<'w, u8>>, Commands<'w>);
    let (mut world, _) = crowd(4);
    let Err(ParamError::MissingResource(missing)) = world.params::<All>() else { panic!() };
    assert_eq!(missing.name(), "it::support::Mana");

    world.insert_resource(Mana(0));
    let (query, mut drained, absent, mut commands) = world.params::<All>().unwrap();
    assert!(absent.is_none());
    for (entity, health) in &query {
        drained.0 += health.0;
        commands.despawn(entity);
    }
    world.flush();
    assert_eq!((world.len(), world.resource()), (0, Ok(&Mana(6))));
}

#[test]
fn zero_sized_and_aligned_values_come_as_slices() {
    #[repr(align(128))]
    struct Wide(u32);
    for len in [3, 2000] {
        let mut world = World::new();
        world.spawn_batch((0..len).map(|n| (Wide(n), Stunned)));
        let mut seen = Vec::new();
        world.query::<(&Wide, &mut Stunned)>().for_each_slice(|(wides, markers)| {
            assert_eq!((wides.as_ptr().addr() % 128, wides.len()), (0, markers.len()));
            seen.extend(wides.iter().map(|wide| wide.0));
        });
        assert!(seen.into_iter().eq(0..len));
    }
}

#[test]
fn a_thousand_component_types_work_like_a_few() {
    struct Nth<const A: u16, const B: u16, const C: u16>(u16);
    macro_rules! thousand {
        ($f:ident) => { thousand!($f [] [] [] []) };
        ($f:ident [$($digit:literal)*]) => { [$f::<$($digit),*> as fn(&mut World) -> ComponentId] };
        ($f:ident $done:tt [] $($more:tt)*) => { thousand!(@each $f $done [$($more)*] 0 1 2 3 4 5 6 7 8 9) };
        (@each $f:ident $done:tt $more:tt $($next:literal)*) => { [$(thousand!(@one $f $done $more $next)),*].concat() };
        (@one $f:ident [$($done:literal)*] [$($more:tt)*] $next:literal) => { thousand!($f [$($done)* $next] $($more)*) };
    }
    fn register<const A: u16, const B: u16, const C: u16>(world: &mut World) -> ComponentId {
        world.component_id::<Nth<A, B, C>>()
    }

    let (mut world, all) = crowd(200);
    let ids: Vec<_> =
        thousand!(register).into_iter().map(|register| register(&mut world)).collect();
    assert!(ids.iter().map(|id| id.index()).eq(1..=1000));
    let again = thousand!(register).into_iter().map(|register| register(&mut world));
    assert!(again.eq(ids.iter().copied()));

    let mut changed = watch::<Changed<Nth<9, 9, 9>>>(&mut world);
    world.insert(all[0], (Nth::<0, 0, 0>(0), Nth::<5, 0, 0>(500), Nth::<9, 9, 9>(999))).unwrap();
    world.insert_one(all[150], Nth::<9, 9, 9>(1)).unwrap();
    assert_eq!(changed(&mut world), [all[0], all[150]]);
    let (low, middle, high) =
        world.query::<(&Nth<0, 0, 0>, &Nth<5, 0, 0>, &Nth<9, 9, 9>)>().into_single().unwrap();
    assert_eq!((low.0, middle.0, high.0), (0, 500, 999));
    assert!(world.mask(all[0]).unwrap().iter().skip(1).eq([ids[0], ids[500], ids[999]]));
    let mut list = MatchList::new(Matcher::new().with([ids[999]]).without([ids[500]]));
    assert_eq!(list.update(&mut world).entities(), [all[150]]);

    world.clear();
    assert_eq!(world.iter::<&Health>().count() + world.iter::<&Nth<9, 9, 9>>().count(), 0);
}
