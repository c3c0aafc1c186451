//! A damaged save of the effects engine is refused and changes nothing, or gives a game that plays
//! on and saves again.

#![no_main]

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use abilitykit::effects::{
    Actor, Application, CastPhase, Effects, EffectsSave, Host, Rules, WithNear,
};
use abilitykit::save::{self, Format};
use abilitykit::stats::StatModifier;
use fuzz::Damage;

const RULES: &str = r#"(
    attributes: { "might": (base: 10, min: 0), "vigor": (base: "50 + 5 * might", round: Floor) },
    pools: { "life": (max: "vigor", on_max_change: KeepRatio), "mana": (max: 100) },
    flags: { "safe": () },
    enums: { "gait": (values: ["walk", "fly"]) },
    groups: { "best": Highest },
    tags: ["elite"],
    effects: {
        "lash": (
            tags: ["whip"], cooldown: 3, charges: 3,
            triggers: [(on: Apply, apply: "swing"), (on: Apply, chance: 0.5, apply: "welt")],
        ),
        "swing": (inherits_tags: true, cast: (windup: 1, recovery: 9, interrupted_by: ["stunned"]), triggers: [
            (on: Apply, apply: "cut", to: Near(set: "all", limit: 1, random: true)),
        ]),
        "drain": (
            duration: 9, period: 0.9, partial_tick: true, cast: (channel: true, recovery: 1, grants: ["busy"]),
            triggers: [(on: Tick, apply: "cut"), (on: Interrupt, apply: "welt")],
        ),
        "cut": (inherits_tags: true, changes: [(attribute: "life", by: "-0.1 * source.might * random()")]),
        "welt": (
            tags: ["whip"], duration: 6, stacking: (limit: 2, expiry: Each),
            modifiers: [(attribute: "might", op: Add, value: 1, for_tags: ["whip"])],
            triggers: [(on: Received("cut"), apply: "soothe"), (on: Expire, apply: "cut"), (on: Remove, apply: "nick")],
        ),
        "nick": (changes: [(attribute: "life", by: "-0.1 * source.might")]),
        "soothe": (
            dispels: [(tag: "venom", stacks: 1)], cooldown_changes: [(of: "lash", by: -0.1)],
            time_changes: [(of: "swing", by: 0.1), (of: "drain", by: -0.1)],
        ),
        "venom": (
            duration: 9, period: 0.7, stacking: (by: Source, limit: 3, expiry: OneStack),
            changes: [(attribute: "life", by: "-0.1 * source.might * caller.dose")],
        ),
        "aura": (capture: Live, modifiers: [(attribute: "vigor", op: Add, value: "source.might")]),
        "rage": (
            duration: 8, cooldown: 20, costs: [(pool: "mana", amount: 5)], on_expiry: ["stun"],
            suspended_by: ["stunned"], stacking: (refresh: Carry(0.3)), decay_step: 1,
            modifiers: [(attribute: "might", op: Mul, value: 2, group: "best", decay: (end: 1))],
        ),
        "stun": (
            duration: 3, grants: ["stunned"],
            modifiers: [(attribute: "gait", op: Override, value: "fly")],
            strategies: [(strategy: "state.set", key: "pose", value: "down")],
        ),
    },
)"#;

#[derive(Clone)]
struct Game {
    effects: Effects<u8>,
    actors: BTreeMap<u8, Actor>,
}

static START: LazyLock<Game> = LazyLock::new(|| {
    let rules = Rules::from_ron(RULES).unwrap();
    let (mut effects, mut actors) = (Effects::new(&rules), BTreeMap::new());
    actors.extend((0..3).map(|id| (id, Actor::new(&rules))));
    effects.set_tick_limit(1_000);
    effects.set_seed(3);
    let edit = effects.edit(&mut actors, 0, |edit| {
        edit.add_tag("elite")?;
        edit.set_base("might", 12)?;
        edit.add(StatModifier::add("might", 3.0).source("ring").group("best").requires(&["elite"]))
    });
    edit.unwrap();
    let mut game = Game { effects, actors };
    game.play();
    // Events would be most of the save, and a few show their form.
    game.effects.set_event_limit(24);
    let phases = [0, 1, 2].map(|id| game.effects.cast(id).map(|cast| cast.phase));
    assert_eq!(phases, [CastPhase::Recovery, CastPhase::Channel, CastPhase::Windup].map(Some));
    game
});

fn everyone_near(actors: &mut BTreeMap<u8, Actor>) -> impl Host<Id = u8> {
    WithNear::new(actors, |_, _, found| {
        found.extend(0..3);
        true
    })
}

impl Game {
    /// Any call may be refused, since a save can hold a game that is at its limits.
    fn play(&mut self) {
        let Self { effects, actors } = self;
        let actors = &mut everyone_near(actors);
        for (effect, target, source) in [
            ("welt", 0, 0),
            ("lash", 1, 0),
            ("drain", 0, 1),
            ("venom", 0, 1),
            ("venom", 0, 1),
            ("aura", 1, 0),
            ("rage", 2, 2),
            ("lash", 0, 2),
            ("lash", 0, 2),
        ] {
            let caller: &[_] = if effect == "venom" { &[("dose", 2.0)] } else { &[] };
            let application = Application::new(effect, target).source(source).caller(caller);
            let _ = effects.preview(actors, application);
            let _ = effects.apply(actors, application);
            let _ = effects.advance(actors, Duration::from_millis(400));
        }
        let _ = effects.apply(actors, Application::new("stun", 1).source(2));
    }

    fn save(&self, format: Format) -> Vec<u8> {
        save::encode(&self.effects.save(&self.actors), format).unwrap()
    }

    fn load(&mut self, bytes: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
        self.effects.load(&mut self.actors, &save::decode::<EffectsSave<u8>>(bytes)?)?;
        Ok(())
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (damage, mut game) = (Damage::new(input), START.clone());
    let good = game.save(damage.format);
    if game.load(&damage.apply(&good)).is_err() {
        assert_eq!(game.save(damage.format), good);
        return;
    }
    for round in 0..3 {
        let (saved, mut copy) = (game.save(damage.format), START.clone());
        copy.load(&saved).expect("what the engine saves, it loads");
        assert!(copy.actors == game.actors, "a save lost something in round {round}");
        assert_eq!(copy.effects.state_hash(&copy.actors), game.effects.state_hash(&game.actors));
        for actor in game.actors.values() {
            assert!(
                actor.iter().all(|(stat, value)| value.is_finite() && actor.explain(stat).is_ok())
            );
            assert!((0.0..=actor.max("life").unwrap()).contains(&actor["life"]));
        }
        game.play();
        let time = Duration::from_secs(damage.choice.into()) * 4;
        let _ = game.effects.advance(&mut everyone_near(&mut game.actors), time);
    }
    (0..3).for_each(|id| game.effects.forget(&mut game.actors, id));
    assert_eq!(game.effects.next_due(), None);
});
