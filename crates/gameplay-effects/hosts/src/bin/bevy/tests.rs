//! The same host in a schedule, as a game would run it.

use gameplay_effects::EffectsSave;

use super::*;

#[derive(Resource)]
struct Engine(Effects<Entity>);

/// The actors that `Changed<Stats>` matched in the last frame.
#[derive(Resource, Default)]
struct Redrawn(Vec<Entity>);

fn run_effects(mut engine: ResMut<Engine>, mut actors: Actors, mut gone: RemovedComponents<Stats>) {
    gone.read().for_each(|id| engine.0.forget(&mut actors, id));
    engine.0.advance(&mut actors, Duration::from_millis(500)).unwrap();
}

fn redraw(changed: Query<Entity, Changed<Stats>>, mut redrawn: ResMut<Redrawn>) {
    redrawn.0 = changed.iter().collect();
}

struct Game {
    world: World,
    schedule: Schedule,
    rules: Rules,
}

impl Game {
    fn new() -> Self {
        let rules = Rules::from_ron(include_str!("../../../fight.ron")).unwrap();
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.insert_resource(Engine(Effects::new(&rules)));
        world.init_resource::<Redrawn>();
        schedule.add_systems((run_effects, redraw).chain());
        Self { world, schedule, rules }
    }

    fn spawn(&mut self) -> Entity {
        self.world.spawn(Stats(Actor::new(&self.rules))).id()
    }

    fn call<R>(&mut self, call: impl FnOnce(&mut Effects<Entity>, &mut Actors) -> R) -> R {
        let mut state = SystemState::<(ResMut<Engine>, Actors)>::new(&mut self.world);
        let (mut engine, mut actors) = state.get_mut(&mut self.world).unwrap();
        call(&mut engine.0, &mut actors)
    }

    fn apply(&mut self, effect: &str, source: Entity, target: Entity) {
        let application = Application::new(effect, target).source(source);
        self.call(|effects, actors| effects.apply(actors, application)).unwrap();
    }

    /// Runs half a second, and says who was redrawn.
    fn frame(&mut self) -> Vec<Entity> {
        self.schedule.run(&mut self.world);
        self.world.resource::<Redrawn>().0.clone()
    }

    fn health(&self, id: Entity) -> f64 {
        self.world.get::<Stats>(id).unwrap().0["health"]
    }
}

#[test]
fn changed_fires_only_for_actors_whose_values_moved() {
    let mut game = Game::new();
    let [hero, orc, _bystander] = [(); 3].map(|()| game.spawn());
    assert_eq!(game.frame().len(), 3, "adding counts as changing");

    // The engine writes to both of them here, but no value moves until the poison ticks.
    game.apply("poison", hero, orc);
    assert_eq!([game.frame(), game.frame(), game.frame()], [vec![], vec![orc], vec![]]);
    game.call(|effects, actors| effects.remove(actors, orc, "poison")).unwrap();
    game.call(|effects, actors| effects.change(actors, hero, "health", 50.0)).unwrap();
    assert_eq!(game.frame(), [], "nor does healing at full health move any");

    game.apply("haste", hero, hero);
    let frames = [(); 9].map(|()| game.frame());
    let (on, off) = (vec![hero], vec![]);
    assert_eq!(frames.each_ref(), [&on, &off, &off, &off, &off, &off, &off, &on, &off]);

    let rules = game.rules.clone();
    assert!(game.call(|effects, actors| effects.reload(actors, &rules)).is_empty());
    assert_eq!(game.frame(), []);
}

#[test]
fn a_poison_outlives_its_despawned_source() {
    let mut game = Game::new();
    let [hero, orc] = [(); 2].map(|()| game.spawn());
    game.apply("poison", hero, orc);
    game.apply("haste", hero, hero);
    game.world.despawn(hero);
    game.frame();
    game.frame();

    let effects = &game.world.resource::<Engine>().0;
    assert_eq!(effects.active(hero).len(), 0);
    assert_eq!(Vec::from_iter(effects.active(orc).map(|on| on.source)), [None]);
    assert_eq!(game.health(orc), 200.0 - 0.25 * 26.0);
}

#[test]
fn a_save_loads_into_another_world_under_new_entities() {
    let mut old = Game::new();
    let [hero, orc] = [(); 2].map(|()| old.spawn());
    old.apply("poison", hero, orc);
    old.frame();
    let text = ron::to_string(&old.call(|effects, actors| effects.save(actors))).unwrap();

    let mut new = Game::new();
    let bystander = new.spawn();
    let save: EffectsSave<Entity> = ron::from_str(&text).unwrap();
    let mut spawned = std::collections::BTreeMap::new();
    let save = save.map_ids(|saved| *spawned.entry(saved).or_insert(new.spawn()));
    assert!(new.call(|effects, actors| effects.load(actors, &save)).unwrap().is_empty());
    new.frame();

    let healths = [bystander, spawned[&hero], spawned[&orc]].map(|id| new.health(id));
    assert_eq!(healths, [200.0, 200.0, 193.5]);
    let poison = new.world.resource::<Engine>().0.active(spawned[&orc]).next().unwrap();
    assert_eq!(poison.source, Some(spawned[&hero]));
}
