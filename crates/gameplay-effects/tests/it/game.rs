//! A game of three actors, for tests to play.

use std::collections::BTreeMap;
use std::ops::{Deref, Index};
use std::time::Duration;

pub(crate) use gameplay_effects::*;

pub(crate) const HERO: u32 = 0;
pub(crate) const ANN: u32 = 1;
pub(crate) const BOB: u32 = 2;

/// Rules with these effects over a few common stats.
pub(crate) fn rules(effects: &str) -> Rules {
    let text = format!(
        r#"(
            attributes: {{
                "power": (base: 10),
                "speed": (base: 100),
                "mark": (),
                "max_health": (base: "10 * power"),
            }},
            pools: {{ "health": (max: "max_health"), "mana": (max: 50) }},
            flags: {{ "invincible": () }},
            enums: {{ "stance": (values: ["none", "bear", "cat"]) }},
            tags: ["state.wet"],
            effects: {{ {effects} }},
        )"#
    );
    Rules::from_ron(&text).unwrap_or_else(|errors| panic!("{errors}"))
}

pub(crate) fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

/// A host that notes who changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Actors {
    pub(crate) all: BTreeMap<u32, Actor>,
    pub(crate) changed: u64,
}

impl Host for Actors {
    type Id = u32;

    fn actor(&self, id: u32) -> Option<impl Deref<Target = Actor>> {
        self.all.get(&id)
    }

    fn with_actor_mut<R>(&mut self, id: u32, write: impl FnOnce(&mut Actor) -> R) -> Option<R> {
        self.all.get_mut(&id).map(write)
    }

    fn ids(&self) -> impl IntoIterator<Item = u32> {
        self.all.keys().rev().copied()
    }

    fn changed(&mut self, id: u32) {
        self.changed |= 1 << id;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub(crate) effects: Effects<u32>,
    pub(crate) actors: Actors,
}

impl Game {
    pub(crate) fn new(effects: &str) -> Self {
        Self::under(&rules(effects))
    }

    pub(crate) fn under(rules: &Rules) -> Self {
        let all = [HERO, ANN, BOB].map(|id| (id, Actor::new(rules))).into();
        Self { effects: Effects::new(rules), actors: Actors { all, changed: 0 } }
    }

    /// The hero applies an effect to himself.
    pub(crate) fn apply(&mut self, effect: &str) -> Outcome {
        self.cast(HERO, effect, HERO)
    }

    pub(crate) fn cast(&mut self, source: u32, effect: &str, target: u32) -> Outcome {
        self.try_apply(Application::new(effect, target).source(source)).unwrap()
    }

    pub(crate) fn try_apply(
        &mut self,
        application: Application<'_, u32>,
    ) -> Result<Outcome, EffectError> {
        self.effects.apply(&mut self.actors, application)
    }

    pub(crate) fn remove(&mut self, effect: &str) -> usize {
        self.effects.remove(&mut self.actors, HERO, effect).unwrap()
    }

    pub(crate) fn advance(&mut self, time: f64) {
        self.effects.advance(&mut self.actors, seconds(time)).unwrap();
    }

    pub(crate) fn set_base(&mut self, actor: u32, stat: &str, value: f64) {
        self.effects.set_base(&mut self.actors, actor, stat, value).unwrap();
    }

    pub(crate) fn set_wet(&mut self, actor: u32, wet: bool) {
        let set = |edit: &mut gameplay_stats::StatsEdit<'_>| match wet {
            true => edit.add_tag("state.wet"),
            false => edit.remove_tag("state.wet"),
        };
        self.effects.edit(&mut self.actors, actor, set).unwrap();
    }

    pub(crate) fn despawn(&mut self, actor: u32) {
        self.actors.all.remove(&actor);
        self.effects.forget(&mut self.actors, actor);
    }

    pub(crate) fn spawn(&mut self, actor: u32) {
        self.actors.all.insert(actor, Actor::new(self.effects.rules()));
    }

    pub(crate) fn hash(&self) -> u64 {
        self.effects.state_hash(&self.actors)
    }

    pub(crate) fn save(&self) -> EffectsSave<u32> {
        self.effects.save(&self.actors)
    }

    /// The hero's effects, each as `name xstacks` and its seconds left.
    pub(crate) fn list(&self) -> Vec<String> {
        let line = |active: ActiveEffect<'_, u32>| {
            let left = active.left.map_or(String::new(), |t| format!(" {}s", t.as_secs_f64()));
            format!("{} x{}{left}", active.name, active.stacks)
        };
        self.effects.active(HERO).map(line).collect()
    }

    /// Drains the events, each as a line of its time, target, effect and kind.
    pub(crate) fn log(&mut self) -> Vec<String> {
        let rules = self.effects.rules().clone();
        let stat = |stat| rules.stats().stat_name(stat).unwrap();
        let line = |event: Event<u32>| {
            let kind = match event.kind {
                EventKind::StatChanged { stat: id, to, .. } => format!("{}={to}", stat(id)),
                EventKind::PoolEmptied(id) => format!("{} emptied by {:?}", stat(id), event.source),
                EventKind::NotFinite(id) => format!("{} not finite", stat(id)),
                EventKind::Refused(why) => format!("refused: {}", why.describe(&rules)),
                EventKind::Ended { reason, .. } => first_word(reason),
                other => first_word(other),
            };
            let effect = event.effect.and_then(|id| rules.effect_name(id)).unwrap_or("-");
            format!("{} #{} {effect} {kind}", event.time.as_secs_f64(), event.target)
        };
        self.effects.drain_events().map(line).collect()
    }

    /// Why an outcome was refused, in words.
    pub(crate) fn why(&self, outcome: Outcome) -> String {
        outcome.refusal().expect("a refusal").describe(self.effects.rules()).to_string()
    }
}

fn first_word(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

impl Index<u32> for Game {
    type Output = Actor;

    fn index(&self, id: u32) -> &Actor {
        &self.actors.all[&id]
    }
}
