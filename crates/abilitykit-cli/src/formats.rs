//! A timeline as a table, CSV or JSON.

use std::io::{self, Write};

use abilitykit_lab::{Row, Value};
use clap::ValueEnum;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::Failure;
use crate::style::HEADING;
use crate::text::{is_unprintable, printable, seconds};

/// A longer name pushes its own row to the right, and leaves the other rows alone.
const WIDEST: usize = 40;

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(crate) enum Format {
    /// Aligned columns, for people
    #[default]
    Table,
    /// One record per row, for spreadsheets
    Csv,
    /// One object per row, for programs
    Json,
}

impl Format {
    pub(crate) fn check(self, bom: bool) -> Result<(), Failure> {
        if bom && !matches!(self, Self::Csv) {
            return Err(Failure::Usage("--bom is for spreadsheets; add --format csv".into()));
        }
        Ok(())
    }

    /// Without a byte-order mark, Excel reads CSV in the system's legacy code page.
    pub(crate) fn mark(self, bom: bool, out: &mut dyn Write) -> io::Result<()> {
        if bom { write!(out, "\u{FEFF}") } else { Ok(()) }
    }

    pub(crate) fn write(self, rows: &[Row<'_>], out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Table => table(rows, out),
            Self::Csv => csv(rows, out),
            Self::Json => json(rows, out),
        }
    }
}

fn table(rows: &[Row<'_>], out: &mut dyn Write) -> io::Result<()> {
    let cells = |row: &Row<'_>| {
        let name = row.attribute.or(row.effect).unwrap_or_default();
        vec![seconds(row.time), row.actor.into(), row.event.into(), name.into(), row.details()]
    };
    let heading = ["time", "actor", "event", "name", "details"].map(String::from);
    aligned(&heading, || rows.iter().map(cells), out)
}

/// Prints a table. It goes through the rows twice, first for the widths.
pub(crate) fn aligned<Rows: Iterator<Item = Vec<String>>>(
    heading: &[String],
    rows: impl Fn() -> Rows,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut widths = vec![0; heading.len()];
    for row in rows().chain([heading.to_vec()]) {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = printable(&cell).width().min(WIDEST).max(*width);
        }
    }
    let line = |cells: &[String]| {
        let padded = cells.iter().map(|cell| printable(cell)).zip(&widths).map(|(cell, width)| {
            format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width()) + 2))
        });
        padded.collect::<String>().trim_end().to_owned()
    };
    writeln!(out, "{HEADING}{}{HEADING:#}", line(heading))?;
    rows().try_for_each(|row| writeln!(out, "{}", line(&row)))
}

/// Prints CSV.
pub(crate) fn records(
    mut records: impl Iterator<Item = impl IntoIterator<Item = String>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    records.try_for_each(|record| writer.write_record(record)).map_err(|error| {
        match error.into_kind() {
            // Keeps the kind, by which a closed pipe is told from a failure.
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        }
    })?;
    writer.flush()
}

fn csv(rows: &[Row<'_>], out: &mut dyn Write) -> io::Result<()> {
    let heading = [
        "time",
        "actor",
        "event",
        "effect",
        "attribute",
        "previous",
        "value",
        "source",
        "stacks",
        "reason",
    ];
    let rows = rows.iter().map(|row| {
        let exact = |value| match value {
            Some(Value::Number(number)) => number.to_string(),
            Some(Value::Flag(flag)) => flag.to_string(),
            Some(other) => inert(&other.to_string()),
            None => String::new(),
        };
        [
            seconds(row.time),
            inert(row.actor),
            row.event.into(),
            inert(row.effect.unwrap_or_default()),
            inert(row.attribute.unwrap_or_default()),
            exact(row.previous),
            exact(row.value),
            inert(row.source.unwrap_or_default()),
            row.stacks.map(|stacks| stacks.to_string()).unwrap_or_default(),
            inert(row.reason.as_deref().unwrap_or_default()),
        ]
    });
    records([heading.map(String::from)].into_iter().chain(rows), out)
}

/// Text that a spreadsheet will not run as a formula.
pub(crate) fn inert(text: &str) -> String {
    let text = printable(text);
    let runs = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if runs { format!("'{text}") } else { text }
}

fn json(rows: &[Row<'_>], out: &mut dyn Write) -> io::Result<()> {
    let typed = |value| match value {
        Some(Value::Number(number)) => json!(number),
        Some(Value::Flag(flag)) => json!(flag),
        Some(other) => json!(other.to_string()),
        None => json!(null),
    };
    write!(out, "[")?;
    for (index, row) in rows.iter().enumerate() {
        let fields = [
            ("time", json!(row.time.as_nanos() as f64 / 1e9)),
            ("actor", json!(row.actor)),
            ("event", json!(row.event)),
            ("effect", json!(row.effect)),
            ("attribute", json!(row.attribute)),
            ("previous", typed(row.previous)),
            ("value", typed(row.value)),
            ("source", json!(row.source)),
            ("stacks", json!(row.stacks)),
            ("reason", json!(row.reason)),
        ];
        let present = fields.iter().filter(|(_, value)| !value.is_null());
        let members: Vec<_> = present.map(|(key, value)| format!("\"{key}\": {value}")).collect();
        let comma = if index == 0 { "" } else { "," };
        write!(out, "{comma}\n  {{{}}}", escape_for_terminal(&members.join(", ")))?;
    }
    writeln!(out, "\n]")
}

/// JSON allows raw characters that a terminal obeys. Their escapes mean the same.
pub(crate) fn escape_for_terminal(json: &str) -> String {
    let escape =
        |c: char| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    if json.contains(is_unprintable) { json.chars().map(escape).collect() } else { json.into() }
}
