use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::{TypeId, type_name};
use core::fmt;
use core::time::Duration;

use ecs_core::__private::{Remember, Token, end_frame, identity, is_flushed, restores};
use ecs_core::{Readers, Tick, World};

use crate::runner::{Matched, Runner};
use crate::{
    Dt, IntoSystem, Phase, ScheduleError, SkippedCommand, System, SystemId, SystemInfo, Timing,
};

/// Runs systems phase by phase, and within a phase in the order in which they were added.
///
/// Each system's commands apply before the next system starts.
#[derive(Default)]
pub struct Scheduler {
    /// In running order.
    pub(crate) systems: Vec<SystemInfo>,
    next_id: u64,
    /// The world that every system is watching, and when it had last been restored by then.
    attached: Option<(Token, Tick)>,
    /// The systems of the present phase whose late update is due.
    late: Vec<usize>,
    skipped: Vec<SkippedCommand>,
    #[cfg(feature = "std")]
    timed: bool,
}

impl Scheduler {
    /// A scheduler with no systems.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a function or closure, under the name of its type.
    ///
    /// # Errors
    /// If its parameters conflict, or one of its type was added before: closures from one
    /// expression need [`add_named`](Self::add_named), and so do function pointers.
    pub fn add<M, F: IntoSystem<M>>(
        &mut self,
        phase: Phase,
        system: F,
    ) -> Result<SystemId, ScheduleError> {
        let function = Some(TypeId::of::<F>());
        if let Some(twin) = self.systems.iter().find(|other| other.function == function) {
            return Err(ScheduleError::Duplicate { system: twin.name.to_string() });
        }
        // All the closures of one function share a type name.
        let mut name = String::from(type_name::<F>());
        for number in 2.. {
            if self.find(&name).is_none() {
                break;
            }
            name = format!("{} #{number}", type_name::<F>());
        }
        let id = self.add_named(phase, &name, system)?;
        self.info_mut(id)?.function = function;
        Ok(id)
    }

    /// Adds a function or closure under a name, which lets one function be added several times.
    ///
    /// # Errors
    /// If the name is taken, or the parameters conflict.
    pub fn add_named<M>(
        &mut self,
        phase: Phase,
        name: &str,
        system: impl IntoSystem<M>,
    ) -> Result<SystemId, ScheduleError> {
        let runner = system.into_runner();
        let runner =
            runner.map_err(|conflict| ScheduleError::Conflict { system: name.into(), conflict })?;
        self.insert(phase, name.into(), runner)
    }

    /// Adds a [`System`], which gives its own name and phase.
    ///
    /// # Errors
    /// If the name is taken.
    pub fn add_system(&mut self, system: impl System) -> Result<SystemId, ScheduleError> {
        self.insert(system.phase(), system.name().into(), Box::new(Matched::new(system)))
    }

    /// Removes a system, with whatever it had yet to read.
    ///
    /// # Errors
    /// If the scheduler has no such system.
    pub fn remove(&mut self, id: SystemId) -> Result<(), ScheduleError> {
        self.info_mut(id)?;
        self.systems.retain(|system| system.id != id);
        Ok(())
    }

    /// Switches a system on or off. What happens while it is off reaches it when it is back on,
    /// unless it [drops what it missed](Self::set_drops_missed).
    ///
    /// # Errors
    /// If the scheduler has no such system.
    pub fn set_enabled(&mut self, id: SystemId, enabled: bool) -> Result<(), ScheduleError> {
        self.info_mut(id).map(|system| system.enabled = enabled)
    }

    /// Runs a system only in frames in which `condition` holds, in place of any earlier condition.
    /// In the others it counts as switched off. [`and_run_if`](Self::and_run_if) adds a condition.
    ///
    /// # Errors
    /// If the scheduler has no such system.
    pub fn run_if(
        &mut self,
        id: SystemId,
        condition: impl FnMut(&World) -> bool + Send + 'static,
    ) -> Result<(), ScheduleError> {
        self.info_mut(id).map(|system| system.condition = Some(Box::new(condition)))
    }

    /// Adds a condition to those that a system has. They must all hold, and are asked in the order
    /// added, up to the first that fails.
    ///
    /// # Errors
    /// If the scheduler has no such system.
    pub fn and_run_if(
        &mut self,
        id: SystemId,
        mut condition: impl FnMut(&World) -> bool + Send + 'static,
    ) -> Result<(), ScheduleError> {
        let mut earlier = self.info_mut(id)?.condition.take();
        self.run_if(id, move |world| {
            earlier.as_mut().is_none_or(|holds| holds(world)) && condition(world)
        })
    }

    /// Says whether a system loses the events and removals that are waiting for it whenever its turn
    /// comes while it is off. A menu wants this, or it opens with every click since it was shut.
    ///
    /// Changes still reach it, as they describe the world as it is now.
    ///
    /// # Errors
    /// If the scheduler has no such system.
    pub fn set_drops_missed(&mut self, id: SystemId, drops: bool) -> Result<(), ScheduleError> {
        self.info_mut(id).map(|system| system.drops_missed = drops)
    }

    /// Every system, in running order.
    pub fn systems(&self) -> impl ExactSizeIterator<Item = &SystemInfo> {
        self.systems.iter()
    }

    /// The systems of one phase, in running order.
    pub fn systems_in(&self, phase: Phase) -> impl Iterator<Item = &SystemInfo> {
        self.systems().filter(move |system| system.phase == phase)
    }

