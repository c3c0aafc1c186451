//! The short cut for the usual list: built-in operators, pure magnitudes, finite numbers, no record.
//!
//! Nothing that it does has a side effect, so it can give up at any point, with `None`, and leave
//! the list to the evaluator. It has no errors and no corner cases of its own, and where it gives a
//! result, that has the evaluator's bits.

mod group;

use crate::evaluation::standing;
use crate::totals::{Totals, stacked};
use crate::view::Sealed;
use crate::{
    Calculator, Limits, Magnitude, ModifierContext, ModifierOp, ModifierOutcome, ModifierResult,
    ModifierView, PercentRule,
};

/// The commonest list of all: single, fixed stacks of Add, PercentAdd and Mul in channel 0, under
/// summed percentages. This is the only loop that is inlined into callers.
#[inline(always)]
pub(crate) fn bare<C: ?Sized>(
    modifiers: impl Iterator<Item: ModifierView<Magnitude: Magnitude<C>>>,
    base: f64,
    limits: &Limits,
) -> Option<ModifierResult> {
    let (mut totals, mut count) = (Totals::new(PercentRule::Summed), 0);
    for modifier in modifiers {
        if !(modifier.is_bare(Sealed)
            && totals.include(modifier.op(), modifier.magnitude().fixed()?))
        {
            return None;
        }
        count += 1;
    }
    let output = checked_output(&totals, limits.round(base))?;
    Some(ModifierResult { count, ..totals.into_result(base, limits.clamp(limits.round(output))) })
}

/// A channel's output, which is never -0, unless some number in it is not finite.
#[inline(always)]
#[expect(
    clippy::eq_op,
    reason = "`x - x` is 0 if `x` is finite and NaN if not, in one instruction"
)]
fn checked_output(totals: &Totals, input: f64) -> Option<f64> {
    // A number that is not finite reaches the output, unless the percent floor hides it.
    let output = totals.apply(input) + (totals.percent - totals.percent);
    (!(output - output).is_nan()).then_some(output)
}

/// A list, with what is needed to size its modifiers.
pub(crate) struct List<'a, I, C: ?Sized> {
    pub(crate) calculator: &'a Calculator,
    pub(crate) modifiers: I,
    pub(crate) context: &'a C,
}

/// The modifiers of one channel, reduced.
struct Channel {
    totals: Totals,
    /// The winning Override.
    winner: Option<Member>,
    count: usize,
    /// The lowest channel in the list, if that is not above this one.
    lowest: i32,
    /// The channel after this one.
    next: Option<i32>,
}

#[derive(Clone, Copy)]
struct Member {
    /// With all its stacks.
    size: f64,
    /// Its priority and position. Of two that are otherwise equal, the greater wins.
    precedence: (i32, usize),
}

impl Channel {
    #[inline(always)]
    fn include(&mut self, op: ModifierOp, member: Member) {
        if !self.totals.include(op, member.size)
            && self.winner.is_none_or(|winner| winner.precedence < member.precedence)
        {
            self.winner = Some(member);
        }
    }
}

impl<I, C> List<'_, I, C>
where
    I: Iterator<Item: ModifierView<Magnitude: Magnitude<C>>> + Clone,
    C: ModifierContext + ?Sized,
{
    #[inline(always)]
    pub(crate) fn calculate(&self, base: f64, limits: &Limits) -> Option<ModifierResult> {
        let mut sums = Totals::new(self.calculator.percent_rule());
        let (mut value, mut override_value, mut count) = (limits.round(base), None, 0);
        // Most lists start at 0 and need no search. An empty channel changes nothing.
        let (mut number, mut first) = (0, true);
        loop {
            let channel = self.channel(number)?;
            if core::mem::take(&mut first) && channel.lowest < 0 {
                number = channel.lowest;
                continue;
            }
            value = checked_output(&channel.totals, value)?;
            if let Some(winner) = channel.winner {
                // Adding zero turns -0 into 0.
                (value, override_value) = (winner.size + 0.0, Some(winner.size));
            }
            value = limits.round(value);
            sums.merge(&channel.totals);
            count += channel.count;
            match channel.next {
                Some(next) => number = next,
                None => break,
            }
        }
        Some(ModifierResult {
            override_value,
            count,
            ..sums.into_result(base, limits.clamp(value))
        })
    }

    /// The totals of a list that is all in channel 0 and has no Override that counts.
    pub(crate) fn totals(&self) -> Option<Totals> {
        let Channel { totals, winner: None, lowest: 0, next: None, .. } = self.channel(0)? else {
            return None;
        };
        (totals.add + totals.percent + totals.mul).is_finite().then_some(totals)
    }

    #[inline(always)]
    fn channel(&self, number: i32) -> Option<Channel> {
        let totals = Totals::new(self.calculator.percent_rule());
        let mut channel = Channel { totals, winner: None, count: 0, lowest: number, next: None };
        let mut grouped = false;
        for (index, modifier) in self.modifiers.clone().enumerate() {
            if modifier.is_bare(Sealed)
                && number == 0
                && let Some(size) = modifier.magnitude().fixed()
                && channel.totals.include(modifier.op(), size)
            {
                channel.count += 1;
            } else if modifier.channel() > number {
                channel.next = Some(modifier.channel().min(channel.next.unwrap_or(i32::MAX)));
            } else if modifier.channel() < number {
                channel.lowest = channel.lowest.min(modifier.channel());
            } else if let ModifierOp::Custom(_) = modifier.op() {
                return None;
            } else if modifier.group().is_some() {
                grouped = true;
            } else if self.takes_part(&modifier)? {
                channel.include(modifier.op(), self.member(index, &modifier)?);
                channel.count += 1;
            }
        }
        if grouped { self.with_groups(number, channel) } else { Some(channel) }
    }

    #[inline(always)]
    fn takes_part(&self, modifier: &I::Item) -> Option<bool> {
        let outcome = standing::<()>(self.calculator, 0, modifier, self.context).ok()?;
        Some(matches!(outcome, ModifierOutcome::Counted))
    }

    #[inline(always)]
    fn member(&self, index: usize, modifier: &I::Item) -> Option<Member> {
        let magnitude = modifier.magnitude();
        let one = match magnitude.fixed() {
            Some(one) => one,
            None if magnitude.is_pure(self.context) => magnitude.evaluate(self.context).ok()?,
            None => return None,
        };
        let size = stacked(modifier.op(), self.calculator.percent_rule(), one, modifier.stacks());
        size.is_finite().then_some(Member { size, precedence: (modifier.priority(), index) })
    }
}
