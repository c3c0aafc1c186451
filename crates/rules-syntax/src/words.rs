//! Typed reads of words from a fixed set, such as `Add` and `Carry(0.3)`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::problem::{Problem, Quoted};
use crate::reader::{Fields, Reader};
use crate::schema::{Choice, Shape};
use crate::suggest::nearest;
use crate::syntax::{Node, Value};

/// The variant of a [`Choice`] that a file names, and what stands in its parentheses.
#[derive(Debug)]
pub enum Chosen<'n> {
    /// A word without parentheses.
    Bare(&'static str),
    /// A word and its one value.
    Value(&'static str, &'n Node<'n>),
    /// A word and its fields.
    Fields(&'static str, Fields<'n>),
}

impl<C> Reader<C> {
    /// Reads `true` or `false`.
    pub fn boolean(&mut self, node: &Node<'_>) -> Option<bool> {
        self.word(node, "truth value", ["true", "false"].into_iter()).map(|word| word == "true")
    }

    /// Reads one of the variants of `choice`, with the parentheses that it needs.
    pub fn choose<'n>(&mut self, node: &'n Node<'n>, choice: &Choice) -> Option<Chosen<'n>> {
        let (word, has_arguments) = match &node.value {
            Value::Call(call) => (&call[0], true),
            _ => (node, false),
        };
        let name = self.word(word, choice.what, choice.variants.iter().map(|known| known.name))?;
        let (variant, arguments) = (choice.variant(name)?, node.arguments());
        match (variant.holds, has_arguments) {
            (None, false) => Some(Chosen::Bare(name)),
            (None, true) => {
                let message = format!("`{name}` takes no parentheses");
                self.report(Problem::error(arguments.span, message));
                Some(Chosen::Bare(name))
            }
            (Some(_), false) => {
                let problem = Problem::error(node.span, format!("`{name}` needs parentheses"));
                self.refuse(problem.help(format!("write it as in `{}`", variant.example)))
            }
            (Some(Shape::Record(record)), true) => {
                Some(Chosen::Fields(name, self.fields(arguments, record)))
            }
            (Some(_), true) => {
                let Value::Call(call) = &node.value else { return None };
                self.tuple(&call[1], variant.example).map(|[only]| Chosen::Value(name, only))
            }
        }
    }

    /// Reads one of `known`. A near miss is reported and then taken for the word that it is near.
    pub(crate) fn word(
        &mut self,
        node: &Node<'_>,
        what: &str,
        known: impl Iterator<Item = &'static str> + Clone,
    ) -> Option<&'static str> {
        let Some(written) = node.as_str() else { return self.mismatch(node, &one_of(known), None) };
        let Some(word) = known.clone().find(|&word| word == written) else {
            let near = nearest(written, known.clone());
            let problem = Problem::error(node.span, format!("unknown {what} {}", Quoted(written)));
            let problem = problem.help(format!("write {}", one_of(known))).suggest(near);
            self.report(match near {
                Some(near) if near.eq_ignore_ascii_case(written) => {
                    problem.label("capitals matter")
                }
                _ => problem,
            });
            self.guesses.extend(near.map(|near| (node.span, near)));
            return near;
        };
        if matches!(node.value, Value::Text(_)) {
            let problem = Problem::error(node.span, format!("the {what} `{word}` is in quotes"));
            self.report(problem.help("write it without them"));
        }
        Some(word)
    }
}

pub(crate) fn one_of(known: impl Iterator<Item = &'static str>) -> String {
    format!("one of `{}`", known.collect::<Vec<_>>().join("`, `"))
}
