//! Change detection for resources, local values, and the hierarchy as parameters.

use ecs_core::{Checkpoint, Entity, Hierarchy, Parent, SnapshotRegistry, World};
use ecs_query::{Local, Prepared, Query, Res, ResMut, Without, WorldQueries};
use ecs_schedule::Phase;

use crate::support::{Health, Log, frame, game};

type Watcher = Prepared<Option<Res<'static, u32>>>;

/// Whether the resource is there, and if so, whether it was added and whether it changed.
fn look(watcher: &mut Watcher, world: &mut World) -> Option<(bool, bool)> {
    watcher.params(world).unwrap().map(|it| (Res::is_added(&it), Res::is_changed(&it)))
}

#[test]
fn a_resource_changes_only_when_it_is_written_through() {
    let mut world = World::new();
    let mut watcher = Watcher::new(&mut world).unwrap();
    let mut after = |action: fn(&mut World)| {
        action(&mut world);
        look(&mut watcher, &mut world).unwrap()
    };
    fn guard(world: &mut World) -> ResMut<'_, u32> {
        world.params::<ResMut<u32>>().unwrap()
    }
    assert_eq!(after(|world| _ = world.insert_resource(1u32)), (true, true));
    assert_eq!(after(|world| _ = world.insert_resource(1u32)), (false, true));
    assert_eq!(after(|world| assert_eq!(*guard(world), 1)), (false, false));
    assert_eq!(after(|world| *guard(world) = 2), (false, true));
    assert_eq!(after(|world| _ = ResMut::set_if_different(&mut guard(world), 2)), (false, false));
    assert_eq!(after(|world| _ = ResMut::set_if_different(&mut guard(world), 3)), (false, true));
    assert_eq!(after(|world| *ResMut::unmarked(&mut guard(world)) = 4), (false, false));
    assert_eq!(after(|world| _ = guard(world).into_inner()), (false, true));

    let before = world.advance_tick();
    assert!(!world.resource_changed_since::<u32>(before));
    *world.resource_mut::<u32>().unwrap() = 5;
    assert!(world.resource_changed_since::<u32>(before));
}

#[test]
fn a_system_does_not_see_its_own_write_to_a_resource() {
    let (mut world, mut scheduler) = game::<bool>();
    world.insert_resource(0u32);
    let count = |mut count: ResMut<u32>, mut log: ResMut<Log<bool>>| {
        log.0.push(ResMut::is_changed(&count));
        *count += 1;
    };
    let watch = |count: Res<u32>, mut log: ResMut<Log<bool>>| log.0.push(Res::is_changed(&count));
    scheduler.add(Phase::PreUpdate, watch).unwrap();
    scheduler.add(Phase::Update, count).unwrap();
    assert_eq!(frame::<bool>(&mut scheduler, &mut world), [true, true]);
    assert_eq!(frame::<bool>(&mut scheduler, &mut world), [true, false]);
}

