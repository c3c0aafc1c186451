//! RON text cut into tokens with its comments among them, which the loader's tree leaves out.

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A comment, or an attribute such as `#![enable(implicit_some)]`.
    Comment,
    /// A word, a number, or text in quotes.
    Atom,
    /// Any other character, such as a bracket.
    Mark(char),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) start: usize,
    /// How many `\n` stand between it and the token before.
    pub(super) breaks: usize,
}

impl Token<'_> {
    /// Whether nothing can follow it on its line.
    pub(super) fn ends_line(&self) -> bool {
        self.kind == Kind::Comment && !self.text.starts_with("/*")
    }
}

/// The tokens of any text. A comment or a quote that is never closed runs to the end.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start_matches(is_blank);
        let start = text.len() - rest.len();
        let breaks = text[end..start].matches('\n').count();
        let (kind, length) = measure(rest, rest.chars().next()?);
        end = start + length.unwrap_or(rest.len());
        Some(Token { kind, text: &text[start..end], start, breaks })
    })
}

pub(super) fn is_in_comment(text: &str, offset: usize) -> bool {
    tokens(text).take_while(|token| token.start < offset).last().is_some_and(|last| {
        last.kind == Kind::Comment
            && offset < last.start + last.text.len() + usize::from(last.ends_line())
    })
}

pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
}

/// The kind of the token at the start of `rest`, and its length if it has an end.
fn measure(rest: &str, first: char) -> (Kind, Option<usize>) {
    let in_atom = |c: char| c.is_alphanumeric() || "_+-.#".contains(c);
    match rest.as_bytes() {
        [b'/', b'/', ..] => (Kind::Comment, rest.find(['\n', '\r'])),
        [b'/', b'*', ..] => (Kind::Comment, block_comment(rest)),
        [b'#', b'!', ..] => (Kind::Comment, rest.find(']').map(|end| end + 1)),
        [b'"', ..] => (Kind::Atom, quoted(rest, 1, '"')),
        [b'b', b'\'', ..] => (Kind::Atom, quoted(rest, 2, '\'')),
        [b'r', ..] if rest[1..].trim_start_matches('#').starts_with('"') => {
            let (opening, body) = rest.split_once('"').unwrap_or_default();
            let closing = format!("\"{}", &opening[1..]);
            (Kind::Atom, body.find(&closing).map(|end| opening.len() + 1 + end + closing.len()))
        }
        _ if in_atom(first) => (Kind::Atom, rest.find(|c| !in_atom(c))),
        _ => (Kind::Mark(first), Some(first.len_utf8())),
    }
}

fn quoted(rest: &str, opening: usize, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let end = rest[opening..].find(|c| {
        let closes = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    });
    end.map(|end| opening + end + 1)
}

fn block_comment(rest: &str) -> Option<usize> {
    let (mut at, mut depth) = (2, 1_usize);
    while depth > 0 {
        match rest.as_bytes()[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            [] => return None,
            _ => at += 1,
        }
    }
    Some(at)
}
