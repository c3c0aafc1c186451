//! The results as text, as a Markdown table and as JSON.

use crate::catalog::{Role, Workload};
use crate::measure::Score;

/// Our best figure for a workload, beside the best of the reference.
pub(crate) struct Row {
    workload: Workload,
    ours: f64,
    reference: f64,
    reference_name: &'static str,
    /// The best figure of every other library.
    others: Vec<(&'static str, f64)>,
}

impl Row {
    /// Takes the scores best first. There is no row unless both sides ran.
    pub(crate) fn new(workload: Workload, scores: &[Score]) -> Option<Self> {
        let best = |role| scores.iter().find(|score| score.role == role);
        let (ours, reference) = (best(Role::Ours)?, best(workload.reference())?);
        let mut others = Vec::new();
        for score in scores
            .iter()
            .filter(|score| score.role != Role::Ours && score.library != reference.library)
        {
            if others.iter().all(|(library, _)| *library != score.library) {
                others.push((score.library, score.value));
            }
        }
        Some(Self {
            workload,
            ours: ours.value,
            reference: reference.value,
            reference_name: reference.library,
            others,
        })
    }

    fn ratio(&self) -> f64 {
        self.ours / self.reference
    }
}

/// Every idiom's figure, and its ratio to the reference.
pub(crate) fn details(workload: &Workload, scores: &[Score]) -> String {
    let reference = scores.iter().find(|score| score.role == workload.reference());
    let mut text = format!("{} ({})\n", workload.name, workload.unit());
    for score in scores {
        let ratio =
            reference.map(|reference| figure(score.value / reference.value)).unwrap_or_default();
        let marker = if score.role == Role::Ours { '>' } else { ' ' };
        text += &format!(
            "{marker} {:>12} {ratio:>8}  {} ({})\n",
            figure(score.value),
            score.library,
            score.idiom
        );
    }
    text
}

pub(crate) fn table(rows: &[Row]) -> String {
    let header = ["Workload", "Ratio", "Target", "Ours", "Reference", "Unit", "Others, as ratios"]
        .map(String::from);
    let cells = |row: &Row| {
        let target = row.workload.target.map(|target| match row.ratio() <= target {
            true => format!("{target:.2}"),
            false => format!("{target:.2} missed"),
        });
        let others = row
            .others
            .iter()
            .map(|(library, value)| format!("{library} {}", figure(value / row.reference)));
        [
            format!("`{}`", row.workload.name),
            figure(row.ratio()),
            target.unwrap_or_default(),
            figure(row.ours),
            format!("{} {}", row.reference_name, figure(row.reference)),
            row.workload.unit(),
            others.collect::<Vec<_>>().join(", "),
        ]
    };
    let mut lines: Vec<_> = std::iter::once(header).chain(rows.iter().map(cells)).collect();
    let widths: [usize; 7] = std::array::from_fn(|column| {
        lines.iter().map(|line| line[column].len()).max().unwrap_or(0)
    });
    lines.insert(1, widths.map(|width| "-".repeat(width)));
    let line = |cells: &[String; 7]| {
        cells
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("| {cell:width$} "))
            .collect::<String>()
            + "|\n"
    };
    lines.iter().map(line).collect()
}

pub(crate) fn json(rows: &[Row]) -> String {
    let object = |row: &Row| {
        serde_json::json!({
            "workload": row.workload.name,
            "ours": row.ours,
            "reference": row.reference,
            "reference_name": row.reference_name,
            "unit": row.workload.unit(),
            "ratio": row.ratio(),
        })
    };
    format!("{:#}\n", rows.iter().map(object).collect::<serde_json::Value>())
}

/// About three digits, which is all that a run can be trusted for.
fn figure(value: f64) -> String {
    let decimals = match value {
        100.0.. => 0,
        10.0.. => 1,
        0.1.. => 2,
        0.01.. => 3,
        _ => 4,
    };
    format!("{value:.decimals$}")
}
