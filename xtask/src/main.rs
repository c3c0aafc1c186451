//! The project's tasks, run as `cargo xtask`.

#![forbid(unsafe_code)]

mod api;
mod bench;
mod bevy;
mod chart;
mod ci;
mod determinism;
mod invariants;
mod playground;
mod project;
mod released;
mod sanitize;
mod shell;
mod wasm;
mod workspace;

use std::process::ExitCode;

use anyhow::{Result, bail};

const USAGE: &str = "\
Usage: cargo xtask TASK

  ci [--require-deny] [STEP...]  Run every check, or only these steps:
                                 fmt invariants clippy test docs features wasm api benches deny
  test [ARG...]                  Run all tests and doctests; arguments go to `cargo test`
  api                            Rewrite each crate's public-api.txt
  released [listing|semver]      Check that programs written against the release still build
  bevy [api]                     Check the Bevy plugin, or rewrite its public-api.txt
  bench [ARG...]                 Run the criterion benchmarks; arguments go to `cargo bench`
  bench --peers [WORKLOAD...]    Measure against other libraries; see `bench --peers --help`
  bench --instructions           Count the instructions of a hit; needs valgrind
  bench --bevy [--gauge]         Measure the Bevy plugin against the bare engine, and bevy_gauge
  chart                          Draw docs/performance.svg from the last `bench --peers`
  determinism                    Compare one battle natively and as WebAssembly under Node
  playground [--port N]          Build the playground, and serve it on this computer
  playground --out FOLDER        Write it as files for any static host
  playground --test              Lint it, and drive it in a headless Chromium
  sanitize [address|thread]      Run the ECS tests under the sanitizers of nightly Rust";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match run(&args.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &[&str]) -> Result<()> {
    match args {
        ["ci", args @ ..] => ci::run(args),
        ["test", args @ ..] => ci::test(args),
        ["api"] => api::rewrite(&workspace::crates()?),
        ["released", args @ ..] => released::run(args),
        ["bevy", args @ ..] => bevy::run(args),
        ["bench", "--bevy", args @ ..] => bench::plugin(args),
        ["bench", "--instructions"] => bench::instructions(),
        ["bench", "--peers", args @ ..] => bench::peers(args),
        ["bench", args @ ..] => bench::criterion(args),
        ["chart"] => chart::run(),
        ["determinism"] => determinism::run(),
        ["playground", args @ ..] => playground::run(args),
        ["sanitize", args @ ..] => sanitize::run(args),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("`{}` is not a task\n\n{USAGE}", args.join(" ")),
    }
}
