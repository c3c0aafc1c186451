//! The pages of the manual, so that their Rust examples run as doctests.
//!
//! A page whose examples need a feature has that feature's `cfg` above it.

#[doc = include_str!("../../../docs/ecs.md")]
mod ecs {}

#[cfg(feature = "ron")]
#[doc = include_str!("../../../README.md")]
mod readme {}

#[cfg(feature = "ron")]
#[doc = include_str!("../../../docs/combat.md")]
mod combat {}

#[cfg(feature = "ron")]
#[doc = include_str!("../../../docs/effects.md")]
mod effects {}

#[cfg(feature = "ron")]
#[doc = include_str!("../../../docs/engines.md")]
mod engines {}

#[cfg(feature = "ron")]
#[doc = include_str!("../../../docs/file-formats.md")]
mod file_formats {}

#[doc = include_str!("../../../docs/magnitudes.md")]
mod magnitudes {}

#[doc = include_str!("../../../docs/modifiers.md")]
mod modifiers {}

#[cfg(all(feature = "ron", feature = "save"))]
#[doc = include_str!("../../../docs/recipes.md")]
mod recipes {}

#[cfg(all(feature = "ron", feature = "save"))]
#[doc = include_str!("../../../docs/saving.md")]
mod saving {}

#[doc = include_str!("../../../docs/stats.md")]
mod stats {}

#[doc = include_str!("../../../docs/strategies.md")]
mod strategies {}
