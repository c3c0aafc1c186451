//! Seeded random fights, held against a naive model of triggers, casts and charges, and against
//! themselves.
//!
//! `MODEL_SEEDS=1000..50000` plays other fights. A failure prints its seed, rules and steps. A few
//! in a thousand run into the limit on a chain's length, and take seconds.

mod naive;
mod rules;
#[path = "../seeds/mod.rs"]
mod seeds;

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use gameplay_effects::*;
use naive::Model;
use rules::{Dice, EFFECTS, STATES};

const ACTORS: usize = 4;
const STEPS: usize = 50;
/// Of a second, in nanoseconds.
const QUARTER: u64 = 250_000_000;

#[test]
fn every_fight_goes_as_in_the_naive_model() {
    let mut applications = 0;
    for_each_seed(0..250, false, |case| {
        let (mut game, mut model) = (Game::new(case.rules), Model::new(case.written));
        while let Some(step) = case.next_step(&game) {
            model.rolls = (0..1_000).map(|_| f64::from(case.dice.0.u8(..16)) / 16.0).collect();
            game.effects.force_rolls(model.rolls.iter().copied());
            let accepted = model.step(step);
            if model.is_swamped() {
                break;
            }
            assert_eq!(game.step(step).unwrap().map(|own| own.refusal().is_none()), accepted);
            assert_agree(&mut game, &model);
            applications += model.log.len();
        }
    });
    assert!(applications > 10_000, "only {applications} applications");
}

#[test]
fn slices_of_time_saves_reloads_and_rollbacks_change_nothing() {
    for_each_seed(100..160, true, |case| {
        let same_rules = Rules::from_ron(&rules::text(case.written)).unwrap();
        let [mut straight, mut broken, mut spare] = [(); 3].map(|()| Game::new(case.rules));
        while let Some(mut step) = case.next_step(&straight) {
            let outcome = straight.step(step);
            match (case.dice.0.u8(..12), step) {
                (0, _) => {
                    spare.copy(&broken);
                    broken.step(step).ok();
                    broken.effects.state_digest(&broken.actors);
                    broken.copy(&spare);
                }
                (1, _) => {
                    let text = ron::to_string(&broken.effects.save(&broken.actors)).unwrap();
                    broken = Game::load(case.rules, &ron::from_str(&text).unwrap());
                }
                (2, _) => {
                    let bytes = postcard::to_allocvec(&broken.effects.save(&broken.actors));
                    broken =
                        Game::load(case.rules, &postcard::from_bytes(&bytes.unwrap()).unwrap());
                }
                (3, _) => {
                    assert!(broken.effects.reload(&mut broken.actors, &same_rules).is_empty());
                }
                (_, Step::Advance(quarters)) if outcome.is_ok() => {
                    let first = case.dice.0.u64(..=quarters * QUARTER);
                    broken.advance(first).and(broken.advance(quarters * QUARTER - first)).unwrap();
                    step = Step::Advance(0);
                }
                _ => {}
            }
            assert_eq!(broken.step(step), outcome);
            assert_eq!(broken.hashes(), straight.hashes());
            assert!(broken.effects.drain_events().eq(straight.effects.drain_events()));
        }
    });
}

#[test]
fn asking_foretells_a_refusal_and_changes_nothing() {
    for_each_seed(100..140, true, |case| {
        let mut game = Game::new(case.rules);
        while let Some(step) = case.next_step(&game) {
            let Step::Apply { effect, source, target, level, given } = step else {
                game.step(step).ok();
                continue;
            };
            let (caller, before) = ([("x", given)], game.hashes());
            let application = Application::new(EFFECTS[effect], target).source(source);
            let application = application.level(level).caller(&caller);
            let refusal = game.effects.refusal(&game.actors, application).unwrap();
            let mut copy = game.clone();
            let preview = game.effects.preview(&host(&mut copy.actors), application);
            assert_eq!(game.hashes(), before);
            if let (Ok(Some(outcome)), Ok(preview)) = (game.step(step), preview) {
                assert_eq!((refusal, preview.outcome), (outcome.refusal(), outcome));
            }
        }
    });
}

#[test]
fn a_fight_goes_on_under_any_other_rules_and_can_be_saved_there() {
    for_each_seed(400..440, true, |case| {
        let other = rules::text(&case.dice.rules(true));
        let mut game = Game::new(case.rules);
        while let Some(step) = case.next_step(&game) {
            game.step(step).ok();
            if case.steps.len() == STEPS / 2 {
                println!("reloading as {other}");
                let _ = game.effects.reload(&mut game.actors, &Rules::from_ron(&other).unwrap());
            }
            let save = game.effects.save(&game.actors);
            let mut loaded = Game::load(game.effects.rules(), &save);
            assert_eq!(loaded.effects.save(&loaded.actors), save);
            assert_eq!(loaded.actors, game.actors);
            assert_eq!(loaded.hashes(), game.hashes());
        }
    });
}

