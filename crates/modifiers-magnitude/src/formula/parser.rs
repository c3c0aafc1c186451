//! The grammar. Only parentheses and calls recurse, and their depth is limited.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::error::Place;
use super::fragment::Fragment;
use super::lexer::{Token, starts_with_digit, token_at};
use super::math::{Binary, Unary};
use super::{Formula, FormulaError, FormulaName};
use crate::suggest::nearest;

#[derive(Clone, Copy)]
enum Function {
    Unary(Unary),
    /// Takes two or more arguments.
    Fold(Binary),
    Pow,
    Clamp,
    If,
    Pick,
    Curve,
}

const FUNCTIONS: [(&str, Function); 15] = [
    ("min", Function::Fold(Binary::Min)),
    ("max", Function::Fold(Binary::Max)),
    ("clamp", Function::Clamp),
    ("abs", Function::Unary(Unary::Abs)),
    ("floor", Function::Unary(Unary::Floor)),
    ("ceil", Function::Unary(Unary::Ceil)),
    ("round", Function::Unary(Unary::Round)),
    ("sqrt", Function::Unary(Unary::Sqrt)),
    ("pow", Function::Pow),
    ("exp", Function::Unary(Unary::Exp)),
    ("ln", Function::Unary(Unary::Ln)),
    ("if", Function::If),
    ("pick", Function::Pick),
    ("curve", Function::Curve),
    ("not", Function::Unary(Unary::Not)),
];

const DECIMAL_COMMA: &str = "this looks like a decimal comma or a thousands separator; \
                             write a number as `1.5` or `1000`";

type Parsed<T = Fragment> = Result<T, FormulaError>;

pub(super) fn parse(text: &str, calls: &[&str]) -> Parsed<(Fragment, Vec<FormulaName>)> {
    if text.len() > Formula::MAX_LEN {
        let (limit, len) = (Formula::MAX_LEN, text.len());
        let message = format!("a formula may be {limit} bytes long, and this one is {len}");
        return Err(FormulaError::new(text, text.floor_char_boundary(limit)..len, message));
    }
    let (token, span) = token_at(text, 0)?;
    let mut parser = Parser { text, calls, token, span, depth: 0, names: Vec::new() };
    if token == Token::End {
        return Err(parser.error("the formula is empty"));
    }
    let fragment = parser.either()?;
    match parser.token {
        Token::End => Ok((fragment, parser.names)),
        _ => Err(parser.unexpected_after_value()),
    }
}

struct Parser<'a> {
    text: &'a str,
    /// The functions without arguments whose values the binder gives.
    calls: &'a [&'a str],
    /// The next token, not yet consumed.
    token: Token,
    span: Range<usize>,
    depth: usize,
    names: Vec<FormulaName>,
}

