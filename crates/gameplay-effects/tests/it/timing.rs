//! Durations, periods and the clock.

use std::time::Duration;

use crate::game::*;

const BURN: &str = r#""burn": (duration: 3, period: 1, changes: [(attribute: "mark", by: 1)])"#;

#[test]
fn an_effect_is_instant_lasting_or_timed_by_what_it_has() {
    let mut game = Game::new(
        r#""hit": (changes: [(attribute: "health", by: -5)]),
        "ring": (modifiers: [(attribute: "speed", op: Add, value: 1)]),
        "flag": (grants: ["a"]),
        "ward": (immune_to: ["b"]),
        "beat": (period: 1),
        "wait": (duration: 2)"#,
    );
    assert_eq!(game.apply("hit"), Outcome::Instant);
    for effect in ["ring", "flag", "ward", "beat", "wait"] {
        assert!(matches!(game.apply(effect), Outcome::Started(_)), "{effect}");
    }
    game.advance(100.0);
    assert_eq!(game.list(), ["ring x1", "flag x1", "ward x1", "beat x1"]);
    assert_eq!(game[HERO]["health"], 95.0);
}

#[test]
fn an_effect_ends_on_its_very_nanosecond() {
    let mut game = Game::new(r#""wait": (duration: 2)"#);
    game.apply("wait");
    assert_eq!(game.effects.next_due(), Some(seconds(2.0)));
    game.advance(1.999_999_999);
    assert_eq!(game.list(), ["wait x1 0.000000001s"]);
    game.advance(1e-9);
    assert_eq!((game.list().len(), game.effects.next_due()), (0, None));
}

#[test]
fn the_tick_at_expiry_happens_and_none_after() {
    let mut game = Game::new(BURN);
    game.apply("burn");
    game.advance(1000.0);
    assert_eq!(game[HERO]["mark"], 3.0);
}

#[test]
fn periods_round_down_so_that_the_last_tick_fits() {
    let mut game = Game::new(
        r#""thirds": (duration: 2, period: "2 / 3", changes: [(attribute: "mark", by: 1)]),
        "exact": (period: 4.35)"#,
    );
    game.apply("thirds");
    game.apply("exact");
    let ticks: Vec<_> =
        game.effects.active(HERO).map(|on| on.next_tick.unwrap().as_nanos()).collect();
    assert_eq!(ticks, [666_666_666, 4_350_000_000]);
    game.advance(2.0);
    assert_eq!(game[HERO]["mark"], 3.0);
}

#[test]
fn tick_on_apply_counts_only_for_the_first_application() {
    let mut game = Game::new(
        r#""burn": (period: 1, tick_on_apply: true, stacking: (limit: 3), changes: [(attribute: "mark", by: 1)])"#,
    );
    game.apply("burn");
    game.apply("burn");
    assert_eq!(game[HERO]["mark"], 1.0);
}

#[test]
fn at_one_moment_every_tick_runs_before_any_expiry() {
    let mut game = Game::new(
        r#""might": (duration: 1, modifiers: [(attribute: "power", op: Add, value: 5)]),
        "echo": (duration: 1, period: 1, changes: [(attribute: "mark", by: "power")])"#,
    );
    game.apply("might");
    game.apply("echo");
    game.advance(1.0);
    assert_eq!((game[HERO]["mark"], game[HERO]["power"]), (15.0, 10.0));
}

#[test]
fn one_moment_runs_in_order_of_first_application() {
    let mut game = Game::new(r#""wait": (duration: 1, stacking: ())"#);
    for target in [BOB, HERO, ANN, BOB] {
        game.cast(HERO, "wait", target);
    }
    game.log();
    game.advance(5.0);
    assert_eq!(game.log(), ["1 #2 wait Expired", "1 #0 wait Expired", "1 #1 wait Expired"]);
}

#[test]
fn times_are_worked_out_at_application() {
    let mut game = Game::new(r#""wait": (duration: "source.power + level", period: "speed / 50")"#);
    game.set_base(ANN, "power", 3.0);
    game.try_apply(Application::new("wait", HERO).source(ANN).level(2)).unwrap();
    game.set_base(ANN, "power", 50.0);
    game.set_base(HERO, "speed", 1.0);
    game.advance(2.5);
    let on = game.effects.active(HERO).next().unwrap();
    assert_eq!(
        (on.age, on.left, on.next_tick),
        (seconds(2.5), Some(seconds(2.5)), Some(seconds(1.5)))
    );
}

#[test]
fn a_formula_that_gives_no_time_refuses_the_application() {
    let mut game = Game::new(
        r#""a": (duration: "mark"), "b": (period: "1 / mark"), "c": (duration: "-power")"#,
    );
    for effect in ["a", "b", "c"] {
        assert_eq!(game.apply(effect), Outcome::Refused(Refusal::InvalidTime));
    }
}

#[test]
fn a_huge_formula_gives_the_longest_time() {
    let mut game = Game::new(r#""age": (duration: "1e300 * power", stacking: (refresh: Extend))"#);
    for _ in 0..5 {
        game.apply("age");
    }
    assert_eq!(game.effects.active(HERO).next().unwrap().left, Some(Duration::from_nanos(1 << 62)));
}

#[test]
fn the_tick_limit_stops_the_clock_and_loses_nothing() {
    let mut game = Game::new(r#""spin": (period: 1, changes: [(attribute: "mark", by: 1)])"#);
    game.effects.set_tick_limit(100);
    game.apply("spin");
    let stopped = game.effects.advance(&mut game.actors, seconds(200.5));
    assert_eq!(
        (stopped, game.effects.now()),
        (Err(EffectError::TooManyTicks(100)), seconds(100.0))
    );
    game.advance(100.5);
    assert_eq!(game[HERO]["mark"], 200.0);
}

#[test]
fn the_clock_refuses_to_overflow() {
    let mut game = Game::new(BURN);
    game.apply("burn");
    assert_eq!(
        game.effects.advance(&mut game.actors, Duration::MAX),
        Err(EffectError::ClockOverflow)
    );
    assert_eq!((game.effects.now(), game[HERO]["mark"]), (Duration::ZERO, 0.0));
    game.effects.advance(&mut game.actors, Duration::from_nanos(1 << 63)).unwrap();
    game.apply("burn");
    assert_eq!(game.list(), ["burn x1 3s"]);
}
