//! Finds a fighter's nearest enemy without looking at everyone.

use std::{iter, mem};

use abilitykit::prelude::*;

use super::components::{Position, Team};
use super::field::Field;

/// The side of a cell. A fighter sees into the cells around its own.
const CELL: f32 = 8.0;
/// The end of a list.
const NOBODY: u32 = u32::MAX;

/// A linked list of fighters for each team in each cell. It is rebuilt each frame, so saves leave
/// it out.
#[derive(Default)]
pub(super) struct Grid {
    /// Cells along each side.
    side: u32,
    /// Where each list starts in `links`.
    heads: Vec<u32>,
    links: Vec<Link>,
}

struct Link {
    fighter: Entity,
    at: Position,
    next: u32,
}

impl Grid {
    /// The nearest member of `team` in sight of `from`.
    pub(super) fn nearest(&self, team: Team, from: Position) -> Option<Entity> {
        let around = |line: u32| line.saturating_sub(1)..(line + 2).min(self.side);
        let mut nearest = (None, f32::INFINITY);
        for row in around(self.line(from.y)) {
            for column in around(self.line(from.x)) {
                for link in self.list(self.cell(team, column, row)) {
                    let distance = from.distance_squared(link.at);
                    if distance < nearest.1 {
                        nearest = (Some(link.fighter), distance);
                    }
                }
            }
        }
        nearest.0
    }

    fn list(&self, cell: usize) -> impl Iterator<Item = &Link> {
        let link = |index: u32| self.links.get(index as usize);
        iter::successors(link(self.heads[cell]), move |earlier| link(earlier.next))
    }

    fn line(&self, coordinate: f32) -> u32 {
        ((coordinate / CELL) as u32).min(self.side - 1)
    }

    fn cell(&self, team: Team, column: u32, row: u32) -> usize {
        ((team as u32 * self.side + row) * self.side + column) as usize
    }
}

pub(super) fn index(
    mut fighters: Query<(Entity, &Team, &Position)>,
    field: Res<Field>,
    grid: ResMut<Grid>,
) {
    let grid = grid.into_inner();
    grid.side = (field.side / CELL) as u32 + 1;
    grid.heads.clear();
    grid.heads.resize(Team::ALL.len() * grid.side.pow(2) as usize, NOBODY);
    grid.links.clear();
    fighters.for_each(|(fighter, &team, &at)| {
        let cell = grid.cell(team, grid.line(at.x), grid.line(at.y));
        let next = mem::replace(&mut grid.heads[cell], grid.links.len() as u32);
        grid.links.push(Link { fighter, at, next });
    });
}
