//! CSV files as spreadsheets save them, as rows of cells with places.
//!
//! The caller knows what a header should hold, so it finds the header, and with that the separator:
//! the first under which there is one. Rows above it are titles. A cell is only text until the
//! caller asks for it in some [`Shape`].

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use csv_core::{ReadFieldResult, ReaderBuilder};
use hashbrown::HashMap;

use crate::numerals::{self, Numeral};
use crate::problem::{Place, Problem, Quoted};
use crate::reader::{Name, Reader, defined_twice};
use crate::schema::Shape;
use crate::source::Span;
use crate::syntax::{Entry, Node, Value};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The cells of one table, with the empty ones under its header.
const MAX_CELLS: usize = 2_000_000;
/// The cells of one row that are not empty.
const MAX_COLUMNS: usize = 1_000;

/// The header of a CSV file, and the rows under it.
#[derive(Debug)]
pub struct Table {
    /// The heading of each column that counts.
    pub headings: Vec<Cell>,
    /// The rows that are not empty, each with one cell for each heading.
    pub rows: Vec<Row>,
    /// The mark that the table's numbers show to be its decimal one, if they do.
    decimal_mark: Option<char>,
}

/// One row of a [`Table`].
#[derive(Debug)]
pub struct Row {
    /// Its cells, from the left.
    pub cells: Vec<Cell>,
    /// All of it.
    pub span: Span,
    /// As a spreadsheet counts: from 1, with the empty rows.
    number: u32,
}

/// One cell of a [`Table`].
#[derive(Clone, Debug)]
pub struct Cell {
    /// What it holds, without quotes or blanks around it.
    pub text: String,
    /// Its place.
    pub span: Span,
    column: usize,
}

impl Row {
    /// The cells that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| !cell.text.is_empty())
    }
}

impl Cell {
    /// Whether it holds a number, however that is spelt.
    pub fn is_number(&self) -> bool {
        Numeral::parse(&self.text).is_some()
    }

    /// Whether it is a heading for `name`, as `Max Health` is for `max_health`.
    pub fn is_for(&self, name: &str) -> bool {
        folded(&self.text).eq(folded(name))
    }

    /// It as a formula would name it: `max_health` for `Max Health`.
    pub fn to_identifier(&self) -> String {
        folded(&self.text).collect()
    }

    /// Its text and place.
    pub fn to_name(&self) -> Name {
        Name { text: self.text.clone(), span: self.span }
    }
}

impl Table {
    /// Reads a file, without the columns in `skip`. The column `key`, or else one headed `name`, comes
    /// first. `find_header` gives the header's position among rows that are not empty, if it sees one.
    pub fn read<C>(
        reader: &mut Reader<C>,
        file: u32,
        key: Option<&Name>,
        skip: &[Name],
        find_header: impl Fn(&[Row]) -> Option<usize>,
    ) -> Option<Self> {
        let text = reader.sources.file(file).text.clone();
        let too_large = || {
            Problem::error(
                Place::File(file),
                format!("a table has at most {MAX_COLUMNS} columns and {MAX_CELLS} cells"),
            )
        };
        let mut is_too_large = false;
        let mut best: Option<(Vec<Row>, usize, u8)> = None;
        for separator in
            SEPARATORS.into_iter().filter(|&mark| mark == b',' || text.contains(char::from(mark)))
        {
            let Some(rows) = split(&text, file, separator) else {
                is_too_large = true;
                continue;
            };
            if let Some(header) = find_header(&rows) {
                (best, is_too_large) = (Some((rows, header, separator)), false);
                break;
            }
            // Failing that, the fullest row gives the clearest errors.
            let width = |rows: &[Row], index: usize| rows[index].filled().count();
            let fullest = (0..rows.len()).rev().max_by_key(|&index| width(&rows, index));
            let least = best.as_ref().map_or(0, |(rows, header, _)| width(rows, *header));
            if let Some(header) = fullest.filter(|&index| width(&rows, index) > least) {
                best = Some((rows, header, separator));
            }
        }
        if is_too_large {
            return reader.gap(too_large());
        }
        let Some((mut rows, header, separator)) = best else {
            return reader.gap(Problem::error(Place::File(file), "the table is empty"));
        };
        let cells = rows.iter().flat_map(|row| {
            row.cells.iter().map(|cell| (cell.span, cell.column as u32, row.number))
        });
        reader.sources.set_cells(file, cells);
        let mut body = rows.split_off(header + 1);
        let header = rows.pop()?;
        let columns = columns(reader, &header, &body)?;
        let counts = |heading: &Cell| !skip.iter().any(|name| heading.is_for(&name.text));
        let mut headings: Vec<_> = columns.into_iter().filter(counts).collect();
        let first = headings.iter().position(|h| h.is_for(key.map_or("name", |key| &key.text)));
        match (first, key) {
            (Some(first), _) => headings[..=first].rotate_right(1),
            (None, Some(key)) => {
                let message = format!("the table has no column {}", Quoted(&key.text));
                return reader
                    .gap(Problem::error(key.span, message).related(header.span, "its header"));
            }
            (None, None) => {}
        }
        if headings.len() * body.len() > MAX_CELLS {
            return reader.gap(too_large());
        }
        for Row { cells, span, .. } in &mut body {
            let cell = |heading: &Cell| match cells.get(heading.column) {
                Some(cell) => cell.clone(),
                None => Cell { text: String::new(), span: span.after(), column: heading.column },
            };
            *cells = headings.iter().map(cell).collect();
        }
        body.retain(|row| row.filled().next().is_some());
        let numbers = body.iter().flat_map(|row| &row.cells).map(|cell| &*cell.text);
        let decimal_mark = numerals::decimal_mark(numbers, separator == b',');
        Some(Self { headings, rows: body, decimal_mark })
    }

