//! Saves, their fixtures, and corrupt ones.

use gameplay_stats::{SaveError, StatModifier};
use modifiers_strategy::StrategyState;

use crate::game::*;

const TEXT: &str = include_str!("fixtures/save-v1.ron");
const BINARY: &[u8] = include_bytes!("fixtures/save-v1.postcard");

pub(crate) fn blank() -> Game {
    Game::under(&Rules::from_ron(include_str!("fixtures/rules.ron")).unwrap())
}

/// The game that the fixtures were saved from.
pub(crate) fn played() -> Game {
    let mut game = blank();
    let walk = |states: &mut _| *states = StrategyState::new().with_state("move", "Walk");
    game.effects.edit_states(&mut game.actors, HERO, walk).unwrap();
    let boots = StatModifier::add("speed", 8.0).source("boots");
    game.effects.edit(&mut game.actors, HERO, |edit| edit.add(boots)).unwrap();
    game.set_wet(HERO, true);
    game.apply("wings");
    game.cast(BOB, "venom", HERO);
    game.cast(BOB, "venom", HERO);
    game.despawn(BOB);
    game.advance(0.5);
    game.try_apply(Application::new("dash", HERO).level(2).caller(&[("push", 20.0)])).unwrap();
    game.advance(1.0);
    game.log();
    game.cast(ANN, "aura", HERO);
    game.try_apply(Application::new("dash", HERO).caller(&[("push", 1.0)])).unwrap();
    game
}

fn from_text(text: &str) -> Result<EffectsSave<u32>, String> {
    ron::from_str(text).map_err(|error| error.to_string())
}

#[test]
fn version_1_saves_load_and_play_on() {
    for save in [from_text(TEXT).unwrap(), postcard::from_bytes(BINARY).unwrap()] {
        let mut game = blank();
        game.despawn(BOB);
        assert!(game.effects.load(&mut game.actors, &save).unwrap().is_empty());
        assert_eq!(game.hash(), played().hash());
        assert_eq!(game.log(), played().log());
        assert_eq!(game.list(), ["wings x1", "venom x2 2.5s", "dash x1 1s", "aura x1"]);
        assert_eq!((game[HERO]["speed"], game[HERO]["health"]), (129.0, 99.0));
        assert_eq!(game.effects.cooldown_left(HERO, "dash"), Ok(seconds(9.0)));
        game.set_wet(HERO, false);
        game.set_base(ANN, "power", 100.0);
        game.advance(5.0);
        assert_eq!((game[HERO]["speed"], game[HERO]["health"]), (108.0, 150.0));
        assert_eq!(game[HERO].states().get("move"), Some(&"Fly".into()));
    }
}

#[test]
fn saves_are_still_written_as_version_1() {
    assert_eq!(Ok(played().save()), from_text(TEXT));
    assert_eq!(postcard::to_allocvec(&played().save()).unwrap(), BINARY);
}

#[test]
fn a_save_loads_into_a_populated_game_under_new_ids() {
    let mut game = blank();
    game.advance(100.0);
    game.cast(ANN, "venom", HERO);
    game.advance(0.5);
    let save = played().save().map_ids(|id| id + 10);
    assert_eq!(game.effects.load(&mut game.actors, &save), Err(SaveError::MissingActor(0)));
    save.ids().iter().for_each(|&id| game.spawn(id));
    game.effects.load(&mut game.actors, &save).unwrap();

    let sources = |id| game.effects.active(id).map(|on| on.source).collect::<Vec<_>>();
    assert_eq!(sources(10), [Some(10), None, Some(10), Some(11)]);
    assert_eq!((sources(HERO), game.list()), (vec![Some(ANN)], vec!["venom x1 3.5s".into()]));
    let events: Vec<_> = game.effects.drain_events().map(|event| event.target).collect();
    assert_eq!(events, [ANN, HERO, 10, 10, 10, 10]);
    game.set_base(11, "power", 20.0);
    game.advance(9.0);
    assert_eq!((game[10]["max_health"], game[HERO]["health"]), (120.0, 80.0));
}

