//! Errors and warnings as people read them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;

use unicode_width::UnicodeWidthStr;

use super::problem::{Place, Problem};
use super::source::{Sources, Span};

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
    severity: Severity,
    message: String,
    file: String,
    /// The place itself, then any related ones. Empty when the whole file is at fault.
    excerpts: Vec<Excerpt>,
    notes: Vec<String>,
    help: Option<String>,
}

impl Diagnostic {
    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The cause, on one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1, unless the file could not be read as text at all.
    pub fn line(&self) -> Option<usize> {
        self.excerpts.first().map(|excerpt| excerpt.line)
    }

    /// The column in characters, from 1, wherever there is a [`line`](Self::line).
    pub fn column(&self) -> Option<usize> {
        self.excerpts.first().map(|excerpt| excerpt.column)
    }

    /// How to mend it, where that is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    pub(crate) fn new(problem: Problem, sources: &Sources) -> Self {
        let mut excerpts = Vec::new();
        if let Place::At(span) = problem.place {
            excerpts.push(Excerpt::new(sources, span, &problem.label));
            let related = problem.related.iter();
            excerpts.extend(related.map(|(span, label)| Excerpt::new(sources, *span, label)));
        }
        let lines = |note: &String| note.split('\n').map(visible).collect::<Vec<_>>().join("\n");
        let mut notes: Vec<_> = problem.notes.iter().map(lines).collect();
        let source = sources.file(problem.place.span().file);
        let mut included_at = source.included_at;
        while let Some(span) = included_at {
            let parent = sources.file(span.file);
            let line = sources.line(span).number;
            notes.push(format!("included from {}:{line}", visible(&parent.name)));
            included_at = parent.included_at;
        }
        Self {
            severity: problem.severity,
            message: visible(&problem.message),
            file: source.name.clone(),
            excerpts,
            notes,
            help: problem.help.as_deref().map(visible),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (severity, colour) = match self.severity {
            Severity::Error => ("error", "\x1b[1;31m"),
            Severity::Warning => ("warning", "\x1b[1;33m"),
        };
        let codes = [colour, "\x1b[1;34m", "\x1b[1m", "\x1b[0m"];
        let [colour, blue, bold, plain] = if f.alternate() { codes } else { [""; 4] };
        let last_line = self.excerpts.iter().map(|excerpt| excerpt.line).max().unwrap_or(1);
        let digits = last_line.ilog10() as usize + 1;
        let margin = format!("\n{:digits$}{blue}", "");

        write!(f, "{colour}{severity}{plain}{bold}: {}{plain}", self.message)?;
        if self.excerpts.is_empty() {
            write!(f, "{margin}-->{plain} {}", visible(&self.file))?;
        }
        for (index, excerpt) in self.excerpts.iter().enumerate() {
            let Excerpt { file, line, column, text, indent, width, label } = excerpt;
            if index == 0 {
                write!(f, "{margin}-->{plain} {file}:{line}:{column}")?;
            } else if *file != self.excerpts[index - 1].file {
                write!(f, "{margin} |{plain}{margin}:::{plain} {file}:{line}:{column}")?;
            }
            let (caret, colour) = if index == 0 { ("^", colour) } else { ("-", blue) };
            let mark = format!("{:indent$}{} {label}", "", caret.repeat(*width));
            write!(f, "{margin} |{plain}\n{blue}{line:digits$} |{plain} {text}")?;
            write!(f, "{margin} |{plain} {colour}{}{plain}", mark.trim_end())?;
        }
        let notes = self.notes.iter().map(|note| ("note", note));
        for (kind, text) in notes.chain(self.help.iter().map(|help| ("help", help))) {
            let text = text.replace('\n', &format!("\n{:digits$}{:9}", "", ""));
            write!(f, "{margin} ={plain} {bold}{kind}{plain}: {text}")?;
        }
        Ok(())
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

/// The part of one source line around a span.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    file: String,
    line: usize,
    column: usize,
    text: String,
    /// Where the caret starts under `text`, and its length, in terminal cells.
    indent: usize,
    width: usize,
    label: String,
}

impl Excerpt {
    /// Characters kept of each of the span and the text on either side of it.
    const WIDTH: usize = 100;

    fn new(sources: &Sources, span: Span, label: &str) -> Self {
        let line = sources.line(span);
        let shown = |part: &str| part.split('\t').map(visible).collect::<Vec<_>>().join("    ");
        let head = |part: &str| match part.char_indices().nth(Self::WIDTH) {
            Some((cut, _)) => shown(&part[..cut]) + "...",
            None => shown(part),
        };
        let before = match line.before.char_indices().nth_back(Self::WIDTH) {
            Some((cut, _)) => format!("...{}", shown(&line.before[cut..])),
            None => shown(line.before),
        };
        let marked = head(line.marked);
        Self {
            file: visible(&sources.file(span.file).name),
            line: line.number,
            column: line.before.chars().count() + 1,
            text: format!("{before}{marked}{}", head(line.after)),
            indent: before.width(),
            width: marked.width().max(1),
            label: visible(label),
        }
    }
}

/// Escapes what would drive a terminal, reorder the line, or make two names look alike.
pub(crate) fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let hidden = matches!(c, '\u{A0}' | '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}')
            || matches!(c, '\u{2028}'..='\u{202F}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}');
        if hidden || c.is_control() {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}
