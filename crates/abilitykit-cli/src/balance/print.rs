//! A balance report as a table, CSV or JSON.

use std::io::{self, Write};

use abilitykit_lab::{Estimate, Figure, Report, Variant};
use serde_json::{Value, json};

use crate::formats::{aligned, escape_for_terminal, inert, records};
use crate::text::{count, short};

pub(super) fn table(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (heading, rows) = match &report.variants[..] {
        [only] => alone(only),
        [first, second] if first.base.or(second.step).is_none() => compared(first, second),
        _ => varied(report),
    };
    aligned(&heading, || rows.iter().cloned(), out)?;
    let noise = match report.runs {
        1 => "One run tells nothing about the noise.",
        _ => "Each figure is a mean ± its standard error.",
    };
    writeln!(out, "\n{}, seed {}. {noise}", count(report.runs as usize, "run"), report.seed)
}

type Table = (Vec<String>, Vec<Vec<String>>);

fn heading(rest: &[&str]) -> Vec<String> {
    ["actor", "measure", "effect"].iter().chain(rest).map(|&name| name.into()).collect()
}

fn row<const N: usize>(figure: &Figure, rest: [String; N]) -> Vec<String> {
    [&figure.actor, &figure.measure, &figure.effect].into_iter().cloned().chain(rest).collect()
}

fn mean(figure: &Figure) -> String {
    figure.describe(figure.estimate).to_string()
}

/// A difference, and whether chance explains it.
fn change(figure: &Figure, change: Option<Estimate>) -> [String; 2] {
    match change {
        None => Default::default(),
        Some(change) if change == Estimate::default() => ["0".into(), "the same".into()],
        Some(change) => {
            let verdict = if change.is_within_noise() { "within the noise" } else { "" };
            [format!("{:+}", figure.describe(change)), verdict.into()]
        }
    }
}

fn alone(variant: &Variant) -> Table {
    let rows = variant.figures.iter().map(|figure| {
        let varies = figure.min != figure.max && !figure.is_share();
        let range = if varies {
            format!("{} to {}", short(figure.min), short(figure.max))
        } else {
            String::new()
        };
        row(figure, [mean(figure), range])
    });
    (heading(&["mean", "range"]), rows.collect())
}

fn compared(first: &Variant, second: &Variant) -> Table {
    let rows = first.figures.iter().zip(&second.figures).map(|(before, after)| {
        let [difference, verdict] = change(after, after.difference);
        row(after, [mean(before), mean(after), difference, verdict])
    });
    (heading(&[&first.name, &second.name, "difference", ""]), rows.collect())
}

/// A sweep or stat weights. A figure that no variant moves takes one row.
fn varied(report: &Report) -> Table {
    let (mut rows, has_weights) =
        (Vec::new(), report.variants.iter().any(|own| own.step.is_some()));
    for (index, first) in report.variants[0].main_figures() {
        let across = || report.variants.iter().map(|variant| (variant, &variant.figures[index]));
        if across().all(|(_, figure)| figure.difference.unwrap_or_default() == Estimate::default())
        {
            rows.push(row(first, ["all".into(), mean(first)]));
            continue;
        }
        for (position, (variant, figure)) in across().enumerate() {
            let [difference, verdict] = change(figure, figure.difference);
            let mut cells = row(figure, [variant.name.clone(), mean(figure), difference]);
            if position > 0 {
                cells[..3].fill(String::new());
            }
            cells.extend(
                has_weights
                    .then(|| change(figure, variant.weight(figure)))
                    .map(|[weight, _]| weight),
            );
            cells.push(verdict);
            rows.push(cells);
        }
    }
    (
        heading(&["variant", "mean", "difference", if has_weights { "per point" } else { "" }, ""]),
        rows,
    )
}

/// Those after `max` are left out where no figure has them.
const COLUMNS: [&str; 16] = [
    "actor",
    "measure",
    "effect",
    "mean",
    "error",
    "deviation",
    "min",
    "max",
    "variant",
    "base",
    "step",
    "difference",
    "difference_error",
    "within_noise",
    "weight",
    "weight_error",
];

/// The `COLUMNS` of one figure. One that does not apply is null.
fn fields(variant: &Variant, figure: &Figure) -> [Value; COLUMNS.len()] {
    let (difference, weight) = (figure.difference, variant.weight(figure));
    [
        json!(figure.actor),
        json!(figure.measure),
        json!(figure.effect),
        json!(figure.estimate.mean),
        json!(figure.estimate.error),
        json!(figure.deviation),
        json!(figure.min),
        json!(figure.max),
        json!(Some(&variant.name).filter(|name| !name.is_empty())),
        json!(variant.base),
        json!(variant.step),
        json!(difference.map(|own| own.mean)),
        json!(difference.map(|own| own.error)),
        json!(difference.map(|own| own.is_within_noise())),
        json!(weight.map(|own| own.mean)),
        json!(weight.map(|own| own.error)),
    ]
}

fn figures(report: &Report) -> impl Iterator<Item = (&Variant, &Figure)> {
    report
        .variants
        .iter()
        .flat_map(|variant| variant.figures.iter().map(move |figure| (variant, figure)))
}

pub(super) fn csv(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let rows: Vec<_> = figures(report).map(|(variant, figure)| fields(variant, figure)).collect();
    let is_used = |column: usize| column < 8 || rows.iter().any(|row| !row[column].is_null());
    let columns: Vec<_> = (0..COLUMNS.len()).filter(|&column| is_used(column)).collect();
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => inert(text),
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    };
    let heading = columns.iter().map(|&column| COLUMNS[column].into()).collect();
    let rows =
        rows.iter().map(|row| columns.iter().map(|&column| cell(&row[column])).collect::<Vec<_>>());
    records([heading].into_iter().chain(rows), out)
}

pub(super) fn json(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{{\"runs\": {}, \"seed\": {}, \"figures\": [", report.runs, report.seed)?;
    for (index, (variant, figure)) in figures(report).enumerate() {
        let histogram = (figure.histogram.as_ref())
            .map(|own| json!({ "start": own.start, "width": own.width, "counts": own.counts }));
        let fields = COLUMNS
            .into_iter()
            .zip(fields(variant, figure))
            .chain([("histogram", json!(histogram))]);
        let members: Vec<_> = fields
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| format!("\"{key}\": {value}"))
            .collect();
        let comma = if index == 0 { "" } else { "," };
        write!(out, "{comma}\n  {{{}}}", escape_for_terminal(&members.join(", ")))?;
    }
    writeln!(out, "\n]}}")
}
