//! The size of a modifier.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::sync::Arc;
use core::convert::Infallible;

/// The size of a modifier, worked out in a context of type `C`.
///
/// `f64` is the plain one. Implement it for every `C: ModifierContext`, or only for a richer
/// context of your own.
///
/// ```
/// use core::convert::Infallible;
/// use modifiers_core::{BasicContext, Calculator, Magnitude, Modifier, ModifierContext, ModifierKey};
///
/// struct PerLevel(f64);
///
/// impl<C: ModifierContext> Magnitude<C> for PerLevel {
///     type Error = Infallible;
///
///     fn evaluate(&self, context: &C) -> Result<f64, Infallible> {
///         Ok(self.0 * context.level())
///     }
/// }
///
/// let modifiers = [Modifier::add(ModifierKey::DAMAGE, PerLevel(3.0))];
/// let context = BasicContext::new().with_level(5.0);
/// assert_eq!(Calculator::new().calculate(&modifiers, 500.0, &context)?.value, 515.0);
/// # Ok::<(), modifiers_core::ModifierError>(())
/// ```
pub trait Magnitude<C: ?Sized> {
    /// Why it may have no value.
    type Error;

    /// The value now. One that is not finite makes its modifier count as absent, and is reported.
    ///
    /// # Errors
    /// Any error fails the whole calculation.
    fn evaluate(&self, context: &C) -> Result<f64, Self::Error>;

    /// The value, if it is the same in every context. A list of these is the fastest.
    fn fixed(&self) -> Option<f64> {
        None
    }

    /// Whether evaluating twice is harmless and gives the same answer: it draws no random number
    /// and changes nothing. By default only a [`fixed`](Self::fixed) magnitude is taken to be pure.
    ///
    /// A list of pure magnitudes is several times faster, as they may be evaluated in any order and
    /// more than once. Any other is evaluated at most once in a calculation.
    fn is_pure(&self, _context: &C) -> bool {
        self.fixed().is_some()
    }

    /// Passes to `input` every number that [`evaluate`](Self::evaluate) would read from the
    /// context, and returns whether the value depends on those and `self` alone.
    ///
    /// A cache reuses a result only while all of them stay the same. By default only a
    /// [`fixed`](Self::fixed) magnitude can be cached.
    fn snapshot(&self, _context: &C, _input: &mut dyn FnMut(f64)) -> bool {
        self.fixed().is_some()
    }
}

impl<C: ?Sized> Magnitude<C> for f64 {
    type Error = Infallible;

    #[inline]
    fn evaluate(&self, _: &C) -> Result<f64, Infallible> {
        Ok(*self)
    }

    #[inline]
    fn fixed(&self) -> Option<f64> {
        Some(*self)
    }
}

macro_rules! forward_through {
    ($($pointer:ty),+) => {$(
        impl<C: ?Sized, M: Magnitude<C> + ?Sized> Magnitude<C> for $pointer {
            type Error = M::Error;

            fn evaluate(&self, context: &C) -> Result<f64, M::Error> {
                M::evaluate(self, context)
            }

            fn fixed(&self) -> Option<f64> {
                M::fixed(self)
            }

            fn is_pure(&self, context: &C) -> bool {
                M::is_pure(self, context)
            }

            fn snapshot(&self, context: &C, input: &mut dyn FnMut(f64)) -> bool {
                M::snapshot(self, context, input)
            }
        }
    )+};
}

forward_through!(&M, Box<M>, Rc<M>, Arc<M>);
