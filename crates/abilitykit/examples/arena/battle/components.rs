//! What a fighter is made of, besides the `Actor` that holds its stats.

use abilitykit::prelude::*;
use serde::{Deserialize, Serialize};

/// The side that a fighter is on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Team {
    Red,
    Blue,
}

impl Team {
    pub(crate) const ALL: [Self; 2] = [Self::Red, Self::Blue];
}

/// The effect that makes a fighter what it is.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Class(pub(crate) EffectId);

/// Metres from the field's corner.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Position {
    pub(super) x: f32,
    pub(super) y: f32,
}

impl Position {
    pub(super) fn distance_squared(self, other: Self) -> f32 {
        let (x, y) = (other.x - self.x, other.y - self.y);
        x * x + y * y
    }
}

/// Metres a second.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Velocity {
    pub(super) x: f32,
    pub(super) y: f32,
}

/// Copies of the stats that are read every frame: 8 bytes to walk over, where an actor has hundreds.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Body {
    pub(super) speed: f32,
    pub(super) reach: f32,
}

/// Whom a fighter is after.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Target {
    pub(super) enemy: Option<Entity>,
    pub(super) in_reach: bool,
}

/// It is in a cast, from the windup to the end of the recovery.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Casting {
    pub(super) ability: EffectId,
    pub(super) target: Entity,
}

/// It has the tag `state.stunned`. As a component, that can be a query's filter.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Stunned;

/// It has run out of health, and leaves the field at the end of this frame.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fallen {
    pub(super) killer: Option<Entity>,
}
