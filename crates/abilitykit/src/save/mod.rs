//! Save files, in RON or a compact binary format, for a world or for any other serde value.
//!
//! ```
//! use abilitykit::ecs::{LoadMode, SnapshotRegistry, World};
//! use abilitykit::save::{self, Format};
//!
//! #[derive(Clone, serde::Serialize, serde::Deserialize)]
//! struct Gold(u32);
//!
//! let mut registry = SnapshotRegistry::new();
//! registry.component::<Gold>("gold")?.saved();
//!
//! let mut world = World::new();
//! let hero = world.spawn((Gold(12),));
//! let bytes = save::encode(&registry.save(&mut world, ())?, Format::Binary)?;
//!
//! let mut later = World::new();
//! let report = save::load(&registry, &mut later, (), LoadMode::Replace, &bytes)?;
//! assert!(report.losses().is_empty());
//! assert_eq!(later.get::<Gold>(hero)?.0, 12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod binary;
#[cfg(feature = "std")]
mod file;
mod readable;
mod refusal;
mod text;

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::any::type_name;
use core::fmt::Display;
use core::marker::PhantomData;

use ecs_core::__private::{TrialLoad, fingerprint};
use ecs_core::{LoadError, LoadMode, LoadReport, Readers, SnapshotRegistry, StagedLoad, World};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

#[cfg(feature = "std")]
pub use file::{MAX_FILE_BYTES, read_file, write_file};
use readable::{Readable, Watch};
use refusal::Cause;
pub use refusal::EncodeError;

/// The version of both frames. What this library puts in them has versions of its own.
const VERSION: u32 = 1;

/// How a save is written. Reading tells them apart by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Text that can be read, compared and edited.
    Ron,
    /// postcard, behind a length and a checksum.
    Binary,
}

/// The bytes of a save of `value`: what [`SnapshotRegistry::save`] gives, or any other.
///
/// A world's save is read back before it is returned, so one that is written loads, with the same
/// values. To have that of a type of your own, use [`encode_checked`].
///
/// # Errors
/// If a part of it refuses to be serialized, nests more than 64 deep, or needs what the format
/// lacks, or if a world would exceed the load limit. The message names the type and a remedy.
pub fn encode(value: &impl Serialize, format: Format) -> Result<Vec<u8>, EncodeError> {
    let watch = Watch::new(format);
    let written = write(value, format, &watch);
    let Some(trial) = watch.trial.take() else {
        return written.map_err(|cause| cause.explain(format, None));
    };
    let tried = |bytes: Vec<u8>| read(&bytes, &trial).map_err(Cause::unreadable).map(|()| bytes);
    written.and_then(tried).map_err(|cause| {
        let suspect = trial.suspect().map(|(name, type_name)| format!("`{name}` (`{type_name}`)"));
        cause.explain(format, suspect)
    })
}

/// As [`encode`], for a value other than a world, and makes sure that [`decode`] gives it back.
///
/// ```
/// # use abilitykit::save::{self, Format};
/// #[derive(serde::Serialize, serde::Deserialize)]
/// #[serde(untagged)]
/// enum Loot {
///     One(u32),
///     Many(Vec<u32>),
/// }
///
/// assert!(save::encode_checked(&Loot::One(7), Format::Ron).is_ok());
/// assert!(save::encode_checked(&Loot::One(7), Format::Binary).is_err());
/// ```
///
/// # Errors
/// As for [`encode`], and if the bytes would not decode, or would decode as another value.
pub fn encode_checked<T>(value: &T, format: Format) -> Result<Vec<u8>, EncodeError>
where
    T: Serialize + DeserializeOwned,
{
    let checked = write(value, format, &Watch::new(format)).and_then(|bytes| {
        if fingerprint(&decode::<T>(&bytes).map_err(Cause::unreadable)?) != fingerprint(value) {
            return Err(Cause::Unfit("it reads back as another value".into()));
        }
        Ok(bytes)
    });
    checked.map_err(|cause| cause.explain(format, Some(format!("`{}`", type_name::<T>()))))
}

/// Reads back a value other than a world, such as a save of the effects engine alone.
///
/// # Errors
/// If the bytes are not a save of a `T`, or are truncated, corrupt or newer.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, LoadError> {
    read(bytes, PhantomData)
}

/// Loads a saved world into `world`, and lets `readers` take up where the saved ones left off.
///
/// # Errors
/// If the bytes are not a save of a world, or are truncated, corrupt or newer, and as for
/// [`SnapshotRegistry::stage`]. The world is then as it was.
pub fn load(
    registry: &SnapshotRegistry,
    world: &mut World,
    readers: impl Readers,
    mode: LoadMode,
    bytes: &[u8],
) -> Result<LoadReport, LoadError> {
    Ok(read(bytes, Stage { registry, world, mode })?.commit(readers))
}

fn write(value: &impl Serialize, format: Format, watch: &Watch) -> Result<Vec<u8>, Cause> {
    let value = Readable(value, watch);
    match format {
        Format::Ron => text::encode(&value).map_err(|error| watch.cause(error)),
        Format::Binary => binary::encode(&value).map_err(|error| watch.cause(error)),
    }
}

fn read<'a, C: Contents<'a>>(bytes: &'a [u8], contents: C) -> Result<C::Value, LoadError> {
    if binary::is_framed(bytes) {
        binary::read(bytes, contents)
    } else {
        text::read(bytes, contents)
    }
}

/// What reads the inside of a frame.
trait Contents<'de> {
    type Value;

    fn read(self, data: impl Deserializer<'de>) -> Result<Self::Value, LoadError>;
}

impl<'de, T: Deserialize<'de>> Contents<'de> for PhantomData<T> {
    type Value = T;

    fn read(self, data: impl Deserializer<'de>) -> Result<T, LoadError> {
        T::deserialize(data).map_err(corrupt)
    }
}

impl<'de> Contents<'de> for &TrialLoad {
    type Value = ();

    fn read(self, data: impl Deserializer<'de>) -> Result<(), LoadError> {
        self.run(data)
    }
}

struct Stage<'w> {
    registry: &'w SnapshotRegistry,
    world: &'w mut World,
    mode: LoadMode,
}

impl<'de, 'w> Contents<'de> for Stage<'w> {
    type Value = StagedLoad<'w>;

    fn read(self, data: impl Deserializer<'de>) -> Result<StagedLoad<'w>, LoadError> {
        self.registry.stage(self.world, self.mode, data)
    }
}

fn corrupt(cause: impl Display) -> LoadError {
    LoadError::Corrupt { cause: cause.to_string() }
}

fn check_version(version: u32) -> Result<(), LoadError> {
    match version {
        0 => Err(corrupt("no save has version 0")),
        VERSION => Ok(()),
        _ => Err(LoadError::Newer { version }),
    }
}
