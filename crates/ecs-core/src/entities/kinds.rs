//! Numbers for the sets of types that entities are spawned with. The allocator gives each such *kind*
//! its own pages, so that like entities are neighbours in memory.

use alloc::vec::Vec;
use core::any::TypeId;

use hashbrown::HashMap;

use crate::Bundle;
use crate::bundle::Named;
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
    by_types: HashMap<Vec<Named>, Kind>,
    /// By kind, from the first after [`Kind::SHARED`].
    types: Vec<Vec<Named>>,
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

    /// The types of `kind`, sorted.
    pub(crate) fn types(&self, kind: Kind) -> &[Named] {
        &self.types[kind.index() - 1]
    }

    /// As [`of_types`](Self::of_types), but it allocates only for a new kind.
    pub(crate) fn of_sorted(&mut self, types: &[Named]) -> Kind {
        self.by_types.get(types).copied().unwrap_or_else(|| {
            self.types.push(types.to_vec());
            let kind = Kind(self.types.len() as u32);
            self.by_types.insert(types.to_vec(), kind);
            kind
        })
    }

    pub(crate) fn of_types(&mut self, mut types: Vec<Named>) -> Kind {
        types.sort_unstable();
        self.of_sorted(&types)
    }
}
