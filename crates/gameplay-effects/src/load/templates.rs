//! Effects made from templates. Each use is written out as the tree of a plain effect, whose nodes
//! keep their places in the template and in the arguments.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Range;

use gameplay_stats::internals::nearest;
use rules_syntax::internals::{
    Entry, Name, Node, Problem, Quoted, Shape, Span, Store, Value, defined_twice,
};

use super::{Reader, format as described};

/// The values, and bytes of text, that all uses of templates may come to.
const MAX_SIZE: usize = 20_000_000;

#[derive(Default)]
pub(super) struct Templates<'n> {
    by_name: BTreeMap<String, Template<'n>>,
    /// How much of [`MAX_SIZE`] is used up.
    size: usize,
}

struct Template<'n> {
    name: Span,
    /// Each argument, and its default if it has one.
    arguments: Vec<(Name, Option<&'n Node<'n>>)>,
    effect: Option<&'n Node<'n>>,
    is_used: bool,
}

/// What a use gives for an argument. A table's cell has no shape until its place gives it one.
pub(super) type Argument<'a, 'n> = Box<dyn Fn(&mut Reader<'n>, Shape) -> Node<'n> + 'a>;

/// One use of a template, kept so that an error can point at both.
#[derive(Debug)]
pub(super) struct Use {
    /// The effect's name, and all that is written for it.
    name: Span,
    whole: Span,
    /// Where each argument was given, and where the template puts it.
    blanks: Vec<(Span, Span)>,
}

impl Use {
    /// Adds to `problem` whichever of the template and the use it does not point at.
    pub(super) fn explain(&self, problem: Problem) -> Problem {
        let span = problem.span();
        let blanks = self.blanks.iter().filter(|(given, _)| given.contains(span)).take(3);
        let problem = blanks.fold(problem, |problem, &(_, blank)| {
            problem.related(blank, "the template puts it here")
        });
        if self.whole.contains(span) {
            return problem;
        }
        problem.related(self.name, "in this use of the template")
    }
}

impl<'n> Templates<'n> {
    pub(super) fn define(&mut self, reader: &mut Reader<'n>, name: Name, node: &'n Node<'n>) {
        let fields = reader.fields(node, &described::TEMPLATE);
        let required = reader.items(&fields, "takes", Reader::name).into_iter().map(|n| (n, None));
        let optional = reader.map(&fields, "defaults").into_iter().map(|(n, node)| (n, Some(node)));
        let mut arguments: Vec<(Name, _)> = Vec::new();
        for (name, default) in required.chain(optional) {
            // One in `takes` may have a default too.
            match arguments.iter_mut().find(|(known, _)| known.text == name.text) {
                Some((_, known)) => *known = default,
                None => arguments.push((name, default)),
            }
        }
        let effect = reader.field(&fields, "effect", |reader, node| {
            let fields = reader.fields(node, &described::EFFECT);
            if let Some(inner) = fields.get("template").or(fields.get("with")) {
                let problem = Problem::error(inner.span, "a template cannot use another template");
                return reader.refuse(problem.help("give it more arguments, with `defaults`"));
            }
            Some(node).filter(|node| matches!(node.value, Value::Group('(', _)))
        });
        let template = Template { name: name.span, arguments, effect, is_used: false };
        match self.by_name.get(&name.text) {
            Some(first) => reader.report(defined_twice(&name, first.name)),
            None => _ = self.by_name.insert(name.text, template),
        }
    }

    /// The names of a template's arguments, if there is such a template.
    pub(super) fn arguments(&mut self, reader: &mut Reader<'_>, name: &Name) -> Option<Vec<Name>> {
        if let Some(template) = self.by_name.get_mut(&name.text) {
            template.is_used = true;
            return Some(template.arguments.iter().map(|(name, _)| name.clone()).collect());
        }
        if !reader.has_gaps {
            let problem =
                Problem::error(name.span, format!("unknown template {}", Quoted(&name.text)));
            reader.report(problem.suggest(nearest(&name.text, self.by_name.keys().map(|n| &**n))));
        }
        None
    }

    /// Writes out the effect `name`, if `node` names a template. Its own lists go after the
    /// template's, and its other fields replace the template's.
    pub(super) fn apply(
        &mut self,
        reader: &mut Reader<'n>,
        store: &'n Store<'n>,
        name: Span,
        node: &'n Node<'n>,
    ) -> Option<(&'n Node<'n>, Use)> {
        node.peek("template").or(node.peek("with"))?;
        let fields = reader.fields(node, &described::EFFECT);
        let Some(template) = fields.get("template") else {
            let message = "`with` gives a template's arguments, but the effect names no `template`";
            return reader.refuse(Problem::error(fields.get("with")?.span, message));
        };
        let template = reader.name(template)?;
        let known = self.arguments(reader, &template)?;
        let given = reader.map(&fields, "with").into_iter().filter_map(|(name, node)| {
            let value: Argument<'_, 'n> = Box::new(move |_, _| node.clone());
            Some((find_argument(reader, &known, &name)?, value))
        });
        let given: Vec<_> = given.collect();
        let (mut entries, usage) =
            self.write(reader, &template, name, name.to(node.span), &given)?;
        for own in node.entries() {
            let field = own.key.as_deref().and_then(Node::as_str);
            let holds = field.and_then(|field| described::EFFECT.field(field)).map(|f| f.holds);
            let is_same =
                |entry: &&mut Entry<'_>| entry.key.as_deref().and_then(Node::as_str) == field;
            let Some(inherited) = entries.iter_mut().find(is_same) else {
                entries.push(own.clone());
                continue;
            };
            match (holds, &mut inherited.node.value, &own.node.value) {
                (Some(Shape::List(_)), Value::Group('[', items), Value::Group('[', more)) => {
                    items.extend_from_slice(more);
                }
                _ => *inherited = own.clone(),
            }
        }
        Some((store.keep(Node { span: node.span, value: Value::Group('(', entries) }), usage))
    }

    /// The fields of a template's effect, with the arguments of the use at `whole` put in.
    pub(super) fn write(
        &mut self,
        reader: &mut Reader<'n>,
        template: &Name,
        name: Span,
        whole: Span,
        given: &[(&str, Argument<'_, 'n>)],
    ) -> Option<(Vec<Entry<'n>>, Use)> {
        let Template { arguments, effect, .. } = self.by_name.get(&template.text)?;
        let is_given = |name: &Name| given.iter().any(|&(given, _)| given == name.text);
        if let Some((missing, _)) =
            arguments.iter().find(|(n, default)| default.is_none() && !is_given(n))
        {
            let (template, argument) = (Quoted(&template.text), Quoted(&missing.text));
            let problem = Problem::error(
                name,
                format!("the template {template} needs the argument {argument}"),
            )
            .related(missing.span, "it has no default")
            .help("give it a value here, or one in the template's `defaults`");
            return reader.refuse(problem);
        }
        let mut filler =
            Filler { reader, arguments, given, blanks: Vec::new(), size: &mut self.size };
        let filled = filler.fill((*effect)?, Shape::Record(&described::EFFECT));
        let usage = Use { name, whole, blanks: filler.blanks };
        if self.size > MAX_SIZE {
            let message = format!(
                "the uses of templates come to more than {MAX_SIZE} values and bytes of text"
            );
            return reader.gap(Problem::error(name, message));
        }
        let Value::Group(_, entries) = filled.value else { return None };
        Some((entries, usage))
    }

    /// A warning for each template that nothing uses, since only a use checks it.
    pub(super) fn unused(&self) -> impl Iterator<Item = Problem> {
        self.by_name.iter().filter(|(_, template)| !template.is_used).map(|(name, template)| {
            let message = format!("no effect uses the template {}", Quoted(name));
            Problem::error(template.name, message).into_warning()
        })
    }
}

/// The argument that `name` means. A near miss is reported and then taken for it.
fn find_argument<'a>(reader: &mut Reader<'_>, known: &'a [Name], name: &Name) -> Option<&'a str> {
    let names = known.iter().map(|known| known.text.as_str());
    names.clone().find(|&known| known == name.text).or_else(|| {
        let near = nearest(&name.text, names.clone());
        reader.report(unknown_argument(name.span, &name.text, names).suggest(near));
        near
    })
}

fn unknown_argument<'a>(span: Span, name: &str, known: impl Iterator<Item = &'a str>) -> Problem {
    let known: Vec<_> = known.take(20).map(|name| Quoted(name).to_string()).collect();
    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
    Problem::error(span, format!("unknown argument {}", Quoted(name)))
        .help(format!("the template takes {known}"))
}