/// Two readers go back with the world and must see exactly what they had yet to see. A third stays
/// outside, and must hear of every value that differs from the last that it saw.
#[test]
fn readers_of_a_resource_follow_rollbacks_and_loads() {
    let mut registry = SnapshotRegistry::new();
    registry.resource::<u32>("score").unwrap().saved();
    for seed in 0..100 {
        let (mut rng, mut world) = (fastrand::Rng::with_seed(seed), World::new());
        let [mut a, mut b, mut outside] = [(); 3].map(|()| Watcher::new(&mut world).unwrap());
        let (mut unseen, mut last) = ([(false, false); 2], None);
        let mut kept = [(); 2].map(|()| (Checkpoint::new(), None));
        for step in 0..100u32 {
            let (at, present) = (rng.usize(..2), world.resource::<u32>().ok().copied());
            match (rng.u8(..10), &mut kept[at]) {
                (0 | 1, _) => {
                    world.insert_resource(step);
                    unseen = unseen.map(|(added, _)| (added || present.is_none(), true));
                }
                (2, _) => _ = world.remove_resource::<u32>(),
                (3 | 4, _) => {
                    let seen = look([&mut a, &mut b][at], &mut world);
                    assert_eq!(seen, present.map(|_| unseen[at]), "seed {seed}, step {step}");
                    unseen[at] = (false, false);
                }
                (5, _) => {
                    let quiet = look(&mut outside, &mut world).is_some_and(|seen| !seen.1);
                    assert!(!quiet || last == present, "seed {seed}, step {step}");
                    last = present;
                }
                (6, (checkpoint, then)) => {
                    checkpoint.capture(&registry, &mut world, (&mut a, &mut b)).unwrap();
                    *then = Some(unseen);
                }
                (7, (checkpoint, Some(then))) => {
                    checkpoint.restore(&registry, &mut world, (&mut a, &mut b)).unwrap();
                    unseen = *then;
                }
                (8, _) => {
                    let save = registry.save(&mut world, (&mut a, &mut b)).unwrap();
                    let text = serde_json::to_string(&save).unwrap();
                    world.insert_resource(u32::MAX);
                    let text = &mut serde_json::Deserializer::from_str(&text);
                    let staged = registry.stage(&mut world, ecs_core::LoadMode::Replace, text);
                    assert_eq!(staged.unwrap().commit((&mut a, &mut b)).losses(), []);
                }
                _ => {}
            }
        }
    }
}

#[test]
fn a_rollback_that_leaves_a_resource_alone_is_no_change() {
    let (mut world, mut registry) = (World::new(), SnapshotRegistry::new());
    registry.resource::<u32>("score").unwrap();
    world.insert_resource(1u32);
    let (mut renderer, mut checkpoint) = (Watcher::new(&mut world).unwrap(), Checkpoint::new());
    checkpoint.capture(&registry, &mut world, ()).unwrap();
    look(&mut renderer, &mut world);
    checkpoint.restore(&registry, &mut world, ()).unwrap();
    assert_eq!(look(&mut renderer, &mut world), Some((false, false)));
}

#[test]
fn each_system_and_each_parameter_has_its_own_local_value() {
    fn count(mut ones: Local<u32>, mut tens: Local<u32>, mut log: ResMut<Log<u32>>) {
        (*ones, *tens) = (*ones + 1, *tens + 10);
        log.0.push(*ones + *tens);
    }
    let (mut world, mut scheduler) = game::<u32>();
    scheduler.add_named(Phase::Update, "early", count).unwrap();
    assert_eq!(frame::<u32>(&mut scheduler, &mut world), [11]);
    scheduler.add_named(Phase::Update, "late", count).unwrap();
    assert_eq!(frame::<u32>(&mut scheduler, &mut world), [22, 11]);
}

#[test]
fn a_system_walks_the_hierarchy_while_it_writes() {
    fn inherit(
        roots: Query<Entity, Without<Parent>>,
        mut all: Query<&mut Health>,
        tree: &Hierarchy,
    ) {
        for child in roots.iter().flat_map(|root| tree.descendants(root)) {
            let [mut own, above] = all.get_many_mut([child, tree.parent(child).unwrap()]).unwrap();
            own.0 += above.0;
        }
    }
    let (mut world, mut scheduler) = game::<()>();
    let [hand, arm, body] = [100, 10, 1].map(|n| world.spawn((Health(n),)));
    world.insert_one(hand, Parent::new(arm)).unwrap();
    world.insert_one(arm, Parent::new(body)).unwrap();
    scheduler.add(Phase::Update, inherit).unwrap();
    frame::<()>(&mut scheduler, &mut world);
    assert_eq!(world.get(hand), Ok(&Health(111)));

    let refused = scheduler.add(Phase::Update, |_: Query<Option<&mut Parent>>| {}).unwrap_err();
    assert!(refused.to_string().ends_with("insert a new one to move an entity"), "{refused}");
}

#[test]
fn a_resource_prints_as_its_value() {
    let mut world = World::new();
    world.insert_resource(7u32);
    assert_eq!(format!("{:?}", world.params::<Res<u32>>().unwrap()), "Res(7)");
    assert_eq!(format!("{:?}", world.params::<ResMut<u32>>().unwrap()), "ResMut(7)");
}
