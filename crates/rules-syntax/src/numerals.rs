//! Numbers as spreadsheets show them: `0,5`, `1 234.5`, `12%`, `(300)`.

use alloc::format;
use alloc::string::String;

use crate::lex::ascii_twin;

/// A number whose decimal mark may be a point or a comma.
pub(crate) struct Numeral {
    /// Its value if the decimal mark is a point, and if it is a comma, where it can be read so.
    values: [Option<f64>; 2],
}

const MARKS: [char; 2] = ['.', ','];

impl Numeral {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text: String = text.chars().map(ascii_twin).collect();
        let values = MARKS.map(|mark| read(&text, mark));
        values.iter().any(Option::is_some).then_some(Self { values })
    }

    /// Its value, unless it has two and the table's `decimal_mark` is not known.
    pub(crate) fn value(&self, decimal_mark: Option<char>) -> Option<f64> {
        match (self.values, decimal_mark) {
            ([Some(point), Some(comma)], None) => (point == comma).then_some(point),
            ([point, comma], Some(',')) => comma.or(point),
            ([point, comma], _) => point.or(comma),
        }
    }
}

/// The decimal mark that the numbers among `cells` agree on. Failing any sign, a table with commas
/// between its cells uses a point, unless a number there has a comma too.
pub(crate) fn decimal_mark<'a>(
    cells: impl Iterator<Item = &'a str>,
    has_commas_between: bool,
) -> Option<char> {
    let (mut proven, mut has_comma) = ([false; 2], false);
    for (cell, Numeral { values }) in cells.filter_map(|cell| Some((cell, Numeral::parse(cell)?))) {
        proven = [proven[0] || values[1].is_none(), proven[1] || values[0].is_none()];
        has_comma |= cell.contains(',');
    }
    match proven {
        [true, false] => Some('.'),
        [false, true] => Some(','),
        [false, false] if has_commas_between && !has_comma => Some('.'),
        _ => None,
    }
}

/// The value of `text` if `mark` is its decimal mark, and any other mark stands between thousands.
fn read(text: &str, mark: char) -> Option<f64> {
    let in_parentheses = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let signed = in_parentheses.or_else(|| text.strip_prefix('-'));
    let size = signed.unwrap_or_else(|| text.strip_prefix('+').unwrap_or(text));
    let percent = size.strip_suffix('%').map(str::trim_end);
    let size = percent.unwrap_or(size);
    let (digits, exponent) = size.split_once(['e', 'E']).unwrap_or((size, "0"));
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));

    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split(['.', ',', '\'', ' ', '\u{A0}', '\u{2009}', '\u{202F}']);
    let first = groups.next()?;
    let mut plain = String::from(first);
    for group in groups {
        let can_lead = matches!(first.len(), 1..=3) && !first.starts_with('0');
        (can_lead && group.len() == 3).then(|| plain.push_str(group))?;
    }
    if !is_digits(&plain) || !is_digits(fraction) {
        return None;
    }
    // Moving the point in the text gives the very number that `0.07` would be.
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - if percent.is_some() { 2 } else { 0 };
    let size: f64 = format!("{plain}.{fraction}e{exponent}").parse().ok()?;
    Some(if signed.is_some() { -size } else { size })
}
