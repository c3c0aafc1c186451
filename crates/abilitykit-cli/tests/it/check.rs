//! `abilitykit check`.

use insta::assert_snapshot;

use crate::{RULES, folder, pipe, run, run_with};

#[test]
fn the_shipped_rules_are_clean() {
    assert_eq!(run(RULES, "check --deny-warnings .").ok(), "ok: 14 files, 0 errors, 0 warnings\n");
}

#[test]
fn a_fault_in_a_shared_file_is_reported_once() {
    let folder = folder(&[
        ("a.ron", r#"(include: ["gear/sword.ron"], attributes: {"might": ()})"#),
        (
            "b.ron",
            r#"(include: ["gear/sword.ron"], attributes: {"might": ()}, groups: {"g": Lowest})"#,
        ),
        (
            "gear/sword.ron",
            r#"(attributes: {"edge": (base: "2 * migth"), "hilt": (base: "might")})"#,
        ),
        ("gear/.#sword.ron", "an editor's lock"),
        ("notes.txt", "not rules"),
    ]);
    assert_snapshot!(run(&folder, "check a.ron b.ron gear"));
}

#[test]
fn a_warning_fails_only_when_denied() {
    let rules = r#"(groups: {"g": Lowest})"#;
    let run = pipe(rules, "check -");
    assert_eq!((run.status, &*run.out), (0, "ok: 1 file, 0 errors, 1 warning\n"));
    assert!(
        run.err.starts_with("warning: no effect uses the group `g`\n --> <stdin>:1:11"),
        "{run}"
    );
    assert_eq!(pipe(rules, "check --deny-warnings -").status, 1);
}

#[test]
fn standard_input_includes_from_the_current_folder() {
    assert_eq!(
        pipe(r#"(include: ["duel.ron"])"#, "check -").ok(),
        "ok: 2 files, 0 errors, 0 warnings\n"
    );
}

#[test]
fn a_cycle_of_includes_is_not_passed_over() {
    let folder =
        folder(&[("a.ron", r#"(include: ["b.ron"])"#), ("b.ron", r#"(include: ["a.ron"])"#)]);
    let run = run(&folder, "check a.ron b.ron");
    assert!(run.status == 1 && run.err.contains("a.ron -> b.ron -> a.ron"), "{run}");
}

#[test]
fn what_is_missing_is_a_failure() {
    let folder = folder(&[("empty/notes.txt", "")]);
    for (path, cause) in
        [("gone.ron", "there is no such file"), ("empty", "no .ron file in `empty`")]
    {
        let run = run_with(&folder, &["check", path], "");
        assert!(run.status == 1 && run.err.contains(cause), "{run}");
    }
}

#[test]
fn paths_may_have_spaces_and_any_script() {
    let folder = folder(&[("my 规则/épée (2).RON", "\u{FEFF}(\r\n)")]);
    assert!(run_with(&folder, &["check", "my 规则"], "").ok().starts_with("ok: 1 file,"));
}
