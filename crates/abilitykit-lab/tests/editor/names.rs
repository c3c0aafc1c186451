//! Definitions, references, symbols and renaming.

use abilitykit_lab::editor::{Place, RenameError};

use crate::project;

/// The files after renaming the name at the `|`.
fn renamed(files: &[(&str, &str)], new: &str) -> Result<Vec<String>, RenameError> {
    let (mut project, file, offset) = project(files);
    let edits = project.rename(file, offset, new)?;
    let texts = files.iter().map(|&(name, text)| {
        let mut text = text.replace('|', "");
        for edit in edits.iter().rev().filter(|edit| edit.file == name) {
            text.replace_range(edit.range.clone(), &edit.text);
        }
        text
    });
    Ok(texts.collect())
}

/// Checks that a rename changes each `@` and nothing else.
#[track_caller]
fn check(files: &[(&str, &str)], old: &str) {
    let with =
        |name: &str| files.iter().map(|(_, text)| text.replace('@', name)).collect::<Vec<_>>();
    let before = with(old);
    let before: Vec<_> = files.iter().zip(&before).map(|(file, text)| (file.0, &**text)).collect();
    let after: Vec<_> = with("новое").iter().map(|text| text.replace('|', "")).collect();
    assert_eq!(renamed(&before, "новое"), Ok(after));
}

#[test]
fn a_pool_is_renamed_in_a_measure() {
    let text = r#"(
        rules: (pools: { "|@": (max: 1) }),
        actors: { "a": () },
        limits: [(actor: "a", measure: "drained.@", max: 1), (measure: "seconds", max: 1)],
    )"#;
    check(&[("a.ron", text)], "seconds");
}

#[test]
fn a_name_is_renamed_in_every_file_that_shares_it() {
    let test = r#"(rules: (include: ["rules.ron"]), actors: { "a": (base: { "@": 2 }) })"#;
    let rules = r#"(
        attributes: { "@": (), "witness": (base: "2 * |@") }, // wit
        tags: ["wit"],
        templates: { "t": (takes: ["stat"], effect: (modifiers: [(attribute: "$stat", op: Add, value: 1)])) },
        tables: { "items": (file: "items.csv", rows: Effects("t")) },
    )"#;
    let unrelated = r#"(attributes: { "wit": () })"#;
    let table = "name;stat\r\nring;@\r\n";
    check(
        &[
            ("rules.ron", rules),
            ("a.ron", test),
            ("b.ron", test),
            ("items.csv", table),
            ("other.ron", unrelated),
        ],
        "wit",
    );
}

#[test]
fn each_scenario_has_its_own_actors() {
    let test = |name| format!(r#"(actors: {{ "{name}": () }}, steps: [Despawn("{name}")])"#);
    check(&[("a.ron", &test("@").replacen('@', "|@", 1)), ("b.ron", &test("hero"))], "hero");
}

#[test]
fn tags_below_a_tag_follow_it() {
    let rules = r#"(effects: {
        "state": (duration: 1, grants: ["@.stun", "stately"]),
        "b": (duration: 1, requires: ["|@"], blocked_by: ["@.stun"]),
    })"#;
    check(&[("rules.ron", rules)], "state");
}

#[test]
fn an_effect_and_a_tag_go_together_where_a_place_means_both() {
    let rules = r#"(effects: {
        "|@": (duration: 1),
        "b": (duration: 1, tags: ["@"], when: "stacks.@ < 3"),
    })"#;
    check(&[("rules.ron", rules)], "burn");
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let rules = r#"(attributes: { "|wit": (), "luck": (base: "wit") })"#;
    let refusal = |rules, new| renamed(&[("rules.ron", rules)], new).unwrap_err();
    assert_eq!(refusal(rules, "luck").to_string(), "there is already the attribute `luck`");
    assert_eq!(refusal(rules, "a\"b"), RenameError::Unwritable);
    assert_eq!(refusal("(attri|butes: {})", "a"), RenameError::NoName);
    for new in ["two words", "level", "2", "a.b", "luck+luck"] {
        assert!(matches!(refusal(rules, new), RenameError::Breaks(_)), "{new}");
    }
    let assembled = r#"(
        attributes: { "|fire_guard": () },
        templates: { "t": (takes: ["x"], effect: (modifiers: [(attribute: "${x}_guard", op: Add, value: 1)])) },
        effects: { "e": (template: "t", with: { "x": "fire" }) },
    )"#;
    assert!(refusal(assembled, "ward").to_string().contains("`fire_guard`"));
}

#[test]
fn definitions_references_and_symbols_cross_files() {
    let rules = r#"(attributes: { "wit": () }, effects: { "e": (duration: "wit", tags: ["t"]) })"#;
    let test = r#"(rules: (include: ["rules.ron"]), actors: { "a": (base: { "w|it": 2 }) })"#;
    let (mut project, file, offset) = project(&[("rules.ron", rules), ("test.ron", test)]);
    let shown = |places: Vec<Place>| -> Vec<_> {
        places.iter().map(|place| format!("{} {:?}", place.file, place.range)).collect()
    };
    assert_eq!(shown(project.definitions(file, offset)), ["rules.ron 16..19"]);
    assert_eq!(
        shown(project.references(file, offset)),
        ["rules.ron 16..19", "rules.ron 56..59", "test.ron 59..62"]
    );
    let symbols = project.symbols("rules.ron").into_iter();
    assert_eq!(
        symbols.map(|symbol| (symbol.kind, &rules[symbol.extent])).collect::<Vec<_>>(),
        [("attribute", r#""wit": ()"#), ("effect", r#""e": (duration: "wit", tags: ["t"])"#)]
    );
}
