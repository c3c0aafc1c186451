use modifiers_strategy::{StrategyData as Data, StrategyRegistry, StrategyState, StrategyValue};
use proptest::prelude::*;

use crate::Actor;
use crate::properties::{play, steps};

#[test]
fn the_text_of_a_target_stays_the_same() {
    let mut hero = Actor::new();
    hero.apply(1, Data::state_set("form", "Bear")).apply(1, Data::numeric_percent("speed", 0.5));
    hero.apply(2, Data::tag_add("lit")).apply(2, Data::tag_add("alive"));
    hero.apply(3, Data::list_replace("skills", 2, true));
    let layout = ron::ser::PrettyConfig::new().depth_limit(2).new_line("\n");
    insta::assert_snapshot!(ron::ser::to_string_pretty(&hero.state, layout).unwrap());
}

#[test]
fn data_is_written_with_bare_values_and_only_the_fields_that_it_has() {
    let aim =
        Data::new("aim", "朝向").with_parameters([StrategyValue::Int(1), 0.1.into(), "up".into()]);
    for (data, text) in [
        (Data::tag_add("lit"), r#"(strategy:"tag.add",key:"lit")"#),
        (Data::numeric_add("x", 3.0), r#"(strategy:"numeric.add",key:"x",value:3.0)"#),
        (aim, r#"(strategy:"aim",key:"朝向",parameters:[1,0.1,"up"])"#),
    ] {
        assert_eq!(ron::to_string(&data).unwrap(), text);
        assert_eq!(ron::from_str(text), Ok(data.clone()));
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&data).unwrap()), Ok(data));
    }
}

proptest! {
    /// RON reads a bare number as the narrowest type that holds it.
    #[test]
    fn a_bare_number_keeps_every_bit(
        float in prop_oneof![-1e300..1e300, (-1e6..1e6_f32).prop_map(f64::from)],
        whole: i64,
    ) {
        for value in [StrategyValue::Float(float), StrategyValue::Int(whole)] {
            prop_assert_eq!(ron::from_str(&ron::to_string(&value)?), Ok(value));
        }
    }

    #[test]
    fn targets_come_back_equal_from_text_and_from_bytes(steps in steps()) {
        let state = play(&steps).state;
        prop_assert_eq!(ron::from_str(&ron::to_string(&state)?), Ok(state.clone()));
        prop_assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&state).unwrap()), Ok(state));
    }
}

#[test]
fn loading_through_a_registry_names_what_is_wrong() {
    let registry = <StrategyRegistry>::default();
    let load = |text| ron::Options::default().from_str_seed(text, &registry);
    assert_eq!(load(r#"(strategy: "tag.add", key: "lit")"#), Ok(Data::tag_add("lit")));
    for (text, words) in [
        (r#"(strategy: "tag.ad", key: "x")"#, "unknown strategy `tag.ad`"),
        (r#"(strategy: "state.set", key: "x")"#, "needs a `value`"),
        (r#"(strategy: "state.set", key: "x", value: NaN)"#, "must be a finite number"),
        (r#"(strategy: "state.set", key: "x", value: Ghost)"#, "a text in quotes"),
        (r#"(strategy: "state.set", key: "x", value: 9223372036854775808)"#, "above the limit"),
        (r#"(strategy: "state.set", key: "x", valeu: 1)"#, "valeu"),
    ] {
        let error = load(text).expect_err(text).to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
}

#[test]
fn a_target_written_by_hand_may_be_in_any_order_but_names_nothing_twice() {
    let state = ron::from_str(r#"(tags: ["b", "a"], states: {"y": 1, "x": 2})"#);
    let expected = StrategyState::new().with_state("x", 2).with_state("y", 1);
    assert_eq!(state, Ok(expected.with_tag("a").with_tag("b")));
    let error = ron::from_str::<StrategyState>(r#"(states: {"x": 1, "x": 2})"#).unwrap_err();
    assert!(error.to_string().contains("`x` is defined twice"), "{error}");
}

#[test]
fn a_number_that_could_not_be_loaded_is_not_saved() {
    assert!(ron::to_string(&StrategyState::new().with_state("x", f64::INFINITY)).is_err());
}

#[test]
fn an_index_beyond_a_list_in_a_save_does_no_harm() {
    let text = r#"(lists: {"skills": [1, 2]}, applied: [(
        owner: 1,
        data: (strategy: "list.remove", key: "skills", value: 3),
        undo: Some(Item(4000000000)),
    )])"#;
    let mut hero = Actor { state: ron::from_str(text).unwrap(), ..Actor::new() };
    hero.revert(1).expect_skills(&[1, 2, 3]);
}
