use modifiers_strategy::{StrategyData as Data, *};

use crate::Actor;

/// In the C# original, reverting out of order left the wrong state.
#[test]
fn states_are_layered_whichever_owner_leaves_first() {
    for (first, between, second) in [(1, "Fly", 2), (2, "Ghost", 1)] {
        let mut hero = Actor::new();
        hero.apply(1, Data::state_set("movement", "Ghost")).expect("movement", "Ghost");
        hero.apply(2, Data::state_set("movement", "Fly")).expect("movement", "Fly");
        hero.revert(first).expect("movement", between).revert(second).expect_untouched();
    }
}

#[test]
fn a_state_that_was_not_set_is_unset_again() {
    let mut hero = Actor::new();
    hero.apply(1, Data::state_set("form", "Bear")).apply(1, Data::numeric_add("jumps", 2));
    hero.expect("form", "Bear").expect("jumps", 2).revert(1).expect_untouched();
}

#[test]
fn restore_shows_the_original_state_until_it_is_reverted() {
    let mut hero = Actor::new();
    hero.apply(1, Data::state_set("movement", "Ghost"))
        .apply(2, Data::state_set("movement", "Fly"));
    hero.apply(3, Data::state_restore("movement")).expect("movement", "Walk");
    hero.revert(1).expect("movement", "Walk").revert(3).expect("movement", "Fly");
    hero.apply(4, Data::state_restore("speed")).expect("speed", 100);
}

#[test]
fn numeric_strategies_apply_in_order_of_execution() {
    let mut hero = Actor::new();
    hero.apply(1, Data::numeric_add("speed", 20)).expect("speed", 120);
    hero.apply(2, Data::numeric_mult("speed", 2)).expect("speed", 240);
    hero.apply(3, Data::numeric_percent("speed", 0.25)).expect("speed", 300.0);
    hero.apply(4, Data::numeric_override("speed", 7)).expect("speed", 7);
    hero.revert(1).expect("speed", 7).revert(4).expect("speed", 250.0);
}

#[test]
fn a_factor_of_zero_and_binary_fractions_revert_exactly() {
    let mut hero = Actor::new();
    hero.apply(1, Data::numeric_add("speed", 0.1)).apply(2, Data::numeric_mult("speed", 0));
    hero.apply(3, Data::numeric_add("speed", 1e18))
        .revert(2)
        .revert(1)
        .revert(3)
        .expect_untouched();
}

#[test]
fn whole_numbers_stay_exact_until_they_overflow() {
    let mut hero = Actor::new();
    hero.apply(1, Data::numeric_add("speed", i64::MAX - 101)).expect("speed", i64::MAX - 1);
    hero.apply(2, Data::numeric_mult("speed", 2)).expect("speed", 2_f64.powi(64));
}

#[test]
fn calculate_needs_no_target() {
    let of_200 = |data| <StrategyExecutor>::default().calculate(200.0, &data);
    assert_eq!(of_200(Data::numeric_add("x", 5)), Ok(205.0));
    assert_eq!(of_200(Data::numeric_mult("x", 1.5)), Ok(300.0));
    assert_eq!(of_200(Data::numeric_override("x", 5)), Ok(5.0));
    assert_eq!(of_200(Data::numeric_percent("x", -0.25)), Ok(150.0));
    assert_eq!(of_200(Data::numeric_percent("x", -3.0)), Ok(0.0));
    assert_eq!(of_200(Data::tag_add("x")), Ok(200.0));
    assert_eq!(
        of_200(Data::numeric_mult("x", 1e308)),
        Err(StrategyError::NotFinite { key: "x".into() })
    );
}

#[test]
fn a_tag_stays_until_its_last_owner_leaves() {
    let mut hero = Actor::new();
    hero.apply(1, Data::tag_add("stunned")).apply(2, Data::tag_add("stunned"));
    hero.revert(1).expect_tag("stunned", true).revert(2).expect_untouched();
}

#[test]
fn reverting_undoes_only_what_the_apply_did() {
    let mut hero = Actor::new();
    hero.apply(1, Data::tag_add("alive")).apply(1, Data::tag_remove("cursed"));
    hero.apply(1, Data::list_remove("skills", 9)).apply(1, Data::list_replace("skills", 9, 3));
    hero.expect_skills(&[1, 2, 3]).revert(1).expect_untouched();
}

#[test]
fn the_latest_of_add_and_remove_decides_a_tag() {
    let mut hero = Actor::new();
    hero.apply(1, Data::tag_remove("alive")).expect_tag("alive", false);
    hero.apply(2, Data::tag_add("alive")).expect_tag("alive", true);
    hero.revert(2).expect_tag("alive", false).revert(1).expect_untouched();
}

#[test]
fn two_toggles_cancel_and_either_alone_does_not() {
    let mut hero = Actor::new();
    hero.apply(1, Data::tag_toggle("lit"))
        .apply(2, Data::tag_toggle("lit"))
        .expect_tag("lit", false);
    hero.revert(1).expect_tag("lit", true).revert(2).expect_untouched();
}

#[test]
fn a_tag_counts_as_the_tags_above_it() {
    let mut hero = Actor::new();
    hero.apply(1, Data::tag_add("state.stun.hard")).expect_tag("state.stun", true);
    hero.expect_tag("state.st", false).expect_tag("state.stun.hard.x", false);
}

#[test]
fn lists_get_their_order_back() {
    let mut hero = Actor::new();
    hero.apply(1, Data::list_add("skills", 1)).expect_skills(&[1, 2, 3, 1]);
    hero.apply(2, Data::list_remove("skills", 1)).expect_skills(&[2, 3, 1]);
    hero.apply(3, Data::list_replace("skills", 3, 30)).expect_skills(&[2, 30, 1]);
    hero.revert(1).expect_skills(&[2, 30]).revert(2).expect_skills(&[1, 2, 30]);
    hero.revert(3).expect_untouched();
}

#[test]
fn a_change_that_no_longer_fits_lies_dormant_until_it_does() {
    let mut hero = Actor::new();
    hero.apply(1, Data::state_set("movement", 5)).apply(2, Data::numeric_add("movement", 1));
    hero.revert(1).expect("movement", "Walk");
    assert_eq!(hero.state.repository().as_slice()[0].undo(), None);

    let base = |state: &mut StrategyState| state.set_state(&"movement".into(), Some(10.into()));
    hero.executor.edit_base(&mut hero.state, base).unwrap().unwrap();
    hero.expect("movement", 11).revert(2).expect("movement", 10);
}
