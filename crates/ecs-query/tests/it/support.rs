use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs_core::{Entity, World};
use ecs_query::{Prepared, Query, QueryFilter};

#[derive(Debug, PartialEq)]
pub(crate) struct Health(pub(crate) u32);

#[derive(Debug, PartialEq)]
pub(crate) struct Mana(pub(crate) u32);

#[derive(Debug, PartialEq)]
pub(crate) struct Stunned;

pub(crate) const NOBODY: [Entity; 0] = [];

/// A world of `len` entities, whose health is their position in the list.
pub(crate) fn crowd(len: u32) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let all = world.spawn_batch((0..len).map(|n| (Health(n),))).collect();
    (world, all)
}

/// A reader that lists who passes `F` at each call, and has already had its first run.
pub(crate) fn watch<F: QueryFilter + 'static>(
    world: &mut World,
) -> impl FnMut(&mut World) -> Vec<Entity> + use<F> {
    let mut reader = Prepared::<Query<Entity, F>>::new(world).unwrap();
    reader.params(world).unwrap();
    move |world| reader.params(world).unwrap().into_iter().collect()
}

/// The message with which `f` panics.
#[track_caller]
pub(crate) fn panic_of<R>(f: impl FnOnce() -> R) -> String {
    let payload = catch_unwind(AssertUnwindSafe(f)).err().expect("it should have panicked");
    let literal = payload.downcast_ref::<&str>().map(ToString::to_string);
    literal.or_else(|| payload.downcast_ref::<String>().cloned()).unwrap()
}
