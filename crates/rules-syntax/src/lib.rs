//! The syntax of abilitykit's files: RON text as a tree in which every value knows its place, with
//! includes and diagnostics. It knows no stat and no effect. Games load rules through
//! `gameplay-effects`, which gives the tree its meaning. This crate has no stable API of its own.
//!
//! A format is described once, as a `Record` of `Field`s that each hold a `Shape`. The loader
//! checks files against that description, and editors complete and explain from it.
//!
//! | Step | Modules |
//! |---|---|
//! | find a file's bytes, and those of its includes | `files`, `disk`, `include` |
//! | turn bytes into text | `decode`, `source` |
//! | turn text into a tree | `lex`, `escapes`, `syntax` |
//! | turn CSV text into cells, and cells into values | `table`, `numerals` |
//! | read the tree as its description says | `schema`, `reader`, `words` |
//! | say what is wrong, and where | `problem`, `report` |
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | files on disk |
//! | `csv` | tables from CSV files |

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod decode;
#[cfg(feature = "std")]
mod disk;
mod escapes;
mod files;
mod include;
mod lex;
mod limits;
#[cfg(feature = "csv")]
mod numerals;
mod problem;
mod reader;
mod report;
mod schema;
mod source;
mod suggest;
mod syntax;
#[cfg(feature = "csv")]
mod table;
mod words;

/// What `gameplay-effects` needs to load files. It is outside the promise of a stable API.
#[doc(hidden)]
pub mod internals {
    pub use crate::files::Root;
    pub use crate::include::{Parsed, Store, Walk};
    pub use crate::lex::parse_whole;
    pub use crate::limits::DIAGNOSTICS;
    pub use crate::problem::{Place, Problem, Problems, Quoted};
    pub use crate::reader::{Fields, Name, Reader, defined_twice};
    pub use crate::report::{Excerpt, Report};
    pub use crate::schema::{Choice, Field, Record, Shape, Variant};
    pub use crate::source::{Sources, Span};
    pub use crate::syntax::{Entry, Node, Value};
    #[cfg(feature = "csv")]
    pub use crate::table::{Cell, Row, Table};
    pub use crate::words::Chosen;
}
