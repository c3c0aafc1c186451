//! The resource that holds the effects engine.

use std::mem;
use std::ops::Deref;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use gameplay_effects::{Effects, Rules};

/// How many events one system can cause. This bounds the memory of a step with millions of ticks.
const MAX_WAITING: usize = 1 << 22;

/// The clock, and every effect and cooldown in the world. It reads like [`Effects`].
///
/// It exists from the moment that rules have loaded, so `resource_exists::<Engine>` tells a loading
/// screen when to end. Write to it through [`Gameplay`](crate::Gameplay).
#[derive(Resource, Debug)]
#[component(on_add = crate::commands::run_waiting)]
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
    pub(crate) fn add(&mut self, entity: Entity) -> u64 {
        self.numbers.insert(entity, self.next);
        self.next += 1;
        self.next - 1
    }

    /// Numbers these actors anew, after all others and in the order of their old numbers.
    pub(crate) fn add_all(&mut self, actors: impl Iterator<Item = (Entity, u64)>) {
        let mut actors: Vec<_> = actors.collect();
        actors.sort_unstable_by_key(|&(_, number)| number);
        actors.into_iter().for_each(|(entity, _)| _ = self.add(entity));
    }

    /// Takes on the numbers of a save. The other actors come after those.
    pub(crate) fn restore(&mut self, saved: impl Iterator<Item = (Entity, u64)>, next: u64) {
        let mut others = mem::replace(self, Self { numbers: saved.collect(), next }).numbers;
        others.retain(|entity, _| !self.numbers.contains_key(entity));
        self.add_all(others.into_iter());
    }

    /// An entity that is no actor comes last.
    pub(crate) fn of(&self, entity: Entity) -> u64 {
        self.numbers.get(&entity).copied().unwrap_or(u64::MAX)
    }
}

impl Engine {
    /// An engine at time 0, as the plugin makes it. For a new match, despawn every actor and then
    /// insert one, so that nothing is left of the last: peers then agree, whatever each played before.
    pub fn new(rules: &Rules, seed: u64) -> Self {
        let mut effects = Effects::new(rules);
        effects.set_seed(seed);
        effects.set_event_limit(MAX_WAITING);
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
