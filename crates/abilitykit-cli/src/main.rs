//! The `abilitykit` command: check, test and see gameplay rules without writing Rust.

#![forbid(unsafe_code)]

mod args;
mod balance;
mod check;
mod explain;
mod fmt;
mod formats;
mod hit;
mod input;
mod lsp;
mod mirror;
mod new;
mod picture;
mod sim;
mod style;
mod test;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use abilitykit::effects::Diagnostics;
use abilitykit::stats::UnknownName;
use abilitykit_lab::text;
use clap::{ColorChoice, Parser};

use crate::args::{Cli, Command};
use crate::style::{BAD, tell};
use crate::text::printable;

/// Why a command did not succeed.
#[derive(Debug)]
enum Failure {
    /// A check or test failed, and has said why.
    Reported,
    /// An argument does not fit the files.
    Usage(String),
    Other(String),
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<Diagnostics> for Failure {
    fn from(errors: Diagnostics) -> Self {
        tell(format_args!("{errors:#}"));
        Self::Reported
    }
}

impl From<UnknownName> for Failure {
    fn from(unknown: UnknownName) -> Self {
        Self::Usage(unknown.to_string())
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let mut out = style::stdout();
    let result = match &cli.command {
        Command::Check(args) => {
            watch::run(args.watch, &args.paths, &mut out, |out| check::run(args, out))
        }
        Command::Test(args) => {
            watch::run(args.watch, &args.paths, &mut out, |out| test::run(args, out))
        }
        Command::Explain(args) => explain::run(args, &mut out),
        Command::Sim(args) => sim::run(args, &mut out),
        Command::Hit(args) => hit::run(args, &mut out),
        Command::Balance(args) => balance::run(args, &mut out),
        Command::New(args) => new::run(args, &mut out),
        Command::Fmt(args) => fmt::run(args, &mut out),
        Command::Lsp(_) => {
            // The server writes from a thread of its own, which needs the lock on the output.
            drop(out);
            return finish(lsp::run());
        }
    };
    finish(result.and(out.flush().map_err(Failure::from)))
}

/// Says why a command failed, unless it has, and gives the exit status.
fn finish(result: Result<(), Failure>) -> ExitCode {
    let (status, message) = match result {
        Ok(()) => return ExitCode::SUCCESS,
        // The reader has all that it wanted, as with `| head`.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Reported) => return ExitCode::FAILURE,
        Err(Failure::Output(error)) => (1, format!("cannot write the output: {error}")),
        Err(Failure::Other(message)) => (1, message),
        Err(Failure::Usage(message)) => (2, message),
    };
    tell(format_args!("{BAD}error{BAD:#}: {}", printable(&message)));
    ExitCode::from(status)
}
