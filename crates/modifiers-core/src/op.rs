//! Operator codes.

use core::fmt;

use crate::DefinitionError;

/// How a modifier changes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ModifierOp {
    /// Adds the magnitude. Code 0.
    Add,
    /// Multiplies by the magnitude. Code 1.
    Mul,
    /// Replaces the value with the magnitude. Code 2.
    Override,
    /// Adds a share of the value: 0.2 is +20%. Code 3.
    PercentAdd,
    /// Runs an [`Operator`](crate::Operator) that you registered. Codes 100 to 255.
    Custom(CustomOp),
}

impl ModifierOp {
    /// The operator with this code.
    ///
    /// # Errors
    /// Codes 4 to 99 are reserved.
    #[inline]
    pub const fn from_code(code: u8) -> Result<Self, DefinitionError> {
        match code {
            0 => Ok(Self::Add),
            1 => Ok(Self::Mul),
            2 => Ok(Self::Override),
            3 => Ok(Self::PercentAdd),
            CustomOp::FIRST.. => Ok(Self::Custom(CustomOp(code))),
            _ => Err(DefinitionError::ReservedOperatorCode(code)),
        }
    }

    /// The operator's code.
    #[inline]
    pub const fn code(self) -> u8 {
        match self {
            Self::Add => 0,
            Self::Mul => 1,
            Self::Override => 2,
            Self::PercentAdd => 3,
            Self::Custom(op) => op.0,
        }
    }
}

impl fmt::Display for ModifierOp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Custom(op) => write!(f, "Custom({})", op.0),
            built_in => fmt::Debug::fmt(built_in, f),
        }
    }
}

/// The code of a custom operator, from 100 to 255.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "u8", into = "u8"))]
pub struct CustomOp(u8);

impl CustomOp {
    const FIRST: u8 = 100;

    /// The custom operator `CODE`. A code below 100 does not compile; for one that is known only
    /// at run time, use `try_from`.
    ///
    /// ```compile_fail,E0080
    /// let reserved = modifiers_core::CustomOp::new::<99>();
    /// ```
    pub const fn new<const CODE: u8>() -> Self {
        const { assert!(CODE >= Self::FIRST, "custom operator codes start at 100") };
        Self(CODE)
    }
}

impl TryFrom<u8> for CustomOp {
    type Error = DefinitionError;

    fn try_from(code: u8) -> Result<Self, DefinitionError> {
        if code < Self::FIRST {
            return Err(DefinitionError::ReservedOperatorCode(code));
        }
        Ok(Self(code))
    }
}

impl From<CustomOp> for u8 {
    fn from(op: CustomOp) -> Self {
        op.0
    }
}

impl From<CustomOp> for ModifierOp {
    fn from(op: CustomOp) -> Self {
        Self::Custom(op)
    }
}
