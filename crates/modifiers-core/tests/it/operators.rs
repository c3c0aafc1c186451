use modifiers_core::{
    Calculator, CustomOp, DefinitionError, GroupRule, Modifier, ModifierError, ModifierOp,
    Operator, OperatorComposer, OperatorRegistry, PercentRule,
};

use crate::support::{KEY, add, mul, of_100, percent, set};

pub(crate) const CUSTOM: CustomOp = CustomOp::new::<100>();

/// Doubles the value, then adds the magnitude, so that every call shows in the result.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Doubler {
    pub(crate) priority: i32,
    pub(crate) terminal: bool,
    pub(crate) additive: bool,
}

impl Operator for Doubler {
    fn name(&self) -> &str {
        "Doubler"
    }

    fn priority(&self) -> i32 {
        self.priority
    }

    fn apply(&self, value: f64, magnitude: f64) -> f64 {
        value * 2.0 + magnitude
    }

    fn is_terminal(&self) -> bool {
        self.terminal
    }

    fn is_additive(&self) -> bool {
        self.additive
    }
}

fn with(operator: impl Operator + 'static) -> Calculator {
    let mut calculator = Calculator::new();
    calculator.operators_mut().register(CUSTOM, operator);
    calculator
}

fn at(priority: i32) -> Doubler {
    Doubler { priority, ..Doubler::default() }
}

fn custom(magnitude: f64) -> Modifier {
    Modifier::new(KEY, CUSTOM, magnitude)
}

#[test]
fn codes_are_0_to_3_and_100_up() {
    let ops = [
        ModifierOp::Add,
        ModifierOp::Mul,
        ModifierOp::Override,
        ModifierOp::PercentAdd,
        CUSTOM.into(),
    ];
    assert_eq!(ops.map(ModifierOp::code), [0, 1, 2, 3, 100]);
    for code in 0..=255 {
        let reserved =
            (4..100).contains(&code).then_some(DefinitionError::ReservedOperatorCode(code));
        assert_eq!(
            ModifierOp::from_code(code).map(ModifierOp::code),
            reserved.map_or(Ok(code), Err)
        );
        assert_eq!(CustomOp::try_from(code).is_ok(), code >= 100);
    }
}

#[test]
fn the_built_in_operators_describe_themselves() {
    let registry = OperatorRegistry::new();
    let described: Vec<_> = registry
        .iter()
        .map(|(_, op)| {
            (
                op.name(),
                op.priority(),
                op.is_terminal(),
                op.is_additive(),
                op.contribution(10.0, 2.0),
            )
        })
        .collect();
    let expected = [
        ("Override", 0, true, false, -8.0),
        ("Add", 10, false, true, 2.0),
        ("PercentAdd", 15, false, true, 20.0),
        ("Mul", 20, false, false, 10.0),
    ];
    assert_eq!(described, expected);
}

#[test]
fn a_custom_operator_is_applied_at_its_priority() {
    let list = [mul(3.0), custom(1.0), percent(0.5), add(10.0)];
    let values = [5, 10, 17, 20].map(|priority| of_100(&with(at(priority)), &list));
    assert_eq!(values, [211.0 * 4.5, 221.0 * 4.5, 331.0 * 3.0, 991.0]);
}

#[test]
fn percentages_of_the_base_stay_with_the_adds() {
    let calculator = with(at(12)).with_percent_rule(PercentRule::OfBase);
    assert_eq!(of_100(&calculator, &[add(10.0), custom(1.0), percent(0.5)]), 321.0);
}

#[test]
fn a_custom_operator_runs_once_for_each_stack_in_list_order() {
    assert_eq!(of_100(&with(at(30)), &[custom(1.0).with_stacks(2), custom(0.5)]), 806.5);
}

#[test]
fn an_additive_operator_runs_once_on_the_sum_and_can_be_capped() {
    let mut calculator = with(Doubler { additive: true, ..at(30) });
    assert_eq!(of_100(&calculator, &[custom(1.0).with_stacks(2), custom(0.5)]), 202.5);
    let cap = calculator.add_group(GroupRule::Capped { min: 0.0, max: 3.0 }).unwrap();
    assert_eq!(of_100(&calculator, &[custom(2.0).with_group(cap); 2]), 203.0);
}

#[test]
fn a_terminal_operator_has_one_winner_and_ends_its_channel() {
    let calculator = with(Doubler { terminal: true, ..at(12) });
    let list = [custom(1.0).with_priority(1), custom(2.0), add(10.0), mul(5.0)];
    assert_eq!(of_100(&calculator, &list), 221.0);
}

#[test]
fn an_override_silences_a_custom_operator() {
    assert_eq!(of_100(&with(at(30)), &[custom(1.0), set(7.0)]), 7.0);
}

#[test]
fn an_unregistered_operator_is_an_error_even_where_it_would_not_count() {
    for list in
        [[add(1.0), custom(1.0)], [set(1.0), custom(1.0)], [add(1.0), custom(1.0).with_stacks(0)]]
    {
        let error = Calculator::new().calculate(list, 0.0, &()).unwrap_err();
        assert_eq!(error, ModifierError::UnknownOperator { index: 1, op: CUSTOM.into() });
        assert_eq!(
            error.to_string(),
            "modifier 1 uses the operator Custom(100), which is not registered"
        );
    }
}

#[test]
fn registering_again_replaces_and_reorders() {
    let mut calculator = with(at(30));
    calculator.operators_mut().register(CUSTOM, at(-1));
    let codes: Vec<_> = calculator.operators().iter().map(|(op, _)| op.code()).collect();
    assert_eq!(codes, [100, 2, 0, 3, 1]);
}

#[test]
fn a_custom_result_that_is_not_finite_counts_as_no_modifier() {
    let result = with(at(30)).calculate([custom(0.0)], f64::MAX, &()).unwrap();
    assert_eq!((result.value, result.count, result.non_finite), (f64::MAX, 0, 1));
}

#[test]
fn a_composed_operator_runs_its_steps_in_turn() -> Result<(), DefinitionError> {
    let operators = with(at(0)).operators().clone();
    let composed = OperatorComposer::new("Both", 30)
        .then(&operators, CUSTOM)?
        .then(&operators, ModifierOp::Mul)?;
    assert_eq!(of_100(&with(composed), &[custom(3.0), add(1.0)]), 615.0);
    Ok(())
}

#[test]
fn a_terminal_step_ends_a_composed_operator() -> Result<(), DefinitionError> {
    let operators = OperatorRegistry::new();
    let composed =
        OperatorComposer::new("Reset", 0).then_fixed(&operators, ModifierOp::Override, 1.0)?;
    let composed = composed.then(&operators, ModifierOp::Add)?;
    assert_eq!((composed.is_terminal(), composed.apply(100.0, 5.0)), (true, 1.0));
    Ok(())
}

#[test]
fn a_composer_refuses_unknown_operators_and_bad_numbers() {
    let (operators, empty) = (OperatorRegistry::new(), OperatorComposer::new("Empty", 0));
    let unknown = empty.clone().then(&operators, CUSTOM).unwrap_err();
    assert_eq!(unknown, DefinitionError::UnknownOperator(CUSTOM.into()));
    let not_finite = empty.then_fixed(&operators, ModifierOp::Add, f64::NAN).unwrap_err();
    assert_eq!(not_finite, DefinitionError::NotFinite("a step's magnitude"));
}
