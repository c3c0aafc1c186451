//! Counts what happens in one run.

use std::collections::BTreeMap;
use std::time::Duration;

use abilitykit::effects::{Diagnostics, EffectId, Event, EventKind, Playback, Scenario};
use abilitykit::stats::{StatId, StatKind};
use hashbrown::HashMap;
use indexmap::IndexSet;

/// What a figure is of, by positions in [`Names`]. Reports list figures in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Key {
    Wins {
        team: u32,
    },
    Draws,
    Seconds,
    /// Without an effect, the actor's total.
    Of {
        actor: u32,
        measure: Measure,
        effect: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Measure {
    Survives,
    Drained { pool: u32 },
    Restored { pool: u32 },
    Uses,
    Uptime,
}

/// One run's figures. One that is absent is 0.
pub(super) type Outcome = BTreeMap<Key, f64>;

/// The names of all of a study's scenarios, so that one key means the same in each.
#[derive(Debug, Default)]
pub(super) struct Names {
    teams: Set,
    actors: Set,
    pools: Set,
    effects: Set,
}

type Set = IndexSet<String, hashbrown::DefaultHashBuilder>;

impl Names {
    pub(super) fn new<'a>(scenarios: impl Iterator<Item = &'a Scenario>) -> Self {
        let mut names = Self::default();
        for scenario in scenarios {
            names.teams.extend(scenario.teams().map(String::from));
            names.actors.extend(scenario.actors().map(String::from));
            names.pools.extend(pools(scenario).map(|(_, name)| name.into()));
            names.effects.extend(scenario.rules().effects().map(|(_, name)| name.into()));
        }
        names
    }

    pub(super) fn actor_count(&self) -> u32 {
        self.actors.len() as u32
    }

    /// The actor, measure and effect of a key.
    pub(super) fn spell(&self, key: Key) -> [String; 3] {
        let name =
            |set: &Set, index: u32| set.get_index(index as usize).cloned().unwrap_or_default();
        match key {
            Key::Wins { team } => [name(&self.teams, team), "wins".into(), String::new()],
            Key::Draws => ["", "draws", ""].map(String::from),
            Key::Seconds => ["", "seconds", ""].map(String::from),
            Key::Of { actor, measure, effect } => {
                let measure = match measure {
                    Measure::Survives => "survives".into(),
                    Measure::Drained { pool } => format!("drained.{}", name(&self.pools, pool)),
                    Measure::Restored { pool } => format!("restored.{}", name(&self.pools, pool)),
                    Measure::Uses => "uses".into(),
                    Measure::Uptime => "uptime".into(),
                };
                let effect = effect.map(|effect| name(&self.effects, effect));
                [name(&self.actors, actor), measure, effect.unwrap_or_default()]
            }
        }
    }
}

fn pools(scenario: &Scenario) -> impl Iterator<Item = (StatId, &str)> {
    let stats = scenario.rules().stats().iter();
    stats.filter(|&(_, _, kind)| kind == StatKind::Pool).map(|(stat, name, _)| (stat, name))
}

/// Plays one scenario again and again.
pub(super) struct Ledger<'a> {
    playback: Playback<'a>,
    has_fight: bool,
    counter: Counter,
}

struct Counter {
    /// The position among the study's names of each actor, and of its team.
    actors: Vec<(u32, u32)>,
    pools: HashMap<StatId, u32>,
    effects: HashMap<EffectId, u32>,
    /// By actor and effect. The order of these maps reaches no sum.
    sums: HashMap<(usize, Measure, EffectId), f64>,
    /// How long each effect has been on each actor, and since when it is on now.
    uptimes: HashMap<(usize, EffectId), (Duration, Option<Duration>)>,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(scenario: &'a Scenario, names: &Names) -> Self {
        let position = |set: &Set, name: &str| set.get_index_of(name).unwrap_or(0) as u32;
        let actors = scenario.actors().zip(scenario.teams());
        let effects = scenario.rules().effects();
        let counter = Counter {
            actors: actors
                .map(|(actor, team)| (position(&names.actors, actor), position(&names.teams, team)))
                .collect(),
            pools: pools(scenario).map(|(id, name)| (id, position(&names.pools, name))).collect(),
            effects: effects.map(|(id, name)| (id, position(&names.effects, name))).collect(),
            sums: HashMap::new(),
            uptimes: HashMap::new(),
        };
        let mut playback = scenario.play(None);
        playback.set_event_details(true);
        playback.set_event_filter(is_counted);
        Self { playback, has_fight: scenario.has_fight(), counter }
    }

