//! The description of a file format: its fields, its variants and what each means.

/// A value with named fields: `(base: 10, min: 0)`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Record {
    /// What it is, with its article: "an effect".
    pub what: &'static str,
    /// Its fields, in the order of the manual.
    pub fields: &'static [Field],
}

/// One field of a [`Record`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its name, as it is written.
    pub name: &'static str,
    /// What it holds.
    pub holds: Shape,
    /// Whether a file must give it.
    pub is_required: bool,
    /// What it means, in Markdown.
    pub doc: &'static str,
}

/// A value that is one of a fixed set of words: `Reset` or `Carry(0.3)`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Choice {
    /// What each word is, without an article: "operator".
    pub what: &'static str,
    /// The words.
    pub variants: &'static [Variant],
}

/// One word of a [`Choice`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Variant {
    /// The word.
    pub name: &'static str,
    /// What stands in its parentheses, if it has any. A [`Record`]'s fields stand there directly.
    pub holds: Option<Shape>,
    /// One way to write it whole: `Carry(0.3)`.
    pub example: &'static str,
    /// What it means, in Markdown.
    pub doc: &'static str,
}

/// What a value looks like.
///
/// Each name in a file is of a *kind*, such as `"effect"` or `"tag"`. Two kinds may share a name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// A number.
    Number,
    /// `true` or `false`.
    Boolean,
    /// Text in quotes that names nothing in the files.
    Text,
    /// The path of another file, in quotes.
    Path,
    /// A number, a formula in quotes, or a list of them.
    Amount,
    /// Any value.
    Any,
    /// A name in quotes, which this place defines as one of this kind.
    Definition(&'static str),
    /// A name in quotes, of the first of these kinds that has it.
    Name(&'static [&'static str]),
    /// `[a, b, ...]`
    List(&'static Shape),
    /// `(a, b)`
    Tuple(&'static [Shape]),
    /// `{key: value, ...}`
    Map(&'static Shape, &'static Shape),
    /// `(field: value, ...)`
    Record(&'static Record),
    /// A word, perhaps with parentheses.
    Choice(&'static Choice),
    /// Text of this shape, or else a word.
    Either(&'static Shape, &'static Choice),
}

impl Record {
    /// The field of this name.
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    #[doc(hidden)]
    pub const fn new(what: &'static str, fields: &'static [Field]) -> Self {
        Self { what, fields }
    }
}

#[doc(hidden)]
impl Field {
    pub const fn new(
        name: &'static str,
        holds: Shape,
        is_required: bool,
        doc: &'static str,
    ) -> Self {
        Self { name, holds, is_required, doc }
    }
}

impl Choice {
    /// The variant of this name.
    pub fn variant(&self, name: &str) -> Option<&'static Variant> {
        self.variants.iter().find(|variant| variant.name == name)
    }

    #[doc(hidden)]
    pub const fn new(what: &'static str, variants: &'static [Variant]) -> Self {
        Self { what, variants }
    }
}

#[doc(hidden)]
impl Variant {
    /// A variant whose name is what `example` has before any parentheses.
    pub const fn new(example: &'static str, holds: Option<Shape>, doc: &'static str) -> Self {
        let mut length = 0;
        while length < example.len() && example.as_bytes()[length] != b'(' {
            length += 1;
        }
        Self { name: example.split_at(length).0, holds, example, doc }
    }
}

#[doc(hidden)]
impl Shape {
    /// The shape of the entry with this key and position, in brackets that hold this shape.
    pub fn inside(self, key: Option<&str>, index: usize) -> Self {
        match self {
            Self::List(&item) | Self::Map(_, &item) => Some(item),
            Self::Tuple(items) => items.get(index).copied(),
            Self::Record(record) => key.and_then(|key| record.field(key)).map(|field| field.holds),
            // A list of values by level.
            Self::Amount => Some(self),
            _ => None,
        }
        .unwrap_or(Self::Any)
    }

    /// The shape of what stands before a colon, in brackets that hold this shape.
    pub fn key(self) -> Self {
        if let Self::Map(&key, _) = self { key } else { Self::Any }
    }

    /// The shape of the parentheses after `word`, in a place that holds this shape.
    pub fn arguments(self, word: &str) -> Self {
        let Self::Choice(choice) = self else { return Self::Any };
        match choice.variant(word).and_then(|variant| variant.holds.as_ref()) {
            Some(&record @ Self::Record(_)) => record,
            only => Self::Tuple(only.map_or(&[], core::slice::from_ref)),
        }
    }
}
