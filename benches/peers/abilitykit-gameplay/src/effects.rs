//! Timed effects on actors in a `Vec`.

use std::time::Duration;

use gameplay_effects::{Actor, Application, EffectDef, EffectId, Effects, ModifierDef, Rules};
use gameplay_stats::{AttributeDef, StatId};
use modifiers_core::ModifierOp;
use workloads::gameplay::*;

/// The attributes, and for each primary one an effect of its name that raises it.
pub fn rules(duration_ms: u32) -> Rules {
    let mut rules = Rules::builder();
    for (name, base) in PRIMARY {
        let bonus = EffectDef::new()
            .duration(f64::from(duration_ms) / 1000.0)
            .modifiers([ModifierDef::new(name, ModifierOp::Add, BONUS)]);
        rules = rules.attribute(name, AttributeDef::new().base(base)).effect(name, bonus);
    }
    for (name, formula) in DERIVED {
        rules = rules.attribute(name, AttributeDef::new().base(formula));
    }
    rules.build().unwrap()
}

/// The reference reports nothing, so this is measured both with events and without.
pub(crate) struct Battle<const EVENTS: bool> {
    engine: Effects<usize>,
    actors: Vec<Actor>,
    effects: [EffectId; EFFECTS],
    attributes: [StatId; EFFECTS],
}

impl<const EVENTS: bool> Campaign for Battle<EVENTS> {
    fn new(duration_ms: u32) -> Self {
        let rules = rules(duration_ms);
        let mut engine = Effects::new(&rules);
        if !EVENTS {
            engine.set_event_limit(0);
        }
        Self {
            engine,
            actors: vec![Actor::new(&rules); ACTORS],
            effects: std::array::from_fn(|n| rules.effect(PRIMARY[n].0).unwrap()),
            attributes: std::array::from_fn(|n| rules.stats().stat(PRIMARY[n].0).unwrap()),
        }
    }

    fn apply(&mut self, actor: usize, effect: usize) {
        self.engine.apply(&mut self.actors, Application::new(self.effects[effect], actor)).unwrap();
    }

    fn frame(&mut self) {
        self.engine.advance(&mut self.actors, Duration::from_millis(FRAME_MS.into())).unwrap();
        if EVENTS {
            self.engine.drain_events().for_each(|event| _ = std::hint::black_box(event));
        }
    }

    fn read(&mut self, actor: usize, attribute: usize) -> f64 {
        self.actors[actor][self.attributes[attribute]]
    }
}
