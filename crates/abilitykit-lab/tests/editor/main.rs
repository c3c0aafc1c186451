//! What an editor gets from a project. In these files, `|` marks the cursor.

mod format;
mod names;
mod typing;

use abilitykit_lab::editor::Project;

/// The project of these files, and the file and offset of the `|`, if there is one.
fn project<'a>(files: &[(&'a str, &str)]) -> (Project, &'a str, usize) {
    let (mut project, mut cursor) = (Project::new(), ("", 0));
    for &(name, text) in files {
        project.set(name, text.replace('|', ""));
        cursor = text.find('|').map_or(cursor, |offset| (name, offset));
    }
    (project, cursor.0, cursor.1)
}

fn messages(project: &mut Project, file: &str) -> Vec<String> {
    project.diagnostics(file).iter().map(|found| found.message().into()).collect()
}

const GEAR: &str = r#"(attributes: { "edge": (base: "2 * might") })"#;
const RULES: &str =
    r#"(include: ["gear/sword.ron"], attributes: { "might": (base: 7), "luck": () })"#;

#[test]
fn an_included_file_is_checked_as_a_part_of_its_root() {
    let (mut project, ..) = project(&[("gear/sword.ron", GEAR), ("rules.ron", RULES)]);
    assert!(project.diagnostics_so_far("gear/sword.ron").is_empty());
    assert_eq!(
        Vec::from_iter(project.related(["gear/sword.ron"])),
        ["gear/sword.ron", "rules.ron"]
    );

    let unknown = ["unknown attribute or pool `might`"];
    for root in [RULES.replace("\"might\"", "\"brawn\""), "()".into()] {
        project.set("rules.ron", root);
        assert_eq!(messages(&mut project, "gear/sword.ron"), unknown);
        project.set("rules.ron", RULES);
        assert!(project.diagnostics_so_far("gear/sword.ron").is_empty());
    }
    project.remove("gear/sword.ron");
    assert_eq!(
        messages(&mut project, "rules.ron"),
        ["cannot include `gear/sword.ron`: there is no such file"]
    );
    project.set("gear/sword.ron", GEAR);
    assert!(project.diagnostics("rules.ron").is_empty());
}

#[test]
fn an_answer_loads_one_root_and_a_fault_is_told_once() {
    let test = r#"(rules: (include: ["rules.ron"]))"#;
    let files = [("a.ron", test), ("b.ron", test), ("c.ron", test), ("rules.ron", "()")];
    let (mut project, ..) = project(&files);
    while project.step() {}
    assert!(!project.set("rules.ron", "()") && !project.step());

    project.set("rules.ron", GEAR);
    assert_eq!(project.diagnostics_so_far("rules.ron").len(), 1);
    assert_eq!([(); 3].map(|()| project.step()), [true, true, false]);
    assert_eq!(project.diagnostics("rules.ron").len(), 1);
}

#[test]
fn any_web_of_includes_settles_as_a_new_project_would() {
    let names = ["a.ron", "b.ron", "c.ron", "d.ron"];
    let mut random = fastrand::Rng::with_seed(1);
    let (mut kept, mut texts) = (Project::new(), [const { String::new() }; 4]);
    for round in 0..200 {
        let index = if round < 4 { round } else { random.usize(..4) };
        let includes: Vec<_> = names.iter().filter(|_| random.u8(..4) == 0).collect();
        let rules =
            format!("(include: {includes:?}, attributes: {{ \"s{index}\": (base: \"s0\") }})");
        texts[index] = if random.u8(..4) == 0 { format!("(rules: {rules})") } else { rules };
        kept.set(names[index], &*texts[index]);
        kept.hover(names[random.usize(..4)], 5);
        if round >= 4 && random.bool() {
            let files: Vec<_> = names.into_iter().zip(texts.iter().map(String::as_str)).collect();
            let (mut new, ..) = project(&files);
            // Which member of a cycle counts as its root is arbitrary, but not whether all is well.
            let is_clean =
                |project: &mut Project| names.iter().all(|n| project.diagnostics(n).is_empty());
            assert_eq!(is_clean(&mut kept), is_clean(&mut new), "{texts:#?}");
        }
    }
}

#[test]
fn a_fix_mends_its_fault() {
    for (wrong, right) in [
        (r#"(atributes: {})"#, r#"(attributes: {})"#),
        (r#"(groups: { "g": Hihgest })"#, r#"(groups: { "g": Highest })"#),
        (
            r#"(attributes: { "力量": (), "b": (base: "2*力量x") })"#,
            r#"(attributes: { "力量": (), "b": (base: "2*力量") })"#,
        ),
        (
            r#"(effects: { "burn": (duration: 1, on_expiry: ["brun"]) })"#,
            r#"(effects: { "burn": (duration: 1, on_expiry: ["burn"]) })"#,
        ),
    ] {
        let (mut project, ..) = project(&[("rules.ron", wrong)]);
        let errors = project.diagnostics("rules.ron");
        let (fix, mut text) = (project.fix(&errors[0]).expect(wrong), String::from(wrong));
        text.replace_range(fix.range, &fix.text);
        assert_eq!(text, right);
    }
}

#[test]
fn a_fix_in_a_formula_keeps_the_prefix() {
    let rules = |formula: &str| {
        format!(
            r#"(attributes: {{ "élan": () }}, pools: {{ "mana": (max: 1) }},
                effects: {{ "burn": (cooldown: 1, when: "2 * {formula} + 1") }})"#
        )
    };
    for (wrong, right) in [
        ("source.élann", "source.élan"),
        ("source.base.e\u{301}lann", "source.base.élan"),
        ("max.manna", "max.mana"),
        ("source.max.manna", "source.max.mana"),
    ] {
        let mut text = rules(wrong);
        let (mut project, ..) = project(&[("rules.ron", &text)]);
        let errors = project.diagnostics("rules.ron");
        let fix = project.fix(&errors[0]).expect(wrong);
        text.replace_range(fix.range, &fix.text);
        assert_eq!(text, rules(right));
    }
}

#[test]
fn a_name_that_a_template_puts_together_has_no_fix() {
    let text = r#"(attributes: { "might": () },
        templates: { "t": (takes: ["stat"], effect: (when: "source.$stat")) },
        effects: { "e": (template: "t", with: { "stat": "migth" }) })"#;
    let (mut project, ..) = project(&[("rules.ron", text)]);
    let errors = project.diagnostics("rules.ron");
    assert!(errors[0].to_string().contains("did you mean `might`?"), "{}", errors[0]);
    assert_eq!(project.fix(&errors[0]), None);
}

#[test]
fn no_place_in_any_cut_of_a_file_breaks_an_answer() {
    let whole = "\u{FEFF}(attributes: { \"e\u{301}\": (base: \"1 + \\\r\n max.\\u{529B}\") }, // ü\r\
                 templates: { r#\"t\"#: (effect: (tags: [“${a”])) }, /* */ version: b'\\x01')";
    for cut in (0..=whole.len()).filter(|&cut| whole.is_char_boundary(cut)) {
        let text = &whole[..cut];
        let (mut project, ..) = project(&[("a.ron", text)]);
        for offset in 0..=cut + 1 {
            let completed = project.complete("a.ron", offset).map(|found| found.range);
            let hovered = project.hover("a.ron", offset).map(|found| found.range);
            let renamed = project.rename("a.ron", offset, "x").into_iter().flatten();
            for range in renamed.map(|edit| edit.range).chain(completed).chain(hovered) {
                assert!(text.get(range.clone()).is_some(), "{range:?} in {text:?}");
            }
        }
        let _ = abilitykit_lab::editor::format("a.ron", text);
    }
}