/// Puts the arguments of one use into a copy of its template.
struct Filler<'a, 'n> {
    reader: &'a mut Reader<'n>,
    arguments: &'a [(Name, Option<&'n Node<'n>>)],
    given: &'a [(&'a str, Argument<'a, 'n>)],
    blanks: Vec<(Span, Span)>,
    size: &'a mut usize,
}

impl<'n> Filler<'_, 'n> {
    fn fill(&mut self, node: &'n Node<'n>, shape: Shape) -> Node<'n> {
        *self.size += 1 + node.as_str().map_or(0, str::len);
        let value = match &node.value {
            _ if *self.size > MAX_SIZE => Value::Invalid,
            Value::Text(text) if text.contains('$') => return self.text(text, node.span, shape),
            Value::Group(bracket, entries) => {
                let filled = entries.iter().enumerate().map(|(index, entry)| {
                    let key = entry.key.as_deref();
                    Entry {
                        key: key.map(|key| Box::new(self.fill(key, Shape::Text))),
                        node: self
                            .fill(&entry.node, shape.inside(key.and_then(Node::as_str), index)),
                    }
                });
                Value::Group(*bracket, filled.collect())
            }
            Value::Call(call) => {
                let shape = shape.arguments(call[0].as_str().unwrap_or_default());
                let is_record = matches!(shape, Shape::Record(_));
                let mut group =
                    self.fill(if is_record { node.arguments() } else { &call[1] }, shape);
                group.span = call[1].span;
                Value::Call(Box::new([call[0].clone(), group]))
            }
            other => other.clone(),
        };
        Node { span: node.span, value }
    }

    /// A text that is one blank becomes the argument, whatever that is. In a longer text, each blank
    /// becomes a part of the formula or of the name.
    fn text(&mut self, text: &'n str, span: Span, shape: Shape) -> Node<'n> {
        let is_formula = matches!(shape, Shape::Amount | Shape::Number);
        let own = |reader: &Reader<'_>, part: Range<usize>| Node {
            span: reader.sources.inside(span, part.clone()),
            value: Value::Text(text[part].into()),
        };
        let (mut pieces, mut copied) = (Vec::new(), 0);
        for (blank, name) in blanks(text) {
            let (name, place) = (&text[name], self.reader.sources.inside(span, blank.clone()));
            if blank.len() == text.len() {
                return self.argument(name, place, shape);
            }
            pieces.push(own(self.reader, copied..blank.start));
            pieces.push(self.argument(
                name,
                place,
                if is_formula { Shape::Amount } else { Shape::Text },
            ));
            copied = blank.end;
        }
        pieces.push(own(self.reader, copied..text.len()));
        if is_formula {
            return Node { span, value: Value::Joined(pieces) };
        }
        let parts = pieces.iter().map(|piece| match piece.value {
            Value::Number(number) => Some(number.to_string()),
            _ => self.reader.text(piece),
        });
        let name = parts.collect::<Option<String>>();
        Node { span, value: name.map_or(Value::Invalid, |name| Value::Text(name.into())) }
    }

    fn argument(&mut self, name: &str, blank: Span, shape: Shape) -> Node<'n> {
        let given = self.given.iter().find(|&&(given, _)| given == name);
        let default = || self.arguments.iter().find(|(known, _)| known.text == name)?.1.cloned();
        let value = match given {
            _ if *self.size > MAX_SIZE => return Node { span: blank, value: Value::Invalid },
            Some((_, value)) => Some(value(self.reader, shape)),
            None => default(),
        };
        let Some(value) = value else {
            let known = self.arguments.iter().map(|(known, _)| known.text.as_str());
            let near = nearest(name, known.clone()).map(|near| format!("${near}"));
            self.reader.report(unknown_argument(blank, name, known).suggest(near.as_deref()));
            return Node { span: blank, value: Value::Invalid };
        };
        *self.size += value.span.range().len();
        self.blanks.push((value.span, blank));
        value
    }
}

/// Each `$name` or `${name}` in `text`: its bytes, and those of the name alone.
pub(crate) fn blanks(text: &str) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    text.match_indices('$').filter_map(|(start, _)| {
        let is_braced = usize::from(text[start + 1..].starts_with('{'));
        let from = start + 1 + is_braced;
        let rest = &text[from..];
        let is_end = |c: char| match is_braced {
            0 => !(c.is_alphanumeric() || c == '_'),
            _ => c == '}' || c == '$',
        };
        let to = from + rest.find(is_end).unwrap_or(rest.len());
        let is_closed = is_braced == 0 || text[to..].starts_with('}');
        (to > from && is_closed).then_some((start..to + is_braced, from..to))
    })
}
