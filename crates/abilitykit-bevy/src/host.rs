//! Lends the world's [`Actor`]s to the engine.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use gameplay_effects::{self as effects, Host};

use crate::Actor;
use crate::markers::Markers;

/// The host of a system that writes.
pub(crate) struct WritingHost<'a, 'w, 's> {
    pub(crate) actors: &'a mut Query<'w, 's, (Entity, &'static mut Actor)>,
    pub(crate) markers: &'a mut Markers,
}

impl Host for WritingHost<'_, '_, '_> {
    type Id = Entity;

    #[inline]
    fn actor(&self, id: Entity) -> Option<impl Deref<Target = effects::Actor>> {
        Some(&self.actors.get(id).ok()?.1.0)
    }

    #[inline]
    fn with_actor_mut<R>(
        &mut self,
        id: Entity,
        write: impl FnOnce(&mut effects::Actor) -> R,
    ) -> Option<R> {
        // Many writes move no value. The engine calls `changed` for those that do.
        Some(write(&mut self.actors.get_mut(id).ok()?.1.bypass_change_detection().0))
    }

    fn ids(&self) -> impl IntoIterator<Item = Entity> {
        self.actors.iter().map(|(id, _)| id)
    }

    #[inline]
    fn changed(&mut self, id: Entity) {
        if let Ok((_, mut actor)) = self.actors.get_mut(id) {
            actor.set_changed();
            self.markers.note(id);
        }
    }
}

/// The host for questions, which the engine takes by shared reference and so never writes to.
pub(crate) struct ReadingHost<'w, 's>(pub(crate) Query<'w, 's, (Entity, &'static Actor)>);

impl Host for ReadingHost<'_, '_> {
    type Id = Entity;

    #[inline]
    fn actor(&self, id: Entity) -> Option<impl Deref<Target = effects::Actor>> {
        Some(&self.0.get(id).ok()?.1.0)
    }

    fn with_actor_mut<R>(
        &mut self,
        _: Entity,
        _: impl FnOnce(&mut effects::Actor) -> R,
    ) -> Option<R> {
        None
    }

    fn ids(&self) -> impl IntoIterator<Item = Entity> {
        self.0.iter().map(|(id, _)| id)
    }
}
