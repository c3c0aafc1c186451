//! Rules and scenario files.

mod diagnostics;
mod includes;
mod limits;
mod rules;
mod saving;
mod scenarios;
mod syntax;

use gameplay_effects::{Diagnostic, RonFile, Rules};
use gameplay_stats::Stats;

/// The errors of a file that must not load.
#[track_caller]
fn errors(file: &(impl AsRef<[u8]> + ?Sized)) -> Vec<Diagnostic> {
    RonFile::new("rules.ron", file).rules().unwrap_err().to_vec()
}

#[track_caller]
fn first_error(file: &(impl AsRef<[u8]> + ?Sized)) -> Diagnostic {
    errors(file).swap_remove(0)
}

/// A stat of a new actor.
#[track_caller]
fn value(rules: &Rules, stat: &str) -> f64 {
    Stats::new(rules.stats())[stat]
}
