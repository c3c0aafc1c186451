//! Checks that a program written against the release still builds.
//!
//! There are two checks. No line of a released `public-api.txt` may be gone (`listing`), and
//! `cargo-semver-checks` must find no break (`semver`). The first sees changed types, which the
//! second does not; the second sees additions that break, such as a variant of an exhaustive enum.
//! Neither follows an item into another crate by itself, so both are told what has [moved](Move).
//!
//! The released listings are kept in the repository, so the first runs in any copy of it. The
//! second needs the released source from git, which a shallow clone fetches.

mod listing;
mod semver;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::api;
use crate::project::{RELEASE, RELEASED_API};
use crate::shell::{Run, command, root};
use crate::workspace::{self, Crate};

/// A released item that another of our crates now defines, and that is re-exported at its old path.
struct Move {
    name: String,
    /// The library that released it, at its root.
    from: String,
    /// The library that defines it.
    to: String,
}

/// Runs both checks, or the one named in `args`.
pub(crate) fn run(args: &[&str]) -> Result<()> {
    ensure!(matches!(args, [] | ["listing" | "semver"]), "the checks are `listing` and `semver`");
    let released = command("gzip --decompress --stdout").arg(RELEASED_API).read()?;
    let new = libraries(&root())?;
    let listings = api::listings(&new)?;
    let mut moves = Vec::new();
    for library in &new {
        let json = read_json(&api::json_path(&api::target(), library))?;
        moves.extend(re_exports(&json).filter(|moved| listing::defines(&released, moved)));
    }

    let mut faults = Vec::new();
    if args != ["semver"] {
        let current: String = listings.into_iter().map(|(_, listing)| listing).collect();
        let gone = listing::gone(&released, &current, &moves);
        eprintln!("{} of {} released lines are gone", gone.len(), released.lines().count());
        faults.extend(gone.iter().map(|line| format!("gone: {line}")));
    }
    if args != ["listing"] {
        if let Some(source) = check_out()? {
            let old = libraries(&source)?;
            faults.extend(lost_features(&old, &new));
            faults.extend(semver::breaks(&source, &old, &new, &moves)?);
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

fn read_json(path: &Path) -> Result<Value> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(serde_json::from_slice(&bytes)?)
}

/// What the root of a library re-exports from other crates under the same name, from its rustdoc.
fn re_exports(json: &Value) -> impl Iterator<Item = Move> {
    let root = &json["index"][json["root"].to_string()];
    workspace::list(&root["inner"]["module"]["items"]).filter_map(move |id| {
        let import = json["index"][id.to_string()]["inner"].get("use")?;
        let path = json["paths"][import["id"].to_string()]["path"].as_array()?;
        if *path.first()? == root["name"] || *path.last()? != import["name"] {
            return None;
        }
        let text = |value: &Value| value.as_str().map(str::to_owned);
        Some(Move { name: text(&import["name"])?, from: text(&root["name"])?, to: text(&path[0])? })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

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
