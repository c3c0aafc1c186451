//! Tags as marker components.

use abilitykit_bevy::prelude::*;
use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use crate::game::*;

#[derive(Component, Clone, Default)]
struct Stunned;

fn mirroring() -> App {
    let mut app = app();
    app.mirror_tag::<Stunned>("state.stun");
    app
}

fn is_stunned(app: &App, entity: Entity) -> bool {
    app.world().entity(entity).contains::<Stunned>()
}

#[test]
fn a_marker_lasts_as_long_as_any_effect_grants_a_tag_below_its_own() {
    #[derive(Resource, Default)]
    struct Insertions(u32);

    let mut app = mirroring();
    app.init_resource::<Insertions>();
    app.add_observer(|_: On<Insert<Stunned>>, mut insertions: ResMut<Insertions>| {
        insertions.0 += 1;
    });
    let hero = app.world_mut().spawn(NewActor::new().effect("daze").effect("poison")).id();
    let orc = app.spawn();
    assert!(is_stunned(&app, hero) && !is_stunned(&app, orc));
    app.update();
    app.apply("daze", hero, orc);
    app.update();
    assert!(is_stunned(&app, hero));
    app.update();
    assert!(!is_stunned(&app, hero));
    assert_eq!(app.world().resource::<Insertions>().0, 1);
}

#[test]
fn a_marker_follows_the_games_own_tags_and_goes_with_the_actor() {
    let mut app = mirroring();
    let [removed, replaced] = [app.spawn(), app.spawn()];
    for entity in [removed, replaced] {
        app.command(|commands| {
            commands
                .gameplay(move |gameplay| gameplay.edit(entity, |edit| edit.add_tag("state.stun")));
        });
        assert!(is_stunned(&app, entity));
    }
    app.world_mut().entity_mut(removed).remove::<Actor>();
    app.world_mut().entity_mut(replaced).insert(NewActor::new());
    assert!(!is_stunned(&app, removed) && !is_stunned(&app, replaced));
}

#[test]
fn a_clone_has_no_marker_for_an_effect_that_it_lacks() {
    let mut app = mirroring();
    let hero = app.world_mut().spawn(NewActor::new().effect("daze")).id();
    let twin = app.world_mut().entity_mut(hero).clone_and_spawn();
    assert!(is_stunned(&app, hero) && !is_stunned(&app, twin));
}

#[test]
fn an_observer_of_an_event_finds_the_marker_in_place() {
    let mut app = mirroring();
    app.add_observer(
        |event: On<GameplayEvent>, stunned: Query<&Stunned>, mut commands: Commands| {
            if stunned.contains(event.target) {
                commands.entity(event.target).insert(Name::new("seen"));
            }
        },
    );
    let hero = app.world_mut().spawn(NewActor::new().effect("daze")).id();
    assert!(app.world().entity(hero).contains::<Name>());
}

#[test]
fn a_mirror_that_is_added_late_finds_the_actors_that_have_the_tag() {
    let mut app = app();
    let hero = app.world_mut().spawn(NewActor::new().effect("daze")).id();
    app.mirror_tag::<Stunned>("state.stun").update();
    assert!(is_stunned(&app, hero));
}

#[test]
fn a_marker_of_several_tags_is_there_for_any_of_them() {
    let mut app = mirroring();
    app.mirror_tag::<Stunned>("state.lame");
    let actors = [NewActor::new().effect("daze"), NewActor::new().kind("cripple"), NewActor::new()];
    let actors = actors.map(|new| app.world_mut().spawn(new).id());
    assert_eq!(actors.map(|own| is_stunned(&app, own)), [true, true, false]);
}

#[test]
fn a_marker_follows_a_reload_that_gives_its_tags_number_to_another() {
    let rules = |effects: [&str; 2]| {
        let effects = effects
            .map(|tag| format!(r#""{tag}": (grants: ["{tag}"], removes: ["any"], tags: ["any"])"#));
        Rules::from_ron(&format!("(effects: {{ {} }})", effects.join(","))).unwrap()
    };
    let mut app = app_with(GameplayPlugin::with_rules(rules(["stun", "calm"])));
    app.mirror_tag::<Stunned>("stun");
    let hero = app.world_mut().spawn(NewActor::new().effect("stun")).id();
    app.world_mut().gameplay(|gameplay| gameplay.reload(&rules(["calm", "stun"])));
    assert!(is_stunned(&app, hero));
    app.apply("calm", hero, hero);
    assert!(!is_stunned(&app, hero));
}

/// Whatever befalls actors, each has the marker just when it has the tag, and the engine holds
/// effects for no others.
#[test]
fn markers_and_effects_keep_step_with_random_lives() {
    let mut seed = 1_u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % limit
    };
    let mut app = mirroring();
    let mut all = vec![app.spawn()];
    let mut save = app.world_mut().gameplay(|gameplay| gameplay.save()).unwrap();
    let mut stuns = 0;
    for step in 0..2000 {
        let entity = all[all.len() - 1 - below(all.len().min(6))];
        let (choice, world) = (below(12), app.world_mut());
        match (choice, world.get_entity_mut(entity)) {
            (0, _) | (_, Err(_)) => all.push(world.spawn(NewActor::new().effect("poison")).id()),
            (1, Ok(own)) => own.despawn(),
            (2, Ok(mut own)) => _ = own.remove::<Actor>(),
            (3, Ok(mut own)) => _ = own.insert(NewActor::new()),
            (4, Ok(mut own)) => all.push(own.clone_and_spawn()),
            (5, Ok(mut own)) => _ = own.insert(Disabled),
            (6, _) => save = world.gameplay(|gameplay| gameplay.save_actors([entity])).unwrap(),
            (7, _) => _ = world.load_gameplay(&save),
            (8, _) => _ = world.gameplay(|own| own.reload(&Rules::from_ron(RULES).unwrap())),
            (9, _) => app.update(),
            _ => _ = world.gameplay(|own| own.apply(Application::new("daze", entity))),
        }
        for &entity in all.iter().rev().take(12) {
            let (actor, effects) = (app.world().get::<Actor>(entity), app.effects(entity));
            let is_dazed = effects.iter().any(|name| name == "daze");
            assert!(actor.is_some() || effects.is_empty(), "step {step}");
            assert_eq!(actor.is_some_and(|own| own.has_tag("state.stun").unwrap()), is_dazed);
            assert_eq!(
                app.world().get::<Stunned>(entity).is_some(),
                is_dazed,
                "step {step}: {choice}"
            );
            stuns += usize::from(is_dazed);
        }
    }
    assert!(stuns > 500, "{stuns}");
}

#[test]
fn a_tag_that_the_rules_lack_is_warned_of() {
    app().mirror_tag::<Stunned>("state.stnu");
    assert!(logged("state.stnu").unwrap().starts_with("WARN"));
}
