//! Timed, periodic and stacking effects from rules files, for any engine.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(all(feature = "ron", feature = "std"))]
extern crate std;

#[cfg(feature = "ron")]
mod load;
mod rules;
mod time;

#[cfg(feature = "ron")]
pub use load::{CheckReport, Diagnostic, Diagnostics, RonFile, Severity};
pub use rules::{
    Capture, ChangeDef, CooldownDef, CooldownId, CostDef, DecayDef, EffectDef, EffectId, Expiry,
    ModifierDef, Overflow, Refresh, Rules, RulesBuilder, StackBy, StackingDef, StageDef,
};
