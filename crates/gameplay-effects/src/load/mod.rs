//! Rules from RON files.
//!
//! The `rules-syntax` crate turns each file into a tree with places, and this module gives the trees
//! their meaning. `format` describes every field. `rules` gathers a file and its includes, and has
//! `stats`, `effects`, `parts` and `combat` read each definition into what a game could write in code. The
//! rules' builder then checks the whole, and `issues` puts what it finds at its place in the files.
//!
//! Shorthand never reaches the builder: `amounts` writes named formulas, curves and lists by level
//! out as plain formulas, and `templates` writes each use of a template out as a plain tree.

mod amounts;
mod combat;
mod diagnostic;
mod effects;
mod file;
pub(crate) mod format;
mod issues;
mod parts;
mod rules;
mod stats;
#[cfg(feature = "csv")]
mod tables;
mod templates;
pub(crate) mod vocabulary;

pub(crate) use amounts::{number, whole};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use file::RonFile;
pub(crate) use issues::unknown;
pub(crate) use rules::{Definitions, Load, has_rules, is_scenario};
pub(crate) use templates::blanks;

/// The state of one load, with the named formulas that any amount may use.
pub(crate) type Reader<'n> = rules_syntax::internals::Reader<amounts::Formulas<'n>>;

/// Passes each field that is there to the setter of the same name.
macro_rules! set_fields {
    ($reader:ident, $fields:ident, $start:expr, { $($field:ident: $read:expr),+ $(,)? }) => {{
        let mut definition = $start;
        $(if let Some(value) = $reader.field(&$fields, stringify!($field), $read) {
            definition = definition.$field(value);
        })+
        definition
    }};
}
use set_fields;

/// Reads a variant of `$choice`. The words in braces become the variants of the same name, and the
/// arms after them take the others.
macro_rules! choose {
    (
        $reader:ident, $node:expr, $choice:expr, $type:ident { $($word:ident),* }
        $(, $pattern:pat => $value:expr)* $(,)?
    ) => {
        $reader.choose($node, &$choice).and_then(|chosen| match chosen {
            $(rules_syntax::internals::Chosen::Bare(stringify!($word)) => Some($type::$word),)*
            $($pattern => $value,)*
            other => unreachable!("{other:?} is described, but not read"),
        })
    };
}
pub(crate) use choose;
