//! The tree of a hit, and the hits that a failed `Expect` shows.

use std::time::Duration;

use abilitykit_lab::hits;
use insta::assert_snapshot;

use crate::{load, text};

const EFFECTS: &str = r#"
    "smash": (cast: (windup: "10 / power"), costs: [(pool: "mana", amount: 5)], triggers: [
        (on: Apply, apply: "hit", caller: {"amount": "source.reach + level"}),
        (on: Apply, chance: 0.3, apply: "stun"),
        (on: Apply, chance: "source.power / 100", apply: "stun"),
    ]),
    "hit": (triggers: [(on: Apply, apply: "hurt", caller: {
        "amount": "caller.amount * if(random() < 0.25, 2, reach) - if(power > 99, random(), 0)",
    })]),
    "stun": (duration: 1, blocked_by: ["steady"]),
    "thorns": (grants: ["steady"], triggers: [(on: Received("hurt"), apply: "hurt", to: Other, caller: {"amount": "-0.5 * moved.health"})])"#;
const ACTORS: &str = r#""hero": (), "orc": (effects: ["thorns"])"#;
const SMASH: &str = r#"Rolls([0.125, 0.2, 0.75]), Apply(effect: "smash", source: "hero", target: "orc"), Advance(1)"#;

#[test]
fn a_tree_has_each_stage_formula_roll_refusal_and_move() {
    let scenario = load(&text(EFFECTS, ACTORS, &format!("SaveAndLoad, {SMASH}")));
    let found = hits(&scenario, Duration::from_secs(1)..=Duration::from_secs(1)).unwrap();
    let [hit] = &found[..] else { panic!("{found:?}") };
    assert_eq!(
        Vec::from_iter(hit.moves.iter().map(|own| (&*own.actor, own.by))),
        [("orc", -42.0), ("hero", -21.0)]
    );
    assert_snapshot!(hit);
}

#[test]
fn a_failed_expectation_on_a_pool_lists_what_moved_it() {
    let expect = r#"Expect(target: "orc", attribute: "health", value: 1)"#;
    let steps = format!(r#"SetPool(target: "orc", pool: "health", value: 90), {SMASH}, {expect}"#);
    let errors = load(&text(EFFECTS, ACTORS, &steps)).run().unwrap_err();
    let moves = "what moved it:\n  at 0 s: -10 -> 90 by a step\n  at 1 s: -42 -> 48 by `hurt` of `smash` from `hero`";
    assert!(errors[0].notes().any(|note| note == moves), "{errors}");

    let many = r#"Apply(effect: "hurt", target: "orc", caller: {"amount": 1}),"#.repeat(25);
    let errors = load(&text("", r#""orc": ()"#, &(many + expect))).run().unwrap_err();
    let note =
        errors[0].notes().find(|note| note.starts_with("the last 10 of its 25 moves")).unwrap();
    assert!(note.lines().count() == 11 && note.ends_with("-1 -> 75 by `hurt`"), "{note}");
}
