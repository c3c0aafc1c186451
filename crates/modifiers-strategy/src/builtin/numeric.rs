//! `numeric.add`, `numeric.mult`, `numeric.override` and `numeric.percent`.

use modifiers_core::{Calculator, Modifier, ModifierKey, ModifierOp};

use super::state;
use crate::{StrategyData, StrategyError, StrategyTarget, StrategyUndo, StrategyValue};

#[derive(Clone, Copy)]
pub(super) enum Numeric {
    Add,
    Mult,
    Override,
    Percent,
}

impl Numeric {
    /// NaN where the result would not be finite.
    pub(super) fn calculate(self, base: f64, operand: f64) -> f64 {
        let op = match self {
            Self::Add => ModifierOp::Add,
            Self::Mult => ModifierOp::Mul,
            Self::Override => ModifierOp::Override,
            Self::Percent => ModifierOp::PercentAdd,
        };
        let modifier = Modifier::new(ModifierKey::default(), op, operand);
        match Calculator::new().calculate([modifier], base, &()) {
            Ok(result) if result.non_finite == 0 => result.value,
            _ => f64::NAN,
        }
    }

    pub(super) fn apply<T: StrategyTarget + ?Sized>(
        self,
        target: &mut T,
        data: &StrategyData,
    ) -> Result<StrategyUndo, StrategyError> {
        let current = target.state(data.key()).unwrap_or(StrategyValue::Int(0));
        let result = self.calculate(number(data, &current)?, operand(data)?);
        let whole = match (self, current.as_i64(), data.required_value()?.as_i64()) {
            (Self::Add, Some(a), Some(b)) => a.checked_add(b),
            (Self::Mult, Some(a), Some(b)) => a.checked_mul(b),
            (Self::Override, _, whole) => whole,
            _ => None,
        };
        let value = whole.map_or(StrategyValue::Float(result), StrategyValue::Int);
        if !value.is_finite() {
            return Err(StrategyError::NotFinite { key: data.key().clone() });
        }
        state::set(target, data.key(), Some(value))
    }

    /// Takes this change out of a number that the game has since written. Where that cannot be
    /// done, as after an override or a factor of 0, the game's number stays.
    pub(super) fn invert<T: StrategyTarget + ?Sized>(
        self,
        target: &mut T,
        data: &StrategyData,
    ) -> Result<(), StrategyError> {
        let Some(current) = target.state(data.key()) else { return Ok(()) };
        let (Some(now), operand) = (current.as_f64(), operand(data)?) else { return Ok(()) };
        let result = match self {
            Self::Add => now - operand,
            Self::Mult | Self::Percent => now / self.calculate(1.0, operand),
            Self::Override => return Ok(()),
        };
        let whole = match (self, current.as_i64(), data.required_value()?.as_i64()) {
            (Self::Add, Some(a), Some(b)) => a.checked_sub(b),
            (Self::Mult, Some(a), Some(b)) if a.checked_rem(b) == Some(0) => Some(a / b),
            _ => None,
        };
        let value = whole.map_or(StrategyValue::Float(result), StrategyValue::Int);
        if value.is_finite() { target.set_state(data.key(), Some(value)) } else { Ok(()) }
    }
}

pub(super) fn operand(data: &StrategyData) -> Result<f64, StrategyError> {
    number(data, data.required_value()?)
}

fn number(data: &StrategyData, value: &StrategyValue) -> Result<f64, StrategyError> {
    let error = || StrategyError::NotANumber { key: data.key().clone(), found: value.clone() };
    value.as_f64().ok_or_else(error)
}
