//! Checks that a program written against the release still builds.
//!
//! There are two checks. No line of a released `public-api.txt` may be gone (`listing`), and
//! `cargo-semver-checks` must find no break (`semver`). The first sees changed types, which the
//! second does not; the second sees additions that break, such as a variant of an exhaustive enum.
//!
//! The released listings are kept in the repository, so the first runs in any copy of it. The
//! second needs the released source from git, which a shallow clone fetches.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::api;
use crate::project::{RELEASE, RELEASED_API};
use crate::shell::{Run, command, root};
use crate::workspace::{self, Crate};

/// Runs both checks, or the one named in `args`.
pub(crate) fn run(args: &[&str]) -> Result<()> {
    ensure!(matches!(args, [] | ["listing" | "semver"]), "the checks are `listing` and `semver`");
    let released = command("gzip --decompress --stdout").arg(RELEASED_API).read()?;
    let new = libraries(&root())?;
    let mut faults = Vec::new();
    if args != ["semver"] {
        let current: String =
            api::listings(&new)?.into_iter().map(|(_, listing)| listing).collect();
        let gone = gone(&released, &current);
        eprintln!("{} of {} released lines are gone", gone.len(), released.lines().count());
        faults.extend(gone.iter().map(|line| format!("gone: {line}")));
    }
    if args != ["listing"] {
        if let Some(source) = check_out()? {
            let old = libraries(&source)?;
            faults.extend(lost_features(&old, &new));
            faults.extend(breaks(&source, &old, &new)?);
        } else {
            let absent = "the release is neither in this clone nor to be had from its `origin`";
            ensure!(args.is_empty(), absent);
            eprintln!("warning: cargo-semver-checks was skipped: {absent}");
        }
    }
    ensure!(faults.is_empty(), "programs for the release could break:\n  {}", faults.join("\n  "));
    Ok(())
}

/// Writes the released source under `target`, once, and says where, unless git cannot find it.
fn check_out() -> Result<Option<PathBuf>> {
    let source = root().join("target/released").join(RELEASE);
    if !source.exists() {
        if !command("git cat-file -e").arg(RELEASE).succeeds()
            && command("git fetch --depth=1 origin").arg(RELEASE).run().is_err()
        {
            return Ok(None);
        }
        let partial = source.with_extension("partial");
        fs::create_dir_all(&partial)?;
        // With an index of its own, git leaves the working tree's alone.
        let index = partial.join(".index");
        command("git read-tree").arg(RELEASE).env("GIT_INDEX_FILE", &index).run()?;
        command("git checkout-index --all --force")
            .arg(format!("--prefix={}/", partial.display()))
            .env("GIT_INDEX_FILE", &index)
            .run()?;
        fs::rename(partial, &source)?;
    }
    Ok(Some(source))
}

fn libraries(root: &Path) -> Result<Vec<Crate>> {
    Ok(workspace::crates_in(root)?.into_iter().filter(|own| own.library.is_some()).collect())
}

/// The released crates and features that are no more.
fn lost_features(old: &[Crate], new: &[Crate]) -> Vec<String> {
    let mut faults = Vec::new();
    for Crate { name, features, defaults, .. } in old {
        let Some(now) = new.iter().find(|package| package.name == *name) else {
            faults.push(format!("the crate {name} is gone"));
            continue;
        };
        let gone = features.iter().filter(|feature| !now.features.contains(feature));
        faults.extend(gone.map(|feature| format!("{name} has lost the feature `{feature}`")));
        let off = defaults.iter().filter(|feature| !now.defaults.contains(feature));
        faults.extend(off.map(|feature| format!("`{feature}` is no longer a default of {name}")));
    }
    faults
}

/// The lines of `released` that `current` lacks.
fn gone<'a>(released: &'a str, current: &str) -> Vec<&'a str> {
    let current: BTreeSet<&str> = current.lines().collect();
    released.lines().filter(|line| !current.contains(line)).collect()
}

/// The libraries in which `cargo-semver-checks` finds a break. It prints the details itself.
fn breaks(source: &Path, old: &[Crate], new: &[Crate]) -> Result<Vec<String>> {
    // The tool needs private and hidden items to tell what is sealed, and what a program can build.
    const FLAGS: &str = "--document-private-items --document-hidden-items --cap-lints allow";
    ensure!(
        command("cargo semver-checks --version").succeeds(),
        "cargo-semver-checks is absent; get it with `cargo install --locked cargo-semver-checks`"
    );
    let (old_target, new_target) = (source.join("target"), api::target());
    api::write_json(source, &old_target, old, FLAGS)?;
    api::write_json(&root(), &new_target, new, FLAGS)?;
    let is_broken = |library: &&Crate| {
        command("cargo semver-checks --release-type minor --baseline-rustdoc")
            .arg(api::json_path(&old_target, library))
            .arg("--current-rustdoc")
            .arg(api::json_path(&new_target, library))
            .run()
            .is_err()
    };
    let fault =
        |library: &Crate| format!("cargo-semver-checks fails for {}; see above", library.name);
    Ok(old.iter().filter(is_broken).map(fault).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_signature_is_gone_and_a_new_line_is_no_fault() {
        let released = "pub mod a\npub fn a::line() -> u32\n";
        let current = released.replace("u32", "u64") + "pub fn a::more()\n";
        assert_eq!(gone(released, &current), ["pub fn a::line() -> u32"]);
    }

    #[test]
    fn a_lost_crate_feature_or_default_is_a_fault_and_a_new_one_is_not() {
        let package = |features: &[&str], defaults: &[&str]| {
            let owned = |names: &[&str]| names.iter().map(|&name| name.into()).collect();
            let (features, defaults) = (owned(features), owned(defaults));
            [Crate { name: "a".into(), features, defaults, ..Crate::default() }]
        };
        let old = package(&["ron", "std"], &["std"]);
        assert!(lost_features(&old, &package(&["ron", "std", "zip"], &["std", "zip"])).is_empty());
        assert_eq!(lost_features(&old, &[]), ["the crate a is gone"]);
        assert_eq!(
            lost_features(&old, &package(&["std"], &[])),
            ["a has lost the feature `ron`", "`std` is no longer a default of a"]
        );
    }
}
