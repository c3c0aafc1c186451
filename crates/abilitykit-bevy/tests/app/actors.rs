//! How actors come, change and go.

use abilitykit_bevy::prelude::*;
use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use crate::game::*;

#[test]
fn a_new_actor_has_its_bases_full_pools_and_starting_effects() {
    let mut app = app();
    let new = NewActor::new().base("strength", 30).base("stance", "wild").effect("rage");
    let ogre = app.world_mut().spawn(new).id();
    let actor = app.world().get::<Actor>(ogre).unwrap();
    assert_eq!((actor["strength"], actor["health"]), (35.0, 350.0));
    assert_eq!(actor.variant("stance"), Ok("wild"));
    assert!(!app.world().entity(ogre).contains::<NewActor>());
}

#[test]
fn a_new_actors_own_bases_and_effects_come_on_top_of_its_kinds() {
    let mut app = app();
    let troll = app.world_mut().spawn(NewActor::new().kind("troll")).id();
    assert_eq!(app.stat(troll, "health"), 450.0);
    let chief = NewActor::new().kind("troll").base("strength", 50).effect("hit");
    let chief = app.world_mut().spawn(chief).id();
    assert_eq!((app.stat(chief, "strength"), app.stat(chief, "health")), (55.0, 495.0));
}

#[test]
fn a_kinds_effects_read_the_actors_own_bases_and_no_base_is_an_event() {
    let mut app = app();
    let runt = app.world_mut().spawn(NewActor::new().kind("cripple").base("strength", 20)).id();
    assert_eq!(app.stat(runt, "health"), 180.0);
    let mut messages = app.world_mut().resource_mut::<Messages<GameplayEvent>>();
    let moves = messages.drain().filter_map(|event| match event.kind {
        EventKind::StatChanged { from, to, .. } => Some((from, to)),
        _ => None,
    });
    assert_eq!(moves.collect::<Vec<_>>(), [(200.0, 180.0)]);
}

#[test]
fn observers_find_a_new_actor_complete() {
    #[derive(Resource, Default)]
    struct Seen(Vec<f64>);

    let mut app = app();
    app.init_resource::<Seen>()
        .add_observer(|added: On<Add<Actor>>, actors: Query<&Actor>, mut seen: ResMut<Seen>| {
            seen.0.push(actors.get(added.entity).unwrap()["health"]);
        })
        .add_observer(|new: On<Insert<Actor>>, actors: Query<&Actor>, mut seen: ResMut<Seen>| {
            seen.0.push(actors.get(new.entity).unwrap()["strength"]);
        });
    let mut troll = app.world_mut().spawn(NewActor::new().kind("troll"));
    troll.insert(NewActor::new().effect("rage"));
    assert_eq!(app.world().resource::<Seen>().0, [450.0, 45.0, 15.0]);
}

#[test]
fn actors_that_wait_for_an_engine_start_when_the_game_inserts_its_own() {
    let mut app = app();
    let old = app.world_mut().remove_resource::<Engine>().unwrap();
    let hero = app.world_mut().spawn(NewActor::new().effect("rage")).id();
    app.command(|commands| _ = commands.entity(hero).apply_effect("hit"));
    app.insert_resource(Engine::new(old.rules(), 1));
    assert_eq!(app.stat(hero, "health"), 135.0);
}

#[test]
fn a_wrong_name_is_logged_and_the_rest_of_the_actor_is_made() {
    let mut app = app();
    let new = NewActor::new().base("strenght", 1).base("strength", 2).effect("rgae").effect("wait");
    let imp = app.world_mut().spawn(new.kind("trlol")).id();
    assert!(logged("trlol").unwrap().contains("`troll`"));
    assert_eq!((app.stat(imp, "health"), app.effects(imp)), (20.0, vec!["wait".to_owned()]));
    assert!(logged("strenght").unwrap().contains("`strength`"));
    assert!(logged("rgae").unwrap().starts_with("ERROR"));
}

