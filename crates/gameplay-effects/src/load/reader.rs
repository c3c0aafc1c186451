//! Typed reads of the syntax tree. A read that fails reports why and returns nothing, so that its
//! caller can go on to the next field.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;
use core::ops::RangeInclusive;

use gameplay_stats::RuleStep;
use hashbrown::HashMap;

use super::outline::Outline;
use super::problem::{Problem, Problems, Quoted};
use super::source::{Sources, Span};
use super::syntax::{Entry, Node, Value};
use super::words::one_of;

/// The state of one load.
#[derive(Debug, Default)]
pub(crate) struct Reader {
    pub(crate) sources: Sources,
    pub(crate) problems: Problems,
    pub(super) outline: Outline,
    /// Whether some text was not understood, so that a name which seems unknown may be in it.
    pub(super) has_gaps: bool,
}

/// Quoted text, and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

/// The known fields of one `(field: value, ...)`.
pub(crate) struct Fields<'n> {
    what: &'static str,
    known: &'static [&'static str],
    /// Where to report a missing field; `None` if another error already explains its absence.
    span: Option<Span>,
    found: Vec<(&'static str, Span, &'n Node<'n>)>,
}

impl<'n> Fields<'n> {
    pub(crate) fn get(&self, field: &str) -> Option<&'n Node<'n>> {
        debug_assert!(self.known.contains(&field), "{field} is not listed for {}", self.what);
        let &(_, _, node) = self.found.iter().find(|(name, ..)| *name == field)?;
        // Tools that write RON spell an absent field this way.
        Some(node).filter(|node| !matches!(node.value, Value::Word("None")))
    }
}

