//! The typed query: its access by handle, and how it is fetched as a parameter. Its loops are in
//! [`each`](super::each), [`slices`](super::slices), [`iter`](super::iter) and `parallel`.

#![allow(unsafe_code, reason = "it takes the items of single entities")]

use alloc::vec::Vec;
use core::any::type_name;
use core::fmt;

use ecs_core::__private::{BLOCK, Parts, Slots, bit};
use ecs_core::{Entity, EntityError, MissingResource, World};

use super::param::{Run, Sealed};
use super::{Param, QueryData, QueryIter, StatelessParam};
use crate::access::Access;
use crate::plan::{Blocks, Plan, Span};
use crate::term::{Term, Ticks};
use crate::{QueryFilter, SingleError, StructuralFilter};

/// The entities that have the [data](QueryData) `D` and pass the [filter](QueryFilter) `F`.
///
/// Take one as a system's parameter, or from [`WorldQueries`](crate::WorldQueries). Methods on
/// `&self` read `&mut T` as `&T`, so they can be nested.
///
/// ```
/// # use ecs_query::{WorldQueries, Without};
/// # let mut world = ecs_core::World::new();
/// struct Health(i32);
/// struct Shielded;
///
/// let (orc, elf) = (world.spawn((Health(9),)), world.spawn((Health(5),)));
/// let mut exposed = world.query_filtered::<&mut Health, Without<Shielded>>();
///
/// exposed.for_each(|mut health| health.0 -= 1);
/// let [mut from, mut to] = exposed.get_many_mut([orc, elf])?;
/// (from.0, to.0) = (from.0 - 2, to.0 + 2);
/// assert!(exposed.iter().all(|health| health.0 == 6));
/// # Ok::<(), ecs_core::EntityError>(())
/// ```
pub struct Query<'w, D: QueryData, F: QueryFilter = ()> {
    pub(super) data: D::View<'w>,
    filter: F::View<'w>,
    slots: &'w Slots,
    pub(super) spans: &'w [Span],
    /// Whether components have come or gone since its last run.
    pub(super) reshuffled: bool,
    #[cfg_attr(not(feature = "rayon"), expect(dead_code, reason = "only threads need it"))]
    pub(super) tasks: &'w mut Vec<Task<D::Skipped>>,
}

/// One block of a parallel loop.
#[derive(Debug)]
#[cfg_attr(not(feature = "rayon"), expect(dead_code, reason = "only threads need it"))]
pub(super) struct Task<S> {
    pub(super) block: usize,
    pub(super) mask: u64,
    pub(super) skipped: S,
}

type SharedItem<'a, D> = <<D as QueryData>::Shared as QueryData>::Item<'a>;

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// The number of matches.
    pub fn len(&self) -> usize {
        Blocks::new(self.spans).entities()
    }

    /// Whether nothing matches.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Whether `entity` is alive and matches.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.check(entity).is_ok()
    }

    /// The matching handles. They do not borrow the query, so a loop over them can
    /// [write](Self::get_mut) to any match.
    #[inline]
    pub fn entities(&self) -> QueryIter<'w, 'w, Entity> {
        // SAFETY: handles borrow nothing.
        unsafe { QueryIter::new(self.slots, self.spans) }
    }

    /// Reads the matches.
    #[inline]
    pub fn iter(&self) -> QueryIter<'_, 'w, D::Shared> {
        // SAFETY: writing needs `&mut self`.
        unsafe { QueryIter::new(D::share(self.data), self.spans) }
    }

    /// Reads and writes the matches. [`for_each`](Self::for_each) is faster.
    #[inline]
    pub fn iter_mut(&mut self) -> QueryIter<'_, 'w, D> {
        // SAFETY: `self` is borrowed exclusively.
        unsafe { QueryIter::new(self.data, self.spans) }
    }

    /// Reads one entity.
    ///
    /// # Errors
    /// If it is dead, lacks a component, or fails the filter.
    #[inline]
    pub fn get(&self, entity: Entity) -> Result<SharedItem<'_, D>, EntityError> {
        self.check(entity)?;
        // SAFETY: it matches, and writing needs `&mut self`.
        Ok(unsafe { item::<D::Shared>(D::share(self.data), entity) })
    }

    /// Reads and writes one entity.
    ///
    /// # Errors
    /// As for [`get`](Self::get).
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Result<D::Item<'_>, EntityError> {
        self.check(entity)?;
        // SAFETY: it matches, and `self` is borrowed exclusively.
        Ok(unsafe { item::<D>(self.data, entity) })
    }

    /// Reads and writes several entities at once.
    ///
    /// # Errors
    /// As for [`get`](Self::get), or if one is listed twice.
    #[inline]
    pub fn get_many_mut<const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Result<[D::Item<'_>; N], EntityError> {
        for (at, &entity) in entities.iter().enumerate() {
            self.check(entity)?;
            if entities[..at].contains(&entity) {
                return Err(EntityError::Repeated { entity });
            }
        }
        // SAFETY: they match and are distinct, and `self` is borrowed exclusively.
        Ok(entities.map(|entity| unsafe { item::<D>(self.data, entity) }))
    }

    /// Reads the only match.
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn single(&self) -> Result<SharedItem<'_, D>, SingleError> {
        Self::only(self.iter())
    }

    /// Reads and writes the only match.
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn single_mut(&mut self) -> Result<D::Item<'_>, SingleError> {
        Self::only(self.iter_mut())
    }

    /// As [`single_mut`](Self::single_mut), but the item outlives the query, as in
    /// `let camera = world.query::<&Camera>().into_single()?;`.
    ///
    /// # Errors
    /// If there is no match, or more than one.
    pub fn into_single(self) -> Result<D::Item<'w>, SingleError> {
        Self::only(self.into_iter())
    }

    fn only<I: ExactSizeIterator>(mut matches: I) -> Result<I::Item, SingleError> {
        let found = matches.len();
        matches
            .next()
            .filter(|_| found == 1)
            .ok_or(SingleError { query: type_name::<Self>(), found })
    }

    #[inline]
    fn check(&self, entity: Entity) -> Result<(), EntityError> {
        check::<D>(self.slots, self.data, entity)?;
        let index = entity.index() as usize;
        if F::mask(self.filter, index / BLOCK) & bit(index) == 0 {
            return Err(EntityError::Filtered { entity, filter: type_name::<F>() });
        }
        Ok(())
    }
}

