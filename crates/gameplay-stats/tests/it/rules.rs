use gameplay_stats::{
    EnumDef, GroupRule, PoolDef, RuleErrors, RuleIssueKind, RuleStep, StatRules, StatRulesBuilder,
};

use crate::{actor, base, refusal, with_x};

#[track_caller]
fn check(rules: StatRulesBuilder, expected: &str) {
    assert_eq!(refusal(rules.build()), expected);
}

#[test]
fn an_unknown_name_in_a_formula_is_located_and_gets_a_suggestion() {
    let rules = with_x(base(1).max("2 * strenght")).attribute("strength", base(1));
    let errors = rules.build().unwrap_err();
    assert_eq!(
        errors.to_string(),
        "attribute `x`, max: unknown attribute or pool `strenght`; did you mean `strength`?"
    );
    let at = &errors.errors()[0].location;
    assert_eq!((&at.path[..], at.span.clone()), (&[RuleStep::Field("max")][..], Some(4..12)));
}

#[test]
fn a_cycle_is_an_error_that_names_its_path() {
    let cycle = |at, path| format!("{at}: these values depend on one another in a cycle: {path}");
    check(with_x(base("x")), &cycle("attribute `x`, base", "x -> x"));
    check(with_x(base("base.x")), &cycle("attribute `x`, base", "base.x -> base.x"));
    check(
        with_x(base("y")).attribute("y", base(1).min("z")).attribute("z", base(1).max("x")),
        &cycle("attribute `x`, base", "x -> y -> z -> x"),
    );
    check(
        with_x(base("health")).pool("health", PoolDef::new("x")),
        &cycle("attribute `x`, base", "x -> health -> x"),
    );
}

#[test]
fn a_name_defined_twice_is_an_error() {
    let twice = |at, name, first| {
        format!("{at}: `{name}` is defined twice; the first is the {first} of that name")
    };
    check(with_x(base(1)).pool("x", PoolDef::new(1)), &twice("pool `x`", "x", "attribute"));
    let group = |rules: StatRulesBuilder| rules.group("g", GroupRule::Lowest);
    check(group(group(StatRules::builder())), &twice("group `g`", "g", "group"));
    check(
        StatRules::builder().enumeration("e", EnumDef::new(["a", "a"])),
        &twice("enum `e`, values[1]", "a", "enum value"),
    );
}

#[test]
fn reserved_empty_and_dotted_names_are_errors() {
    let named = |name| StatRules::builder().attribute(name, base(1));
    for name in ["level", "source", "base"] {
        let expected = format!(
            "attribute `{name}`: `{name}` has a meaning of its own in formulas; name it otherwise, as in `actor_{name}`"
        );
        check(named(name), &expected);
    }
    for name in ["", "a.b"] {
        check(named(name), &format!("attribute `{name}`: a name cannot be empty or have a dot"));
    }
}

#[test]
fn a_stat_cannot_read_what_only_an_effect_has() {
    for name in ["level", "source.x", "caller.x"] {
        let expected = format!("attribute `x`, base: `{name}` has a meaning only in an effect");
        check(with_x(base(name)), &expected);
    }
}

#[test]
fn a_misspelt_prefix_gets_a_suggestion() {
    check(
        with_x(base(1)).attribute("y", base("bsae.x")),
        "attribute `y`, base: unknown attribute or pool `bsae.x`; did you mean `base.x`?",
    );
}

#[test]
fn a_prefix_that_is_near_none_is_not_guessed_at() {
    check(
        with_x(base(1)).attribute("y", base("target.x")),
        "attribute `y`, base: `target.` is not one of the prefixes `base.`, `max.`; \
         for the actor that the formula sits on, write just `x`",
    );
}

#[test]
fn only_a_pool_has_a_max_to_read() {
    check(
        with_x(base(1)).attribute("y", base("max.x")),
        "attribute `y`, base: the attribute `x` cannot be used here: this needs a pool",
    );
}

#[test]
fn a_literal_that_is_not_finite_is_an_error() {
    check(with_x(base(f64::NAN)), "attribute `x`, base: a number must be finite, but this is NaN");
    check(
        StatRules::builder().pool("p", PoolDef::new(f64::INFINITY)),
        "pool `p`, max: a number must be finite, but this is inf",
    );
    assert!(with_x(base("1e999")).build().is_err());
}

#[test]
fn a_result_that_is_not_finite_at_the_start_is_a_warning() {
    let rules = with_x(base(0)).pool("p", PoolDef::new("1 / x")).build().unwrap();
    let [warning] = rules.warnings() else { panic!("{:?}", rules.warnings()) };
    assert_eq!((&*warning.location.name, &warning.kind), ("p", &RuleIssueKind::NotFiniteAtStart));
}

#[test]
fn one_build_reports_every_fault() {
    let rules = with_x(base("1 +"))
        .pool("pool", PoolDef::new(1))
        .attribute("no_base", base("base.pool"))
        .enumeration("empty", EnumDef::new([""; 0]))
        .enumeration("typo", EnumDef::new(["walk"]).base("wlak"))
        .group("crossed", GroupRule::Capped { min: 1.0, max: 0.0 })
        .tag("two..dots");
    let errors = rules.build().unwrap_err();
    let names: Vec<_> = errors.errors().iter().map(|error| &error.location.name).collect();
    assert_eq!(names, ["x", "no_base", "empty", "typo", "crossed", "two..dots"]);
}

#[test]
fn the_report_stops_at_its_limit() {
    let faulty = |rules: StatRulesBuilder, n| rules.attribute(format!("a{n}"), base("nothing"));
    let errors = (0..1_000).fold(StatRules::builder(), faulty).build().unwrap_err();
    assert_eq!(errors.errors().len(), RuleErrors::LIMIT);
}

#[test]
fn formulas_have_every_function() {
    for (formula, expected) in [
        ("min(y, 1) + max(y, 1) + clamp(y, 5, 6) + abs(-y)", 14.0),
        ("floor(y / 3) + ceil(y / 3) + round(-y / 8)", 2.0),
        ("sqrt(y) + pow(y, 2) + exp(y - 4) + ln(y - 3)", 19.0),
        ("(y > 3) + (y <= 3) + if(y == 4, 10, 1 / 0)", 11.0),
    ] {
        assert_eq!(
            actor(with_x(base(formula)).attribute("y", base(4)))["x"],
            expected,
            "{formula}"
        );
    }
}

#[test]
fn bounds_that_always_cross_are_a_warning() {
    let warnings = |max: i32| with_x(base(0).min(5).max(max)).build().unwrap().warnings().to_vec();
    let expected = "attribute `x`, max: this does nothing, because `min` is above it";
    assert_eq!((warnings(4)[0].to_string().as_str(), warnings(5).len()), (expected, 0));
}
