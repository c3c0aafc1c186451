//! Sets of components that are spawned, inserted and removed together.
//!
//! The world works on a [`Flat`] bundle: a tuple of components, or a tree of [`Join`]s over such
//! tuples. Any other bundle, such as a derived struct, only says how to [`Flatten`] itself. That
//! trait is safe and open to the derive, while all that `unsafe` code trusts stays private.

use core::any::{Any, TypeId, type_name};
use core::marker::PhantomData;

use crate::storage::{Places, Storage};
use crate::{Component, Entity, EntityBuilder, EntityError};

/// Components of different types: a tuple of up to 16, such as `(Position, Health)` or `(Stunned,)`,
/// a struct that derives `Bundle`, or a [`Join`] of two bundles.
///
/// Each element of a tuple is one component, even if it is itself a tuple or a derived bundle.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of components",
    note = "for one component, write `(value,)`, or use `insert_one` or `remove_one`",
    note = "for a struct of components, add `#[derive(Bundle)]`"
)]
pub trait Bundle: Sealed + Send + Sync + 'static {}

/// A bundle with the components of two others.
///
/// ```
/// # use ecs_core::{Join, World};
/// # let mut world = World::new();
/// let body = (1.5_f32, 30_u32);
/// let orc = world.spawn(Join(body, ("orc",)));
/// assert!(world.has::<f32>(orc) && world.has::<&str>(orc));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Join<A, B>(pub A, pub B);

/// A component's type, and the name of that type.
pub(crate) type Named = (TypeId, &'static str);

/// The conversion of a bundle to and from its components.
pub trait Flatten: Sized {
    /// Its components.
    type Flat: Flat;

    /// Takes it apart.
    fn into_flat(self) -> Self::Flat;

    /// Puts it together.
    fn from_flat(flat: Self::Flat) -> Self;
}

/// What follows from [`Flatten`]. There is one implementation, so no bundle can override it.
pub trait Sealed: Flatten {
    #[inline]
    fn types() -> impl Iterator<Item = Named> + Clone {
        Self::Flat::named()
    }

    /// The optimiser removes this for every bundle that passes.
    #[inline]
    #[track_caller]
    fn assert_distinct() {
        if let Some(name) = Self::Flat::repeated(|_| false) {
            panic!("the bundle `{}` has `{name}` twice", type_name::<Self>());
        }
    }
}

impl<B: Flatten> Sealed for B {}

/// The workings of a bundle. The entity is alive in every call.
pub trait Flat: Places {
    fn named() -> impl Iterator<Item = Named> + Clone;

    fn has(id: TypeId) -> bool;

    /// The name of a type that it has twice, or that is also `outside` it.
    fn repeated(outside: impl Fn(TypeId) -> bool) -> Option<&'static str>;

    fn find<T: Component>(&mut self) -> Option<&mut T>;

    fn add_to(self, builder: &mut EntityBuilder);

    /// Adds the components, and returns those that they replace. The caller drops those last, so
    /// that a panic there finds the new ones in place.
    fn put(self, storage: &mut Storage, index: usize) -> impl Sized + use<Self>;

    /// Whether the entity has all of the components.
    fn check(storage: &Storage, entity: Entity) -> Result<(), EntityError>;

    /// Moves the components out, after a [`check`](Self::check).
    fn take(storage: &mut Storage, entity: Entity) -> Result<Self, EntityError>;

    /// Moves out those of the components that the entity has, for the caller to drop.
    fn discard(storage: &mut Storage, entity: Entity) -> impl Sized + use<Self>;
}

macro_rules! bundle {
    ($($T:ident $i:tt)*) => {
        impl<$($T: Component),*> Bundle for ($($T,)*) {}

        #[doc(hidden)]
        impl<$($T: Component),*> Flatten for ($($T,)*) {
            type Flat = Self;

            fn into_flat(self) -> Self {
                self
            }

            fn from_flat(flat: Self) -> Self {
                flat
            }
        }

        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<$($T: Component),*> Flat for ($($T,)*) {
            #[inline]
            fn named() -> impl Iterator<Item = Named> + Clone {
                [$((TypeId::of::<$T>(), type_name::<$T>())),*].into_iter()
            }

            #[inline]
            fn has(id: TypeId) -> bool {
                false $(|| id == TypeId::of::<$T>())*
            }

            #[inline]
            fn repeated(outside: impl Fn(TypeId) -> bool) -> Option<&'static str> {
                let ids: &[TypeId] = &[$(TypeId::of::<$T>()),*];
                $(if outside(ids[$i]) || ids[..$i].contains(&ids[$i]) {
                    return Some(type_name::<$T>());
                })*
                None
            }

            #[inline]
            fn find<T: Component>(&mut self) -> Option<&mut T> {
                None $(.or(<dyn Any>::downcast_mut(&mut self.$i)))*
            }

            fn add_to(self, builder: &mut EntityBuilder) {
                $(builder.add(self.$i);)*
            }

            #[inline]
            fn put(self, storage: &mut Storage, index: usize) -> impl Sized + use<$($T),*> {
                ($(storage.put(index, self.$i),)*)
            }

            #[inline]
            fn check(storage: &Storage, entity: Entity) -> Result<(), EntityError> {
                $(storage.get::<$T>(entity.slot()).ok_or_else(|| storage.missing::<$T>(entity))?;)*
                Ok(())
            }

            #[inline]
            fn take(storage: &mut Storage, entity: Entity) -> Result<Self, EntityError> {
                Ok(($(storage.take::<$T>(entity).ok_or_else(|| EntityError::missing::<$T>(entity))?,)*))
            }

            #[inline]
            fn discard(storage: &mut Storage, entity: Entity) -> impl Sized + use<$($T),*> {
                ($(storage.take::<$T>(entity),)*)
            }
        }
    };
}

