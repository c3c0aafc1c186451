//! Stacks, refreshes and expiry policies.

use crate::game::*;

fn stacking(policy: &str) -> Game {
    Game::new(&format!(
        r#""buff": (
            duration: 10, period: 4, stacking: ({policy}),
            modifiers: [(attribute: "speed", op: Add, value: "level")],
            changes: [(attribute: "mark", by: 1)],
        )"#
    ))
}

#[test]
fn without_stacking_each_application_is_its_own_instance() {
    let mut game = Game::new(r#""wait": (duration: 5)"#);
    let first = game.apply("wait").instance();
    game.advance(1.0);
    assert_ne!(game.apply("wait").instance(), first);
    assert_eq!(game.list(), ["wait x1 4s", "wait x1 5s"]);
    assert_eq!(game.remove("wait"), 2);
}

#[test]
fn stacks_stop_at_the_limit_and_take_over_source_and_level() {
    let mut game = stacking("limit: 2");
    let instance = game.apply("buff").instance().unwrap();
    game.apply("buff");
    let third = game.try_apply(Application::new("buff", HERO).source(ANN).level(7));
    assert_eq!(third, Ok(Outcome::Stacked { instance, stacks: 2 }));
    assert_eq!(game[HERO]["speed"], 114.0);
    assert_eq!(game.effects.active(HERO).next().unwrap().source, Some(ANN));
}

#[test]
fn stacking_by_source_keeps_one_instance_for_each() {
    let mut game = stacking("by: Source, limit: 5");
    for source in [ANN, BOB, ANN] {
        game.cast(source, "buff", HERO);
    }
    assert_eq!(game.list(), ["buff x2 10s", "buff x1 10s"]);
}

#[test]
fn a_new_actor_under_an_old_id_is_another_source() {
    let mut game = stacking("by: Source, limit: 5");
    game.cast(ANN, "buff", HERO);
    game.despawn(ANN);
    game.spawn(ANN);
    game.cast(ANN, "buff", HERO);
    let sources: Vec<_> = game.effects.active(HERO).map(|on| on.source).collect();
    assert_eq!(sources, [None, Some(ANN)]);
}

#[test]
fn each_refresh_policy_sets_the_time_left() {
    for (policy, after, left) in [
        ("Reset", 3.0, 10),
        ("Keep", 3.0, 7),
        ("Extend", 3.0, 17),
        ("Carry(0.3)", 3.0, 13),
        ("Carry(0.3)", 8.0, 12),
    ] {
        let mut game = stacking(&format!("refresh: {policy}"));
        game.apply("buff");
        game.advance(after);
        game.apply("buff");
        assert_eq!(game.list(), [format!("buff x1 {left}s")], "{policy}");
    }
}

#[test]
fn the_tick_timer_runs_on_unless_it_is_reset() {
    for (policy, next_tick) in [("", 1.0), ("reset_period: true", 4.0)] {
        let mut game = stacking(policy);
        game.apply("buff");
        game.advance(3.0);
        game.apply("buff");
        assert_eq!(game.effects.next_due(), Some(seconds(3.0 + next_tick)));
    }
}

#[test]
fn one_stack_expires_at_a_time() {
    let mut game = stacking("limit: 3, expiry: OneStack");
    game.apply("buff");
    game.apply("buff");
    game.advance(10.0);
    assert_eq!((game.list(), game[HERO]["speed"]), (vec!["buff x1 10s".into()], 101.0));
    game.advance(10.0);
    assert_eq!((game.list().len(), game[HERO]["mark"]), (0, 2.0 + 2.0 + 1.0 + 1.0 + 1.0));
}

#[test]
fn stacks_act_as_copies_but_changes_without_a_period_happen_once_each() {
    let mut game = Game::new(
        r#""rage": (
            stacking: (limit: 3),
            modifiers: [(attribute: "speed", op: Mul, value: 2), (attribute: "power", op: PercentAdd, value: 0.5)],
            changes: [(attribute: "mark", by: 1)],
        )"#,
    );
    for _ in 0..4 {
        game.apply("rage");
    }
    assert_eq!((game[HERO]["speed"], game[HERO]["power"], game[HERO]["mark"]), (800.0, 25.0, 4.0));
}

#[test]
fn an_effect_can_refuse_to_overflow() {
    let mut game = stacking("overflow: Refuse");
    game.apply("buff");
    game.advance(1.0);
    assert_eq!(game.apply("buff"), Outcome::Refused(Refusal::StackLimit));
    assert_eq!(game.list(), ["buff x1 9s"]);
}

#[test]
fn stacks_can_be_taken_off_by_handle() {
    let mut game = stacking("limit: 3");
    let instance = [(); 3].map(|()| game.apply("buff"))[0].instance().unwrap();
    let mut take = |count| {
        let taken = game.effects.remove_stacks(&mut game.actors, HERO, instance, count).unwrap();
        (taken, game[HERO]["speed"])
    };
    assert_eq!(
        [take(0), take(1), take(9), take(1)],
        [(0, 103.0), (1, 102.0), (2, 100.0), (0, 100.0)]
    );
}

#[test]
fn among_equal_overrides_the_one_applied_last_wins_even_by_a_refresh() {
    let mut game = Game::new(
        r#""bear": (stacking: (), modifiers: [(attribute: "stance", op: Override, value: "bear")]),
        "cat": (stacking: (), modifiers: [(attribute: "stance", op: Override, value: "cat")])"#,
    );
    for form in ["bear", "cat", "bear"] {
        game.apply(form);
        assert_eq!(game[HERO].variant("stance"), Ok(form));
    }
    game.remove("bear");
    assert_eq!(game[HERO].variant("stance"), Ok("cat"));
}

#[test]
fn a_refresh_or_a_swap_is_one_change_of_a_max() {
    let belt = |size| {
        format!(
            r#"(tags: ["belt"], removes: ["belt"], modifiers: [(attribute: "max_health", op: Add, value: {size})])"#
        )
    };
    let mut game = Game::new(&format!(
        r#""old": {}, "new": {},
        "giant": (stacking: (), modifiers: [(attribute: "power", op: Add, value: 5)])"#,
        belt(20),
        belt(30)
    ));
    game.apply("old");
    game.apply("giant");
    game.effects.set_pool(&mut game.actors, HERO, "health", 999.0).unwrap();
    game.apply("giant");
    game.apply("new");
    assert_eq!((game[HERO]["health"], game[HERO]["max_health"]), (170.0, 180.0));
}
