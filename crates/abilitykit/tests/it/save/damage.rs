//! Saves that are cut, flipped, newer or too large.

use abilitykit::ecs::*;
use abilitykit::save::{self, Format};
use serde::{Deserialize, Serialize};

use super::effects::battle;
use super::game::Game;
use super::{FORMATS, replace, saved};

/// Where a binary save's checksum starts, and then its version.
const CHECKSUM: usize = 12;
const VERSION: usize = 16;

fn played(frames: std::ops::Range<u64>) -> Game {
    let mut game = battle(12);
    frames.for_each(|input| game.play(input));
    game
}

fn reseal(bytes: &mut [u8]) {
    let checksum = crc32fast::hash(&bytes[VERSION..]);
    bytes[CHECKSUM..VERSION].copy_from_slice(&checksum.to_le_bytes());
}

/// Loads each save into a running game. One that is refused must leave it as it was, and one that
/// is taken must leave a game that can be played and saved.
fn outcomes(saves: impl Iterator<Item = Vec<u8>>) -> Vec<Option<LoadError>> {
    let mut game = played(50..51);
    let before = game.save(Format::Binary);
    let outcomes =
        saves.zip([LoadMode::Replace, LoadMode::Replace, LoadMode::Merge].iter().cycle());
    let outcomes = outcomes.map(|(bytes, &mode)| {
        let error = game.load(mode, &bytes).err();
        if error.is_none() {
            let (hash, again) = (game.hash(), game.save(Format::Binary));
            let _ = game.load(LoadMode::Replace, &again).unwrap();
            assert_eq!(game.hash(), hash);
            if game.is_playable() {
                game.play(1);
            }
            game = played(50..51);
        }
        assert!(game.save(Format::Binary) == before, "{error:?} changed the game");
        error
    });
    outcomes.collect()
}

fn flips(bytes: &[u8], bits: fn(usize) -> u8) -> impl Iterator<Item = Vec<u8>> {
    (0..bytes.len()).map(move |at| {
        let mut flipped = bytes.to_vec();
        flipped[at] ^= bits(at);
        flipped
    })
}

#[test]
fn a_save_cut_anywhere_is_truncated() {
    for format in FORMATS {
        let bytes = played(0..4).save(format);
        // Text is whole once its last parenthesis is there.
        let whole = match format {
            Format::Ron => bytes.iter().rposition(|&byte| byte == b')').unwrap() + 1,
            _ => bytes.len(),
        };
        let near_an_end = |len: &usize| *len < 100 || len + 100 > whole;
        let tried =
            |len: &usize| format == Format::Binary || near_an_end(len) || len.is_multiple_of(11);
        let lens = (0..whole).filter(tried);
        for (len, outcome) in lens.clone().zip(&outcomes(lens.map(|len| bytes[..len].to_vec()))) {
            assert_eq!(outcome, &Some(LoadError::Truncated), "{format:?} cut to {len}");
        }
    }
}

#[test]
fn a_binary_save_with_any_bit_flipped_is_refused() {
    let bytes = played(0..4).save(Format::Binary);
    for (at, outcome) in outcomes(flips(&bytes, |at| 1 << (at % 8))).iter().enumerate() {
        let named = matches!(outcome, Some(LoadError::Corrupt { .. }))
            || at < 4 && outcome == &Some(LoadError::NotASave);
        assert!(named, "byte {at}: {outcome:?}");
    }
}

#[test]
fn damage_that_no_checksum_catches_is_refused_or_harmless() {
    let mut game = played(0..4);
    let (binary, text) = (game.save(Format::Binary), game.save(Format::Ron));
    let resealed = flips(&binary, |at| [1, 0x80, 0x3A][at % 3]).skip(VERSION).map(|mut bytes| {
        reseal(&mut bytes);
        bytes
    });
    // Text is several times as long, and as much slower to read.
    let outcomes = outcomes(resealed.chain(flips(&text, |at| 1 << (at % 3)).step_by(11)));
    assert!(outcomes.iter().any(Option::is_none) && outcomes.iter().any(Option::is_some));
}

#[test]
fn a_newer_save_says_so() {
    let mut game = played(0..3);
    let text = String::from_utf8(game.save(Format::Ron)).unwrap();
    let [mut frame, mut inside] = [(); 2].map(|()| game.save(Format::Binary));
    (frame[VERSION], inside[VERSION + 4]) = (2, 2);
    reseal(&mut frame);
    reseal(&mut inside);
    let texts = [("version 1", "version 2"), ("version: 1,", "version: 2, weather: Rain,")];
    let texts = texts.map(|(old, new)| text.replacen(old, new, 1).into_bytes());
    for outcome in outcomes([frame, inside].into_iter().chain(texts)) {
        assert_eq!(outcome, Some(LoadError::Newer { version: 2 }));
    }
}

#[test]
fn other_files_are_not_saves() {
    let files = [&b"\x89PNG\r\n\x1a\n"[..], b"{\"version\": 1}", b"hello"];
    assert_eq!(outcomes(files.into_iter().map(Vec::from)), vec![Some(LoadError::NotASave); 3]);
}

