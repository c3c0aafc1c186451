//! What follows a backslash in RON's texts.

/// What the escape at the start of `rest` stands for, and its length after the backslash. One at the
/// end of a line stands for nothing, and takes the blanks after it too.
pub(crate) fn unescape(rest: &str) -> Option<(Option<char>, usize)> {
    if rest.starts_with('\n') {
        return Some((None, rest.len() - rest.trim_start_matches([' ', '\t', '\n']).len()));
    }
    escaped_char(rest).map(|(c, length)| (Some(c), length))
}

/// The byte that the escape at the start of `rest` stands for, and its length after the backslash.
pub(crate) fn escaped_byte(rest: &str) -> Option<(u8, usize)> {
    Some(match rest.as_bytes().first()? {
        byte @ (b'"' | b'\'' | b'\\') => (*byte, 1),
        b'n' => (b'\n', 1),
        b'r' => (b'\r', 1),
        b't' => (b'\t', 1),
        b'0' => (0, 1),
        b'x' => (u8::from_str_radix(rest.get(1..3)?, 16).ok()?, 3),
        _ => return None,
    })
}

/// As [`escaped_byte`], for a character: `u{529B}`, or its bytes in UTF-8, as in `xC3\xA9`.
fn escaped_char(rest: &str) -> Option<(char, usize)> {
    if let Some(digits) = rest.strip_prefix("u{") {
        let count = digits.bytes().take(7).position(|byte| byte == b'}')?;
        return Some((char::from_u32(u32::from_str_radix(&digits[..count], 16).ok()?)?, count + 3));
    }
    let (mut bytes, mut length) = ([0; 4], 0);
    for count in 1..=bytes.len() {
        let (byte, used) = escaped_byte(&rest[length..])?;
        (bytes[count - 1], length) = (byte, length + used);
        if let Ok(text) = str::from_utf8(&bytes[..count]) {
            return Some((text.chars().next()?, length));
        }
        length += rest[length..].starts_with("\\x").then_some(1)?;
    }
    None
}
