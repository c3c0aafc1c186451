//! `abilitykit test`.

use insta::assert_snapshot;

use crate::{AMBUSH, RULES, folder, run};

#[test]
fn the_shipped_scenarios_pass() {
    let run = run(RULES, "test .");
    assert_eq!(run.status, 0, "{run}");
    assert_snapshot!(run);
}

#[test]
fn a_failure_stops_no_other_scenario() {
    let expecting = |value| {
        let step = format!(r#"Expect(target: "hero", attribute: "speed", value: {value})"#);
        AMBUSH.replace(r#"Despawn("spider")"#, &step)
    };
    let folder = folder(&[
        ("tests/a.ron", &expecting(240)),
        ("tests/b.ron", "(steps: [Advance(1,5)])"),
        ("tests/c.ron", &expecting(270)),
        ("tests/rules.ron", r#"(attributes: {"part": (base: "defined_elsewhere")})"#),
    ]);
    assert_snapshot!(run(&folder, "test tests"));
}

#[test]
fn rules_alone_are_not_a_passing_test() {
    let folder = folder(&[("rules.ron", r#"(attributes: {"a": ()})"#)]);
    for (line, cause) in
        [("test .", "no scenario to run"), ("test rules.ron", "expected a scenario")]
    {
        let run = run(&folder, line);
        assert!(run.status == 1 && run.err.contains(cause), "{run}");
    }
}

#[test]
fn a_file_too_broken_to_tell_is_not_passed_over() {
    let folder = folder(&[("a.ron", AMBUSH), ("b.ron", "(steps: [")]);
    let run = run(&folder, "test .");
    assert!(run.status == 1 && run.out.ends_with("1 passed, 1 failed\n"), "{run}");
}

#[cfg(unix)]
#[test]
fn scenarios_in_a_linked_folder_run_once() {
    let folder = folder(&[("tests/a.ron", AMBUSH), ("shared/b.ron", AMBUSH)]);
    for (link, to) in [("more", "../shared"), ("round", "."), (".#a.ron", "nowhere")] {
        std::os::unix::fs::symlink(to, folder.path().join("tests").join(link)).unwrap();
    }
    let run = run(&folder, "test tests");
    assert!(run.status == 0 && run.out.ends_with("2 passed, 0 failed\n"), "{run}");
    assert_eq!(run.err.matches("checks nothing").count(), run.err.lines().count(), "{run}");
}
