//! Answers to the question that a trigger's `Near` asks: who is in this area?
//!
//! The engine knows no space and no teams, so a world is given an [`AnswerNear`] with
//! [`Gameplay::answer_near`](crate::Gameplay::answer_near). [`Grid`] is a ready one.
//!
//! The engine asks in the middle of a system, which may be writing to the very positions that the
//! answer needs. So an answer keeps a copy, which it refreshes just before each system that has
//! [`Gameplay`](crate::Gameplay) or [`GameplayReader`](crate::GameplayReader). The copy follows from
//! the world, so checkpoints, hashes and saves leave it out.

mod answerer;
mod cells;
mod grid;

use alloc::vec::Vec;
use core::any::Any;
use core::fmt;
use core::ops::Deref;

pub(crate) use answerer::Answerer;
use ecs_core::{Entity, World};
use gameplay_effects::{Actor, NearQuery};
pub use grid::Grid;

/// A game's way to list the actors of an area.
///
/// This one adds a set to those of a [`Grid`], for a heal that goes to the most wounded:
///
/// ```
/// use abilitykit::effects::NearQuery;
/// use abilitykit::near::{AnswerNear, Grid, Near};
/// use abilitykit::prelude::*;
///
/// struct Triage(Grid);
///
/// impl AnswerNear for Triage {
///     fn refresh(&mut self, world: &mut World) {
///         self.0.refresh(world);
///     }
///
///     fn answer(&self, near: Near<'_>, found: &mut Vec<Entity>) -> bool {
///         if near.set != "wounded" {
///             return self.0.answer(near, found);
///         }
///         self.0.within(NearQuery::new("allies", near.seen_by, near.of, near.range), found);
///         let health = |ally| near.actor(ally).map_or(0.0, |actor| actor["health"]);
///         found.sort_by(|&a, &b| health(a).total_cmp(&health(b)));
///         true
///     }
/// }
/// ```
pub trait AnswerNear: Any + Send + Sync {
    /// Copies what the answers need out of the world.
    ///
    /// It is called often, so keep an [`ecs::Prepared`](crate::ecs::Prepared) and copy what has
    /// changed: that sees a restore or a load as ordinary changes. For rollback to be exact, the
    /// answers must follow from the world as it is now, and this must not write to it.
    fn refresh(&mut self, _world: &mut World) {}

    /// Puts the actors of an area into `found`, which is empty, in the order in which they are to be
    /// tried. Says whether the game has a set of that name.
    fn answer(&self, near: Near<'_>, found: &mut Vec<Entity>) -> bool;
}

/// The question: a [`NearQuery`], whose fields it has, and a view of the actors.
#[derive(Clone, Copy)]
pub struct Near<'a> {
    query: NearQuery<'a, Entity>,
    actors: &'a dyn Fn(Entity) -> Option<&'a Actor>,
}

impl<'a> Near<'a> {
    /// An entity's actor, as it is at this point of the application.
    pub fn actor(&self, entity: Entity) -> Option<&'a Actor> {
        (self.actors)(entity)
    }
}

impl<'a> Deref for Near<'a> {
    type Target = NearQuery<'a, Entity>;

    fn deref(&self) -> &Self::Target {
        &self.query
    }
}

impl fmt::Debug for Near<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.query.fmt(f)
    }
}
