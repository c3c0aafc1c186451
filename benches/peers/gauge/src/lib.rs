//! bevy_gauge for attributes, with bevy_alchemy for timed effects.

use std::time::Duration;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_alchemy::{AlchemyPlugin, EffectTimer, Effecting, Lifetime};
use bevy_gauge::attribute_id::{AttributeId, Interner};
use bevy_gauge::plugin::AttributesPlugin;
use bevy_gauge::prelude::{Attributes, AttributesMut, Expr, Modifier, ReduceFn};
use workloads::gameplay::*;
use workloads::{Idiom, Job, Trial, built, digest, idiom, prepared_trial, total, trial};

/// The ways in which the two can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    vec![match job {
        Job::StatRead => idiom("by id", stat_read),
        Job::StatToggle { geared } => idiom("AttributesMut", move || stat_toggle(geared)),
        Job::ActorCreate => idiom("compiled expressions", actor_create),
        Job::ActorMemory => idiom("Attributes", || built(Game::with_actors(true), Game::values)),
        Job::Effects { churn } => idiom("Lifetime", move || Battle::trial(churn)),
        _ => return Vec::new(),
    }]
}

struct Game {
    app: App,
    writer: SystemState<AttributesMut<'static, 'static>>,
    ids: Vec<AttributeId>,
    formulas: [(&'static str, Expr); 4],
    actors: Vec<Entity>,
}

impl Game {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((AttributesPlugin, AlchemyPlugin)).init_resource::<Time>();
        let names =
            PRIMARY.iter().map(|(name, _)| name).chain(DERIVED.iter().map(|(name, _)| name));
        Self {
            writer: SystemState::new(app.world_mut()),
            app,
            ids: names.map(|name| Interner::global().get_or_intern(name)).collect(),
            formulas: DERIVED.map(|(name, formula)| (name, Expr::compile(formula, None).unwrap())),
            actors: Vec::new(),
        }
    }

    fn with_actors(geared: bool) -> Self {
        let mut game = Self::new();
        game.spawn(geared);
        game
    }

    fn spawn(&mut self, geared: bool) {
        self.actors
            .extend(self.app.world_mut().spawn_batch((0..ACTORS).map(|_| Attributes::new())));
        let mut writer = self.writer.get_mut(self.app.world_mut()).unwrap();
        for (index, &actor) in self.actors.iter().enumerate() {
            if geared {
                equip(&mut writer, actor, index);
            }
            for (name, base) in &PRIMARY[usize::from(geared)..] {
                writer.flat_attribute(actor, name, *base as f32);
            }
            for (name, formula) in &self.formulas {
                writer.add_modifier(actor, name, Modifier::Expr(formula.clone()));
            }
        }
    }

    fn values(&mut self) -> u64 {
        let actors =
            self.actors.iter().map(|&actor| self.app.world().get::<Attributes>(actor).unwrap());
        digest(actors.flat_map(|attributes| self.ids.iter().map(|&id| bits(attributes.get(id)))))
    }
}

/// Gives strength the parts that percentages and factors need, and fills them.
fn equip(writer: &mut AttributesMut, actor: Entity, index: usize) {
    let parts = [("added", ReduceFn::Sum), ("more", ReduceFn::Product)];
    writer.complex_attribute(actor, "strength", &parts, "added * more").unwrap();
    writer.add_modifier(actor, "strength.added", PRIMARY[0].1 as f32);
    for (op, value) in gear(index) {
        let (part, value) = match op {
            Op::Add => ("strength.added", value),
            Op::Percent => ("strength.more", value),
            Op::Mul => ("strength.more", value - 1.0),
        };
        writer.add_modifier(actor, part, value as f32);
    }
}

fn bits(value: f32) -> u64 {
    f64::from(value).to_bits()
}

fn stat_read() -> Box<dyn Trial> {
    let mut game = Game::with_actors(true);
    let mut query = game.app.world_mut().query::<&Attributes>();
    let step = move |game: &mut Game, _| {
        let strength = game.ids[0];
        total(query.iter(game.app.world()).map(|attributes| bits(attributes.get(strength))))
    };
    trial(game, step, Game::values)
}

fn stat_toggle(geared: bool) -> Box<dyn Trial> {
    let strength = if geared { "strength.added" } else { "strength" };
    let step = move |game: &mut Game, _| {
        let mut writer = game.writer.get_mut(game.app.world_mut()).unwrap();
        let dependants = |writer: &AttributesMut, actor| {
            let attributes = writer.get_attributes(actor).unwrap();
            bits(attributes.get(game.ids[8]) + attributes.get(game.ids[9]))
        };
        total(game.actors.iter().map(|&actor| {
            writer.add_modifier(actor, strength, TOGGLE as f32);
            let raised = dependants(&writer, actor);
            writer.remove_modifier(actor, strength, &Modifier::Flat(TOGGLE as f32));
            raised.wrapping_add(dependants(&writer, actor))
        }))
    };
    trial(Game::with_actors(geared), step, Game::values)
}

fn actor_create() -> Box<dyn Trial> {
    let clear = |game: &mut Game, _| {
        game.actors.drain(..).for_each(|actor| assert!(game.app.world_mut().despawn(actor)));
        game.app.world_mut().clear_trackers();
    };
    prepared_trial(Game::new(), clear, |game, _| game.spawn(false), Game::values)
}

/// On an effect: the attribute that it raises.
#[derive(Component)]
struct Raises(Entity, &'static str);

struct Battle {
    game: Game,
    duration: Duration,
}

impl Campaign for Battle {
    fn new(duration_ms: u32) -> Self {
        let mut game = Game::with_actors(false);
        game.app.add_observer(
            |ended: On<Remove, Raises>, effects: Query<&Raises>, mut writer: AttributesMut| {
                let Raises(actor, attribute) = *effects.get(ended.entity).unwrap();
                writer.remove_modifier(actor, attribute, &Modifier::Flat(BONUS as f32));
            },
        );
        Self { game, duration: Duration::from_millis(duration_ms.into()) }
    }

    fn apply(&mut self, actor: usize, effect: usize) {
        let (world, actor, attribute) =
            (self.game.app.world_mut(), self.game.actors[actor], PRIMARY[effect].0);
        world.spawn((Effecting(actor), Lifetime::new(self.duration), Raises(actor, attribute)));
        self.game.writer.get_mut(world).unwrap().add_modifier(actor, attribute, BONUS as f32);
    }

    fn frame(&mut self) {
        let world = self.game.app.world_mut();
        world.resource_mut::<Time>().advance_by(Duration::from_millis(FRAME_MS.into()));
        world.run_schedule(PreUpdate);
        world.clear_trackers();
    }

    fn read(&mut self, actor: usize, attribute: usize) -> f64 {
        self.game
            .app
            .world()
            .get::<Attributes>(self.game.actors[actor])
            .unwrap()
            .get(self.game.ids[attribute])
            .into()
    }
}
