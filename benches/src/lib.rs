//! What our own benchmarks share. Those against other libraries are in `peers/`.

#![forbid(unsafe_code)]

pub mod compare;
pub mod effects;
pub mod growth;
pub mod hits;
pub mod stats;
pub mod world;
