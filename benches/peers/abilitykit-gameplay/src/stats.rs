//! Actors' stats, with no effects engine.

use std::hint::black_box;

use gameplay_stats::{AttributeDef, StatModifier, StatRules, Stats};
use workloads::gameplay::*;
use workloads::{Trial, built, digest, prepared_trial, total, trial};

use crate::calculator::operator;

fn rules() -> StatRules {
    let primary = PRIMARY.map(|(name, base)| (name, AttributeDef::new().base(base)));
    let derived = DERIVED.map(|(name, formula)| (name, AttributeDef::new().base(formula)));
    let all = primary.into_iter().chain(derived);
    all.fold(StatRules::builder(), |rules, (name, def)| rules.attribute(name, def)).build().unwrap()
}

fn actors(rules: &StatRules, geared: bool) -> Vec<Stats> {
    let mut actors = vec![Stats::new(rules); ACTORS];
    for (index, actor) in actors.iter_mut().enumerate().filter(|_| geared) {
        for (op, value) in gear(index) {
            actor.add(StatModifier::new("strength", operator(op), value)).unwrap();
        }
    }
    actors
}

#[expect(clippy::ptr_arg, reason = "a checksum takes the trial's state as it is")]
fn values(actors: &mut Vec<Stats>) -> u64 {
    digest(actors.iter().flat_map(Stats::iter).map(|(_, value)| value.to_bits()))
}

pub(crate) fn read() -> Box<dyn Trial> {
    let rules = rules();
    let strength = rules.stat("strength").unwrap();
    let step = move |actors: &mut Vec<Stats>, _| {
        total(actors.iter().map(|actor| actor[strength].to_bits()))
    };
    trial(actors(&rules, true), step, values)
}

pub(crate) fn toggle(geared: bool) -> Box<dyn Trial> {
    let rules = rules();
    let [strength, max_health, attack] =
        ["strength", "max_health", "attack"].map(|name| rules.stat(name).unwrap());
    let dependants = move |actor: &Stats| (actor[max_health] + actor[attack]).to_bits();
    let step = move |actors: &mut Vec<Stats>, _| {
        total(actors.iter_mut().map(|actor| {
            let bonus = actor.add(StatModifier::add(strength, TOGGLE)).unwrap();
            let raised = dependants(actor);
            actor.remove(bonus);
            raised.wrapping_add(dependants(actor))
        }))
    };
    trial(actors(&rules, geared), step, values)
}

pub(crate) fn create() -> Box<dyn Trial> {
    let rules = rules();
    let step = move |actors: &mut Vec<Stats>, _| {
        actors.extend((0..ACTORS).map(|_| Stats::new(black_box(&rules))));
    };
    prepared_trial(Vec::new(), |actors, _| actors.clear(), step, values)
}

pub(crate) fn memory() -> Box<dyn Trial> {
    built(actors(&rules(), true), values)
}
