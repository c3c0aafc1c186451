//! Runs the tests of the crates that hold `unsafe` code under the sanitizers of nightly Rust.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::project::SANITIZED_CRATES;
use crate::shell::{Run, command};

const SUPPRESSIONS: &str = "xtask/precompiled-std.tsan";

/// Runs the sanitizer named in `args`, or both.
pub(crate) fn run(args: &[&str]) -> Result<()> {
    let sanitizers = match args {
        [] => &["address", "thread"],
        ["address" | "thread"] => args,
        _ => bail!("`{}` is not a sanitizer; choose `address` or `thread`", args.join(" ")),
    };
    ensure!(
        command("rustup run nightly rustc --version").succeeds(),
        "the sanitizers need nightly Rust; get it with `rustup toolchain install nightly --component rust-src`"
    );
    sanitizers.iter().try_for_each(|sanitizer| test_under(sanitizer))
}

fn test_under(sanitizer: &str) -> Result<()> {
    let print = |what| {
        command("rustup run nightly rustc --print")
            .arg(what)
            .read()
            .map(|text| text.trim().to_owned())
    };
    let mut flags = format!("-Zsanitizer={sanitizer}");
    let mut cargo =
        command("rustup run nightly cargo test --all-features --lib --tests --no-fail-fast");
    // Naming the target keeps the flags away from build scripts and macros.
    cargo.args([
        "--target",
        &print("host-tuple")?,
        "--target-dir",
        &format!("target/sanitize-{sanitizer}"),
    ]);
    cargo.args(SANITIZED_CRATES.iter().flat_map(|name| ["--package", name]));
    // Compile-fail tests hold the pinned compiler's messages, and run no code to sanitize.
    let mut harness = vec!["--", "--skip", "compile_fail"];
    if sanitizer == "thread" {
        if Path::new(&print("sysroot")?).join("lib/rustlib/src/rust/library").exists() {
            cargo.arg("-Zbuild-std");
        } else {
            eprintln!(
                "note: nightly has no rust-src, so the reports named in {SUPPRESSIONS} are left out"
            );
            // The test harness's own threads meet through locks that the sanitizer cannot see.
            harness.push("--test-threads=1");
            let file = std::path::absolute(SUPPRESSIONS)?;
            cargo.env("TSAN_OPTIONS", format!("suppressions='{}'", file.display()));
            flags += " -Cunsafe-allow-abi-mismatch=sanitizer";
        }
    }
    cargo.args(harness).env("RUSTFLAGS", flags).run()
}