#[test]
fn a_newer_save_is_refused_as_newer() {
    let newer = from_text(&TEXT.replacen("version: 1,", "version: 3, novelty: 1,", 1));
    assert!(newer.unwrap_err().contains("version 3"));
}

#[test]
fn a_corrupt_save_names_its_fault_and_changes_nothing() {
    let mut game = played();
    game.advance(1.0);
    let before = game.hash();
    for (old, new, fault) in [
        ("ids: [0, 1]", "ids: [1, 1]", "two actors have one id"),
        ("ids: [0, 1]", "ids: [0]", "ids and actors differ in number"),
        ("source: Some(1)", "source: Some(2)", "an effect's source is not in the save"),
        ("stacks: 2", "stacks: 0", "an effect has no stacks"),
        ("level: 2.0", "level: NaN", "a level or capture is not finite"),
        ("length: 1000000000", "length: 0", "a timer is out of range"),
        ("next_order: 4", "next_order: 3", "the order of application is broken"),
        ("place: 2", "place: 1", "two modifiers have one id"),
        ("now: 1500000000", "now: 18446744073709551615", "the clock is out of range"),
    ] {
        assert!(TEXT.contains(old), "{old}");
        let save = from_text(&TEXT.replacen(old, new, 1)).unwrap();
        assert_eq!(game.effects.load(&mut game.actors, &save), Err(SaveError::Corrupt(fault)));
        assert_eq!(game.hash(), before);
    }
}

#[test]
fn cut_and_flipped_saves_never_panic_or_take_much_memory() {
    let (fresh, mut loaded) = (played(), 0);
    let mut attempt = |parse: &dyn Fn() -> Option<EffectsSave<u32>>| {
        let memory = allocation_counter::measure(|| {
            let Some(save) = parse() else { return };
            let mut game = fresh.clone();
            if game.effects.load(&mut game.actors, &save).is_err() {
                return assert_eq!(game.hash(), fresh.hash());
            }
            loaded += 1;
            assert_eq!(game.save().validate(), Ok(()));
            game.effects.set_tick_limit(100);
            game.cast(ANN, "venom", HERO);
            let played = game.effects.advance(&mut game.actors, seconds(10.0));
            assert!(matches!(played, Ok(()) | Err(EffectError::TooManyTicks(_))));
        });
        assert!(memory.bytes_max < 8 << 20);
    };
    for at in 0..BINARY.len() {
        assert!(postcard::from_bytes::<EffectsSave<u32>>(&BINARY[..at]).is_err());
        for mask in [1, 2, 0x40, 0x80, 0xff] {
            let mut bytes = BINARY.to_vec();
            bytes[at] ^= mask;
            attempt(&|| postcard::from_bytes(&bytes).ok());
        }
        let huge = [&BINARY[..at], &[0xff; 8], &[0x3f], &BINARY[at + 1..]].concat();
        attempt(&|| postcard::from_bytes(&huge).ok());
    }
    for (at, _) in TEXT.match_indices(|c: char| !c.is_whitespace()) {
        assert!(from_text(&TEXT[..at]).is_err());
        attempt(&|| from_text(&format!("{}9{}", &TEXT[..at], &TEXT[at + 1..])).ok());
    }
    assert!(loaded > 100, "many flips only change a number, and those must play on");
}

#[test]
fn the_state_hash_sees_timers_cooldowns_and_values() {
    let edits: [fn(&mut Game); 5] = [
        |_| (),
        |game| game.advance(1e-9),
        |game| game.set_base(ANN, "speed", 99.0),
        |game| game.despawn(ANN),
        |game| {
            game.effects.set_cooldown_left(&mut game.actors, HERO, "dash", seconds(1.0)).unwrap();
        },
    ];
    let hashes = edits.map(|edit| {
        let mut game = played();
        edit(&mut game);
        game.hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), hashes.len());
}

#[test]
fn the_state_hash_does_not_depend_on_the_width_of_an_id() {
    let game = played();
    let mut actors = vec![Actor::new(game.effects.rules()); 2];
    let mut effects = Effects::new(game.effects.rules());
    effects.load(&mut actors, &game.save().map_ids(|id| id as usize)).unwrap();
    assert_eq!(effects.state_hash(&actors), game.hash());
}
