//! `state.set` and `state.restore`.

use alloc::sync::Arc;

use crate::{StrategyContext, StrategyError, StrategyTarget, StrategyUndo, StrategyValue};

pub(super) fn set<T: StrategyTarget + ?Sized>(
    target: &mut T,
    key: &Arc<str>,
    value: Option<StrategyValue>,
) -> Result<StrategyUndo, StrategyError> {
    let before = target.state(key);
    target.set_state(key, value)?;
    // Read back, since a target may round or clamp what it is given.
    Ok(StrategyUndo::State { before, after: target.state(key) })
}

pub(super) fn restore<T: StrategyTarget + ?Sized>(
    target: &mut T,
    context: &StrategyContext<'_>,
) -> Result<StrategyUndo, StrategyError> {
    let original = context.earlier().find_map(|applied| match applied.undo() {
        Some(StrategyUndo::State { before, .. }) => Some(before.clone()),
        _ => None,
    });
    original.map_or(Ok(StrategyUndo::Nothing), |value| set(target, context.data().key(), value))
}
