//! Values that follow an attribute.

use modifiers_core::ModifierKey;

use crate::error::{MagnitudeError, finite};

/// `coefficient × (attribute + pre_add) + post_add`
///
/// ```
/// use modifiers_core::ModifierKey;
/// use modifiers_magnitude::AttributeMagnitude;
///
/// // Half of the strength above 10.
/// let bonus = AttributeMagnitude::new(ModifierKey::STRENGTH, 0.5)?.with_pre_add(-10.0)?;
/// assert_eq!(bonus.value_at(18.0), 4.0);
/// # Ok::<(), modifiers_magnitude::MagnitudeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Unchecked"))]
pub struct AttributeMagnitude {
    key: ModifierKey,
    coefficient: f64,
    pre_add: f64,
    post_add: f64,
}

impl AttributeMagnitude {
    /// The attribute `key`, times `coefficient`.
    ///
    /// # Errors
    /// If `coefficient` is not finite.
    pub fn new(key: ModifierKey, coefficient: f64) -> Result<Self, MagnitudeError> {
        let coefficient = finite("an attribute's coefficient", coefficient)?;
        Ok(Self { key, coefficient, pre_add: 0.0, post_add: 0.0 })
    }

    /// Adds to the attribute before the coefficient applies.
    ///
    /// # Errors
    /// If `pre_add` is not finite.
    pub fn with_pre_add(self, pre_add: f64) -> Result<Self, MagnitudeError> {
        Ok(Self { pre_add: finite("an attribute's pre-add", pre_add)?, ..self })
    }

    /// Adds to the result.
    ///
    /// # Errors
    /// If `post_add` is not finite.
    pub fn with_post_add(self, post_add: f64) -> Result<Self, MagnitudeError> {
        Ok(Self { post_add: finite("an attribute's post-add", post_add)?, ..self })
    }

    /// The attribute that is read.
    pub fn key(&self) -> ModifierKey {
        self.key
    }

    /// What the attribute is multiplied by.
    pub fn coefficient(&self) -> f64 {
        self.coefficient
    }

    /// What is added before multiplying.
    pub fn pre_add(&self) -> f64 {
        self.pre_add
    }

    /// What is added after multiplying.
    pub fn post_add(&self) -> f64 {
        self.post_add
    }

    /// The value when the attribute is `attribute`.
    pub fn value_at(&self, attribute: f64) -> f64 {
        self.coefficient * (attribute + self.pre_add) + self.post_add
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "AttributeMagnitude", deny_unknown_fields)]
struct Unchecked {
    key: ModifierKey,
    #[serde(default = "crate::wire::one")]
    coefficient: f64,
    #[serde(default)]
    pre_add: f64,
    #[serde(default)]
    post_add: f64,
}

#[cfg(feature = "serde")]
impl TryFrom<Unchecked> for AttributeMagnitude {
    type Error = MagnitudeError;

    fn try_from(raw: Unchecked) -> Result<Self, MagnitudeError> {
        Self::new(raw.key, raw.coefficient)?.with_pre_add(raw.pre_add)?.with_post_add(raw.post_add)
    }
}
