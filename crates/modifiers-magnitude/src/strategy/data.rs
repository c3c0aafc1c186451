//! A strategy's id and arguments.

use alloc::string::String;
use alloc::sync::Arc;

use modifiers_core::ModifierKey;

use crate::error::finite;
use crate::{FormulaMagnitude, MagnitudeError};

/// Names a [`MagnitudeStrategy`](crate::MagnitudeStrategy) and holds its arguments.
///
/// | Built-in id | Value | Takes |
/// |---|---|---|
/// | `fixed` | `base` | |
/// | `scalable` | `base × factor` at the level | parameters `level, factor, level, factor, …` |
/// | `attribute` | `base × (attribute + pre_add) + post_add` | an attribute, and optionally parameters `pre_add, post_add` |
/// | `formula` | `base × formula` | a formula |
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Unchecked"))]
pub struct MagnitudeStrategyData {
    strategy: Arc<str>,
    base: f64,
    parameters: Arc<[f64]>,
    attribute: Option<ModifierKey>,
    formula: Option<FormulaMagnitude>,
}

impl MagnitudeStrategyData {
    /// Data for the strategy with this id.
    ///
    /// # Errors
    /// If `base` is not finite.
    pub fn new(strategy: &str, base: f64) -> Result<Self, MagnitudeError> {
        Ok(Self {
            strategy: strategy.into(),
            base: finite("a strategy's base", base)?,
            parameters: Arc::default(),
            attribute: None,
            formula: None,
        })
    }

    /// Sets the parameters, whose meaning is up to the strategy.
    ///
    /// # Errors
    /// If one is not finite.
    pub fn with_parameters(
        self,
        parameters: impl IntoIterator<Item = f64>,
    ) -> Result<Self, MagnitudeError> {
        let checked = parameters.into_iter().map(|value| finite("a strategy's parameter", value));
        Ok(Self { parameters: checked.collect::<Result<_, _>>()?, ..self })
    }

    /// Sets the attribute to read.
    #[must_use]
    pub fn with_attribute(self, key: ModifierKey) -> Self {
        Self { attribute: Some(key), ..self }
    }

    /// Sets the formula to work out.
    #[must_use]
    pub fn with_formula(self, formula: FormulaMagnitude) -> Self {
        Self { formula: Some(formula), ..self }
    }

    /// The strategy's id.
    pub fn strategy(&self) -> &str {
        &self.strategy
    }

    /// The value before the strategy scales it.
    pub fn base(&self) -> f64 {
        self.base
    }

    /// The parameters.
    pub fn parameters(&self) -> &[f64] {
        &self.parameters
    }

    /// The attribute to read.
    pub fn attribute(&self) -> Option<ModifierKey> {
        self.attribute
    }

    /// The formula to work out.
    pub fn formula(&self) -> Option<&FormulaMagnitude> {
        self.formula.as_ref()
    }

    /// An error for a strategy to return. `reason` follows its id: "needs two parameters".
    pub fn refuse(&self, reason: impl Into<String>) -> MagnitudeError {
        MagnitudeError::Refused { id: self.strategy().into(), reason: reason.into() }
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "MagnitudeStrategyData", deny_unknown_fields)]
struct Unchecked {
    strategy: String,
    #[serde(default = "crate::wire::one")]
    base: f64,
    #[serde(default)]
    parameters: alloc::vec::Vec<f64>,
    attribute: Option<ModifierKey>,
    formula: Option<FormulaMagnitude>,
}

#[cfg(feature = "serde")]
impl TryFrom<Unchecked> for MagnitudeStrategyData {
    type Error = MagnitudeError;

    fn try_from(raw: Unchecked) -> Result<Self, MagnitudeError> {
        let data = Self::new(&raw.strategy, raw.base)?.with_parameters(raw.parameters)?;
        Ok(Self { attribute: raw.attribute, formula: raw.formula, ..data })
    }
}
