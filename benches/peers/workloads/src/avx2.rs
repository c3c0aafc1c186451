//! Builds a contestant's loop for AVX2.

#![allow(unsafe_code, reason = "it calls code compiled for a detected processor feature")]

/// Whether this processor can run [`with_avx2`].
pub fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Calls `body`, compiled for AVX2 if the processor has it. `a` and `b` stay separate arguments, so that the compiler
/// knows that they do not overlap.
#[inline]
pub fn with_avx2<A, B>(a: A, b: B, body: impl FnOnce(A, B)) {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[target_feature(enable = "avx2")]
        fn wide<A, B>(a: A, b: B, body: impl FnOnce(A, B)) {
            body(a, b);
        }
        // SAFETY: the processor has AVX2.
        return unsafe { wide(a, b, body) };
    }
    body(a, b);
}
