//! The order of events, and their bound.

use crate::game::*;

const FIGHT: &str = r#"
    "shield": (duration: 9, tags: ["buff"], modifiers: [(attribute: "speed", op: Add, value: 1)]),
    "venom": (
        duration: 2, period: 1, stacking: (limit: 2), removes: ["buff"], cooldown: "0 * power",
        costs: [(pool: "mana", amount: 25)], changes: [(attribute: "health", by: -30)],
    ),
    "poke": (changes: [(attribute: "mark", by: 1)])"#;

#[test]
fn events_tell_the_story_in_order() {
    let mut game = Game::new(FIGHT);
    game.apply("shield");
    game.log();
    for _ in 0..3 {
        game.cast(ANN, "venom", HERO);
    }
    game.advance(5.0);
    let story = [
        "0 #1 venom mana=25",
        "0 #0 shield Cleansed",
        "0 #0 venom Applied",
        "0 #0 venom speed=100",
        "0 #1 venom mana=0",
        "0 #1 venom mana emptied by Some(1)",
        "0 #0 venom Stacked",
        "0 #0 venom refused: it costs 25 `mana`, and the source has 0",
        "1 #0 venom Ticked",
        "1 #0 venom health=40",
        "2 #0 venom Ticked",
        "2 #0 venom health=0",
        "2 #0 venom health emptied by Some(1)",
        "2 #0 venom Expired",
    ];
    assert_eq!(game.log(), story);
    assert!(game.log().is_empty());
}

#[test]
fn a_pool_is_emptied_once_and_by_a_falling_max_too() {
    let mut game =
        Game::new(r#""wither": (modifiers: [(attribute: "max_health", op: Mul, value: 0)])"#);
    game.cast(BOB, "wither", HERO);
    game.effects.change(&mut game.actors, HERO, "health", -5.0).unwrap();
    let emptied: Vec<_> = game.log().into_iter().filter(|line| line.contains("emptied")).collect();
    assert_eq!(emptied, ["0 #0 wither health emptied by Some(2)"]);
}

#[test]
fn a_queue_that_nobody_drains_keeps_the_latest_and_counts_the_rest() {
    let mut game = Game::new(FIGHT);
    game.effects.set_event_limit(3);
    for _ in 0..10 {
        game.apply("poke");
    }
    assert_eq!(game.effects.lost_events(), 17);
    assert_eq!(game.log(), ["0 #0 poke mark=9", "0 #0 poke Applied", "0 #0 poke mark=10"]);
}

#[test]
fn events_can_be_filtered_or_turned_off() {
    let mut game = Game::new(FIGHT);
    game.effects.set_event_filter(|kind| matches!(kind, EventKind::Applied { .. }));
    game.apply("poke");
    assert_eq!(
        game.effects.next_event().map(|event| event.kind),
        Some(EventKind::Applied { instance: None })
    );
    game.effects.set_event_limit(0);
    game.apply("poke");
    assert_eq!((game.effects.next_event(), game.effects.lost_events()), (None, 0));
}
