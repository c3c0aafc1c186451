//! Arithmetic written as text: parsed once, bound to the caller's slots, then run.

mod code;
mod error;
mod fragment;
mod lexer;
mod math;
mod parser;
mod stray;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use core::str::FromStr;

pub use code::BoundFormula;
pub use error::FormulaError;
use error::Place;

/// A compiled formula such as `100 + 20 * strength`, whose names are not yet bound.
///
/// It has `+ - * /`, the comparisons `< <= > >= == !=`, `and`, `or`, parentheses, the functions
/// `min max clamp abs floor ceil round sqrt pow exp ln if not pick curve`, and names in any script. A formula
/// gives no name a meaning: [`bind`](Self::bind) asks the caller for each.
///
/// ```
/// use modifiers_magnitude::Formula;
///
/// let formula = Formula::parse("max(0, source.power - 2 * armor)")?;
/// let damage = formula.bind(|name| match (name.prefix(), name.name()) {
///     (Some("source"), "power") => Ok(0),
///     (None, "armor") => Ok(1),
///     _ => Err(name.error(format!("unknown name `{name}`"))),
/// })?;
///
/// let values = [50.0, 10.0];
/// assert_eq!(damage.evaluate(|slot: usize| values[slot]), 30.0);
/// # Ok::<(), modifiers_magnitude::FormulaError>(())
/// ```
#[derive(Clone)]
pub struct Formula {
    text: Box<str>,
    names: Box<[FormulaName]>,
    /// Its slots are indices into `names`.
    code: BoundFormula<usize>,
}

/// A name that a [`Formula`] reads, and where it first stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormulaName {
    text: Box<str>,
    place: Place,
}

impl Formula {
    /// The longest formula, in bytes.
    pub const MAX_LEN: usize = 8192;

    /// How deep parentheses and function calls may nest.
    pub const MAX_DEPTH: usize = 64;

    /// Compiles `text`.
    ///
    /// # Errors
    /// If it is not a formula, or is over [`MAX_LEN`](Self::MAX_LEN) or
    /// [`MAX_DEPTH`](Self::MAX_DEPTH). The error points at the cause.
    pub fn parse(text: &str) -> Result<Self, FormulaError> {
        Self::parse_with_calls(text, &[])
    }

    /// Compiles `text`, in which each of `calls` is a function without arguments whose value the
    /// binder gives, and which may give another value each time.
    ///
    /// A call is among [`names`](Self::names) with its parentheses, so `random()` is not the name
    /// `random`. Calls are evaluated from left to right, and none is merged with another.
    ///
    /// ```
    /// use modifiers_magnitude::Formula;
    ///
    /// let formula = Formula::parse_with_calls("random() - random()", &["random"])?;
    /// assert_eq!(formula.names()[0].as_str(), "random()");
    ///
    /// let mut rolls = [0.75, 0.25].into_iter();
    /// let spread = formula.bind(|_| Ok(()))?.evaluate(|()| rolls.next().unwrap());
    /// assert_eq!(spread, 0.5);
    /// # Ok::<(), modifiers_magnitude::FormulaError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`parse`](Self::parse).
    pub fn parse_with_calls(text: &str, calls: &[&str]) -> Result<Self, FormulaError> {
        let (fragment, names) = parser::parse(text, calls)?;
        Ok(Self { text: text.into(), names: names.into(), code: BoundFormula::new(fragment.ops()) })
    }

    /// The bytes of each name and function in `text`, which need not be a whole formula yet.
    ///
    /// ```
    /// let text = "max(1e3, source.pow + source.";
    /// let words: Vec<_> = modifiers_magnitude::Formula::words(text).map(|at| &text[at]).collect();
    /// assert_eq!(words, ["max", "source.pow", "source."]);
    /// ```
    pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
        lexer::words(text)
    }

    /// The text as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Each distinct name in order of first use, including those in a branch that is never taken.
    pub fn names(&self) -> &[FormulaName] {
        &self.names
    }

    /// Turns each name into a slot of the caller's choosing, such as an index or a small enum.
    ///
    /// `slot_of` is called once for each of [`names`](Self::names), in that order.
    ///
    /// # Errors
    /// The first error of `slot_of`.
    pub fn bind<S: Copy, E>(
        &self,
        slot_of: impl FnMut(&FormulaName) -> Result<S, E>,
    ) -> Result<BoundFormula<S>, E> {
        let slots = self.names.iter().map(slot_of).collect::<Result<Vec<S>, E>>()?;
        Ok(self.code.map(|index| slots[index]))
    }
}

impl FormulaName {
    /// The whole name: `source.strength`.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it is one of the calls of [`Formula::parse_with_calls`], such as `random()`.
    pub fn is_call(&self) -> bool {
        self.text.ends_with(')')
    }

    /// What stands before the first dot, if there is one: `source` in `source.strength`.
    pub fn prefix(&self) -> Option<&str> {
        self.text.split_once('.').map(|(prefix, _)| prefix)
    }

    /// The name without its prefix: `strength` in `source.strength`. Further dots stay in it.
    pub fn name(&self) -> &str {
        self.text.split_once('.').map_or(&self.text, |(_, name)| name)
    }

    /// The bytes of the formula's text where the whole name first stands.
    pub fn span(&self) -> Range<usize> {
        self.place.span.clone()
    }

    /// An error that points at this name, for a caller that cannot bind it.
    pub fn error(&self, message: impl Into<String>) -> FormulaError {
        FormulaError::at(self.place.clone(), message.into())
    }
}

impl fmt::Display for FormulaName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Formula").field(&self.text).finish()
    }
}

/// Formulas are equal when their texts are.
impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Formula {}

impl FromStr for Formula {
    type Err = FormulaError;

    fn from_str(text: &str) -> Result<Self, FormulaError> {
        Self::parse(text)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Formula {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Formula {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
