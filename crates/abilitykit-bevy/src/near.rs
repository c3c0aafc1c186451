//! Lets the game answer `Near` with a function that reads the world.
//!
//! The engine asks in the middle of an application or a preview, while some system holds
//! `Gameplay` or `GameplayReader`. So those parameters also borrow whatever the function reads.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, PoisonError};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{
    DynParamBuilder, DynSystemParam, ParamBuilder, ReadOnlySystemParam, StaticSystemParam,
    SystemParam, SystemParamValidationError,
};
use gameplay_effects::NearQuery;

use crate::Actor;
use crate::access::{Built, NearParameters};
use crate::engine::SpawnOrder;

/// The question that a trigger's `Near` asks the game. It reads like [`NearQuery`].
///
/// It is the first argument of the function given to
/// [`answer_near`](crate::GameplayPlugin::answer_near).
#[derive(Clone, Copy)]
pub struct Near<'a> {
    pub(crate) query: NearQuery<'a, Entity>,
    pub(crate) actors: &'a dyn Fn(Entity) -> Option<&'a Actor>,
    pub(crate) order: &'a SpawnOrder,
}

impl Near<'_> {
    /// An entity's actor. The function cannot have a query on these, since the engine holds them.
    pub fn actor(&self, entity: Entity) -> Option<&Actor> {
        (self.actors)(entity)
    }

    /// An actor's place in the order of spawning, for breaking ties. Unlike its entity and the order
    /// of a query, this is the same on every peer, and after a rollback or a load.
    pub fn spawn_order(&self, entity: Entity) -> u64 {
        self.order.of(entity)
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

impl SystemInput for Near<'_> {
    type Param<'i> = Near<'i>;
    type Inner<'i> = Near<'i>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

/// The query through which [`nearest`] reads.
type Placed<'w, 's, P, T> =
    Query<'w, 's, (Entity, Option<&'static P>, Option<&'static T>), With<Actor>>;

/// A ready answer to `Near`, over a position component `P` and a team component `T`.
///
/// It knows the sets `"enemies"`, `"allies"` and `"all"`, and lists actors nearest first, then in
/// the order of spawning. Actors without a `T` are a team of their own. Those that are disabled or
/// have no `P` are near nothing. Each question looks at every actor, so a game with thousands is
/// better served by its own spatial index.
///
/// ```
/// # use {abilitykit_bevy::{nearest, prelude::*}, bevy_ecs::prelude::*};
/// # #[derive(Component)]
/// # struct Transform { translation: [f32; 3] }
/// #[derive(Component, PartialEq)]
/// struct Team(u8);
///
/// let plugin = GameplayPlugin::new("game.rules.ron")
///     .answer_near(nearest::<Transform, Team>(|at| at.translation.into()));
/// ```
pub fn nearest<P: Component, T: Component + PartialEq>(
    position: fn(&P) -> [f32; 3],
) -> impl Fn(Near, Placed<P, T>) -> Option<Vec<Entity>> + Clone {
    move |near, actors| {
        let on_own_team = match near.set {
            "enemies" => Some(false),
            "allies" => Some(true),
            "all" => None,
            _ => return None,
        };
        let (Ok((_, Some(centre), _)), Ok((.., own_team))) =
            (actors.get(near.of), actors.get(near.seen_by))
        else {
            return Some(Vec::new());
        };
        let centre = position(centre);
        let within = actors.iter().filter_map(|(entity, at, team)| {
            let offsets = position(at?).into_iter().zip(centre);
            let offsets = offsets.map(|(a, b)| f64::from(a) - f64::from(b));
            let distance = offsets.map(|offset| offset * offset).sum::<f64>().sqrt();
            let is_in_set = on_own_team.is_none_or(|wanted| wanted == (team == own_team));
            (is_in_set && distance <= near.range)
                .then(|| (distance, near.spawn_order(entity), entity))
        });
        let mut within: Vec<_> = within.collect();
        within.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Some(within.into_iter().map(|(.., entity)| entity).collect())
    }
}

/// The game's function, with its type erased.
#[derive(Resource, Clone)]
pub(crate) struct NearFunction {
    /// Makes the function's parameters, which only read, for one system.
    parameters: fn() -> DynParamBuilder<'static>,
    call: Arc<Call>,
}

impl fmt::Debug for NearFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NearFunction").finish_non_exhaustive()
    }
}

type Call = dyn Fn(Near<'_>, &mut DynSystemParam<'_, '_>) -> Option<Vec<Entity>> + Send + Sync;

/// If one of the function's resources is absent, only the questions fail, and not every system.
type Fallible<'w, 's, P> = Result<StaticSystemParam<'w, 's, P>, SystemParamValidationError>;

impl NearFunction {
    pub(crate) fn parameters(&self) -> DynParamBuilder<'static> {
        (self.parameters)()
    }

    pub(crate) fn new<M, F>(function: F) -> Self
    where
        F: SystemParamFunction<M, In = Near<'static>, Out = Option<Vec<Entity>>> + Clone,
        F::Param: ReadOnlySystemParam + 'static,
    {
        Self {
            parameters: || DynParamBuilder::new::<Fallible<F::Param>>(ParamBuilder),
            call: Arc::new(move |near, parameters| {
                let Some(parameters) = parameters.downcast_mut::<Fallible<F::Param>>() else {
                    log::error!("an observer cannot ask `Near`: add it after `GameplayPlugin`");
                    return None;
                };
                let parameters = parameters.inspect_err(|error| {
                    log::error!("the function that answers `Near` cannot run: {error}");
                });
                function.clone().run(near, parameters.ok()?.into_inner())
            }),
        }
    }
}

/// The part of a system parameter that asks the game's function.
#[derive(SystemParam)]
pub(crate) struct NearAnswer<'w, 's> {
    function: Option<Res<'w, NearFunction>>,
    parameters: Built<'w, 's, NearParameters>,
}

impl NearAnswer<'_, '_> {
    /// Adds the entities to `found`, and says whether the game knows the set.
    pub(crate) fn ask(&self, near: Near<'_>, found: &mut Vec<Entity>) -> bool {
        let Some(function) = &self.function else { return false };
        let mut parameters = self.parameters.0.lock().unwrap_or_else(PoisonError::into_inner);
        (function.call)(near, &mut parameters).map(|entities| found.extend(entities)).is_some()
    }
}
