//! The items of an effect's lists, as they are written.

use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::internals::setters;
use gameplay_stats::{Amount, ModifierOp};
use modifiers_magnitude::DecayShape;

/// What an effect does to an attribute while it lasts.
///
/// Its value goes through `curve`, then `pipeline`, then `decay`.
#[derive(Clone, Debug, PartialEq)]
pub struct ModifierDef {
    pub(super) attribute: String,
    pub(super) op: ModifierOp,
    pub(super) value: Amount,
    pub(super) channel: i16,
    pub(super) priority: i32,
    pub(super) group: Option<String>,
    pub(super) requires: Vec<String>,
    pub(super) blocked_by: Vec<String>,
    pub(super) source_requires: Vec<String>,
    pub(super) source_blocked_by: Vec<String>,
    pub(super) for_tags: Vec<String>,
    pub(super) curve: Option<Vec<(f64, f64)>>,
    pub(super) pipeline: Vec<StageDef>,
    pub(super) decay: Option<DecayDef>,
}

impl ModifierDef {
    /// A modifier. On a flag or an enum, `op` is `Override`; on an enum, `value` names a value.
    pub fn new(attribute: impl Into<String>, op: ModifierOp, value: impl Into<Amount>) -> Self {
        Self {
            attribute: attribute.into(),
            op,
            value: value.into(),
            channel: 0,
            priority: 0,
            group: None,
            requires: Vec::new(),
            blocked_by: Vec::new(),
            source_requires: Vec::new(),
            source_blocked_by: Vec::new(),
            for_tags: Vec::new(),
            curve: None,
            pipeline: Vec::new(),
            decay: None,
        }
    }

    setters! {
        /// Channels run in rising order, each on the output of the one before. The default is 0.
        channel: plain i16,
        /// Among overrides the highest wins, then the one applied last. The default is 0.
        priority: plain i32,
        /// Puts it in a group of the rules.
        group: into String,
        /// It counts only while the target has all of these tags.
        requires: list String,
        /// It counts only while the target has none of these tags.
        blocked_by: list String,
        /// It counts only if the source had all of these tags at application.
        source_requires: list String,
        /// It counts only if the source had none of these tags at application.
        source_blocked_by: list String,
        /// It counts only in reads for all of these tags, such as by an effect that has them.
        for_tags: list String,
        /// Multiplies the value by a factor read off these `(level, factor)` points.
        curve: into Vec<(f64, f64)>,
        /// Stages that the value goes through, in order.
        pipeline: list StageDef,
        /// Fades the value over the effect's duration.
        decay: plain DecayDef,
    }
}

/// A permanent change to a pool's value or an attribute's base.
///
/// Its amount goes through `curve`, then `pipeline`, then `decay`. The names in it are read for
/// the effect's tags, so a modifier with `for_tags: ["fire"]` counts in an effect tagged `fire`.
#[derive(Clone, Debug, PartialEq)]
pub struct ChangeDef {
    pub(super) attribute: String,
    pub(super) by: Amount,
    pub(super) curve: Option<Vec<(f64, f64)>>,
    pub(super) pipeline: Vec<StageDef>,
    pub(super) decay: Option<DecayDef>,
}

impl ChangeDef {
    /// Moves a pool or an attribute `by` this much.
    pub fn new(attribute: impl Into<String>, by: impl Into<Amount>) -> Self {
        let (curve, pipeline, decay) = Default::default();
        Self { attribute: attribute.into(), by: by.into(), curve, pipeline, decay }
    }

    setters! {
        /// Multiplies the amount by a factor read off these `(level, factor)` points.
        curve: into Vec<(f64, f64)>,
        /// Stages that the amount goes through, in order.
        pipeline: list StageDef,
        /// Fades the ticks over the effect's duration.
        decay: plain DecayDef,
    }
}

/// One stage of a pipeline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum StageDef {
    /// Multiplies the running value.
    Scale(Amount),
    /// Adds to it.
    Add(Amount),
    /// Multiplies it by a factor that is linear between points, and flat beyond both ends.
    Curve {
        /// Where the curve is read, such as `"level"` or `"source.strength"`.
        of: Amount,
        /// `(input, factor)` points, by rising input.
        points: Vec<(f64, f64)>,
    },
    /// Fades it over the effect's duration.
    Decay(DecayDef),
}

/// How a value fades over its effect's duration.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DecayDef {
    pub(super) shape: DecayShape,
    pub(super) end: Option<f64>,
}

impl DecayDef {
    /// A straight fade to nothing.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// The way from the full value to the end value.
        shape: plain DecayShape,
        /// What it fades to. The default is 0, but 1 as the `decay` of a `Mul`.
        end: plain f64,
    }
}

/// What the source of an effect pays from one of its pools.
#[derive(Clone, Debug, PartialEq)]
pub struct CostDef {
    pub(super) pool: String,
    pub(super) amount: Amount,
}

impl CostDef {
    /// A cost. Bare names in `amount` are the source's, and a result under 0 costs nothing.
    pub fn new(pool: impl Into<String>, amount: impl Into<Amount>) -> Self {
        Self { pool: pool.into(), amount: amount.into() }
    }
}

/// A cooldown that all effects which name it share, on each source.
#[derive(Clone, Debug, PartialEq)]
pub struct CooldownDef {
    pub(super) name: String,
    pub(super) duration: Amount,
}

impl CooldownDef {
    /// Waits for the cooldown `name`, and starts it for `duration` seconds. Bare names in
    /// `duration` are the source's.
    pub fn new(name: impl Into<String>, duration: impl Into<Amount>) -> Self {
        Self { name: name.into(), duration: duration.into() }
    }
}
