//! What a [`System`] sees in its update and its late update.

use ecs_core::{Entity, World};
use ecs_query::{Matcher, Matches};
use ecs_schedule::{Dt, Phase, System, SystemResult};

use crate::support::{Health, IDLE, NOBODY, Script, Stunned, frame, game, log, say};

fn log_matches(world: &mut World, matches: Matches) {
    log::<Entity>(world).extend(matches.entities());
}

fn log_notices(world: &mut World, matches: Matches) {
    log(world).extend(matches.entered().iter().map(|&entity| ('+', entity)));
    log(world).extend(matches.left().iter().map(|&entity| ('-', entity)));
}

#[test]
fn a_system_without_a_matcher_gets_no_entities() {
    let (mut world, mut scheduler) = game::<usize>();
    world.spawn((Health(1),));
    let update = |world: &mut World, matches: Matches| log(world).push(matches.entities().len());
    scheduler.add_system(Script { matcher: |_| None, update, ..IDLE }).unwrap();
    assert_eq!(frame::<usize>(&mut scheduler, &mut world), [0]);
}

#[test]
fn a_match_list_stays_valid_while_its_system_despawns_and_spawns() {
    let (mut world, mut scheduler) = game::<Entity>();
    let old: Vec<_> = world.spawn_batch((0..100).map(|n| (Health(n),))).collect();
    let update = |world: &mut World, matches: Matches| {
        for &entity in matches.entities() {
            world.despawn(entity).unwrap();
            assert_eq!(world.spawn((Health(0),)).index(), entity.index());
        }
        assert!(matches.entities().iter().all(|&entity| !world.contains(entity)));
        log_matches(world, matches);
    };
    scheduler.add_system(Script { update, ..IDLE }).unwrap();
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), old);
    let new: Vec<_> = world.entities().collect();
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), new);
}

#[test]
fn a_system_never_sees_its_own_writes_as_changes() {
    let (mut world, mut scheduler) = game::<Entity>();
    let orc = world.spawn((Health(1),));
    let script = Script {
        matcher: |world| Some(Matcher::new().changed([world.component_id::<Health>()])),
        update: |world, matches| {
            matches.entities().iter().for_each(|&at| world.get_mut::<Health>(at).unwrap().0 += 1);
            log_matches(world, matches);
        },
        ..IDLE
    };
    scheduler.add_system(script).unwrap();
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), [orc]);
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), NOBODY);
    world.get_mut::<Health>(orc).unwrap().0 = 0;
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), [orc]);
}

#[test]
fn entered_and_left_are_net_since_the_system_last_ran() {
    let (mut world, mut scheduler) = game::<(char, Entity)>();
    let old = world.spawn((Health(1),));
    let id = scheduler.add_system(Script { update: log_notices, ..IDLE }).unwrap();
    assert_eq!(frame::<(char, Entity)>(&mut scheduler, &mut world), [('+', old)]);

    scheduler.set_enabled(id, false).unwrap();
    let mut heir = old;
    for _ in 0..3 {
        world.despawn(heir).unwrap();
        heir = world.spawn((Health(1),));
        frame::<(char, Entity)>(&mut scheduler, &mut world);
    }
    scheduler.set_enabled(id, true).unwrap();
    assert_eq!(frame::<(char, Entity)>(&mut scheduler, &mut world), [('+', heir), ('-', old)]);
}

#[test]
fn late_updates_follow_all_the_updates_of_their_phase() {
    let (mut world, mut scheduler) = game::<&str>();
    let first = Script {
        update: |world, _| log(world).push("first"),
        late_update: |world, _| log(world).push("first, late"),
        ..IDLE
    };
    let second =
        Script { name: "2", late_update: |world, _| log(world).push("second, late"), ..IDLE };
    scheduler.add_named(Phase::PostUpdate, "next", say("next phase")).unwrap();
    scheduler.add_system(first).unwrap();
    scheduler.add_system(second).unwrap();
    scheduler.add_named(Phase::Update, "function", say("function")).unwrap();
    let off = scheduler.add_named(Phase::Update, "off", say("off")).unwrap();
    scheduler.set_enabled(off, false).unwrap();
    let order = ["first", "function", "first, late", "second, late", "next phase"];
    assert_eq!(frame::<&str>(&mut scheduler, &mut world), order);
}

#[test]
fn a_late_update_sees_what_the_updates_added_and_removed() {
    let (mut world, mut scheduler) = game::<Entity>();
    let (orc, elf) = (world.spawn((Health(1),)), world.spawn(()));
    let script = Script {
        update: |world, matches| drop(world.remove_one::<Health>(matches.entities()[0])),
        late_update: log_matches,
        ..IDLE
    };
    scheduler.add_system(script).unwrap();
    let heal = move |mut commands: ecs_core::Commands| commands.insert_one(elf, Health(1));
    scheduler.add(Phase::Update, heal).unwrap();
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), [elf]);
    assert!(!world.has::<Health>(orc));
}

/// Has only what the trait demands.
struct Plain;

impl System for Plain {
    fn update(&mut self, world: &mut World, _: Dt, _: Matches) -> SystemResult {
        log(world).push("plain");
        Ok(())
    }
}

#[test]
fn a_system_may_pass_its_late_update_on_to_one_that_has_none() {
    struct Wrapper(Plain);
    impl System for Wrapper {
        fn update(&mut self, _: &mut World, _: Dt, _: Matches) -> SystemResult {
            Ok(())
        }

        fn late_update(&mut self, world: &mut World, dt: Dt, matches: Matches) -> SystemResult {
            self.0.late_update(world, dt, matches)?;
            log(world).push("wrapper");
            Ok(())
        }
    }
    let (mut world, mut scheduler) = game::<&str>();
    scheduler.add_system(Plain).unwrap();
    scheduler.add_system(Wrapper(Plain)).unwrap();
    for _ in 0..3 {
        assert_eq!(frame::<&str>(&mut scheduler, &mut world), ["plain", "wrapper"]);
    }
}

#[test]
fn boxed_systems_keep_their_names_phases_and_late_updates() {
    let (mut world, mut scheduler) = game::<&str>();
    let late_update = |world: &mut World, _: Matches| log(world).push("late");
    let script = Script { phase: Phase::PreUpdate, late_update, ..IDLE };
    for system in [Box::new(Plain) as Box<dyn System>, Box::new(script)] {
        scheduler.add_system(system).unwrap();
    }
    assert!(scheduler.systems().map(|system| system.name()).eq(["script", "it::systems::Plain"]));
    for _ in 0..2 {
        assert_eq!(frame::<&str>(&mut scheduler, &mut world), ["late", "plain"]);
    }
}

#[test]
fn a_matcher_is_made_again_when_a_system_replaces_the_world() {
    fn next_level(world: &mut World) {
        *world = game::<Entity>().0;
        // It takes the id that `Health` had.
        world.spawn((Stunned,));
        world.spawn((Health(1),));
    }
    for (phase, expected) in [(Phase::PreUpdate, 2), (Phase::Update, 1)] {
        let (mut world, mut scheduler) = game::<Entity>();
        scheduler
            .add_system(Script { update: log_matches, late_update: log_matches, ..IDLE })
            .unwrap();
        scheduler.add(phase, next_level).unwrap();
        let seen = frame::<Entity>(&mut scheduler, &mut world);
        assert_eq!(seen.len(), expected);
        assert!(seen.iter().all(|&entity| world.has::<Health>(entity)));
    }
}
