//! A warmed-up frame allocates nothing.

use crate::game::*;

const BUSY: &str = r#"
    "venom": (
        duration: 0.35, period: 0.1, tags: ["bad"], stacking: (limit: 2, expiry: OneStack), on_overflow: ["stun"],
        costs: [(pool: "mana", amount: 1)], cooldown: 0.01, changes: [(attribute: "health", by: "-source.power")],
    ),
    "stun": (duration: 0.05, grants: ["stun"], on_expiry: ["cure"]),
    "cure": (removes: ["bad"], changes: [(attribute: "health", by: 100), (attribute: "mana", by: 50)]),
    "pump": (duration: 0.15, stacking: (), modifiers: [(attribute: "power", op: Add, value: "source.power", decay: ())]),
    "aura": (
        duration: 0.25, capture: Live, suspended_by: ["stun"],
        modifiers: [(attribute: "speed", op: Add, value: "source.power + source.mark + source.mana + source.health + caller.x")],
        strategies: [(strategy: "state.set", key: "glow", value: "Gold")],
    )"#;

fn frame(effects: &mut Effects<usize>, actors: &mut [Actor]) -> usize {
    for id in 0..actors.len() {
        let from_next = |effect| Application::new(effect, id).source((id + 1) % 4);
        effects.refusal(actors, from_next("venom")).unwrap();
        effects.refusal(actors, Application::new("pump", id)).unwrap();
        effects.apply(actors, from_next("venom")).unwrap();
        effects.apply(actors, from_next("aura").caller(&[("x", 1.0)])).unwrap();
        effects.apply(actors, Application::new("pump", id)).unwrap();
    }
    effects.advance(actors, seconds(0.1)).unwrap();
    std::hint::black_box(effects.state_hash(actors));
    effects.drain_events().count()
}

fn warmed_up() -> (Effects<usize>, Vec<Actor>) {
    let rules = rules(BUSY);
    let (mut effects, mut actors) = (Effects::new(&rules), vec![Actor::new(&rules); 4]);
    for _ in 0..200 {
        frame(&mut effects, &mut actors);
    }
    (effects, actors)
}

#[test]
fn frames_allocate_nothing() {
    let ((mut effects, mut actors), mut events) = (warmed_up(), 0);
    let memory = allocation_counter::measure(|| {
        events = (0..1000).map(|_| frame(&mut effects, &mut actors)).sum();
    });
    assert_eq!(memory.count_total, 0);
    assert!(events > 50_000);
}

#[test]
fn a_ring_of_checkpoints_and_rolling_back_allocate_nothing() {
    let (mut effects, mut actors) = warmed_up();
    let mut ring = vec![(effects.clone(), actors.clone()); 4];
    let mut play = |frames| {
        for number in 0..frames {
            let (engine, cast) = &mut ring[number % 4];
            engine.clone_from(&effects);
            cast.clone_from(&actors);
            frame(&mut effects, &mut actors);
            if number % 5 == 4 {
                let (engine, cast) = &ring[(number - 2) % 4];
                effects.clone_from(engine);
                actors.clone_from(cast);
            }
        }
    };
    play(400);
    assert_eq!(allocation_counter::measure(|| play(400)).count_total, 0);
}
