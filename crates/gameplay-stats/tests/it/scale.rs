use allocation_counter::measure;
use gameplay_stats::{
    EnumDef, GroupRule, MaxChange, PoolDef, StatError, StatModifier as M, StatRules,
    StatRulesBuilder, Stats,
};

use crate::{actor, base, refusal, with_x};

/// `a0` is `first`, and each other attribute is one more than the one before. The last is defined first.
fn chain(length: usize, first: &str) -> StatRulesBuilder {
    let link = |rules: StatRulesBuilder, n| {
        rules.attribute(format!("a{n}"), base(format!("a{} + 1", n - 1)))
    };
    (1..length).rev().fold(StatRules::builder(), link).attribute("a0", base(first))
}

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn a_chain_of_ten_thousand_needs_no_deep_stack() {
    on_a_small_stack(|| {
        let mut hero = actor(chain(10_000, "0").tag("fire"));
        let last = hero.rules().stat("a9999").unwrap();
        hero.add(M::add("a0", 1.0)).unwrap();
        hero.add(M::add("a0", 5.0).for_tags(&["fire"])).unwrap();
        assert_eq!((hero[last], hero.get_for(last, ["fire"])), (10_000.0, Ok(10_005.0)));
        assert_eq!(Stats::load(hero.rules(), &hero.save()), Ok((hero, vec![])));
    });
}

#[test]
fn a_cycle_of_ten_thousand_is_one_error() {
    on_a_small_stack(|| assert_eq!(chain(10_000, "a9999").build().unwrap_err().errors().len(), 1));
}

/// The time is measured in the benchmarks.
#[test]
fn ten_times_the_chain_builds_in_about_ten_times_the_memory() {
    let [short, long] = [1_000, 10_000].map(|length| measure(|| drop(actor(chain(length, "0")))));
    assert!(long.count_total < 11 * short.count_total, "{short:?} {long:?}");
    assert!(long.bytes_total < 15 * short.bytes_total, "{short:?} {long:?}");
}

#[test]
fn the_most_stats_work_with_a_hidden_cell_each_and_one_more_is_refused() {
    let pool = |rules: StatRulesBuilder, n| rules.pool(format!("p{n}"), PoolDef::new("base.x"));
    let rules = (1..StatRules::MAX_STATS).fold(with_x(base(9)), pool);
    let mut hero = actor(rules.clone());
    hero.set_base("x", 4).unwrap();
    assert!(hero.iter().all(|(_, value)| value == 4.0));
    assert_eq!(hero.clone(), hero);
    assert_eq!(
        refusal(rules.flag("extra", true).build()),
        "flag `extra`: too many attributes and pools: the limit is 32767"
    );
}

#[test]
fn the_parents_of_a_tag_count_toward_the_limit() {
    let tag = |rules: StatRulesBuilder, n| rules.tag(format!("t{n}"));
    let rules = (1..StatRules::MAX_STATS).fold(StatRules::builder(), tag);
    assert!(rules.clone().tag("t1.a").build().is_ok());
    assert_eq!(refusal(rules.tag("a.b").build()), "tag `a.b`: too many tags: the limit is 32767");
}

#[test]
fn an_actor_with_the_most_modifiers_takes_no_more_but_can_swap_and_load() {
    let mut hero = actor(with_x(base(0)));
    let x = hero.rules().stat("x").unwrap();
    let one = M::add(x, 1.0);
    hero.edit(|edit| (1..Stats::MAX_MODIFIERS).try_for_each(|_| edit.add(one).map(drop))).unwrap();
    hero.add(one.source("ring")).unwrap();

    assert_eq!(hero.add(one), Err(StatError::TooManyModifiers));
    assert_eq!(hero.replace_source("ring", [one, one]), Err(StatError::TooManyModifiers));
    hero.replace_source("ring", [M::add(x, 2.0)]).unwrap();
    assert_eq!(hero[x], 10_001.0);
    assert_eq!(Stats::load(hero.rules(), &hero.save()), Ok((hero, vec![])));
}

#[test]
fn a_warm_actor_allocates_nothing() {
    for length in [1, 200] {
        let mut hero = actor(
            chain(length, "10")
                .attribute("damage", base("2 * base.a0").max("100 * a0"))
                .pool("health", PoolDef::new("10 * a0").on_max_change(MaxChange::KeepRatio))
                .flag("bloodied", "health < 50")
                .enumeration("skill", EnumDef::new(["slash", "flee"]))
                .group("ranked", GroupRule::Ranked(vec![1.0, 0.5]))
                .tag("spell.fire"),
        );
        let mut checkpoint = hero.clone();
        let mut frame = || {
            let gear = [
                M::mul("a0", 1.5).group("ranked").channel(1),
                M::add("a0", 2.0).requires(&["spell"]),
                M::mul("damage", 2.0).for_tags(&["spell.fire"]),
                M::override_with("skill", "flee"),
            ];
            let bonus = hero.add(M::add("a0", 1.0)).unwrap();
            hero.replace_source("staff", gear).unwrap();
            hero.replace_source("staff", gear).unwrap();
            hero.add_tag("spell.fire").unwrap();
            checkpoint.clone_from(&hero);
            hero.change("health", -1e3).unwrap();
            hero.set_base("a0", 20).unwrap();
            assert_eq!(hero.get_for("damage", ["spell.fire"]), Ok(80.0));
            assert_eq!((hero.flag("bloodied"), hero.not_finite().count()), (Ok(true), 0));
            hero.clone_from(&checkpoint);
            assert!(hero == checkpoint && hero.remove(bonus));
            hero.remove_source("staff");
            hero.remove_tag("spell.fire").unwrap();
        };
        assert_ne!(measure(&mut frame).count_total, 0);
        assert_eq!(measure(|| (0..3).for_each(|_| frame())).count_total, 0);
    }
}

#[test]
fn a_small_actor_is_created_without_allocating() {
    let rules = chain(16, "0").build().unwrap();
    assert_eq!(measure(|| assert_eq!(Stats::new(&rules)["a15"], 15.0)).count_total, 0);
}
