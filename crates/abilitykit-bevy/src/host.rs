//! Lends the world's [`Actor`]s to the engine.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use gameplay_effects::{self as effects, Host, NearQuery};

use crate::engine::SpawnOrder;
use crate::markers::Markers;
use crate::near::NearAnswer;
use crate::{Actor, Near};

/// The host of a system that writes.
pub(crate) struct WritingHost<'a, 'w, 's> {
    pub(crate) actors: &'a mut Query<'w, 's, (Entity, &'static mut Actor)>,
    pub(crate) markers: &'a mut Markers,
    pub(crate) order: &'a SpawnOrder,
    pub(crate) near: &'a NearAnswer<'w, 's>,
}

impl Host for WritingHost<'_, '_, '_> {
    type Id = Entity;

    #[inline]
    fn actor(&self, id: Entity) -> Option<impl Deref<Target = effects::Actor>> {
        Some(&self.actors.get(id).ok()?.1.inner)
    }

    #[inline]
    fn with_actor_mut<R>(
        &mut self,
        id: Entity,
        write: impl FnOnce(&mut effects::Actor) -> R,
    ) -> Option<R> {
        // Many writes move no value. The engine calls `changed` for those that do.
        Some(write(&mut self.actors.get_mut(id).ok()?.1.bypass_change_detection().inner))
    }

    fn ids(&self) -> impl IntoIterator<Item = Entity> {
        self.actors.iter().map(|(id, _)| id)
    }

    #[inline]
    fn changed(&mut self, id: Entity) {
        if let Ok((_, actor)) = self.actors.get_mut(id) {
            // `into_inner` marks it changed.
            self.markers.note_if_retagged(id, actor.into_inner());
        }
    }

    fn near(&self, query: NearQuery<'_, Entity>, found: &mut Vec<Entity>) -> bool {
        let actors = |id| Some(self.actors.get(id).ok()?.1);
        self.near.ask(Near { query, actors: &actors, order: self.order }, found)
    }
}

/// The host for questions, which the engine takes by shared reference and so never writes to.
pub(crate) struct ReadingHost<'a, 'w, 's> {
    pub(crate) actors: Query<'a, 's, (Entity, &'static Actor)>,
    pub(crate) order: &'a SpawnOrder,
    pub(crate) near: &'a NearAnswer<'w, 's>,
}

impl Host for ReadingHost<'_, '_, '_> {
    type Id = Entity;

    #[inline]
    fn actor(&self, id: Entity) -> Option<impl Deref<Target = effects::Actor>> {
        Some(&self.actors.get(id).ok()?.1.inner)
    }

    fn with_actor_mut<R>(
        &mut self,
        _: Entity,
        _: impl FnOnce(&mut effects::Actor) -> R,
    ) -> Option<R> {
        None
    }

    fn ids(&self) -> impl IntoIterator<Item = Entity> {
        self.actors.iter().map(|(id, _)| id)
    }

    fn near(&self, query: NearQuery<'_, Entity>, found: &mut Vec<Entity>) -> bool {
        let actors = |id| Some(self.actors.get(id).ok()?.1);
        self.near.ask(Near { query, actors: &actors, order: self.order }, found)
    }
}
