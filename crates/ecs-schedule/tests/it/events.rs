use std::sync::Arc;

use ecs_core::World;
use ecs_query::{Prepared, ResMut};
use ecs_schedule::{EventReader, EventWriter, Phase, Scheduler, WorldEvents};

use crate::support::{Log, frame, game};

fn count() -> impl FnMut(EventWriter<u32>) {
    let mut numbers = 1..;
    move |mut events| events.extend(numbers.next())
}

/// Logs each event plus `offset`.
fn listen(offset: u32) -> impl FnMut(EventReader<u32>, ResMut<Log<u32>>) {
    move |mut events, mut log| log.0.extend(events.read().map(|event| event + offset))
}

#[test]
fn each_reader_gets_each_event_once_whether_it_runs_before_or_after_the_writer() {
    let (mut world, mut scheduler) = game::<u32>();
    scheduler.add_named(Phase::PreUpdate, "before", listen(10)).unwrap();
    scheduler.add(Phase::Update, count()).unwrap();
    scheduler.add_named(Phase::Render, "after", listen(20)).unwrap();
    let seen = [(); 3].map(|()| frame::<u32>(&mut scheduler, &mut world));
    assert_eq!(seen, [vec![21], vec![11, 22], vec![12, 23]]);
}

#[test]
fn a_reader_that_is_off_from_the_start_gets_every_event_in_order() {
    let (mut world, mut scheduler) = game::<u32>();
    world.send_event(0u32);
    scheduler.add(Phase::Update, count()).unwrap();
    let id = scheduler.add(Phase::Update, listen(0)).unwrap();
    scheduler.set_enabled(id, false).unwrap();
    for _ in 0..99 {
        frame::<u32>(&mut scheduler, &mut world);
    }
    scheduler.set_enabled(id, true).unwrap();
    assert!(frame::<u32>(&mut scheduler, &mut world).into_iter().eq(0..=100));
}

#[test]
fn events_wait_for_a_reader_that_runs_without_reading() {
    let mut world = World::new();
    let mut reader = Prepared::<EventReader<u32>>::new(&mut world).unwrap();
    world.send_event(1u32);
    assert!(!reader.params(&mut world).unwrap().is_empty());
    world.send_event(2u32);
    let mut events = reader.params(&mut world).unwrap();
    assert!(events.read().eq(&[1, 2]) && events.is_empty());
}

#[test]
fn an_attached_scheduler_gets_the_events_of_one_that_runs_more_often() {
    let (mut world, mut often) = game::<u32>();
    let mut seldom = Scheduler::new();
    often.add(Phase::Update, count()).unwrap();
    seldom.add(Phase::Update, listen(0)).unwrap();
    seldom.attach(&mut world);
    for _ in 0..3 {
        frame::<u32>(&mut often, &mut world);
    }
    assert_eq!(frame::<u32>(&mut seldom, &mut world), [1, 2, 3]);
}

#[test]
fn an_event_is_dropped_once_nobody_is_left_to_read_it() {
    let (mut world, mut scheduler) = game::<()>();
    let event = Arc::new(());
    let mut held_after_a_frame = |scheduler: &mut Scheduler| {
        world.send_event(event.clone());
        frame::<()>(scheduler, &mut world);
        Arc::strong_count(&event) - 1
    };
    assert_eq!(held_after_a_frame(&mut scheduler), 0);
    let read = |mut events: EventReader<Arc<()>>| assert_eq!(events.read().len(), 1);
    let id = scheduler.add(Phase::Update, read).unwrap();
    assert_eq!(held_after_a_frame(&mut scheduler), 0);
    scheduler.set_enabled(id, false).unwrap();
    assert_eq!(held_after_a_frame(&mut scheduler), 1);
    scheduler.remove(id).unwrap();
    assert_eq!(held_after_a_frame(&mut scheduler), 0);
}
