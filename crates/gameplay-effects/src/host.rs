//! How the engine reaches the game's actors.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::hash::Hash;
use core::ops::Deref;

use crate::Actor;

/// What a game calls its actors by: an index, an entity, a key. Every type that can be one is.
pub trait ActorId: Copy + Ord + Hash + Debug {}

impl<T: Copy + Ord + Hash + Debug> ActorId for T {}

/// Wherever a game keeps its [`Actor`]s.
///
/// Slices, arrays, `Vec`s and maps are hosts already, of `Actor` or of any type that has one and
/// implements `AsRef<Actor>` and `AsMut<Actor>`. For an ECS, wrap its world or a query.
///
/// ```
/// use gameplay_effects::{Actor, Host};
/// use std::ops::Deref;
///
/// struct Party {
///     members: Vec<Option<Actor>>,
///     redraw: bool,
/// }
///
/// impl Host for Party {
///     type Id = usize;
///
///     fn actor(&self, id: usize) -> Option<impl Deref<Target = Actor>> {
///         self.members.get(id)?.as_ref()
///     }
///     fn with_actor_mut<R>(&mut self, id: usize, f: impl FnOnce(&mut Actor) -> R) -> Option<R> {
///         self.members.get_mut(id)?.as_mut().map(f)
///     }
///     fn ids(&self) -> impl IntoIterator<Item = usize> {
///         (0..self.members.len()).filter(|&id| self.members[id].is_some())
///     }
///     fn changed(&mut self, _id: usize) {
///         self.redraw = true;
///     }
/// }
/// ```
pub trait Host {
    /// What names an actor. An actor keeps its id for as long as it lives.
    type Id: ActorId;

    /// An actor to read, as a reference or a borrow guard. Two may be held at once.
    fn actor(&self, id: Self::Id) -> Option<impl Deref<Target = Actor>>;

    /// Lends an actor to `f` for writing, so that the host can hold a guard or a lock meanwhile.
    ///
    /// Every write comes through here, so this is what an incremental checkpoint must see. Many
    /// writes move no value, so leave change detection to [`changed`](Self::changed).
    fn with_actor_mut<R>(&mut self, id: Self::Id, f: impl FnOnce(&mut Actor) -> R) -> Option<R>;

    /// Every actor's id, in any order. Only saves, loads, reloads and hashes ask.
    fn ids(&self) -> impl IntoIterator<Item = Self::Id>;

    /// Hears that one of an actor's values, tags or states has moved, perhaps more than once.
    fn changed(&mut self, _id: Self::Id) {}
}

macro_rules! host_by_index {
    ($([$($generics:tt)*] $type:ty),+) => {$(
        impl<T: AsRef<Actor> + AsMut<Actor>, $($generics)*> Host for $type {
            type Id = usize;

            #[inline]
            fn actor(&self, id: usize) -> Option<impl Deref<Target = Actor>> {
                self.get(id).map(T::as_ref)
            }

            #[inline]
            fn with_actor_mut<R>(&mut self, id: usize, f: impl FnOnce(&mut Actor) -> R) -> Option<R> {
                self.get_mut(id).map(T::as_mut).map(f)
            }

            fn ids(&self) -> impl IntoIterator<Item = usize> {
                0..self.len()
            }
        }
    )+};
}

host_by_index!([] [T], [] Vec<T>, [const N: usize] [T; N]);

macro_rules! host_by_key {
    ([$($generics:tt)*] $type:ty) => {
        impl<K: ActorId, T: AsRef<Actor> + AsMut<Actor>, $($generics)*> Host for $type {
            type Id = K;

            #[inline]
            fn actor(&self, id: K) -> Option<impl Deref<Target = Actor>> {
                self.get(&id).map(T::as_ref)
            }

            #[inline]
            fn with_actor_mut<R>(&mut self, id: K, f: impl FnOnce(&mut Actor) -> R) -> Option<R> {
                self.get_mut(&id).map(T::as_mut).map(f)
            }

            fn ids(&self) -> impl IntoIterator<Item = K> {
                self.keys().copied()
            }
        }
    };
}

host_by_key!([] BTreeMap<K, T>);
#[cfg(feature = "std")]
host_by_key!([S: core::hash::BuildHasher] std::collections::HashMap<K, T, S>);
