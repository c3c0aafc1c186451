//! Checks the Bevy plugin, which is outside the workspace because Bevy takes minutes to build.

use std::process::Command;

use anyhow::{Result, bail};

use crate::project::BEVY_PLUGIN;
use crate::shell::{Run, command, root};
use crate::{api, workspace};

/// Runs every check, or with `api` rewrites the plugin's listing.
pub(crate) fn run(args: &[&str]) -> Result<()> {
    match args {
        [] => check(),
        ["api"] => api::write(&workspace::bevy_plugin()?, &listing()?),
        _ => bail!("`bevy` takes `api`, or nothing"),
    }
}

fn check() -> Result<()> {
    // The tests, doctests and examples share one build of Bevy.
    cargo("test --locked --no-fail-fast").run()?;
    cargo("run --locked --example quickstart").run()?;
    cargo("run --locked --example rollback").run()?;

    cargo("clippy --locked --all-targets -- -D warnings").run()?;
    cargo("doc --locked --no-deps").env("RUSTDOCFLAGS", "-D warnings").run()?;
    api::compare(&[(&workspace::bevy_plugin()?, listing()?)], "cargo xtask bevy api")
}

fn listing() -> Result<String> {
    cargo("doc --quiet --no-deps").env("RUSTDOCFLAGS", api::JSON_FLAGS).run()?;
    let listing = api::list(&api::json_path(&root().join(TARGET), &workspace::bevy_plugin()?))?;
    // Bevy's derive bounds these by the types of private fields, which are free to change.
    let is_promised = |line: &&str| !line.contains("ReadOnlySystemParam for ");
    Ok(listing.split_inclusive('\n').filter(is_promised).collect())
}

/// Where all checks share one build of Bevy's macros.
const TARGET: &str = "target/bevy";

/// Only rustdoc's JSON needs `RUSTC_BOOTSTRAP`, but a change to that has the macros built again.
fn cargo(line: &str) -> Command {
    let mut cargo = command(&format!("cargo {line}"));
    cargo.current_dir(root().join(BEVY_PLUGIN));
    cargo.env("CARGO_TARGET_DIR", root().join(TARGET)).env("RUSTC_BOOTSTRAP", "abilitykit_bevy");
    cargo
}
