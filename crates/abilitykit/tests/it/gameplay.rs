//! The join of the effects engine to the ECS.

use std::time::Duration;

use abilitykit::effects::{EffectError, EndReason};
use abilitykit::prelude::*;

const RULES: &str = r#"(
    attributes: { "strength": (base: 10), "speed": (base: 300, max: 300) },
    pools: { "health": (max: 100) },
    effects: {
        "poison": (duration: 3, period: 1, changes: [(attribute: "health", by: "-source.strength")]),
        "heal": (changes: [(attribute: "health", by: 20)]),
        "slay": (cooldown: 60, changes: [(attribute: "health", by: -100)]),
        "haste": (duration: 2, modifiers: [(attribute: "speed", op: Add, value: 50)]),
        "stun": (duration: 2, grants: ["stunned"]),
        "finish": (requires: ["stunned"], changes: [(attribute: "health", by: -50)]),
        "aura": (capture: Live, modifiers: [(attribute: "speed", op: Add, value: "-source.strength")]),
    },
)"#;

/// What the systems in `PostUpdate` saw in the latest frame.
#[derive(Default)]
struct Seen {
    changed: Vec<Entity>,
    events: Vec<GameplayEvent>,
}

struct Game {
    world: World,
    scheduler: Scheduler,
    rules: Rules,
}

impl Game {
    fn new<const N: usize>() -> (Self, [Entity; N]) {
        fn watch(
            changed: Query<Entity, Changed<Actor>>,
            mut events: EventReader<GameplayEvent>,
            mut seen: ResMut<Seen>,
        ) {
            *seen = Seen {
                changed: changed.iter().collect(),
                events: events.read().copied().collect(),
            };
        }
        let rules = Rules::from_ron(RULES).unwrap();
        let (mut world, mut scheduler) = (World::new(), Scheduler::new());
        Gameplay::install(&mut world, &mut scheduler, &rules).unwrap();
        scheduler.add(Phase::PostUpdate, watch).unwrap();
        world.insert_resource(Seen::default());
        let actors = [(); N].map(|()| world.spawn((Actor::new(&rules),)));
        (Self { world, scheduler, rules }, actors)
    }

    fn gameplay(&mut self) -> Gameplay<'_> {
        Gameplay::of(&mut self.world).unwrap()
    }

    fn apply(&mut self, effect: &str, source: Entity, target: Entity) -> Outcome {
        self.gameplay().apply(Application::new(effect, target).source(source)).unwrap()
    }

    fn frame(&mut self, seconds: u64) -> &Seen {
        self.scheduler.update(&mut self.world, Duration::from_secs(seconds)).unwrap();
        self.world.resource().unwrap()
    }

    fn stat(&self, entity: Entity, stat: &str) -> f64 {
        self.world.get::<Actor>(entity).unwrap()[stat]
    }

    fn active(&mut self, entity: Entity) -> Vec<String> {
        self.gameplay().active(entity).map(|effect| effect.name.into()).collect()
    }
}

#[test]
fn one_call_makes_effects_run_on_the_schedulers_time() {
    let (mut game, [hero, spider]) = Game::new();
    game.apply("poison", spider, hero);
    game.frame(2);
    assert_eq!((game.stat(hero, "health"), game.active(hero).len()), (80.0, 1));
    game.frame(60);
    assert_eq!((game.stat(hero, "health"), game.active(hero).len()), (70.0, 0));
}

#[test]
fn a_second_install_is_refused_and_changes_nothing() {
    let (mut game, [hero]) = Game::new();
    game.apply("stun", hero, hero);
    let (mut world, mut scheduler) = (World::new(), Scheduler::new());
    let error = Gameplay::install(&mut game.world, &mut scheduler, &game.rules).unwrap_err();
    assert!(error.to_string().contains("has an engine already"), "{error}");
    assert!(Gameplay::install(&mut world, &mut game.scheduler, &game.rules).is_err());
    assert_eq!((game.active(hero).len(), scheduler.systems().len()), (1, 0));
    assert!(Gameplay::of(&mut world).unwrap_err().to_string().contains("Effects"));
}

