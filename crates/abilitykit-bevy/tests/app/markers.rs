//! Tags as marker components.

use abilitykit_bevy::prelude::*;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;

use crate::game::*;

#[derive(Component, Default)]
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
fn a_tag_that_the_rules_lack_is_warned_of() {
    app().mirror_tag::<Stunned>("state.stnu");
    assert!(logged("state.stnu").unwrap().starts_with("WARN"));
}