bundle!();
crate::__all_tuples!(bundle and M 12 N 13 O 14 P 15);

impl<A: Bundle, B: Bundle> Bundle for Join<A, B> {}

#[doc(hidden)]
impl<A: Flatten, B: Flatten> Flatten for Join<A, B> {
    type Flat = Join<A::Flat, B::Flat>;

    #[inline]
    fn into_flat(self) -> Self::Flat {
        Join(self.0.into_flat(), self.1.into_flat())
    }

    #[inline]
    fn from_flat(Join(a, b): Self::Flat) -> Self {
        Self(A::from_flat(a), B::from_flat(b))
    }
}

impl<A: Flat, B: Flat> Flat for Join<A, B> {
    #[inline]
    fn named() -> impl Iterator<Item = Named> + Clone {
        A::named().chain(B::named())
    }

    #[inline]
    fn has(id: TypeId) -> bool {
        A::has(id) || B::has(id)
    }

    #[inline]
    fn repeated(outside: impl Fn(TypeId) -> bool) -> Option<&'static str> {
        A::repeated(&outside).or_else(|| B::repeated(|id| outside(id) || A::has(id)))
    }

    #[inline]
    fn find<T: Component>(&mut self) -> Option<&mut T> {
        self.0.find().or(self.1.find())
    }

    fn add_to(self, builder: &mut EntityBuilder) {
        self.0.add_to(builder);
        self.1.add_to(builder);
    }

    #[inline]
    fn put(self, storage: &mut Storage, index: usize) -> impl Sized + use<A, B> {
        (self.0.put(storage, index), self.1.put(storage, index))
    }

    #[inline]
    fn check(storage: &Storage, entity: Entity) -> Result<(), EntityError> {
        A::check(storage, entity).and_then(|()| B::check(storage, entity))
    }

    #[inline]
    fn take(storage: &mut Storage, entity: Entity) -> Result<Self, EntityError> {
        Ok(Self(A::take(storage, entity)?, B::take(storage, entity)?))
    }

    #[inline]
    fn discard(storage: &mut Storage, entity: Entity) -> impl Sized + use<A, B> {
        (A::discard(storage, entity), B::discard(storage, entity))
    }
}

/// Tells the derive whether a field is a bundle: `Probe::<T>::IS_BUNDLE` finds the inherent constant
/// if `T` is one, and that of [`NotBundle`] otherwise.
#[derive(Debug)]
pub struct Probe<T>(PhantomData<T>);

impl<T: Bundle> Probe<T> {
    /// It is.
    pub const IS_BUNDLE: bool = true;
}

/// The fallback of a [`Probe`].
pub trait NotBundle {
    /// It is not.
    const IS_BUNDLE: bool = false;
}

impl<T> NotBundle for Probe<T> {}

/// A field of a derived bundle.
#[derive(Debug)]
pub struct Part<T, const IS_BUNDLE: bool>(pub T);

impl<T: Component> Flatten for Part<T, false> {
    type Flat = (T,);

    fn into_flat(self) -> (T,) {
        (self.0,)
    }

    fn from_flat((component,): (T,)) -> Self {
        Self(component)
    }
}

impl<T: Bundle> Flatten for Part<T, true> {
    type Flat = T::Flat;

    #[inline]
    fn into_flat(self) -> T::Flat {
        self.0.into_flat()
    }

    #[inline]
    fn from_flat(flat: T::Flat) -> Self {
        Self(T::from_flat(flat))
    }
}
