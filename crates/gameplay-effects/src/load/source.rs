//! The files of one load, and places in them.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

/// A stretch of one file's clean text. The limit on file size keeps offsets within `u32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(crate) file: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(crate) fn new(file: u32, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    /// The opening bracket of a value that has one.
    pub(crate) fn first(self, sources: &Sources) -> Self {
        let length = sources.text(self).chars().next().map_or(0, char::len_utf8);
        Self { end: self.start + length as u32, ..self }
    }

    /// The empty span just after this one.
    pub(crate) fn after(self) -> Self {
        Self { start: self.end, ..self }
    }
}

/// Every file read so far, indexed by [`Span::file`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Source>);

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: Arc<str>,
    /// The `include` entry that brought this file in.
    pub(crate) included_at: Option<Span>,
    line_starts: Vec<u32>,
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
    pub(crate) fn add(&mut self, name: String, text: &str, included_at: Option<Span>) -> u32 {
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = [0].into_iter().chain(breaks).collect();
        self.0.push(Source { name, text: text.into(), included_at, line_starts });
        self.0.len() as u32 - 1
    }

    pub(crate) fn file(&self, file: u32) -> &Source {
        &self.0[file as usize]
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Source> {
        self.0.iter()
    }

    pub(crate) fn text(&self, span: Span) -> &str {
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
