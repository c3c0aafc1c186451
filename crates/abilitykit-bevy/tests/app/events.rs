//! Messages and observers.

use abilitykit_bevy::effects::EndReason;
use abilitykit_bevy::prelude::*;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;

use crate::game::*;

#[derive(Resource, Default)]
struct Heard(Vec<GameplayEvent>);

fn hear(event: On<GameplayEvent>, mut heard: ResMut<Heard>) {
    heard.0.push(*event.event());
}

fn messages(app: &mut App) -> Vec<GameplayEvent> {
    app.world_mut().resource_mut::<Messages<GameplayEvent>>().drain().collect()
}

fn healths(events: &[GameplayEvent]) -> Vec<(Entity, f64)> {
    let health = |event: &GameplayEvent| match event.kind {
        EventKind::StatChanged { to, .. } => Some((event.target, to)),
        _ => None,
    };
    events.iter().filter_map(health).collect()
}

#[test]
fn messages_tell_of_every_actor_and_an_entitys_observer_of_its_own() {
    let mut app = app();
    let [hero, orc] = [app.spawn(), app.spawn()];
    app.init_resource::<Heard>().world_mut().entity_mut(orc).observe(hear);
    app.apply("hit", hero, orc);
    app.apply("poison", orc, hero);
    app.update();
    let mut messages = messages(&mut app);
    assert_eq!(healths(&messages), [(hero, 90.0), (orc, 95.0)]);
    messages.retain(|event| event.target == orc);
    assert_eq!(app.world().resource::<Heard>().0, messages);
    assert_eq!(messages.last().map(|event| (event.time, event.source)), Some((SECOND, Some(hero))));
}

#[test]
fn a_system_that_is_ordered_after_a_write_reads_its_messages_in_that_frame() {
    let mut app = app();
    let hero = app.spawn();
    let hit = move |mut gameplay: Gameplay| drop(gameplay.apply(Application::new("hit", hero)));
    let read = |mut events: MessageReader<GameplayEvent>, mut heard: ResMut<Heard>| {
        heard.0.extend(events.read());
    };
    app.init_resource::<Heard>().add_systems(Update, (hit, read).chain()).update();
    assert_eq!(healths(&app.world().resource::<Heard>().0), [(hero, 90.0)]);
}

#[test]
fn what_an_observer_causes_comes_after_all_that_was_waiting() {
    let mut app = app();
    let [first, second, bystander] = [(); 3].map(|()| app.spawn());
    app.init_resource::<Heard>().add_observer(hear);
    app.world_mut().entity_mut(first).observe(
        move |_: On<GameplayEvent>, mut gameplay: Gameplay| {
            gameplay.change(bystander, "health", -1.0).unwrap();
        },
    );
    app.world_mut().gameplay(|gameplay| {
        [first, second].map(|target| gameplay.change(target, "health", -2.0).unwrap())
    });
    let expected = [(first, 98.0), (second, 98.0), (bystander, 99.0)];
    assert_eq!(healths(&app.world().resource::<Heard>().0), expected);
    assert_eq!(healths(&messages(&mut app)), expected);
}

#[test]
fn an_observer_can_despawn_the_target_and_its_effects_are_heard_to_end() {
    let mut app = app();
    app.add_observer(|event: On<GameplayEvent>, mut commands: Commands| {
        if let EventKind::PoolEmptied(_) = event.kind {
            commands.entity(event.target).despawn();
        }
    });
    let imp = app.world_mut().spawn(NewActor::new().base("strength", 0.5).effect("poison")).id();
    app.update();
    assert!(app.world().get_entity(imp).is_err());
    let last = messages(&mut app).pop().unwrap();
    assert!(matches!(last.kind, EventKind::Ended { reason: EndReason::TargetGone, .. }));
}

#[test]
fn a_system_that_causes_more_events_than_the_engine_keeps_by_default_loses_none() {
    let mut app = app();
    let hero = app.spawn();
    app.world_mut().gameplay(|gameplay| {
        (0..70_000).for_each(|n| gameplay.set_pool(hero, "health", f64::from(1 + n % 2)).unwrap());
    });
    assert_eq!(messages(&mut app).len(), 70_000);
}

#[test]
fn observers_that_never_stop_are_stopped_and_the_game_goes_on() {
    let mut app = app();
    let hero = app.spawn();
    // Each event causes a thousand more.
    let echo = app.world_mut().add_observer(move |_: On<GameplayEvent>, mut gameplay: Gameplay| {
        (0..1001).for_each(|n| gameplay.set_pool(hero, "health", f64::from(1 + n % 3)).unwrap());
    });
    let echo = echo.id();
    app.world_mut().gameplay(|gameplay| gameplay.set_pool(hero, "health", 50.0));
    assert!(logged("observers react to each other without end").is_some());

    app.world_mut().despawn(echo);
    app.init_resource::<Heard>().add_observer(hear);
    app.world_mut().gameplay(|gameplay| gameplay.set_pool(hero, "health", 7.0));
    assert_eq!(healths(&app.world().resource::<Heard>().0), [(hero, 7.0)]);
}

#[test]
fn events_beyond_the_limit_are_reported_lost() {
    let mut app = app();
    let hero = app.spawn();
    app.world_mut().gameplay(|gameplay| {
        gameplay.set_event_limit(2);
        [7.0, 8.0, 9.0].map(|health| gameplay.set_pool(hero, "health", health).unwrap())
    });
    assert_eq!(healths(&messages(&mut app)), [(hero, 8.0), (hero, 9.0)]);
    assert!(logged("caused more than 2 events").is_some());
}
