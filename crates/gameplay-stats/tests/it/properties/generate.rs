//! Random rules and steps.

use std::fmt;

use gameplay_stats::{
    AttributeDef, GroupRule, MaxChange, ModifierOp, PoolDef, Rounding, StatModifier, StatRules,
};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;

pub(super) static TAGS: [&str; 4] = ["a", "a.b", "a.c", "d"];
pub(super) const CAP: f64 = 1.5;
pub(super) const WEIGHTS: [f64; 2] = [0.9, 0.5];

#[derive(Clone, Debug)]
pub(super) enum Expr {
    Number(f64),
    Value(usize),
    Base(usize),
    Binary(Box<Expr>, char, Box<Expr>),
}

#[derive(Clone, Debug)]
pub(super) enum Def {
    Attribute { base: Expr, min: Option<Expr>, max: Option<Expr>, round: Option<Rounding> },
    Pool(Expr, MaxChange),
    Flag(Expr),
}

#[derive(Clone, Debug)]
pub(super) struct Mod {
    pub(super) stat: usize,
    pub(super) op: ModifierOp,
    pub(super) value: f64,
    pub(super) channel: i16,
    pub(super) priority: i32,
    pub(super) group: Option<&'static str>,
    pub(super) source: Option<&'static str>,
    pub(super) requires: Option<usize>,
    pub(super) blocked_by: Option<usize>,
    pub(super) for_tag: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Write {
    Add(Mod),
    Remove(usize),
    RemoveSource(&'static str),
    ReplaceSource(&'static str, Vec<Mod>),
    SetBase(usize, f64),
    ResetBase(usize),
    Tag(usize, bool),
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Edit(Vec<Write>),
    Change(usize, f64),
    SaveAndLoad,
    /// To the same rules, defined in another order.
    Reload(Layout),
    CloneFrom,
}

/// How many unused stats come first, which pushes the rest out of the inline storage, and how far
/// the order of definition is rotated.
pub(super) type Layout = (usize, usize);

pub(super) fn name(stat: usize) -> String {
    format!("s{stat}")
}

pub(super) fn build(defs: &[Def], (padding, rotation): Layout) -> StatRules {
    let mut rules = StatRules::builder()
        .group("highest", GroupRule::Highest)
        .group("lowest", GroupRule::Lowest)
        .group("capped", GroupRule::Capped { min: -CAP, max: CAP })
        .group("ranked", GroupRule::Ranked(WEIGHTS.into()));
    for n in 0..padding {
        rules =
            rules.attribute(format!("unused{n}"), AttributeDef::new()).tag(format!("unused{n}"));
    }
    rules = TAGS.into_iter().fold(rules, |rules, tag| rules.tag(tag));
    for stat in (0..defs.len()).map(|n| (n + rotation) % defs.len()) {
        rules = match &defs[stat] {
            Def::Flag(base) => rules.flag(name(stat), base.to_string()),
            Def::Pool(max, policy) => {
                rules.pool(name(stat), PoolDef::new(max.to_string()).on_max_change(*policy))
            }
            Def::Attribute { base, min, max, round } => {
                let def = AttributeDef::new().base(base.to_string());
                let def = min.iter().fold(def, |def, min| def.min(min.to_string()));
                let def = max.iter().fold(def, |def, max| def.max(max.to_string()));
                rules.attribute(name(stat), round.iter().copied().fold(def, AttributeDef::round))
            }
        };
    }
    rules.build().unwrap()
}

impl Mod {
    pub(super) fn real(&self, rules: &StatRules) -> StatModifier<'static> {
        let list = |tag: Option<usize>| tag.map_or(&[][..], |tag| &TAGS[tag..=tag]);
        let modifier =
            StatModifier::new(rules.stat(&name(self.stat)).unwrap(), self.op, self.value)
                .channel(self.channel)
                .priority(self.priority)
                .requires(list(self.requires))
                .blocked_by(list(self.blocked_by))
                .for_tags(list(self.for_tag));
        let modifier = self.group.into_iter().fold(modifier, StatModifier::group);
        self.source.into_iter().fold(modifier, StatModifier::source)
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "({number})"),
            Self::Value(stat) => write!(f, "{}", name(*stat)),
            Self::Base(stat) => write!(f, "base.{}", name(*stat)),
            Self::Binary(a, op, b) => write!(f, "({a} {op} {b})"),
        }
    }
}

