//! Systems that return an error, lack a resource, or panic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use ecs_core::{Commands, Entity, World};
use ecs_query::{Changed, Query, Res, ResMut};
use ecs_schedule::{Phase, ScheduleError, Scheduler, SystemResult};

use crate::support::{Health, IDLE, Log, NOBODY, Script, frame, game, log, log_changes};

fn panics(scheduler: &mut Scheduler, world: &mut World) -> bool {
    catch_unwind(AssertUnwindSafe(|| scheduler.update(world, Duration::ZERO))).is_err()
}

#[test]
fn an_error_stops_the_frame_and_the_later_systems_miss_nothing() {
    fn found(all: Query<&Health>, mut commands: Commands) -> SystemResult {
        if all.is_empty() {
            commands.spawn((Health(1),));
            return Err("nobody here".into());
        }
        Ok(())
    }
    let (mut world, mut scheduler) = game::<Entity>();
    scheduler.add_named(Phase::Update, "found", found).unwrap();
    scheduler.add(Phase::Update, log_changes).unwrap();

    let error = scheduler.update(&mut world, Duration::ZERO).unwrap_err();
    assert_eq!(error.to_string(), "the system `found` failed: nobody here");
    assert_eq!((world.len(), log::<Entity>(&mut world).len()), (1, 0));
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world).len(), 1);
}

#[test]
fn a_missing_resource_is_an_error_that_names_it_and_uses_up_no_changes() {
    let (mut world, mut scheduler) = game::<Entity>();
    let orc = world.spawn((Health(1),));
    let needy = |changed: Query<Entity, Changed<Health>>, log: ResMut<Log<Entity>>, _: Res<u64>| {
        log_changes(changed, log);
    };
    scheduler.add_named(Phase::Update, "needy", needy).unwrap();

    let result = scheduler.update(&mut world, Duration::ZERO);
    let Err(ScheduleError::Failed { system, cause }) = result else { panic!("{result:?}") };
    assert!(system == "needy" && cause.to_string().contains("no resource `u64`"), "{cause}");
    world.insert_resource(0u64);
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), [orc]);
}

#[test]
fn a_panicking_function_keeps_its_writes_and_commands_and_the_scheduler_goes_on() {
    let (mut world, mut scheduler) = game::<Entity>();
    let orc = world.spawn((Health(2),));
    let decay = move |mut healths: Query<&mut Health>, mut commands: Commands| {
        let mut health = healths.get_mut(orc).unwrap();
        if health.0 == 1 {
            health.0 = 0;
            commands.spawn((Health(9),));
            panic!("boom");
        }
    };
    scheduler.add(Phase::Update, decay).unwrap();
    scheduler.add(Phase::Update, log_changes).unwrap();
    frame::<Entity>(&mut scheduler, &mut world);

    world.get_mut::<Health>(orc).unwrap().unmarked().0 = 1;
    assert!(panics(&mut scheduler, &mut world));
    let seen = frame::<Entity>(&mut scheduler, &mut world);
    assert!(world.len() == 2 && world.entities().eq(seen));
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), NOBODY);
}

#[test]
fn a_panicking_system_keeps_its_match_list_right_and_leaves_no_late_update_behind() {
    let (mut world, mut scheduler) = game::<Vec<Entity>>();
    let (doomed, orc) = (world.spawn((Health(0),)), world.spawn((Health(1),)));
    let script = Script {
        update: |world, matches| {
            if world.get(matches.entities()[0]) == Ok(&Health(0)) {
                world.despawn(matches.entities()[0]).unwrap();
                panic!("boom");
            }
            log(world).push(matches.left().to_vec());
        },
        late_update: |world, matches| log(world).push(matches.entities().to_vec()),
        ..IDLE
    };
    scheduler.add_system(script).unwrap();
    assert!(panics(&mut scheduler, &mut world));
    assert_eq!(frame::<Vec<Entity>>(&mut scheduler, &mut world), [[doomed], [orc]]);
}
