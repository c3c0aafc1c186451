use std::hash::Hasher;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use abilitykit::ecs::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::game::{Health, Position, Stunned, registry};

fn hash_of<T: Component + Clone + Serialize + DeserializeOwned>(value: T) -> u64 {
    let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
    registry.resource::<T>("value").unwrap().saved();
    world.insert_resource(value);
    registry.hash(&world).unwrap()
}

#[test]
fn the_hasher_is_xxh64_of_little_endian_words() {
    assert_eq!(StateHasher::new().finish(), 0xEF46_DB37_51D8_E999);
    let (mut numbers, mut bytes) = (StateHasher::new(), StateHasher::new());
    numbers.write_usize(1);
    numbers.write_isize(-2);
    numbers.write_i16(3);
    bytes.write(&[1, 0, 0, 0, 0, 0, 0, 0, 254, 255, 255, 255, 255, 255, 255, 255, 3, 0]);
    assert_eq!(numbers.finish(), bytes.finish());
}

#[test]
fn values_that_differ_hash_differently() {
    assert_ne!(hash_of(0.0f32), hash_of(-0.0f32));
    assert_ne!(hash_of((vec![1u8], vec![0u8; 0])), hash_of((vec![0u8; 0], vec![1u8])));
    assert_ne!(hash_of(["a", "bc"].map(String::from)), hash_of(["ab", "c"].map(String::from)));
    assert_ne!(hash_of(Some(None::<u8>)), hash_of(None::<Option<u8>>));
    assert_ne!(hash_of(Ok::<u8, u8>(1)), hash_of(Err::<u8, u8>(1)));
}

#[test]
fn what_differs_between_platforms_does_not_reach_the_hash() {
    assert_eq!(hash_of(f64::NAN), hash_of(-f64::NAN));
    assert_eq!(hash_of(vec![7usize]), hash_of(vec![7u64]));
}

#[test]
fn the_order_of_registration_and_definition_does_not_matter() {
    let hash = |names: [&str; 2]| {
        let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
        let entity = world.spawn(());
        for name in names {
            let id = world.define(name, names).unwrap();
            world.insert_defined(entity, id).unwrap();
            if name == "a" {
                registry.component::<u8>(name).unwrap().hashed();
                world.insert_one(entity, 1u8).unwrap();
            } else {
                registry.component::<u16>(name).unwrap().hashed();
                world.insert_one(entity, 2u16).unwrap();
            }
        }
        (registry.hash(&world).unwrap(), registry.fast_hash(&mut world).unwrap())
    };
    assert_eq!(hash(["a", "b"]), hash(["b", "a"]));
}

#[test]
fn a_type_needs_a_hash_or_to_be_left_out() {
    let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
    registry.resource::<u8>("camera").unwrap().unhashed();
    registry.resource::<u16>("score").unwrap();
    let empty = registry.hash(&world).unwrap();
    world.insert_resource(1u8);
    assert_eq!(registry.hash(&world), Ok(empty));
    world.insert_resource(1u16);
    assert_eq!(registry.hash(&world), Err(SnapshotError::NoHash { name: "score".into() }));
    assert_eq!(registry.fast_hash(&mut world), registry.hash(&world));

    world.remove_resource::<u16>().unwrap();
    registry.component::<u32>("gold").unwrap();
    let rich = world.spawn((7u32,));
    assert_eq!(registry.fast_hash(&mut world), Err(SnapshotError::NoHash { name: "gold".into() }));
    world.remove_one::<u32>(rich).unwrap();
    assert!(registry.fast_hash(&mut world).is_ok());
}

