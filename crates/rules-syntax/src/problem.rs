//! Problems as they are found: spans, which become reports once every file is read.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::limits;
use crate::source::Span;

/// One thing wrong with a file.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) is_warning: bool,
    pub(crate) message: String,
    pub(crate) place: Place,
    /// What to print beside the caret.
    pub(crate) label: String,
    pub(crate) related: Vec<(Span, String)>,
    pub(crate) notes: Vec<String>,
    pub(crate) help: Option<String>,
    /// What was probably meant in place of the text at fault.
    pub(crate) suggestion: Option<String>,
}

/// Where a problem is.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// A stretch of text.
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
    pub(crate) fn span(self) -> Span {
        match self {
            Self::At(span) => span,
            Self::File(file) => Span::new(file, 0..0),
        }
    }
}

impl Problem {
    /// An error with this cause.
    pub fn error(place: impl Into<Place>, message: impl Into<String>) -> Self {
        Self {
            is_warning: false,
            message: message.into(),
            place: place.into(),
            label: String::new(),
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            suggestion: None,
        }
    }

    /// Where it is.
    pub fn span(&self) -> Span {
        self.place.span()
    }

    /// Makes it a warning.
    pub fn into_warning(self) -> Self {
        Self { is_warning: true, ..self }
    }

    /// Sets the text beside the caret.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// Says how to mend it.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Offers `nearest` in place of a name that is not known.
    pub fn suggest(self, nearest: Option<&str>) -> Self {
        match nearest {
            Some(name) => Self { suggestion: Some(name.into()), ..self }
                .help(format!("did you mean {}?", Quoted(name))),
            None => self,
        }
    }

    /// Makes its suggestion stand for the whole place at fault, of which `written` is the last part,
    /// by keeping what comes before that. If `place` does not end so, only the help is left.
    pub fn keep_prefix(self, place: &str, written: &str) -> Self {
        let parts = place.strip_suffix(written).zip(self.suggestion.as_ref());
        Self { suggestion: parts.map(|(prefix, name)| format!("{prefix}{name}")), ..self }
    }

    /// Adds a note.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds another place that it involves.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }
}

/// The problems of one load, up to the limit.
#[derive(Debug, Default)]
pub struct Problems {
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
}

impl Problems {
    /// Adds a problem, unless there are too many already, or it is known.
    pub fn push(&mut self, problem: Problem) {
        let list = if problem.is_warning { &mut self.warnings } else { &mut self.errors };
        // Each use of a template or a named formula meets the same fault in it.
        let is_same =
            |known: &Problem| known.span() == problem.span() && known.message == problem.message;
        if list.len() < limits::DIAGNOSTICS && !list.iter().any(is_same) {
            list.push(problem);
        }
    }

    /// Rewrites the errors after the first `earlier`.
    pub fn amend_errors(&mut self, earlier: usize, amend: impl FnMut(Problem) -> Problem) {
        let later = self.errors.split_off(earlier);
        self.errors.extend(later.into_iter().map(amend));
    }

    /// The errors so far.
    pub fn errors(&self) -> &[Problem] {
        &self.errors
    }

    /// Whether further errors would be dropped, so that the search for them can stop.
    pub fn is_full(&self) -> bool {
        self.errors.len() == limits::DIAGNOSTICS
    }

    /// Errors, then warnings, each in the order of the text.
    pub fn into_sorted(mut self) -> impl Iterator<Item = Problem> {
        let full = self.is_full();
        self.errors.sort_by_key(Problem::span);
        self.warnings.sort_by_key(Problem::span);
        if full && let Some(last) = self.errors.last_mut() {
            let most = limits::DIAGNOSTICS;
            last.notes.push(format!("checking stops after {most} errors; there may be more"));
        }
        self.errors.into_iter().chain(self.warnings)
    }
}

/// A user's text inside a message: in backquotes, and cut short if it is absurdly long.
#[derive(Debug)]
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(120) {
            Some((cut, _)) => write!(f, "`{}...`", &self.0[..cut]),
            None => write!(f, "`{}`", self.0),
        }
    }
}
