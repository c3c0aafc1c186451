//! Handlers for other kinds of number. They calculate in `f64` and convert once, at the end.

use core::borrow::Borrow;
use core::cmp::Ordering;
use core::marker::PhantomData;
use core::ops::ControlFlow;

use crate::view::Borrowed;
use crate::{
    Calculator, Limits, Magnitude, Modifier, ModifierContext, ModifierError, ModifierHandler,
    ModifierOp, OperatorRegistry, RecordedModifier, Recorder, Resolved, Rounding, Step, StepKind,
};

/// Modifies an `f32` or an `f64`, under all the rules of [`Calculator::calculate`].
#[derive(Clone, Copy, Debug, Default)]
pub struct FloatHandler<T>(PhantomData<fn() -> T>);

impl<T> FloatHandler<T> {
    /// The handler.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

/// Modifies any primitive integer, under all the rules of [`Calculator::calculate`].
///
/// It rounds once, after the last channel. Whole magnitudes are exact below 2⁵³ in size; a base
/// or a result beyond that, or outside the type, is an error. A fraction such as 15% has no exact
/// binary form, which [`Rounding`] makes up for in values up to 10¹¹; above, it can be one off.
#[derive(Clone, Copy, Debug)]
pub struct IntegerHandler<T> {
    rounding: Rounding,
    integer: PhantomData<fn() -> T>,
}

impl<T> IntegerHandler<T> {
    /// A handler that rounds this way.
    pub const fn new(rounding: Rounding) -> Self {
        Self { rounding, integer: PhantomData }
    }
}

impl<T> Default for IntegerHandler<T> {
    /// Rounds to the nearest.
    fn default() -> Self {
        Self::new(Rounding::Nearest)
    }
}

/// The way from a handler's type to `f64` and back.
trait Conversion<T> {
    fn widen(&self, value: T) -> Option<f64>;
    fn narrow(&self, value: f64) -> Option<T>;
}

impl Conversion<f64> for FloatHandler<f64> {
    fn widen(&self, value: f64) -> Option<f64> {
        Some(value)
    }

    fn narrow(&self, value: f64) -> Option<f64> {
        value.is_finite().then_some(value)
    }
}

impl Conversion<f32> for FloatHandler<f32> {
    fn widen(&self, value: f32) -> Option<f64> {
        Some(value.into())
    }

    fn narrow(&self, value: f64) -> Option<f32> {
        Some(value as f32).filter(|value| value.is_finite())
    }
}

/// From here on, an `f64` stands for more than one integer.
const INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

impl<T: TryFrom<i64> + TryInto<i64>> Conversion<T> for IntegerHandler<T> {
    fn widen(&self, value: T) -> Option<f64> {
        Some(value.try_into().ok()? as f64).filter(|value| value.abs() < INEXACT)
    }

    fn narrow(&self, value: f64) -> Option<T> {
        let whole = Some(self.rounding.apply(value)).filter(|whole| whole.abs() < INEXACT)?;
        T::try_from(whole as i64).ok()
    }
}

macro_rules! numeric_handler {
    ($value:ty, $compare:ident) => {
        type Value = $value;
        type Data = ();

        fn apply<C>(&self, value: $value, op: ModifierOp, by: f64, _: &(), _: &C) -> Option<$value>
        where
            C: ModifierContext + ?Sized,
        {
            self.narrow(OperatorRegistry::new().get(op)?.apply(self.widen(value)?, by))
        }

        fn compare(&self, a: &$value, b: &$value) -> Ordering {
            a.$compare(b)
        }

        /// Their sum.
        fn combine(&self, values: impl IntoIterator<Item = $value>) -> Option<$value> {
            let values = values.into_iter().map(|value| self.widen(value));
            self.narrow(values.reduce(|a, b| Some(a? + b?))??)
        }

        fn resolve<M, C>(
            &self,
            calculator: &Calculator,
            modifiers: impl IntoIterator<Item: Borrow<Modifier<M>>, IntoIter: Clone>,
            base: $value,
            context: &C,
        ) -> Result<Resolved<$value>, ModifierError<M::Error>>
        where
            M: Magnitude<C>,
            C: ModifierContext + ?Sized,
        {
            calculate(self, calculator, modifiers.into_iter(), base, context, None)
        }

        fn explain<M, C>(
            &self,
            calculator: &Calculator,
            modifiers: impl IntoIterator<Item: Borrow<Modifier<M>>, IntoIter: Clone>,
            base: $value,
            context: &C,
            record: impl FnMut(RecordedModifier),
        ) -> Result<Resolved<$value>, ModifierError<M::Error>>
        where
            M: Magnitude<C>,
            C: ModifierContext + ?Sized,
        {
            let recorder = &mut ModifiersOnly(record);
            calculate(self, calculator, modifiers.into_iter(), base, context, Some(recorder))
        }
    };
}

impl ModifierHandler for FloatHandler<f32> {
    numeric_handler!(f32, total_cmp);
}

impl ModifierHandler for FloatHandler<f64> {
    numeric_handler!(f64, total_cmp);
}

impl<T: Copy + Ord + TryFrom<i64> + TryInto<i64>> ModifierHandler for IntegerHandler<T> {
    numeric_handler!(T, cmp);
}

fn calculate<T: Copy, M: Magnitude<C>, C: ModifierContext + ?Sized>(
    conversion: &impl Conversion<T>,
    calculator: &Calculator,
    modifiers: impl Iterator<Item: Borrow<Modifier<M>>> + Clone,
    base: T,
    context: &C,
    recorder: Option<&mut dyn Recorder>,
) -> Result<Resolved<T>, ModifierError<M::Error>> {
    let modifiers = modifiers.map(Borrowed::new);
    let wide = conversion.widen(base).ok_or(ModifierError::OutOfRange)?;
    let result = match recorder {
        Some(recorder) => calculator.explain(modifiers, wide, context, &Limits::NONE, recorder),
        None => calculator.calculate(modifiers, wide, context),
    }?;
    let value = conversion.narrow(result.value).ok_or(ModifierError::OutOfRange)?;
    Ok(Resolved { base, value, count: result.count, non_finite: result.non_finite })
}

struct ModifiersOnly<F>(F);

impl<F: FnMut(RecordedModifier)> Recorder for ModifiersOnly<F> {
    fn clear(&mut self) {}

    fn record(&mut self, step: Step) -> ControlFlow<()> {
        if let StepKind::Modifier(modifier) = step.kind {
            self.0(modifier);
        }
        ControlFlow::Continue(())
    }
}
