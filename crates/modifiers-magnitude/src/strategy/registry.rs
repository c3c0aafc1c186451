//! Strategies by id.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use modifiers_core::ModifierContext;

use super::builtin;
use crate::suggest::nearest;
use crate::{
    MagnitudeError, MagnitudeSource, MagnitudeStrategy, MagnitudeStrategyData, RegistryContext,
};

/// The built-in magnitude strategies, and those that a game adds.
///
/// With the `serde` feature, a reference to a registry is a `DeserializeSeed` that reads a
/// [`MagnitudeSource`] and [validates](Self::validate) it.
#[derive(Clone, Default)]
pub struct MagnitudeRegistry {
    /// Sorted by id. One of these hides a built-in strategy with the same id.
    custom: Vec<Arc<dyn MagnitudeStrategy>>,
}

impl MagnitudeRegistry {
    /// A registry of `fixed`, `scalable`, `attribute` and `formula`.
    pub const fn new() -> Self {
        Self { custom: Vec::new() }
    }

    /// Adds a strategy, in the place of any with the same id, built in or not.
    pub fn register(&mut self, strategy: impl MagnitudeStrategy + 'static) {
        self.custom.retain(|other| other.id() != strategy.id());
        let index = self.custom.partition_point(|other| other.id() < strategy.id());
        self.custom.insert(index, Arc::new(strategy));
    }

    /// The strategy with this id.
    pub fn get(&self, id: &str) -> Option<&dyn MagnitudeStrategy> {
        self.custom(id).or_else(|| built_in().find(|strategy| strategy.id() == id))
    }

    /// Every strategy: the built-in ones and then yours, each in order of id.
    pub fn iter(&self) -> impl Iterator<Item = &dyn MagnitudeStrategy> {
        let kept = built_in().filter(|strategy| self.custom(strategy.id()).is_none());
        kept.chain(self.custom.iter().map(|strategy| &**strategy))
    }

    /// Joins this registry to a context, so that a calculation in it finds these strategies.
    pub fn context<'a, C: ModifierContext + ?Sized>(
        &'a self,
        context: &'a C,
    ) -> RegistryContext<'a, C> {
        RegistryContext { registry: self, inner: context }
    }

    /// Checks every strategy that `source` names, even in a branch that is rarely taken. Call it
    /// when loading data.
    ///
    /// # Errors
    /// If a strategy is unknown or refuses its data, or a fixed number is not finite.
    pub fn validate(&self, source: &MagnitudeSource) -> Result<(), MagnitudeError> {
        match source {
            MagnitudeSource::Strategy(data) => self.validated(data).map(drop),
            MagnitudeSource::Pipeline(pipeline) => {
                pipeline.sources().iter().try_for_each(|part| self.validate(part))
            }
            other => other.check_fixed(),
        }
    }

    pub(crate) fn validated(
        &self,
        data: &MagnitudeStrategyData,
    ) -> Result<&dyn MagnitudeStrategy, MagnitudeError> {
        let id = data.strategy();
        let strategy = self.get(id).ok_or_else(|| MagnitudeError::UnknownStrategy {
            id: id.into(),
            nearest: nearest(id, self.iter().map(MagnitudeStrategy::id)).map(Into::into),
        })?;
        strategy.validate(data).map(|()| strategy)
    }

    fn custom(&self, id: &str) -> Option<&dyn MagnitudeStrategy> {
        let index = self.custom.binary_search_by(|strategy| strategy.id().cmp(id)).ok()?;
        Some(&*self.custom[index])
    }
}

fn built_in<'a>() -> impl Iterator<Item = &'a dyn MagnitudeStrategy> {
    builtin::ALL.iter().map(|strategy| strategy as _)
}

impl fmt::Debug for MagnitudeRegistry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(MagnitudeStrategy::id)).finish()
    }
}
