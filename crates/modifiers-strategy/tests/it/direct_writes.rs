//! The game writes to a target while strategies are applied to it.

use modifiers_strategy::{StrategyData as Data, *};

use crate::Actor;

fn write(hero: &mut Actor, key: &str, value: impl Into<StrategyValue>) {
    hero.state.set_state(&key.into(), Some(value.into())).unwrap();
}

#[test]
fn a_state_that_the_game_has_written_since_stays() {
    let mut hero = Actor::new();
    write(hero.apply(1, Data::state_set("movement", "Ghost")), "movement", "Swim");
    hero.revert(1).expect("movement", "Swim");
}

#[test]
fn a_revert_leaves_other_keys_alone() {
    let mut hero = Actor::new();
    hero.apply(1, Data::tag_add("lit")).apply(2, Data::state_set("movement", "Ghost"));
    write(&mut hero, "movement", "Swim");
    hero.revert(1).expect("movement", "Swim");
}

#[test]
fn a_number_that_the_game_has_changed_loses_only_the_strategys_part() {
    for (data, expected) in [
        (Data::numeric_add("speed", 10), StrategyValue::Int(50)),
        (Data::numeric_mult("speed", 2), 30.into()),
        (Data::numeric_mult("speed", 8), 7.5.into()),
        (Data::numeric_percent("speed", 0.5), 40.0.into()),
        (Data::numeric_mult("speed", 0), 60.into()),
        (Data::numeric_override("speed", 5), 60.into()),
    ] {
        let mut hero = Actor::new();
        write(hero.apply(1, data), "speed", 60);
        hero.revert(1).expect("speed", expected);
    }
}

#[test]
fn items_are_found_again_in_a_list_that_the_game_has_shifted() {
    let mut hero = Actor::new();
    hero.apply(1, Data::list_add("skills", 4)).apply(1, Data::list_replace("skills", 2, 20));
    hero.state.insert_item(&"skills".into(), 0, 9.into()).unwrap();
    hero.revert(1).expect_skills(&[9, 1, 2, 3]);
}

#[test]
fn a_list_that_the_game_has_emptied_gets_back_only_what_was_taken() {
    let mut hero = Actor::new();
    hero.apply(1, Data::list_remove("skills", 3)).apply(1, Data::list_add("skills", 4));
    for _ in 0..3 {
        hero.state.remove_item(&"skills".into(), 0).unwrap();
    }
    hero.revert(1).expect_skills(&[3]);
}

#[test]
fn an_edit_of_the_base_goes_beneath_the_strategies() {
    let mut hero = Actor::new();
    hero.apply(1, Data::state_set("movement", "Ghost")).apply(1, Data::tag_add("wet"));
    let edit = |base: &mut StrategyState| {
        assert_eq!(*base, crate::hero());
        *base = base.clone().with_state("movement", "Swim").with_tag("wet");
    };
    hero.executor.edit_base(&mut hero.state, edit).unwrap();
    hero.expect("movement", "Ghost").revert(1).expect("movement", "Swim").expect_tag("wet", true);
}

#[test]
fn what_is_executed_during_an_edit_of_the_base_can_be_reverted() {
    let mut hero = Actor::new();
    hero.apply(1, Data::numeric_mult("speed", 2));
    let add = |base: &mut _| hero.executor.execute(base, &Data::numeric_add("speed", 5), 2);
    hero.executor.edit_base(&mut hero.state, add).unwrap().unwrap();
    hero.expect("speed", 210).revert(2).expect("speed", 200).revert(1).expect_untouched();
}
