//! The system parameters and the commands.

use abilitykit_bevy::prelude::*;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;

use crate::game::*;

#[test]
fn a_system_sees_its_own_writes_at_once() {
    let mut app = app();
    let hero = app.spawn();
    let system = move |mut gameplay: Gameplay| {
        gameplay.set_base(hero, "strength", 20).unwrap();
        gameplay.edit(hero, |edit| edit.add(StatModifier::add("strength", 1.0))).unwrap();
        gameplay.set_pool(hero, "health", 200.0).unwrap();
        gameplay.apply(Application::new("rage", hero)).unwrap();
        gameplay.apply(Application::new("hit", hero)).unwrap();
        assert_eq!(gameplay.remove(hero, "rage"), Ok(1));
        gameplay.actor(hero).unwrap()["health"]
    };
    assert_eq!(app.world_mut().run_system_once::<_, f64, _>(system).unwrap(), 174.0);
}

#[test]
fn a_reader_answers_questions_and_changes_nothing() {
    let mut app = app();
    let hero = app.world_mut().spawn(NewActor::new().effect("rage")).id();
    let system = move |reader: GameplayReader| {
        let refusal = reader.refusal(Application::new("rage", hero)).unwrap();
        assert!(matches!(refusal, Some(Refusal::Cooldown { .. })));
        assert_eq!(reader.cooldown_left(hero, "rage"), Ok(30 * SECOND));
        reader.preview(Application::new("hit", hero)).unwrap().target["health"]
    };
    assert_eq!(app.world_mut().run_system_once::<_, f64, _>(system).unwrap(), 135.0);
    assert_eq!(app.stat(hero, "health"), 150.0);
}

#[test]
fn readers_can_run_side_by_side_and_a_writer_cannot_join_them() {
    fn conflicts<M>(other: impl IntoSystem<(), (), M>) -> usize {
        let (mut app, mut schedule) = (app(), Schedule::default());
        schedule.add_systems((|_: GameplayReader, _: Query<&Actor>| {}, other));
        schedule.initialize(app.world_mut()).unwrap();
        schedule.graph().conflicting_systems().len()
    }
    assert_eq!(conflicts(|_: GameplayReader| {}), 0);
    assert_eq!(conflicts(|_: Gameplay| {}), 1);
}

#[test]
fn commands_apply_and_remove_effects_in_order() {
    let mut app = app();
    app.add_systems(Update, |mut commands: Commands| {
        let ogre = commands.spawn(NewActor::new().base("strength", 30)).id();
        commands.entity(ogre).apply_effect("rage");
        let hero = commands
            .spawn((NewActor::new(), Name::new("hero")))
            .apply_effect_from("hit", ogre)
            .id();
        commands.entity(ogre).remove_effect("rage");
        commands
            .gameplay(move |gameplay| gameplay.apply(Application::new("hit", hero).source(ogre)));
    });
    app.update();
    let world = app.world_mut();
    assert_eq!(world.query_filtered::<&Actor, With<Name>>().single(world).unwrap()["health"], 35.0);
}

#[test]
fn a_command_with_a_wrong_name_or_a_dead_target_is_logged() {
    let mut app = app();
    let [hero, orc] = [app.spawn(), app.spawn()];
    app.command(|commands| {
        commands.entity(hero).apply_effect("posion").apply_effect("hit");
        commands.entity(orc).despawn();
        commands.entity(orc).apply_effect("hit");
    });
    assert_eq!(app.stat(hero, "health"), 90.0);
    assert!(logged("posion").unwrap().contains("`poison`"));
    assert!(logged(&format!("no actor {orc:?}")).unwrap().starts_with("WARN"));
}
