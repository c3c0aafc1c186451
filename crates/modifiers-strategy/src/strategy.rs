//! The contract of a reversible change.

use crate::{AppliedStrategy, StrategyData, StrategyError, StrategyState, StrategyValue};

/// A reversible kind of change to targets of type `T`.
///
/// A strategy only has to undo its own latest change. To revert an earlier owner, the
/// [`StrategyExecutor`](crate::StrategyExecutor) reverts what came later under the same key,
/// newest first, and then applies that again. So strategies that touch the same thing must use the
/// same key, and `apply` should have no effect that `revert` does not take back.
///
/// ```
/// use modifiers_strategy::*;
///
/// struct Flip;
///
/// impl Strategy for Flip {
///     fn id(&self) -> &str {
///         "flag.flip"
///     }
///     fn description(&self) -> &str {
///         "Turns a flag over"
///     }
///     fn apply(
///         &self,
///         target: &mut StrategyState,
///         context: &StrategyContext<'_>,
///     ) -> Result<StrategyUndo, StrategyError> {
///         let key = context.data().key();
///         let on = target.get(key) == Some(&true.into());
///         target.set_state(key, Some((!on).into()))?;
///         Ok(StrategyUndo::Nothing)
///     }
///     fn revert(
///         &self,
///         target: &mut StrategyState,
///         context: &StrategyContext<'_>,
///         _: &StrategyUndo,
///     ) -> Result<(), StrategyError> {
///         self.apply(target, context).map(drop)
///     }
/// }
///
/// let mut registry = StrategyRegistry::new();
/// registry.register(Flip);
/// let executor = StrategyExecutor::new(registry);
///
/// let mut room = StrategyState::new().with_state("gravity", true);
/// executor.execute(&mut room, &StrategyData::new("flag.flip", "gravity"), 7)?;
/// assert_eq!(room.get("gravity"), Some(&false.into()));
/// # Ok::<(), StrategyError>(())
/// ```
pub trait Strategy<T: ?Sized = StrategyState>: Send + Sync {
    /// The name that [`StrategyData`] and saves know this strategy by.
    fn id(&self) -> &str;

    /// What it does, in a line for tools and tooltips.
    fn description(&self) -> &str;

    /// Checks data without a target, when it is loaded and before each execution.
    ///
    /// # Errors
    /// If the data could never be applied.
    fn validate(&self, _data: &StrategyData) -> Result<(), StrategyError> {
        Ok(())
    }

    /// Makes the change, and returns what [`revert`](Self::revert) will need.
    ///
    /// # Errors
    /// If the change cannot be made. The target must then be as it was.
    fn apply(
        &self,
        target: &mut T,
        context: &StrategyContext<'_>,
    ) -> Result<StrategyUndo, StrategyError>;

    /// Takes back the change for which [`apply`](Self::apply) returned `undo`.
    ///
    /// # Errors
    /// If the target refuses.
    fn revert(
        &self,
        target: &mut T,
        context: &StrategyContext<'_>,
        undo: &StrategyUndo,
    ) -> Result<(), StrategyError>;

    /// What a number would become, with no target. Unless the strategy is numeric, it stays.
    ///
    /// # Errors
    /// If the data does not suit the strategy.
    fn calculate(&self, base: f64, _data: &StrategyData) -> Result<f64, StrategyError> {
        Ok(base)
    }
}

/// What a [`Strategy`] is told about one application.
#[derive(Clone, Copy, Debug)]
pub struct StrategyContext<'a> {
    pub(crate) data: &'a StrategyData,
    pub(crate) owner: u64,
    pub(crate) earlier: &'a [AppliedStrategy],
}

impl<'a> StrategyContext<'a> {
    /// The key and values.
    pub fn data(&self) -> &'a StrategyData {
        self.data
    }

    /// On whose behalf the change is made.
    pub fn owner(&self) -> u64 {
        self.owner
    }

    /// What was applied to this target under the same key before, oldest first.
    pub fn earlier(&self) -> impl Iterator<Item = &'a AppliedStrategy> + use<'a> {
        let key = self.data.key();
        self.earlier.iter().filter(move |applied| applied.data().key() == key)
    }
}

/// What a [`Strategy`] remembers in order to revert. It is plain data, so it can be saved.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum StrategyUndo {
    /// Nothing changed, or the data says all that is needed.
    Nothing,
    /// A state changed. `None` is a state that is not set.
    State {
        /// What it was.
        before: Option<StrategyValue>,
        /// What it became.
        after: Option<StrategyValue>,
    },
    /// A tag came or went.
    Tag {
        /// Whether the target had it before.
        had: bool,
    },
    /// A list changed at this index.
    Item(usize),
    /// Whatever a strategy of your own needs.
    Value(StrategyValue),
}
