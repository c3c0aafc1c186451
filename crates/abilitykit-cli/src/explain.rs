//! `abilitykit explain`.

use std::io::Write;

use abilitykit_lab::Moment;

use crate::args::Explain;
use crate::style::HEADING;
use crate::text::{printable, seconds};
use crate::{Failure, input};

pub(crate) fn run(args: &Explain, out: &mut dyn Write) -> Result<(), Failure> {
    let scenario = input::scenario(&args.scenario, args.seed)?;
    let actor = scenario.actor(&args.actor)?;
    let stat = scenario.rules().stats().stat(&args.attribute)?;
    let moment = Moment::at(&scenario, args.at)?;

    let (name, now) = (&args.actor, seconds(moment.time()));
    let breakdown = moment.breakdown(actor, stat).ok_or_else(|| {
        Failure::Usage(format!("`{name}` is despawned by {now} s; give an earlier time with --at"))
    })?;
    writeln!(out, "{HEADING}{} at {now} s{HEADING:#}", printable(name))?;
    Ok(breakdown.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?)
}
