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

    /// An actor to read, as a reference or a borrow guard. Several may be held at once.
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

    /// Answers a trigger's `Near`: puts the actors of an area into `found`, which is empty, in the
    /// order in which they are to be tried. Says whether the game has a set of that name.
    ///
    /// The order must be the same on every peer. The actor in the middle, and ids that have no
    /// actor, are skipped. [`WithNear`] adds an answer to a host that has none.
    fn near(&self, _query: NearQuery<'_, Self::Id>, _found: &mut Vec<Self::Id>) -> bool {
        false
    }
}

/// Which actors a trigger's `Near` asks for. The engine knows no space and no teams.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearQuery<'a, Id> {
    /// The name of the set, such as `"enemies"`.
    pub set: &'a str,
    /// Whose enemies or allies are meant: the source of the applications.
    pub seen_by: Id,
    /// The actor in the middle.
    pub of: Id,
    /// How far from that actor the area reaches. Without a `range`, this is infinite.
    pub range: f64,
}

impl<'a, Id> NearQuery<'a, Id> {
    /// A query, as for a game's own choice of targets.
    pub fn new(set: &'a str, seen_by: Id, of: Id, range: f64) -> Self {
        Self { set, seen_by, of, range }
    }
}

/// A host together with a function that answers [`Host::near`] for it.
///
/// ```
/// # use gameplay_effects::*;
/// # let splash = TriggerDef::new(TriggerOn::Apply, "wet").to(NearDef::new("all").range(2));
/// # let rules = Rules::builder()
/// #     .effect("splash", EffectDef::new().triggers([splash]))
/// #     .effect("wet", EffectDef::new().duration(5))
/// #     .build()?;
/// # let (mut effects, mut row) = (Effects::new(&rules), vec![Actor::new(&rules); 9]);
/// let mut host = WithNear::new(&mut row, |row, query, found| {
///     found.extend((0..row.len()).filter(|place| place.abs_diff(query.of) as f64 <= query.range));
///     query.set == "all"
/// });
/// effects.apply(&mut host, Application::new("splash", 0))?;
/// assert_eq!([2, 3].map(|place| effects.active(place).len()), [1, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct WithNear<'h, H: ?Sized, F> {
    host: &'h mut H,
    near: F,
}

impl<'h, H: Host + ?Sized, F> WithNear<'h, H, F>
where
    F: Fn(&H, NearQuery<'_, H::Id>, &mut Vec<H::Id>) -> bool,
{
    /// `near` is given the host, and otherwise does what [`Host::near`] says.
    pub fn new(host: &'h mut H, near: F) -> Self {
        Self { host, near }
    }
}

impl<H: Host + ?Sized, F> Host for WithNear<'_, H, F>
where
    F: Fn(&H, NearQuery<'_, H::Id>, &mut Vec<H::Id>) -> bool,
{
    type Id = H::Id;

    #[inline]
    fn actor(&self, id: H::Id) -> Option<impl Deref<Target = Actor>> {
        self.host.actor(id)
    }

    #[inline]
    fn with_actor_mut<R>(&mut self, id: H::Id, f: impl FnOnce(&mut Actor) -> R) -> Option<R> {
        self.host.with_actor_mut(id, f)
    }

    fn ids(&self) -> impl IntoIterator<Item = H::Id> {
        self.host.ids()
    }

    #[inline]
    fn changed(&mut self, id: H::Id) {
        self.host.changed(id);
    }

    fn near(&self, query: NearQuery<'_, H::Id>, found: &mut Vec<H::Id>) -> bool {
        (self.near)(self.host, query, found)
    }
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
