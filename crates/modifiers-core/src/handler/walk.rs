//! Resolution for values that have no arithmetic: the evaluator's order, one modifier at a time.

use core::borrow::Borrow;
use core::cmp::Ordering;

use super::{ModifierHandler, Resolved};
use crate::evaluation::{keep_least, read};
use crate::{
    Calculator, GroupId, GroupRule, Magnitude, Modifier, ModifierContext, ModifierError,
    ModifierOutcome, RecordedModifier,
};

/// Modifiers are visited in rising order of this.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    channel: i16,
    operator_priority: i32,
    op_code: u8,
    group: Option<GroupId>,
}

/// A modifier and the value that it would give.
struct Candidate<T> {
    record: RecordedModifier,
    priority: i32,
    value: T,
}

impl<T> Candidate<T> {
    fn precedence(&self) -> (i32, usize) {
        (self.priority, self.record.index)
    }
}

pub(super) fn resolve<H, M, C>(
    handler: &H,
    calculator: &Calculator,
    modifiers: impl Iterator<Item: Borrow<Modifier<M, H::Data>>> + Clone,
    base: H::Value,
    context: &C,
    record: impl FnMut(RecordedModifier),
) -> Result<Resolved<H::Value>, ModifierError<M::Error>>
where
    H: ModifierHandler + ?Sized,
    M: Magnitude<C>,
    C: ModifierContext + ?Sized,
{
    let operator = |modifier: &Modifier<M, H::Data>| calculator.operators().get(modifier.op);
    let place_of = |modifier: &Modifier<M, H::Data>| Place {
        channel: modifier.channel,
        operator_priority: operator(modifier).map_or(i32::MAX, |operator| operator.priority()),
        op_code: modifier.op.code(),
        group: modifier.group,
    };
    let result = Resolved { value: base.clone(), base, count: 0, non_finite: 0 };
    let mut state = State { result, record, terminal: None, ended: false };
    let mut next = modifiers.clone().map(|modifier| place_of(modifier.borrow())).min();
    while let Some(place) = next.take() {
        let mut best: Option<Candidate<H::Value>> = None;
        let mut terminal = false;
        for (index, modifier) in modifiers.clone().enumerate() {
            let modifier = modifier.borrow();
            match place_of(modifier) {
                earlier if earlier < place => continue,
                later if later > place => {
                    keep_least(&mut next, later);
                    continue;
                }
                _ => terminal = operator(modifier).is_some_and(|operator| operator.is_terminal()),
            }
            let preferred = preference(calculator, index, place.group)?;
            let record = read(calculator, index, modifier, context)?;
            let Some(magnitude) = state.admit(record) else { continue };
            let (op, times) = (modifier.op, if terminal { 1 } else { modifier.stacks });
            let value = (0..times)
                .try_fold(state.result.value.clone(), |value, _| {
                    handler.apply(value, op, magnitude, &modifier.data, context)
                })
                .ok_or(ModifierError::UnsupportedOperator { index, op })?;
            let candidate = Candidate { record, priority: modifier.priority, value };
            let Some(preferred) = preferred else {
                state.accept(candidate, terminal);
                continue;
            };
            state.contest(
                &mut best,
                candidate,
                ModifierOutcome::Outranked,
                |new, old| match handler.compare(&new.value, &old.value) {
                    Ordering::Equal => new.precedence() > old.precedence(),
                    order => order == preferred,
                },
            );
        }
        if let Some(best) = best {
            state.accept(best, terminal);
        }
        if next.is_none_or(|next| (next.channel, next.op_code) != (place.channel, place.op_code)) {
            state.end_operator();
        }
        state.ended &= next.is_some_and(|next| next.channel == place.channel);
    }
    Ok(state.result)
}

/// How a better member of `group` compares with a worse one.
fn preference<E>(
    calculator: &Calculator,
    index: usize,
    group: Option<GroupId>,
) -> Result<Option<Ordering>, ModifierError<E>> {
    let Some(group) = group else { return Ok(None) };
    match calculator.group(group) {
        Some(GroupRule::Highest) => Ok(Some(Ordering::Greater)),
        Some(GroupRule::Lowest) => Ok(Some(Ordering::Less)),
        Some(_) => Err(ModifierError::UnsupportedGroup { index, group }),
        None => Err(ModifierError::UnknownGroup { index, group }),
    }
}

struct State<T, R> {
    result: Resolved<T>,
    record: R,
    /// The best so far of the current operator's modifiers, if it is terminal.
    terminal: Option<Candidate<T>>,
    /// A terminal modifier has won the current channel.
    ended: bool,
}

impl<T, R: FnMut(RecordedModifier)> State<T, R> {
    /// The modifier's magnitude, if it takes part.
    fn admit(&mut self, mut record: RecordedModifier) -> Option<f64> {
        if record.outcome == ModifierOutcome::Counted {
            if record.magnitude.is_some_and(f64::is_finite) {
                self.result.count += 1;
                return record.magnitude;
            }
            self.result.non_finite += 1;
            record.outcome = ModifierOutcome::NotFinite;
        }
        (self.record)(record);
        None
    }

    fn accept(&mut self, candidate: Candidate<T>, terminal: bool) {
        let outcome = ModifierOutcome::Overridden;
        if self.ended {
            (self.record)(RecordedModifier { outcome, ..candidate.record });
        } else if terminal {
            let mut best = self.terminal.take();
            self.contest(&mut best, candidate, outcome, |new, old| {
                new.precedence() > old.precedence()
            });
            self.terminal = best;
        } else {
            self.result.value = candidate.value;
            (self.record)(candidate.record);
        }
    }

    /// Keeps the better of `best` and `candidate`, and records the other with `outcome`.
    fn contest(
        &mut self,
        best: &mut Option<Candidate<T>>,
        candidate: Candidate<T>,
        outcome: ModifierOutcome,
        beats: impl Fn(&Candidate<T>, &Candidate<T>) -> bool,
    ) {
        let loser = match best {
            Some(best) if !beats(&candidate, best) => Some(candidate),
            _ => best.replace(candidate),
        };
        if let Some(loser) = loser {
            (self.record)(RecordedModifier { outcome, ..loser.record });
        }
    }

    fn end_operator(&mut self) {
        if let Some(winner) = self.terminal.take() {
            self.accept(winner, false);
            self.ended = true;
        }
    }
}
