//! An operator made of other operators.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use crate::{DefinitionError, ModifierOp, Operator, OperatorRegistry};

/// An [`Operator`] that runs other operators in turn, built in or custom.
///
/// A terminal step is the last to run, and makes the whole terminal. Each step keeps the behaviour
/// that its operator had when the step was added.
///
/// ```
/// use modifiers_core::{ModifierOp, Operator, OperatorComposer, OperatorRegistry};
///
/// let operators = OperatorRegistry::new();
/// let average = OperatorComposer::new("Average", 25)
///     .then(&operators, ModifierOp::Add)?
///     .then_fixed(&operators, ModifierOp::Mul, 0.5)?;
/// assert_eq!(average.apply(100.0, 50.0), 75.0);
/// # Ok::<(), modifiers_core::DefinitionError>(())
/// ```
#[derive(Clone)]
pub struct OperatorComposer {
    name: String,
    priority: i32,
    /// Each operator, with its own magnitude if it does not take the modifier's.
    steps: Vec<(Arc<dyn Operator>, Option<f64>)>,
}

impl OperatorComposer {
    /// An operator with no steps yet.
    pub fn new(name: impl Into<String>, priority: i32) -> Self {
        Self { name: name.into(), priority, steps: Vec::new() }
    }

    /// Adds a step that applies `op` with the modifier's magnitude.
    ///
    /// # Errors
    /// If `op` is not in `operators`.
    pub fn then(
        self,
        operators: &OperatorRegistry,
        op: impl Into<ModifierOp>,
    ) -> Result<Self, DefinitionError> {
        self.push(operators, op.into(), None)
    }

    /// Adds a step that applies `op` with a magnitude of its own.
    ///
    /// # Errors
    /// If `op` is not in `operators`, or `magnitude` is not finite.
    pub fn then_fixed(
        self,
        operators: &OperatorRegistry,
        op: impl Into<ModifierOp>,
        magnitude: f64,
    ) -> Result<Self, DefinitionError> {
        if !magnitude.is_finite() {
            return Err(DefinitionError::NotFinite("a step's magnitude"));
        }
        self.push(operators, op.into(), Some(magnitude))
    }

    fn push(
        mut self,
        operators: &OperatorRegistry,
        op: ModifierOp,
        magnitude: Option<f64>,
    ) -> Result<Self, DefinitionError> {
        let operator = operators.shared(op).ok_or(DefinitionError::UnknownOperator(op))?;
        self.steps.push((operator, magnitude));
        Ok(self)
    }
}

impl Operator for OperatorComposer {
    fn name(&self) -> &str {
        &self.name
    }

    fn priority(&self) -> i32 {
        self.priority
    }

    fn apply(&self, mut value: f64, magnitude: f64) -> f64 {
        for (operator, own) in &self.steps {
            value = operator.apply(value, own.unwrap_or(magnitude));
            if operator.is_terminal() {
                break;
            }
        }
        value
    }

    fn is_terminal(&self) -> bool {
        self.steps.iter().any(|(operator, _)| operator.is_terminal())
    }
}

impl fmt::Debug for OperatorComposer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.steps.iter().map(|(operator, own)| (operator.name(), own));
        write!(f, "OperatorComposer({:?}, {}) ", self.name, self.priority)?;
        f.debug_list().entries(steps).finish()
    }
}
