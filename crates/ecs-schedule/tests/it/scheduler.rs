//! Adding, ordering, listing and switching systems.

use ecs_core::World;
use ecs_query::{Query, ResMut};
use ecs_schedule::{Phase, ScheduleError, Scheduler, System, SystemInfo};

use crate::support::{Health, IDLE, Log, Script, frame, game, log, say};

#[test]
fn phases_run_in_their_order_and_systems_in_the_order_added() {
    let (mut world, mut scheduler) = game::<&str>();
    let words = [("f", 5), ("c1", 2), ("a", 0), ("e", 4), ("c2", 2), ("d", 3), ("b", 1), ("c3", 2)];
    for (word, phase) in words {
        assert_eq!(Phase::ALL[phase] as usize, phase);
        scheduler.add_named(Phase::ALL[phase], word, say(word)).unwrap();
    }
    let order = ["a", "b", "c1", "c2", "c3", "d", "e", "f"];
    assert_eq!(frame::<&str>(&mut scheduler, &mut world), order);
    assert!(scheduler.systems().map(SystemInfo::name).eq(order));
    assert!(scheduler.systems_in(Phase::PostUpdate).map(SystemInfo::name).eq(["c1", "c2", "c3"]));
}

#[test]
fn registering_twice_is_an_error() {
    fn tick() {}
    let mut scheduler = Scheduler::new();
    scheduler.add(Phase::Update, tick).unwrap();
    scheduler.add_system(IDLE).unwrap();
    let refused = [
        (scheduler.add(Phase::Render, tick), "::tick`"),
        (scheduler.add_system(IDLE), "`script`"),
        (scheduler.add_named(Phase::Render, "script", tick), "`script`"),
    ];
    for (result, name) in refused {
        let error = result.unwrap_err();
        assert!(
            matches!(error, ScheduleError::Duplicate { .. }) && error.to_string().contains(name)
        );
    }
    assert_eq!(scheduler.systems().len(), 2);
    scheduler.add_named(Phase::Render, "again", tick).unwrap();
}

#[test]
fn the_closures_of_one_function_get_different_names() {
    let mut scheduler = Scheduler::new();
    let first = scheduler.add(Phase::Update, || {}).unwrap();
    let second = scheduler.add(Phase::Update, || {}).unwrap();
    let [first, second] = [first, second].map(|id| scheduler.info(id).unwrap().name());
    assert_eq!(second, format!("{first} #2"));
}

#[test]
fn a_system_that_conflicts_is_refused_with_its_name_and_the_components() {
    let mut scheduler = Scheduler::new();
    let refused = [
        scheduler.add_named(Phase::Update, "heal", |_: Query<(&Health, &mut Health)>| {}),
        scheduler.add_named(Phase::Update, "heal", |_: Query<&Health>, _: Query<&mut Health>| {}),
    ];
    for error in refused.map(|result| result.unwrap_err().to_string()) {
        let start = "the system `heal` has conflicting access to `it::support::Health`";
        assert!(error.starts_with(start), "{error}");
    }
    assert_eq!(scheduler.systems().len(), 0);
}

#[test]
fn a_removed_system_stops_and_its_id_stays_unknown() {
    let (mut world, mut scheduler) = game::<&str>();
    let old = scheduler.add_named(Phase::Update, "greet", say("old")).unwrap();
    assert_eq!(frame::<&str>(&mut scheduler, &mut world), ["old"]);
    scheduler.remove(old).unwrap();
    let new = scheduler.add_named(Phase::Update, "greet", say("new")).unwrap();

    for result in
        [scheduler.remove(old), scheduler.set_enabled(old, false), scheduler.run_if(old, |_| false)]
    {
        assert!(matches!(result, Err(ScheduleError::Unknown { id }) if id == old));
    }
    assert_eq!(scheduler.find("greet"), Some(new));
    assert_eq!(frame::<&str>(&mut scheduler, &mut world), ["new"]);
}

