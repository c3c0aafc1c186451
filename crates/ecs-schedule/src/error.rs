use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use core::error::Error;

use ecs_core::EntityError;
use ecs_query::AccessConflict;

use crate::SystemId;

/// What a system that can fail returns, so that `?` works in it on any error.
pub type SystemResult = Result<(), Box<dyn Error + Send + Sync>>;

/// Why a scheduler refused a system, or stopped a frame.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ScheduleError {
    /// The scheduler has this system already, or another of its name.
    #[error(
        "the system `{system}` is already in the scheduler; another one needs a name of its own"
    )]
    Duplicate {
        /// Its name.
        system: String,
    },
    /// The system's parameters conflict with each other.
    #[error("the system `{system}` has {conflict}")]
    Conflict {
        /// Its name.
        system: String,
        /// The conflict.
        conflict: AccessConflict,
    },
    /// The scheduler has no system with this id.
    #[error("{id:?} is not in the scheduler")]
    Unknown {
        /// The id.
        id: SystemId,
    },
    /// The system returned an error, or a resource that it takes is missing.
    #[error("the system `{system}` failed: {cause}")]
    Failed {
        /// Its name.
        system: String,
        /// What went wrong.
        cause: Box<dyn Error + Send + Sync>,
    },
}

/// A command that could not apply, from [`Scheduler::skipped_commands`](crate::Scheduler::skipped_commands).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a command of `{}` was skipped: {cause}", system.as_deref().unwrap_or("World::commands"))]
pub struct SkippedCommand {
    pub(crate) system: Option<Arc<str>>,
    pub(crate) cause: EntityError,
}

impl SkippedCommand {
    /// The name of the system that recorded it; `None` if it was recorded before the frame.
    pub fn system(&self) -> Option<&str> {
        self.system.as_deref()
    }

    /// Why it could not apply.
    pub fn cause(&self) -> &EntityError {
        &self.cause
    }
}
