//! The arithmetic of one channel, which every path through the calculator shares.

use crate::{ModifierOp, ModifierResult};

/// How the percentages in a channel combine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum PercentRule {
    /// `(input + ΣAdd) × (1 + Σp) × ΠMul`, where `1 + Σp` stops at 0.
    #[default]
    Summed,
    /// `(input + ΣAdd) × Π(1 + p) × ΠMul`.
    Compounded,
    /// `(input + ΣAdd + input × Σp) × ΠMul`.
    OfBase,
}

/// The built-in modifiers of a channel, reduced to three numbers.
#[derive(Clone, Copy)]
pub(crate) struct Totals {
    pub(crate) rule: PercentRule,
    pub(crate) add: f64,
    /// `Π(1 + p)` under the compounded rule, and `Σp` under the others.
    pub(crate) percent: f64,
    pub(crate) mul: f64,
}

impl Totals {
    #[inline]
    pub(crate) fn new(rule: PercentRule) -> Self {
        let percent = if rule == PercentRule::Compounded { 1.0 } else { 0.0 };
        Self { rule, add: 0.0, percent, mul: 1.0 }
    }

    #[inline]
    pub(crate) fn apply(&self, input: f64) -> f64 {
        match self.rule {
            PercentRule::Summed => {
                let factor = 1.0 + self.percent;
                (input + self.add) * if factor < 0.0 { 0.0 } else { factor } * self.mul
            }
            PercentRule::Compounded => (input + self.add) * self.percent * self.mul,
            PercentRule::OfBase => (input + self.add + input * self.percent) * self.mul,
        }
    }

    /// Takes in one modifier. Returns false, having done nothing, if its operator has no total.
    #[inline]
    pub(crate) fn include(&mut self, op: ModifierOp, size: f64) -> bool {
        match op {
            ModifierOp::Add => self.add += size,
            ModifierOp::Mul => self.mul *= size,
            ModifierOp::PercentAdd if self.rule == PercentRule::Compounded => {
                self.percent *= 1.0 + size;
            }
            ModifierOp::PercentAdd => self.percent += size,
            _ => return false,
        }
        true
    }

    /// Adds a channel to the sums that a result reports.
    #[inline]
    pub(crate) fn merge(&mut self, other: &Self) {
        self.add += other.add;
        self.mul *= other.mul;
        match self.rule {
            PercentRule::Compounded => self.percent *= other.percent,
            _ => self.percent += other.percent,
        }
    }

    #[inline]
    pub(crate) fn into_result(self, base: f64, value: f64) -> ModifierResult {
        let compounded = self.rule == PercentRule::Compounded;
        ModifierResult {
            base,
            value,
            add_sum: self.add,
            percent_sum: if compounded { self.percent - 1.0 } else { self.percent },
            mul_product: self.mul,
            override_value: None,
            count: 0,
            non_finite: 0,
        }
    }
}

/// The size of `stacks` copies of a modifier, taken as one. A custom one must be additive.
#[inline]
pub(crate) fn stacked(op: ModifierOp, rule: PercentRule, one: f64, stacks: u32) -> f64 {
    match op {
        _ if stacks == 1 => one,
        ModifierOp::Override => one,
        ModifierOp::Mul => power(one, stacks),
        ModifierOp::PercentAdd if rule == PercentRule::Compounded => power(1.0 + one, stacks) - 1.0,
        _ => one * f64::from(stacks),
    }
}

/// `base` to the power `exponent` by squaring, which gives the same bits on every platform.
#[inline]
fn power(mut base: f64, mut exponent: u32) -> f64 {
    let mut result = 1.0;
    while exponent > 0 {
        if exponent % 2 == 1 {
            result *= base;
        }
        base *= base;
        exponent /= 2;
    }
    result
}
