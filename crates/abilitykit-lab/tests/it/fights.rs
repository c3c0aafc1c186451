//! Who acts when in a `Fight`, as the timeline tells it.

use std::time::Duration;

use abilitykit::effects::RonFile;
use abilitykit_lab::text::seconds;
use abilitykit_lab::{Moment, Selection, Timeline};

use crate::{load, text};

const RED: &str = r#""orc": (team: "red")"#;

/// Each event of this kind, as "time source>target effect".
#[track_caller]
fn log(event: &str, effects: &str, actors: &str, steps: &str) -> Vec<String> {
    let scenario = load(&text(effects, actors, steps));
    scenario.run().unwrap();
    let timeline = Timeline::record(&scenario, &Selection::default()).unwrap();
    let rows = timeline.rows().iter().filter(|row| row.event == event);
    rows.map(|row| {
        let [source, effect] = [row.source, row.effect].map(Option::unwrap_or_default);
        format!("{} {source}>{} {effect}", seconds(row.time), row.actor).trim().into()
    })
    .collect()
}

#[test]
fn the_first_usable_entry_is_used_as_soon_as_it_can_be_and_at_the_last_instant_too() {
    let effects = r#""big": (cooldown: 3, shared_cooldowns: [(name: "any", duration: 1.25)]),
        "small": (shared_cooldowns: [(name: "any", duration: 1.25)])"#;
    let hero = r#""hero": (priorities: [(use: "big"), (use: "small")])"#;
    let expected = [(0.0, "big"), (1.25, "small"), (2.5, "small"), (3.75, "big")];
    assert_eq!(
        log("applied", effects, hero, "Fight(seconds: 3.75)"),
        expected.map(|(time, name)| format!("{time} hero>hero {name}"))
    );
}

#[test]
fn an_actor_looks_again_at_once_and_again_after_a_later_actor() {
    let effects = r#""spend": (costs: [(pool: "mana", amount: 40)]),
        "gift": (cooldown: 9, changes: [(attribute: "mana", by: 30)])"#;
    let actors = r#""a": (priorities: [(use: "spend")]), "b": (priorities: [(use: "gift", on: "allies", when: "other.mana < 50")])"#;
    assert_eq!(
        log("applied", effects, actors, "Fight(seconds: 1)"),
        ["0 a>a spend", "0 a>a spend", "0 b>a gift", "0 a>a spend"]
    );
}

#[test]
fn when_reads_the_user_and_the_nearest_target_that_accepts_is_taken() {
    let effects = r#""mark": (costs: [(pool: "mana", amount: 20)], grants: ["marked"], blocked_by: ["marked"])"#;
    let actors = r#""hero": (team: "blue", priorities: [(use: "mark", on: "enemies", when: "mana > 50")]),
        "friend": (team: "blue"), "far": (team: "red", at: (9, 0)), "near": (team: "red", at: (1, 0)),
        "tie": (team: "green", at: (0, 1)), "mid": (team: "red", at: (5, 0))"#;
    assert_eq!(
        log("applied", effects, actors, "Fight(seconds: 5)"),
        ["0 hero>near mark", "0 hero>tie mark", "0 hero>mid mark"]
    );
}

