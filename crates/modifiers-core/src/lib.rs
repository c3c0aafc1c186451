//! An exact, explainable calculator for buffs, gear and auras.
//!
//! A [`Calculator`] turns a base value and a list of [`Modifier`]s into a final value. It only
//! computes: where modifiers are stored and how long they live is up to you.
//!
//! ```
//! use modifiers_core::{Calculator, Modifier, ModifierKey};
//!
//! let damage = ModifierKey::DAMAGE;
//! let modifiers = [
//!     Modifier::add(damage, 20.0),
//!     Modifier::percent_add(damage, 0.25),
//!     Modifier::mul(damage, 2.0),
//! ];
//! let result = Calculator::new().calculate(&modifiers, 100.0, &())?;
//! assert_eq!(result.value, 300.0);
//! # Ok::<(), modifiers_core::ModifierError>(())
//! ```

#![no_std]
#![deny(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod batch;
mod cache;
mod calculator;
mod composer;
mod context;
mod dispatch;
mod error;
mod evaluation;
mod group;
mod handler;
mod id;
mod key;
mod limits;
mod magnitude;
mod modifier;
mod op;
mod operator;
mod recorder;
#[cfg(feature = "serde")]
mod serialization;
mod shortcut;
mod stack;
mod tag;
mod totals;
mod view;

pub use cache::ModifierCache;
pub use calculator::{Calculator, ModifierResult};
pub use composer::OperatorComposer;
pub use context::{BasicContext, ModifierContext};
pub use error::{DefinitionError, ModifierError};
pub use group::GroupRule;
pub use handler::{
    BoolHandler, EnumHandler, FloatHandler, IntegerHandler, ModifierHandler, Resolved,
    SkillIdHandler,
};
pub use id::{ConditionId, GroupId, MetadataId};
pub use key::{KeyCategory, ModifierKey};
pub use limits::{Limits, Rounding};
pub use magnitude::Magnitude;
pub use modifier::{Modifier, ModifierMetadata};
pub use op::{CustomOp, ModifierOp};
pub use operator::{Operator, OperatorRegistry};
pub use recorder::{FixedRecorder, ModifierOutcome, RecordedModifier, Recorder, Step, StepKind};
pub use stack::{ModifierStack, StackFull, StackKind};
pub use tag::{TagCondition, TagId, TagRegistry, TagRequirement, TagSet};
pub use totals::PercentRule;
pub use view::ModifierView;
