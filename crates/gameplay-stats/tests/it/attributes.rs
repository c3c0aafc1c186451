use gameplay_stats::{AttributeDef, Rounding, StatModifier as M, StatRules, Stats};

use crate::{actor, base, refusal, with_x};

#[test]
fn a_diamond_follows_its_root_whatever_the_order_of_definition() {
    let mut hero = actor(
        StatRules::builder()
            .attribute("power", base("attack + max_health / 10"))
            .attribute("attack", base("2 * strength"))
            .attribute("max_health", base("100 + 20 * strength"))
            .attribute("strength", base(10)),
    );
    assert_eq!(hero["power"], 50.0);
    let belt = hero.add(M::add("strength", 5.0)).unwrap();
    assert_eq!((hero["attack"], hero["max_health"], hero["power"]), (30.0, 400.0, 70.0));
    hero.remove(belt);
    assert_eq!(hero["power"], 50.0);
}

#[test]
fn a_bound_that_is_a_stat_is_live() {
    let mut hero = actor(with_x(base(600).min("y").max("550 + y")).attribute("y", base(10)));
    assert_eq!(hero["x"], 560.0);
    hero.set_base("y", 100).unwrap();
    assert_eq!(hero["x"], 600.0);
    hero.set_base("y", 700).unwrap();
    assert_eq!(hero["x"], 700.0);
}

#[test]
fn bounds_clamp_the_final_value_and_spare_the_base() {
    let mut hero = actor(with_x(base(150).max(100)));
    assert_eq!((hero["x"], hero.base("x")), (100.0, Ok(150.0)));
    hero.add(M::mul("x", 0.5)).unwrap();
    assert_eq!(hero["x"], 75.0);
    hero.add(M::override_with("x", 500)).unwrap();
    assert_eq!(hero["x"], 100.0);
}

#[test]
fn min_wins_where_the_bounds_cross() {
    assert_eq!(actor(with_x(base(7).min(10).max(5)))["x"], 10.0);
    assert_eq!(actor(with_x(base(7).min("y").max(5)).attribute("y", base(10)))["x"], 10.0);
}

#[test]
fn rounding_applies_to_the_base_and_after_each_channel() {
    let mut hero = actor(with_x(base(299.9).round(Rounding::Floor)));
    assert_eq!(hero.base("x"), Ok(299.0));
    for (channel, factor, expected) in [(0, 1.1, 328.0), (1, 1.5, 492.0), (2, 0.5, 246.0)] {
        hero.add(M::mul("x", factor).channel(channel)).unwrap();
        assert_eq!(hero["x"], expected);
    }
}

#[test]
fn rounding_is_not_fooled_by_binary_fractions() {
    let mut hero = actor(with_x(base(100).round(Rounding::Floor)));
    hero.add(M::mul("x", 1.15)).unwrap();
    assert_eq!(hero["x"], 115.0);
}

#[test]
fn each_rounding_goes_its_own_way() {
    use Rounding::{Ceil, Floor, Nearest, Truncate};
    let round = |value: f64| {
        [Floor, Ceil, Nearest, Truncate].map(|way| actor(with_x(base(value).round(way)))["x"])
    };
    assert_eq!(round(2.5), [2.0, 3.0, 3.0, 2.0]);
    assert_eq!(round(-2.5), [-3.0, -2.0, -3.0, -2.0]);
}

#[test]
fn rounding_moves_bounds_inward() {
    let bounded = |value| actor(with_x(base(value).min(1.2).max(8.8).round(Rounding::Nearest)));
    assert_eq!((bounded(0)["x"], bounded(20)["x"]), (2.0, 8.0));
}

#[test]
fn a_formula_can_read_a_base_even_in_that_attributes_bound() {
    let rules = with_x(base("10 * y").max("2 * base.x"));
    let mut hero = actor(rules.attribute("y", base(1)).attribute("bonus", base("x - base.x")));
    hero.add(M::add("x", 15.0)).unwrap();
    assert_eq!((hero["x"], hero["bonus"]), (20.0, 10.0));
    hero.add(M::add("y", 1.0)).unwrap();
    assert_eq!((hero["x"], hero["bonus"]), (35.0, 15.0));
    hero.change("x", -15.0).unwrap();
    assert_eq!((hero["x"], hero["bonus"]), (10.0, 5.0));
}

