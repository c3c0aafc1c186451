//! Reads tables: CSV files whose rows are the points of curves, or definitions.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::NameKind;
use gameplay_stats::internals::nearest;
use rules_syntax::internals::{
    Cell, Chosen, Entry, Name, Node, Problem, Quoted, Row, Shape, Table, Value, defined_twice,
};

use super::rules::Definition;
use super::templates::Argument;
use super::vocabulary::PREFIXES;
use super::{Load, Reader, choose, effects, format as described, stats};
use crate::RulesBuilder;

/// How many rows are searched for the header.
const HEADER_ROWS: usize = 50;

/// A table as a rules file names it.
pub(super) struct TableDef {
    name: Name,
    path: Name,
    rows: Rows,
    key: Option<Name>,
    skip: Vec<Name>,
}

enum Rows {
    Points,
    /// Holds the name of their template.
    Effects(Name),
    Kinds,
}

impl<'n> Load<'n> {
    /// Reads the tables of curves, which any amount may need, and returns the others.
    pub(super) fn read_curves(&mut self, written: Vec<(Name, &'n Node<'n>)>) -> Vec<TableDef> {
        let (mut seen, mut others) = (BTreeMap::new(), Vec::new());
        for (name, node) in written {
            let first = *seen.entry(name.text.clone()).or_insert(name.span);
            if first != name.span {
                self.reader.report(defined_twice(&name, first));
                continue;
            }
            let (text, earlier) = (name.text.clone(), self.reader.problems.errors().len());
            match table_def(&mut self.reader, name, node) {
                Some(table @ TableDef { rows: Rows::Points, .. }) => _ = self.curves(&table),
                Some(table) => others.push(table),
                None => self.reader.has_gaps = true,
            }
            if self.reader.problems.errors().len() > earlier {
                self.reader.context.unread_tables.insert(text);
            }
        }
        others
    }

    /// Defines what the rows of a table stand for.
    pub(super) fn read_rows(&mut self, def: TableDef) {
        let read = match &def.rows {
            Rows::Points => Some(()),
            Rows::Effects(template) => self.effects(&def, template),
            Rows::Kinds => self.kinds(&def),
        };
        self.reader.has_gaps |= read.is_none();
    }

    fn table(&mut self, def: &TableDef, header: impl Fn(&[Row]) -> Option<usize>) -> Option<Table> {
        let file = self.walk.text(&mut self.reader, &def.path)?;
        Table::read(&mut self.reader, file, def.key.as_ref(), &def.skip, header)
    }

