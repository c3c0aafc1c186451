//! Saves that release 0.1 wrote load whole, keep their hashes, and play on as they did there.
//!
//! Beside each save is a transcript: what that release showed as it played on. The files in
//! `data/release-0.1` are kept for good, so never write them anew.

mod combat;
mod script;

use abilitykit::ecs::LoadMode;
use abilitykit::effects::EffectsSave;
use abilitykit::prelude::*;
use abilitykit::save;
use abilitykit::stats::StatsSave;
use script::Bare;
use serde::de::DeserializeOwned;

use super::FORMATS;

macro_rules! data {
    ($name:literal) => {
        &include_bytes!(concat!("../../../data/release-0.1/", $name))[..]
    };
}

/// Names the first line that differs.
#[track_caller]
fn assert_transcript(played: &str, expected: &[u8]) {
    let expected = str::from_utf8(expected).unwrap();
    for (number, (played, expected)) in (1..).zip(played.lines().zip(expected.lines())) {
        assert_eq!(played, expected, "line {number} of the transcript");
    }
    assert_eq!(played.lines().count(), expected.lines().count());
}

/// A value from its three files, and each of those after it was saved again by today's code.
fn decoded<T: DeserializeOwned + serde::Serialize>([ron, binary, json]: [&[u8]; 3]) -> Vec<T> {
    let old: [T; 3] = [
        save::decode(ron).unwrap(),
        save::decode(binary).unwrap(),
        serde_json::from_slice(json).unwrap(),
    ];
    let again =
        FORMATS.map(|format| save::decode(&save::encode(&old[0], format).unwrap()).unwrap());
    old.into_iter().chain(again).collect()
}

#[test]
fn stats_load_and_play_on() {
    for save in decoded::<StatsSave>([data!("stats.ron"), data!("stats.bin"), data!("stats.json")])
    {
        let (stats, dropped) = Stats::load(script::rules().stats(), &save).unwrap();
        assert_eq!(dropped, []);
        assert_transcript(&script::play_stats(stats), data!("stats.txt"));
    }
}

#[test]
fn stats_are_still_written_as_version_1() {
    let stats = script::stats(&script::rules()).save();
    let [ron, binary] = FORMATS.map(|format| save::encode(&stats, format).unwrap());
    assert_eq!([&ron[..], &binary], [data!("stats.ron"), data!("stats.bin")]);

    // This sorts the fields, so the version comes last.
    let sorted: serde_json::Value = serde_json::from_slice(data!("stats.json")).unwrap();
    assert_eq!(serde_json::from_value::<StatsSave>(sorted).unwrap(), stats);
}

#[test]
fn an_engine_loads_and_plays_on() {
    let files = [data!("effects.ron"), data!("effects.bin"), data!("effects.json")];
    for save in decoded::<EffectsSave<u32>>(files) {
        let mut game = Bare::new();
        game.actors.extend(save.ids().iter().map(|&id| (id, Actor::new(game.effects.rules()))));
        assert!(game.effects.load(&mut game.actors, &save).unwrap().is_empty());
        assert_transcript(&script::play_on(&mut game), data!("effects.txt"));
    }
}

#[test]
fn a_world_loads_and_plays_on() {
    let load = |bytes: &[u8]| {
        let mut game = script::world();
        assert_eq!(game.load(LoadMode::Replace, bytes).unwrap().losses(), []);
        game
    };
    let mut from_json = script::world();
    let mut json = serde_json::Deserializer::from_slice(data!("world.json"));
    let staged = from_json.registry.stage(&mut from_json.world, LoadMode::Replace, &mut json);
    assert_eq!(staged.unwrap().commit(&mut from_json.scheduler).losses(), []);
    let again = FORMATS.map(|format| load(&load(data!("world.bin")).save(format)));

    let games = [load(data!("world.ron")), load(data!("world.bin")), from_json];
    for mut game in games.into_iter().chain(again) {
        assert_transcript(&script::play_world(&mut game), data!("world.txt"));
    }
}

#[test]
fn the_same_games_played_from_the_start_have_the_same_hashes_and_values() {
    assert_transcript(&script::play_stats(script::stats(&script::rules())), data!("stats.txt"));

    let mut game = Bare::new();
    script::prepare(&mut game);
    assert_transcript(&script::play_on(&mut game), data!("effects.txt"));

    assert_transcript(&script::play_world(&mut script::prepared_world()), data!("world.txt"));
}

#[test]
fn the_saves_hold_every_kind_of_event_refusal_and_end() {
    let kinds = "Applied Refused Stacked Unstacked Ticked Suspended Resumed Ended StatChanged \
        PoolEmptied NotFinite StrategiesRefused \
        SourceGone SourceRequires SourceBlockedBy Cooldown Cost InvalidCost Requires BlockedBy \
        Immune StackLimit InvalidTime Expired Removed Cleansed Consumed TargetGone Dropped";
    for json in [data!("effects.json"), data!("world.json")] {
        let json = str::from_utf8(json).unwrap();
        for kind in kinds.split_whitespace() {
            assert!(json.contains(&format!("\"{kind}\"")), "{kind}");
        }
    }
}
