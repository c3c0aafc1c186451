//! Readers that a snapshot leaves out, or that it never knew.

use std::time::Duration;

use abilitykit::ecs::*;
use abilitykit::prelude::*;
use abilitykit::save;

use super::{FORMATS, replace, saved};

#[derive(Default)]
struct Heard(Vec<u32>);

/// A simulation that sends a 7 each frame, and a screen that listens on a scheduler of its own.
fn broadcast() -> (SnapshotRegistry, World, [Scheduler; 2]) {
    let mut registry = SnapshotRegistry::new();
    registry.event::<u32>("number").unwrap().saved();
    registry.ignore_resource::<Heard>("heard").unwrap();
    let (mut world, [mut simulation, mut screen]) =
        (World::new(), [(); 2].map(|()| Scheduler::new()));
    world.insert_resource(Heard::default());
    simulation.add(Phase::Update, |mut numbers: EventWriter<u32>| numbers.send(7)).unwrap();
    let listen = |mut numbers: EventReader<u32>, mut heard: ResMut<Heard>| {
        heard.0.extend(numbers.read());
    };
    screen.add_named(Phase::Render, "listen", listen).unwrap();
    (registry, world, [simulation, screen])
}

fn heard_after_two_steps(world: &mut World, [simulation, screen]: &mut [Scheduler; 2]) -> Vec<u32> {
    (0..2).for_each(|_| simulation.update(world, Duration::ZERO).unwrap());
    screen.update(world, Duration::ZERO).unwrap();
    std::mem::take(&mut world.resource_mut::<Heard>().unwrap().0)
}

#[test]
fn a_reader_that_is_left_out_misses_no_event_after_a_load() {
    for format in FORMATS {
        let (registry, mut world, mut schedulers) = broadcast();
        let no_queue = saved(&registry, &mut world, format);
        world.send_event(1u32);
        let no_reader = saved(&registry, &mut world, format);
        schedulers[1].attach(&mut world);
        let unread = saved(&registry, &mut world, format);
        schedulers[1].update(&mut world, Duration::ZERO).unwrap();
        world.insert_resource(Heard::default());

        for (bytes, heard) in
            [(no_queue, &[7, 7][..]), (no_reader, &[1, 7, 7]), (unread, &[1, 7, 7])]
        {
            let _ = replace(&registry, &mut world, &bytes).unwrap();
            assert_eq!(heard_after_two_steps(&mut world, &mut schedulers), heard);
        }
    }
}

#[test]
fn a_reader_that_is_newer_than_a_checkpoint_misses_no_event_after_a_restore() {
    for pending in [&[][..], &[1u32]] {
        let (registry, mut world, mut schedulers) = broadcast();
        pending.iter().for_each(|&number| world.send_event(number));
        let (mut checkpoint, hash) = (Checkpoint::new(), registry.hash(&world));
        checkpoint.capture(&registry, &mut world, ()).unwrap();
        schedulers[1].attach(&mut world);
        world.send_event(2u32);

        checkpoint.restore(&registry, &mut world, ()).unwrap();
        assert_eq!(registry.hash(&world), hash);
        assert_eq!(heard_after_two_steps(&mut world, &mut schedulers), [pending, &[7, 7]].concat());
    }
}

#[test]
fn a_save_loads_though_a_reader_holds_entities_that_a_load_or_a_restore_undid() {
    let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
    registry.component::<u8>("byte").unwrap().saved();
    let mut checkpoint = Checkpoint::new();
    checkpoint.capture(&registry, &mut world, ()).unwrap();
    for (format, by_load) in FORMATS.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let empty = saved(&registry, &mut World::new(), format);
        let mut reader = Prepared::<Removed<u8>>::new(&mut world).unwrap();
        world.spawn_batch((0..3000).map(|_| (0u8,)));
        if by_load {
            let _ = replace(&registry, &mut world, &empty).unwrap();
        } else {
            checkpoint.restore(&registry, &mut world, ()).unwrap();
        }

        let bytes = save::encode(&registry.save(&mut world, &mut reader).unwrap(), format).unwrap();
        let mut later = World::new();
        let _ = save::load(&registry, &mut later, &mut reader, LoadMode::Replace, &bytes).unwrap();
        assert_eq!(reader.params(&mut later).unwrap().read().len(), 3000);
        assert_eq!(registry.hash(&later), registry.hash(&world));
        assert_eq!(later.spawn((0u8,)), World::new().spawn((0u8,)));
    }
}

#[test]
fn peers_have_one_hash_however_far_their_screens_have_read() {
    let rules = r#"(effects: { "wet": (duration: 1) })"#;
    let (rules, mut registry) = (Rules::from_ron(rules).unwrap(), SnapshotRegistry::new());
    Gameplay::register(&mut registry).unwrap();
    let [headless, player] = [false, true].map(|has_screen| {
        let (mut world, mut simulation, mut screen) =
            (World::new(), Scheduler::new(), Scheduler::new());
        Gameplay::install(&mut world, &mut simulation, &rules).unwrap();
        if has_screen {
            screen.add(Phase::Render, |_: EventReader<GameplayEvent>| {}).unwrap();
            screen.attach(&mut world);
        }
        let otter = world.spawn((Actor::new(&rules),));
        let _ = Gameplay::of(&mut world).unwrap().apply(Application::new("wet", otter)).unwrap();
        simulation.update(&mut world, Duration::from_secs(2)).unwrap();
        world
    });
    assert_eq!(registry.diff(&headless, &player).unwrap(), []);
}
