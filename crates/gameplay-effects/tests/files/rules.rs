//! Every field of a rules file reaches the rules.

use gameplay_effects::RonFile;
use modifiers_strategy::StrategyRegistry;

use crate::{errors, first_error};

/// Runs `steps` on `hero` and `orc`, with an attribute `a` of 100, a pool `hp` of 100, and `rules`.
#[track_caller]
fn holds(rules: &str, steps: &str) {
    let text = format!(
        r#"(
            rules: (attributes: {{"a": (base: 100)}}, pools: {{"hp": (max: 100)}}, {rules}),
            actors: {{"hero": (), "orc": (base: {{"a": 10}})}},
            steps: [{}],
        )"#,
        steps.split(';').map(step).collect::<String>(),
    );
    assert!(RonFile::new("test.ron", &text).scenario().unwrap().run().unwrap() > 0);
}

/// Spells out `+effect`, `+effect, more: fields`, `stat = value` and a bare number of seconds.
fn step(short: &str) -> String {
    let short = short.trim();
    if let Some(applied) = short.strip_prefix('+') {
        let (effect, more) = applied.split_once(',').unwrap_or((applied, ""));
        format!("Apply(effect: {effect:?}, target: \"hero\", {more}),\n")
    } else if let Some((stat, value)) = short.split_once(" = ") {
        format!("Expect(target: \"hero\", attribute: {stat:?}, value: {value}),\n")
    } else {
        format!("Advance({short}),\n")
    }
}

