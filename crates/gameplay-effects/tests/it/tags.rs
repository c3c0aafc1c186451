//! Requirements, immunity, cleansing and suspension.

use crate::game::*;

#[test]
fn requirements_name_the_tag_that_refuses() {
    let mut game = Game::new(
        r#""stun": (grants: ["state.stun.hard"]),
        "finish": (requires: ["state.stun"], blocked_by: ["state.wet"]),
        "swim": (source_requires: ["state.wet"], source_blocked_by: ["state.stun"])"#,
    );
    let why = |game: &mut Game, effect| {
        let outcome = game.cast(ANN, effect, HERO);
        game.why(outcome)
    };
    assert_eq!(why(&mut game, "finish"), "the target lacks `state.stun`");
    game.apply("stun");
    assert_eq!(game.apply("finish"), Outcome::Instant);
    game.set_wet(HERO, true);
    assert_eq!(why(&mut game, "finish"), "the target has `state.wet`");
    assert_eq!(why(&mut game, "swim"), "the source lacks `state.wet`");
    game.set_wet(ANN, true);
    assert_eq!(game.cast(ANN, "swim", HERO), Outcome::Instant);
    game.cast(ANN, "stun", ANN);
    assert_eq!(why(&mut game, "swim"), "the source has `state.stun`");
}

#[test]
fn a_tag_stays_until_its_last_giver_is_gone() {
    let mut game = Game::new(r#""rain": (duration: "level", grants: ["state.wet"])"#);
    game.apply("rain");
    game.try_apply(Application::new("rain", HERO).level(2)).unwrap();
    game.set_wet(HERO, true);
    game.set_wet(HERO, false);
    game.advance(1.0);
    assert_eq!(game[HERO].has_tag("state"), Ok(true));
    game.advance(1.0);
    assert_eq!(game[HERO].has_tag("state"), Ok(false));
}

#[test]
fn immunity_and_cleansing_match_child_tags_but_not_parents() {
    let mut game = Game::new(
        r#""frost": (duration: 9, tags: ["debuff.cold.deep"]),
        "hex": (duration: 9, tags: ["debuff"]),
        "warmth": (duration: 1, removes: ["debuff.cold"], immune_to: ["debuff.cold"])"#,
    );
    for effect in ["frost", "hex", "frost", "warmth", "hex"] {
        game.apply(effect);
    }
    let refused = game.apply("frost");
    assert_eq!(game.why(refused), "`warmth` makes the target immune");
    assert_eq!(game.list(), ["hex x1 9s", "warmth x1 1s", "hex x1 9s"]);
    let debuff = game.effects.rules().stats().tag("debuff").unwrap();
    assert_eq!(game.effects.remove_where(&mut game.actors, HERO, |on| on.has_tag(debuff)), Ok(2));
}

#[test]
fn a_refused_effect_removes_nothing() {
    let mut game = Game::new(
        r#""hex": (duration: 9, tags: ["bad"]), "bath": (requires: ["state.wet"], removes: ["bad"])"#,
    );
    game.apply("hex");
    game.apply("bath");
    assert_eq!(game.list(), ["hex x1 9s"]);
}

#[test]
fn an_effect_that_removes_its_own_kind_starts_afresh() {
    let mut game = Game::new(
        r#""song": (duration: 9, tags: ["song"], removes: ["song"], stacking: (limit: 5))"#,
    );
    game.apply("song");
    assert!(matches!(game.apply("song"), Outcome::Started(_)));
    assert_eq!(game.list(), ["song x1 9s"]);
}

#[test]
fn suspension_switches_everything_off_and_the_clocks_run_on() {
    let mut game = Game::new(
        r#""flame": (
            duration: 4, period: 1, tick_on_apply: true, stacking: (), suspended_by: ["state.wet"],
            grants: ["lit"], immune_to: ["cold"],
            modifiers: [(attribute: "speed", op: Add, value: 5)],
            changes: [(attribute: "mark", by: 1)],
        ),
        "chill": (tags: ["cold"])"#,
    );
    let seen = |game: &mut Game| {
        let immune = game.apply("chill").refusal().is_some();
        (game[HERO]["speed"], game[HERO]["mark"], game[HERO].has_tag("lit").unwrap(), immune)
    };
    game.set_wet(HERO, true);
    game.apply("flame");
    game.apply("flame");
    game.advance(2.5);
    assert_eq!(seen(&mut game), (100.0, 0.0, false, false));
    game.set_wet(HERO, false);
    game.advance(0.5);
    assert_eq!(seen(&mut game), (105.0, 1.0, true, true));
    assert_eq!(game.list(), ["flame x1 1s"]);
}

#[test]
fn suspension_runs_down_a_chain_whatever_the_order_of_application() {
    let mut game = Game::new(
        r#""boots": (suspended_by: ["stun"], modifiers: [(attribute: "speed", op: Add, value: 5)]),
        "free": (grants: ["free"]),
        "stun": (suspended_by: ["free"], grants: ["stun"])"#,
    );
    game.apply("boots");
    game.apply("stun");
    game.log();
    game.apply("free");
    let log =
        ["0 #0 free Applied", "0 #0 boots Resumed", "0 #0 stun Suspended", "0 #0 free speed=105"];
    assert_eq!(game.log(), log);
    game.remove("free");
    assert_eq!(game[HERO]["speed"], 100.0);
}

#[test]
fn a_modifier_can_ask_for_tags_of_the_target_and_the_source() {
    let mut game = Game::new(
        r#""tide": (modifiers: [
            (attribute: "mark", op: Add, value: 1, requires: ["state.wet"]),
            (attribute: "mark", op: Add, value: 2, blocked_by: ["state.wet"]),
            (attribute: "mark", op: Add, value: 10, source_requires: ["state.wet"]),
            (attribute: "mark", op: Add, value: 20, source_blocked_by: ["state.wet"]),
        ])"#,
    );
    game.set_wet(ANN, true);
    game.cast(ANN, "tide", HERO);
    game.set_wet(ANN, false);
    assert_eq!(game[HERO]["mark"], 12.0);
    game.set_wet(HERO, true);
    assert_eq!(game[HERO]["mark"], 11.0);
}
