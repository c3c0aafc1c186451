//! Finds where each name is defined and used, by walking the trees along their description.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use modifiers_magnitude::Formula;
use rules_syntax::internals::{Node, Shape, Sources, Span, Value};

use crate::load::vocabulary::{WORDS, split_name};
use crate::load::{Definitions, blanks};

/// One place that defines or uses a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mention {
    /// What it names: a kind from a [`Shape::Definition`], such as `"attribute"` or `"tag"`.
    pub kind: &'static str,
    /// The name.
    pub name: String,
    /// For an argument, its template.
    pub template: Option<String>,
    /// The number of the file.
    pub file: usize,
    /// The bytes of the name alone, without quotes or prefixes.
    pub range: Range<usize>,
    /// Whether this place defines the name. Any number of places may define a tag.
    pub is_definition: bool,
    /// If the name is a key, as an effect's is, the bytes from it to the end of its value.
    pub extent: Option<Range<usize>>,
}

/// The mentions in `trees`, and in what templates and tables made, by file and offset.
pub(super) fn find<'n>(
    trees: impl Iterator<Item = (&'n Node<'n>, Shape)>,
    defined: &Definitions<'n>,
    sources: &Sources,
) -> Vec<Mention> {
    let mut finder = Finder { sources, found: Vec::new(), template: None };
    trees.for_each(|(root, shape)| finder.walk(root, shape));
    // An argument or a cell has a shape only where it is put.
    for (kind, name, body, shape) in defined.made() {
        finder.add(&name.text, sources.inside(name.span, 0..name.text.len()), Ok(kind));
        finder.walk(body, shape);
    }
    let mut found = finder.found;
    found.sort_by_key(|(mention, _)| (mention.file, mention.range.start));
    found.dedup_by_key(|(mention, _)| (mention.file, mention.range.start));

    let definitions = found.iter().map(|(mention, _)| mention).filter(|m| m.is_definition);
    let definitions: BTreeSet<_> = definitions.map(|m| (m.kind, m.name.clone())).collect();
    let resolved = found.into_iter().map(|(mention, kinds)| {
        let is_defined =
            |kind: &&&'static str| definitions.contains(&(**kind, mention.name.clone()));
        // A tag needs no definition, since it may be a part of a dotted one.
        let kind = kinds.iter().find(is_defined).or(kinds.iter().find(|&&kind| kind == "tag"));
        Mention { kind: kind.map_or(mention.kind, |kind| kind), ..mention }
    });
    resolved.collect()
}

/// The kind that a place defines, or else the kinds that it may use.
type Role = Result<&'static str, &'static [&'static str]>;

struct Finder<'a> {
    sources: &'a Sources,
    /// Each mention, and the kinds that it may turn out to be of.
    found: Vec<(Mention, &'static [&'static str])>,
    /// The template that is being defined or used.
    template: Option<String>,
}

impl Finder<'_> {
    fn walk(&mut self, node: &Node<'_>, shape: Shape) {
        match &node.value {
            Value::Text(text) => self.text(text, node.span, shape),
            Value::Joined(pieces) => {
                // What stands after a prefix is in a piece of its own.
                for (index, piece) in pieces.iter().enumerate().skip(1).step_by(2) {
                    let before = pieces[index - 1].as_str().unwrap_or_default();
                    let prefix =
                        Formula::words(before).last().filter(|word| word.end == before.len());
                    let kinds = prefix.map(|word| split_name(&before[word]).1);
                    self.walk(piece, kinds.map_or(shape, Shape::Name));
                }
            }
            Value::Call(call) => {
                let holds = shape.arguments(call[0].as_str().unwrap_or_default());
                let is_record = matches!(holds, Shape::Record(_));
                self.walk(if is_record { node.arguments() } else { &call[1] }, holds);
            }
            _ => {}
        }
        for (index, entry) in node.entries().iter().enumerate() {
            let key = entry.key.as_deref();
            let (name, outer) = (key.and_then(Node::as_str), self.template.clone());
            match (shape.key(), name) {
                (Shape::Definition("template"), _) => self.template = name.map(String::from),
                (_, Some("with")) => {
                    self.template = node.peek("template").and_then(Node::as_str).map(String::from);
                }
                _ => {}
            }
            if let Some(key) = key {
                let earlier = self.found.len();
                self.walk(key, shape.key());
                for (mention, _) in &mut self.found[earlier..] {
                    mention.extent = Some(self.sources.written(key.span.to(entry.node.span)));
                }
            }
            self.walk(&entry.node, shape.inside(name, index));
            self.template = outer;
        }
    }

    fn text(&mut self, text: &str, span: Span, shape: Shape) {
        if text.len() > Formula::MAX_LEN {
            return;
        }
        let sources = self.sources;
        let blanks: Vec<_> = blanks(text).filter(|_| self.template.is_some()).collect();
        for (_, name) in &blanks {
            self.add(&text[name.clone()], sources.inside(span, name.clone()), Err(&["argument"]));
        }
        let mut add = |part: Range<usize>, role| {
            let is_blank =
                |(blank, _): &(Range<usize>, _)| blank.start <= part.end && part.start <= blank.end;
            if !blanks.iter().any(is_blank) {
                self.add(&text[part.clone()], sources.inside(span, part), role);
            }
        };
        match shape {
            Shape::Definition(kind) => add(0..text.len(), Ok(kind)),
            Shape::Name(["measure"]) => {
                text.find('.').into_iter().for_each(|dot| add(dot + 1..text.len(), Err(&["pool"])));
            }
            Shape::Name(kinds) | Shape::Either(&Shape::Name(kinds), _) => {
                add(0..text.len(), Err(kinds));
            }
            // A list of points may be a table's column.
            Shape::Amount | Shape::Number | Shape::List(Shape::Tuple(_)) => {
                for word in Formula::words(text) {
                    let written = &text[word.clone()];
                    let is_call = text[word.end..].trim_start().starts_with('(');
                    match (split_name(written), written.split_once('.')) {
                        ((0, _), Some((table, _))) => {
                            add(word.start..word.start + table.len(), Err(&["table"]));
                        }
                        _ if is_call || WORDS.iter().any(|known| known.example == written) => {}
                        ((prefix, kinds), _) => add(word.start + prefix..word.end, Err(kinds)),
                    }
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, name: &str, span: Span, role: Role) {
        let kinds = role.err().unwrap_or_default();
        let Some(kind) = role.ok().or(kinds.first().copied()) else { return };
        // A name that a template put together is written nowhere.
        if name.is_empty() || self.sources.text(span).contains('$') && !name.contains('$') {
            return;
        }
        let mention = Mention {
            kind,
            name: name.into(),
            template: self.template.clone().filter(|_| kind == "argument"),
            file: span.file as usize,
            range: self.sources.written(span),
            is_definition: role.is_ok(),
            extent: None,
        };
        self.found.push((mention, kinds));
    }
}
