//! Saves of version 2, taken amid casts, rolls, charges and listeners, load whole, keep their hashes
//! and play on as they first did.
//!
//! The files in `data/combat-v2` are kept for good, so neither they nor this fight can change.

use std::collections::BTreeMap;
use std::fmt::{Debug, Write};
use std::time::Duration;

use abilitykit::ecs::LoadMode;
use abilitykit::effects::{EffectsSave, Event, Host, PreparedApplication, WithNear};
use abilitykit::prelude::*;

use super::{assert_transcript, decoded, script};
use crate::save::game::Game;

macro_rules! data {
    ($name:literal) => {
        &include_bytes!(concat!("../../../data/combat-v2/", $name))[..]
    };
}

/// What a game without a world stores: its engine, and an arrow in flight.
type Stored = (EffectsSave<u32>, PreparedApplication<u32>);

/// Each an effect, its source and its target. An effect with no name lets half a second pass.
type Acts = [(&'static str, usize, usize)];

const WAIT: (&str, usize, usize) = ("", 0, 0);

#[rustfmt::skip]
const BEFORE: &Acts = &[
    ("ember", 4, 4), ("fuse", 4, 1), ("scorch", 4, 2), ("ember", 0, 0), ("leech", 0, 0),
    ("thorns", 1, 1), ("mirror", 3, 3), ("relic", 0, 0), ("finish", 0, 1), ("scorch", 0, 1),
    ("scorch", 0, 1), ("scorch", 0, 1), ("steal", 2, 1), ("beam", 3, 0), ("daze", 0, 3),
    ("finish", 2, 3), ("lance", 1, 0), ("beam", 1, 0), ("nod", 4, 4), WAIT,
    ("finish", 2, 3), ("dash", 2, 2), ("dash", 2, 2), ("dash", 2, 2), ("focus", 2, 2), WAIT, WAIT,
    ("daze", 0, 0), ("finish", 2, 0), WAIT,
    ("lance", 0, 1), ("focus", 0, 0), ("volley", 2, 2), ("beam", 3, 1), WAIT,
];

#[rustfmt::skip]
const AFTER: &Acts = &[
    ("dash", 2, 2), ("jab", 0, 3), WAIT, ("rush", 3, 3), WAIT, WAIT, ("lance", 1, 0), WAIT,
    ("daze", 0, 1), WAIT, ("steal", 0, 2), WAIT, WAIT, WAIT, ("dash", 2, 2), WAIT, WAIT,
];

fn rules() -> Rules {
    Rules::from_ron(str::from_utf8(data!("rules.ron")).unwrap()).unwrap()
}

fn play<H: Host>(effects: &mut Effects<H::Id>, host: &mut H, acts: &Acts) {
    let ids = Vec::from_iter(host.ids());
    let host = &mut WithNear::new(host, |_, _, found| {
        found.extend(&ids);
        true
    });
    for &(effect, source, target) in acts {
        if effect.is_empty() {
            effects.advance(host, Duration::from_millis(500)).unwrap();
        } else {
            let application = Application::new(effect, ids[target]).source(ids[source]);
            let _outcome = effects.apply(host, application.level(2)).unwrap();
        }
    }
}

/// Plays up to the save, with five actors. The last shoots the arrow, and is then to be despawned.
fn prepare<H: Host>(effects: &mut Effects<H::Id>, host: &mut H) -> PreparedApplication<H::Id> {
    let ids = Vec::from_iter(host.ids());
    effects.set_seed(u64::MAX - 6);
    effects.seed_actor(host, ids[1], 77).unwrap();
    play(effects, host, BEFORE);
    effects.prepare(host, Application::new("scorch", ids[4])).unwrap()
}

/// Plays on from the save, and writes down all that happens.
fn play_on<H: Host<Id: Debug>>(effects: &mut Effects<H::Id>, host: &mut H) -> String {
    let (rules, mut text) = (rules(), String::new());
    effects.drain_events().count();
    for acts in [&[][..]].into_iter().chain(AFTER.chunks(4)) {
        play(effects, host, acts);
        for Event { time, target, effect, source, kind, .. } in effects.drain_events() {
            let effect = effect.and_then(|effect| rules.effect_name(effect)).unwrap_or("-");
            let kind = serde_json::to_string(&kind).unwrap();
            writeln!(text, "{time:?} {source:?} {effect} {target:?} {kind}").unwrap();
        }
        writeln!(text, "engine {:016x}", effects.state_hash(host)).unwrap();
        for id in host.ids() {
            let cast = effects.cast(id).map(|cast| (cast.phase, cast.elapsed, cast.left));
            let dashes = effects.charges(host, Application::new("dash", id)).unwrap();
            let health = host.actor(id).unwrap()["health"];
            writeln!(text, "  {id:?}: {health}, {cast:?}, {} {:?}", dashes.ready, dashes.next)
                .unwrap();
        }
    }
    text
}

fn play_bare((save, arrow): Stored) -> String {
    let mut effects = Effects::new(&rules());
    let mut actors =
        BTreeMap::from_iter(save.ids().iter().map(|&id| (id, Actor::new(effects.rules()))));
    assert!(effects.load(&mut actors, &save).unwrap().is_empty());
    let _outcome = effects.apply_prepared(&mut actors, &arrow, 0).unwrap();
    play_on(&mut effects, &mut actors)
}

fn stored() -> Stored {
    let mut effects = Effects::new(&rules());
    let mut actors = BTreeMap::from_iter((0..5).map(|id| (id, Actor::new(effects.rules()))));
    let arrow = prepare(&mut effects, &mut actors);
    actors.remove(&4);
    effects.forget(&mut actors, 4);
    (effects.save(&actors), arrow)
}

fn world() -> Game {
    let mut game = script::world();
    assert!(Gameplay::of(&mut game.world).unwrap().reload(&rules()).is_empty());
    game
}

fn prepared_world() -> Game {
    let mut game = world();
    let rules = game.world.resource::<Effects<Entity>>().unwrap().rules().clone();
    let [.., archer] = [(); 5].map(|()| game.world.spawn((Actor::new(&rules),)));
    let mut gameplay = Gameplay::of(&mut game.world).unwrap();
    let (effects, host) = gameplay.split();
    prepare(effects, host);
    game.world.despawn(archer).unwrap();
    game.scheduler.update(&mut game.world, Duration::ZERO).unwrap();
    game
}

fn play_world(mut game: Game) -> String {
    let hash = game.hash();
    let mut gameplay = Gameplay::of(&mut game.world).unwrap();
    let (effects, host) = gameplay.split();
    let played = play_on(effects, host);
    let states = played.lines().filter(|line| line.starts_with([' ', 'e']));
    states.fold(format!("world {hash:016x}\n"), |text, line| text + line + "\n")
}

#[test]
fn an_engine_and_an_arrow_load_and_play_on() {
    let files = [data!("effects.ron"), data!("effects.bin"), data!("effects.json")];
    for stored in decoded::<Stored>(files).into_iter().chain([stored()]) {
        assert_transcript(&play_bare(stored), data!("effects.txt"));
    }
}

#[test]
fn a_world_loads_and_plays_on() {
    let loaded = [data!("world.ron"), data!("world.bin")].map(|bytes| {
        let mut game = world();
        assert_eq!(game.load(LoadMode::Replace, bytes).unwrap().losses(), []);
        game
    });
    let (mut game, mut json) = (world(), serde_json::Deserializer::from_slice(data!("world.json")));
    let staged = game.registry.stage(&mut game.world, LoadMode::Replace, &mut json);
    assert_eq!(staged.unwrap().commit(&mut game.scheduler).losses(), []);
    for game in loaded.into_iter().chain([game, prepared_world()]) {
        assert_transcript(&play_world(game), data!("world.txt"));
    }
}

#[test]
fn the_saves_hold_every_phase_and_every_event_refusal_and_end_of_combat() {
    let parts = r#""Windup" "Channel" "Recovery" "Caused" "CallerValue" "Moved" "CastBegan"
        "CastReleased" "ChargeUsed" "CooldownMoved" "TimeMoved" "Dispelled" "Rolled" "When" "Casting"
        "NoCharges" "Displaced" "reason":"Interrupted" "reason":{"Dispelled" "CastEnded":"Finished"
        "CastEnded":"Interrupted" "CastEnded":"Refused" "recharges":[[ "tags":["fire"] "captures":[[0,"#;
    for json in [data!("effects.json"), data!("world.json")] {
        let json = str::from_utf8(json).unwrap();
        parts.split_whitespace().for_each(|part| assert!(json.contains(part), "{part}"));
    }
}