/// Whether `entity` is alive and matches `D`.
#[inline]
pub(super) fn check<D: QueryData>(
    slots: &Slots,
    view: D::View<'_>,
    entity: Entity,
) -> Result<(), EntityError> {
    if !slots.contains(entity) {
        return Err(EntityError::Dead { entity, component: Some(type_name::<D>().into()) });
    }
    match D::missing(view, entity.index() as usize) {
        Some(component) => Err(EntityError::Missing { entity, component: component.into() }),
        None => Ok(()),
    }
}

/// # Safety
/// As for [`QueryData::item`]. If `D` writes, the view derives from `&mut World`.
#[inline]
pub(super) unsafe fn item<'a, 'w: 'a, D: QueryData>(
    view: D::View<'w>,
    entity: Entity,
) -> D::Item<'a> {
    let index = entity.index() as usize;
    // SAFETY: the caller's promise.
    unsafe {
        let (cursor, tallies) = (D::cursor(view, index / BLOCK), D::tallies(view, index / BLOCK));
        D::item::<false>(cursor, index % BLOCK, tallies, bit(index))
    }
}

impl<'w, D: QueryData, F: QueryFilter> IntoIterator for Query<'w, D, F> {
    type Item = D::Item<'w>;
    type IntoIter = QueryIter<'w, 'w, D>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        // SAFETY: the query is used up.
        unsafe { QueryIter::new(self.data, self.spans) }
    }
}

impl<'a, 'w, D: QueryData, F: QueryFilter> IntoIterator for &'a Query<'w, D, F> {
    type Item = SharedItem<'a, D>;
    type IntoIter = QueryIter<'a, 'w, D::Shared>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, 'w, D: QueryData, F: QueryFilter> IntoIterator for &'a mut Query<'w, D, F> {
    type Item = D::Item<'a>;
    type IntoIter = QueryIter<'a, 'w, D>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<D: QueryData, F: QueryFilter> fmt::Debug for Query<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Query<{}, {}> with {} matches", type_name::<D>(), type_name::<F>(), self.len())
    }
}

/// What a query keeps between runs on one world.
#[derive(Debug)]
pub struct QueryState<I, S> {
    pub(super) ids: I,
    plan: Plan,
    tasks: Vec<Task<S>>,
}

// SAFETY: it declares all that `D` and `F` reach, and its ids are those of the world given.
unsafe impl<D: QueryData, F: QueryFilter> Sealed for Query<'_, D, F> {
    type State = QueryState<(D::Ids, F::Ids), D::Skipped>;

    fn declare(access: &mut Access) {
        access.query();
        <(D, F)>::declare(access);
    }

    fn init(world: &mut World, _: &str) -> Self::State {
        QueryState { ids: <(D, F)>::ids(world), plan: Plan::default(), tasks: Vec::new() }
    }
}

impl<D: QueryData, F: StructuralFilter> StatelessParam for Query<'_, D, F> {}

impl<D: QueryData, F: QueryFilter> Param for Query<'_, D, F> {
    type Item<'w> = Query<'w, D, F>;

    #[inline]
    unsafe fn fetch<'w>(
        state: &'w mut Self::State,
        parts: &mut Parts<'w>,
        run: &Run,
    ) -> Result<Query<'w, D, F>, MissingResource> {
        let ticks = Ticks { since: run.since, now: run.now };
        let (slots, view) =
            (parts.storage.slots(), <(D, F)>::view(parts.storage, state.ids, ticks));
        let (spans, reshuffled) = state.plan.refresh::<(D, F)>(slots, view);
        Ok(Query {
            data: view.0,
            filter: view.1,
            slots,
            spans,
            reshuffled,
            tasks: &mut state.tasks,
        })
    }
}
