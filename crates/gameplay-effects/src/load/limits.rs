//! How much a load takes on. `docs/file-formats.md` states the same figures.

use core::time::Duration;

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
pub(crate) const DIAGNOSTICS: usize = 100;
/// Actors in one scenario.
pub(crate) const ACTORS: usize = 1_000;
/// The time that a scenario's steps add up to: about 31 years.
pub(crate) const SCENARIO_TIME: Duration = Duration::from_secs(1_000_000_000);
/// Events in one run of a scenario. It plays instant by instant, so the engine's limit on a single
/// advance does not bound it.
pub(crate) const SCENARIO_EVENTS: usize = 2_000_000;
