//! Builds for WebAssembly: with the compiler that `WASM_RUSTC` names, or else with the usual one.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::shell::{Run, command, root};

pub(crate) const TARGET: &str = "wasm32-unknown-unknown";
/// Apart from the native builds, since two compilers would rebuild each other's macros.
pub(crate) const DIRECTORY: &str = "target/wasm";
pub(crate) const ABSENT: &str = "the WebAssembly target is absent; get it with \
    `rustup target add wasm32-unknown-unknown`, or set WASM_RUSTC to a rustc that has it";

/// Whether the compiler has the standard library for [`TARGET`].
pub(crate) fn is_installed() -> Result<bool> {
    let mut rustc = Command::new(rustc());
    rustc.args(["--print", "target-libdir", "--target", TARGET]).current_dir(root());
    Ok(Path::new(rustc.read()?.trim()).exists())
}

/// A Cargo command line for [`TARGET`].
pub(crate) fn cargo(line: &str) -> Command {
    let mut cargo = command(&format!("cargo {line} --target {TARGET} --target-dir {DIRECTORY}"));
    cargo.env("RUSTC", rustc());
    cargo
}

fn rustc() -> OsString {
    std::env::var_os("WASM_RUSTC").unwrap_or_else(|| "rustc".into())
}
