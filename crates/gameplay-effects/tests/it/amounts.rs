//! Changes, levels, curves, decay, pipelines and the caller's values.

use crate::game::*;

#[test]
fn changes_run_in_written_order_after_the_modifiers() {
    let mut game = Game::new(
        r#""grow": (
            modifiers: [(attribute: "max_health", op: Add, value: 50)],
            changes: [(attribute: "health", by: 999), (attribute: "mark", by: "health")],
        )"#,
    );
    game.apply("grow");
    game.remove("grow");
    assert_eq!((game[HERO]["mark"], game[HERO]["health"]), (150.0, 100.0));
}

#[test]
fn a_changed_base_keeps_its_formula() {
    let mut game = Game::new(r#""tome": (changes: [(attribute: "max_health", by: 5)])"#);
    game.apply("tome");
    assert_eq!(game.effects.change(&mut game.actors, HERO, "power", 10.0), Ok(10.0));
    assert_eq!(game[HERO]["max_health"], 205.0);
}

#[test]
fn a_value_goes_through_its_curve_and_then_its_pipeline() {
    let mut game = Game::new(
        r#""bolt": (changes: [(
            attribute: "mark", by: 10, curve: [(1, 1), (5, 3)],
            pipeline: [Add("source.power"), Scale(2), Curve(of: "speed", points: [(0, 0), (200, 1)])],
        )])"#,
    );
    game.try_apply(Application::new("bolt", HERO).level(3)).unwrap();
    assert_eq!(game[HERO]["mark"], (10.0 * 2.0 + 10.0) * 2.0 * 0.5);
}

#[test]
fn a_modifier_decays_in_steps_and_a_refresh_starts_it_again() {
    let mut game = Game::new(
        r#""haste": (
            duration: 4, decay_step: 1, stacking: (),
            modifiers: [(attribute: "speed", op: Mul, value: 2, decay: (end: 1))],
        )"#,
    );
    game.apply("haste");
    let mut after = |time| {
        game.advance(time);
        game[HERO]["speed"]
    };
    assert_eq!([after(0.9), after(0.1), after(1.5)], [200.0, 175.0, 150.0]);
    game.apply("haste");
    game.log();
    game.advance(9.0);
    let log = ["3.5 #0 haste speed=175", "4.5 #0 haste speed=150", "5.5 #0 haste speed=125"];
    assert_eq!(
        game.log(),
        [&log[..], &["6.5 #0 haste speed=100", "6.5 #0 haste Expired"]].concat()
    );
}

#[test]
fn ticks_decay_by_their_own_moment() {
    let mut game = Game::new(
        r#""bleed": (duration: 1, period: 0.25, changes: [(attribute: "mark", by: 16, decay: (shape: EaseOut))])"#,
    );
    game.apply("bleed");
    game.advance(1.0);
    assert_eq!(game[HERO]["mark"], 9.0 + 4.0 + 1.0);
}

#[test]
fn the_caller_must_set_exactly_the_values_that_the_effect_reads() {
    let mut game = Game::new(r#""shot": (changes: [(attribute: "mark", by: "10 * caller.draw")])"#);
    let mut shoot = |values| {
        let outcome = game.try_apply(Application::new("shot", HERO).caller(values));
        outcome.map_err(|error| error.to_string())
    };
    let unset = "the effect `shot` reads `caller.draw`, which the application does not set";
    assert_eq!(shoot(&[]), Err(unset.into()));
    assert_eq!(
        shoot(&[("drew", 1.0)]),
        Err("unknown set-by-caller value `drew`; did you mean `draw`?".into())
    );
    assert_eq!(
        shoot(&[("draw", f64::NAN)]),
        Err("the number given for `caller.draw` is not finite".into())
    );
    assert_eq!(shoot(&[("draw", 0.5)]), Ok(Outcome::Instant));
    assert_eq!(game[HERO]["mark"], 5.0);
    assert!(game.effects.rules().caller_values("shot").unwrap().eq(["draw"]));
}

#[test]
fn a_misspelt_effect_or_a_bad_level_is_an_error() {
    let mut game = Game::new(r#""shot": ()"#);
    let misspelt = game.try_apply(Application::new("shoot", HERO)).unwrap_err();
    assert_eq!(misspelt.to_string(), "unknown effect `shoot`; did you mean `shot`?");
    let infinite = game.try_apply(Application::new("shot", HERO).level(f64::INFINITY));
    assert_eq!(infinite, Err(EffectError::NotFinite("level".into())));
}

#[test]
fn a_result_that_is_not_finite_counts_as_nothing_and_is_reported() {
    let mut game = Game::new(
        r#""bad": (
            modifiers: [(attribute: "speed", op: Add, value: "1 / mark")],
            changes: [(attribute: "health", by: "0 / mark"), (attribute: "mana", by: -1)],
        )"#,
    );
    game.apply("bad");
    let log = [
        "0 #0 bad Applied",
        "0 #0 bad speed not finite",
        "0 #0 bad health not finite",
        "0 #0 bad mana=49",
    ];
    assert_eq!(game.log(), log);
}

#[test]
fn an_effect_sets_a_flag_and_is_named_in_explanations() {
    let mut game = Game::new(
        r#""star": (duration: 1, modifiers: [
            (attribute: "invincible", op: Override, value: true),
            (attribute: "speed", op: PercentAdd, value: 0.5),
        ])"#,
    );
    game.apply("star");
    assert_eq!(game[HERO].flag("invincible"), Ok(true));
    assert!(game[HERO].explain("speed").unwrap().to_string().contains("+50% star -> 150"));
    game.advance(1.0);
    assert_eq!(game[HERO].flag("invincible"), Ok(false));
}

#[test]
fn a_factor_fades_to_one_unless_it_has_an_end() {
    for (decay, halfway) in [("()", 150.0), ("(end: 0)", 100.0)] {
        let mut game = Game::new(&format!(
            r#""haste": (duration: 4, modifiers: [(attribute: "speed", op: Mul, value: 2, decay: {decay})])"#
        ));
        game.apply("haste");
        game.advance(2.0);
        assert_eq!(game[HERO]["speed"], halfway);
    }
}