fn assert_agree(game: &mut Game, model: &Model<'_>) {
    let log = game.effects.drain_events().filter(|event| {
        use EventKind::{Applied, Stacked, Ticked};
        matches!(event.kind, Applied { .. } | Stacked { .. } | Ticked { .. })
    });
    let (log, effects) = (Vec::from_iter(log), &game.effects);
    let name = |effect| effects.rules().effect_name(effect).unwrap();
    let log = log.iter().map(|event| (name(event.effect.unwrap()), event.target));
    assert_eq!(Vec::from_iter(log), model.log, "the applications and ticks");
    assert_eq!(effects.forced_rolls_left(), model.rolls.len(), "the rolls left");
    for (&id, actor) in &game.actors {
        let (life, naive) = (actor["life"], model.life[&id]);
        assert!((life - naive).abs() < 1e-6, "the life of actor {id} is {life}, not {naive}");
        let real = effects.active(id).map(|on| (on.name, on.stacks, !on.suspended, on.left));
        let naive = model.on(id).map(|on| {
            let left = on.ends.map(|end| Duration::from_nanos(end - model.now));
            (EFFECTS[on.deed.effect], on.stacks, model.is_on(on), left)
        });
        assert_eq!(Vec::from_iter(real), Vec::from_iter(naive), "the effects of actor {id}");
        let naive = model.cast(id).map(|cast| (EFFECTS[cast.deed.effect], cast.phase));
        assert_eq!(effects.cast(id).map(|cast| (name(cast.effect), cast.phase)), naive);
        for tag in STATES {
            assert_eq!(actor.has_tag(tag), Ok(model.has(id, Some(tag))), "{tag} of actor {id}");
        }
        for (index, effect) in EFFECTS.into_iter().enumerate() {
            let naive = Duration::from_nanos(*model.queue(id, index).first().unwrap_or(&0));
            assert_eq!(effects.cooldown_left(id, effect).unwrap_or_default(), naive);
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Apply {
        effect: usize,
        source: usize,
        target: usize,
        level: f64,
        given: f64,
    },
    Advance(u64),
    Remove(usize, usize),
    Interrupt(usize),
    /// Despawns the first actor, and spawns the second.
    Replace(usize, usize),
}

#[derive(Clone)]
struct Game {
    effects: Effects<usize>,
    actors: BTreeMap<usize, Actor>,
}

/// In every area are all actors, by id.
fn host(actors: &mut BTreeMap<usize, Actor>) -> impl Host<Id = usize> {
    WithNear::new(actors, |actors: &BTreeMap<usize, Actor>, _, found| {
        found.extend(actors.keys());
        true
    })
}

impl Game {
    fn new(rules: &Rules) -> Self {
        let mut effects = Effects::new(rules);
        effects.set_seed(7);
        Self { effects, actors: (0..ACTORS).map(|id| (id, Actor::new(rules))).collect() }
    }

    fn load(rules: &Rules, save: &EffectsSave<usize>) -> Self {
        let mut actors = BTreeMap::from_iter(save.ids().iter().map(|&id| (id, Actor::new(rules))));
        let mut effects = Effects::new(rules);
        assert!(effects.load(&mut actors, save).unwrap().is_empty());
        Self { effects, actors }
    }

    fn copy(&mut self, other: &Self) {
        self.effects.clone_from(&other.effects);
        self.actors.clone_from(&other.actors);
    }

    fn hashes(&mut self) -> [u64; 2] {
        [self.effects.state_hash(&self.actors), self.effects.state_digest(&self.actors)]
    }

    fn advance(&mut self, nanos: u64) -> Result<(), EffectError> {
        self.effects.advance(&mut host(&mut self.actors), Duration::from_nanos(nanos))
    }

    fn step(&mut self, step: Step) -> Result<Option<Outcome>, EffectError> {
        let Self { effects, actors } = self;
        match step {
            Step::Apply { effect, source, target, level, given } => {
                let application = Application::new(EFFECTS[effect], target).source(source);
                let caller = [("x", given)];
                let application = application.level(level).caller(&caller);
                return effects.apply(&mut host(actors), application).map(Some);
            }
            Step::Advance(quarters) => self.advance(quarters * QUARTER)?,
            Step::Remove(actor, effect) => {
                _ = effects.remove(&mut host(actors), actor, EFFECTS[effect])?;
            }
            Step::Interrupt(actor) => _ = effects.interrupt(&mut host(actors), actor)?,
            Step::Replace(actor, new) => {
                actors.remove(&actor);
                actors.insert(new, Actor::new(effects.rules()));
                effects.forget(&mut host(actors), actor);
            }
        }
        Ok(None)
    }
}

/// One random fight.
struct Case<'a> {
    written: &'a [rules::Effect],
    rules: &'a Rules,
    dice: Dice,
    steps: Vec<Step>,
}

impl Case<'_> {
    /// A fight ends early if its effects multiply.
    fn next_step(&mut self, game: &Game) -> Option<Step> {
        let (dice, ids) = (&mut self.dice, Vec::from_iter(game.actors.keys().copied()));
        let [source, target] = [(); 2].map(|()| dice.pick(&ids));
        let effect = dice.pick(&[0, 0, 1, 1, 2, 3, 4, 5]);
        let (level, given) = (dice.pick(&[1.0, 2.0]), dice.pick(&[0.5, 1.0, 3.0]));
        let step = match dice.0.u8(..20) {
            0 => Step::Replace(target, ACTORS + self.steps.len()),
            1 => Step::Interrupt(target),
            2 => Step::Remove(target, effect),
            3..8 => Step::Advance(dice.0.u64(1..5)),
            _ => Step::Apply { effect, source, target, level, given },
        };
        let instances: usize = ids.iter().map(|&id| game.effects.active(id).count()).sum();
        (self.steps.len() < STEPS && instances < 30).then(|| self.steps.push(step)).map(|()| step)
    }
}

/// Plays every seed, and of those that fail shows the one that took the fewest steps.
fn for_each_seed(usual: Range<u64>, further: bool, mut play: impl FnMut(&mut Case<'_>)) {
    seeds::play_all(usual, |seed| {
        let mut dice = Dice(fastrand::Rng::with_seed(seed));
        let written = &dice.rules(further);
        let text = rules::text(written);
        let rules = &Rules::from_ron(&text).unwrap_or_else(|errors| panic!("{errors}"));
        let mut case = Case { written, rules, dice, steps: Vec::new() };
        let cause = seeds::panic_of(|| play(&mut case))?;
        Some(seeds::Failure::new(seed, &text, &case.steps, &cause))
    });
}
