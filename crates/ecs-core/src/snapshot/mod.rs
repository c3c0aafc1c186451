//! Checkpoints, state hashes and saves.

mod checkpoint;
mod error;
mod fast_hash;
mod frame_events;
mod hash;
mod hasher;
mod readers;
mod registry;
mod ring;
#[cfg(feature = "serde")]
mod save;

pub use checkpoint::Checkpoint;
pub use error::SnapshotError;
pub use fast_hash::digest_resource;
pub(crate) use fast_hash::{Digests, mix};
pub use frame_events::{ConfirmedEvents, PredictedEvents, Prediction};
pub use hash::Difference;
pub use hasher::StateHasher;
pub use readers::{Memory, Readers, Remember};
pub use registry::{Registration, SnapshotRegistry, StatePart};
pub use ring::CheckpointRing;
#[cfg(feature = "serde")]
pub use save::{
    LoadError, LoadMode, LoadReport, Loading, Loss, StagedLoad, TrialLoad, WorldSave, fingerprint,
};
