//! A balance report as an SVG picture: a grid of small charts, two to a row.

use std::fmt::{self, Formatter};

use super::scale::levels;
use super::svg::{fitted, line, text};
use super::{GRID, INK, MARGIN, MUTED, WIDTH, colour, open};
use crate::text::{count, number};
use crate::{Estimate, Figure, Histogram, Report, Variant};

const HEADER: f64 = 64.0;
const COLUMN: f64 = (WIDTH - 3.0 * MARGIN) / 2.0;
/// The room above a chart, in which its title stands.
const TITLE: f64 = 34.0;
const GRAPH: f64 = 110.0;
const ROW: f64 = 20.0;
/// The room to the left of a graph, for the numbers of its axis.
const AXIS: f64 = 52.0;
/// A picture of more than these is not read. The tables have everything.
const MOST_CHARTS: usize = 24;
const MOST_BARS: usize = 16;
const MOST_LINES: usize = 6;

struct Chart<'a> {
    title: String,
    body: Body<'a>,
}

enum Body<'a> {
    Bars(Vec<Bar>),
    /// One figure in each variant, with the variant's name.
    Distribution(Vec<(&'a str, &'a Figure, &'a Histogram)>),
    /// Named lines, with the unit of their values.
    Curves(Vec<(String, Vec<(f64, Estimate)>)>, &'static str),
}

struct Bar {
    label: String,
    mean: f64,
    whisker: [f64; 2],
    note: String,
    colour: &'static str,
}

impl Report {
    /// Draws the report as SVG: wins, distributions and each effect's part, or the curves of a
    /// sweep, or the bars of stat weights. Whiskers and bands reach two standard errors each way.
    pub fn plot(&self, title: &str) -> String {
        let mut charts = match &self.variants[..] {
            [] => Vec::new(),
            [first, ..] if first.base.is_some() => self.curves(first),
            [first, .., last] if last.step.is_some() => self.weights(first),
            [first, ..] => self.overview(first),
        };
        let left_out = charts.len().saturating_sub(MOST_CHARTS);
        charts.truncate(MOST_CHARTS);
        let mut note = format!("{}, seed {}", count(self.runs as usize, "run"), self.seed);
        if let Some((base, _)) =
            self.variants.first().and_then(|own| own.base.and(own.name.rsplit_once(" = ")))
        {
            note = format!("by the base of {}; {note}", fitted(base, 50));
        }
        note += "; whiskers and bands show two standard errors";
        if left_out > 0 {
            note += &format!("; {} left out", count(left_out, "chart"));
        }
        let tallest = |row: &[Chart<'_>]| row.iter().map(Chart::height).fold(0.0, f64::max);
        let picture = fmt::from_fn(|f| {
            open(f, title, HEADER + charts.chunks(2).map(tallest).sum::<f64>() + 8.0)?;
            text(f, (MARGIN, 52.0), MUTED, "", &note)?;
            if let [Variant { base: None, .. }, Variant { step: None, .. }] = self.variants[..] {
                for (index, variant) in self.variants.iter().enumerate() {
                    let (place, name) =
                        ((WIDTH - MARGIN, 30.0 + 22.0 * index as f64), &variant.name);
                    text(f, place, colour(index), r#" text-anchor="end""#, &fitted(name, 44))?;
                }
            }
            let mut top = HEADER;
            for row in charts.chunks(2) {
                for (chart, left) in row.iter().zip([MARGIN, 2.0 * MARGIN + COLUMN]) {
                    chart.draw(f, (left, top))?;
                }
                top += tallest(row);
            }
            writeln!(f, "</svg>")
        });
        picture.to_string()
    }

    /// Each variant, with its figure at this position.
    fn across(&self, index: usize) -> impl Iterator<Item = (&Variant, &Figure)> {
        self.variants.iter().filter_map(move |variant| Some((variant, variant.figures.get(index)?)))
    }

    /// Whether a figure is 0 in every variant.
    fn is_nil(&self, index: usize) -> bool {
        self.across(index).all(|(_, figure)| figure.max == 0.0)
    }

    fn overview(&self, first: &Variant) -> Vec<Chart<'_>> {
        let bars = |title: String,
                    label: fn(&Figure) -> String,
                    wanted: &dyn Fn(&Figure) -> bool| {
            let chosen = first.figures.iter().enumerate().filter(|(_, figure)| wanted(figure));
            let bars = chosen.flat_map(|(index, _)| self.across(index).enumerate()).map(
                |(variant, (_, figure))| Bar {
                    label: if variant == 0 { label(figure) } else { String::new() },
                    mean: figure.estimate.mean,
                    whisker: reach(figure.estimate).map(|end| end.max(figure.min).min(figure.max)),
                    note: figure.describe(figure.estimate).to_string(),
                    colour: colour(variant),
                },
            );
            let mut bars = bars.peekable();
            bars.peek().is_some().then(|| Chart::bars(title, bars))
        };
        let mut charts = Vec::from_iter(bars("outcome".into(), Figure::label, &|own| {
            matches!(&*own.measure, "wins" | "draws")
        }));
        for (index, total) in first.figures.iter().enumerate() {
            if total.histogram.is_none() || self.is_nil(index) {
                continue;
            }
            let is_part = |own: &Figure| {
                own.actor == total.actor && own.measure == total.measure && !own.effect.is_empty()
            };
            charts.extend(bars(
                format!("{} by effect", total.label()),
                |own| own.effect.clone(),
                &is_part,
            ));
            if self.across(index).all(|(_, own)| own.min == own.max) {
                charts.extend(bars(total.label(), |_| "in every run".into(), &|own| own == total));
                continue;
            }
            let all = self
                .across(index)
                .filter_map(|(variant, own)| Some((&*variant.name, own, own.histogram.as_ref()?)));
            charts.push(Chart { title: total.label(), body: Body::Distribution(all.collect()) });
        }
        let label = |own: &Figure| format!("{} on {}", own.effect, own.actor);
        charts.extend(bars("uptime".into(), label, &|own| own.measure == "uptime"));
        charts
    }

    fn curves(&self, first: &Variant) -> Vec<Chart<'_>> {
        let mut charts: Vec<Chart<'_>> = Vec::new();
        for (index, figure) in first.main_figures().filter(|&(index, _)| !self.is_nil(index)) {
            let (factor, unit) = if figure.is_share() { (100.0, "%") } else { (1.0, "") };
            let points = self
                .across(index)
                .filter_map(|(variant, own)| Some((variant.base?, own.estimate.times(factor))));
            let curve =
                (format!("{} {}", figure.actor, figure.effect).trim().into(), points.collect());
            let mut same = charts.iter_mut().filter(|chart| chart.title == figure.measure);
            match same.next_back().map(|chart| &mut chart.body) {
                Some(Body::Curves(curves, _)) if curves.len() < MOST_LINES => curves.push(curve),
                _ => charts.push(Chart {
                    title: figure.measure.clone(),
                    body: Body::Curves(vec![curve], unit),
                }),
            }
        }
        charts
    }

    fn weights(&self, first: &Variant) -> Vec<Chart<'_>> {
        let figures = first.main_figures().filter(|&(index, _)| !self.is_nil(index));
        let charts = figures.map(|(index, figure)| {
            let bars = self.across(index).filter_map(|(variant, own)| {
                let estimate = own.difference?;
                let colour = if estimate.is_within_noise() { "#aab2ba" } else { colour(0) };
                Some(Bar {
                    label: variant.name.clone(),
                    mean: estimate.mean,
                    whisker: reach(estimate),
                    note: format!("{:+}", own.describe(estimate)),
                    colour,
                })
            });
            Chart::bars(format!("change in {}", figure.label()), bars)
        });
        charts.collect()
    }
}

impl Chart<'_> {
    fn bars(mut title: String, bars: impl IntoIterator<Item = Bar>) -> Self {
        let mut bars = Vec::from_iter(bars);
        if bars.len() > MOST_BARS {
            title += &format!(" (the first {MOST_BARS} of {})", bars.len());
            bars.truncate(MOST_BARS);
        }
        Self { title, body: Body::Bars(bars) }
    }

    fn height(&self) -> f64 {
        TITLE
            + 12.0
            + match &self.body {
                Body::Bars(bars) => ROW * bars.len() as f64,
                Body::Distribution(all) => GRAPH + ROW * (1 + all.len()) as f64,
                Body::Curves(curves, _) => GRAPH + ROW * (1 + curves.len().div_ceil(3)) as f64,
            }
    }

    fn draw(&self, f: &mut Formatter<'_>, (left, top): (f64, f64)) -> fmt::Result {
        text(
            f,
            (left, top + 14.0),
            INK,
            r#" font-size="13" font-weight="600""#,
            &fitted(&self.title, 56),
        )?;
        let corner = (left, top + TITLE);
        match &self.body {
            Body::Bars(bars) => draw_bars(f, corner, bars),
            Body::Distribution(all) => draw_distribution(f, corner, all),
            Body::Curves(curves, unit) => draw_curves(f, corner, curves, unit),
        }
    }
}

