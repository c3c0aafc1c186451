//! Typed reads of the syntax tree. A read that fails reports why and returns nothing, so that its
//! caller can go on to the next field.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;
use core::ops::RangeInclusive;
use core::ptr;

use hashbrown::{HashMap, HashSet};

use crate::problem::{Problem, Problems, Quoted};
use crate::schema::Record;
use crate::source::{Sources, Span};
use crate::syntax::{Entry, Node, Value};
use crate::words::one_of;

/// The state of one load.
#[derive(Debug, Default)]
pub struct Reader<C> {
    /// The files read so far.
    pub sources: Sources,
    /// What is wrong with them.
    pub problems: Problems,
    /// Whether some text was not understood, so that a name which seems unknown may be in it.
    pub has_gaps: bool,
    /// What the format's own reads share.
    pub context: C,
    /// The addresses of the list items that could not be read, which [`item`](Self::item) skips.
    dropped: HashSet<usize>,
    /// The misspelt fields, and what each was taken for.
    pub(crate) guesses: Vec<(Span, &'static str)>,
}

/// Quoted text, and where it was written.
#[derive(Clone, Debug)]
pub struct Name {
    /// The text, with its escapes worked out.
    pub text: String,
    /// Its place, with the quotes.
    pub span: Span,
}

/// The known fields of one `(field: value, ...)`.
#[derive(Debug)]
pub struct Fields<'n> {
    record: &'static Record,
    /// Each field's name, the place of that name, and its value.
    found: Vec<(&'static str, Span, &'n Node<'n>)>,
}

impl<'n> Fields<'n> {
    /// The value of a field, if it is given.
    pub fn get(&self, field: &str) -> Option<&'n Node<'n>> {
        debug_assert!(self.record.field(field).is_some(), "{} has no {field}", self.record.what);
        let &(_, _, node) = self.found.iter().find(|(name, ..)| *name == field)?;
        // Tools that write RON spell an absent field this way.
        Some(node).filter(|node| !matches!(node.value, Value::Word("None")))
    }
}

impl<C> Reader<C> {
    /// Records a problem.
    pub fn report(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    /// Records a problem that makes a value unusable.
    pub fn refuse<T>(&mut self, problem: Problem) -> Option<T> {
        self.report(problem);
        None
    }

    /// Records a problem that leaves some definitions unread.
    pub fn gap<T>(&mut self, problem: Problem) -> Option<T> {
        self.has_gaps = true;
        self.refuse(problem)
    }

    /// Reports that `node` is not `expected`.
    pub fn mismatch<T>(
        &mut self,
        node: &Node<'_>,
        expected: &str,
        help: Option<String>,
    ) -> Option<T> {
        if matches!(node.value, Value::Invalid) {
            return None;
        }
        self.refuse(Problem { help, ..node.mismatch(&self.sources, expected) })
    }

    /// Reads `(field: value, ...)`, and reports the fields that are unknown, repeated or missing.
    pub fn fields<'n>(&mut self, node: &'n Node<'n>, record: &'static Record) -> Fields<'n> {
        let mut fields = Fields { record, found: Vec::new() };
        let known = record.fields.iter().map(|field| field.name);
        let Value::Group('(', entries) = &node.value else {
            let is_named = matches!(node.value, Value::Call(_));
            let unnamed = if is_named { ", with no name before them" } else { "" };
            let first = record.fields[0].name;
            let help = format!("write its fields in parentheses{unnamed}: `({first}: ...)`");
            self.mismatch::<()>(node, record.what, Some(help));
            return fields;
        };
        // A value without a name may be the field that seems to be missing.
        let mut are_all_named = true;
        for Entry { key, node } in entries {
            if self.problems.is_full() {
                break;
            }
            let Some(key) = key else {
                let help = match node.value {
                    Value::Group('(', _) if entries.len() == 1 => {
                        "drop one pair of parentheses".into()
                    }
                    _ => one_of(known.clone()),
                };
                self.mismatch::<()>(node, "a field's name and `:`", Some(help));
                are_all_named = false;
                continue;
            };
            let Some(name) = self.word(key, "field", known.clone()) else { continue };
            match fields.found.iter().find(|(found, ..)| *found == name) {
                None => fields.found.push((name, key.span, node)),
                // A misspelt field was only guessed to be this one.
                Some(&(_, first, _))
                    if self.guesses.iter().any(|(at, _)| [first, key.span].contains(at)) => {}
                Some(&(_, first, _)) => self.report(
                    Problem::error(key.span, format!("the field `{name}` is given twice"))
                        .related(first, "first given here"),
                ),
            }
        }
        for field in record.fields.iter().filter(|field| field.is_required && are_all_named) {
            if fields.get(field.name).is_none() {
                let message = format!("{} needs the field `{}`", record.what, field.name);
                self.report(Problem::error(node.span, message));
            }
        }
        fields
    }