#[test]
fn a_diff_names_each_thing_that_changes_the_hash() {
    let mut registry = registry().unwrap();
    registry.resource::<u8>("score").unwrap().hashed();
    registry.event::<()>("ping").unwrap().hashed();
    let build = || {
        let mut world = World::new();
        let body = world.define("body", ["mass"]).unwrap();
        world.spawn((Health(1), Position(0.0)));
        let unit = world.spawn((Health(1), Position(0.0)));
        world.insert_defined(unit, body).unwrap();
        world.insert_resource(0u8);
        (world, unit)
    };
    let check = |change: fn(&mut World, Entity), expected: &str| {
        let ((first, _), (mut second, unit)) = (build(), build());
        let before = registry.fast_hash(&mut second).unwrap();
        change(&mut second, unit);
        assert_ne!(registry.hash(&first), registry.hash(&second));
        assert_ne!(registry.fast_hash(&mut second), Ok(before));
        let found = registry.diff(&first, &second).unwrap();
        assert_eq!(found.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "), expected);
    };
    check(
        |world, unit| world.get_mut::<Position>(unit).unwrap().0 = f32::from_bits(1),
        "the component `position` of entity 1v0 differs",
    );
    check(
        |world, unit| world.insert_one(unit, Stunned).unwrap(),
        "the component `stunned` of entity 1v0 is only in the second world",
    );
    check(
        |world, unit| {
            let mass = world.field_id(world.defined("body").unwrap(), "mass").unwrap();
            *world.fields_mut([mass]).unwrap()[0].get_mut(unit).unwrap() = 2.0;
        },
        "the run-time component `body` of entity 1v0 differs",
    );
    check(|world, _| _ = world.spawn(()), "entity 2v0 is only in the second world");
    check(
        |world, _| {
            let spark = world.spawn(());
            world.despawn(spark).unwrap();
        },
        "entity 2v1 is next for its slot in only one world",
    );
    check(
        |world, _| _ = world.remove_resource::<u8>(),
        "the resource `score` is only in the first world",
    );
    check(|world, _| world.send_event(()), "the event `ping` is only in the second world");
}

#[test]
fn the_fast_hash_reads_only_what_changed() {
    static READ: AtomicUsize = AtomicUsize::new(0);
    let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
    registry.component::<u32>("number").unwrap().hashed().fast_hashed_by(|number, hasher| {
        READ.fetch_add(1, Relaxed);
        hasher.write_u32(*number);
    });
    let all: Vec<_> = world.spawn_batch((0..10_000).map(|number: u32| (number,))).collect();
    let hash = |world: &mut World| (registry.fast_hash(world).unwrap(), READ.swap(0, Relaxed));
    let (first, read) = hash(&mut world);
    assert_eq!((read, hash(&mut world)), (10_000, (first, 0)));

    let mut checkpoint = Checkpoint::new();
    checkpoint.capture(&registry, &mut world, ()).unwrap();
    // The two swap their values.
    *world.get_mut::<u32>(all[5]).unwrap() = 9000;
    *world.get_mut::<u32>(all[9000]).unwrap().unmarked() = 5;
    let (second, read) = hash(&mut world);
    assert!(second != first && read == 2);

    checkpoint.restore(&registry, &mut world, ()).unwrap();
    assert_eq!(hash(&mut world), (first, 2));
}

#[test]
fn the_fast_hash_follows_exclusive_states_through_restores() {
    #[derive(Clone, Hash)]
    struct State<const N: u8>(u8);

    let registry = || {
        let mut registry = SnapshotRegistry::new();
        registry.component::<State<0>>("idle").unwrap().hashed();
        registry.component::<State<1>>("busy").unwrap().hashed();
        registry
    };
    let (kept, mut dice) = (registry(), fastrand::Rng::with_seed(5));
    let mut worlds = [(); 2].map(|()| (World::new(), Checkpoint::new()));
    for (world, checkpoint) in &mut worlds {
        world.exclusive::<(State<0>, State<1>)>().unwrap();
        world.spawn_batch((0..100).map(|_| (State::<0>(0),)));
        checkpoint.capture(&kept, world, ()).unwrap();
    }
    for _ in 0..2000 {
        let (choice, number) = (dice.u8(..7), dice.u8(..100));
        for (world, checkpoint) in &mut worlds {
            let entity = Entity::from_bits(number.into()).unwrap();
            match choice {
                0 => world.insert_one(entity, State::<0>(number)).unwrap(),
                1 => world.insert_one(entity, State::<1>(number)).unwrap(),
                2 => drop(world.get_mut::<State<0>>(entity).map(|mut it| it.unmarked().0 ^= 1)),
                3 => drop(world.get_mut::<State<1>>(entity).map(|mut it| it.unmarked().0 ^= 1)),
                4 => drop(world.get_mut::<State<1>>(entity).map(|mut it| it.0 ^= 2)),
                5 => checkpoint.capture(&kept, world, ()).unwrap(),
                _ => checkpoint.restore(&kept, world, ()).unwrap(),
            }
        }
        if dice.bool() {
            let [(cached, _), (fresh, _)] = &mut worlds;
            assert_eq!(kept.fast_hash(cached), registry().fast_hash(fresh));
        }
    }
}
