//! The crate through its public API.

mod cache;
mod calculator;
mod explain;
mod groups;
mod handlers;
mod keys;
mod limits;
mod operators;
mod properties;
#[cfg(feature = "serde")]
mod serialization;
mod stacks;
mod support;
mod tags;
