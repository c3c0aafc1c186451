//! How much a scenario takes on. `docs/file-formats.md` states the same figures.

use core::time::Duration;

/// Actors in one scenario.
pub(super) const ACTORS: usize = 1_000;
/// The time that a scenario's steps add up to: about 31 years.
pub(super) const SCENARIO_TIME: Duration = Duration::from_secs(1_000_000_000);
/// Uses of one priority at one instant of a fight. One more counts as without end.
pub(super) const USES: u32 = 10_000;
/// The `runs` that a scenario can ask for.
pub(super) const RUNS: u64 = 100_000_000;
/// Events in one run of a scenario. It plays instant by instant, so the engine's limit on a single
/// advance does not bound it.
pub(super) const SCENARIO_EVENTS: usize = 2_000_000;
