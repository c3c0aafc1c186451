//! Fights the arena's battle natively and as WebAssembly under Node, and compares the state hashes.

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, command, root};
use crate::wasm;

const FIGHTERS: u32 = 2_000;
/// Long enough for every ability to be cast, and for each fighter's place to change hands.
const SECONDS: u32 = 40;
const SEEDS: [u64; 3] = [1, 2, u64::MAX];
const THREADS: [u32; 2] = [1, 4];

pub(crate) fn run() -> Result<()> {
    ensure!(command("node --version").succeeds(), "this needs Node.js; get it from nodejs.org");
    ensure!(wasm::is_installed()?, wasm::ABSENT);
    command("cargo build --release --example arena").run()?;
    wasm::cargo("build --release --package determinism --features battle").run()?;

    let mut battles = Vec::new();
    for seed in SEEDS {
        let mut hashes = Vec::new();
        let mut fight = |name: String, mut run: Command| -> Result<()> {
            let hash = state_hash(&run.read()?)?.to_owned();
            println!("seed {seed:<20}  {name:<17}  {hash}");
            hashes.push(hash);
            Ok(())
        };
        for threads in THREADS {
            fight(format!("native, threads {threads}"), native(seed, threads))?;
        }
        fight("wasm32 under Node".into(), under_node(seed))?;
        battles.push(hashes);
    }
    compare(&battles)?;
    println!("Each seed has one hash, and no two seeds share it.");
    Ok(())
}

fn native(seed: u64, threads: u32) -> Command {
    command(&format!(
        "cargo run --quiet --release --example arena -- \
         --fighters {FIGHTERS} --seconds {SECONDS} --seed {seed} --threads {threads}"
    ))
}

fn under_node(seed: u64) -> Command {
    let mut node = command("node xtask/determinism/run.mjs");
    node.arg(root().join(wasm::DIRECTORY).join(wasm::TARGET).join("release/determinism.wasm"));
    node.args([FIGHTERS.into(), SECONDS.into(), seed].map(|number| number.to_string()));
    node
}

fn state_hash(output: &str) -> Result<&str> {
    let hash = output.lines().last().and_then(|line| line.strip_prefix("state hash: "));
    hash.with_context(|| format!("the last line is not a state hash:\n{output}"))
}

/// Each battle's hashes must agree. Those of different battles must not, or they prove nothing.
fn compare(battles: &[Vec<String>]) -> Result<()> {
    let mut seen = BTreeSet::new();
    for hashes in battles {
        let same = hashes.iter().all(|hash| *hash == hashes[0]);
        ensure!(same, "one battle ended on different hashes: {}", hashes.join(", "));
        ensure!(seen.insert(&hashes[0]), "two seeds ended on the hash {}", hashes[0]);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(battles: [[&str; 2]; 2]) -> Result<(), String> {
        let battles = battles.map(|hashes| hashes.map(String::from).to_vec());
        compare(&battles).map_err(|error| error.to_string())
    }

    #[test]
    fn hashes_must_agree_within_a_battle_and_differ_between_battles() {
        assert_eq!(check([["a", "a"], ["b", "b"]]), Ok(()));
        assert!(check([["a", "a"], ["b", "c"]]).unwrap_err().contains("different hashes: b, c"));
        assert!(check([["a", "a"], ["a", "a"]]).unwrap_err().contains("two seeds"));
    }

    #[test]
    fn the_hash_must_be_the_last_line() {
        assert_eq!(state_hash("red wins\nstate hash: 0f\n").unwrap(), "0f");
        assert!(state_hash("state hash: 0f\npanicked\n").is_err());
    }
}
