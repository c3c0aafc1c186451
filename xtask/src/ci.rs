//! Every check that a change must pass.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail, ensure};

use crate::project::{NO_STD_CRATES, SIDE_WORKSPACES};
use crate::shell::{Run, command};
use crate::workspace::{self, Crate};
use crate::{api, invariants, wasm};

/// How a step that found no fault ended.
enum Outcome {
    Passed,
    /// It could not run, for this reason.
    Skipped(&'static str),
}

/// Runs the steps named in `args`, or all. A failure does not stop the later steps, so that one run shows every fault.
pub(crate) fn run(args: &[&str]) -> Result<()> {
    let require_deny = args.contains(&"--require-deny");
    let chosen: Vec<&str> = args.iter().copied().filter(|arg| *arg != "--require-deny").collect();
    let crates = workspace::crates()?;
    let passed = |()| Outcome::Passed;
    let steps: [(&str, &dyn Fn() -> Result<Outcome>); _] = [
        ("fmt", &|| format().map(passed)),
        ("invariants", &|| invariants::check(&crates).map(passed)),
        ("clippy", &|| {
            command("cargo clippy --workspace --all-targets --all-features -- -D warnings")
                .run()
                .map(passed)
        }),
        ("test", &|| test(&["--no-fail-fast"]).map(passed)),
        ("docs", &|| docs().map(passed)),
        ("features", &|| features(&crates).map(passed)),
        ("wasm", &wasm),
        ("api", &|| api::check(&crates).map(passed)),
        // Unoptimised, and with the features of the test step, so that the libraries are not built again.
        ("benches", &|| {
            command("cargo test --workspace --all-features --benches --no-run").run().map(passed)
        }),
        ("deny", &|| deny(require_deny)),
    ];
    let names = steps.map(|(name, _)| name);
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(name)) {
        bail!("`{unknown}` is not a step; the steps are {}", names.join(", "));
    }

    let mut summary = String::new();
    let mut failed = Vec::new();
    for (name, step) in
        steps.into_iter().filter(|(name, _)| chosen.is_empty() || chosen.contains(name))
    {
        eprintln!("\n== {name}");
        let start = Instant::now();
        let verdict = match step() {
            Ok(Outcome::Passed) => "passed".to_owned(),
            Ok(Outcome::Skipped(reason)) => format!("skipped: {reason}"),
            Err(error) => {
                failed.push(name);
                format!("FAILED: {error:#}")
            }
        };
        summary += &format!("{name:<10} {:>4} s  {verdict}\n", start.elapsed().as_secs());
    }
    eprintln!("\n{summary}");
    ensure!(failed.is_empty(), "these steps failed: {}", failed.join(", "));
    Ok(())
}

/// Runs all tests and doctests.
pub(crate) fn test(args: &[&str]) -> Result<()> {
    command("cargo test --workspace --all-features").args(args).run()
}

fn format() -> Result<()> {
    command("cargo fmt --all --check").run()?;
    SIDE_WORKSPACES.iter().try_for_each(|directory| {
        command("cargo fmt --all --check --manifest-path")
            .arg(Path::new(directory).join("Cargo.toml"))
            .run()
    })
}

fn docs() -> Result<()> {
    command("cargo doc --workspace --lib --all-features --no-deps")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()
}

/// Checks each library by itself, since Cargo merges the features of crates that it builds together.
fn features(crates: &[Crate]) -> Result<()> {
    for library in crates.iter().filter(|package| package.library.is_some()) {
        for set in feature_sets(&library.features) {
            let clippy = format!(
                "cargo clippy --quiet --package {} --lib --no-default-features",
                library.name
            );
            command(&format!("{clippy} --features={set} -- -D warnings")).run()?;
        }
    }
    Ok(())
}

/// No feature, each one alone, and all together.
fn feature_sets(features: &[String]) -> Vec<String> {
    let mut sets = [&[String::new()], features, &[features.join(",")]].concat();
    sets.dedup();
    sets
}

fn wasm() -> Result<Outcome> {
    if !wasm::is_installed()? {
        return Ok(Outcome::Skipped(wasm::ABSENT));
    }
    let packages = NO_STD_CRATES.iter().flat_map(|name| ["--package", name]);
    wasm::cargo("check --no-default-features").args(packages).run()?;
    wasm::cargo("check --package abilitykit-lab").run()?;
    Ok(Outcome::Passed)
}

fn deny(required: bool) -> Result<Outcome> {
    const ABSENT: &str = "cargo-deny is absent; get it with `cargo install --locked cargo-deny`";
    if !command("cargo deny --version").succeeds() {
        ensure!(!required, ABSENT);
        return Ok(Outcome::Skipped(ABSENT));
    }
    command("cargo deny --workspace check bans licenses sources").run()?;
    Ok(Outcome::Passed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_are_checked_off_alone_and_together_and_no_set_twice() {
        assert_eq!(feature_sets(&[]), [""]);
        assert_eq!(feature_sets(&["std".into()]), ["", "std"]);
        assert_eq!(feature_sets(&["ron".into(), "std".into()]), ["", "ron", "std", "ron,std"]);
    }
}
