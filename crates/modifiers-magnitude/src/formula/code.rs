//! The compact code of a formula, and the loop that runs it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use arrayvec::ArrayVec;

use super::Formula;
use super::math::{self, Binary, Unary};

/// A level of nesting holds at most two finished arguments and the left sides of a comparison, a
/// sum and a product. The rest is the outermost level and the value that the first push displaces.
const STACK: usize = 5 * (Formula::MAX_DEPTH + 1);

/// A [`Formula`] whose names have become slots of type `S`, ready to evaluate.
#[derive(Clone, Debug, PartialEq)]
pub struct BoundFormula<S = u32>(Shape<S>);

/// The shapes that most formulas have need no interpreter. Each gives the same bits as the text
/// read from left to right: a missing constant is -0.0, which adds nothing even to a zero.
#[derive(Clone, Debug, PartialEq)]
enum Shape<S> {
    Constant(f64),
    /// `offset + slot × factor`
    Affine {
        slot: S,
        factor: f64,
        offset: f64,
    },
    /// `first + Σ slot × factor + last`
    Sum {
        first: f64,
        terms: Box<[(S, f64)]>,
        last: f64,
    },
    /// `slot × factor`, then arithmetic on it that needs no stack.
    Steps {
        slot: S,
        factor: f64,
        steps: Box<[Step<S>]>,
    },
    General(Box<[Op<S>]>),
}

/// Adds, multiplies or divides by `offset + slot × factor`, or by `factor` alone.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Step<S> {
    op: Binary,
    slot: Option<S>,
    factor: f64,
    offset: f64,
}

/// An instruction of a stack machine that keeps its top value in a register.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Op<S> {
    Push(f64),
    /// Pushes `slot × factor`.
    PushTerm(S, f64),
    /// Adds `slot × factor` to the top.
    AddTerm(S, f64),
    /// Combines the top with a constant on its right.
    WithConstant(Binary, f64),
    /// Combines the top with `slot × factor` on its right.
    WithTerm(Binary, S, f64),
    Unary(Unary),
    Binary(Binary),
    Clamp,
    /// Pops a condition, and skips this many instructions if it is zero.
    SkipIfZero(usize),
    Skip(usize),
    /// Pops a position from 1, and goes to that one of this many `Skip`s, which lead to the values.
    /// One more `Skip` leads past them all.
    Pick(usize),
    /// Reads the top off a curve of this many points, which follow as two `Push`es each.
    Curve(usize),
}

impl<S: Copy> BoundFormula<S> {
    pub(super) fn new(ops: Vec<Op<S>>) -> Self {
        Self(linear(&ops).or_else(|| stackless(&ops)).unwrap_or_else(|| Shape::General(ops.into())))
    }

