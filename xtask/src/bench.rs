//! Starts the benchmarks.

use std::fs;

use anyhow::{Context, Result};

use crate::shell::{Run, command, root};

/// Runs our own benchmarks.
pub(crate) fn criterion(args: &[&str]) -> Result<()> {
    command("cargo bench --package benches").args(args).run()
}

/// Counts the instructions of hits with callgrind, and writes `target/bench/instructions.json`.
pub(crate) fn instructions() -> Result<()> {
    command("cargo build --release --package benches --bin instructions --target-dir target")
        .run()?;
    fs::create_dir_all(root().join("target/bench"))?;
    let [hit, staged, reported] = ["hit off", "staged off", "staged on"].map(hit_cost);
    let [hit, staged, reported] = [hit?, staged?, reported?];
    let each_event = |part: usize| (reported[part] - staged[part]) / reported[2];
    let jobs = [
        ("hit", hit[0], hit[1]),
        ("hit/staged", staged[0], staged[1]),
        ("event", each_event(0), each_event(1)),
    ];
    let mut counts = serde_json::Map::new();
    for (job, count, time) in jobs {
        println!("{job:<12}{count:>6.0} instructions{time:>7.1} ns");
        counts.insert(job.into(), (count.round() as i64).into());
    }
    let text = serde_json::to_string_pretty(&counts)?;
    Ok(fs::write(root().join("target/bench/instructions.json"), text)?)
}

/// The instructions, nanoseconds and events of one hit. A short run is taken from a long one, which
/// leaves out the set-up.
fn hit_cost(job: &str) -> Result<[f64; 3]> {
    const PROFILE: &str = "target/bench/callgrind.out";
    let play = |tool: &str, rounds: u32| -> Result<Vec<f64>> {
        let output =
            command(&format!("{tool}target/release/instructions {job} {rounds}")).read()?;
        output.split_whitespace().map(|number| Ok(number.parse()?)).collect()
    };
    let count = |rounds| -> Result<(f64, f64)> {
        let tool = format!("valgrind --quiet --tool=callgrind --callgrind-out-file={PROFILE} ");
        let hits = play(&tool, rounds).context("this needs valgrind")?[0];
        let profile = fs::read_to_string(root().join(PROFILE))?;
        let total = profile.lines().find_map(|line| line.strip_prefix("summary: "));
        Ok((total.context("callgrind wrote no summary")?.parse()?, hits))
    };
    let (short, long, timed) = (count(10)?, count(110)?, play("", 5000)?);
    Ok([(long.0 - short.0) / (long.1 - short.1), timed[2], timed[1] / timed[0]])
}

/// Runs the side-by-side benchmarks, which write `target/bench/peers.json`.
pub(crate) fn peers(args: &[&str]) -> Result<()> {
    beside_peers("runner", args)
}

/// Runs the benchmark of the Bevy plugin.
pub(crate) fn plugin(args: &[&str]) -> Result<()> {
    beside_peers("plugin", args)
}

fn beside_peers(package: &str, args: &[&str]) -> Result<()> {
    let mut cargo = command("cargo run --release --manifest-path benches/peers/Cargo.toml");
    cargo.args(["--package", package]);
    if args.contains(&"--gauge") {
        cargo.args(["--features", "gauge"]);
    }
    cargo.arg("--").args(args.iter().filter(|arg| **arg != "--gauge")).run()
}
