//! What can be typed at a place.

use std::collections::BTreeMap;
use std::ops::Range;

use abilitykit::effects::editor::{
    Expected, Field, PREFIXES, Part, RULES, Record, SCENARIO, Shape, Variant, WORDS,
};

use super::project::{Project, View, escaped, is_ron};
use super::tokens::is_in_comment;

/// All that can stand at one place, whatever is typed there already.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// The bytes that the chosen one replaces.
    pub range: Range<usize>,
    /// The choices, the likeliest first.
    pub items: Vec<Completion>,
}

/// One thing that can be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The word or name.
    pub label: String,
    /// What sort of thing it is.
    pub kind: CompletionKind,
    /// A few words to show beside it: a name's kind, or an example.
    pub detail: &'static str,
    /// What it means, in Markdown. It is empty for a name.
    pub doc: &'static str,
    /// The text to insert.
    pub text: String,
    /// The byte of `text` at which typing goes on.
    pub caret: usize,
}

/// What a [`Completion`] inserts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CompletionKind {
    /// A field, such as `duration`.
    Field,
    /// One of a fixed set of words, such as `PercentAdd` or `true`.
    Variant,
    /// A name that the files give to something.
    Name,
    /// A function or a fixed word of formulas.
    Function,
    /// What stands before a dot in a formula, such as `source.`.
    Prefix,
    /// The path of a file.
    File,
}

/// The kinds of name that come about by being used.
const UNDECLARED: &[&str] = &["caller value", "set", "team"];

impl Project {
    /// What can be typed at a place in a RON file, even if the file does not parse.
    pub fn complete(&mut self, file: &str, offset: usize) -> Option<Completions> {
        let view = self.view(file)?;
        let before = view.text.get(..offset).filter(|_| !is_in_comment(view.text, offset))?;
        let cursor = view.analysis.cursor(view.file, offset)?;

        let before_word = before.trim_end_matches(is_letter);
        if before_word.ends_with('$') || before_word.ends_with("${") {
            let end = view.text.len() - view.text[offset..].trim_start_matches(is_letter).len();
            let items = view.names(&["argument"], offset, true);
            return Some(Completions { range: before_word.len()..end, items });
        }
        let has_parentheses = view.text.get(cursor.range.end..)?.starts_with('(');
        let items = match cursor.expects {
            Expected::Field { record, given, has_colon, .. } => {
                let is_top = view.analysis.tree(view.file).is_some_and(|top| {
                    record.what == RULES.what && top.parts.iter().all(|part| part.field.is_none())
                });
                // A file without fields may still become a scenario.
                let more =
                    SCENARIO.fields.iter().filter(|f| is_top && RULES.field(f.name).is_none());
                let fields = record.fields.iter().chain(more).filter(|f| !given.contains(&f.name));
                fields.map(|known| field(known, has_colon)).collect()
            }
            Expected::Value { shape, is_quoted, .. } => match shape {
                Shape::Name(kinds) => view.names(kinds, offset, is_quoted),
                Shape::Definition(kind @ ("tag" | "cooldown" | "caller value" | "team")) => {
                    view.names(&[kind], offset, is_quoted)
                }
                Shape::Path => {
                    let wants_rules = cursor.field.is_some_and(|field| field.name == "include");
                    view.paths(file, wants_rules, is_quoted)
                }
                Shape::Choice(choice) if !is_quoted => {
                    choice.variants.iter().map(|known| variant(known, has_parentheses)).collect()
                }
                Shape::Either(&Shape::Name(kinds), choice) => {
                    let words = choice.variants.iter().map(|known| variant(known, has_parentheses));
                    view.names(kinds, offset, is_quoted).into_iter().chain(words).collect()
                }
                Shape::Boolean if !is_quoted => {
                    ["true", "false"].map(|word| plain(CompletionKind::Variant, word)).into()
                }
                _ => Vec::new(),
            },
            Expected::Formula { prefix, kinds, .. } => {
                let mut items = view.names(kinds, offset, true);
                if prefix.is_empty() {
                    // Tables are read only once the files parse.
                    let is_read = view.analysis.implied().iter().any(|own| own.0 == "curve");
                    items.extend(view.names(
                        &[if is_read { "curve" } else { "table" }],
                        offset,
                        true,
                    ));
                }
                items.extend(vocabulary(&prefix, has_parentheses));
                items
            }
            _ => Vec::new(),
        };
        (!items.is_empty()).then_some(Completions { range: cursor.range, items })
    }
}

