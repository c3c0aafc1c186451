//! What `--plot` does with a picture.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::{Failure, input};

/// Refuses a name that promises another format, before any work is done.
pub(crate) fn check(path: Option<&Path>) -> Result<(), Failure> {
    match path.filter(|path| path.extension().is_some_and(|end| !end.eq_ignore_ascii_case("svg"))) {
        Some(path) => Err(Failure::Usage(format!(
            "a plot is SVG, so `{}` should end in .svg",
            path.display()
        ))),
        None => Ok(()),
    }
}

/// Draws the picture if there is a path for it, and says whether it went to `out`.
pub(crate) fn write(
    path: Option<&Path>,
    draw: impl FnOnce() -> String,
    out: &mut dyn Write,
) -> Result<bool, Failure> {
    match path {
        None => Ok(false),
        Some(path) if input::is_standard(path) => {
            Ok(out.write_all(draw().as_bytes()).map(|()| true)?)
        }
        Some(path) => fs::write(path, draw())
            .map(|()| false)
            .map_err(|error| Failure::Other(format!("cannot write `{}`: {error}", path.display()))),
    }
}

pub(crate) fn title(scenario: &Path) -> String {
    let file = scenario.file_stem().filter(|_| !input::is_standard(scenario));
    file.map_or("scenario".into(), |stem| stem.to_string_lossy().trim_end_matches(".test").into())
}
