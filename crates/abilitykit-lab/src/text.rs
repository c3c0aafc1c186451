//! Users' text and numbers, made fit to print.

use std::time::Duration;

/// Whether `c` would drive a terminal, reorder a line, or not be allowed in XML.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

/// `text` with its unprintable characters escaped.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A value to twelve significant digits, which hides the noise of binary fractions.
pub fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.11e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-6..1e15).contains(&rounded.abs()) {
        // Adding zero turns -0 into 0.
        (rounded + 0.0).to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// A value to six significant digits, or to its whole part if that has more.
pub fn short(value: f64) -> String {
    number(if value.abs() < 1e5 {
        format!("{value:.5e}").parse().unwrap_or(value)
    } else {
        value.round()
    })
}

/// Seconds, exactly, without trailing zeros.
pub fn seconds(time: Duration) -> String {
    let exact = format!("{}.{:09}", time.as_secs(), time.subsec_nanos());
    exact.trim_end_matches('0').trim_end_matches('.').into()
}

/// "1 error", "2 errors".
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
