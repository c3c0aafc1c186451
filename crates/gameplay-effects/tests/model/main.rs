//! Seeded random games, held against a naive model of the rules format and against themselves.
//!
//! `MODEL_SEEDS=1000..50000` plays other games. A failure prints its seed, rules and steps.

mod arithmetic;
mod corners;
mod game;
mod naive;
mod random;
mod rules;
#[path = "../seeds/mod.rs"]
mod seeds;

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use game::{Game, STAT_NAMES};
use gameplay_effects::{Actor, Application, EventKind, Outcome, Rules};
use naive::Model;
use random::{Dice, Step};
use rules::{OnMaxChange, RuleSet, STATES, Stat};

const STEPS: usize = 60;

#[test]
fn every_value_equals_a_naive_recomputation() {
    for_each_seed(0..300, Dice::rules, |case| {
        let (retuned, reload_after) = (case.dice.retune(case.written), case.dice.below(2 * STEPS));
        let (mut game, mut model) = (Game::new(case.rules), Model::new(case.written));
        assert_agree(&game, &model);
        while let Some(step) = case.next_step() {
            let accepted = game.step(&step).map(|outcome| outcome.refusal().is_none());
            assert_eq!(accepted, model.step(&step), "whether it was accepted");
            assert_agree(&game, &model);
            if case.steps.len() == reload_after {
                println!("reloading as {retuned}");
                let rules = Rules::from_ron(&retuned.to_string()).unwrap();
                assert!(game.effects.reload(&mut game.actors, &rules).is_empty());
                model.reload(&retuned);
                assert_agree(&game, &model);
            }
        }
    });
}

#[test]
fn removal_restores_the_same_bits() {
    let mut removals = 0;
    for_each_seed(0..100, Dice::rules, |case| {
        let mut game = Game::new(case.rules);
        while let Some(step) = case.next_step() {
            let before = game.clone();
            let outcome = game.step(&step);
            let (Step::Apply { effect, target, .. }, Some(Outcome::Started(instance))) =
                (step, outcome)
            else {
                continue;
            };
            let effect = &case.written.effects[effect];
            let changes_at_once = effect.period.is_none() || effect.tick_on_apply;
            if changes_at_once && !effect.changes.is_empty() || !effect.removes.is_empty() {
                continue;
            }
            let mut after = game.clone();
            after.effects.remove_stacks(&mut after.actors, target, instance, 1).unwrap();
            removals += 1;
            for (stat, name) in case.written.stats.iter().zip(STAT_NAMES) {
                // Such a pool keeps what a passing max took from it, and later stats may read it.
                let remembers = match *stat {
                    Stat::Pool { on_max_change, .. } => on_max_change != OnMaxChange::KeepRatio,
                    Stat::Attribute { .. } => false,
                };
                if remembers && after.bits(name) != before.bits(name) {
                    break;
                }
                assert_eq!(after.bits(name), before.bits(name), "{name} after the removal");
            }
        }
    });
    assert!(removals > 0);
}

#[test]
fn a_clone_a_save_or_a_reload_changes_nothing() {
    for_each_seed(0..80, Dice::rich_rules, |case| {
        let same_rules = Rules::from_ron(&case.written.to_string()).unwrap();
        let (mut straight, mut broken) = (Game::new(case.rules), Game::new(case.rules));
        let mut spare = Game::new(case.rules);
        while let Some(step) = case.next_step() {
            interrupt(&mut broken, &mut spare, &same_rules, case.dice.below(24));
            assert_same(&mut broken, &mut straight);
            assert_eq!(broken.step(&step), straight.step(&step));
            assert_same(&mut broken, &mut straight);
        }
    });
}

#[test]
fn the_host_and_the_events_hear_of_all_that_moves() {
    for_each_seed(0..50, Dice::rich_rules, |case| {
        let mut game = Game::new(case.rules);
        while let Some(step) = case.next_step() {
            let before = game.actors.clone();
            game.actors.heard.clear();
            game.step(&step);
            let events = Vec::from_iter(game.effects.drain_events());
            if matches!(step, Step::Replace { .. }) {
                continue;
            }
            for (&id, actor) in game.actors.iter() {
                let has = |actor: &Actor, tag| actor.has_tag(tag).unwrap();
                let mut moved = STATES
                    .as_flattened()
                    .iter()
                    .any(|&tag| has(actor, tag) != has(&before[&id], tag));
                let mut values = BTreeMap::from_iter(before[&id].iter());
                for event in events.iter().filter(|event| event.target == id) {
                    if let EventKind::StatChanged { stat, from, to } = event.kind {
                        let name = case.rules.stats().stat_name(stat).unwrap();
                        assert_eq!(values.insert(name, to), Some(from), "{name} of actor {id}");
                        moved = true;
                    }
                }
                assert_eq!(values, BTreeMap::from_iter(actor.iter()), "actor {id}");
                assert!(!moved || game.actors.heard.contains(&id), "actor {id} moved unheard");
            }
        }
    });
}

