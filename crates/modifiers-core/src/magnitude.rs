//! The size of a modifier.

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

    /// The value, if it is the same in every context. A list of these is summed in one pass.
    fn fixed(&self) -> Option<f64> {
        None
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

impl<C: ?Sized, M: Magnitude<C> + ?Sized> Magnitude<C> for &M {
    type Error = M::Error;

    fn evaluate(&self, context: &C) -> Result<f64, M::Error> {
        M::evaluate(self, context)
    }

    fn fixed(&self) -> Option<f64> {
        M::fixed(self)
    }

    fn snapshot(&self, context: &C, input: &mut dyn FnMut(f64)) -> bool {
        M::snapshot(self, context, input)
    }
}
