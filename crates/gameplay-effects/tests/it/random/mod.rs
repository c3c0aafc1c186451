//! Random games under random rules.

mod naive;
mod script;

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use script::{ACTORS, Script, Step, script};

use crate::game::*;

/// Plays a script twice, the second time through `other`, and compares after each step.
fn plays_alike(script: &Script, mut other: impl FnMut(&mut Game, &Step, usize)) {
    let (mut straight, mut varied) = (script.start(), script.start());
    for (number, step) in script.steps.iter().enumerate() {
        step.play(&mut straight);
        other(&mut varied, step, number);
        assert_eq!(straight.actors.all, varied.actors.all, "step {number}");
        assert_eq!(straight.hash(), varied.hash(), "step {number}");
        assert!(straight.effects.drain_events().eq(varied.effects.drain_events()), "step {number}");
    }
}

/// All that a game can read off an actor.
fn readings(actor: &Actor) -> impl PartialEq + std::fmt::Debug + use<> {
    let values: Vec<_> = actor.iter().map(|(_, value)| value).collect();
    let tags = [0, 1, 2].map(|tag| actor.has_tag(&format!("t{tag}")).unwrap());
    (values, tags, actor.states().get("mode").cloned())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn any_slicing_of_the_same_time_gives_the_same_bits(script in script(true), seed in 1..u64::MAX) {
        let mut random = seed;
        plays_alike(&script, |game, step, _| {
            let &Step::Advance(mut left) = step else { return step.play(game) };
            while left > 0 {
                random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                let slice = [1, 250_000_000, (random >> 34) + 1][(random >> 20) as usize % 3].min(left);
                game.effects.advance(&mut game.actors, Duration::from_nanos(slice)).unwrap();
                left -= slice;
            }
        });
    }

    #[test]
    fn a_save_and_load_at_any_point_changes_nothing(script in script(true), points: u64) {
        plays_alike(&script, |game, step, number| {
            if points >> number & 1 == 1 {
                let save: EffectsSave<u32> = match number % 2 {
                    0 => ron::from_str(&ron::to_string(&game.save()).unwrap()).unwrap(),
                    _ => postcard::from_bytes(&postcard::to_allocvec(&game.save()).unwrap()).unwrap(),
                };
                *game = Game::under(&game.effects.rules().clone());
                assert!(game.effects.load(&mut game.actors, &save).unwrap().is_empty());
            }
            step.play(game);
        });
    }

    #[test]
    fn reloading_the_same_rules_changes_nothing(script in script(true), points: u64) {
        let again = script.start().effects.rules().clone();
        plays_alike(&script, |game, step, number| {
            if points >> number & 1 == 1 {
                game.actors.changed = 0;
                assert!(game.effects.reload(&mut game.actors, &again).is_empty());
                assert_eq!(game.actors.changed, 0);
            }
            step.play(game);
        });
    }

    #[test]
    fn a_rollback_leaves_no_trace_of_the_abandoned_future(script in script(true), points: u64) {
        let mut checkpoint = script.start();
        plays_alike(&script, |game, step, number| {
            if points >> number & 1 == 1 {
                checkpoint.effects.clone_from(&game.effects);
                checkpoint.actors.clone_from(&game.actors);
                script.steps.iter().rev().skip(number).take(5).for_each(|wrong| wrong.play(game));
                game.effects.clone_from(&checkpoint.effects);
                for (id, actor) in &mut game.actors.all {
                    actor.clone_from(&checkpoint[*id]);
                }
            }
            step.play(game);
        });
    }

    #[test]
    fn any_rules_can_be_swapped_for_any_others(first in script(true), second in script(true)) {
        let mut game = first.start();
        first.steps.iter().for_each(|step| step.play(&mut game));
        let _ = game.effects.reload(&mut game.actors, second.start().effects.rules());
        for step in &second.steps {
            step.play(&mut game);
            let mut loaded = Game::under(game.effects.rules());
            loaded.effects.load(&mut loaded.actors, &game.save()).unwrap();
            prop_assert_eq!(loaded.hash(), game.hash());
        }
    }

    #[test]
    fn every_value_equals_a_naive_recomputation(script in script(false)) {
        let mut game = script.start();
        for step in &script.steps {
            step.play(&mut game);
            naive::check(&script, &game);
        }
    }

    #[test]
    fn the_host_hears_of_every_actor_that_moved(script in script(true)) {
        let mut game = script.start();
        for step in &script.steps {
            let before = ACTORS.map(|id| readings(&game[id]));
            game.actors.changed = 0;
            step.play(&mut game);
            for (id, before) in ACTORS.into_iter().zip(before) {
                let heard = game.actors.changed >> id & 1 == 1 || matches!(step, Step::Respawn(_));
                prop_assert!(heard || before == readings(&game[id]), "{step:?}");
            }
        }
    }

    #[test]
    fn asking_first_foretells_the_application(script in script(true)) {
        let mut game = script.start();
        for step in &script.steps {
            let Some(application) = step.application() else {
                step.play(&mut game);
                continue;
            };
            let refusal = game.effects.refusal(&game.actors, application).unwrap();
            let preview = game.effects.preview(&game.actors, application).unwrap();
            let outcome = game.try_apply(application).unwrap();
            prop_assert_eq!((refusal, preview.outcome), (outcome.refusal(), outcome));
            if let Step::Apply { source, target, .. } = *step {
                prop_assert_eq!((&preview.target, &preview.source), (&game[target], &game[source]));
            }
        }
    }
}
