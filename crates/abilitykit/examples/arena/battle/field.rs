//! The state that belongs to no fighter.

use serde::{Deserialize, Serialize};

use super::components::Position;

/// The square on which the battle is fought. It follows from the number of fighters, so saves
/// leave it out.
pub(super) struct Field {
    /// In metres.
    pub(super) side: f32,
}

impl Field {
    /// A field that is as crowded for any number of fighters.
    pub(super) fn for_fighters(fighters: usize) -> Self {
        const SQUARE_METRES_EACH: f32 = 16.0;
        Self { side: (fighters as f32 * SQUARE_METRES_EACH).sqrt() }
    }

    pub(super) fn centre(&self) -> Position {
        Position { x: self.side / 2.0, y: self.side / 2.0 }
    }
}

/// How many frames have been fought.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Frames(pub(super) u32);

/// The chance that is not the rules': places, classes and gear. No parallel loop rolls it, so
/// threads cannot change the order.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Dice(pub(super) u64);

impl Dice {
    /// A number from 0 up to `limit`.
    pub(super) fn below(&mut self, limit: f32) -> f32 {
        self.roll(fastrand::Rng::f32) * limit
    }

    /// One of `choices`, if there are any.
    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        // A roll of `usize` would differ between 32-bit and 64-bit platforms.
        let index = self.roll(|rng| rng.u32(..choices.len().max(1) as u32));
        choices.get(index as usize).copied()
    }

    fn roll<T>(&mut self, roll: impl FnOnce(&mut fastrand::Rng) -> T) -> T {
        let mut rng = fastrand::Rng::with_seed(self.0);
        let outcome = roll(&mut rng);
        self.0 = rng.get_seed();
        outcome
    }
}
