//! `abilitykit sim`.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::hash::Hash;
use std::io::Write;
use std::path::Path;

use abilitykit::effects::Scenario;
use abilitykit::stats::{StatId, StatKind, UnknownName};

use crate::args::Sim;
use crate::plot::{Panel, Plot, Series};
use crate::timeline::{Choice, Timeline};
use crate::traces::Traces;
use crate::{Failure, input};

pub(crate) fn run(args: &Sim, out: &mut dyn Write) -> Result<(), Failure> {
    if let Some(path) = &args.plot
        && path.extension().is_some_and(|end| !end.eq_ignore_ascii_case("svg"))
    {
        let path = path.display();
        return Err(Failure::Usage(format!("a plot is SVG, so `{path}` should end in .svg")));
    }
    let scenario = input::open(&args.scenario).scenario()?;
    let mut choice = Choice {
        actors: resolve(&args.actors, |name| scenario.actor(name))?,
        stats: resolve(&args.attributes, |name| scenario.rules().stats().stat(name))?,
    };
    if choice.actors.is_empty() {
        choice.actors.extend(0..scenario.actors().len());
    }
    let mut traces = Traces::default();
    let timeline = Timeline::record(&scenario, &choice, |playback| {
        if args.plot.is_some() {
            traces.follow(playback);
        }
    })?;
    if let Some(path) = &args.plot {
        let svg = draw(&title(&args.scenario), &scenario, &choice.actors, &timeline, &traces);
        if input::is_standard(path) {
            return Ok(out.write_all(svg.as_bytes())?);
        }
        fs::write(path, svg).map_err(|error| {
            Failure::Other(format!("cannot write `{}`: {error}", path.display()))
        })?;
    }
    Ok(args.format.write(&timeline.rows, out)?)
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

fn draw(
    title: &str,
    scenario: &Scenario,
    actors: &[usize],
    timeline: &Timeline<'_>,
    traces: &Traces,
) -> String {
    let (rules, start) = (scenario.rules().stats(), scenario.play(None));
    let names: Vec<_> = scenario.actors().collect();
    let despawns = timeline.rows.iter().filter(|row| row.event == "despawned");
    let gone: HashMap<_, _> = despawns.map(|row| (row.actor, row.time.as_secs_f64())).collect();
    let series = |actor: usize, stat: StatId| {
        let first = start.stats(actor).map(|stats| (0.0, stats[stat]));
        let changes = traces.changes.get(&(actor, stat)).into_iter().flatten().copied();
        let points = first.into_iter().chain(changes).collect();
        Series { actor, points, end: gone.get(names[actor]).copied() }
    };
    let panel = |&stat: &StatId| Panel {
        title: rules.stat_name(stat).unwrap_or_default(),
        words: match rules.kind(stat) {
            Ok(StatKind::Flag) => vec!["false", "true"],
            _ => rules.variants(stat).into_iter().flatten().collect(),
        },
        lines: actors.iter().map(|&actor| series(actor, stat)).collect(),
    };
    let lanes_of = |&actor: &usize| traces.lanes.iter().filter(move |lane| lane.actor == actor);
    let plot = Plot {
        title,
        end: timeline.end.as_secs_f64(),
        actors: &names,
        panels: timeline.stats.iter().map(panel).collect(),
        lanes: actors.iter().flat_map(lanes_of).collect(),
    };
    plot.to_string()
}
