//! Prints the public API that a rustdoc JSON file describes, one item a line. `cargo xtask api` runs it.

#![forbid(unsafe_code)]

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let json = std::env::args_os().nth(1).context("usage: list-api RUSTDOC_JSON")?;
    // Auto traits stay in: losing `Send` breaks users as surely as losing a method.
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    print!("{api}");
    Ok(())
}
