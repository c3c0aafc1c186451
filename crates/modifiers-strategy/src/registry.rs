//! Strategies by id.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use crate::{Strategy, StrategyData, StrategyError, StrategyState, StrategyTarget, builtin};

/// The strategies known for targets of type `T`.
///
/// With the `serde` feature, a reference to a registry is a `DeserializeSeed` that reads a
/// [`StrategyData`] and [validates](Self::validate) it.
pub struct StrategyRegistry<T: ?Sized = StrategyState> {
    /// Sorted by id, each id once.
    strategies: Vec<Arc<dyn Strategy<T>>>,
}

impl<T: ?Sized> StrategyRegistry<T> {
    /// A registry without even the built-in strategies.
    pub const fn empty() -> Self {
        Self { strategies: Vec::new() }
    }

    /// Adds a strategy, in the place of any with the same id.
    pub fn register(&mut self, strategy: impl Strategy<T> + 'static) {
        match self.search(strategy.id()) {
            Ok(index) => self.strategies[index] = Arc::new(strategy),
            Err(index) => self.strategies.insert(index, Arc::new(strategy)),
        }
    }

    /// The strategy with this id.
    pub fn get(&self, id: &str) -> Option<&dyn Strategy<T>> {
        self.search(id).ok().map(|index| &*self.strategies[index])
    }

    /// Every strategy, in order of id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &dyn Strategy<T>> {
        self.strategies.iter().map(|strategy| &**strategy)
    }

    /// Checks all that can be checked without a target. Call it when loading data.
    ///
    /// # Errors
    /// If the strategy is unknown, a number is not finite, or the strategy refuses the data.
    pub fn validate(&self, data: &StrategyData) -> Result<(), StrategyError> {
        self.validated(data).map(drop)
    }

    pub(crate) fn validated(&self, data: &StrategyData) -> Result<&dyn Strategy<T>, StrategyError> {
        let strategy = self.strategy_for(data)?;
        data.expect_finite()?;
        strategy.validate(data)?;
        Ok(strategy)
    }

    pub(crate) fn strategy_for(
        &self,
        data: &StrategyData,
    ) -> Result<&dyn Strategy<T>, StrategyError> {
        self.get(data.strategy()).ok_or_else(|| StrategyError::UnknownStrategy {
            id: data.0.strategy.clone(),
            known: self.iter().map(|strategy| strategy.id().into()).collect(),
        })
    }

    fn search(&self, id: &str) -> Result<usize, usize> {
        self.strategies.binary_search_by(|strategy| strategy.id().cmp(id))
    }
}

impl<T: StrategyTarget + ?Sized> StrategyRegistry<T> {
    /// A registry of the twelve built-in strategies.
    pub fn new() -> Self {
        let mut registry = Self::empty();
        builtin::register_all(&mut registry);
        registry
    }
}

impl<T: StrategyTarget + ?Sized> Default for StrategyRegistry<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ?Sized> Clone for StrategyRegistry<T> {
    fn clone(&self) -> Self {
        Self { strategies: self.strategies.clone() }
    }
}

impl<T: ?Sized> fmt::Debug for StrategyRegistry<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Strategy::id)).finish()
    }
}
