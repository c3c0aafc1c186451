use modifiers_core::Rounding::{Ceil, Floor, Nearest, Truncate};
use modifiers_core::{Calculator, Limits, Modifier};

use crate::support::{add, mul};

fn within(limits: Limits, base: f64, modifiers: &[Modifier]) -> f64 {
    Calculator::new().calculate_within(modifiers, base, &(), &limits).unwrap().value
}

#[test]
fn each_rounding_goes_its_own_way() {
    let cases = [
        (2.4, [2.0, 3.0, 2.0, 2.0]),
        (2.5, [2.0, 3.0, 3.0, 2.0]),
        (3.5, [3.0, 4.0, 4.0, 3.0]),
        (-2.4, [-3.0, -2.0, -2.0, -2.0]),
        (-2.5, [-3.0, -2.0, -3.0, -2.0]),
        (7.0, [7.0; 4]),
        (4_503_599_627_370_497.0, [4_503_599_627_370_497.0; 4]),
        (f64::MAX, [f64::MAX; 4]),
        (f64::NEG_INFINITY, [f64::NEG_INFINITY; 4]),
    ];
    for (value, expected) in cases {
        assert_eq!(
            [Floor, Ceil, Nearest, Truncate].map(|way| way.apply(value)),
            expected,
            "{value}"
        );
    }
    assert!(Ceil.apply(-0.3).is_sign_positive());
}

#[test]
fn rounding_is_not_fooled_by_binary_fractions() {
    assert_eq!(Floor.apply(100.0 * 1.15), 115.0);
    assert_eq!(Truncate.apply(-100.0 * 1.15), -115.0);
    assert_eq!(Ceil.apply(100.0 * 1.1), 110.0);
    assert_eq!(Nearest.apply(1.005 * 100.0), 101.0);
    assert_eq!(Ceil.apply(0.1 + 0.2 - 0.3), 0.0);
}

#[test]
fn the_tolerance_is_relative_and_capped() {
    assert_eq!([Floor.apply(100.0 - 5e-8), Floor.apply(100.0 - 2e-7)], [100.0, 99.0]);
    assert_eq!([Floor.apply(1e9 - 5e-5), Floor.apply(1e9 - 2e-4)], [1e9, 1e9 - 1.0]);
}

#[test]
fn the_base_and_each_channel_are_rounded() {
    let floor = Limits::NONE.with_rounding(Floor);
    assert_eq!(within(floor, 10.9, &[mul(10.0)]), 100.0);
    assert_eq!(within(floor, 10.0, &[add(0.5), add(0.5)]), 11.0);
    assert_eq!(within(floor, 10.0, &[add(0.5), add(0.5).with_channel(1)]), 10.0);
}

#[test]
fn bounds_clamp_only_the_final_value() {
    let limits = Limits::NONE.with_min(50.0).with_max(120.0);
    assert_eq!(within(limits, 10.0, &[mul(6.0)]), 60.0);
    assert_eq!(within(limits, 100.0, &[mul(2.0), mul(0.5).with_channel(1)]), 100.0);
    assert_eq!([within(limits, 10.0, &[]), within(limits, 500.0, &[])], [50.0, 120.0]);
}

#[test]
fn rounding_moves_bounds_inward() {
    let limits = Limits::NONE.with_min(1.2).with_max(9.8).with_rounding(Nearest);
    assert_eq!([within(limits, 0.0, &[]), within(limits, 20.0, &[])], [2.0, 9.0]);
}

#[test]
fn the_minimum_wins_where_bounds_cross() {
    assert_eq!(within(Limits::NONE.with_min(10.0).with_max(5.0), 7.0, &[]), 10.0);
}

#[test]
fn a_bound_that_is_not_finite_is_no_bound() {
    assert_eq!(within(Limits::NONE.with_min(f64::INFINITY).with_max(f64::NAN), 7.0, &[]), 7.0);
}

#[test]
fn a_bound_of_negative_zero_gives_zero() {
    for (limits, base) in [(Limits::NONE.with_min(-0.0), -5.0), (Limits::NONE.with_max(-0.0), 5.0)]
    {
        for list in [[add(1.0)], [add(1.0).with_channel(1)]] {
            let result = Calculator::new().calculate_within(list, base, &(), &limits).unwrap();
            assert_eq!(result.value.to_bits(), 0);
        }
    }
}
