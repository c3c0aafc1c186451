//! A change, described as data.

use alloc::boxed::Box;
use alloc::sync::Arc;

use crate::{StrategyError, StrategyValue};

/// Which strategy to run, on which state, tag or list, and with what values.
///
/// It names no owner or target, so one value from a file serves every application. Clones share
/// their memory. In RON: `(strategy: "state.set", key: "movement", value: "Ghost")`.
#[derive(Clone, Debug, PartialEq)]
pub struct StrategyData(pub(crate) Arc<Fields>);

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "StrategyData", deny_unknown_fields))]
pub(crate) struct Fields {
    pub(crate) strategy: Arc<str>,
    key: Arc<str>,
    #[cfg_attr(feature = "serde", serde(default, deserialize_with = "crate::wire::bare"))]
    value: Option<StrategyValue>,
    #[cfg_attr(feature = "serde", serde(default, deserialize_with = "crate::wire::bare"))]
    replacement: Option<StrategyValue>,
    #[cfg_attr(feature = "serde", serde(default))]
    parameters: Box<[StrategyValue]>,
}

impl StrategyData {
    /// Data for the strategy with this id, acting on `key`.
    pub fn new(strategy: &str, key: &str) -> Self {
        let (strategy, key, parameters) = (strategy.into(), key.into(), Box::default());
        Self(Arc::new(Fields { strategy, key, value: None, replacement: None, parameters }))
    }

    /// Sets the value to add, set, remove or replace.
    #[must_use]
    pub fn with_value(mut self, value: impl Into<StrategyValue>) -> Self {
        Arc::make_mut(&mut self.0).value = Some(value.into());
        self
    }

    /// Sets what takes the value's place.
    #[must_use]
    pub fn with_replacement(mut self, replacement: impl Into<StrategyValue>) -> Self {
        Arc::make_mut(&mut self.0).replacement = Some(replacement.into());
        self
    }

    /// Sets further values, for a strategy of your own.
    #[must_use]
    pub fn with_parameters(
        mut self,
        parameters: impl IntoIterator<Item: Into<StrategyValue>>,
    ) -> Self {
        Arc::make_mut(&mut self.0).parameters = parameters.into_iter().map(Into::into).collect();
        self
    }

    /// `numeric.add`: adds to a number.
    pub fn numeric_add(key: &str, amount: impl Into<StrategyValue>) -> Self {
        Self::new("numeric.add", key).with_value(amount)
    }

    /// `numeric.mult`: multiplies a number.
    pub fn numeric_mult(key: &str, factor: impl Into<StrategyValue>) -> Self {
        Self::new("numeric.mult", key).with_value(factor)
    }

    /// `numeric.override`: replaces a number.
    pub fn numeric_override(key: &str, number: impl Into<StrategyValue>) -> Self {
        Self::new("numeric.override", key).with_value(number)
    }

    /// `numeric.percent`: multiplies a number by `1 + share`, so 0.2 is +20%.
    pub fn numeric_percent(key: &str, share: f64) -> Self {
        Self::new("numeric.percent", key).with_value(share)
    }

    /// `state.set`: sets a state.
    pub fn state_set(key: &str, value: impl Into<StrategyValue>) -> Self {
        Self::new("state.set", key).with_value(value)
    }

    /// `state.restore`: shows a state as it was before any strategy, until this is reverted.
    pub fn state_restore(key: &str) -> Self {
        Self::new("state.restore", key)
    }

    /// `tag.add`: gives a tag.
    pub fn tag_add(tag: &str) -> Self {
        Self::new("tag.add", tag)
    }

    /// `tag.remove`: takes a tag away.
    pub fn tag_remove(tag: &str) -> Self {
        Self::new("tag.remove", tag)
    }

    /// `tag.toggle`: gives a tag that is absent, and takes away one that is present.
    pub fn tag_toggle(tag: &str) -> Self {
        Self::new("tag.toggle", tag)
    }

    /// `list.add`: appends an item.
    pub fn list_add(key: &str, item: impl Into<StrategyValue>) -> Self {
        Self::new("list.add", key).with_value(item)
    }

    /// `list.remove`: takes out the first equal item, if there is one.
    pub fn list_remove(key: &str, item: impl Into<StrategyValue>) -> Self {
        Self::new("list.remove", key).with_value(item)
    }

    /// `list.replace`: puts `replacement` in the place of the first equal item, if there is one.
    pub fn list_replace(
        key: &str,
        item: impl Into<StrategyValue>,
        replacement: impl Into<StrategyValue>,
    ) -> Self {
        Self::new("list.replace", key).with_value(item).with_replacement(replacement)
    }

    /// The id of the strategy to run.
    pub fn strategy(&self) -> &str {
        &self.0.strategy
    }

    /// The name of the state, tag or list. A target can keep a clone without allocating.
    pub fn key(&self) -> &Arc<str> {
        &self.0.key
    }

    /// The value to add, set, remove or replace.
    pub fn value(&self) -> Option<&StrategyValue> {
        self.0.value.as_ref()
    }

    /// What takes the value's place.
    pub fn replacement(&self) -> Option<&StrategyValue> {
        self.0.replacement.as_ref()
    }

    /// Further values, for a strategy of your own.
    pub fn parameters(&self) -> &[StrategyValue] {
        &self.0.parameters
    }

    /// The value, for a strategy that cannot do without one.
    ///
    /// # Errors
    /// [`StrategyError::MissingField`] if there is none.
    pub fn required_value(&self) -> Result<&StrategyValue, StrategyError> {
        self.value().ok_or_else(|| self.missing("value"))
    }

    pub(crate) fn missing(&self, field: &'static str) -> StrategyError {
        StrategyError::MissingField { strategy: self.0.strategy.clone(), field }
    }

    /// Checks that exactly the first `count` of `value` and `replacement` are given.
    pub(crate) fn expect_values(&self, count: usize) -> Result<(), StrategyError> {
        let fields = [
            ("value", self.value().is_some()),
            ("replacement", self.replacement().is_some()),
            ("parameters", !self.parameters().is_empty()),
        ];
        fields.into_iter().enumerate().try_for_each(|(index, (field, given))| {
            match (index < count, given) {
                (true, false) => Err(self.missing(field)),
                (false, true) => {
                    Err(StrategyError::UnusedField { strategy: self.0.strategy.clone(), field })
                }
                _ => Ok(()),
            }
        })
    }

    pub(crate) fn expect_finite(&self) -> Result<(), StrategyError> {
        let mut all = self.value().into_iter().chain(self.replacement()).chain(self.parameters());
        if all.all(StrategyValue::is_finite) {
            Ok(())
        } else {
            Err(StrategyError::NotFinite { key: self.key().clone() })
        }
    }
}
