//! One run of a scenario: all that happens in it, and its actors at one moment.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use abilitykit::effects::editor::Part;
use abilitykit::effects::{Diagnostic, Scenario};
use abilitykit::stats::StatKind;
use abilitykit_lab::{Hit, LineKind, Moment, Row, Selection, Timeline, hits};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Answer;
use crate::files::{Loaded, Setup, Span, describe, message};

/// The most hits, and the most events, that the page lists.
const LISTED: usize = 5_000;
/// About as many as a plot has pixels across.
const SLICES: usize = 1_000;
/// After this many failures, a run checks no further expectation.
const FAILURES: usize = 100;

#[derive(Deserialize)]
pub(crate) struct StatOf {
    actor: usize,
    stat: String,
}

pub(crate) fn play(mut setup: Setup) -> Answer {
    let files = setup.files.0.iter();
    let found: Vec<_> =
        files.filter_map(|file| Some((file.name.clone(), file.scenario_tree()?))).collect();
    let (name, tree) = found
        .iter()
        .find(|(name, _)| *name == setup.scenario)
        .or(found.first())
        .ok_or("No file reads as a scenario, which has `rules`, `actors` and `steps`.")?;
    setup.scenario.clone_from(name);
    // The editor shows the errors in their places.
    let Ok(loaded) = setup.load() else { return Ok(Value::Null) };
    let scenario = &loaded.scenario;

    let timeline = Timeline::record(scenario, &Selection::default()).map_err(describe)?;
    let mut hits = hits(scenario, Duration::ZERO..=timeline.end()).map_err(describe)?;
    drop_windups(&mut hits, &timeline);
    let events: Vec<_> = timeline.rows().iter().filter(|row| row.event != "start").collect();
    Ok(json!({
        "scenario": name,
        "scenarios": Value::from_iter(found.iter().map(|(name, _)| name.as_str())),
        "seconds": timeline.end().as_secs_f64(),
        "actors": Value::from_iter(scenario.actors()),
        "teams": Value::from_iter(scenario.teams()),
        "runs": scenario.runs(),
        "plots": plots(scenario, &timeline),
        "hits": listed(&hits, hit),
        "events": listed(&events, |row| event(row)),
        "expectations": expectations(&loaded, tree),
    }))
}

pub(crate) fn moment(scenario: &Scenario, time: f64, explain: Option<StatOf>) -> Answer {
    let time = Duration::try_from_secs_f64(time).map_err(|error| error.to_string())?;
    let moment = Moment::at(scenario, Some(time)).map_err(describe)?;
    let breakdown = explain.and_then(|StatOf { actor, stat }| {
        let (id, ..) = scenario.rules().stats().iter().find(|(_, name, _)| *name == stat)?;
        moment.breakdown(actor, id)
    });
    let actors = (0..scenario.actors().len()).map(|actor| state(scenario, &moment, actor));
    Ok(json!({ "actors": Value::from_iter(actors), "breakdown": breakdown }))
}

/// Leaves out the hits that only began a cast. The log has each release, and the events have both.
fn drop_windups(hits: &mut Vec<Hit>, timeline: &Timeline<'_>) {
    let began = timeline.rows().iter().filter(|row| row.event == "began");
    let mut began: HashSet<_> = began
        .filter_map(|row| Some((row.time, row.actor.to_owned(), row.effect?.to_owned())))
        .collect();
    // Backwards, since a cast may begin at the moment when the last one is released.
    hits.reverse();
    hits.retain(|hit| {
        let caster = hit.source.as_ref().unwrap_or(&hit.target);
        let is_idle = hit.moves.is_empty() && hit.effects.len() == 1 && !is_refused(hit);
        !(is_idle && began.remove(&(hit.time, caster.clone(), hit.effect.clone())))
    });
    hits.reverse();
}

fn is_refused(hit: &Hit) -> bool {
    hit.lines.iter().any(|line| line.depth == 1 && line.kind == LineKind::Refused)
}

fn listed<T>(all: &[T], show: impl Fn(&T) -> Value) -> Value {
    json!({ "first": Value::from_iter(all.iter().take(LISTED).map(show)), "total": all.len() })
}

fn plots(scenario: &Scenario, timeline: &Timeline<'_>) -> Value {
    let mut lines: HashMap<_, Vec<[f64; 2]>> = HashMap::new();
    for row in timeline.rows().iter().filter(|row| matches!(row.event, "start" | "changed")) {
        if let (Some(stat), Some(abilitykit_lab::Value::Number(value))) = (row.attribute, row.value)
        {
            lines.entry((stat, row.actor)).or_default().push([row.time.as_secs_f64(), value]);
        }
    }
    let mut stats: Vec<_> = scenario.rules().stats().iter().collect();
    stats.sort_by_key(|(.., kind)| *kind != StatKind::Pool);
    let plot = |stat| {
        let line = |actor| thin(lines.remove(&(stat, actor)).unwrap_or_default());
        let all: Vec<_> = scenario.actors().map(line).collect();
        all.iter().any(|line| line.len() > 1).then(|| json!({ "stat": stat, "lines": all }))
    };
    stats.into_iter().map(|(_, name, _)| name).filter_map(plot).collect()
}

