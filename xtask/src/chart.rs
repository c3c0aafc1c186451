//! Draws the ratios of the side-by-side benchmarks as a bar chart.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell::root;

const RESULTS: &str = "target/bench/peers.json";
const CHART: &str = "docs/performance.svg";

const WIDTH: f64 = 860.0;
/// Where the names of the workloads end, and the names of the references begin.
const LEFT: f64 = 200.0;
const RIGHT: f64 = 750.0;
const ROW: f64 = 20.0;
/// The scale is logarithmic, from 1/16 to 8. A longer bar is cut off, and ends in a point.
const OCTAVES: (i32, i32) = (-4, 3);
/// The room at each end of the scale for a bar's figure.
const MARGIN: f64 = 56.0;

const STYLE: &str = "\
text{font:13px system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif;fill:#1f2328}\
.title{font-size:17px;font-weight:600}.heading{font-weight:600}.quiet{fill:#59636e}\
.end{text-anchor:end}.middle{text-anchor:middle}\
.paper{fill:#fff}.stripe{fill:#f6f8fa}.grid{stroke:#d8dee4}.par{stroke:#1f2328}.win{fill:#2274b5}.loss{fill:#d9662b}\
@media(prefers-color-scheme:dark){text{fill:#e6edf3}.quiet{fill:#9198a1}.paper{fill:#0d1117}.stripe{fill:#151b23}\
.grid{stroke:#30363d}.par{stroke:#e6edf3}.win{fill:#4c9be0}.loss{fill:#f0883e}}";

struct Bar<'a> {
    workload: &'a str,
    reference: &'a str,
    ratio: f64,
}

/// Redraws the chart from the last run.
pub(crate) fn run() -> Result<()> {
    let json = fs::read_to_string(root().join(RESULTS))
        .with_context(|| format!("cannot read {RESULTS}; `cargo xtask bench --peers` writes it"))?;
    let svg = draw(&json).with_context(|| format!("cannot draw {RESULTS}"))?;
    fs::write(root().join(CHART), svg).with_context(|| format!("cannot write {CHART}"))?;
    eprintln!("wrote {CHART}");
    Ok(())
}

fn draw(json: &str) -> Result<String> {
    let rows: Vec<Value> = serde_json::from_str(json)?;
    let bars = rows.iter().map(parse).collect::<Option<Vec<_>>>();
    let bars = bars.context("a row lacks its workload, reference_name or ratio")?;
    ensure!(!bars.is_empty(), "it has no rows");

    let mut body =
        text("title", 16.0, 28.0, "abilitykit's time or memory, divided by the reference's");
    body += &text(
        "quiet",
        16.0,
        48.0,
        "Left of the line, abilitykit is faster or smaller. The scale is logarithmic.",
    );
    let mut top = 60.0;
    let (against_ecs, against_code): (Vec<_>, Vec<_>) =
        bars.iter().partition(|bar| !matches!(bar.reference, "hand-written" | "Vec" | "serial"));
    for (heading, bars) in
        [("Against the best other ECS", against_ecs), ("Against plain code", against_code)]
    {
        if !bars.is_empty() {
            body += &section(heading, &bars, top + 36.0);
            top += 44.0 + ROW * bars.len() as f64;
        }
    }
    let height = top + 8.0;
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\">\n\
         <style>{STYLE}</style>\n<rect class=\"paper\" width=\"{WIDTH}\" height=\"{height}\"/>\n{body}</svg>\n"
    ))
}

fn parse(row: &Value) -> Option<Bar<'_>> {
    Some(Bar {
        workload: row["workload"].as_str()?,
        reference: row["reference_name"].as_str()?,
        ratio: row["ratio"].as_f64()?,
    })
}

fn section(heading: &str, bars: &[&Bar], top: f64) -> String {
    let row_top = |index: usize| top + ROW * index as f64;
    let rule = |class: &str, x: f64| {
        format!("<path class=\"{class}\" d=\"M{x:.1} {top}V{}\"/>\n", row_top(bars.len()))
    };
    let mut svg =
        text("heading", 16.0, top - 8.0, heading) + &text("quiet", RIGHT, top - 8.0, "reference");
    for y in (0..bars.len()).step_by(2).map(row_top) {
        svg += &format!(
            "<rect class=\"stripe\" x=\"8\" y=\"{y}\" width=\"{}\" height=\"{ROW}\"/>\n",
            WIDTH - 16.0
        );
    }
    for octave in OCTAVES.0..=OCTAVES.1 {
        let label =
            if octave < 0 { format!("1/{}", 1 << -octave) } else { (1 << octave).to_string() };
        svg += &(rule("grid", x_of(octave.into()))
            + &text("quiet middle", x_of(octave.into()), top - 8.0, &label));
    }
    svg.extend(bars.iter().enumerate().map(|(index, bar)| row(bar, row_top(index))));
    svg + &rule("par", x_of(0.0))
}

fn row(bar: &Bar, top: f64) -> String {
    let octave = bar.ratio.log2().clamp(OCTAVES.0.into(), OCTAVES.1.into());
    let (class, anchor, outward) =
        if bar.ratio <= 1.0 { ("win", "end", -1.0) } else { ("loss", "", 1.0) };
    let point = if octave == bar.ratio.log2() { 0.0 } else { 7.0 * outward };
    let (par, end, baseline) = (x_of(0.0), x_of(octave), top + 14.5);
    let decimals = if bar.ratio < 0.01 { 4 } else { 2 };
    [
        text(
            if bar.workload.contains('/') { "quiet end" } else { "end" },
            LEFT - 16.0,
            baseline,
            bar.workload,
        ),
        format!(
            "<path class=\"{class}\" d=\"M{par:.1} {}H{end:.1}l{point} 6l{} 6H{par:.1}z\"/>\n",
            top + 4.0,
            -point
        ),
        text(anchor, end + point + 5.0 * outward, baseline, &format!("{:.decimals$}", bar.ratio)),
        text("quiet", RIGHT, baseline, bar.reference),
    ]
    .concat()
}

fn x_of(octave: f64) -> f64 {
    LEFT + MARGIN
        + (RIGHT - LEFT - 2.0 * MARGIN) * (octave - f64::from(OCTAVES.0))
            / f64::from(OCTAVES.1 - OCTAVES.0)
}

fn text(class: &str, x: f64, y: f64, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{y}\">{words}</text>\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chart(workload: &str, ratio: f64) -> String {
        draw(&serde_json::json!([{ "workload": workload, "reference_name": "hecs", "ratio": ratio }]).to_string()).unwrap()
    }

    #[test]
    fn a_ratio_above_one_is_drawn_as_a_loss() {
        assert!(chart("a", 1.01).contains("class=\"loss\""));
        assert!(!chart("a", 0.99).contains("class=\"loss\""));
    }

    #[test]
    fn a_bar_beyond_the_scale_stops_at_its_end_and_keeps_its_figure() {
        let svg = chart("a", 0.0004);
        assert!(svg.contains(&format!("H{:.1}l-7 6", LEFT + MARGIN)) && svg.contains(">0.0004<"));
    }

    #[test]
    fn a_name_stays_text() {
        assert!(chart("Changed<T> & more", 1.0).contains(">Changed&lt;T> &amp; more<"));
    }

    #[test]
    fn results_without_rows_or_ratios_are_refused() {
        assert!(draw("[]").is_err());
        assert!(draw(r#"[{"workload": "a", "reference_name": "hecs"}]"#).is_err());
    }
}
