//! RON's tokens. What a keyboard or word processor put in place of a token is reported, and then
//! read as the token that was meant, so that one run finds every such slip.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::mem;

use crate::decode::composed;
use crate::escapes::{escaped_byte, unescape};
use crate::problem::{Problem, Problems, Quoted};
use crate::source::Span;

/// A fault after which the rest of a file cannot be understood.
pub(crate) type Fatal = Box<Problem>;

/// Editors show these as line ends, so what follows them does not look like part of a comment.
pub(crate) const OTHER_LINE_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    /// One of `()[]{},:`.
    Mark(char),
    Word(&'a str),
    Text(Cow<'a, str>),
    Number(f64),
    /// A value whose fault is already reported.
    Invalid,
    /// A character that has no place outside quotes.
    Stray(char),
    End,
}

/// How to read what could be read in two ways. [`crate::syntax::parse`] tries them in turn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    /// As the `ron` crate does, except that a comment ends at any line break that an editor shows.
    Plain,
    /// Only `\n` ends a comment, as in the `ron` crate.
    LongComments,
    /// A curly quote at the end of a value closes a text that a straight quote opened.
    CurlyQuotes,
    /// For a file that is being typed: a text whose closing quote is missing ends with its line.
    Salvage,
}

pub(crate) struct Lexer<'a> {
    pub(crate) text: &'a str,
    pub(crate) problems: Problems,
    pub(crate) reading: Reading,
    file: u32,
    at: usize,
    /// Whether nothing but attributes has come yet.
    is_at_top: bool,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(text: &'a str, file: u32, reading: Reading) -> Self {
        Self { text, problems: Problems::default(), reading, file, at: 0, is_at_top: true }
    }

    /// The next token that is not part of an attribute.
    pub(crate) fn next(&mut self) -> Result<(Token<'a>, Span), Fatal> {
        let bytes = self.text.as_bytes();
        self.at += bytes[self.at..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        // Half of all tokens are plain marks.
        if let Some(&mark @ (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b':')) =
            bytes.get(self.at)
        {
            (self.at, self.is_at_top) = (self.at + 1, false);
            return Ok((Token::Mark(mark.into()), self.since(self.at - 1)));
        }
        self.skip_blanks()?;
        while self.rest().starts_with('#') {
            self.attribute()?;
            self.skip_blanks()?;
        }
        self.is_at_top = false;
        self.token()
    }

    /// Skips `#![enable(...)]` or `#![schema = "..."]`. RON's extensions only change how `Some` and
    /// wrappers are spelt, and every such spelling is read anyway.
    fn attribute(&mut self) -> Result<(), Fatal> {
        let start = self.at;
        if !(self.eat('#')? && self.eat('!')? && self.eat('[')?) {
            self.at = start;
            self.take_while(|c| c != '\n');
            self.report(start, "`#` does not start a comment", "start it with `//`");
            return Ok(());
        }
        let opening = self.since(start);
        if !self.is_at_top {
            let problem = Problem::error(opening, "`#![` belongs only at the top of a file");
            return Err(problem.help("move it above the first `(`, or delete it").into());
        }
        while !self.eat(']')? {
            let is_inside = self.eat('=')?
                || matches!(
                    self.token()?.0,
                    Token::Word(_) | Token::Text(_) | Token::Mark('(' | ')' | ',')
                );
            if !is_inside {
                let problem = Problem::error(opening, "this `#![` is never closed");
                return Err(problem.help("write it as in `#![enable(implicit_some)]`").into());
            }
        }
        Ok(())
    }

    /// Skips blanks, and then `mark` if it is there.
    fn eat(&mut self, mark: char) -> Result<bool, Fatal> {
        self.skip_blanks()?;
        let is_there = self.rest().starts_with(mark);
        self.at += usize::from(is_there);
        Ok(is_there)
    }

    fn token(&mut self) -> Result<(Token<'a>, Span), Fatal> {
        let start = self.at;
        let mut ahead = self.rest().chars();
        let Some(first) = ahead.next() else {
            let end = self.text.trim_end().len();
            return Ok((Token::End, Span::new(self.file, end..end)));
        };
        let second = ahead.next().map(ascii_twin);
        let token = match ascii_twin(first) {
            '"' | '\'' => self.string(first)?,
            'r' if self.rest()[first.len_utf8()..].trim_start_matches('#').starts_with('"') => {
                self.raw_string(first)?
            }
            'b' if self.rest().starts_with("b'") => self.byte(),
            '0'..='9' => self.number(),
            '+' | '-' | '.' if second.is_some_and(|c| c.is_ascii_alphanumeric() || c == '.') => {
                self.number()
            }
            _ if first.is_alphabetic() || first == '_' => self.word(),
            twin => self.mark(first, twin),
        };
        Ok((token, self.since(start)))
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        Span::new(self.file, start..self.at)
    }

    fn take_while(&mut self, mut keep: impl FnMut(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !keep(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn report(&mut self, start: usize, message: impl Into<String>, help: impl Into<String>) {
        self.problems.push(Problem::error(self.since(start), message).help(help));
    }

    fn skip_blanks(&mut self) -> Result<(), Fatal> {
        loop {
            self.take_while(|c| {
                c.is_whitespace() || matches!(c, '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
            });
            let (rest, is_long) = (self.rest(), self.reading == Reading::LongComments);
            if rest.starts_with("//") {
                self.take_while(|c| c != '\n' && (is_long || !OTHER_LINE_BREAKS.contains(&c)));
            } else if rest.starts_with("/*") {
                self.block_comment()?;
            } else {
                return Ok(());
            }
        }
    }

    fn block_comment(&mut self) -> Result<(), Fatal> {
        let opening = Span::new(self.file, self.at..self.at + 2);
        let mut depth = 0_usize;
        loop {
            match self.text.as_bytes()[self.at..] {
                [b'/', b'*', ..] => (depth, self.at) = (depth + 1, self.at + 2),
                [b'*', b'/', ..] => (depth, self.at) = (depth - 1, self.at + 2),
                [] if self.reading == Reading::Salvage => return Ok(()),
                [] => return Err(Problem::error(opening, "this comment is never closed").into()),
                _ => self.at += 1,
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn mark(&mut self, written: char, twin: char) -> Token<'a> {
        let start = self.at;
        self.at += written.len_utf8();
        let meant = match twin {
            '(' | ')' | '[' | ']' | '{' | '}' | ',' | ':' => twin,
            ';' => ',',
            '=' => ':',
            _ => return Token::Stray(written),
        };
        if written != meant {
            let message = if written.is_ascii() {
                format!("expected `{meant}`, found `{written}`")
            } else {
                format!("`{written}` is full-width punctuation")
            };
            self.report(start, message, format!("write the ASCII `{meant}`"));
        }
        Token::Mark(meant)
    }

    fn word(&mut self) -> Token<'a> {
        if self.rest().starts_with("r#") {
            self.at += 2;
        }
        let start = self.at;
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let mut word = self.take_while(is_letter);
        let end = self.at;
        while self
            .rest()
            .strip_prefix("::")
            .is_some_and(|next| next.starts_with(char::is_alphabetic))
        {
            self.at += 2;
            word = self.take_while(is_letter);
        }
        if self.at != end {
            let message = format!("{} is a Rust path", Quoted(&self.text[start..self.at]));
            self.report(start, message, format!("write only {}", Quoted(word)));
        }
        if matches!(word, "inf" | "NaN") { self.not_finite(start) } else { Token::Word(word) }
    }

    /// Reads `b'a'`, which RON takes for the number of that byte.
    fn byte(&mut self) -> Token<'a> {
        let body = &self.rest()[2..];
        let found = match body.as_bytes() {
            [b'\\', ..] => escaped_byte(&body[1..]).map(|(byte, length)| (byte, length + 1)),
            [byte, ..] if byte.is_ascii() => Some((*byte, 1)),
            _ => None,
        };
        match found.filter(|&(_, length)| body[length..].starts_with('\'')) {
            Some((byte, length)) => {
                self.at += length + 3;
                Token::Number(byte.into())
            }
            None => self.word(),
        }
    }

    fn not_finite(&mut self, start: usize) -> Token<'a> {
        let message = format!("{} is not a finite number", Quoted(&self.text[start..self.at]));
        self.report(start, message, "write a finite number; a bound or duration can be left out");
        Token::Invalid
    }

    fn number(&mut self) -> Token<'a> {
        let start = self.at;
        let mut last = 'e';
        let written = self.take_while(|c| {
            let twin = ascii_twin(c);
            let sign = matches!(twin, '+' | '-') && matches!(last, 'e' | 'E');
            last = twin;
            sign || twin.is_alphanumeric() || matches!(twin, '.' | '_')
        });
        let plain: Cow<'_, str> = if written.is_ascii() {
            written.into()
        } else {
            written.chars().map(ascii_twin).collect()
        };
        let Some(value) = parse_number(&plain) else {
            let help = "write digits and at most one decimal point, with no unit; times are in \
                        seconds, and a formula goes in quotes";
            self.report(start, format!("{} is not a number", Quoted(written)), help);
            return Token::Invalid;
        };
        if !value.is_finite() {
            return self.not_finite(start);
        }
        if let Some(after) =
            self.rest().trim_start_matches([' ', '\u{A0}', '\u{202F}']).strip_prefix(['%', '％'])
        {
            self.at = self.text.len() - after.len();
            // Moving the point in the text avoids the stray digits of a division.
            let share = format!("{value}e-2").parse().unwrap_or(value / 100.0);
            let message = format!("{} is a percentage", Quoted(&self.text[start..self.at]));
            self.report(start, message, format!("write the fraction `{share}`"));
            return Token::Invalid;
        }
        if plain != written {
            let message = format!("{} has a typographic or full-width character", Quoted(written));
            self.report(start, message, format!("write it in ASCII: {}", Quoted(&plain)));
        }
        Token::Number(value)
    }

    fn raw_string(&mut self, r: char) -> Result<Token<'a>, Fatal> {
        let start = self.at;
        self.at += r.len_utf8();
        let hashes = self.take_while(|c| c == '#');
        self.at += 1;
        let closing = format!("\"{hashes}");
        let (text, _) =
            self.rest().split_once(&closing).ok_or_else(|| unclosed(self.since(start)))?;
        self.at += text.len() + closing.len();
        Ok(Token::Text(text.into()))
    }

    fn string(&mut self, opening: char) -> Result<Token<'a>, Fatal> {
        let start = self.at;
        self.at += opening.len_utf8();
        let quote = self.since(start);
        let body = self.at;
        if self.reading == Reading::Salvage
            && let Some(text) = unfinished(self.rest(), opening)
        {
            self.at += text.len();
            return Ok(Token::Text(text.into()));
        }
        let mut escaped: Option<String> = None;
        // Curly quotes that pair up inside a proper string are only text.
        let mut inside_curly = false;
        let closing = loop {
            let at = self.at;
            let c = self.rest().chars().next().ok_or_else(|| unclosed(quote))?;
            self.at += c.len_utf8();
            let closes = match c {
                _ if opening != '"' => ascii_twin(c) == ascii_twin(opening),
                '“' | '”' | '＂' if self.reading == Reading::CurlyQuotes => {
                    let ends_value =
                        || self.rest().starts_with([',', ':', ')', ']', '}', '，', '：', '）']);
                    inside_curly = !inside_curly;
                    inside_curly && ends_value()
                }
                _ => c == '"',
            };
            if closes {
                break c;
            } else if c == '\\' {
                let text = escaped.get_or_insert_with(|| self.text[body..at].into());
                text.extend(self.escape(at));
            } else if c == '\n' && opening != '"' {
                return Err(unclosed(quote));
            } else if let Some(text) = &mut escaped {
                text.push(c);
            }
        };
        if let Some(wrong) = [opening, closing].into_iter().find(|&quote| quote != '"') {
            let kind = match wrong {
                '\'' => "single",
                '＂' | '＇' | '「' | '」' => "full-width",
                _ => "curly",
            };
            self.report(
                start,
                format!("this text is in {kind} quotes"),
                "use straight double quotes: \"...\"",
            );
        }
        Ok(Token::Text(match escaped {
            Some(text) => composed(&text).into_owned().into(),
            None => self.text[body..self.at - closing.len_utf8()].into(),
        }))
    }

    /// Reads the escape whose backslash is at `start`. One at the end of a line gives nothing.
    fn escape(&mut self, start: usize) -> Option<char> {
        let (c, length) = unescape(self.rest()).unwrap_or_else(|| {
            let help = "write `\\\\` for a backslash, or `/` between the folders of a path";
            self.report(start, "this backslash starts no known escape", help);
            (Some('\\'), 0)
        });
        self.at += length;
        c
    }
}

