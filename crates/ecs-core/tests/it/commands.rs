use std::sync::Arc;

use ecs_core::{EntityError, World};

use crate::support::{Health, Mana, Stunned, panic_of};

#[test]
fn commands_apply_in_recorded_order() {
    let mut world = World::new();
    let orc = world.spawn((Health(1),));
    let mut commands = world.commands();
    commands.insert(orc, (Health(2), Mana(2), Stunned));
    commands.remove::<(Mana, u8)>(orc);
    commands.run(move |world| world.get_mut::<Health>(orc).unwrap().0 *= 10);
    commands.remove_one::<Stunned>(orc);
    commands.remove_one::<Stunned>(orc);
    commands.insert_one(orc, Mana(3));
    assert_eq!(world.get(orc), Ok(&Health(1)));

    assert_eq!(world.flush().len(), 0, "removing what is absent is no fault");
    assert_eq!((world.get(orc), world.get(orc)), (Ok(&Health(20)), Ok(&Mana(3))));
    assert!(!world.has::<Stunned>(orc));
}

#[test]
fn a_spawn_gives_its_handle_at_once_and_keeps_its_slot_until_the_flush() {
    let mut world = World::new();
    let coming = world.commands().spawn((Health(1),));
    world.commands().insert_one(coming, Mana(1));
    let direct = world.spawn((Health(2),));
    assert!(!world.contains(coming) && direct.index() != coming.index());

    assert_eq!(world.flush().len(), 0);
    assert_eq!((world.get(coming), world.get(coming)), (Ok(&Health(1)), Ok(&Mana(1))));
}

#[test]
fn a_command_aimed_at_a_dead_entity_is_reported_and_affects_no_other() {
    let mut world = World::new();
    let dead = world.spawn((Health(1),));
    world.despawn(dead).unwrap();
    let heir = world.spawn((Health(2),));
    let mut commands = world.commands();
    commands.despawn(dead);
    commands.insert(dead, (Health(3),));
    commands.insert_one(heir, Mana(1));
    commands.insert_one(dead, Health(3));
    commands.remove::<(Health,)>(dead);
    commands.remove_one::<Health>(dead);

    let is_about_it =
        |error: &_| matches!(error, EntityError::Dead { entity, .. } if *entity == dead);
    assert_eq!(world.flush().filter(is_about_it).count(), 5);
    assert_eq!((world.get(heir), world.get(heir)), (Ok(&Health(2)), Ok(&Mana(1))));
    assert_eq!(world.flush().len(), 0);
}

#[test]
fn what_a_command_records_applies_last_in_the_same_flush() {
    let mut world = World::new();
    world.insert_resource(Vec::<u32>::new());
    let log = |n: u32| move |world: &mut World| world.resource_mut::<Vec<u32>>().unwrap().push(n);
    // Enough to move the buffer while a command from it is running.
    world.commands().run(move |world| (1..1000).for_each(|n| world.commands().run(log(n))));
    world.commands().run(log(0));
    world.flush();
    assert_eq!(world.resource(), Ok(&(0..1000).collect::<Vec<u32>>()));
}

#[test]
fn a_command_may_flush_or_replace_the_world() {
    let mut world = World::new();
    world.commands().run(|world| {
        world.flush();
        assert_eq!(world.len(), 1);
    });
    world.commands().spawn((Health(1),));
    world.flush();
    assert_eq!(world.len(), 1);

    world.commands().run(|world| *world = World::new());
    world.commands().spawn((Health(2),));
    world.flush();
    assert!(world.is_empty(), "the later commands went with the old world");
}

#[test]
fn a_command_may_hold_a_value_of_any_alignment() {
    #[derive(Debug, PartialEq)]
    #[repr(align(128))]
    struct Wide(u8);
    let mut world = World::new();
    let first = world.commands().spawn((1u8,));
    world.commands().insert_one(first, Wide(2));
    world.flush();
    assert_eq!((world.get(first), world.get(first)), (Ok(&1u8), Ok(&Wide(2))));
}

#[test]
fn the_commands_after_a_panicking_one_wait_for_the_next_flush() {
    let mut world = World::new();
    let before = world.commands().spawn((Health(1),));
    world.commands().run(|_| panic!("a bad command"));
    let after = world.commands().spawn((Health(2),));

    assert_eq!(panic_of(|| world.flush().len()), "a bad command");
    assert!(world.entities().eq([before]));
    world.flush();
    assert!(world.entities().eq([before, after]));
}

#[test]
fn commands_that_never_apply_drop_what_they_hold() {
    let (mut world, value) = (World::new(), Arc::new(()));
    world.commands().insert_one(ecs_core::Entity::DANGLING, value.clone());
    assert_eq!(world.flush().len(), 1);
    world.commands().spawn((value.clone(),));
    assert_eq!(Arc::strong_count(&value), 2);
    drop(world);
    assert_eq!(Arc::strong_count(&value), 1);
}
