//! How entity indices are grouped, and helpers for the bitsets over them.
//!
//! A *block* is 64 entities, a *page* is 16 blocks, and a *region* is 64 blocks.

/// Entities in a block: one word of a bitset, and one change stamp.
pub const BLOCK: usize = 64;
/// Entities in a page: the unit in which indices and component memory are handed out.
pub const PAGE: usize = 1024;
/// Blocks in a page.
pub const PAGE_BLOCKS: usize = PAGE / BLOCK;
/// Blocks in a region: one word of a bitset's summary.
pub const REGION_BLOCKS: usize = 64;

/// The bit of `index` in its word.
#[inline]
pub const fn bit(index: usize) -> u64 {
    1 << (index % 64)
}

/// The positions of a word's set bits, rising.
#[derive(Clone, Copy, Debug)]
pub struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let position = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(position)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.count_ones() as usize;
        (len, Some(len))
    }
}

/// Lengthens `vec` to `len` with a sixteenth to spare. Doubling would cost too much: every column
/// has tables as long as its highest entity.
pub(crate) fn lengthen<T>(vec: &mut alloc::vec::Vec<T>, len: usize, fill: impl FnMut() -> T) {
    if len > vec.len() {
        if len > vec.capacity() {
            vec.reserve_exact(len.max(vec.len() + vec.len() / 16) - vec.len());
        }
        vec.resize_with(len, fill);
    }
}

/// Calls a macro once for each tuple length up to 12, with each element's type name and index.
#[doc(hidden)]
#[macro_export]
macro_rules! __all_tuples {
    ($each:ident $(and $($more:tt)*)?) => {
        $crate::__all_tuples!($each [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 $($($more)*)?);
    };
    ($each:ident [$($done:tt)*]) => {};
    ($each:ident [$($done:tt)*] $name:ident $index:tt $($rest:tt)*) => {
        $each!($($done)* $name $index);
        $crate::__all_tuples!($each [$($done)* $name $index] $($rest)*);
    };
}
