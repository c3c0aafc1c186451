//! Says why a character cannot stand in a formula, and what to write instead.
//!
//! Word processors and input methods produce look-alikes that a reader cannot tell from the real
//! thing, so each message names the character.

use alloc::format;
use alloc::string::String;

pub(super) fn explain(c: char) -> String {
    if let Some((kind, plain)) = look_alike(c) {
        return format!("`{c}` is {kind}; write `{plain}`");
    }
    let code = u32::from(c);
    match c {
        '“' | '”' | '„' | '‘' | '’' | '‚' => {
            format!("`{c}` is a curly quote; names in a formula take no quotes")
        }
        '"' | '\'' | '`' | '«' | '»' | '「' | '」' | '＂' | '＇' => {
            format!("{c} is a quote; names in a formula take no quotes")
        }
        '%' | '％' => "a formula has no percent sign or remainder; write 20% as `0.2`".into(),
        '^' | '²' | '³' => "a formula has no power operator; write `pow(a, b)`".into(),
        '=' => "a lone `=` is not a comparison; write `==`, `<=` or `>=`".into(),
        '&' => "a formula has no `&&`; write `a > 0 and b > 0`".into(),
        '|' => "a formula has no `||`; write `a > 0 or b > 0`".into(),
        '!' => "a formula has no `!`; write `not(a)`".into(),
        '?' | ':' => "a formula has no `? :`; write `if(condition, a, b)`".into(),
        '[' | ']' | '{' | '}' | '【' | '】' => format!("`{c}` does not group; write parentheses"),
        ';' => "arguments are separated by `,`, not `;`".into(),
        '.' => "a `.` must be inside a number or a name, with no space around it".into(),
        '\u{ff01}'..='\u{ff5e}' => {
            let plain = char::from((code - 0xfee0) as u8);
            let kind = if plain.is_ascii_digit() { "digit" } else { "punctuation mark" };
            format!("`{c}` is a full-width {kind}; write `{plain}`")
        }
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => {
            format!("there is an invisible character here (U+{code:04X}); delete it")
        }
        _ if c.is_numeric() => format!("`{c}` is not one of the digits 0 to 9"),
        _ => format!("`{}` (U+{code:04X}) cannot stand here", c.escape_debug()),
    }
}

fn look_alike(c: char) -> Option<(&'static str, &'static str)> {
    Some(match c {
        '−' => ("the Unicode minus sign", "-"),
        '\u{2010}'..='\u{2015}' => ("a typographic dash", "-"),
        '×' | '✕' | '∗' | '·' | '⋅' => ("a Unicode times sign", "*"),
        '÷' | '∕' | '⁄' => ("a Unicode division sign", "/"),
        '≤' => ("a Unicode comparison sign", "<="),
        '≥' => ("a Unicode comparison sign", ">="),
        '≠' => ("a Unicode comparison sign", "!="),
        '。' => ("a full-width punctuation mark", "."),
        '、' => ("a full-width punctuation mark", ","),
        '،' => ("an Arabic comma", ","),
        '٫' => ("an Arabic decimal separator", "."),
        _ => return None,
    })
}
