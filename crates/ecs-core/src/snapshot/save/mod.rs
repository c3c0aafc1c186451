//! A world through serde, in any format, keyed by registered names.

mod codec;
mod commit;
mod entity;
mod error;
mod guard;
mod hash;
mod layout;
mod loading;
mod read;
mod write;

pub(super) use codec::Codec;
pub use commit::{LoadReport, Loss, StagedLoad};
pub use error::LoadError;
pub use loading::{LoadMode, Loading};
pub use write::WorldSave;
