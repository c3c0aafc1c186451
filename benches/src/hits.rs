//! Hits among 100 actors with no ECS, whose instructions `cargo xtask bench --instructions` counts.

#![expect(clippy::missing_panics_doc, reason = "the rules are fixed, and valid")]

use std::hint::black_box;

use abilitykit::effects::{
    Actor, Application, ChangeDef, EffectDef, EffectId, Effects, Rules, TriggerDef, TriggerOn,
};
use abilitykit::stats::{AttributeDef, PoolDef};

const ACTORS: usize = 100;

/// The actors, and the effect that they hit each other with.
#[derive(Debug)]
pub struct Brawl {
    effects: Effects<usize>,
    actors: Vec<Actor>,
    blow: EffectId,
}

impl Brawl {
    /// `blow` is `"hit"`, which is one effect, or `"staged"`, which is four joined by triggers.
    pub fn new(blow: &str, events: bool) -> Self {
        let then =
            |next, amount| [TriggerDef::new(TriggerOn::Apply, next).caller("amount", amount)];
        let take = |pool, by| EffectDef::new().changes([ChangeDef::new(pool, by)]);
        let absorb = take("shield", "-0.25 * caller.amount");
        let rules = Rules::builder()
            .attribute("attack", AttributeDef::new().base(30))
            .attribute("armor", AttributeDef::new().base(20))
            .pool("health", PoolDef::new(1e12))
            .pool("shield", PoolDef::new(1e12))
            .effect("hit", take("health", "-source.attack * 100 / (100 + armor)"))
            .effect("staged", EffectDef::new().triggers(then("reduce", "source.attack")))
            .effect(
                "reduce",
                EffectDef::new().triggers(then("absorb", "caller.amount * 100 / (100 + armor)")),
            )
            .effect("absorb", absorb.triggers(then("damage", "caller.amount + moved.shield")))
            .effect("damage", take("health", "-caller.amount"))
            .build()
            .unwrap();
        let (mut effects, actors) = (Effects::new(&rules), vec![Actor::new(&rules); ACTORS]);
        if !events {
            effects.set_event_limit(0);
        }
        Self { effects, actors, blow: rules.effect(blow).unwrap() }
    }

    /// Each actor hits the next, and then the events are drained. Says how many hits and events
    /// there were.
    pub fn round(&mut self) -> (usize, usize) {
        for source in 0..ACTORS {
            let blow = Application::new(self.blow, (source + 1) % ACTORS).source(source);
            assert!(self.effects.apply(&mut self.actors, blow).unwrap().refusal().is_none());
        }
        let events = self.effects.drain_events().inspect(|event| _ = black_box(event));
        (ACTORS, events.count())
    }

    /// The health that an actor has lost.
    pub fn damage(&self) -> f64 {
        1e12 - self.actors[0]["health"]
    }
}
