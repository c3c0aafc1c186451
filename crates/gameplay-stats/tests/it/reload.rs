use gameplay_stats::{
    EnumDef, GroupRule, MaxChange, NameKind, PoolDef, StatModifier as M, StatRules,
    StatRulesBuilder, Stats,
};

use crate::{actor, base, hash, with_x};

/// Reloads, checks that loading a save does the same, and returns what was dropped.
#[track_caller]
fn reload(hero: &mut Stats, rules: StatRulesBuilder) -> Vec<(NameKind, String)> {
    let rules = rules.build().unwrap();
    let loaded = Stats::load(&rules, &hero.save()).unwrap();
    let dropped = hero.reload(&rules);
    assert_eq!((&*hero, &dropped), (&loaded.0, &loaded.1));
    dropped.into_iter().map(|dropped| (dropped.kind, dropped.name)).collect()
}

#[test]
fn the_same_rules_change_nothing() {
    let rules = || with_x(base(3)).pool("p", PoolDef::new("x").on_max_change(MaxChange::KeepRatio));
    let mut hero = actor(rules());
    hero.change("p", -1.0).unwrap();
    hero.add(M::mul("x", 1.1).source("ring")).unwrap();
    let before = hero.clone();
    assert_eq!(reload(&mut hero, rules()), []);
    assert_eq!((hash(&hero), &hero), (hash(&before), &before));
}

#[test]
fn new_numbers_apply_and_modifiers_offsets_and_handles_stay() {
    let mut hero = actor(with_x(base(100)).attribute("set", base(1)));
    let x = hero.rules().stat("x").unwrap();
    let ring = hero.add(M::percent_add(x, 0.5)).unwrap();
    hero.change(x, 10.0).unwrap();
    hero.set_base("set", 7).unwrap();

    let new = StatRules::builder()
        .pool("mana", PoolDef::new("x"))
        .attribute("set", base(2))
        .attribute("luck", base(4))
        .attribute("x", base("50 * luck"));
    assert_eq!(reload(&mut hero, new), []);
    assert_eq!([hero[x], hero["set"], hero["luck"], hero["mana"]], [315.0, 7.0, 4.0, 315.0]);
    assert!(hero.remove(ring));
    assert_eq!(hero[x], 210.0);
}

#[test]
fn a_pool_meets_its_new_max_once_under_its_new_policy() {
    use MaxChange::{KeepCurrent, KeepMissing, KeepRatio};
    let rules = |max, policy| with_x(base(max)).pool("p", PoolDef::new("x").on_max_change(policy));
    for (policy, expected) in [(KeepCurrent, 150.0), (KeepRatio, 300.0), (KeepMissing, 350.0)] {
        let mut hero = actor(rules(100, KeepRatio));
        hero.change("p", -25.0).unwrap();
        hero.add(M::mul("x", 2.0)).unwrap();
        assert_eq!(reload(&mut hero, rules(200, policy)), []);
        assert_eq!(hero["p"], expected);
    }
}

#[test]
fn an_enum_keeps_its_value_by_name() {
    let rules = |values| StatRules::builder().enumeration("skill", EnumDef::new(values));
    let mut hero = actor(rules(["a", "b", "c"]));
    hero.set_base("skill", "b").unwrap();
    let forced = hero.add(M::override_with("skill", "c")).unwrap();
    assert_eq!(reload(&mut hero, rules(["c", "a", "b"])), []);
    assert_eq!(hero.variant("skill"), Ok("c"));
    hero.remove(forced);
    assert_eq!(hero.variant("skill"), Ok("b"));
}

#[test]
fn whatever_no_longer_has_a_place_is_reported_once() {
    let mut hero = actor(
        with_x(base(0))
            .attribute("gone", base(0))
            .attribute("now_a_pool", base(0))
            .attribute("now_a_flag", base(0))
            .pool("mana", PoolDef::new(5))
            .enumeration("skill", EnumDef::new(["slash", "flee"]))
            .group("slow", GroupRule::Lowest)
            .tag("had")
            .tag("tested"),
    );
    hero.set_base("gone", 1).unwrap();
    hero.add(M::add("gone", 1.0)).unwrap();
    hero.add(M::add("now_a_pool", 1.0)).unwrap();
    hero.change("now_a_flag", 1.0).unwrap();
    hero.add(M::override_with("skill", "flee")).unwrap();
    hero.add(M::add("x", 1.0).group("slow")).unwrap();
    hero.add(M::add("x", 2.0).blocked_by(&["tested"])).unwrap();
    hero.add_tag("had").unwrap();

    let new = with_x(base(0))
        .pool("now_a_pool", PoolDef::new(9))
        .flag("now_a_flag", false)
        .enumeration("skill", EnumDef::new(["slash"]));
    let expected = [
        (NameKind::Attribute, "gone"),
        (NameKind::Attribute, "now_a_flag"),
        (NameKind::Attribute, "now_a_pool"),
        (NameKind::Pool, "mana"),
        (NameKind::Variant, "flee"),
        (NameKind::Group, "slow"),
        (NameKind::Tag, "had"),
        (NameKind::Tag, "tested"),
    ];
    assert_eq!(reload(&mut hero, new), expected.map(|(kind, name)| (kind, name.to_owned())));
    // A modifier outlives its group, but not its condition.
    assert_eq!([hero["x"], hero["now_a_pool"], hero["now_a_flag"]], [1.0, 9.0, 0.0]);
    assert_eq!(hero.variant("skill"), Ok("slash"));
}
