//! Modifiers on values that are not `f64`.

mod discrete;
mod numeric;
mod walk;

use core::borrow::Borrow;
use core::cmp::Ordering;

pub use discrete::{BoolHandler, EnumHandler, SkillIdHandler};
pub use numeric::{FloatHandler, IntegerHandler};

use crate::{
    Calculator, Magnitude, Modifier, ModifierContext, ModifierError, ModifierOp, RecordedModifier,
};

/// Gives modifiers a meaning for one type of value.
///
/// You say what one modifier does; [`resolve`](Self::resolve) sees to conditions, channels,
/// operator order, stacks, the winning override, and `Highest` and `Lowest` groups. A custom
/// operator that the calculator does not know runs after all that it does.
///
/// ```
/// use core::cmp::Ordering;
/// use modifiers_core::{Calculator, Modifier, ModifierContext, ModifierHandler, ModifierKey, ModifierOp};
///
/// struct Elements;
///
/// impl ModifierHandler for Elements {
///     type Value = u8;
///     type Data = u8;
///
///     fn apply<C>(&self, value: u8, op: ModifierOp, _: f64, bits: &u8, _: &C) -> Option<u8>
///     where
///         C: ModifierContext + ?Sized,
///     {
///         match op {
///             ModifierOp::Add => Some(value | bits),
///             ModifierOp::Override => Some(*bits),
///             _ => None,
///         }
///     }
///
///     fn compare(&self, a: &u8, b: &u8) -> Ordering {
///         a.count_ones().cmp(&b.count_ones())
///     }
/// }
///
/// let fire = [Modifier::from_data(ModifierKey::DAMAGE, ModifierOp::Add, 0b10)];
/// assert_eq!(Elements.resolve(&Calculator::new(), &fire, 0b01, &())?.value, 0b11);
/// # Ok::<(), modifiers_core::ModifierError>(())
/// ```
pub trait ModifierHandler {
    /// The type of value that is modified.
    type Value: Clone;
    /// The custom data that its modifiers carry, or `()`.
    type Data;

    /// The value after one stack of one modifier, or `None` if that has no meaning for this type.
    fn apply<C>(
        &self,
        value: Self::Value,
        op: ModifierOp,
        magnitude: f64,
        data: &Self::Data,
        context: &C,
    ) -> Option<Self::Value>
    where
        C: ModifierContext + ?Sized;

    /// Orders two values. `Highest` and `Lowest` groups choose by it.
    fn compare(&self, a: &Self::Value, b: &Self::Value) -> Ordering;

    /// Merges several values into one; by default the last. `None` if there are none, or if the
    /// result does not fit the type.
    fn combine(&self, values: impl IntoIterator<Item = Self::Value>) -> Option<Self::Value> {
        values.into_iter().last()
    }

    /// The value of `base` under `modifiers`.
    ///
    /// # Errors
    /// As for [`Calculator::calculate`], or if this type has no meaning for a modifier's operator
    /// or group, or cannot hold the result.
    fn resolve<M, C>(
        &self,
        calculator: &Calculator,
        modifiers: impl IntoIterator<Item: Borrow<Modifier<M, Self::Data>>, IntoIter: Clone>,
        base: Self::Value,
        context: &C,
    ) -> Result<Resolved<Self::Value>, ModifierError<M::Error>>
    where
        M: Magnitude<C>,
        C: ModifierContext + ?Sized,
    {
        self.explain(calculator, modifiers, base, context, |_| {})
    }

    /// As [`resolve`](Self::resolve), telling `record` of each modifier and whether it counted.
    ///
    /// # Errors
    /// As for [`resolve`](Self::resolve).
    fn explain<M, C>(
        &self,
        calculator: &Calculator,
        modifiers: impl IntoIterator<Item: Borrow<Modifier<M, Self::Data>>, IntoIter: Clone>,
        base: Self::Value,
        context: &C,
        record: impl FnMut(RecordedModifier),
    ) -> Result<Resolved<Self::Value>, ModifierError<M::Error>>
    where
        M: Magnitude<C>,
        C: ModifierContext + ?Sized,
    {
        walk::resolve(self, calculator, modifiers.into_iter(), base, context, record)
    }
}

/// The outcome of [`ModifierHandler::resolve`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Resolved<T> {
    /// The base as given.
    pub base: T,
    /// The final value.
    pub value: T,
    /// How many modifiers took part, including those that lost to an override or in a group.
    pub count: usize,
    /// How many numbers were left out for not being finite.
    pub non_finite: usize,
}
