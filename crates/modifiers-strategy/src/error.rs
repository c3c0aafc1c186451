//! Why a strategy was refused.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::StrategyValue;

/// Why a strategy was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StrategyError {
    /// No strategy is registered under this id.
    #[error("unknown strategy `{id}`; the registered ones are [{}]", known.join(", "))]
    UnknownStrategy {
        /// The id asked for.
        id: Arc<str>,
        /// The ids that are registered.
        known: Vec<String>,
    },
    /// The data lacks a field that its strategy needs.
    #[error("strategy `{strategy}` needs a `{field}`")]
    MissingField {
        /// The strategy's id.
        strategy: Arc<str>,
        /// The field's name.
        field: &'static str,
    },
    /// The data has a field that its strategy would ignore.
    #[error("strategy `{strategy}` takes no `{field}`")]
    UnusedField {
        /// The strategy's id.
        strategy: Arc<str>,
        /// The field's name.
        field: &'static str,
    },
    /// A numeric strategy met something else, in its data or on the target.
    #[error("a numeric strategy on `{key}` needs a number, but found `{found}`")]
    NotANumber {
        /// The state's name.
        key: Arc<str>,
        /// What stood in place of a number.
        found: StrategyValue,
    },
    /// A number in the data, or a result, is infinite or NaN.
    #[error("a number for `{key}` is not finite")]
    NotFinite {
        /// The state's or list's name.
        key: Arc<str>,
    },
    /// The target has no such state, tag or list, and cannot make one.
    #[error("the target has no state, tag or list named `{key}`")]
    UnknownKey {
        /// The name asked for.
        key: Arc<str>,
    },
    /// A strategy or target of your own refused, for this reason.
    #[error("{0}")]
    Refused(String),
}
