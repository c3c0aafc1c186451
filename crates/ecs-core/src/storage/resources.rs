//! The values of which a world has at most one per type.

#![allow(unsafe_code, reason = "systems borrow distinct resources from one map")]

use alloc::boxed::Box;
use core::any::{Any, TypeId, type_name};
use core::cell::UnsafeCell;

use crate::type_map::TypeMap;
use crate::{Component, MissingResource};

/// A world's resources.
#[derive(Debug, Default)]
pub struct Resources(TypeMap<Entry>);

#[derive(Debug)]
struct Entry {
    name: &'static str,
    value: Box<UnsafeCell<dyn Any + Send + Sync>>,
}

// SAFETY: the values are `Sync`, and writing one through `&self` is `unsafe` and demands that
// nothing else reach it.
unsafe impl Sync for Resources {}

impl Resources {
    /// The `T`.
    ///
    /// # Errors
    /// If there is none.
    #[inline]
    pub fn get<T: Component>(&self) -> Result<&T, MissingResource> {
        // SAFETY: whoever writes through `&self` has promised that nothing else reaches the value.
        self.find::<T>().map(|value| unsafe { &*value })
    }

    /// The `T`, mutably.
    ///
    /// # Errors
    /// If there is none.
    ///
    /// # Safety
    /// Nothing else reaches the `T` while the reference lives.
    #[inline]
    #[expect(clippy::mut_from_ref, reason = "systems borrow distinct resources from one map")]
    pub unsafe fn get_unchecked<T: Component>(&self) -> Result<&mut T, MissingResource> {
        // SAFETY: the caller's promise.
        self.find::<T>().map(|value| unsafe { &mut *value })
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self) -> Result<&mut T, MissingResource> {
        // SAFETY: the map is borrowed exclusively.
        unsafe { self.get_unchecked() }
    }

    pub(crate) fn insert<T: Component>(&mut self, value: T) -> Option<T> {
        if let Ok(old) = self.get_mut::<T>() {
            return Some(core::mem::replace(old, value));
        }
        let entry = Entry { name: type_name::<T>(), value: Box::new(UnsafeCell::new(value)) };
        self.0.insert(TypeId::of::<T>(), entry);
        None
    }

    pub(crate) fn remove<T: Component>(&mut self) -> Option<T> {
        let value = Box::into_raw(self.0.remove(&TypeId::of::<T>())?.value);
        // SAFETY: the entry under a type's id was boxed as an `UnsafeCell` of that type.
        Some(unsafe { Box::from_raw(value.cast::<UnsafeCell<T>>()) }.into_inner())
    }

    /// Each resource's type, in no order.
    pub(crate) fn types(&self) -> impl Iterator<Item = (TypeId, &'static str)> + '_ {
        self.0.iter().map(|(&id, entry)| (id, entry.name))
    }

    #[inline]
    fn find<T: Component>(&self) -> Result<*mut T, MissingResource> {
        let entry = self.0.get(&TypeId::of::<T>()).ok_or_else(MissingResource::of::<T>)?;
        Ok(entry.value.get().cast())
    }
}
