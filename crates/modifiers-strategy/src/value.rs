//! The values that states and lists hold.

use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;

/// The value of a state, or an item of a list. Cloning one never allocates.
///
/// In a text format it is written bare: `true`, `3`, `1.5` or `"Ghost"`. Values of different
/// variants are never equal, so `3` is not `3.0`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum StrategyValue {
    /// A flag.
    Bool(bool),
    /// A whole number, such as a skill id.
    Int(i64),
    /// Any other number. One that is not finite is refused when executed, saved or loaded.
    Float(f64),
    /// A name, such as that of an enum's variant.
    Text(Arc<str>),
}

impl StrategyValue {
    /// The flag, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = *self { Some(flag) } else { None }
    }

    /// The whole number, if this is an [`Int`](Self::Int).
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Int(whole) = *self { Some(whole) } else { None }
    }

    /// The number, if this is one of either kind.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(whole) => Some(whole as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The text, if this is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.as_f64().is_none_or(f64::is_finite)
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for StrategyValue {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Bool, i32 => Int, u32 => Int, i64 => Int, f32 => Float, f64 => Float);
value_from!(&str => Text, String => Text, Arc<str> => Text);

impl fmt::Display for StrategyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(flag) => flag.fmt(f),
            Self::Int(whole) => whole.fmt(f),
            Self::Float(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
