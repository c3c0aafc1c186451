//! A struct of `f64`s with a short list of modifiers per stat, worked out again on change, and a scan over deadlines.
//! Its formulas, and what depends on what, are compiled in.

use std::hint::black_box;

use workloads::gameplay::*;
use workloads::rollback::Session;
use workloads::{Idiom, Job, Trial, built, digest, idiom, prepared_trial, total, trial};

pub(crate) fn idiom_for(job: Job) -> Option<Idiom> {
    Some(match job {
        Job::Calculate => idiom("loop", calculate),
        Job::CalculateBatch => idiom("vectorised loop", calculate_batch),
        Job::StatRead => idiom("field", || {
            trial(
                actors(true),
                |actors, _| total(actors.iter().map(|actor| actor.values[STRENGTH].to_bits())),
                values,
            )
        }),
        Job::StatToggle { geared } => idiom("recompute", move || stat_toggle(geared)),
        Job::ActorCreate => idiom("clone", actor_create),
        Job::ActorMemory => idiom("struct", || built(actors(true), values)),
        Job::Effects { churn } => idiom("scan", move || Battle::trial(churn)),
        Job::ChurnWithEvents => idiom("scan", || Battle::trial(true)),
        Job::RollbackLive { actors, percent } => {
            idiom("flat copies", move || crate::rollback::Game::trial(actors, percent))
        }
        _ => return None,
    })
}

const STRENGTH: usize = 0;
const AGILITY: usize = 1;
const INTELLECT: usize = 2;
const LUCK: usize = 5;
const MAX_HEALTH: usize = 8;
const ATTACK: usize = 9;
const MAX_MANA: usize = 10;
const CRITICAL: usize = 11;

#[derive(Clone, Copy)]
struct Modifier {
    value: f64,
    source: u32,
    op: Op,
}

/// A list of modifiers, boiled down.
struct Totals {
    add: f64,
    percent: f64,
    mul: f64,
}

impl Totals {
    fn of(modifiers: &[Modifier]) -> Self {
        let mut totals = Self { add: 0.0, percent: 1.0, mul: 1.0 };
        for modifier in modifiers {
            match modifier.op {
                Op::Add => totals.add += modifier.value,
                Op::Percent => totals.percent += modifier.value,
                Op::Mul => totals.mul *= modifier.value,
            }
        }
        totals
    }

    fn apply(&self, base: f64) -> f64 {
        (base + self.add) * self.percent * self.mul
    }
}

#[derive(Clone, Default)]
struct Actor {
    values: [f64; 12],
    bases: [f64; 8],
    modifiers: [Vec<Modifier>; 12],
}

impl Actor {
    fn new() -> Self {
        let mut actor = Self { bases: PRIMARY.map(|(_, base)| base), ..Self::default() };
        (0..PRIMARY.len()).for_each(|stat| actor.refresh(stat));
        actor
    }

    fn add(&mut self, stat: usize, modifier: Modifier) {
        self.modifiers[stat].push(modifier);
        self.refresh(stat);
    }

    fn remove(&mut self, stat: usize, source: u32) {
        if let Some(index) =
            self.modifiers[stat].iter().rposition(|modifier| modifier.source == source)
        {
            self.modifiers[stat].swap_remove(index);
            self.refresh(stat);
        }
    }

    fn refresh(&mut self, stat: usize) {
        self.compute(stat);
        match stat {
            STRENGTH => [MAX_HEALTH, ATTACK].into_iter().for_each(|stat| self.compute(stat)),
            AGILITY => [ATTACK, CRITICAL].into_iter().for_each(|stat| self.compute(stat)),
            INTELLECT => self.compute(MAX_MANA),
            LUCK => self.compute(CRITICAL),
            _ => {}
        }
    }

    #[inline(always)]
    fn compute(&mut self, stat: usize) {
        let values = &self.values;
        let base = match stat {
            MAX_HEALTH => 100.0 + 20.0 * values[STRENGTH],
            ATTACK => 2.0 * values[STRENGTH] + values[AGILITY],
            MAX_MANA => 50.0 + 10.0 * values[INTELLECT],
            CRITICAL => 0.25 * values[AGILITY] + values[LUCK],
            _ => self.bases[stat],
        };
        self.values[stat] = Totals::of(&self.modifiers[stat]).apply(base);
    }
}

