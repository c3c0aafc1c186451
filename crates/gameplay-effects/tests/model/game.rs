//! The real engine, driven by the same steps as the model.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use gameplay_effects::{Actor, Application, Effects, Host, Outcome, Rules};
use gameplay_stats::{ModifierOp, StatModifier};

use crate::random::{ACTORS, Step};
use crate::rules::{Formula, Modifier, Op};

pub(crate) const STAT_NAMES: [&str; 6] = ["s0", "s1", "s2", "s3", "s4", "s5"];

#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) effects: Effects<usize>,
    pub(crate) actors: Actors,
}

#[derive(Clone)]
pub(crate) struct Actors {
    by_id: BTreeMap<usize, Actor>,
    /// Those that the engine has called changed.
    pub(crate) heard: Vec<usize>,
}

impl Host for Actors {
    type Id = usize;

    fn actor(&self, id: usize) -> Option<impl Deref<Target = Actor>> {
        self.get(&id)
    }

    fn with_actor_mut<R>(&mut self, id: usize, f: impl FnOnce(&mut Actor) -> R) -> Option<R> {
        self.get_mut(&id).map(f)
    }

    fn ids(&self) -> impl IntoIterator<Item = usize> {
        self.keys().copied()
    }

    fn changed(&mut self, id: usize) {
        self.heard.push(id);
    }
}

impl Deref for Actors {
    type Target = BTreeMap<usize, Actor>;

    fn deref(&self) -> &Self::Target {
        &self.by_id
    }
}

impl DerefMut for Actors {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.by_id
    }
}

impl Game {
    pub(crate) fn new(rules: &Rules) -> Self {
        let by_id = (0..ACTORS).map(|id| (id, Actor::new(rules))).collect();
        Self { effects: Effects::new(rules), actors: Actors { by_id, heard: Vec::new() } }
    }

    pub(crate) fn step(&mut self, step: &Step) -> Option<Outcome> {
        let Self { effects, actors } = self;
        let rules = effects.rules().clone();
        let named = |effect| rules.effect(&format!("e{effect}")).unwrap();
        let done = match *step {
            Step::Apply { effect, source, target, level } => {
                let application =
                    Application::new(named(effect), target).source(source).level(level);
                return Some(effects.apply(actors, application).unwrap());
            }
            Step::Advance { millis } => effects.advance(actors, Duration::from_millis(millis)),
            Step::Remove { effect, source: None, target } => {
                effects.remove(actors, target, named(effect)).map(drop)
            }
            Step::Remove { effect, source, target } => effects
                .remove_where(actors, target, |on| {
                    (on.effect, on.source) == (named(effect), source)
                })
                .map(drop),
            Step::SetBase { target, stat, value } => {
                effects.set_base(actors, target, STAT_NAMES[stat], value)
            }
            Step::Change { target, stat, by } => {
                effects.change(actors, target, STAT_NAMES[stat], by).map(drop)
            }
            Step::Equip { target, ref gear } => effects
                .edit(actors, target, |edit| edit.replace_source("gear", gear.iter().map(by_hand)))
                .map(drop),
            Step::SetTag { target, tag, on } => effects
                .edit(
                    actors,
                    target,
                    |edit| if on { edit.add_tag(tag) } else { edit.remove_tag(tag) },
                )
                .map(drop),
            Step::Replace { target, forget_first } => {
                if !forget_first {
                    actors.remove(&target);
                }
                effects.forget(actors, target);
                actors.insert(target, Actor::new(&rules));
                Ok(())
            }
        };
        done.unwrap();
        None
    }

    /// The bits of one stat on every actor.
    pub(crate) fn bits(&self, stat: &str) -> Vec<u64> {
        self.actors.values().map(|actor| actor[stat].to_bits()).collect()
    }
}

fn by_hand(modifier: &Modifier) -> StatModifier<'static> {
    let Formula::Number(value) = modifier.value else { unreachable!("gear has no formulas") };
    let op = match modifier.op {
        Op::Add => ModifierOp::Add,
        Op::PercentAdd => ModifierOp::PercentAdd,
        Op::Mul => ModifierOp::Mul,
        Op::Override => ModifierOp::Override,
    };
    let made = StatModifier::new(STAT_NAMES[modifier.stat], op, value);
    let made = made.channel(modifier.channel).priority(modifier.priority);
    modifier.group.map_or(made, |group| made.group(["g0", "g1", "g2", "g3", "g4"][group]))
}