#[test]
fn despawning_ends_effects_and_cooldowns_even_before_the_first_frame() {
    let (mut game, [hero, orc]) = Game::new();
    game.apply("aura", orc, hero);
    game.apply("slay", hero, orc);
    game.world.despawn(hero).unwrap();
    let heir = game.world.spawn((Actor::new(&game.rules),));
    assert_eq!(heir.index(), hero.index());

    let last = *game.frame(0).events.last().unwrap();
    assert!(matches!(last.kind, EventKind::Ended { reason: EndReason::TargetGone, .. }));
    assert_eq!(last.target, hero);
    for entity in [hero, heir] {
        assert!(game.active(entity).is_empty());
        assert_eq!(game.gameplay().cooldown_left(entity, "slay"), Ok(Duration::ZERO));
    }
}

#[test]
fn an_effect_outlives_its_source() {
    let (mut game, [hero, spider]) = Game::new();
    game.apply("poison", spider, hero);
    game.frame(0);
    game.world.despawn(spider).unwrap();
    assert!(game.frame(3).events.iter().all(|event| event.source.is_none()));
    assert_eq!(game.stat(hero, "health"), 70.0);
}

#[test]
fn an_entity_that_gets_an_actor_again_has_only_that_actors_effects() {
    let (mut game, [same, fresh, stunned, moved, donor]) = Game::new();
    let old = [same, fresh, stunned, moved, donor].map(|entity| {
        game.apply("aura", entity, entity);
        game.world.remove_one::<Actor>(entity).unwrap()
    });
    let ([own, .., donated], new) = (old, Actor::new(&game.rules));
    for (entity, actor) in [(same, own), (fresh, new.clone()), (stunned, new), (moved, donated)] {
        game.world.insert_one(entity, actor).unwrap();
    }
    game.apply("stun", stunned, stunned);
    game.frame(0);

    let active = [same, fresh, stunned, moved, donor].map(|entity| game.active(entity).join(","));
    assert_eq!(active, ["aura", "", "stun", "", ""]);
    assert_eq!([same, moved].map(|entity| game.stat(entity, "speed")), [290.0, 300.0]);
}

#[test]
fn changed_finds_only_the_actors_whose_values_or_tags_moved() {
    let (mut game, [hero, orc, bystander]) = Game::new();
    assert_eq!(game.frame(0).changed, [hero, orc, bystander]);

    // At full health, at the speed limit, refused, and not yet ticking.
    for effect in ["heal", "haste", "finish", "poison"] {
        game.apply(effect, orc, hero);
    }
    game.gameplay().set_base(bystander, "strength", 10).unwrap();
    assert_eq!(game.frame(0).changed, []);
    assert_eq!(game.frame(3).changed, [hero]);
    assert_eq!(game.frame(1).changed, []);

    game.apply("stun", hero, orc);
    assert_eq!(game.frame(1).changed, [orc]);
    assert_eq!(game.frame(1).changed, [orc], "the tag has gone");

    game.apply("aura", orc, hero);
    game.frame(0);
    game.gameplay().change(orc, "strength", 5.0).unwrap();
    assert_eq!(game.frame(0).changed, [hero, orc], "the hero follows the orc");
}

#[test]
fn what_update_applies_is_heard_in_the_same_frame_and_a_reader_can_answer() {
    fn revive(mut events: EventReader<GameplayEvent>, mut gameplay: Gameplay) -> SystemResult {
        for event in events.read().filter(|event| matches!(event.kind, EventKind::PoolEmptied(_))) {
            gameplay.apply(Application::new("heal", event.target))?;
        }
        Ok(())
    }
    let (mut game, [hero, orc]) = Game::new();
    let slay = Application::new("slay", hero).source(orc);
    let attack = move |mut gameplay: Gameplay| gameplay.apply(slay).map(drop);
    game.scheduler.add(Phase::Update, attack).unwrap();
    game.scheduler.add(Phase::PostUpdate, revive).unwrap();

    let last = *game.frame(1).events.last().unwrap();
    assert_eq!((last.target, last.source), (hero, Some(orc)));
    assert_eq!(game.stat(hero, "health"), 20.0);
    let heal = game.rules.effect("heal").ok();
    assert_eq!(game.frame(1).events[0].effect, heal, "the answer is heard in the next frame");
}

