//! Fighters pick an enemy and close in on it.
//!
//! In the parallel loops, each fighter writes only to itself and reads what nobody writes. That is
//! all it takes for the number of threads to change nothing.

use abilitykit::GameplayReader;
use abilitykit::effects::NearQuery;
use abilitykit::near::Grid;
use abilitykit::prelude::*;

use super::components::{Body, Casting, Position, Stunned, Target, Velocity};
use super::field::{Field, Frames};

/// The filter for fighters who can act.
pub(super) type Free = (Without<Casting>, Without<Stunned>);

/// The frames between a fighter's looks for a nearer enemy.
const LOOK_EVERY: u32 = 30;
/// How far it sees, in metres.
const SIGHT: f64 = 12.0;

pub(super) fn pick_targets(
    mut fighters: Query<(Entity, &mut Target), Free>,
    living: Query<Entity>,
    gameplay: GameplayReader,
    frames: Res<Frames>,
) -> SystemResult {
    let grid = gameplay.near_answer::<Grid>().ok_or("the battle has no grid")?;
    fighters.par_for_each(|(fighter, mut target)| {
        let its_turn = fighter.index() % LOOK_EVERY == frames.0 % LOOK_EVERY;
        if its_turn || !target.enemy.is_some_and(|enemy| living.contains(enemy)) {
            target.enemy = grid.nearest(NearQuery::new("enemies", fighter, fighter, SIGHT));
        }
    });
    Ok(())
}

/// Heads for the target, or with none in sight for the centre, and stops within reach.
pub(super) fn steer(
    mut fighters: Query<(&Position, &Body, &mut Target, &mut Velocity), Free>,
    positions: Query<&Position>,
    field: Res<Field>,
) {
    fighters.par_for_each(|(at, body, mut target, mut velocity)| {
        let enemy = target.enemy.and_then(|enemy| positions.get(enemy).ok());
        let goal = enemy.copied().unwrap_or(field.centre());
        let distance = at.distance_squared(goal).sqrt();
        let arrived = distance <= body.reach.max(0.0);
        let pace = if arrived { 0.0 } else { body.speed / distance };
        *velocity = Velocity { x: (goal.x - at.x) * pace, y: (goal.y - at.y) * pace };
        target.in_reach = arrived && enemy.is_some();
    });
}

pub(super) fn walk(mut fighters: Query<(&mut Position, &Velocity), Free>, dt: Dt) {
    let dt = dt.seconds();
    fighters.for_each(|(mut at, velocity)| {
        *at = Position { x: at.x + velocity.x * dt, y: at.y + velocity.y * dt };
    });
}