#[test]
fn ticks_advance_per_system_run_and_each_system_has_its_own_last_run() {
    let (mut world, mut scheduler) = game::<()>();
    let ids = [
        scheduler.add(Phase::Update, || {}).unwrap(),
        scheduler.add(Phase::Update, |_: &mut World| {}).unwrap(),
        scheduler.add_system(IDLE).unwrap(),
    ];
    let last_runs = |scheduler: &Scheduler| ids.map(|id| scheduler.info(id).unwrap().last_run());
    assert_eq!(last_runs(&scheduler), [None; 3]);
    frame::<()>(&mut scheduler, &mut world);
    let first = last_runs(&scheduler);
    assert!(None < first[0] && first[0] < first[1] && first[1] < first[2]);

    scheduler.set_enabled(ids[1], false).unwrap();
    frame::<()>(&mut scheduler, &mut world);
    let second = last_runs(&scheduler);
    assert!(second[0] > first[2] && second[1] == first[1] && second[2] < Some(world.tick()));
}

#[test]
fn a_condition_is_asked_when_its_systems_turn_comes() {
    let (mut world, mut scheduler) = game::<&str>();
    world.insert_resource(0u32);
    scheduler.add(Phase::Update, |mut count: ResMut<u32>| *count += 1).unwrap();
    let id = scheduler.add(Phase::Update, say("even")).unwrap();
    scheduler.run_if(id, |world| world.resource::<u32>().unwrap().is_multiple_of(2)).unwrap();
    let runs = [(); 4].map(|()| frame::<&str>(&mut scheduler, &mut world).len());
    assert_eq!(runs, [0, 1, 0, 1]);
}

#[test]
fn a_system_can_be_reached_by_its_id_and_switch_itself_off() {
    let (mut world, mut scheduler) = game::<&str>();
    let script = Script {
        update: |world, _| log(world).push("update"),
        late_update: |world, _| log(world).push("late"),
        ..IDLE
    };
    let id = scheduler.add_system(script).unwrap();
    assert_eq!(frame::<&str>(&mut scheduler, &mut world), ["update", "late"]);
    scheduler.get_mut::<Script>(id).unwrap().enabled = false;
    assert!(!scheduler.info(id).unwrap().is_enabled());
    assert!(frame::<&str>(&mut scheduler, &mut world).is_empty());
    assert!(scheduler.get::<Box<dyn System>>(id).is_none());
}

#[cfg(feature = "std")]
#[test]
fn timings_are_kept_only_on_request() {
    let nap = std::time::Duration::from_millis(1);
    let (mut world, mut scheduler) = game::<()>();
    let id = scheduler.add(Phase::Update, move || std::thread::sleep(nap)).unwrap();
    let late = scheduler.add_system(IDLE).unwrap();
    for timed in [false, true, false] {
        scheduler.set_timed(timed);
        frame::<()>(&mut scheduler, &mut world);
        frame::<()>(&mut scheduler, &mut world);
    }
    let timing = scheduler.info(id).unwrap().timing();
    assert_eq!((timing.runs, scheduler.info(late).unwrap().timing().runs), (2, 2));
    assert!(timing.last >= nap && timing.mean() >= nap && timing.mean() <= timing.longest);
    scheduler.set_timed(true);
    assert_eq!(scheduler.info(id).unwrap().timing().runs, 0);
}

#[test]
fn debug_output_lists_the_systems_with_their_state() {
    let (mut world, mut scheduler) = game::<()>();
    let draw = scheduler.add_named(Phase::Render, "draw", || {}).unwrap();
    let think = scheduler.add_named(Phase::Update, "think", |_: ResMut<Log<()>>| {}).unwrap();
    scheduler.set_enabled(draw, false).unwrap();
    scheduler.run_if(think, |_| true).unwrap();
    frame::<()>(&mut scheduler, &mut world);
    assert_eq!(
        format!("{scheduler:?}"),
        "Scheduler [Update: think, conditional, last ran at tick 1, Render: draw, disabled, never ran]"
    );
}