/// The text at the start of `rest`, if its closing quote seems to be missing: the next quote does
/// not end a value, and so must open another text.
fn unfinished(rest: &str, opening: char) -> Option<&str> {
    let mut is_escaped = false;
    let quoted = if opening == '"' { rest } else { "" };
    let closing = quoted.find(|c| {
        let escapes = c == '\\' && !is_escaped;
        !mem::replace(&mut is_escaped, escapes) && c == '"'
    });
    let is_closed = closing.is_some_and(|at| {
        let after = rest[at + 1..].chars().next();
        after.is_none_or(|c| c.is_whitespace() || matches!(c, ',' | ':' | ')' | ']' | '}'))
    });
    if is_closed {
        return None;
    }
    let line = &rest[..rest.find(['\n', '"']).unwrap_or(rest.len())];
    let text = line.trim_end_matches([',', ')', ']', '}', ' ']);
    Some(if line[text.len()..].trim().is_empty() { line } else { text })
}

fn unclosed(quote: Span) -> Fatal {
    Problem::error(quote, "this quote is never closed").help("end the text with `\"`").into()
}

/// The ASCII character that `c` stands in for, or `c` itself.
pub(crate) fn ascii_twin(c: char) -> char {
    match c {
        '\u{FF01}'..='\u{FF5E}' => char::from((c as u32 - 0xFEE0) as u8),
        '“' | '”' | '„' | '«' | '»' | '「' | '」' => '"',
        '‘' | '’' | '‚' => '\'',
        '−' | '–' | '—' | '‐' | '‑' => '-',
        '、' => ',',
        '。' => '.',
        '【' => '[',
        '】' => ']',
        _ => c,
    }
}

/// Reads a number in any of RON's spellings.
fn parse_number(text: &str) -> Option<f64> {
    let plain = without_underscores(text);
    let bare = ["f32", "f64"].iter().find_map(|suffix| plain.strip_suffix(suffix));
    parse_whole(&plain).map(|whole| whole as f64).or_else(|| bare.unwrap_or(&plain).parse().ok())
}

/// Reads a number that is spelt as a whole one: `3` or `0x1F`, but not `3.0`.
pub fn parse_whole(text: &str) -> Option<i128> {
    let plain = without_underscores(text);
    let suffixes = ["i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128"];
    let bare = suffixes.iter().find_map(|suffix| plain.strip_suffix(suffix)).unwrap_or(&plain);
    let (sign, size) = match bare.strip_prefix('-') {
        Some(size) => (-1, size),
        None => (1, bare.strip_prefix('+').unwrap_or(bare)),
    };
    let (digits, radix) = match size.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        Some(("0b", digits)) => (digits, 2),
        _ => (size, 10),
    };
    Some(sign * i128::try_from(u128::from_str_radix(digits, radix).ok()?).ok()?)
}

fn without_underscores(text: &str) -> Cow<'_, str> {
    if text.contains('_') { text.replace('_', "").into() } else { text.into() }
}
