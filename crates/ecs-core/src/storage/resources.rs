//! The values of which a world has at most one per type.

#![allow(unsafe_code, reason = "systems borrow distinct resources from one map")]

use alloc::boxed::Box;
use core::any::{Any, TypeId, type_name};
use core::cell::UnsafeCell;
use core::sync::atomic::AtomicU8;

use super::Since;
use crate::type_map::TypeMap;
use crate::{Component, MissingResource, Tick};

/// A world's resources.
#[derive(Debug, Default)]
pub struct Resources(
    TypeMap<Entry>,
    /// Takes no room, and keeps the auto traits that `public-api.txt` gives a world.
    [AtomicU8; 0],
);

#[derive(Debug)]
struct Entry {
    name: &'static str,
    value: Box<UnsafeCell<dyn Any + Send + Sync>>,
    /// Borrowed together with the value.
    ticks: UnsafeCell<ResourceTicks>,
}

/// When a resource was added and when it last changed: by a write, and by a restore.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResourceTicks {
    pub(crate) added: Since,
    pub(crate) changed: Since,
}

impl ResourceTicks {
    /// Whether a reader that has come as far as `since` has yet to see the resource added.
    #[inline]
    pub fn added_since(&self, since: Since) -> bool {
        self.added.writes > since.writes || self.added.restores > since.restores
    }

    /// Whether it has yet to see the resource's latest change.
    #[inline]
    pub fn changed_since(&self, since: Since) -> bool {
        self.changed.writes > since.writes || self.changed.restores > since.restores
    }

    /// Records a write.
    #[inline]
    pub fn mark(&mut self, now: Tick) {
        self.changed.writes = now;
    }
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
        self.with_ticks().map(|(value, _)| value)
    }

    /// The `T` and its ticks.
    ///
    /// # Errors
    /// If there is none.
    #[inline]
    pub fn with_ticks<T: Component>(&self) -> Result<(&T, &ResourceTicks), MissingResource> {
        // SAFETY: whoever writes through `&self` has promised that nothing else reaches the value.
        self.find::<T>().map(|(value, ticks)| unsafe { (&*value, &*ticks) })
    }

    /// The `T` and its ticks, mutably.
    ///
    /// # Errors
    /// If there is none.
    ///
    /// # Safety
    /// Nothing else reaches the `T` or its ticks while the references live.
    #[inline]
    #[expect(clippy::mut_from_ref, reason = "systems borrow distinct resources from one map")]
    pub unsafe fn get_unchecked<T: Component>(
        &self,
    ) -> Result<(&mut T, &mut ResourceTicks), MissingResource> {
        // SAFETY: the caller's promise.
        self.find::<T>().map(|(value, ticks)| unsafe { (&mut *value, &mut *ticks) })
    }

    /// The `T`, without marking it.
    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self) -> Result<&mut T, MissingResource> {
        self.with_ticks_mut().map(|(value, _)| value)
    }

    #[inline]
    pub(crate) fn with_ticks_mut<T: Component>(
        &mut self,
    ) -> Result<(&mut T, &mut ResourceTicks), MissingResource> {
        // SAFETY: the map is borrowed exclusively.
        unsafe { self.get_unchecked() }
    }

    /// The ticks of the resource of type `id`.
    pub(crate) fn ticks(&self, id: TypeId) -> Option<ResourceTicks> {
        // SAFETY: as in `with_ticks`.
        self.0.get(&id).map(|entry| unsafe { *entry.ticks.get() })
    }

    pub(crate) fn ticks_mut(&mut self, id: TypeId) -> Option<&mut ResourceTicks> {
        self.0.get_mut(&id).map(|entry| entry.ticks.get_mut())
    }

    /// Gives each resource the ticks that it has in `source`, whose values were just copied here.
    ///
    /// Readers that were not put back with the world hear of a difference at the tick `restored`.
    /// A capture ends its tick, so equal ticks mean that nothing was marked in between.
    pub(crate) fn copy_ticks(&mut self, source: &Self, restored: Tick) {
        for (&id, entry) in &mut self.0 {
            let (Some(from), to) = (source.ticks(id), entry.ticks.get_mut()) else { continue };
            for (from, to) in [(from.added, &mut to.added), (from.changed, &mut to.changed)] {
                if from.writes != to.writes {
                    *to = Since { writes: from.writes, restores: restored };
                }
            }
        }
    }

    /// Stores a `T`, without marking it.
    pub(crate) fn insert<T: Component>(&mut self, value: T) -> Option<T> {
        if let Ok(old) = self.get_mut::<T>() {
            return Some(core::mem::replace(old, value));
        }
        let entry = Entry {
            name: type_name::<T>(),
            value: Box::new(UnsafeCell::new(value)),
            ticks: UnsafeCell::default(),
        };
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
    fn find<T: Component>(&self) -> Result<(*mut T, *mut ResourceTicks), MissingResource> {
        let entry = self.0.get(&TypeId::of::<T>()).ok_or_else(MissingResource::of::<T>)?;
        Ok((entry.value.get().cast(), entry.ticks.get()))
    }
}
