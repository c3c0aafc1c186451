//! A bounded pile of like modifiers.

use alloc::vec::Vec;
use core::fmt;

use crate::{Calculator, Magnitude, Modifier, ModifierContext, ModifierError};

/// What a [`ModifierStack`] does with a second modifier from the same source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum StackKind {
    /// It replaces the first, and counts as the latest.
    Exclusive,
    /// It is another layer.
    Aggregate,
}

/// Up to a maximum number of modifiers, each of which counts as it would in any list.
///
/// ```
/// use modifiers_core::{Calculator, Modifier, ModifierKey, ModifierStack, StackKind};
///
/// let layer = Modifier::add(ModifierKey::HOT_HEAL, 50.0);
/// let mut stack = ModifierStack::new(StackKind::Aggregate, 2);
/// stack.try_push(layer)?;
/// stack.try_push(layer)?;
/// assert!(stack.try_push(layer).is_err());
/// assert_eq!(stack.stacked_value(&Calculator::new(), 100.0, &())?, 200.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(bound = "Modifier<M, D>: serde::Serialize"))]
pub struct ModifierStack<M = f64, D = ()> {
    pub(crate) kind: StackKind,
    pub(crate) max: usize,
    pub(crate) layers: Vec<Modifier<M, D>>,
}

impl<M, D> ModifierStack<M, D> {
    /// An empty stack that holds up to `max` layers.
    pub const fn new(kind: StackKind, max: usize) -> Self {
        Self { kind, max, layers: Vec::new() }
    }

    /// What it does with a second modifier from the same source.
    pub fn kind(&self) -> StackKind {
        self.kind
    }

    /// The most layers that it holds.
    pub fn max(&self) -> usize {
        self.max
    }

    /// The layers, oldest first.
    pub fn layers(&self) -> &[Modifier<M, D>] {
        &self.layers
    }

    /// Adds a layer, and returns the one that it replaced, if any.
    ///
    /// # Errors
    /// Hands the modifier back if the stack is full and it replaces nothing.
    pub fn try_push(
        &mut self,
        modifier: Modifier<M, D>,
    ) -> Result<Option<Modifier<M, D>>, StackFull<M, D>> {
        let replaced = match self.kind {
            StackKind::Exclusive => {
                self.layers.iter().position(|old| old.source == modifier.source)
            }
            StackKind::Aggregate => None,
        };
        let replaced = replaced.map(|index| self.layers.remove(index));
        if self.layers.len() >= self.max {
            return Err(StackFull { modifier, max: self.max });
        }
        self.layers.push(modifier);
        Ok(replaced)
    }

    /// Takes off the latest layer.
    pub fn pop(&mut self) -> Option<Modifier<M, D>> {
        self.layers.pop()
    }

    /// Keeps only the layers that pass `keep`, such as those of other sources, in their order.
    pub fn retain(&mut self, keep: impl FnMut(&Modifier<M, D>) -> bool) {
        self.layers.retain(keep);
    }

    /// The value of `base` under the layers.
    ///
    /// # Errors
    /// As for [`Calculator::calculate`].
    pub fn stacked_value<C: ModifierContext + ?Sized>(
        &self,
        calculator: &Calculator,
        base: f64,
        context: &C,
    ) -> Result<f64, ModifierError<M::Error>>
    where
        M: Magnitude<C>,
    {
        Ok(calculator.calculate(&self.layers, base, context)?.value)
    }
}

/// A [`ModifierStack`] had no room.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StackFull<M = f64, D = ()> {
    /// The modifier that was refused.
    pub modifier: Modifier<M, D>,
    /// The stack's maximum.
    pub max: usize,
}

impl<M, D> fmt::Display for StackFull<M, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the stack is at its maximum of {}", self.max)
    }
}

impl<M: fmt::Debug, D: fmt::Debug> core::error::Error for StackFull<M, D> {}
