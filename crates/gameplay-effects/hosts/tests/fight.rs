//! The three programs are short, and print the same fight.

use std::process::Command;

/// The sword makes attack 2 × 14 + 8 + 4 = 40, so two stacks of poison tick for 20. The orc has 340
/// of 400 after the third tick, and keeps that ratio when `fortify` ends at the same moment.
const FIGHT: &str = include_str!("fight.txt");

fn check(program: &str, source: &str) {
    let output = Command::new(program).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(Vec::from_iter(printed.lines()), Vec::from_iter(FIGHT.lines()));
    assert!(source.lines().count() < 60, "docs/engines.md promises under 60 lines");
}

#[test]
fn with_no_ecs() {
    check(env!("CARGO_BIN_EXE_plain"), include_str!("../src/bin/plain.rs"));
}

#[test]
fn with_hecs() {
    check(env!("CARGO_BIN_EXE_hecs"), include_str!("../src/bin/hecs.rs"));
}

#[test]
fn with_bevy_ecs() {
    check(env!("CARGO_BIN_EXE_bevy"), include_str!("../src/bin/bevy/main.rs"));
}
