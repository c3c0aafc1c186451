//! The arithmetic of one channel, which every path through the calculator shares.

use crate::{Magnitude, ModifierOp, ModifierResult, ModifierView};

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

    /// Adds this channel to the sums that a result reports.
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

/// A list that one pass reduces: single stacks of fixed, finite numbers with built-in operators,
/// in channel 0, with no group or condition.
pub(crate) struct PlainList {
    pub(crate) totals: Totals,
    pub(crate) override_value: Option<f64>,
    pub(crate) count: usize,
}

impl PlainList {
    /// Reduces the list if it is a plain one. Nothing is evaluated, so giving up has no effect.
    #[inline]
    pub(crate) fn reduce<V, C>(
        modifiers: impl Iterator<Item = V>,
        rule: PercentRule,
    ) -> Option<Self>
    where
        V: ModifierView<Magnitude: Magnitude<C>>,
        C: ?Sized,
    {
        let mut list = Self { totals: Totals::new(rule), override_value: None, count: 0 };
        let mut priority = i32::MIN;
        for modifier in modifiers {
            let plain = (modifier.stacks() == 1)
                & (modifier.channel() == 0)
                & modifier.group().is_none()
                & modifier.condition().is_none();
            if !plain {
                return None;
            }
            let magnitude = modifier.magnitude().fixed()?;
            match modifier.op() {
                ModifierOp::Add => list.totals.add += magnitude,
                ModifierOp::Mul => list.totals.mul *= magnitude,
                ModifierOp::PercentAdd if rule == PercentRule::Compounded => {
                    list.totals.percent *= 1.0 + magnitude;
                }
                ModifierOp::PercentAdd => list.totals.percent += magnitude,
                ModifierOp::Override if magnitude.is_finite() => {
                    if modifier.priority() >= priority {
                        priority = modifier.priority();
                        list.override_value = Some(magnitude);
                    }
                }
                _ => return None,
            }
            list.count += 1;
        }
        let Totals { add, percent, mul, .. } = list.totals;
        (add + percent + mul).is_finite().then_some(list)
    }

    #[inline]
    pub(crate) fn apply(&self, input: f64) -> f64 {
        self.override_value.unwrap_or_else(|| self.totals.apply(input))
    }
}