    /// The name in the key cell of `row`.
    pub fn name<C>(&self, reader: &mut Reader<C>, row: &Row) -> Option<Name> {
        let name = Some(row.cells[0].to_name()).filter(|name| !name.text.is_empty());
        name.or_else(|| reader.refuse(Problem::error(row.span, "this row has no name")))
    }

    /// The number in `cell`.
    pub fn number<C>(&self, reader: &mut Reader<C>, cell: &Cell) -> Option<f64> {
        let found = Quoted(&cell.text);
        let (message, help) = match Numeral::parse(&cell.text).map(|n| n.value(self.decimal_mark)) {
            Some(Some(number)) if number.is_finite() => return Some(number),
            Some(Some(_)) => (format!("{found} is not a finite number"), "write a smaller one"),
            Some(None) => (
                format!("{found} could have a decimal mark or a thousands separator"),
                "write it without a thousands separator, or with one more decimal",
            ),
            None if cell.text.is_empty() => {
                ("expected a number, but the cell is empty".into(), "fill it in, or delete the row")
            }
            None => {
                (format!("expected a number, found {found}"), "write a plain number, with no unit")
            }
        };
        reader.refuse(Problem::error(cell.span, message).help(help))
    }

    /// What `cell` would be in a RON file, at a place that holds `shape`.
    pub fn node<C>(&self, reader: &mut Reader<C>, cell: &Cell, shape: Shape) -> Node<'static> {
        let truth =
            ["true", "false"].into_iter().find(|word| word.eq_ignore_ascii_case(&cell.text));
        let text = || Value::Text(cell.text.clone().into());
        let is_failure =
            cell.text.starts_with('#') && cell.text.ends_with(['!', '?']) || cell.text == "#N/A";
        let value = match (shape, truth) {
            _ if is_failure => {
                let message = format!(
                    "the spreadsheet could not work this cell out, and saved {}",
                    Quoted(&cell.text)
                );
                reader.refuse(Problem::error(cell.span, message)).unwrap_or(Value::Invalid)
            }
            (Shape::Boolean | Shape::Amount | Shape::Any, Some(word)) => Value::Word(word),
            (Shape::Boolean, None) if cell.text == "0" => Value::Word("false"),
            (Shape::Boolean, None) if cell.text == "1" => Value::Word("true"),
            (Shape::Number | Shape::Amount | Shape::Any, _) if cell.is_number() => {
                self.number(reader, cell).map_or(Value::Invalid, Value::Number)
            }
            (Shape::Choice(choice), _) => {
                let known = choice.variants.iter().map(|variant| variant.name);
                known
                    .clone()
                    .find(|word| word.eq_ignore_ascii_case(&cell.text))
                    .map_or_else(text, Value::Word)
            }
            // A name with a dot may be a table's column, which stands for a list of points.
            (Shape::List(Shape::Tuple(_)), _) => text(),
            (Shape::List(&item), _) => {
                let mut start = 0;
                let items = cell.text.split([',', ';', '|', '\n']).filter_map(|part| {
                    let (from, text) = (start + part.len() - part.trim_start().len(), part.trim());
                    start += part.len() + 1;
                    let span = reader.sources.inside(cell.span, from..from + text.len());
                    let part = Cell { text: text.into(), span, column: cell.column };
                    (!text.is_empty())
                        .then(|| Entry { key: None, node: self.node(reader, &part, item) })
                });
                Value::Group('[', items.collect())
            }
            _ => text(),
        };
        Node { span: cell.span, value }
    }
}

fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars()
        .flat_map(char::to_lowercase)
        .map(|c| if c.is_whitespace() || c == '-' { '_' } else { c })
}

/// The headings, unless one is repeated or a value has none. The first column needs none.
fn columns<C>(reader: &mut Reader<C>, header: &Row, body: &[Row]) -> Option<Vec<Cell>> {
    let starts = body.iter().chain([header]).filter_map(|row| row.filled().next());
    let first = starts.map(|cell| cell.column).min()?;
    let counts = |cell: &&Cell| cell.column == first || !cell.text.is_empty();
    let headings: Vec<_> = header.cells.iter().filter(counts).cloned().collect();
    let mut seen = HashMap::new();
    for heading in &headings {
        if let Some(first) = seen.insert(heading.text.clone(), heading.span) {
            return reader.gap(defined_twice(&heading.to_name(), first));
        }
    }
    let is_stray =
        |cell: &&Cell| headings.binary_search_by_key(&cell.column, |h| h.column).is_err();
    if let Some(stray) = body.iter().flat_map(Row::filled).find(is_stray) {
        let problem = Problem::error(
            stray.span,
            format!("{} is in a column with no heading", Quoted(&stray.text)),
        )
        .related(header.span, "the header")
        .help("give the column a heading, or put quotes around a cell that holds the separator");
        return reader.gap(problem);
    }
    Some(headings)
}

/// The rows that are not empty, unless there are too many cells.
fn split(text: &str, file: u32, separator: u8) -> Option<Vec<Row>> {
    let mut csv = ReaderBuilder::new().delimiter(separator).build();
    let (mut rows, mut cells, mut count) = (Vec::new(), Vec::new(), 0);
    let mut field = alloc::vec![0; text.len() + 1];
    let (mut start, mut at, mut length, mut number) = (0, 0, 0, 0);
    loop {
        let (result, read, written) = csv.read_field(&text.as_bytes()[at..], &mut field[length..]);
        (at, length) = (at + read, length + written);
        let record_end = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::End => return Some(rows),
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
        };
        // Unless the text ended it, the last byte read is the separator or the line end.
        let raw = &text[start..at - read.min(1)];
        if cells.is_empty() {
            // The CSV reader passes over empty lines.
            number += 1 + raw.bytes().take_while(|&byte| byte == b'\n').count() as u32;
        }
        let from = start + raw.len() - raw.trim_start().len();
        let span = Span::new(file, from..from + raw.trim().len());
        let content = String::from_utf8_lossy(&field[..length]);
        // A blank before the opening quote hides it from the CSV reader.
        let content = content.trim_matches(|c: char| c.is_whitespace() || c == '\u{200B}');
        let unquoted = content.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        cells.push(Cell { text: unquoted.unwrap_or(content).into(), span, column: cells.len() });
        (start, length, count) = (at, 0, count + 1);
        if count > MAX_CELLS {
            return None;
        } else if record_end {
            let row =
                Row { span: cells[0].span.to(span), cells: core::mem::take(&mut cells), number };
            if row.filled().count() > MAX_COLUMNS {
                return None;
            }
            rows.extend(Some(row).filter(|row| row.filled().next().is_some()));
        }
    }
}
