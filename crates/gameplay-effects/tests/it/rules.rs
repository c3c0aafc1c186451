//! Building rules in code: errors and warnings with their places.

use gameplay_stats::{AttributeDef, GroupRule, ModifierOp, PoolDef, RuleIssue};
use modifiers_strategy::StrategyData;

use crate::game::*;

fn builder() -> RulesBuilder {
    Rules::builder()
        .attribute("power", AttributeDef::new())
        .attribute("attack", AttributeDef::new().base("2 * power"))
        .pool("mana", PoolDef::new("attack"))
}

fn add(stat: &str, value: &str) -> ModifierDef {
    ModifierDef::new(stat, ModifierOp::Add, value)
}

fn lines(issues: &[RuleIssue]) -> Vec<String> {
    issues.iter().map(RuleIssue::to_string).collect()
}

fn errors(rules: RulesBuilder) -> Vec<String> {
    lines(rules.build().unwrap_err().errors())
}

#[test]
fn one_build_reports_every_fault_with_its_place() {
    let effect = EffectDef::new()
        .period(1e-10)
        .modifiers([add("mana", "1"), add("power", "sorce.power").decay(DecayDef::new())])
        .changes([ChangeDef::new("manna", f64::NAN).curve([(2.0, 1.0), (1.0, 1.0)])])
        .costs([CostDef::new("power", -1), CostDef::new("mana", 1), CostDef::new("mana", 1)])
        .strategies([StrategyData::new("state.set", "move")])
        .stacking(StackingDef::new().limit(0).refresh(Refresh::Carry(-1.0)))
        .grants(["a..b"])
        .on_expiry(["bda"]);
    let built =
        builder().effect("bad", effect).effect("bad", EffectDef::new()).build().unwrap_err();
    let places: Vec<_> = built.errors().iter().map(|error| error.location.to_string()).collect();
    let paths = [
        "period",
        "modifiers[0].attribute",
        "modifiers[1].value",
        "modifiers[1].decay",
        "changes[0].attribute",
        "changes[0].by",
        "changes[0].curve",
        "costs[0].amount",
        "costs[0].pool",
        "costs[2].pool",
        "strategies[0]",
        "stacking.limit",
        "stacking.refresh",
        "grants[0]",
        "on_expiry[0]",
    ];
    assert_eq!(places[0], "effect `bad`");
    assert_eq!(places[1..], paths.map(|path| format!("effect `bad`, {path}")));
}

#[test]
fn a_cycle_through_a_live_source_is_refused_but_not_through_a_snapshot() {
    let effect = EffectDef::new().modifiers([add("power", "source.attack")]);
    assert!(builder().effect("loop", effect.clone()).build().is_ok());
    let cycle = "these values depend on one another in a cycle: power -> attack -> power";
    let live = builder().effect("loop", effect.capture(Capture::Live));
    assert_eq!(errors(live), [format!("effect `loop`, modifiers[0].value: {cycle}")]);
}

#[test]
fn circles_of_suspension_are_refused() {
    let effect = |grants, by| EffectDef::new().grants([grants]).suspended_by([by]);
    let pair = builder().effect("a", effect("x.deep", "y")).effect("b", effect("y", "x"));
    let cycle = "these effects could suspend one another in a cycle";
    assert_eq!(errors(pair), [format!("effect `a`, suspended_by[0]: {cycle}: a -> b -> a")]);
    let alone = builder().effect("a", effect("x", "x"));
    assert_eq!(errors(alone), [format!("effect `a`, suspended_by[0]: {cycle}: a -> a")]);
    assert!(builder().effect("a", effect("x", "x.deep")).build().is_ok());
}

#[test]
fn what_can_never_matter_is_a_warning() {
    let effect = EffectDef::new()
        .tags(["fire.bolt"])
        .requires(["stunned", "by_code"])
        .removes(["fire", "ice"])
        .on_expiry(["odd"]);
    let rules = builder().tag("by_code.x").group("slow", GroupRule::Lowest).effect("odd", effect);
    let warnings = [
        "effect `odd`, on_expiry: this does nothing, because there is no `duration`",
        "effect `odd`, requires[0]: the tag `stunned` is tested, but never granted",
        "effect `odd`, removes[1]: no effect has the tag `ice`",
        "group `slow`: no effect uses this group",
    ];
    assert_eq!(lines(rules.build().unwrap().warnings()), warnings);
}

#[test]
fn captures_are_limited_across_triggers() {
    let reads = |range: std::ops::Range<usize>| {
        EffectDef::new().changes(range.map(|n| ChangeDef::new("mana", format!("caller.n{n}"))))
    };
    let limit = Rules::MAX_CAPTURES;
    assert!(builder().effect("a", reads(0..limit)).build().is_ok());
    assert_eq!(errors(builder().effect("a", reads(0..limit + 1))).len(), 1);
    let parent = reads(limit..limit + 1).duration(1).on_expiry(["a"]);
    assert_eq!(errors(builder().effect("a", reads(0..limit)).effect("b", parent)).len(), 1);
}
