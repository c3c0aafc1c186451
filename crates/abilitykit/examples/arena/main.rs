//! Two armies fight under the rules in `rules.ron`.
//!
//! ```text
//! cargo run --release --example arena -- --fighters 100000 --seconds 20
//! ```
//!
//! To copy from it, start at `battle/mod.rs`, which lists the systems in the order that they run.

mod battle;
mod options;
mod report;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

use abilitykit::effects::{Diagnostics, Rules};
use battle::{Battle, FRAMES_A_SECOND, Result};
use clap::Parser;
use options::Options;

fn main() -> ExitCode {
    run(&Options::parse(), &mut io::stdout(), &mut io::stderr())
}

fn run(options: &Options, out: &mut (impl Write + Send), errors: &mut impl Write) -> ExitCode {
    // Running inside the pool saves each parallel loop from handing its work over to it.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads()).build();
    let outcome = pool.map_err(Into::into).and_then(|pool| pool.install(|| fight(options, out)));
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // The errors of a rules file come with their own headings.
    let heading = if error.is::<Diagnostics>() { "" } else { "error: " };
    let _ = writeln!(errors, "{heading}{error}");
    ExitCode::FAILURE
}

fn fight(options: &Options, out: &mut impl Write) -> Result {
    let start = Instant::now();
    let mut battle = match &options.rules {
        Some(path) => Battle::new(&Rules::load(path)?)
            .map_err(|cause| format!("{} does not suit the arena: {cause}", path.display()))?,
        None => Battle::new(&battle::own_rules()?)?,
    };
    match &options.load {
        Some(path) => {
            let dropped = battle.load(path);
            for loss in dropped.map_err(|why| format!("cannot load {}: {why}", path.display()))? {
                writeln!(out, "warning: {loss}")?;
            }
        }
        None => battle.muster(options.fighters, options.seed)?,
    }
    report::opening(out, &battle, start.elapsed())?;

    battle.scheduler.set_timed(options.profile);
    let (mut frames, applied_before) = (Vec::new(), battle.applications()?);
    for second in 1..=options.seconds {
        for _ in 0..FRAMES_A_SECOND {
            let start = Instant::now();
            battle.step()?;
            frames.push(start.elapsed());
        }
        if second % options.seconds.div_ceil(10) == 0 {
            report::progress(out, &battle, &frames[frames.len() - FRAMES_A_SECOND as usize..])?;
        }
    }

    report::outcome(out, &battle)?;
    report::tooltip(out, &battle)?;
    if options.profile {
        report::systems(out, &battle.scheduler)?;
    }
    report::costs(out, &mut frames, battle.applications()? - applied_before)?;
    if let Some(path) = &options.save {
        battle.save(path).map_err(|why| format!("cannot save {}: {why}", path.display()))?;
        writeln!(out, "saved to {}", path.display())?;
    }
    Ok(writeln!(out, "state hash: {:016x}", battle.hash()?)?)
}
