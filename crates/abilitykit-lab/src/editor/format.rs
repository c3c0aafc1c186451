//! Formats a file, and proves with the loader that it still means the same.

use abilitykit::effects::editor::{Analysis, Part};
use abilitykit::effects::{Diagnostic, RonFile};

use super::layout::lay_out;
use super::tokens::is_blank;

/// Why a file was not formatted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The file is not well-formed RON, or formatting would hide a slip such as a decimal comma.
    /// This is what the loader says of it.
    #[error("{}", .0.message())]
    Malformed(Box<Diagnostic>),
    /// The formatted text would not read the same.
    #[error("the file would not read the same if it were formatted")]
    Unfaithful,
}

/// Lays out a rules or scenario file in the standard way. Messages call it `name`.
///
/// Only blanks and commas change. Comments, single blank lines, the spelling of each value, a
/// byte-order mark and the kind of line end stay. Brackets hold one entry to a line if a line break
/// follows the opening one, or if they would pass column 120.
///
/// ```
/// let text = "(attributes:{\"wit\":( base:1 )}) // tidy";
/// let tidy = "(\n    attributes: { \"wit\": (base: 1) },\n) // tidy\n";
/// assert_eq!(abilitykit_lab::editor::format("rules.ron", text).unwrap(), tidy);
/// ```
///
/// # Errors
/// If the loader would not find the same values, errors and warnings afterwards. A file that only has
/// unknown names, as an included one may, is formatted.
pub fn format(name: &str, text: &str) -> Result<String, FormatError> {
    let before = analyze(name, text);
    let malformed = |cause: &Diagnostic| FormatError::Malformed(Box::new(cause.clone()));
    let body = text.trim_start_matches('\u{FEFF}');
    let laid_out = lay_out(&body.replace("\r\n", "\n").replace('\r', "\n"));
    let (Some(old_tree), Ok(laid_out)) = (before.tree(0), &laid_out) else {
        // The diagnostic nearest to where the layout stopped is the one about the syntax.
        let (line, column) = laid_out.err().unwrap_or_default();
        let distance = |found: &&Diagnostic| {
            Some((found.line()?.abs_diff(line), found.column()?.abs_diff(column)))
        };
        let cause = before.diagnostics().iter().min_by_key(distance);
        return Err(cause.map_or(FormatError::Unfaithful, malformed));
    };
    let line_end = match body.find(['\r', '\n']).map(|at| &body.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        _ => "\n",
    };
    let mark = if body.len() < text.len() { "\u{FEFF}" } else { "" };
    let new = [mark, &laid_out.replace('\n', line_end)].concat();

    let after = analyze(name, &new);
    let mut left: Vec<_> = after.diagnostics().iter().map(Diagnostic::message).collect();
    for old in before.diagnostics() {
        let kept = left.iter().position(|&message| message == old.message());
        left.remove(kept.ok_or_else(|| malformed(old))?);
    }
    let is_faithful = left.is_empty()
        && substance(text).eq(substance(&new))
        && after.tree(0).is_some_and(|new_tree| is_same((text, old_tree), (&new, new_tree)));
    if is_faithful { Ok(new) } else { Err(FormatError::Unfaithful) }
}

/// Loads the file alone: what it includes has no bearing on its layout.
fn analyze(name: &str, text: &str) -> Analysis {
    RonFile::new(name, text).with_includes(|_| Err::<Vec<u8>, _>("it is not read")).analyze()
}

/// All that is not layout, comments included.
fn substance(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| !is_blank(c) && c != ',')
}

/// Whether two values, each with its file's text, have the same structure, words and texts. Numbers
/// need only start alike, since their digits are a part of [`substance`].
fn is_same((old_text, old): (&str, &Part), (new_text, new): (&str, &Part)) -> bool {
    let first = |text: &str, part: &Part| text.get(part.range.start..)?.chars().next();
    let mut inner = old.key.as_deref().into_iter().chain(&old.parts);
    let mut others = new.key.as_deref().into_iter().chain(&new.parts);
    (&old.text, old.parts.len(), old.key.is_some(), first(old_text, old))
        == (&new.text, new.parts.len(), new.key.is_some(), first(new_text, new))
        && inner
            .all(|old| others.next().is_some_and(|new| is_same((old_text, old), (new_text, new))))
}
