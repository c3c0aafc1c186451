//! The files of one load, and places in them.
//!
//! A file is kept as *clean* text: composed, with `\n` line ends and no byte-order mark. Spans count
//! bytes of that. An editor counts bytes of the text as it was written, and [`Sources`] converts.

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::iter::successors;
use core::ops::Range;

use crate::decode::composed;
use crate::escapes::unescape;

/// The bytes of the longest text within which places are told apart.
const LONG_TEXT: usize = 16 << 10;

/// A stretch of one file's clean text. The limit on file size keeps offsets within `u32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The number of the file in [`Sources`].
    pub file: u32,
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// These bytes of a file.
    pub fn new(file: u32, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// Its bytes.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    /// The opening bracket of a value that has one.
    pub fn first(self, sources: &Sources) -> Self {
        let length = sources.text(self).chars().next().map_or(0, char::len_utf8);
        Self { end: self.start + length as u32, ..self }
    }

    /// Whether all of `part` is within this span.
    pub fn contains(self, part: Self) -> bool {
        self.file == part.file && self.start <= part.start && part.end <= self.end
    }

    /// The empty span just after this one.
    pub fn after(self) -> Self {
        Self { start: self.end, ..self }
    }
}

/// Every file read so far, indexed by [`Span::file`].
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Source>);

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: Arc<str>,
    /// The `include` entry that brought this file in.
    pub(crate) included_at: Option<Span>,
    line_starts: Vec<u32>,
    /// Offsets in the clean and the written text, at each point where their difference changes.
    shifts: Vec<[u32; 2]>,
    /// If it is a table, each cell in order, with its column from 0 and its row from 1.
    cells: Arc<[(Span, u32, u32)]>,
}

/// The line on which a span starts.
pub(crate) struct Line<'a> {
    /// From 1.
    pub(crate) number: usize,
    /// The part of the line before the span.
    pub(crate) before: &'a str,
    /// The part of the span on this line.
    pub(crate) marked: &'a str,
    pub(crate) after: &'a str,
}

impl Sources {
    /// What messages call each file, in the order of their numbers.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|source| source.name.as_str())
    }

    /// What messages call a file.
    pub fn name(&self, file: u32) -> &str {
        &self.file(file).name
    }

    /// The bytes that `span` takes in the text as it was written.
    pub fn written(&self, span: Span) -> Range<usize> {
        let [start, end] = [span.start, span.end].map(|at| self.file(span.file).shift(at));
        start as usize..end as usize
    }

    /// The place of `part` of the value of the text at `span`, whose quotes and escapes are not in
    /// that value. It is all of `span` where that cannot be told.
    pub fn inside(&self, span: Span, part: Range<usize>) -> Span {
        let written = self.text(span);
        // This takes time in the length of the text, and is asked for each of its words.
        if written.len() > LONG_TEXT {
            return span;
        }
        let is_raw = written.starts_with("r#") || written.starts_with("r\"");
        let is_quoted = is_raw || written.starts_with('"');
        let mut at = if is_quoted { written.find('"').map_or(0, |quote| quote + 1) } else { 0 };
        let mut passed = 0;
        let mut seek = |offset: usize| {
            while passed < offset {
                let rest = &written[at..];
                let (value, length) = match rest.strip_prefix('\\').filter(|_| !is_raw) {
                    Some(escape) => unescape(escape).map(|(c, length)| (c, length + 1))?,
                    None => rest.chars().next().map(|c| (Some(c), c.len_utf8()))?,
                };
                (passed, at) = (passed + value.map_or(0, char::len_utf8), at + length);
            }
            // A word may start on the line after a backslash.
            if offset == part.start && !is_raw && written[at..].starts_with("\\\n") {
                at += 1 + unescape(&written[at + 1..])?.1;
            }
            Some(span.start + at as u32)
        };
        seek(part.start).zip(seek(part.end)).map_or(span, |(start, end)| Span {
            start,
            end,
            ..span
        })
    }

    pub(crate) fn add(&mut self, name: String, written: &str, included_at: Option<Span>) -> u32 {
        let (text, shifts) = clean(written);
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = [0].into_iter().chain(breaks).collect();
        self.0.push(Source { name, text, included_at, line_starts, shifts, cells: Arc::default() });
        self.0.len() as u32 - 1
    }

    #[cfg(feature = "csv")]
    pub(crate) fn set_cells(&mut self, file: u32, cells: impl Iterator<Item = (Span, u32, u32)>) {
        self.0[file as usize].cells = cells.collect();
    }

    /// What a spreadsheet calls the cell that holds `span`, such as `B3`, if a single one does.
    pub(crate) fn cell(&self, span: Span) -> Option<String> {
        let cells = &self.file(span.file).cells;
        let &(cell, column, row) =
            cells[..cells.partition_point(|own| own.0.start <= span.start)].last()?;
        // A cell that a short row lacks has the place just after the row's last.
        let is_inside = cell == span || cell.contains(span) && span.start < cell.end;
        let mut name = is_inside.then(|| row.to_string())?;
        for rest in successors(Some(column), |rest| (rest / 26).checked_sub(1)) {
            name.insert(0, char::from(b'A' + (rest % 26) as u8));
        }
        Some(name)
    }

    pub(crate) fn file(&self, file: u32) -> &Source {
        &self.0[file as usize]
    }

    /// The clean text at `span`.
    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.range()]
    }

    pub(crate) fn line(&self, span: Span) -> Line<'_> {
        let Source { text, line_starts, .. } = self.file(span.file);
        let number = line_starts.partition_point(|&start| start <= span.start);
        let start = line_starts[number - 1] as usize;
        let end = line_starts.get(number).map_or(text.len(), |&next| next as usize - 1);
        let marked = span.start as usize..end.min(span.end as usize);
        Line {
            number,
            before: &text[start..marked.start],
            after: &text[marked.end..end],
            marked: &text[marked],
        }
    }
}

impl Source {
    /// The written offset of a clean one.
    fn shift(&self, offset: u32) -> u32 {
        let next = self.shifts.partition_point(|&[clean, _]| clean <= offset);
        let [clean, written] = next.checked_sub(1).map_or([0, 0], |last| self.shifts[last]);
        let shifted = written + (offset - clean);
        self.shifts.get(next).map_or(shifted, |&[_, limit]| shifted.min(limit))
    }
}

/// The clean text, and its [`Source::shifts`].
fn clean(written: &str) -> (Arc<str>, Vec<[u32; 2]>) {
    let mut rest = written.trim_start_matches('\u{FEFF}');
    let mut shifts = Vec::from([[0, (written.len() - rest.len()) as u32]]);
    if !rest.contains('\r') && matches!(composed(rest), Cow::Borrowed(_)) {
        return (rest.into(), shifts);
    }
    let mut text = String::with_capacity(rest.len());
    while !rest.is_empty() {
        let (length, piece) = match rest.as_bytes() {
            [b'\r', b'\n', ..] => (2, "\n".into()),
            [b'\r', ..] => (1, "\n".into()),
            // Nothing composes with an ASCII character after it, so each piece composes alone.
            bytes => {
                let length = 1 + bytes[1..].iter().take_while(|byte| !byte.is_ascii()).count();
                (length, composed(&rest[..length]))
            }
        };
        text.push_str(&piece);
        rest = &rest[length..];
        if piece.len() != length {
            shifts.push([text.len() as u32, (written.len() - rest.len()) as u32]);
        }
    }
    (text.into(), shifts)
}
