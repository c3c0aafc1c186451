//! What function systems see.

use ecs_core::{Commands, Entity, EntityError, World};
use ecs_query::{Added, Changed, Query, Removed, ResMut, WorldQueries};
use ecs_schedule::{Dt, Phase};

use crate::support::{Health, Log, NOBODY, frame, game, log_changes};

#[test]
fn a_write_made_after_its_reader_reaches_it_in_the_next_frame_exactly_once() {
    let (mut world, mut scheduler) = game::<Entity>();
    let orc = world.spawn((Health(1),));
    scheduler.add(Phase::Update, log_changes).unwrap();
    let kill = |mut healths: Query<&mut Health>| {
        healths.for_each(|mut health| _ = health.set_if_different(Health(0)));
    };
    scheduler.add(Phase::Render, kill).unwrap();
    let seen = [(); 3].map(|()| frame::<Entity>(&mut scheduler, &mut world));
    assert_eq!(seen, [vec![orc], vec![orc], vec![]]);
}

#[test]
fn a_write_made_before_its_reader_reaches_it_in_that_frame_only() {
    let (mut world, mut scheduler) = game::<Entity>();
    let orc = world.spawn((Health(0),));
    let kill = move |world: &mut World| {
        world.get_mut::<Health>(orc).unwrap().set_if_different(Health(0));
    };
    scheduler.add(Phase::Update, kill).unwrap();
    scheduler.add(Phase::Update, log_changes).unwrap();
    frame::<Entity>(&mut scheduler, &mut world);

    world.get_mut::<Health>(orc).unwrap().unmarked().0 = 1;
    let seen = [(); 2].map(|()| frame::<Entity>(&mut scheduler, &mut world));
    assert_eq!(seen, [vec![orc], vec![]]);
}

#[test]
fn a_reader_never_sees_its_own_direct_writes() {
    fn heal(mut hurt: Query<(Entity, &mut Health), Changed<Health>>, mut log: ResMut<Log<Entity>>) {
        for (entity, mut health) in &mut hurt {
            health.0 += 1;
            log.0.push(entity);
        }
    }
    let (mut world, mut scheduler) = game::<Entity>();
    let orc = world.spawn((Health(1),));
    scheduler.add(Phase::Update, heal).unwrap();
    let seen = [(); 2].map(|()| frame::<Entity>(&mut scheduler, &mut world));
    assert_eq!(seen, [vec![orc], vec![]]);
}

#[test]
fn a_reader_sees_what_its_commands_did() {
    fn split(new: Query<&Health, Added<Health>>, mut commands: Commands) {
        for health in new.iter().filter(|health| health.0 > 0) {
            commands.spawn((Health(health.0 - 1),));
        }
    }
    let (mut world, mut scheduler) = game::<()>();
    world.spawn((Health(2),));
    scheduler.add(Phase::Update, split).unwrap();
    for _ in 0..5 {
        frame::<()>(&mut scheduler, &mut world);
    }
    assert!(world.iter::<&Health>().map(|health| health.0).eq([2, 1, 0]));
}

#[test]
fn a_disabled_reader_gets_all_that_it_missed() {
    let (mut world, mut scheduler) = game::<Entity>();
    let all: Vec<_> = world.spawn_batch((0..5).map(|n| (Health(n),))).collect();
    let log_removals =
        |mut gone: Removed<Health>, mut log: ResMut<Log<Entity>>| log.0.extend(gone.read());
    let off = scheduler.add(Phase::Update, log_changes).unwrap();
    let unmet = scheduler.add(Phase::Update, log_removals).unwrap();
    frame::<Entity>(&mut scheduler, &mut world);
    scheduler.set_enabled(off, false).unwrap();
    scheduler.run_if(unmet, |_| false).unwrap();

    world.despawn(all[0]).unwrap();
    for at in [3, 1, 3] {
        world.get_mut::<Health>(all[at]).unwrap().0 += 1;
        assert_eq!(frame::<Entity>(&mut scheduler, &mut world), NOBODY);
    }
    scheduler.set_enabled(off, true).unwrap();
    scheduler.run_if(unmet, |_| true).unwrap();
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), [all[1], all[3], all[0]]);
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), NOBODY);
}

