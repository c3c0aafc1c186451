use modifiers_core::{Calculator, GroupRule, Limits, Modifier, ModifierCache, PercentRule};

use crate::operators::{CUSTOM, Doubler};
use crate::support::{Game, KEY, Size};

#[derive(Default)]
struct Bench {
    cache: ModifierCache<Size>,
    calculator: Calculator,
    list: Vec<Modifier<Size>>,
    game: Game,
}

impl Bench {
    fn adding(sizes: &[Size]) -> Self {
        Self {
            list: sizes.iter().map(|&size| Modifier::add(KEY, size)).collect(),
            ..Self::default()
        }
    }

    /// The value of 100, and whether it had to be calculated.
    fn read(&mut self) -> (f64, bool) {
        let before = self.game.evaluations.get();
        let result =
            self.cache.calculate(&self.calculator, &self.list, 100.0, &self.game, &Limits::NONE);
        (result.unwrap().value, self.game.evaluations.get() > before)
    }
}

#[test]
fn a_result_is_reused_until_something_that_it_read_changes() {
    let mut bench = Bench::adding(&[Size::OfStrength(0.5)]);
    assert_eq!([bench.read(), bench.read()], [(100.0, true), (100.0, false)]);
    bench.game.level = 9.0;
    assert_eq!(bench.read(), (100.0, false));
    bench.game.strength = 10.0;
    assert_eq!([bench.read(), bench.read()], [(105.0, true), (105.0, false)]);
}

#[test]
fn a_changed_magnitude_in_the_middle_of_the_list_is_seen() {
    let mut bench =
        Bench::adding(&[Size::Fixed(1.0), Size::Fixed(2.0), Size::PerLevel(1.0), Size::Fixed(4.0)]);
    bench.game.level = 1.0;
    assert_eq!(bench.read().0, 108.0);
    bench.list[1].magnitude = Size::Fixed(20.0);
    assert_eq!(bench.read().0, 126.0);
    bench.list[2].magnitude = Size::PerLevel(2.0);
    assert_eq!(bench.read().0, 127.0);
    bench.list.pop();
    assert_eq!(bench.read().0, 123.0);
}

#[test]
fn decay_advances_through_the_cache() {
    let mut bench = Bench::adding(&[Size::FadingSince(0.0)]);
    assert_eq!(bench.read().0, 110.0);
    bench.game.time = 4.0;
    assert_eq!(bench.read().0, 106.0);
}

#[test]
fn another_calculators_rules_are_seen() {
    let mut bench = Bench::adding(&[Size::Fixed(1.0), Size::Fixed(2.0)]);
    for (rule, expected) in [(GroupRule::Highest, 102.0), (GroupRule::Lowest, 101.0)] {
        bench.calculator = Calculator::new();
        let group = bench.calculator.add_group(rule).unwrap();
        bench.list.iter_mut().for_each(|modifier| modifier.group = Some(group));
        assert_eq!(bench.read().0, expected);
    }
    bench.list = vec![Modifier::percent_add(KEY, Size::Fixed(1.0)); 2];
    assert_eq!(bench.read().0, 300.0);
    bench.calculator = Calculator::new().with_percent_rule(PercentRule::Compounded);
    assert_eq!(bench.read().0, 400.0);
}

#[test]
fn random_magnitudes_and_custom_operators_are_never_cached() {
    let mut bench = Bench::adding(&[Size::Random]);
    assert_ne!(bench.read().0, bench.read().0);
    bench.calculator.operators_mut().register(CUSTOM, Doubler::default());
    bench.list = vec![Modifier::new(KEY, CUSTOM, Size::PerLevel(1.0))];
    assert_eq!([bench.read(), bench.read()], [(200.0, true); 2]);
}

#[test]
fn switching_off_or_invalidating_forces_a_calculation() {
    let mut bench = Bench::adding(&[Size::PerLevel(1.0)]);
    bench.read();
    bench.cache.invalidate();
    assert_eq!([bench.read().1, bench.read().1], [true, false]);
    bench.cache.set_enabled(false);
    assert_eq!([bench.cache.is_enabled(), bench.read().1, bench.read().1], [false, true, true]);
    bench.cache.set_enabled(true);
    assert_eq!([bench.read().1, bench.read().1], [true, false]);
}

#[test]
fn an_error_does_not_leave_the_old_result_behind() {
    let mut bench = Bench::adding(&[Size::PerLevel(1.0)]);
    bench.read();
    let broken = [Modifier::add(KEY, Size::Broken)];
    for _ in 0..2 {
        assert!(
            bench
                .cache
                .calculate(&bench.calculator, broken, 100.0, &bench.game, &Limits::NONE)
                .is_err()
        );
    }
}
