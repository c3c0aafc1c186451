//! Reads tables: CSV files whose rows are the points of curves, or definitions.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use gameplay_stats::NameKind;
use rules_syntax::internals::{
    Cell, Chosen, Name, Node, Problem, Quoted, Row, Table, Value, defined_twice,
};

use super::rules::Definition;
use super::templates::{Argument, find_argument};
use super::vocabulary::PREFIXES;
use super::{Load, Reader, choose, effects, format as described};
use crate::RulesBuilder;

/// A table as a rules file names it.
pub(super) struct TableDef {
    name: Name,
    path: Name,
    rows: Rows,
    skip: Vec<Name>,
}

enum Rows {
    Points,
    /// Holds the name of their template.
    Effects(Name),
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
            match table_def(&mut self.reader, name, node) {
                Some(table @ TableDef { rows: Rows::Points, .. }) => _ = self.curves(&table),
                Some(table) => others.push(table),
                None => self.reader.has_gaps = true,
            }
        }
        others
    }

    /// Defines what the rows of a table stand for.
    pub(super) fn read_rows(&mut self, def: TableDef) {
        let read = match &def.rows {
            Rows::Points => Some(()),
            Rows::Effects(template) => self.effects(&def, template),
        };
        self.reader.has_gaps |= read.is_none();
    }

    fn table(&mut self, def: &TableDef, header: impl Fn(&[Row]) -> Option<usize>) -> Option<Table> {
        let file = self.walk.text(&mut self.reader, &def.path)?;
        let skip: Vec<_> = def.skip.iter().map(|heading| heading.text.as_str()).collect();
        Table::read(&mut self.reader, file, &skip, header)
    }

    fn curves(&mut self, def: &TableDef) -> Option<()> {
        if PREFIXES.iter().any(|prefix| prefix.name == def.name.text) {
            let message = format!("{} already has a meaning in formulas", Quoted(&def.name.text));
            return self.reader.gap(Problem::error(def.name.span, message));
        }
        // The header is the row above the first that starts with a number.
        let table = self.table(def, |rows| {
            let is_point = |row: &Row| {
                row.filled().count() > 1 && row.filled().next().is_some_and(Cell::is_number)
            };
            let header = rows.iter().position(is_point)?.checked_sub(1)?;
            (rows[header].filled().count() > 1).then_some(header)
        })?;
        let reader = &mut self.reader;
        let mut columns = alloc::vec![Vec::new(); table.headings.len()];
        let mut last = None;
        for row in table.rows.iter() {
            if reader.problems.is_full() {
                return None;
            }
            let Some(input) = table.number(reader, &row.cells[0]) else { continue };
            if let Some((_, earlier)) =
                last.replace((input, row.cells[0].span)).filter(|&(last, _)| last >= input)
            {
                let problem =
                    Problem::error(row.cells[0].span, "the first column must rise from row to row");
                reader.report(problem.related(earlier, "it comes after this"));
                continue;
            }
            // An empty cell is no point, so the curve runs straight past it.
            for (cell, points) in
                row.cells.iter().zip(&mut columns).skip(1).filter(|(cell, _)| !cell.text.is_empty())
            {
                points.extend(table.number(reader, cell).map(|output| (input, output)));
            }
        }
        for (heading, mut points) in table.headings.iter().zip(columns).skip(1) {
            if points.is_empty() {
                let problem = Problem::error(
                    heading.span,
                    format!("the column {} has no numbers", Quoted(&heading.text)),
                );
                reader.report(problem.help("fill it in, or list it in the table's `skip`"));
                points.push((0.0, 1.0));
            }
            reader.context.curves.insert(format!("{}.{}", def.name.text, heading.text), points);
        }
        Some(())
    }

    fn effects(&mut self, def: &TableDef, template: &Name) -> Option<()> {
        let known = self.templates.arguments(&mut self.reader, template)?;
        let is_known = |cell: &Cell| known.iter().any(|argument| argument.text == cell.text);
        let table =
            self.table(def, |rows| rows.iter().position(|row| row.filled().skip(1).any(is_known)))?;
        let earlier = self.reader.problems.errors().len();
        let columns = table.headings.iter().enumerate().filter_map(|(column, heading)| {
            // The names are an argument too, if the template takes one of that heading.
            (column > 0 || is_known(heading)).then_some(())?;
            Some((column, find_argument(&mut self.reader, &known, &heading.to_name())?))
        });
        let columns: Vec<_> = columns.collect();
        let hint = "a column that is only for people goes in the table's `skip`";
        self.reader.problems.amend_errors(earlier, |problem| problem.note(hint));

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
}

fn table_def(reader: &mut Reader<'_>, name: Name, node: &Node<'_>) -> Option<TableDef> {
    let fields = reader.fields(node, &described::TABLE);
    let path = reader.field(&fields, "file", Reader::name);
    let skip = reader.items(&fields, "skip", Reader::name);
    let rows = match fields.get("rows") {
        None => Rows::Points,
        Some(node) => choose!(reader, node, described::ROWS, Rows { Points },
            Chosen::Value("Effects", template) => reader.name(template).map(Rows::Effects),
        )?,
    };
    Some(TableDef { name, path: path?, rows, skip })
}
