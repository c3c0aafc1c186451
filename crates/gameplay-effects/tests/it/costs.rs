//! Costs and cooldowns, and asking before applying.

use std::time::Duration;

use crate::game::*;

const SPELLS: &str = r#"
    "bolt": (
        costs: [(pool: "mana", amount: "2 * power"), (pool: "health", amount: 30)],
        cooldown: 4, shared_cooldowns: [(name: "global", duration: 1)],
        blocked_by: ["state.wet"],
        changes: [(attribute: "health", by: "-source.power")],
    ),
    "wink": (shared_cooldowns: [(name: "global", duration: "100 / speed")])"#;

#[test]
fn the_source_pays_and_waits() {
    let mut game = Game::new(SPELLS);
    game.set_base(HERO, "power", 20.0);
    game.cast(ANN, "bolt", HERO);
    game.advance(1.5);
    assert_eq!((game[ANN]["mana"], game[ANN]["health"], game[HERO]["mana"]), (30.0, 70.0, 50.0));
    let left = |actor, name| game.effects.cooldown_left(actor, name).unwrap();
    assert_eq!(
        [left(ANN, "bolt"), left(ANN, "global"), left(HERO, "bolt")],
        [2.5, 0.0, 0.0].map(seconds)
    );
    assert!(game.effects.cooldown_left(ANN, "wink").is_err());
}

#[test]
fn the_longest_cooldown_is_named_and_it_is_ready_on_the_dot() {
    let mut game = Game::new(SPELLS);
    game.apply("bolt");
    let (bolt, wink) = (game.apply("bolt"), game.apply("wink"));
    assert_eq!(game.why(bolt), "the cooldown `bolt` has 4 s left");
    assert_eq!(game.why(wink), "the cooldown `global` has 1 s left");
    game.advance(4.0);
    assert_eq!(game.apply("bolt"), Outcome::Instant);
}

#[test]
fn a_refusal_pays_nothing() {
    let mut game = Game::new(SPELLS);
    game.effects.set_pool(&mut game.actors, BOB, "health", 29.0).unwrap();
    game.set_wet(HERO, true);
    let before = game.hash();
    let poor = game.cast(BOB, "bolt", ANN);
    assert_eq!(game.why(poor), "it costs 30 `health`, and the source has 29");
    assert!(game.cast(ANN, "bolt", HERO).refusal().is_some());
    assert_eq!(game.hash(), before);
}

#[test]
fn a_cost_under_zero_is_free_and_one_that_is_not_finite_refuses() {
    let mut game = Game::new(SPELLS);
    game.effects.set_pool(&mut game.actors, HERO, "mana", 0.0).unwrap();
    let mut odd = Game::new(
        r#""odd": (costs: [(pool: "mana", amount: "-1 / mark")], cooldown: "-1 * mark")"#,
    );
    let refused = odd.apply("odd");
    assert_eq!(odd.why(refused), "its cost in `mana` is not finite");
    odd.effects.set_pool(&mut odd.actors, HERO, "mana", 0.0).unwrap();
    odd.set_base(HERO, "mark", 1.0);
    assert_eq!([odd.apply("odd"), odd.apply("odd")], [Outcome::Instant; 2]);
    assert_eq!(odd[HERO]["mana"], 0.0);
    game.set_base(HERO, "speed", 0.0);
    assert_eq!(game.apply("wink"), Outcome::Refused(Refusal::InvalidTime));
}

#[test]
fn a_cooldown_can_be_reset() {
    let mut game = Game::new(SPELLS);
    game.apply("wink");
    game.effects.set_cooldown_left(&mut game.actors, HERO, "global", Duration::ZERO).unwrap();
    assert_eq!(game.apply("wink"), Outcome::Instant);
}

#[test]
fn asking_and_previewing_change_nothing() {
    let mut game = Game::new(SPELLS);
    let (bolt, before) = (Application::new("bolt", HERO).source(ANN), game.hash());
    assert_eq!(game.effects.refusal(&game.actors, bolt), Ok(None));
    let preview = game.effects.preview(&game.actors, bolt).unwrap();
    assert_eq!((preview.target["health"], preview.source["mana"]), (90.0, 30.0));
    assert_eq!((game.hash(), game.log().len()), (before, 0));
    game.try_apply(bolt).unwrap();
    assert!(matches!(game.effects.refusal(&game.actors, bolt), Ok(Some(Refusal::Cooldown { .. }))));
}