impl Expr {
    /// Makes it read only these stats, and no pool's base.
    fn confine(&mut self, earlier: &[Def]) {
        match self {
            Self::Number(_) => {}
            Self::Binary(a, _, b) => [a, b].into_iter().for_each(|side| side.confine(earlier)),
            _ if earlier.is_empty() => *self = Self::Number(10.0),
            Self::Value(stat) => *stat %= earlier.len(),
            Self::Base(stat) => {
                *stat %= earlier.len();
                if let Def::Pool(..) = earlier[*stat] {
                    *self = Self::Value(*stat);
                }
            }
        }
    }
}

/// Tenths, which binary fractions cannot hold, and often zero.
fn number() -> impl Strategy<Value = f64> {
    prop_oneof![1 => Just(0.0), 9 => (-15..40).prop_map(|tenths| f64::from(tenths) / 10.0)]
}

fn expr() -> impl Strategy<Value = Expr> {
    let leaf = prop_oneof![
        2 => number().prop_map(Expr::Number),
        3 => (0..64_usize).prop_map(Expr::Value),
        1 => (0..64_usize).prop_map(Expr::Base),
    ];
    leaf.prop_recursive(2, 4, 2, |side| {
        (side.clone(), select(&['+', '+', '+', '-', '*', '/']), side)
            .prop_map(|(a, op, b)| Expr::Binary(a.into(), op, b.into()))
    })
}

pub(super) fn defs() -> impl Strategy<Value = Vec<Def>> {
    use {MaxChange::*, Rounding::*};
    let round = weighted(0.2, select(&[Floor, Ceil, Nearest, Truncate]));
    let def = prop_oneof![
        6 => (expr(), weighted(0.2, expr()), weighted(0.2, expr()), round)
            .prop_map(|(base, min, max, round)| Def::Attribute { base, min, max, round }),
        2 => (expr(), select(&[KeepCurrent, KeepRatio, KeepMissing])).prop_map(|(max, policy)| Def::Pool(max, policy)),
        1 => expr().prop_map(Def::Flag),
    ];
    vec(def, STATS).prop_map(|mut defs| {
        for stat in 0..defs.len() {
            let (earlier, rest) = defs.split_at_mut(stat);
            match &mut rest[0] {
                Def::Pool(formula, _) | Def::Flag(formula) => formula.confine(earlier),
                Def::Attribute { base, min, max, .. } => {
                    min.iter_mut().chain(max).chain([base]).for_each(|f| f.confine(earlier));
                }
            }
        }
        defs
    })
}

pub(super) const STATS: usize = 7;

pub(super) fn layout() -> impl Strategy<Value = Layout> {
    (select(&[0, 0, 12, 61, 125]), 0..STATS)
}

fn source() -> impl Strategy<Value = &'static str> {
    select(&["ring", "belt", "ringlet", ""])
}

pub(super) fn modifier() -> impl Strategy<Value = Mod> {
    use ModifierOp::*;
    let tag = || weighted(0.12, 0..TAGS.len());
    let what =
        (0..STATS, select(&[Add, Add, Add, PercentAdd, PercentAdd, Mul, Mul, Override]), number());
    let group = weighted(0.35, select(&["highest", "lowest", "capped", "ranked"]));
    let place = (select(&[0, 0, 0, 0, 0, 1, -1]), 0..2, group, weighted(0.5, source()));
    (what, place, (tag(), tag(), tag())).prop_map(
        |(what, place, (requires, blocked_by, for_tag))| {
            let ((stat, op, value), (channel, priority, group, source)) = (what, place);
            let group = group.filter(|_| op != Override);
            Mod { stat, op, value, channel, priority, group, source, requires, blocked_by, for_tag }
        },
    )
}

pub(super) fn steps() -> impl Strategy<Value = Vec<Step>> {
    let write = prop_oneof![
        12 => modifier().prop_map(Write::Add),
        3 => (0..64_usize).prop_map(Write::Remove),
        1 => source().prop_map(Write::RemoveSource),
        1 => (source(), vec(modifier(), 0..3)).prop_map(|(source, new)| Write::ReplaceSource(source, new)),
        1 => (0..STATS, number()).prop_map(|(stat, value)| Write::SetBase(stat, value)),
        1 => (0..STATS).prop_map(Write::ResetBase),
        2 => (0..TAGS.len(), any::<bool>()).prop_map(|(tag, on)| Write::Tag(tag, on)),
    ];
    let step = prop_oneof![
        14 => vec(write, 1..4).prop_map(Step::Edit),
        5 => (0..STATS, number()).prop_map(|(stat, by)| Step::Change(stat, -by)),
        1 => Just(Step::SaveAndLoad),
        1 => layout().prop_map(Step::Reload),
        1 => Just(Step::CloneFrom),
    ];
    vec(step, 0..70)
}
