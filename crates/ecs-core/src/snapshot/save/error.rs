use alloc::string::String;

use super::v1::VERSION;
use crate::{Entity, StatePart};

/// Why a save could not be loaded. The world is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The data is something else altogether.
    #[error("this is not a save")]
    NotASave,
    /// The data ends too early.
    #[error("the save is truncated")]
    Truncated,
    /// The data is damaged, or a value in it does not fit its type.
    #[error("the save is corrupt: {cause}")]
    Corrupt {
        /// What is wrong, and where.
        cause: String,
    },
    /// A later release wrote it.
    #[error(
        "the save has version {version}, which is newer than the {VERSION} that this release reads"
    )]
    Newer {
        /// Its version.
        version: u32,
    },
    /// It holds a type that the registry cannot load.
    #[error("the save holds the {part} `{name}`, which is not registered to be saved")]
    Unregistered {
        /// Where it holds it.
        part: StatePart,
        /// The name under which it was saved.
        name: String,
    },
    /// The function given to `saved_as` refused a value.
    #[error("`{name}` could not be loaded: {cause}")]
    Refused {
        /// Its registered name.
        name: String,
        /// What the function gave as the cause.
        cause: String,
    },
    /// Loading it would take more memory than the limit, or more entities than a world can hold.
    #[error("the save is too large for the load limit of {limit} bytes")]
    TooLarge {
        /// The limit.
        limit: usize,
    },
    /// The world has recorded commands, which may hold handles.
    #[error("the world has commands that have not applied yet; call `World::flush` first")]
    PendingCommands,
    /// One of its entities has two components that the world has declared
    /// [exclusive](crate::World::exclusive).
    #[error("the save has an entity with both `{}` and `{}`, which are exclusive", components[0], components[1])]
    Exclusive {
        /// Their types.
        components: [&'static str; 2],
    },
    /// Its entities would reach the index at which the world's [local](crate::World::spawn_local)
    /// ones start.
    #[error(
        "the save needs {needed} slots, but local entities start at {local_start}; raise that with `World::set_local_start`"
    )]
    PastLocalStart {
        /// The slots that the shared entities may take.
        needed: usize,
        /// Where the local ones start.
        local_start: usize,
    },
}

impl LoadError {
    pub(super) fn corrupt(cause: impl Into<String>) -> Self {
        Self::Corrupt { cause: cause.into() }
    }

    /// Names the entity whose component was being read.
    pub(super) fn of(mut self, owner: Option<Entity>) -> Self {
        if let (Self::Corrupt { cause } | Self::Refused { cause, .. }, Some(owner)) =
            (&mut self, owner)
        {
            *cause += &alloc::format!(", in entity {owner}");
        }
        self
    }
}

pub(super) fn ensure(holds: bool, cause: &str) -> Result<(), LoadError> {
    if holds { Ok(()) } else { Err(LoadError::corrupt(cause)) }
}
