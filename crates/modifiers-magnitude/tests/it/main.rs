//! Tests of the public API, a module for each concept.

mod calculation;
mod csharp_cases;
mod curve_and_decay;
mod formula;
mod formula_errors;
mod formula_model;
mod pipeline;
#[cfg(feature = "serde")]
mod saving;
mod sources;
mod strategy;
mod usage;
