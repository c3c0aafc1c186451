//! Chains of triggers: their limits, events, traces and previews.

use gameplay_stats::PoolDef;

use crate::game::*;

const PIPELINE: &str = r#"
    "sword": (triggers: [(on: Apply, apply: "hit", caller: { "amount": "2 * source.power", "spin": 1 })]),
    "hit": (triggers: [(
        on: Apply, apply: "damage", caller: { "amount": "caller.amount * if(random() < 0.6, 2, 1)" },
    )]),
    "damage": (changes: [(attribute: "health", by: "-caller.amount")]),
    "thorns": (triggers: [(
        on: Received("damage"), apply: "damage", to: Other, caller: { "amount": "-0.25 * moved.health" },
    )]),
    "nova": (triggers: [(on: Apply, apply: "damage", to: Near(set: "all"), caller: { "amount": 1 })]),
"#;

#[test]
fn events_tell_the_cause_the_caller_values_and_the_damage() {
    let mut game = Game::new(PIPELINE);
    game.apply("thorns");
    game.effects.drain_events().count();
    game.effects.force_rolls([0.1]);
    game.cast(ANN, "sword", HERO);

    let (rules, mut numbers) = (game.effects.rules().clone(), Vec::new());
    let name = |effect| rules.effect_name(effect).unwrap();
    let lines = game.effects.drain_events().filter_map(|event| match event.kind {
        EventKind::Caused { application, cause, origin } => {
            numbers.push(application);
            let cause = cause.and_then(|cause| numbers.iter().position(|&known| known == cause));
            Some(format!("{} after {cause:?} for {}", name(event.effect?), name(origin)))
        }
        EventKind::CallerValue { name, value, .. } => {
            Some(format!("{}={value}", rules.caller_name(name)?))
        }
        EventKind::Rolled { roll, .. } => Some(format!("rolled {roll}")),
        EventKind::Moved { application, by, .. } => {
            assert_eq!(numbers.last(), Some(&application));
            Some(format!("#{} {by}", event.target))
        }
        _ => None,
    });
    let expected = [
        "sword after None for sword",
        "hit after Some(0) for sword",
        "amount=20",
        "spin=1",
        "rolled 0.1",
        "damage after Some(1) for sword",
        "amount=40",
        "#0 -40",
        "damage after Some(2) for thorns",
        "amount=10",
        "#1 -10",
    ];
    assert_eq!(lines.collect::<Vec<_>>(), expected);
}

