//! The numbers by which the engine finds its data, and tells whether that has changed.
//!
//! All of them depend on history, so none ever reaches a result, a hash or a save.

use core::sync::atomic::{AtomicUsize, Ordering};

macro_rules! slot {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) struct $name(pub(crate) u32);

        impl From<u32> for $name {
            #[inline]
            fn from(number: u32) -> Self {
                Self(number)
            }
        }

        impl From<$name> for u32 {
            #[inline]
            fn from(slot: $name) -> Self {
                slot.0
            }
        }
    };
}

slot! {
    /// Where an instance is stored.
    InstanceSlot
}

slot! {
    /// Where the record of an actor is stored.
    RecordSlot
}

/// Finds an actor's record for as long as that actor lives, and no other after it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ActorKey {
    pub(crate) slot: RecordSlot,
    pub(crate) serial: u32,
}

impl ActorKey {
    pub(crate) const NONE: Self = Self { slot: RecordSlot(u32::MAX), serial: 0 };
}

/// Stands for one call that writes to an engine. No two calls in a process have the same, whichever
/// engine or clone they go to, so two copies of a thing with the same stamp are equal.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Stamp(pub(crate) u64);

impl Stamp {
    /// No engine has written to it.
    pub(crate) const NONE: Self = Self(0);

    /// The first of 2^32 stamps that nobody else has.
    #[cold]
    pub(crate) fn reserve() -> Self {
        static BLOCKS: AtomicUsize = AtomicUsize::new(0);
        Self((BLOCKS.fetch_add(1, Ordering::Relaxed) as u64) << 32 | 1)
    }

    #[inline]
    pub(crate) fn next(self) -> Self {
        if self.0 as u32 == u32::MAX { Self::reserve() } else { Self(self.0 + 1) }
    }
}
