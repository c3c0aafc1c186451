//! RON as a tree in which every value knows its place.
//!
//! The `ron` crate stops at the first fault and keeps no places, so it cannot report several errors
//! in a run. Here every bracket holds the same kind of entries, and [`crate::reader`] decides
//! whether they are the right ones.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use crate::lex::{Fatal, Lexer, OTHER_LINE_BREAKS, Reading, Token};
use crate::limits;
use crate::problem::{Problem, Problems, Quoted};
use crate::source::{Sources, Span};

/// A value and its place.
#[derive(Clone, Debug)]
pub struct Node<'a> {
    /// Where it is written.
    pub span: Span,
    /// What is written there.
    pub value: Value<'a>,
}

/// What a [`Node`] holds.
#[derive(Clone, Debug)]
pub enum Value<'a> {
    /// A finite number.
    Number(f64),
    /// Text in quotes, with its escapes worked out.
    Text(Cow<'a, str>),
    /// `Add`, `true`, a field's name.
    Word(&'a str),
    /// `(...)`, `[...]` or `{...}`, by its opening bracket.
    Group(char, Vec<Entry<'a>>),
    /// A word and the brackets after it: `Carry(0.3)`.
    Call(Box<[Node<'a>; 2]>),
    /// Text that a template put together: its own pieces and its arguments, by turns.
    Joined(Vec<Node<'a>>),
    /// Something whose fault is already reported.
    Invalid,
}

/// What stands between two commas.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// What stands before the colon, if there is one.
    pub key: Option<Box<Node<'a>>>,
    /// The value.
    pub node: Node<'a>,
}

impl<'a> Node<'a> {
    /// Its word or text.
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Word(word) => Some(word),
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// What stands in its brackets, if it has any.
    pub fn entries(&self) -> &[Entry<'a>] {
        match &self.value {
            Value::Group(_, entries) => entries,
            _ => &[],
        }
    }

    /// The error that this is not `expected`.
    pub fn mismatch(&self, sources: &Sources, expected: &str) -> Problem {
        let found = match &self.value {
            Value::Number(_) => "a number".into(),
            Value::Text(_) | Value::Joined(_) => "text in quotes".into(),
            Value::Word(_) | Value::Invalid => format!("{}", Quoted(sources.text(self.span))),
            Value::Group('(', _) => "`(...)`".into(),
            Value::Group('[', _) => "`[...]`".into(),
            Value::Group(..) => "`{...}`".into(),
            Value::Call(call) => {
                let is_braced = matches!(call[1].value, Value::Group('{', _));
                let brackets = if is_braced { "braces" } else { "parentheses" };
                format!("{} with {brackets}", Quoted(sources.text(call[0].span)))
            }
        };
        Problem::error(self.span, format!("expected {expected}, found {found}"))
    }

    /// Looks at one of its fields ahead of reading it.
    pub fn peek(&self, field: &str) -> Option<&Self> {
        let entry = self.entries().iter().find(|entry| {
            matches!(entry.key.as_deref(), Some(Self { value: Value::Word(word), .. }) if *word == field)
        });
        entry.map(|entry| &entry.node).filter(|node| !matches!(node.value, Value::Word("None")))
    }

    /// The brackets after its word, or else itself. RON writes a variant that holds a struct with
    /// two pairs, `Capped((min: 0))`, of which this is the inner one.
    pub fn arguments(&self) -> &Self {
        let Value::Call(call) = &self.value else { return self };
        match call[1].entries() {
            [Entry { key: None, node }] if matches!(node.value, Value::Group('(', _)) => node,
            _ => &call[1],
        }
    }
}

/// Reads a whole file, or returns `None` after a fault that leaves its structure in doubt.
pub(crate) fn parse<'a>(text: &'a str, file: u32, problems: &mut Problems) -> Option<Node<'a>> {
    let mut best = Attempt::new(text, file, Reading::Plain);
    // Guesses come second, so that they never change what valid RON means.
    if !best.is_clean() && text.contains(OTHER_LINE_BREAKS) {
        let other = Attempt::new(text, file, Reading::LongComments);
        best = if other.is_clean() { other } else { best };
    }
    if best.root.is_none() && text.contains(['“', '”', '＂']) {
        let other = Attempt::new(text, file, Reading::CurlyQuotes);
        best = if other.score() > best.score() { other } else { best };
    }
    best.problems.into_sorted().for_each(|problem| problems.push(problem));
    best.root
}

/// The likeliest tree of a file that does not parse, for an editor. A missing value is invalid and
/// empty, a missing comma is passed over, and an open bracket ends with the one around it.
pub(crate) fn salvage(text: &str, file: u32) -> Option<Node<'_>> {
    let mut parser = Parser::new(text, file, Reading::Salvage);
    parser.bump().and_then(|_| parser.value()).ok()
}

/// One reading of a file.
struct Attempt<'a> {
    root: Option<Node<'a>>,
    problems: Problems,
    /// How far it came before a text ran past its line or the structure broke.
    reached: u32,
}

