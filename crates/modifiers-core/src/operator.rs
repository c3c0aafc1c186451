//! What an operator does, and the registry of custom ones.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use crate::{CustomOp, ModifierOp, PercentRule};

/// The behaviour behind a [`ModifierOp`].
///
/// ```
/// use modifiers_core::{Calculator, CustomOp, Modifier, ModifierKey, Operator};
///
/// struct AtLeast;
///
/// impl Operator for AtLeast {
///     fn name(&self) -> &str { "AtLeast" }
///     fn priority(&self) -> i32 { 30 } // after Mul
///     fn apply(&self, value: f64, magnitude: f64) -> f64 { value.max(magnitude) }
/// }
///
/// const AT_LEAST: CustomOp = CustomOp::new::<100>();
/// let mut calculator = Calculator::new();
/// calculator.operators_mut().register(AT_LEAST, AtLeast);
///
/// let speed = ModifierKey::MOVE_SPEED;
/// let modifiers = [Modifier::new(speed, AT_LEAST, 100.0), Modifier::mul(speed, 0.1)];
/// assert_eq!(calculator.calculate(&modifiers, 300.0, &())?.value, 100.0);
/// # Ok::<(), modifiers_core::ModifierError>(())
/// ```
pub trait Operator: Send + Sync {
    /// A name to show to people.
    fn name(&self) -> &str;

    /// When it runs within a channel, lowest first: Override is 0, Add 10, PercentAdd 15 and
    /// Mul 20. Among equals the lowest code runs first. It must not change.
    fn priority(&self) -> i32;

    /// The value after one modifier of this magnitude.
    fn apply(&self, value: f64, magnitude: f64) -> f64;

    /// How far [`apply`](Self::apply) moves the value. Write your own only to give the same
    /// difference with less rounding error.
    fn contribution(&self, value: f64, magnitude: f64) -> f64 {
        self.apply(value, magnitude) - value
    }

    /// Whether only one modifier counts (highest priority, then latest) and ends its channel.
    fn is_terminal(&self) -> bool {
        false
    }

    /// Whether the magnitudes in a channel are summed and applied once, rather than one by one.
    fn is_additive(&self) -> bool {
        false
    }
}

/// The four built-in operators and any that you register.
#[derive(Clone, Default)]
pub struct OperatorRegistry {
    /// Sorted by priority, then code.
    custom: Vec<Registered>,
}

#[derive(Clone)]
struct Registered {
    priority: i32,
    op: CustomOp,
    operator: Arc<dyn Operator>,
}

impl OperatorRegistry {
    /// A registry of the built-in operators alone.
    pub const fn new() -> Self {
        Self { custom: Vec::new() }
    }

    /// Gives `op` its behaviour, replacing any that it had.
    pub fn register(&mut self, op: CustomOp, operator: impl Operator + 'static) {
        let priority = operator.priority();
        self.custom.retain(|entry| entry.op != op);
        let at = self.custom.partition_point(|entry| (entry.priority, entry.op) < (priority, op));
        self.custom.insert(at, Registered { priority, op, operator: Arc::new(operator) });
    }

    /// The behaviour of `op`, if it is built in or registered.
    pub fn get(&self, op: ModifierOp) -> Option<&dyn Operator> {
        Some(match op {
            ModifierOp::Add => &BuiltIn::Add,
            ModifierOp::Mul => &BuiltIn::Mul,
            ModifierOp::Override => &BuiltIn::Override,
            ModifierOp::PercentAdd => &BuiltIn::PercentAdd,
            ModifierOp::Custom(op) => &*self.custom.iter().find(|entry| entry.op == op)?.operator,
        })
    }

    /// Every operator, in the order in which they run.
    pub fn iter(&self) -> impl Iterator<Item = (ModifierOp, &dyn Operator)> {
        self.in_order(PercentRule::Summed)
    }

    /// As `get`, for keeping.
    pub(crate) fn shared(&self, op: ModifierOp) -> Option<Arc<dyn Operator>> {
        let custom = self.custom.iter().find(|entry| op == entry.op.into());
        match BuiltIn::IN_ORDER.into_iter().find(|built_in| built_in.op() == op) {
            Some(built_in) => Some(Arc::new(built_in)),
            None => custom.map(|entry| Arc::clone(&entry.operator)),
        }
    }

    /// Merges the built-in operators with the custom ones.
    #[inline]
    pub(crate) fn in_order(
        &self,
        rule: PercentRule,
    ) -> impl Iterator<Item = (ModifierOp, &dyn Operator)> {
        let mut built_in = &BuiltIn::IN_ORDER[..];
        let mut custom = &self.custom[..];
        let priority = move |operator: &BuiltIn| match (operator, rule) {
            // These join the adds, so nothing may come between the two.
            (BuiltIn::PercentAdd, PercentRule::OfBase) => BuiltIn::Add.priority(),
            _ => operator.priority(),
        };
        core::iter::from_fn(move || match (built_in.first(), custom.first()) {
            (Some(next), rival) if rival.is_none_or(|rival| priority(next) <= rival.priority) => {
                built_in = &built_in[1..];
                Some((next.op(), next as &dyn Operator))
            }
            _ => custom.split_off_first().map(|next| (next.op.into(), &*next.operator)),
        })
    }
}

impl fmt::Debug for OperatorRegistry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.iter().map(|(op, operator)| (op.code(), operator.name())))
            .finish()
    }
}

enum BuiltIn {
    Override,
    Add,
    PercentAdd,
    Mul,
}

impl BuiltIn {
    const IN_ORDER: [Self; 4] = [Self::Override, Self::Add, Self::PercentAdd, Self::Mul];

    fn op(&self) -> ModifierOp {
        match self {
            Self::Override => ModifierOp::Override,
            Self::Add => ModifierOp::Add,
            Self::PercentAdd => ModifierOp::PercentAdd,
            Self::Mul => ModifierOp::Mul,
        }
    }
}

impl Operator for BuiltIn {
    fn name(&self) -> &str {
        match self {
            Self::Override => "Override",
            Self::Add => "Add",
            Self::PercentAdd => "PercentAdd",
            Self::Mul => "Mul",
        }
    }

    #[inline]
    fn priority(&self) -> i32 {
        match self {
            Self::Override => 0,
            Self::Add => 10,
            Self::PercentAdd => 15,
            Self::Mul => 20,
        }
    }

    fn apply(&self, value: f64, magnitude: f64) -> f64 {
        match self {
            Self::Override => magnitude,
            Self::Add => value + magnitude,
            Self::PercentAdd => value * (1.0 + magnitude).max(0.0),
            Self::Mul => value * magnitude,
        }
    }

    fn contribution(&self, value: f64, magnitude: f64) -> f64 {
        match self {
            Self::Add => magnitude,
            _ => self.apply(value, magnitude) - value,
        }
    }

    fn is_terminal(&self) -> bool {
        matches!(self, Self::Override)
    }

    fn is_additive(&self) -> bool {
        matches!(self, Self::Add | Self::PercentAdd)
    }
}
