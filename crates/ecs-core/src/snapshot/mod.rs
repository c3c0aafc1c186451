//! Checkpoints, state hashes and saves.

mod checkpoint;
mod error;
mod hash;
mod hasher;
mod readers;
mod registry;
mod ring;
#[cfg(feature = "serde")]
mod save;

pub use checkpoint::Checkpoint;
pub use error::SnapshotError;
pub use hash::Difference;
pub use hasher::StateHasher;
pub use readers::{Memory, Readers, Remember};
pub use registry::{Registration, SnapshotRegistry, StatePart};
pub use ring::CheckpointRing;
#[cfg(feature = "serde")]
pub use save::{LoadError, LoadMode, LoadReport, Loading, Loss, StagedLoad, WorldSave};