    /// The value, if it depends on no slot.
    pub fn as_constant(&self) -> Option<f64> {
        match self.0 {
            Shape::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Works out the formula, calling `load` for the value of each slot that it reaches.
    ///
    /// Plain names may be read in any order. The calls of [`Formula::parse_with_calls`] are read
    /// from left to right, each once if its branch is taken.
    ///
    /// This never allocates or panics. The result may be infinite or NaN, as for `1 / 0`.
    #[inline]
    pub fn evaluate(&self, mut load: impl FnMut(S) -> f64) -> f64 {
        match &self.0 {
            Shape::Constant(value) => *value,
            Shape::Affine { slot, factor, offset } => offset + load(*slot) * factor,
            Shape::Sum { first, terms, last } => {
                terms.iter().fold(*first, |sum, &(slot, factor)| sum + load(slot) * factor) + last
            }
            Shape::Steps { slot, factor, steps } => {
                steps.iter().fold(load(*slot) * factor, |value, step| {
                    let right = step
                        .slot
                        .map_or(step.factor, |slot| step.offset + load(slot) * step.factor);
                    match step.op {
                        Binary::Add => value + right,
                        Binary::Multiply => value * right,
                        _ => value / right,
                    }
                })
            }
            Shape::General(ops) => run(ops, load, |_, _, _| ()),
        }
    }

    /// Works out the formula, and gives `note` the outcome of each choice in it, such as a comparison,
    /// an `if`, a `min` or a rounding, and last the sign of the result.
    ///
    /// Inputs that give the same notes lie on one smooth piece of the formula. So a search for the
    /// point where a condition changes can bisect on them, even if it changes back later.
    pub fn follow_branches(&self, load: impl Fn(S) -> f64, mut note: impl FnMut(f64)) {
        let order = |a: f64, b: f64| a.partial_cmp(&b).map_or(2.0, |order| f64::from(order as i8));
        let chooses = |op: Binary| op.is_comparison() || matches!(op, Binary::Min | Binary::Max);
        let watch = |ops: &[Op<S>], stack: &[f64], top: f64| match (ops[0], stack) {
            (Op::WithConstant(op, value), _) if chooses(op) => note(order(top, value)),
            (Op::WithTerm(op, slot, factor), _) if chooses(op) => {
                note(order(top, load(slot) * factor));
            }
            (Op::Binary(op), &[.., left]) if chooses(op) => note(order(left, top)),
            (Op::Unary(op @ (Unary::Floor | Unary::Ceil | Unary::Round)), _) => note(op.apply(top)),
            (Op::Unary(Unary::Abs | Unary::Not | Unary::Truth) | Op::SkipIfZero(_), _) => {
                note(order(top, 0.0));
            }
            (Op::Clamp, &[.., value, min]) => {
                [min, top].into_iter().for_each(|end| note(order(value, end)));
            }
            (Op::Pick(count), _) => note((top as usize).clamp(1, count) as f64),
            (Op::Curve(count), _) => {
                let inputs = ops[1..].iter().step_by(2).take(count);
                note(inputs.filter(|op| matches!(op, Op::Push(x) if *x <= top)).count() as f64);
            }
            _ => {}
        };
        let result = match &self.0 {
            Shape::General(ops) => run(ops, &load, watch),
            _ => self.evaluate(&load),
        };
        note(order(result, 0.0));
    }

    /// The same formula over other slots.
    pub fn map<T>(&self, to: impl Fn(S) -> T) -> BoundFormula<T> {
        BoundFormula(match self.0 {
            Shape::Constant(value) => Shape::Constant(value),
            Shape::Affine { slot, factor, offset } => {
                Shape::Affine { slot: to(slot), factor, offset }
            }
            Shape::Sum { first, ref terms, last } => {
                let terms = terms.iter().map(|&(slot, factor)| (to(slot), factor)).collect();
                Shape::Sum { first, terms, last }
            }
            Shape::Steps { slot, factor, ref steps } => {
                let step = |&Step { op, slot, factor, offset }: &Step<S>| Step {
                    op,
                    slot: slot.map(&to),
                    factor,
                    offset,
                };
                Shape::Steps { slot: to(slot), factor, steps: steps.iter().map(step).collect() }
            }
            Shape::General(ref ops) => Shape::General(ops.iter().map(|op| op.map(&to)).collect()),
        })
    }
}

/// A formula that is just this number.
impl<S> From<f64> for BoundFormula<S> {
    fn from(value: f64) -> Self {
        Self(Shape::Constant(value))
    }
}

impl<S> Op<S> {
    fn map<T>(self, to: impl Fn(S) -> T) -> Op<T> {
        match self {
            Self::Push(value) => Op::Push(value),
            Self::PushTerm(slot, factor) => Op::PushTerm(to(slot), factor),
            Self::AddTerm(slot, factor) => Op::AddTerm(to(slot), factor),
            Self::WithConstant(op, value) => Op::WithConstant(op, value),
            Self::WithTerm(op, slot, factor) => Op::WithTerm(op, to(slot), factor),
            Self::Unary(op) => Op::Unary(op),
            Self::Binary(op) => Op::Binary(op),
            Self::Clamp => Op::Clamp,
            Self::SkipIfZero(count) => Op::SkipIfZero(count),
            Self::Skip(count) => Op::Skip(count),
            Self::Pick(count) => Op::Pick(count),
            Self::Curve(count) => Op::Curve(count),
        }
    }
}

fn linear<S: Copy>(ops: &[Op<S>]) -> Option<Shape<S>> {
    let (ops, last) = match ops {
        [rest @ .., Op::WithConstant(Binary::Add, last)] => (rest, Some(*last)),
        _ => (ops, None),
    };
    let (first, ops) = match ops {
        [Op::Push(first), rest @ ..] => (Some(*first), rest),
        _ => (None, ops),
    };
    let terms = ops.iter().enumerate().map(|(index, op)| match *op {
        Op::PushTerm(slot, factor) if index == 0 && first.is_none() => Some((slot, factor)),
        Op::AddTerm(slot, factor) => Some((slot, factor)),
        _ => None,
    });
    let terms: Box<[_]> = terms.collect::<Option<_>>()?;
    Some(match (first, &*terms, last) {
        (Some(value), [], None) => Shape::Constant(value),
        (offset, &[(slot, factor)], None) | (None, &[(slot, factor)], offset) => {
            Shape::Affine { slot, factor, offset: offset.unwrap_or(-0.0) }
        }
        _ => Shape::Sum { first: first.unwrap_or(-0.0), terms, last: last.unwrap_or(-0.0) },
    })
}

fn stackless<S: Copy>(ops: &[Op<S>]) -> Option<Shape<S>> {
    let (slot, factor, lead, rest) = match *ops {
        [Op::PushTerm(slot, factor), ref rest @ ..] => (slot, factor, None, rest),
        [Op::Push(first), Op::AddTerm(slot, factor), ref rest @ ..] => {
            (slot, factor, Some(Op::WithConstant(Binary::Add, first)), rest)
        }
        _ => return None,
    };
    let ops: Vec<_> = lead.iter().chain(rest).copied().collect();
    let (mut rest, mut steps) = (&ops[..], Vec::new());
    while !rest.is_empty() {
        let (op, slot, factor, offset, count) = match *rest {
            [Op::AddTerm(slot, factor), ..] => (Binary::Add, Some(slot), factor, -0.0, 1),
            [Op::WithTerm(op, slot, factor), ..] => (op, Some(slot), factor, -0.0, 1),
            [Op::WithConstant(op, value), ..] => (op, None, value, -0.0, 1),
            // As in `/ (1 + haste)`.
            [Op::Push(offset), Op::AddTerm(slot, factor), Op::Binary(op), ..]
            | [
                Op::PushTerm(slot, factor),
                Op::WithConstant(Binary::Add, offset),
                Op::Binary(op),
                ..,
            ] => (op, Some(slot), factor, offset, 3),
            _ => return None,
        };
        matches!(op, Binary::Add | Binary::Multiply | Binary::Divide).then_some(())?;
        steps.push(Step { op, slot, factor, offset });
        rest = &rest[count..];
    }
    Some(Shape::Steps { slot, factor, steps: steps.into() })
}

/// The curve through `points` at `input`: linear between two points, and flat beyond both ends.
#[inline(never)]
fn along_curve<S>(points: &[Op<S>], input: f64) -> f64 {
    let point = |pair: &[Op<S>; 2]| match *pair {
        [Op::Push(x), Op::Push(y)] => (x, y),
        _ => (f64::NAN, f64::NAN),
    };
    crate::curve::interpolate(points.as_chunks().0, point, input)
}

// Out of line, so that callers of the fused shapes do not pay for this frame. `watch` sees
// the code that is left, the stack and its top before each instruction.
#[inline(never)]
fn run<S: Copy>(
    ops: &[Op<S>],
    mut load: impl FnMut(S) -> f64,
    mut watch: impl FnMut(&[Op<S>], &[f64], f64),
) -> f64 {
    let mut stack = ArrayVec::<f64, STACK>::new();
    let pop = |stack: &mut ArrayVec<f64, STACK>| stack.pop().unwrap_or(f64::NAN);
    let (mut top, mut next) = (0.0, 0);
    while let Some(op) = ops.get(next) {
        watch(&ops[next..], &stack, top);
        next += 1;
        top = match *op {
            Op::Push(value) => {
                stack.push(top);
                value
            }
            Op::PushTerm(slot, factor) => {
                stack.push(top);
                load(slot) * factor
            }
            Op::AddTerm(slot, factor) => top + load(slot) * factor,
            Op::WithConstant(op, value) => op.apply(top, value),
            Op::WithTerm(op, slot, factor) => op.apply(top, load(slot) * factor),
            Op::Unary(op) => op.apply(top),
            Op::Binary(op) => op.apply(pop(&mut stack), top),
            Op::Clamp => {
                let min = pop(&mut stack);
                math::clamp(pop(&mut stack), min, top)
            }
            // Neither branch is right, and picking one would hide the fault. The first branch
            // ends with the `Skip` over the second, so going there leaves the NaN as the value.
            Op::SkipIfZero(count) if top.is_nan() => {
                next += count - 1;
                top
            }
            Op::SkipIfZero(count) => {
                next += if top == 0.0 { count } else { 0 };
                pop(&mut stack)
            }
            Op::Skip(count) => {
                next += count;
                top
            }
            Op::Pick(count) if top.is_nan() => {
                next += count;
                top
            }
            Op::Pick(count) => {
                next += (top as usize).clamp(1, count) - 1;
                pop(&mut stack)
            }
            Op::Curve(count) => {
                next += 2 * count;
                along_curve(&ops[next - 2 * count..next], top)
            }
        };
    }
    top
}