    /// Reads a field, if it is given.
    pub fn field<'n, T>(
        &mut self,
        fields: &Fields<'n>,
        field: &str,
        read: impl FnOnce(&mut Self, &'n Node<'n>) -> Option<T>,
    ) -> Option<T> {
        read(self, fields.get(field)?)
    }

    /// The entries of a field that holds `{"name": value, ...}`, less any repeated name.
    pub fn map<'n>(&mut self, fields: &Fields<'n>, field: &str) -> Vec<(Name, &'n Node<'n>)> {
        let example = || Some(format!("write `{field}: {{\"name\": ...}}`"));
        let entries = self.field(fields, field, |reader, node| match &node.value {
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
            match seen.try_insert(name.text.clone(), name.span) {
                Ok(_) => named.push((name, node)),
                Err(first) => self.report(defined_twice(&name, *first.entry.get())),
            }
        }
        named
    }

    /// The items of `[a, b, ...]` that `read` accepts.
    pub fn list<'n, T>(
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
            let item = match &entry.key {
                Some(key) => self.refuse(
                    Problem::error(key.span, "an item of a list has no name")
                        .help("an item with fields goes in parentheses: `[(...), (...)]`"),
                ),
                None => read(self, &entry.node),
            };
            match item {
                Some(item) => items.push(item),
                None => _ = self.dropped.insert(ptr::from_ref(entry).addr()),
            }
        }
        Some(items)
    }

    /// The items of a list that means nothing without every one of them.
    pub fn complete_list<'n, T>(
        &mut self,
        node: &'n Node<'n>,
        read: impl FnMut(&mut Self, &'n Node<'n>) -> Option<T>,
    ) -> Option<Vec<T>> {
        self.list(node, read).filter(|items| items.len() == node.entries().len())
    }

    /// The items of a field that holds a list; none if it is left out.
    pub fn items<'n, T>(
        &mut self,
        fields: &Fields<'n>,
        field: &str,
        read: impl FnMut(&mut Self, &'n Node<'n>) -> Option<T>,
    ) -> Vec<T> {
        self.field(fields, field, |reader, node| reader.list(node, read)).unwrap_or_default()
    }

    /// The items of `(a, b, ...)`, shown to the user as `example`.
    pub fn tuple<'n, const N: usize>(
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
                self.refuse(problem.help(format!("write it as in `{example}`")))
            }
        }
    }

    /// Reads text in quotes.
    pub fn name(&mut self, node: &Node<'_>) -> Option<Name> {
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

    /// Reads text in quotes, and forgets its place.
    pub fn text(&mut self, node: &Node<'_>) -> Option<String> {
        self.name(node).map(|name| name.text)
    }

    /// Reads a list of texts.
    pub fn texts(&mut self, node: &Node<'_>) -> Option<Vec<String>> {
        self.list(node, Self::text)
    }

    /// Reads a number.
    pub fn number(&mut self, node: &Node<'_>) -> Option<f64> {
        match node.value {
            Value::Number(number) => Some(number),
            Value::Text(_) => {
                let help = "a formula is not allowed here; write a number without quotes";
                self.mismatch(node, "a number", Some(help.into()))
            }
            _ => self.mismatch(node, "a number", None),
        }
    }

    /// Reads a whole number within `range`.
    pub fn whole<T>(&mut self, node: &Node<'_>, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let number = self.number(node)?;
        // The text has digits that an `f64` may have lost.
        let exact = crate::lex::parse_whole(self.sources.text(node.span));
        let exact = exact.or(Some(number as i128).filter(|&whole| whole as f64 == number));
        let whole = exact.and_then(|whole| T::try_from(whole).ok());
        whole.filter(|whole| range.contains(whole)).or_else(|| {
            let (least, most) = range.into_inner();
            let message = format!("expected a whole number from {least} to {most}");
            self.refuse(Problem::error(node.span, message))
        })
    }

    /// Finds a field of `node` again after it was read, to show a fault that was found later.
    pub fn find<'n>(&self, node: &'n Node<'n>, field: &str) -> Option<&'n Entry<'n>> {
        let is_it = |key: &Node<'_>| {
            key.as_str() == Some(field) || self.guesses.contains(&(key.span, field))
        };
        node.arguments().entries().iter().find(|entry| entry.key.as_deref().is_some_and(is_it))
    }

    /// As [`find`](Self::find), for the item that took this position among those that were read.
    pub fn item<'n>(&self, node: &'n Node<'n>, index: usize) -> Option<&'n Entry<'n>> {
        let was_read = |entry: &&Entry<'_>| !self.dropped.contains(&ptr::from_ref(*entry).addr());
        node.entries().iter().filter(was_read).nth(index)
    }
}

/// The error for the second definition of `name`.
pub fn defined_twice(name: &Name, first: Span) -> Problem {
    Problem::error(name.span, format!("{} is defined twice", Quoted(&name.text)))
        .related(first, "first defined here")
}
