use std::cell::Cell;

use modifiers_core::*;
use modifiers_magnitude::*;

use crate::sources::{added, formula, hero};

type Outcome<T = ()> = Result<T, MagnitudeError>;

/// A strategy made of an id, whether it is pure, and a function.
pub(crate) struct Custom(
    pub(crate) &'static str,
    pub(crate) bool,
    pub(crate) fn(&MagnitudeStrategyData, &dyn MagnitudeContext) -> Outcome<f64>,
);

impl MagnitudeStrategy for Custom {
    fn id(&self) -> &str {
        self.0
    }
    fn description(&self) -> &str {
        "Made for a test"
    }
    fn calculate(
        &self,
        data: &MagnitudeStrategyData,
        context: &dyn MagnitudeContext,
    ) -> Outcome<f64> {
        self.2(data, context)
    }
    fn is_pure(&self) -> bool {
        self.1
    }
}

/// The base times a number between its two parameters.
pub(crate) const RANDOM: Custom = Custom("random", false, |data, context| {
    let [low, high] = data.parameters() else { return Err(data.refuse("needs two parameters")) };
    let roll = context.random().ok_or_else(|| data.refuse("needs a random generator"))?;
    Ok(data.base() * (low + (high - low) * roll))
});

/// Rolls 0, 0.25, 0.5 and so on.
#[derive(Default)]
pub(crate) struct Dice(Cell<f64>);

impl ModifierContext for Dice {
    fn random(&self) -> Option<f64> {
        Some(self.0.replace((self.0.get() + 0.25) % 1.0))
    }
}

pub(crate) fn data(id: &str, base: f64, parameters: &[f64]) -> MagnitudeStrategyData {
    MagnitudeStrategyData::new(id, base).unwrap().with_parameters(parameters.to_vec()).unwrap()
}

pub(crate) fn registry_with(strategy: impl MagnitudeStrategy + 'static) -> MagnitudeRegistry {
    let mut registry = MagnitudeRegistry::new();
    registry.register(strategy);
    registry
}

#[test]
fn the_built_in_strategies_need_no_setup() {
    let attribute =
        |parameters| data("attribute", 0.5, parameters).with_attribute(ModifierKey::STRENGTH);
    assert_eq!(added(data("fixed", 7.0, &[]), &hero()), 7.0);
    assert_eq!(added(data("scalable", 10.0, &[1.0, 1.0, 11.0, 3.0]), &hero()), 20.0);
    assert_eq!(added(attribute(&[]), &hero()), 15.0);
    assert_eq!(added(attribute(&[10.0, 3.0]), &hero()), 23.0);
    assert_eq!(
        added(data("formula", 2.0, &[]).with_formula(formula("strength + 1")), &hero()),
        62.0
    );
}

#[test]
fn a_random_strategy_draws_from_the_context_on_each_calculation() {
    let (registry, dice) = (registry_with(RANDOM), Dice::default());
    let source = MagnitudeSource::from(data("random", 100.0, &[0.8, 1.2]));
    let modifiers = [Modifier::add(ModifierKey::DAMAGE, source).with_source(7)];
    let roll = || Calculator::new().calculate(&modifiers, 1000.0, &registry.context(&dice));
    assert_eq!([(); 3].map(|()| roll().unwrap().value), [1080.0, 1090.0, 1100.0]);
}

#[test]
fn a_strategy_can_refuse_its_context() {
    let source = MagnitudeSource::from(data("random", 100.0, &[0.8, 1.2]));
    let error = source.evaluate(&registry_with(RANDOM).context(&())).unwrap_err();
    assert_eq!(error.to_string(), "magnitude strategy `random` needs a random generator");
}

#[test]
fn an_unregistered_strategy_fails_the_calculation() {
    let modifiers = [5.0.into(), MagnitudeSource::from(data("scalabel", 1.0, &[]))]
        .map(|source| Modifier::add(ModifierKey::DAMAGE, source));
    let error = Calculator::new().calculate(&modifiers, 0.0, &()).unwrap_err();
    let expected = "modifier 1: unknown magnitude strategy `scalabel`; did you mean `scalable`?";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn registering_an_id_again_replaces_it_even_if_it_is_built_in() {
    let mut registry = registry_with(RANDOM);
    registry.register(Custom("fixed", true, |_, _| Ok(1.0)));
    registry.register(Custom("fixed", true, |data, _| Ok(-data.base())));
    assert_eq!(added(data("fixed", 7.0, &[]), &registry.context(&())), -7.0);
    let ids: Vec<_> = registry.iter().map(MagnitudeStrategy::id).collect();
    assert_eq!(ids, ["attribute", "formula", "scalable", "fixed", "random"]);
}

#[test]
fn a_stage_of_your_own_can_do_anything_to_the_running_value() -> Outcome {
    struct Cap;
    impl MagnitudeStrategy for Cap {
        fn id(&self) -> &str {
            "cap"
        }
        fn description(&self) -> &str {
            "Holds the running value to the base"
        }
        fn calculate(
            &self,
            data: &MagnitudeStrategyData,
            _: &dyn MagnitudeContext,
        ) -> Outcome<f64> {
            Ok(data.base())
        }
        fn modify(
            &self,
            input: f64,
            data: &MagnitudeStrategyData,
            _: &dyn MagnitudeContext,
        ) -> Outcome<f64> {
            Ok(input.min(data.base()))
        }
    }

    let pipeline = Pipeline::new().then(80.0)?.then(data("cap", 50.0, &[]))?.then(2.0)?;
    assert_eq!(added(pipeline, &registry_with(Cap).context(&())), 100.0);
    Ok(())
}

#[test]
fn a_strategy_can_build_on_another() {
    let mut registry = registry_with(RANDOM);
    registry.register(Custom("best_of_two", false, |own, context| {
        let roll = MagnitudeSource::from(data("random", own.base(), &[0.0, 1.0]));
        Ok(roll.evaluate(context)?.max(roll.evaluate(context)?))
    }));
    assert_eq!(added(data("best_of_two", 20.0, &[]), &registry.context(&Dice::default())), 5.0);
}

#[test]
fn validation_looks_into_branches_that_are_not_taken() -> Outcome {
    let source = Pipeline::conditional([(0.0.into(), data("random", 1.0, &[]).into())])?.into();
    assert_eq!(registry_with(RANDOM).validate(&source), Ok(()));
    let error = MagnitudeRegistry::new().validate(&source).unwrap_err();
    assert_eq!(error.to_string(), "unknown magnitude strategy `random`");
    Ok(())
}

#[test]
fn built_in_strategies_refuse_what_they_lack_or_would_ignore() {
    let key = ModifierKey::STRENGTH;
    for (data, words) in [
        (data("fixed", 1.0, &[2.0]), "takes no parameters"),
        (data("fixed", 1.0, &[]).with_attribute(key), "takes no `attribute`"),
        (data("scalable", 1.0, &[1.0, 1.0]).with_formula(formula("1")), "takes no `formula`"),
        (data("scalable", 1.0, &[]), "at least one point"),
        (data("scalable", 1.0, &[1.0, 2.0, 3.0]), "in pairs"),
        (data("scalable", 1.0, &[5.0, 1.0, 2.0, 1.0]), "level 2 follows 5"),
        (data("attribute", 1.0, &[]), "needs an `attribute`"),
        (data("attribute", 1.0, &[1.0; 3]).with_attribute(key), "at most two"),
        (data("formula", 1.0, &[]), "needs a `formula`"),
    ] {
        let error = MagnitudeSource::from(data).evaluate(&()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