#[test]
fn a_batch_of_actors_starts() {
    let mut app = app();
    let batch: Vec<_> =
        app.world_mut().spawn_batch(vec![NewActor::new().effect("poison"); 3]).collect();
    app.update();
    assert_eq!(batch.iter().map(|&own| app.stat(own, "health")).collect::<Vec<_>>(), [95.0; 3]);
}

#[test]
fn despawning_or_removing_an_actor_ends_its_effects_at_once() {
    let mut app = app();
    let [witch, hero, orc] = [(); 3].map(|()| app.spawn());
    for target in [witch, hero, orc] {
        app.apply("poison", target, witch);
    }
    app.world_mut().despawn(witch);
    app.world_mut().entity_mut(hero).remove::<Actor>();
    assert!(app.effects(witch).is_empty() && app.effects(hero).is_empty());
    assert_eq!(app.world().resource::<Engine>().active(orc).next().unwrap().source, None);
    app.frames(3);
    assert_eq!(app.stat(orc, "health"), 85.0);
}

#[test]
fn a_new_actor_replaces_the_old_one_with_its_effects_and_cooldowns() {
    let mut app = app();
    let hero = app.world_mut().spawn(NewActor::new().effect("poison").effect("rage")).id();
    app.world_mut().entity_mut(hero).insert(NewActor::new().base("strength", 1).effect("rage"));
    app.update();
    assert_eq!((app.stat(hero, "strength"), app.effects(hero)), (6.0, vec!["rage".to_owned()]));
}

#[test]
fn an_observer_can_revive_an_actor_as_it_is_removed() {
    let mut app = app();
    let hero = app.world_mut().spawn(NewActor::new().effect("poison")).id();
    app.add_observer(|removed: On<Remove<Actor>>, mut commands: Commands| {
        commands.entity(removed.entity).insert(NewActor::new().effect("wait"));
    });
    app.world_mut().entity_mut(hero).remove::<Actor>();
    assert_eq!(app.effects(hero), ["wait"]);
}

#[test]
fn a_cloned_entity_has_the_stats_and_none_of_the_effects() {
    let mut app = app();
    let hero = app.world_mut().spawn(NewActor::new().base("strength", 20).effect("rage")).id();
    let twin = app.world_mut().entity_mut(hero).clone_and_spawn();
    assert_eq!((app.stat(twin, "strength"), app.effects(twin).len()), (20.0, 0));
    app.apply("hit", twin, hero);
    assert_eq!((app.stat(twin, "health"), app.stat(hero, "health")), (175.0, 250.0));
}

#[test]
fn changed_matches_only_actors_whose_values_or_tags_moved() {
    #[derive(Resource, Default)]
    struct Seen(Vec<Entity>);

    let mut app = app();
    app.init_resource::<Seen>().add_systems(
        Update,
        |changed: Query<Entity, Changed<Actor>>, mut seen: ResMut<Seen>| {
            seen.0 = changed.iter().collect();
            seen.0.sort();
        },
    );
    let [poisoned, dazed, waiting, _idle] = [(); 4].map(|()| app.spawn());
    app.update();
    for (effect, target) in [("poison", poisoned), ("daze", dazed), ("wait", waiting)] {
        app.apply(effect, target, waiting);
    }
    let mut both = vec![poisoned, dazed];
    both.sort();
    for expected in [both.clone(), both, vec![poisoned], vec![]] {
        app.update();
        assert_eq!(app.world().resource::<Seen>().0, expected);
    }
}

#[test]
fn a_disabled_actor_lives_on_whichever_component_disables_it() {
    #[derive(Component)]
    struct Asleep;

    let mut app = app();
    app.register_disabling_component::<Asleep>();
    let poisoned = || NewActor::new().effect("poison");
    let disabled = app.world_mut().spawn((poisoned(), Disabled)).id();
    let asleep = app.world_mut().spawn((poisoned(), Asleep)).id();
    app.frames(2);
    for entity in [disabled, asleep] {
        assert_eq!((app.stat(entity, "health"), app.effects(entity).len()), (90.0, 1));
    }
    let world = app.world_mut();
    assert_eq!(world.query::<&Actor>().iter(world).count(), 0, "other queries still skip them");
}