#[test]
fn a_change_is_an_offset_on_a_live_formula_and_set_base_replaces_both() {
    let mut hero = actor(with_x(base("2 * y")).attribute("y", base(10)));
    assert_eq!(hero.change("x", 3.0), Ok(3.0));
    hero.set_base("y", 20).unwrap();
    assert_eq!(hero["x"], 43.0);

    hero.set_base("x", 7).unwrap();
    hero.set_base("y", 30).unwrap();
    assert_eq!(hero["x"], 7.0);
    hero.change("x", 1.0).unwrap();
    assert_eq!(hero["x"], 8.0);

    hero.reset_base("x").unwrap();
    assert_eq!(hero["x"], 60.0);
}

#[test]
fn a_base_that_is_not_finite_counts_as_zero_and_is_reported() {
    let mut hero = actor(with_x(base("1 / y")).attribute("y", base(2)));
    hero.add(M::add("x", 3.0)).unwrap();
    assert_eq!((hero["x"], hero.not_finite().count()), (3.5, 0));
    hero.set_base("y", 0).unwrap();
    assert_eq!(hero["x"], 3.0);
    assert_eq!(hero.not_finite().collect::<Vec<_>>(), [hero.rules().stat("x").unwrap()]);
}

#[test]
fn a_bound_that_is_not_finite_is_no_bound_and_is_reported() {
    let hero = actor(with_x(base(5).min("1 / y")).attribute("y", AttributeDef::new()));
    assert_eq!((hero["x"], hero.not_finite().count()), (5.0, 1));
}

#[test]
fn a_modifier_that_overflows_is_left_out_and_reported() {
    let mut hero = actor(with_x(base(1e300)));
    hero.add(M::mul("x", 1e300)).unwrap();
    assert_eq!((hero["x"], hero.not_finite().count()), (1e300, 1));
}

#[test]
fn numbers_that_are_not_finite_are_refused_and_change_nothing() {
    let mut hero = actor(with_x(base(1)));
    hero.change("x", f64::MAX).unwrap();
    let (before, x) = (hero.clone(), hero.rules().stat("x").unwrap());
    let expected = "the number given for `x` is not finite";
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert_eq!(refusal(hero.set_base("x", bad)), expected);
        assert_eq!(refusal(hero.change("x", bad)), expected);
        assert_eq!(refusal(hero.add(M::add("x", bad))), expected);
        assert_eq!(refusal(hero.add(M::add(x, bad))), expected);
    }
    assert_eq!(refusal(hero.change("x", f64::MAX)), expected);
    assert_eq!(hero, before);
}

#[test]
fn negative_zero_is_zero() {
    let rules = with_x(base(1)).attribute("y", base("min(1 / base.x, 5)")).build().unwrap();
    let with = |x: f64| Stats::with_bases(&rules, [("x", x)]).unwrap();
    assert_eq!(with(-0.0), with(0.0));
    assert_eq!(with(-0.0)["y"], 5.0);
}

#[test]
fn actors_share_rules_and_nothing_else_and_cross_threads() {
    let mut hero = actor(with_x(base(1)));
    let (twin, orc) = (hero.clone(), Stats::new(hero.rules()));
    std::thread::scope(|scope| drop(scope.spawn(|| hero.add(M::add("x", twin["x"])))));
    assert_eq!((hero["x"], twin["x"], orc["x"]), (2.0, 1.0, 1.0));
}

#[test]
fn numbers_and_tables_are_taken_as_a_game_holds_them() {
    let rules = with_x(base(1_u32)).attribute("y", base(0.5_f32)).attribute("z", base(0.1));
    let table = std::collections::BTreeMap::from([("x".to_owned(), 12.0)]);
    let mut hero = Stats::with_bases(&rules.build().unwrap(), &table).unwrap();
    hero.add(M::override_with("y", 2.5_f32)).unwrap();
    assert_eq!((hero["x"], hero["y"], hero["z"]), (12.0, 2.5, 0.1));
}
