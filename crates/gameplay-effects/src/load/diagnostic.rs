//! Errors and warnings as people read them.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, Range};

use rules_syntax::internals::{Problem, Report, Sources};

/// Whether a [`Diagnostic`] stops a file from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The file is wrong.
    Error,
    /// The file works, but probably not as its author meant.
    Warning,
}

/// One error or warning about a rules or scenario file.
///
/// `Display` prints it as rustc would: the cause, the file, line and column, and the source line
/// with a caret. The alternate form, `{:#}`, adds ANSI colours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    report: Report,
}

impl Diagnostic {
    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        if self.report.is_warning { Severity::Warning } else { Severity::Error }
    }

    /// The cause, on one line.
    pub fn message(&self) -> &str {
        &self.report.message
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        &self.report.file
    }

    /// The line, from 1, unless the file could not be read as text at all.
    pub fn line(&self) -> Option<usize> {
        self.report.excerpts.first().map(|excerpt| excerpt.line)
    }

    /// The column in characters, from 1, wherever there is a [`line`](Self::line).
    pub fn column(&self) -> Option<usize> {
        self.report.excerpts.first().map(|excerpt| excerpt.column)
    }

    /// How to mend it, where that is known.
    pub fn help(&self) -> Option<&str> {
        self.report.help.as_deref()
    }

    /// Further facts, such as the chain of includes.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.report.notes.iter().map(|note| note.as_str())
    }

    /// The bytes at fault in the text as it was given, wherever there is a [`line`](Self::line).
    pub fn range(&self) -> Option<Range<usize>> {
        self.report.excerpts.first().map(|excerpt| excerpt.range.clone())
    }

    /// The other places that it involves, each as a file's name, its bytes and a label.
    pub fn related(&self) -> impl Iterator<Item = (&str, Range<usize>, &str)> {
        let others = self.report.excerpts.iter().skip(1);
        others.map(|excerpt| (&*excerpt.file, excerpt.range.clone(), &*excerpt.label))
    }

    /// The name or word that was probably meant in place of the one in [`range`](Self::range),
    /// without any quotes that the range has.
    pub fn suggestion(&self) -> Option<&str> {
        self.report.suggestion.as_deref()
    }

    pub(crate) fn new(problem: Problem, sources: &Sources) -> Self {
        Self { report: Report::new(problem, sources) }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report.fmt(f)
    }
}

impl core::error::Error for Diagnostic {}

/// Why a file did not load, or a scenario did not pass: a slice of at least one error.
///
/// `Display` prints them all, as `abilitykit check` does, and `{:#}` adds colours. `Debug` prints
/// the same text, so that `unwrap` and `?` in `main` show something a designer can act on.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostics(pub(crate) Vec<Diagnostic>);

impl Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.0.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n\n" })?;
            diagnostic.fmt(f)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl core::error::Error for Diagnostics {}
