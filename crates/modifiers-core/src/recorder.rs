//! The account of how a value came about.

use core::ops::{ControlFlow, Deref};

use alloc::vec::Vec;
use arrayvec::ArrayVec;

use crate::{GroupId, MetadataId, ModifierOp};

/// Receives the steps of [`Calculator::explain`](crate::Calculator::explain).
///
/// A `Vec<Step>` grows as needed, and a [`FixedRecorder`] never allocates.
pub trait Recorder {
    /// Forgets earlier steps. It is called as a calculation starts.
    fn clear(&mut self);

    /// Takes the next step, or breaks if there is no room, which fails the calculation.
    fn record(&mut self, step: Step) -> ControlFlow<()>;
}

impl Recorder for Vec<Step> {
    fn clear(&mut self) {
        Vec::clear(self);
    }

    fn record(&mut self, step: Step) -> ControlFlow<()> {
        self.push(step);
        ControlFlow::Continue(())
    }
}

/// A recorder with room for `N` steps, which reads as a slice of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FixedRecorder<const N: usize>(ArrayVec<Step, N>);

impl<const N: usize> FixedRecorder<N> {
    /// An empty recorder.
    pub const fn new() -> Self {
        Self(ArrayVec::new_const())
    }
}

impl<const N: usize> Deref for FixedRecorder<N> {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

impl<const N: usize> Recorder for FixedRecorder<N> {
    fn clear(&mut self) {
        self.0.clear();
    }

    fn record(&mut self, step: Step) -> ControlFlow<()> {
        self.0.try_push(step).map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }
}

/// One step from the base to the final value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Step {
    /// What happened.
    pub kind: StepKind,
    /// How far it moved the value. Contributions add up to the final value less the base.
    pub contribution: f64,
    /// The value after it.
    pub value: f64,
}

/// What happened in a [`Step`]. Every modifier has one step; the others appear only when they act.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum StepKind {
    /// The base was not finite, and counts as 0.
    BaseNotFinite,
    /// A modifier counted, or did not.
    Modifier(RecordedModifier),
    /// This capped group clamped the members just before.
    GroupCap(GroupId),
    /// The percentages came to less than −100%, and stopped there.
    PercentFloor,
    /// The modifiers just before gave a result that is not finite, and count as no change.
    Overflow,
    /// The base or a channel's output was rounded.
    Rounding,
    /// The value was raised to the minimum.
    Min,
    /// The value was lowered to the maximum.
    Max,
}

/// A modifier as a calculation saw it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct RecordedModifier {
    /// Its position in the list.
    pub index: usize,
    /// Its source.
    pub source: u32,
    /// Its name and metadata.
    pub metadata: Option<MetadataId>,
    /// Its operator.
    pub op: ModifierOp,
    /// Its channel.
    pub channel: i32,
    /// Its group.
    pub group: Option<GroupId>,
    /// Its number of stacks.
    pub stacks: u32,
    /// The size of one stack. One that is switched off or whose condition is unmet is not
    /// evaluated, and has a size only if that is fixed.
    pub magnitude: Option<f64>,
    /// Whether it counted, and if not, why.
    pub outcome: ModifierOutcome,
}

/// Whether a modifier counted, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ModifierOutcome {
    /// It counted in full.
    Counted,
    /// It counted with the weight of its rank in its group.
    Weighted {
        /// Its rank, from 0, among the bonuses or among the penalties.
        rank: usize,
        /// The weight of that rank.
        weight: f64,
    },
    /// It has no stacks.
    Inactive,
    /// Its tag condition does not hold.
    ConditionUnmet,
    /// Its size, or the total with it, is not finite.
    NotFinite,
    /// It lost to another member of its group, or ranks past the group's weights.
    Outranked,
    /// An override or other terminal modifier won its channel.
    Overridden,
}
