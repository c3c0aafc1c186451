use modifiers_core::{Calculator, Modifier, ModifierKey};
use modifiers_strategy::{StrategyData as Data, *};

use crate::{Actor, hero};

/// Sets a state to its owner's number, under any id.
struct Sign(&'static str);

impl Strategy for Sign {
    fn id(&self) -> &str {
        self.0
    }
    fn description(&self) -> &str {
        "Writes the owner"
    }
    fn apply(
        &self,
        target: &mut StrategyState,
        context: &StrategyContext<'_>,
    ) -> Result<StrategyUndo, StrategyError> {
        let key = context.data().key();
        let before = target.state(key).ok_or(StrategyError::UnknownKey { key: key.clone() })?;
        target.set_state(key, Some((context.owner() as i64).into()))?;
        Ok(StrategyUndo::Value(before))
    }
    fn revert(
        &self,
        target: &mut StrategyState,
        context: &StrategyContext<'_>,
        undo: &StrategyUndo,
    ) -> Result<(), StrategyError> {
        let StrategyUndo::Value(before) = undo else { return Ok(()) };
        target.set_state(context.data().key(), Some(before.clone()))
    }
}

fn hero_with(strategy: Sign) -> Actor {
    let mut executor = StrategyExecutor::new(StrategyRegistry::new());
    executor.registry_mut().register(strategy);
    Actor { executor, state: hero() }
}

#[test]
fn the_default_registry_lists_the_built_in_strategies_in_order() {
    let registry = <StrategyRegistry>::default();
    let ids: Vec<_> = registry.iter().map(Strategy::id).collect();
    let expected = "list.add list.remove list.replace numeric.add numeric.mult numeric.override \
                    numeric.percent state.restore state.set tag.add tag.remove tag.toggle";
    assert_eq!(ids.join(" "), expected);
    assert_eq!(registry.get("tag.add").unwrap().description(), "Gives a tag");
}

#[test]
fn a_built_in_strategy_can_be_replaced() {
    assert_eq!(hero_with(Sign("state.set")).executor.registry().iter().len(), 12);
    hero_with(Sign("state.set")).apply(8, Data::state_set("speed", 1)).expect("speed", 8);
}

#[test]
fn a_strategy_of_your_own_reverts_in_any_order_among_built_in_ones() {
    let mut hero = hero_with(Sign("sign"));
    hero.apply(1, Data::numeric_add("speed", 5)).apply(2, Data::new("sign", "speed"));
    hero.apply(3, Data::numeric_mult("speed", 10)).expect("speed", 20);
    hero.revert(1).expect("speed", 20).revert(2).expect("speed", 1000).revert(3).expect_untouched();
}

#[test]
fn refused_data_names_the_cause_and_changes_nothing() {
    for (data, words) in [
        (Data::new("tag.ad", "x"), "unknown strategy `tag.ad`; the registered ones are [list.add"),
        (Data::new("state.set", "x"), "`state.set` needs a `value`"),
        (Data::new("list.replace", "x").with_value(1), "needs a `replacement`"),
        (Data::tag_add("x").with_value(false), "`tag.add` takes no `value`"),
        (Data::state_set("x", 1).with_parameters([2]), "takes no `parameters`"),
        (Data::numeric_add("speed", "fast"), "on `speed` needs a number, but found `fast`"),
        (Data::numeric_add("movement", 1), "on `movement` needs a number, but found `Walk`"),
        (Data::state_set("x", f64::NAN), "not finite"),
        (Data::numeric_mult("speed", 1e308), "not finite"),
    ] {
        let mut hero = Actor::new();
        let error = hero.executor.execute(&mut hero.state, &data, 1).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        hero.expect_untouched();
    }
}

#[test]
fn a_batch_that_fails_part_way_leaves_nothing_behind() {
    let mut hero = Actor::new();
    let before = hero.apply(1, Data::tag_add("lit")).state.clone();
    let batch =
        [Data::tag_remove("lit"), Data::list_add("skills", 4), Data::numeric_add("movement", 1)];
    assert!(hero.executor.execute_all(&mut hero.state, &batch, 1).is_err());
    assert_eq!(hero.state, before);
}

#[test]
fn a_revert_reaches_only_its_own_target_and_only_once() {
    let executor = StrategyExecutor::default();
    let (mut first, mut second) = (hero(), hero());
    let batch = [Data::tag_add("lit"), Data::numeric_add("speed", 1)];
    executor.execute_all(&mut first, &batch, 1).unwrap();
    executor.execute_all(&mut second, &batch, 1).unwrap();

    assert_eq!(executor.revert_by_owner(&mut first, 1), Ok(2));
    assert_eq!(executor.revert_by_owner(&mut first, 1), Ok(0));
    assert_eq!(first, hero());
    assert!(second.has_tag("lit"));
    assert_eq!(second.repository().by_owner(1).count(), 2);
}

#[test]
fn a_revert_that_needs_an_unregistered_strategy_is_refused_and_loses_nothing() {
    let mut hero = hero_with(Sign("sign"));
    hero.apply(1, Data::tag_add("lit")).apply(2, Data::tag_add("wet"));
    hero.apply(2, Data::numeric_add("speed", 5)).apply(3, Data::new("sign", "speed"));
    let before = hero.state.clone();

    let plain = StrategyExecutor::default();
    for owner in [2, 3] {
        let outcome = plain.revert_by_owner(&mut hero.state, owner);
        assert!(matches!(outcome, Err(StrategyError::UnknownStrategy { .. })));
    }
    assert!(plain.revert_all(&mut hero.state).is_err());
    assert_eq!(hero.state, before);
    assert_eq!(plain.revert_by_owner(&mut hero.state, 1), Ok(1));
}

#[test]
fn a_modifier_can_carry_strategy_data() {
    let ghost = Some(Data::state_set("movement", "Ghost"));
    let modifiers = [
        Modifier::percent_add(ModifierKey::MOVE_SPEED, 0.5).with_data(ghost),
        Modifier::add(ModifierKey::MOVE_SPEED, 20.0).with_data(None),
    ];
    assert_eq!(Calculator::new().calculate(&modifiers, 100.0, &()).unwrap().value, 180.0);

    let mut hero = Actor::new();
    let carried = modifiers.iter().filter_map(|modifier| modifier.data.as_ref());
    hero.executor.execute_all(&mut hero.state, carried, 7).unwrap();
    hero.expect("movement", "Ghost").revert(7).expect_untouched();
}

#[test]
fn an_empty_target_is_six_words() {
    assert_eq!(size_of::<StrategyState>(), 6 * size_of::<usize>());
    assert!(StrategyState::new().is_empty() && !hero().is_empty());
}

#[test]
fn a_target_does_not_remember_the_order_in_which_it_was_built() {
    let one =
        StrategyState::new().with_tag("b").with_state("b", 1).with_tag("a").with_list("b", [2]);
    let other =
        StrategyState::new().with_list("b", [2]).with_tag("a").with_tag("b").with_state("b", 1);
    assert_eq!(one, other);
    assert_eq!(one.tags().collect::<Vec<_>>(), ["a", "b"]);
}
