use modifiers_core::{
    Calculator, Limits, Modifier, ModifierError, ModifierKey, ModifierOp, ModifierView, PercentRule,
};

use crate::support::{Game, KEY, Size, add, mul, of_100, percent, set};

static PLAIN: Calculator = Calculator::new();

#[test]
fn a_fixed_modifier_takes_32_bytes() {
    assert_eq!(size_of::<Modifier>(), 32);
}

#[test]
fn the_result_holds_the_base_sums_override_and_count() {
    let list = [mul(2.0), add(30.0), percent(0.25), add(20.0), percent(0.25), mul(1.5)];
    let result = PLAIN.calculate(list, 500.0, &()).unwrap();
    assert_eq!((result.base, result.value), (500.0, 550.0 * 1.5 * 3.0));
    assert_eq!((result.add_sum, result.percent_sum, result.mul_product), (50.0, 0.5, 3.0));
    assert_eq!((result.override_value, result.count, result.non_finite), (None, 6, 0));

    let result = PLAIN.calculate([add(5.0), set(1000.0)], 500.0, &()).unwrap();
    assert_eq!((result.value, result.override_value, result.add_sum), (1000.0, Some(1000.0), 5.0));
}

#[test]
fn each_percent_rule_follows_its_formula() {
    let list = [add(100.0), percent(0.5), percent(0.25), mul(2.0)];
    let under = |rule| of_100(&Calculator::new().with_percent_rule(rule), &list);
    assert_eq!(under(PercentRule::Summed), 700.0);
    assert_eq!(under(PercentRule::Compounded), 750.0);
    assert_eq!(under(PercentRule::OfBase), 550.0);
}

#[test]
fn summed_percentages_stop_at_zero() {
    assert_eq!(of_100(&PLAIN, &[percent(-0.75), percent(-0.75)]), 0.0);
    assert_eq!(of_100(&PLAIN, &[percent(-1.5), percent(1.0)]), 50.0);
}

#[test]
fn the_override_with_the_highest_priority_wins_then_the_latest() {
    assert_eq!(of_100(&PLAIN, &[set(1.0).with_priority(5), set(2.0), add(9.0)]), 1.0);
    assert_eq!(of_100(&PLAIN, &[set(2.0), set(1.0)]), 1.0);
    assert_eq!(of_100(&PLAIN, &[set(3.0).with_priority(i32::MIN)]), 3.0);
}

#[test]
fn channels_run_in_rising_order_whatever_the_list_order() {
    let list = [add(1.0).with_channel(7), mul(2.0), add(10.0).with_channel(-3)];
    assert_eq!(of_100(&PLAIN, &list), 221.0);
}

#[test]
fn an_override_ends_only_its_own_channel() {
    assert_eq!(of_100(&PLAIN, &[set(10.0), mul(9.0), add(5.0).with_channel(1)]), 15.0);
}

#[test]
fn stacks_act_as_copies() {
    for rule in [PercentRule::Summed, PercentRule::Compounded, PercentRule::OfBase] {
        let calculator = Calculator::new().with_percent_rule(rule);
        for one in [add(3.0), percent(0.5), mul(1.5), set(7.0)] {
            for stacks in 0..6 {
                let copies = vec![one; stacks.into()];
                assert_eq!(
                    of_100(&calculator, &[one.with_stacks(stacks)]),
                    of_100(&calculator, &copies)
                );
            }
        }
    }
}

#[test]
fn whole_points_survive_past_sixteen_million() {
    assert_eq!(PLAIN.calculate([add(1.0)], 16_777_216.0, &()).unwrap().value, 16_777_217.0);
}

#[test]
fn sums_run_in_list_order() {
    let sum = |list: [Modifier; 3]| PLAIN.calculate(list, 0.0, &()).unwrap().value;
    assert_eq!(sum([add(1e16), add(-1e16), add(1.0)]), 1.0);
    assert_eq!(sum([add(1e16), add(1.0), add(-1e16)]), 0.0);
}

#[test]
fn a_magnitude_that_is_not_finite_counts_as_absent_and_is_reported() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        for make in [add, percent, mul, set] {
            let result = PLAIN.calculate([add(5.0), make(bad)], 100.0, &()).unwrap();
            assert_eq!((result.value, result.count, result.non_finite), (105.0, 1, 1));
        }
        let result = PLAIN.calculate([add(5.0)], bad, &()).unwrap();
        assert_eq!((result.base, result.value, result.non_finite), (0.0, 5.0, 1));
    }
}

#[test]
fn a_channel_that_overflows_changes_nothing_and_is_reported() {
    let result = PLAIN.calculate([mul(1e300), mul(0.5).with_channel(1)], 1e300, &()).unwrap();
    assert_eq!((result.value, result.non_finite), (0.5e300, 1));
}

