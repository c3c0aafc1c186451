//! Timed, periodic and stacking effects from rules files, for any engine.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod rules;
mod time;

pub use rules::{
    Capture, ChangeDef, CooldownDef, CooldownId, CostDef, DecayDef, EffectDef, EffectId, Expiry,
    ModifierDef, Overflow, Refresh, Rules, RulesBuilder, StackBy, StackingDef, StageDef,
};