    /// Reads a table whose headings are among `known`, and gives each such column with its name.
    fn columns<'k>(
        &mut self,
        def: &TableDef,
        known: &[&'k str],
    ) -> Option<(Table, Vec<(usize, &'k str)>)> {
        let find = |cell: &Cell| {
            let mut names = known.iter().copied();
            names
                .clone()
                .find(|&name| cell.text == name)
                .or_else(|| names.find(|name| cell.is_for(name)))
        };
        let is_header =
            |row: &Row| row.filled().count() > 1 && row.filled().any(|cell| find(cell).is_some());
        let table = self.table(def, |rows| rows.iter().take(HEADER_ROWS).position(is_header))?;
        let mut columns: Vec<(usize, &str)> = Vec::new();
        for (column, heading) in table.headings.iter().enumerate() {
            match find(heading) {
                Some(name) => match columns.iter().find(|&&(_, taken)| taken == name) {
                    Some(&(first, _)) => {
                        self.reader
                            .report(defined_twice(&heading.to_name(), table.headings[first].span));
                    }
                    None => columns.push((column, name)),
                },
                None if column == 0 => {}
                // A misspelt heading would leave its column's defaults in place without a sign.
                None => {
                    let near = nearest(&heading.text, known.iter().copied());
                    let near =
                        near.filter(|near| !table.headings.iter().any(|other| other.is_for(near)));
                    let message = format!("nothing reads the column {}", Quoted(&heading.text));
                    let problem = Problem::error(heading.span, message)
                        .note("a column that is only for people goes in the table's `skip`");
                    self.reader.report(if near.is_some() {
                        problem.suggest(near)
                    } else {
                        problem.into_warning()
                    });
                    columns.extend(near.map(|near| (column, near)));
                }
            }
        }
        Some((table, columns))
    }

    fn curves(&mut self, def: &TableDef) -> Option<()> {
        if PREFIXES.iter().any(|prefix| prefix.name == def.name.text) {
            let message = format!("{} already has a meaning in formulas", Quoted(&def.name.text));
            return self.reader.gap(Problem::error(def.name.span, message));
        }
        // The header is the last full row above the first point.
        let table = self.table(def, |rows| {
            let is_point = |row: &Row| row.filled().filter(|cell| cell.is_number()).count() > 1;
            let above = &rows[..rows.iter().position(is_point)?];
            above.iter().rposition(|row| row.filled().count() > 1)
        })?;
        let reader = &mut self.reader;
        // A column without any number is a remark.
        let has_numbers =
            |&column: &usize| table.rows.iter().any(|row| row.cells[column].is_number());
        let columns = (1..table.headings.len()).filter(has_numbers);
        let mut curves: Vec<_> = columns.map(|column| (column, Vec::new())).collect();
        if curves.is_empty() {
            let problem = Problem::error(
                def.path.span,
                "the table has no column of numbers beside its first",
            );
            return reader.gap(
                problem.help("if its rows are not points of curves, say what they are in `rows`"),
            );
        }
        let mut last = None;
        for Row { cells, .. } in &table.rows {
            if reader.problems.is_full() {
                return None;
            }
            let Some(input) = table.number(reader, &cells[0]) else { continue };
            if let Some((_, earlier)) = last.filter(|&(last, _)| last >= input) {
                let heading = Quoted(&table.headings[0].text);
                let problem = Problem::error(
                    cells[0].span,
                    format!("the input {heading} must rise from row to row"),
                )
                .related(earlier, "it comes after this")
                .help("sort the rows, or name another column as the table's `key`");
                reader.report(problem);
                continue;
            }
            last = Some((input, cells[0].span));
            // An empty cell is no point, so the curve runs straight past it.
            for (column, points) in
                curves.iter_mut().filter(|(column, _)| !cells[*column].text.is_empty())
            {
                points.extend(table.number(reader, &cells[*column]).map(|output| (input, output)));
            }
        }
        for (column, points) in curves {
            let heading = &table.headings[column];
            let name = |column: &str| format!("{}.{column}", def.name.text);
            if !points.is_empty() {
                reader
                    .context
                    .curves
                    .entry(name(&heading.to_identifier()))
                    .or_insert(points.clone());
                reader.context.curves.insert(name(&heading.text), points);
            }
        }
        Some(())
    }

    fn effects(&mut self, def: &TableDef, template: &Name) -> Option<()> {
        let arguments = self.templates.arguments(&mut self.reader, template)?;
        let known: Vec<_> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        let (table, columns) = self.columns(def, &known)?;
        for row in &table.rows {
            let Some(name) = table.name(&mut self.reader, row) else { continue };
            let filled = columns.iter().filter(|&&(column, _)| !row.cells[column].text.is_empty());
            let given = filled.map(|&(column, argument)| {
                let (table, cell) = (&table, &row.cells[column]);
                let value: Argument<'_, 'n> =
                    Box::new(|reader, shape| table.node(reader, cell, shape));
                (argument, value)
            });
            let given: Vec<_> = given.collect();
            let written =
                self.templates.write(&mut self.reader, template, name.span, row.span, &given);
            // An effect that cannot be written out is still defined, so that its uses are no errors.
            let (entries, made_by) =
                written.map_or((Vec::new(), None), |(entries, by)| (entries, Some(by)));
            let body =
                self.walk.store.keep(Node { span: row.span, value: Value::Group('(', entries) });
            let definition = Definition { name: name.span, body, made_by };
            self.define(
                NameKind::Effect,
                name.text,
                definition,
                effects::effect,
                RulesBuilder::effect,
            );
            if self.reader.problems.is_full() {
                break;
            }
        }
        Some(())
    }

    /// Writes each row out as the tree of a kind.
    fn kinds(&mut self, def: &TableDef) -> Option<()> {
        let stats: Vec<_> = self.defined.names(NameKind::Stat).map(String::from).collect();
        let known: Vec<_> =
            ["tags", "effects"].into_iter().chain(stats.iter().map(String::as_str)).collect();
        let (table, columns) = self.columns(def, &known)?;
        for row in &table.rows {
            let Some(name) = table.name(&mut self.reader, row) else { continue };
            let entry =
                |span, key, node| Entry { key: Some(Box::new(Node { span, value: key })), node };
            let (mut fields, mut bases) = (Vec::new(), Vec::new());
            for &(column, meaning) in columns.iter().filter(|&&(column, _)| column > 0) {
                let (heading, cell) = (table.headings[column].span, &row.cells[column]);
                let mut read = |shape| table.node(&mut self.reader, cell, shape);
                match described::KIND.field(meaning) {
                    _ if cell.text.is_empty() => {}
                    Some(field) => {
                        fields.push(entry(heading, Value::Word(field.name), read(field.holds)));
                    }
                    None => bases.push(entry(
                        heading,
                        Value::Text(String::from(meaning).into()),
                        read(Shape::Amount),
                    )),
                }
            }
            let group =
                |bracket, entries| Node { span: row.span, value: Value::Group(bracket, entries) };
            fields.push(entry(row.span, Value::Word("base"), group('{', bases)));
            let body = self.walk.store.keep(group('(', fields));
            let definition = Definition { name: name.span, body, made_by: None };
            self.define(NameKind::Kind, name.text, definition, stats::kind, RulesBuilder::kind);
            if self.reader.problems.is_full() {
                break;
            }
        }
        Some(())
    }
}

fn table_def(reader: &mut Reader<'_>, name: Name, node: &Node<'_>) -> Option<TableDef> {
    let fields = reader.fields(node, &described::TABLE);
    let path = reader.field(&fields, "file", Reader::name);
    let key = reader.field(&fields, "key", Reader::name);
    let skip = reader.items(&fields, "skip", Reader::name);
    let rows = match fields.get("rows") {
        None => Rows::Points,
        Some(node) => choose!(reader, node, described::ROWS, Rows { Points, Kinds },
            Chosen::Value("Effects", template) => reader.name(template).map(Rows::Effects),
        )?,
    };
    Some(TableDef { name, path: path?, rows, key, skip })
}