fn list(index: usize) -> Vec<Modifier> {
    gear(index).into_iter().map(|(op, value)| Modifier { value, source: 0, op }).collect()
}

fn actors(geared: bool) -> Vec<Actor> {
    let mut actors = vec![Actor::new(); ACTORS];
    for (index, actor) in actors.iter_mut().enumerate().filter(|_| geared) {
        list(index).into_iter().for_each(|modifier| actor.add(STRENGTH, modifier));
    }
    actors
}

#[expect(clippy::ptr_arg, reason = "a checksum takes the trial's state as it is")]
fn values(actors: &mut Vec<Actor>) -> u64 {
    digest(actors.iter().flat_map(|actor| actor.values).map(f64::to_bits))
}

fn calculate() -> Box<dyn Trial> {
    let lists: [_; LISTS] = std::array::from_fn(list);
    let step = move |bases: &mut Vec<f64>, _| {
        total(
            bases
                .iter()
                .enumerate()
                .map(|(index, &base)| Totals::of(&lists[index % LISTS]).apply(base).to_bits()),
        )
    };
    trial(bases(), step, |_| 0)
}

fn calculate_batch() -> Box<dyn Trial> {
    let (list, bases) = (list(0), bases());
    let step = move |results: &mut Vec<f64>, _| {
        let totals = Totals::of(&list);
        results.iter_mut().zip(&bases).for_each(|(result, &base)| *result = totals.apply(base));
    };
    trial(vec![0.0; ACTORS], step, |results| digest(results.iter().map(|result| result.to_bits())))
}

fn stat_toggle(geared: bool) -> Box<dyn Trial> {
    let dependants = |actor: &Actor| (actor.values[MAX_HEALTH] + actor.values[ATTACK]).to_bits();
    let step = move |actors: &mut Vec<Actor>, _| {
        total(actors.iter_mut().map(|actor| {
            actor.add(STRENGTH, Modifier { value: TOGGLE, source: 1, op: Op::Add });
            let raised = dependants(actor);
            actor.remove(STRENGTH, 1);
            raised.wrapping_add(dependants(actor))
        }))
    };
    trial(actors(geared), step, values)
}

fn actor_create() -> Box<dyn Trial> {
    let template = Actor::new();
    let step = move |actors: &mut Vec<Actor>, _| {
        actors.extend((0..ACTORS).map(|_| {
            let Actor { values, bases, .. } = *black_box(&template);
            Actor { values, bases, modifiers: Default::default() }
        }));
    };
    prepared_trial(Vec::new(), |actors, _| actors.clear(), step, values)
}

struct Battle {
    actors: Vec<Actor>,
    now_ms: u32,
    duration_ms: u32,
    /// Apart from `effects`, so that the scan reads nothing else.
    deadlines: Vec<u32>,
    effects: Vec<(u32, u32)>,
}

impl Campaign for Battle {
    fn new(duration_ms: u32) -> Self {
        Self {
            actors: actors(false),
            now_ms: 0,
            duration_ms,
            deadlines: Vec::new(),
            effects: Vec::new(),
        }
    }

    fn apply(&mut self, actor: usize, effect: usize) {
        self.actors[actor]
            .add(effect, Modifier { value: BONUS, source: effect as u32, op: Op::Add });
        self.deadlines.push(self.now_ms + self.duration_ms);
        self.effects.push((actor as u32, effect as u32));
    }

    fn frame(&mut self) {
        self.now_ms += FRAME_MS;
        let mut index = 0;
        while let Some(skipped) =
            self.deadlines[index..].iter().position(|&deadline| deadline <= self.now_ms)
        {
            index += skipped;
            self.deadlines.swap_remove(index);
            let (actor, effect) = self.effects.swap_remove(index);
            self.actors[actor as usize].remove(effect as usize, effect);
        }
    }

    fn read(&mut self, actor: usize, attribute: usize) -> f64 {
        self.actors[actor].values[attribute]
    }
}
