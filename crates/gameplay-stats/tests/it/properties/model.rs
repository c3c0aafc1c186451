//! Stats worked out the slow, plain way: all afresh, with nothing remembered.

use std::collections::BTreeSet;

use gameplay_stats::{ModifierId, ModifierOp, Rounding, Stats};

use super::generate::{CAP, Def, Expr, Mod, TAGS, WEIGHTS, name};

pub(super) struct Model {
    /// Each reads only those before it.
    pub(super) defs: Vec<Def>,
    pub(super) set: Vec<Option<f64>>,
    pub(super) offsets: Vec<f64>,
    /// In order of application.
    pub(super) modifiers: Vec<(Option<ModifierId>, Mod)>,
    pub(super) tags: BTreeSet<usize>,
}

impl Model {
    /// Every stat's base (or max) and value. A pool's value is history, so it comes from `stats`.
    pub(super) fn work_out(&self, stats: &Stats, purpose: &[usize]) -> Vec<(f64, f64)> {
        let mut done = Vec::new();
        for (stat, def) in self.defs.iter().enumerate() {
            let finite = |expr: &Expr| Some(evaluate(expr, &done)).filter(|n| n.is_finite());
            let base = |expr| {
                self.set[stat].or_else(|| Some(finite(expr)? + self.offsets[stat])).unwrap_or(0.0)
            };
            let counting = self.modifiers.iter().map(|(_, modifier)| modifier);
            let counting: Vec<_> =
                counting.filter(|m| m.stat == stat && self.counts(m, purpose)).collect();
            let worked = match def {
                Def::Pool(max, _) => (finite(max).unwrap_or(0.0).max(0.0), stats[&name(stat)]),
                Def::Flag(formula) => {
                    let base = f64::from(base(formula) != 0.0);
                    (base, f64::from(channels(base, &counting, |value| value) != 0.0))
                }
                Def::Attribute { base: formula, min, max, round } => {
                    let by = |way: Rounding, value| round.map_or(value, |_| way.apply(value));
                    let rounded = |value| round.map_or(value, |way| way.apply(value));
                    let base = rounded(base(formula));
                    let mut value = channels(base, &counting, rounded);
                    if let Some(max) = max.as_ref().and_then(finite) {
                        value = value.min(by(Rounding::Floor, max));
                    }
                    if let Some(min) = min.as_ref().and_then(finite) {
                        value = value.max(by(Rounding::Ceil, min));
                    }
                    (base, value)
                }
            };
            done.push((worked.0 + 0.0, worked.1 + 0.0));
        }
        done
    }

    fn counts(&self, modifier: &Mod, purpose: &[usize]) -> bool {
        let is = |tag: &usize, wanted: usize| TAGS[*tag].starts_with(TAGS[wanted]);
        let has = |wanted| self.tags.iter().any(|tag| is(tag, wanted));
        modifier.requires.is_none_or(has)
            && !modifier.blocked_by.is_some_and(has)
            && modifier.for_tag.is_none_or(|wanted| purpose.iter().any(|tag| is(tag, wanted)))
    }
}

fn evaluate(expr: &Expr, done: &[(f64, f64)]) -> f64 {
    let of = |expr| evaluate(expr, done);
    match expr {
        Expr::Number(number) => *number,
        Expr::Value(stat) => done[*stat].1,
        Expr::Base(stat) => done[*stat].0,
        Expr::Binary(a, '+', b) => of(a) + of(b),
        Expr::Binary(a, '-', b) => of(a) - of(b),
        Expr::Binary(a, '*', b) => of(a) * of(b),
        Expr::Binary(a, _, b) => of(a) / of(b),
    }
}

fn channels(mut value: f64, modifiers: &[&Mod], round: impl Fn(f64) -> f64) -> f64 {
    for channel in modifiers.iter().map(|m| m.channel).collect::<BTreeSet<_>>() {
        let with = |op| modifiers.iter().filter(move |m| (m.channel, m.op) == (channel, op));
        let sum = |op| sizes(with(op).copied().collect(), 0.0).into_iter().fold(0.0, |a, b| a + b);
        let product: f64 =
            sizes(with(ModifierOp::Mul).copied().collect(), 1.0).into_iter().product();
        value = round(match with(ModifierOp::Override).max_by_key(|m| m.priority) {
            Some(winner) => winner.value,
            None => {
                (value + sum(ModifierOp::Add))
                    * (1.0 + sum(ModifierOp::PercentAdd)).max(0.0)
                    * product
            }
        });
    }
    value
}

/// What is left of one operator's modifiers once their groups have reduced them.
fn sizes(modifiers: Vec<&Mod>, neutral: f64) -> Vec<f64> {
    let of = |group| modifiers.iter().filter(move |m| m.group == group).map(|m| m.value);
    let mut sizes: Vec<_> = of(None).collect();
    sizes.extend(of(Some("highest")).reduce(f64::max));
    sizes.extend(of(Some("lowest")).reduce(f64::min));
    let total = of(Some("capped")).reduce(|a, b| if neutral == 1.0 { a * b } else { a + b });
    sizes.extend(total.map(|total| total.clamp(-CAP, CAP)));
    for bonuses in [true, false] {
        let mut side: Vec<_> =
            of(Some("ranked")).filter(|&size| (size >= neutral) == bonuses).collect();
        side.sort_by(|a, b| (b - neutral).abs().total_cmp(&(a - neutral).abs()));
        sizes.extend(
            side.iter().zip(WEIGHTS).map(|(size, weight)| neutral + (size - neutral) * weight),
        );
    }
    sizes
}
