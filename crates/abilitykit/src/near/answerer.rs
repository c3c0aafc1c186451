//! Where a world keeps its answer.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

use ecs_core::{Entity, World};
use gameplay_effects::{Actor, NearQuery};

use super::{AnswerNear, Near};

/// The resource with a world's answer. It is empty while that is being refreshed.
///
/// It is `pub` because the hidden `Base` of public parameters names it, and is not exported.
pub struct Answerer(Option<Box<dyn AnswerNear>>);

impl Answerer {
    pub(crate) fn new(answer: impl AnswerNear) -> Self {
        Self(Some(Box::new(answer)))
    }

    /// Refreshes the world's answer, if it has one.
    pub(crate) fn refresh(world: &mut World) {
        if let Some(mut answer) = world.resource_mut::<Self>().ok().and_then(|own| own.0.take()) {
            answer.refresh(world);
            if let Ok(own) = world.resource_mut::<Self>() {
                own.0.get_or_insert(answer);
            }
        }
    }

    pub(crate) fn ask<'a>(
        &self,
        query: NearQuery<'a, Entity>,
        actors: &'a dyn Fn(Entity) -> Option<&'a Actor>,
        found: &mut Vec<Entity>,
    ) -> bool {
        self.0.as_ref().is_some_and(|answer| answer.answer(Near { query, actors }, found))
    }

    pub(crate) fn downcast<A: AnswerNear>(&self) -> Option<&A> {
        let answer: &dyn Any = self.0.as_deref()?;
        answer.downcast_ref()
    }
}

impl fmt::Debug for Answerer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answerer").finish_non_exhaustive()
    }
}
