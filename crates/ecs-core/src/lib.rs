//! Entities, component storage and change stamps for the abilitykit ECS.
//!
//! A [`World`] holds entities. Any `Send + Sync + 'static` type is a component, and adding or
//! removing one never moves the others, so state can come and go as components every frame.
//!
//! ```
//! use ecs_core::World;
//!
//! struct Health(u32);
//! struct Stunned;
//!
//! let mut world = World::new();
//! let orc = world.spawn((Health(30),));
//! world.insert_one(orc, Stunned)?;
//! world.get_mut::<Health>(orc)?.0 -= 5;
//! assert_eq!(world.get::<Health>(orc)?.0, 25);
//!
//! world.despawn(orc)?;
//! assert!(world.get::<Health>(orc).is_err());
//! # Ok::<(), ecs_core::EntityError>(())
//! ```
//!
//! Queries are in `ecs-query`, and systems in `ecs-schedule`.

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod ages;
mod block_masks;
mod blueprint;
mod bundle;
mod commands;
mod component;
mod entities;
mod entity;
mod error;
mod events;
mod fields;
mod grid;
mod guard;
mod hierarchy;
mod labels;
mod prefetch;
mod presence;
mod removals;
mod snapshot;
mod stamps;
mod storage;
mod tick;
mod type_map;
mod world;

pub use blueprint::{Blueprint, EntityBuilder, Prefab};
pub use bundle::{Bundle, Join};
pub use commands::{CommandBuffer, Commands};
pub use component::{Component, ComponentId, ComponentMask};
pub use entity::Entity;
pub use error::{EntityError, ExclusiveError, FieldError, MissingResource};
pub use fields::FieldId;
pub use guard::Mut;
pub use hierarchy::{Hierarchy, Parent};
pub use labels::{EntityTag, Name};
pub use snapshot::{
    Checkpoint, CheckpointRing, ConfirmedEvents, Difference, PredictedEvents, Prediction, Readers,
    Registration, SnapshotError, SnapshotRegistry, StateHasher, StatePart,
};
#[cfg(feature = "serde")]
pub use snapshot::{LoadError, LoadMode, LoadReport, Loading, Loss, StagedLoad, WorldSave};
pub use storage::FieldMut;
pub use tick::Tick;
pub use world::{Spawned, World};

/// The storage's insides, for `ecs-query`, `ecs-schedule` and `abilitykit` alone.
///
/// Nothing here is public API: it may change in any release, which is why those crates pin this
/// one's exact version. It is sound all the same: safe code cannot cause undefined behaviour with it.
#[doc(hidden)]
pub mod __private {
    pub use crate::commands::fork;
    pub use crate::entities::{Handles, Slots};
    pub use crate::events::{Events, Place, end_frame};
    pub use crate::grid::*;
    pub use crate::guard::{Tracker, Writes};
    pub use crate::presence::Presence;
    pub use crate::removals::Token;
    pub use crate::snapshot::{Memory, Remember, digest_resource};
    #[cfg(feature = "serde")]
    pub use crate::snapshot::{TrialLoad, fingerprint};
    pub use crate::stamps::Event;
    pub use crate::storage::{Column, Cursor, ResourceTicks, Resources, Since, Storage, Values};
    pub use crate::type_map::Caches;
    pub use crate::world::parts::{
        Parts, caches, identity, is_flushed, removals, restores, skip_ticks, split, storage,
    };
}

/// What the output of `ecs-derive` names. It is no more public than `__private` is.
#[doc(hidden)]
pub mod __derive {
    pub use crate::bundle::{Flatten, NotBundle, Part, Probe};
}