#[test]
fn a_mistake_in_text_has_its_type_and_line() {
    let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
    registry.component::<u8>("byte").unwrap().saved();
    world.spawn((77u8,));
    let text = String::from_utf8(saved(&registry, &mut world, Format::Ron)).unwrap();
    let line = text.lines().position(|line| line.contains("77")).unwrap() + 1;
    for (wrong, cause) in
        [("0: 777", "in `byte`: "), ("5: 77", "`byte` has a value for the empty slot 5")]
    {
        let wrong = text.replace("0: 77", wrong);
        let error = replace(&registry, &mut world, wrong.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains(&format!("(line {line}, ")), "{error}");
    }
}

#[test]
fn a_few_bytes_cannot_ask_for_more_than_the_limit() {
    const LIMIT: usize = 4 << 20;
    let mut registry = SnapshotRegistry::new();
    registry.set_load_limit(LIMIT);
    registry.component::<Option<[[u64; 32]; 32]>>("large").unwrap().saved();
    registry.resource::<Vec<Option<[u64; 32]>>>("list").unwrap().saved();
    let full = "(shared: false, slots: [(1024, Alive(generation: 0, kind: 0))]),";
    let save = |pages: usize, defined: &str, components: &str, resources: &str| {
        format!(
            "(version: 1, entities: (kinds: [[]], pages: [{}]), defined: [{defined}], components: \
             {{{components}}}, resources: {{{resources}}}, events: {{}}, history: (readers: [], changes: []))",
            full.repeat(pages)
        )
    };
    let nones: String = (0..2048).map(|at| format!("{at}: None,")).collect();
    let defined: String = (0..300)
        .map(|at| format!("(name: \"{at}\", fields: [], values: [(20000, [])]),"))
        .collect();
    let saves = [
        save(2000, "", "", ""),
        save(20, &defined, "", ""),
        save(2, "", &format!("\"large\": {{{nones}}}"), ""),
        save(0, "", "", &format!("\"list\": Some([{}])", "None,".repeat(50_000))),
    ];
    assert!(replace(&registry, &mut World::new(), save(20, "", "", "").as_bytes()).is_ok());
    for (text, mode) in saves.iter().flat_map(|it| [(it, LoadMode::Replace), (it, LoadMode::Merge)])
    {
        let mut world = World::new();
        let used = allocation_counter::measure(|| {
            let error = save::load(&registry, &mut world, (), mode, text.as_bytes()).unwrap_err();
            assert_eq!(error, LoadError::TooLarge { limit: LIMIT });
        });
        assert!(
            used.bytes_max <= LIMIT as u64,
            "{} bytes for {}",
            used.bytes_max,
            &text[text.len() - 120..]
        );
    }
}

#[test]
fn an_endless_list_or_nesting_is_refused() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Chain(Option<Box<Chain>>);

    fn load_as<T: Component + Clone + Serialize + for<'a> Deserialize<'a>>(
        forged: impl Component + Clone + Serialize + for<'a> Deserialize<'a>,
    ) -> LoadError {
        fn registry_of<T: Component + Clone + Serialize + for<'a> Deserialize<'a>>(
            _: Option<&T>,
        ) -> SnapshotRegistry {
            let mut registry = SnapshotRegistry::new();
            registry.resource::<T>("value").unwrap().saved();
            registry
        }
        let (writer, mut world) = (registry_of(Some(&forged)), World::new());
        world.insert_resource(forged);
        replace(
            &registry_of::<T>(None),
            &mut World::new(),
            &saved(&writer, &mut world, Format::Binary),
        )
        .unwrap_err()
    }

    assert!(matches!(load_as::<Vec<()>>(u32::MAX), LoadError::TooLarge { .. }));
    // The length of this list, 1, reads as the first link.
    let nested = load_as::<Chain>(vec![[[[1u8; 32]; 32]; 32]]).to_string();
    assert_eq!(nested, "the save is corrupt: a value nests more than 64 deep");
}

#[test]
fn a_value_too_deep_to_load_is_refused_when_saving() {
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Link {
        next: Vec<Link>,
    }
    let mut registry = SnapshotRegistry::new();
    registry.component::<Link>("link").unwrap().saved();

    for format in [Format::Ron, Format::Binary] {
        let mut chain = Link { next: Vec::new() };
        let refusal = (1..).find_map(|links| {
            let mut world = World::new();
            world.spawn((chain.clone(),));
            chain = Link { next: vec![chain.clone()] };
            match save::encode(&registry.save(&mut world, ()).unwrap(), format) {
                Ok(bytes) => {
                    let report = save::load(&registry, &mut world, (), LoadMode::Replace, &bytes);
                    assert_eq!(report.unwrap().entities().len(), 1);
                    None
                }
                Err(error) => Some((links, error.to_string())),
            }
        });
        let message = "the save could not be written: a value nests more than 64 deep";
        assert_eq!(refusal, Some((31, message.into())), "{format:?}");
    }
}