impl Parser<'_> {
    fn either(&mut self) -> Parsed {
        let mut left = self.both()?;
        while self.word("or")? {
            left = left.or(self.both()?);
        }
        Ok(left)
    }

    fn both(&mut self) -> Parsed {
        let mut left = self.comparison()?;
        while self.word("and")? {
            left = left.and(self.comparison()?);
        }
        Ok(left)
    }

    fn comparison(&mut self) -> Parsed {
        let left = self.sum()?;
        let Some(op) = self.operator(Binary::is_comparison)? else { return Ok(left) };
        let right = self.sum()?;
        if matches!(self.token, Token::Operator(_)) {
            return Err(self.error("comparisons do not chain; write `a < b and b < c`"));
        }
        Ok(left.binary(op, right))
    }

    fn sum(&mut self) -> Parsed {
        let mut left = self.product()?;
        while let Some(op) = self.operator(is_sign)? {
            left = left.binary(op, self.product()?);
        }
        Ok(left)
    }

    fn product(&mut self) -> Parsed {
        let mut left = self.signed()?;
        while let Some(op) = self.operator(|op| matches!(op, Binary::Multiply | Binary::Divide))? {
            left = left.binary(op, self.signed()?);
        }
        Ok(left)
    }

    fn signed(&mut self) -> Parsed {
        let mut negative = false;
        while let Some(sign) = self.operator(is_sign)? {
            negative ^= sign == Binary::Subtract;
        }
        let value = self.value()?;
        Ok(if negative { value.unary(Unary::Negate) } else { value })
    }

    fn value(&mut self) -> Parsed {
        match self.token {
            Token::Number(value) => self.advance().map(|_| Fragment::Constant(value)),
            Token::Name => {
                let name = self.advance()?;
                let written = &self.text[name.clone()];
                match self.token {
                    Token::Open if self.calls.contains(&written) => self.binders_call(name),
                    Token::Open => self.call(name),
                    _ => Ok(Fragment::Term(self.index_of(written, name), 1.0)),
                }
            }
            Token::Open => {
                let open = self.open()?;
                let inner = self.either()?;
                self.close(open).map(|_| inner)
            }
            _ => Err(self.missing_value()),
        }
    }

    /// The place of a name in `names`, to which it is added if it is new.
    fn index_of(&mut self, written: &str, span: Range<usize>) -> usize {
        let known = self.names.iter().position(|name| name.as_str() == written);
        known.unwrap_or_else(|| {
            let place = Place::new(self.text, span);
            self.names.push(FormulaName { text: written.into(), place });
            self.names.len() - 1
        })
    }

    fn binders_call(&mut self, name: Range<usize>) -> Parsed {
        let written = &self.text[name.clone()];
        let open = self.open()?;
        if !matches!(self.token, Token::Close | Token::End) {
            return Err(self.error(format!("`{written}` takes no arguments")));
        }
        let span = name.start..self.close(open)?.end;
        Ok(Fragment::call(self.index_of(&format!("{written}()"), span)))
    }

    fn call(&mut self, name: Range<usize>) -> Parsed {
        let function = self.function(name.clone())?;
        let open = self.open()?;
        let mut arguments = Vec::new();
        let mut decimal_comma = None;
        if self.token != Token::Close {
            arguments.push(self.either()?);
            while self.token == Token::Comma {
                if decimal_comma.is_none() && self.at_decimal_comma() {
                    decimal_comma = Some(self.span.clone());
                }
                self.advance()?;
                arguments.push(self.either()?);
            }
        }
        let end = self.close(open)?.end;
        // `min(x, 0,5)` could be read two ways, and guessing would be wrong in silence.
        if let Some(comma) = decimal_comma.filter(|_| arguments.len() > function.arity()) {
            let message = format!("{DECIMAL_COMMA}, and put a space after a comma between values");
            return Err(FormulaError::new(self.text, comma, message));
        }
        let given = arguments.len();
        function.apply(arguments).ok_or_else(|| {
            let wanted = match function {
                Function::Unary(_) => "1 argument".into(),
                Function::Fold(_) | Function::Pick => "2 or more arguments".into(),
                Function::Curve => {
                    let message = "`curve` takes its points as pairs of numbers by rising input, \
                                   and then its input: `curve(1, 10, 5, 30, level)`";
                    return FormulaError::new(self.text, name.start..end, message);
                }
                _ => format!("{} arguments", function.arity()),
            };
            let message = format!("`{}` takes {wanted}, but has {given}", &self.text[name.clone()]);
            FormulaError::new(self.text, name.start..end, message)
        })
    }

    fn function(&self, name: Range<usize>) -> Parsed<Function> {
        let written = &self.text[name.clone()];
        if let Some(&(_, function)) = FUNCTIONS.iter().find(|(known, _)| *known == written) {
            return Ok(function);
        }
        let known = [&FUNCTIONS.map(|(known, _)| known), self.calls].concat();
        let message = match nearest(written, known.iter().copied()) {
            _ if written == "random" => {
                "`random()` is only for an effect's triggers and changes".into()
            }
            Some(near) => format!("unknown function `{written}`; did you mean `{near}`?"),
            None => format!("unknown function `{written}`; there are {}", known.join(", ")),
        };
        Err(FormulaError::new(self.text, name, message))
    }

    fn open(&mut self) -> Parsed<Range<usize>> {
        if self.depth == Formula::MAX_DEPTH {
            return Err(self.error(format!("a formula may nest {} deep, no more", self.depth)));
        }
        self.depth += 1;
        self.advance()
    }

    fn close(&mut self, open: Range<usize>) -> Parsed<Range<usize>> {
        self.depth -= 1;
        match self.token {
            Token::Close => self.advance(),
            Token::End => Err(FormulaError::new(self.text, open, "this `(` is never closed")),
            _ => Err(self.unexpected_after_value()),
        }
    }

    /// Consumes the next token if it is an operator that `wanted` accepts.
    fn operator(&mut self, wanted: fn(Binary) -> bool) -> Parsed<Option<Binary>> {
        match self.token {
            Token::Operator(op) if wanted(op) => self.advance().map(|_| Some(op)),
            _ => Ok(None),
        }
    }

    /// Consumes the next token if it is this word. Only an operator can follow a value, so `and`
    /// and `or` are still free as names.
    fn word(&mut self, word: &str) -> Parsed<bool> {
        let found = self.text[self.span.clone()] == *word;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    /// Consumes the next token and returns its span.
    fn advance(&mut self) -> Parsed<Range<usize>> {
        let (token, span) = token_at(self.text, self.span.end)?;
        self.token = token;
        Ok(core::mem::replace(&mut self.span, span))
    }

    /// Whether the next token, a comma, has the end of a whole number before it and a digit after.
    fn at_decimal_comma(&self) -> bool {
        let before = &self.text[..self.span.start];
        let before_digits = before.trim_end_matches(|c: char| c.is_ascii_digit());
        before_digits.len() < before.len()
            && !before_digits.ends_with(|c| c == '.' || unicode_ident::is_xid_continue(c))
            && starts_with_digit(&self.text[self.span.end..])
    }

    fn missing_value(&self) -> FormulaError {
        self.error(match &self.text[self.span.clone()] {
            "" => "the formula ends where a number, a name or `(` should follow".into(),
            found => format!("expected a number, a name or `(`, but found `{found}`"),
        })
    }

    fn unexpected_after_value(&self) -> FormulaError {
        let found = &self.text[self.span.clone()];
        let before = self.text[..self.span.start].trim_end();
        let last_word = before.rsplit(|c| c != '.' && !unicode_ident::is_xid_continue(c)).next();
        match self.token {
            Token::Comma if self.at_decimal_comma() => self.error(DECIMAL_COMMA),
            Token::Comma => self.error("a `,` can only separate the arguments of a function"),
            Token::Close => self.error("this `)` has no `(`"),
            _ if last_word == Some("not") => self.error("`not` is a function; write `not(a)`"),
            _ if ["and", "or"].iter().any(|word| word.eq_ignore_ascii_case(found)) => {
                self.error(format!("write `{}` in lower case", found.to_ascii_lowercase()))
            }
            _ => self.error(format!("expected an operator such as `*` before `{found}`")),
        }
    }

    fn error(&self, message: impl Into<String>) -> FormulaError {
        FormulaError::new(self.text, self.span.clone(), message)
    }
}

