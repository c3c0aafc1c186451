//! Colours, and the two output streams, which drop them unless they reach a terminal.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

pub(crate) const HEADING: Style = Style::new().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();

/// Prints to standard error. If even that fails, there is nobody left to tell.
pub(crate) fn tell(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// Standard output, buffered.
pub(crate) fn stdout() -> io::BufWriter<impl Write> {
    io::BufWriter::new(anstream::stdout().lock())
}
