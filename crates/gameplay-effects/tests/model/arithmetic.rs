//! The model's formulas, channels, groups and rounding.

use crate::rules::{Formula, GROUPS, Group, Modifier, Op, Round};

/// What the names in a formula stand for.
pub(crate) struct Names<'a> {
    pub(crate) own: &'a [f64],
    pub(crate) bases: &'a [f64],
    pub(crate) source: &'a [f64],
    pub(crate) level: f64,
}

impl Names<'_> {
    pub(crate) fn finite(&self, formula: &Formula) -> Option<f64> {
        Some(self.value(formula)).filter(|value| value.is_finite())
    }

    fn value(&self, formula: &Formula) -> f64 {
        match formula {
            Formula::Number(number) => *number,
            Formula::Level => self.level,
            Formula::Own(stat) => self.own[*stat],
            Formula::Base(stat) => self.bases[*stat],
            Formula::Source(stat) => self.source[*stat],
            Formula::Infix(left, op, right) => match (self.value(left), *op, self.value(right)) {
                (a, "+", b) => a + b,
                (a, "-", b) => a - b,
                (a, "*", b) => a * b,
                (a, "/", b) => a / b,
                (a, "<", b) => f64::from(a < b),
                _ => unreachable!("{op}"),
            },
            Formula::Call(name, arguments) => {
                let argument = |index: usize| self.value(&arguments[index]);
                match *name {
                    "min" => argument(0).min(argument(1)),
                    "max" => argument(0).max(argument(1)),
                    "clamp" => argument(0).clamp(argument(1), argument(2)),
                    "abs" => argument(0).abs(),
                    "floor" => argument(0).floor(),
                    "if" => argument(if argument(0) == 0.0 { 2 } else { 1 }),
                    _ => unreachable!("{name}"),
                }
            }
        }
    }
}

/// A modifier that is switched on, with its stacks worked into its value.
pub(crate) struct Term<'a> {
    pub(crate) modifier: &'a Modifier,
    pub(crate) value: f64,
    /// When it was last applied, and its place among what was applied with it.
    pub(crate) order: (u64, usize),
}

pub(crate) fn stacked(op: Op, value: f64, stacks: u16) -> f64 {
    match op {
        Op::Add | Op::PercentAdd => value * f64::from(stacks),
        Op::Mul => (0..stacks).map(|_| value).product(),
        Op::Override => value,
    }
}

/// Runs a rounded base through every channel.
pub(crate) fn modified(base: f64, terms: &[Term<'_>], rounding: Option<Round>) -> f64 {
    let mut channels: Vec<_> = terms.iter().map(|term| term.modifier.channel).collect();
    channels.sort_unstable();
    channels.dedup();
    channels.into_iter().fold(base, |input, channel| {
        let of = |op| -> Vec<_> {
            terms.iter().filter(|t| (t.modifier.channel, t.modifier.op) == (channel, op)).collect()
        };
        let total = |op| total(op, &of(op));
        let plain = (input + total(Op::Add)) * (1.0 + total(Op::PercentAdd)).max(0.0);
        round(winner(&of(Op::Override)).unwrap_or(plain * total(Op::Mul)), rounding)
    })
}

/// The sum or product of one operator's terms, with each group reduced.
fn total(op: Op, terms: &[&Term<'_>]) -> f64 {
    let neutral = if op == Op::Mul { 1.0 } else { 0.0 };
    let combine = |values: &[f64]| match op {
        Op::Mul => values.iter().product::<f64>(),
        _ => values.iter().sum(),
    };
    let members = |group| -> Vec<_> {
        terms.iter().filter(|term| term.modifier.group == group).map(|term| term.value).collect()
    };
    let mut counted = members(None);
    for (index, group) in GROUPS.into_iter().enumerate() {
        let mut values = members(Some(index));
        values.sort_by(f64::total_cmp);
        match group {
            _ if values.is_empty() => {}
            Group::Highest => counted.extend(values.last()),
            Group::Lowest => counted.extend(values.first()),
            Group::Capped { min, max } => counted.push(combine(&values).clamp(min, max)),
            Group::Ranked(weights) => {
                let bonuses = values.iter().rev().filter(|&&value| value > neutral).zip(weights);
                let penalties = values.iter().filter(|&&value| value < neutral).zip(weights);
                let weigh = |(value, weight): (&f64, f64)| neutral + (value - neutral) * weight;
                counted.extend(bonuses.chain(penalties).map(weigh));
            }
        }
    }
    combine(&counted)
}

/// The value of the Override that wins, of those that no member of their group beats.
fn winner(terms: &[&Term<'_>]) -> Option<f64> {
    let beats = |a: &Term<'_>, b: &Term<'_>| match a.modifier.group {
        Some(group) if b.modifier.group == Some(group) => match GROUPS[group] {
            Group::Highest => a.value > b.value,
            _ => a.value < b.value,
        },
        _ => false,
    };
    let counted = terms.iter().filter(|term| !terms.iter().any(|other| beats(other, term)));
    counted.max_by_key(|term| (term.modifier.priority, term.order)).map(|term| term.value)
}

pub(crate) fn round(value: f64, rounding: Option<Round>) -> f64 {
    let half = (value * 2.0).round() / 2.0;
    // Nothing is relatively near to 0, so under 1 the tolerance is that of 1.
    let near = (value - half).abs() <= (1e-9 * value.abs()).clamp(1e-9, 1e-4);
    let snapped = if near { half } else { value };
    match rounding {
        None => value,
        Some(Round::Floor) => snapped.floor(),
        Some(Round::Ceil) => snapped.ceil(),
        Some(Round::Nearest) => snapped.round(),
        Some(Round::Truncate) => snapped.trunc(),
    }
}
