//! The game that the benchmarks of effects share.

#![expect(clippy::missing_panics_doc, reason = "the rules are fixed, and valid")]

use std::hint::black_box;
use std::time::Duration;

use abilitykit::effects::{Actor, Application, Effects, Rules};

const RULES: &str = r#"(
    attributes: {
        "strength": (base: 10),
        "attack": (base: "2 * strength"),
        "max_health": (base: "100 + 20 * strength"),
    },
    pools: { "health": (max: "max_health"), "mana": (max: 100) },
    effects: {
        "ring": (modifiers: [(attribute: "strength", op: Add, value: 5)]),
        "banner": (capture: Live, modifiers: [(attribute: "attack", op: Add, value: "source.strength")]),
        "decay": (period: 1, changes: [(attribute: "health", by: "-0.00001 * source.attack")]),
        "strike": (costs: [(pool: "mana", amount: 1e-9)], changes: [(attribute: "health", by: "-1e-9 * source.attack")]),
        "sunder": (duration: 10, stacking: (limit: 5), modifiers: [(attribute: "attack", op: PercentAdd, value: -0.05)]),
        "haste": (duration: 0.001, grants: ["hasted"], modifiers: [(attribute: "attack", op: Mul, value: 1.5)]),
    },
)"#;

/// Actors with three effects each: a lasting one, a periodic one, and one that follows a neighbour.
#[derive(Clone, Debug)]
pub struct Battle {
    /// The engine.
    pub effects: Effects<usize>,
    /// Its host.
    pub actors: Vec<Actor>,
}

impl Battle {
    /// A battle of an even number of actors.
    pub fn new(size: usize) -> Self {
        let rules = Rules::from_ron(RULES).unwrap();
        let mut battle =
            Self { effects: Effects::new(&rules), actors: vec![Actor::new(&rules); size] };
        (0..size).for_each(|actor| battle.equip(actor));
        battle
    }

    /// Applies an effect, and drains the events.
    pub fn apply(&mut self, application: Application<'_, usize>) {
        assert_eq!(self.effects.apply(&mut self.actors, application).unwrap().refusal(), None);
        self.drain();
    }

    /// Lets time pass, and drains the events.
    pub fn advance(&mut self, time: Duration) {
        self.effects.advance(&mut self.actors, time).unwrap();
        self.drain();
    }

    /// Despawns an actor, and puts a new one with the same effects in its place.
    pub fn replace(&mut self, actor: usize) {
        self.actors[actor] = Actor::new(self.effects.rules());
        self.effects.forget(&mut self.actors, actor);
        self.equip(actor);
    }

    fn equip(&mut self, actor: usize) {
        for effect in ["ring", "banner", "decay"] {
            self.apply(Application::new(effect, actor).source(actor ^ 1));
        }
    }

    fn drain(&mut self) {
        self.effects.drain_events().for_each(|event| _ = black_box(event));
    }
}
