//! Why a save is not written, and what to do about it.

use alloc::format;
use alloc::string::{String, ToString};

use ecs_core::LoadError;

use super::Format;
use super::readable::MAX_DEPTH;

/// A value could not be written in the format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the save could not be written: {cause}")]
pub struct EncodeError {
    cause: String,
}

pub(super) enum Cause {
    TooDeep,
    /// Loading it would take more than this limit.
    TooLarge(usize),
    /// `skip_serializing_if` left this field out of a binary save.
    Skipped(&'static str),
    /// The format could not write a value, or not read it back.
    Unfit(String),
}

impl Cause {
    /// For a save that was written, and then failed to load with `error`.
    pub(super) fn unreadable(error: LoadError) -> Self {
        match error {
            LoadError::TooLarge { limit } => Self::TooLarge(limit),
            LoadError::Corrupt { cause } => Self::Unfit(cause),
            error => Self::Unfit(error.to_string()),
        }
    }

    /// `suspect` is the type at fault, if that is known.
    pub(super) fn explain(self, format: Format, suspect: Option<String>) -> EncodeError {
        let cause = match (self, suspect) {
            (Self::TooDeep, _) => format!("a value nests more than {MAX_DEPTH} deep"),
            (Self::TooLarge(limit), _) => format!(
                "loading it would take more than the limit of {limit} bytes; \
                 raise that with `SnapshotRegistry::set_load_limit`"
            ),
            (Self::Skipped(field), suspect) => format!(
                "the field `{field}` is left out{}, which the binary format could not read back; \
                 remove its `skip_serializing_if`, or use RON",
                suspect.map(|suspect| format!(" of {suspect}")).unwrap_or_default()
            ),
            (Self::Unfit(cause), None) => cause,
            (Self::Unfit(cause), Some(suspect)) if format == Format::Binary => format!(
                "the binary format cannot hold {suspect}: {cause}. It has no names, which serde's \
                 `tag`, `untagged` and `flatten` need, as do skipped fields and variants. Remove \
                 those, try RON, or save a plainer type in its place, as `saved_as` does"
            ),
            (Self::Unfit(cause), Some(suspect)) => format!(
                "RON cannot hold {suspect}: {cause}. It loses some values, such as handles, below serde's `tag`, \
                 `untagged` and `flatten`, and all below `skip_deserializing`. Remove those, or \
                 save a plainer type in its place, as `saved_as` does"
            ),
        };
        EncodeError { cause }
    }
}
