use std::time::Duration;

use ecs_core::{Checkpoint, Commands, Entity, Hierarchy, Parent, SnapshotRegistry, World};
use ecs_derive::Param;
use ecs_query::{Local, Prepared, Query, Removed, Res, ResMut, WorldQueries};
use ecs_schedule::{Dt, EventReader, Phase, Scheduler, WorldEvents};

use crate::{Health, Stunned};

#[derive(Param)]
struct Bodies<'w> {
    health: Query<'w, &'static mut Health>,
    tree: &'w Hierarchy,
    commands: Commands<'w>,
}

impl Bodies<'_> {
    /// A hit on a limb hurts the body.
    fn hit(&mut self, limb: Entity, damage: u32) {
        let body = self.tree.ancestors(limb).last().unwrap_or(limb);
        self.health.get_mut(body).unwrap().0 -= damage;
        self.commands.insert_one(body, Stunned);
    }
}

#[derive(Param)]
struct Combat<'w, Hit> {
    bodies: Bodies<'w>,
    hits: EventReader<'w, Hit>,
    count: Local<'w, u32>,
    clock: Clock,
}

#[derive(Param)]
struct Clock(Dt);

#[test]
fn nested_and_generic_parameters_run_in_a_system() {
    fn fight(mut combat: Combat<Entity>) {
        for &limb in combat.hits.read() {
            *combat.count += 1;
            combat.bodies.hit(limb, *combat.count * combat.clock.0.seconds() as u32);
        }
    }
    let (mut world, mut scheduler) = (World::new(), Scheduler::new());
    let body = world.spawn((Health(100),));
    let arm = world.spawn((Parent::new(body),));
    scheduler.add(Phase::Update, fight).unwrap();
    for _ in 0..2 {
        world.send_event(arm);
        scheduler.update(&mut world, Duration::from_secs(10)).unwrap();
    }
    assert!(world.get(body) == Ok(&Health(70)) && world.has::<Stunned>(body));

    world.params::<Bodies>().unwrap().hit(arm, 5);
    assert_eq!(world.get(body), Ok(&Health(65)));
    assert!(scheduler.add(Phase::Update, |_: Bodies, _: Query<&Health>| {}).is_err());
}

#[test]
fn a_derived_parameter_is_rolled_back_as_its_fields_are() {
    #[derive(Param)]
    struct Woken<'w>(Removed<'w, u8>, Option<Res<'w, u8>>, ResMut<'w, u32>);

    let (mut world, mut registry) = (World::new(), SnapshotRegistry::new());
    registry.resource::<u32>("total").unwrap();
    let mut woken = Prepared::<Woken>::new(&mut world).unwrap();
    assert!(woken.params(&mut world).is_err());
    world.insert_resource(0u32);
    let entity = world.spawn((1u8,));
    world.despawn(entity).unwrap();

    let mut checkpoint = Checkpoint::new();
    checkpoint.capture(&registry, &mut world, &mut woken).unwrap();
    for _ in 0..2 {
        let Woken(mut removed, absent, mut total) = woken.params(&mut world).unwrap();
        *total += removed.read().len() as u32;
        assert!(*total == 1 && absent.is_none());
        checkpoint.restore(&registry, &mut world, &mut woken).unwrap();
    }
}
