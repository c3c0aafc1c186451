//! The record of what is applied to one target.

use alloc::vec::Vec;

use crate::{StrategyData, StrategyUndo};

/// The strategies applied to one target and not yet reverted, oldest first.
///
/// Only a [`StrategyExecutor`](crate::StrategyExecutor) changes it. An empty one owns no memory,
/// and `clone_from` reuses what it has.
#[derive(Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct StrategyRepository(pub(crate) Vec<AppliedStrategy>);

/// One application of a strategy.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct AppliedStrategy {
    pub(crate) owner: u64,
    pub(crate) data: StrategyData,
    pub(crate) undo: Option<StrategyUndo>,
}

impl StrategyRepository {
    /// A record of nothing.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// Every application, oldest first.
    pub fn as_slice(&self) -> &[AppliedStrategy] {
        &self.0
    }

    /// One owner's applications, oldest first.
    pub fn by_owner(&self, owner: u64) -> impl Iterator<Item = &AppliedStrategy> {
        self.0.iter().filter(move |applied| applied.owner == owner)
    }
}

impl Clone for StrategyRepository {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl AppliedStrategy {
    /// On whose behalf it was applied.
    pub fn owner(&self) -> u64 {
        self.owner
    }

    /// What was applied.
    pub fn data(&self) -> &StrategyData {
        &self.data
    }

    /// What its strategy remembered, or `None` while it is dormant.
    ///
    /// An application falls dormant when what lies beneath it changes so that it no longer fits,
    /// such as a `numeric.add` on a state that has gone back to being text. It is tried again at
    /// the next such change.
    pub fn undo(&self) -> Option<&StrategyUndo> {
        self.undo.as_ref()
    }
}
