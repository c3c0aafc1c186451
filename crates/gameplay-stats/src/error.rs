//! What can go wrong in reading or changing stats.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;

use crate::names::nearest;
use crate::{ModifierOp, NameKind, Stats};

/// A name, or a handle, that the rules do not have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName(Box<Unknown>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Unknown {
    kind: NameKind,
    name: Option<String>,
    nearest: Option<String>,
}

impl UnknownName {
    #[doc(hidden)]
    pub fn new<'a>(kind: NameKind, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let nearest = nearest(name, known).map(String::from);
        Self(Box::new(Unknown { kind, name: Some(name.into()), nearest }))
    }

    #[cold]
    pub(crate) fn gone(kind: NameKind) -> Self {
        Self(Box::new(Unknown { kind, name: None, nearest: None }))
    }

    /// What was looked for.
    pub fn kind(&self) -> NameKind {
        self.0.kind
    }

    /// The name, unless a handle was given.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// The known name that was probably meant.
    pub fn nearest(&self) -> Option<&str> {
        self.0.nearest.as_deref()
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(name) = self.name() else {
            return write!(f, "the handle's {} is not in these rules", self.kind());
        };
        write!(f, "unknown {} `{name}`", self.kind())?;
        self.nearest().map_or(Ok(()), |nearest| write!(f, "; did you mean `{nearest}`?"))
    }
}

impl core::error::Error for UnknownName {}

/// Why stats could not be read or changed as asked. Nothing was changed by the call that failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StatError {
    /// The rules have no such name.
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    /// The stat is of the wrong kind for this, such as a base set on a pool.
    #[error("the {kind} `{stat}` cannot be used here: this needs {needed}")]
    WrongKind {
        /// The stat's name.
        stat: Box<str>,
        /// What it is.
        kind: NameKind,
        /// What would do, in words.
        needed: &'static str,
    },
    /// A pool takes changes, and its max takes modifiers.
    #[error("`{pool}` is a pool and takes no modifiers; modify what its max reads: `{max}`")]
    ModifierOnPool {
        /// The pool's name.
        pool: Box<str>,
        /// Its max, as written.
        max: Box<str>,
    },
    /// A flag or enum takes only `Override`, and no stat takes a custom operator.
    #[error("the {kind} `{stat}` cannot be modified with {op}")]
    WrongOp {
        /// The stat's name.
        stat: Box<str>,
        /// What it is.
        kind: NameKind,
        /// The operator.
        op: ModifierOp,
    },
    /// An `Override` is in a `Capped` or `Ranked` group.
    #[error("an Override can only be in a Highest or Lowest group, which `{0}` is not")]
    OverrideInGroup(Box<str>),
    /// A number given for this stat is infinite or NaN, or would make it so.
    #[error("the number given for `{0}` is not finite")]
    NotFinite(Box<str>),
    /// The actor already has [`Stats::MAX_MODIFIERS`] modifiers.
    #[error("the actor has too many modifiers: the limit is {}", Stats::MAX_MODIFIERS)]
    TooManyModifiers,
}
