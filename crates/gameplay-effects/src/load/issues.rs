//! Puts what the rules' builder found wrong at its place in the files.

use alloc::format;
use alloc::string::ToString;

use gameplay_stats::internals::{nearest, normalized};
use gameplay_stats::{NameKind, RuleIssue, RuleIssueKind, RuleLocation, RuleStep, UnknownName};
use rules_syntax::internals::{Node, Place, Problem, Quoted, Span, Value};

use super::{Definitions, Reader, amounts};
use crate::Rules;

/// `issue` at its place. `rules` are the rules that it is about, if they could be built.
pub(super) fn problem(
    issue: &RuleIssue,
    defined: &Definitions<'_>,
    reader: &Reader<'_>,
    rules: Option<&Rules>,
) -> Problem {
    let at = &issue.location;
    let Some(definition) = defined.find(at.kind, &at.name) else {
        return Problem::error(Place::File(0), issue.to_string());
    };
    let (key, node) = follow(reader, definition.body, &at.path);
    let (span, used_at) = match (&at.path[..], &issue.kind, &at.span) {
        ([], RuleIssueKind::Invalid(_), _) if at.kind == NameKind::Group => (node.span, None),
        ([], ..) => (definition.name, None),
        (_, _, Some(part)) => amounts::locate(reader, only_argument(node), part.clone()),
        _ => (key.unwrap_or(node).span, None),
    };
    let mut problem = describe(issue, span, reader);
    if let Some(tag) = rules.and_then(|rules| nearest_tag(issue, rules)) {
        problem = problem.note(format!("a tag with a similar name is {}", Quoted(tag)));
    }
    if let Some(used_at) = used_at {
        problem = problem.related(used_at, "the formula is used here");
    }
    if reader.sources.text(span).starts_with('[') && at.span.is_some() {
        problem = problem.note("a list gives a value for each `level` of an effect");
    }
    definition.made_by.iter().fold(problem, |problem, usage| usage.explain(problem))
}

/// The value that `path` leads to from `start`, and its name if the last step is into a map. A step
/// to what was not written is passed over.
fn follow<'n>(
    reader: &Reader<'_>,
    start: &'n Node<'n>,
    path: &[RuleStep],
) -> (Option<&'n Node<'n>>, &'n Node<'n>) {
    path.iter().fold((None, start), |(_, node), step| match *step {
        RuleStep::Field(field) => {
            (None, reader.find(node, field).map_or(node, |entry| &entry.node))
        }
        RuleStep::Index(index) => reader
            .item(node, index)
            .map_or((None, node), |entry| (entry.key.as_deref(), &entry.node)),
    })
}

/// The amount in `Scale("2 * wit")`, or else `node` itself.
fn only_argument<'n>(node: &'n Node<'n>) -> &'n Node<'n> {
    match (&node.value, node.arguments().entries()) {
        (Value::Call(_), [only]) => &only.node,
        _ => node,
    }
}

fn describe(issue: &RuleIssue, span: Span, reader: &Reader<'_>) -> Problem {
    let (at, plain) = (&issue.location, Problem::error(span, issue.kind.to_string()));
    match &issue.kind {
        // In a formula, a named formula or a curve may have been meant as well as a stat.
        RuleIssueKind::Unknown(name) if at.span.is_some() => {
            let (written, shorthand) = (name.name().unwrap_or_default(), reader.context.names());
            if shorthand.contains(&written) {
                let help = "a named formula takes no prefix; make it an attribute to read it so";
                return unknown(span, name).help(help);
            }
            let level = (at.kind == NameKind::Effect).then_some("level");
            let known = name.nearest().into_iter().chain(shorthand).chain(level);
            unknown(span, name)
                .suggest(nearest(written, known))
                .keep_prefix(&normalized(reader.sources.text(span)), written)
        }
        RuleIssueKind::Unknown(name) => unknown(span, name),
        RuleIssueKind::UnusedGroup => {
            Problem::error(span, format!("no effect uses the group {}", Quoted(&at.name)))
        }
        RuleIssueKind::TagNeverGranted(_) => {
            plain.help("if the game's code gives it to actors, list it in the file's `tags`")
        }
        RuleIssueKind::LargeShare(share) => {
            plain.help(format!("if that much is meant, write it as a formula: `\"{share}\"`"))
        }
        RuleIssueKind::Cycle(path) if path.len() == 2 && is_modifier(at) => {
            plain.help("a modifier can read its own attribute only before modifiers, with `base.`")
        }
        _ => plain,
    }
}

fn is_modifier(at: &RuleLocation) -> bool {
    at.path.first() == Some(&RuleStep::Field("modifiers"))
}

/// The tag that was probably meant, where `warning` is of one that leads nowhere.
fn nearest_tag<'r>(warning: &RuleIssue, rules: &'r Rules) -> Option<&'r str> {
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

/// The error for a name that is not defined.
pub(crate) fn unknown(span: Span, unknown: &UnknownName) -> Problem {
    let name = Quoted(unknown.name().unwrap_or_default());
    Problem::error(span, format!("unknown {} {name}", unknown.kind())).suggest(unknown.nearest())
}
