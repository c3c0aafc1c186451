//! Saves, in the same world and in another.

use abilitykit_bevy::prelude::*;
use abilitykit_bevy::{GameplaySave, LoadError};
use bevy_app::prelude::*;
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;

use crate::game::*;

#[derive(Component, Default)]
struct Stunned;

/// A second into a fight, with the hero and the witch.
fn fight() -> (App, [Entity; 2]) {
    let mut app = app();
    let [hero, witch] = [app.spawn(), app.spawn()];
    for (effect, target) in [("poison", hero), ("daze", hero), ("rage", witch)] {
        app.apply(effect, target, witch);
    }
    app.update();
    (app, [hero, witch])
}

fn save(app: &mut App) -> GameplaySave {
    app.world_mut().gameplay(|gameplay| gameplay.save()).unwrap()
}

/// Another game, with a new entity for each of these.
fn other_world(old: [Entity; 2]) -> (App, EntityHashMap<Entity>) {
    let mut app = app();
    app.mirror_tag::<Stunned>("state.stun").world_mut().spawn_batch([(); 50]);
    let map = old.into_iter().rev().map(|old| (old, app.world_mut().spawn_empty().id())).collect();
    (app, map)
}

#[test]
fn a_save_goes_on_in_another_world_under_new_entities() {
    let (mut old, entities) = fight();
    let text = ron::to_string(&save(&mut old)).unwrap();
    let (mut app, mut map) = other_world(entities);
    let [hero, witch] = entities.map(|old| map[&old]);
    let mut save: GameplaySave = ron::from_str(&text).unwrap();
    save.map_entities(&mut map);
    app.command(|commands| commands.load_gameplay(save));

    let engine = app.world().resource::<Engine>();
    assert_eq!(engine.active(hero).next().unwrap().source, Some(witch));
    assert_eq!(engine.cooldown_left(witch, "rage"), Ok(29 * SECOND));
    assert!(app.world().entity(hero).contains::<Stunned>());
    app.frames(5);
    assert_eq!((app.stat(hero, "health"), app.stat(witch, "strength")), (85.0, 15.0));
}

#[test]
fn observers_find_a_loaded_actor_as_it_was_saved_and_can_despawn_the_others() {
    let (mut old, entities) = fight();
    let mut save = save(&mut old);
    let (mut app, mut map) = other_world(entities);
    let [hero, witch] = entities.map(|old| map[&old]);
    save.map_entities(&mut map);
    app.add_observer(
        move |added: On<Add<Actor>>, mut gameplay: Gameplay, mut commands: Commands| {
            let actor = gameplay.actor(added.entity).unwrap();
            let (other, saved) =
                if added.entity == hero { (witch, [95.0, 10.0]) } else { (hero, [100.0, 15.0]) };
            assert_eq!([actor["health"], actor["strength"]], saved);
            gameplay.apply(Application::new("hit", added.entity).source(other)).unwrap();
            commands.entity(other).despawn();
        },
    );
    app.world_mut().load_gameplay(&save).unwrap();
    let left = [hero, witch].map(|own| app.world().get::<Actor>(own).map(|own| own["health"]));
    assert!(left == [Some(80.0), None] || left == [None, Some(90.0)], "{left:?}");
    assert_eq!(
        [hero, witch].map(|own| !app.effects(own).is_empty()),
        left.map(|own| own.is_some())
    );
}

#[test]
fn a_scene_maps_a_save_as_it_maps_any_resource() {
    let (mut old, entities) = fight();
    let (mut app, mut map) = other_world(entities);
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let registration = registry.get_with_short_type_path("GameplaySave").unwrap();
    registration.data::<ReflectComponent>().unwrap().apply_or_insert_mapped(
        &mut app.world_mut().spawn_empty(),
        &save(&mut old),
        &registry,
        &mut map,
        RelationshipHookMode::Run,
    );
    let save = app.world_mut().remove_resource::<GameplaySave>().unwrap();
    app.world_mut().load_gameplay(&save).unwrap();
    assert_eq!(app.effects(map[&entities[0]]), ["poison", "daze"]);
}

#[test]
fn loading_in_the_same_world_turns_back_the_saved_actors_and_keeps_the_others() {
    let (mut app, [hero, _]) = fight();
    let save = save(&mut app);
    app.frames(5);
    let newcomer = app.world_mut().spawn(NewActor::new().effect("poison")).id();
    assert!(app.world_mut().load_gameplay(&save).unwrap().is_empty());
    assert_eq!(app.stat(hero, "health"), 95.0);
    app.update();
    assert_eq!((app.stat(hero, "health"), app.stat(newcomer, "health")), (90.0, 95.0));
}

#[test]
fn a_save_of_some_actors_joins_a_running_game() {
    let (mut old, entities) = fight();
    let mut save = old.world_mut().gameplay(|own| own.save_actors([entities[0]])).unwrap();
    let (mut app, mut map) = other_world(entities);
    app.frames(4);
    save.map_entities(&mut map);
    app.world_mut().load_gameplay(&save).unwrap();
    app.update();
    assert_eq!(app.world().resource::<Engine>().now(), 5 * SECOND);
    assert_eq!(app.stat(map[&entities[0]], "health"), 90.0);
    assert!(!app.world().entity(map[&entities[1]]).contains::<Actor>());
}

#[test]
fn a_save_that_cannot_load_says_why_and_changes_nothing() {
    let (mut old, entities) = fight();
    let good = save(&mut old);
    let (mut app, mut map) = other_world(entities);
    let [hero, witch] = entities.map(|old| map[&old]);
    let text = ron::to_string(&good).unwrap().replace("next_number:2", "next_number:0");
    let mut saves = [ron::from_str(&text).unwrap(), good];
    saves.iter_mut().for_each(|save: &mut GameplaySave| save.map_entities(&mut map));

    let error = app.world_mut().load_gameplay(&saves[0]).unwrap_err();
    assert_eq!(error.to_string(), "the save is corrupt: the order of spawning is broken");
    app.world_mut().despawn(witch);
    assert_eq!(app.world_mut().load_gameplay(&saves[1]), Err(LoadError::NoEntity(witch)));
    assert!(!app.world().entity(hero).contains::<Actor>());
    assert_eq!(World::new().load_gameplay(&saves[1]), Err(LoadError::NoRules));
}
