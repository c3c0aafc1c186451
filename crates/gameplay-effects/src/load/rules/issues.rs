//! Puts what the rules' builder found wrong at its place in the files.

use alloc::format;
use alloc::string::ToString;
use core::ops::Range;

use gameplay_stats::internals::nearest;
use gameplay_stats::{NameKind, RuleIssue, RuleIssueKind, RuleLocation, RuleStep, UnknownName};

use super::Definitions;
use crate::Rules;
use crate::load::problem::{Problem, Quoted};
use crate::load::reader::Reader;
use crate::load::source::Span;

pub(super) fn problem(issue: &RuleIssue, defined: &Definitions, reader: &mut Reader) -> Problem {
    let at = &issue.location;
    let (name, body) = defined.find(at.kind, &at.name);
    let mut span = match (&at.path[..], &issue.kind) {
        ([], RuleIssueKind::Invalid(_)) if at.kind == NameKind::Group => body,
        ([], _) => name,
        (path, _) => reader.outline.follow(body, path),
    };
    if let Some(part) = &at.span {
        span = within_quotes(reader.sources.text(span), span, part).unwrap_or(span);
    }
    match &issue.kind {
        RuleIssueKind::Unknown(unknown) => Problem::unknown(span, unknown),
        RuleIssueKind::UnusedGroup => {
            Problem::error(span, format!("no effect uses the group {}", Quoted(&at.name)))
        }
        kind @ RuleIssueKind::TagNeverGranted(_) => Problem::error(span, kind.to_string())
            .help("if the game's code gives it to actors, list it in the file's `tags`"),
        kind @ RuleIssueKind::LargeShare(share) => Problem::error(span, kind.to_string())
            .help(format!("if that much is meant, write it as a formula: `\"{share}\"`")),
        kind @ RuleIssueKind::Cycle(path) if path.len() == 2 && is_modifier(at) => {
            let help = "a modifier can read its own attribute only before modifiers, with `base.`";
            Problem::error(span, kind.to_string()).help(help)
        }
        kind => Problem::error(span, kind.to_string()),
    }
}

fn is_modifier(at: &RuleLocation) -> bool {
    at.path.first() == Some(&RuleStep::Field("modifiers"))
}

/// The tag that was probably meant, where `warning` is of one that leads nowhere.
pub(super) fn nearest_tag<'r>(warning: &RuleIssue, rules: &'r Rules) -> Option<&'r str> {
    let (RuleIssueKind::TagNeverGranted(tag) | RuleIssueKind::TagNeverUsed(tag)) = &warning.kind
    else {
        return None;
    };
    let names = rules.stats().tag_names();
    let is_unrelated = |name: &&str| {
        name != tag && !tag.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'))
    };
    nearest(tag, (0..names.count()).map(|index| names.name(index)).filter(is_unrelated))
}

impl Problem {
    pub(crate) fn unknown(span: Span, unknown: &UnknownName) -> Self {
        let name = Quoted(unknown.name().unwrap_or_default());
        Self::error(span, format!("unknown {} {name}", unknown.kind())).suggest(unknown.nearest())
    }
}

/// The place of `part` of the one quoted text in what is `written` at `span`, unless escapes have moved it.
fn within_quotes(written: &str, span: Span, part: &Range<usize>) -> Option<Span> {
    let opening = written.find('"').filter(|_| written.matches('"').count() == 2)? + 1;
    let inside = opening + part.start..opening + part.end;
    written.get(inside.clone()).filter(|_| !written.contains('\\'))?;
    let start = span.start as usize;
    Some(Span::new(span.file, start + inside.start..start + inside.end))
}
