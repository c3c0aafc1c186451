//! Saves of worlds with exclusive states.

use abilitykit::ecs::*;
use abilitykit::save;

use super::game::{Health, Position, Secret, registry};
use super::{FORMATS, replace, saved};

fn declared() -> World {
    let mut world = World::new();
    world.exclusive::<(Position, Secret)>().unwrap();
    world
}

#[test]
fn a_declaration_changes_no_save_and_no_hash() {
    let registry = registry().unwrap();
    let [mut plain, mut exclusive] = [World::new(), declared()].map(|mut world| {
        world.spawn_batch((0..200).map(|n| (Health(n), Secret(n))));
        let walker = world.spawn((Health(1),));
        world.insert_one(walker, Position(2.5)).unwrap();
        world
    });
    assert_eq!(registry.hash(&plain), registry.hash(&exclusive));
    for format in FORMATS {
        let bytes = saved(&registry, &mut plain, format);
        assert_eq!(bytes, saved(&registry, &mut exclusive, format));
        let mut loaded = declared();
        assert_eq!(replace(&registry, &mut loaded, &bytes).unwrap().losses(), []);
        assert_eq!(registry.diff(&plain, &loaded).unwrap(), []);
    }
}

#[test]
fn a_save_with_two_states_on_one_entity_is_refused_and_changes_nothing() {
    let (registry, mut plain, mut world) = (registry().unwrap(), World::new(), declared());
    plain.spawn((Position(1.0), Secret(2)));
    world.spawn((Secret(3),));
    let before = registry.hash(&world);
    for format in FORMATS {
        let bytes = saved(&registry, &mut plain, format);
        for mode in [LoadMode::Replace, LoadMode::Merge] {
            let error = save::load(&registry, &mut world, (), mode, &bytes).unwrap_err();
            assert!(matches!(error, LoadError::Exclusive { .. }), "{error}");
            assert!(["Position`", "Secret`"].iter().all(|name| error.to_string().contains(name)));
            assert_eq!(registry.hash(&world), before);
        }
    }
}
