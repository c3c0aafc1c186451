//! `abilitykit new`.

use std::fs;

use crate::{folder, run};

#[test]
fn the_starter_is_clean_and_the_commands_that_it_suggests_work() {
    let folder = folder(&[]);
    let advice = run(&folder, "new data/combat").ok();
    let commands = advice.lines().filter_map(|line| line.split_once("  abilitykit "));
    let outputs: Vec<_> =
        commands.map(|(_, line)| run(&folder, &line.replace(" --watch", "")).ok()).collect();
    assert!(outputs[0].ends_with("1 passed, 0 failed\n") && outputs[1].contains("firebolt"));
    run(&folder, "check --deny-warnings data").ok();
    run(&folder, "fmt --check data").ok();
}

#[test]
fn nothing_is_written_beside_a_file_that_is_in_the_way() {
    let folder = folder(&[("rules.test.ron", "mine")]);
    let refused = run(&folder, "new .");
    assert!(refused.status == 1 && refused.err.contains("is there already"), "{refused}");
    assert_eq!(fs::read_to_string(folder.path().join("rules.test.ron")).unwrap(), "mine");
    assert!(!folder.path().join("rules.ron").exists());
}