#[test]
fn a_query_on_actors_beside_it_is_refused_by_name() {
    let (mut game, []) = Game::new();
    let both = |_: Query<Entity, Changed<Actor>>, _: Gameplay| {};
    let error = game.scheduler.add(Phase::Update, both).unwrap_err().to_string();
    assert!(error.contains("Actor"), "{error}");
}

#[test]
fn a_busy_frame_loses_no_event() {
    let (mut game, [hero]) = Game::new();
    for _ in 0..100_000 {
        game.apply("heal", hero, hero);
    }
    assert_eq!(game.frame(0).events.len(), 100_000);
}

/// A game whose one actor makes two events in every nanosecond.
fn mine() -> (World, Scheduler) {
    let rules = r#"(
        attributes: { "gold": () },
        effects: { "mine": (period: 0.000000001, changes: [(attribute: "gold", by: 1)]) },
    )"#;
    let (rules, mut world, mut scheduler) =
        (Rules::from_ron(rules).unwrap(), World::new(), Scheduler::new());
    Gameplay::install(&mut world, &mut scheduler, &rules).unwrap();
    let miner = world.spawn((Actor::new(&rules),));
    Gameplay::of(&mut world).unwrap().apply(Application::new("mine", miner)).unwrap();
    scheduler.update(&mut world, Duration::ZERO).unwrap();
    (world, scheduler)
}

#[test]
fn a_long_frame_that_nothing_hears_takes_bounded_memory() {
    let [short, long] = [50, 200].map(|micros| {
        let (mut world, mut scheduler) = mine();
        let frame = || scheduler.update(&mut world, Duration::from_micros(micros)).unwrap();
        allocation_counter::measure(frame).bytes_max
    });
    assert!(long == short && long < 32 << 20, "{short} and {long} bytes");
}

#[test]
fn a_frame_with_more_events_than_it_can_keep_for_a_reader_says_so() {
    let (mut world, mut scheduler) = mine();
    let mut reader =
        abilitykit::ecs::Prepared::<EventReader<GameplayEvent>>::new(&mut world).unwrap();
    let error = scheduler.update(&mut world, Duration::from_nanos((1 << 20) + 5)).unwrap_err();
    assert!(
        error.to_string().contains("more than 2097152 events, so the first 10 are lost"),
        "{error}"
    );
    assert_eq!(reader.params(&mut world).unwrap().read().len(), 1 << 21);
    assert_eq!(world.resource::<Effects<Entity>>().unwrap().event_limit(), usize::MAX);
}

#[test]
fn an_entity_that_is_dead_or_has_no_actor_is_an_error() {
    let (mut game, [dead]) = Game::new();
    game.world.despawn(dead).unwrap();
    for entity in [dead, game.world.spawn(("rock",))] {
        let outcome = game.gameplay().apply(Application::new("heal", entity));
        assert_eq!(outcome, Err(EffectError::NoActor(entity.to_string().into())));
        assert!(game.gameplay().actor(entity).is_err());
    }
}

#[test]
fn a_reload_gives_live_effects_their_new_numbers() {
    let (mut game, [hero, orc]) = Game::new();
    game.apply("aura", hero, hero);
    game.frame(0);
    let rules = Rules::from_ron(&RULES.replace(r#"value: "-source"#, r#"value: "-2 * source"#));
    assert!(game.gameplay().reload(&rules.unwrap()).is_empty());
    assert!(game.frame(0).changed.contains(&hero));
    assert_eq!([hero, orc].map(|entity| game.stat(entity, "speed")), [280.0, 300.0]);
}
