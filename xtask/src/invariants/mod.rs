//! The rules of the architecture that the compiler does not hold by itself.

mod folders;
mod layering;
mod source;
mod unsafe_code;

use anyhow::{Result, ensure};

use crate::project::{EFFECTS_FOLDERS, LAYERS, NO_STD_CRATES, UNSAFE_MODULES};
use crate::shell::root;
use crate::workspace::{self, Crate};

/// Fails with every breach found.
pub(crate) fn check(crates: &[Crate]) -> Result<()> {
    let sources = source::read_all(&root(), &["benches", "crates", "xtask"])?;
    let breaches = [
        layering::arrows(crates, LAYERS),
        layering::arrows(&[workspace::bevy_plugin()?], LAYERS),
        layering::no_std(&sources, NO_STD_CRATES),
        folders::one_way(&sources, "crates/gameplay-effects/src/", EFFECTS_FOLDERS),
        unsafe_code::confined(&sources, UNSAFE_MODULES),
        unsafe_code::forbidden_elsewhere(&sources, UNSAFE_MODULES),
    ]
    .concat();
    ensure!(
        breaches.is_empty(),
        "against the lists in xtask/src/project.rs:\n  {}",
        breaches.join("\n  ")
    );
    Ok(())
}
