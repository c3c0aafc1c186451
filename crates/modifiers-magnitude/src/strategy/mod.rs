//! Magnitudes that data names by id, so that a game can add its own.

mod builtin;
mod data;
mod registry;

pub use data::MagnitudeStrategyData;
pub use registry::MagnitudeRegistry;

use crate::{MagnitudeContext, MagnitudeError};

/// A source or pipeline stage of your own, which [`MagnitudeStrategyData`] names by id.
///
/// ```
/// use modifiers_magnitude::*;
///
/// struct CooldownScaling;
///
/// impl MagnitudeStrategy for CooldownScaling {
///     fn id(&self) -> &str {
///         "cooldown_scaling"
///     }
///     fn description(&self) -> &str {
///         "Shortens a cooldown as ability power grows"
///     }
///     fn calculate(
///         &self,
///         data: &MagnitudeStrategyData,
///         context: &dyn MagnitudeContext,
///     ) -> Result<f64, MagnitudeError> {
///         Ok(data.base() / (1.0 + context.attribute(ModifierKey::ABILITY_POWER) * 0.01))
///     }
/// }
///
/// let mut registry = MagnitudeRegistry::new();
/// registry.register(CooldownScaling);
///
/// let cooldown = MagnitudeSource::from(MagnitudeStrategyData::new("cooldown_scaling", 12.0)?);
/// let mage = BasicContext::new().with_attribute(ModifierKey::ABILITY_POWER, 50.0);
/// assert_eq!(cooldown.evaluate(&registry.context(&mage))?, 8.0);
/// # Ok::<(), MagnitudeError>(())
/// ```
pub trait MagnitudeStrategy: Send + Sync {
    /// The name that data knows it by.
    fn id(&self) -> &str;

    /// What it does, in a line for tools and tooltips.
    fn description(&self) -> &str;

    /// Checks data without a context, when it is loaded and before each calculation.
    ///
    /// # Errors
    /// If the data does not suit this strategy; see [`MagnitudeStrategyData::refuse`].
    fn validate(&self, _data: &MagnitudeStrategyData) -> Result<(), MagnitudeError> {
        Ok(())
    }

    /// The value. Take any randomness from the context, so that a game can be replayed. The
    /// context has the registry, so a strategy can build on another or evaluate a source.
    ///
    /// # Errors
    /// Any error fails the whole calculation.
    fn calculate(
        &self,
        data: &MagnitudeStrategyData,
        context: &dyn MagnitudeContext,
    ) -> Result<f64, MagnitudeError>;

    /// What it makes of a pipeline's running value, which outside a pipeline is 1. By default it
    /// multiplies, as the built-in stages do; override this to cap, offset or round instead.
    ///
    /// # Errors
    /// Any error fails the whole calculation.
    fn modify(
        &self,
        input: f64,
        data: &MagnitudeStrategyData,
        context: &dyn MagnitudeContext,
    ) -> Result<f64, MagnitudeError> {
        Ok(input * self.calculate(data, context)?)
    }

    /// Whether asking twice is harmless and gives the same answer: it draws no random number and
    /// changes nothing. Only then may a result be cached; by default it may not.
    fn is_pure(&self) -> bool {
        false
    }
}