/// Round levels, and where a value lies along them in the picture.
struct Axis {
    levels: Vec<f64>,
    ends: (f64, f64),
}

impl Axis {
    fn new(values: impl Iterator<Item = f64>, ends: (f64, f64)) -> Self {
        Self { levels: levels(values.filter(|value| value.is_finite())), ends }
    }

    fn at(&self, value: f64) -> f64 {
        // Halved, so that the widest range of values does not overflow.
        let (low, high) = (self.levels[0] / 2.0, self.levels[self.levels.len() - 1] / 2.0);
        let share = (value / 2.0 - low) / (high - low);
        self.ends.0
            + (self.ends.1 - self.ends.0) * if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }
}

fn reach(estimate: Estimate) -> [f64; 2] {
    [estimate.mean - 2.0 * estimate.error, estimate.mean + 2.0 * estimate.error]
}

fn draw_bars(f: &mut Formatter<'_>, (left, top): (f64, f64), bars: &[Bar]) -> fmt::Result {
    let values = bars.iter().flat_map(|bar| bar.whisker).chain([0.0]);
    let axis = Axis::new(values, (left + 140.0, left + COLUMN - 104.0));
    for (index, Bar { label, mean, whisker, note, colour }) in bars.iter().enumerate() {
        let (y, zero, end) = (top + ROW * (index as f64 + 0.5), axis.at(0.0), axis.at(*mean));
        text(f, (left + 132.0, y), INK, r#" text-anchor="end""#, &fitted(label, 21))?;
        let (x, width) = (zero.min(end), (end - zero).abs().max(1.0));
        writeln!(
            f,
            r#"<rect x="{x:.1}" y="{:.1}" width="{width:.1}" height="14" fill="{colour}" fill-opacity="0.6"/>"#,
            y - 7.0
        )?;
        let [from, to] = whisker.map(|value| (axis.at(value), y));
        line(f, from, to, INK)?;
        text(f, (left + COLUMN, y), MUTED, r#" text-anchor="end""#, note)?;
    }
    Ok(())
}

/// Draws the grid of a graph that holds these points, and gives its two axes.
fn draw_grid(
    f: &mut Formatter<'_>,
    (left, top): (f64, f64),
    points: &[(f64, f64)],
    unit: &str,
) -> Result<[Axis; 2], fmt::Error> {
    let x = Axis::new(points.iter().map(|point| point.0), (left + AXIS, left + COLUMN - 16.0));
    let y = Axis::new(points.iter().map(|point| point.1), (top + GRAPH, top));
    for &level in &y.levels {
        line(f, (x.ends.0, y.at(level)), (x.ends.1, y.at(level)), GRID)?;
        text(
            f,
            (x.ends.0 - 6.0, y.at(level)),
            MUTED,
            r#" text-anchor="end""#,
            &(number(level) + unit),
        )?;
    }
    for &level in &x.levels {
        line(f, (x.at(level), y.ends.0), (x.at(level), y.ends.1), GRID)?;
        text(f, (x.at(level), y.ends.0 + 12.0), MUTED, r#" text-anchor="middle""#, &number(level))?;
    }
    Ok([x, y])
}

fn path([x, y]: &[Axis; 2], points: impl IntoIterator<Item = (f64, f64)>) -> String {
    let points =
        points.into_iter().map(|point| format!("{:.1} {:.1}", x.at(point.0), y.at(point.1)));
    format!("M{}", points.collect::<Vec<_>>().join("L"))
}

fn draw_distribution(
    f: &mut Formatter<'_>,
    (left, top): (f64, f64),
    all: &[(&str, &Figure, &Histogram)],
) -> fmt::Result {
    let outline = |histogram: &Histogram| {
        let Histogram { start, width, counts } = histogram;
        let scale = 100.0 / counts.iter().sum::<u64>() as f64;
        let edge = |bin: usize| start + width * bin as f64;
        let tops = counts
            .iter()
            .enumerate()
            .flat_map(|(bin, &runs)| [bin, bin + 1].map(|at| (edge(at), runs as f64 * scale)));
        [(*start, 0.0)]
            .into_iter()
            .chain(tops)
            .chain([(edge(counts.len()), 0.0)])
            .collect::<Vec<_>>()
    };
    let outlines: Vec<_> = all.iter().map(|own| outline(own.2)).collect();
    let axes = draw_grid(f, (left, top), &outlines.concat(), "%")?;
    for (index, (outline, (name, figure, _))) in outlines.into_iter().zip(all).enumerate() {
        let (shape, colour) = (path(&axes, outline), colour(index));
        writeln!(
            f,
            r#"<path d="{shape}" fill="{colour}" fill-opacity="0.25" stroke="{colour}" stroke-width="1.5"/>"#
        )?;
        let note = format!("{} mean {}", fitted(name, 30), figure.estimate);
        text(f, (left + AXIS, top + GRAPH + ROW * (index as f64 + 1.6)), colour, "", note.trim())?;
    }
    Ok(())
}

fn draw_curves(
    f: &mut Formatter<'_>,
    (left, top): (f64, f64),
    curves: &[(String, Vec<(f64, Estimate)>)],
    unit: &str,
) -> fmt::Result {
    let most = if unit == "%" { 100.0 } else { f64::MAX };
    let band = |points: &[(f64, Estimate)]| {
        let side =
            |side: usize| points.iter().map(move |&(x, y)| (x, reach(y)[side].clamp(0.0, most)));
        side(0).chain(side(1).rev()).collect::<Vec<_>>()
    };
    let bands: Vec<_> = curves.iter().map(|curve| band(&curve.1)).collect();
    let axes = draw_grid(f, (left, top), &bands.concat(), unit)?;
    for (index, (band, (name, points))) in bands.into_iter().zip(curves).enumerate() {
        let (means, colour) =
            (path(&axes, points.iter().map(|&(x, y)| (x, y.mean))), colour(index));
        writeln!(f, r#"<path d="{}z" fill="{colour}" fill-opacity="0.2"/>"#, path(&axes, band))?;
        writeln!(
            f,
            r#"<path d="{means}h0" fill="none" stroke="{colour}" stroke-width="2" stroke-linecap="round"/>"#
        )?;
        let place = (
            left + AXIS + 116.0 * (index % 3) as f64,
            top + GRAPH + ROW * ((index / 3) as f64 + 1.6),
        );
        text(f, place, colour, "", &fitted(name, 17))?;
    }
    Ok(())
}
