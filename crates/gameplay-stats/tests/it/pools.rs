use gameplay_stats::MaxChange::{self, KeepCurrent, KeepMissing, KeepRatio};
use gameplay_stats::{PoolDef, StatModifier as M, StatRules, Stats};

use crate::{actor, base, refusal};

fn hero(policy: MaxChange, health: f64) -> Stats {
    let pool = PoolDef::new("max_health").on_max_change(policy);
    let mut hero =
        actor(StatRules::builder().attribute("max_health", base(100)).pool("health", pool));
    hero.set_pool("health", health).unwrap();
    hero
}

/// The health after each of these maxes, starting from a max of 100.
fn through<const N: usize>(policy: MaxChange, health: f64, maxes: [i32; N]) -> [f64; N] {
    let mut hero = hero(policy, health);
    maxes.map(|max| {
        hero.set_base("max_health", max).unwrap();
        hero["health"]
    })
}

#[test]
fn a_pool_starts_full_and_stays_within_zero_and_its_max() {
    let mut hero = Stats::new(hero(KeepCurrent, 0.0).rules());
    assert_eq!((hero["health"], hero.max("health")), (100.0, Ok(100.0)));
    assert_eq!(hero.change("health", -30.0), Ok(-30.0));
    assert_eq!(hero.change("health", 50.0), Ok(30.0));
    assert_eq!(hero.change("health", -f64::MAX), Ok(-100.0));
    hero.set_pool("health", 1e9).unwrap();
    assert_eq!(hero["health"], 100.0);
    hero.set_pool("health", -5.0).unwrap();
    assert_eq!(hero["health"], 0.0);
    hero.fill_pools();
    assert_eq!(hero["health"], 100.0);
}

#[test]
fn an_actor_with_its_own_bases_starts_full_under_them() {
    for policy in [KeepCurrent, KeepRatio, KeepMissing] {
        let giant = Stats::with_bases(hero(policy, 0.0).rules(), [("max_health", 500)]).unwrap();
        assert_eq!(giant["health"], 500.0);
    }
}

#[test]
fn keep_current_is_the_default_and_only_clamps() {
    assert_eq!(MaxChange::default(), KeepCurrent);
    assert_eq!(through(KeepCurrent, 80.0, [200, 50, 100]), [80.0, 50.0, 50.0]);
}

#[test]
fn keep_ratio_survives_a_max_of_zero() {
    assert_eq!(through(KeepRatio, 25.0, [200, 0, -50, 40]), [50.0, 0.0, 0.0, 10.0]);

    let mut hero = hero(KeepRatio, 25.0);
    hero.set_base("max_health", -50).unwrap();
    assert_eq!((hero.max("health"), hero.change("health", -10.0)), (Ok(0.0), Ok(0.0)));
    hero.set_base("max_health", 100).unwrap();
    assert_eq!(hero["health"], 25.0);
}

#[test]
fn keep_missing_can_empty_a_pool_and_an_empty_one_stays_empty() {
    assert_eq!(through(KeepMissing, 70.0, [200, 40, 20, 100]), [170.0, 10.0, 0.0, 0.0]);
    assert_eq!(through(KeepMissing, 0.0, [200]), [0.0]);
}

#[test]
fn putting_gear_on_and_off_never_drifts() {
    for policy in [KeepCurrent, KeepRatio, KeepMissing] {
        let mut hero = hero(policy, 33.3);
        for round in 0..1_000 {
            let belt = hero.add(M::mul("max_health", 1.1 + f64::from(round) / 7.0)).unwrap();
            hero.remove(belt);
            assert_eq!(hero["health"], 33.3);
        }
    }
}

#[test]
fn a_gear_swap_is_one_change_of_the_max() {
    for (policy, health, expected) in
        [(KeepCurrent, 250.0, 250.0), (KeepMissing, 10.0, 110.0), (KeepRatio, 150.0, 200.0)]
    {
        let mut hero = hero(policy, 0.0);
        hero.replace_source("belt", [M::add("max_health", 200.0)]).unwrap();
        hero.set_pool("health", health).unwrap();
        let new = [M::add("max_health", -100.0), M::add("max_health", 400.0)];

        let mut by_edit = hero.clone();
        let edited = by_edit.edit(|edit| {
            edit.remove_source("belt");
            edit.add(new[0])?;
            edit.add(new[1])
        });
        edited.unwrap();
        hero.replace_source("belt", new).unwrap();
        assert_eq!((hero["health"], by_edit["health"]), (expected, expected));
    }
}

#[test]
fn a_max_in_a_diamond_moves_once() {
    let mut hero = actor(
        StatRules::builder()
            .pool("health", PoolDef::new("100 + up - down"))
            .attribute("down", base("root"))
            .attribute("up", base("middle"))
            .attribute("middle", base("root"))
            .attribute("root", base(0)),
    );
    hero.add(M::add("root", 60.0)).unwrap();
    assert_eq!(hero["health"], 100.0);
}

#[test]
fn formulas_read_pools_live() {
    let mut hero = actor(
        StatRules::builder()
            .attribute("rage", base("100 - health"))
            .pool("shield", PoolDef::new("health / 2"))
            .pool("health", PoolDef::new(100)),
    );
    hero.change("health", -40.0).unwrap();
    assert_eq!((hero["rage"], hero["shield"]), (40.0, 30.0));
}

#[test]
fn a_modifier_on_a_pool_is_refused_with_a_pointer_to_its_max() {
    let mut hero = hero(KeepCurrent, 1.0);
    let health = hero.rules().stat("health").unwrap();
    let expected =
        "`health` is a pool and takes no modifiers; modify what its max reads: `max_health`";
    assert_eq!(refusal(hero.add(M::add("health", 1.0))), expected);
    assert_eq!(refusal(hero.add(M::add(health, 1.0))), expected);
}

#[test]
fn pools_and_attributes_are_not_taken_for_one_another() {
    let mut hero = hero(KeepCurrent, 1.0);
    let before = hero.clone();
    let no_base =
        "the pool `health` cannot be used here: this needs an attribute, since a pool has no base";
    assert_eq!(refusal(hero.base("health")), no_base);
    assert_eq!(refusal(hero.set_base("health", 1)), no_base);
    assert_eq!(refusal(hero.reset_base("health")), no_base);
    let no_pool = "the attribute `max_health` cannot be used here: this needs a pool";
    assert_eq!(refusal(hero.max("max_health")), no_pool);
    assert_eq!(refusal(hero.set_pool("max_health", 1.0)), no_pool);
    assert!(hero.set_pool("health", f64::NAN).is_err() && hero.change("health", f64::NAN).is_err());
    assert_eq!(hero, before);
}

#[test]
fn a_formula_follows_the_max_of_a_pool_that_is_defined_after_it() {
    let rules = StatRules::builder()
        .attribute("missing", base("max.health - health"))
        .attribute("vigor", base(10))
        .pool("health", PoolDef::new("5 * vigor"));
    let mut hero = actor(rules);
    hero.change("health", -20.0).unwrap();
    assert_eq!(hero["missing"], 20.0);
    hero.add(M::add("vigor", 2.0)).unwrap();
    assert_eq!(hero["missing"], 30.0);
    assert!(Stats::load(hero.rules(), &hero.save()).unwrap().0 == hero);
    hero.fill_pools();
    assert_eq!(hero["missing"], 0.0);
}