impl View<'_> {
    /// The names of these kinds, but for the one that is being typed.
    fn names(&self, kinds: &[&str], offset: usize, is_quoted: bool) -> Vec<Completion> {
        let typed = self.analysis.mention_at(self.file, offset);
        let template = self.analysis.tree(self.file).and_then(|tree| template_at(tree, offset));
        let implied = self.analysis.implied().iter().filter(|own| kinds.contains(&own.0));
        let mut names: BTreeMap<_, _> = implied.map(|(kind, name)| (&**name, *kind)).collect();
        for mention in self.analysis.mentions() {
            if kinds.contains(&mention.kind)
                && (mention.is_definition || UNDECLARED.contains(&mention.kind))
                && mention.template.as_deref().is_none_or(|own| Some(own) == template)
                && Some(mention) != typed
            {
                let name = mention.name.as_str();
                // Whoever has `state.stun` has `state` too.
                let dots = name.match_indices('.').filter(|_| mention.kind == "tag");
                for name in dots.map(|(dot, _)| &name[..dot]).chain([name]) {
                    names.entry(name).or_insert(mention.kind);
                }
            }
        }
        let item = |(name, detail)| Completion {
            detail,
            ..in_quotes(CompletionKind::Name, name, is_quoted)
        };
        names.into_iter().map(item).collect()
    }

    /// The project's other RON files or else its tables, as `from` would name them.
    fn paths(&self, from: &str, wants_rules: bool, is_quoted: bool) -> Vec<Completion> {
        let folders: Vec<_> = from.split('/').collect();
        let folders = &folders[..folders.len() - 1];
        let others =
            self.project.files().filter(|&name| name != from && is_ron(name) == wants_rules);
        let relative = others.map(|name| {
            let parts: Vec<_> = name.split('/').collect();
            let shared = folders.iter().zip(&parts).take_while(|(a, b)| a == b).count();
            "../".repeat(folders.len() - shared) + &parts[shared..].join("/")
        });
        relative.map(|path| in_quotes(CompletionKind::File, &path, is_quoted)).collect()
    }
}

/// The template that is defined or used around `offset`.
fn template_at(part: &Part, offset: usize) -> Option<&str> {
    let key = part.key.as_deref().filter(|key| matches!(key.shape, Shape::Definition("template")));
    let used = || part.parts.iter().find(|part| matches!(part.shape, Shape::Name(["template"])));
    match key.or_else(used) {
        Some(name) => name.text.as_deref(),
        None => {
            let is_around = |part: &&Part| (part.range.start..=part.range.end).contains(&offset);
            template_at(part.parts.iter().find(is_around)?, offset)
        }
    }
}

/// The functions, fixed words and further prefixes that can follow `prefix` in a formula.
fn vocabulary(prefix: &str, has_parentheses: bool) -> impl Iterator<Item = Completion> {
    let last = PREFIXES.iter().find(|known| prefix.rsplit('.').nth(1) == Some(known.name));
    let prefixes =
        PREFIXES.iter().filter(move |next| last.is_none_or(|l| l.then.contains(&next.name)));
    let prefixes = prefixes.map(|known| Completion {
        doc: known.doc,
        ..plain(CompletionKind::Prefix, &format!("{}.", known.name))
    });
    let words = WORDS.iter().filter_map(move |word| {
        let name = word.name.strip_prefix(prefix).filter(|name| !name.contains('.'))?;
        let item = plain(CompletionKind::Function, name);
        let item = Completion { detail: word.example, doc: word.doc, ..item };
        Some(match &word.example[word.name.len()..] {
            "" => item,
            _ if has_parentheses => item,
            "()" => item.then("()", ""),
            _ => item.then("(", ")"),
        })
    });
    prefixes.chain(words)
}

fn field(field: &Field, has_colon: bool) -> Completion {
    let detail = if field.is_required { "required" } else { "" };
    let item = Completion { detail, doc: field.doc, ..plain(CompletionKind::Field, field.name) };
    if has_colon { item } else { item.then(": ", "").around(field.holds) }
}

fn variant(variant: &Variant, has_parentheses: bool) -> Completion {
    let item = Completion { doc: variant.doc, ..plain(CompletionKind::Variant, variant.name) };
    let Some(holds) = variant.holds else { return item };
    let item = Completion { detail: variant.example, ..item };
    match holds {
        _ if has_parentheses => item,
        Shape::Record(_) => item.around(holds),
        _ => item.then("(", ")").around(holds),
    }
}

fn plain(kind: CompletionKind, word: &str) -> Completion {
    Completion {
        label: word.into(),
        kind,
        detail: "",
        doc: "",
        text: word.into(),
        caret: word.len(),
    }
}

fn in_quotes(kind: CompletionKind, name: &str, is_quoted: bool) -> Completion {
    let text = if is_quoted { escaped(name) } else { format!("\"{}\"", escaped(name)) };
    Completion { caret: text.len(), text, ..plain(kind, name) }
}

impl Completion {
    /// Puts more text before the caret and after it.
    fn then(mut self, before: &str, after: &str) -> Self {
        self.text.insert_str(self.caret, &[before, after].concat());
        self.caret += before.len();
        self
    }

    /// Puts the quotes or brackets of a value around the caret.
    fn around(self, shape: Shape) -> Self {
        match shape {
            Shape::Text | Shape::Path | Shape::Name(_) | Shape::Definition(_) => {
                self.then("\"", "\"")
            }
            Shape::Either(&usual, _) => self.around(usual),
            Shape::List(&item) => self.then("[", "]").around(item),
            Shape::Map(..) => self.then("{", "}"),
            Shape::Tuple(_) => self.then("(", ")"),
            Shape::Record(Record { fields, .. }) => match fields.iter().find(|f| f.is_required) {
                Some(first) => self.then(&format!("({}: ", first.name), ")").around(first.holds),
                None => self.then("(", ")"),
            },
            _ => self,
        }
    }
}

/// Whether `c` can be part of a name in a formula.
pub(super) fn is_letter(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}
