//! What is wrong with a formula, and where.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;
use core::ops::Range;

/// What is wrong with a formula, and where in its text.
///
/// ```
/// let error = modifiers_magnitude::Formula::parse("2 * sqr(level)").unwrap_err();
/// assert_eq!((error.span(), error.column()), (4..7, 5));
/// assert_eq!(error.message(), "unknown function `sqr`; did you mean `sqrt`?");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormulaError {
    message: Box<str>,
    place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) span: Range<usize>,
    line: usize,
    column: usize,
}

impl FormulaError {
    pub(super) fn new(text: &str, span: Range<usize>, message: impl Into<String>) -> Self {
        Self::at(Place::new(text, span), message.into())
    }

    pub(super) fn at(place: Place, message: String) -> Self {
        Self { message: message.into(), place }
    }

    /// The cause, without the position.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The bytes of the formula's text that are at fault. Empty where the text ends too soon.
    pub fn span(&self) -> Range<usize> {
        self.place.span.clone()
    }

    /// The line of the formula on which the span starts, from 1.
    pub fn line(&self) -> usize {
        self.place.line
    }

    /// Where in that line the span starts, in characters from 1.
    pub fn column(&self) -> usize {
        self.place.column
    }
}

impl Place {
    pub(super) fn new(text: &str, span: Range<usize>) -> Self {
        let before = text[..span.start].trim_start_matches('\u{feff}');
        let line = 1 + before.matches('\n').count();
        let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
        Self { span, line, column }
    }
}

impl fmt::Display for FormulaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line() > 1 {
            write!(f, "line {}, ", self.line())?;
        }
        write!(f, "column {} of the formula: {}", self.column(), self.message)
    }
}

impl core::error::Error for FormulaError {}
