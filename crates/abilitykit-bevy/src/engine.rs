//! The resource that holds the effects engine.

use std::mem;
use std::ops::Deref;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use gameplay_effects::{Effects, Rules};

/// The clock, and every effect and cooldown in the world. It reads like [`Effects`].
///
/// It exists from the moment that rules have loaded, so `resource_exists::<Engine>` tells a loading
/// screen when to end. Write to it through [`Gameplay`](crate::Gameplay).
#[derive(Resource, Debug)]
pub struct Engine {
    pub(crate) effects: Effects<Entity>,
    pub(crate) order: SpawnOrder,
}

/// Numbers the actors in the order in which they were made.
///
/// Entity ids differ between peers, and after a rollback or a load. These numbers do not, so they
/// stand for actors in hashes, and break ties.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpawnOrder {
    pub(crate) numbers: EntityHashMap<u64>,
    pub(crate) next: u64,
}

impl SpawnOrder {
    pub(crate) fn add(&mut self, entity: Entity) {
        self.numbers.insert(entity, self.next);
        self.next += 1;
    }

    /// Takes on the numbers of a save. The other actors come after those, in the order they had.
    pub(crate) fn restore(&mut self, saved: impl Iterator<Item = (Entity, u64)>, next: u64) {
        let before = mem::replace(self, Self { numbers: saved.collect(), next });
        let mut others: Vec<_> = before.numbers.into_iter().collect();
        others.retain(|(entity, _)| !self.numbers.contains_key(entity));
        others.sort_unstable_by_key(|&(_, number)| number);
        others.into_iter().for_each(|(entity, _)| self.add(entity));
    }

    /// An entity that is no actor comes last.
    pub(crate) fn of(&self, entity: Entity) -> u64 {
        self.numbers.get(&entity).copied().unwrap_or(u64::MAX)
    }
}

impl Engine {
    pub(crate) fn new(rules: &Rules) -> Self {
        let mut effects = Effects::new(rules);
        // Events are delivered after each system, and a busy one must lose none.
        effects.set_event_limit(usize::MAX);
        Self { effects, order: SpawnOrder::default() }
    }
}

impl Deref for Engine {
    type Target = Effects<Entity>;

    #[inline]
    fn deref(&self) -> &Effects<Entity> {
        &self.effects
    }
}

impl Clone for Engine {
    fn clone(&self) -> Self {
        Self { effects: self.effects.clone(), order: self.order.clone() }
    }

    fn clone_from(&mut self, Self { effects, order }: &Self) {
        self.effects.clone_from(effects);
        self.order.clone_from(order);
    }
}
