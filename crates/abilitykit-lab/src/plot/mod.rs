//! A timeline as an SVG picture: a panel for each attribute, and the effects as bars beneath.

mod report;
mod scale;
mod svg;
mod traces;

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

use abilitykit::stats::{StatId, StatKind};
use scale::{levels, round_step};
use svg::{escaped, fitted, line, steps, text};
pub(crate) use traces::Traces;
use traces::{Bar, Lane, Mark};
use unicode_width::UnicodeWidthStr;

use crate::Timeline;
use crate::text::number;

const WIDTH: f64 = 880.0;
const LEFT: f64 = 136.0;
const RIGHT: f64 = WIDTH - 128.0;
const MARGIN: f64 = 24.0;
const HEADER: f64 = 44.0;
/// The room above a panel, in which its title stands.
const TITLE: f64 = 42.0;
const PANEL: f64 = 112.0;
const LANE: f64 = 24.0;
const FOOTER: f64 = 70.0;

const INK: &str = "#1f2328";
const MUTED: &str = "#59636e";
const GRID: &str = "#e4e8ec";
/// A colour for each actor in turn, which people with any common colour blindness can tell apart.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#008a66", "#a8478a", "#946c00", "#4d4d4d"];

impl Timeline<'_> {
    /// Draws the stats over time as SVG, with the effects as bars beneath.
    pub fn plot(&self, title: &str) -> String {
        let Self { scenario, actors, traces, .. } = self;
        let (rules, start) = (scenario.rules().stats(), scenario.play(None));
        let names: Vec<_> = scenario.actors().collect();
        let despawns = self.rows().iter().filter(|row| row.event == "despawned");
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
            end: self.end().as_secs_f64(),
            actors: &names,
            panels: self.stats().iter().map(panel).collect(),
            lanes: actors.iter().flat_map(lanes_of).collect(),
        };
        plot.to_string()
    }
}

struct Plot<'a> {
    title: &'a str,
    /// The length of the time axis, in seconds.
    end: f64,
    actors: &'a [&'a str],
    panels: Vec<Panel<'a>>,
    lanes: Vec<&'a Lane>,
}

/// One stat, with a line for each actor.
struct Panel<'a> {
    title: &'a str,
    /// What a flag or an enum calls its values 0, 1 and so on.
    words: Vec<&'a str>,
    lines: Vec<Series>,
}

struct Series {
    actor: usize,
    /// Times, and the values that hold from them on.
    points: Vec<(f64, f64)>,
    /// When the actor is despawned.
    end: Option<f64>,
}

impl Display for Plot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let lanes_top = HEADER + (TITLE + PANEL) * self.panels.len() as f64 + TITLE;
        let bottom = match self.lanes.len() {
            0 => lanes_top - TITLE,
            lanes => lanes_top + LANE * lanes as f64,
        };
        open(f, self.title, bottom + FOOTER)?;
        for (index, panel) in self.panels.iter().enumerate() {
            let top = HEADER + TITLE + (TITLE + PANEL) * index as f64;
            self.frame(f, panel.title, top, PANEL)?;
            self.panel(f, panel, top)?;
        }
        if !self.lanes.is_empty() {
            self.frame(f, "effects", lanes_top, bottom - lanes_top)?;
        }
        for (index, lane) in self.lanes.iter().enumerate() {
            let is_actors_first = index == 0 || self.lanes[index - 1].actor != lane.actor;
            self.lane(f, lane, lanes_top + LANE * index as f64, is_actors_first)?;
        }
        self.footer(f, bottom)?;
        writeln!(f, "</svg>")
    }
}

