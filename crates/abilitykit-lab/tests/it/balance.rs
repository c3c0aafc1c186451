//! Means and errors of balance runs.

use abilitykit_lab::{Estimate, Figure, Report, Study, check_limits};

use crate::{CRIT, DUEL, load, text};

#[track_caller]
fn figure<'a>(report: &'a Report, variant: usize, label: &str) -> &'a Figure {
    let found = report.variants[variant].figures.iter().find(|figure| figure.label() == label);
    found.unwrap_or_else(|| panic!("there is no {label}"))
}

/// The mean is within four errors of the true one, and the error within 6% of its closed form.
#[track_caller]
fn assert_fits(estimate: Estimate, mean: f64, deviation: f64, runs: u64) {
    let error = deviation / (runs as f64).sqrt();
    assert!((estimate.mean - mean).abs() <= 4.0 * error, "{estimate} is not {mean}");
    assert!((estimate.error - error).abs() <= 0.06 * error, "{estimate} is not ± {error}");
}

#[test]
fn critical_strikes_are_binomial() {
    let report = Study::new(&load(CRIT)).runs(1500).run().unwrap();
    let total = figure(&report, 0, "hero drained.health");
    assert_fits(total.estimate, 7500.0, 100.0 * (60.0_f64 * 0.25 * 0.75).sqrt(), 1500);
    assert_eq!(total.estimate, figure(&report, 0, "hero drained.health strike").estimate);
    assert_eq!(total.histogram.as_ref().unwrap().counts.iter().sum::<u64>(), 1500);
    for (label, mean) in [
        ("seconds", 60.0),
        ("draws", 1.0),
        ("blue wins", 0.0),
        ("hero uses strike", 60.0),
        ("dummy drained.health", 0.0),
    ] {
        assert_fits(figure(&report, 0, label).estimate, mean, 0.0, 1500);
    }
}

#[test]
fn the_earlier_blow_wins_sixteen_duels_of_twenty_seven() {
    let (report, share) = (Study::new(&load(DUEL)).runs(10_000).run().unwrap(), 16.0_f64 / 27.0);
    let deviation = (share * (1.0 - share)).sqrt();
    assert_fits(figure(&report, 0, "blue wins").estimate, share, deviation, 10_000);
    assert_fits(figure(&report, 0, "red wins").estimate, 1.0 - share, deviation, 10_000);
    // A fighter needs more than n rounds with a chance of (n + 1) / 2^n.
    let lasts = |rounds: i32| (f64::from(rounds + 1) / 2_f64.powi(rounds)).powi(2);
    let mean: f64 = (0..100).map(lasts).sum();
    let square: f64 = (0..100).map(|rounds| f64::from(2 * rounds + 1) * lasts(rounds)).sum();
    assert_fits(
        figure(&report, 0, "seconds").estimate,
        mean,
        (square - mean * mean).sqrt(),
        10_000,
    );
}

#[test]
fn the_error_is_how_far_means_scatter_between_seeds() {
    let study = Study::new(&load(DUEL)).runs(60);
    let estimates: Vec<_> = (0..100)
        .map(|seed| figure(&study.clone().seed(seed).run().unwrap(), 0, "blue wins").estimate)
        .collect();
    let squares = estimates.iter().map(|own| ((own.mean - 16.0 / 27.0) / own.error).powi(2));
    assert!((0.6..1.6).contains(&(squares.sum::<f64>() / 100.0)));
}

#[test]
fn batches_in_any_order_give_the_same_bits() {
    let study = Study::sweep(&load(DUEL), 0, "swing", [0.7, 1.1]).unwrap().runs(333);
    let (mut order, mut tally) =
        (Vec::from_iter((0..study.batches()).chain([2, 99])), study.tally());
    fastrand::Rng::with_seed(3).shuffle(&mut order);
    order.into_iter().for_each(|index| tally.add(study.batch(index).unwrap()));
    assert_eq!((tally.progress(), tally.report()), ((333, 333), study.run().unwrap()));
}

