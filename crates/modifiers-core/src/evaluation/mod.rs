//! The evaluator: it walks a list by channel, then operator, then group.
//!
//! Walking the list again for each of those needs no sorting and so no memory. Each magnitude is
//! still evaluated once, in the pass that it belongs to. This file finds the members of each pass,
//! `reduction` applies a group's rule to them, `stage` folds what is left by its operator, and
//! `ledger` holds the values and the record.

mod ledger;
mod reduction;
mod stage;

use ledger::Ledger;
use reduction::Reduction;
use stage::Stage;

use crate::{
    Calculator, GroupId, GroupRule, Limits, Magnitude, ModifierContext, ModifierError, ModifierOp,
    ModifierOutcome, ModifierResult, ModifierView, RecordedModifier, Recorder,
};

/// Everything that a calculation reads, apart from its bases.
pub(crate) struct Request<'a, I, C: ?Sized> {
    pub(crate) calculator: &'a Calculator,
    pub(crate) modifiers: I,
    pub(crate) context: &'a C,
    pub(crate) limits: &'a Limits,
}

/// Replaces each base in `values` with its final value. The result and the record describe the first.
#[inline(never)]
pub(crate) fn run<I, C, E>(
    request: &Request<'_, I, C>,
    values: &mut [f64],
    recorder: Option<&mut dyn Recorder>,
) -> Result<ModifierResult, ModifierError<E>>
where
    I: Iterator<Item: ModifierView<Magnitude: Magnitude<C, Error = E>>> + Clone,
    C: ModifierContext + ?Sized,
{
    let rule = request.calculator.percent_rule();
    let mut ledger = Ledger::open(values, rule, request.limits, recorder);
    let mut next = request.modifiers.clone().map(|modifier| modifier.channel()).min();
    while let Some(channel) = next {
        let present;
        (present, next) = request.survey(channel)?;
        for (op, operator) in request.calculator.operators().in_order(rule) {
            if present.contains(op) {
                let mut stage = Stage::begin(&mut ledger, op, operator);
                request.feed(&mut stage, channel)?;
                stage.finish();
            }
        }
        ledger.end_channel();
    }
    ledger.close().ok_or(ModifierError::RecorderFull)
}

impl<I, C, E> Request<'_, I, C>
where
    I: Iterator<Item: ModifierView<Magnitude: Magnitude<C, Error = E>>> + Clone,
    C: ModifierContext + ?Sized,
{
    /// The operators used in `channel`, and the channel after it.
    fn survey(&self, channel: i32) -> Result<(OpSet, Option<i32>), ModifierError<E>> {
        let mut present = OpSet::default();
        let mut next = None;
        for (index, modifier) in self.modifiers.clone().enumerate() {
            let op = modifier.op();
            if modifier.channel() > channel {
                keep_least(&mut next, modifier.channel());
            } else if modifier.channel() == channel {
                if matches!(op, ModifierOp::Custom(_))
                    && self.calculator.operators().get(op).is_none()
                {
                    return Err(ModifierError::UnknownOperator { index, op });
                }
                present.insert(op);
            }
        }
        Ok((present, next))
    }

    /// Gives a stage its modifiers: those in no group, then each group in order of id.
    fn feed(&self, stage: &mut Stage<'_, '_, '_>, channel: i32) -> Result<(), ModifierError<E>> {
        let mut next = self.pass(stage, channel, None, |stage, member| stage.accept(member))?;
        while let Some((group, index)) = next {
            let rule = self.calculator.group(group);
            let rule = rule.ok_or(ModifierError::UnknownGroup { index, group })?;
            if !matches!(rule, GroupRule::Highest | GroupRule::Lowest) && !stage.is_arithmetic() {
                return Err(ModifierError::OperatorNotGroupable { index, op: stage.op() });
            }
            let mut reduction = Reduction::new(group, rule);
            next = self.pass(stage, channel, Some(group), |stage, member| {
                reduction.offer(stage, member);
            })?;
            reduction.finish(stage);
        }
        Ok(())
    }

    /// Evaluates the stage's modifiers in `group`. Returns the next group and its first member.
    fn pass<'s, 'l, 'r>(
        &self,
        stage: &mut Stage<'s, 'l, 'r>,
        channel: i32,
        group: Option<GroupId>,
        mut offer: impl FnMut(&mut Stage<'s, 'l, 'r>, Member),
    ) -> Result<Option<(GroupId, usize)>, ModifierError<E>> {
        let mut next = None;
        for (index, modifier) in self.modifiers.clone().enumerate() {
            if modifier.op() != stage.op() || modifier.channel() != channel {
                continue;
            }
            if modifier.group() == group {
                let record = read(self.calculator, index, &modifier, self.context)?;
                if let (None, ModifierOutcome::Counted, Some(one)) =
                    (group, record.outcome, record.magnitude)
                    && stage.absorb(one, record.stacks)
                {
                    continue;
                }
                if let Some(member) = stage.admit(record, modifier.priority()) {
                    offer(stage, member);
                }
            } else if let Some(later) = modifier.group().filter(|&other| Some(other) > group) {
                keep_least(&mut next, (later, index));
            }
        }
        Ok(next)
    }
}