#[test]
fn a_value_is_never_negative_zero() {
    assert!(PLAIN.calculate([mul(0.0)], -5.0, &()).unwrap().value.is_sign_positive());
}

#[test]
fn magnitudes_read_attributes_and_level_from_the_context() {
    let list = [Modifier::add(KEY, Size::OfStrength(0.5)), Modifier::add(KEY, Size::PerLevel(2.0))];
    let game = Game { level: 5.0, strength: 40.0, ..Game::default() };
    assert_eq!(PLAIN.calculate(list, 500.0, &game).unwrap().value, 530.0);
}

#[test]
fn each_fading_modifier_advances_by_its_own_age() {
    let list = [0.0, 4.0].map(|start| Modifier::add(KEY, Size::FadingSince(start)));
    let at = |time| PLAIN.calculate(list, 0.0, &Game { time, ..Game::default() }).unwrap().value;
    assert_eq!([4.0, 6.0, 12.0, 14.0].map(at), [16.0, 12.0, 2.0, 0.0]);
}

#[test]
fn a_failing_magnitude_fails_the_calculation_even_under_an_override() {
    let list = [Modifier::override_with(KEY, Size::Fixed(1.0)), Modifier::add(KEY, Size::Broken)];
    let error = PLAIN.calculate(list, 0.0, &Game::default()).unwrap_err();
    assert_eq!(error, ModifierError::Magnitude { index: 1, error: "no such strategy" });
    assert_eq!(error.to_string(), "modifier 1: no such strategy");
}

#[test]
fn a_list_can_be_a_filter_over_mixed_keys() {
    let all = [add(1.0), Modifier::add(ModifierKey::SHIELD_MAX, 50.0), add(2.0)];
    let damage = all.iter().filter(|modifier| modifier.key == KEY);
    assert_eq!(PLAIN.calculate(damage, 100.0, &()).unwrap().value, 103.0);
}

#[test]
fn a_list_can_be_of_the_callers_own_type() {
    struct Bonus(f64, u32);

    impl ModifierView for Bonus {
        type Magnitude = f64;

        fn op(&self) -> ModifierOp {
            ModifierOp::Add
        }

        fn magnitude(&self) -> &f64 {
            &self.0
        }

        fn stacks(&self) -> u32 {
            self.1
        }
    }

    let list = [Bonus(1.0, 1), Bonus(2.0, 100_000)];
    assert_eq!(PLAIN.calculate(list.iter(), 0.0, &()).unwrap().value, 200_001.0);
}

#[test]
fn a_batch_applies_one_list_to_each_base() {
    let list = [Modifier::add(KEY, Size::PerLevel(2.0)), Modifier::mul(KEY, Size::Fixed(2.0))];
    let game = Game { level: 5.0, ..Game::default() };
    let mut values = [0.0; 3];
    let bases = [100.0, 200.0, 300.0];
    assert_eq!(PLAIN.calculate_batch(list, &bases, &game, &Limits::NONE, &mut values), Ok(0));
    assert_eq!((values, game.evaluations.get()), ([220.0, 420.0, 620.0], 2));
}

#[test]
fn a_bad_base_in_a_batch_affects_only_itself() {
    let (bases, mut values) = ([1.0, f64::NAN, 3.0], [0.0; 3]);
    assert_eq!(PLAIN.calculate_batch([add(1.0)], &bases, &(), &Limits::NONE, &mut values), Ok(1));
    assert_eq!(values, [2.0, 1.0, 4.0]);
}

#[test]
fn a_batch_refuses_slices_of_different_lengths() {
    let outcome = PLAIN.calculate_batch([add(1.0)], &[1.0; 3], &(), &Limits::NONE, &mut [0.0; 2]);
    assert_eq!(outcome, Err(ModifierError::BatchLength { bases: 3, values: 2 }));
}

#[test]
fn a_list_can_mix_magnitudes_of_several_types() {
    type Any = Box<dyn modifiers_core::Magnitude<Game, Error = &'static str>>;
    struct Time;
    impl modifiers_core::Magnitude<Game> for Time {
        type Error = &'static str;

        fn evaluate(&self, game: &Game) -> Result<f64, &'static str> {
            Ok(game.time)
        }
    }

    let list = [Box::new(Time) as Any, Box::new(Size::PerLevel(10.0))]
        .map(|size| Modifier::add(KEY, size));
    let game = Game { level: 2.0, time: 3.0, ..Game::default() };
    assert_eq!(Calculator::new().calculate(&list, 100.0, &game).unwrap().value, 123.0);
}
