//! A panic in the user's code drops nothing twice, and leaves the world usable.

use std::sync::{Arc, Mutex};

use ecs_core::{Entity, World};

use crate::support::{Health, panic_of};

type Log = Arc<Mutex<Vec<u32>>>;

/// Logs its number when dropped, and then panics if it is armed.
struct Bomb<const KIND: u8 = 0> {
    number: u32,
    armed: bool,
    log: Log,
}

impl<const KIND: u8> Drop for Bomb<KIND> {
    fn drop(&mut self) {
        self.log.lock().unwrap().push(self.number);
        assert!(!self.armed, "boom");
    }
}

#[derive(Default)]
struct Factory {
    made: u32,
    log: Log,
}

impl Factory {
    fn make<const KIND: u8>(&mut self) -> Bomb<KIND> {
        self.made += 1;
        Bomb { number: self.made, armed: false, log: self.log.clone() }
    }

    #[track_caller]
    fn assert_each_dropped_once(&self) {
        let mut dropped = self.log.lock().unwrap().clone();
        dropped.sort_unstable();
        assert_eq!(dropped, (1..=self.made).collect::<Vec<_>>());
    }
}

/// Sets off the bomb of one entity through `act`, in a packed page and in a direct one.
fn check(act: fn(&mut World, Entity, &mut Factory), then: fn(&World, Entity)) {
    for len in [5, 1000] {
        let (mut world, mut factory) = (World::new(), Factory::default());
        let bundles = (0..len).map(|n| (Health(n), factory.make::<0>(), factory.make::<1>()));
        let all: Vec<_> = world.spawn_batch(bundles).collect();
        world.get_mut::<Bomb>(all[2]).unwrap().armed = true;

        assert_eq!(panic_of(|| act(&mut world, all[2], &mut factory)), "boom");
        then(&world, all[2]);
        assert_eq!(world.entities().count(), world.len());
        for (&entity, n) in all.iter().zip(0..).skip(3) {
            assert_eq!(world.get(entity), Ok(&Health(n)));
            assert_eq!(world.get::<Bomb>(entity).unwrap().number, 2 * n + 1);
        }
        world.insert_one(all[2], factory.make::<0>()).unwrap();
        world.spawn((factory.make::<0>(),));
        world.despawn(all[2]).unwrap();
        drop(world);
        factory.assert_each_dropped_once();
    }
}

fn is_replaced<const KIND: u8>(world: &World, entity: Entity) {
    assert!(world.get::<Bomb<KIND>>(entity).unwrap().number > 2 * world.len() as u32);
}

fn is_gone(world: &World, entity: Entity) {
    assert!(world.contains(entity) && !world.has::<Bomb>(entity));
}

#[test]
fn a_panic_in_drop_during_an_overwrite_finds_the_new_value_in_place() {
    check(
        |world, at, factory| world.insert_one(at, factory.make::<0>()).unwrap(),
        is_replaced::<0>,
    );
}

#[test]
fn a_panic_in_drop_during_a_bundle_overwrite_finds_every_new_value_in_place() {
    check(
        |world, at, factory| world.insert(at, (factory.make::<0>(), factory.make::<1>())).unwrap(),
        is_replaced::<1>,
    );
}

#[test]
fn a_panic_in_drop_during_a_removal_finds_the_value_gone() {
    check(|world, at, _| drop(world.remove_one::<Bomb>(at)), is_gone);
    check(|world, at, _| drop(world.remove::<(Bomb, Bomb<1>)>(at)), is_gone);
    check(
        |world, at, _| {
            let id = world.component_id::<Bomb>();
            world.remove_by_id(at, id).unwrap();
        },
        is_gone,
    );
    check(
        |world, at, _| {
            world.commands().remove::<(Bomb, Bomb<1>)>(at);
            world.flush();
        },
        is_gone,
    );
}

#[test]
fn a_panic_in_drop_during_a_despawn_leaves_the_entity_alive() {
    check(|world, at, _| world.despawn(at).unwrap(), is_gone);
}

#[test]
fn a_panic_in_drop_during_a_clear_leaves_the_later_entities_whole() {
    check(|world, _, _| world.clear(), is_gone);
}

#[test]
fn a_panic_in_drop_as_the_world_goes_still_drops_the_rest() {
    for len in [5, 1000] {
        let (mut world, mut factory) = (World::new(), Factory::default());
        let bundles = (0..len).map(|_| (factory.make::<0>(), factory.make::<1>()));
        let third = world.spawn_batch(bundles).nth(2).unwrap();
        world.get_mut::<Bomb>(third).unwrap().armed = true;
        assert_eq!(panic_of(|| drop(world)), "boom");
        factory.assert_each_dropped_once();
    }
}

#[test]
fn a_panic_in_drop_of_an_unapplied_command_still_drops_the_rest() {
    let (mut world, mut factory) = (World::new(), Factory::default());
    for at in 0..5 {
        let mut bomb = factory.make::<0>();
        bomb.armed = at == 2;
        world.commands().spawn((bomb,));
    }
    assert_eq!(panic_of(|| drop(world)), "boom");
    factory.assert_each_dropped_once();
}

#[test]
fn a_panic_in_a_batchs_iterator_keeps_the_entities_before_it() {
    for (len, bad) in [(10, 0), (10, 5), (1000, 64), (1000, 100)] {
        let (mut world, mut factory) = (World::new(), Factory::default());
        let bundles = (0..len).map(|n| {
            assert!(n != bad, "boom");
            (Health(n), factory.make::<0>())
        });
        assert_eq!(panic_of(|| world.spawn_batch(bundles).count()), "boom");
        assert!(world.entities().map(|entity| world.get::<Health>(entity).unwrap().0).eq(0..bad));
        assert_eq!(world.spawn((Health(0), factory.make::<0>())).index(), bad);
        drop(world);
        factory.assert_each_dropped_once();
    }
}
