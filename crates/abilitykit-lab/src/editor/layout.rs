//! Decides where the blanks and line breaks of a RON file go.
//!
//! The formatter of the `ron2` crate drops blank lines, and moves a comment at the end of a line to
//! the next, where it describes another entry. So the layout is our own.

use std::iter::Peekable;
use std::vec;

use unicode_width::UnicodeWidthStr;

use super::tokens::{Kind, Token, tokens};

const WIDTH: usize = 120;
const INDENT: &str = "    ";
/// More than the loader takes.
const NESTING: usize = 100;

/// What stands between two commas, or a comment outside of that.
struct Item<'a> {
    /// The line breaks before it.
    breaks: usize,
    is_comment: bool,
    pieces: Vec<Piece<'a>>,
}

enum Piece<'a> {
    Token(Token<'a>),
    Group(Group<'a>),
}

/// A pair of brackets.
struct Group<'a> {
    opening: char,
    closing: char,
    items: Vec<Item<'a>>,
    /// Whether it takes a line for each item, however short they are.
    is_spread: bool,
}

/// Lays out text whose lines end in `\n`, or gives the line and column from 1 at which it is not RON.
pub(super) fn lay_out(text: &str) -> Result<String, (usize, usize)> {
    let mut parser = Parser { tokens: tokens(text).collect::<Vec<_>>().into_iter().peekable() };
    let Some(mut items) = parser.items(None, 0) else {
        let at = parser.tokens.peek().map_or(text.trim_end().len(), |token| token.start);
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        return Err((text[..at].matches('\n').count() + 1, line.chars().count() + 1));
    };
    let mut printer = Printer { out: String::with_capacity(text.len()), depth: 0 };
    for piece in items.iter_mut().flat_map(|item| &mut item.pieces) {
        if let Piece::Group(outermost) = piece {
            outermost.is_spread = !outermost.items.is_empty();
        }
    }
    printer.lines(&items, "", false);
    Ok(format!("{}\n", printer.out.trim_start()))
}

struct Parser<'a> {
    tokens: Peekable<vec::IntoIter<Token<'a>>>,
}

impl<'a> Parser<'a> {
    /// Reads up to and with `closing`, or else a whole file.
    fn items(&mut self, closing: Option<char>, depth: usize) -> Option<Vec<Item<'a>>> {
        let (mut items, mut wants_entry) = (Vec::new(), true);
        loop {
            let mut comments = self.comments();
            let next = self.tokens.peek().copied();
            let starts_entry = next.is_some_and(|next| starts_value(next.kind));
            // A comment that leads an entry on its line stays with it.
            let leading = comments.pop_if(|_| starts_entry && next.is_some_and(|n| n.breaks == 0));
            items.extend(comments.into_iter().map(comment));
            match next {
                Some(first) if starts_entry && wants_entry => {
                    let mut pieces = Vec::from_iter(leading.map(Piece::Token));
                    let mut after = self.value(&mut pieces, depth)?;
                    if let Some(colon) = self.tokens.next_if(|next| next.kind == Kind::Mark(':')) {
                        let between = after.into_iter().chain([colon]).chain(self.comments());
                        pieces.extend(between.map(Piece::Token));
                        after = self.value(&mut pieces, depth)?;
                    }
                    let breaks = leading.unwrap_or(first).breaks;
                    items.push(Item { breaks, is_comment: false, pieces });
                    items.extend(after.into_iter().map(comment));
                    let is_comma = |next: &Token<'_>| depth > 0 && next.kind == Kind::Mark(',');
                    wants_entry = self.tokens.next_if(is_comma).is_some();
                }
                _ if next.map(|next| next.kind) == closing.map(Kind::Mark) => {
                    self.tokens.next();
                    return (depth > 0 || !wants_entry).then_some(items);
                }
                _ => return None,
            }
        }
    }

    /// Reads an atom, brackets or both into `pieces`, and gives the comments after them.
    fn value(&mut self, pieces: &mut Vec<Piece<'a>>, depth: usize) -> Option<Vec<Token<'a>>> {
        let mut first = self.tokens.next_if(|next| starts_value(next.kind) && depth < NESTING)?;
        if first.kind == Kind::Atom {
            pieces.push(Piece::Token(first));
            let after = self.comments();
            let is_word = first.text.starts_with(char::is_alphabetic);
            let Some(opening) = self.tokens.next_if(|next| is_word && next.kind == Kind::Mark('('))
            else {
                return Some(after);
            };
            pieces.extend(after.into_iter().map(Piece::Token));
            first = opening;
        }
        let (opening, closing) = brackets(first.kind)?;
        let items = self.items(Some(closing), depth + 1)?;
        let is_spread = items.first().is_some_and(|first| first.breaks > 0)
            || items.iter().any(|item| item.is_comment);
        pieces.push(Piece::Group(Group { opening, closing, items, is_spread }));
        Some(self.comments())
    }

    fn comments(&mut self) -> Vec<Token<'a>> {
        std::iter::from_fn(|| self.tokens.next_if(|next| next.kind == Kind::Comment)).collect()
    }
}

