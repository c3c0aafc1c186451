//! Applications that are prepared now and made later, and actors that leave and rejoin.

use crate::game::*;

const ARROWS: &str = r#"
    "pyromancy": (modifiers: [(attribute: "power", op: Add, value: 20, for_tags: ["fire"])]),
    "arrow": (
        tags: ["fire"], changes: [(attribute: "mana", by: "-source.power * caller.draw")],
        triggers: [(on: Apply, apply: "wound"), (on: Apply, apply: "scare")],
    ),
    "wound": (inherits_tags: true, changes: [(attribute: "health", by: "-source.power")]),
    "scare": (changes: [(attribute: "mark", by: "source.power")]),
    "haste": (duration: 10, cooldown: 30, modifiers: [(attribute: "speed", op: Add, value: 50)]),
"#;

fn launched() -> (Game, PreparedApplication<u32>) {
    let mut game = Game::new(ARROWS);
    game.apply("pyromancy");
    let shot = Application::new("arrow", HERO).caller(&[("draw", 0.5)]);
    let text = ron::to_string(&game.effects.prepare(&game.actors, shot).unwrap()).unwrap();
    game.set_base(HERO, "power", 15.0);
    (game, ron::from_str(&text).unwrap())
}

fn land(game: &mut Game, arrow: &PreparedApplication<u32>) -> [f64; 3] {
    game.effects.apply_prepared(&mut game.actors, arrow, ANN).unwrap();
    ["mana", "health", "mark"].map(|stat| game[ANN][stat])
}

#[test]
fn what_a_prepared_effect_triggers_reads_a_present_source_afresh() {
    let (mut game, arrow) = launched();
    assert_eq!(land(&mut game, &arrow), [35.0, 65.0, 15.0]);
}

#[test]
fn without_its_source_each_effect_has_the_values_for_its_own_tags() {
    let (mut game, arrow) = launched();
    game.despawn(HERO);
    assert_eq!(land(&mut game, &arrow), [35.0, 70.0, 10.0]);
}

#[test]
fn a_prepared_effect_outlives_a_reload() {
    let (mut game, arrow) = launched();
    let changed =
        ARROWS.replace("-source.power * caller.draw", "-source.speed / 100 - source.power");
    assert!(game.effects.reload(&mut game.actors, &rules(&changed)).is_empty());
    assert_eq!(land(&mut game, &arrow)[0], 19.0);
}

#[test]
fn an_actor_leaves_and_rejoins_while_the_clock_runs_on() {
    let mut game = Game::new(ARROWS);
    game.apply("haste");
    game.advance(4.0);
    let save = game.effects.save_actors(&game.actors, [HERO]);
    game.despawn(HERO);
    game.advance(60.0);
    game.cast(ANN, "haste", ANN);

    game.spawn(HERO);
    game.effects.load_actors(&mut game.actors, &save).unwrap();
    assert_eq!((game.effects.now(), game.list()), (seconds(64.0), vec!["haste x1 6s".to_owned()]));
    assert_eq!(game.effects.cooldown_left(HERO, "haste"), Ok(seconds(26.0)));
    game.advance(6.0);
    assert_eq!((game[HERO]["speed"], game[ANN]["speed"]), (100.0, 150.0));
}
