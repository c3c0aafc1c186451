//! Calls that let the optimiser vectorise.
//!
//! The optimiser knows that two references do not overlap only when they are separate arguments of
//! a function that is not inlined. That boundary is also where wider instructions are chosen.
//! They give the same bits, since Rust never fuses or reorders floating-point operations.

#![allow(unsafe_code, reason = "it calls code compiled for a detected processor feature")]

/// References to one stretch of each of a query's columns.
pub trait Spread: Sized {
    /// Returns `body(self, state)`, computed behind such a boundary.
    fn spread<S, R>(self, state: &mut S, body: impl FnOnce(Self, &mut S) -> R) -> R;
}

/// A value that passes the boundary with nothing to gain from it.
#[derive(Debug)]
pub struct Opaque<T>(pub T);

macro_rules! tuple {
    ($($T:ident $i:tt)*) => {
        #[allow(non_snake_case, clippy::too_many_arguments, reason = "one argument per element")]
        impl<$($T),*> Spread for ($($T,)*) {
            #[inline]
            fn spread<S, R>(self, state: &mut S, body: impl FnOnce(Self, &mut S) -> R) -> R {
                #[cfg(all(feature = "std", target_arch = "x86_64"))]
                if std::is_x86_feature_detected!("avx2") {
                    #[inline(never)]
                    #[target_feature(enable = "avx2")]
                    fn wide<$($T,)* S, R>(
                        $($T: $T,)* state: &mut S, body: impl FnOnce(($($T,)*), &mut S) -> R,
                    ) -> R {
                        body(($($T,)*), state)
                    }
                    // SAFETY: the processor has AVX2.
                    return unsafe { wide($(self.$i,)* state, body) };
                }
                #[inline(never)]
                fn plain<$($T,)* S, R>(
                    $($T: $T,)* state: &mut S, body: impl FnOnce(($($T,)*), &mut S) -> R,
                ) -> R {
                    body(($($T,)*), state)
                }
                plain($(self.$i,)* state, body)
            }
        }
    };
}

tuple!();
ecs_core::__all_tuples!(tuple);

macro_rules! alone {
    ($([$($generics:tt)*] $Type:ty),*) => {$(
        impl<$($generics)*> Spread for $Type {
            #[inline]
            fn spread<S, R>(self, state: &mut S, body: impl FnOnce(Self, &mut S) -> R) -> R {
                (self,).spread(state, #[inline(always)] |(this,), state| body(this, state))
            }
        }
    )*};
}

alone!([T: ?Sized] &T, [T: ?Sized] &mut T, [T] Opaque<T>, [] super::EntityRun<'_>);
