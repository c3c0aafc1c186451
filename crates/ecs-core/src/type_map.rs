//! Maps keyed by type.

use alloc::boxed::Box;
use core::any::{Any, TypeId};
use core::hash::{BuildHasherDefault, Hasher};

/// A map that spends nothing on hashing: a `TypeId` is a hash already.
pub(crate) type TypeMap<V> = hashbrown::HashMap<TypeId, V, BuildHasherDefault<PassThrough>>;

#[derive(Default)]
pub(crate) struct PassThrough(u64);

impl Hasher for PassThrough {
    #[inline(always)]
    fn write_u64(&mut self, hash: u64) {
        self.0 ^= hash;
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = self.0.rotate_left(8) ^ u64::from(byte);
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// At most one value of each type. The crates above keep their per-world caches in one.
#[derive(Debug, Default)]
pub struct AnyMap(TypeMap<Box<dyn Any + Send + Sync>>);

impl AnyMap {
    /// The `T`, if there is one.
    #[inline]
    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.get_mut(&TypeId::of::<T>())?.downcast_mut()
    }

    /// Stores `value`, in place of any other `T`.
    pub fn insert<T: Any + Send + Sync>(&mut self, value: T) {
        self.0.insert(TypeId::of::<T>(), Box::new(value));
    }
}
