//! Hashes that are the same on every platform.

use core::hash::{Hash, Hasher};

/// The hash that saves, rolls and [`Effects::state_hash`](crate::Effects::state_hash) rest on, so
/// it can never change.
pub(crate) fn stable(value: impl Hash) -> u64 {
    let mut hasher = Stable::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A round of SplitMix64, which is one to one.
#[inline]
pub(crate) fn mix(word: u64) -> u64 {
    let mut mixed = word.wrapping_add(GOLDEN);
    mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

/// 2^64 over the golden ratio: the step of SplitMix64.
pub(crate) const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The bits of a number. The sign and payload of a NaN differ between processors, so all are one.
#[inline]
pub(crate) fn bits(number: f64) -> u64 {
    if number.is_nan() { u64::MAX } else { number.to_bits() }
}

/// Mixes each word fully.
pub(crate) type Stable = Words<true>;

/// Takes one multiplication for each word, and mixes at the end. It may change between releases.
pub(crate) type Fast = Words<false>;

/// Takes every integer as a 64-bit word, whatever the platform's byte order and pointer width.
/// Each step is one to one, so a single differing word always shows.
#[derive(Default)]
pub(crate) struct Words<const STABLE: bool>(u64);

macro_rules! write_as_word {
    ($($method:ident: $type:ty),+) => {$(
        #[inline]
        fn $method(&mut self, number: $type) {
            self.write_u64(number as u64);
        }
    )+};
}

impl<const STABLE: bool> Hasher for Words<STABLE> {
    #[inline]
    fn finish(&self) -> u64 {
        if STABLE { self.0 } else { mix(self.0) }
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u8(byte));
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = match STABLE {
            true => mix(self.0 ^ word),
            // Round numbers differ only in their high bits, which a product alone never spreads.
            false => (self.0 ^ !word ^ word >> 32).wrapping_mul(GOLDEN).rotate_left(29),
        };
    }

    fn write_u128(&mut self, number: u128) {
        self.write_u64(number as u64);
        self.write_u64((number >> 64) as u64);
    }

    write_as_word!(write_u8: u8, write_u16: u16, write_u32: u32, write_usize: usize, write_isize: isize);
}
