//! Queries straight from a world.

#![allow(unsafe_code, reason = "it fetches parameters that passed the access check")]

use core::any::type_name;

use ecs_core::__private::{Bits, caches, split, storage};
use ecs_core::{Entity, EntityError, World};

use super::param::Run;
use super::reader::check;
use super::{Query, QueryData, ReadOnlyData, StatelessParam, query};
use crate::term::{Term, Ticks};
use crate::{AccessConflict, ParamError, StructuralFilter, plan};

/// The query methods of a [`World`].
pub trait WorldQueries: Sealed {
    /// The entities that have `D`. The world keeps the query's cache.
    ///
    /// # Panics
    /// If `D` conflicts with itself, as `(&T, &mut T)` does.
    #[track_caller]
    #[inline]
    fn query<D: QueryData + 'static>(&mut self) -> Query<'_, D> {
        self.query_filtered()
    }

    /// The entities that have `D` and pass `F`.
    ///
    /// # Panics
    /// As [`query`](Self::query) does.
    #[track_caller]
    #[inline]
    fn query_filtered<D: QueryData + 'static, F: StructuralFilter + 'static>(
        &mut self,
    ) -> Query<'_, D, F> {
        match self.params::<Query<'static, D, F>>() {
            Ok(query) => query,
            Err(error) => panic!("{error}"),
        }
    }

    /// What `D` fetches from one entity.
    ///
    /// # Errors
    /// If the entity is dead or lacks a component.
    ///
    /// # Panics
    /// As [`query`](Self::query) does.
    #[track_caller]
    #[inline]
    fn query_one<D: QueryData + 'static>(
        &mut self,
        entity: Entity,
    ) -> Result<D::Item<'_>, EntityError> {
        let world = self.world_mut();
        let ids = match state::<Query<'static, D>>(world) {
            Ok(state) => state.ids.0,
            Err(conflict) => panic!("{conflict}"),
        };
        let view = D::view(storage(world), ids, Ticks { now: world.tick(), ..Ticks::default() });
        query::check::<D>(storage(world).slots(), view, entity)?;
        // SAFETY: the entity matches, `state` checked the access, and the world is borrowed exclusively.
        Ok(unsafe { query::item::<D>(view, entity) })
    }

    /// Reads the entities that have `D` from a shared world, without a cache.
    #[inline]
    fn iter<D: ReadOnlyData>(&self) -> impl Iterator<Item = D::Item<'_>> {
        self.iter_filtered::<D, ()>()
    }

    /// Reads the entities that have `D` and pass `F` from a shared world, without a cache.
    #[inline]
    fn iter_filtered<D: ReadOnlyData, F: StructuralFilter>(
        &self,
    ) -> impl Iterator<Item = D::Item<'_>> {
        let mut storage = storage(self.world());
        let view = <(D, F)>::view(storage, <(D, F)>::ids(&mut storage), Ticks::default());
        plan::matches::<(D, F)>(storage.slots(), view).flat_map(move |(block, mask)| {
            // SAFETY: the entities match, `D` only reads, and a writer would need `&mut World`.
            unsafe {
                let (cursor, tallies) = (D::cursor(view.0, block), D::tallies(view.0, block));
                Bits(mask).map(move |at| D::item::<false>(cursor, at, tallies, 0))
            }
        })
    }

    /// Borrows several queries, resources and commands at once, as a system does.
    ///
    /// ```
    /// # use ecs_query::{Query, With, Without, WorldQueries};
    /// # let mut world = ecs_core::World::new();
    /// struct Health(i32);
    /// struct Healer;
    /// # world.spawn((Health(8), Healer));
    /// # let orc = world.spawn((Health(1),));
    ///
    /// let (healers, mut others) =
    ///     world.params::<(Query<&Health, With<Healer>>, Query<&mut Health, Without<Healer>>)>()?;
    /// for healer in &healers {
    ///     others.for_each(|mut other| other.0 += healer.0 / 2);
    /// }
    /// # assert_eq!(world.get::<Health>(orc).unwrap().0, 5);
    /// # Ok::<(), ecs_query::ParamError>(())
    /// ```
    ///
    /// # Errors
    /// If they conflict, or a resource is missing.
    #[inline]
    fn params<P: StatelessParam + 'static>(&mut self) -> Result<P::Item<'_>, ParamError> {
        let world = self.world_mut();
        P::before_run(world);
        state::<P>(world)?;
        let run = Run { now: world.tick(), ..Run::default() };
        let (mut parts, caches) = split(world);
        let Cached::<P>(state) = caches.get_mut().expect("cached above");
        // SAFETY: the state is this world's, `state` checked the access, and nothing else is fetched.
        Ok(unsafe { P::fetch(state, &mut parts, &run)? })
    }
}

impl WorldQueries for World {}

pub trait Sealed {
    fn world(&self) -> &World;
    fn world_mut(&mut self) -> &mut World;
}

impl Sealed for World {
    #[inline]
    fn world(&self) -> &World {
        self
    }

    #[inline]
    fn world_mut(&mut self) -> &mut World {
        self
    }
}

/// The state of parameters that have passed the access check. It is private, so nothing else can
/// take it from the caches of the world that it was made for.
struct Cached<P: StatelessParam>(P::State);

#[inline]
fn state<P: StatelessParam + 'static>(world: &mut World) -> Result<&mut P::State, AccessConflict> {
    #[cold]
    fn create<P: StatelessParam + 'static>(world: &mut World) -> Result<(), AccessConflict> {
        check::<P>()?;
        let state = P::init(world, type_name::<P>());
        caches(world).insert(Cached::<P>(state));
        Ok(())
    }
    if caches(world).get_mut::<Cached<P>>().is_none() {
        create::<P>(world)?;
    }
    Ok(&mut caches(world).get_mut::<Cached<P>>().expect("created above").0)
}
