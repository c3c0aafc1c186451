//! `abilitykit test`.

use std::io::Write;

use abilitykit::effects::{Diagnostics, Scenario};
use abilitykit_lab::{Study, check_limits};

use crate::args::Test;
use crate::style::{BAD, GOOD, tell};
use crate::text::{count, printable};
use crate::{Failure, balance, input};

pub(crate) fn run(args: &Test, out: &mut dyn Write) -> Result<(), Failure> {
    let (mut passed, mut failed) = (0, 0);
    // A reader that goes away must not turn a failure into a success, so the tests run on.
    let mut written = Ok(());
    let mut say = |line: String| {
        if written.is_ok() {
            written = writeln!(out, "{line}").and_then(|()| out.flush());
        }
    };
    for input in input::expand(&args.paths)? {
        let loaded = input::open(&input.path).scenario();
        if loaded.is_err() && input.in_folder && input::open(&input.path).check().is_rules() {
            continue;
        }
        let name = printable(&input::name(&input.path));
        match loaded.and_then(|scenario| check(&scenario)) {
            Ok(expectations) => {
                passed += 1;
                say(format!(
                    "{GOOD}ok{GOOD:#}      {name} ({})",
                    count(expectations, "expectation")
                ));
                if expectations == 0 {
                    tell(format_args!("warning: {name} checks nothing; add an `Expect` step"));
                }
            }
            Err(errors) => {
                failed += 1;
                say(format!("{BAD}FAILED{BAD:#}  {name}"));
                tell(format_args!("\n{errors:#}\n"));
            }
        }
    }
    if passed + failed == 0 {
        return Err(Failure::Other("there is no scenario to run: every file holds rules".into()));
    }
    say(format!("{passed} passed, {failed} failed"));
    if failed > 0 { Err(Failure::Reported) } else { Ok(written?) }
}

/// Checks a scenario's expectations and then its limits, and says how many there are.
fn check(scenario: &Scenario) -> Result<usize, Diagnostics> {
    let expectations = scenario.run()?;
    if scenario.limits().is_empty() {
        return Ok(expectations);
    }
    Ok(expectations + check_limits(scenario, &balance::play(&Study::new(scenario), None)?)?)
}
