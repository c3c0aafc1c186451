//! A file's values with their places and shapes, and what belongs at a cursor among them.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use modifiers_magnitude::Formula;
use rules_syntax::internals::{Field, Node, Record, Shape, Sources, Span, Value, Variant};

use crate::load::vocabulary::split_name;

/// One value in a RON file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// Its bytes, with its quotes or brackets.
    pub range: Range<usize>,
    /// What the format wants here; [`Shape::Any`] under an unknown field.
    pub shape: Shape,
    /// Its word, or its text without quotes.
    pub text: Option<String>,
    /// What stands before its colon: a field's name, or a name in a map.
    pub key: Option<Box<Part>>,
    /// The field that it is the value of.
    pub field: Option<&'static Field>,
    /// The variant that it names.
    pub variant: Option<&'static Variant>,
    /// The values in its brackets.
    pub parts: Vec<Part>,
    form: Form,
}

#[derive(Clone, Debug)]
enum Form {
    /// A word or a number.
    Bare,
    /// A value that is not typed yet.
    Missing,
    /// The bytes between the quotes, and in a formula, each word with its bytes.
    Quoted(Range<usize>, Vec<(Range<usize>, String)>),
    /// The bytes between the brackets, what they hold, and the end of any word before them.
    Brackets(Range<usize>, Shape, usize),
}

/// What belongs at one place in a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cursor {
    /// What is already typed there, without quotes or prefixes: the bytes that a completion replaces.
    pub range: Range<usize>,
    /// What may stand there.
    pub expects: Expected,
    /// The field whose name or value the place is in.
    pub field: Option<&'static Field>,
    /// The variant whose word the place is in.
    pub variant: Option<&'static Variant>,
}

/// What may stand at a [`Cursor`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Expected {
    /// The name of a field.
    #[non_exhaustive]
    Field {
        /// What it is a field of.
        record: &'static Record,
        /// The other fields that are already there.
        given: Vec<&'static str>,
        /// Whether a colon follows already.
        has_colon: bool,
    },
    /// A value, or a name in a map.
    #[non_exhaustive]
    Value {
        /// What it should look like.
        shape: Shape,
        /// Whether the place is between quotes already.
        is_quoted: bool,
    },
    /// A word of a formula.
    #[non_exhaustive]
    Formula {
        /// The prefixes before it, with their dots: `source.max.`.
        prefix: String,
        /// The kinds of name that can follow those.
        kinds: &'static [&'static str],
    },
}

impl Part {
    pub(super) fn new(node: &Node<'_>, shape: Shape, sources: &Sources) -> Self {
        let (word, group, holds) = match &node.value {
            Value::Call(call) => {
                let holds = shape.arguments(call[0].as_str().unwrap_or_default());
                let is_record = matches!(holds, Shape::Record(_));
                (&call[0], if is_record { node.arguments() } else { &call[1] }, holds)
            }
            _ => (node, node, shape),
        };
        let range = sources.written(node.span);
        let inside = |part| sources.written(sources.inside(node.span, part));
        let form = match &group.value {
            Value::Group(..) => {
                let is_closed = sources.text(group.span).ends_with([')', ']', '}'])
                    && group
                        .entries()
                        .last()
                        .is_none_or(|last| last.node.span.end < group.span.end);
                let opening = group.span.first(sources);
                let end = group.span.end - u32::from(is_closed);
                let between = sources.written(Span { start: opening.end, end, ..opening });
                let word_end =
                    if word.as_str().is_some() { sources.written(word.span).end } else { 0 };
                Form::Brackets(between, holds, word_end)
            }
            Value::Text(text) => {
                let words = Formula::words(text).take_while(|_| {
                    matches!(shape, Shape::Amount) && text.len() <= Formula::MAX_LEN
                });
                let words = words.map(|word| (inside(word.clone()), text[word].into()));
                Form::Quoted(inside(0..text.len()), words.collect())
            }
            Value::Invalid if sources.text(node.span).trim().is_empty() => Form::Missing,
            _ => Form::Bare,
        };
        let parts = group.entries().iter().enumerate().map(|(index, entry)| {
            let key = entry.key.as_deref();
            let name = key.and_then(Node::as_str);
            let shape = if key.is_none() && matches!(holds, Shape::Map(..)) {
                holds.key()
            } else {
                holds.inside(name, index)
            };
            Self {
                key: key.map(|key| Box::new(Self::new(key, holds.key(), sources))),
                field: match holds {
                    Shape::Record(record) => name.and_then(|name| record.field(name)),
                    _ => None,
                },
                ..Self::new(&entry.node, shape, sources)
            }
        });
        let variant = match shape {
            Shape::Choice(choice) | Shape::Either(_, choice)
                if matches!(word.value, Value::Word(_)) =>
            {
                word.as_str().and_then(|word| choice.variant(word))
            }
            _ => None,
        };
        let text = word.as_str().map(String::from);
        Self { range, shape, text, key: None, field: None, variant, parts: parts.collect(), form }
    }

