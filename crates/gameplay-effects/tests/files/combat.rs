//! Triggers, casts and rolls in files: what is said of mistakes in them, and the steps that test them.

use gameplay_effects::RonFile;
use insta::assert_snapshot;

use crate::check;

#[test]
fn each_mistake_is_shown_at_its_place() {
    assert_snapshot!(check(
        r#"(
    attributes: { "power": (base: "has.rage"), "luck": (base: "random()") },
    pools: { "health": (max: 100) },
    effects: {
        "hit": (changes: [(attribute: "health", by: "-caller.amount")]),
        "a": (cast: 1.5, cooldown_changes: [(of: "hit")], triggers: [(on: Cast, apply: "hit")]),
        "b": (duration: 1, stacking: (expiry: Each, refresh: Reset), cast: (channel: true)),
        "c": (triggers: [
            (on: Sent, apply: "hit"),
            (on: Apply, apply: "hit"),
            (on: Apply, apply: "hti", to: Other),
            (on: Apply, apply: hit, caller: { "amount": "2 * event.amount" }),
            (on: Apply, apply: Heard, to: Near(set: "all", range: "powr")),
        ]),
    },
    kinds: { "orc": (base: { "powr": 1, "health": 5, "luck": "high" }, effects: ["hit", "d"]) },
)"#
    ));
}

#[test]
fn what_was_meant_otherwise_is_pointed_to_the_right_field() {
    for (effect, words) in [
        (
            r#"changes: [(attribute: "source.health", by: 10)]"#,
            &["always moves the target", "Source"][..],
        ),
        (
            r#"changes: [(attribute: "heat", by: -50)]"#,
            &["warning", "`heat`", "`min`", "kept in its base", "pool"],
        ),
        (r#"requires: ["health < 50"]"#, &["`requires` takes only tags", "formula", "when"]),
        (r#"requires: ["hurt"]"#, &["`hurt` is a flag", "`requires` takes only tags", "when"]),
        (
            r#"capture: Live, period: "2 / (1 + source.heat)""#,
            &["warning", "`capture", "`period`", "live_period"],
        ),
    ] {
        let said = check(&format!(
            r#"(
                attributes: {{ "heat": (min: 0, max: 100) }},
                pools: {{ "health": (max: 100) }},
                flags: {{ "hurt": (base: "health < 50") }},
                effects: {{ "e": ({effect}) }},
            )"#
        ));
        assert!(words.iter().all(|word| said.contains(word)), "{said}");
        assert!(!said.contains("list it in the file's `tags`"), "{said}");
    }
}

fn scenario(seed: &str, steps: &str) -> String {
    format!(
        r#"(
    rules: (
        attributes: {{ "luck": () }},
        effects: {{
            "flip": (changes: [(attribute: "luck", by: "random()")]),
            "bolt": (cast: (windup: 1, grants: ["casting"]), cooldown: 4, charges: 2),
            "nova": (triggers: [(on: Apply, apply: "flip", to: Near(set: "foes"))]),
        }},
    ),
    actors: {{ "hero": () }}, {seed}
    steps: [
        {steps}
    ],
)"#
    )
}

fn run(seed: &str, steps: &str) -> Result<usize, String> {
    let text = scenario(seed, steps);
    RonFile::new("test.ron", &text).scenario().unwrap().run().map_err(|errors| errors.to_string())
}

#[test]
fn each_expectation_can_fail() {
    let steps = r#"Apply(effect: "bolt", target: "hero"),
        ExpectCast(source: "hero", phase: Idle),
        ExpectTag(target: "hero", tag: "casting", value: false),
        Advance(2),
        ExpectCast(source: "hero", phase: Recovery),
        ExpectTag(target: "hero", tag: "casting", value: true),
        ExpectCooldown(effect: "bolt", source: "hero", left: 4),
        ExpectCooldown(effect: "bolt", source: "hero", left: 3, charges: 2),
        Apply(effect: "nova", target: "hero"),"#;
    assert_snapshot!(run("", steps).unwrap_err());
}

#[test]
fn rolls_must_be_used_up_and_without_a_seed_must_suffice() {
    let flip = r#"Apply(effect: "flip", target: "hero")"#;
    for seed in ["", "seed: 18446744073709551615,"] {
        assert_eq!(run(seed, &format!("Rolls([0, 0.5]), {flip}, SaveAndLoad, {flip}")), Ok(0));
        for end in ["", "Rolls([])"] {
            let said = run(seed, &format!("Rolls([0.25, 0.5]), {flip}, {end}")).unwrap_err();
            assert!(said.starts_with("error: 1 of these rolls, from 0.5 on"), "{said}");
            assert_eq!(said.matches("error").count(), 1);
        }
    }
    assert_eq!(run("seed: 0,", flip), Ok(0));
    assert!(
        run("", &format!("SaveAndLoad, {flip}"))
            .unwrap_err()
            .contains("a roll that no `Rolls` gave")
    );
}

#[test]
fn the_seed_decides_the_rolls() {
    let luck = |seed: u64| {
        let text = scenario(&format!("seed: {seed},"), r#"Apply(effect: "flip", target: "hero")"#);
        let scenario = RonFile::new("test.ron", &text).scenario().unwrap();
        let mut playback = scenario.play(None);
        while playback.step().unwrap() {}
        playback.stats(0).unwrap()["luck"]
    };
    assert_eq!(luck(1), luck(1));
    assert_ne!(luck(u64::MAX), luck(u64::MAX - 1));
}

#[test]
fn a_step_of_combat_must_suit_the_rules() {
    assert_snapshot!(check(&scenario(
        "seed: -1,",
        r#"Rolls([0.5, 1]),
        SetPool(target: "hero", pool: "luck", value: 1),
        ExpectTag(target: "hero", tag: "castin", value: true),
        ExpectCast(source: "hero", phase: Casting),
        Interrupt("hreo"),"#
    )));
}

#[test]
fn expecting_the_absence_of_an_unknown_tag_holds_with_a_warning() {
    let step = r#"ExpectTag(target: "hero", tag: "castin", value: false)"#;
    let said = check(&scenario("", step));
    assert!(said.starts_with("warning: unknown tag `castin`"), "{said}");
    assert_eq!(run("", step), Ok(1));
}
