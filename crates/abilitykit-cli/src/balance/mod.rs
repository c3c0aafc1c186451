//! `abilitykit balance`.

mod print;
mod threads;

use std::io::Write;
use std::path::PathBuf;

use abilitykit::effects::Scenario;
use abilitykit::stats::{NameKind, StatKind, UnknownName};
use abilitykit_lab::{Figure, Report, Study, StudyError};
pub(crate) use threads::play;
use unicode_normalization::UnicodeNormalization;

use crate::formats::Format;
use crate::text::short;
use crate::{Failure, input, picture};

/// Play a scenario under many seeds: who wins, how soon, and by which effects
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  abilitykit balance arena.test.ron --runs 10000 --plot arena.svg
  abilitykit balance before.ron after.ron
  abilitykit balance arena.test.ron --sweep knight.armor=0..100 --measure wins
  abilitykit balance arena.test.ron --weight knight.power=5 --weight knight.crit=0.05

Each figure is a mean with its standard error. The output does not depend on --threads.")]
pub(crate) struct Args {
    /// A scenario file, or `-`
    scenario: PathBuf,
    /// A second scenario, to compare with the first under the same seeds
    #[arg(group = "study")]
    other: Option<PathBuf>,
    /// How often to play it [default: the file's `runs`, or 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    runs: Option<u64>,
    /// The seed that those of the runs follow from [default: the file's `seed`, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Play it with each base in a range
    #[arg(long, group = "study", value_name = "ACTOR.ATTRIBUTE=FROM..TO")]
    sweep: Option<String>,
    /// How many evenly spaced bases a sweep has, with both ends
    #[arg(long, requires = "sweep", value_name = "N", default_value_t = 11, value_parser = clap::value_parser!(u16).range(2..=1000))]
    points: u16,
    /// Find what adding STEP to a base is worth; may be repeated [default: each attribute, and a
    /// tenth of its base]
    #[arg(
        long = "weight",
        alias = "weights",
        group = "study",
        value_name = "ACTOR[.ATTRIBUTE[=STEP]]"
    )]
    weights: Vec<String>,
    /// How to print the figures
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Start CSV with a byte-order mark, so that Excel shows names in any script intact
    #[arg(long)]
    bom: bool,
    /// Also draw the report, as SVG; `-` prints it in the figures' place
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Show only this actor's or team's figures; may be repeated
    #[arg(long = "actor", value_name = "NAME")]
    actors: Vec<String>,
    /// Show only this measure, such as `wins`, `drained` or `drained.health`; may be repeated
    #[arg(long = "measure", value_name = "NAME")]
    measures: Vec<String>,
    /// Show only this effect's figures; may be repeated
    #[arg(long = "effect", value_name = "NAME")]
    effects: Vec<String>,
}

impl From<StudyError> for Failure {
    fn from(error: StudyError) -> Self {
        Self::Usage(error.to_string())
    }
}

pub(crate) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Failure> {
    picture::check(args.plot.as_deref())?;
    args.format.check(args.bom)?;
    let scenario = input::open(&args.scenario).scenario()?;
    let other = args.other.as_ref().map(|path| input::open(path).scenario()).transpose()?;
    // A slip such as a missing team gives figures that look like any others.
    [&args.scenario].into_iter().chain(&args.other).for_each(|path| input::warn(path));
    let filter = Filter::new(args, &[&scenario].into_iter().chain(&other).collect::<Vec<_>>())?;
    let mut study = match (other.as_ref().zip(args.other.as_ref()), &args.sweep) {
        (Some((other, path)), _) => {
            Study::compare((&input::name(&args.scenario), &scenario), (&input::name(path), other))
        }
        (_, Some(range)) => sweep(&scenario, range, args.points)?,
        _ if !args.weights.is_empty() => weights(&scenario, &args.weights)?,
        _ => Study::new(&scenario),
    };
    if let Some(runs) = args.runs {
        study = study.runs(runs);
    }
    if let Some(seed) = args.seed {
        study = study.seed(seed);
    }
    let mut report: Report = play(&study, args.threads.map(usize::from))?;
    for variant in &mut report.variants {
        variant.figures.retain(|figure| filter.admits(figure));
    }
    if report.variants.iter().all(|variant| variant.figures.is_empty()) {
        let cause =
            "no figure has all of these names; `wins` is a team's, and `seconds` is nobody's";
        return Err(Failure::Usage(cause.into()));
    }
    if picture::write(args.plot.as_deref(), || report.plot(&picture::title(&args.scenario)), out)? {
        return Ok(());
    }
    args.format.mark(args.bom, out)?;
    Ok(match args.format {
        Format::Table => print::table(&report, out),
        Format::Csv => print::csv(&report, out),
        Format::Json => print::json(&report, out),
    }?)
}

