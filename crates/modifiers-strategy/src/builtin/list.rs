//! `list.add`, `list.remove` and `list.replace`.

use alloc::sync::Arc;

use crate::{StrategyData, StrategyError, StrategyTarget, StrategyUndo, StrategyValue};

pub(super) fn add<T: StrategyTarget + ?Sized>(
    target: &mut T,
    key: &Arc<str>,
    item: &StrategyValue,
) -> Result<StrategyUndo, StrategyError> {
    let end = items(target, key).count();
    target.insert_item(key, end, item.clone())?;
    Ok(StrategyUndo::Item(end))
}

pub(super) fn remove<T: StrategyTarget + ?Sized>(
    target: &mut T,
    key: &Arc<str>,
    item: &StrategyValue,
) -> Result<StrategyUndo, StrategyError> {
    let Some(index) = nearest(target, key, item, 0) else { return Ok(StrategyUndo::Nothing) };
    target.remove_item(key, index)?;
    Ok(StrategyUndo::Item(index))
}

pub(super) fn replace<T: StrategyTarget + ?Sized>(
    target: &mut T,
    data: &StrategyData,
) -> Result<StrategyUndo, StrategyError> {
    let index = swap(target, data.key(), data.required_value()?, replacement(data)?, 0)?;
    Ok(index.map_or(StrategyUndo::Nothing, StrategyUndo::Item))
}

pub(super) fn undo_add<T: StrategyTarget + ?Sized>(
    target: &mut T,
    data: &StrategyData,
    index: usize,
) -> Result<(), StrategyError> {
    let found = nearest(target, data.key(), data.required_value()?, index);
    found.map_or(Ok(()), |index| target.remove_item(data.key(), index))
}

pub(super) fn undo_remove<T: StrategyTarget + ?Sized>(
    target: &mut T,
    data: &StrategyData,
    index: usize,
) -> Result<(), StrategyError> {
    let index = items(target, data.key()).take(index).count();
    target.insert_item(data.key(), index, data.required_value()?.clone())
}

pub(super) fn undo_replace<T: StrategyTarget + ?Sized>(
    target: &mut T,
    data: &StrategyData,
    index: usize,
) -> Result<(), StrategyError> {
    swap(target, data.key(), replacement(data)?, data.required_value()?, index).map(drop)
}

/// Replaces the `old` item nearest to an index, and returns where it was.
fn swap<T: StrategyTarget + ?Sized>(
    target: &mut T,
    key: &Arc<str>,
    old: &StrategyValue,
    new: &StrategyValue,
    near: usize,
) -> Result<Option<usize>, StrategyError> {
    let Some(index) = nearest(target, key, old, near) else { return Ok(None) };
    // Removing first makes room in a list of fixed capacity.
    target.remove_item(key, index)?;
    if let Err(refusal) = target.insert_item(key, index, new.clone()) {
        target.insert_item(key, index, old.clone())?;
        return Err(refusal);
    }
    Ok(Some(index))
}

/// The index of the equal item nearest to `near`, since the game may have shifted the list.
fn nearest<T: StrategyTarget + ?Sized>(
    target: &T,
    key: &str,
    item: &StrategyValue,
    near: usize,
) -> Option<usize> {
    let equal = items(target, key).enumerate().filter(|(_, other)| other == item);
    equal.map(|(index, _)| index).min_by_key(|index| index.abs_diff(near))
}

fn items<T: StrategyTarget + ?Sized>(target: &T, key: &str) -> impl Iterator<Item = StrategyValue> {
    (0..).map_while(move |index| target.item(key, index))
}

fn replacement(data: &StrategyData) -> Result<&StrategyValue, StrategyError> {
    data.replacement().ok_or_else(|| data.missing("replacement"))
}
