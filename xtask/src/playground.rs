//! Builds the playground: the lab as WebAssembly, and the page around it, which npm's tools bundle.

use std::fs;
use std::path::{self, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{Run, command, root};
use crate::wasm;

const PAGE: &str = "crates/abilitykit-playground/page";
/// Where the page is built, unless `--out` names a folder.
const SITE: &str = "target/playground";

#[derive(Debug, PartialEq)]
enum Task {
    Serve { port: u16 },
    Write(PathBuf),
    Test,
}

pub(crate) fn run(args: &[&str]) -> Result<()> {
    let task = parse(args)?;
    ensure!(command("node --version").succeeds(), "this needs Node.js; get it from nodejs.org");
    ensure!(wasm::is_installed()?, wasm::ABSENT);
    install()?;
    if task == Task::Test {
        npm("run --silent check").run()?;
    }
    wasm::cargo("build --profile playground --package abilitykit-playground").run()?;

    let module = root().join(wasm::DIRECTORY).join(wasm::TARGET);
    let site = match &task {
        Task::Write(folder) => path::absolute(folder)?,
        Task::Serve { .. } | Task::Test => root().join(SITE),
    };
    let mut build = in_page("node build.mjs");
    build.arg(module.join("playground/abilitykit_playground.wasm")).arg(&site);
    match task {
        Task::Serve { port } => build.arg(port.to_string()).run(),
        Task::Write(_) => build.run(),
        Task::Test => {
            build.run()?;
            npm("test --silent").env("PLAYGROUND_SITE", site).run()
        }
    }
}

fn parse(args: &[&str]) -> Result<Task> {
    Ok(match args {
        [] => Task::Serve { port: 8137 },
        ["--port", port] => {
            Task::Serve { port: port.parse().with_context(|| format!("`{port}` is not a port"))? }
        }
        ["--out", folder] => Task::Write(folder.into()),
        ["--test"] => Task::Test,
        _ => bail!("`playground` takes one of `--port N`, `--out FOLDER` and `--test`, or nothing"),
    })
}

/// Installs the page's packages, unless that was done since their lock file changed.
fn install() -> Result<()> {
    let changed = |file| fs::metadata(root().join(PAGE).join(file))?.modified();
    let locked = changed("package-lock.json")?;
    if changed("node_modules/.package-lock.json").is_ok_and(|installed| installed >= locked) {
        return Ok(());
    }
    npm("ci --ignore-scripts --no-audit --no-fund").run()
}

fn npm(line: &str) -> Command {
    in_page(&format!("{} {line}", if cfg!(windows) { "npm.cmd" } else { "npm" }))
}

fn in_page(line: &str) -> Command {
    let mut program = command(line);
    program.current_dir(root().join(PAGE));
    program
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_one_task_and_names_what_is_wrong_with_another() {
        assert_eq!(parse(&["--port", "9000"]).unwrap(), Task::Serve { port: 9000 });
        assert_eq!(parse(&["--out", "my site"]).unwrap(), Task::Write("my site".into()));
        assert_eq!(parse(&["--port", "high"]).unwrap_err().to_string(), "`high` is not a port");
        assert!(parse(&["--test", "--out", "site"]).is_err());
    }
}
