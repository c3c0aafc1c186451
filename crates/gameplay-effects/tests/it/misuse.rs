//! Mistakes of the game, which give a right result or a clear error.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gameplay_stats::{StatError, StatModifier, Stats};

use crate::game::*;

const BUFFS: &str = r#"
    "haste": (duration: 2, grants: ["fast"], modifiers: [(attribute: "speed", op: Add, value: 50)]),
    "bond": (capture: Live, modifiers: [(attribute: "mark", op: Add, value: "source.power")]),
"#;

#[test]
fn an_old_clone_loses_the_buff_that_has_ended() {
    let mut game = Game::new(BUFFS);
    game.apply("haste");
    let old = game[HERO].clone();
    game.advance(3.0);
    game.actors.all.insert(HERO, old);
    game.set_base(HERO, "mark", 1.0);
    assert_eq!((game[HERO]["speed"], game[HERO].has_tag("fast")), (100.0, Ok(false)));
}

#[test]
fn an_old_clone_gains_the_buff_that_has_begun_in_the_game_and_in_a_save() {
    let mut game = Game::new(BUFFS);
    game.set_base(HERO, "mark", 1.0);
    let old = game[HERO].clone();
    game.apply("haste");
    game.actors.all.insert(HERO, old);

    let mut loaded = Game::new(BUFFS);
    loaded.effects.load(&mut loaded.actors, &game.save()).unwrap();
    assert_eq!(loaded[HERO]["speed"], 150.0);
    game.apply("haste");
    assert_eq!(game[HERO]["speed"], 200.0);
    game.advance(2.0);
    assert_eq!(game[HERO]["speed"], 100.0);
}

#[test]
fn an_actor_of_another_engine_is_refused() {
    let rules = rules(BUFFS);
    let [mut town, mut dungeon] = [(); 2].map(|()| Game::under(&rules));
    town.apply("haste");
    dungeon.set_base(HERO, "mark", 1.0);
    dungeon.actors.all.insert(HERO, town[HERO].clone());
    let error = dungeon.try_apply(Application::new("haste", HERO));
    assert_eq!(error, Err(EffectError::MisplacedActor("0".into())));
}

#[test]
fn a_panic_in_an_edit_leaves_no_value_stale() {
    let mut game = Game::new(BUFFS);
    game.apply("haste");
    game.cast(HERO, "bond", ANN);
    let buggy = |edit: &mut gameplay_stats::StatsEdit<'_>| -> Result<(), StatError> {
        edit.add(StatModifier::add("power", 10.0))?;
        edit.add_tag("state.wet")?;
        panic!("a bug in the game");
    };
    let mut alone = Stats::new(game.effects.rules().stats());
    assert!(catch_unwind(AssertUnwindSafe(|| alone.edit(buggy))).is_err());
    assert_eq!(alone["max_health"], 200.0);

    assert!(
        catch_unwind(AssertUnwindSafe(|| game.effects.edit(&mut game.actors, HERO, buggy)))
            .is_err()
    );
    let hero = &game[HERO];
    assert_eq!(
        (hero["max_health"], hero.has_tag("fast"), game[ANN]["mark"]),
        (200.0, Ok(true), 20.0)
    );
}
