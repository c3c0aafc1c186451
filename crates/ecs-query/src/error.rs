//! What can go wrong in making a query or in fetching parameters.

use ecs_core::MissingResource;

/// Two borrows that could reach the same value, at least one of them to write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("conflicting access to `{name}`: {advice}")]
pub struct AccessConflict {
    pub(crate) name: &'static str,
    pub(crate) advice: &'static str,
}

impl AccessConflict {
    /// The type of the component or resource.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// Why parameters could not be borrowed from a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParamError {
    /// They conflict with each other.
    #[error(transparent)]
    Conflict(#[from] AccessConflict),
    /// A resource is absent.
    #[error(transparent)]
    MissingResource(#[from] MissingResource),
}

/// A query that should have matched exactly one entity did not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one entity to match `{query}`, but {found} did")]
pub struct SingleError {
    pub(crate) query: &'static str,
    pub(crate) found: usize,
}

impl SingleError {
    /// How many entities matched.
    pub fn found(&self) -> usize {
        self.found
    }
}
