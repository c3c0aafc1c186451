//! Cuts a formula into tokens.

use alloc::format;
use alloc::string::String;
use core::ops::Range;

use unicode_ident::{is_xid_continue, is_xid_start};

use super::math::Binary;
use super::{FormulaError, stray};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    Number(f64),
    Name,
    Operator(Binary),
    Open,
    Close,
    Comma,
    End,
}

/// Longer symbols stand before their prefixes.
const SYMBOLS: [(&str, Token); 13] = [
    ("<=", Token::Operator(Binary::LessOrEqual)),
    (">=", Token::Operator(Binary::GreaterOrEqual)),
    ("==", Token::Operator(Binary::Equal)),
    ("!=", Token::Operator(Binary::NotEqual)),
    ("<", Token::Operator(Binary::Less)),
    (">", Token::Operator(Binary::Greater)),
    ("+", Token::Operator(Binary::Add)),
    ("-", Token::Operator(Binary::Subtract)),
    ("*", Token::Operator(Binary::Multiply)),
    ("/", Token::Operator(Binary::Divide)),
    ("(", Token::Open),
    (")", Token::Close),
    (",", Token::Comma),
];

/// The first token at or after byte `from`, and its span.
pub(super) fn token_at(text: &str, from: usize) -> Result<(Token, Range<usize>), FormulaError> {
    let rest = text[from..].trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let start = text.len() - rest.len();
    match first_token(rest) {
        Ok((token, len)) => Ok((token, start..start + len)),
        Err((len, message)) => Err(FormulaError::new(text, start..start + len, message)),
    }
}

/// The span of each name in `text`, passing over whatever is wrong with it.
pub(super) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    core::iter::from_fn(move || {
        loop {
            let rest = &text[end..];
            let first = rest.chars().next()?;
            let is_name = first == '_' || is_xid_start(first);
            let start = end;
            end += match first {
                _ if is_name || first.is_ascii_digit() => {
                    first_token(rest).map_or_else(|(len, _)| len, |(_, len)| len)
                }
                _ => first.len_utf8(),
            };
            if is_name {
                return Some(start..end);
            }
        }
    })
}

/// A token and its length, or the length of what is wrong and why.
type Lexed = Result<(Token, usize), (usize, String)>;

fn first_token(rest: &str) -> Lexed {
    let Some(first) = rest.chars().next() else { return Ok((Token::End, 0)) };
    if starts_with_digit(rest.strip_prefix('.').unwrap_or(rest)) {
        number(rest)
    } else if first == '_' || is_xid_start(first) {
        name(rest)
    } else if rest.starts_with("**") {
        Err((2, stray::explain('^')))
    } else if let Some(&(symbol, token)) = SYMBOLS.iter().find(|s| rest.starts_with(s.0)) {
        Ok((token, symbol.len()))
    } else {
        Err((first.len_utf8(), stray::explain(first)))
    }
}

pub(super) fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn number(rest: &str) -> Lexed {
    let mut after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    if let Some(exponent) = after.strip_prefix(['e', 'E']) {
        let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if starts_with_digit(digits) {
            after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        }
    }
    let len = rest.len() - after.len();
    let written = &rest[..len];
    let value = match written.parse::<f64>() {
        Ok(value) if value.is_finite() => value,
        Ok(_) => return Err((len, format!("`{written}` is too large to be a finite number"))),
        Err(_) => return Err((len, format!("`{written}` has more than one decimal point"))),
    };
    if let Some(next) = after.trim_start().strip_prefix(['%', '％']) {
        // With a value on its right, the sign was meant as a remainder.
        if !next.trim_start().starts_with(|c: char| c.is_alphanumeric() || c == '(') {
            // Moving the point in the text avoids advice such as 0.0007000000000000001.
            let share = format!("{written}e-2").parse().unwrap_or(value / 100.0);
            let message = format!("a formula has no percent sign; write {written}% as `{share}`");
            return Err((rest.len() - next.len(), message));
        }
    }
    Ok((Token::Number(value), len))
}

fn name(rest: &str) -> Lexed {
    let after = rest.trim_start_matches(|c| c == '.' || is_xid_continue(c));
    let written = &rest[..rest.len() - after.len()];
    if written.split('.').any(str::is_empty) {
        return Err((written.len(), format!("`{written}` needs a name after each dot")));
    }
    Ok((Token::Name, written.len()))
}
