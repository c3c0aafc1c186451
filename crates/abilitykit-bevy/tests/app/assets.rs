//! Rules from real files, under Bevy's file watcher.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, thread};

use abilitykit_bevy::prelude::*;
use abilitykit_bevy::{RulesAsset, RulesHandle};
use bevy_app::prelude::*;
use bevy_asset::{AssetEvent, AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use bevy_time::{Time, Virtual};
use tempfile::TempDir;

use crate::game::*;

/// A paused game whose asset folder is `folder/assets`.
struct Studio {
    app: App,
    folder: TempDir,
}

impl Studio {
    fn new(files: &[(&str, &str)]) -> Self {
        let mut studio = Self { app: App::new(), folder: TempDir::new().unwrap() };
        fs::create_dir_all(studio.folder.path().join("assets/data/parts")).unwrap();
        files.iter().for_each(|(path, text)| studio.write(path, text));
        let file_path = studio.folder.path().canonicalize().unwrap().join("assets");
        let assets =
            AssetPlugin { file_path: file_path.display().to_string(), ..Default::default() };
        studio.app = app_with((assets, GameplayPlugin::new("data/game.ron")));
        studio.app.world_mut().resource_mut::<Time<Virtual>>().pause();
        studio
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join("assets/data").join(path)
    }

    fn write(&self, path: &str, content: &(impl AsRef<[u8]> + ?Sized)) {
        fs::write(self.path(path), content).unwrap();
    }

    /// The deadline only keeps a failure from hanging.
    #[track_caller]
    fn until(&mut self, done: impl Fn(&App) -> bool) {
        let start = Instant::now();
        while !done(&self.app) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
            self.app.update();
            thread::sleep(Duration::from_millis(10));
        }
    }

    #[track_caller]
    fn until_strength(&mut self, entity: Entity, value: f64) {
        self.until(|app| {
            app.world().get::<Actor>(entity).is_some_and(|own| own["strength"] == value)
        });
    }

    #[track_caller]
    fn until_logged(&mut self, words: &str) -> String {
        self.until(|_| logged(words).is_some());
        logged(words).unwrap()
    }
}

