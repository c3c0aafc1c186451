//! Errors and warnings as people read them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::problem::{Place, Problem};
use crate::source::{Sources, Span};

/// A [`Problem`] with the lines that it is about, ready to print as rustc would. The alternate form,
/// `{:#}`, adds ANSI colours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// Whether the file works all the same.
    pub is_warning: bool,
    /// The cause, on one line.
    pub message: String,
    /// The name of the file.
    pub file: String,
    /// The place itself, then any related ones. Empty when the whole file is at fault.
    pub excerpts: Vec<Excerpt>,
    /// Further facts.
    pub notes: Vec<String>,
    /// How to mend it.
    pub help: Option<String>,
    /// What was probably meant in place of the text at fault.
    pub suggestion: Option<String>,
}

impl Report {
    /// Looks up the lines of `problem`.
    pub fn new(problem: Problem, sources: &Sources) -> Self {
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
            is_warning: problem.is_warning,
            message: visible(&problem.message),
            file: source.name.clone(),
            excerpts,
            notes,
            help: problem.help.as_deref().map(visible),
            suggestion: problem.suggestion,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (severity, colour) =
            if self.is_warning { ("warning", "\x1b[1;33m") } else { ("error", "\x1b[1;31m") };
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
            let Excerpt { line, column, text, indent, width, label, .. } = excerpt;
            let file = visible(&excerpt.file);
            if index == 0 {
                write!(f, "{margin}-->{plain} {file}:{line}:{column}")?;
            } else if excerpt.file != self.excerpts[index - 1].file {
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

/// The part of one source line around a span.
#[derive(Clone, Debug, Eq)]
pub struct Excerpt {
    /// The name of the file.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The span's bytes in the text as it was written.
    pub range: Range<usize>,
    text: String,
    /// Where the caret starts under `text`, and its length, in terminal cells.
    indent: usize,
    width: usize,
    /// The text beside the caret.
    pub label: String,
}

/// Leaves `range` out, so that a fault is the same however its file was saved.
impl PartialEq for Excerpt {
    fn eq(&self, other: &Self) -> bool {
        let Self { file, line, column, range: _, text, indent, width, label } = self;
        (file, line, column, text) == (&other.file, &other.line, &other.column, &other.text)
            && (indent, width, label) == (&other.indent, &other.width, &other.label)
    }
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
            file: sources.name(span.file).into(),
            range: sources.written(span),
            line: line.number,
            column: line.before.chars().count() + 1,
            text: format!("{before}{marked}{}", head(line.after)),
            indent: before.width(),
            width: marked.width().max(1),
            label: match sources.cell(span) {
                Some(cell) if label.is_empty() => format!("in cell {cell}"),
                Some(cell) => format!("{}, in cell {cell}", visible(label)),
                None => visible(label),
            },
        }
    }
}

/// Escapes what would drive a terminal, reorder the line, or make two names look alike.
fn visible(text: &str) -> String {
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
