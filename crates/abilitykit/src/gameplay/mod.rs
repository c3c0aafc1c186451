//! Joins the effects engine to the ECS.

mod calls;
mod host;
mod reader;
#[cfg(feature = "serde")]
mod saving;
mod snapshots;
mod systems;

use core::ops::Deref;

use ecs_core::{Entity, EntityError, World};
use ecs_query::__private::{Derived, Run};
use ecs_query::{ParamError, Query, Res, ResMut, StatelessParam, WorldQueries};
use gameplay_effects::{Actor, Effects, Event, Host};
use host::Actors;
pub use reader::GameplayReader;

use crate::near::{AnswerNear, Answerer};

/// What happened to an actor of a world. Systems read these with an
/// [`EventReader`](crate::ecs::EventReader).
pub type GameplayEvent = Event<Entity>;

/// A parameter that applies effects to the entities that have an [`Actor`], and writes to their
/// stats. Call [`install`](Self::install) first.
///
/// It is the world's [`Effects`] together with all of its actors, and has the engine's methods
/// without their `host` argument. `Changed<Actor>` finds the actors on which a value, tag or state
/// has moved, and not those that a call left as they were.
///
/// ```
/// use abilitykit::effects::EffectDef;
/// use abilitykit::prelude::*;
///
/// struct InWater;
///
/// fn soak(swimmers: Query<Entity, Added<InWater>>, mut gameplay: Gameplay) -> SystemResult {
///     for swimmer in &swimmers {
///         gameplay.apply(Application::new("wet", swimmer))?;
///     }
///     Ok(())
/// }
///
/// let rules = Rules::builder().effect("wet", EffectDef::new().duration(10)).build()?;
/// let (mut world, mut scheduler) = (World::new(), Scheduler::new());
/// Gameplay::install(&mut world, &mut scheduler, &rules)?;
/// scheduler.add(Phase::Update, soak)?;
///
/// let otter = world.spawn((Actor::new(&rules), InWater));
/// scheduler.update(&mut world, Default::default())?;
/// assert_eq!(Gameplay::of(&mut world)?.active(otter).len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// It borrows every actor, so a system that has it cannot also have a query on `&Actor` or
/// `Changed<Actor>`: it reads through [`actor`](Self::actor), and hears of changes as
/// [`GameplayEvent`]s. A system that only reads can take a [`GameplayReader`].
#[derive(Debug)]
pub struct Gameplay<'w> {
    effects: &'w mut Effects<Entity>,
    actors: Actors<'w>,
}

impl<'w> Gameplay<'w> {
    /// Borrows it from a world, outside a function system.
    ///
    /// # Errors
    /// If it was not [installed](Self::install) in this world.
    pub fn of(world: &'w mut World) -> Result<Self, ParamError> {
        world.params::<Gameplay<'static>>()
    }

    /// Gives a world its way to answer the `Near` of triggers, such as a [`Grid`](crate::near::Grid),
    /// in place of any other. Without one, an area is the error `UnknownSet`.
    ///
    /// It is no part of checkpoints or saves: it stays in the world through a restore or a load.
    pub fn answer_near(world: &mut World, answer: impl AnswerNear) {
        world.insert_resource(Answerer::new(answer));
    }

    /// The world's [answer to `Near`](Self::answer_near), if it is an `A`.
    pub fn near_answer<A: AnswerNear>(&self) -> Option<&'w A> {
        self.actors.1?.downcast()
    }

    /// An entity's actor, whose stats read as `actor["health"]`.
    ///
    /// # Errors
    /// If the entity is dead, or has none.
    #[inline]
    pub fn actor(&self, entity: Entity) -> Result<&Actor, EntityError> {
        self.actors.0.get(entity)
    }

    /// The engine and its host, for code that is written for any host.
    #[inline]
    pub fn split(&mut self) -> (&mut Effects<Entity>, &mut impl Host<Id = Entity>) {
        (self.effects, &mut self.actors)
    }
}

/// For what needs no actor: [`active`](Effects::active), [`cooldown_left`](Effects::cooldown_left),
/// [`rules`](Effects::rules), [`now`](Effects::now).
impl Deref for Gameplay<'_> {
    type Target = Effects<Entity>;

    #[inline]
    fn deref(&self) -> &Effects<Entity> {
        self.effects
    }
}

impl StatelessParam for Gameplay<'_> {}

/// What it borrows. The answer's type is private, so no other parameter can conflict with that.
type Base<'w> =
    (ResMut<'w, Effects<Entity>>, Query<'w, &'static mut Actor>, Option<Res<'w, Answerer>>);

#[doc(hidden)]
impl Derived for Gameplay<'_> {
    type Base = Base<'static>;
    type State = ();
    type Item<'w> = Gameplay<'w>;

    fn init(_: &mut World, _: &str) {}

    #[inline]
    fn before_run(world: &mut World) {
        Answerer::refresh(world);
    }

    #[inline]
    fn derive<'w>((): &'w mut (), (effects, actors, near): Base<'w>, _: &Run) -> Gameplay<'w> {
        Gameplay {
            effects: effects.into_inner(),
            actors: Actors(actors, near.map(Res::into_inner)),
        }
    }
}
