//! Where time comes from.

use std::time::Duration;

use abilitykit_bevy::prelude::*;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimeUpdateStrategy, Virtual};

use crate::game::*;

fn now(app: &App) -> Duration {
    app.world().resource::<Engine>().now()
}

#[test]
fn time_passes_in_fixed_steps_unless_the_game_chooses_another_schedule() {
    for (plugin, millis) in [(plugin(), 500), (plugin().in_schedule(Update), 600)] {
        let mut app = app_with(plugin);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(300)));
        app.frames(2);
        assert_eq!(now(&app), Duration::from_millis(millis));
    }
}

#[test]
fn pausing_or_slowing_virtual_time_does_the_same_to_effects() {
    for plugin in [plugin(), plugin().in_schedule(Update)] {
        let mut app = app_with(plugin);
        let hero = app.world_mut().spawn(NewActor::new().effect("poison")).id();
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        app.frames(5);
        assert_eq!(app.stat(hero, "health"), 100.0);

        let mut time = app.world_mut().resource_mut::<Time<Virtual>>();
        time.unpause();
        time.set_relative_speed(0.5);
        app.frames(4);
        assert_eq!(app.stat(hero, "health"), 90.0);
    }
}

#[test]
fn a_game_can_order_systems_around_the_set_and_give_it_a_condition() {
    #[derive(Resource, Default)]
    struct Clock(Vec<u128>);

    let note =
        || |engine: Res<Engine>, mut clock: ResMut<Clock>| clock.0.push(engine.now().as_millis());
    let mut app = app();
    app.init_resource::<Clock>()
        .add_systems(FixedUpdate, note().before(GameplaySystems::Advance))
        .add_systems(FixedUpdate, note().after(GameplaySystems::Advance))
        .configure_sets(
            FixedUpdate,
            GameplaySystems::Advance.run_if(|clock: Res<Clock>| clock.0.len() < 4),
        )
        .update();
    assert_eq!(app.world().resource::<Clock>().0, [0, 250, 250, 500, 500, 500, 500, 500]);
}
