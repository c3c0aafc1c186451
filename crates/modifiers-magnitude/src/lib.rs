//! Curves, decay, pipelines and formulas that size a modifier.
//!
//! A [`MagnitudeSource`] is a number that depends on the level, the time or an attribute. Use it
//! as the magnitude of a `modifiers-core` modifier, or on its own:
//!
//! ```
//! use modifiers_magnitude::{Decay, DecayShape, Formula, LevelCurve};
//!
//! let burn = Decay::new(40.0, 8.0, DecayShape::Linear)?;
//! assert_eq!(burn.value_at(2.0), 30.0);
//!
//! let damage = LevelCurve::new(10.0, [(1.0, 1.0), (21.0, 5.0)])?;
//! assert_eq!(damage.value_at(11.0), 30.0);
//!
//! let health = Formula::parse("100 + 20 * strength")?.bind(|name| match name.as_str() {
//!     "strength" => Ok(0),
//!     _ => Err(name.error("unknown name")),
//! })?;
//! assert_eq!(health.evaluate(|slot: usize| [12.0][slot]), 340.0);
//! # Ok::<(), modifiers_magnitude::MagnitudeError>(())
//! ```
//!
//! A [`Pipeline`] combines sources, and a [`MagnitudeStrategy`] is a source of your own that data
//! can name. Evaluating never allocates, and gives the same bits on every platform. The `serde`
//! feature loads and saves all the data types, with the checks of their constructors.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod attribute;
mod context;
mod curve;
mod decay;
mod error;
mod formula;
mod formula_magnitude;
mod pipeline;
mod source;
mod strategy;
mod suggest;
#[cfg(feature = "serde")]
mod wire;

pub use attribute::AttributeMagnitude;
pub use context::{MagnitudeContext, RegistryContext};
pub use curve::LevelCurve;
pub use decay::{Decay, DecaySamples, DecayShape};
pub use error::MagnitudeError;
pub use formula::{BoundFormula, Formula, FormulaError, FormulaName};
pub use formula_magnitude::FormulaMagnitude;
// What it takes to evaluate a source, for those who depend on this crate alone.
#[doc(no_inline)]
pub use modifiers_core::{BasicContext, Magnitude, ModifierContext, ModifierKey, TagId};
pub use pipeline::Pipeline;
pub use source::MagnitudeSource;
pub use strategy::{MagnitudeRegistry, MagnitudeStrategy, MagnitudeStrategyData};
