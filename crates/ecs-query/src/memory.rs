//! A reader's place in a world's history, so that it can be rolled back with the world.

use alloc::vec::Vec;

use ecs_core::__private::Since;
use ecs_core::Entity;

/// How far a reader has read, and the lists of entities that it holds.
#[derive(Debug, Default)]
pub struct Memory {
    /// How far it has read.
    pub since: Since,
    entities: Vec<Entity>,
    /// Where each list ends in `entities`.
    ends: Vec<usize>,
}

impl Memory {
    /// Drops the lists, keeping their room.
    pub fn clear(&mut self, since: Since) {
        self.since = since;
        self.entities.clear();
        self.ends.clear();
    }

    /// Appends a list.
    pub fn push(&mut self, list: &[Entity]) {
        self.entities.extend_from_slice(list);
        self.ends.push(self.entities.len());
    }

    /// The lists, in order.
    pub fn lists(&self) -> impl Iterator<Item = &[Entity]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.entities[start..end])
    }
}

/// A reader that has a [`Memory`]. It must have caught up with its world before either call.
pub trait Remember {
    /// Overwrites `memory` with its own.
    fn remember(&mut self, memory: &mut Memory);

    /// Overwrites its own with `memory`.
    fn recall(&mut self, memory: &Memory);
}
