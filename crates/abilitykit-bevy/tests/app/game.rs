//! What the tests share: rules, an app whose frames last a second, and the log.

use std::sync::{Mutex, Once};
use std::time::Duration;

use abilitykit_bevy::prelude::*;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy, Virtual};

pub(crate) const SECOND: Duration = Duration::from_secs(1);

pub(crate) const RULES: &str = r#"(
    attributes: { "strength": (base: 10) },
    pools: { "health": (max: "10 * strength") },
    enums: { "stance": (values: ["calm", "wild"]) },
    kinds: {
        "troll": (base: { "strength": 40 }, effects: ["rage"]),
        "cripple": (base: { "strength": 40 }, tags: ["state.lame"], effects: ["hit"]),
    },
    effects: {
        "hit": (changes: [(attribute: "health", by: "-source.strength")]),
        "poison": (duration: 3, period: 1, changes: [(attribute: "health", by: -5)]),
        "rage": (duration: 10, cooldown: 30, modifiers: [(attribute: "strength", op: Add, value: 5)]),
        "daze": (duration: 2, grants: ["state.stun.soft"]),
        "wait": (duration: 100),
    },
)"#;

pub(crate) fn plugin() -> GameplayPlugin {
    GameplayPlugin::with_rules(Rules::from_ron(RULES).unwrap())
}

pub(crate) fn app() -> App {
    app_with(plugin())
}

/// Each `update` lets a second pass, in four fixed steps.
pub(crate) fn app_with<M>(plugins: impl bevy_app::Plugins<M>) -> App {
    keep_log();
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
        .insert_resource(Time::<Virtual>::from_max_delta(SECOND))
        .insert_resource(Time::<Fixed>::from_hz(4.0))
        .insert_resource(TimeUpdateStrategy::ManualDuration(SECOND));
    // The first frame only starts the clock.
    app.update();
    app.add_plugins(plugins);
    app
}

pub(crate) trait Game {
    fn spawn(&mut self) -> Entity;
    fn apply(&mut self, effect: &str, target: Entity, source: Entity);
    fn command(&mut self, queue: impl FnOnce(&mut Commands));
    fn stat(&self, entity: Entity, stat: &str) -> f64;
    fn effects(&self, entity: Entity) -> Vec<String>;
    fn frames(&mut self, count: u32);
}

impl Game for App {
    fn spawn(&mut self) -> Entity {
        self.world_mut().spawn(NewActor::new()).id()
    }

    fn apply(&mut self, effect: &str, target: Entity, source: Entity) {
        let application = Application::new(effect, target).source(source);
        let outcome = self.world_mut().gameplay(|gameplay| gameplay.apply(application));
        assert_eq!(outcome.unwrap().unwrap().refusal(), None);
    }

    fn command(&mut self, queue: impl FnOnce(&mut Commands)) {
        queue(&mut self.world_mut().commands());
        self.world_mut().flush();
    }

    fn stat(&self, entity: Entity, stat: &str) -> f64 {
        self.world().get::<Actor>(entity).unwrap()[stat]
    }

    fn effects(&self, entity: Entity) -> Vec<String> {
        let engine = self.world().resource::<Engine>();
        engine.active(entity).map(|active| active.name.to_owned()).collect()
    }

    fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.update());
    }
}

/// All tests share the log, so each looks for words of its own.
static LINES: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub(crate) fn keep_log() {
    static LOGGER: Once = Once::new();
    LOGGER.call_once(|| {
        log::set_logger(&Log).unwrap();
        log::set_max_level(log::LevelFilter::Warn);
    });
}

/// The first entry of the log that has these words.
pub(crate) fn logged(words: &str) -> Option<String> {
    LINES.lock().unwrap().iter().find(|line| line.contains(words)).cloned()
}

struct Log;

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        LINES.lock().unwrap().push(format!("{}: {}", record.level(), record.args()));
    }

    fn flush(&self) {}
}
