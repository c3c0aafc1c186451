//! Runs abilitykit and its peers side by side. Start it with `cargo xtask bench --peers`.

mod catalog;
mod heap;
mod measure;
mod report;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use catalog::{LIBRARIES, Library, Workload};

const USAGE: &str = "\
Usage: cargo xtask bench --peers [OPTION...] [WORKLOAD...]

A workload's name also selects its variants, such as changed_read/10%. End it with / to leave them out.

  --seconds N      Sample each row for this long (default 1)
  --only A,B       Run only these libraries, as when profiling one
  --gauge          Add bevy_gauge and bevy_alchemy, which take minutes to build";

struct Options {
    workloads: Vec<Workload>,
    libraries: Vec<&'static Library>,
    budget: Duration,
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if args.iter().any(|arg| arg == "--help" || arg == "-h") {
        println!(
            "{USAGE}\n\nWorkloads: {}",
            names(catalog::workloads().iter().map(|workload| workload.name))
        );
        return ExitCode::SUCCESS;
    }
    match parse(&args).map_err(Into::into).and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let mut rows = Vec::new();
    for workload in options.workloads {
        let scores = measure::contest(&workload, &options.libraries, options.budget)?;
        print!("{}", report::details(&workload, &scores));
        rows.extend(report::Row::new(workload, &scores));
    }
    println!("\n{}", report::table(&rows));

    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(3)
        .expect("the runner is in benches/peers");
    let directory = root.join("target/bench");
    std::fs::create_dir_all(&directory)?;
    std::fs::write(directory.join("peers.json"), report::json(&rows))?;
    println!("Wrote target/bench/peers.json");
    Ok(())
}

fn parse(args: &[String]) -> Result<Options, String> {
    let all = catalog::workloads();
    let mut options = Options {
        workloads: Vec::new(),
        libraries: LIBRARIES.iter().collect(),
        budget: Duration::from_secs(1),
    };
    let mut patterns = Vec::new();
    let mut args = args.iter().map(String::as_str);
    while let Some(arg) = args.next() {
        match arg {
            "--seconds" => {
                let budget = args
                    .next()
                    .and_then(|text| Duration::try_from_secs_f64(text.parse().ok()?).ok());
                options.budget = budget.ok_or("--seconds needs a number of seconds")?;
            }
            "--only" => {
                let chosen: Vec<&str> =
                    args.next().ok_or("--only needs names of libraries")?.split(',').collect();
                let known = || LIBRARIES.iter().map(|library| library.name);
                if let Some(name) = chosen.iter().find(|name| !known().any(|known| known == **name))
                {
                    return Err(format!("`{name}` is not a library; there are {}", names(known())));
                }
                options.libraries.retain(|library| chosen.contains(&library.name));
            }
            _ if all.iter().any(|workload| selects(arg, workload.name)) => patterns.push(arg),
            _ => {
                return Err(format!(
                    "`{arg}` is not a workload; there are {}",
                    names(all.iter().map(|row| row.name))
                ));
            }
        }
    }
    options.workloads = all;
    options.workloads.retain(|row| {
        patterns.is_empty() || patterns.iter().any(|pattern| selects(pattern, row.name))
    });
    Ok(options)
}

fn selects(pattern: &str, name: &str) -> bool {
    match pattern.strip_suffix('/') {
        Some(exact) => name == exact,
        None => name == pattern || name.split('/').next() == Some(pattern),
    }
}

fn names<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut names: Vec<_> = names.collect();
    names.dedup();
    names.join(", ")
}
