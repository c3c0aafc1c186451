use std::panic::{AssertUnwindSafe, catch_unwind};

use abilitykit::ecs::*;

use super::game::{Health, Secret, Stunned, registry};

struct Sprite;

fn captured(registry: &SnapshotRegistry, world: &mut World) -> Checkpoint {
    let mut checkpoint = Checkpoint::new();
    checkpoint.capture(registry, world, ()).unwrap();
    checkpoint
}

#[test]
fn a_type_that_is_not_registered_is_named() {
    let registry = registry().unwrap();
    let refusal = |fill: fn(&mut World)| {
        let mut world = World::new();
        let mut checkpoint = captured(&registry, &mut world);
        fill(&mut world);
        let error = checkpoint.capture(&registry, &mut world, ()).unwrap_err();
        assert_eq!(checkpoint.restore(&registry, &mut world, ()).as_ref(), Err(&error));
        assert_eq!(registry.hash(&world).as_ref(), Err(&error));
        assert_eq!(registry.save(&mut world, ()).unwrap_err(), error);
        error.to_string()
    };
    assert!(refusal(|world| _ = world.spawn((1u8,))).starts_with("the component `u8` is not"));
    assert!(
        refusal(|world| _ = world.insert_resource(1u8)).starts_with("the resource `u8` is not")
    );
    assert!(refusal(|world| world.send_event(1u8)).starts_with("the event `u8` is not"));
}

#[test]
fn a_type_that_nobody_has_need_not_be_registered() {
    let (registry, mut world) = (registry().unwrap(), World::new());
    let gone = world.spawn((Sprite,));
    world.despawn(gone).unwrap();
    assert_eq!(captured(&registry, &mut world).restore(&registry, &mut world, ()), Ok(()));
}

#[test]
fn a_name_or_a_type_is_registered_once() {
    let mut registry = registry().unwrap();
    let taken = registry.resource::<u8>("health").unwrap_err();
    assert!(matches!(&taken, SnapshotError::Duplicate { name, .. } if name == "health"));
    assert_eq!(registry.ignore_component::<Health>("life"), Err(taken));
    assert!(registry.resource::<Health>("total health").is_ok());
}

#[test]
fn what_is_ignored_stays_with_the_entities_that_stay() {
    let (mut registry, mut world) = (registry().unwrap(), World::new());
    registry.ignore_component::<Sprite>("sprite").unwrap();
    registry.ignore_resource::<u8>("volume").unwrap();
    let [stays, returns] = [(); 2].map(|()| world.spawn((Health(1), Sprite)));
    let mut checkpoint = captured(&registry, &mut world);

    world.despawn(returns).unwrap();
    let goes = world.spawn((Health(2), Sprite));
    world.insert_resource(7u8);
    checkpoint.restore(&registry, &mut world, ()).unwrap();

    assert_eq!(goes.index(), returns.index());
    assert_eq!(
        world.query::<(Entity, &Sprite)>().iter().map(|it| it.0).collect::<Vec<_>>(),
        [stays]
    );
    assert_eq!((world.get(returns), world.resource()), (Ok(&Health(1)), Ok(&7u8)));
}

#[test]
fn unmarked_writes_are_undone_however_they_are_made() {
    let writes: &[fn(&mut World)] = &[
        |world| world.query::<&mut Secret>().for_each(|mut it| it.unmarked().0 += 1),
        |world| world.query::<&mut Secret>().iter_mut().for_each(|mut it| it.unmarked().0 += 1),
        |world| world.query::<Option<&mut Secret>>().for_each(|it| it.unwrap().unmarked().0 += 1),
        #[cfg(feature = "rayon")]
        |world| world.query::<&mut Secret>().par_for_each(|mut it| it.unmarked().0 += 1),
    ];
    for write in writes {
        let (registry, mut world) = (registry().unwrap(), World::new());
        world.spawn_batch((0..9000).map(|_| (Secret(0),)));
        let mut changed = Prepared::<Query<(), Changed<Secret>>>::new(&mut world).unwrap();
        changed.params(&mut world).unwrap();
        let mut before = captured(&registry, &mut world);
        write(&mut world);
        let mut after = captured(&registry, &mut world);

        for (checkpoint, expected) in [(&mut before, 0), (&mut after, 1)] {
            checkpoint.restore(&registry, &mut world, ()).unwrap();
            assert!(world.query::<&Secret>().iter().all(|secret| secret.0 == expected));
            assert!(changed.params(&mut world).unwrap().is_empty());
        }
    }
}

