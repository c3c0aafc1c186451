//! Lends the world's [`Actor`]s to the engine.

use std::collections::BTreeMap;
use std::ops::Deref;

use bevy_ecs::prelude::*;
use gameplay_effects::{self as effects, Host, NearQuery};

use crate::engine::SpawnOrder;
use crate::lookup::Lookup;
use crate::markers::Markers;
use crate::near::NearAnswer;
use crate::{Actor, Near};

/// The actors of a save whose entities have yet to get them. Loading them here first lets observers
/// of `Add<Actor>` see the saved values.
#[derive(Resource, Default)]
pub(crate) struct Arriving(pub(crate) BTreeMap<Entity, effects::Actor>);

impl Arriving {
    #[cold]
    fn get(&self, id: Entity) -> Option<&effects::Actor> {
        self.0.get(&id)
    }

    #[cold]
    fn get_mut(&mut self, id: Entity) -> Option<&mut effects::Actor> {
        self.0.get_mut(&id)
    }
}

/// The host of a system that writes.
pub(crate) struct WritingHost<'a, 'w, 's> {
    pub(crate) actors: Lookup<'a, 'w, 's>,
    pub(crate) arriving: &'a mut Arriving,
    pub(crate) markers: &'a mut Markers,
    pub(crate) order: &'a SpawnOrder,
    pub(crate) near: &'a NearAnswer<'w, 's>,
}

impl Host for WritingHost<'_, '_, '_> {
    type Id = Entity;

    #[inline(always)]
    fn actor(&self, id: Entity) -> Option<impl Deref<Target = effects::Actor>> {
        self.actors.get(id).map(|actor| &actor.inner).or_else(|| self.arriving.get(id))
    }

    #[inline(always)]
    fn with_actor_mut<R>(
        &mut self,
        id: Entity,
        write: impl FnOnce(&mut effects::Actor) -> R,
    ) -> Option<R> {
        // Many writes move no value. The engine calls `changed` for those that do.
        let actor = self.actors.get_mut(id).map(|actor| &mut actor.inner);
        actor.or_else(|| self.arriving.get_mut(id)).map(write)
    }

    fn ids(&self) -> impl IntoIterator<Item = Entity> {
        self.actors.entities().chain(self.arriving.0.keys().copied())
    }

    #[inline]
    fn changed(&mut self, id: Entity) {
        self.actors.set_changed(id);
        if let Some(actor) = self.actors.get_mut(id) {
            self.markers.note_if_retagged(id, actor);
        }
    }

    fn near(&self, query: NearQuery<'_, Entity>, found: &mut Vec<Entity>) -> bool {
        let actors = |id| self.actors.get(id);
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
