//! Compiles the numbers and formulas of one effect.

use alloc::vec::Vec;

use gameplay_stats::internals::{Compiler, Program, Slot, Stage, normalized};
use gameplay_stats::{Amount, RuleLocation};
use modifiers_magnitude::{BoundFormula, FormulaName, LevelCurve};

use super::{Arg, ArgKind, Capture, DecayDef, EffectDef, Rules, Span, StageDef};
use crate::time::{MAX_SPAN, Round, nanos};

/// What an amount is for, which decides what its names read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// The value of a modifier on this stat, if the stat is known.
    Modifier(Option<u16>),
    Change,
    Time,
    /// A cost or a cooldown, which sits on the source.
    Price,
}

/// What an amount goes through, as it is written.
pub(super) struct Stages<'a> {
    pub(super) curve: &'a Option<Vec<(f64, f64)>>,
    pub(super) pipeline: &'a [StageDef],
    pub(super) decay: &'a Option<DecayDef>,
    /// The amount that has no effect, to which `decay` fades unless it has an end.
    pub(super) neutral: f64,
}

pub(super) struct Amounts<'a> {
    def: &'a EffectDef,
    pub(super) args: Vec<Arg>,
    /// Whether the latest program can move between applications.
    pub(super) dynamic: bool,
    /// Whether a modifier decays.
    pub(super) fades: bool,
}

impl<'a> Amounts<'a> {
    pub(super) fn new(def: &'a EffectDef) -> Self {
        Self { def, args: Vec::new(), dynamic: false, fades: false }
    }

    /// An amount with no stages.
    pub(super) fn plain(
        &mut self,
        compiler: &mut Compiler,
        amount: &Amount,
        purpose: Purpose,
        at: &RuleLocation,
    ) -> Program {
        self.dynamic = false;
        Program { formula: self.formula(compiler, amount, purpose, at), stages: [].into() }
    }

    /// Gives `program` the stages of the modifier or change that is `at` this place.
    pub(super) fn staged(
        &mut self,
        compiler: &mut Compiler,
        program: Program,
        written: &Stages<'_>,
        purpose: Purpose,
        at: &RuleLocation,
    ) -> Program {
        let mut stages = Vec::new();
        if let Some(points) = written.curve {
            let at = at.field("curve");
            let level = self.formula(compiler, &"level".into(), purpose, &at);
            stages.extend(curve(compiler, level, points, &at));
        }
        for (index, stage) in written.pipeline.iter().enumerate() {
            let at = at.item("pipeline", index);
            stages.extend(match stage {
                StageDef::Scale(by) => Some(Stage::Scale(self.formula(compiler, by, purpose, &at))),
                StageDef::Add(by) => Some(Stage::Add(self.formula(compiler, by, purpose, &at))),
                StageDef::Curve { of, points } => {
                    let of = self.formula(compiler, of, purpose, &at.field("of"));
                    curve(compiler, of, points, &at.field("points"))
                }
                StageDef::Decay(decay) => self.decay(compiler, decay, 0.0, purpose, &at),
            });
        }
        if let Some(decay) = written.decay {
            stages.extend(self.decay(
                compiler,
                decay,
                written.neutral,
                purpose,
                &at.field("decay"),
            ));
        }
        Program { stages: stages.into(), ..program }
    }

    pub(super) fn span(
        &mut self,
        compiler: &mut Compiler,
        amount: &Amount,
        round: Round,
        at: &RuleLocation,
    ) -> Span {
        if let Amount::Number(seconds) = *amount {
            return Span::Fixed(literal_span(compiler, seconds, round, at));
        }
        let program = self.plain(compiler, amount, Purpose::Time, at);
        match program.formula.as_constant().and_then(|seconds| nanos(seconds, round)) {
            Some(span) => Span::Fixed(span),
            None => Span::Formula(program, round),
        }
    }

