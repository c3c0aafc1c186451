//! Numbers for the sets of types that entities are spawned with. The allocator gives each such *kind*
//! its own pages, so that like entities are neighbours in memory.

use alloc::vec::Vec;
use core::any::TypeId;

use hashbrown::HashMap;

use crate::Bundle;
use crate::type_map::TypeMap;

/// The set of component types with which an entity was spawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind(pub(super) u32);

impl Kind {
    /// Owns the pages that small kinds share.
    pub(super) const SHARED: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Numbers the kinds. The numbers never reach a result.
#[derive(Debug, Default)]
pub(crate) struct Kinds {
    by_bundle: TypeMap<Kind>,
    by_types: HashMap<Vec<(TypeId, &'static str)>, Kind>,
}

impl Kinds {
    #[inline]
    pub(crate) fn of<B: Bundle>(&mut self) -> Kind {
        match self.by_bundle.get(&TypeId::of::<B>()) {
            Some(&kind) => kind,
            None => self.learn::<B>(),
        }
    }

    #[cold]
    fn learn<B: Bundle>(&mut self) -> Kind {
        B::assert_distinct();
        let kind = self.of_types(B::types().collect());
        self.by_bundle.insert(TypeId::of::<B>(), kind);
        kind
    }

    /// The types of `kind`.
    #[cfg(feature = "serde")]
    pub(crate) fn types(&self, kind: Kind) -> &[(TypeId, &'static str)] {
        self.by_types.iter().find(|(_, known)| **known == kind).map_or(&[], |(types, _)| types)
    }

    /// As [`of_types`](Self::of_types), but it allocates only for a new kind.
    pub(crate) fn of_sorted(&mut self, types: &[(TypeId, &'static str)]) -> Kind {
        self.by_types.get(types).copied().unwrap_or_else(|| self.of_types(types.to_vec()))
    }

    pub(crate) fn of_types(&mut self, mut types: Vec<(TypeId, &'static str)>) -> Kind {
        types.sort_unstable();
        let next = Kind(self.by_types.len() as u32 + 1);
        *self.by_types.entry(types).or_insert(next)
    }
}
