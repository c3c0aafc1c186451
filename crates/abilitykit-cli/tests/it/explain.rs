//! `abilitykit explain`.

use insta::assert_snapshot;

use crate::{AMBUSH, RULES, pipe, run};

#[test]
fn a_breakdown_shows_each_step() {
    assert_snapshot!(run(RULES, "explain stacking-penalty.test.ron frigate velocity").ok());
}

#[test]
fn a_moment_includes_all_that_happens_at_it() {
    for (at, speed) in [("0", 240), ("0.999999999", 240), ("1", 270), ("2", 300), ("60", 300)] {
        let out = pipe(AMBUSH, &format!("explain - hero speed --at {at}")).ok();
        assert!(out.starts_with(&format!("hero at {at} s\nspeed = {speed}\n")), "{out}");
    }
}

#[test]
fn a_wrong_name_gets_the_nearest() {
    let misspelt =
        pipe(AMBUSH, "explain - hreo speed").err + &pipe(AMBUSH, "explain - hero sped").err;
    assert_eq!(
        misspelt,
        "error: unknown actor `hreo`; did you mean `hero`?\n\
         error: unknown attribute or pool `sped`; did you mean `speed`?\n"
    );
}

#[test]
fn a_despawned_actor_can_be_explained_only_before() {
    let late = pipe(AMBUSH, "explain - spider speed");
    assert!(late.status == 2 && late.err.contains("despawned by 3 s"), "{late}");
    assert!(pipe(AMBUSH, "explain - spider speed --at 1").ok().contains("speed = 300"));
}