#[test]
fn rules_without_triggers_report_details_only_on_request() {
    let mut game = Game::new(r#""cut": (changes: [(attribute: "health", by: -1)])"#);
    game.apply("cut");
    assert_eq!(game.log(), ["0 #0 cut Applied", "0 #0 cut health=99"]);
    game.effects.set_event_details(true);
    game.apply("cut");
    assert_eq!(
        game.log(),
        ["0 #0 cut Caused", "0 #0 cut Applied", "0 #0 cut health=98", "0 #0 cut Moved"]
    );
}

#[test]
fn a_trace_has_each_formula_with_its_values() {
    let mut game = Game::new(PIPELINE);
    game.effects.set_tracing(true);
    game.effects.force_rolls([0.9]);
    let hit = Application::new("hit", HERO).caller(&[("amount", 7.0)]);
    game.try_apply(hit).unwrap();
    let line = |step: TraceStep<u32>| match step.kind {
        TraceKind::Amount { field, values, result, .. } => {
            format!("{} {field} {values:?} {result}", step.depth)
        }
        TraceKind::Moved { by, .. } => format!("{} moved {by}", step.depth),
        other => format!("{} {other:?}", step.depth),
    };
    let expected = [
        "0 Application { level: 1.0 }",
        "1 Trigger { index: 0 }",
        r#"2 caller.amount [("random()", 0.9), ("caller.amount", 7.0)] 7"#,
        "2 Application { level: 1.0 }",
        r#"3 changes[0].by [("caller.amount", 7.0)] -7"#,
        "3 moved -7",
    ];
    assert_eq!(game.effects.take_trace().into_iter().map(line).collect::<Vec<_>>(), expected);
}

#[test]
fn a_preview_rolls_a_half_and_changes_nothing() {
    let mut game = Game::new(PIPELINE);
    game.apply("thorns");
    game.effects.force_rolls([0.9]);
    let before = game.hash();
    let preview =
        game.effects.preview(&game.actors, Application::new("sword", HERO).source(ANN)).unwrap();
    assert_eq!((preview.target["health"], preview.source["health"]), (60.0, 90.0));
    assert_eq!((game.hash(), game.effects.forced_rolls_left()), (before, 1));
}

#[test]
fn a_set_that_the_host_does_not_know_is_named() {
    let mut game = Game::new(PIPELINE);
    let error = game.try_apply(Application::new("nova", HERO)).unwrap_err();
    assert_eq!(error, EffectError::UnknownSet("all".into()));
    assert!(game.effects.rules().sets().eq(["all"]));
}

#[test]
fn an_area_takes_ten_thousand_targets_and_skips_ids_without_an_actor() {
    let rules = rules(PIPELINE);
    let (mut effects, mut actors) = (Effects::new(&rules), vec![Actor::new(&rules); 10_001]);
    let mut host = WithNear::new(&mut actors, |_, _, found| {
        found.extend(0..10_005);
        true
    });
    effects.apply(&mut host, Application::new("nova", 0)).unwrap();
    assert_eq!(actors[0]["health"], 100.0);
    assert!(actors[1..].iter().all(|actor| actor["health"] == 99.0));
}

#[test]
fn a_chain_without_end_shows_its_loop_on_a_small_stack_and_the_game_goes_on() {
    let mut game = Game::new(
        r#"
        "start": (triggers: [(on: Apply, apply: "ping")]),
        "ping": (changes: [(attribute: "mark", by: 1)], triggers: [(on: Apply, apply: "pong")]),
        "pong": (cast: (grants: ["busy"]), triggers: [(on: Apply, apply: "ping")]),
        "cut": (changes: [(attribute: "health", by: -1)]),
    "#,
    );
    let warning = game.effects.rules().warnings()[0].to_string();
    assert!(warning.contains("without end: ping -> pong -> ping"), "{warning}");
    let small = std::thread::Builder::new().stack_size(256 << 10);
    let play = move || (game.try_apply(Application::new("start", HERO)), game);
    let (result, mut game) = small.spawn(play).unwrap().join().unwrap();
    assert_eq!(result, Err(EffectError::EndlessChain("ping -> pong -> ping".into())));
    assert_eq!((game[HERO]["mark"], game.effects.cast(HERO)), (128.0, None));
    game.apply("cut");
    assert_eq!(game[HERO]["health"], 99.0);
}

#[test]
fn a_chain_that_doubles_at_each_step_stops_in_little_memory() {
    let split = TriggerDef::new(TriggerOn::Apply, "split").when("level < 60").level("level + 1");
    let split = EffectDef::new().triggers([split.clone(), split]);
    let rules =
        Rules::builder().pool("health", PoolDef::new(1)).effect("split", split).build().unwrap();
    let (mut effects, mut actors) = (Effects::new(&rules), [Actor::new(&rules)]);
    effects.set_event_limit(0);
    let memory = allocation_counter::measure(|| {
        let error = effects.apply(&mut actors, Application::new("split", 0)).unwrap_err();
        assert_eq!(error, EffectError::EndlessChain("split -> split".into()));
    });
    assert!(memory.bytes_max < 1 << 20, "{} bytes", memory.bytes_max);
}

#[test]
fn warm_combat_allocates_nothing() {
    let rules = rules(&format!(
        r#"{PIPELINE}
        "swing": (
            tags: ["melee"], cast: (windup: 0.5, recovery: 0.25, grants: ["busy"]), cooldown: 1, charges: 2,
            triggers: [(on: Apply, apply: "spin"), (on: Apply, chance: 0.5, apply: "bleed")],
        ),
        "spin": (
            tags: ["round"], inherits_tags: true, dispels: [(tag: "bleed", stacks: 1)],
            triggers: [(on: Apply, apply: "sword", to: Near(set: "all", limit: 2, random: true))],
        ),
        "bleed": (duration: 3, period: 1, stacking: (limit: 2, expiry: Each), triggers: [(on: Tick, apply: "sword")]),
    "#
    ));
    let (mut effects, mut actors) = (Effects::new(&rules), vec![Actor::new(&rules); 4]);
    let mut host = WithNear::new(&mut actors, |_, _, found| {
        found.extend(0..4);
        true
    });
    effects.apply(&mut host, Application::new("thorns", 0)).unwrap();
    let mut play = || {
        let frames = (0..300).map(|_| {
            for source in 0..4 {
                effects
                    .apply(&mut host, Application::new("swing", source ^ 1).source(source))
                    .unwrap();
            }
            effects.advance(&mut host, seconds(0.5)).unwrap();
            effects.drain_events().len()
        });
        assert!(frames.sum::<usize>() > 10_000);
    };
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

#[test]
fn every_kind_of_endless_loop_stops_and_leaves_a_game_that_saves() {
    let area = r#"triggers: [(on: Apply, apply: "a", to: Near(set: "all"))]"#;
    for (effects, path) in [
        (format!(r#""a": ({area})"#), "a -> a"),
        // Each new instance has a listener that is not yet running.
        (
            r#""a": (triggers: [(on: Apply, apply: "b"), (on: Received("b"), apply: "a")]), "b": ()"#.into(),
            "a -> b -> a",
        ),
        (
            r#""a": (tags: ["x"], duration: 1, triggers: [(on: Apply, apply: "b"), (on: Remove, apply: "a")]),
            "b": (dispels: [(tag: "x")])"#.into(),
            "a -> b -> a",
        ),
        (
            r#""a": (
                cast: (windup: 1, grants: ["x"], interrupted_by: ["x"]),
                triggers: [(on: Interrupt, apply: "a")],
            )"#.into(),
            "a -> a",
        ),
    ] {
        let mut game = Game::new(&effects);
        let mut host = WithNear::new(&mut game.actors, |_, _, found| {
            found.extend([HERO, ANN]);
            true
        });
        let error = game.effects.apply(&mut host, Application::new("a", HERO)).unwrap_err();
        let EffectError::EndlessChain(shown) = error else { panic!("{error}") };
        // A loop can be told from any of its effects.
        assert_eq!(shown.replace("b -> a -> b", "a -> b -> a"), path, "in {effects}");

        let mut loaded = Game::new(&effects);
        loaded.effects.load(&mut loaded.actors, &game.save()).unwrap();
        assert_eq!((loaded.hash(), game.effects.cast(HERO)), (game.hash(), None));
    }
}

#[test]
fn an_endless_chain_in_a_tick_stops_the_clock_after_the_rest_of_its_moment() {
    let mut game = Game::new(
        r#"
        "curse": (duration: 1, period: 1, triggers: [(on: Tick, apply: "echo")]),
        "echo": (triggers: [(on: Apply, apply: "echo")]),
        "burn": (period: 1, changes: [(attribute: "health", by: -1)]),
    "#,
    );
    game.apply("curse");
    game.apply("burn");
    let error = game.effects.advance(&mut game.actors, seconds(5.0)).unwrap_err();
    assert_eq!(error, EffectError::EndlessChain("echo -> echo".into()));
    assert_eq!((game.effects.now(), game[HERO]["health"]), (seconds(1.0), 99.0));
    game.advance(4.0);
    assert_eq!((game.list(), game[HERO]["health"]), (vec!["burn x1".to_owned()], 95.0));
}

#[test]
fn the_builder_makes_the_same_combat_as_a_file() {
    let written = Rules::from_ron(
        r#"(pools: { "health": (max: 900) }, effects: {
            "storm": (
                tags: ["spell"], cooldown: 3, charges: 2, duration: 2, period: 1, when: "health > 0",
                cast: (windup: 1, channel: true, recovery: 0.5, grants: ["busy"], interrupted_by: ["dazed"]),
                triggers: [(
                    on: Tick, apply: "zap", from: Source, tags: ["spell"], when: "left.storm < 2", chance: 0.8,
                    to: Near(set: "all", of: Source, range: 2, limit: 1, random: true),
                    level: 2, caller: { "amount": "20 * random()" },
                )],
            ),
            "zap": (
                inherits_tags: true, changes: [(attribute: "health", by: "-level * caller.amount")],
                dispels: [(tag: "mirror", stacks: 1, mine: false)],
                cooldown_changes: [(of: "storm", by: -1)], time_changes: [(of: "mirror", by: -1)],
            ),
            "mirror": (duration: 30, triggers: [(on: Received("zap"), apply: Heard, to: Other, from: Target)]),
        })"#,
    );
    let cast = CastDef::new().windup(1).channel(true).recovery(0.5);
    let tick = TriggerDef::new(TriggerOn::Tick, "zap").from(Who::Source).tags(["spell"]);
    let tick = tick.when("left.storm < 2").chance(0.8).level(2).caller("amount", "20 * random()");
    let storm = EffectDef::new().tags(["spell"]).cooldown(3).charges(2).duration(2).period(1);
    let storm = storm
        .when("health > 0")
        .cast(cast.grants(["busy"]).interrupted_by(["dazed"]))
        .triggers([tick.to(NearDef::new("all").of(Who::Source).range(2).limit(1).random(true))]);
    let zap = EffectDef::new()
        .inherits_tags(true)
        .changes([ChangeDef::new("health", "-level * caller.amount")])
        .dispels([DispelDef::new("mirror").stacks(1).mine(false)])
        .cooldown_changes([CooldownChangeDef::by("storm", -1)])
        .time_changes([TimeChangeDef::new("mirror", -1)]);
    let hears = TriggerDef::new(TriggerOn::Received("zap".into()), Payload::Heard);
    let mirror = EffectDef::new().duration(30).triggers([hears.to(Who::Other).from(Who::Target)]);
    let built = Rules::builder().pool("health", PoolDef::new(900)).effect("storm", storm);
    let built = built.effect("zap", zap).effect("mirror", mirror).build();

    let [written, built] = [written.unwrap(), built.unwrap()].map(|rules| {
        let mut game = Game::under(&rules);
        for round in 0..30 {
            game.cast(HERO, if round < 6 { "mirror" } else { "storm" }, 1 + round % 2);
            let mut host = WithNear::new(&mut game.actors, |_, _, found| {
                found.extend([HERO, ANN, BOB]);
                true
            });
            game.effects.advance(&mut host, seconds(0.75)).unwrap();
        }
        (game.hash(), game.log())
    });
    assert_eq!(written, built);
    for kind in ["Rolled", "Dispelled", "CooldownMoved", "TimeMoved", "#0 zap Moved"] {
        assert!(built.1.iter().any(|line| line.ends_with(kind)), "{kind}");
    }
}
