//! Values of every shape, their guards, and resources.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ecs_core::{ComponentMask, EntityError, World};

use crate::support::{Health, Mana, Stunned, panic_of};

#[test]
fn any_send_sync_type_is_a_component() {
    type Spell = Box<dyn Fn(u8) -> u8 + Send + Sync>;
    let mut world = World::new();
    let double: Spell = Box::new(|n| n * 2);
    let entity = world.spawn((7u8, "text", HashMap::from([(1, 2)]), double, (), (1u8, 2u8)));

    assert_eq!(world.get::<Spell>(entity).unwrap()(4), 8);
    assert_eq!(world.get::<HashMap<i32, i32>>(entity).unwrap()[&1], 2);
    assert_eq!(world.remove(entity), Ok(("text", (1u8, 2u8), (), 7u8)));
}

#[test]
fn a_world_can_be_sent_and_read_from_several_threads() {
    let mut world = World::new();
    let orc = world.spawn((Health(1),));
    let (id, before) = (world.component_id::<Health>(), world.advance_tick());
    let writer = std::thread::spawn(move || {
        world.get_mut::<Health>(orc).unwrap().0 = 2;
        world
    });
    let world = writer.join().unwrap();
    std::thread::scope(|scope| {
        let read = || (world.get(orc), world.changed_since(orc, id, before));
        for reader in [scope.spawn(read), scope.spawn(read)] {
            assert_eq!(reader.join().unwrap(), (Ok(&Health(2)), true));
        }
    });
}

#[test]
fn adding_and_removing_never_moves_the_other_components() {
    let mut world = World::new();
    let orc = world.spawn((Health(1),));
    let place = std::ptr::from_ref(world.get::<Health>(orc).unwrap());
    world.insert(orc, (Mana(1), Stunned)).unwrap();
    world.remove_one::<Mana>(orc).unwrap();
    assert!(std::ptr::eq(place, world.get::<Health>(orc).unwrap()));
}

#[test]
fn zero_sized_values_are_kept_and_dropped_like_any_other() {
    static DROPS: AtomicUsize = AtomicUsize::new(0);
    #[repr(align(256))]
    struct Nothing;
    impl Drop for Nothing {
        fn drop(&mut self) {
            DROPS.fetch_add(1, Relaxed);
        }
    }
    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..2000).map(|_| (Nothing,))).collect();
    assert!(
        all.iter().all(|&at| std::ptr::from_ref(world.get::<Nothing>(at).unwrap()).is_aligned())
    );

    world.insert_one(all[0], Nothing).unwrap();
    world.remove_one::<Nothing>(all[1]).unwrap();
    world.despawn(all[2]).unwrap();
    assert_eq!(DROPS.load(Relaxed), 3);
    drop(world);
    assert_eq!(DROPS.load(Relaxed), 2001);
}

#[test]
fn values_aligned_to_128_stay_aligned_as_their_page_fills() {
    #[repr(align(128))]
    struct Wide(u32);
    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..1100).map(|_| ())).collect();
    for (count, &entity) in all.iter().rev().enumerate() {
        world.insert_one(entity, Wide(entity.index())).unwrap();
        for &holder in all.iter().rev().take(count + 1).step_by(13) {
            let wide = world.get::<Wide>(holder).unwrap();
            assert_eq!((std::ptr::from_ref(wide).addr() % 128, wide.0), (0, holder.index()));
        }
    }
}

#[test]
fn a_rare_large_component_does_not_pay_for_whole_pages() {
    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..10_000).map(|_| ())).collect();
    let used = allocation_counter::measure(|| {
        for &entity in all.iter().step_by(500) {
            world.insert_one(entity, [0u8; 4096]).unwrap();
        }
    });
    assert!(used.bytes_current < 2 * 20 * 4096, "{used:?}");
}

#[test]
fn a_type_twice_in_a_bundle_is_refused_by_name_before_anything_changes() {
    let mut world = World::new();
    let orc = world.spawn((Health(1),));
    let twice = || (Health(2), Mana(2), Health(3));
    let messages = [
        panic_of(|| world.spawn(twice())),
        panic_of(|| world.spawn_batch([twice()]).count()),
        panic_of(|| world.insert(orc, twice())),
        panic_of(|| world.remove::<(Health, Health)>(orc)),
        panic_of(|| world.commands().spawn(twice())),
        panic_of(|| world.commands().insert(orc, twice())),
    ];
    for message in messages {
        assert!(message.ends_with("has `it::support::Health` twice"), "{message}");
    }
    assert_eq!(world.flush().len(), 0);
    assert_eq!((world.len(), world.get(orc), world.has::<Mana>(orc)), (1, Ok(&Health(1)), false));
    assert_eq!(world.spawn((Health(4),)).index(), 1);
}

