//! Areas, casts, rolls and prepared applications in a world.

use std::time::Duration;

use abilitykit::GameplayReader;
use abilitykit::ecs::{Checkpoint, LoadMode, SnapshotRegistry};
use abilitykit::effects::{EffectError, NearQuery, PreparedApplication};
use abilitykit::near::{AnswerNear, Grid, Near};
use abilitykit::prelude::*;
use abilitykit::save::{self, Format};
use serde::{Deserialize, Serialize};

const RULES: &str = r#"(
    attributes: { "power": (base: 10) },
    pools: { "health": (max: 100) },
    effects: {
        "hit": (changes: [(attribute: "health", by: "-source.power")]),
        "gamble": (changes: [(attribute: "health", by: "-50 * random()")]),
        "nova": (triggers: [(on: Apply, apply: "hit", to: Near(set: "enemies", range: 5))]),
        "aura": (period: 1, triggers: [(on: Tick, apply: "hit", to: Near(set: "enemies", range: 5))]),
        "cull": (triggers: [(on: Apply, apply: "hit", to: Near(set: "weakest", limit: 1))]),
        "bolt": (cast: (windup: 1), cooldown: 5, charges: 2, triggers: [(on: Apply, apply: "hit")]),
    },
)"#;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct At([f32; 3]);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Team(u32);

#[derive(Clone, Serialize, Deserialize)]
struct Arrow(PreparedApplication<Entity>);

struct Game {
    world: World,
    scheduler: Scheduler,
    rules: Rules,
    registry: SnapshotRegistry,
}

impl Game {
    fn new(cell: f32) -> Self {
        let rules = Rules::from_ron(RULES).unwrap();
        let (mut world, mut scheduler) = (World::new(), Scheduler::new());
        Gameplay::install(&mut world, &mut scheduler, &rules).unwrap();
        Gameplay::answer_near(&mut world, Grid::new(cell, |at: &At| at.0, |team: &Team| team.0));
        let mut registry = SnapshotRegistry::new();
        Gameplay::register(&mut registry).unwrap();
        registry.component::<At>("at").unwrap().saved();
        registry.component::<Team>("team").unwrap().saved();
        registry.component::<Arrow>("arrow").unwrap().saved();
        Self { world, scheduler, rules, registry }
    }

    fn spawn(&mut self, x: f32, team: u32) -> Entity {
        self.world.spawn((Actor::new(&self.rules), At([x, 0.0, 0.0]), Team(team)))
    }

    fn gameplay(&mut self) -> Gameplay<'_> {
        Gameplay::of(&mut self.world).unwrap()
    }

    fn pass(&mut self, seconds: u64) {
        self.scheduler.update(&mut self.world, Duration::from_secs(seconds)).unwrap();
    }

    fn health(&self, actor: Entity) -> f64 {
        self.world.get::<Actor>(actor).unwrap()["health"]
    }

    fn save(&mut self, format: Format) -> Vec<u8> {
        let state = self.registry.save(&mut self.world, &mut self.scheduler).unwrap();
        save::encode(&state, format).unwrap()
    }

    fn load(&mut self, mode: LoadMode, bytes: &[u8]) -> abilitykit::ecs::LoadReport {
        save::load(&self.registry, &mut self.world, &mut self.scheduler, mode, bytes).unwrap()
    }
}