impl<'a> Attempt<'a> {
    fn new(text: &'a str, file: u32, reading: Reading) -> Self {
        let mut parser = Parser::new(text, file, reading);
        let root = parser.document().map_err(|fatal| {
            parser.lexer.problems.push(match parser.runaway {
                Some(span) => fatal
                    .related(span, "this text runs past its line: is its closing quote missing?"),
                None => *fatal,
            });
        });
        let reached = parser.runaway.unwrap_or(parser.span).start;
        Self { root: root.ok(), problems: parser.lexer.problems, reached }
    }

    fn is_clean(&self) -> bool {
        self.problems.errors().is_empty()
    }

    fn score(&self) -> (bool, u32) {
        (self.root.is_some(), self.reached)
    }
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    /// The closing bracket of each group that is open, outermost first.
    open: Vec<char>,
    /// The next token, and its place.
    token: Token<'a>,
    span: Span,
    /// The place of the token before it.
    last: Span,
    /// The first string of several lines, which is the likely cause of a later fault.
    runaway: Option<Span>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, file: u32, reading: Reading) -> Self {
        let (lexer, span) = (Lexer::new(text, file, reading), Span::new(file, 0..0));
        Self { lexer, open: Vec::new(), token: Token::End, span, last: span, runaway: None }
    }

    fn is_salvaging(&self) -> bool {
        self.lexer.reading == Reading::Salvage
    }

    /// Whether a colon follows the next token.
    fn is_at_key(&self) -> bool {
        self.lexer.text[self.span.end as usize..].starts_with(':')
    }

    fn document(&mut self) -> Result<Node<'a>, Fatal> {
        self.bump()?;
        let wrap = "a file is one pair of parentheses around its fields: `(attributes: {...})`";
        if self.token == Token::End {
            return Err(Problem::error(self.span, "the file is empty").help(wrap).into());
        }
        let node = self.value()?;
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

    fn value(&mut self) -> Result<Node<'a>, Fatal> {
        let span = self.span;
        match self.token {
            Token::Mark(opening @ ('(' | '[' | '{')) => return self.group(opening, false),
            Token::Stray(_) if self.is_salvaging() => {}
            Token::Mark(_) | Token::End if self.is_salvaging() => return Ok(self.missing()),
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
        let (Value::Word(word), Token::Mark(opening @ ('(' | '{'))) = (&node.value, &self.token)
        else {
            return Ok(node);
        };
        let mut group = self.group(*opening, *word != "Some")?;
        if let ("Some", Value::Group('(', entries)) = (*word, &mut group.value) {
            // Under RON's `unwrap_variant_newtypes`, a struct shares the parentheses of `Some`.
            let is_wrapped = matches!(entries[..], [Entry { key: None, .. }]);
            return Ok(if is_wrapped { entries.remove(0).node } else { group });
        }
        Ok(Node { span: span.to(group.span), value: Value::Call(Box::new([node, group])) })
    }

    /// Where the blanks before the next token end.
    fn next_start(&self) -> u32 {
        if self.token == Token::End { self.lexer.text.len() as u32 } else { self.span.start }
    }

    /// Stands in for a value that is not typed yet.
    fn missing(&self) -> Node<'a> {
        Node { span: Span { end: self.next_start(), ..self.last.after() }, value: Value::Invalid }
    }

    fn group(&mut self, opening: char, named: bool) -> Result<Node<'a>, Fatal> {
        let start = self.span;
        if self.open.len() == limits::NESTING {
            let message = format!("brackets are nested more than {} deep", limits::NESTING);
            return Err(Problem::error(start, message).into());
        }
        let closing = match opening {
            '(' => ')',
            '[' => ']',
            _ => '}',
        };
        self.bump()?;
        self.open.push(closing);
        let mut entries = Vec::new();
        while self.token != Token::Mark(closing) {
            if matches!(self.token, Token::End | Token::Mark(')' | ']' | '}')) {
                match self.token {
                    _ if !self.is_salvaging() => {}
                    Token::Mark(stray) if !self.open.contains(&stray) => {
                        self.bump()?;
                        continue;
                    }
                    _ => {
                        self.open.pop();
                        let end = self.next_start();
                        return Ok(Node {
                            span: Span { end, ..start },
                            value: Value::Group(opening, entries),
                        });
                    }
                }
                let problem = self.unexpected(&format!("`{closing}`"));
                return Err(problem
                    .related(start, format!("this `{opening}` is still open"))
                    .into());
            }
            entries.push(self.entry()?);
            self.separator(closing)?;
        }
        self.open.pop();
        self.bump()?;
        self.mend_decimal_commas(&mut entries, opening, named);
        Ok(Node { span: start.to(self.last), value: Value::Group(opening, entries) })
    }

    fn entry(&mut self) -> Result<Entry<'a>, Fatal> {
        let first = self.value()?;
        if self.token != Token::Mark(':') {
            return Ok(Entry { key: None, node: first });
        }
        self.bump()?;
        let node =
            if self.is_salvaging() && self.is_at_key() { self.missing() } else { self.value()? };
        Ok(Entry { key: Some(Box::new(first)), node })
    }

    /// Reads the comma after an entry. One that is missing is reported, and reading goes on, where
    /// it is plain that another entry starts.
    fn separator(&mut self, closing: char) -> Result<(), Fatal> {
        let gap = self.text(Span {
            start: self.last.end.min(self.span.start),
            end: self.span.start,
            ..self.span
        });
        match self.token {
            Token::Mark(',') => _ = self.bump()?,
            Token::Mark(')' | ']' | '}') | Token::End => {}
            _ if self.is_salvaging() => {}
            Token::Mark('(' | '[' | '{') | Token::Word(_) | Token::Text(_) | Token::Number(_)
                if self.runaway.is_none()
                    && (gap.contains('\n') || !gap.is_empty() && self.is_at_key()) =>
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
        let is_pair = opening == '(' && !named && entries.len() == 2;
        let is_compact = entries.windows(2).all(|pair| touch(&pair[0], &pair[1]));
        let uses_points = entries.iter().any(has_point);
        let count = entries.len();
        let problems = &mut self.lexer.problems;
        entries.dedup_by(|second, first| {
            let [whole, fraction] = [&first, &second].map(|entry| &text[entry.node.span.range()]);
let is_digit = |c: char| c.is_ascii_digit();
if !(is_number(first) && is_number(second) && touch(first, second) && fraction.starts_with(is_digit)) {
                return false;
            }
            let joined = match first.key {
                Some(_) => true,
                None if is_pair || has_point(first) || has_point(second) => false,
                None if !is_compact => true,
                // One who uses points means two numbers.
                None if uses_points => false,
                // In a list without spaces, only `0,5` and `1,000` look like one number.
                None if opening == '[' => {
                    let is_zero = |digits: &str| digits.trim_start_matches('-') == "0";
                    let is_padded = fraction.starts_with('0') && fraction.len() > 1;
                    let joined = is_zero(whole) && !is_zero(fraction) || is_padded;
                    if !joined && count == 2 && !is_zero(fraction) {
                        let span = first.node.span.to(second.node.span);
                        let problem = Problem::error(span, "this is read as two numbers");
                        let help = "write a decimal point for one number, or a space after the comma for two";
                        problems.push(problem.help(help).into_warning());
                    }
                    joined
                }
                None => true,
            };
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
