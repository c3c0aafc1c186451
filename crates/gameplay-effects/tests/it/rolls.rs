//! Streams of rolls.

use crate::game::*;

const DICE: &str = r#""roll": (changes: [(attribute: "mark", by: "random()")])"#;

fn roll(game: &mut Game, actor: u32) -> f64 {
    game.cast(actor, "roll", actor);
    let rolls = game.effects.drain_events().filter_map(|event| match event.kind {
        EventKind::Rolled { roll, .. } => Some(roll),
        _ => None,
    });
    rolls.last().unwrap()
}

/// Replays and saves rest on these, so they can never change.
#[test]
fn known_rolls_are_kept() {
    let mut game = Game::new(DICE);
    assert_eq!(
        [HERO, HERO, ANN].map(|actor| roll(&mut game, actor)),
        [0.129_645_618_299_747_4, 0.049_920_065_672_091_285, 0.884_789_816_534_913_2]
    );
    game.effects.set_seed(2026);
    game.effects.seed_actor(&mut game.actors, BOB, 7).unwrap();
    assert_eq!(
        [HERO, BOB, BOB].map(|actor| roll(&mut game, actor)),
        [0.952_619_384_462_629_4, 0.908_981_807_334_376_1, 0.545_509_141_585_196]
    );
}

#[test]
fn rolls_are_even() {
    let (mut game, mut tenths) = (Game::new(DICE), [0; 10]);
    (0..10_000).for_each(|turn| tenths[(roll(&mut game, turn % 3) * 10.0) as usize] += 1);
    // The standard deviation is 30.
    assert!(tenths.iter().all(|count| (880..1120).contains(count)), "{tenths:?}");
}

#[test]
fn streams_survive_new_ids() {
    let mut game = Game::new(DICE);
    game.effects.set_seed(5);
    roll(&mut game, HERO);
    let mut loaded = Game::new(DICE);
    loaded.effects.load(&mut loaded.actors, &game.save().map_ids(|id| (id + 1) % 3)).unwrap();
    let mut renamed = game.clone();
    renamed.effects.map_ids(|id| id + 10);
    let hero = renamed.actors.all.remove(&HERO).unwrap();
    renamed.actors.all.insert(10, hero);

    let expected = [HERO, ANN].map(|actor| roll(&mut game, actor));
    assert_eq!([ANN, BOB].map(|actor| roll(&mut loaded, actor)), expected);
    assert_eq!(roll(&mut renamed, 10), expected[0]);
}
