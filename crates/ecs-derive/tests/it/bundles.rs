use ecs_core::{Join, Name, Parent, Prefab, World};
use ecs_derive::Bundle;

use crate::{Health, Speed, Stunned};

#[derive(Bundle, Clone, Debug, PartialEq)]
struct Body(Health, Speed);

#[derive(Bundle, Clone, Debug, PartialEq)]
struct Orc {
    body: Body,
    labels: (Name, char),
    #[ecs(component)]
    place: (i32, i32),
    nothing: Nothing,
}

#[derive(Bundle, Clone, Debug, PartialEq)]
struct Nothing;

fn orc(n: u32) -> Orc {
    let labels = (Name::new("orc"), 'o');
    Orc { body: Body(Health(n), Speed(n + 1)), labels, place: (3, 4), nothing: Nothing }
}

#[test]
fn a_nested_bundle_adds_its_components_and_not_itself() {
    let mut world = World::new();
    let entity = world.spawn(orc(7));
    assert_eq!(world.mask(entity).unwrap().iter().count(), 5);
    let all = (Health(7), Speed(8), Name::new("orc"), 'o', (3, 4));
    assert_eq!(world.remove(entity), Ok(all));
}

#[test]
fn a_derived_bundle_works_in_every_call() {
    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..2000).map(orc)).collect();
    for (n, &entity) in (0..).zip(&all) {
        assert_eq!(world.remove(entity), Ok(orc(n)));
    }
    world.insert(all[0], Join(orc(1), (Stunned,))).unwrap();
    world.commands().remove::<Body>(all[0]);
    let deferred = world.commands().spawn(orc(2));
    assert_eq!(world.flush().len(), 0);
    assert!(!world.has::<Speed>(all[0]) && world.has::<Stunned>(all[0]));
    assert_eq!(world.remove(deferred), Ok(orc(2)));

    let stamped = world.spawn_from(Prefab::new().add_bundle(orc(3))).unwrap();
    assert_eq!(world.remove(stamped), Ok(orc(3)));
}

#[test]
fn a_generic_field_is_a_component_unless_it_is_marked() {
    #[derive(Bundle)]
    struct Child<T, B, const N: usize> {
        value: T,
        bytes: [u8; N],
        #[ecs(bundle)]
        rest: B,
        parent: Parent,
    }
    let mut world = World::new();
    let root = world.spawn(());
    let child = Child { value: (1u8,), bytes: [2; 3], rest: orc(1), parent: Parent::new(root) };
    let child = world.spawn(child);
    assert!(world.has::<(u8,)>(child) && world.has::<[u8; 3]>(child) && world.has::<Health>(child));
    assert_eq!(world.hierarchy().parent(child), Some(root));
}

#[test]
fn a_bundle_can_be_longer_than_any_tuple() {
    #[derive(Bundle)]
    struct Four<const N: usize>([u8; N], [u16; N], [u32; N], [u64; N]);
    impl<const N: usize> Four<N> {
        const ZERO: Self = Self([0; N], [0; N], [0; N], [0; N]);
    }
    #[derive(Bundle)]
    struct Twenty(Four<1>, Four<2>, Four<3>, Four<4>, Four<5>);

    let mut world = World::new();
    let entity = world.spawn(Twenty(Four::ZERO, Four::ZERO, Four::ZERO, Four::ZERO, Four::ZERO));
    assert_eq!(world.mask(entity).unwrap().iter().count(), 20);
}

#[test]
#[should_panic(expected = "Twice` has `it::Health` twice")]
fn a_type_that_a_nested_bundle_repeats_is_refused() {
    #[derive(Bundle)]
    struct Twice(Health, Orc);
    World::new().spawn(Twice(Health(1), orc(2)));
}
