//! One pass over a scheduler's systems.

use alloc::string::ToString;
use alloc::vec::Vec;

use ecs_core::__private::is_flushed;
use ecs_core::{Tick, World};

use crate::{Dt, ScheduleError, SkippedCommand, SystemInfo};

pub(crate) struct Frame<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) dt: Dt,
    pub(crate) skipped: &'a mut Vec<SkippedCommand>,
}

impl Frame<'_> {
    /// Runs the updates of each phase, and then its late updates.
    #[inline(always)]
    pub(crate) fn run<const TIMED: bool>(
        &mut self,
        mut systems: &mut [SystemInfo],
    ) -> Result<(), ScheduleError> {
        while let Some(first) = systems.first() {
            let len = systems.partition_point(|system| system.phase == first.phase);
            let phase;
            (phase, systems) = systems.split_at_mut(len);
            let mut any_late = false;
            for system in &mut *phase {
                let due = system.is_enabled()
                    && system.condition.as_mut().is_none_or(|holds| holds(self.world));
                if !system.is_function {
                    system.late_is_due = due && system.runner.is_late();
                    any_late |= system.late_is_due;
                }
                if due {
                    self.turn::<TIMED>(system, false)?;
                }
            }
            if any_late {
                for system in phase.iter_mut().filter(|system| system.late_is_due) {
                    self.turn::<TIMED>(system, true)?;
                }
            }
        }
        Ok(())
    }

    /// Applies the commands that `system` recorded.
    #[inline(never)]
    pub(crate) fn flush(&mut self, system: Option<&SystemInfo>) {
        let name = || system.map(|system| system.name.clone());
        self.skipped
            .extend(self.world.flush().map(|cause| SkippedCommand { system: name(), cause }));
    }

    #[inline(always)]
    fn turn<const TIMED: bool>(
        &mut self,
        system: &mut SystemInfo,
        late: bool,
    ) -> Result<(), ScheduleError> {
        #[cfg(feature = "std")]
        let started = TIMED.then(std::time::Instant::now);
        let result = if late {
            system.runner.late_update(self.world, self.dt)
        } else {
            let result = system.runner.update(self.world, &system.name, self.dt);
            system.last_run = Some(Tick::new(self.world.tick().get() - 1));
            result
        };
        if !is_flushed(self.world) {
            self.flush(Some(system));
        }
        #[cfg(feature = "std")]
        if let Some(started) = started {
            system.timing.add(started.elapsed(), late);
        }
        result.map_err(|cause| ScheduleError::Failed { system: system.name.to_string(), cause })
    }
}
