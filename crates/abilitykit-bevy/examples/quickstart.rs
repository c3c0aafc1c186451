//! A knight poisons a troll, by the rules in `assets/fight.rules.ron`.

use abilitykit_bevy::prelude::*;
use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_ecs::prelude::*;

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), ScheduleRunnerPlugin::default()));
    app.add_plugins((bevy_time::TimePlugin, bevy_asset::AssetPlugin::default()));
    app.add_plugins(GameplayPlugin::new("fight.rules.ron"));
    app.add_systems(Startup, spawn).add_observer(report).run()
}

fn spawn(mut commands: Commands) {
    let knight = commands.spawn((Name::new("knight"), NewActor::new().base("strength", 20))).id();
    let troll = (Name::new("troll"), NewActor::new().effect("regeneration"));
    commands.spawn(troll).apply_effect_from("poison", knight);
}

fn report(event: On<GameplayEvent>, names: Query<&Name>, mut exit: MessageWriter<AppExit>) {
    let Ok(name) = names.get(event.target) else { return };
    match event.kind {
        EventKind::StatChanged { from, to, .. } => println!("{name}: {from} -> {to} health"),
        EventKind::PoolEmptied(_) => _ = exit.write(AppExit::Success),
        _ => {}
    }
}
