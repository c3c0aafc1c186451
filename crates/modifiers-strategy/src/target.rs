//! What strategies act on.

use alloc::sync::Arc;

use crate::{StrategyError, StrategyRepository, StrategyValue};

/// Something with named states, tags or lists that strategies can change.
///
/// A target carries its own [`StrategyRepository`], so a revert can never reach another target,
/// and a clone or save of the target holds all that a later revert needs. Implement the pairs of
/// methods that you have use for; the others refuse with [`StrategyError::UnknownKey`].
///
/// ```
/// use modifiers_strategy::*;
/// use std::sync::Arc;
///
/// #[derive(Default)]
/// struct Door {
///     locked: bool,
///     applied: StrategyRepository,
/// }
///
/// impl StrategyTarget for Door {
///     fn repository_mut(&mut self) -> &mut StrategyRepository {
///         &mut self.applied
///     }
///     fn tag(&self, tag: &str) -> bool {
///         tag == "locked" && self.locked
///     }
///     fn set_tag(&mut self, tag: &Arc<str>, present: bool) -> Result<(), StrategyError> {
///         match &**tag {
///             "locked" => Ok(self.locked = present),
///             _ => Err(StrategyError::UnknownKey { key: tag.clone() }),
///         }
///     }
/// }
///
/// let (executor, mut door) = (StrategyExecutor::default(), Door::default());
/// executor.execute(&mut door, &StrategyData::tag_add("locked"), 1)?;
/// assert!(door.locked);
/// executor.revert_by_owner(&mut door, 1)?;
/// assert!(!door.locked);
/// # Ok::<(), StrategyError>(())
/// ```
pub trait StrategyTarget {
    /// The record of what is applied to this target. It is empty while a strategy runs.
    fn repository_mut(&mut self) -> &mut StrategyRepository;

    /// The value of a state, if it is set.
    fn state(&self, _key: &str) -> Option<StrategyValue> {
        None
    }

    /// Sets a state, or unsets it with `None`.
    ///
    /// # Errors
    /// If the target has no such state, or it cannot hold this value.
    fn set_state(
        &mut self,
        key: &Arc<str>,
        _value: Option<StrategyValue>,
    ) -> Result<(), StrategyError> {
        unknown(key)
    }

    /// Whether the target has exactly this tag.
    fn tag(&self, _tag: &str) -> bool {
        false
    }

    /// Gives a tag or takes it away.
    ///
    /// # Errors
    /// If the target cannot have this tag.
    fn set_tag(&mut self, tag: &Arc<str>, _present: bool) -> Result<(), StrategyError> {
        unknown(tag)
    }

    /// An item of a list, or `None` from its end on.
    fn item(&self, _key: &str, _index: usize) -> Option<StrategyValue> {
        None
    }

    /// Puts an item into a list, at an index no greater than its length.
    ///
    /// # Errors
    /// If the target has no such list, or it cannot hold this item.
    fn insert_item(
        &mut self,
        key: &Arc<str>,
        _index: usize,
        _item: StrategyValue,
    ) -> Result<(), StrategyError> {
        unknown(key)
    }

    /// Takes an item out of a list, at an index below its length.
    ///
    /// # Errors
    /// If the target has no such list.
    fn remove_item(&mut self, key: &Arc<str>, _index: usize) -> Result<(), StrategyError> {
        unknown(key)
    }
}

fn unknown(key: &Arc<str>) -> Result<(), StrategyError> {
    Err(StrategyError::UnknownKey { key: key.clone() })
}