/// What a grid must answer, from a look at every actor.
fn by_brute_force(world: &World, query: NearQuery<'_, Entity>) -> Vec<Entity> {
    let team = |entity| world.get::<Team>(entity).ok().copied();
    let is_finite = |at: &&At| at.0.iter().all(|coordinate| coordinate.is_finite());
    let Some(centre) = world.get::<At>(query.of).ok().filter(is_finite) else { return Vec::new() };
    let mut found = Vec::new();
    for (entity, at, _) in world.iter::<(Entity, &At, &Actor)>() {
        let offsets = (0..3).map(|axis| f64::from(at.0[axis]) - f64::from(centre.0[axis]));
        let distance = offsets.map(|offset| offset * offset).sum::<f64>().sqrt();
        let is_ally = team(entity) == team(query.seen_by);
        let is_in_set = query.set == "all" || is_ally == (query.set == "allies");
        if is_in_set && entity != query.of && is_finite(&at) && distance <= query.range {
            found.push((distance, entity));
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().map(|(_, entity)| entity).collect()
}

#[test]
fn the_grid_agrees_with_brute_force_through_changes_rollbacks_and_loads() {
    let mut listed = 0;
    for seed in 0..8 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut game = Game::new([0.5, 2.0, 7.0, 1e-30][seed as usize % 4]);
        // Whole coordinates make many ties, and distances that equal the range.
        let place = |rng: &mut fastrand::Rng| match rng.u8(..30) {
            0 => At([rng.choice([f32::NAN, f32::INFINITY, f32::MAX, -1e12]).unwrap(), 0.0, 0.0]),
            _ => At([rng.i8(-12..12), rng.i8(-12..12), rng.i8(0..2)].map(f32::from)),
        };
        let (mut checkpoint, mut saved) = (Checkpoint::new(), game.save(Format::Binary));
        checkpoint.capture(&game.registry, &mut game.world, &mut game.scheduler).unwrap();
        for _ in 0..500 {
            let Game { world, scheduler, rules, registry } = &mut game;
            let any = rng.choice(world.iter::<Entity>().collect::<Vec<_>>());
            match (rng.u8(..40), any) {
                (0, _) => checkpoint.restore(registry, world, scheduler).map(drop).unwrap(),
                (1..5, _) => checkpoint.capture(registry, world, scheduler).map(drop).unwrap(),
                (5, _) => drop(game.load(LoadMode::Replace, &saved)),
                (6..10, _) => saved = game.save(Format::Binary),
                (10..14, Some(any)) => world.despawn(any).map(drop).unwrap(),
                (14, Some(any)) => drop(world.remove_one::<At>(any)),
                (15, Some(any)) => drop(world.remove_one::<Team>(any)),
                (16, Some(any)) => drop(world.remove_one::<Actor>(any)),
                (17, Some(any)) => drop(world.insert_one(any, Actor::new(rules))),
                (18..20, Some(any)) => drop(world.insert_one(any, Team(rng.u32(..3)))),
                (20..28, Some(any)) => drop(world.insert_one(any, place(rng))),
                _ => drop(world.spawn((Actor::new(rules), place(rng), Team(rng.u32(..3))))),
            }
            let actors: Vec<_> = game.world.iter_filtered::<Entity, With<Actor>>().collect();
            // Some refreshes have several changes to catch up with.
            if actors.is_empty() || rng.bool() {
                continue;
            }
            let [seen_by, of] = [(); 2].map(|()| actors[rng.usize(..actors.len())]);
            let range = rng.choice([-1.0, 0.0, 1.0, 3.0, 5.0, 9.0, f64::INFINITY, f64::NAN]);
            let query = NearQuery::new(Grid::SETS[rng.usize(..3)], seen_by, of, range.unwrap());
            let (expected, mut found) = (by_brute_force(&game.world, query), vec![of]);
            let reader = GameplayReader::of(&mut game.world).unwrap();
            let grid = reader.near_answer::<Grid>().unwrap();
            assert!(grid.within(query, &mut found));
            assert_eq!(found, expected, "seed {seed}, {query:?}");
            assert_eq!(grid.nearest(query), expected.first().copied(), "seed {seed}, {query:?}");
            listed += found.len();
        }
    }
    assert!(listed > 2000, "{listed}");
}

#[test]
fn a_system_may_move_what_the_grid_reads_and_the_next_one_sees_it() {
    fn charge(mut actors: Query<(Entity, &mut At, &mut Team)>, mut gameplay: Gameplay) {
        actors.for_each(|(actor, mut at, _)| {
            at.0[0] /= 10.0;
            gameplay.apply(Application::new("nova", actor)).unwrap();
        });
    }
    let mut game = Game::new(4.0);
    let [knight, ogre] = [(0.0, 0), (50.0, 1)].map(|(x, team)| game.spawn(x, team));
    game.scheduler.add(Phase::Update, charge).unwrap();
    game.pass(0);
    assert_eq!(game.health(ogre), 100.0);
    let (mut gameplay, _) = game.world.params::<(Gameplay, Query<&mut At>)>().unwrap();
    gameplay.apply(Application::new("nova", knight)).unwrap();
    assert_eq!([knight, ogre].map(|actor| game.health(actor)), [100.0, 90.0]);
}

#[test]
fn the_first_tick_after_a_restore_or_a_load_finds_the_positions_of_then() {
    let mut game = Game::new(4.0);
    let [priest, ghoul] = [(0.0, 0), (5.0, 1)].map(|(x, team)| game.spawn(x, team));
    game.gameplay().apply(Application::new("aura", priest)).unwrap();
    let (mut checkpoint, saved) = (Checkpoint::new(), game.save(Format::Ron));
    checkpoint.capture(&game.registry, &mut game.world, &mut game.scheduler).unwrap();
    game.world.insert_one(ghoul, At([6.0, 0.0, 0.0])).unwrap();
    game.pass(1);
    assert_eq!(game.health(ghoul), 100.0);

    checkpoint.restore(&game.registry, &mut game.world, &mut game.scheduler).unwrap();
    let mut loaded = Game::new(50.0);
    assert!(loaded.load(LoadMode::Replace, &saved).losses().is_empty());
    let [a, b] = [game, loaded].map(|mut game| {
        game.pass(1);
        (game.health(ghoul), game.registry.hash(&game.world).unwrap())
    });
    assert_eq!((a.0, a), (90.0, b));
}

#[test]
fn a_game_gives_its_own_answer_from_the_actors_as_they_are() {
    #[derive(Default)]
    struct Weakest(Vec<Entity>);

    impl AnswerNear for Weakest {
        fn refresh(&mut self, world: &mut World) {
            self.0 = world.iter_filtered::<Entity, With<Actor>>().collect();
        }

        fn answer(&self, near: Near<'_>, found: &mut Vec<Entity>) -> bool {
            found.extend(&self.0);
            found.sort_by_key(|&actor| near.actor(actor).unwrap()["health"] as u32);
            near.set == "weakest"
        }
    }
    let mut game = Game::new(4.0);
    let [wolf, stag, fawn] = [0, 1, 1].map(|team| game.spawn(0.0, team));
    let cull = Application::new("cull", wolf);
    assert!(matches!(game.gameplay().apply(cull), Err(EffectError::UnknownSet(_))));

    Gameplay::answer_near(&mut game.world, Weakest::default());
    let mut gameplay = game.gameplay();
    assert!(gameplay.near_answer::<Grid>().is_none());
    gameplay.set_pool(fawn, "health", 30.0).unwrap();
    gameplay.apply(cull).unwrap();
    assert_eq!([stag, fawn].map(|actor| game.health(actor)), [100.0, 20.0]);
}

#[test]
fn a_prepared_arrow_survives_a_merge_with_or_without_its_archer() {
    for (format, archer_lives) in
        [(Format::Ron, true), (Format::Binary, true), (Format::Ron, false)]
    {
        let mut old = Game::new(4.0);
        let archer = old.spawn(0.0, 0);
        old.gameplay().set_base(archer, "power", 35).unwrap();
        let arrow = Arrow(old.gameplay().prepare(Application::new("hit", archer)).unwrap());
        let arrow = old.world.spawn((arrow,));
        old.gameplay().set_base(archer, "power", 1).unwrap();
        if !archer_lives {
            old.world.despawn(archer).unwrap();
        }

        let mut game = Game::new(4.0);
        let stag = game.spawn(0.0, 1);
        assert_eq!(stag, archer, "the handle is in use, so a source that was not remapped shows");
        let report = game.load(LoadMode::Merge, &old.save(format));
        let arrow = game.world.get::<Arrow>(report.entity(arrow).unwrap()).unwrap().0.clone();
        let mut gameplay = game.gameplay();
        gameplay.apply_prepared(&arrow, stag).unwrap();
        let blamed = gameplay.split().0.drain_events().last().unwrap().source;
        assert_eq!((game.health(stag), blamed), (65.0, report.entity(archer)));
        assert_eq!(blamed.is_some(), archer_lives);
    }
}

#[test]
fn a_cast_ends_by_interruption_or_by_a_despawn_and_uses_a_charge_only_if_released() {
    let mut game = Game::new(4.0);
    let [mage, rat, ogre] = [0, 1, 1].map(|team| game.spawn(0.0, team));
    let bolt = |target| Application::new("bolt", target).source(mage);
    assert_eq!(game.gameplay().apply(bolt(ogre)), Ok(Outcome::Casting));
    assert_eq!([(); 2].map(|()| game.gameplay().interrupt(mage)), [Ok(true), Ok(false)]);

    game.gameplay().apply(bolt(rat)).unwrap();
    game.world.despawn(rat).unwrap();
    game.pass(1);
    assert_eq!(game.gameplay().charges(bolt(ogre)).unwrap().ready, 2);

    game.gameplay().apply(bolt(ogre)).unwrap();
    game.pass(1);
    let reader = GameplayReader::of(&mut game.world).unwrap();
    assert_eq!(reader.charges(bolt(ogre)).unwrap().ready, 1);
    assert_eq!(reader.refusal(bolt(ogre)), Ok(None));
    assert_eq!(reader.preview(bolt(ogre)).unwrap().target["health"], 80.0);
}

#[test]
fn rolls_follow_the_seed_and_the_stream_unless_they_are_forced() {
    let roll = |seed, streams: [Option<u64>; 2]| {
        let mut game = Game::new(4.0);
        game.gameplay().set_seed(seed);
        streams.map(|stream| {
            let actor = game.spawn(0.0, 0);
            stream.inspect(|&number| game.gameplay().seed_actor(actor, number).unwrap());
            game.gameplay().apply(Application::new("gamble", actor)).unwrap();
            game.health(actor)
        })
    };
    let ([a, b], [c, d]) = (roll(1, [None; 2]), roll(1, [Some(7); 2]));
    assert!(a != b && c == d && roll(1, [None; 2]) == [a, b] && roll(2, [None; 2])[0] != a);

    let mut game = Game::new(4.0);
    let actor = game.spawn(0.0, 0);
    game.gameplay().force_rolls([0.5]);
    game.gameplay().apply(Application::new("gamble", actor)).unwrap();
    assert_eq!(game.health(actor), 75.0);
}

#[test]
fn an_actor_leaves_with_its_effects_and_rejoins_as_another_entity() {
    let mut game = Game::new(4.0);
    let [priest, ghoul] = [0, 1].map(|team| game.spawn(0.0, team));
    game.gameplay().apply(Application::new("aura", priest)).unwrap();
    let party = game.gameplay().save_actors([priest]);
    game.world.despawn(priest).unwrap();
    game.pass(5);

    let priest = game.spawn(1.0, 0);
    assert!(game.gameplay().load_actors(&party.map_ids(|_| priest)).unwrap().is_empty());
    game.pass(2);
    assert_eq!(game.health(ghoul), 80.0);
}
