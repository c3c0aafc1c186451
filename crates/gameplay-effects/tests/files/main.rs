//! Rules and scenario files.

mod combat;
mod damage;
mod diagnostics;
mod editor;
mod grammar;
mod includes;
mod limits;
mod rules;
mod saving;
mod scenarios;
mod shorthand;
mod syntax;
mod tables;

use gameplay_effects::{Actor, Application, Diagnostic, Effects, RonFile, Rules};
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

/// All that `check` says of a file.
fn check(text: &str) -> String {
    let report = RonFile::new("rules.ron", text).check();
    report.diagnostics().iter().map(|found| format!("{found}\n\n")).collect()
}

/// A stat of a new actor who got these effects.
#[track_caller]
fn after(rules: &Rules, applied: &[&str], stat: &str) -> f64 {
    let (mut effects, mut actors) = (Effects::new(rules), [Actor::new(rules)]);
    for &effect in applied {
        effects.apply(&mut actors, Application::new(effect, 0)).unwrap();
    }
    actors[0][stat]
}

/// A stat of a new actor.
#[track_caller]
fn value(rules: &Rules, stat: &str) -> f64 {
    Stats::new(rules.stats())[stat]
}
