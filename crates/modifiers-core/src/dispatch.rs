//! Chooses wider vectors at run time. This is the crate's only unsafe code.

#![allow(unsafe_code, reason = "a target-feature function has no safe caller")]

/// Runs `work`, compiled for AVX where the processor has it. `work` must be inlined to gain.
///
/// AVX has no fused multiply-add, so the bits are the same either way.
#[inline]
pub(crate) fn widest<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(feature = "std", any(target_arch = "x86", target_arch = "x86_64")))]
    if std::is_x86_feature_detected!("avx") {
        #[target_feature(enable = "avx")]
        fn with_avx<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        // SAFETY: `with_avx` requires only AVX, which was detected just above.
        return unsafe { with_avx(work) };
    }
    work()
}
