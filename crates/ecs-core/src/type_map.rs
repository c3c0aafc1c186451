//! Maps keyed by type.

use alloc::boxed::Box;
use core::any::{Any, TypeId};
use core::hash::{BuildHasherDefault, Hash, Hasher};

use crate::ComponentId;

/// A map that spends nothing on hashing: a `TypeId` is a hash already.
pub(crate) type TypeMap<V> = hashbrown::HashMap<TypeId, V, BuildHasherDefault<PassThrough>>;

#[derive(Default)]
pub(crate) struct PassThrough(u64);

impl Hasher for PassThrough {
    #[inline]
    fn write_u64(&mut self, hash: u64) {
        self.0 ^= hash;
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = self.0.rotate_left(8) ^ u64::from(byte);
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// The id of each component type.
///
/// Every access by handle starts here, so a type is first looked for in a direct-mapped table, at
/// a position that the compiler works out from its hash. A type that collides there goes to a hash map.
#[derive(Debug)]
pub(crate) struct ComponentIds {
    table: Box<[(TypeId, ComponentId); TABLE_LEN]>,
    overflow: TypeMap<ComponentId>,
}

const TABLE_LEN: usize = 256;

/// Marks the unused entries of the table.
enum Unused {}

impl ComponentIds {
    pub(crate) fn new() -> Self {
        let table = Box::new([(TypeId::of::<Unused>(), ComponentId::UNKNOWN); TABLE_LEN]);
        Self { table, overflow: TypeMap::default() }
    }

    #[inline]
    pub(crate) fn get<T: 'static>(&self) -> Option<ComponentId> {
        let (holder, id) = self.table[position(TypeId::of::<T>())];
        if holder == TypeId::of::<T>() {
            return Some(id);
        }
        core::hint::cold_path();
        self.overflow.get(&TypeId::of::<T>()).copied()
    }

    pub(crate) fn insert(&mut self, of: TypeId, id: ComponentId) {
        match &mut self.table[position(of)] {
            free if free.0 == TypeId::of::<Unused>() => *free = (of, id),
            _ => drop(self.overflow.insert(of, id)),
        }
    }
}

#[inline]
fn position(of: TypeId) -> usize {
    let mut hasher = PassThrough::default();
    of.hash(&mut hasher);
    hasher.finish() as usize % TABLE_LEN
}

/// At most one value of each type.
pub(crate) type AnyMap = TypeMap<Box<dyn Any + Send + Sync>>;

/// What the crates above keep per world, by type.
///
/// A value is reached only by naming its type, and the map itself is never lent. So a value of a
/// private type stays in the world that it was made for, which `unsafe` code may rely on.
#[derive(Debug)]
pub struct Caches<'w>(pub(crate) &'w mut AnyMap);

impl<'w> Caches<'w> {
    /// The `T`, if there is one.
    #[inline]
    pub fn get_mut<T: Any>(self) -> Option<&'w mut T> {
        self.0.get_mut(&TypeId::of::<T>())?.downcast_mut()
    }

    /// Stores `value`, in place of any other `T`.
    pub fn insert<T: Any + Send + Sync>(self, value: T) {
        self.0.insert(TypeId::of::<T>(), Box::new(value));
    }
}
