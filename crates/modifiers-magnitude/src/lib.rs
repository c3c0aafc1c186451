//! Curves, decay, pipelines and formulas that size a modifier.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod curve;
mod decay;
mod error;
mod formula;
mod suggest;

pub use curve::LevelCurve;
pub use decay::{Decay, DecaySamples, DecayShape};
pub use error::MagnitudeError;
pub use formula::{BoundFormula, Formula, FormulaError, FormulaName};
