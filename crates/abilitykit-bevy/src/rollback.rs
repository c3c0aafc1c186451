//! Keeps the engine right, and its hash the same, when actors' entities change.

use std::hash::{Hash, Hasher};

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;

use crate::{Engine, Gameplay};

/// A system that tells the [`Engine`] which entities its actors are on now. Run it once a rollback
/// has restored both.
///
/// It needs no map of entities, since each [`Actor`](crate::Actor) remembers where it was.
pub fn remap_actors(mut gameplay: Gameplay) {
    let mut moves = EntityHashMap::new();
    for (entity, mut actor) in gameplay.actors.0.iter_mut() {
        if actor.entity != entity {
            moves.insert(actor.entity, entity);
            actor.entity = entity;
        }
    }
    if !moves.is_empty() {
        MapEntities::map_entities(&mut **gameplay.engine, &mut moves);
    }
}

impl MapEntities for Engine {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.effects.map_ids(|old| mapper.get_mapped(old));
        let numbers = self.order.numbers.iter();
        self.order.numbers = numbers.map(|(&old, &own)| (mapper.get_mapped(old), own)).collect();
    }
}

/// Covers the clock, effects, casts, cooldowns and rolls, and no entity's id. Peers that run the
/// same release agree on it, on any platform. Actors have hashes of their own.
impl Hash for Engine {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // The copy calls each actor by its place in the order of spawning.
        let mut copy = self.effects.clone();
        let number = |entity| Entity::from_raw_u32(self.order.of(entity) as u32);
        copy.map_ids(|entity| number(entity).unwrap_or(Entity::PLACEHOLDER));
        state.write_u64(copy.digest());
    }
}