#[test]
fn a_condition_on_time_left_is_met_at_its_very_nanosecond() {
    let effects = r#""burn": (duration: 10, cooldown: 20), "fan": (cooldown: 100),
        "flare": (cooldown: 100, when: "left.burn <= 0.5 * source.power")"#;
    for (entry, time) in [
        (r#"use: "fan", when: "other.left.burn <= 3""#, "7"),
        (r#"use: "fan", when: "other.mine.left.burn < 3""#, "7.000000001"),
        (r#"use: "fan", when: "other.left.burn == 2.5""#, "7.5"),
        (r#"use: "fan", when: "other.left.burn <= 4 and other.left.burn > 3.999""#, "6"),
        (r#"use: "fan", when: "abs(other.left.burn - 5) <= 0.25""#, "4.75"),
        (r#"use: "fan", when: "cooldown.burn <= 4""#, "16"),
        (r#"use: "fan", when: "recharges.burn == 0""#, "20"),
        (r#"use: "flare""#, "5"),
    ] {
        let actors =
            format!(r#""hero": (team: "blue", priorities: [(on: "enemies", {entry})]), {RED}"#);
        let log = log(
            "applied",
            effects,
            &actors,
            r#"Apply(effect: "burn", source: "hero", target: "orc"), Fight(seconds: 30)"#,
        );
        assert!(log.len() == 2 && log[1].starts_with(&format!("{time} ")), "{entry}: {log:?}");
    }
}

#[test]
fn jumping_finds_what_looking_every_tenth_of_a_second_finds() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..40 {
        let mut tenths = || f64::from(random.u32(1..60)) / 10.0;
        let effects = format!(
            r#""dot": (duration: {}, stacking: (), cooldown: {}), "zap": (cooldown: {}, charges: 2, cast: (windup: {})),
            "nuke": (cooldown: {}, cooldown_changes: [(of: "zap", by: -1)]), "metronome": (period: 0.1)"#,
            tenths(),
            tenths(),
            tenths(),
            tenths(),
            tenths()
        );
        let actors = format!(
            r#""hero": (priorities: [(use: "nuke", when: "cooldown.zap <= {} and left.dot >= {}"),
                (use: "dot", when: "left.dot <= {}"), (use: "zap", when: "cooldown.nuke <= {}")])"#,
            tenths(),
            tenths(),
            tenths(),
            tenths()
        );
        let polled = log(
            "applied",
            &effects,
            &actors,
            r#"Apply(effect: "metronome", target: "hero"), Fight(seconds: 20)"#,
        );
        assert_eq!(
            log("applied", &effects, &actors, "Fight(seconds: 20)"),
            polled[1..],
            "{effects}\n{actors}"
        );
    }
}

#[test]
fn a_long_quiet_fight_takes_few_steps() {
    let hero =
        r#""hero": (effects: ["aura"], priorities: [(use: "rare", when: "left.aura < 10")])"#;
    let scenario = load(&text(
        r#""aura": (duration: 1000000), "rare": (cooldown: 1e8)"#,
        hero,
        "Fight(seconds: 1e7)",
    ));
    let mut playback = scenario.play(None);
    assert!(std::iter::from_fn(|| playback.step().unwrap().then_some(())).count() < 10);
}

#[test]
fn an_actor_that_is_out_stops_casting_stays_out_and_is_in_no_set() {
    let effects = r#""slay": (cast: (windup: 1), triggers: [(on: Apply, apply: "hurt", caller: {"amount": 500})]),
        "slow": (cast: (windup: 9)), "regrow": (period: 1.25, changes: [(attribute: "health", by: 1)]), "ping": (),
        "sonar": (period: 1.5, triggers: [(on: Tick, apply: "ping", to: Near(set: "enemies"))])"#;
    let actors = r#""hero": (team: "blue", effects: ["sonar"], priorities: [(use: "slay", on: "enemies")]),
        "a": (team: "red", effects: ["regrow"], priorities: [(use: "slow")]), "b": (team: "red")"#;
    let steps = r#"Fight(seconds: 60, until_empty: "health"), ExpectCast(source: "a", phase: Idle),
        ExpectCast(source: "hero", phase: Idle), Expect(target: "a", attribute: "health", value: 1)"#;
    assert_eq!(log("out", effects, actors, steps), ["1 >a", "2 >b"]);
    assert_eq!(log("interrupted", effects, actors, steps), ["1 a>a slow"]);
    let applied = log("applied", effects, actors, steps);
    assert_eq!(
        Vec::from_iter(applied.iter().filter(|line| line.ends_with("ping"))),
        ["1.5 hero>b ping"]
    );
}

#[test]
fn steps_go_on_from_where_a_fight_ended() {
    let effects = r#""jab": (cooldown: 2, changes: [(attribute: "health", by: -50)])"#;
    let actors =
        format!(r#""hero": (team: "blue", priorities: [(use: "jab", on: "enemies")]), {RED}"#);
    let fight = r#"Fight(seconds: 60, until_empty: "health")"#;
    let steps = format!(
        r#"{fight}, Advance(5), SaveAndLoad, SetPool(target: "orc", pool: "health", value: 50), {fight}, Advance(1)"#
    );
    assert_eq!(log("out", effects, &actors, &steps), ["2 >orc", "7 >orc"]);
    let scenario = load(&text(effects, &actors, &steps));
    assert_eq!(Moment::at(&scenario, None).unwrap().time().as_secs_f64(), 8.0);
    for (millis, health) in [(0, 50.0), (1999, 50.0), (2000, 0.0)] {
        let moment = Moment::at(&scenario, Some(Duration::from_millis(millis))).unwrap();
        assert_eq!(
            (moment.time().as_millis(), moment.playback().stats(1).unwrap()["health"]),
            (millis.into(), health)
        );
    }
}

#[test]
fn starting_effects_leave_the_pools_full() {
    let effects = r#""belt": (modifiers: [(attribute: "power", op: Add, value: 5)])"#;
    let steps = r#"Expect(target: "hero", attribute: "health", value: 150)"#;
    assert_eq!(
        log("applied", effects, r#""hero": (effects: ["belt"])"#, steps),
        ["0 hero>hero belt"]
    );
}

#[test]
fn an_entry_without_end_is_named() {
    for effect in [
        "()",
        "(cast: ())",
        "(duration: 5)",
        "(duration: 5, stacking: ())",
        r#"(cooldown: "0 * power")"#,
    ] {
        let hero = "\"hero\": (priorities: [(use: \"fine\"),\n(use: \"spin\")])";
        let text =
            text(&format!(r#""fine": (cooldown: 1), "spin": {effect}"#), hero, "Fight(seconds: 1)");
        let errors = load(&text).run().unwrap_err();
        assert!(
            errors[0].message().contains("`spin`") && errors[0].message().contains("`hero`"),
            "{errors}"
        );
        assert_eq!(&text[errors[0].range().unwrap()], r#"(use: "spin")"#);
    }
}

#[test]
fn mistakes_are_reported_where_they_are() {
    let entry = |entry: &str| {
        text(
            r#""jab": (cooldown: 1)"#,
            &format!(r#""hero": (team: "blue", priorities: [({entry})])"#),
            "Fight(seconds: 1)",
        )
    };
    let limit = |limit: &str| {
        entry(r#"use: "jab""#).replace("steps:", &format!("limits: [({limit})], steps:"))
    };
    let cases = [
        entry(r#"use: "jap""#),
        entry(r#"use: "jab", on: "enemy""#),
        entry(r#"use: "jab", when: "manna > 50""#),
        entry(r#"use: "jab", when: "target.health > 50""#),
        entry(r#"use: "jab", when: "random() < 0.5""#),
        entry(r#"use: "jab", when: "caller.x""#),
        entry(r#"use: "jab", when: "left.jap < 1""#),
        entry(r#"use: "hurt""#),
        entry(r#"use: "hurt", caller: {"amount": 1}"#),
        entry(r#"use: "jab", on: "enemies""#),
        entry(r#"use: "jab""#).replace("Fight(seconds: 1)", "Advance(1)"),
        text("", r#""hero": (effects: ["hurt"])"#, ""),
        text("", "", r#"Fight(seconds: -1, until_empty: "power")"#),
        limit(r#"measure: "wins", actor: "hero", min: 0.4"#),
        limit(r#"measure: "wins", team: "blu", min: 0.4"#),
        limit(r#"measure: "wins", team: "blue", min: 45, max: 55"#),
        limit(r#"measure: "drained.helth", actor: "hero", min: 4"#),
        limit(r#"measure: "seconds""#),
        limit(r#"measure: "seconds", min: 2, max: 1"#),
    ];
    let mut lines = String::new();
    for text in cases {
        let report = RonFile::new("test.ron", &text).check();
        assert!(!report.diagnostics().is_empty(), "{text}");
        for found in report.diagnostics() {
            let (place, help) = (&text[found.range().unwrap()], found.help().unwrap_or("-"));
            lines += &format!("{place}\n  {:?}: {}\n  {help}\n", found.severity(), found.message());
        }
    }
    insta::assert_snapshot!(lines);
}
