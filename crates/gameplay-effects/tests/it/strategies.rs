//! Strategies that hold while an effect lasts.

use modifiers_strategy::{StrategyState, StrategyValue};

use crate::game::*;

const MOVES: &str = r#"
    "ghost": (duration: 1, strategies: [(strategy: "state.set", key: "move", value: "Ghost")]),
    "wings": (suspended_by: ["state.wet"], strategies: [(strategy: "state.set", key: "move", value: "Fly")]),
    "spring": (stacking: (limit: 3), strategies: [(strategy: "numeric.add", key: "jumps", value: 1)]),
    "misfit": (strategies: [(strategy: "numeric.add", key: "move", value: 1)])"#;

fn walker() -> Game {
    let mut game = Game::new(MOVES);
    let states = StrategyState::new().with_state("move", "Walk");
    game.actors.all.insert(HERO, Actor::new(game.effects.rules()).with_states(states));
    game
}

fn movement(game: &Game) -> &str {
    game[HERO].states().get("move").and_then(StrategyValue::as_str).unwrap()
}

#[test]
fn strategies_revert_in_any_order() {
    let mut game = walker();
    game.apply("ghost");
    game.apply("wings");
    game.advance(1.0);
    assert_eq!(movement(&game), "Fly");
    game.remove("wings");
    assert_eq!(movement(&game), "Walk");
}

#[test]
fn a_resumed_strategy_goes_back_to_its_own_layer() {
    let mut game = walker();
    game.apply("wings");
    game.set_wet(HERO, true);
    assert_eq!(movement(&game), "Walk");
    game.apply("ghost");
    game.set_wet(HERO, false);
    assert_eq!(movement(&game), "Ghost");
    game.advance(1.0);
    assert_eq!(movement(&game), "Fly");
}

#[test]
fn stacks_repeat_a_strategy_on_top_of_what_the_game_sets() {
    let mut game = walker();
    game.apply("spring");
    game.apply("spring");
    let jumps = |states: &mut StrategyState| *states = states.clone().with_state("jumps", 10);
    game.effects.edit_states(&mut game.actors, HERO, jumps).unwrap();
    assert_eq!(game[HERO].states().get("jumps"), Some(&12.into()));
    game.remove("spring");
    assert_eq!(game[HERO].states().get("jumps"), Some(&10.into()));
}

#[test]
fn a_strategy_that_does_not_fit_is_reported() {
    let mut game = walker();
    game.apply("misfit");
    assert_eq!(game.log(), ["0 #0 misfit Applied", "0 #0 misfit StrategiesRefused"]);
    assert_eq!(movement(&game), "Walk");
}
