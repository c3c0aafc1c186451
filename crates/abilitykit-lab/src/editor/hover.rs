//! What the word at a place means.

use std::ops::Range;

use abilitykit::effects::editor::{Expected, Mention, PREFIXES, WORDS};
use abilitykit::stats::Stats;

use super::complete::is_letter;
use super::project::{Project, View};
use super::tokens::is_in_comment;

/// The most that is shown of a definition.
const LINES: usize = 20;
const COLUMNS: usize = 200;

/// The meaning of a word or a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    /// The bytes that it is about.
    pub range: Range<usize>,
    /// RON to show as it is: a name's definition and a stat's value, or an example. It may be empty.
    pub code: String,
    /// What it means, in Markdown. No text from the files is in it.
    pub doc: String,
}

impl Project {
    /// The meaning of the field, variant, function, prefix or name at a place.
    pub fn hover(&mut self, file: &str, offset: usize) -> Option<Hover> {
        let view = self.view(file)?;
        if let Some(mention) = view.analysis.mention_at(view.file, offset) {
            return Some(view.describe(mention));
        }
        let (before, after) = view.text.split_at_checked(offset)?;
        let (before, after) =
            (before.trim_end_matches(is_letter), after.trim_start_matches(is_letter));
        let range = before.len()..view.text.len() - after.len();
        if range.is_empty() || is_in_comment(view.text, offset) {
            return None;
        }
        let (word, cursor) = (&view.text[range.clone()], view.analysis.cursor(view.file, offset)?);
        let in_formula = match &cursor.expects {
            Expected::Formula { .. } if after.starts_with('.') => {
                PREFIXES.iter().find(|known| known.name == word).map(|known| ("", known.doc))
            }
            Expected::Formula { prefix, .. } => (WORDS.iter())
                .find(|known| known.name.strip_prefix(prefix) == Some(word))
                .map(|known| (known.example, known.doc)),
            _ => None,
        };
        let (code, doc) = in_formula
            .or(cursor.variant.map(|variant| (variant.example, variant.doc)))
            .or(cursor.field.map(|field| (field.name, field.doc)))?;
        Some(Hover { range, code: code.into(), doc: doc.into() })
    }
}

impl View<'_> {
    fn describe(&self, mention: &Mention) -> Hover {
        let kind = mention.kind;
        let article = if kind.starts_with(['a', 'e', 'i', 'o']) { "An" } else { "A" };
        let mut doc = format!("{article} {kind}.");
        let mut definitions = self.analysis.references(mention).filter(|found| found.is_definition);
        // Of a name that many places give, such as a caller value, no one place tells the truth.
        let definition = definitions.next().filter(|_| definitions.next().is_none());
        let source = definition.and_then(|definition| {
            let text = self.project.text(&self.analysis.files()[definition.file])?;
            excerpt(text, definition.extent.clone()?)
        });
        let mut lines = source.unwrap_or_else(|| vec![format!("\"{}\"", mention.name)]);
        if matches!(kind, "attribute" | "pool" | "flag" | "enum")
            && let Some(rules) = self.analysis.rules()
            && let Ok(breakdown) = Stats::new(rules.stats()).explain(mention.name.as_str())
        {
            lines.push(String::new());
            lines.extend(breakdown.to_string().lines().next().map(String::from));
            doc += " The value is a new actor's.";
        }
        Hover { range: mention.range.clone(), code: lines.join("\n"), doc }
    }
}

/// The lines of a definition, after those of the comment above it, without their shared indent.
fn excerpt(text: &str, extent: Range<usize>) -> Option<Vec<String>> {
    let before = text.get(..extent.start)?;
    let (above, start) = before.rsplit_once('\n').unwrap_or(("", before));
    let indent = &start[..start.len() - start.trim_start().len()];
    let starts_line = indent == start;
    let comment =
        above.lines().rev().take_while(|line| starts_line && line.trim().starts_with("//"));
    let mut lines: Vec<_> = comment.take(LINES).collect();
    lines.reverse();
    let mut own = text.get(extent)?.lines();
    lines.extend(own.by_ref().take(LINES));
    lines.extend(own.next().map(|_| "..."));
    let shown = lines.into_iter().map(|line| {
        let line = line.strip_prefix(indent).unwrap_or(line).trim_end();
        let cut = line.char_indices().nth(COLUMNS);
        cut.map_or_else(|| line.into(), |(cut, _)| format!("{}...", &line[..cut]))
    });
    Some(shown.collect())
}
