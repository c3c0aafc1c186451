//! Runs `cargo-semver-checks` on each released library.
//!
//! That tool sees one crate at a time, and takes an item that is re-exported from another for
//! missing. So a released library's rustdoc is split: the items that stayed are compared with the
//! same library today, and those that moved with the library that now defines them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Move, read_json};
use crate::api;
use crate::shell::{Run, command, root};
use crate::workspace::Crate;

/// The tool needs private and hidden items to tell what is sealed, and what a program can build.
const FLAGS: &str = "--document-private-items --document-hidden-items --cap-lints allow";

/// The libraries in which the tool finds a break. It prints the details itself.
pub(super) fn breaks(
    source: &Path,
    old: &[Crate],
    new: &[Crate],
    moves: &[Move],
) -> Result<Vec<String>> {
    ensure!(
        command("cargo semver-checks --version").succeeds(),
        "cargo-semver-checks is absent; get it with `cargo install --locked cargo-semver-checks`"
    );
    let (old_target, new_target) = (source.join("target"), root().join("target/released/current"));
    api::write_json(source, &old_target, old, FLAGS)?;
    api::write_json(&root(), &new_target, new, FLAGS)?;

    let mut faults = Vec::new();
    for released in old {
        let json = read_json(&api::json_path(&old_target, released))?;
        let from = released.library.as_deref().unwrap_or_default();
        let moves: Vec<_> = moves.iter().filter(|moved| moved.from == from).collect();
        let homes: BTreeSet<_> = moves.iter().map(|moved| &*moved.to).chain([from]).collect();
        for home in
            new.iter().filter(|own| own.library.as_deref().is_some_and(|l| homes.contains(l)))
        {
            let library = home.library.as_deref().unwrap_or_default();
            let baseline = new_target.join("baseline.json");
            fs::write(&baseline, part_in(library, json.clone(), &moves)?.to_string())?;
            eprintln!("\n== {} as released, against {}", released.name, home.name);
            let check = command("cargo semver-checks --release-type minor --baseline-rustdoc")
                .arg(baseline)
                .arg("--current-rustdoc")
                .arg(api::json_path(&new_target, home))
                .run();
            if check.is_err() {
                faults.push(format!("cargo-semver-checks fails for {}; see above", home.name));
            }
        }
    }
    Ok(faults)
}

/// Cuts a released library's rustdoc down to the items that `library` defines today, and gives it
/// that name. `moves` are the released library's own.
fn part_in(library: &str, mut json: Value, moves: &[&Move]) -> Result<Value> {
    const UNKNOWN: &str = "rustdoc's JSON has an unknown form";
    let root = json["root"].to_string();
    let index = &mut json["index"];
    let stays = index[&root]["name"] == library;
    let mut items = index[&root]["inner"]["module"]["items"].as_array().context(UNKNOWN)?.clone();
    items.retain(|id| {
        let item = &index[id.to_string()];
        let name = item["inner"]["use"].get("name").unwrap_or(&item["name"]);
        moves.iter().find(|moved| *name == moved.name).map_or(stays, |moved| moved.to == library)
    });
    index[&root]["inner"]["module"]["items"] = items.into();
    index[&root]["name"] = library.into();
    Ok(json)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_released_item_is_compared_in_the_one_library_that_defines_it() {
        let released = json!({ "root": 0, "index": {
            "0": { "name": "a", "inner": { "module": { "items": [1, 2] } } },
            "1": { "name": "Rules", "inner": { "struct": {} } },
            "2": { "name": null, "inner": { "use": { "name": "Note" } } },
        }});
        let moved = Move { name: "Note".into(), from: "a".into(), to: "b".into() };
        for (library, items) in [("a", [1]), ("b", [2])] {
            let part = part_in(library, released.clone(), &[&moved]).unwrap();
            let root = json!({ "name": library, "inner": { "module": { "items": items } } });
            assert_eq!(part["index"]["0"], root);
        }
    }
}
