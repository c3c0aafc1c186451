//! The handle by which a game names an entity.

use core::fmt;
use core::num::NonZeroU32;

/// A handle to an entity: a slot's index and which of the slot's occupants it was.
///
/// A handle stays dead for good once its entity is despawned, even when the slot is used again.
/// Handles order by index, which is the order of iteration.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    index: u32,
    /// Always odd. A slot's counter is even while the slot is empty, so one comparison shows both
    /// that it is occupied and by whom.
    counter: NonZeroU32,
}

impl Entity {
    /// A handle that is dead in every world, for fields that have no entity yet.
    pub const DANGLING: Self = Self::new(u32::MAX as usize, 1);

    /// The most entities that one world can hold.
    pub const LIMIT: usize = 1 << 28;

    #[inline]
    pub(crate) const fn new(index: usize, counter: u32) -> Self {
        let Some(counter) = NonZeroU32::new(counter | 1) else { unreachable!() };
        Self { index: index as u32, counter }
    }

    /// The slot. No two live entities share one, so it can index a side table.
    #[inline]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// How many entities had this slot before.
    pub const fn generation(self) -> u32 {
        self.counter.get() / 2
    }

    /// The handle as one number, for scripts and network messages.
    pub const fn to_bits(self) -> u64 {
        (self.generation() as u64) << 32 | self.index as u64
    }

    /// The inverse of [`to_bits`](Self::to_bits); `None` for a number that it cannot return.
    pub const fn from_bits(bits: u64) -> Option<Self> {
        if bits >> 63 != 0 {
            return None;
        }
        Some(Self::new(bits as u32 as usize, (bits >> 32) as u32 * 2))
    }

    #[inline]
    pub(crate) const fn slot(self) -> usize {
        self.index as usize
    }

    #[inline]
    pub(crate) const fn counter(self) -> u32 {
        self.counter.get()
    }
}

/// Prints the index and the generation, as in `7v0`.
impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation())
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
