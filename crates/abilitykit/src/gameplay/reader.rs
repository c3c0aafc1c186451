//! The parameter that only reads the engine and its actors.

use core::ops::Deref;

use ecs_core::{Entity, EntityError, World};
use ecs_query::__private::{Derived, Run};
use ecs_query::{ParamError, Query, Res, StatelessParam, WorldQueries};
use gameplay_effects::{
    Actor, Application, Charges, EffectError, Effects, PreparedApplication, Preview, Refusal,
};

use super::host::SharedActors;
use crate::near::{AnswerNear, Answerer};

/// A parameter with the calls of [`Gameplay`](super::Gameplay) that change nothing.
///
/// It can stand beside queries that read actors, and be shared by the threads of a parallel loop. So
/// many actors can choose what to do at once, and a later system applies their choices.
#[derive(Debug)]
pub struct GameplayReader<'w> {
    effects: &'w Effects<Entity>,
    actors: SharedActors<'w>,
}

impl<'w> GameplayReader<'w> {
    /// Borrows it from a world, outside a function system.
    ///
    /// # Errors
    /// If `Gameplay` was not [installed](super::Gameplay::install) in this world.
    pub fn of(world: &'w mut World) -> Result<Self, ParamError> {
        world.params::<GameplayReader<'static>>()
    }

    /// An entity's actor.
    ///
    /// # Errors
    /// If the entity is dead, or has none.
    #[inline]
    pub fn actor(&self, entity: Entity) -> Result<&Actor, EntityError> {
        self.actors.0.get(entity)
    }

    /// The world's [answer to `Near`](super::Gameplay::answer_near), if it is an `A`.
    pub fn near_answer<A: AnswerNear>(&self) -> Option<&'w A> {
        self.actors.1?.downcast()
    }

    /// Why an application would be refused now, if it would.
    ///
    /// # Errors
    /// As for [`Effects::refusal`].
    pub fn refusal(
        &self,
        application: Application<'_, Entity>,
    ) -> Result<Option<Refusal>, EffectError> {
        self.effects.refusal(&self.actors, application)
    }

    /// Applies an effect to copies of its target and source, as for a tooltip.
    ///
    /// # Errors
    /// As for [`Effects::preview`].
    pub fn preview(
        &self,
        application: Application<'_, Entity>,
    ) -> Result<Preview<Entity>, EffectError> {
        self.effects.preview(&self.actors, application)
    }

    /// The charges that the source of an application has for its effect.
    ///
    /// # Errors
    /// As for [`Effects::charges`].
    pub fn charges(&self, application: Application<'_, Entity>) -> Result<Charges, EffectError> {
        self.effects.charges(&self.actors, application)
    }

    /// Reads the source of an application now, as [`Gameplay::prepare`](super::Gameplay::prepare) does.
    ///
    /// # Errors
    /// As for [`Effects::prepare`].
    pub fn prepare(
        &self,
        application: Application<'_, Entity>,
    ) -> Result<PreparedApplication<Entity>, EffectError> {
        self.effects.prepare(&self.actors, application)
    }
}

/// For what needs no actor, such as [`active`](Effects::active) and [`cast`](Effects::cast).
impl Deref for GameplayReader<'_> {
    type Target = Effects<Entity>;

    #[inline]
    fn deref(&self) -> &Effects<Entity> {
        self.effects
    }
}

impl StatelessParam for GameplayReader<'_> {}

/// What it borrows. The answer's type is private, so no other parameter can conflict with that.
type Base<'w> = (Res<'w, Effects<Entity>>, Query<'w, &'static Actor>, Option<Res<'w, Answerer>>);

#[doc(hidden)]
impl Derived for GameplayReader<'_> {
    type Base = Base<'static>;
    type State = ();
    type Item<'w> = GameplayReader<'w>;

    fn init(_: &mut World, _: &str) {}

    #[inline]
    fn before_run(world: &mut World) {
        Answerer::refresh(world);
    }

    #[inline]
    fn derive<'w>((): &'w mut (), (effects, actors, near): Base<'w>, _: &Run) -> Self::Item<'w> {
        let actors = SharedActors(actors, near.map(Res::into_inner));
        GameplayReader { effects: effects.into_inner(), actors }
    }
}