impl Plot<'_> {
    /// A scenario in which no time passes still gets an axis.
    fn span(&self) -> f64 {
        if self.end > 0.0 { self.end } else { 1.0 }
    }

    fn x(&self, time: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * time / self.span()
    }

    fn times(&self) -> impl Iterator<Item = f64> {
        let (span, step) = (self.span(), round_step(self.span() / 10.0));
        (0..=10)
            .map(move |index| f64::from(index) * step)
            .filter(move |&time| time <= span * 1.000_001)
    }

    /// A title, and the grid lines of the time axis.
    fn frame(&self, f: &mut Formatter<'_>, title: &str, top: f64, height: f64) -> fmt::Result {
        text(
            f,
            (MARGIN, top - 18.0),
            INK,
            r#" font-size="13" font-weight="600""#,
            &fitted(title, 100),
        )?;
        self.times()
            .try_for_each(|time| line(f, (self.x(time), top), (self.x(time), top + height), GRID))
    }

    fn panel(&self, f: &mut Formatter<'_>, panel: &Panel<'_>, top: f64) -> fmt::Result {
        let Panel { words, lines, .. } = panel;
        let word = |value: f64| words.get(value as usize).map(|word| fitted(word, 17));
        let values = lines.iter().flat_map(|series| &series.points).map(|&(_, value)| value);
        let levels = match words.len() {
            0 | 1 => levels(values),
            count => {
                let every = count.div_ceil(8);
                (0..=(count - 1).div_ceil(every)).map(|index| (index * every) as f64).collect()
            }
        };
        // Halved, so that the widest range of values does not overflow.
        let (low, high) = (levels[0] / 2.0, levels[levels.len() - 1] / 2.0);
        let y = |value: f64| top + PANEL * ((high - value / 2.0) / (high - low));
        for &level in &levels {
            line(f, (LEFT, y(level)), (RIGHT, y(level)), GRID)?;
            text(
                f,
                (LEFT - 12.0, y(level)),
                MUTED,
                r#" text-anchor="end""#,
                &word(level).unwrap_or_else(|| number(level)),
            )?;
        }
        let mut ends = Vec::new();
        for series in lines {
            let corners = series.points.iter().map(|&(time, value)| (self.x(time), y(value)));
            writeln!(
                f,
                r#"<path d="{}H{:.1}" fill="none" stroke="{}" stroke-width="2" stroke-linejoin="round"/>"#,
                steps(corners),
                self.x(series.end.unwrap_or(self.span())),
                colour(series.actor),
            )?;
            ends.extend(series.points.last().map(|&(_, value)| (y(value), series, value)));
        }
        // Each line is named at its end, pushed apart where two would collide.
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut floor = top + PANEL + 14.0;
        for (y, &Series { actor, end, .. }, value) in ends.into_iter().rev().take(9) {
            floor = y.min(floor - 14.0);
            let rounded = || number(format!("{value:.5e}").parse().unwrap_or(value));
            let value = if end.is_some() {
                "(gone)".into()
            } else {
                word(value).map_or_else(rounded, |word| fitted(&word, 11))
            };
            let name = fitted(self.actors[actor], 16_usize.saturating_sub(value.width()).max(4));
            text(f, (RIGHT + 10.0, floor), colour(actor), "", &format!("{name} {value}"))?;
        }
        Ok(())
    }

    fn lane(
        &self,
        f: &mut Formatter<'_>,
        lane: &Lane,
        top: f64,
        is_actors_first: bool,
    ) -> fmt::Result {
        let (middle, colour) = (top + LANE / 2.0, colour(lane.actor));
        if is_actors_first {
            line(f, (LEFT, top), (RIGHT, top), GRID)?;
            text(
                f,
                (RIGHT + 10.0, middle),
                colour,
                "",
                &format!("on {}", fitted(self.actors[lane.actor], 14)),
            )?;
        }
        text(f, (LEFT - 12.0, middle), INK, r#" text-anchor="end""#, &fitted(&lane.effect, 17))?;
        let mut drawn_to = f64::MIN;
        for bar in &lane.bars {
            let (start, end) = (self.x(bar.start), self.x(bar.end.unwrap_or(self.span())));
            if end >= drawn_to + 0.5 {
                draw_bar(f, bar, (start, middle), (end - start).max(2.0), colour)?;
                drawn_to = end;
            }
        }
        let mut last = None;
        for &(time, mark) in &lane.marks {
            let x = self.x(time);
            if last.replace((x.round(), mark)) != Some((x.round(), mark)) {
                draw_mark(f, mark, (x, middle), colour)?;
            }
        }
        Ok(())
    }

    /// The time axis, and a key to the signs that the lanes use.
    fn footer(&self, f: &mut Formatter<'_>, top: f64) -> fmt::Result {
        line(f, (LEFT, top), (RIGHT, top), MUTED)?;
        for time in self.times() {
            line(f, (self.x(time), top), (self.x(time), top + 4.0), MUTED)?;
            text(
                f,
                (self.x(time), top + 16.0),
                MUTED,
                r#" text-anchor="middle""#,
                &format!("{} s", number(time)),
            )?;
        }
        let (mut x, y) = (LEFT, top + 48.0);
        for (suspended, meaning) in [(false, "active"), (true, "suspended")] {
            if self.lanes.iter().flat_map(|lane| &lane.bars).any(|bar| bar.suspended == suspended) {
                draw_bar(
                    f,
                    &Bar { start: 0.0, end: None, stacks: 1, suspended },
                    (x, y),
                    24.0,
                    MUTED,
                )?;
                text(f, (x + 30.0, y), MUTED, "", meaning)?;
                x += 56.0 + 6.5 * meaning.len() as f64;
            }
        }
        for (mark, meaning) in
            [(Mark::Applied, "applied"), (Mark::Tick, "tick"), (Mark::Refused, "refused")]
        {
            if self.lanes.iter().flat_map(|lane| &lane.marks).any(|&(_, used)| used == mark) {
                draw_mark(f, mark, (x + 5.0, if mark == Mark::Tick { y - 8.0 } else { y }), MUTED)?;
                text(f, (x + 16.0, y), MUTED, "", meaning)?;
                x += 42.0 + 6.5 * meaning.len() as f64;
            }
        }
        Ok(())
    }
}

