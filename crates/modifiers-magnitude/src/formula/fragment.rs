//! Code for part of a formula, folded and fused as it is put together.
//!
//! No rewrite here changes a result's bits, so nothing is reassociated. Constants and terms may
//! change places with their neighbours; code never changes places with code.

use alloc::vec;
use alloc::vec::Vec;

use super::code::Op;
use super::math::{self, Binary, Unary};

pub(super) enum Fragment {
    Constant(f64),
    /// The name with this index, times a factor.
    Term(usize, f64),
    Code(Vec<Op<usize>>),
}

use Fragment::{Code, Constant, Term};

impl Fragment {
    /// A call of the binder's. It is code rather than a term, so that calls keep their order.
    pub(super) fn call(name: usize) -> Self {
        Code(vec![Op::PushTerm(name, 1.0)])
    }

    /// Instructions that push this fragment's value.
    pub(super) fn ops(self) -> Vec<Op<usize>> {
        match self {
            Constant(value) => vec![Op::Push(value)],
            Term(name, factor) => vec![Op::PushTerm(name, factor)],
            Code(ops) => ops,
        }
    }

    pub(super) fn unary(self, op: Unary) -> Self {
        match (op, self) {
            (_, Constant(value)) => Constant(op.apply(value)),
            (Unary::Negate, Term(name, factor)) => Term(name, -factor),
            (_, operand) => operand.then([Op::Unary(op)]),
        }
    }

    pub(super) fn binary(self, op: Binary, right: Self) -> Self {
        match (self, op, right) {
            (Constant(a), _, Constant(b)) => Constant(op.apply(a, b)),
            (Constant(by), Binary::Multiply, Term(name, sign))
            | (Term(name, sign), Binary::Multiply, Constant(by))
                if sign.abs() == 1.0 =>
            {
                Term(name, sign * by)
            }
            (left, Binary::Subtract, right @ (Constant(_) | Term(..))) => {
                left.binary(Binary::Add, right.unary(Unary::Negate))
            }
            (left, Binary::Add, Term(name, factor)) => left.then([Op::AddTerm(name, factor)]),
            (left @ (Constant(_) | Term(..)), Binary::Add | Binary::Multiply, right @ Code(_)) => {
                right.binary(op, left)
            }
            (left, _, Constant(value)) => left.then([Op::WithConstant(op, value)]),
            (left, _, Term(name, factor)) => left.then([Op::WithTerm(op, name, factor)]),
            (left, _, Code(right)) => left.then(right).then([Op::Binary(op)]),
        }
    }

    pub(super) fn clamp(self, min: Self, max: Self) -> Self {
        match (self, min, max) {
            (Constant(x), Constant(min), Constant(max)) => Constant(math::clamp(x, min, max)),
            (x, min @ Constant(_), max) => x.binary(Binary::Min, max).binary(Binary::Max, min),
            (x, min, max) => x.then(min.ops()).then(max.ops()).then([Op::Clamp]),
        }
    }

    /// `if(self, yes, no)`
    pub(super) fn select(self, yes: Self, no: Self) -> Self {
        match self {
            Constant(0.0) => no,
            Constant(condition) if !condition.is_nan() => yes,
            condition => {
                let (yes, no) = (yes.ops(), no.ops());
                let chosen = condition.then([Op::SkipIfZero(yes.len() + 1)]).then(yes);
                chosen.then([Op::Skip(no.len())]).then(no)
            }
        }
    }

    /// `pick(self, values...)`, of which there is at least one.
    pub(super) fn pick(self, values: impl Iterator<Item = Self>) -> Self {
        let values: Vec<_> = values.map(Self::ops).collect();
        let count = values.len();
        let total: usize = values.iter().map(|value| value.len() + 1).sum();
        let (mut jumps, mut arms) = (Vec::new(), Vec::new());
        for (index, value) in values.into_iter().enumerate() {
            jumps.push(Op::Skip(count - index + arms.len()));
            arms.extend(value);
            arms.push(Op::Skip(total - arms.len() - 1));
        }
        self.then([Op::Pick(count)]).then(jumps).then([Op::Skip(total)]).then(arms)
    }

    /// `curve(points..., self)`, unless the points are not pairs of constants by rising input.
    pub(super) fn curve(self, points: impl Iterator<Item = Self>) -> Option<Self> {
        let numbers = points.map(|number| match number {
            Constant(number) if number.is_finite() => Some(number),
            _ => None,
        });
        let numbers: Vec<_> = numbers.collect::<Option<_>>()?;
        let (points @ [_, ..], []) = numbers.as_chunks::<2>() else { return None };
        let rises = points.is_sorted_by(|a, b| a[0] < b[0]);
        rises.then(|| {
            self.then([Op::Curve(points.len())]).then(numbers.iter().copied().map(Op::Push))
        })
    }

    pub(super) fn and(self, right: Self) -> Self {
        self.select(right.unary(Unary::Truth), Constant(0.0))
    }

    pub(super) fn or(self, right: Self) -> Self {
        self.select(Constant(1.0), right.unary(Unary::Truth))
    }

    fn then(self, more: impl IntoIterator<Item = Op<usize>>) -> Self {
        let mut ops = self.ops();
        ops.extend(more);
        Code(ops)
    }
}
