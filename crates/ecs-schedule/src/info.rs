//! A scheduler's record of one system.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::any::TypeId;
use core::fmt;
use core::time::Duration;

use ecs_core::{Tick, World};

use crate::Phase;
use crate::runner::Runner;

/// Names a system within the scheduler that it was added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SystemId(pub(crate) u64);

pub(crate) type Condition = Box<dyn FnMut(&World) -> bool + Send>;

/// What a [`Scheduler`](crate::Scheduler) knows of one of its systems.
pub struct SystemInfo {
    pub(crate) id: SystemId,
    pub(crate) name: Arc<str>,
    /// The type of a function that goes by its own name.
    pub(crate) function: Option<TypeId>,
    pub(crate) phase: Phase,
    pub(crate) enabled: bool,
    pub(crate) condition: Option<Condition>,
    /// Whether events and removals pass it by while it is off.
    pub(crate) drops_missed: bool,
    /// A function has no switch of its own and no late update, so it is not asked for them.
    pub(crate) is_function: bool,
    pub(crate) runner: Box<dyn Runner>,
    pub(crate) last_run: Option<Tick>,
    pub(crate) timing: Timing,
}

impl SystemInfo {
    /// Its id.
    pub fn id(&self) -> SystemId {
        self.id
    }

    /// Its name, which no other system of the scheduler has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its phase.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// Whether both the scheduler and the system itself have it switched on.
    pub fn is_enabled(&self) -> bool {
        self.enabled && (self.is_function || self.runner.enabled())
    }

    /// The tick at which its last update ended.
    pub fn last_run(&self) -> Option<Tick> {
        self.last_run
    }

    /// How long it has taken while the scheduler was timing.
    pub fn timing(&self) -> Timing {
        self.timing
    }
}

impl fmt::Debug for SystemInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.phase, self.name)?;
        if !self.is_enabled() {
            f.write_str(", disabled")?;
        }
        if self.condition.is_some() {
            f.write_str(", conditional")?;
        }
        match self.last_run {
            Some(tick) => write!(f, ", last ran at tick {}", tick.get())?,
            None => f.write_str(", never ran")?,
        }
        match self.timing.runs {
            0 => Ok(()),
            _ => write!(f, ", {:.1?} a run", self.timing.mean()),
        }
    }
}

/// The time that a system has taken, its late updates and commands included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// The runs that were timed.
    pub runs: u64,
    /// The latest of them.
    pub last: Duration,
    /// The longest.
    pub longest: Duration,
    /// Their sum.
    pub total: Duration,
}

impl Timing {
    /// The average run.
    pub fn mean(&self) -> Duration {
        Duration::from_nanos_u128(self.total.as_nanos() / u128::from(self.runs.max(1)))
    }

    /// Counts an update, or adds a late update to the run that it belongs to.
    #[cfg(feature = "std")]
    pub(crate) fn add(&mut self, took: Duration, late: bool) {
        self.runs += u64::from(!late);
        self.last = if late { self.last + took } else { took };
        self.longest = self.longest.max(self.last);
        self.total += took;
    }
}
