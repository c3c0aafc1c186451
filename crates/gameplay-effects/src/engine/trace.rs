//! A trace: every step of a chain, with its formulas and their values, to explain a hit.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use gameplay_stats::StatId;

use super::Effects;
use super::chain::Frame;
use super::run::Run;
use crate::limits::MAX_TRACE;
use crate::{ActorId, EffectId, Host, Refusal};

/// One line of a trace. See [`Effects::set_tracing`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceStep<Id> {
    /// When, on the engine's clock.
    pub time: Duration,
    /// A step belongs to the nearest one before it that has a smaller depth. A chain starts at 0.
    pub depth: usize,
    /// The effect that is applied, or whose trigger fires.
    pub effect: EffectId,
    /// The actor that it is aimed at or sits on.
    pub target: Id,
    /// Who applied it, unless they are gone.
    pub source: Option<Id>,
    /// What happens.
    pub kind: TraceKind,
}

/// What a [`TraceStep`] says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TraceKind {
    /// The effect is applied, or its cast is to begin. A refusal would be among its steps.
    Application {
        /// The level.
        level: f64,
    },
    /// Its cast is released.
    Release,
    /// It ticks.
    Tick {
        /// How many stacks it has.
        stacks: u16,
    },
    /// It expires, is removed by the game or is interrupted, and has triggers for that.
    End,
    /// One of its triggers has its turn. Its conditions, and what it applies, are its steps.
    Trigger {
        /// The position among the effect's `triggers`.
        index: usize,
    },
    /// An amount is worked out.
    Amount {
        /// Where the effect has it, as in `changes[0].by`.
        field: String,
        /// The amount as it is written.
        formula: String,
        /// The names in the order that they were read, with their values. Each `random()` is one.
        values: Vec<(String, f64)>,
        /// What came out, after any curve, pipeline and decay.
        result: f64,
    },
    /// A roll is drawn, outside a formula.
    Roll {
        /// The roll.
        roll: f64,
        /// What it must be below. Without one, it picks a target.
        chance: Option<f64>,
    },
    /// The application is refused.
    Refused(Refusal),
    /// The effect's changes have moved a stat of the target.
    Moved {
        /// Which.
        stat: StatId,
        /// How far, in all.
        by: f64,
    },
}

/// Holds nothing while tracing is off.
pub(crate) struct Tracer<Id>(Option<Box<Trace<Id>>>);

struct Trace<Id> {
    steps: Vec<TraceStep<Id>>,
    /// The position of the step that notes belong to.
    current: usize,
}

impl<Id: ActorId> Tracer<Id> {
    pub(super) const OFF: Self = Self(None);

    #[inline(always)]
    pub(super) fn is_on(&self) -> bool {
        self.0.is_some()
    }

    #[cfg(feature = "ron")]
    pub(super) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |trace| trace.steps.len())
    }

    #[cfg(feature = "ron")]
    pub(super) fn truncate(&mut self, len: usize) {
        self.0.iter_mut().for_each(|trace| trace.steps.truncate(len));
    }

    /// Adds a step beneath the latest application, tick or trigger.
    #[inline(always)]
    pub(super) fn note(&mut self, kind: impl FnOnce() -> TraceKind) {
        if let Some(trace) = &mut self.0 {
            trace.note(kind());
        }
    }
}

impl<Id: ActorId> Trace<Id> {
    #[cold]
    fn note(&mut self, kind: TraceKind) {
        if let Some(parent) = self.steps.get(self.current).filter(|_| self.steps.len() < MAX_TRACE)
        {
            self.steps.push(TraceStep { depth: parent.depth + 1, kind, ..*parent });
        }
    }
}

impl<Id: ActorId> Effects<Id> {
    /// Starts or stops recording each step of every application and tick: the triggers, the
    /// formulas with their values, the rolls, the refusals and what moved.
    ///
    /// A trace is slow, allocates, and stops growing at 100,000 steps until it is
    /// [taken](Self::take_trace). It is in no checkpoint or save.
    pub fn set_tracing(&mut self, on: bool) {
        let trace = self.tracer.0.take();
        let fresh = || Box::new(Trace { steps: Vec::new(), current: 0 });
        self.tracer.0 = on.then(|| trace.unwrap_or_else(fresh));
    }

    /// Takes the steps that were recorded, in order.
    pub fn take_trace(&mut self) -> Vec<TraceStep<Id>> {
        self.tracer.0.as_mut().map(|trace| core::mem::take(&mut trace.steps)).unwrap_or_default()
    }
}

impl<H: Host + ?Sized> Run<'_, H> {
    /// Adds a step about a frame, at its own depth or `below` it.
    #[inline(always)]
    pub(super) fn trace(&mut self, frame: &Frame, below: usize, kind: impl FnOnce() -> TraceKind) {
        if self.tracer.is_on() {
            self.add_step(frame, below, kind());
        }
    }

    #[cold]
    fn add_step(&mut self, frame: &Frame, below: usize, kind: TraceKind) {
        let Some(trace) = &mut self.tracer.0 else { return };
        trace.current = trace.steps.len();
        if let Some(target) = self.state.id_of(frame.target).filter(|_| trace.current < MAX_TRACE) {
            trace.steps.push(TraceStep {
                time: self.state.now.into(),
                // Triggers lie between an application and those that it makes.
                depth: 2 * usize::from(frame.depth) + below,
                effect: self.rules.effect(frame.effect).id,
                target,
                source: self.state.id_of(frame.source),
                kind,
            });
        }
    }
}
