//! The arena's battle as a WebAssembly module, which `run.mjs` calls.

#![cfg(feature = "battle")]
#![allow(unsafe_code, reason = "a module exports its functions by name")]

#[expect(dead_code, unused_imports, reason = "it neither reports nor saves here")]
#[path = "../../../crates/abilitykit/examples/arena/battle/mod.rs"]
mod battle;

use battle::{Battle, FRAMES_A_SECOND, Result};

/// Fights as the arena does with these options, and returns the state hash.
///
/// # Panics
/// If the battle fails.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn fight(fighters: u32, seconds: u32, seed: u64) -> u64 {
    let hash = || -> Result<u64> {
        let mut battle = Battle::new(&battle::own_rules()?)?;
        battle.muster(fighters, seed)?;
        (0..seconds * FRAMES_A_SECOND).try_for_each(|_| battle.step())?;
        battle.hash()
    };
    hash().expect("the arena runs under its own rules")
}
