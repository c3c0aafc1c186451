//! Snapshot and live reads of the source.

use crate::game::*;

const AURA: &str =
    r#""aura": (capture: Live, modifiers: [(attribute: "speed", op: Add, value: "source.power")])"#;

#[test]
fn a_snapshot_is_taken_again_at_each_application_and_bare_names_stay_live() {
    let mut game = Game::new(
        r#""ward": (stacking: (), modifiers: [(attribute: "mark", op: Add, value: "source.power + speed")])"#,
    );
    game.cast(ANN, "ward", HERO);
    game.set_base(ANN, "power", 30.0);
    game.set_base(HERO, "speed", 200.0);
    assert_eq!(game[HERO]["mark"], 210.0);
    game.cast(ANN, "ward", HERO);
    assert_eq!(game[HERO]["mark"], 230.0);
}

#[test]
fn a_capture_leaves_out_the_instance_that_it_replaces() {
    for how in ["stacking: ()", r#"tags: ["pump"], removes: ["pump"]"#] {
        let mut game = Game::new(&format!(
            r#""pump": ({how}, modifiers: [(attribute: "power", op: Add, value: "source.power")])"#
        ));
        game.apply("pump");
        game.effects.set_pool(&mut game.actors, HERO, "health", 200.0).unwrap();
        game.apply("pump");
        assert_eq!((game[HERO]["power"], game[HERO]["health"]), (20.0, 200.0), "{how}");
    }
}

#[test]
fn a_capture_leaves_out_the_instance_even_where_it_reaches_the_source_through_others() {
    let mut game = Game::new(&format!(
        r#"{AURA},
        "echo": (capture: Live, modifiers: [(attribute: "mark", op: Add, value: "source.speed")]),
        "gift": (stacking: (), modifiers: [(attribute: "power", op: Add, value: "source.mark")])"#
    ));
    game.cast(HERO, "aura", BOB);
    game.cast(BOB, "echo", ANN);
    for _ in 0..3 {
        game.cast(ANN, "gift", HERO);
        assert_eq!((game[HERO]["power"], game[ANN]["mark"]), (120.0, 220.0));
    }
}

#[test]
fn a_capture_leaves_out_what_the_refreshed_instance_grants() {
    let mut game = Game::new(
        r#""fins": (modifiers: [(attribute: "power", op: Add, value: 5, requires: ["swimming"])]),
        "dive": (stacking: (), grants: ["swimming"], modifiers: [(attribute: "mark", op: Add, value: "source.power")])"#,
    );
    for effect in ["fins", "dive", "dive"] {
        game.apply(effect);
    }
    assert_eq!((game[HERO]["mark"], game[HERO]["power"]), (10.0, 15.0));
}

#[test]
fn live_values_run_through_a_chain_of_actors_and_back() {
    let mut game = Game::new(&format!(
        r#"{AURA}, "echo": (capture: Live, modifiers: [(attribute: "mark", op: Add, value: "source.speed")])"#
    ));
    game.cast(ANN, "aura", HERO);
    game.cast(HERO, "echo", BOB);
    game.cast(HERO, "echo", ANN);
    game.set_base(ANN, "power", 1.0);
    assert_eq!((game[HERO]["speed"], game[BOB]["mark"], game[ANN]["mark"]), (101.0, 101.0, 101.0));
}

#[test]
fn a_pool_never_meets_a_passing_max_when_two_live_paths_join() {
    let mut game = Game::new(&format!(
        r#"{AURA},
        "down": (capture: Live, modifiers: [(attribute: "max_health", op: Add, value: "10 - source.power")]),
        "up": (capture: Live, modifiers: [(attribute: "max_health", op: Add, value: "source.speed - 110")])"#
    ));
    game.cast(ANN, "aura", BOB);
    game.cast(ANN, "down", HERO);
    game.cast(BOB, "up", HERO);
    game.actors.changed = 0;
    game.set_base(ANN, "power", 90.0);
    assert_eq!((game[HERO]["health"], game[HERO]["max_health"]), (100.0, 100.0));
    assert_eq!(game.actors.changed, 1 << ANN | 1 << BOB);
}

