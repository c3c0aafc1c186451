//! Timed, periodic and stacking effects from rules files, for any engine.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod actor;
mod application;
mod engine;
mod error;
mod event;
mod host;
#[cfg(feature = "ron")]
mod load;
mod rules;
mod save;
#[cfg(feature = "ron")]
mod scenario;
mod time;

pub use actor::Actor;
pub use application::{Application, InstanceId, Outcome, Refusal};
pub use engine::{ActiveEffect, Effects, Preview};
pub use error::EffectError;
pub use event::{EndReason, Event, EventKind};
pub use host::{ActorId, Host};
#[cfg(feature = "ron")]
pub use load::{CheckReport, Diagnostic, Diagnostics, RonFile, Severity};
pub use rules::{
    Capture, ChangeDef, CooldownDef, CooldownId, CostDef, DecayDef, EffectDef, EffectId, Expiry,
    ModifierDef, Overflow, Refresh, Rules, RulesBuilder, StackBy, StackingDef, StageDef,
};
pub use save::{EffectsSave, LoadReport};
#[cfg(feature = "ron")]
pub use scenario::{Playback, Scenario};
