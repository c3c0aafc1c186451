use gameplay_stats::{
    EnumDef, GroupRule, IdleReason, ModifierOutcome, PoolDef, Rounding, StatModifier as M,
    StatRules, Stats, StepKind,
};

use crate::{actor, base, with_x};

#[track_caller]
fn check(hero: &Stats, stat: &str, lines: &[&str]) {
    assert_eq!(hero.explain(stat).unwrap().to_string(), lines.join("\n  "));
}

fn runner() -> Stats {
    let mut hero = actor(
        StatRules::builder()
            .attribute("agility", base(10))
            .attribute("speed", base("290 + agility").min(100).round(Rounding::Floor))
            .group("slow", GroupRule::Lowest)
            .tag("mounted")
            .tag("fleeing"),
    );
    for modifier in [
        M::add("speed", 31.0).source("boots"),
        M::percent_add("speed", -0.1).group("slow").source("mud"),
        M::percent_add("speed", -0.3).group("slow").source("frost"),
        M::mul("speed", 2.0).requires(&["mounted"]).source("spurs"),
        M::mul("speed", 1.5).for_tags(&["fleeing"]).source("cowardice"),
    ] {
        hero.add(modifier).unwrap();
    }
    hero
}

#[test]
fn the_text_has_each_step_with_its_source_and_what_did_not_count() {
    let lines = [
        "speed = 231",
        "base 300 = 290 + agility",
        "+31 boots -> 331",
        "-10% mud (not counted: outranked in group slow)",
        "-30% frost -> 231.7",
        "x2 spurs (not counted: requires mounted)",
        "x1.5 cowardice (not counted: only for fleeing)",
        "rounded -> 231",
    ];
    check(&runner(), "speed", &lines);
}

#[test]
fn the_data_has_the_same_and_its_contributions_add_up() {
    let explanation = runner().explain("speed").unwrap();
    assert_eq!((explanation.base, explanation.value), (300.0, 231.0));
    let total: f64 = explanation.steps.iter().map(|step| step.contribution).sum();
    assert!((total + 69.0).abs() < 1e-9);

    let step = |name| explanation.steps.iter().find(|s| s.source.as_deref() == Some(name)).unwrap();
    let StepKind::Modifier(mud) = step("mud").kind else { panic!() };
    assert_eq!((mud.outcome, mud.magnitude), (ModifierOutcome::Outranked, Some(-0.1)));
    assert_eq!(step("mud").group.as_deref(), Some("slow"));
    assert_eq!(step("spurs").idle, Some(IdleReason::Requires("mounted".into())));
}

#[test]
fn a_qualified_read_is_explained_too() {
    let explanation = runner().explain_for("speed", ["fleeing"]).unwrap();
    assert_eq!(Ok(explanation.value), runner().get_for("speed", ["fleeing"]));
    assert!(explanation.to_string().contains("x1.5 cowardice -> 347.55\n"), "{explanation}");
}

#[test]
fn overrides_channels_and_bounds_are_shown() {
    let mut hero = actor(with_x(base(10).max(50)).tag("calm"));
    hero.add_tag("calm").unwrap();
    hero.change("x", 2.0).unwrap();
    hero.add(M::add("x", 5.0).source("ring")).unwrap();
    hero.add(M::override_with("x", 30).source("curse")).unwrap();
    hero.add(M::add("x", 1.0).channel(1).blocked_by(&["calm"])).unwrap();
    hero.add(M::mul("x", 2.0).channel(1)).unwrap();
    let lines = [
        "x = 50",
        "base 12 = 10, changed by 2",
        "set to 30 curse -> 30",
        "+5 ring (not counted: overridden)",
        "+1 (channel 1, not counted: blocked by calm)",
        "x2 (channel 1) -> 60",
        "lowered to the max -> 50",
    ];
    check(&hero, "x", &lines);
}

#[test]
fn weights_caps_and_the_percent_floor_are_shown() {
    let mut hero = actor(
        with_x(base(100).min(1))
            .group("module", GroupRule::Ranked(vec![0.5]))
            .group("aura", GroupRule::Capped { min: 0.0, max: 15.0 }),
    );
    hero.add(M::add("x", 10.0).group("module")).unwrap();
    hero.add(M::add("x", 20.0).group("aura")).unwrap();
    hero.add(M::percent_add("x", -1.5)).unwrap();
    let lines = [
        "x = 1",
        "base 100",
        "+10 (weight 0.5 in group module) -> 105",
        "+20 -> 125",
        "capped by group aura -> 120",
        "-150% -> -60",
        "percentages stop at -100% -> 0",
        "raised to the min -> 1",
    ];
    check(&hero, "x", &lines);
}

#[test]
fn a_base_that_is_not_finite_or_was_replaced_is_shown_as_such() {
    let mut hero = actor(with_x(base("1 / y")).attribute("y", base(0)));
    check(&hero, "x", &["x = 0", "base 0 = 1 / y", "the base is not finite -> 0"]);
    hero.set_base("x", 3).unwrap();
    check(&hero, "x", &["x = 3", "base 3"]);
}

#[test]
fn pools_flags_and_enums_are_explained_in_their_own_words() {
    let mut hero = actor(
        with_x(base(10))
            .pool("health", PoolDef::new("10 * x"))
            .flag("invincible", false)
            .enumeration("skill", EnumDef::new(["slash", "flee", "dance"])),
    );
    hero.change("health", -1.0).unwrap();
    hero.add(M::override_with("invincible", true).source("star")).unwrap();
    hero.add(M::override_with("skill", "flee").priority(1).source("fear")).unwrap();
    hero.add(M::override_with("skill", "dance").source("flute")).unwrap();
    check(&hero, "health", &["health = 99", "max 100 = 10 * x"]);
    check(&hero, "invincible", &["invincible = true", "base false", "set to true star -> true"]);
    let lost = "set to dance flute (not counted: overridden)";
    check(&hero, "skill", &["skill = flee", "base slash", lost, "set to flee fear -> flee"]);
}
