//! A hint to the processor, for the places where scattered entities would each wait for memory in turn.

#![allow(unsafe_code, reason = "it calls a processor intrinsic")]

/// Starts to load the cache line of `address`, which may be any. It does nothing except on x86-64.
#[inline]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: the processor has SSE, and a prefetch never faults.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}
