//! Sources combined in a chain, side by side, or by condition.

use alloc::sync::Arc;

use crate::{MagnitudeContext, MagnitudeError, MagnitudeSource};

/// Sources combined into one.
///
/// A running value starts at 1. Each built-in stage multiplies it, so a decay and then a curve
/// give their product. A [strategy](crate::MagnitudeStrategy::modify) may do anything to it.
///
/// ```
/// use modifiers_magnitude::*;
///
/// let pipeline = Pipeline::new()
///     .then(Decay::new(50.0, 5.0, DecayShape::Linear)?)?
///     .then(LevelCurve::new(1.0, [(1.0, 1.0), (10.0, 2.0)])?)?
///     .then(0.5)?;
/// let context = BasicContext::new().with_time(2.5).with_level(10.0);
/// assert_eq!(MagnitudeSource::from(pipeline).evaluate(&context)?, 25.0);
/// # Ok::<(), MagnitudeError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pipeline {
    pub(crate) composition: Composition,
    /// In a conditional pipeline, each condition and then its branch.
    sources: Arc<[MagnitudeSource]>,
    /// How many pipelines deep its sources go.
    nested: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Composition {
    #[default]
    Chain,
    Parallel,
    Conditional,
}

impl Pipeline {
    /// How deep pipelines may nest. There is no limit on the number of stages.
    pub const MAX_DEPTH: usize = 8;

    /// An empty chain, whose value is 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// Passes the running value through each stage in turn.
    ///
    /// # Errors
    /// If a fixed stage is not finite, or it would nest deeper than [`MAX_DEPTH`](Self::MAX_DEPTH).
    pub fn chain(
        stages: impl IntoIterator<Item = MagnitudeSource>,
    ) -> Result<Self, MagnitudeError> {
        Self::compose(Composition::Chain, stages.into_iter().collect())
    }

    /// Gives the running value to every branch, and sums what they make of it.
    ///
    /// # Errors
    /// As for [`chain`](Self::chain).
    pub fn parallel(
        branches: impl IntoIterator<Item = MagnitudeSource>,
    ) -> Result<Self, MagnitudeError> {
        Self::compose(Composition::Parallel, branches.into_iter().collect())
    }

    /// Of `(condition, branch)` pairs, takes the first whose condition is not 0. If none is, the
    /// running value passes unchanged.
    ///
    /// ```
    /// # use modifiers_magnitude::*;
    /// let veteran = FormulaMagnitude::new("level >= 10", &[])?;
    /// let bonus = MagnitudeSource::from(Pipeline::conditional([
    ///     (veteran.into(), 25.0.into()),
    ///     (MagnitudeSource::IDENTITY, 5.0.into()),
    /// ])?);
    /// assert_eq!(bonus.evaluate(&BasicContext::new().with_level(12.0))?, 25.0);
    /// assert_eq!(bonus.evaluate(&BasicContext::new().with_level(2.0))?, 5.0);
    /// # Ok::<(), MagnitudeError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`chain`](Self::chain).
    pub fn conditional(
        branches: impl IntoIterator<Item = (MagnitudeSource, MagnitudeSource)>,
    ) -> Result<Self, MagnitudeError> {
        Self::compose(
            Composition::Conditional,
            branches.into_iter().flat_map(<[_; 2]>::from).collect(),
        )
    }

    /// This pipeline, followed by one more stage.
    ///
    /// # Errors
    /// As for [`chain`](Self::chain).
    pub fn then(self, stage: impl Into<MagnitudeSource>) -> Result<Self, MagnitudeError> {
        match self.composition {
            Composition::Chain => Self::chain(self.sources.iter().cloned().chain([stage.into()])),
            _ => Self::chain([self.into(), stage.into()]),
        }
    }

    fn compose(
        composition: Composition,
        sources: Arc<[MagnitudeSource]>,
    ) -> Result<Self, MagnitudeError> {
        let mut nested = 0;
        for source in &*sources {
            source.check_fixed()?;
            if let MagnitudeSource::Pipeline(inner) = source {
                nested = nested.max(inner.nested + 1);
            }
        }
        if usize::from(nested) >= Self::MAX_DEPTH {
            return Err(MagnitudeError::TooDeep);
        }
        Ok(Self { composition, sources, nested })
    }

    pub(crate) fn sources(&self) -> &[MagnitudeSource] {
        &self.sources
    }

    pub(crate) fn map(
        &self,
        change: impl Fn(&MagnitudeSource) -> Result<MagnitudeSource, MagnitudeError>,
    ) -> Result<Self, MagnitudeError> {
        Self::compose(self.composition, self.sources.iter().map(change).collect::<Result<_, _>>()?)
    }

    pub(crate) fn modify<C: MagnitudeContext + ?Sized>(
        &self,
        input: f64,
        context: &C,
    ) -> Result<f64, MagnitudeError> {
        let mut sources = self.sources.iter();
        match self.composition {
            Composition::Chain => sources.try_fold(input, |value, s| s.modify(value, context)),
            Composition::Parallel => {
                sources.try_fold(0.0, |sum, branch| Ok(sum + branch.modify(input, context)?))
            }
            Composition::Conditional => {
                for [condition, branch] in self.sources.as_chunks().0 {
                    match condition.modify(1.0, context)? {
                        0.0 => {}
                        // Picking a branch would hide the fault.
                        broken if broken.is_nan() => return Ok(broken),
                        _ => return branch.modify(input, context),
                    }
                }
                Ok(input)
            }
        }
    }
}
