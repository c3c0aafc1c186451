//! Keeps a listing of each library's public API beside it, so that any change to the API shows in review.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, command, root};
use crate::workspace::Crate;

/// Writes every listing anew.
pub(crate) fn rewrite(crates: &[Crate]) -> Result<()> {
    for (path, listing) in listings(crates)? {
        fs::write(&path, listing).with_context(|| format!("cannot write {}", path.display()))?;
        eprintln!("wrote {}", path.display());
    }
    Ok(())
}

/// Fails if a library's API is not what its listing says.
pub(crate) fn check(crates: &[Crate]) -> Result<()> {
    let mut report = String::new();
    for (path, listing) in listings(crates)? {
        let committed =
            fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let changes = changes(&committed, &listing);
        if !changes.is_empty() {
            report += &format!("\n{}\n{}", path.display(), changes.join("\n"));
        }
    }
    ensure!(
        report.is_empty(),
        "the public API changed; if that is meant, run `cargo xtask api`{report}"
    );
    Ok(())
}

fn listing_path(package: &Crate) -> PathBuf {
    package.directory.join("public-api.txt")
}

/// Where each library's listing belongs, and what it should say.
fn listings(crates: &[Crate]) -> Result<Vec<(PathBuf, String)>> {
    // Build scripts react to RUSTC_BOOTSTRAP, so sharing a directory would make every other task rebuild.
    let target = root().join("target/api");
    let libraries: Vec<_> =
        crates.iter().filter_map(|package| Some((package, package.library.as_ref()?))).collect();
    command("cargo doc --quiet --lib --all-features --no-deps --target-dir")
        .arg(&target)
        .args(libraries.iter().flat_map(|(package, _)| ["--package", &package.name]))
        // Rustdoc's JSON is unstable. The pinned toolchain keeps its format still.
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTDOCFLAGS", "-Z unstable-options --output-format json")
        .run()?;
    let list = |(package, library): (&Crate, &String)| {
        let json = target.join(format!("doc/{library}.json"));
        let listing =
            command("cargo run --quiet --package xtask --features list-api --bin list-api")
                .arg(json)
                .read()?;
        Ok((listing_path(package), listing))
    };
    libraries.into_iter().map(list).collect()
}

/// The items that went (`-`) and came (`+`).
fn changes(old: &str, new: &str) -> Vec<String> {
    let old: BTreeSet<&str> = old.lines().collect();
    let new: BTreeSet<&str> = new.lines().collect();
    let gone = old.difference(&new).map(|item| format!("- {item}"));
    gone.chain(new.difference(&old).map(|item| format!("+ {item}"))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_signature_is_one_item_gone_and_one_come() {
        let found = changes("pub mod a\npub fn a::f(u8)\n", "pub mod a\npub fn a::f(u16)\n");
        assert_eq!(found, ["- pub fn a::f(u8)", "+ pub fn a::f(u16)"]);
    }

    #[test]
    fn a_listing_checked_out_with_crlf_is_unchanged() {
        assert!(changes("pub mod a\r\npub fn a::f()\r\n", "pub mod a\npub fn a::f()\n").is_empty());
    }
}
