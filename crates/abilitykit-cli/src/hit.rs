//! `abilitykit hit`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use abilitykit_lab::{Hit, hits};

use crate::args::seconds;
use crate::text::count;
use crate::{Failure, input};

/// Show a hit as a tree: each stage, its formulas with their values, the rolls, and what moved
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  abilitykit hit arena.test.ron
  abilitykit hit arena.test.ron --effect bash --at 12
  abilitykit hit arena.test.ron --target knight --all --seed 7

It shows the hits at the time given, or else at the next moment when one moves a stat.")]
pub(crate) struct Args {
    /// A scenario file, or `-`
    scenario: PathBuf,
    /// Start looking at this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    at: Option<Duration>,
    /// Only hits in which this effect is applied, at any stage
    #[arg(long, value_name = "NAME")]
    effect: Option<String>,
    /// Only hits that are aimed at this actor, or that move one of its stats
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Only hits that this actor began
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// Show the later hits too
    #[arg(long)]
    all: bool,
    /// The seed of the rolls [default: the file's `seed`, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub(crate) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    let scenario = input::scenario(&args.scenario, args.seed)?;
    let (rules, names) = (scenario.rules(), scenario.actors().collect::<Vec<_>>());
    let actor = |name: &Option<String>| {
        name.as_ref().map(|name| scenario.actor(name).map(|actor| names[actor])).transpose()
    };
    let (target, source) = (actor(&args.target)?, actor(&args.source)?);
    let effect = args.effect.as_ref().map(|name| rules.effect(name)).transpose()?;
    let effect = effect.and_then(|effect| rules.effect_name(effect));
    let is_wanted = |hit: &Hit| {
        effect.is_none_or(|effect| hit.effects.iter().any(|own| own == effect))
            && source.is_none_or(|source| hit.source.as_deref() == Some(source))
            && target.is_none_or(|target| {
                hit.target == target || hit.moves.iter().any(|own| own.actor == target)
            })
    };
    let mut found = hits(&scenario, args.at.unwrap_or_default()..=Duration::MAX)?;
    found.retain(is_wanted);
    let first = found.iter().find(|hit| !hit.moves.is_empty()).filter(|_| !args.all);
    let first = found.first().filter(|hit| Some(hit.time) == args.at).or(first).or(found.first());
    let Some(first) = first.map(|hit| hit.time) else {
        return Err(Failure::Other(
            "the scenario has no such hit; `abilitykit sim` shows what happens in it".into(),
        ));
    };
    found.retain(|hit| hit.time >= first);
    let (shown, later) = found.split_at(found.partition_point(|hit| args.all || hit.time == first));
    for (index, hit) in shown.iter().enumerate() {
        write!(out, "{}{hit}", if index == 0 { "" } else { "\n" })?;
    }
    if !later.is_empty() {
        writeln!(out, "\n{} later: see --at and --all", count(later.len(), "hit"))?;
    }
    Ok(())
}
