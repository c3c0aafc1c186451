//! A damaged save of a world is refused and changes nothing, or gives a world that works and saves
//! again.

#![no_main]

use abilitykit::ecs::{Entity, LoadMode, SnapshotRegistry, World, WorldQueries};
use abilitykit::save::{self, Format};
use fuzz::Damage;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Name(String);

#[derive(Clone, Serialize, Deserialize)]
struct Health(u32);

#[derive(Clone, Serialize, Deserialize)]
struct Follows(Vec<Entity>);

#[derive(Clone, Serialize, Deserialize)]
struct Leader(Entity);

fn registry() -> SnapshotRegistry {
    let mut registry = SnapshotRegistry::new();
    registry.set_load_limit(16 << 20);
    registry.component::<Name>("name").unwrap().saved();
    registry.component::<Health>("health").unwrap().saved();
    registry.component::<Follows>("follows").unwrap().saved();
    registry.resource::<Leader>("leader").unwrap().saved();
    registry
}

fn play(world: &mut World) {
    let hero = world.spawn((Name("hero".into()), Health(9)));
    let crowd: Vec<_> = (0..4).map(|n| world.spawn((Health(n),))).collect();
    world.despawn(crowd[1]).unwrap();
    world.insert_one(crowd[2], Follows(vec![hero, crowd[1]])).unwrap();
    world.insert_resource(Leader(hero));
    assert_eq!(world.get::<Health>(hero).unwrap().0, 9);
}

fn living(world: &mut World) -> Vec<Entity> {
    world.query::<Entity>().iter().collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (damage, registry, mut world) = (Damage::new(input), registry(), World::new());
    let saved = |world: &mut World, format: Format| {
        save::encode(&registry.save(world, ()).unwrap(), format).unwrap()
    };
    play(&mut world);
    let (bytes, before) = (damage.apply(&saved(&mut world, damage.format)), registry.hash(&world));
    let mode = if damage.choice & 1 == 0 { LoadMode::Replace } else { LoadMode::Merge };
    if save::load(&registry, &mut world, (), mode, &bytes).is_err() {
        assert_eq!(registry.hash(&world).unwrap(), before.unwrap());
        return;
    }
    let count = living(&mut world).len();
    play(&mut world);
    assert_eq!(living(&mut world).len(), count + 4, "a spawn took a handle that was in use");

    let (bytes, mut copy) = (saved(&mut world, Format::Binary), World::new());
    let unlimited = &mut self::registry();
    unlimited.set_load_limit(SnapshotRegistry::DEFAULT_LOAD_LIMIT);
    let report = save::load(unlimited, &mut copy, (), LoadMode::Replace, &bytes);
    assert!(report.expect("what is saved, loads").losses().is_empty());
    assert_eq!(registry.hash(&copy).unwrap(), registry.hash(&world).unwrap());
    living(&mut world).into_iter().for_each(|entity| world.despawn(entity).unwrap());
});
