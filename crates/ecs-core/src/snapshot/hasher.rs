use core::fmt;
use core::hash::Hasher;

use twox_hash::XxHash64;

/// The hasher behind [state hashes](crate::SnapshotRegistry::hash): XXH64 with seed 0, over numbers
/// in little-endian order, with `usize` and `isize` widened to 64 bits.
///
/// It detects accidents, not forgery.
#[derive(Clone)]
pub struct StateHasher(XxHash64);

impl StateHasher {
    /// A hasher that has been fed nothing.
    pub fn new() -> Self {
        Self(XxHash64::with_seed(0))
    }

    /// Feeds it a float's bits. Every NaN counts as one, since their bits differ between processors.
    pub fn write_f32(&mut self, value: f32) {
        self.write_u32(if value.is_nan() { u32::MAX } else { value.to_bits() });
    }

    /// As [`write_f32`](Self::write_f32).
    pub fn write_f64(&mut self, value: f64) {
        self.write_u64(if value.is_nan() { u64::MAX } else { value.to_bits() });
    }

    /// Feeds it a length and then that many bytes, so that neighbours cannot run together.
    pub(super) fn write_counted(&mut self, bytes: &[u8]) {
        self.write_usize(bytes.len());
        self.write(bytes);
    }
}

macro_rules! integers {
    ($($method:ident($from:ty) as $to:ty;)*) => {$(
        #[inline]
        fn $method(&mut self, value: $from) {
            self.write(&(value as $to).to_le_bytes());
        }
    )*};
}

impl Hasher for StateHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0.finish()
    }

    // The other signed integers go through these by default.
    integers! {
        write_u16(u16) as u16;
        write_u32(u32) as u32;
        write_u64(u64) as u64;
        write_u128(u128) as u128;
        write_usize(usize) as u64;
        write_isize(isize) as i64;
    }
}

impl Default for StateHasher {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for StateHasher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "StateHasher({:#018x})", self.finish())
    }
}
