//! Phases, systems, events and the scheduler for the abilitykit ECS.
//!
//! A system is a plain function whose parameters say what it borrows, or a type that implements
//! [`System`]. A [`Scheduler`] runs them phase by phase, in the order in which they were added.
//!
//! ```
//! use std::time::Duration;
//!
//! use ecs_core::{Commands, Entity, World};
//! use ecs_query::{Changed, Query};
//! use ecs_schedule::{Dt, Phase, Scheduler};
//!
//! struct Fuse(f32);
//!
//! fn burn(mut fuses: Query<&mut Fuse>, dt: Dt) {
//!     fuses.for_each(|mut fuse| fuse.0 -= dt.seconds());
//! }
//!
//! fn explode(fuses: Query<(Entity, &Fuse), Changed<Fuse>>, mut commands: Commands) {
//!     for (bomb, _) in fuses.iter().filter(|(_, fuse)| fuse.0 <= 0.0) {
//!         commands.despawn(bomb);
//!     }
//! }
//!
//! let mut scheduler = Scheduler::new();
//! scheduler.add(Phase::Update, burn)?;
//! scheduler.add(Phase::PostUpdate, explode)?;
//!
//! let mut world = World::new();
//! world.spawn_batch([(Fuse(0.5),), (Fuse(3.0),)]);
//! scheduler.update(&mut world, Duration::from_secs(1))?;
//! assert_eq!(world.len(), 1);
//! # Ok::<(), ecs_schedule::ScheduleError>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod error;
mod events;
mod function;
mod info;
mod phase;
mod runner;
mod scheduler;
mod system;
mod time;

pub use error::{ScheduleError, SkippedCommand, SystemResult};
pub use events::{EventReader, EventWriter, WorldEvents};
pub use function::IntoSystem;
pub use info::{SystemId, SystemInfo, Timing};
pub use phase::Phase;
pub use scheduler::Scheduler;
pub use system::System;
pub use time::{Dt, FixedStep};
