//! The compiled form of an effect's modifiers and amounts.

use alloc::boxed::Box;

use modifiers_core::{GroupId, ModifierOp};
use modifiers_magnitude::{BoundFormula, DecayShape, LevelCurve};

use crate::names::CellIndex;

/// What a name in a modifier's formula reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    /// A cell of the actor that the formula sits on.
    Cell(CellIndex),
    Level,
    /// A value fixed at application.
    Arg(u16),
    /// A cell of the source, followed live through an argument unless the source is this actor.
    Live {
        arg: u16,
        cell: CellIndex,
    },
}

/// What one application of an effect brings to its formulas.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    pub level: f64,
    /// How far its decay has gone, from 0 to 1.
    pub progress: f64,
    pub from_self: bool,
    pub args: &'a [f64],
}

impl Inputs<'_> {
    pub const NONE: Self = Self { level: 1.0, progress: 0.0, from_self: false, args: &[] };

    #[inline]
    pub(crate) fn arg(&self, arg: u16) -> f64 {
        self.args.get(usize::from(arg)).copied().unwrap_or(f64::NAN)
    }
}

/// A formula over names of type `S`, and the stages that its result goes through.
#[derive(Clone, Debug)]
pub struct Program<S = Slot> {
    pub formula: BoundFormula<S>,
    pub stages: Box<[Stage<S>]>,
}

#[derive(Clone, Debug)]
pub enum Stage<S> {
    Scale(BoundFormula<S>),
    Add(BoundFormula<S>),
    Curve(BoundFormula<S>, LevelCurve),
    /// Fades toward this end value.
    Decay(DecayShape, f64),
}

impl Program {
    /// The value of a modifier. `read` gives the cells of the actor that it sits on, for the
    /// purpose of the read, and `own` gives them as a source that is that actor.
    #[inline]
    pub(crate) fn evaluate(
        &self,
        inputs: &Inputs<'_>,
        read: impl Fn(CellIndex) -> f64,
        own: impl Fn(CellIndex) -> f64,
    ) -> f64 {
        self.run(inputs.progress, |slot| match slot {
            Slot::Cell(cell) => read(cell),
            Slot::Live { cell, .. } if inputs.from_self => own(cell),
            Slot::Arg(arg) | Slot::Live { arg, .. } => inputs.arg(arg),
            Slot::Level => inputs.level,
        })
    }
}

impl<S: Copy> Program<S> {
    /// The value, with decays `progress` of the way from 0 to 1.
    #[inline]
    pub fn run(&self, progress: f64, mut load: impl FnMut(S) -> f64) -> f64 {
        match self.stages.is_empty() {
            true => self.formula.evaluate(load),
            false => self.run_stages(progress, &mut load),
        }
    }

    fn run_stages(&self, progress: f64, load: &mut dyn FnMut(S) -> f64) -> f64 {
        let value = self.formula.evaluate(&mut *load);
        self.stages.iter().fold(value, |value, stage| match stage {
            Stage::Scale(factor) => value * factor.evaluate(&mut *load),
            Stage::Add(amount) => value + amount.evaluate(&mut *load),
            Stage::Curve(of, curve) => value * curve.value_at(of.evaluate(&mut *load)),
            Stage::Decay(shape, end) => shape.fade(value, *end, progress),
        })
    }
}

/// The tags that decide whether a modifier counts.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    pub requires: Box<[u16]>,
    pub blocked_by: Box<[u16]>,
    pub for_tags: Box<[u16]>,
}

/// A modifier of an effect.
#[derive(Clone, Debug)]
pub struct Template {
    /// The effect's name.
    pub source: Box<str>,
    /// Whether the effect has tags, for which it reads its source.
    pub tagged: bool,
    pub stat: CellIndex,
    pub op: ModifierOp,
    pub channel: i16,
    pub priority: i32,
    pub group: Option<GroupId>,
    pub value: Program,
    /// Whether the value can move between applications.
    pub dynamic: bool,
    /// The value, if it is a constant and always counts.
    pub fixed: Option<f64>,
    pub conditions: Conditions,
    /// Arguments that say whether the source had a tag, and what each must say.
    pub source_tags: Box<[(u16, bool)]>,
}