fn brackets(kind: Kind) -> Option<(char, char)> {
    [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(|pair| kind == Kind::Mark(pair.0))
}

fn starts_value(kind: Kind) -> bool {
    kind == Kind::Atom || brackets(kind).is_some()
}

fn comment(token: Token<'_>) -> Item<'_> {
    Item { breaks: token.breaks, is_comment: true, pieces: vec![Piece::Token(token)] }
}

/// Whether a space goes before the piece at `index`.
fn is_spaced(pieces: &[Piece<'_>], index: usize) -> bool {
    let kind = |index: usize| match &pieces[index] {
        Piece::Token(token) => Some(token.kind),
        Piece::Group(_) => None,
    };
    index > 0
        && kind(index) != Some(Kind::Mark(':'))
        && (kind(index) == Some(Kind::Comment)
            || matches!(kind(index - 1), Some(Kind::Comment | Kind::Mark(':'))))
}

/// `pieces` on one line, unless they need several.
fn flat(pieces: &[Piece<'_>]) -> Option<String> {
    let mut line = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        line += if is_spaced(pieces, index) { " " } else { "" };
        match piece {
            Piece::Token(token) if token.ends_line() || token.text.contains('\n') => return None,
            Piece::Token(token) => line += token.text,
            Piece::Group(group) => line += &group.flat()?,
        }
    }
    Some(line)
}

impl Group<'_> {
    fn flat(&self) -> Option<String> {
        if self.is_spread {
            return None;
        }
        let (opening, closing) = self.ends();
        let items: Option<Vec<_>> = self.items.iter().map(|item| flat(&item.pieces)).collect();
        Some([opening, items?.join(", "), closing].concat())
    }

    /// Its brackets, as they are written on a line with entries.
    fn ends(&self) -> (String, String) {
        let space = if self.opening == '{' && !self.items.is_empty() { " " } else { "" };
        (format!("{}{space}", self.opening), format!("{space}{}", self.closing))
    }

    /// If only the brackets that end its last entry are spread: the text before them, those brackets,
    /// and the text after them.
    ///
    /// ```text
    /// (duration: 4, modifiers: [
    ///     ...
    /// ])
    /// ```
    fn hug(&self) -> Option<(String, &Self, String)> {
        let (last, others) = self.items.split_last().filter(|_| !self.is_spread)?;
        let (Piece::Group(inner), lead) = last.pieces.split_last()? else { return None };
        let (mut head, closing) = self.ends();
        for other in others {
            head += &(flat(&other.pieces)? + ", ");
        }
        head += &flat(lead)?;
        head += if is_spaced(&last.pieces, lead.len()) { " " } else { "" };
        if inner.is_spread {
            return Some((head, inner, closing));
        }
        let (more, innermost, tail) = inner.hug()?;
        Some((head + &more, innermost, tail + &closing))
    }

    /// Whether it holds only numbers, or pairs of them, as a curve does.
    fn is_numeric(&self) -> bool {
        self.items.iter().all(|item| match &item.pieces[..] {
            [Piece::Token(token)] => {
                token.text.starts_with(|c: char| c.is_ascii_digit() || c == '-')
            }
            [Piece::Group(pair)] => pair.opening == '(' && !pair.is_spread && pair.is_numeric(),
            _ => false,
        })
    }
}

struct Printer {
    out: String,
    depth: usize,
}

impl Printer {
    /// Gives each item a line. With `fills`, those that shared one still do, as far as they fit.
    fn lines(&mut self, items: &[Item<'_>], comma: &str, fills: bool) {
        let mut can_follow = !self.out.is_empty();
        for (index, item) in items.iter().enumerate() {
            let stays = if item.is_comment {
                item.breaks == 0 && can_follow
            } else {
                fills
                    && index > 0
                    && item.breaks == 0
                    && flat(&item.pieces).is_some_and(|f| self.fits(&f, 2))
            };
            if stays {
                self.out.push(' ');
            } else {
                self.out += if item.breaks > 1 && index > 0 { "\n" } else { "" };
                self.new_line();
            }
            self.pieces(&item.pieces, comma.len());
            self.out += if item.is_comment { "" } else { comma };
            can_follow = !matches!(&item.pieces[..], [Piece::Token(token)] if token.ends_line());
        }
    }

    /// Writes `pieces`, which `tail` more characters will follow.
    fn pieces(&mut self, pieces: &[Piece<'_>], tail: usize) {
        for (index, piece) in pieces.iter().enumerate() {
            if matches!(pieces[..index].last(), Some(Piece::Token(before)) if before.ends_line()) {
                self.new_line();
                self.out += INDENT;
            } else if is_spaced(pieces, index) {
                self.out.push(' ');
            }
            match piece {
                Piece::Token(token) => self.out += token.text.trim_end(),
                Piece::Group(group) => self.group(group, tail),
            }
        }
    }

    fn group(&mut self, group: &Group<'_>, tail: usize) {
        if let Some(line) =
            group.flat().filter(|line| group.items.is_empty() || self.fits(line, tail))
        {
            self.out += &line;
        } else if let Some((head, inner, end)) = group.hug().filter(|hug| self.fits(&hug.0, 1)) {
            self.out += &head;
            self.spread(inner);
            self.out += &end;
        } else {
            self.spread(group);
        }
    }

    fn spread(&mut self, group: &Group<'_>) {
        self.out.push(group.opening);
        self.depth += 1;
        self.lines(&group.items, ",", group.opening == '[' && group.is_numeric());
        self.depth -= 1;
        self.new_line();
        self.out.push(group.closing);
    }

    fn new_line(&mut self) {
        self.out.push('\n');
        self.out += &INDENT.repeat(self.depth);
    }

    fn fits(&self, text: &str, tail: usize) -> bool {
        let line = self.out.rsplit('\n').next().unwrap_or_default();
        line.width() + text.width() + tail <= WIDTH
    }
}