/// Starts a picture, with its title.
fn open(f: &mut Formatter<'_>, title: &str, height: f64) -> fmt::Result {
    writeln!(
        f,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" font-family="-apple-system, 'Segoe UI', Helvetica, Arial, sans-serif" font-size="12">"#
    )?;
    writeln!(f, "<title>{}</title>", escaped(title))?;
    writeln!(f, r##"<rect width="{WIDTH}" height="{height}" rx="8" fill="#fff"/>"##)?;
    text(f, (MARGIN, 32.0), INK, r#" font-size="17" font-weight="600""#, &fitted(title, 80))
}

fn draw_bar(
    f: &mut Formatter<'_>,
    bar: &Bar,
    (x, y): (f64, f64),
    width: f64,
    colour: &str,
) -> fmt::Result {
    let paint = if bar.suspended {
        format!(r#"fill="none" stroke="{colour}" stroke-dasharray="3 2""#)
    } else {
        format!(
            r#"fill="{colour}" fill-opacity="{:.2}""#,
            0.14 + 0.08 * f64::from(bar.stacks.min(5))
        )
    };
    writeln!(f, r#"<rect x="{x:.1}" y="{:.1}" width="{width:.1}" height="16" {paint}/>"#, y - 8.0)?;
    let stacks = format!("×{}", bar.stacks);
    if bar.stacks > 1 && width > 12.0 + 6.0 * stacks.width() as f64 {
        text(f, (x + 7.0, y - 0.5), INK, r#" font-size="10.5""#, &stacks)?;
    }
    Ok(())
}

fn draw_mark(f: &mut Formatter<'_>, mark: Mark, (x, y): (f64, f64), colour: &str) -> fmt::Result {
    let (shape, paint) = match mark {
        Mark::Applied => ("m0-5 5 5-5 5-5-5z", "fill"),
        Mark::Tick => ("m0 5v6", r#"stroke-width="1.5" stroke"#),
        Mark::Refused => ("m-4-4 8 8m0-8-8 8", r#"stroke-width="2" stroke"#),
    };
    writeln!(f, r#"<path d="M{x:.1} {y:.1}{shape}" {paint}="{colour}"/>"#)
}

fn colour(actor: usize) -> &'static str {
    COLOURS[actor % COLOURS.len()]
}
