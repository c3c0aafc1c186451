//! The calculator's entry points.

use alloc::vec::Vec;

use crate::batch;
use crate::evaluation::{self, Request};
use crate::shortcut::{self, List};
use crate::{
    ConditionId, DefinitionError, GroupId, GroupRule, Limits, Magnitude, MetadataId,
    ModifierContext, ModifierError, ModifierMetadata, ModifierView, OperatorRegistry, PercentRule,
    Recorder, TagCondition,
};

/// Turns a base value and a list of modifiers into a final value.
///
/// It holds a game's rules (the percent rule, operators, groups, conditions and names) and no
/// state, so one serves every actor and thread. Calculating never allocates.
///
/// A list is anything that can be iterated more than once, in order of application: a slice, or a
/// filter or map over your own storage.
#[derive(Clone, Debug, Default)]
pub struct Calculator {
    percent_rule: PercentRule,
    operators: OperatorRegistry,
    groups: Vec<GroupRule>,
    conditions: Vec<TagCondition>,
    metadata: Vec<ModifierMetadata>,
}

/// The outcome of a calculation. With several channels, the sums are over all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ModifierResult {
    /// The base as given, or 0 if that was not finite.
    pub base: f64,
    /// The final value, which is always finite.
    pub value: f64,
    /// The sum of the Add modifiers, after groups.
    pub add_sum: f64,
    /// The combined percentage, after groups: 0.2 is +20%.
    pub percent_sum: f64,
    /// The product of the Mul modifiers, after groups.
    pub mul_product: f64,
    /// The winning Override of the last channel that has one.
    pub override_value: Option<f64>,
    /// How many modifiers took part, including those that lost to an override or in a group.
    pub count: usize,
    /// How many numbers (the base, magnitudes, totals) were left out for not being finite.
    pub non_finite: usize,
}

impl Calculator {
    /// A calculator with summed percentages and the built-in operators.
    pub const fn new() -> Self {
        Self {
            percent_rule: PercentRule::Summed,
            operators: OperatorRegistry::new(),
            groups: Vec::new(),
            conditions: Vec::new(),
            metadata: Vec::new(),
        }
    }

    /// The value of `base` under `modifiers`.
    ///
    /// # Errors
    /// If a magnitude fails, or a modifier names an operator, group or condition that this
    /// calculator lacks, or is in a group that cannot hold its operator.
    #[inline(always)]
    pub fn calculate<V, C, E>(
        &self,
        modifiers: impl IntoIterator<Item = V, IntoIter: Clone>,
        base: f64,
        context: &C,
    ) -> Result<ModifierResult, ModifierError<E>>
    where
        V: ModifierView<Magnitude: Magnitude<C, Error = E>>,
        C: ModifierContext + ?Sized,
    {
        self.calculate_within(modifiers, base, context, &Limits::NONE)
    }

    /// The value of `base` under `modifiers`, rounded and clamped.
    ///
    /// # Errors
    /// As for [`calculate`](Self::calculate).
    #[inline(always)]
    pub fn calculate_within<V, C, E>(
        &self,
        modifiers: impl IntoIterator<Item = V, IntoIter: Clone>,
        base: f64,
        context: &C,
        limits: &Limits,
    ) -> Result<ModifierResult, ModifierError<E>>
    where
        V: ModifierView<Magnitude: Magnitude<C, Error = E>>,
        C: ModifierContext + ?Sized,
    {
        let modifiers = modifiers.into_iter();
        if self.percent_rule == PercentRule::Summed
            && let Some(result) = shortcut::bare(modifiers.clone(), base, limits)
        {
            return Ok(result);
        }
        core::hint::cold_path();
        self.calculate_any(modifiers, base, context, limits)
    }

    #[inline(never)]
    fn calculate_any<I, C, E>(
        &self,
        modifiers: I,
        base: f64,
        context: &C,
        limits: &Limits,
    ) -> Result<ModifierResult, ModifierError<E>>
    where
        I: Iterator<Item: ModifierView<Magnitude: Magnitude<C, Error = E>>> + Clone,
        C: ModifierContext + ?Sized,
    {
        let list = List { calculator: self, modifiers, context };
        match list.calculate(base, limits) {
            Some(result) => Ok(result),
            None => evaluation::run(
                &Request { calculator: self, modifiers: list.modifiers, context, limits },
                &mut [base],
                None,
            ),
        }
    }

