//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ColorChoice, Parser, Subcommand};

use crate::formats::Format;

/// Check, test and see gameplay rules without writing Rust.
#[derive(Debug, Parser)]
#[command(
    name = "abilitykit",
    version,
    after_help = "\
Examples:
  abilitykit new combat
  abilitykit check rules.ron
  abilitykit test scenarios/
  abilitykit explain duel.ron hero move_speed --at 4
  abilitykit sim duel.ron --plot duel.svg
  abilitykit balance arena.test.ron --runs 10000

A file named `-` is standard input.
Exit status: 0 for success, 1 for a failed check or test, 2 for wrong usage."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// When to use colours; `auto` is on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub(crate) color: ColorChoice,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Report every error and warning in rules or scenario files
    #[command(after_help = "\
Examples:
  abilitykit check rules.ron
  abilitykit check --deny-warnings data/
  abilitykit check - < rules.ron

A file that another of the files includes is checked as a part of that one.")]
    Check(Check),
    /// Run scenarios, and show each expectation that does not hold
    #[command(after_help = "\
Examples:
  abilitykit test poison.ron
  abilitykit test --watch scenarios/

In a folder, files of rules are passed over.")]
    Test(Test),
    /// Show each step from an attribute's base to its value
    #[command(after_help = "\
Examples:
  abilitykit explain duel.ron hero move_speed
  abilitykit explain duel.ron hero move_speed --at 4.5")]
    Explain(Explain),
    /// Print a scenario's timeline of events and values, or draw it
    #[command(after_help = "\
Examples:
  abilitykit sim duel.ron
  abilitykit sim duel.ron --actor hero --format csv --bom > hero.csv
  abilitykit sim duel.ron --attribute health --attribute move_speed --plot duel.svg")]
    Sim(Sim),
    Hit(crate::hit::Args),
    Balance(crate::balance::Args),
    /// Write starter rules and a test of them
    New(crate::new::New),
    /// Lay files out in the standard way, with their comments
    Fmt(crate::fmt::Fmt),
    /// Serve an editor, as a language server on standard input and output
    Lsp(crate::lsp::Lsp),
}

#[derive(Debug, Args)]
pub(crate) struct Check {
    /// Rules or scenario files, folders of them, or `-`
    #[arg(required = true, value_name = "FILE")]
    pub(crate) paths: Vec<PathBuf>,
    /// Fail on a warning too
    #[arg(long)]
    pub(crate) deny_warnings: bool,
    /// Run again whenever one of the files changes, or an include or a table
    #[arg(long)]
    pub(crate) watch: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Test {
    /// Scenario files, folders of them, or `-`
    #[arg(required = true, value_name = "FILE")]
    pub(crate) paths: Vec<PathBuf>,
    /// Run again whenever one of the files changes, or an include or a table
    #[arg(long)]
    pub(crate) watch: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Explain {
    /// A scenario file, or `-`
    pub(crate) scenario: PathBuf,
    /// One of the scenario's actors
    pub(crate) actor: String,
    /// An attribute or pool
    pub(crate) attribute: String,
    /// The moment to explain, after all that happens at it [default: the scenario's end]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub(crate) at: Option<Duration>,
    /// The seed of the rolls [default: the file's `seed`, or 0]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
}

#[derive(Debug, Args)]
pub(crate) struct Sim {
    /// A scenario file, or `-`
    pub(crate) scenario: PathBuf,
    /// How to print the timeline
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
    /// Start CSV with a byte-order mark, so that Excel shows names in any script intact
    #[arg(long)]
    pub(crate) bom: bool,
    /// Also draw attributes and effects over time, as SVG; `-` prints it in the timeline's place
    #[arg(long, value_name = "FILE")]
    pub(crate) plot: Option<PathBuf>,
    /// Show only this actor; may be repeated
    #[arg(long = "actor", value_name = "NAME")]
    pub(crate) actors: Vec<String>,
    /// Show only this attribute or pool; may be repeated [default: all that change]
    #[arg(long = "attribute", value_name = "NAME")]
    pub(crate) attributes: Vec<String>,
    /// The seed of the rolls [default: the file's `seed`, or 0]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected seconds from 0 up, with a decimal point and no unit, such as 1.5")
}
