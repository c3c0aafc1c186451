//! Typed reads of words from a fixed set, such as `Add` and `Carry(0.3)`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::internals::nearest;

use super::problem::{Problem, Quoted};
use super::reader::Reader;
use super::source::Span;
use super::syntax::{Node, Value};

/// A word from a fixed set, and what follows it in parentheses.
pub(crate) struct Variant<'n> {
    pub(crate) name: &'static str,
    pub(crate) span: Span,
    arguments: Option<&'n Node<'n>>,
}

impl Reader {
    pub(crate) fn boolean(&mut self, node: &Node<'_>) -> Option<bool> {
        self.choice(node, "truth value", &[("true", true), ("false", false)])
    }

    /// Reads one of a fixed set of words, which are each a `what`: "operator".
    pub(crate) fn choice<T: Clone>(
        &mut self,
        node: &Node<'_>,
        what: &str,
        choices: &[(&'static str, T)],
    ) -> Option<T> {
        let known: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        let word = self.word(node, what, &known)?;
        choices.iter().find(|(name, _)| *name == word).map(|(_, value)| value.clone())
    }

    /// Reads one of a fixed set of words, some of which take arguments.
    pub(crate) fn variant<'n>(
        &mut self,
        node: &'n Node<'n>,
        what: &str,
        known: &[&'static str],
    ) -> Option<Variant<'n>> {
        let (word, arguments) = match &node.value {
            Value::Call(call) => (&call[0], Some(&call[1])),
            _ => (node, None),
        };
        Some(Variant { name: self.word(word, what, known)?, span: node.span, arguments })
    }

    /// The parentheses of a variant that needs them, shown to the user as `example`.
    pub(crate) fn arguments<'n>(
        &mut self,
        variant: &Variant<'n>,
        example: &str,
    ) -> Option<&'n Node<'n>> {
        if variant.arguments.is_none() {
            let problem =
                Problem::error(variant.span, format!("`{}` needs parentheses", variant.name));
            self.report(problem.help(format!("write it as in `{example}`")));
        }
        variant.arguments
    }

    /// The one value in a variant's parentheses.
    pub(crate) fn argument<'n>(
        &mut self,
        variant: &Variant<'n>,
        example: &str,
    ) -> Option<&'n Node<'n>> {
        let arguments = self.arguments(variant, example)?;
        self.tuple(arguments, example).map(|[only]| only)
    }

    /// Gives `value` for a variant that takes no arguments.
    pub(crate) fn bare<T>(&mut self, variant: &Variant<'_>, value: T) -> Option<T> {
        if let Some(arguments) = variant.arguments {
            self.report(Problem::error(
                arguments.span,
                format!("`{}` takes no parentheses", variant.name),
            ));
        }
        Some(value)
    }

    /// Reads one of `known`. A near miss is reported and then taken for the word that it is near.
    pub(super) fn word(
        &mut self,
        node: &Node<'_>,
        what: &str,
        known: &[&'static str],
    ) -> Option<&'static str> {
        let written = match &node.value {
            Value::Word(word) => word,
            Value::Text(text) => text.as_ref(),
            _ => return self.mismatch(node, &one_of(known), None),
        };
        let Some(&word) = known.iter().find(|&&word| word == written) else {
            let near = nearest(written, known.iter().copied());
            let problem = Problem::error(node.span, format!("unknown {what} {}", Quoted(written)));
            let problem = problem.help(format!("write {}", one_of(known))).suggest(near);
            self.report(match near {
                Some(near) if near.eq_ignore_ascii_case(written) => {
                    problem.label("capitals matter")
                }
                _ => problem,
            });
            return near;
        };
        if matches!(node.value, Value::Text(_)) {
            let problem = Problem::error(node.span, format!("the {what} `{word}` is in quotes"));
            self.report(problem.help("write it without them"));
        }
        Some(word)
    }
}

pub(super) fn one_of(known: &[&str]) -> String {
    format!("one of `{}`", known.join("`, `"))
}
