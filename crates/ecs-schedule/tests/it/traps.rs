//! Mistakes that compile, and what catches or avoids each.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use ecs_core::{Entity, EntityError, Mut, World};
use ecs_query::{Added, Changed, Or, Prepared, Query, QueryFilter, Removed, ResMut, With, Without};
use ecs_schedule::{EventReader, FixedStep, Phase, WorldEvents};

use crate::support::{Health, Log, Stunned, frame, game, say};

/// How many entities pass `F`, or why it is refused.
fn count<F: QueryFilter>(world: &mut World) -> Result<usize, String> {
    let mut query = Prepared::<Query<Entity, F>>::new(world).unwrap();
    let counted = catch_unwind(AssertUnwindSafe(|| query.params(world).unwrap().len()));
    counted.map_err(|payload| *payload.downcast().unwrap())
}

#[test]
fn a_filter_on_a_reference_to_a_component_is_refused() {
    let mut world = World::new();
    world.spawn((Health(1), Stunned));
    let refusals = [
        count::<Without<&Stunned>>(&mut world),
        count::<With<&Stunned>>(&mut world),
        count::<With<&mut Stunned>>(&mut world),
        count::<Changed<&Stunned>>(&mut world),
        count::<Or<(With<u8>, Added<&Stunned>)>>(&mut world),
        count::<Without<(&u8, &Stunned)>>(&mut world),
    ];
    for refusal in refusals.map(Result::unwrap_err) {
        assert!(refusal.ends_with("as in `With<it::support::Stunned>`"), "{refusal}");
    }
}

#[test]
fn a_reference_that_is_a_component_can_be_filtered_on() {
    let mut world = World::new();
    world.spawn((1u8,));
    assert_eq!(count::<With<&str>>(&mut world), Ok(0));
    assert_eq!(count::<With<&Health>>(&mut world), Ok(0));
    world.spawn(("orc", &Health(30), Health(12)));
    assert_eq!(count::<(With<&str>, With<&Health>)>(&mut world), Ok(1));
}

#[test]
fn the_error_for_a_component_inside_a_tuple_points_at_the_tuple() {
    let mut world = World::new();
    let entity = world.spawn(((1u8, 2u16), true));
    assert_eq!(world.get(entity), Ok(&(1u8, 2u16)));
    let errors = [
        world.get::<u16>(entity).unwrap_err(),
        world.get_mut::<u16>(entity).unwrap_err(),
        world.remove_one::<u16>(entity).unwrap_err(),
        world.remove::<(bool, u16)>(entity).unwrap_err(),
    ];
    for error in errors {
        assert!(matches!(error, EntityError::Missing { .. }));
        assert!(error.to_string().contains("no `u16`, but has `(u8, u16)` as one"), "{error}");
    }
    assert_eq!(world.get::<u32>(entity).unwrap_err().to_string(), "entity 0v0 has no `u32`");
}

#[test]
fn a_condition_can_be_added_to_another_or_replace_them_all() {
    let (mut world, mut scheduler) = game::<&str>();
    let id = scheduler.add(Phase::Update, say("ran")).unwrap();
    scheduler.and_run_if(id, |world| world.resource::<u8>().is_ok()).unwrap();
    scheduler.and_run_if(id, |world| *world.resource::<u8>().unwrap() > 1).unwrap();
    assert!(frame::<&str>(&mut scheduler, &mut world).is_empty());
    for (level, runs) in [(1u8, 0), (2, 1), (0, 0)] {
        world.insert_resource(level);
        assert_eq!(frame::<&str>(&mut scheduler, &mut world).len(), runs);
    }
    scheduler.run_if(id, |_| true).unwrap();
    assert_eq!(frame::<&str>(&mut scheduler, &mut world), ["ran"]);
}

#[test]
fn a_gated_system_can_drop_the_events_and_removals_that_it_missed() {
    fn menu(
        (mut clicks, mut woken): (EventReader<u8>, Removed<Stunned>),
        hurt: Query<(), Changed<Health>>,
        mut log: ResMut<Log<usize>>,
    ) {
        log.0.extend([clicks.read().len(), woken.read().len(), hurt.len()]);
    }
    for (drops, expected) in [(false, [51, 51, 51]), (true, [1, 1, 51])] {
        let (mut world, mut scheduler) = game::<usize>();
        let id = scheduler.add(Phase::Update, menu).unwrap();
        scheduler.run_if(id, |world| world.len() > 50).unwrap();
        scheduler.set_drops_missed(id, drops).unwrap();
        scheduler.attach(&mut world);
        let mut seen = Vec::new();
        while seen.is_empty() {
            let entity = world.spawn((Health(1), Stunned));
            world.remove_one::<Stunned>(entity).unwrap();
            world.send_event(7u8);
            seen = frame::<usize>(&mut scheduler, &mut world);
        }
        assert_eq!(seen, expected);
    }
}

#[test]
fn a_second_is_as_many_steps_as_the_rate_says() {
    for rate in [1, 30, 50, 60, 120, 144, 1000] {
        let step = FixedStep::per_second(rate).step();
        for seconds in [1, 7, 3600] {
            let (steps, time) = (rate * seconds, Duration::from_secs(seconds.into()));
            assert!(step * steps >= time && step * (steps - 1) < time, "{rate} a second");
        }
    }
}

#[test]
fn a_guard_on_a_part_marks_its_component_only_when_written() {
    let mut world = World::new();
    let (entity, id) = (world.spawn((Health(21),)), world.component_id::<Health>());
    let before = world.advance_tick();
    assert_eq!(*Mut::map(world.get_mut(entity).unwrap(), |it: &mut Health| &mut it.0), 21);
    assert!(!world.changed_since(entity, id, before));
    *Mut::map(world.get_mut(entity).unwrap(), |it: &mut Health| &mut it.0) = 31;
    assert!(world.changed_since(entity, id, before) && world.get(entity) == Ok(&Health(31)));
}
