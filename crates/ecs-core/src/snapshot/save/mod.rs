//! A world through serde, in any format, keyed by registered names.

mod cast;
mod codec;
mod commit;
mod entity;
mod error;
mod fingerprint;
mod guard;
mod hash;
mod loading;
mod read;
mod trial;
mod v1;
mod write;

pub(super) use codec::Codec;
pub use commit::{LoadReport, Loss, StagedLoad};
pub use error::LoadError;
pub use fingerprint::fingerprint;
pub use loading::{LoadMode, Loading};
pub use trial::TrialLoad;
pub use write::WorldSave;
