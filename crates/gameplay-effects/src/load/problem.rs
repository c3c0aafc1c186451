//! Problems as they are found: spans, which become diagnostics once every file is read.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::diagnostic::{Diagnostic, Severity};
use super::limits;
use super::source::{Sources, Span};

/// One thing wrong with a file.
#[derive(Debug)]
pub(crate) struct Problem {
    pub(super) severity: Severity,
    pub(super) message: String,
    pub(super) place: Place,
    /// What to print beside the caret.
    pub(super) label: String,
    pub(super) related: Vec<(Span, String)>,
    pub(super) notes: Vec<String>,
    pub(super) help: Option<String>,
}

/// Where a problem is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    At(Span),
    /// A whole file, which has no line to show.
    File(u32),
}

impl From<Span> for Place {
    fn from(span: Span) -> Self {
        Self::At(span)
    }
}

impl Place {
    pub(super) fn span(self) -> Span {
        match self {
            Self::At(span) => span,
            Self::File(file) => Span::new(file, 0..0),
        }
    }
}

impl Problem {
    pub(crate) fn error(place: impl Into<Place>, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            place: place.into(),
            label: String::new(),
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
        }
    }

    pub(crate) fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub(crate) fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Offers `nearest` in place of a name that is not known.
    pub(crate) fn suggest(self, nearest: Option<&str>) -> Self {
        match nearest {
            Some(name) => self.help(format!("did you mean {}?", Quoted(name))),
            None => self,
        }
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(crate) fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }
}

/// The problems of one load, up to the limit.
#[derive(Debug, Default)]
pub(crate) struct Problems {
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
}

impl Problems {
    pub(crate) fn push(&mut self, problem: Problem) {
        let list = match problem.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        if list.len() < limits::DIAGNOSTICS {
            list.push(problem);
        }
    }

    pub(crate) fn error_count(&self) -> usize {
        self.errors.len()
    }

    pub(crate) fn error_spans(&self) -> Vec<Span> {
        self.errors.iter().map(|problem| problem.place.span()).collect()
    }

    /// Whether further errors would be dropped, so that the search for them can stop.
    pub(crate) fn is_full(&self) -> bool {
        self.errors.len() == limits::DIAGNOSTICS
    }

    /// Errors, then warnings, each in the order of the text.
    pub(crate) fn into_diagnostics(mut self, sources: &Sources) -> Vec<Diagnostic> {
        let full = self.is_full();
        self.errors.sort_by_key(|problem| problem.place.span());
        self.warnings.sort_by_key(|problem| problem.place.span());
        if full && let Some(last) = self.errors.last_mut() {
            let most = limits::DIAGNOSTICS;
            last.notes.push(format!("checking stops after {most} errors; there may be more"));
        }
        let all = self.errors.into_iter().chain(self.warnings);
        all.map(|problem| Diagnostic::new(problem, sources)).collect()
    }
}

/// A user's text inside a message: in backquotes, and cut short if it is absurdly long.
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(120) {
            Some((cut, _)) => write!(f, "`{}...`", &self.0[..cut]),
            None => write!(f, "`{}`", self.0),
        }
    }
}
