//! Every kind of magnitude, as one type.

use modifiers_core::Magnitude;

use crate::error::finite;
use crate::{
    AttributeMagnitude, Decay, FormulaMagnitude, LevelCurve, MagnitudeContext, MagnitudeError,
    MagnitudeStrategyData, Pipeline,
};

/// Where a modifier's size comes from. Each of these is also a stage of a [`Pipeline`].
///
/// Cloning one never allocates.
///
/// ```
/// use modifiers_core::{BasicContext, Calculator, Modifier, ModifierKey};
/// use modifiers_magnitude::{Decay, DecayShape, MagnitudeSource};
///
/// let sprint = MagnitudeSource::from(Decay::new(100.0, 4.0, DecayShape::Linear)?);
/// let modifiers = [
///     Modifier::add(ModifierKey::MOVE_SPEED, MagnitudeSource::Fixed(20.0)),
///     Modifier::add(ModifierKey::MOVE_SPEED, sprint.applied_at(60.0)?),
/// ];
/// let now = BasicContext::new().with_time(61.0);
/// assert_eq!(Calculator::new().calculate(&modifiers, 300.0, &now)?.value, 395.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum MagnitudeSource {
    /// A plain number. As a stage, it scales the running value.
    Fixed(f64),
    /// Fades with the time since its [start](Decay::start).
    Decay(Decay),
    /// Follows the level.
    Curve(LevelCurve),
    /// Follows an attribute.
    Attribute(AttributeMagnitude),
    /// Works out a formula.
    Formula(FormulaMagnitude),
    /// Asks a strategy in the context's [registry](MagnitudeContext::registry).
    Strategy(MagnitudeStrategyData),
    /// Combines other sources.
    Pipeline(Pipeline),
}

impl MagnitudeSource {
    /// The stage that leaves the running value as it is, and the condition that always holds.
    pub const IDENTITY: Self = Self::Fixed(1.0);

    /// A copy in which every decay starts at `time`. Call it when the modifier is applied.
    ///
    /// # Errors
    /// If `time` is not finite.
    pub fn applied_at(&self, time: f64) -> Result<Self, MagnitudeError> {
        finite("the time of application", time)?;
        Ok(match self {
            Self::Decay(decay) => decay.clone().with_start(time)?.into(),
            Self::Pipeline(pipeline) if self.any_leaf(&mut |s| matches!(s, Self::Decay(_))) => {
                pipeline.map(|stage| stage.applied_at(time))?.into()
            }
            other => other.clone(),
        })
    }

    /// The number that the context then scales: a decay's initial value, a curve's or strategy's
    /// base, an attribute's coefficient. Formulas and pipelines have no one such number.
    pub fn base_value(&self) -> Option<f64> {
        match self {
            Self::Fixed(value) => Some(*value),
            Self::Decay(decay) => Some(decay.initial()),
            Self::Curve(curve) => Some(curve.base()),
            Self::Attribute(attribute) => Some(attribute.coefficient()),
            Self::Strategy(data) => Some(data.base()),
            Self::Formula(_) | Self::Pipeline(_) => None,
        }
    }

    /// What this stage makes of the running value.
    pub(crate) fn modify<C: MagnitudeContext + ?Sized>(
        &self,
        input: f64,
        context: &C,
    ) -> Result<f64, MagnitudeError> {
        let factor = match self {
            Self::Fixed(value) => *value,
            Self::Decay(decay) => decay.value_at(decay.age_at(context.time())),
            Self::Curve(curve) => curve.value_at(context.level()),
            Self::Attribute(attribute) => attribute.value_at(context.attribute(attribute.key())),
            Self::Formula(formula) => formula.value_in(context),
            Self::Strategy(data) => {
                let registry = context.registry();
                return registry.validated(data)?.modify(input, data, &registry.context(context));
            }
            Self::Pipeline(pipeline) => return pipeline.modify(input, context),
        };
        Ok(input * factor)
    }

    /// Tests each source in here that is not a pipeline, conditions included, until one passes.
    pub(crate) fn any_leaf(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        match self {
            Self::Pipeline(pipeline) => pipeline.sources().iter().any(|part| part.any_leaf(test)),
            leaf => test(leaf),
        }
    }

    /// Checks the one number that no constructor has seen.
    pub(crate) fn check_fixed(&self) -> Result<(), MagnitudeError> {
        match *self {
            Self::Fixed(value) => finite("a fixed magnitude", value).map(drop),
            _ => Ok(()),
        }
    }
}

impl<C: MagnitudeContext + ?Sized> Magnitude<C> for MagnitudeSource {
    type Error = MagnitudeError;

    fn evaluate(&self, context: &C) -> Result<f64, MagnitudeError> {
        self.modify(1.0, context)
    }

    #[inline]
    fn fixed(&self) -> Option<f64> {
        match self {
            Self::Fixed(value) => Some(*value),
            Self::Formula(formula) => formula.as_constant(),
            _ => None,
        }
    }

    #[inline]
    fn is_pure(&self, context: &C) -> bool {
        match self {
            Self::Strategy(data) => {
                context.registry().get(data.strategy()).is_some_and(|found| found.is_pure())
            }
            Self::Pipeline(pipeline) => pipeline.sources().iter().all(|part| part.is_pure(context)),
            _ => true,
        }
    }

    fn snapshot(&self, context: &C, input: &mut dyn FnMut(f64)) -> bool {
        let mut has_strategy = false;
        self.any_leaf(&mut |leaf| {
            match leaf {
                Self::Fixed(_) | Self::Pipeline(_) => {}
                // The age stops at the end, so a decay that is over is cached for good.
                Self::Decay(decay) => input(decay.age_at(context.time())),
                Self::Curve(_) => input(context.level()),
                Self::Attribute(attribute) => input(context.attribute(attribute.key())),
                Self::Formula(formula) => formula.inputs(context).for_each(&mut *input),
                Self::Strategy(_) => has_strategy = true,
            }
            false
        });
        // The code behind an id can be replaced between calls, so only its answer is a safe key.
        !has_strategy || self.is_pure(context) && self.evaluate(context).map(input).is_ok()
    }
}

macro_rules! source_from {
    ($($variant:ident($payload:ty)),*) => {$(
        impl From<$payload> for MagnitudeSource {
            fn from(payload: $payload) -> Self {
                Self::$variant(payload)
            }
        }
    )*};
}

source_from! {
    Fixed(f64), Decay(Decay), Curve(LevelCurve), Attribute(AttributeMagnitude),
    Formula(FormulaMagnitude), Strategy(MagnitudeStrategyData), Pipeline(Pipeline)
}
