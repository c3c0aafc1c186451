//! The actors that the benchmarks of stats share.

use abilitykit::stats::{AttributeDef, MaxChange, PoolDef, StatModifier, StatRules, Stats};

/// An actor with derived attributes, a pool and one item of [`gear`].
#[expect(clippy::missing_panics_doc, reason = "the rules are fixed, and valid")]
pub fn hero() -> Stats {
    let rules = StatRules::builder()
        .attribute("strength", AttributeDef::new().base(10))
        .attribute("agility", AttributeDef::new().base(12))
        .attribute("attack", AttributeDef::new().base("2 * strength + agility"))
        .attribute("max_health", AttributeDef::new().base("100 + 20 * strength").min(1))
        .pool("health", PoolDef::new("max_health").on_max_change(MaxChange::KeepRatio))
        .tag("spell.fire");
    let mut hero = Stats::new(&rules.build().unwrap());
    hero.replace_source("sword", gear()).unwrap();
    hero
}

/// A sword's modifiers.
pub fn gear() -> [StatModifier<'static>; 3] {
    [
        StatModifier::add("strength", 5.0),
        StatModifier::percent_add("attack", 0.1),
        StatModifier::mul("attack", 1.2).for_tags(&["spell.fire"]),
    ]
}

/// Rules in which each attribute is one more than the one before, from `a0`.
///
/// # Panics
/// If there are more attributes than rules can have.
pub fn chain(length: usize) -> StatRules {
    let link = |n| AttributeDef::new().base(format!("a{} + 1", n - 1));
    let first = StatRules::builder().attribute("a0", AttributeDef::new());
    (1..length)
        .rev()
        .fold(first, |rules, n| rules.attribute(format!("a{n}"), link(n)))
        .build()
        .unwrap()
}