    pub(super) fn play(&mut self, seed: u64) -> Result<Outcome, Diagnostics> {
        let Self { playback, counter, .. } = self;
        playback.restart(seed);
        // This clock stands still between fights.
        let (mut clock, mut before) = (Duration::ZERO, Duration::ZERO);
        let mut outcome = Outcome::new();
        while playback.step()? {
            let (now, fight) = (playback.effects().now(), playback.fight());
            if fight.is_some() || !self.has_fight {
                clock += now - before;
            }
            before = now;
            playback.events().iter().for_each(|event| counter.count(event, playback, clock));
            if let Some(fight) = fight.filter(|fight| fight.is_over()) {
                for (index, &(actor, team)) in counter.actors.iter().enumerate() {
                    let survives = Key::Of { actor, measure: Measure::Survives, effect: None };
                    outcome.insert(survives, fight.is_in(index).into());
                    outcome.insert(Key::Wins { team }, fight.has_won(index).into());
                }
                let is_won = (0..counter.actors.len()).any(|actor| fight.has_won(actor));
                outcome.insert(Key::Draws, (!is_won).into());
            }
        }
        outcome.insert(Key::Seconds, clock.as_secs_f64());
        counter.close(clock, &mut outcome);
        Ok(outcome)
    }
}

fn is_counted(kind: &EventKind) -> bool {
    use EventKind::{Applied, Ended, Moved, Resumed, Stacked, Suspended};
    matches!(
        kind,
        Moved { .. } | Applied { .. } | Stacked { .. } | Suspended(_) | Resumed(_) | Ended { .. }
    )
}

impl Counter {
    /// All the events of one step happen at its end, which `clock` tells.
    fn count(&mut self, event: &Event<usize>, playback: &Playback<'_>, clock: Duration) {
        let Some(effect) = event.effect else { return };
        let mut credit = |measure, effect, amount: f64| {
            if let Some(source) = event.source {
                *self.sums.entry((source, measure, effect)).or_default() += amount;
            }
        };
        match event.kind {
            EventKind::Moved { origin, stat, by, .. } => {
                let Some(&pool) = self.pools.get(&stat) else { return };
                if by > 0.0 {
                    credit(Measure::Restored { pool }, origin, by);
                } else if event.source != Some(event.target) {
                    credit(Measure::Drained { pool }, origin, -by);
                }
                return;
            }
            EventKind::Applied { instance: None } => return credit(Measure::Uses, effect, 1.0),
            EventKind::Applied { .. } | EventKind::Stacked { .. } => {
                credit(Measure::Uses, effect, 1.0);
            }
            _ => {}
        }
        let mut active = playback.effects().active(event.target);
        let is_on = active.any(|own| own.effect == effect && !own.suspended);
        let (total, since) = self.uptimes.entry((event.target, effect)).or_default();
        *total += since.map_or(Duration::ZERO, |since| clock - since);
        *since = is_on.then_some(clock);
    }

    /// Moves the counts into `outcome`, and adds each actor's totals.
    fn close(&mut self, clock: Duration, outcome: &mut Outcome) {
        let mut sums: Vec<_> = self
            .sums
            .drain()
            .map(|((actor, measure, effect), sum)| {
                ((self.actors[actor].0, measure, self.effects.get(&effect).copied()), sum)
            })
            .collect();
        sums.sort_unstable_by_key(|&(key, _)| key);
        for ((actor, measure, effect), sum) in sums {
            outcome.insert(Key::Of { actor, measure, effect }, sum);
            *outcome.entry(Key::Of { actor, measure, effect: None }).or_default() += sum;
        }
        for ((actor, effect), (total, since)) in self.uptimes.drain() {
            let total = total + since.map_or(Duration::ZERO, |since| clock - since);
            if !total.is_zero() {
                let (actor, effect) = (self.actors[actor].0, self.effects.get(&effect).copied());
                outcome.insert(
                    Key::Of { actor, measure: Measure::Uptime, effect },
                    total.div_duration_f64(clock),
                );
            }
        }
    }
}
