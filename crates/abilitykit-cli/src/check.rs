//! `abilitykit check`.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use abilitykit::effects::{CheckReport, Severity};

use crate::args::Check;
use crate::style::{BAD, GOOD, tell};
use crate::text::count;
use crate::{Failure, input};

pub(crate) fn run(args: &Check, out: &mut dyn Write) -> Result<(), Failure> {
    let inputs = input::expand(&args.paths)?;
    let reports: Vec<_> = inputs.iter().map(|input| input::open(&input.path).check()).collect();
    let (mut errors, mut warnings) = (0, 0);
    let mut shown = HashSet::new();
    let reports = outermost(&reports);
    for diagnostic in reports.iter().flat_map(|report| report.diagnostics()) {
        // Several files may include the one that is at fault.
        let file = input::identity(Path::new(diagnostic.file()));
        if shown.insert((file, diagnostic.line(), diagnostic.column(), diagnostic.message())) {
            tell(format_args!("{diagnostic:#}\n"));
            match diagnostic.severity() {
                Severity::Warning => warnings += 1,
                _ => errors += 1,
            }
        }
    }
    let files: HashSet<_> = reports.iter().flat_map(|report| identities(report)).collect();
    let tally = [(files.len(), "file"), (errors, "error"), (warnings, "warning")];
    let tally = tally.map(|(number, noun)| count(number, noun)).join(", ");
    if errors > 0 || (args.deny_warnings && warnings > 0) {
        tell(format_args!("{BAD}failed{BAD:#}: {tally}"));
        return Err(Failure::Reported);
    }
    Ok(writeln!(out, "{GOOD}ok{GOOD:#}: {tally}")?)
}

/// Leaves out each file that another includes: alone, it may lack names that the other defines.
fn outermost(reports: &[CheckReport]) -> Vec<&CheckReport> {
    // A file that includes more comes first, so that one member of a cycle is always kept.
    let mut order: Vec<_> = (0..reports.len()).collect();
    order.sort_by_key(|&index| Reverse(reports[index].files().len()));
    let mut covered = HashSet::new();
    order.retain(|&index| {
        let files: Vec<_> = identities(&reports[index]).collect();
        let is_new = files.first().is_none_or(|root| !covered.contains(root));
        covered.extend(files);
        is_new
    });
    order.sort_unstable();
    order.into_iter().map(|index| &reports[index]).collect()
}

fn identities(report: &CheckReport) -> impl Iterator<Item = PathBuf> {
    report.files().iter().map(|file| input::identity(Path::new(file)))
}
