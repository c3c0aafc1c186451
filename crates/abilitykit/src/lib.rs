//! The gameplay core for Rust games: an ECS, and exact, data-driven stats and effects.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "save")]
extern crate alloc;
#[cfg(all(feature = "save", feature = "std"))]
extern crate std;

#[cfg(doctest)]
mod manual;
#[cfg(feature = "save")]
pub mod save;

/// Entities, components, queries and systems.
pub mod ecs {
    pub use ecs_core::*;
    pub use ecs_query::*;
    pub use ecs_schedule::*;
}

/// The modifier calculator, magnitudes and strategies.
pub mod modifiers {
    pub use modifiers_core::*;
    pub use modifiers_magnitude::*;
    pub use modifiers_strategy::*;
}

pub use gameplay_effects as effects;
pub use gameplay_stats as stats;
