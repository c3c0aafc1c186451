//! Applies strategies, and reverts them in any order.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::{fmt, mem};

use crate::{
    AppliedStrategy, StrategyContext, StrategyData, StrategyError, StrategyRegistry, StrategyState,
    StrategyTarget,
};

/// Applies [`StrategyData`] to targets of type `T`, and reverts it by owner.
///
/// It holds only a registry, so one executor serves every target. Once a target's memory has
/// grown to fit, neither applying nor reverting a built-in strategy allocates.
pub struct StrategyExecutor<T: ?Sized = StrategyState> {
    registry: StrategyRegistry<T>,
}

type Log = Vec<AppliedStrategy>;

impl<T: StrategyTarget + ?Sized> StrategyExecutor<T> {
    /// An executor of the strategies in `registry`. The default one has the built-in strategies.
    pub fn new(registry: StrategyRegistry<T>) -> Self {
        Self { registry }
    }

    /// The strategies that it can run.
    pub fn registry(&self) -> &StrategyRegistry<T> {
        &self.registry
    }

    /// The strategies, to register more.
    pub fn registry_mut(&mut self) -> &mut StrategyRegistry<T> {
        &mut self.registry
    }

    /// Applies `data` to `target` on behalf of `owner`.
    ///
    /// # Errors
    /// If the data is not [valid](StrategyRegistry::validate), or the strategy or the target
    /// refuses it. The target is then unchanged.
    pub fn execute(
        &self,
        target: &mut T,
        data: &StrategyData,
        owner: u64,
    ) -> Result<(), StrategyError> {
        self.execute_all(target, [data], owner)
    }

