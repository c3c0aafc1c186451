//! Handles, and where entities go.

use ecs_core::{Entity, EntityTag, Name, World};

use crate::support::{Health, Mana, Stunned};

const PAGE: u32 = 1024;

#[test]
fn a_stale_handle_stays_dead_when_its_slot_is_used_again() {
    let mut world = World::new();
    let old = world.spawn((Health(1),));
    world.despawn(old).unwrap();
    let new = world.spawn((Health(2),));

    assert_eq!((new.index(), new.generation()), (old.index(), 1));
    assert!(!world.contains(old) && !world.has::<Health>(old));
    assert_eq!(world.despawn(old).unwrap_err().to_string(), "entity 0v0 is not alive");
    assert_eq!(world.get(new), Ok(&Health(2)));
}

#[test]
fn a_stale_handle_is_an_error_that_names_the_entity_and_the_type() {
    let mut world = World::new();
    let stale = world.spawn((Health(1),));
    world.despawn(stale).unwrap();
    let live = world.spawn((Health(2),));
    let id = world.component_id::<Health>();

    for dead in [stale, Entity::DANGLING] {
        let errors = [
            world.get::<Health>(dead).err(),
            world.get_mut::<Health>(dead).err(),
            world.get_many_mut::<Health, 2>([live, dead]).err(),
            world.insert(dead, (Health(3),)).err(),
            world.insert_one(dead, Health(3)).err(),
            world.remove::<(Health,)>(dead).err(),
            world.remove_one::<Health>(dead).err(),
            world.remove_by_id(dead, id).err(),
            world.mark_changed(dead, id).err(),
        ];
        for error in errors.map(|error| error.unwrap().to_string()) {
            assert!(error.starts_with(&format!("entity {dead} is not alive")), "{error}");
            assert!(error.contains("Health"), "{error}");
        }
    }
    assert_eq!(world.get(live), Ok(&Health(2)));
}

#[test]
fn a_missing_component_is_an_error_that_names_the_entity_and_the_type() {
    let mut world = World::new();
    let orc = world.spawn((Health(1),));
    let unseen = world.get::<Mana>(orc).err();
    let id = world.component_id::<Mana>();
    let errors = [
        unseen,
        world.get::<Mana>(orc).err(),
        world.get_mut::<Mana>(orc).err(),
        world.remove::<(Health, Mana)>(orc).err(),
        world.remove_one::<Mana>(orc).err(),
        world.remove_by_id(orc, id).err(),
        world.mark_changed(orc, id).err(),
    ];
    for error in errors {
        assert_eq!(error.unwrap().to_string(), "entity 0v0 has no `it::support::Mana`");
    }
    assert_eq!(world.get(orc), Ok(&Health(1)), "a bundle is removed whole or not at all");
}

#[test]
fn a_handle_survives_the_trip_through_its_bits() {
    let mut world = World::new();
    world.spawn_batch([(), (), ()]);
    world.clear();
    for entity in world.spawn_batch([(), (), ()]).chain([Entity::DANGLING]) {
        assert_eq!(Entity::from_bits(entity.to_bits()), Some(entity));
    }
    assert_eq!(Entity::from_bits(u64::MAX), None);
}

#[test]
fn the_lowest_hole_is_filled_first() {
    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..3000).map(|n| (Health(n),))).collect();
    for at in [2500, 7, 1100] {
        world.despawn(all[at]).unwrap();
    }
    let later = [0; 4].map(|n| world.spawn((Health(n),)).index());
    assert_eq!(later, [7, 1100, 2500, 3000]);
}

#[test]
fn entities_spawned_alike_are_neighbours_whatever_the_order_of_the_tuple() {
    let mut world = World::new();
    let mut pages = Vec::new();
    for n in 0..500 {
        let mage = match n % 2 {
            0 => world.spawn((Health(n), Mana(n))),
            _ => world.spawn((Mana(n), Health(n))),
        };
        pages.push([mage, world.spawn((Health(n),))].map(|entity| entity.index() / PAGE));
    }
    assert!(pages[..64].iter().all(|&pages| pages == [0, 0]), "small kinds share a page");
    assert!(pages[64..].iter().all(|&pages| pages == [1, 2]));
}

#[test]
fn an_emptied_page_goes_to_another_kind_and_keeps_its_generations() {
    let mut world = World::new();
    let old: Vec<_> = world.spawn_batch((0..PAGE).map(|n| (Health(n),))).collect();
    world.clear();
    let new: Vec<_> = world.spawn_batch((0..PAGE).map(|n| (Mana(n),))).collect();

    for (old, new) in old.into_iter().zip(new) {
        assert_eq!((new.index(), new.generation()), (old.index(), 1));
        assert!(!world.contains(old) && !world.has::<Health>(new));
    }
}

#[test]
fn a_batch_spawns_what_its_iterator_yields_whatever_its_size_hint() {
    struct Boastful(std::ops::Range<u32>);
    impl Iterator for Boastful {
        type Item = (Health,);

        fn next(&mut self) -> Option<(Health,)> {
            self.0.next().map(|n| (Health(n),))
        }

        fn size_hint(&self) -> (usize, Option<usize>) {
            (usize::MAX, None)
        }
    }
    let mut world = World::new();
    assert_eq!(world.spawn_batch(Boastful(0..0)).len(), 0);
    let spawned: Vec<_> = world.spawn_batch(Boastful(0..100)).collect();
    assert_eq!((spawned.len(), world.len()), (100, 100));
    assert!(spawned.iter().zip(0..).all(|(&entity, n)| world.get(entity) == Ok(&Health(n))));
}

#[test]
fn clearing_keeps_resources_and_recorded_commands() {
    let mut world = World::new();
    world.insert_resource(Mana(4));
    world.spawn((Health(1),));
    let coming = world.commands().spawn((Health(2),));
    world.clear();
    assert!(world.is_empty());

    assert_eq!(world.flush().len(), 0);
    assert!(world.entities().eq([coming]));
    assert_eq!(world.resource(), Ok(&Mana(4)));
}

#[test]
fn entities_are_found_by_name_and_by_tag() {
    let mut world = World::new();
    let first = world.spawn((Name::from("兽人"), EntityTag(1)));
    let second = world.spawn((Name::from(String::from("兽人")), EntityTag(2)));
    let third = world.spawn((EntityTag(1),));
    assert!(world.named("兽人").eq([first, second]));
    assert!(world.tagged(EntityTag(1)).eq([first, third]));

    *world.get_mut(first).unwrap() = Name::new("chief");
    assert_eq!(world.get_mut::<Name>(first).unwrap().to_string(), "chief");
    assert!(world.named("兽人").eq([second]));
    assert_eq!(world.named("").count(), 0);
}

#[test]
fn debug_output_says_what_the_world_holds() {
    let mut world = World::new();
    let orc = world.spawn((Stunned, Name::new("orc")));
    world.insert_resource(7u8);

    let shown = format!("{world:?}");
    for part in ["entities: 1", "Stunned: 1", "resources: [u8]"] {
        assert!(shown.contains(part), "{shown}");
    }
    assert!(format!("{:?}", world.inspect(orc)).starts_with("0v0 \"orc\" [it::support::Stunned, "));
    world.clear();
    assert_eq!(format!("{:?}", world.inspect(orc)), "0v0 (dead)");
}
