//! Terms that choose entities without fetching anything.

#![allow(unsafe_code, reason = "the access check trusts filters to keep queries apart")]

use core::marker::PhantomData;

use ecs_core::__private::{Column, Event, Presence, Since, Storage};
use ecs_core::{Component, ComponentId};

use crate::access::{Access, Mode};
use crate::term::{Resolve, Term, Ticks, one_component};

/// The second parameter of a [`Query`](crate::Query): [`With`], [`Without`], [`Changed`],
/// [`Added`], [`Or`], or a tuple of them that must all hold.
///
/// A filter names a component itself: `Without<Dead>`. A query with `Without<&Dead>` panics as soon
/// as the world has a `Dead`, instead of passing every entity.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter",
    note = "filters are `With<T>`, `Without<T>`, `Changed<T>`, `Added<T>`, `Or<(..)>` and tuples of them"
)]
pub trait QueryFilter: Term + Sealed {}

/// `Term` alone would let another crate make a filter of a reference to a type of its own.
pub trait Sealed {}

/// A filter without [`Changed`] or [`Added`], which needs no memory of an earlier run.
#[diagnostic::on_unimplemented(
    message = "`{Self}` needs to remember when it last ran",
    note = "use `Changed` and `Added` in a system, or keep the query in a `Prepared`"
)]
pub trait StructuralFilter: QueryFilter {}

/// Passes entities that have a `T`.
#[derive(Debug)]
pub struct With<T>(PhantomData<fn() -> T>);

/// Passes entities that have no `T`.
#[derive(Debug)]
pub struct Without<T>(PhantomData<fn() -> T>);

/// Passes entities whose `T` was added or written since this reader last ran, other than by itself.
#[derive(Debug)]
pub struct Changed<T>(PhantomData<fn() -> T>);

/// Passes entities whose `T` was added since this reader last ran. On its first run, that is all.
#[derive(Debug)]
pub struct Added<T>(PhantomData<fn() -> T>);

/// Passes entities that pass any filter of a tuple, as in `Or<(Changed<A>, Changed<B>)>`.
#[derive(Debug)]
pub struct Or<T>(PhantomData<fn() -> T>);

impl<T> Sealed for With<T> {}
impl<T: Component> QueryFilter for With<T> {}
impl<T: Component> StructuralFilter for With<T> {}

// SAFETY: it passes exactly the entities that have a `T`, which is the fact that it states.
#[doc(hidden)]
unsafe impl<T: Component> Term for With<T> {
    type View<'w> = &'w Presence;

    one_component!(required view => view);

    fn declare(access: &mut Access) {
        access.fact::<T>(true);
    }

    #[inline]
    fn view(storage: &Storage, id: ComponentId, _: Ticks) -> &Presence {
        storage.refuse_reference::<T>(id);
        storage.column(id).presence()
    }
}

impl<T> Sealed for Without<T> {}
impl<T: Component> QueryFilter for Without<T> {}
impl<T: Component> StructuralFilter for Without<T> {}

// SAFETY: it passes exactly the entities that have no `T`, which is the fact that it states.
#[doc(hidden)]
unsafe impl<T: Component> Term for Without<T> {
    type View<'w> = &'w Presence;

    const REQUIRES: bool = false;

    one_component!(view => view);

    fn declare(access: &mut Access) {
        access.fact::<T>(false);
    }

    #[inline]
    fn view(storage: &Storage, id: ComponentId, _: Ticks) -> &Presence {
        storage.refuse_reference::<T>(id);
        storage.column(id).presence()
    }

    #[inline]
    fn blocks(_: Self::View<'_>, _: usize) -> u64 {
        u64::MAX
    }

    #[inline]
    fn mask(view: Self::View<'_>, block: usize) -> u64 {
        !view.word(block)
    }
}

macro_rules! watch {
    ($Filter:ident) => {
        impl<T> Sealed for $Filter<T> {}
        impl<T: Component> QueryFilter for $Filter<T> {}

        // SAFETY: it declares the stamps that it reads, and passes only entities that have a `T`.
        #[doc(hidden)]
        unsafe impl<T: Component> Term for $Filter<T> {
            type View<'w> = (&'w Column, Since);

            const REQUIRES: bool = true;
            const WATCHES: bool = true;

            one_component!(view => view.0.presence());

            fn declare(access: &mut Access) {
                access.component::<T>(Mode::Watch);
            }

            #[inline]
            fn view(storage: &Storage, id: ComponentId, ticks: Ticks) -> Self::View<'_> {
                storage.refuse_reference::<T>(id);
                (storage.column(id), ticks.since)
            }

            #[inline]
            fn blocks((column, since): Self::View<'_>, region: usize) -> u64 {
                column.blocks_since(Event::$Filter, region, since)
            }

            #[inline]
            fn mask((column, since): Self::View<'_>, block: usize) -> u64 {
                column.mask_since(Event::$Filter, block, since)
            }
        }
    };
}

watch!(Changed);
watch!(Added);

impl<T> Sealed for Or<T> {}

impl Sealed for () {}
impl QueryFilter for () {}
impl StructuralFilter for () {}

macro_rules! tuple {
    ($($T:ident $i:tt)*) => {
        impl<$($T),*> Sealed for ($($T,)*) {}
        impl<$($T: QueryFilter),*> QueryFilter for ($($T,)*) {}
        impl<$($T: StructuralFilter),*> StructuralFilter for ($($T,)*) {}
        impl<$($T: QueryFilter),*> QueryFilter for Or<($($T,)*)> {}
        impl<$($T: StructuralFilter),*> StructuralFilter for Or<($($T,)*)> {}

        // SAFETY: it declares what its elements reach, but none of their facts.
        #[doc(hidden)]
        unsafe impl<$($T: Term),*> Term for Or<($($T,)*)> {
            type Ids = ($($T::Ids,)*);
            type View<'w> = ($($T::View<'w>,)*);

            const REQUIRES: bool = $($T::REQUIRES)&&*;
            const WATCHES: bool = $($T::WATCHES)||*;

            fn declare(access: &mut Access) {
                access.uncertain(<($($T,)*)>::declare);
            }

            #[inline]
            fn ids(source: &mut impl Resolve) -> Self::Ids {
                <($($T,)*)>::ids(source)
            }

            #[inline]
            fn view(storage: &Storage, ids: Self::Ids, ticks: Ticks) -> Self::View<'_> {
                <($($T,)*)>::view(storage, ids, ticks)
            }

            #[inline]
            fn version(view: Self::View<'_>) -> u64 {
                <($($T,)*)>::version(view)
            }

            #[inline]
            fn blocks(view: Self::View<'_>, region: usize) -> u64 {
                $($T::blocks(view.$i, region))|*
            }

            #[inline]
            fn mask(view: Self::View<'_>, block: usize) -> u64 {
                $($T::mask(view.$i, block))|*
            }
        }
    };
}

ecs_core::__all_tuples!(tuple);
