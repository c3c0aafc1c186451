//! Keeps a listing of each library's public API beside it, so that any change to the API shows in review.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, command, root};
use crate::workspace::Crate;

/// Has rustdoc write JSON, which is unstable. The pinned toolchain keeps its format still.
pub(crate) const JSON_FLAGS: &str = "-Z unstable-options --output-format json";

/// Writes every listing anew.
pub(crate) fn rewrite(crates: &[Crate]) -> Result<()> {
    listings(crates)?.iter().try_for_each(|(package, listing)| write(package, listing))
}

/// Fails if a library's API is not what its listing says.
pub(crate) fn check(crates: &[Crate]) -> Result<()> {
    compare(&listings(crates)?, "cargo xtask api")
}

pub(crate) fn write(package: &Crate, listing: &str) -> Result<()> {
    let path = listing_path(package);
    fs::write(&path, listing).with_context(|| format!("cannot write {}", path.display()))?;
    eprintln!("wrote {}", path.display());
    Ok(())
}

/// Fails unless these listings are the committed ones. `remedy` is the command that writes them.
pub(crate) fn compare(listings: &[(&Crate, String)], remedy: &str) -> Result<()> {
    let mut report = String::new();
    for (package, listing) in listings {
        let path = listing_path(package);
        let committed =
            fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let changes = changes(&committed, listing);
        if !changes.is_empty() {
            report += &format!("\n{}\n{}", path.display(), changes.join("\n"));
        }
    }
    ensure!(report.is_empty(), "the public API changed; if that is meant, run `{remedy}`{report}");
    Ok(())
}

fn listing_path(package: &Crate) -> PathBuf {
    package.directory.join("public-api.txt")
}

/// Each library, and what its listing should say. Their rustdoc is left in [`target`].
pub(crate) fn listings(crates: &[Crate]) -> Result<Vec<(&Crate, String)>> {
    write_json(&root(), &target(), crates, "")?;
    let libraries = crates.iter().filter(|package| package.library.is_some());
    libraries.map(|package| Ok((package, list(&json_path(&target(), package))?))).collect()
}

/// The listing of the library that this rustdoc describes.
pub(crate) fn list(json: &Path) -> Result<String> {
    command("cargo run --quiet --package xtask --features list-api --bin list-api").arg(json).read()
}

/// Build scripts react to RUSTC_BOOTSTRAP, so sharing a directory would make every other task rebuild.
pub(crate) fn target() -> PathBuf {
    root().join("target/api")
}

/// Has rustdoc describe the libraries among `crates`, of the workspace at `root`, as JSON.
pub(crate) fn write_json(root: &Path, target: &Path, crates: &[Crate], flags: &str) -> Result<()> {
    let libraries = crates.iter().filter(|package| package.library.is_some());
    command("cargo doc --quiet --lib --all-features --no-deps --target-dir")
        .arg(target)
        .args(libraries.flat_map(|package| ["--package", &package.name]))
        .current_dir(root)
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTDOCFLAGS", format!("{JSON_FLAGS} {flags}"))
        .run()
}

/// Where [`write_json`] puts a library's JSON.
pub(crate) fn json_path(target: &Path, package: &Crate) -> PathBuf {
    target.join(format!("doc/{}.json", package.library.as_deref().unwrap_or_default()))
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
