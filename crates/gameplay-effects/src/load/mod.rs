//! Rules and scenarios from RON files.
//!
//! Bytes become clean text (`decode`), then a tree with places (`lex`, `syntax`). `include` walks
//! the files, and `rules` reads each tree into the definitions that a game could write in code.

mod decode;
pub(crate) mod diagnostic;
#[cfg(feature = "std")]
mod disk;
mod file;
mod files;
mod include;
mod lex;
pub(crate) mod limits;
mod outline;
pub(crate) mod problem;
mod reader;
mod rules;
mod scenario;
pub(crate) mod source;
mod syntax;
mod words;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use file::{CheckReport, RonFile};