#[test]
fn several_entities_can_be_written_at_once_but_not_one_twice() {
    let mut world = World::new();
    let (orc, elf) = (world.spawn((Health(1),)), world.spawn((Health(2),)));
    let [mut a, mut b] = world.get_many_mut::<Health, 2>([orc, elf]).unwrap();
    std::mem::swap(&mut *a, &mut *b);
    assert_eq!((world.get(orc), world.get(elf)), (Ok(&Health(2)), Ok(&Health(1))));

    let twice = world.get_many_mut::<Health, 3>([orc, elf, orc]).err();
    assert_eq!(twice, Some(EntityError::Repeated { entity: orc }));
}

#[test]
fn a_write_guard_marks_only_when_written_through() {
    let mut world = World::new();
    let orc = world.spawn((Health(1),));
    let id = world.component_id::<Health>();
    let mut marks = |touch: fn(ecs_core::Mut<Health>)| {
        let before = world.advance_tick();
        touch(world.get_mut(orc).unwrap());
        world.changed_since(orc, id, before)
    };
    assert!(!marks(|health| assert_eq!(health.0, 1)));
    assert!(!marks(|mut health| assert!(!health.set_if_different(Health(1)))));
    assert!(!marks(|mut health| health.unmarked().0 = 2));
    assert!(marks(|mut health| assert!(health.set_if_different(Health(3)))));
    assert!(marks(|mut health| health.0 = 3));
    assert!(marks(|mut health| health.mark_changed()));
    assert!(marks(|health| assert_eq!(health.into_inner().0, 3)));
}

#[test]
fn a_guard_that_is_never_dropped_still_marks() {
    let mut world = World::new();
    let orc = world.spawn((Health(1),));
    let (id, before) = (world.component_id::<Health>(), world.advance_tick());
    std::mem::ManuallyDrop::new(world.get_mut::<Health>(orc).unwrap()).0 = 2;
    assert!(world.changed_since(orc, id, before));
}

#[test]
fn overwriting_counts_as_changing_and_putting_back_as_adding() {
    let mut world = World::new();
    let orc = world.spawn((Health(1),));
    let (id, before) = (world.component_id::<Health>(), world.advance_tick());
    let seen =
        |world: &World| (world.changed_since(orc, id, before), world.added_since(orc, id, before));
    assert_eq!(seen(&world), (false, false));
    world.insert_one(orc, Health(2)).unwrap();
    assert_eq!(seen(&world), (true, false));
    let health = world.remove_one::<Health>(orc).unwrap();
    assert_eq!(seen(&world), (false, false));
    world.insert_one(orc, health).unwrap();
    assert_eq!(seen(&world), (true, true));
}

#[test]
fn masks_with_the_same_members_are_equal_whatever_their_history() {
    let mut world = World::new();
    let orc = world.spawn((Health(1), Mana(1)));
    let (health, mana) = (world.component_id::<Health>(), world.component_id::<Mana>());
    assert_eq!(world.mask(orc), Ok(ComponentMask::from_iter([mana, health])));
    world.remove_by_id(orc, mana).unwrap();

    let mask = world.mask(orc).unwrap();
    assert!(mask.iter().eq([health]) && mask.contains(health) && !mask.contains(mana));
    assert!(
        ComponentMask::new().is_subset(&mask) && mask.is_disjoint(&[mana].into_iter().collect())
    );
}

#[test]
fn a_world_has_one_resource_per_type_apart_from_its_components() {
    let mut world = World::new();
    world.spawn((Mana(9),));
    assert_eq!(world.resource::<Mana>().unwrap_err().name(), "it::support::Mana");
    assert_eq!(world.insert_resource(Mana(1)), None);
    world.resource_mut::<Mana>().unwrap().0 += 1;
    assert_eq!(world.insert_resource(Mana(5)), Some(Mana(2)));
    assert_eq!(world.remove_resource(), Ok(Mana(5)));
    assert!(world.remove_resource::<Mana>().is_err());
}
