//! Reads a component as C code would. Without its safety locks, the binding's typed `get` expects another return
//! type than the C library's, and crashes.

#![allow(unsafe_code, reason = "`ecs_get_id` returns a raw pointer")]

use flecs_ecs::prelude::*;

use crate::components::Position;

#[inline]
pub(crate) fn position(world: &World, entity: Entity) -> Position {
    let pointer = world.entity_from_id(entity).get_untyped(Position::id());
    // SAFETY: it is null or points to the entity's position, and nothing changes the world meanwhile.
    *unsafe { pointer.cast::<Position>().as_ref() }.unwrap()
}
