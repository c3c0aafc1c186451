//! The engine's limits. [`Effects`](crate::Effects) publishes and describes them.

pub(crate) const MAX_INSTANCES: usize = 4096;
pub(crate) const MAX_TRIGGERS: usize = 1000;
pub(crate) const MAX_CHAIN_DEPTH: usize = 256;
pub(crate) const MAX_CHAIN_LENGTH: usize = 1_000_000;
pub(crate) const MAX_TRACE: usize = 100_000;
