//! A query as the engine's host.

use alloc::vec::Vec;
use core::ops::Deref;

use ecs_core::Entity;
use ecs_query::Query;
use gameplay_effects::{Actor, Host, NearQuery};

use crate::near::Answerer;

#[derive(Debug)]
pub(super) struct Actors<'w>(
    pub(super) Query<'w, &'static mut Actor>,
    pub(super) Option<&'w Answerer>,
);

impl Host for Actors<'_> {
    type Id = Entity;

    #[inline]
    fn actor(&self, id: Entity) -> Option<impl Deref<Target = Actor>> {
        self.0.get(id).ok()
    }

    /// Checkpoints see this write, and change filters do not.
    #[inline]
    fn with_actor_mut<R>(&mut self, id: Entity, f: impl FnOnce(&mut Actor) -> R) -> Option<R> {
        self.0.get_mut(id).ok().map(|mut actor| f(actor.unmarked()))
    }

    fn ids(&self) -> impl IntoIterator<Item = Entity> {
        self.0.entities()
    }

    #[inline]
    fn changed(&mut self, id: Entity) {
        if let Ok(mut actor) = self.0.get_mut(id) {
            actor.mark_changed();
        }
    }

    fn near(&self, query: NearQuery<'_, Entity>, found: &mut Vec<Entity>) -> bool {
        self.1.is_some_and(|answer| answer.ask(query, &|id| self.0.get(id).ok(), found))
    }
}

/// For the engine's calls that write to no actor.
#[derive(Debug)]
pub(super) struct SharedActors<'w>(
    pub(super) Query<'w, &'static Actor>,
    pub(super) Option<&'w Answerer>,
);

impl Host for SharedActors<'_> {
    type Id = Entity;

    #[inline]
    fn actor(&self, id: Entity) -> Option<impl Deref<Target = Actor>> {
        self.0.get(id).ok()
    }

    fn with_actor_mut<R>(&mut self, _: Entity, _: impl FnOnce(&mut Actor) -> R) -> Option<R> {
        None
    }

    fn ids(&self) -> impl IntoIterator<Item = Entity> {
        self.0.entities()
    }

    fn near(&self, query: NearQuery<'_, Entity>, found: &mut Vec<Entity>) -> bool {
        self.1.is_some_and(|answer| answer.ask(query, &|id| self.0.get(id).ok(), found))
    }
}