    /// As [`calculate_within`](Self::calculate_within), to the same bits, telling `recorder` of
    /// each step and of each modifier that did not count.
    ///
    /// # Errors
    /// As for [`calculate`](Self::calculate), or if the recorder is full.
    pub fn explain<V, C, E>(
        &self,
        modifiers: impl IntoIterator<Item = V, IntoIter: Clone>,
        base: f64,
        context: &C,
        limits: &Limits,
        recorder: &mut dyn Recorder,
    ) -> Result<ModifierResult, ModifierError<E>>
    where
        V: ModifierView<Magnitude: Magnitude<C, Error = E>>,
        C: ModifierContext + ?Sized,
    {
        recorder.clear();
        let request =
            Request { calculator: self, modifiers: modifiers.into_iter(), context, limits };
        evaluation::run(&request, &mut [base], Some(recorder))
    }

    /// Applies one list to many bases, giving each the bits that
    /// [`calculate_within`](Self::calculate_within) would. Magnitudes are evaluated for the
    /// whole batch, not for each base. Returns how many numbers were left out for not being finite.
    ///
    /// # Errors
    /// As for [`calculate`](Self::calculate), or if the slices differ in length. `values` may then
    /// have been written in part.
    pub fn calculate_batch<V, C, E>(
        &self,
        modifiers: impl IntoIterator<Item = V, IntoIter: Clone>,
        bases: &[f64],
        context: &C,
        limits: &Limits,
        values: &mut [f64],
    ) -> Result<usize, ModifierError<E>>
    where
        V: ModifierView<Magnitude: Magnitude<C, Error = E>>,
        C: ModifierContext + ?Sized,
    {
        if bases.len() != values.len() {
            return Err(ModifierError::BatchLength { bases: bases.len(), values: values.len() });
        }
        let list = List { calculator: self, modifiers: modifiers.into_iter(), context };
        if list.totals().is_some_and(|totals| batch::apply(totals, limits, bases, values)) {
            return Ok(0);
        }
        let request = Request { calculator: self, modifiers: list.modifiers, context, limits };
        values.copy_from_slice(bases);
        Ok(evaluation::run(&request, values, None)?.non_finite)
    }

    /// Sets how percentages combine.
    #[must_use]
    pub fn with_percent_rule(self, percent_rule: PercentRule) -> Self {
        Self { percent_rule, ..self }
    }

    /// How percentages combine.
    #[inline]
    pub fn percent_rule(&self) -> PercentRule {
        self.percent_rule
    }

    /// The operators.
    pub fn operators(&self) -> &OperatorRegistry {
        &self.operators
    }

    /// The operators, to register custom ones.
    pub fn operators_mut(&mut self) -> &mut OperatorRegistry {
        &mut self.operators
    }

    /// Adds a group that modifiers can join.
    ///
    /// # Errors
    /// If the rule's numbers are not valid, or there are 65,535 groups already.
    pub fn add_group(&mut self, rule: GroupRule) -> Result<GroupId, DefinitionError> {
        rule.validate()?;
        GroupId::push(&mut self.groups, rule)
    }

    /// A group's rule, if it is one of this calculator's.
    pub fn group(&self, group: GroupId) -> Option<&GroupRule> {
        self.groups.get(group.index())
    }

    /// Adds a condition that modifiers can depend on.
    ///
    /// # Errors
    /// If there are 65,535 conditions already.
    pub fn add_condition(
        &mut self,
        condition: TagCondition,
    ) -> Result<ConditionId, DefinitionError> {
        ConditionId::push(&mut self.conditions, condition)
    }

    /// A condition, if it is one of this calculator's.
    pub fn condition(&self, condition: ConditionId) -> Option<&TagCondition> {
        self.conditions.get(condition.index())
    }

    /// Adds a name and metadata that modifiers can share.
    ///
    /// # Errors
    /// If there are 65,535 entries already.
    pub fn add_metadata(
        &mut self,
        metadata: ModifierMetadata,
    ) -> Result<MetadataId, DefinitionError> {
        MetadataId::push(&mut self.metadata, metadata)
    }

    /// A name and its metadata, if they are this calculator's.
    pub fn metadata(&self, metadata: MetadataId) -> Option<&ModifierMetadata> {
        self.metadata.get(metadata.index())
    }
}
