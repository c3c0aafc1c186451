//! The command line.

use std::path::PathBuf;

use clap::{Parser, value_parser};

/// Two armies fight under a rules file. The last line is a hash of the whole state, which depends
/// on the seed and never on the number of threads.
#[derive(Parser)]
#[command(name = "arena")]
pub(crate) struct Options {
    /// How many fight. Each of the fallen is replaced, so the number holds
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u32).range(2..=10_000_000))]
    pub(crate) fighters: u32,

    /// How long they fight, at 60 frames a second; with --load, how much longer
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u32).range(..=86_400))]
    pub(crate) seconds: u32,

    /// Decides everything that is left to chance
    #[arg(long, default_value_t = 1)]
    pub(crate) seed: u64,

    /// How many threads to use [default: one for each core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// A rules file to use in place of the example's rules.ron
    #[arg(long, value_name = "FILE")]
    pub(crate) rules: Option<PathBuf>,

    /// Save the battle at the end: as text if FILE ends in .ron, and otherwise in binary
    #[arg(long, value_name = "FILE")]
    pub(crate) save: Option<PathBuf>,

    /// Go on from a save, under the rules of this run
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fighters", "seed"])]
    pub(crate) load: Option<PathBuf>,

    /// Show the time that each system takes
    #[arg(long)]
    pub(crate) profile: bool,
}

impl Options {
    /// As rayon takes it, with 0 for its own choice.
    pub(crate) fn threads(&self) -> usize {
        self.threads.map_or(0, usize::from)
    }
}