fn strength(base: u32) -> String {
    format!(r#"(attributes: {{ "strength": (base: {base}) }})"#)
}

#[test]
fn actors_and_commands_that_come_before_the_rules_wait_for_them_in_order() {
    let mut studio = Studio::new(&[("game.ron", RULES)]);
    let app = &mut studio.app;
    // Either would panic if it ran on an actor without stats, or without an engine.
    app.add_systems(Update, |actors: Query<&Actor>| {
        actors.iter().for_each(|own| _ = own["health"]);
    });
    app.add_systems(First, |gameplay: Gameplay| _ = gameplay.rules().effect("hit").unwrap());
    let ogre = app.world_mut().spawn(NewActor::new().base("strength", 30).effect("rage")).id();
    let [hero, gone] = [app.spawn(), app.spawn()];
    app.command(|commands| _ = commands.entity(hero).apply_effect_from("hit", ogre));
    app.world_mut().despawn(gone);
    assert_eq!(app.world_mut().gameplay(|_| ()), None);

    studio.until(|app| app.world().contains_resource::<Engine>());
    assert_eq!(studio.app.stat(hero, "health"), 65.0);
}

#[test]
fn saving_the_file_reloads_it_under_the_running_effects() {
    let mut studio = Studio::new(&[("game.ron", RULES)]);
    let hero = studio.app.world_mut().spawn(NewActor::new().effect("rage").effect("wait")).id();
    studio.until_strength(hero, 15.0);
    studio.write("game.ron", &RULES.replace("value: 5", "value: 7").replace("wait", "linger"));
    studio.until_strength(hero, 17.0);
    assert_eq!(studio.app.effects(hero), ["rage"]);
    assert!(logged("`wait`").unwrap().starts_with("WARN"));
}

#[test]
fn a_reader_of_the_assets_events_finds_the_new_rules_running() {
    #[derive(Resource)]
    struct Seen(f64);

    let mut studio = Studio::new(&[("game.ron", &strength(1))]);
    let hero = studio.app.spawn();
    let note = |actor: Single<&Actor>, mut seen: ResMut<Seen>| seen.0 = actor["strength"];
    studio.app.insert_resource(Seen(0.0));
    studio.app.add_systems(Update, note.run_if(on_message::<AssetEvent<RulesAsset>>));
    studio.until_strength(hero, 1.0);
    studio.write("game.ron", &strength(2));
    studio.until_strength(hero, 2.0);
    assert_eq!(studio.app.world().resource::<Seen>().0, 2.0);
}

#[test]
fn includes_of_any_depth_and_spelling_are_loaded_and_followed() {
    let mut studio = Studio::new(&[
        ("game.ron", "\u{feff}(\r\n  include: [\"parts\\\\all #1.ron\"],\r\n)\r\n"),
        ("parts/all #1.ron", r#"(include: ["../сила.ron"])"#),
        ("сила.ron", &strength(1)),
    ]);
    let hero = studio.app.spawn();
    studio.until_strength(hero, 1.0);
    studio.write("сила.ron", &strength(2));
    studio.until_strength(hero, 2.0);
}

#[test]
fn tables_are_loaded_and_followed() {
    let root = r#"(
        tables: { "growth": (file: "parts/growth.csv") },
        attributes: { "strength": (base: "growth.power(2)") },
    )"#;
    let table = |top: u32| format!("\u{feff}rank;power\r\n1;10\r\n3;{top}\r\n");
    let mut studio = Studio::new(&[("game.ron", root), ("parts/growth.csv", &table(30))]);
    let hero = studio.app.spawn();
    studio.until_strength(hero, 20.0);
    studio.write("parts/growth.csv", &table(50));
    studio.until_strength(hero, 30.0);
    let utf16: Vec<_> = table(70).encode_utf16().flat_map(u16::to_le_bytes).collect();
    studio.write("parts/growth.csv", &utf16);
    studio.until_strength(hero, 40.0);
}

#[test]
fn editors_that_save_by_renaming_are_followed() {
    let root = r#"(include: ["a.ron"])"#;
    let mut studio = Studio::new(&[("game.ron", root), ("a.ron", &strength(1))]);
    let hero = studio.app.spawn();
    studio.until_strength(hero, 1.0);

    studio.write("a.ron.tmp", &strength(2));
    fs::rename(studio.path("a.ron.tmp"), studio.path("a.ron")).unwrap();
    studio.until_strength(hero, 2.0);

    fs::rename(studio.path("game.ron"), studio.path("game.ron~")).unwrap();
    studio.write("game.ron", &strength(3));
    fs::remove_file(studio.path("game.ron~")).unwrap();
    studio.until_strength(hero, 3.0);
}

#[test]
fn a_game_can_tell_that_its_rules_are_missing_and_creating_them_starts_it() {
    let mut studio = Studio::new(&[]);
    let hero = studio.app.spawn();
    studio.until(|app| {
        let rules = app.world().resource::<RulesHandle>();
        app.world().resource::<AssetServer>().load_state(&rules.0).is_failed()
    });
    studio.write("game.ron", &strength(6));
    studio.until_strength(hero, 6.0);
}

#[test]
fn a_file_with_errors_logs_them_and_leaves_the_old_rules_running() {
    let mut studio = Studio::new(&[("game.ron", &strength(1))]);
    let hero = studio.app.spawn();
    studio.until_strength(hero, 1.0);
    studio.write("game.ron", &strength(2).replace("base", "bsae"));
    let entry = studio.until_logged("bsae");
    assert!(
        entry.contains("data/game.ron:1:29") && entry.contains("did you mean `base`?"),
        "{entry}"
    );
    studio.app.frames(3);
    assert_eq!(studio.app.stat(hero, "strength"), 1.0);
    studio.write("game.ron", &strength(3));
    studio.until_strength(hero, 3.0);
}

#[test]
fn mending_an_include_that_was_broken_from_the_start_loads_the_rules() {
    let broken = strength(1).replace("base", "baes");
    let mut studio = Studio::new(&[("game.ron", r#"(include: ["a.ron"])"#), ("a.ron", &broken)]);
    let hero = studio.app.spawn();
    assert!(studio.until_logged("baes").contains("data/a.ron:1:29"));
    studio.write("a.ron", &strength(4));
    studio.until_strength(hero, 4.0);
}

#[test]
fn creating_an_include_that_was_missing_loads_the_rules() {
    let mut studio = Studio::new(&[("game.ron", &strength(1))]);
    let hero = studio.app.spawn();
    studio.until_strength(hero, 1.0);
    studio.write("game.ron", r#"(include: ["unwritten.ron"])"#);
    studio.until_logged("unwritten.ron`: there is no such file");
    studio.write("unwritten.ron", &strength(5));
    studio.until_strength(hero, 5.0);
}

#[test]
fn an_include_cannot_leave_the_asset_folder() {
    let root = r#"(include: ["../../beyond.ron"])"#;
    let mut studio = Studio::new(&[("game.ron", root), ("../../beyond.ron", &strength(1))]);
    assert!(studio.until_logged("beyond.ron").contains("it is outside the asset folder"));
}

#[test]
fn another_handle_swaps_the_rules() {
    let mut studio = Studio::new(&[("game.ron", &strength(1)), ("hard.ron", &strength(9))]);
    let hero = studio.app.spawn();
    studio.until_strength(hero, 1.0);
    let hard = studio.app.world().resource::<AssetServer>().load("data/hard.ron");
    let easy = studio.app.world().resource::<RulesHandle>().clone();
    studio.app.insert_resource(RulesHandle(hard));
    studio.until_strength(hero, 9.0);
    studio.app.insert_resource(easy);
    studio.until_strength(hero, 1.0);
}
