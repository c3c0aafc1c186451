//! A formula over a modifier's context.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use modifiers_core::{ModifierContext, ModifierKey};

use crate::suggest::{did_you_mean, nearest};
use crate::{BoundFormula, Formula, MagnitudeError};

/// A [`Formula`] that reads `level`, `time` and the attributes that you name from a context.
///
/// ```
/// use modifiers_core::{BasicContext, ModifierKey};
/// use modifiers_magnitude::FormulaMagnitude;
///
/// let bonus = FormulaMagnitude::new("level + 力量 / 2", &[("力量", ModifierKey::STRENGTH)])?;
/// let hero = BasicContext::new().with_level(3.0).with_attribute(ModifierKey::STRENGTH, 14.0);
/// assert_eq!(bonus.value_in(&hero), 10.0);
/// # Ok::<(), modifiers_magnitude::MagnitudeError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FormulaMagnitude(Arc<Compiled>);

#[derive(Debug, PartialEq)]
struct Compiled {
    formula: Formula,
    /// What each of the formula's names stands for.
    inputs: Vec<Input>,
    code: BoundFormula<Input>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Input {
    Level,
    Time,
    Attribute(ModifierKey),
}

impl FormulaMagnitude {
    /// Compiles `text`. `attributes` may name more than it reads, so one table can serve a game.
    ///
    /// # Errors
    /// If the text is not a formula or reads an unknown name, or a name is defined twice.
    pub fn new(text: &str, attributes: &[(&str, ModifierKey)]) -> Result<Self, MagnitudeError> {
        let mut known = alloc::vec![("level", Input::Level), ("time", Input::Time)];
        known.extend(attributes.iter().map(|&(name, key)| (name, Input::Attribute(key))));
        known.sort_by_key(|&(name, _)| name);
        if let Some(twice) = known.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(MagnitudeError::DuplicateName(String::from(twice[0].0)));
        }

        let formula = Formula::parse(text)?;
        let mut inputs = Vec::new();
        let code = formula.bind(|name| {
            let Ok(index) = known.binary_search_by_key(&name.as_str(), |entry| entry.0) else {
                let hint = did_you_mean(nearest(name.as_str(), known.iter().map(|entry| entry.0)));
                return Err(name.error(format!("unknown name `{name}`{hint}")));
            };
            inputs.push(known[index].1);
            Ok(known[index].1)
        })?;
        Ok(Self(Arc::new(Compiled { formula, inputs, code })))
    }

    /// The formula.
    pub fn formula(&self) -> &Formula {
        &self.0.formula
    }

    /// The attributes that it reads, with their names.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, ModifierKey)> {
        self.formula().names().iter().zip(&self.0.inputs).filter_map(|(name, input)| match *input {
            Input::Attribute(key) => Some((name.as_str(), key)),
            Input::Level | Input::Time => None,
        })
    }

    /// The value in `context`.
    pub fn value_in(&self, context: &(impl ModifierContext + ?Sized)) -> f64 {
        self.0.code.evaluate(|input| input.read(context))
    }

    pub(crate) fn as_constant(&self) -> Option<f64> {
        self.0.code.as_constant()
    }

    /// Every number that it may read from `context`.
    pub(crate) fn inputs<C: ModifierContext + ?Sized>(
        &self,
        context: &C,
    ) -> impl Iterator<Item = f64> {
        self.0.inputs.iter().map(|input| input.read(context))
    }
}

impl Input {
    fn read(self, context: &(impl ModifierContext + ?Sized)) -> f64 {
        match self {
            Self::Level => context.level(),
            Self::Time => context.time(),
            Self::Attribute(key) => context.attribute(key),
        }
    }
}