#[test]
fn memory_does_not_grow_with_the_runs() {
    let peak = |runs| {
        let study = Study::new(&load(DUEL)).runs(runs);
        allocation_counter::measure(|| drop(study.run().unwrap())).bytes_max
    };
    assert!(peak(10_000) < peak(500) + 2048);
}

#[test]
fn a_hit_is_credited_to_its_ability_or_its_listener() {
    let effects = r#"
        "chop": (cooldown: 2, costs: [(pool: "mana", amount: 5)], triggers: [
            (on: Apply, apply: "hurt", caller: {"amount": 30}),
            (on: Apply, apply: "hurt", to: Source, caller: {"amount": 1}),
            (on: Apply, apply: "rage", to: Source),
        ]),
        "rage": (duration: 1.5, suspended_by: ["calm"]),
        "calm": (duration: 0.5, cooldown: 99, grants: ["calm"], changes: []),
        "mend": (cooldown: 99, changes: [(attribute: "health", by: 500)]),
        "thorns": (triggers: [(on: Received("hurt"), apply: "hurt", to: Other, caller: {"amount": 3})])"#;
    let actors = r#""hero": (team: "blue", priorities: [(use: "chop", on: "enemies"), (use: "calm"), (use: "mend")]),
        "orc": (team: "red", effects: ["thorns"])"#;
    let steps = r#"Advance(7), Fight(seconds: 60, until_empty: "health"), Advance(9)"#;
    let report = Study::new(&load(&text(effects, actors, steps))).runs(3).run().unwrap();
    let lines = report.variants[0]
        .figures
        .iter()
        .filter(|figure| figure.measure != "uses" || figure.effect == "chop");
    assert_eq!(
        Vec::from_iter(lines.map(|figure| format!("{} {}", figure.label(), figure.estimate))),
        [
            "blue wins 1",
            "red wins 0",
            "draws 0",
            "seconds 6",
            "hero survives 1",
            "hero drained.health 100",
            "hero drained.health chop 100",
            "hero restored.health 4",
            "hero restored.health mend 4",
            "hero uses chop 4",
            "hero uptime rage 0.666667",
            "hero uptime calm 0.0833333",
            "orc survives 0",
            "orc drained.health 12",
            "orc drained.health thorns 12",
            "orc restored.health 0",
            "orc uptime thorns 1",
        ]
    );
}

#[test]
fn blows_that_land_together_are_a_draw() {
    let even = load(&DUEL.replace("1.000000001", "1"));
    let (report, share) = (Study::new(&even).runs(4000).run().unwrap(), 5.0_f64 / 27.0);
    assert_fits(figure(&report, 0, "draws").estimate, share, (share * (1.0 - share)).sqrt(), 4000);
}

#[test]
fn shared_seeds_take_the_luck_out_of_a_difference() {
    let (before, after) = (load(CRIT), load(&CRIT.replace("base: 0.25", "base: 0.26")));
    let report = Study::compare(("before", &before), ("after", &after)).runs(1500).run().unwrap();
    // Only a roll between 0.25 and 0.26 makes a difference.
    let difference = figure(&report, 1, "hero drained.health").difference.unwrap();
    assert_fits(difference, 60.0, 100.0 * (60.0_f64 * 0.01 * 0.99).sqrt(), 1500);
    assert!(!difference.is_within_noise());
    assert!(figure(&report, 1, "seconds").difference.unwrap().is_within_noise());
}

#[test]
fn variants_share_the_width_of_their_bins() {
    let report =
        Study::sweep(&load(CRIT), 0, "crit", [0.0, 0.01, 0.5]).unwrap().runs(50).run().unwrap();
    let widths = [0, 1, 2].map(|variant| {
        let figure = figure(&report, variant, "hero drained.health");
        let histogram = figure.histogram.as_ref().unwrap();
        let end = histogram.start + histogram.width * histogram.counts.len() as f64;
        assert!(histogram.start <= figure.min && figure.max < end, "{figure:?}");
        assert_eq!(histogram.counts.iter().sum::<u64>(), 50);
        histogram.width
    });
    assert_eq!(widths, [widths[2]; 3]);
}

