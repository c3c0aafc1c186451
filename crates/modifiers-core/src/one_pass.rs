//! The short cut for lists that need no ordering: fixed numbers in channel 0, in no group.
//!
//! It evaluates nothing, so it can give up at any point and leave the list to the evaluator, whose
//! bits it matches.

use crate::evaluation::standing;
use crate::totals::{Totals, stacked};
use crate::{
    Calculator, Limits, Magnitude, ModifierContext, ModifierOp, ModifierOutcome, ModifierResult,
    ModifierView, PercentRule,
};

pub(crate) struct OnePass {
    pub(crate) totals: Totals,
    pub(crate) override_value: Option<f64>,
    count: usize,
}

impl OnePass {
    /// The commonest list of all: single stacks of Add, PercentAdd and Mul, with no conditions.
    /// This is the only loop that is inlined into callers.
    #[inline(always)]
    pub(crate) fn bare<C: ?Sized>(
        modifiers: impl Iterator<Item: ModifierView<Magnitude: Magnitude<C>>>,
        rule: PercentRule,
    ) -> Option<Self> {
        let (mut totals, mut count) = (Totals::new(rule), 0);
        for modifier in modifiers {
            if !(modifier.is_bare() && totals.include(modifier.op(), modifier.magnitude().fixed()?))
            {
                return None;
            }
            count += 1;
        }
        Some(Self { totals, override_value: None, count })
    }

    /// A list that may also have stacks, conditions and overrides.
    pub(crate) fn new<C: ModifierContext + ?Sized>(
        calculator: &Calculator,
        modifiers: impl Iterator<Item: ModifierView<Magnitude: Magnitude<C>>>,
        context: &C,
    ) -> Option<Self> {
        let rule = calculator.percent_rule();
        let mut list = Self { totals: Totals::new(rule), override_value: None, count: 0 };
        let mut priority = i32::MIN;
        for modifier in modifiers {
            let op = modifier.op();
            if modifier.channel() != 0
                || modifier.group().is_some()
                || matches!(op, ModifierOp::Custom(_))
            {
                return None;
            }
            if standing::<()>(calculator, 0, &modifier, context).ok()? != ModifierOutcome::Counted {
                continue;
            }
            let size = stacked(op, rule, modifier.magnitude().fixed()?, modifier.stacks());
            if !size.is_finite() {
                return None;
            }
            if !list.totals.include(op, size) && modifier.priority() >= priority {
                priority = modifier.priority();
                list.override_value = Some(size);
            }
            list.count += 1;
        }
        let Totals { add, percent, mul, .. } = list.totals;
        (add + percent + mul).is_finite().then_some(list)
    }

    /// The result, unless some number may not be finite.
    #[inline(always)]
    pub(crate) fn finish(self, base: f64, limits: &Limits) -> Option<ModifierResult> {
        let Self { totals, override_value, count } = self;
        let output = totals.apply(limits.round(base));
        // A number that is not finite reaches the output, unless the percent floor hides it.
        if !(output + totals.percent).is_finite() {
            return None;
        }
        // Adding zero turns -0 into 0.
        let value = limits.clamp(limits.round(override_value.unwrap_or(output))) + 0.0;
        Some(ModifierResult { override_value, count, ..totals.into_result(base, value) })
    }
}
