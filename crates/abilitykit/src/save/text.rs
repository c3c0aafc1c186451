//! The text frame: RON between two comments.
//!
//! The first gives the version and the last shows that nothing was cut. A file that has lost them
//! to an editor still loads.

use alloc::format;
use alloc::vec::Vec;

use ecs_core::LoadError;
use ron::ser::PrettyConfig;
use serde::Serialize;

use super::readable::MAX_DEPTH;
use super::{Contents, VERSION, check_version, corrupt};

const FIRST_LINE: &str = "// abilitykit save, version ";
const LAST_LINE: &str = "// end of save";

/// `ron` counts up to three levels for one of ours, and ours is the limit that is meant.
fn options() -> ron::Options {
    ron::Options::default().with_recursion_limit(4 * MAX_DEPTH as usize)
}

pub(super) fn encode(value: &impl Serialize) -> ron::Result<Vec<u8>> {
    // At this depth each component of each entity has one line.
    let style = PrettyConfig::new().new_line("\n").indentor("  ").depth_limit(3);
    let mut text = format!("{FIRST_LINE}{VERSION}\n");
    options().to_writer_pretty(&mut text, value, style)?;
    text.extend(["\n", LAST_LINE, "\n"]);
    Ok(text.into_bytes())
}

pub(super) fn read<'a, C: Contents<'a>>(
    bytes: &'a [u8],
    contents: C,
) -> Result<C::Value, LoadError> {
    if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] = bytes {
        return Err(corrupt("the text is UTF-16; save it as UTF-8"));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_end();
    let framed = bytes.strip_prefix(FIRST_LINE.as_bytes());
    let version =
        framed.and_then(|rest| str::from_utf8(rest.split(|&it| it == b'\n').next()?).ok());
    if let Some(Ok(version)) = version.map(|version| version.trim().parse()) {
        check_version(version)?;
    }
    parse(bytes, contents).map_err(|error| match error {
        LoadError::Corrupt { .. } if framed.is_some() && !bytes.ends_with(LAST_LINE.as_bytes()) => {
            LoadError::Truncated
        }
        LoadError::Corrupt { .. } if FIRST_LINE.as_bytes().starts_with(bytes) => {
            LoadError::Truncated
        }
        LoadError::Corrupt { .. }
            if !matches!(bytes.trim_ascii_start(), [b'(' | b'/' | b'#', ..]) =>
        {
            LoadError::NotASave
        }
        error => error,
    })
}

fn parse<'a, C: Contents<'a>>(bytes: &'a [u8], contents: C) -> Result<C::Value, LoadError> {
    let mut data =
        ron::Deserializer::from_bytes_with_options(bytes, &options()).map_err(corrupt)?;
    let value =
        contents.read(&mut data).and_then(|value| data.end().map(|()| value).map_err(corrupt));
    value.map_err(|error| match error {
        LoadError::Corrupt { cause } => {
            let at = data.span_error(ron::Error::Eof).span.end;
            corrupt(format_args!("{cause} (line {}, column {})", at.line, at.col))
        }
        error => error,
    })
}
