//! `abilitykit sim`.

use std::collections::HashSet;
use std::fs;
use std::hash::Hash;
use std::io::Write;
use std::path::Path;

use abilitykit::stats::UnknownName;
use abilitykit_lab::{Selection, Timeline};

use crate::args::Sim;
use crate::{Failure, input};

pub(crate) fn run(args: &Sim, out: &mut dyn Write) -> Result<(), Failure> {
    if let Some(path) = &args.plot
        && path.extension().is_some_and(|end| !end.eq_ignore_ascii_case("svg"))
    {
        let path = path.display();
        return Err(Failure::Usage(format!("a plot is SVG, so `{path}` should end in .svg")));
    }
    args.format.check(args.bom)?;
    let scenario = input::open(&args.scenario).scenario()?;
    let mut selection = Selection::default();
    selection.actors = resolve(&args.actors, |name| scenario.actor(name))?;
    selection.stats = resolve(&args.attributes, |name| scenario.rules().stats().stat(name))?;
    let timeline = Timeline::record(&scenario, &selection)?;
    if let Some(path) = &args.plot {
        let svg = timeline.plot(&title(&args.scenario));
        if input::is_standard(path) {
            return Ok(out.write_all(svg.as_bytes())?);
        }
        fs::write(path, svg).map_err(|error| {
            Failure::Other(format!("cannot write `{}`: {error}", path.display()))
        })?;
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

fn title(scenario: &Path) -> String {
    let file = scenario.file_stem().filter(|_| !input::is_standard(scenario));
    file.map_or("scenario".into(), |stem| stem.to_string_lossy().trim_end_matches(".test").into())
}
