//! The gameplay core for Rust games: an ECS, and exact, data-driven stats and effects.
//!
//! Designers write rules in RON, an entity keeps its stats in an [`Actor`](effects::Actor), and
//! systems apply effects through [`Gameplay`]:
//!
#![cfg_attr(
    feature = "ron",
    doc = concat!("```\n", include_str!("../examples/quickstart.rs"), "```")
)]
//!
//! | Module | Holds |
//! |---|---|
//! | [`prelude`] | what most games use of the others |
//! | [`ecs`] | entities, components, queries, systems, checkpoints and state hashes |
//! | [`stats`] | one actor's attributes and pools |
//! | [`effects`] | timed, periodic and stacking effects, costs, cooldowns and rules files |
//! | [`near`] | how a world answers the areas in its rules |
//! | [`modifiers`] | the calculator beneath stats, with formulas, curves and strategies |
//!
//! # Features
//!
//! All are on by default, and each only adds. With none, the crate needs only `core` and `alloc`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` | files on disk, and the timing of systems |
//! | `serde` | `Serialize` and `Deserialize` for the data types |
//! | `ron` | rules and scenarios from RON |
//! | `csv` | the `tables` of rules from CSV files |
//! | `save` | the module `save`: save files, in RON and in a compact binary format |
//! | `rayon` | `Query::par_for_each` |
//! | `derive` | `#[derive(Bundle)]`, `#[derive(QueryData)]` and `#[derive(Param)]` |

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(all(feature = "save", feature = "std"))]
extern crate std;

mod gameplay;
#[cfg(doctest)]
mod manual;
pub mod near;
#[cfg(feature = "save")]
pub mod save;

pub use gameplay::{Gameplay, GameplayEvent, GameplayReader};
#[doc(inline)]
pub use gameplay_effects as effects;

/// Entities, components, queries and systems.
pub mod ecs {
    pub use ecs_core::*;
    /// Makes a struct of components and other bundles a [`Bundle`](trait@Bundle).
    #[cfg(feature = "derive")]
    #[doc(inline)]
    pub use ecs_derive::FacadeBundle as Bundle;
    /// Makes a struct of system parameters a [`Param`](trait@Param).
    #[cfg(feature = "derive")]
    #[doc(inline)]
    pub use ecs_derive::FacadeParam as Param;
    /// Makes a struct of references something that a [`Query`] fetches and yields.
    #[cfg(feature = "derive")]
    #[doc(inline)]
    pub use ecs_derive::FacadeQueryData as QueryData;
    pub use ecs_query::*;
    pub use ecs_schedule::*;

    #[expect(hidden_glob_reexports, reason = "it keeps those crates' insides out of the facade")]
    mod __private {}

    #[doc(hidden)]
    pub mod __derive {
        pub use ecs_core::__derive::*;
        pub use ecs_query::__derive::*;
    }
}

/// One actor's attributes and pools, as a plain value that is never stale.
pub mod stats {
    pub use gameplay_stats::*;

    #[expect(hidden_glob_reexports, reason = "it keeps that crate's insides out of the facade")]
    mod internals {}
}

/// The modifier calculator, magnitudes and strategies.
pub mod modifiers {
    pub use modifiers_core::*;
    pub use modifiers_magnitude::*;
    pub use modifiers_strategy::*;
}

/// What most games use: `use abilitykit::prelude::*;`.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::ecs::{
        Added, Bundle, Changed, Commands, Dt, Entity, EventReader, EventWriter, FixedStep, Or,
        Phase, Query, Removed, Res, ResMut, Scheduler, SystemResult, With, Without, World,
        WorldEvents, WorldQueries,
    };
    #[doc(no_inline)]
    pub use crate::effects::{
        Actor, Application, EffectId, Effects, EventKind, Outcome, Refusal, Rules,
    };
    #[doc(no_inline)]
    pub use crate::stats::{StatId, StatModifier, Stats, Tag};
    #[doc(no_inline)]
    pub use crate::{Gameplay, GameplayEvent};
}
