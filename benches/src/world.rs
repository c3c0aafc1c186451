//! A world of moving entities.

use abilitykit::ecs::{Entity, World, WorldQueries};

/// Where an entity is.
#[derive(Clone, Copy, Debug)]
pub struct Position(pub [f32; 3]);

/// How far it moves in a frame.
#[derive(Clone, Copy, Debug)]
pub struct Velocity(pub [f32; 3]);

/// A number to change and to sum.
#[derive(Clone, Copy, Debug)]
pub struct Health(pub u32);

/// A status that comes and goes: the damage that it does in a frame.
#[derive(Clone, Copy, Debug)]
pub struct Burning(pub u32);

impl Position {
    /// Moves it by one frame.
    #[inline]
    pub fn advance(&mut self, velocity: &Velocity) {
        self.0 = std::array::from_fn(|axis| self.0[axis] + velocity.0[axis]);
    }
}

/// The components of an ordinary entity.
pub fn fighter() -> (Position, Velocity, Health) {
    (Position([0.0; 3]), Velocity([1.0, 2.0, 3.0]), Health(100))
}

/// A world of `count` fighters, and their handles in random order.
pub fn fighters(count: usize) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let mut entities: Vec<_> = world.spawn_batch((0..count).map(|_| fighter())).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut entities);
    (world, entities)
}

/// Moves everything that has a velocity.
pub fn movement(world: &mut World) {
    world
        .query::<(&mut Position, &Velocity)>()
        .for_each(|(mut position, velocity)| position.advance(velocity));
}

/// Hurts everything that is burning.
pub fn burn(world: &mut World) {
    let mut burning = world.query::<(&mut Health, &Burning)>();
    burning.for_each(|(mut health, burning)| health.0 = health.0.wrapping_sub(burning.0));
}
