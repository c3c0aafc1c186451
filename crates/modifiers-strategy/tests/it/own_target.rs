//! A game's own struct as the target.

use std::sync::Arc;

use modifiers_strategy::{StrategyData as Data, *};

#[derive(Clone, Debug, Default, PartialEq)]
struct Turret {
    /// Rounds and clamps what it is given.
    range: u8,
    /// Holds at most two.
    ammo: Vec<i64>,
    applied: StrategyRepository,
}

impl StrategyTarget for Turret {
    fn repository_mut(&mut self) -> &mut StrategyRepository {
        &mut self.applied
    }
    fn state(&self, key: &str) -> Option<StrategyValue> {
        (key == "range").then(|| i64::from(self.range).into())
    }
    fn set_state(
        &mut self,
        key: &Arc<str>,
        value: Option<StrategyValue>,
    ) -> Result<(), StrategyError> {
        let range = value.and_then(|value| value.as_f64()).filter(|_| &**key == "range");
        self.range = range.ok_or(StrategyError::UnknownKey { key: key.clone() })?.round() as u8;
        Ok(())
    }
    fn item(&self, _: &str, index: usize) -> Option<StrategyValue> {
        self.ammo.get(index).map(|&id| id.into())
    }
    fn insert_item(
        &mut self,
        _: &Arc<str>,
        index: usize,
        item: StrategyValue,
    ) -> Result<(), StrategyError> {
        let id = item.as_i64().filter(|_| self.ammo.len() < 2);
        self.ammo.insert(index, id.ok_or(StrategyError::Refused("does not fit".into()))?);
        Ok(())
    }
    fn remove_item(&mut self, _: &Arc<str>, index: usize) -> Result<(), StrategyError> {
        self.ammo.remove(index);
        Ok(())
    }
}

fn turret() -> Turret {
    Turret { range: 101, ammo: vec![1, 2], ..Turret::default() }
}

#[test]
fn a_target_that_rounds_and_clamps_still_reverts_exactly() -> Result<(), StrategyError> {
    let (executor, mut target) = (StrategyExecutor::default(), turret());
    executor.execute(&mut target, &Data::numeric_percent("range", -0.9), 1)?;
    executor.execute(&mut target, &Data::numeric_add("range", 1000), 2)?;
    assert_eq!(target.range, 255);
    executor.revert_by_owner(&mut target, 1)?;
    executor.revert_by_owner(&mut target, 2)?;
    assert_eq!(target, turret());
    Ok(())
}

#[test]
fn what_the_target_refuses_leaves_it_as_it_was() {
    for data in [
        Data::numeric_add("rnage", 1),
        Data::tag_add("hidden"),
        Data::list_add("ammo", 3),
        Data::list_replace("ammo", 1, "text"),
    ] {
        let mut target = turret();
        assert!(StrategyExecutor::default().execute(&mut target, &data, 1).is_err(), "{data:?}");
        assert_eq!(target, turret());
    }
}

#[test]
fn an_item_of_a_full_list_can_be_replaced_through_a_trait_object() -> Result<(), StrategyError> {
    let (executor, mut target) = (StrategyExecutor::<dyn StrategyTarget>::default(), turret());
    executor.execute(&mut target, &Data::list_replace("ammo", 1, 9), 1)?;
    assert_eq!(target.ammo, [9, 2]);
    Ok(())
}

#[test]
fn a_step_of_a_revert_that_the_target_refuses_is_reported_and_the_rest_is_done() {
    let (executor, mut target) = (StrategyExecutor::default(), turret());
    let batch = [Data::list_remove("ammo", 1), Data::numeric_add("range", 9)];
    executor.execute_all(&mut target, &batch, 1).unwrap();
    target.ammo.push(7);

    let outcome = executor.revert_by_owner(&mut target, 1);
    assert_eq!(outcome, Err(StrategyError::Refused("does not fit".into())));
    assert_eq!(target, Turret { ammo: vec![2, 7], ..turret() });
}

#[test]
fn a_later_change_that_could_not_be_lifted_is_not_applied_twice() {
    let (executor, mut target) = (StrategyExecutor::default(), turret());
    executor.execute(&mut target, &Data::list_remove("ammo", 9), 1).unwrap();
    executor.execute(&mut target, &Data::list_remove("ammo", 1), 2).unwrap();
    target.ammo.push(1);

    assert!(executor.revert_by_owner(&mut target, 1).is_err());
    assert_eq!(target.ammo, [2, 1]);
}
