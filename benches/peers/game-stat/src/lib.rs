//! game_stat. It has no derived stats and no clock, so those are written by hand around it.

use std::hint::black_box;

use game_stat::prelude::{Stat, StatModifier, StatModifierHandle};
use workloads::gameplay::*;
use workloads::{Idiom, Job, Trial, built, digest, idiom, prepared_trial, total, trial};

/// The ways in which game_stat can do `job`: with room for this many modifiers inside each stat.
pub fn idioms(job: Job) -> Vec<Idiom> {
    [inline::<1>("1 inline", job), inline::<9>("9 inline", job)].into_iter().flatten().collect()
}

fn inline<const M: usize>(name: &'static str, job: Job) -> Option<Idiom> {
    Some(match job {
        Job::Calculate => idiom(name, calculate::<M>),
        Job::StatRead => idiom(name, stat_read::<M>),
        Job::StatToggle { geared } => idiom(name, move || stat_toggle::<M>(geared)),
        Job::ActorCreate => idiom(name, actor_create::<M>),
        Job::ActorMemory => idiom(name, || built(actors::<M>(true), |actors| values(actors))),
        Job::Effects { churn } => idiom(name, move || Battle::<M>::trial(churn)),
        _ => return None,
    })
}

struct Actor<const M: usize> {
    stats: [Stat<M>; 12],
    /// A modifier lasts as long as its handle.
    gear: Vec<StatModifierHandle>,
}

impl<const M: usize> Actor<M> {
    fn new(bases: &[f32; 12]) -> Self {
        Self { stats: bases.map(Stat::new), gear: Vec::new() }
    }

    fn value(&self, stat: usize) -> f32 {
        let primary = |stat: usize| self.stats[stat].value();
        let base = match stat {
            8 => 100.0 + 20.0 * primary(0),
            9 => 2.0 * primary(0) + primary(1),
            10 => 50.0 + 10.0 * primary(2),
            11 => 0.25 * primary(1) + primary(5),
            _ => return primary(stat),
        };
        self.stats[stat].value_with_base(base)
    }

    /// The sum of the two stats that depend on strength, which is read only once.
    fn dependants(&self) -> u64 {
        let strength = self.stats[0].value();
        let max_health = self.stats[8].value_with_base(100.0 + 20.0 * strength);
        bits(max_health + self.stats[9].value_with_base(2.0 * strength + self.stats[1].value()))
    }
}

fn bits(value: f32) -> u64 {
    f64::from(value).to_bits()
}

fn starting_bases() -> [f32; 12] {
    std::array::from_fn(|stat| PRIMARY.get(stat).map_or(0.0, |(_, base)| *base as f32))
}

fn actors<const M: usize>(geared: bool) -> Vec<Actor<M>> {
    let modifier = |(op, value): (Op, f64)| match op {
        Op::Add => StatModifier::Flat(value as f32),
        Op::Percent => StatModifier::PercentAdd(value as f32),
        Op::Mul => StatModifier::PercentMultiply(value as f32),
    };
    let actor = |index| {
        let mut actor = Actor::new(&starting_bases());
        if geared {
            actor.gear =
                gear(index).map(|piece| actor.stats[0].add_modifier(modifier(piece))).into();
        }
        actor
    };
    (0..ACTORS).map(actor).collect()
}

fn values<const M: usize>(actors: &[Actor<M>]) -> u64 {
    digest(actors.iter().flat_map(|actor| (0..12).map(|stat| bits(actor.value(stat)))))
}

fn calculate<const M: usize>() -> Box<dyn Trial> {
    let lists = actors::<M>(true);
    let step = move |bases: &mut Vec<f32>, _| {
        total(
            bases
                .iter()
                .enumerate()
                .map(|(index, &base)| bits(lists[index % LISTS].stats[0].value_with_base(base))),
        )
    };
    trial(bases().into_iter().map(|base| base as f32).collect(), step, |_| 0)
}

fn stat_read<const M: usize>() -> Box<dyn Trial> {
    let step = |actors: &mut Vec<Actor<M>>, _| {
        total(actors.iter().map(|actor| bits(actor.stats[0].value())))
    };
    trial(actors(true), step, |actors| values(actors))
}

fn stat_toggle<const M: usize>(geared: bool) -> Box<dyn Trial> {
    let step = |actors: &mut Vec<Actor<M>>, _| {
        total(actors.iter_mut().map(|actor| {
            let handle = actor.stats[0].add_modifier(StatModifier::Flat(TOGGLE as f32));
            let raised = actor.dependants();
            drop(handle);
            raised.wrapping_add(actor.dependants())
        }))
    };
    trial(actors(geared), step, |actors| values(actors))
}

fn actor_create<const M: usize>() -> Box<dyn Trial> {
    let bases = starting_bases();
    let step = move |actors: &mut Vec<Actor<M>>, _| {
        actors.extend((0..ACTORS).map(|_| Actor::new(black_box(&bases))))
    };
    prepared_trial(Vec::new(), |actors, _| actors.clear(), step, |actors| values(actors))
}

struct Battle<const M: usize> {
    actors: Vec<Actor<M>>,
    now_ms: u32,
    duration_ms: u32,
    deadlines: Vec<u32>,
    handles: Vec<StatModifierHandle>,
}

impl<const M: usize> Campaign for Battle<M> {
    fn new(duration_ms: u32) -> Self {
        Self {
            actors: actors(false),
            now_ms: 0,
            duration_ms,
            deadlines: Vec::new(),
            handles: Vec::new(),
        }
    }

    fn apply(&mut self, actor: usize, effect: usize) {
        self.handles
            .push(self.actors[actor].stats[effect].add_modifier(StatModifier::Flat(BONUS as f32)));
        self.deadlines.push(self.now_ms + self.duration_ms);
    }

    fn frame(&mut self) {
        self.now_ms += FRAME_MS;
        let mut index = 0;
        while let Some(skipped) =
            self.deadlines[index..].iter().position(|&deadline| deadline <= self.now_ms)
        {
            index += skipped;
            self.deadlines.swap_remove(index);
            self.handles.swap_remove(index);
        }
    }

    fn read(&mut self, actor: usize, attribute: usize) -> f64 {
        self.actors[actor].stats[attribute].value().into()
    }
}
