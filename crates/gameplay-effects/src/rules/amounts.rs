//! Compiles the numbers and formulas of one effect.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::mem;

use gameplay_stats::internals::{CellIndex, Compiler, Program, Slot, Stage};
use gameplay_stats::{Amount, RuleLocation};
use modifiers_magnitude::{BoundFormula, LevelCurve};

use super::names::{Purpose, Scope};
use super::{DecayDef, Expr, Name, Span, StageDef, Who, Written};
use crate::time::{Nanos, Round};

/// What an amount goes through, as it is written.
pub(super) struct Stages<'a> {
    pub(super) curve: &'a Option<Vec<(f64, f64)>>,
    pub(super) pipeline: &'a [StageDef],
    pub(super) decay: &'a Option<DecayDef>,
    /// The amount that has no effect, to which `decay` fades unless it has an end.
    pub(super) neutral: f64,
}

impl Stages<'_> {
    pub(super) const NONE: Self = Self { curve: &None, pipeline: &[], decay: &None, neutral: 0.0 };
}

impl Scope<'_> {
    /// An amount with no stages.
    pub(super) fn expr(&mut self, amount: &Amount, purpose: Purpose, at: &RuleLocation) -> Expr {
        self.staged_expr(amount, at, &Stages::NONE, purpose, at)
    }

    /// The same for the `field`, if it is written, of what is `at` this place.
    pub(super) fn optional(
        &mut self,
        amount: &Option<Amount>,
        purpose: Purpose,
        at: &RuleLocation,
        field: &'static str,
    ) -> Option<Expr> {
        Some(self.expr(amount.as_ref()?, purpose, &at.field(field)))
    }

    /// An amount with the stages of the change that is `at` this place.
    pub(super) fn staged_expr(
        &mut self,
        amount: &Amount,
        amount_at: &RuleLocation,
        stages: &Stages<'_>,
        purpose: Purpose,
        at: &RuleLocation,
    ) -> Expr {
        let program = self.program(amount, amount_at, stages, purpose, at, |name| name);
        let names = mem::take(&mut self.read);
        let reads = |who| names.iter().any(|(name, _)| name.reads(who));
        let (reads, rolls) = (
            [Who::Target, Who::Source, Who::Other].map(reads),
            names.iter().any(|(name, _)| *name == Name::Random),
        );
        let formula = match amount {
            Amount::Formula(text) => text.as_str().into(),
            _ => program.formula.as_constant().unwrap_or(f64::NAN).to_string().into(),
        };
        let place = amount_at.to_string();
        let field = place.rsplit_once(", ").map_or("", |(_, path)| path).into();
        Expr {
            program,
            local: None,
            reads,
            rolls,
            written: Box::new(Written { field, formula, names }),
        }
    }

    /// The value of the modifier that is `at` this place, and whether it can move while it lasts.
    pub(super) fn modifier_value(
        &mut self,
        amount: &Amount,
        stages: &Stages<'_>,
        stat: Option<CellIndex>,
        at: &RuleLocation,
    ) -> (Program, bool) {
        let slot = |name| match name {
            Name::Cell(cell) => Slot::Cell(cell),
            Name::Arg(arg) => Slot::Arg(arg),
            Name::Live { arg, cell } => Slot::Live { arg, cell },
            // A modifier is given no other name.
            _ => Slot::Level,
        };
        let program =
            self.program(amount, &at.field("value"), stages, Purpose::Modifier(stat), at, slot);
        let fades = program.stages.iter().any(|stage| matches!(stage, Stage::Decay(..)));
        let follows = |(name, _): (Name, _)| matches!(name, Name::Cell(_) | Name::Live { .. });
        self.fades |= fades;
        (program, mem::take(&mut self.read).into_iter().any(follows) || fades)
    }

    pub(super) fn span(
        &mut self,
        amount: &Option<Amount>,
        round: Round,
        purpose: Purpose,
        at: &RuleLocation,
    ) -> Span {
        let expr = match amount {
            None => return Span::Fixed(Nanos::NEVER),
            Some(Amount::Number(seconds)) => {
                return Span::Fixed(literal_span(self.compiler, *seconds, round, at));
            }
            Some(amount) => self.expr(amount, purpose, at),
        };
        match expr.program.formula.as_constant().and_then(|seconds| Nanos::span(seconds, round)) {
            Some(span) => Span::Fixed(span),
            None => Span::Formula(expr, round),
        }
    }

    /// An amount that makes no sense under 0, such as `what`.
    pub(super) fn unsigned(
        &mut self,
        amount: &Amount,
        what: &str,
        purpose: Purpose,
        at: &RuleLocation,
    ) -> Expr {
        if let Amount::Number(number @ f64::MIN..0.0) = amount {
            self.compiler.invalid(at, format_args!("{what} cannot be under 0, but is {number}"));
        }
        self.expr(amount, purpose, at)
    }

    fn program<S: Copy>(
        &mut self,
        amount: &Amount,
        amount_at: &RuleLocation,
        written: &Stages<'_>,
        purpose: Purpose,
        at: &RuleLocation,
        slot: fn(Name) -> S,
    ) -> Program<S> {
        let formula = self.formula(amount, purpose, amount_at, slot);
        let mut stages = Vec::new();
        if let Some(points) = written.curve {
            let at = at.field("curve");
            let level = self.formula(&String::from("level").into(), purpose, &at, slot);
            stages.extend(curve(self.compiler, level, points, &at));
        }
        for (index, stage) in written.pipeline.iter().enumerate() {
            let at = at.item("pipeline", index);
            stages.extend(match stage {
                StageDef::Scale(by) => Some(Stage::Scale(self.formula(by, purpose, &at, slot))),
                StageDef::Add(by) => Some(Stage::Add(self.formula(by, purpose, &at, slot))),
                StageDef::Curve { of, points } => {
                    let of = self.formula(of, purpose, &at.field("of"), slot);
                    curve(self.compiler, of, points, &at.field("points"))
                }
                StageDef::Decay(decay) => self.decay(decay, 0.0, purpose, &at),
            });
        }
        if let Some(decay) = written.decay {
            stages.extend(self.decay(decay, written.neutral, purpose, &at.field("decay")));
        }
        Program { formula, stages: stages.into() }
    }

    fn decay<S>(
        &mut self,
        decay: &DecayDef,
        neutral: f64,
        purpose: Purpose,
        at: &RuleLocation,
    ) -> Option<Stage<S>> {
        if self.def.duration.is_none() {
            self.compiler.invalid(at, "a decay runs over the effect's `duration`, but it has none");
        } else if purpose == Purpose::Change && self.def.period.is_none() {
            self.compiler.invalid(at, "a change can only decay from tick to tick; set a `period`");
        }
        let end = self.compiler.finite(decay.end.unwrap_or(neutral), &at.field("end"))?;
        Some(Stage::Decay(decay.shape.clone(), end))
    }

    fn formula<S: Copy>(
        &mut self,
        amount: &Amount,
        purpose: Purpose,
        at: &RuleLocation,
        slot: fn(Name) -> S,
    ) -> BoundFormula<S> {
        let Some(formula) = self.compiler.parse(amount, at) else {
            return self.compiler.constant(amount, at);
        };
        let names = formula.names().iter().map(|name| {
            let bound = self.bind(name, purpose, &at.within(name.span()))?;
            self.read.push((bound, name.as_str().into()));
            Some(slot(bound))
        });
        let mut slots = names.collect::<Vec<_>>().into_iter();
        formula.bind(|_| slots.next().flatten().ok_or(())).unwrap_or(BoundFormula::from(0.0))
    }
}