    /// Applies all of `data` in order, or none of it.
    ///
    /// # Errors
    /// The first error of [`execute`](Self::execute). The target is then unchanged.
    pub fn execute_all<'a>(
        &self,
        target: &mut T,
        data: impl IntoIterator<Item = &'a StrategyData>,
        owner: u64,
    ) -> Result<(), StrategyError> {
        with_log(target, |target, log| {
            let start = log.len();
            let outcome = data.into_iter().try_for_each(|data| {
                let context = StrategyContext { data, owner, earlier: log };
                let undo = self.registry.validated(data)?.apply(target, &context)?;
                log.push(AppliedStrategy { owner, data: data.clone(), undo: Some(undo) });
                Ok(())
            });
            if outcome.is_ok() {
                return outcome;
            }
            let unwound = self.unwind(target, log, start, None);
            log.truncate(start);
            outcome.and(unwound)
        })
    }

    /// Leaves `target` as if `owner` had never applied anything to it, and returns how many
    /// applications that took back.
    ///
    /// # Errors
    /// If a strategy that this needs is not registered, as after loading another game's save; the
    /// target is then unchanged. Or if the target refuses a step; all other steps are then done.
    pub fn revert_by_owner(&self, target: &mut T, owner: u64) -> Result<usize, StrategyError> {
        with_log(target, |target, log| {
            self.expect_registered(log, |applied| applied.owner == owner)?;
            let (count, mut outcome) = (log.len(), Ok(()));
            while let Some(first) = log.iter().position(|applied| applied.owner == owner) {
                let key = log[first].data.key().clone();
                outcome = outcome.and(self.unwind(target, log, first, Some(&key)));
                log.retain(|applied| applied.owner != owner || *applied.data.key() != key);
                self.replay(target, log, first, Some(&key));
            }
            outcome.map(|()| count - log.len())
        })
    }

    /// Reverts every owner, and returns how many applications that took back.
    ///
    /// # Errors
    /// As for [`revert_by_owner`](Self::revert_by_owner).
    pub fn revert_all(&self, target: &mut T) -> Result<usize, StrategyError> {
        with_log(target, |target, log| {
            self.expect_registered(log, |_| true)?;
            let outcome = self.unwind(target, log, 0, None).map(|()| log.len());
            log.clear();
            outcome
        })
    }

    /// Changes what lies beneath the strategies: `edit` sees the target with all of them reverted,
    /// and they are applied again on top of what it leaves.
    ///
    /// ```
    /// # use modifiers_strategy::*;
    /// let executor = StrategyExecutor::default();
    /// let mut hero = StrategyState::new().with_state("jumps", 1);
    /// executor.execute(&mut hero, &StrategyData::numeric_mult("jumps", 2), 1)?;
    ///
    /// executor.edit_base(&mut hero, |base| base.set_state(&"jumps".into(), Some(3.into())))??;
    /// assert_eq!(hero.get("jumps"), Some(&6.into()));
    /// # Ok::<(), StrategyError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`revert_by_owner`](Self::revert_by_owner); `edit` is then not called.
    pub fn edit_base<R>(
        &self,
        target: &mut T,
        edit: impl FnOnce(&mut T) -> R,
    ) -> Result<R, StrategyError> {
        with_log(target, |target, log| {
            self.expect_registered(log, |_| true)?;
            let outcome = self.unwind(target, log, 0, None).map(|()| edit(target));
            // What `edit` itself executed now lies beneath the rest.
            log.splice(..0, target.repository_mut().0.drain(..));
            self.replay(target, log, 0, None);
            outcome
        })
    }

    /// What `data` would make of the number `base`, with no target.
    ///
    /// # Errors
    /// If the data is not [valid](StrategyRegistry::validate), or the result is not finite.
    pub fn calculate(&self, base: f64, data: &StrategyData) -> Result<f64, StrategyError> {
        match self.registry.validated(data)?.calculate(base, data)? {
            value if value.is_finite() => Ok(value),
            _ => Err(StrategyError::NotFinite { key: data.key().clone() }),
        }
    }

    /// Checks the applications that are `leaving`, and those that lie on top of one.
    fn expect_registered(
        &self,
        log: &[AppliedStrategy],
        leaving: impl Fn(&AppliedStrategy) -> bool,
    ) -> Result<(), StrategyError> {
        let first = log.iter().position(&leaving).unwrap_or(log.len());
        for (index, AppliedStrategy { data, .. }) in log.iter().enumerate().skip(first) {
            if let Err(unknown) = self.registry.strategy_for(data)
                && log[..=index]
                    .iter()
                    .any(|under| leaving(under) && under.data.key() == data.key())
            {
                return Err(unknown);
            }
        }
        Ok(())
    }

    /// Reverts `log[first..]` under one key or all, newest first, leaving each dormant.
    fn unwind(
        &self,
        target: &mut T,
        log: &mut [AppliedStrategy],
        first: usize,
        key: Option<&Arc<str>>,
    ) -> Result<(), StrategyError> {
        let mut outcome = Ok(());
        for index in (first..log.len()).rev() {
            if is_under(&log[index], key)
                && let Some(undo) = log[index].undo.take()
            {
                let context = context_at(log, index);
                let strategy = self.registry.strategy_for(context.data);
                if let Err(error) = strategy.and_then(|s| s.revert(target, &context, &undo)) {
                    // It is still in force, and must not be applied a second time.
                    log[index].undo = Some(undo);
                    outcome = outcome.and(Err(error));
                }
            }
        }
        outcome
    }

    /// Applies what is dormant in `log[first..]` under one key or all, oldest first.
    fn replay(
        &self,
        target: &mut T,
        log: &mut [AppliedStrategy],
        first: usize,
        key: Option<&Arc<str>>,
    ) {
        for index in first..log.len() {
            if log[index].undo.is_none() && is_under(&log[index], key) {
                let context = context_at(log, index);
                let strategy = self.registry.strategy_for(context.data);
                log[index].undo = strategy.and_then(|s| s.apply(target, &context)).ok();
            }
        }
    }
}

fn is_under(applied: &AppliedStrategy, key: Option<&Arc<str>>) -> bool {
    key.is_none_or(|key| key == applied.data.key())
}

fn context_at(log: &[AppliedStrategy], index: usize) -> StrategyContext<'_> {
    StrategyContext { data: &log[index].data, owner: log[index].owner, earlier: &log[..index] }
}

/// Lends the target and its record apart, since a strategy needs both.
fn with_log<T: StrategyTarget + ?Sized, R>(
    target: &mut T,
    work: impl FnOnce(&mut T, &mut Log) -> R,
) -> R {
    let mut log = mem::take(&mut target.repository_mut().0);
    let result = work(target, &mut log);
    target.repository_mut().0 = log;
    result
}

impl<T: StrategyTarget + ?Sized> Default for StrategyExecutor<T> {
    fn default() -> Self {
        Self::new(StrategyRegistry::default())
    }
}

impl<T: ?Sized> Clone for StrategyExecutor<T> {
    fn clone(&self) -> Self {
        Self { registry: self.registry.clone() }
    }
}

impl<T: ?Sized> fmt::Debug for StrategyExecutor<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StrategyExecutor").field(&self.registry).finish()
    }
}
