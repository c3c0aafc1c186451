//! What is wrong with rules, and where.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use crate::{NameKind, StatError, UnknownName};

/// Why rules could not be built.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleErrors {
    pub(super) errors: Vec<RuleIssue>,
    pub(super) warnings: Vec<RuleIssue>,
}

impl RuleErrors {
    /// The most errors that one build reports.
    pub const LIMIT: usize = 100;

    /// The errors: at least one.
    pub fn errors(&self) -> &[RuleIssue] {
        &self.errors
    }

    /// The warnings that were found beside them.
    pub fn warnings(&self) -> &[RuleIssue] {
        &self.warnings
    }
}

impl fmt::Display for RuleErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.errors.iter().enumerate().try_for_each(|(index, error)| {
            write!(f, "{}{error}", if index == 0 { "" } else { "\n" })
        })
    }
}

impl core::error::Error for RuleErrors {}

/// One error or warning about rules.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{location}: {kind}")]
#[non_exhaustive]
pub struct RuleIssue {
    /// Where it is.
    pub location: RuleLocation,
    /// What it is.
    pub kind: RuleIssueKind,
}

/// What a [`RuleIssue`] is about.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleIssueKind {
    /// A name that is not defined.
    #[error(transparent)]
    Unknown(UnknownName),
    /// A name that is already defined, as this kind of thing.
    #[error("`{name}` is defined twice; the first is the {first} of that name")]
    Duplicate {
        /// The name.
        name: String,
        /// What it first named.
        first: NameKind,
    },
    /// Values that read each other. The path ends with the name that it starts with.
    #[error("these values depend on one another in a cycle: {}", .0.join(" -> "))]
    Cycle(Vec<String>),
    /// Effects that could suspend each other. The path ends with the name that it starts with.
    #[error("these effects could suspend one another in a cycle: {}", .0.join(" -> "))]
    SuspensionCycle(Vec<String>),
    /// Any other error, in words.
    #[error("{0}")]
    Invalid(String),
    /// A warning: nothing gives actors this tag, and the rules do not declare it.
    #[error("the tag `{0}` is tested, but never granted")]
    TagNeverGranted(String),
    /// A warning: no effect is described by this tag, so it removes or blocks nothing.
    #[error("no effect has the tag `{0}`")]
    TagNeverUsed(String),
    /// A warning: no effect has a modifier in this group.
    #[error("no effect uses this group")]
    UnusedGroup,
    /// A warning: a field that can never matter, and why.
    #[error("this does nothing, because {0}")]
    UnusedField(&'static str),
    /// A warning: the number of a `PercentAdd` is so large that it was probably meant in percent.
    #[error("this is {}%, since `PercentAdd` takes a share: 0.2 is 20%", .0 * 100.0)]
    LargeShare(f64),
    /// A warning: on a new actor, a formula of this stat gives no finite number.
    #[error("on a new actor, a formula here gives a result that is not finite")]
    NotFiniteAtStart,
    /// Any other warning, in words.
    #[error("{0}")]
    Doubtful(String),
}

impl From<StatError> for RuleIssueKind {
    fn from(error: StatError) -> Self {
        match error {
            StatError::Unknown(unknown) => Self::Unknown(unknown),
            other => Self::Invalid(alloc::format!("{other}")),
        }
    }
}

/// A place in the rules, in the terms of a rules file: `effect "frost", modifiers[0].value`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleLocation {
    /// What the definition defines.
    pub kind: NameKind,
    /// Its name, as it was given.
    pub name: String,
    /// The way from the definition to the faulty part. If empty, the definition as a whole.
    pub path: Vec<RuleStep>,
    /// The faulty bytes, where that part is a formula.
    pub span: Option<Range<usize>>,
}

/// One step of a [`RuleLocation`]'s path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleStep {
    /// A field, named as in a rules file.
    Field(&'static str),
    /// A position in a list, from 0.
    Index(usize),
}

#[doc(hidden)]
impl RuleLocation {
    pub fn new(kind: NameKind, name: &str) -> Self {
        Self { kind, name: name.into(), path: Vec::new(), span: None }
    }

    pub fn field(&self, field: &'static str) -> Self {
        self.clone().step(RuleStep::Field(field))
    }

    pub fn item(&self, field: &'static str, index: usize) -> Self {
        self.field(field).step(RuleStep::Index(index))
    }

    pub fn within(&self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self.clone() }
    }

    fn step(mut self, step: RuleStep) -> Self {
        self.path.push(step);
        self
    }
}

impl fmt::Display for RuleLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.kind, self.name)?;
        self.path.iter().enumerate().try_for_each(|(depth, step)| match step {
            RuleStep::Field(field) => write!(f, "{}{field}", if depth == 0 { ", " } else { "." }),
            RuleStep::Index(index) => write!(f, "[{index}]"),
        })
    }
}