impl Name {
    /// Whether working it out takes this actor, as it is at that moment.
    fn reads(self, actor: Who) -> bool {
        match self {
            Self::Cell(_) => actor == Who::Target,
            Self::Live { .. } => actor == Who::Source,
            Self::Other(_) => actor == Who::Other,
            Self::Has(who, _) => actor == who,
            Self::Ask { who, mine, .. } => actor == who || mine && actor == Who::Source,
            _ => false,
        }
    }
}

pub(super) fn literal_span(
    compiler: &mut Compiler,
    seconds: f64,
    round: Round,
    at: &RuleLocation,
) -> Nanos {
    let span = Nanos::span(seconds, round).filter(|&span| span < Nanos::MAX_SPAN);
    if span.is_none() && compiler.finite(seconds, at).is_some() {
        let fault = if seconds < 1.0 { "at least 1 ns" } else { "at most 146 years" };
        compiler.invalid(at, format_args!("a time must be {fault}, but this is {seconds:?} s"));
    }
    span.unwrap_or(Nanos(1))
}

fn curve<S>(
    compiler: &mut Compiler,
    of: BoundFormula<S>,
    points: &[(f64, f64)],
    at: &RuleLocation,
) -> Option<Stage<S>> {
    let curve = LevelCurve::new(1.0, points.iter().copied());
    Some(Stage::Curve(of, curve.map_err(|error| compiler.invalid(at, error)).ok()?))
}