    /// What the scheduler knows of one system.
    pub fn info(&self, id: SystemId) -> Option<&SystemInfo> {
        self.systems().find(|system| system.id == id)
    }

    /// The system with this name.
    pub fn find(&self, name: &str) -> Option<SystemId> {
        self.systems().find(|system| system.name() == name).map(SystemInfo::id)
    }

    /// A [`System`] that was added, if it is an `S`.
    pub fn get<S: System>(&self, id: SystemId) -> Option<&S> {
        self.info(id)?.runner.system()?.downcast_ref()
    }

    /// A [`System`] that was added, mutably, if it is an `S`.
    pub fn get_mut<S: System>(&mut self, id: SystemId) -> Option<&mut S> {
        self.info_mut(id).ok()?.runner.system_mut()?.downcast_mut()
    }

    /// Starts or stops [timing](SystemInfo::timing) each system. Starting clears the timings.
    #[cfg(feature = "std")]
    pub fn set_timed(&mut self, timed: bool) {
        self.timed = timed;
        if timed {
            self.systems.iter_mut().for_each(|system| system.timing = Timing::default());
        }
    }

    /// Has every system start to collect events and removals from `world`.
    ///
    /// [`update`](Self::update) does this first. Call it yourself for a scheduler whose first
    /// update comes after those of another.
    #[inline]
    pub fn attach(&mut self, world: &mut World) {
        if !matches!(&self.attached, Some((token, restored)) if token == identity(world) && *restored == restores(world))
        {
            for system in &mut self.systems {
                system.runner.attach(world, &system.name);
            }
            self.attached = Some((identity(world).clone(), restores(world)));
        }
    }

    /// Runs one frame that covers the time `dt`.
    ///
    /// # Errors
    /// If a system returns an error or lacks a resource. Its commands apply, and the systems after
    /// it wait for the next frame, missing nothing.
    pub fn update(&mut self, world: &mut World, dt: Duration) -> Result<(), ScheduleError> {
        self.attach(world);
        self.skipped.clear();
        self.late.clear();
        flush(world, None, &mut self.skipped);
        for at in 0..self.systems.len() {
            let system = &mut self.systems[at];
            let phase = system.phase;
            if system.is_enabled() && system.condition.as_mut().is_none_or(|holds| holds(world)) {
                if !system.is_function && system.runner.is_late() {
                    self.late.push(at);
                }
                self.run(at, world, dt.into(), false)?;
            } else if system.drops_missed {
                system.runner.discard(world, &system.name);
            }
            if !self.late.is_empty()
                && self.systems.get(at + 1).is_none_or(|next| next.phase != phase)
            {
                for next in 0..self.late.len() {
                    self.run(self.late[next], world, dt.into(), true)?;
                }
                self.late.clear();
            }
        }
        end_frame(world);
        Ok(())
    }

    /// The commands of the latest frame that could not apply, such as one aimed at a dead entity.
    pub fn skipped_commands(&self) -> &[SkippedCommand] {
        &self.skipped
    }

    #[inline(always)]
    fn run(
        &mut self,
        at: usize,
        world: &mut World,
        dt: Dt,
        late: bool,
    ) -> Result<(), ScheduleError> {
        #[cfg(feature = "std")]
        let started = self.timed.then(std::time::Instant::now);
        let system = &mut self.systems[at];
        let result = if late {
            system.runner.late_update(world, dt)
        } else {
            let result = system.runner.update(world, &system.name, dt);
            system.last_run = Some(Tick::new(world.tick().get() - 1));
            result
        };
        if !is_flushed(world) {
            flush(world, Some(&system.name), &mut self.skipped);
        }
        #[cfg(feature = "std")]
        if let Some(started) = started {
            system.timing.add(started.elapsed(), late);
        }
        result.map_err(|cause| ScheduleError::Failed { system: system.name.to_string(), cause })
    }

    fn insert(
        &mut self,
        phase: Phase,
        name: Arc<str>,
        runner: Box<dyn Runner>,
    ) -> Result<SystemId, ScheduleError> {
        if self.find(&name).is_some() {
            return Err(ScheduleError::Duplicate { system: name.to_string() });
        }
        let id = SystemId(self.next_id);
        let system = SystemInfo {
            id,
            name,
            function: None,
            phase,
            enabled: true,
            condition: None,
            drops_missed: false,
            is_function: runner.system().is_none(),
            runner,
            last_run: None,
            timing: Timing::default(),
        };
        self.systems.insert(self.systems.partition_point(|other| other.phase <= phase), system);
        self.next_id += 1;
        self.attached = None;
        Ok(id)
    }

    fn info_mut(&mut self, id: SystemId) -> Result<&mut SystemInfo, ScheduleError> {
        self.systems.iter_mut().find(|system| system.id == id).ok_or(ScheduleError::Unknown { id })
    }
}

/// Applies the commands that `system` recorded.
#[inline(never)]
fn flush(world: &mut World, system: Option<&Arc<str>>, skipped: &mut Vec<SkippedCommand>) {
    skipped.extend(world.flush().map(|cause| SkippedCommand { system: system.cloned(), cause }));
}

impl Readers for Scheduler {
    fn visit(&mut self, world: &mut World, visit: &mut dyn FnMut(&str, &mut dyn Remember)) {
        for SystemInfo { runner, name, .. } in &mut self.systems {
            runner.attach(world, name);
            runner.readers(&mut |reader| visit(name, reader));
        }
    }
}

/// Lists the systems in running order, with their state and timings.
impl fmt::Debug for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Scheduler ")?;
        f.debug_list().entries(&self.systems).finish()
    }
}
