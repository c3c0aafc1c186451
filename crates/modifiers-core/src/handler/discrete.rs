//! Handlers for flags and choices.

use core::cmp::Ordering;
use core::marker::PhantomData;

use crate::{ModifierContext, ModifierHandler, ModifierOp};

/// Modifies a flag. A magnitude other than 0 is true: Override sets, Add is *or*, and Mul is *and*.
#[derive(Clone, Copy, Debug, Default)]
pub struct BoolHandler;

impl ModifierHandler for BoolHandler {
    type Value = bool;
    type Data = ();

    fn apply<C>(&self, value: bool, op: ModifierOp, magnitude: f64, _: &(), _: &C) -> Option<bool>
    where
        C: ModifierContext + ?Sized,
    {
        let operand = magnitude != 0.0;
        match op {
            ModifierOp::Override => Some(operand),
            ModifierOp::Add => Some(value || operand),
            ModifierOp::Mul => Some(value && operand),
            _ => None,
        }
    }

    fn compare(&self, a: &bool, b: &bool) -> Ordering {
        a.cmp(b)
    }

    /// Whether any is true.
    fn combine(&self, values: impl IntoIterator<Item = bool>) -> Option<bool> {
        values.into_iter().max()
    }
}

/// Modifies a choice, such as an enum. An Override replaces it with the modifier's data, and any
/// other operator is an error.
#[derive(Clone, Copy, Debug)]
pub struct EnumHandler<T>(PhantomData<fn() -> T>);

/// Forces a skill, by its id.
pub type SkillIdHandler = EnumHandler<u32>;

impl<T> EnumHandler<T> {
    /// The handler.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T> Default for EnumHandler<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone + Ord> ModifierHandler for EnumHandler<T> {
    type Value = T;
    type Data = T;

    fn apply<C>(&self, _: T, op: ModifierOp, _: f64, data: &T, _: &C) -> Option<T>
    where
        C: ModifierContext + ?Sized,
    {
        (op == ModifierOp::Override).then(|| data.clone())
    }

    fn compare(&self, a: &T, b: &T) -> Ordering {
        a.cmp(b)
    }
}
