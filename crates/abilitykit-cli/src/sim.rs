//! `abilitykit sim`.

use std::collections::HashSet;
use std::hash::Hash;
use std::io::Write;

use abilitykit::stats::UnknownName;
use abilitykit_lab::{Selection, Timeline};

use crate::args::Sim;
use crate::{Failure, input, picture};

pub(crate) fn run(args: &Sim, out: &mut dyn Write) -> Result<(), Failure> {
    picture::check(args.plot.as_deref())?;
    args.format.check(args.bom)?;
    let scenario = input::scenario(&args.scenario, args.seed)?;
    let mut selection = Selection::default();
    selection.actors = resolve(&args.actors, |name| scenario.actor(name))?;
    selection.stats = resolve(&args.attributes, |name| scenario.rules().stats().stat(name))?;
    let timeline = Timeline::record(&scenario, &selection)?;
    if picture::write(args.plot.as_deref(), || timeline.plot(&picture::title(&args.scenario)), out)?
    {
        return Ok(());
    }
    args.format.mark(args.bom, out)?;
    Ok(args.format.write(timeline.rows(), out)?)
}

/// The id of each name, once.
fn resolve<Id: Copy + Eq + Hash>(
    names: &[String],
    find: impl Fn(&str) -> Result<Id, UnknownName>,
) -> Result<Vec<Id>, UnknownName> {
    let mut ids = names.iter().map(|name| find(name)).collect::<Result<Vec<_>, _>>()?;
    let mut seen = HashSet::new();
    ids.retain(|&id| seen.insert(id));
    Ok(ids)
}
