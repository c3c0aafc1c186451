use alloc::string::String;

use super::StatePart;

/// Why a type could not be registered, or a world not be captured, restored, hashed or saved. The
/// world is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The type or the name is registered already.
    #[error("`{type_name}` is already registered as `{name}`")]
    Duplicate {
        /// The name of the earlier registration.
        name: String,
        /// Its type.
        type_name: &'static str,
    },
    /// The world holds a type that the registry does not know.
    #[error("the {part} `{type_name}` is not registered for snapshots; register it, or ignore it")]
    Unregistered {
        /// Where the world holds it.
        part: StatePart,
        /// The type.
        type_name: String,
    },
    /// The world holds a type whose registration does not say how to hash it.
    #[error("`{name}` has no hash; register it with `saved`, `hashed`, `hashed_by` or `unhashed`")]
    NoHash {
        /// Its registered name.
        name: String,
    },
    /// The world holds a type whose registration does not say how to save it.
    #[error(
        "`{name}` cannot be saved; it needs `saved`, `saved_as`, or the resource that it is `saved_with`"
    )]
    NoSave {
        /// Its registered name.
        name: String,
    },
    /// A value refused to be serialized.
    #[error("`{name}` could not be serialized: {message}")]
    Serialize {
        /// Its registered name.
        name: String,
        /// What it gave as the cause.
        message: String,
    },
    /// The world has recorded commands, which cannot be copied.
    #[error("the world has commands that have not applied yet; call `World::flush` first")]
    PendingCommands,
    /// The checkpoint is empty, is of another world, or was captured with other registrations.
    #[error("the checkpoint was not captured from this world with this registry")]
    Foreign,
    /// The ring has no checkpoint of the frame.
    #[error("frame {frame} was never captured, or has left the ring")]
    NoFrame {
        /// The frame asked for.
        frame: u64,
    },
    /// Of an [exclusive](crate::World::exclusive) set, one component is registered and another is
    /// ignored. A restore could then not keep the ignored one.
    #[error(
        "`{kept}` and `{ignored}` are exclusive, so register both for snapshots, or ignore both"
    )]
    PartlyIgnored {
        /// The type that is registered.
        kept: &'static str,
        /// The type that is ignored.
        ignored: &'static str,
    },
}
