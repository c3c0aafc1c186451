//! Snapshots with the effects engine live.

use std::time::Duration;

use abilitykit::ecs::*;
use abilitykit::prelude::*;
use abilitykit::save::{self, Format};

use super::FORMATS;
use super::game::{Game, Trace};

const RULES: &str = r#"(
    attributes: { "strength": (base: 10), "speed": (base: 300) },
    pools: { "health": (max: "90 + strength") },
    effects: {
        "poison": (duration: 0.3, period: 0.03, changes: [(attribute: "health", by: "-source.strength / 7")]),
        "strike": (cooldown: 0.1, changes: [(attribute: "health", by: -35)]),
        "might": (duration: 0.25, modifiers: [(attribute: "strength", op: PercentAdd, value: 0.1)]),
        "stun": (duration: 0.05, grants: ["stunned"]),
        "finish": (requires: ["stunned"], changes: [(attribute: "health", by: -50)]),
        "aura": (capture: Live, modifiers: [(attribute: "speed", op: Add, value: "-source.strength")]),
    },
)"#;

const EFFECTS: [&str; 6] = ["poison", "strike", "might", "stun", "finish", "aura"];

const VERSION_1: [&[u8]; 2] =
    [include_bytes!("../../data/battle-v1.ron"), include_bytes!("../../data/battle-v1.bin")];

/// The game with effects on top, which are applied inside frames and between them.
pub(super) fn battle(crowd: usize) -> Game {
    under(RULES, crowd)
}

fn under(rules: &str, crowd: usize) -> Game {
    let mut game = Game::new(crowd);
    Gameplay::register(&mut game.registry).unwrap();
    Gameplay::install(&mut game.world, &mut game.scheduler, &Rules::from_ron(rules).unwrap())
        .unwrap();
    game.scheduler.add_named(Phase::PostUpdate, "reap", reap).unwrap();
    game.scheduler.attach(&mut game.world);
    game.more = brawl;
    game
}

fn brawl(world: &mut World, dice: &mut Trace) {
    let rules = world.resource::<Effects<Entity>>().unwrap().rules().clone();
    for _ in 0..dice.below(8) {
        let actors: Vec<_> = world.iter::<(Entity, &Actor)>().map(|it| it.0).collect();
        if actors.len() < 3 || dice.below(10) == 0 {
            world.spawn((Actor::new(&rules), Stats::new(rules.stats())));
            continue;
        }
        let [source, target] = [(); 2].map(|()| actors[dice.below(actors.len())]);
        match dice.below(20) {
            0 => world.insert_one(target, Actor::new(&rules)).unwrap(),
            1 => world.despawn(target).unwrap(),
            2 => world.get_mut::<Stats>(target).unwrap().set_base("speed", 7).unwrap(),
            effect => {
                let application = Application::new(EFFECTS[effect % 6], target).source(source);
                let _outcome = Gameplay::of(world).unwrap().apply(application).unwrap();
            }
        }
    }
}

fn reap(
    changed: Query<Entity, Changed<Actor>>,
    mut events: EventReader<GameplayEvent>,
    mut trace: ResMut<Trace>,
    mut commands: Commands,
) {
    trace.see_all(changed.iter());
    for event in events.read() {
        trace.see_all(event.source.into_iter().chain([event.target]));
        trace.see(event.time.as_nanos() as u64);
        match event.kind {
            EventKind::StatChanged { to, .. } => trace.see(to.to_bits()),
            EventKind::PoolEmptied(_) => commands.despawn(event.target),
            _ => {}
        }
    }
}

/// A caster with might, whose aura slows a poisoned victim.
fn duel(game: &mut Game) -> [Entity; 2] {
    let rules = Gameplay::of(&mut game.world).unwrap().rules().clone();
    let [caster, victim] = [(); 2].map(|()| game.world.spawn((Actor::new(&rules),)));
    for (effect, target) in [("might", caster), ("aura", victim), ("poison", victim)] {
        let application = Application::new(effect, target).source(caster);
        let _outcome = Gameplay::of(&mut game.world).unwrap().apply(application).unwrap();
    }
    [caster, victim]
}