#[test]
fn live_values_freeze_when_the_source_is_gone() {
    let mut game = Game::new(&format!(
        r#"{AURA}, "drain": (capture: Live, period: 1, changes: [(attribute: "mark", by: "source.power")])"#
    ));
    game.cast(ANN, "aura", HERO);
    game.cast(ANN, "drain", HERO);
    game.set_base(ANN, "power", 7.0);
    game.despawn(ANN);
    game.spawn(ANN);
    game.set_base(ANN, "power", 1000.0);
    game.advance(2.0);
    assert_eq!((game[HERO]["speed"], game[HERO]["mark"]), (107.0, 14.0));
}

#[test]
fn a_stack_from_another_source_follows_that_one() {
    let mut game = Game::new(&AURA.replace("capture", "stacking: (), capture"));
    game.cast(ANN, "aura", HERO);
    game.cast(BOB, "aura", HERO);
    game.set_base(BOB, "power", 2.0);
    game.set_base(ANN, "power", 1.0);
    assert_eq!(game[HERO]["speed"], 102.0);
}

#[test]
fn a_snapshot_is_from_before_the_costs_and_a_live_value_from_after() {
    for (capture, mark) in [("Snapshot", 50.0), ("Live", 30.0)] {
        let mut game = Game::new(&format!(
            r#""link": (
                capture: {capture}, costs: [(pool: "mana", amount: 20)],
                modifiers: [(attribute: "mark", op: Add, value: "source.mana")],
            )"#
        ));
        game.cast(ANN, "link", HERO);
        assert_eq!(game[HERO]["mark"], mark);
    }
}

#[test]
fn changes_read_both_actors_for_the_tags_of_the_effect() {
    let mut game = Game::new(
        r#""ruby": (modifiers: [(attribute: "power", op: Mul, value: 3, for_tags: ["fire"])]),
        "bolt": (tags: ["fire.bolt"], changes: [(attribute: "mark", by: "source.power - power")]),
        "club": (changes: [(attribute: "mark", by: "source.power - power")]),
        "burn": (tags: ["fire"], capture: Live, period: 1, changes: [(attribute: "mark", by: "source.power")])"#,
    );
    game.cast(ANN, "burn", BOB);
    game.cast(ANN, "ruby", ANN);
    game.cast(ANN, "club", HERO);
    game.cast(ANN, "bolt", HERO);
    game.cast(HERO, "bolt", ANN);
    game.advance(1.0);
    assert_eq!((game[HERO]["mark"], game[ANN]["mark"], game[BOB]["mark"]), (20.0, -20.0, 30.0));
}

#[test]
fn the_max_of_a_pool_is_read_like_any_stat() {
    let mut game = Game::new(
        r#""cut": (changes: [(attribute: "health", by: "-0.25 * max.health")]),
        "bond": (capture: Live, modifiers: [(attribute: "mark", op: Add, value: "source.max.health")])"#,
    );
    game.apply("cut");
    game.cast(ANN, "bond", HERO);
    assert_eq!((game[HERO]["health"], game[HERO]["mark"]), (75.0, 100.0));
    let save = game.save();
    game.effects.load(&mut game.actors, &save).unwrap();
    game.set_base(ANN, "power", 30.0);
    assert_eq!(game[HERO]["mark"], 300.0);
}

#[test]
fn a_snapshot_reads_a_pool_under_the_max_that_it_has_without_the_refreshed_instance() {
    let mut game = Game::new(
        r#""swell": (
            stacking: (),
            modifiers: [(attribute: "max_health", op: Add, value: "source.health")],
            changes: [(attribute: "health", by: 1000)],
        )"#,
    );
    for _ in 0..3 {
        game.apply("swell");
        assert_eq!(game[HERO]["health"], 200.0);
    }
}
