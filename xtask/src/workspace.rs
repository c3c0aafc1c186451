//! What Cargo knows of the crates in `crates/`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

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
    /// The crates of this repository that it, its tests or its build script depend on.
    pub(crate) dependencies: Vec<String>,
}

/// The packages in `crates/`.
pub(crate) fn crates() -> Result<Vec<Crate>> {
    let metadata: Value =
        serde_json::from_str(&command("cargo metadata --format-version 1 --no-deps").read()?)?;
    let packages = list(&metadata["packages"]).map(parse).collect::<Option<Vec<_>>>();
    let mut packages = packages.context("the output of `cargo metadata` has an unknown form")?;
    packages.retain(|package| package.directory.starts_with(root().join("crates")));
    Ok(packages)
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
        dependencies: local.map(name).collect::<Option<_>>()?,
    })
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