#[test]
fn a_figure_that_one_side_lacks_is_zero_there() {
    let (before, after) = (load(CRIT), load(&CRIT.replace("strike", "smite")));
    let report = Study::compare(("before", &before), ("after", &after)).runs(60).run().unwrap();
    for (label, difference) in
        [("hero uses strike", -60.0), ("hero uses smite", 60.0), ("hero drained.health", 0.0)]
    {
        assert_fits(figure(&report, 1, label).difference.unwrap(), difference, 0.0, 60);
    }
}

#[test]
fn a_sweep_and_a_weight_follow_the_line() {
    let crit = load(CRIT);
    let report = Study::sweep(&crit, 0, "crit", [0.0, 1.0]).unwrap().runs(5).run().unwrap();
    assert_eq!(
        [0, 1].map(|variant| figure(&report, variant, "hero drained.health").estimate.mean),
        [6000.0, 12000.0]
    );
    let report = Study::weights(&crit, [(0, "crit", 0.1)]).unwrap().runs(1500).run().unwrap();
    let weight = report.variants[1].weight(figure(&report, 1, "hero drained.health")).unwrap();
    assert_fits(weight, 6000.0, 1000.0 * (60.0_f64 * 0.1 * 0.9).sqrt(), 1500);
    for (actor, attribute, step) in [
        (9, "crit", 1.0),
        (0, "grit", 1.0),
        (0, "health", 1.0),
        (0, "crit", 0.0),
        (0, "crit", f64::NAN),
    ] {
        assert!(Study::weights(&crit, [(actor, attribute, step)]).is_err(), "{attribute} {step}");
    }
}

#[test]
fn a_changed_base_fills_the_pools_and_a_step_keeps_a_formula_alive() {
    let effects = r#""belt": (modifiers: [(attribute: "power", op: Add, value: 5)]),
        "poke": (cooldown: 1, changes: [(attribute: "health", by: "-source.reach")])"#;
    let actors = r#""hero": (team: "blue", effects: ["belt"], priorities: [(use: "poke", on: "enemies")]), "orc": (team: "red")"#;
    let drained = |study: Study| {
        figure(&study.runs(1).run().unwrap(), 1, "hero drained.health").estimate.mean
    };
    let [short, long] =
        [0, 99].map(|seconds| load(&text(effects, actors, &format!("Fight(seconds: {seconds})"))));
    assert_eq!(drained(Study::weights(&short, [(0, "reach", 1.0)]).unwrap()), 31.0);
    assert_eq!(drained(Study::sweep(&long, 1, "power", [10.0, 25.0]).unwrap()), 250.0);
}

#[test]
fn a_limit_fails_at_its_line_with_the_figure() {
    let limited = |limits: &str| {
        let scenario =
            load(&DUEL.replace("steps:", &format!("runs: 2000, limits: [{limits}], steps:")));
        check_limits(&scenario, &Study::new(&scenario).run().unwrap())
    };
    let held = r#"(team: "blue", measure: "wins", min: 0.55, max: 0.65), (actor: "orc", measure: "restored.health", max: 0)"#;
    assert_eq!(limited(held), Ok(2));
    let errors = limited(
        r#"(team: "blue", measure: "wins", min: 0.45, max: 0.55), (measure: "seconds", min: 9)"#,
    )
    .unwrap_err();
    assert!(
        errors.len() == 2
            && errors[0]
                .message()
                .starts_with("expected `wins` of `blue` to be 0.45 to 0.55, but it is 0."),
        "{errors}"
    );
}

#[test]
fn a_run_that_fails_tells_a_seed_that_replays_it() {
    let effects = r#""gamble": (cooldown: 9, triggers: [(on: Apply, chance: 0.02, apply: "echo")]),
        "echo": (triggers: [(on: Apply, when: "power > 0", apply: "echo")])"#;
    let scenario =
        load(&text(effects, r#""hero": (priorities: [(use: "gamble")])"#, "Fight(seconds: 1)"));
    let errors = Study::new(&scenario).seed(5).run().unwrap_err();
    let seed =
        errors[0].notes().find_map(|note| note.strip_prefix("this run has the seed ")).unwrap();
    assert_eq!(
        scenario.with_seed(seed.parse().unwrap()).run().unwrap_err()[0].message(),
        errors[0].message()
    );
}
