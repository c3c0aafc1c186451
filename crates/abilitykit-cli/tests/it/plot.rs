//! `abilitykit sim --plot`.

use std::fs;

use insta::assert_snapshot;

use crate::{AMBUSH, RULES, folder, pipe, run};

#[test]
fn the_manual_shows_what_the_command_draws() {
    let line = "sim duel.test.ron --attribute health --attribute move_speed --plot -";
    let kept = include_str!("../../../../docs/images/sim.svg").replace('\r', "");
    assert!(
        run(RULES, line).ok() == kept,
        "draw docs/images/sim.svg again with `abilitykit {line}`"
    );
}

#[test]
fn flags_enums_and_despawns() {
    assert_snapshot!(pipe(AMBUSH, "sim - --attribute gait --attribute down --plot -").ok());
}

#[test]
fn a_plot_in_a_file_leaves_the_timeline_on_the_terminal() {
    let folder = folder(&[("ambush.ron", AMBUSH)]);
    assert_eq!(run(&folder, "sim ambush.ron --plot out.svg").ok(), pipe(AMBUSH, "sim -").ok());
    assert!(
        fs::read_to_string(folder.path().join("out.svg"))
            .unwrap()
            .contains("<title>ambush</title>")
    );

    let refused = run(&folder, "sim ambush.ron --plot no/such.svg");
    assert!(refused.status == 1 && refused.err.contains("cannot write `no/such.svg`"), "{refused}");
}

#[test]
fn any_values_and_times_give_a_picture() {
    for (first, second, time) in [
        (0.0, 0.0, 0.0),
        (f64::MAX, f64::MIN, 1e9),
        (f64::MAX, f64::MAX, 1.0),
        (5e-324, 0.0, 1e-9),
        (1e15, 1e15 + 1.0, 0.3),
        (-3.0, -3.0, 7.0),
    ] {
        let scenario = format!(
            r#"(rules: (attributes: {{"a": (base: {first:e})}}), actors: {{"hero": ()}}, steps: [
                Advance({time:e}), SetBase(target: "hero", attribute: "a", value: {second:e})])"#
        );
        let svg = pipe(&scenario, "sim - --attribute a --plot -").ok();
        roxmltree::Document::parse(&svg).unwrap();
        assert!(!svg.contains("NaN") && !svg.contains("inf") && svg.len() < 10_000, "{svg}");
    }
}

#[test]
fn the_size_follows_the_picture_and_not_the_ticks() {
    let scenario = r#"(
        rules: (attributes: {"a": ()}, effects: {"e": (period: 0.001, changes: [(attribute: "a", by: 1)])}),
        actors: {"hero": ()},
        steps: [Apply(effect: "e", target: "hero"), Advance(50)],
    )"#;
    assert!(pipe(scenario, "sim - --plot -").ok().len() < 100_000);
}
