use alloc::boxed::Box;
use core::any::{Any, type_name};
use core::marker::PhantomData;

use ecs_core::__private::caches;
use ecs_core::World;
use ecs_query::{Matcher, Matches};

use crate::{Dt, Phase, SystemResult};

/// A system that has the whole world, and a list of the entities that it is about.
///
/// Use it for components chosen at run time, for notices of who entered and left, or to change the
/// world's structure on the spot. Otherwise a [function](crate::IntoSystem) is shorter and faster.
///
/// ```
/// # use ecs_core::World;
/// # use ecs_query::{Matcher, Matches};
/// # use ecs_schedule::{Dt, Scheduler, System, SystemResult};
/// struct WindUp(f32);
/// struct Release;
///
/// struct Cast;
///
/// impl System for Cast {
///     fn matcher(&self, world: &mut World) -> Option<Matcher> {
///         Some(Matcher::new().with([world.component_id::<WindUp>()]))
///     }
///
///     fn update(&mut self, world: &mut World, dt: Dt, matches: Matches) -> SystemResult {
///         for &caster in matches.entities() {
///             let mut wind_up = world.get_mut::<WindUp>(caster)?;
///             wind_up.0 -= dt.seconds();
///             if wind_up.0 <= 0.0 {
///                 world.remove_one::<WindUp>(caster)?;
///                 world.insert_one(caster, Release)?;
///             }
///         }
///         Ok(())
///     }
/// }
///
/// let (mut world, mut scheduler) = (World::new(), Scheduler::new());
/// let mage = world.spawn((WindUp(0.8),));
/// scheduler.add_system(Cast)?;
/// scheduler.update(&mut world, std::time::Duration::from_secs(1))?;
/// assert!(world.has::<Release>(mage));
/// # Ok::<(), ecs_schedule::ScheduleError>(())
/// ```
pub trait System: Any + Send {
    /// What tells it from the scheduler's other systems. Asked once, when it is added.
    fn name(&self) -> &str {
        type_name::<Self>()
    }

    /// When it runs. Asked once, when it is added.
    fn phase(&self) -> Phase {
        Phase::Update
    }

    /// Which entities it gets; with `None`, none. Asked once per world.
    fn matcher(&self, world: &mut World) -> Option<Matcher> {
        let _ = world;
        None
    }

    /// Whether it runs this frame. What happens while it is off reaches it when it is back on.
    fn enabled(&self) -> bool {
        true
    }

    /// Does the system's work. Its matches, changes and notices cover the time since its last
    /// update ended, and stay as they are while it changes the world.
    ///
    /// # Errors
    /// Any error stops the frame.
    fn update(&mut self, world: &mut World, dt: Dt, matches: Matches<'_>) -> SystemResult;

    /// Runs after every update of its phase, in each frame in which its own update ran.
    ///
    /// It is a reader of its own: the matches are current, and their changes and notices cover the
    /// time since the last late update ended.
    ///
    /// # Errors
    /// Any error stops the frame.
    fn late_update(&mut self, world: &mut World, dt: Dt, matches: Matches<'_>) -> SystemResult {
        let _ = (dt, matches);
        caches(world).insert(NoLateUpdate::<Self>(PhantomData));
        Ok(())
    }
}

/// Left in a world by the provided late update of `S`, so that a scheduler stops calling it and
/// keeps no second match list. Being per type, it says nothing of a system that wraps an `S`.
pub(crate) struct NoLateUpdate<S: ?Sized>(PhantomData<fn(&S)>);

impl<S: System + ?Sized> System for Box<S> {
    fn name(&self) -> &str {
        S::name(self)
    }

    fn phase(&self) -> Phase {
        S::phase(self)
    }

    fn matcher(&self, world: &mut World) -> Option<Matcher> {
        S::matcher(self, world)
    }

    fn enabled(&self) -> bool {
        S::enabled(self)
    }

    fn update(&mut self, world: &mut World, dt: Dt, matches: Matches<'_>) -> SystemResult {
        S::update(self, world, dt, matches)
    }

    fn late_update(&mut self, world: &mut World, dt: Dt, matches: Matches<'_>) -> SystemResult {
        S::late_update(self, world, dt, matches)
    }
}
