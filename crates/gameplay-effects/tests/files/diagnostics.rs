//! Errors and warnings, as a designer sees them.

use gameplay_effects::{RonFile, Rules};
use insta::assert_snapshot;

use crate::{check, errors, first_error};

#[test]
fn one_run_reports_faults_of_every_kind() {
    assert_snapshot!(check(
        r#"(
    attributes: {
        "strength": (base: 10, rond: Floor),
        "max_health": (base: "100 + 20 * strenght"),
        "速度": (base: "300 + * 2"),
        "strength": (base: 12),
    },
    pools: { "health": (max: "max_health"), "mana": () },
    groups: { "slow": Lowest },
    effects: {
        "frost": (
            duration: 0,
            modifiers: [
                (attribute: "速度", op: percentadd, value: -30%),
                (attribute: "health", op: Add, value: 5)
                (attribute: "速度", op: Mul, value: 0.5, group: "slows"),
            ],
        ),
        "poison": (period: 1, changes: [(attribute: "helth", by: "-source.strngth")]),
    },
)"#
    ));
}

#[test]
fn a_cycle_is_named_whole() {
    assert_snapshot!(check(
        r#"(
    attributes: {
        "attack": (base: "2 * strength"),
        "power": (base: "attack + 1"),
        "strength": (base: 10),
    },
    effects: {
        "frenzy": (modifiers: [(attribute: "strength", op: Add, value: "0.1 * power")]),
        "day": (grants: ["light"], suspended_by: ["dark"]),
        "night": (grants: ["dark"], suspended_by: ["light"]),
    },
)"#
    ));
}

#[test]
fn warnings_do_not_stop_a_load() {
    let text = r#"(
    attributes: { "armour": (), "toughness": (base: "1 / armour") },
    groups: { "haste": Highest },
    tags: ["terrain.water"],
    effects: {
        "stun": (duration: 1, grants: ["state.stunned"]),
        "dash": (duration: 1, blocked_by: ["state", "terrain.water", "state.stuned"]),
        "cure": (removes: ["debuff"]),
    },
)"#;
    Rules::from_ron(text).unwrap();
    assert_snapshot!(check(text));
}

#[test]
fn a_scenario_is_checked_even_if_its_rules_are_wrong() {
    assert_snapshot!(check(
        r#"(
    rules: (attributes: { "speed": (base: "nothing") }, effects: { "haste": () }),
    actors: { "hero": (base: { "sped": 1 }), "orc": () },
    steps: [
        Apply(effect: "hast", target: "heor"),
        Advance(-1),
        advance,
        Despawn("orc"),
        Expect(target: "orc", attribute: "speed", within: -1),
    ],
)"#
    ));
}

#[test]
fn a_step_must_suit_the_rules() {
    assert_snapshot!(check(
        r#"(
    rules: (
        pools: { "health": (max: 100) },
        enums: { "gait": (values: ["walk", "fly"]) },
        effects: { "zap": (changes: [(attribute: "health", by: "-caller.power")]) },
    ),
    actors: { "hero": (base: { "health": 50, "gait": 1 }, tags: ["undead"]) },
    steps: [
        Apply(effect: "zap", target: "hero"),
        Apply(effect: "zap", target: "hero", caller: { "powr": 5 }),
        SetBase(target: "hero", attribute: "gait", value: "flu"),
        Expect(target: "hero", attribute: "health", value: "50 + 50"),
        Expect(target: "hero", attribute: "health", value: true),
        Advance(1e300),
    ],
)"#
    ));
}

#[test]
fn a_name_is_defined_once_among_all_kinds_of_stat() {
    let text =
        r#"(attributes: {"a": ()}, pools: {"a": (max: 1)}, flags: {"a": ()}, effects: {"a": ()})"#;
    let found: Vec<_> = errors(text).iter().map(|e| (e.message().to_owned(), e.column())).collect();
    assert_eq!(found, [33, 57].map(|column| ("`a` is defined twice".to_owned(), Some(column))));
}

#[test]
fn rules_and_scenarios_are_not_mistaken_for_each_other() {
    assert_eq!(first_error("(steps: [])").message(), "expected rules, found a scenario");
    let errors = RonFile::new("rules.ron", "(effects: {})").scenario().unwrap_err();
    assert_eq!(errors[0].message(), "expected a scenario, found rules");
}

#[test]
fn names_cannot_drive_a_terminal() {
    let text = "(pools: {\"\u{1B}[2J\u{202E}\": (max: \"\u{9B}\")}, \"\u{1B}]0;title\u{7}\": 1)";
    let printed = RonFile::new("\u{1B}[H.ron", text).rules().unwrap_err().to_string();
    assert!(printed.contains(r"\u{1b}]0;title\u{7}"), "{printed}");
    assert!(!printed.contains(['\u{1B}', '\u{9B}', '\u{202E}', '\u{7}']), "{printed}");
}

#[test]
fn only_the_alternate_form_has_colours() {
    let error = first_error("(oops: 1)");
    assert!(format!("{error:#}").starts_with("\u{1B}[1;31merror"));
    assert!(format!("{error}").starts_with("error: unknown field `oops`"));
}

/// All that is said of an effect with these fields.
fn check_effect(fields: &str) -> String {
    check(&format!(r#"(attributes: {{"a": ()}}, effects: {{"e": ({fields}), "f": ()}})"#))
}

#[test]
fn an_effect_that_was_meant_to_tick_and_never_does_is_a_warning() {
    let with = |fields| check_effect(&format!(r#"changes: [(attribute: "a", by: 1)], {fields}"#));
    for (fields, why) in [
        ("duration: 3", "just once without a `period`"),
        ("duration: 3, stacking: (limit: 5)", "just once without a `period`"),
        ("duration: 1, period: 3", "ends before the first period"),
    ] {
        assert!(with(fields).starts_with("warning") && with(fields).contains(why), "{fields}");
    }
    for fields in [
        "duration: 3, period: 3",
        "duration: 1, period: 3, stacking: ()",
        "duration: 3, stacking: (overflow: Refuse)",
        r#"duration: 3, grants: ["stunned"]"#,
        r#"duration: 3, on_expiry: ["f"]"#,
    ] {
        assert_eq!(with(fields), "");
    }
}

#[test]
fn a_share_written_in_percent_is_a_warning() {
    let of = |value| {
        check_effect(&format!(r#"modifiers: [(attribute: "a", op: PercentAdd, value: {value})]"#))
    };
    assert!(of("20").starts_with("warning: this is 2000%"));
    assert!(of("-5").starts_with("warning: this is -500%"));
    assert_eq!([of("4.5"), of(r#""20""#)], ["", ""]);
}

#[test]
fn a_modifier_that_reads_its_own_attribute_is_pointed_to_the_base() {
    let of = |value| {
        check_effect(&format!(r#"modifiers: [(attribute: "a", op: Add, value: "{value}")]"#))
    };
    assert!(of("0.1 * a").contains("only before modifiers, with `base.`"));
    assert_eq!(of("0.1 * base.a"), "");
}

#[test]
fn a_field_that_is_far_from_all_is_not_taken_for_one() {
    let said = check_effect(r#"description: "sharp""#);
    assert!(said.matches("error").count() == 1 && !said.contains("did you mean"), "{said}");
}