/// The effect `e`, which lasts ten seconds and adds 10 to `a` as `more` says.
fn adding(more: &str) -> String {
    let modifier = format!(r#"(attribute: "a", op: Add, value: 10, {more})"#);
    format!(r#"effects: {{"e": (duration: 10, modifiers: [{modifier}]), "mark": (grants: ["t"])}}"#)
}

#[test]
fn flags_and_enums() {
    holds(
        r#"flags: {"low": (base: "hp < 50"), "on": (base: true), "off": ()},
        enums: {"gait": (values: ["walk", "run", "fly"], base: "run")},
        effects: {"e": (changes: [(attribute: "hp", by: -60)], modifiers: [
            (attribute: "on", op: Override, value: false),
            (attribute: "gait", op: Override, value: "fly", priority: 1),
            (attribute: "gait", op: Override, value: "walk"),
        ])}"#,
        r#"low = false; on = true; off = false; gait = "run"; +e; low = true; on = false; gait = "fly""#,
    );
}

#[test]
fn groups() {
    for (rule, value) in [
        ("Highest", 110),
        ("Lowest", 104),
        ("Capped(max: 12)", 112),
        ("Capped(min: 20)", 120),
        ("Ranked([1, 0.25])", 111),
    ] {
        let effect = r#"(modifiers: [(attribute: "a", op: Add, value: "level", group: "g")])"#;
        let rules = format!(r#"groups: {{"g": {rule}}}, effects: {{"e": {effect}}}"#);
        holds(&rules, &format!("+e, level: 4; +e, level: 10; a = {value}"));
    }
}

#[test]
fn curves_and_pipelines() {
    holds(&adding("curve: [(1, 1), (5,3)]"), "+e, level: 3; a = 120");
    let stages = r#"[Add(2), Scale("caller.x"), Curve(of: "source.a", points: [(0, 0), (20, 1)]), Decay(end: 2)]"#;
    holds(
        &adding(&format!("pipeline: {stages}")),
        r#"+e, source: "orc", caller: {"x": 3}; a = 118; 5; a = 110"#,
    );
    let change = r#"(attribute: "hp", by: -1, curve: [(1, 4)], pipeline: [Scale(2)], decay: ())"#;
    holds(
        &format!(r#"effects: {{"e": (duration: 4, period: 1, changes: [{change}])}}"#),
        "+e; 1; hp = 94",
    );
}

#[test]
fn decay_shapes() {
    for (shape, value) in [
        ("Linear", 108.0),
        ("Exponential", 106.7032),
        ("Logarithmic", 107.3697),
        ("EaseIn", 109.6),
        ("EaseOut", 106.4),
        ("EaseInOut", 109.2),
        ("Samples([1, 0.5, 0])", 108.0),
    ] {
        holds(&adding(&format!("decay: (shape: {shape})")), &format!("+e; 2; a = {value}"));
    }
    let stepped = adding("decay: ()").replace("duration: 10", "duration: 10, decay_step: 5");
    holds(&stepped, "+e; 4; a = 110; 1; a = 105");
}

#[test]
fn conditions_of_modifiers() {
    holds(&adding(r#"requires: ["t"]"#), "+e; a = 100; +mark; a = 110");
    holds(&adding(r#"blocked_by: ["t"]"#), "+e; a = 110; +mark; a = 100");
    holds(&adding(r#"source_requires: ["t"]"#), "+e; +mark; a = 100; +e; a = 110");
    holds(&adding(r#"source_blocked_by: ["t"]"#), "+e; +mark; +e; a = 110");
    holds(&adding(r#"for_tags: ["t"]"#), r#"+e; a = 100; a = 110, for_tags: ["t"]"#);
}

#[test]
fn conditions_costs_and_cooldowns_of_effects() {
    for (fields, steps) in [
        (r#"requires: ["t"]"#, r#"+e; +mark; +e, source: "orc"; a = 101"#),
        (r#"blocked_by: ["t"]"#, r#"+e; +mark; +e, source: "orc"; a = 101"#),
        (r#"source_requires: ["t"]"#, r#"+mark; +e, source: "orc"; a = 100; +e; a = 101"#),
        (r#"source_blocked_by: ["t"]"#, r#"+mark; +e; a = 100; +e, source: "orc"; a = 101"#),
        (r#"costs: [(pool: "hp", amount: 60)]"#, "+e; +e; a = 101; hp = 40"),
        ("cooldown: 2", "+e; +e; a = 101; 2; +e; a = 102"),
        (r#"shared_cooldowns: [(name: "all", duration: 2)]"#, "+e; +e; a = 101; 2; +e; a = 102"),
        ("period: 1, tick_on_apply: true", "+e; a = 101"),
        ("period: 1, stacking: (reset_period: true)", "+e; 0.5; +e; 0.5; a = 100; 0.5; a = 101"),
    ] {
        let effect = format!(r#"(changes: [(attribute: "a", by: 1)], {fields})"#);
        holds(&format!(r#"effects: {{"e": {effect}, "mark": (grants: ["t"])}}"#), steps);
    }
}

#[test]
fn stacking_and_triggers() {
    for (fields, steps) in [
        ("stacking: (refresh: Reset)", "+e; 1; +e; 1.5; a = 101; 0.5; a = 100"),
        ("stacking: (refresh: Keep)", "+e; 1; +e; 1; a = 100"),
        ("stacking: (refresh: Extend)", "+e; 1; +e; 2.5; a = 101"),
        ("stacking: (overflow: Refuse)", "+e; 1; +e; a = 101; 1; a = 100"),
        (r#"stacking: (overflow: Consume), on_overflow: ["hit"]"#, "+e; +e; a = 100; hp = 90"),
        (r#"on_expiry: ["hit"]"#, "+e; hp = 100; 2; hp = 90"),
    ] {
        let effect =
            format!(r#"(duration: 2, modifiers: [(attribute: "a", op: Add, value: 1)], {fields})"#);
        holds(
            &format!(
                r#"effects: {{"e": {effect}, "hit": (changes: [(attribute: "hp", by: -10)])}}"#
            ),
            steps,
        );
    }
}

#[test]
fn strategies_are_checked_against_the_registry() {
    let text = r#"(effects: {"e": (strategies: [(strategy: "tag.add", key: "unseen")])})"#;
    RonFile::new("rules.ron", text).rules().unwrap();
    let refused =
        RonFile::new("rules.ron", text).with_strategies(StrategyRegistry::empty()).rules();
    assert!(refused.unwrap_err()[0].message().contains("tag.add"));
    let huge = text.replace(r#""unseen""#, r#""k", value: 9223372036854775808"#);
    assert!(first_error(&huge).message().contains("does not fit in 64 bits"));
}

#[test]
fn a_fault_deep_in_an_effect_gives_one_error_at_its_own_place() {
    for (fields, culprit) in [
        (r#"pipeline: [Add(1), Scale("2 * oops")]"#, "oops"),
        (r#"pipeline: [Curve(of: "oops", points: [(1, 1)])]"#, "oops"),
        ("pipeline: [Curve(of: 1, points: [(2, 1), (1, 1)])]", "[(2, 1)"),
        ("curve: [(1, 1, 1)]", "(1, 1, 1)"),
        ("decay: (shape: Samples([7]))", "[7]"),
        ("decay: Linear", "Linear"),
        ("channel: 40000", "40000"),
        ("priority: 1.5", "1.5"),
        (r#"requires: ["t", "x..y"]"#, r#""x..y""#),
    ] {
        let text = format!(r#"(attributes: {{"a": ()}}, {})"#, adding(fields));
        let columns: Vec<_> = errors(&text).iter().map(|error| error.column()).collect();
        assert_eq!(columns, [text.find(culprit).map(|at| at + 1)], "{:#?}", errors(&text));
    }
}