fn is_sign(op: Binary) -> bool {
    matches!(op, Binary::Add | Binary::Subtract)
}

impl Function {
    /// The number of arguments; for one that takes any number, the least.
    fn arity(self) -> usize {
        match self {
            Self::Unary(_) => 1,
            Self::Fold(_) | Self::Pow | Self::Pick => 2,
            Self::Clamp | Self::If | Self::Curve => 3,
        }
    }

    /// `None` if the number of arguments is wrong.
    fn apply(self, arguments: Vec<Fragment>) -> Option<Fragment> {
        let mut rest = arguments.into_iter();
        if let Self::Curve = self {
            return rest.next_back()?.curve(rest);
        }
        let first = rest.next()?;
        let result = match self {
            Self::Unary(op) => first.unary(op),
            Self::Fold(op) => {
                let pair = first.binary(op, rest.next()?);
                rest.by_ref().fold(pair, |left, right| left.binary(op, right))
            }
            Self::Pow => first.binary(Binary::Pow, rest.next()?),
            Self::Clamp => first.clamp(rest.next()?, rest.next()?),
            Self::If => first.select(rest.next()?, rest.next()?),
            Self::Pick if rest.len() > 0 => first.pick(rest.by_ref()),
            Self::Pick | Self::Curve => return None,
        };
        rest.next().is_none().then_some(result)
    }
}