fn sweep(scenario: &Scenario, text: &str, points: u16) -> Result<Study, Failure> {
    let shape = || {
        Failure::Usage(format!("expected a sweep such as `knight.armor=0..100`, found `{text}`"))
    };
    let (base, range) = text.rsplit_once('=').ok_or_else(shape)?;
    let (from, to) = range
        .split_once("..")
        .and_then(|(from, to)| finite(from).zip(finite(to)))
        .ok_or_else(shape)?;
    let (actor, attribute) = actor_and_attribute(scenario, base)?;
    let value = |point: u16| {
        let share = f64::from(point) / f64::from(points - 1);
        // Rounded, so that 0.3 is tried, and not 0.30000000000000004.
        let exact = from * (1.0 - share) + to * share;
        format!("{exact:.13e}").parse().unwrap_or(exact)
    };
    Ok(Study::sweep(scenario, actor, attribute.ok_or_else(shape)?, (0..points).map(value))?)
}

fn weights(scenario: &Scenario, texts: &[String]) -> Result<Study, Failure> {
    let (start, mut steps) = (scenario.play(None), Vec::new());
    for text in texts {
        let shape = || {
            Failure::Usage(format!("expected a weight such as `knight.power=5`, found `{text}`"))
        };
        let (base, step) = match text.rsplit_once('=') {
            Some((base, step)) if actor_and_attribute(scenario, base).is_ok() => {
                (base, Some(finite(step).ok_or_else(shape)?))
            }
            _ => (text.as_str(), None),
        };
        let (actor, attribute) = actor_and_attribute(scenario, base)?;
        let all = scenario.rules().stats().iter().filter(|stat| stat.2 == StatKind::Attribute);
        for attribute in attribute.map_or_else(|| all.map(|stat| stat.1).collect(), |one| vec![one])
        {
            let base = |actor| {
                start.stats(actor)?.base(attribute).ok().map(f64::abs).filter(|&base| base > 0.0)
            };
            // Where the base is 0, another actor's tells the scale.
            let scale = base(actor).or_else(|| (0..scenario.actors().len()).find_map(base));
            let tenth = short(scale.unwrap_or(1.0) / 10.0).parse().unwrap_or(0.1);
            steps.push((actor, attribute, step.unwrap_or(tenth)));
        }
    }
    if steps.is_empty() {
        return Err(Failure::Usage("the rules have no attribute to weigh".into()));
    }
    Ok(Study::weights(scenario, steps)?)
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// Splits `knight.armor` after the longest name of an actor, since such a name may have dots.
fn actor_and_attribute<'a>(
    scenario: &Scenario,
    text: &'a str,
) -> Result<(usize, Option<&'a str>), UnknownName> {
    let mut found = scenario.actor(text).map(|actor| (actor, None));
    for (dot, _) in text.rmatch_indices('.') {
        found = found.or_else(|_| Ok((scenario.actor(&text[..dot])?, Some(&text[dot + 1..]))));
    }
    found
}

/// The figures that were asked for, by the names that the files have. An empty list admits all.
struct Filter {
    actors: Vec<String>,
    measures: Vec<String>,
    effects: Vec<String>,
}

impl Filter {
    fn new(args: &Args, scenarios: &[&Scenario]) -> Result<Self, Failure> {
        let known = |names: &dyn Fn(&Scenario) -> Vec<String>| {
            scenarios.iter().flat_map(|own| names(own)).collect::<Vec<_>>()
        };
        let actors = known(&|own| own.actors().chain(own.teams()).map(String::from).collect());
        let effects = known(&|own| own.rules().effects().map(|effect| effect.1.into()).collect());
        let measures =
            known(&|own| own.measures().chain(["drained".into(), "restored".into()]).collect());
        let check = |asked: &[String], kind, known: &[String]| {
            let find = |name: &String| {
                let found = known.iter().find(|known| known.chars().eq(name.nfc()));
                found
                    .cloned()
                    .ok_or_else(|| UnknownName::new(kind, name, known.iter().map(String::as_str)))
            };
            asked.iter().map(find).collect::<Result<Vec<_>, _>>()
        };
        if let Some(name) = args.measures.iter().find(|name| !measures.contains(name)) {
            let all = scenarios[0].measures().collect::<Vec<_>>().join(", ");
            return Err(Failure::Usage(format!("unknown measure `{name}`; there are {all}")));
        }
        Ok(Self {
            actors: check(&args.actors, NameKind::Actor, &actors)?,
            measures: args.measures.clone(),
            effects: check(&args.effects, NameKind::Effect, &effects)?,
        })
    }

    fn admits(&self, figure: &Figure) -> bool {
        let has =
            |names: &[String], name: &str| names.is_empty() || names.iter().any(|own| own == name);
        let family = figure.measure.split('.').next().unwrap_or_default();
        has(&self.actors, &figure.actor)
            && has(&self.effects, &figure.effect)
            && (has(&self.measures, &figure.measure) || has(&self.measures, family))
    }
}