    /// Numbers an argument.
    pub(super) fn arg(
        &mut self,
        compiler: &mut Compiler,
        kind: ArgKind,
        name: &str,
        at: &RuleLocation,
    ) -> Option<u16> {
        let arg = Arg { kind, name: normalized(name).into() };
        let index = self.args.iter().position(|known| *known == arg).unwrap_or(self.args.len());
        if index == Rules::MAX_CAPTURES {
            too_many_args(compiler, at);
            return None;
        } else if index == self.args.len() {
            self.args.push(arg);
        }
        Some(index as u16)
    }

    fn decay(
        &mut self,
        compiler: &mut Compiler,
        decay: &DecayDef,
        neutral: f64,
        purpose: Purpose,
        at: &RuleLocation,
    ) -> Option<Stage> {
        if self.def.duration.is_none() {
            compiler.invalid(at, "a decay runs over the effect's `duration`, but it has none");
        } else if purpose == Purpose::Change && self.def.period.is_none() {
            compiler.invalid(at, "a change can only decay from tick to tick; set a `period`");
        }
        self.dynamic = true;
        self.fades |= purpose != Purpose::Change;
        let end = compiler.finite(decay.end.unwrap_or(neutral), &at.field("end"))?;
        Some(Stage::Decay(decay.shape.clone(), end))
    }

    fn formula(
        &mut self,
        compiler: &mut Compiler,
        amount: &Amount,
        purpose: Purpose,
        at: &RuleLocation,
    ) -> BoundFormula<Slot> {
        compiler.formula(amount, at, |compiler, name, at| {
            let slot = self.slot(compiler, name, purpose, at)?;
            if let (Slot::Cell(cell) | Slot::Live { cell, .. }, Purpose::Modifier(Some(stat))) =
                (slot, purpose)
            {
                compiler.depend(stat, cell, Some(at));
                self.dynamic = true;
            }
            Some(slot)
        })
    }

    fn slot(
        &mut self,
        compiler: &mut Compiler,
        name: &FormulaName,
        purpose: Purpose,
        at: &RuleLocation,
    ) -> Option<Slot> {
        match (name.prefix(), name.name()) {
            (None, "level") => Some(Slot::Level),
            (None | Some("base" | "max"), _) => compiler.cell(name.as_str(), at).map(Slot::Cell),
            (Some("caller"), name) => self.arg(compiler, ArgKind::Caller, name, at).map(Slot::Arg),
            (Some("source"), name) => {
                let cell = compiler.cell(name, at)?;
                let kind = match purpose {
                    Purpose::Price => return Some(Slot::Cell(cell)),
                    Purpose::Change => ArgKind::SourceForTags(cell),
                    Purpose::Modifier(_) | Purpose::Time => ArgKind::Source(cell),
                };
                let arg = self.arg(compiler, kind, name, at)?;
                Some(match (purpose, self.def.capture) {
                    (Purpose::Modifier(_), Capture::Live) => Slot::Live { arg, cell },
                    _ => Slot::Arg(arg),
                })
            }
            _ => {
                compiler.unknown_prefix(name, &["source", "base", "max", "caller"], at);
                None
            }
        }
    }
}

pub(super) fn literal_span(
    compiler: &mut Compiler,
    seconds: f64,
    round: Round,
    at: &RuleLocation,
) -> u64 {
    let span = nanos(seconds, round).filter(|&span| span < MAX_SPAN);
    if span.is_none() && compiler.finite(seconds, at).is_some() {
        let fault = if seconds < 1.0 { "at least 1 ns" } else { "at most 146 years" };
        compiler.invalid(at, format_args!("a time must be {fault}, but this is {seconds:?} s"));
    }
    span.unwrap_or(1)
}

pub(super) fn too_many_args(compiler: &mut Compiler, at: &RuleLocation) {
    let limit = Rules::MAX_CAPTURES;
    let what = "values of the source and the caller";
    compiler
        .invalid(at, format_args!("an effect and its triggers can read at most {limit} {what}"));
}

fn curve(
    compiler: &mut Compiler,
    of: BoundFormula<Slot>,
    points: &[(f64, f64)],
    at: &RuleLocation,
) -> Option<Stage> {
    let curve = LevelCurve::new(1.0, points.iter().copied());
    Some(Stage::Curve(of, curve.map_err(|error| compiler.invalid(at, error)).ok()?))
}