/// Evaluates a modifier's magnitude, if it takes part at all.
#[inline(always)]
pub(crate) fn read<C: ModifierContext + ?Sized, E>(
    calculator: &Calculator,
    index: usize,
    modifier: &impl ModifierView<Magnitude: Magnitude<C, Error = E>>,
    context: &C,
) -> Result<RecordedModifier, ModifierError<E>> {
    let outcome = standing(calculator, index, modifier, context)?;
    let magnitude = if outcome == ModifierOutcome::Counted {
        let value = modifier.magnitude().evaluate(context);
        Some(value.map_err(|error| ModifierError::Magnitude { index, error })?)
    } else {
        modifier.magnitude().fixed()
    };
    Ok(RecordedModifier {
        index,
        source: modifier.source(),
        metadata: modifier.metadata(),
        op: modifier.op(),
        channel: modifier.channel(),
        group: modifier.group(),
        stacks: modifier.stacks(),
        magnitude,
        outcome,
    })
}

/// Whether a modifier takes part at all: `Counted`, `Inactive` or `ConditionUnmet`.
#[inline]
pub(crate) fn standing<E>(
    calculator: &Calculator,
    index: usize,
    modifier: &impl ModifierView,
    context: &(impl ModifierContext + ?Sized),
) -> Result<ModifierOutcome, ModifierError<E>> {
    let condition = modifier.condition().map(|condition| {
        calculator.condition(condition).ok_or(ModifierError::UnknownCondition { index, condition })
    });
    Ok(match condition.transpose()? {
        _ if modifier.stacks() == 0 => ModifierOutcome::Inactive,
        Some(condition) if !condition.is_met(context) => ModifierOutcome::ConditionUnmet,
        _ => ModifierOutcome::Counted,
    })
}

/// A modifier that takes part.
#[derive(Clone, Copy)]
struct Member {
    record: RecordedModifier,
    priority: i32,
    /// Its size with all its stacks.
    size: f64,
}

impl Member {
    /// Of two that are otherwise equal, the greater wins.
    fn precedence(&self) -> (i32, usize) {
        (self.priority, self.record.index)
    }
}

#[derive(Default)]
struct OpSet([u64; 4]);

impl OpSet {
    #[inline]
    fn insert(&mut self, op: ModifierOp) {
        self.0[usize::from(op.code() / 64)] |= 1 << (op.code() % 64);
    }

    #[inline]
    fn contains(&self, op: ModifierOp) -> bool {
        self.0[usize::from(op.code() / 64)] & 1 << (op.code() % 64) != 0
    }
}

pub(crate) fn keep_least<T: Ord + Copy>(least: &mut Option<T>, candidate: T) {
    *least = Some(least.map_or(candidate, |least| least.min(candidate)));
}
