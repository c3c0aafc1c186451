use core::any::{TypeId, type_name};

use crate::storage::{Places, Storage};
use crate::{Component, Entity, EntityError};

/// A tuple of up to 16 components of different types, such as `(Position, Health)` or `(Stunned,)`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of components",
    note = "for one component, write `(value,)`, or use `insert_one` or `remove_one`"
)]
pub trait Bundle: Sealed + Send + Sync + 'static {}

/// The workings of a bundle. The entity is alive in every call.
pub trait Sealed: Places {
    fn types() -> impl AsRef<[(TypeId, &'static str)]>;

    fn put(self, storage: &mut Storage, index: usize);

    /// Moves all of the components out, or none.
    fn take(storage: &mut Storage, entity: Entity) -> Result<Self, EntityError>;

    /// Drops those of the components that the entity has.
    fn discard(storage: &mut Storage, entity: Entity);

    /// The optimiser removes this for every bundle that passes.
    #[inline(always)]
    #[track_caller]
    fn assert_distinct() {
        let types = Self::types();
        let types = types.as_ref();
        for (at, (id, name)) in types.iter().enumerate() {
            let repeated = types[..at].iter().any(|(other, _)| other == id);
            assert!(!repeated, "the bundle `{}` has `{name}` twice", type_name::<Self>());
        }
    }
}

macro_rules! bundle {
    ($($T:ident $i:tt)*) => {
        impl<$($T: Component),*> Bundle for ($($T,)*) {}

        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<$($T: Component),*> Sealed for ($($T,)*) {
            #[inline(always)]
            fn types() -> impl AsRef<[(TypeId, &'static str)]> {
                [$((TypeId::of::<$T>(), type_name::<$T>())),*]
            }

            #[inline]
            fn put(self, storage: &mut Storage, index: usize) {
                // The old values are dropped last, so that a panic there finds the new ones in place.
                let replaced = ($(storage.put(index, self.$i),)*);
            }

            #[inline]
            fn take(storage: &mut Storage, entity: Entity) -> Result<Self, EntityError> {
                $(storage.get::<$T>(entity.slot()).ok_or_else(|| EntityError::missing::<$T>(entity))?;)*
                Ok(($(storage.take::<$T>(entity).ok_or_else(|| EntityError::missing::<$T>(entity))?,)*))
            }

            #[inline]
            fn discard(storage: &mut Storage, entity: Entity) {
                let removed = ($(storage.take::<$T>(entity),)*);
            }
        }
    };
}

bundle!();
crate::__all_tuples!(bundle and M 12 N 13 O 14 P 15);
