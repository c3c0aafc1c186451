//! The protocol's ways to name a file and a place in it.

use std::ops::Range;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use line_index::{LineIndex, TextSize, WideEncoding};
use lsp_types::{Position, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

pub(super) fn path_of_uri(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.as_str().strip_prefix("file://")?).decode_utf8().ok()?;
    Some(match path.as_bytes() {
        // Editors do not agree on the case of a drive's letter.
        [b'/', drive, b':', ..] if cfg!(windows) => {
            format!("{}{}", char::from(drive.to_ascii_uppercase()), &path[2..]).into()
        }
        [b'/', ..] => path.into_owned().into(),
        _ => format!("//{path}").into(),
    })
}

pub(super) fn uri_of_path(path: &Path) -> Option<Uri> {
    let path = path.to_str().filter(|_| path.is_absolute())?.replace(MAIN_SEPARATOR, "/");
    let start = if path.starts_with('/') { "file://" } else { "file:///" };
    let path = path.strip_prefix("//").unwrap_or(&path);
    format!("{start}{}", utf8_percent_encode(path, ESCAPED)).parse().ok()
}

/// Converts between byte offsets and the protocol's lines and UTF-16 columns.
pub(super) struct Lines<'a> {
    text: &'a str,
    index: LineIndex,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        // A lone CR ends a line too. This changes no offset.
        let plain: Vec<_> = text.split("\r\n").map(|part| part.replace('\r', "\n")).collect();
        Self { text, index: LineIndex::new(&plain.join("\r\n")) }
    }

    /// A position past the end of its line or of the text counts as that end.
    pub(super) fn offset(&self, position: Position) -> usize {
        let Some(line) = self.index.line(position.line) else { return self.text.len() };
        let (start, text) =
            (usize::from(line.start()), self.text[line].trim_end_matches(['\r', '\n']));
        let mut column = 0;
        let found = text.char_indices().find(|(_, c)| {
            column += c.len_utf16();
            column > position.character as usize
        });
        start + found.map_or(text.len(), |(at, _)| at)
    }

    pub(super) fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    fn position(&self, offset: usize) -> Position {
        let offset = TextSize::new(self.text.floor_char_boundary(offset) as u32);
        let wide = self.index.to_wide(WideEncoding::Utf16, self.index.line_col(offset));
        wide.map(|at| Position::new(at.line, at.col)).unwrap_or_default()
    }
}
