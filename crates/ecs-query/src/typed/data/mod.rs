//! The terms that fetch something for each match, and the steps by which a loop reaches it.
//!
//! | Step | Made | Is |
//! |---|---|---|
//! | view | once a run | references to the term's columns |
//! | cursor | once a block | pointers to the values of 64 entities |
//! | lane | once a full block | the cursor as array references, which the optimiser knows do not overlap |
//! | item | once an entity | what the game's code gets |

#![allow(unsafe_code, reason = "it states what fetching needs of its callers")]

mod component;
mod composite;
pub(crate) mod derived;

use super::spread::Spread;
use crate::term::Term;

/// What a [`Query`](crate::Query) fetches.
///
/// | Term | Item | Matches entities |
/// |---|---|---|
/// | `&T` | `&T` | with a `T` |
/// | `&mut T` | [`Mut<T>`](ecs_core::Mut) | with a `T` |
/// | [`Entity`](ecs_core::Entity) | `Entity` | all |
/// | `Option<D>` | `Option` of `D`'s | all |
/// | `(A, B, …)` | a tuple | that match each |
/// | a struct that derives `QueryData` | that struct | that match each field |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not something that a query can fetch",
    note = "a query fetches `&T`, `&mut T`, `Entity`, `Option<..>`, tuples of them and structs that derive `QueryData`; filters go in its second parameter"
)]
pub trait QueryData: Fetch {
    /// What one entity yields.
    type Item<'a>;

    /// The same data with every `&mut T` as `&T`.
    type Shared: ReadOnlyData;

    #[doc(hidden)]
    fn share<'w>(view: Self::View<'w>) -> <Self::Shared as Term>::View<'w>;

    /// The item at position `at` of the cursor's block, with guards that set `bit` in `tallies`.
    ///
    /// # Safety
    /// The entity matches, and for `'a` nothing else writes what the item reads or reaches what it
    /// writes. The cursor is direct if `DIRECT`.
    #[doc(hidden)]
    unsafe fn item<'a, const DIRECT: bool>(
        cursor: Self::Cursor<'_>,
        at: usize,
        tallies: Self::Tallies<'a>,
        bit: u64,
    ) -> Self::Item<'a>;
}

/// Data without `&mut T`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` writes, which needs `&mut World`",
    note = "use `world.query()` to write"
)]
pub trait ReadOnlyData: QueryData + ReadOnly {}

/// Seals [`ReadOnlyData`]. `QueryData` alone would not: any crate may implement a trait for
/// `&mut` of a type of its own.
///
/// # Safety
/// The term's items only read, and fetching them touches no change stamp.
pub unsafe trait ReadOnly {}

/// How loops reach a term's values. A method that is added here must be forwarded in `derived.rs`.
///
/// # Safety
/// This also binds the type's [`QueryData`] and [`SliceData`](crate::SliceData), which cannot be
/// implemented without it.
/// - An item, lane or slice reaches only the values of its own entities, in the ways that
///   [`Term::declare`] names. `share` views the same columns.
/// - `missing` returns `None` only for an entity that [`Term::mask`] passes.
/// - `is_direct` and `page_is_direct` are true only if they are of every column.
/// - Only `tallies`, `mark` and `sweep` touch change stamps, so the rest may run on any thread.
pub unsafe trait Fetch: Term {
    /// Where one block's values lie.
    type Cursor<'w>: Copy;
    /// References to the whole of a block.
    type Lane<'w>: Spread;
    /// Per `&mut T`, the word in which its guards report.
    type Tallies<'a>: Copy;
    /// Per `&mut T`, a word for one entity alone. A loop folds these into one stamp per block,
    /// and the optimiser removes them altogether where the write is unconditional.
    type Flags: Default;
    /// Per `&mut T`, the entities of a block whose value was *not* written. Counting this way round
    /// leaves nothing to do for an unconditional write. Beside them, those reached unmarked.
    type Skipped: Copy + Default + Send + Sync + 'static;

    /// The first component that the entity at `index` lacks.
    fn missing(view: Self::View<'_>, index: usize) -> Option<&'static str>;

    /// # Safety
    /// Some entity of `block` matches, and the view's ids were those of its own world.
    unsafe fn cursor<'w>(view: Self::View<'w>, block: usize) -> Self::Cursor<'w>;

    /// Whether every column has a place for each entity of the block.
    fn is_direct(cursor: Self::Cursor<'_>) -> bool;

    /// Starts to load what the item at position `at` is made of.
    #[inline]
    fn prefetch(_cursor: Self::Cursor<'_>, _at: usize) {}

    /// The columns' own words, for guards that may outlive their loop.
    ///
    /// # Safety
    /// As for `cursor` and, if the term writes, for `mark`.
    unsafe fn tallies<'a, 'w: 'a>(view: Self::View<'w>, block: usize) -> Self::Tallies<'a>;

    /// The words of `flags`, for the guards of one entity.
    fn flagged(flags: &Self::Flags) -> Self::Tallies<'_>;

    /// # Safety
    /// The cursor is direct, its whole block matches, and all of its items could be taken.
    unsafe fn lane<'w>(cursor: Self::Cursor<'w>) -> Self::Lane<'w>;

    /// The cursor that a lane came from.
    fn from_lane<'w>(lane: Self::Lane<'w>) -> Self::Cursor<'w>;

    /// Folds the `flags` of the entity at position `at` into `skipped`.
    #[inline]
    fn note(_skipped: &mut Self::Skipped, _flags: &Self::Flags, _at: usize) {}

    /// Marks the `visited` entities of `block` as changed, except those that were skipped.
    ///
    /// # Safety
    /// The view derives from `&mut World`, and this is the thread that holds it.
    #[inline]
    unsafe fn mark(_view: Self::View<'_>, _block: usize, _visited: u64, _skipped: Self::Skipped) {}
}

/// The parts of a [`Fetch`] that writes nothing.
macro_rules! reads_only {
    () => {
        type Tallies<'a> = ();
        type Flags = ();
        type Skipped = ();

        #[inline]
        unsafe fn tallies<'a, 'w: 'a>(_: Self::View<'w>, _: usize) -> Self::Tallies<'a> {}

        #[inline]
        fn flagged((): &()) {}
    };
}

use reads_only;
