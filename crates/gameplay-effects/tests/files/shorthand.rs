//! Values by level, named formulas and templates.

use std::time::Duration;

use gameplay_effects::*;
use insta::assert_snapshot;

use crate::{after, check, errors, first_error, value};

#[test]
fn a_list_gives_a_value_for_each_level() {
    let rules = Rules::from_ron(
        r#"(attributes: { "power": (), "wit": (base: 4) }, effects: { "rank": (
            duration: [13,10,7,4],
            modifiers: [(attribute: "power", op: Add, value: [5, "2 * wit", -1], pipeline: [Scale([1, 10])])],
        ) })"#,
    )
    .unwrap();
    for (level, power, seconds) in
        [(0.0, 5.0, 13), (1.9, 5.0, 13), (2.0, 80.0, 10), (3.0, -10.0, 7), (99.0, -10.0, 4)]
    {
        let (mut effects, mut actors) = (Effects::new(&rules), [Actor::new(&rules)]);
        effects.apply(&mut actors, Application::new("rank", 0).level(level)).unwrap();
        let left = effects.active(0).next().unwrap().left;
        assert_eq!((actors[0]["power"], left), (power, Some(Duration::from_secs(seconds))));
    }
}

#[test]
fn a_fault_in_a_list_is_shown_at_its_item() {
    assert_snapshot!(check(
        r#"(
    attributes: { "wit": (base: [1, 2]) },
    effects: {
        "a": (cooldown: [13, "10 - witt", 7]),
        "b": (cooldown: [], duration: [1, [2]]),
        "c": (cooldown: [1, "2), (3"]),
    },
)"#
    ));
}

#[test]
fn a_named_formula_is_read_where_it_is_used() {
    let root = r#"(
        include: ["stats.ron"],
        formulas: { "cap": 3, "bonus": "wit + level", "twice": "2 * bonus", "loss": -2, "by_rank": [1, 5] },
        effects: { "focus": (
            stacking: (limit: "cap - 1"),
            modifiers: [(attribute: "power", op: Add, value: "twice * cap - loss + by_rank")],
        ) },
    )"#;
    let stats =
        r#"(attributes: { "wit": (base: "cap"), "power": (), "cap2": (base: "max(cap, 1e1)") })"#;
    let file = RonFile::new("rules.ron", root).with_includes(|_| Ok::<_, String>(stats));
    let rules = file.rules().unwrap();
    assert_eq!(value(&rules, "cap2"), 10.0);
    assert_eq!(after(&rules, &["focus"; 3], "power"), 2.0 * (2.0 * 4.0 * 3.0 + 2.0 + 1.0));
}

#[test]
fn a_fault_in_a_named_formula_is_shown_there_and_at_its_use() {
    assert_snapshot!(check(
        r#"(
    formulas: {
        "guard": "armor / (armour + 100)",
        "ping": "pong", "pong": "1 + ping",
        "half": "1) + (2",
        "armor": 1, "two words": 2, "never": 0,
    },
    attributes: { "armor": (), "taken": (base: "1 - guard"), "also": (base: "guard + half + gaurd") },
    effects: { "dash": (duration: "never", cooldown: "source.guard") },
)"#
    ));
}

#[test]
fn formulas_that_double_each_other_are_refused_quickly() {
    let doubles: String = (0..60).map(|n| format!(r#""f{n}": "f{0} + f{0}","#, n + 1)).collect();
    let error = first_error(&format!(r#"(formulas: {{ {doubles} "f60": 1 }})"#));
    assert!(error.message().contains("over 8192 bytes"), "{error}");
}

const ITEMS: &str = r#"
    attributes: { "wit": (base: 10), "power": (base: 100) },
    templates: {
        "charm": (
            takes: ["stat", "amount"],
            defaults: { "op": Add, "school": "plain", "lasts": None },
            effect: (
                tags: ["item.$school", "${school}_charm"],
                duration: "$lasts",
                modifiers: [(attribute: "$stat", op: "$op", value: "2 * $amount + base.$stat / 10")],
            ),
        ),
    },"#;

#[test]
fn a_template_takes_any_value_as_an_argument() {
    let rules = Rules::from_ron(&format!(
        r#"({ITEMS} effects: {{
            "ring": (template: "charm", with: {{ "stat": "power", "amount": 5 }}),
            "wand": (template: "charm", with: {{ "stat": "power", "amount": "wit - 9", "op": Mul, "school": "fire", "lasts": 3 }}),
            "tome": (template: "charm", with: {{ "stat": "wit", "amount": [-1, 7] }}),
            "crown": (
                template: "charm", with: {{ "stat": "power", "amount": 0, "lasts": 3 }},
                duration: 8, modifiers: [(attribute: "power", op: Add, value: 1)],
            ),
        }})"#
    ))
    .unwrap();
    assert_eq!(after(&rules, &["ring"], "power"), 120.0);
    assert_eq!(after(&rules, &["wand"], "power"), 1200.0);
    assert_eq!(after(&rules, &["tome"], "wit"), 9.0);
    assert_eq!(after(&rules, &["crown"], "power"), 111.0);
    for tag in ["item.fire", "fire_charm"] {
        assert!(rules.effects_tagged(tag).unwrap().eq([rules.effect("wand").unwrap()]));
    }
    let (mut effects, mut actors) = (Effects::new(&rules), [Actor::new(&rules)]);
    for effect in ["ring", "wand", "crown"] {
        effects.apply(&mut actors, Application::new(effect, 0)).unwrap();
    }
    let left = effects.active(0).map(|active| active.left.map(|left| left.as_secs()));
    assert!(left.eq([None, Some(3), Some(8)]));
}

#[test]
fn an_error_points_at_both_the_template_and_its_use() {
    assert_snapshot!(check(&format!(
        r#"({ITEMS}
    effects: {{
        "ring": (template: "charm", with: {{ "stat": "power", "amount": "3 * witt" }}),
        "wand": (template: "charm", with: {{ "stat": "wit", "amount": 1, "op": 2, "lasts": 0 }}),
        "tome": (template: "charm", with: {{ "stat": "wit", "amuont": 1 }}),
        "cape": (template: "charm", with: {{ "stat": "wit" }}),
        "belt": (template: "chram"),
        "boot": (with: {{}}),
    }},
)"#
    )));
}

#[test]
fn a_fault_in_a_template_is_reported_once() {
    let uses: String = (0..200).map(|n| format!(r#""e{n}": (template: "t"),"#)).collect();
    for body in [r#"duration: "$nothing""#, r#"duration: "nothing""#, "duraton: 1", "capture: 1"] {
        let text = format!(r#"(templates: {{ "t": (effect: ({body})) }}, effects: {{ {uses} }})"#);
        assert_eq!(errors(&text).len(), 1, "{body}");
    }
    let unused = check(r#"(templates: { "t": (effect: ()) })"#);
    assert!(unused.starts_with("warning: no effect uses the template `t`"));
}

#[test]
fn a_dollar_outside_a_template_is_only_text() {
    Rules::from_ron(r#"(effects: { "$5 note": (tags: ["$cash"]) })"#)
        .unwrap()
        .effect("$5 note")
        .unwrap();
}
