//! What must not depend on entities' ids. The example `rollback` plays a whole session.

use std::hash::{DefaultHasher, Hash, Hasher};

use abilitykit_bevy::prelude::*;
use abilitykit_bevy::remap_actors;
use bevy_app::prelude::*;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;

use crate::game::*;

const GAMBLE: &str = r#"(
    pools: { "health": (max: 1000) },
    effects: {
        "bleed": (period: 1, changes: [(attribute: "health", by: "-10 * random()")]),
        "cut": (changes: [(attribute: "health", by: "-10 * random()")]),
        "curse": (cast: (windup: 2), triggers: [(on: Apply, apply: "bleed")]),
    },
)"#;

/// A witch has begun to curse a bleeding hero, in a world with this many other entities.
fn peer(seed: u64, scenery: usize) -> (App, [Entity; 2]) {
    let mut app = app_with(GameplayPlugin::with_rules(Rules::from_ron(GAMBLE).unwrap()).seed(seed));
    app.world_mut().spawn_batch(vec![(); scenery]);
    let actors = begin(&mut app);
    (app, actors)
}

fn begin(app: &mut App) -> [Entity; 2] {
    let [hero, witch] = [app.spawn(), app.spawn()];
    app.apply("bleed", hero, witch);
    app.apply("curse", hero, witch);
    app.update();
    [hero, witch]
}

fn outcome(app: &mut App, hero: Entity) -> (f64, usize, u64) {
    app.frames(5);
    let mut hasher = DefaultHasher::new();
    (app.world().resource::<Engine>(), app.world().get::<Actor>(hero)).hash(&mut hasher);
    (app.stat(hero, "health"), app.effects(hero).len(), hasher.finish())
}

fn straight(seed: u64, scenery: usize) -> (f64, usize, u64) {
    let (mut app, [hero, _]) = peer(seed, scenery);
    outcome(&mut app, hero)
}

#[test]
fn rolls_and_hashes_follow_the_seed_and_not_the_ids() {
    assert_eq!(straight(1, 0), straight(1, 33));
    assert_ne!(straight(1, 0).0, straight(2, 0).0);
    assert_eq!(straight(1, 0).1, 2);
}

#[test]
fn rolls_in_an_observer_of_a_new_actor_do_not_follow_its_id() {
    let healths = [0, 33].map(|scenery| {
        let (mut app, _) = peer(1, scenery);
        app.add_observer(|added: On<Add<Actor>>, mut gameplay: Gameplay| {
            gameplay.apply(Application::new("cut", added.entity)).unwrap();
        });
        let imp = app.spawn();
        app.stat(imp, "health")
    });
    assert!(healths[0] == healths[1] && healths[0] < 1000.0, "{healths:?}");
}

#[test]
fn the_engines_hash_tells_whose_effect_is_whose() {
    let hashes = [0, 1].map(|source| {
        let (mut app, actors) = peer(1, 0);
        app.apply("bleed", actors[1], actors[source]);
        outcome(&mut app, actors[0]).2
    });
    assert_ne!(hashes[0], hashes[1]);
}

#[test]
fn each_rollback_to_one_frame_can_bring_the_actors_back_under_new_ids() {
    let (mut app, mut entities) = peer(1, 0);
    let engine = app.world().resource::<Engine>().clone();
    let actors = entities.map(|own| app.world().get::<Actor>(own).unwrap().clone());
    for respawns in [true, false, true] {
        if respawns {
            entities.iter().for_each(|&own| _ = app.world_mut().despawn(own));
            entities = entities.map(|_| app.world_mut().spawn_empty().id());
        }
        app.world_mut().resource_mut::<Engine>().clone_from(&engine);
        for (entity, actor) in entities.into_iter().zip(actors.clone()) {
            app.world_mut().entity_mut(entity).insert(actor);
        }
        app.world_mut().run_system_cached(remap_actors).unwrap();
        assert_eq!(outcome(&mut app, entities[0]), straight(1, 0));
    }
}

#[test]
fn a_save_keeps_casts_rolls_and_the_hash_in_another_world() {
    let (mut old, [hero, witch]) = peer(1, 0);
    let mut save = old.world_mut().gameplay(|gameplay| gameplay.save()).unwrap();
    let mut app = app_with(GameplayPlugin::with_rules(Rules::from_ron(GAMBLE).unwrap()));
    app.world_mut().spawn_batch([(); 9]);
    let mut map: bevy_ecs::entity::EntityHashMap<Entity> =
        [witch, hero].map(|old| (old, app.world_mut().spawn_empty().id())).into();
    save.map_entities(&mut map);
    app.world_mut().load_gameplay(&save).unwrap();
    assert_eq!(outcome(&mut app, map[&hero]), straight(1, 0));
}

#[test]
fn a_match_on_a_new_engine_owes_nothing_to_the_last() {
    let (mut app, old) = peer(9, 0);
    let rules = app.world().resource::<Engine>().rules().clone();
    app.command(|commands| {
        old.iter().for_each(|&own| commands.entity(own).despawn());
        commands.insert_resource(Engine::new(&rules, 1));
    });
    let [hero, _] = begin(&mut app);
    assert_eq!(outcome(&mut app, hero), straight(1, 0));
}
