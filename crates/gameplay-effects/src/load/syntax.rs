//! RON as a tree in which every value knows its place.
//!
//! The `ron` crate stops at the first fault and keeps no places, so it cannot report several errors
//! in a run. Here every bracket holds the same kind of entries, and [`super::reader`] decides
//! whether they are the right ones.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::lex::{Fatal, Lexer, Token};
use super::limits;
use super::problem::{Problem, Problems, Quoted};
use super::source::Span;

#[derive(Debug)]
pub(crate) struct Node<'a> {
    pub(crate) span: Span,
    pub(crate) value: Value<'a>,
}

#[derive(Debug)]
pub(crate) enum Value<'a> {
    Number(f64),
    Text(Cow<'a, str>),
    /// `Add`, `true`, a field's name.
    Word(&'a str),
    /// `(...)`, `[...]` or `{...}`, by its opening bracket.
    Group(char, Vec<Entry<'a>>),
    /// A word and the parentheses after it: `Carry(0.3)`.
    Call(Box<[Node<'a>; 2]>),
    /// Something whose fault is already reported.
    Invalid,
}

#[derive(Debug)]
pub(crate) struct Entry<'a> {
    pub(crate) key: Option<Box<Node<'a>>>,
    pub(crate) node: Node<'a>,
}

/// Reads a whole file, or returns `None` after a fault that leaves its structure in doubt.
pub(super) fn parse<'a>(text: &'a str, file: u32, problems: &mut Problems) -> Option<Node<'a>> {
    let (lexer, span) = (Lexer::new(text, file, problems), Span::new(file, 0..0));
    let mut parser = Parser { lexer, token: Token::End, span, last: span, runaway: None };
    let mut fatal = match parser.document() {
        Ok(node) => return Some(node),
        Err(fatal) => *fatal,
    };
    if let Some(span) = parser.runaway {
        fatal = fatal.related(span, "this text runs past its line: is its closing quote missing?");
    }
    problems.push(fatal);
    None
}

struct Parser<'a, 'p> {
    lexer: Lexer<'a, 'p>,
    /// The next token, and its place.
    token: Token<'a>,
    span: Span,
    /// The place of the token before it.
    last: Span,
    /// The first string of several lines, which is the likely cause of a later fault.
    runaway: Option<Span>,
}

impl<'a> Parser<'a, '_> {
    fn document(&mut self) -> Result<Node<'a>, Fatal> {
        self.bump()?;
        let wrap = "a file is one pair of parentheses around its fields: `(attributes: {...})`";
        if self.token == Token::End {
            return Err(Problem::error(self.span, "the file is empty").help(wrap).into());
        }
        let node = self.value(0)?;
        if self.token == Token::End {
            return Ok(node);
        }
        let problem = self.unexpected("the end of the file");
        Err(if problem.help.is_some() { problem } else { problem.help(wrap) }.into())
    }

    fn bump(&mut self) -> Result<Token<'a>, Fatal> {
        let (next, span) = self.lexer.next()?;
        if self.runaway.is_none()
            && matches!(next, Token::Text(_))
            && self.text(span).contains('\n')
        {
            self.runaway = Some(span);
        }
        self.last = mem::replace(&mut self.span, span);
        Ok(mem::replace(&mut self.token, next))
    }

    fn text(&self, span: Span) -> &'a str {
        &self.lexer.text[span.range()]
    }

    fn unexpected(&self, expected: &str) -> Problem {
        let found = match self.token {
            Token::End => String::from("the end of the file"),
            _ => format!("{}", Quoted(self.text(self.span))),
        };
        let problem = Problem::error(self.span, format!("expected {expected}, found {found}"));
        let rest = &self.lexer.text[self.span.range().start..];
        match self.token {
            _ if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| rest.starts_with(mark)) => {
                problem.help("this marks a merge conflict; keep one side, and delete the marks")
            }
            Token::Stray('+' | '-' | '*' | '/' | '×' | '÷' | '<' | '>') => {
                problem.help("a formula goes in quotes: \"2 * strength\"")
            }
            Token::Stray(c) if c.is_control() => problem.help(
                "delete this control character; it may come from a terminal or an old editor",
            ),
            Token::Number(_) if self.text(self.last).ends_with(|c: char| c.is_ascii_digit()) => {
                problem.help("write a number without spaces (`1000`), and a comma between two")
            }
            _ => problem,
        }
    }

    fn value(&mut self, depth: usize) -> Result<Node<'a>, Fatal> {
        let span = self.span;
        match self.token {
            Token::Mark(opening @ ('(' | '[' | '{')) => return self.group(opening, false, depth),
            Token::Mark(_) | Token::Stray(_) | Token::End => {
                return Err(self.unexpected("a value").into());
            }
            _ => {}
        }
        let value = match self.bump()? {
            Token::Number(number) => Value::Number(number),
            Token::Text(text) => Value::Text(text),
            Token::Word(word) => Value::Word(word),
            _ => Value::Invalid,
        };
        let node = Node { span, value };
        if !matches!(node.value, Value::Word(_)) || self.token != Token::Mark('(') {
            return Ok(node);
        }
        let mut group = self.group('(', true, depth)?;
        if let (Value::Word("Some"), Value::Group(_, entries)) = (&node.value, &mut group.value)
            && matches!(entries[..], [Entry { key: None, .. }])
        {
            return Ok(entries.remove(0).node);
        }
        Ok(Node { span: span.to(group.span), value: Value::Call(Box::new([node, group])) })
    }

    fn group(&mut self, opening: char, named: bool, depth: usize) -> Result<Node<'a>, Fatal> {
        let start = self.span;
        if depth == limits::NESTING {
            let message = format!("brackets are nested more than {} deep", limits::NESTING);
            return Err(Problem::error(start, message).into());
        }
        let closing = match opening {
            '(' => ')',
            '[' => ']',
            _ => '}',
        };
        self.bump()?;
        let mut entries = Vec::new();
        while self.token != Token::Mark(closing) {
            if matches!(self.token, Token::End | Token::Mark(')' | ']' | '}')) {
                let problem = self.unexpected(&format!("`{closing}`"));
                return Err(problem
                    .related(start, format!("this `{opening}` is still open"))
                    .into());
            }
            entries.push(self.entry(depth + 1)?);
            self.separator(closing)?;
        }
        self.bump()?;
        self.mend_decimal_commas(&mut entries, opening, named);
        Ok(Node { span: start.to(self.last), value: Value::Group(opening, entries) })
    }

    fn entry(&mut self, depth: usize) -> Result<Entry<'a>, Fatal> {
        let first = self.value(depth)?;
        if self.token != Token::Mark(':') {
            return Ok(Entry { key: None, node: first });
        }
        self.bump()?;
        Ok(Entry { key: Some(Box::new(first)), node: self.value(depth)? })
    }

    /// Reads the comma after an entry. One that is missing is reported, and reading goes on, where
    /// it is plain that another entry starts.
    fn separator(&mut self, closing: char) -> Result<(), Fatal> {
        let gap = self.text(Span {
            start: self.last.end.min(self.span.start),
            end: self.span.start,
            ..self.span
        });
        let is_key = || self.lexer.text[self.span.end as usize..].starts_with(':');
        match self.token {
            Token::Mark(',') => _ = self.bump()?,
            Token::Mark(')' | ']' | '}') | Token::End => {}
            Token::Mark('(' | '[' | '{') | Token::Word(_) | Token::Text(_) | Token::Number(_)
                if self.runaway.is_none()
                    && (gap.contains('\n') || !gap.is_empty() && is_key()) =>
            {
                let problem = Problem::error(self.last.after(), "a comma is missing");
                self.lexer.problems.push(problem.label("add `,` here"));
            }
            _ => return Err(self.unexpected(&format!("`,` or `{closing}`")).into()),
        }
        Ok(())
    }

    /// Reports each `0,5` that RON would read as two numbers where one may have been meant.
    fn mend_decimal_commas(&mut self, entries: &mut Vec<Entry<'a>>, opening: char, named: bool) {
        let text = self.lexer.text;
        let is_number =
            |entry: &Entry<'_>| matches!(entry.node.value, Value::Number(_) | Value::Invalid);
        let has_point = |entry: &Entry<'_>| text[entry.node.span.range()].contains('.');
        let touch = |a: &Entry<'_>, b: &Entry<'_>| {
            text.get(a.node.span.end as usize..b.node.span.start as usize) == Some(",")
        };
        // `(1,5)` is a pair, and `[1,1,0.5]` was written without spaces by one who uses points.
        let is_pair = opening == '(' && !named && entries.len() == 2;
        let is_compact = entries.windows(2).all(|pair| touch(&pair[0], &pair[1]))
            && entries.iter().any(has_point);
        let problems = &mut *self.lexer.problems;
        entries.dedup_by(|second, first| {
            let joined = is_number(first)
                && is_number(second)
                && touch(first, second)
                && text[second.node.span.range()].starts_with(|c: char| c.is_ascii_digit())
                && (first.key.is_some()
                    || !(is_pair || is_compact || has_point(first) || has_point(second)));
            if joined {
                let span = first.node.span.to(second.node.span);
                let message =
                    format!("{} has a comma inside a number", Quoted(&text[span.range()]));
                let help = "write a decimal point (`0.5`), no thousands separator (`1000`), and a \
                            space between two numbers (`0, 5`)";
                problems.push(Problem::error(span, message).help(help));
                first.node = Node { span, value: Value::Invalid };
            }
            joined
        });
    }
}
