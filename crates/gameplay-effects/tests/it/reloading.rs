//! Hot reloads, and loads under changed rules.

use crate::game::*;

/// Reloads, and checks that loading a save under the new rules gives the same game.
fn reload(game: &mut Game, rules: &Rules) -> LoadReport {
    let mut loaded = Game::under(rules);
    let from_save = loaded.effects.load(&mut loaded.actors, &game.save()).unwrap();
    let report = game.effects.reload(&mut game.actors, rules);
    assert_eq!((&from_save, loaded.hash()), (&report, game.hash()));
    report
}

fn item(share: f64) -> String {
    format!(
        r#""item": (duration: 9, stacking: (limit: 2), modifiers: [(attribute: "mark", op: Add, value: {share})])"#
    )
}

#[test]
fn live_effects_take_new_numbers_and_keep_stacks_and_clocks() {
    let mut game = Game::new(&item(0.1));
    let handle = game.effects.rules().effect("item").unwrap();
    game.apply("item");
    game.apply("item");
    game.advance(4.0);
    game.log();
    game.actors.changed = 0;
    assert!(reload(&mut game, &rules(&format!(r#""first": (), {}"#, item(0.11)))).is_empty());
    assert_eq!((game[HERO]["mark"], game.list()), (0.22, vec!["item x2 5s".into()]));
    assert_eq!((game.log(), game.actors.changed), (vec!["4 #0 - mark=0.22".into()], 1 << HERO));
    assert_eq!(game.effects.remove(&mut game.actors, HERO, handle), Ok(1));
    assert_eq!(game[HERO]["mark"].to_bits(), 0);
}

#[test]
fn whatever_no_longer_exists_is_reported() {
    let mut game = Game::new(
        r#""gone": (duration: 9, cooldown: 5), "shrunk": (duration: 9), "kept": (duration: 9)"#,
    );
    for effect in ["gone", "shrunk", "kept"] {
        game.apply(effect);
    }
    game.set_base(ANN, "mark", 1.0);
    game.log();
    let new = r#"(attributes: {"luck": (base: 7)}, pools: {"health": (max: 100)}, effects: {"shrunk": (), "kept": (duration: 1)})"#;
    let report = reload(&mut game, &Rules::from_ron(new).unwrap());
    let lost: Vec<_> =
        report.dropped.iter().map(|own| format!("{} {}", own.kind, own.name)).collect();
    assert_eq!(
        lost,
        ["attribute mark", "pool mana", "effect gone", "effect shrunk", "cooldown gone"]
    );
    assert_eq!((game.list(), game[BOB]["luck"]), (vec!["kept x1 9s".into()], 7.0));
    assert_eq!(game.log(), ["0 #0 - Dropped", "0 #0 shrunk Dropped"]);
}

#[test]
fn an_effect_can_gain_or_lose_a_duration_and_a_period() {
    let mut game = Game::new(r#""a": (duration: 9), "b": (period: 2), "c": (period: 3)"#);
    for effect in ["a", "b", "c"] {
        game.apply(effect);
    }
    game.advance(1.0);
    let count = |by| format!(r#"changes: [(attribute: "mark", by: {by})]"#);
    let new = format!(
        r#""a": (period: 4, {}), "b": (duration: "power"), "c": (period: 1, {})"#,
        count(100),
        count(1)
    );
    reload(&mut game, &rules(&new));
    assert_eq!(game.list(), ["a x1", "b x1 10s", "c x1"]);
    game.advance(4.0);
    assert_eq!(game[HERO]["mark"], 103.0);
}

#[test]
fn old_captures_stay_and_new_ones_are_taken_before_pools_are_fitted() {
    let bond = |value| {
        format!(r#""bond": (modifiers: [(attribute: "max_health", op: Add, value: "{value}")])"#)
    };
    let mut game = Game::new(&bond("source.power"));
    game.cast(ANN, "bond", HERO);
    game.effects.set_pool(&mut game.actors, HERO, "health", 110.0).unwrap();
    game.set_base(ANN, "power", 1.0);
    game.set_base(ANN, "speed", 5.0);
    reload(&mut game, &rules(&bond("source.power + source.speed")));
    assert_eq!((game[HERO]["health"], game[HERO]["max_health"]), (110.0, 115.0));

    let report = reload(&mut game, &rules(&bond("caller.size")));
    assert_eq!(
        report.to_string(),
        "the effect `bond` now reads `caller.size`, which was never set\n"
    );
    assert_eq!(game[HERO]["max_health"], 100.0);
}

#[test]
fn a_checkpoint_from_before_a_reload_brings_its_rules_back() {
    let mut game = Game::new(&item(1.0));
    game.apply("item");
    let checkpoint = game.clone();
    reload(&mut game, &rules(&item(5.0)));
    game.effects.clone_from(&checkpoint.effects);
    game.actors.clone_from(&checkpoint.actors);
    game.apply("item");
    assert_eq!(game[HERO]["mark"], 2.0);
}
