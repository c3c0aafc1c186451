//! Starts the benchmarks.

use anyhow::Result;

use crate::shell::{Run, command};

/// Runs our own benchmarks.
pub(crate) fn criterion(args: &[&str]) -> Result<()> {
    command("cargo bench --package benches").args(args).run()
}

/// Runs the side-by-side benchmarks, which write `target/bench/peers.json`.
pub(crate) fn peers(args: &[&str]) -> Result<()> {
    beside_peers("runner", args)
}

/// Runs the benchmark of the Bevy plugin.
pub(crate) fn plugin(args: &[&str]) -> Result<()> {
    beside_peers("plugin", args)
}

fn beside_peers(package: &str, args: &[&str]) -> Result<()> {
    let mut cargo = command("cargo run --release --manifest-path benches/peers/Cargo.toml");
    cargo.args(["--package", package]);
    if args.contains(&"--gauge") {
        cargo.args(["--features", "gauge"]);
    }
    cargo.arg("--").args(args.iter().filter(|arg| **arg != "--gauge")).run()
}