impl Reader {
    pub(crate) fn report(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    /// Reports that `node` is not `expected`.
    pub(crate) fn mismatch<T>(
        &mut self,
        node: &Node<'_>,
        expected: &str,
        help: Option<String>,
    ) -> Option<T> {
        let found = match &node.value {
            Value::Invalid => return None,
            Value::Number(_) => "a number".into(),
            Value::Text(_) => "text in quotes".into(),
            Value::Word(word) => format!("{}", Quoted(word)),
            Value::Group('(', _) => "`(...)`".into(),
            Value::Group('[', _) => "`[...]`".into(),
            Value::Group(..) => "`{...}`".into(),
            Value::Call(call) => {
                format!("{} with parentheses", Quoted(self.sources.text(call[0].span)))
            }
        };
        let problem = Problem::error(node.span, format!("expected {expected}, found {found}"));
        self.report(Problem { help, ..problem });
        None
    }

    /// Reads `(field: value, ...)`, which is `what`: "an effect".
    pub(crate) fn fields<'n>(
        &mut self,
        node: &'n Node<'n>,
        what: &'static str,
        known: &'static [&'static str],
    ) -> Fields<'n> {
        let mut fields = Fields { what, known, span: Some(node.span), found: Vec::new() };
        let Value::Group('(', entries) = &node.value else {
            let unnamed = if matches!(node.value, Value::Call(_)) {
                ", with no name before them"
            } else {
                ""
            };
            let help = format!("write its fields in parentheses{unnamed}: `({}: ...)`", known[0]);
            fields.span = self.mismatch(node, what, Some(help));
            return fields;
        };
        let whole = node.span;
        for Entry { key, node } in entries {
            if self.problems.is_full() {
                break;
            }
            let Some(key) = key else {
                fields.span = self.mismatch(node, "a field's name and `:`", Some(one_of(known)));
                continue;
            };
            let Some(name) = self.word(key, "field", known) else { continue };
            match fields.found.iter().find(|(found, ..)| *found == name) {
                // A misspelt field was only guessed to be this one.
                Some(&(_, first, _))
                    if [first, key.span].iter().any(|&at| self.sources.text(at) != name) => {}
                Some(&(_, first, _)) => self.report(
                    Problem::error(key.span, format!("the field `{name}` is given twice"))
                        .related(first, "first given here"),
                ),
                None => {
                    self.outline.link(whole, RuleStep::Field(name), node.span);
                    fields.found.push((name, key.span, node));
                }
            }
        }
        fields
    }

    /// Reads a field that may be left out.
    pub(crate) fn optional<'n, T>(
        &mut self,
        fields: &Fields<'n>,
        field: &str,
        read: impl FnOnce(&mut Self, &'n Node<'n>) -> Option<T>,
    ) -> Option<T> {
        read(self, fields.get(field)?)
    }

    /// Reads a field that must be there.
    pub(crate) fn required<'n, T>(
        &mut self,
        fields: &Fields<'n>,
        field: &str,
        read: impl FnOnce(&mut Self, &'n Node<'n>) -> Option<T>,
    ) -> Option<T> {
        if let (None, Some(span)) = (fields.get(field), fields.span) {
            self.report(Problem::error(span, format!("{} needs the field `{field}`", fields.what)));
        }
        self.optional(fields, field, read)
    }

    /// The entries of a field that holds `{"name": value, ...}`, less any repeated name.
    pub(crate) fn map<'n>(
        &mut self,
        fields: &Fields<'n>,
        field: &str,
    ) -> Vec<(Name, &'n Node<'n>)> {
        let example = || Some(format!("write `{field}: {{\"name\": ...}}`"));
        let entries = self.optional(fields, field, |reader, node| match &node.value {
            Value::Group('{', entries) => Some(&entries[..]),
            _ => reader.mismatch(node, "names and values in `{...}`", example()),
        });
        self.has_gaps |= entries.is_none() && fields.get(field).is_some();
        let mut seen = HashMap::new();
        let mut named = Vec::new();
        for Entry { key, node } in entries.unwrap_or_default() {
            if self.problems.is_full() {
                break;
            }
            let name = match key {
                Some(key) => self.name(key),
                None => self.mismatch(node, "a name and `:`", example()),
            };
            let Some(name) = name else { continue };
            match *seen.entry(name.text.clone()).or_insert(name.span) {
                first if first == name.span => named.push((name, node)),
                first => self.report(defined_twice(&name, first)),
            }
        }
        named
    }

    /// The items of `[a, b, ...]` that `read` accepts.
    pub(crate) fn list<'n, T>(
        &mut self,
        node: &'n Node<'n>,
        mut read: impl FnMut(&mut Self, &'n Node<'n>) -> Option<T>,
    ) -> Option<Vec<T>> {
        let Value::Group('[', entries) = &node.value else {
            let help = "a list goes in square brackets, even a list of one";
            return self.mismatch(node, "a list", Some(help.into()));
        };
        let mut items = Vec::new();
        for entry in entries {
            if self.problems.is_full() {
                break;
            }
            if let Some(key) = &entry.key {
                let problem = Problem::error(key.span, "an item of a list has no name");
                self.report(
                    problem.help("an item with fields goes in parentheses: `[(...), (...)]`"),
                );
            } else if let Some(item) = read(self, &entry.node) {
                self.outline.link(node.span, RuleStep::Index(items.len()), entry.node.span);
                items.push(item);
            }
        }
        Some(items)
    }

    /// The items of a list that means nothing without every one of them.
    pub(crate) fn complete_list<'n, T>(
        &mut self,
        node: &'n Node<'n>,
        read: impl FnMut(&mut Self, &'n Node<'n>) -> Option<T>,
    ) -> Option<Vec<T>> {
        let items = self.list(node, read)?;
        matches!(&node.value, Value::Group(_, entries) if entries.len() == items.len())
            .then_some(items)
    }

    /// The items of a field that holds a list; none if it is left out.
    pub(crate) fn items<'n, T>(
        &mut self,
        fields: &Fields<'n>,
        field: &str,
        read: impl FnMut(&mut Self, &'n Node<'n>) -> Option<T>,
    ) -> Vec<T> {
        self.optional(fields, field, |reader, node| reader.list(node, read)).unwrap_or_default()
    }

    /// The items of `(a, b, ...)`, shown to the user as `example`.
    pub(crate) fn tuple<'n, const N: usize>(
        &mut self,
        node: &'n Node<'n>,
        example: &str,
    ) -> Option<[&'n Node<'n>; N]> {
        match &node.value {
            Value::Group('(', entries)
                if entries.len() == N && entries.iter().all(|entry| entry.key.is_none()) =>
            {
                Some(core::array::from_fn(|index| &entries[index].node))
            }
            Value::Invalid => None,
            _ => {
                let count = if N == 1 { "one value".into() } else { format!("{N} values") };
                let problem = Problem::error(node.span, format!("expected {count} in parentheses"));
                self.report(problem.help(format!("write it as in `{example}`")));
                None
            }
        }
    }

    pub(crate) fn name(&mut self, node: &Node<'_>) -> Option<Name> {
        let text = match &node.value {
            Value::Text(text) => text.as_ref(),
            Value::Word(word) => {
                let help = format!("put it in quotes: {}", Quoted(&format!("\"{word}\"")));
                self.mismatch::<()>(node, "a name in quotes", Some(help));
                word
            }
            _ => return self.mismatch(node, "a name in quotes", None),
        };
        Some(Name { text: text.into(), span: node.span })
    }

    pub(crate) fn number(&mut self, node: &Node<'_>) -> Option<f64> {
        match node.value {
            Value::Number(number) => Some(number),
            Value::Text(_) => {
                let help = "a formula is not allowed here; write a number without quotes";
                self.mismatch(node, "a number", Some(help.into()))
            }
            _ => self.mismatch(node, "a number", None),
        }
    }

    pub(crate) fn whole<T>(&mut self, node: &Node<'_>, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let number = self.number(node)?;
        let whole = T::try_from(number as i64).ok();
        let whole = whole.filter(|whole| number as i64 as f64 == number && range.contains(whole));
        if whole.is_none() {
            let (least, most) = range.into_inner();
            let message = format!("expected a whole number from {least} to {most}");
            self.report(Problem::error(node.span, message));
        }
        whole
    }
}

pub(crate) fn defined_twice(name: &Name, first: Span) -> Problem {
    Problem::error(name.span, format!("{} is defined twice", Quoted(&name.text)))
        .related(first, "first defined here")
}
