//! What an editor asks of rules and scenario files: diagnostics, completions, hover, references,
//! renaming and formatting.
//!
//! A [`Project`] holds the files' texts, saved or not. A *root* is a file that no other includes, and
//! every answer about a file comes from loading a root that includes it, with the game's own loader.
//! Every offset counts bytes of the text as it was given.
//!
//! ```
//! use abilitykit_lab::editor::Project;
//!
//! let gear = r#"(attributes: { "edge": (base: "2 * migth") })"#;
//! let mut project = Project::new();
//! project.set("rules.ron", r#"(include: ["gear.ron"], attributes: { "might": (base: 7) })"#);
//! project.set("gear.ron", gear);
//!
//! let errors = project.diagnostics("gear.ron");
//! let fix = project.fix(&errors[0]).unwrap();
//! assert_eq!((&gear[fix.range], &*fix.text), ("migth", "might"));
//! ```

mod complete;
mod format;
mod hover;
mod layout;
mod names;
mod project;
mod tokens;

use std::ops::Range;

pub use complete::{Completion, CompletionKind, Completions};
pub use format::{FormatError, format};
pub use hover::Hover;
pub use names::{RenameError, Symbol};
pub use project::Project;

/// A stretch of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file's name.
    pub file: String,
    /// The bytes.
    pub range: Range<usize>,
}

/// A replacement of some text in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The file's name.
    pub file: String,
    /// The bytes to replace.
    pub range: Range<usize>,
    /// What takes their place.
    pub text: String,
}
