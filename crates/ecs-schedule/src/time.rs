use core::time::Duration;

use ecs_core::World;
use ecs_query::__private::{Derived, Run};

/// The time that this frame covers. A function system can take it as a parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dt(Duration);

impl Dt {
    /// In seconds: about 0.01667 at 60 frames a second.
    #[inline]
    pub fn seconds(self) -> f32 {
        self.seconds_f64() as f32
    }

    /// In seconds, with all of its precision.
    #[inline]
    pub fn seconds_f64(self) -> f64 {
        self.0.as_secs_f64()
    }

    /// Exactly.
    #[inline]
    pub fn duration(self) -> Duration {
        self.0
    }
}

impl From<Duration> for Dt {
    #[inline]
    fn from(duration: Duration) -> Self {
        Self(duration)
    }
}

#[doc(hidden)]
impl Derived for Dt {
    type Base = ();
    type State = ();
    type Item<'w> = Self;

    fn init(_: &mut World, _: &str) {}

    #[inline]
    fn derive((): &mut (), (): (), run: &Run) -> Self {
        Self(run.dt)
    }
}

/// Cuts uneven frame times into equal steps, carrying the remainder over without drift.
///
/// ```
/// # use std::time::Duration;
/// # use ecs_schedule::{FixedStep, Scheduler};
/// # let (mut world, mut simulation) = (ecs_core::World::new(), Scheduler::new());
/// let mut clock = FixedStep::new(Duration::from_millis(20));
///
/// for dt in clock.advance(Duration::from_millis(50)) {
///     simulation.update(&mut world, dt)?; // Runs twice.
/// }
/// assert_eq!(clock.fraction(), 0.5); // Draw halfway to the next step.
/// # Ok::<(), ecs_schedule::ScheduleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FixedStep {
    step: Duration,
    max_steps: u32,
    remainder: Duration,
    dropped: Duration,
}

impl FixedStep {
    /// A clock with this step, which takes at most 8 steps a frame.
    ///
    /// # Panics
    /// If `step` is zero.
    pub const fn new(step: Duration) -> Self {
        assert!(!step.is_zero(), "a fixed step must be longer than zero");
        Self { step, max_steps: 8, remainder: Duration::ZERO, dropped: Duration::ZERO }
    }

    /// A clock that takes `steps` steps a second, and at most 8 a frame.
    ///
    /// The step is rounded up to whole nanoseconds, so at 60 a second, a timer of one second ends in
    /// step 60. `Duration::from_secs(1) / 60` rounds down, and would end it in step 61.
    ///
    /// # Panics
    /// If `steps` is zero.
    pub const fn per_second(steps: u32) -> Self {
        assert!(steps > 0, "a fixed step needs a rate above zero");
        Self::new(Duration::from_nanos(1_000_000_000_u64.div_ceil(steps as u64)))
    }

    /// Sets the most steps that one frame takes. Time beyond them is [dropped](Self::dropped), so
    /// that a slow frame does not make the next one slower.
    #[must_use]
    pub const fn with_max_steps(mut self, max_steps: u32) -> Self {
        self.max_steps = max_steps;
        self
    }

    /// Adds a frame's time, and yields the step once for each that is now due.
    pub fn advance(
        &mut self,
        elapsed: Duration,
    ) -> impl ExactSizeIterator<Item = Duration> + use<> {
        let total = self.remainder.saturating_add(elapsed);
        let (nanos, step) = (total.as_nanos(), self.step.as_nanos());
        let steps = (nanos / step).min(self.max_steps.into()) as u32;
        self.remainder = Duration::from_nanos_u128(nanos % step);
        self.dropped = self.dropped.saturating_add(total - self.remainder - self.step * steps);
        core::iter::repeat_n(self.step, steps as usize)
    }

    /// The step.
    pub fn step(&self) -> Duration {
        self.step
    }

    /// How far the clock is into the next step, from 0 to 1, for interpolating what is drawn.
    pub fn fraction(&self) -> f32 {
        self.remainder.div_duration_f32(self.step)
    }

    /// All the time that was beyond the most steps a frame.
    pub fn dropped(&self) -> Duration {
        self.dropped
    }
}
