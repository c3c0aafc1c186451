//! What Cargo knows of the crates in `crates/`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::project::BEVY_PLUGIN;
use crate::shell::{Run, command, root};

/// A package in `crates/`.
#[derive(Debug, Default)]
pub(crate) struct Crate {
    pub(crate) name: String,
    pub(crate) directory: PathBuf,
    /// The name by which Rust code knows its library, if it has one.
    pub(crate) library: Option<String>,
    /// All but `default`.
    pub(crate) features: Vec<String>,
    /// The features that `default` turns on.
    pub(crate) defaults: Vec<String>,
    /// The crates of this repository that it, its tests or its build script depend on.
    pub(crate) dependencies: Vec<String>,
}

/// The packages in `crates/`.
pub(crate) fn crates() -> Result<Vec<Crate>> {
    crates_in(&root())
}

/// The same for the copy of the repository at `root`.
pub(crate) fn crates_in(root: &Path) -> Result<Vec<Crate>> {
    let mut packages = members(root)?;
    packages.retain(|package| package.directory.starts_with(root.join("crates")));
    Ok(packages)
}

/// The Bevy plugin, which is a workspace of its own.
pub(crate) fn bevy_plugin() -> Result<Crate> {
    members(&root().join(BEVY_PLUGIN))?.pop().context("the Bevy plugin has no package")
}

fn members(root: &Path) -> Result<Vec<Crate>> {
    let metadata =
        command("cargo metadata --format-version 1 --no-deps").current_dir(root).read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = list(&metadata["packages"]).map(parse).collect::<Option<Vec<_>>>();
    packages.context("the output of `cargo metadata` has an unknown form")
}

fn parse(package: &Value) -> Option<Crate> {
    let name = |value: &Value| value["name"].as_str().map(str::to_owned);
    let local = list(&package["dependencies"]).filter(|dependency| dependency["path"].is_string());
    Some(Crate {
        name: name(package)?,
        directory: PathBuf::from(package["manifest_path"].as_str()?).parent()?.to_owned(),
        library: list(&package["targets"]).find(|target| target["kind"][0] == "lib").and_then(name),
        features: package["features"]
            .as_object()?
            .keys()
            .filter(|name| *name != "default")
            .cloned()
            .collect(),
        defaults: list(&package["features"]["default"])
            .map(|feature| feature.as_str().map(str::to_owned))
            .collect::<Option<_>>()?,
        dependencies: local.map(name).collect::<Option<_>>()?,
    })
}

/// The items of a JSON array, or none.
pub(crate) fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