#[test]
fn a_reader_that_is_left_out_sees_exactly_what_the_restore_did() {
    let (registry, mut world) = (registry().unwrap(), World::new());
    let [_, hurt, killed] = [(); 3].map(|()| world.spawn((Health(9),)));
    type Notices = (
        Query<'static, Entity, Changed<Health>>,
        Query<'static, Entity, Added<Health>>,
        Removed<'static, Health>,
    );
    let [mut inside, mut outside] = [(); 2].map(|()| Prepared::<Notices>::new(&mut world).unwrap());
    let read = |reader: &mut Prepared<Notices>, world: &mut World| -> [Vec<Entity>; 3] {
        let (changed, added, mut removed) = reader.params(world).unwrap();
        [changed.iter().collect(), added.iter().collect(), removed.read().collect()]
    };
    read(&mut inside, &mut world);
    let mut checkpoint = Checkpoint::new();
    checkpoint.capture(&registry, &mut world, &mut inside).unwrap();

    world.get_mut::<Health>(hurt).unwrap().0 = 1;
    world.despawn(killed).unwrap();
    let born = world.spawn((Health(5),));
    read(&mut outside, &mut world);
    let tick = world.tick();
    checkpoint.restore(&registry, &mut world, &mut inside).unwrap();

    assert!(world.tick() > tick);
    assert_eq!(read(&mut outside, &mut world), [vec![hurt, killed], vec![killed], vec![born]]);
    assert_eq!(read(&mut inside, &mut world), [[], [], []]);
}

#[test]
fn commands_block_a_capture_and_are_dropped_by_a_restore() {
    let (registry, mut world) = (registry().unwrap(), World::new());
    let mut checkpoint = captured(&registry, &mut world);
    let reserved = world.commands().spawn((Stunned,));
    assert_eq!(checkpoint.capture(&registry, &mut world, ()), Err(SnapshotError::PendingCommands));

    checkpoint.restore(&registry, &mut world, ()).unwrap();
    assert_eq!(world.flush().len(), 0);
    assert!(world.is_empty());
    assert_eq!(world.spawn((Stunned,)), reserved);
}

#[test]
fn a_checkpoint_belongs_to_one_world_and_registry() {
    let (mut registry, mut world, mut other) = (registry().unwrap(), World::new(), World::new());
    world.spawn((Health(1),));
    let unit = other.spawn((Stunned, Health(2)));
    let foreign = Err(SnapshotError::Foreign);
    assert_eq!(Checkpoint::new().restore(&registry, &mut world, ()), foreign);

    let mut checkpoint = captured(&registry, &mut world);
    assert_eq!(checkpoint.restore(&registry, &mut other, ()), foreign);
    checkpoint.capture(&registry, &mut other, ()).unwrap();
    other.clear();
    checkpoint.restore(&registry.clone(), &mut other, ()).unwrap();
    assert_eq!(other.get(unit), Ok(&Health(2)));

    registry.component::<u8>("byte").unwrap();
    assert_eq!(checkpoint.restore(&registry, &mut other, ()), foreign);
}

#[test]
fn a_capture_that_panicked_cannot_be_restored() {
    struct Brittle(String);

    impl Clone for Brittle {
        fn clone(&self) -> Self {
            assert_ne!(self.0, "snap");
            Self(self.0.clone())
        }
    }

    let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
    registry.component::<Brittle>("brittle").unwrap();
    world.spawn((Brittle("whole".into()),));
    let mut checkpoint = captured(&registry, &mut world);
    world.spawn((Brittle("snap".into()),));
    assert!(
        catch_unwind(AssertUnwindSafe(|| checkpoint.capture(&registry, &mut world, ()))).is_err()
    );
    assert_eq!(checkpoint.restore(&registry, &mut world, ()), Err(SnapshotError::Foreign));
}

#[test]
fn a_ring_keeps_the_latest_frames_however_they_are_numbered() {
    let (registry, mut world, mut ring) =
        (registry().unwrap(), World::new(), CheckpointRing::new(3));
    for frame in [0, 3, 6, 9, 9] {
        ring.capture(frame, &registry, &mut world, ()).unwrap();
    }
    assert_eq!(format!("{ring:?}"), "CheckpointRing [3, 6, 9]");
    assert_eq!(
        ring.restore(0, &registry, &mut world, ()),
        Err(SnapshotError::NoFrame { frame: 0 })
    );
    ring.restore(6, &registry, &mut world, ()).unwrap();
    assert_eq!(format!("{ring:?}"), "CheckpointRing [3, 6]");
    ring.clear();
    assert!(!ring.contains(3));
}
