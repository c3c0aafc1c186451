//! Matchers, and the lists that keep their matches.

use ecs_core::{ComponentId, Entity, EntityTag, Name, World};
use ecs_query::{MatchList, Matcher};

use crate::support::{Health, Mana, NOBODY, Stunned, crowd};

fn ids(world: &mut World) -> [ComponentId; 3] {
    [world.component_id::<Health>(), world.component_id::<Mana>(), world.component_id::<Stunned>()]
}

/// Who entered, and who left.
fn notices(list: &mut MatchList, world: &mut World) -> (Vec<Entity>, Vec<Entity>) {
    let matches = list.update(world);
    (matches.entered().to_vec(), matches.left().to_vec())
}

#[test]
fn the_entity_test_the_mask_test_and_the_list_agree() {
    let mut world = World::new();
    let [health, mana, stunned] = ids(&mut world);
    let (bare, orc) = (world.spawn(()), world.spawn((Health(1), Stunned)));
    let (mage, wisp) = (world.spawn((Health(2), Mana(2))), world.spawn((Mana(3),)));
    let new = Matcher::new;
    let cases = [
        (new(), vec![bare, orc, mage, wisp]),
        (new().with([health]), vec![orc, mage]),
        (new().with([health]).with([mana]), vec![mage]),
        (new().without([mana, stunned]), vec![bare]),
        (new().any([mana, stunned]), vec![orc, mage, wisp]),
        (new().with([health]).any([mana, stunned]).without([stunned]), vec![mage]),
        (new().with([health]).without([health]), vec![]),
        (new().added([mana]), vec![mage, wisp]),
        (new().changed_any([mana, stunned]), vec![orc, mage, wisp]),
    ];
    for (matcher, expected) in cases {
        for entity in [bare, orc, mage, wisp] {
            let mask = world.mask(entity).unwrap();
            assert_eq!(matcher.is_match(&world, entity), expected.contains(&entity), "{matcher:?}");
            assert_eq!(matcher.matches_mask(&mask), expected.contains(&entity), "{matcher:?}");
        }
        assert!(!matcher.is_match(&world, Entity::DANGLING));
        assert_eq!(MatchList::new(matcher).update(&mut world).entities(), expected);
    }
}

#[test]
fn an_empty_any_list_is_no_constraint() {
    let (mut world, all) = crowd(2);
    let matcher = Matcher::new().any([]).changed_any([]);
    assert!(matcher.is_match(&world, all[0]));
    assert_eq!(MatchList::new(matcher).update(&mut world).entities(), all);
}

#[test]
fn changed_needs_all_of_its_components_and_implies_with() {
    let mut world = World::new();
    let [health, mana, _] = ids(&mut world);
    let all: Vec<_> = world.spawn_batch((0..3).map(|n| (Health(n), Mana(n)))).collect();
    let before = world.advance_tick();
    for (entity, id) in [(all[0], health), (all[1], health), (all[1], mana)] {
        world.mark_changed(entity, id).unwrap();
    }
    let passing = |matcher: &Matcher| -> Vec<_> {
        world.entities().filter(|&entity| matcher.is_match_since(&world, entity, before)).collect()
    };

    let both = Matcher::new().changed([health, mana]);
    assert!(both.with_mask().iter().eq([health, mana]) && both.changed_mask() == both.with_mask());
    assert_eq!(passing(&both), [all[1]]);
    let either = Matcher::new().changed_any([health, mana]);
    assert!(either.with_mask().is_empty());
    assert_eq!(passing(&either), all[..2]);
    assert_eq!(passing(&Matcher::new().added([health])), NOBODY);
}

#[test]
fn a_change_of_tag_updates_membership() {
    let mut world = World::new();
    let orc = world.spawn((EntityTag(1),));
    let mut reds = MatchList::new(Matcher::new().tag(EntityTag(2)));
    assert_eq!(notices(&mut reds, &mut world), (vec![], vec![]));
    world.get_mut::<EntityTag>(orc).unwrap().0 = 2;
    assert_eq!(notices(&mut reds, &mut world), (vec![orc], vec![]));
    world.insert_one(orc, EntityTag(3)).unwrap();
    assert_eq!(notices(&mut reds, &mut world), (vec![], vec![orc]));
}

#[test]
fn a_change_of_name_updates_membership() {
    let mut world = World::new();
    let (old, new) = (world.spawn((Name::new("boss"),)), world.spawn((Name::new("heir"),)));
    let mut bosses = MatchList::new(Matcher::new().name("boss"));
    assert_eq!(notices(&mut bosses, &mut world), (vec![old], vec![]));
    let [mut a, mut b] = world.get_many_mut::<Name, 2>([old, new]).unwrap();
    std::mem::swap(&mut *a, &mut *b);
    assert_eq!(notices(&mut bosses, &mut world), (vec![new], vec![old]));
    world.remove_one::<Name>(new).unwrap();
    assert_eq!(notices(&mut bosses, &mut world), (vec![], vec![new]));
}

#[test]
fn entered_and_left_are_net_since_the_last_update() {
    let (mut world, all) = crowd(2);
    let mut list = MatchList::new(Matcher::new().with([world.component_id::<Stunned>()]));
    world.insert_one(all[0], Stunned).unwrap();
    assert_eq!(notices(&mut list, &mut world), (vec![all[0]], vec![]));

    world.remove_one::<Stunned>(all[0]).unwrap();
    world.insert_one(all[0], Stunned).unwrap();
    world.insert_one(all[1], Stunned).unwrap();
    world.remove_one::<Stunned>(all[1]).unwrap();
    assert_eq!(notices(&mut list, &mut world), (vec![], vec![]));
    assert_eq!(list.update(&mut world).entities(), [all[0]]);
}

#[test]
fn a_slot_despawned_and_reused_gives_one_left_and_one_entered() {
    let (mut world, all) = crowd(3);
    let mut list = MatchList::new(Matcher::new().with([world.component_id::<Health>()]));
    list.update(&mut world);
    let mut heir = all[1];
    for _ in 0..3 {
        world.despawn(heir).unwrap();
        heir = world.spawn((Health(0),));
    }
    assert_eq!(heir.index(), all[1].index());
    assert_eq!(notices(&mut list, &mut world), (vec![heir], vec![all[1]]));
    assert_eq!(list.update(&mut world).entities(), [all[0], heir, all[2]]);
}

#[test]
fn a_list_is_left_alone_while_its_membership_is_still() {
    let (mut world, all) = crowd(5000);
    let [health, _, stunned] = ids(&mut world);
    let mut list = MatchList::new(Matcher::new().with([health]).without([stunned]));
    let place = list.update(&mut world).entities().as_ptr();

    world.insert(all[9], (Health(0), Mana(0), Stunned)).unwrap();
    world.remove_one::<Stunned>(all[9]).unwrap();
    world.spawn((Stunned,));
    assert_eq!(list.update(&mut world).entities().as_ptr(), place, "a rebuild swaps buffers");
}

#[test]
fn a_list_starts_afresh_on_another_world() {
    let ((mut large, many), (mut small, few)) = (crowd(5000), crowd(3));
    let mut list = MatchList::new(Matcher::new().changed([large.component_id::<Health>()]));
    for _ in 0..2 {
        assert_eq!(list.update(&mut large).entities(), many);
        assert_eq!(list.update(&mut large).entities(), NOBODY);
        assert_eq!(notices(&mut list, &mut small), (few.clone(), vec![]));
    }
}
