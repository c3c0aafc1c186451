//! How much a load takes on. `docs/file-formats.md` states the same figures.

/// Bytes in one file.
pub(crate) const FILE_BYTES: usize = 16 << 20;
/// Bytes in a file and all that it includes.
pub(crate) const TOTAL_BYTES: usize = 64 << 20;
/// Files in one load.
pub(crate) const FILES: usize = 20_000;
/// Includes within includes.
pub(crate) const INCLUDE_DEPTH: usize = 64;
/// Brackets within brackets.
pub(crate) const NESTING: usize = 64;
/// Errors reported by one load, and warnings likewise. Each may cost a search of every name.
pub const DIAGNOSTICS: usize = 100;