    /// What belongs at `offset`, which is in this value or where it is missing.
    pub(super) fn cursor(&self, offset: usize) -> Option<Cursor> {
        let value = |is_quoted| Expected::Value { shape: self.shape, is_quoted };
        let (range, expects) = match &self.form {
            Form::Brackets(between, holds, _) if touches(between, offset) => {
                let cursor = self.cursor_among_parts(*holds, offset)?;
                let is_value = !matches!(cursor.expects, Expected::Field { .. });
                return Some(Cursor {
                    field: cursor.field.or(self.field.filter(|_| is_value)),
                    ..cursor
                });
            }
            &Form::Brackets(.., end) if (self.range.start..=end).contains(&offset) && end > 0 => {
                (self.range.start..end, value(false))
            }
            Form::Quoted(between, words) if touches(between, offset) => match self.shape {
                Shape::Amount => {
                    let (range, word) = words
                        .iter()
                        .find(|(range, _)| touches(range, offset))
                        .map_or((offset..offset, ""), |(range, word)| (range.clone(), word));
                    let (length, kinds) =
                        split_name(&word[..word.floor_char_boundary(offset - range.start)]);
                    (
                        range.start + length..range.end,
                        Expected::Formula { prefix: word[..length].into(), kinds },
                    )
                }
                Shape::Either(&shape, _) => {
                    (between.clone(), Expected::Value { shape, is_quoted: true })
                }
                _ => (between.clone(), value(true)),
            },
            Form::Brackets(..) | Form::Quoted(..) => return None,
            Form::Missing => (offset..offset, value(false)),
            Form::Bare => (self.range.clone(), value(false)),
        };
        Some(Cursor { range, expects, field: self.field, variant: self.variant })
    }

    fn cursor_among_parts(&self, holds: Shape, offset: usize) -> Option<Cursor> {
        let start = |part: &Self| part.key.as_deref().unwrap_or(part).range.start;
        let index = self.parts.partition_point(|part| start(part) <= offset);
        let part = self.parts[..index].last().filter(|part| offset <= part.range.end);
        let key = part.and_then(|part| part.key.as_deref());
        let in_key = key.filter(|key| touches(&key.range, offset));
        let cursor = |range, expects| {
            Some(Cursor { range, expects, field: part.and_then(|part| part.field), variant: None })
        };
        match (holds, part) {
            (Shape::Record(record), _) if key.is_none() || in_key.is_some() => {
                let others = self
                    .parts
                    .iter()
                    .filter(|other| part.is_none_or(|part| part.range != other.range));
                let given = others.filter_map(|other| Some(other.field?.name)).collect();
                let typed = in_key.or(part).filter(|typed| matches!(typed.form, Form::Bare));
                let range = typed.map_or(offset..offset, |typed| typed.range.clone());
                cursor(range, Expected::Field { record, given, has_colon: in_key.is_some() })
            }
            (_, Some(part)) if in_key.is_some() || part.range.start <= offset => {
                in_key.unwrap_or(part).cursor(offset)
            }
            _ => {
                let shape = match (part, holds) {
                    (Some(part), _) => part.shape,
                    (None, Shape::Map(&key, _)) => key,
                    (None, _) => holds.inside(None, index),
                };
                cursor(offset..offset, Expected::Value { shape, is_quoted: false })
            }
        }
    }
}

fn touches(range: &Range<usize>, offset: usize) -> bool {
    (range.start..=range.end).contains(&offset)
}
