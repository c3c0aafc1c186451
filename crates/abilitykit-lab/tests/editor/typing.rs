//! Completion and hover.

use crate::project;

const STATS: &str = r#"(
    attributes: {
        "wit": (base: 4),
        // What the bar can hold.
        "max_mana": (
            base: "10 * wit",
        ),
    },
    pools: { "mana": (max: "max_mana") },
    tags: ["state.stun"],
    templates: {
        "charm": (takes: ["stat"], effect: (duration: "$stat")),
        "other": (takes: ["size"], effect: (duration: "$size")),
    },
)"#;

/// The text of an effect after choosing `label` at its `|`, both in a whole file and in one that ends there.
#[track_caller]
fn choose(effect: &str, label: &str) -> Option<String> {
    let [open, closed] = ["", ") })"].map(|end| {
        let start = r#"(include: ["stats.ron"], effects: { "力": ("#;
        let text = format!("{start}{effect}{end}");
        let (mut project, file, offset) = project(&[("stats.ron", STATS), ("rules.ron", &text)]);
        let found = project.complete(file, offset)?;
        let mut item = found.items.into_iter().find(|item| item.label == label)?;
        item.text.insert(item.caret, '|');
        let mut text = text.replace('|', "");
        text.replace_range(found.range, &item.text);
        Some(String::from(&text[start.len()..text.len() - end.len()]))
    });
    assert_eq!(open, closed, "{effect}");
    open
}

#[test]
fn fields_variants_and_names_are_completed() {
    for (typed, label, expected) in [
        ("dur|", "duration", "duration: |"),
        ("per|: 1", "period", "period|: 1"),
        ("|", "modifiers", r#"modifiers: [(attribute: "|")]"#),
        ("triggers: [(apply: |)]", "Heard", "triggers: [(apply: Heard|)]"),
        ("triggers: [(apply: |)]", "力", r#"triggers: [(apply: "力"|)]"#),
        ("triggers: [(on: |)]", "Sent", r#"triggers: [(on: Sent("|"))]"#),
        (r#"when: "caller.size * caller.|""#, "size", r#"when: "caller.size * caller.size|""#),
        ("capture: L|", "Live", "capture: Live|"),
        ("tick_on_apply: |", "true", "tick_on_apply: true|"),
        ("stacking: (refresh: |)", "Carry", "stacking: (refresh: Carry(|))"),
        ("stacking: (refresh: C|(1))", "Carry", "stacking: (refresh: Carry|(1))"),
        ("costs: [(pool: |)]", "mana", r#"costs: [(pool: "mana"|)]"#),
        (r#"costs: [(pool: "m|")]"#, "mana", r#"costs: [(pool: "mana|")]"#),
        (r#"on_expiry: ["|"]"#, "力", r#"on_expiry: ["力|"]"#),
        (r#"requires: ["s|"]"#, "state", r#"requires: ["state|"]"#),
        (r#"grants: ["state.|"]"#, "state.stun", r#"grants: ["state.stun|"]"#),
        (
            r#"template: "charm", with: { "|": 1 }"#,
            "stat",
            r#"template: "charm", with: { "stat|": 1 }"#,
        ),
        (r#"period: "2 * w| + 1""#, "wit", r#"period: "2 * wit| + 1""#),
        (r#"period: "cl|""#, "clamp", r#"period: "clamp(|)""#),
        (r#"period: "source.|""#, "max.", r#"period: "source.max.|""#),
        (r#"period: "source.max.|""#, "mana", r#"period: "source.max.mana|""#),
        (r#"period: "this.|""#, "stacks", r#"period: "this.stacks|""#),
    ] {
        assert_eq!(choose(typed, label).as_deref(), Some(expected), "{typed}");
    }
}

#[test]
fn what_does_not_fit_is_not_offered() {
    for (typed, label) in [
        ("period: 1, |", "period"),
        ("|", "steps"),
        (r#"costs: [(pool: "|")]"#, "wit"),
        (r#"period: "source.max.|""#, "wit"),
        (r#"period: "source.|""#, "clamp"),
        (r#"grants: ["sta|"]"#, "sta"),
        (r#"template: "charm", with: { "|": 1 }"#, "size"),
        ("// dur|\n", "duration"),
        ("/* dur| */", "duration"),
    ] {
        assert_eq!(choose(typed, label), None, "{typed}");
    }
}

#[test]
fn sets_measures_and_curves_are_completed_though_no_place_defines_them() {
    let labels = |text: &str| {
        let files = [("a.ron", text), ("stats.ron", STATS), ("g.csv", "rank,Max Life\n1,2\n3,4")];
        let (mut project, file, offset) = project(&files);
        let items = project.complete(file, offset).expect(text).items;
        items.into_iter().map(|item| item.label).collect::<Vec<_>>()
    };
    let sets = labels(r#"(actors: { "a": (priorities: [(on: "|"#);
    assert_eq!(sets, ["all", "allies", "enemies"]);
    let measures = labels(r#"(rules: (include: ["stats.ron"]), limits: [(measure: "|"#);
    assert_eq!(measures[..3], ["drained.mana", "draws", "restored.mana"]);
    let words = labels(r#"(tables: { "g": (file: "g.csv") }, attributes: { "a": (base: "g.|") })"#);
    let curves: Vec<_> = words.iter().filter(|word| word.starts_with('g')).collect();
    assert_eq!(curves, ["g.max_life"]);
}

#[test]
fn paths_arguments_and_the_start_of_a_file_are_completed() {
    let labels = |text: &str| {
        let files = [("a/b.ron", text), ("a/c.ron", "()"), ("d.ron", "()"), ("a/e.csv", "")];
        let (mut project, file, offset) = project(&files);
        let items = project.complete(file, offset).expect(text).items;
        items.into_iter().map(|item| item.label).collect::<Vec<_>>()
    };
    assert_eq!(labels(r#"(include: ["|"])"#), ["c.ron", "../d.ron"]);
    assert_eq!(labels(r#"(tables: { "t": (file: "|") })"#), ["e.csv"]);
    assert_eq!(
        labels(r#"(templates: { "t": (takes: ["x"], effect: (period: "2 * $|")) })"#),
        ["x"]
    );
    assert!(["attributes", "steps"].iter().all(|field| labels("(|)").contains(&field.to_string())));
}

#[test]
fn hover_explains_each_sort_of_word() {
    let hover = |effect: &str| {
        let text = format!(r#"(include: ["stats.ron"], effects: {{ "e": ({effect}) }})"#);
        let (mut project, file, offset) = project(&[("stats.ron", STATS), ("rules.ron", &text)]);
        let found = project.hover(file, offset)?;
        Some(format!("{}: {} / {}", &text.replace('|', "")[found.range], found.code, found.doc))
    };
    for (effect, expected) in [
        (
            r#"duration: "source.max_m|ana""#,
            "max_mana: // What the bar can hold.\n\"max_mana\": (\n    base: \"10 * wit\",\n)\n\n\
             max_mana = 40 / An attribute. The value is a new actor's.",
        ),
        ("per|iod: 1", "period: period / The seconds between its ticks."),
        ("stacking: (refresh: Ca|rry(1))", "Carry: Carry(0.3) / The new duration plus"),
        (r#"period: "m|ax(1, max.mana)""#, "max: max(a, b) / The greatest"),
        (r#"period: "max(1, m|ax.mana)""#, "max:  / A pool's max."),
    ] {
        let found = hover(effect).unwrap();
        assert!(found.starts_with(expected), "{found}");
    }
    assert_eq!(hover("period: 1 /* per|iod */"), None);
}