#[test]
fn a_preview_and_a_refusal_foretell_the_application() {
    for_each_seed(0..50, Dice::rich_rules, |case| {
        let mut game = Game::new(case.rules);
        while let Some(step) = case.next_step() {
            let Step::Apply { effect, source, target, level } = step else {
                game.step(&step);
                continue;
            };
            let name = format!("e{effect}");
            let application = Application::new(&*name, target).source(source).level(level);
            let refusal = game.effects.refusal(&game.actors, application).unwrap();
            let preview = game.effects.preview(&game.actors, application).unwrap();
            let outcome = game.step(&step).unwrap();
            assert_eq!((refusal, preview.outcome), (outcome.refusal(), outcome));
            for (id, foretold) in [(target, &preview.target), (source, &preview.source)] {
                assert_eq!(
                    Vec::from_iter(foretold.iter()),
                    Vec::from_iter(game.actors[&id].iter())
                );
            }
        }
    });
}

/// Goes on from a copy made in one of several ways, or for a greater `way` just goes on. `spare` is
/// an earlier state of the game.
fn interrupt(game: &mut Game, spare: &mut Game, rules: &Rules, way: usize) {
    match way {
        0 => *game = game.clone(),
        1 => {
            spare.effects.clone_from(&game.effects);
            spare.actors.iter_mut().for_each(|(id, actor)| actor.clone_from(&game.actors[id]));
            std::mem::swap(game, spare);
        }
        2 => {
            let text = ron::to_string(&game.effects.save(&game.actors)).unwrap();
            *game = Game::new(rules);
            let report = game.effects.load(&mut game.actors, &ron::from_str(&text).unwrap());
            assert!(report.unwrap().is_empty());
        }
        3 => {
            let bytes = postcard::to_allocvec(&game.effects.save(&game.actors)).unwrap();
            let report =
                spare.effects.load(&mut spare.actors, &postcard::from_bytes(&bytes).unwrap());
            assert!(report.unwrap().is_empty());
            std::mem::swap(game, spare);
        }
        4 => assert!(game.effects.reload(&mut game.actors, rules).is_empty()),
        _ => {}
    }
}

fn assert_same(a: &mut Game, b: &mut Game) {
    for name in STAT_NAMES {
        assert_eq!(a.bits(name), b.bits(name), "{name}");
    }
    assert_eq!(Vec::from_iter(a.effects.drain_events()), Vec::from_iter(b.effects.drain_events()));
    assert_eq!(a.effects.next_due(), b.effects.next_due());
    assert_eq!(a.effects.state_hash(&a.actors), b.effects.state_hash(&b.actors));
}

fn assert_agree(game: &Game, model: &Model<'_>) {
    assert_eq!(game.effects.now(), Duration::from_nanos(model.now));
    let until = |time: Option<u64>| time.map(|time| Duration::from_nanos(time - model.now));
    for (&id, actor) in game.actors.iter() {
        let real = game.effects.active(id).map(|on| {
            let effect = on.name[1..].parse().unwrap();
            (effect, on.source, on.level, on.stacks, on.suspended, on.left, on.next_tick)
        });
        let naive = model.on(id).map(|on| {
            let tick = until(on.next_tick.filter(|&tick| on.expires.is_none_or(|end| tick <= end)));
            let (origin, suspended) = (&on.origin, model.is_suspended(on));
            (on.effect, origin.source, origin.level, on.stacks, suspended, until(on.expires), tick)
        });
        assert_eq!(Vec::from_iter(real), Vec::from_iter(naive), "the effects of actor {id}");
        for &tag in STATES.as_flattened() {
            assert_eq!(actor.has_tag(tag), Ok(model.has_any(id, &[tag])), "{tag} of actor {id}");
        }
    }
    for (stat, name) in STAT_NAMES.into_iter().enumerate() {
        for (actor, (id, naive)) in game.actors.values().zip(model.actors.iter().enumerate()) {
            // The model adds in an order of its own, so the last bits may differ.
            let check = |what, real: f64, naive: f64| {
                let close = (real - naive).abs() <= 1e-9 * naive.abs().max(1.0);
                assert!(close, "the {what} of {name} on actor {id} is {real}, not {naive}");
            };
            match naive.pools[stat] {
                Some((max, _)) => check("max", actor.max(name).unwrap(), max),
                None => check("base", actor.base(name).unwrap(), naive.bases[stat]),
            }
            check("value", actor[name], naive.values[stat]);
        }
    }
}

/// One random game.
struct Case<'a> {
    written: &'a RuleSet,
    rules: &'a Rules,
    dice: Dice,
    steps: Vec<Step>,
}

impl Case<'_> {
    fn next_step(&mut self) -> Option<Step> {
        let step = (self.steps.len() < STEPS).then(|| self.dice.step(self.written));
        self.steps.extend(step.clone());
        step
    }
}

/// Plays every seed, and of those that fail shows the one that took the fewest steps.
fn for_each_seed(
    usual: Range<u64>,
    write: fn(&mut Dice) -> RuleSet,
    mut play: impl FnMut(&mut Case<'_>),
) {
    seeds::play_all(usual, |seed| {
        let mut dice = Dice::new(seed);
        let written = &write(&mut dice);
        let rules = &Rules::from_ron(&written.to_string()).unwrap_or_else(|e| panic!("{e}"));
        let mut case = Case { written, rules, dice, steps: Vec::new() };
        let cause = seeds::panic_of(|| play(&mut case))?;
        Some(seeds::Failure::new(seed, &written.to_string(), &case.steps, &cause))
    });
}