#[test]
fn a_system_added_late_sees_existing_components_as_added() {
    let (mut world, mut scheduler) = game::<Entity>();
    let orc = world.spawn((Health(1),));
    scheduler.add(Phase::Update, || {}).unwrap();
    frame::<Entity>(&mut scheduler, &mut world);
    let greet = |new: Query<Entity, Added<Health>>, mut log: ResMut<Log<Entity>>| log.0.extend(new);
    scheduler.add(Phase::Update, greet).unwrap();
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), [orc]);
}

#[test]
fn commands_apply_after_each_system() {
    let (mut world, mut scheduler) = game::<usize>();
    let grow = |all: Query<&Health>, mut commands: Commands, mut log: ResMut<Log<usize>>| {
        commands.spawn((Health(1),));
        log.0.push(all.len());
    };
    scheduler.add_named(Phase::Update, "first", grow).unwrap();
    scheduler.add_named(Phase::Update, "second", grow).unwrap();
    world.commands().spawn((Health(1),));
    assert_eq!(frame::<usize>(&mut scheduler, &mut world), [1, 2]);
    assert_eq!(world.len(), 3);
}

#[test]
fn a_skipped_command_is_reported_with_its_system_for_one_frame() {
    let (mut world, mut scheduler) = game::<()>();
    let orc = world.spawn((Health(1),));
    let overkill = |all: Query<Entity>, mut commands: Commands| {
        all.iter().chain(&all).for_each(|entity| commands.despawn(entity));
    };
    scheduler.add_named(Phase::Update, "overkill", overkill).unwrap();
    world.commands().despawn(Entity::DANGLING);
    frame::<()>(&mut scheduler, &mut world);

    let [before, own] = scheduler.skipped_commands() else { panic!("{scheduler:?}") };
    assert_eq!((before.system(), own.system()), (None, Some("overkill")));
    assert!(matches!(own.cause(), EntityError::Dead { entity, .. } if *entity == orc));
    assert_eq!(own.to_string(), "a command of `overkill` was skipped: entity 0v0 is not alive");
    frame::<()>(&mut scheduler, &mut world);
    assert_eq!(scheduler.skipped_commands(), []);
}

#[test]
fn every_form_of_function_gets_the_time_step() {
    let (mut world, mut scheduler) = game::<f32>();
    let typed = |dt: Dt, mut log: ResMut<Log<f32>>| log.0.push(dt.seconds());
    let whole = |world: &mut World, dt: Dt| crate::support::log(world).push(dt.seconds());
    let shared = |world: &World, dt: Dt| {
        let log = world.resource::<Log<f32>>();
        log.map(|log| assert_eq!(log.0, [dt.seconds(); 2]))
    };
    scheduler.add(Phase::Update, typed).unwrap();
    scheduler.add(Phase::Update, whole).unwrap();
    let last = scheduler.add(Phase::Update, shared).unwrap();
    assert_eq!(frame::<f32>(&mut scheduler, &mut world), [0.25; 2]);
    assert!(scheduler.info(last).unwrap().last_run().is_some());
}

#[test]
fn a_scheduler_starts_afresh_on_another_world() {
    let (mut first, mut scheduler) = game::<Entity>();
    let (mut second, _) = game::<Entity>();
    let orc = first.spawn((Health(1),));
    second.spawn((1u8,));
    let elf = second.spawn((Health(1),));
    scheduler.add(Phase::Update, log_changes).unwrap();
    assert_eq!(frame::<Entity>(&mut scheduler, &mut first), [orc]);
    assert_eq!(frame::<Entity>(&mut scheduler, &mut second), [elf]);
    assert_eq!(frame::<Entity>(&mut scheduler, &mut second), NOBODY);
}
