//! RON's own grammar, with the `ron` crate as the judge of what it means.

use std::collections::BTreeMap;

use gameplay_effects::Rules;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

use crate::{errors, first_error, value};

#[derive(Debug, Deserialize, Serialize)]
struct File {
    attributes: BTreeMap<String, Attribute>,
}

#[derive(Debug, Deserialize, Serialize)]
struct Attribute {
    base: Option<f64>,
    min: Option<f64>,
}

fn agrees_with_ron(text: &str) {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let theirs: File = options.from_str(text).expect(text);
    let ours = Rules::from_ron(text).unwrap();
    assert!(!theirs.attributes.is_empty());
    for (name, attribute) in theirs.attributes {
        assert_eq!(value(&ours, &name), attribute.base.unwrap(), "{text}");
    }
}

#[test]
fn numbers_mean_what_they_mean_to_ron() {
    for number in
        ["1", "+1", "-1", "1.", ".5", "-.5", "1e3", "1E-3", "2.5e+2", "1_000.5", "0.1", "Some(7)"]
    {
        agrees_with_ron(&format!(r#"(attributes: {{"a": (base: {number})}})"#));
    }
    for (number, expected) in
        [("0x1F", 31.0), ("-0b101", -5.0), ("0o17", 15.0), ("2u8", 2.0), ("1.5f32", 1.5)]
    {
        let rules = Rules::from_ron(&format!(r#"(attributes: {{"a": (base: {number})}})"#));
        assert_eq!(value(&rules.unwrap(), "a"), expected);
    }
}

#[test]
fn strings_and_comments_mean_what_they_mean_to_ron() {
    for name in [r#""a\u{529B}\x41""#, r#"r"ab""#, r###"r##"ab"##"###, r#"/* /* ) */ */ "a" // ""#]
    {
        agrees_with_ron(&format!("(r#attributes: {{{name}\n: (base: 1,),}},) // end"));
    }
}

#[test]
fn what_ron_writes_loads() {
    let attributes = [("a", 0.1 + 0.2), ("力量", -1e-7), ("c", 1e300)];
    let attributes =
        attributes.map(|(name, base)| (name.into(), Attribute { base: Some(base), min: None }));
    let file = File { attributes: attributes.into() };
    agrees_with_ron(&ron::to_string(&file).unwrap());
    let pretty = PrettyConfig::default().extensions(Extensions::IMPLICIT_SOME);
    agrees_with_ron(&ron::ser::to_string_pretty(&file, pretty).unwrap());
}

#[test]
fn a_broken_structure_gives_one_error_at_its_place() {
    for (text, cause, column) in [
        ("", "the file is empty", 1),
        ("(attributes: {)", "expected `}`, found `)`", 15),
        ("(attributes: {\"a\": ()}\n\n", "expected `)`, found the end of the file", 23),
        ("(attributes: {\"a: ()})", "this quote is never closed", 15),
        ("(/* )", "this comment is never closed", 2),
        ("() ()", "expected the end of the file, found `(`", 4),
        ("(version: )", "expected a value, found `)`", 11),
        ("(include: [] attributes: {})", "a comma is missing", 13),
        ("(include: \"a.ron\")", "expected a list, found text in quotes", 11),
        ("(attributes: [])", "expected names and values in `{...}`, found `[...]`", 14),
        ("(attributes: {\"a\": 10})", "expected an attribute, found a number", 20),
        ("(pools: {}, pools: {})", "the field `pools` is given twice", 13),
    ] {
        let found: Vec<_> =
            errors(text).iter().map(|e| (e.message().to_owned(), e.column())).collect();
        assert_eq!(found, [(cause.into(), Some(column))], "{text}");
    }
}

#[test]
fn a_newer_file_is_refused_as_newer_and_for_nothing_else() {
    let [error] = &errors("(spells: {}, version: 2)")[..] else { panic!() };
    assert!(error.message().contains("version 2, which is newer"), "{error}");
    assert!(first_error("(version: 0)").message().contains("whole number from 1"));
}

#[test]
fn no_cut_of_a_file_panics_or_loads() {
    let text = include_str!("scenarios/diamond.ron").trim_end();
    for cut in 0..text.len() {
        let report = gameplay_effects::RonFile::new("cut.ron", &text.as_bytes()[..cut]).check();
        assert!(report.diagnostics()[0].to_string().contains("cut.ron:"));
    }
}

#[test]
fn rust_and_misplaced_ron_are_named() {
    let modifier = |op| {
        format!(
            r#"(attributes: {{"a": ()}}, effects: {{"e": (modifiers: [(attribute: "a", op: {op}, value: 1)])}})"#
        )
    };
    for (text, cause, help) in [
        (modifier("Op::Add"), "`Op::Add` is a Rust path", "write only `Add`"),
        (modifier("#![ Add"), "`#![` belongs only at the top", "move it"),
        ("#![enable(implicit_some)\n(tags: [])".into(), "`#![` is never closed", "#![enable("),
        (
            r#"(effects: {"e": Effect { duration: 3 }})"#.into(),
            "`Effect` with braces",
            "in parentheses, with no name before them",
        ),
        (
            r#"(groups: {"g": Capped { min: 0 }})"#.into(),
            "found `{...}`",
            "its fields in parentheses: ",
        ),
        (r#"(effects: {"e": ((duration: 3))})"#.into(), "found `(...)`", "drop one pair"),
    ] {
        let [error] = &errors(&text)[..] else { panic!("{text}") };
        assert!(error.message().contains(cause) && error.help().unwrap().contains(help), "{error}");
    }
}

#[test]
fn curly_quotes_in_valid_text_cause_no_error_beside_another() {
    for fault in ["duration: 20%", "duration: ]"] {
        assert_eq!(errors(&format!(r#"(effects: {{"Klinge („Frost“)": ({fault})}})"#)).len(), 1);
    }
}

#[test]
fn a_comment_with_a_line_separator_in_it_is_still_a_comment() {
    agrees_with_ron("(attributes: { // pasted\u{2028}from a chat\n\"a\": (base: 1) })");
}

#[test]
fn whole_numbers_need_no_spaces_between_them() {
    let said = |weights| crate::check(&format!(r#"(effects: {{"e": (cooldown: {weights})}})"#));
    assert_eq!(["[13,10,7,4]", "[1,0]", "[0,0]"].map(said), ["", "", ""]);
    assert!(said("[1,5]").starts_with("warning: this is read as two numbers"));
    assert!(said("[1,000]").starts_with("error: `1,000` has a comma inside a number"));
}
