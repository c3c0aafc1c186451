//! Running scenarios.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gameplay_effects::{RonFile, Scenario};
use insta::assert_snapshot;

fn scenario(steps: &str) -> Scenario {
    let text = format!(
        r#"(
    rules: (
        attributes: {{ "speed": (base: 300), "max_health": (base: 100) }},
        pools: {{ "health": (max: "max_health") }},
        flags: {{ "hurt": (base: "health < max_health") }},
        enums: {{ "gait": (values: ["walk", "fly"]) }},
        tags: ["undead"],
        effects: {{
            "frost": (duration: 4, modifiers: [(attribute: "speed", op: PercentAdd, value: -0.3)]),
            "burn": (period: "level", blocked_by: ["undead"], changes: [(attribute: "health", by: -1)]),
        }},
    ),
    actors: {{ "hero": (), "lich": (base: {{ "max_health": 500, "gait": "fly" }}, tags: ["undead"]) }},
    steps: [
        {steps}
    ],
)"#
    );
    RonFile::new("test.ron", &text).scenario().unwrap()
}

/// Runs every scenario file after `rewrite`, and checks that each of its expectations was met.
fn run_every_file(rewrite: impl Fn(&str) -> String) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let entries =
        |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let folders = entries(root.join("combat")).chain([root.join("scenarios")]);
    let paths: Vec<_> =
        folders.flat_map(entries).filter(|path| !path.ends_with("pipeline.ron")).collect();
    assert!(paths.len() >= 70);
    let failures = paths.iter().filter_map(|path| {
        let text = rewrite(&fs::read_to_string(path).unwrap());
        let steps = &text[text.rfind("steps:").unwrap()..];
        let written = steps.matches("Expect").count() + steps.matches("refused:").count();
        let run = RonFile::from_reader(path, text.as_bytes()).scenario().and_then(|s| s.run());
        run.map(|met| assert_eq!(met, written, "{}", path.display())).err()
    });
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{failures:?}");
}

#[test]
fn every_scenario_file_passes() {
    run_every_file(str::to_owned);
}

#[test]
fn a_save_after_every_step_changes_no_outcome() {
    run_every_file(|text| {
        let analysis = RonFile::new("test.ron", text).analyze();
        let mut fields = analysis.tree(0).unwrap().parts.iter();
        let steps = fields.find(|part| part.field.unwrap().name == "steps").unwrap();
        steps.parts.iter().rev().fold(text.to_owned(), |mut text, step| {
            text.insert_str(step.range.end, ", SaveAndLoad");
            text
        })
    });
}

#[test]
fn every_failed_expectation_is_shown_with_its_breakdown() {
    let steps = r#"Apply(effect: "frost", target: "hero"),
        Advance(1.5),
        Expect(target: "hero", attribute: "speed", value: 200),
        Expect(target: "hero", attribute: "health", value: 100),
        Expect(target: "hero", attribute: "hurt", value: true),
        Expect(target: "lich", attribute: "gait", value: "walk"),"#;
    assert_snapshot!(scenario(steps).run().unwrap_err());
}

#[test]
fn the_tolerance_is_relative_unless_given() {
    let passes = |fields: &str| {
        scenario(&format!(r#"Expect(target: "hero", attribute: "speed", {fields})"#)).run().is_ok()
    };
    assert!(passes("value: 300.029") && !passes("value: 300.031"));
    assert!(passes("value: 302, within: 2") && !passes("value: 302.1, within: 2"));
    assert!(passes("value: 300, within: 0") && !passes("value: 300.0000001, within: 0"));
}

#[test]
fn an_actor_starts_with_its_bases_and_tags_and_full_pools() {
    let steps = r#"Apply(effect: "burn", target: "lich"), Advance(3),
        Expect(target: "lich", attribute: "health", value: 500)"#;
    assert_eq!(scenario(steps).run().unwrap(), 1);
}

#[test]
fn a_playback_stops_at_each_instant_up_to_its_end() {
    let scenario = scenario(r#"Apply(effect: "burn", target: "hero"), Advance(2.5)"#);
    let seen = |until: Option<f64>| {
        let mut playback = scenario.play(until.map(Duration::from_secs_f64));
        let mut seen = Vec::new();
        while playback.step().unwrap() {
            seen.push((
                playback.effects().now().as_secs_f64(),
                playback.stats(0).unwrap()["health"],
            ));
        }
        seen
    };
    assert_eq!(seen(None), [(0.0, 100.0), (1.0, 99.0), (2.0, 98.0), (2.5, 98.0)]);
    assert_eq!(seen(Some(0.0)), [(0.0, 100.0)]);
    assert_eq!(seen(Some(1.5)), [(0.0, 100.0), (1.0, 99.0), (1.5, 99.0)]);
    assert_eq!(seen(Some(3.0)).last(), Some(&(3.0, 97.0)));
}

#[test]
fn endless_ticking_is_stopped() {
    let steps = r#"Apply(effect: "burn", target: "hero", level: 1e-9), Advance(1e6)"#;
    let errors = scenario(steps).run().unwrap_err();
    assert!(errors[0].message().contains("2000000 events"), "{errors}");
}

#[test]
fn refusals_and_stacks_can_be_expected() {
    let steps = r#"Apply(effect: "burn", target: "lich", refused: true),
        Apply(effect: "frost", target: "hero", refused: false),
        Apply(effect: "frost", target: "hero", source: "lich"),
        ExpectStacks(effect: "frost", target: "hero", value: 2),
        ExpectStacks(effect: "frost", target: "hero", source: "lich", value: 1),
        Advance(4),
        ExpectStacks(effect: "frost", target: "hero", value: 0),"#;
    assert_eq!(scenario(steps).run().unwrap(), 5);
}

#[test]
fn a_failure_shows_the_refusal_that_may_be_behind_it() {
    let steps = r#"Apply(effect: "burn", target: "lich", refused: false),
        Apply(effect: "burn", target: "hero", refused: true),
        Apply(effect: "burn", target: "lich"),
        Advance(1),
        Expect(target: "lich", attribute: "health", value: 499),
        ExpectStacks(effect: "burn", target: "hero", value: 2),"#;
    assert_snapshot!(scenario(steps).run().unwrap_err());
}

#[test]
fn a_path_in_place_of_rules_is_pointed_to_include() {
    let text = r#"(rules: "a.ron", actors: { "hero": (base: { "luck": 1 }) })"#;
    let errors = RonFile::new("test.ron", text).scenario().unwrap_err();
    assert_eq!(errors.len(), 1);
    assert_eq!(errors[0].help(), Some(r#"write `rules: (include: ["a.ron"])`"#));
}
