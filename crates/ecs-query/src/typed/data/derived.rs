//! What the output of `#[derive(QueryData)]` calls.
//!
//! The derive implements the safe trait [`Field`], which names the tuple that the struct stands for.
//! The macro here then forwards every method of a term to that tuple. It cannot be a blanket impl,
//! which would overlap with that for `&T`.

#![allow(unsafe_code, reason = "it passes its callers' promises on to a tuple")]

use ecs_core::{Component, Entity, Mut};

use super::QueryData;

/// The type of a field in a struct that a query yields.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not something that a query can yield",
    note = "a field is `&'a T`, `Mut<'a, T>`, `&'a mut T`, `Entity`, an `Option` or a tuple of them, or a struct that derives `QueryData`"
)]
pub trait Field<'a> {
    /// The term that fetches it.
    type Data: QueryData + 'static;
    /// What stands in its place where a query only reads.
    type Shared;

    /// Makes it from what that term yields.
    fn from_item(item: <Self::Data as QueryData>::Item<'a>) -> Self;
}

macro_rules! field {
    ([$($params:tt)*] $Type:ty, $Data:ty, $Shared:ty, $item:ident => $convert:expr) => {
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<'a, $($params)*> Field<'a> for $Type {
            type Data = $Data;
            type Shared = $Shared;

            #[inline]
            fn from_item($item: <Self::Data as QueryData>::Item<'a>) -> Self {
                $convert
            }
        }
    };
    ($($T:ident $i:tt)*) => {
        field!([$($T: Field<'a>),*] ($($T,)*), ($($T::Data,)*), ($($T::Shared,)*), item => ($($T::from_item(item.$i),)*));
    };
}

field!([] Entity, Entity, Entity, item => item);
field!([T: Component] &'a T, &'static T, &'a T, item => item);
field!([T: Component] Mut<'a, T>, &'static mut T, &'a T, item => item);
field!([T: Component] &'a mut T, &'static mut T, &'a T, item => item.into_inner());
field!([F: Field<'a>] Option<F>, Option<F::Data>, Option<F::Shared>, item => item.map(F::from_item));
field!();
ecs_core::__all_tuples!(field);

/// The tuple that a derived struct stands for.
pub type Base<T> = <T as Field<'static>>::Data;

/// Type equality, with a message for the one way in which a derive can miss it.
#[diagnostic::on_unimplemented(
    message = "a struct that derives `QueryData` writes through a nested struct or an alias",
    note = "add `#[ecs(mutable)]` to it"
)]
pub trait Same<T> {}

#[diagnostic::do_not_recommend]
impl<T> Same<T> for T {}

/// Holds a derived struct's twin to the columns of the struct itself.
pub const fn assert_shared<D: QueryData<Shared: Same<S>>, S>() {}

/// Implements `QueryData` for a struct that is a [`Field`].
///
/// # Safety
/// The brackets hold generic parameters and a `where` clause, and nothing else. The three types are
/// one struct: with its own lifetime, with that of an item, and with `'static`.
#[doc(hidden)]
#[macro_export]
macro_rules! __query_data {
    (unsafe impl $params:tt for $Type:ty, where $bounds:tt, $a:lifetime => $Item:ty, $Static:ty, $($reads:ident)?) => {
        const _: () = {
            use $crate::__derive as __ecs;
            $crate::__query_data!(@unsafe $params $bounds $Type, $a, $Item, __ecs::Base<$Static>, <$Static as __ecs::Field<'static>>::Shared);
            $($crate::__query_data!(@unsafe $reads $params $bounds $Type, __ecs::Base<$Static>);)?
        };
    };
    (@unsafe read_only [$($params:tt)*] [$($bounds:tt)*] $Type:ty, $Base:ty) => {
        // SAFETY: it is its own shared form, which `share` has checked of its tuple too.
        unsafe impl $($params)* __ecs::ReadOnly for $Type $($bounds)* {}
        impl $($params)* $crate::ReadOnlyData for $Type $($bounds)* {}
    };
    (@unsafe [$($params:tt)*] [$($bounds:tt)*] $Type:ty, $a:lifetime, $Item:ty, $Base:ty, $Shared:ty) => {
        // SAFETY: every item of the trait is that of the tuple.
        unsafe impl $($params)* __ecs::Term for $Type $($bounds)* {
            type Ids = <$Base as __ecs::Term>::Ids;
            type View<'__w> = <$Base as __ecs::Term>::View<'__w>;

            const REQUIRES: bool = <$Base as __ecs::Term>::REQUIRES;
            const WATCHES: bool = <$Base as __ecs::Term>::WATCHES;

            $crate::__query_data! { @forward $Base, Term;
                [fn] declare(access: &mut __ecs::Access);
                [fn] ids(source: &mut impl __ecs::Resolve) -> Self::Ids;
                [fn] view(storage: &__ecs::Storage, ids: Self::Ids, ticks: __ecs::Ticks) -> Self::View<'_>;
                [fn] version(view: Self::View<'_>) -> u64;
                [fn] blocks(view: Self::View<'_>, region: usize) -> u64;
                [fn] mask(view: Self::View<'_>, block: usize) -> u64;
            }
        }

        // SAFETY: as for `Term`.
        unsafe impl $($params)* __ecs::Fetch for $Type $($bounds)* {
            type Cursor<'__w> = <$Base as __ecs::Fetch>::Cursor<'__w>;
            type Lane<'__w> = <$Base as __ecs::Fetch>::Lane<'__w>;
            type Tallies<'__t> = <$Base as __ecs::Fetch>::Tallies<'__t>;
            type Flags = <$Base as __ecs::Fetch>::Flags;
            type Skipped = <$Base as __ecs::Fetch>::Skipped;

            $crate::__query_data! { @forward $Base, Fetch;
                [fn] missing(view: Self::View<'_>, index: usize) -> ::core::option::Option<&'static str>;
                [unsafe fn] cursor['__w](view: Self::View<'__w>, block: usize) -> Self::Cursor<'__w>;
                [fn] is_direct(cursor: Self::Cursor<'_>) -> bool;
                [fn] prefetch(cursor: Self::Cursor<'_>, at: usize);
                [unsafe fn] tallies['__t, '__w: '__t](view: Self::View<'__w>, block: usize) -> Self::Tallies<'__t>;
                [fn] flagged(flags: &Self::Flags) -> Self::Tallies<'_>;
                [unsafe fn] lane['__w](cursor: Self::Cursor<'__w>) -> Self::Lane<'__w>;
                [fn] from_lane['__w](lane: Self::Lane<'__w>) -> Self::Cursor<'__w>;
                [fn] note(skipped: &mut Self::Skipped, flags: &Self::Flags, at: usize);
                [unsafe fn] mark(view: Self::View<'_>, block: usize, visited: u64, skipped: Self::Skipped);
            }
        }

        impl $($params)* $crate::QueryData for $Type $($bounds)* {
            type Item<$a> = $Item;
            type Shared = $Shared;

            #[inline]
            fn share<'__w>(view: Self::View<'__w>) -> <Self::Shared as __ecs::Term>::View<'__w> {
                __ecs::assert_shared::<$Base, __ecs::Base<$Shared>>();
                <$Base as $crate::QueryData>::share(view)
            }

            #[inline]
            unsafe fn item<$a, const __DIRECT: bool>(
                cursor: Self::Cursor<'_>,
                at: usize,
                tallies: Self::Tallies<$a>,
                bit: u64,
            ) -> Self::Item<$a> {
                // SAFETY: the caller's promise holds for the tuple.
                let item = unsafe { <$Base as $crate::QueryData>::item::<__DIRECT>(cursor, at, tallies, bit) };
                <$Item as __ecs::Field<$a>>::from_item(item)
            }
        }
    };
    (@forward $Base:ty, $Trait:ident; $(
        [$($kind:tt)*] $name:ident $([$($lifetimes:tt)*])? ($($argument:ident: $Type:ty),*) $(-> $Output:ty)?;
    )*) => {$(
        #[inline]
        #[allow(unsafe_op_in_unsafe_fn, reason = "the caller's promise holds for the tuple")]
        $($kind)* $name $(<$($lifetimes)*>)? ($($argument: $Type),*) $(-> $Output)? {
            <$Base as __ecs::$Trait>::$name($($argument),*)
        }
    )*};
}
