//! Effects that overflow and expiry apply.

use crate::game::*;

const BOMB: &str = r#"
    "bomb": (duration: 2, on_expiry: ["blast"]),
    "blast": (changes: [(attribute: "mark", by: "source.power * level + caller.extra")])"#;

fn plant(game: &mut Game) {
    let bomb = Application::new("bomb", HERO).source(ANN).level(2).caller(&[("extra", 0.5)]);
    game.try_apply(bomb).unwrap();
}

#[test]
fn an_expiry_applies_its_effects_with_the_same_source_level_and_caller() {
    let mut game = Game::new(BOMB);
    plant(&mut game);
    game.set_base(ANN, "power", 30.0);
    game.advance(9.0);
    assert_eq!(game[HERO]["mark"], 60.5);
}

#[test]
fn a_trigger_whose_source_is_gone_uses_what_its_parent_captured() {
    let mut game = Game::new(BOMB);
    plant(&mut game);
    game.despawn(ANN);
    game.advance(9.0);
    assert_eq!(game[HERO]["mark"], 20.5);
}

#[test]
fn a_trigger_that_asks_something_of_a_gone_source_is_refused() {
    let mut game =
        Game::new(r#""fuse": (duration: 1, on_expiry: ["toll"]), "toll": (cooldown: 1)"#);
    game.cast(ANN, "fuse", HERO);
    game.despawn(ANN);
    game.advance(1.0);
    assert_eq!(game.log().last().unwrap(), "1 #0 toll refused: the source is gone");
}

#[test]
fn a_removal_triggers_nothing() {
    let mut game = Game::new(BOMB);
    plant(&mut game);
    game.remove("bomb");
    game.advance(9.0);
    assert_eq!(game[HERO]["mark"], 0.0);
}

#[test]
fn an_overflow_triggers_and_keeps_or_consumes_the_stacks() {
    for (policy, left) in
        [("Refresh", &["chill x2 9s", "frozen x1 1s"][..]), ("Consume", &["frozen x1 1s"])]
    {
        let mut game = Game::new(&format!(
            r#""chill": (duration: 9, stacking: (limit: 2, overflow: {policy}), on_overflow: ["frozen"]),
            "frozen": (duration: 1)"#
        ));
        game.apply("chill");
        game.apply("chill");
        assert_eq!(game.list(), ["chill x2 9s"]);
        game.apply("chill");
        assert_eq!(game.list(), left);
    }
}

#[test]
fn effects_can_take_turns_for_ever_over_time() {
    let mut game = Game::new(
        r#""day": (duration: 1, on_expiry: ["night"], changes: [(attribute: "mark", by: 1)]),
        "night": (duration: 1, on_expiry: ["day"])"#,
    );
    game.apply("day");
    game.advance(5001.5);
    assert_eq!((game[HERO]["mark"], game.list()), (2501.0, vec!["night x1 0.5s".into()]));
}

#[test]
fn endless_overflows_stop_with_an_error_and_the_game_goes_on() {
    let mut game = Game::new(
        r#""echo": (duration: 9, stacking: (), on_overflow: ["echo", "echo"]),
        "fuse": (duration: 1, on_expiry: ["echo"]), "wait": (duration: 1)"#,
    );
    let endless = EffectError::EndlessTriggers("echo".into());
    game.apply("echo");
    assert_eq!(game.try_apply(Application::new("echo", HERO)), Err(endless.clone()));
    game.apply("fuse");
    game.apply("wait");
    assert_eq!(game.effects.advance(&mut game.actors, seconds(5.0)), Err(endless));
    assert_eq!((game.effects.now(), game.list()), (seconds(1.0), vec!["echo x1 9s".into()]));
    game.advance(9.0);
    assert!(game.list().is_empty());
}

#[test]
fn effects_that_multiply_stop_at_the_limit_of_instances() {
    let mut game = Game::new(r#""cell": (duration: 1, on_expiry: ["cell", "cell"])"#);
    game.apply("cell");
    let stopped = game.effects.advance(&mut game.actors, seconds(1e6));
    assert_eq!(stopped, Err(EffectError::TooManyInstances("cell".into())));
    assert_eq!(game.effects.active(HERO).len(), Effects::<u32>::MAX_INSTANCES);
}