/// The fixtures and these hashes are kept for good: never make them anew.
#[test]
fn a_version_1_battle_loads_and_plays_on() {
    for bytes in VERSION_1 {
        let mut game = battle(12);
        assert_eq!(game.load(LoadMode::Replace, bytes).unwrap().losses(), []);
        let loaded = game.hash();
        (100..110).for_each(|input| game.play(input));
        assert_eq!((loaded, game.hash()), (0x016E_E45C_5DDB_9086, 0x540A_BAD6_CF0A_5BDC));
    }
}

#[test]
fn a_load_under_changed_rules_takes_their_numbers_and_reports_what_is_gone() {
    let changed = RULES.replace("value: 0.1", "value: 0.5").replace("\"poison\"", "\"venom\"");
    for format in FORMATS {
        let (mut game, mut later) = (battle(1), under(&changed, 1));
        let [caster, victim] = duel(&mut game);
        let report = later.load(LoadMode::Replace, &game.save(format)).unwrap();

        let [loss] = report.losses() else { panic!("{report:?}") };
        assert!(loss.to_string().starts_with("`gameplay.effects`: the effect `poison` is gone"));
        let read = |entity, stat| later.world.get::<Actor>(entity).unwrap()[stat];
        assert_eq!((read(caster, "strength"), read(victim, "speed")), (15.0, 285.0));
    }
}

#[test]
fn a_merge_keeps_both_games_effects_and_the_running_clock() {
    let (mut visitors, mut home) = (battle(1), battle(1));
    let guests = duel(&mut visitors);
    home.scheduler.update(&mut home.world, Duration::from_secs(60)).unwrap();
    let natives = duel(&mut home);
    let report = home.load(LoadMode::Merge, &visitors.save(Format::Binary)).unwrap();
    let guests = guests.map(|guest| report.entity(guest).unwrap());

    let mut gameplay = Gameplay::of(&mut home.world).unwrap();
    assert_eq!(gameplay.now(), Duration::from_secs(60));
    gameplay.set_base(guests[0], "strength", 100).unwrap();
    for ([caster, victim], speed) in [(natives, 289.0), (guests, 190.0)] {
        assert!(gameplay.active(victim).map(|it| it.source).eq([Some(caster); 2]));
        assert_eq!(gameplay.actor(victim).unwrap()["speed"].round(), speed);
    }
}

#[test]
fn actors_are_neither_saved_nor_loaded_without_an_engine() {
    let mut game = battle(1);
    duel(&mut game);
    let (bytes, mut bare) = (game.save(Format::Ron), World::new());
    let error = save::load(&game.registry, &mut bare, (), LoadMode::Replace, &bytes).unwrap_err();
    assert!(error.to_string().contains("call `Gameplay::install` first") && bare.is_empty());

    game.world.remove_resource::<Effects<Entity>>().unwrap();
    let unsaved = SnapshotError::NoSave { name: "gameplay.actor".into() };
    assert_eq!(game.registry.save(&mut game.world, ()).unwrap_err(), unsaved);
}

#[test]
fn rolling_back_live_effects_allocates_nothing_once_warm() {
    let (mut game, mut checkpoint) = (battle(1), Checkpoint::new());
    let [caster, victim] = duel(&mut game);
    let Game { registry, world, scheduler, .. } = &mut game;
    let mut round = || {
        checkpoint.capture(registry, world, &mut *scheduler).unwrap();
        let stun = Application::new("stun", victim).source(caster);
        let _outcome = Gameplay::of(world).unwrap().apply(stun).unwrap();
        (0..3).for_each(|_| scheduler.update(world, Duration::from_millis(100)).unwrap());
        checkpoint.restore(registry, world, &mut *scheduler).unwrap();
    };
    (0..5).for_each(|_| round());
    assert_eq!(allocation_counter::measure(|| (0..5).for_each(|_| round())).count_total, 0);
}
