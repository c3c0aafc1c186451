//! `tag.add`, `tag.remove` and `tag.toggle`.

use alloc::sync::Arc;

use crate::{StrategyError, StrategyTarget, StrategyUndo};

/// Needs no count of owners: when the first to give a tag leaves, the next is applied again.
pub(super) fn set<T: StrategyTarget + ?Sized>(
    target: &mut T,
    tag: &Arc<str>,
    present: Option<bool>,
) -> Result<StrategyUndo, StrategyError> {
    let had = target.tag(tag);
    let present = present.unwrap_or(!had);
    target.set_tag(tag, present)?;
    Ok(if present == had { StrategyUndo::Nothing } else { StrategyUndo::Tag { had } })
}