/// Of a long line, keeps the first, lowest, highest and last point of each slice of its time.
fn thin(line: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    if line.len() <= 4 * SLICES {
        return line;
    }
    let width = line[line.len() - 1][0] / SLICES as f64;
    let slice = |point: &[f64; 2]| (point[0] / width) as usize;
    let corners = |points: &[[f64; 2]]| {
        let by_value = |&a: &usize, &b: &usize| points[a][1].total_cmp(&points[b][1]);
        let all = 0..points.len();
        let kept =
            [Some(0), all.clone().min_by(by_value), all.clone().max_by(by_value), all.last()];
        BTreeSet::from_iter(kept.into_iter().flatten())
            .iter()
            .map(|&at| points[at])
            .collect::<Vec<_>>()
    };
    line.chunk_by(|a, b| slice(a) == slice(b)).flat_map(corners).collect()
}

fn hit(hit: &Hit) -> Value {
    let moves = (hit.moves.iter().filter(|moved| moved.by != 0.0))
        .map(|moved| json!({ "actor": moved.actor, "stat": moved.stat, "by": moved.by }));
    let lines = hit.lines.iter().map(|line| {
        let kind = format!("{:?}", line.kind).to_lowercase();
        json!({ "depth": line.depth, "kind": kind, "text": line.text })
    });
    json!({
        "time": hit.time.as_secs_f64(), "effect": hit.effect,
        "source": hit.source, "target": hit.target, "isRefused": is_refused(hit),
        "moves": Value::from_iter(moves), "lines": Value::from_iter(lines),
    })
}

fn event(row: &Row<'_>) -> Value {
    json!({
        "time": row.time.as_secs_f64(), "actor": row.actor, "event": row.event,
        "subject": row.attribute.or(row.effect).unwrap_or_default(), "details": row.details(),
    })
}

/// Each step that expects something or that failed, with its failure.
fn expectations(Loaded { setup, scenario }: &Loaded, tree: &Part) -> Value {
    let result = scenario.run();
    let failures: &[Diagnostic] = result.as_ref().err().map_or(&[], |failures| failures);
    let start = |failure: &Diagnostic| failure.range().unwrap_or_default().start;
    let checked = failures.get(FAILURES - 1).map_or(usize::MAX, start);
    let text = setup.files.text(&setup.scenario);

    let steps = field(tree, "steps").into_iter().flat_map(|steps| &steps.parts);
    let expectation = |step: &Part| {
        let failure = failures.iter().find(|failure| step.range.contains(&start(failure)));
        let expects = step.variant?.name.starts_with("Expect") || field(step, "refused").is_some();
        (expects || failure.is_some()).then(|| {
            let Span { from, to } = Span::of(text, step.range.clone());
            json!({
                "file": setup.scenario, "from": from, "to": to,
                "text": text.get(step.range.clone()), "failure": failure.map(message),
            })
        })
    };
    steps.take_while(|step| step.range.start <= checked).filter_map(expectation).collect()
}

fn field<'a>(record: &'a Part, name: &str) -> Option<&'a Part> {
    record.parts.iter().find(|part| part.field.is_some_and(|field| field.name == name))
}

fn state(scenario: &Scenario, moment: &Moment<'_>, actor: usize) -> Option<Value> {
    let own = moment.playback().stats(actor)?;
    let stats = scenario.rules().stats().iter().zip(moment.stats(actor)?);
    let stats = stats.map(|((stat, _, kind), (name, value))| {
        let value = match value {
            abilitykit_lab::Value::Number(number) => json!(number),
            word => json!(word.to_string()),
        };
        let max = own.max(stat).ok().filter(|_| kind == StatKind::Pool);
        json!({ "name": name, "value": value, "max": max })
    });
    let effects = moment.effects(actor).map(|effect| {
        json!({
            "name": effect.name, "stacks": effect.stacks, "suspended": effect.suspended,
            "left": effect.left.map(|left| left.as_secs_f64()),
        })
    });
    let cast = moment.playback().effects().cast(actor).map(|cast| {
        let phase = format!("{:?}", cast.phase).to_lowercase();
        json!({ "effect": scenario.rules().effect_name(cast.effect), "phase": phase })
    });
    Some(json!({
        "stats": Value::from_iter(stats), "effects": Value::from_iter(effects), "cast": cast,
    }))
}
