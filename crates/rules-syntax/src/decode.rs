//! Turns a file's bytes, as an editor saved them, into text.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Why a file is not text.
pub(crate) struct Undecodable {
    pub(crate) cause: String,
    pub(crate) help: &'static str,
    /// The text before the fault, where that is worth showing.
    pub(crate) before: Option<String>,
}

const SAVE_AS_UTF8: &str = "save the file as UTF-8";

/// Decodes UTF-8 or marked UTF-16.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Undecodable> {
    let refuse =
        |cause: &str| Undecodable { cause: cause.into(), help: SAVE_AS_UTF8, before: None };
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(refuse("the file is in UTF-32")),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0, ..] | [_, 0, ..] => {
            Err(refuse("the file is binary, or is UTF-16 without a byte-order mark"))
        }
        _ => utf8(bytes),
    }
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>, Undecodable> {
    let (text, rest) = match str::from_utf8(bytes) {
        Ok(text) => (text.into(), &[][..]),
        Err(error) => {
            let (valid, rest) = bytes.split_at(error.valid_up_to());
            (String::from_utf8_lossy(valid), rest)
        }
    };
    if let Some((before, _)) = text.split_once('\0') {
        let cause = "the file has a NUL character here, which no text file has".into();
        let help = "delete it, and save the file as UTF-8";
        return Err(Undecodable { cause, help, before: Some(before.into()) });
    }
    let [byte, ..] = rest else { return Ok(text) };
    Err(Undecodable {
        cause: format!("the file's encoding is not UTF-8: it has the byte 0x{byte:02X} here"),
        help: "it may be in a legacy encoding such as Windows-1252, GBK or Shift JIS; \
               save it as UTF-8",
        before: Some(text.into()),
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, Undecodable> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    let whole = char::decode_utf16(pairs.iter().copied().map(unit))
        .try_for_each(|decoded| decoded.map(|c| text.push(c)));
    if whole.is_ok() && odd.is_empty() {
        return Ok(text.into());
    }
    Err(Undecodable {
        cause: "the file's UTF-16 encoding breaks off in the middle of a character".into(),
        help: SAVE_AS_UTF8,
        before: Some(text),
    })
}

/// `text` in Unicode's composed form, in which names are compared.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}
