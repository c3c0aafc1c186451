//! The timeline of `abilitykit sim`.

use insta::assert_snapshot;
use serde_json::Value;

use crate::{AMBUSH, pipe};

#[test]
fn as_a_table() {
    assert_snapshot!(pipe(AMBUSH, "sim -").ok());
}

#[test]
fn as_csv() {
    assert_snapshot!(pipe(AMBUSH, "sim - --format csv --actor hero").ok());
}

#[test]
fn as_json() {
    let out = pipe(AMBUSH, "sim - --format json --actor hero").ok();
    assert_eq!(serde_json::from_str::<Vec<Value>>(&out).unwrap().len(), out.lines().count() - 2);
    assert_snapshot!(out);
}

#[test]
fn chosen_attributes_are_shown_even_if_they_never_change() {
    let out = pipe(AMBUSH, "sim - --attribute luck --attribute luck").ok();
    assert_eq!(out.matches("luck").count(), 2, "{out}");
    assert!(out.contains("ticked") && !out.contains("speed"), "{out}");
}

#[test]
fn a_save_and_load_leaves_no_trace() {
    let saving = AMBUSH.replace("Advance(", "SaveAndLoad, Advance(");
    assert_eq!(pipe(&saving, "sim - --format csv").ok(), pipe(AMBUSH, "sim - --format csv").ok());
}

#[test]
fn an_empty_timeline_is_still_json() {
    assert_eq!(pipe("(steps: [])", "sim - --format json").ok(), "[\n]\n");
}

#[test]
fn a_step_that_cannot_run_is_a_failure_at_its_line() {
    let endless = r#"(
        rules: (effects: {"echo": (duration: 1, stacking: (), on_overflow: ["echo"])}),
        actors: {"hero": ()},
        steps: [Apply(effect: "echo", target: "hero"),
                Apply(effect: "echo", target: "hero")],
    )"#;
    let run = pipe(endless, "sim -");
    assert!(
        run.status == 1 && run.err.contains("without end") && run.err.contains("<stdin>:5:17"),
        "{run}"
    );
}

#[test]
fn csv_for_a_spreadsheet_is_the_same_after_a_byte_order_mark() {
    let named = AMBUSH.replace("hero", "勇者");
    let plain = pipe(&named, "sim - --format csv").ok();
    assert!(plain.starts_with("time,") && plain.contains("勇者"));
    assert_eq!(pipe(&named, "sim - --format csv --bom").ok(), format!("\u{FEFF}{plain}"));
    assert_eq!(pipe(&named, "sim - --format json --bom").status, 2);
}
