//! Reads amounts, and writes their shorthand out as plain formulas.
//!
//! | Written | Becomes |
//! |---|---|
//! | `[13, 10, 7]` | `pick(level, 13, 10, 7)` |
//! | `"2 * mitigation"`, a named formula | `2 * (armor / 100)` |
//! | `"growth.health(rank)"`, a table's column | `curve(1, 100, 2, 150, rank)` |
//! | `"2 * $power"` in a template | `2 * (10 + level)` |
//!
//! To show a fault of the long formula where it was written, [`locate`] writes it out again and
//! notes where each piece came from.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{Display, Write};
use core::ops::{Range, RangeInclusive};

use gameplay_stats::Amount;
use gameplay_stats::internals::nearest;
use hashbrown::{HashMap, HashSet};
use modifiers_magnitude::Formula;
use rules_syntax::internals::{
    Fields, Name, Node, Problem, Quoted, Sources, Span, Value, defined_twice,
};

use super::Reader;

/// Takes the place of an amount whose fault is reported, so that the rest can still be checked.
const STAND_IN: f64 = 1.0;

/// The names that stand for a formula or a curve.
#[derive(Debug, Default)]
pub(crate) struct Formulas<'n> {
    /// Where each is named, and its amount unless that has a fault.
    named: HashMap<String, (Span, Option<&'n Node<'n>>)>,
    /// The points of each `table.column`.
    pub(super) curves: HashMap<String, Vec<(f64, f64)>>,
    /// The tables whose fault is reported, so that their columns are not known.
    pub(super) unread_tables: HashSet<String>,
}

/// Defines the named formulas of every file, and checks each by itself.
pub(super) fn define_formulas<'n>(reader: &mut Reader<'n>, written: &[(Name, &'n Node<'n>)]) {
    for (name, node) in written {
        let is_name = Formula::parse(&name.text)
            .is_ok_and(|formula| matches!(formula.names(), [only] if only.name() == name.text));
        if !is_name || ["level", "source", "base"].contains(&name.text.as_str()) {
            let message = format!("{} cannot name a formula", Quoted(&name.text));
            let help = "use letters, digits and `_`, and none of `level`, `source` and `base`";
            reader.report(Problem::error(name.span, message).help(help));
        } else if check_free(reader, name) {
            reader.context.named.insert(name.text.clone(), (name.span, Some(node)));
        }
    }
    for (name, node) in written {
        if reader.problems.is_full() {
            return;
        }
        let mut writer = Writer::new(reader);
        let fault = writer.amount(node).err().or_else(|| {
            let error = Formula::parse_with_calls(&writer.text, &["random"]).err()?;
            Some(Problem::error(writer.locate(error.span()).0, error.message()).into())
        });
        if let Some(fault) = fault {
            reader.report(*fault);
            let broken = reader.context.named.get_mut(&name.text);
            broken
                .filter(|(span, _)| *span == name.span)
                .into_iter()
                .for_each(|named| named.1 = None);
        }
    }
}

/// Reports `name` if a formula has it, and says whether it is free.
pub(super) fn check_free(reader: &mut Reader<'_>, name: &Name) -> bool {
    let taken = reader.context.named.get(&name.text).map(|&(span, _)| defined_twice(name, span));
    taken.map(|problem| reader.report(problem)).is_none()
}

impl Formulas<'_> {
    /// Every name that stands for a formula or a curve, in order.
    pub(crate) fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.named.keys().chain(self.curves.keys()).map(|n| &**n).collect();
        names.sort_unstable();
        names
    }

    fn is_empty(&self) -> bool {
        self.named.is_empty() && self.curves.is_empty() && self.unread_tables.is_empty()
    }

    fn curves_of(&self, table: &str) -> Vec<&str> {
        let is_own = |name: &&str| name.split_once('.').is_some_and(|(own, _)| own == table);
        self.names().into_iter().filter(is_own).collect()
    }

    fn curve(&self, name: &str) -> Option<&[(f64, f64)]> {
        let (table, _) = name.split_once('.')?;
        let stand_in = self.unread_tables.contains(table).then_some(&[(0.0, STAND_IN)][..]);
        self.curves.get(name).map(Vec::as_slice).or(stand_in)
    }
}

/// A number, a formula in quotes, `true` or `false`, or a list of them by level.
pub(crate) fn amount(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<Amount> {
    Some(match &node.value {
        Value::Number(number) => (*number).into(),
        Value::Word(word @ ("true" | "false")) => (*word == "true").into(),
        Value::Text(text) if reader.context.is_empty() => text.as_ref().into(),
        _ => {
            let mut writer = Writer::new(reader);
            match writer.amount(node).map(|()| writer.text) {
                // A constant is checked as the number would be, which a number in quotes is not.
                Ok(text) if node.as_str() == Some(&text) => text.into(),
                Ok(text) => constant(&text).map_or_else(|| text.into(), Amount::from),
                Err(fault) => {
                    reader.report(*fault);
                    STAND_IN.into()
                }
            }
        }
    })
}

pub(super) fn required_amount(reader: &mut Reader<'_>, fields: &Fields<'_>, field: &str) -> Amount {
    reader.field(fields, field, amount).unwrap_or(STAND_IN.into())
}

/// A number, or a constant's name in quotes.
pub(crate) fn number(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<f64> {
    reader.number(&resolve_constant(reader, node))
}

/// As [`number`], for a whole one within `range`.
pub(crate) fn whole<T>(
    reader: &mut Reader<'_>,
    node: &Node<'_>,
    range: RangeInclusive<T>,
) -> Option<T>
where
    T: TryFrom<i128> + PartialOrd + Display,
{
    reader.whole(&resolve_constant(reader, node), range)
}

/// `(input, factor)` points, or the name of a table's column.
pub(super) fn points(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<Vec<(f64, f64)>> {
    let Value::Text(name) = &node.value else {
        return reader.complete_list(node, |reader, node| {
            let [input, factor] = reader.tuple(node, "(10, 1.5)")?.map(|node| number(reader, node));
            input.zip(factor)
        });
    };
    let known = reader.context.curve(name).map(Vec::from);
    if known.is_some() || reader.has_gaps {
        return known;
    }
    let problem = Problem::error(node.span, format!("unknown curve {}", Quoted(name)))
        .help("write points such as `[(1, 1), (10, 2)]`, or a table's column: \"table.column\"")
        .suggest(nearest(name, reader.context.names()));
    reader.refuse(problem)
}

/// Where `part` of the formula that `node` stands for is written. If that is in a named formula,
/// also where `node` uses it.
pub(super) fn locate(
    reader: &Reader<'_>,
    node: &Node<'_>,
    part: Range<usize>,
) -> (Span, Option<Span>) {
    let mut writer = Writer::new(reader);
    writer.amount(node).map_or((node.span, None), |()| writer.locate(part))
}

/// `node` as a number, if it is a formula whose names are all constants.
fn resolve_constant<'a, 'n>(reader: &Reader<'_>, node: &'a Node<'n>) -> Cow<'a, Node<'n>> {
    if !matches!(node.value, Value::Text(_) | Value::Joined(_)) {
        return Cow::Borrowed(node);
    }
    let mut writer = Writer::new(reader);
    let is_shorthand = writer.amount(node).is_ok() && node.as_str() != Some(&writer.text);
    match constant(&writer.text).filter(|_| is_shorthand) {
        Some(number) => Cow::Owned(Node { span: node.span, value: Value::Number(number) }),
        None => Cow::Borrowed(node),
    }
}

fn constant(text: &str) -> Option<f64> {
    let bound = Formula::parse(text).ok()?.bind(|_| Err::<(), ()>(())).ok()?;
    bound.as_constant().filter(|number| number.is_finite())
}

type Written = Result<(), Box<Problem>>;

/// Writes one amount out as a plain formula.
struct Writer<'a> {
    reader: &'a Reader<'a>,
    sources: &'a Sources,
    text: String,
    /// Where each piece of `text` came from, in order.
    origins: Vec<Origin>,
    /// The named formulas that are being written, outermost first, each with the place of its use.
    open: Vec<(&'a str, Span)>,
}

struct Origin {
    /// Where the piece starts in the long formula.
    start: usize,
    span: Span,
    /// Where the piece starts in the text at `span`, unless it stands for all of that value.
    offset: Option<usize>,
    /// The use of the named formula that the piece is in.
    used_at: Option<Span>,
}

impl<'a> Writer<'a> {
    fn new(reader: &'a Reader<'a>) -> Self {
        let (text, origins, open) = Default::default();
        Self { reader, sources: &reader.sources, text, origins, open }
    }

    fn locate(&self, part: Range<usize>) -> (Span, Option<Span>) {
        let next = self.origins.partition_point(|origin| origin.start <= part.start);
        let Origin { start, span, offset, used_at } = self.origins[next - 1];
        let end = self.origins.get(next).map_or(part.end, |next| next.start.min(part.end));
        let inside =
            |offset| self.sources.inside(span, offset + part.start - start..offset + end - start);
        (offset.map_or(span, inside), used_at)
    }

    fn push(&mut self, piece: impl Display, span: Span, offset: Option<usize>) -> Written {
        let used_at = self.open.first().map(|&(_, used_at)| used_at);
        self.origins.push(Origin { start: self.text.len(), span, offset, used_at });
        _ = write!(self.text, "{piece}");
        if self.text.len() <= Formula::MAX_LEN {
            return Ok(());
        }
        let message = format!("written out, this formula is over {} bytes", Formula::MAX_LEN);
        let help = "make a part of it an attribute, or give a long curve as a `Curve` stage";
        Err(Problem::error(used_at.unwrap_or(span), message).help(help).into())
    }

    fn amount(&mut self, node: &'a Node<'a>) -> Written {
        match &node.value {
            Value::Number(number) => self.push(format_args!("{number:?}"), node.span, None),
            Value::Word(word @ ("true" | "false")) => {
                self.push(u8::from(*word == "true"), node.span, None)
            }
            Value::Invalid => self.push(STAND_IN, node.span, None),
            Value::Text(text) => self.formula(&[(text, node.span)]),
            Value::Joined(pieces) => self.joined(pieces),
            Value::Group('[', levels) if !levels.is_empty() => {
                self.push("pick(level", node.span, None)?;
                for level in levels {
                    if level.key.is_some() || matches!(level.node.value, Value::Group(..)) {
                        return Err(mismatch(
                            self.sources,
                            level.key.as_deref().unwrap_or(&level.node),
                        ));
                    }
                    self.push(", ", level.node.span, None)?;
                    self.operand(&level.node)?;
                }
                self.push(')', node.span, None)
            }
            _ => Err(mismatch(self.sources, node)),
        }
    }

    /// Writes an amount so that what stands around it cannot take it apart.
    fn operand(&mut self, node: &'a Node<'a>) -> Written {
        if !matches!(node.value, Value::Text(_) | Value::Joined(_)) {
            return self.amount(node);
        }
        self.push('(', node.span, None)?;
        let start = self.text.len();
        self.amount(node)?;
        let depth = self.text[start..].bytes().try_fold(0_usize, |depth, byte| {
            (depth + usize::from(byte == b'(')).checked_sub(usize::from(byte == b')'))
        });
        if depth != Some(0) {
            return Err(Problem::error(
                node.span,
                "the parentheses of this formula do not pair up",
            )
            .into());
        }
        self.push(')', node.span, None)
    }

    /// Writes a template's formula, whose pieces are its own text and arguments by turns. An
    /// argument that is one word joins the text around it, so that `source.$stat` is one name.
    fn joined(&mut self, pieces: &'a [Node<'a>]) -> Written {
        let mut run = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            let is_word =
                |text: &str| text.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
            match &piece.value {
                Value::Text(text) if index % 2 == 0 || is_word(text) => {
                    run.push((&**text, piece.span));
                }
                _ => {
                    self.formula(&run)?;
                    run.clear();
                    self.operand(piece)?;
                }
            }
        }
        self.formula(&run)
    }

    /// Writes the text that `run` adds up to, with each named formula and curve written out.
    fn formula(&mut self, run: &[(&str, Span)]) -> Written {
        let text: String = run.iter().map(|&(text, _)| text).collect();
        let known = &self.reader.context;
        let mut copied = 0;
        for name in Formula::words(&text) {
            let (word, rest) = (&text[name.clone()], text[name.end..].trim_start());
            let is_call = rest.starts_with('(');
            let formula = known.named.get_key_value(word).filter(|_| !is_call);
            let curve = known.curve(word);
            let table = word.split_once('.').filter(|_| is_call && curve.is_none());
            let columns = table.map(|(table, _)| known.curves_of(table)).unwrap_or_default();
            if formula.is_none() && curve.is_none() && columns.is_empty() {
                continue;
            }
            self.copy(run, copied..name.start)?;
            let (span, part) = pieces(run, name.clone())
                .next()
                .map(|(_, span, part)| (span, part))
                .unwrap_or_default();
            let used_at = self.sources.inside(span, part);
            copied = name.end;
            match (formula, curve) {
                (Some((word, &(_, body))), _) => self.named(word, body, used_at)?,
                (None, Some(points)) => self.curve(points, is_call, used_at)?,
                (None, None) => return Err(unknown_curve(used_at, word, columns).into()),
            }
            if is_call {
                copied = text.len() - rest.len() + 1;
            }
        }
        self.copy(run, copied..text.len())
    }

    fn copy(&mut self, run: &[(&str, Span)], part: Range<usize>) -> Written {
        for (text, span, part) in pieces(run, part) {
            self.push(&text[part.clone()], span, Some(part.start))?;
        }
        Ok(())
    }

    fn named(&mut self, name: &'a str, body: Option<&'a Node<'a>>, used_at: Span) -> Written {
        let Some(body) = body else { return self.push(STAND_IN, used_at, None) };
        let message = if let Some(first) = self.open.iter().position(|&(open, _)| open == name) {
            let cycle: Vec<_> = self.open[first..].iter().map(|&(name, _)| name).collect();
            format!("these formulas use one another in a cycle: {} -> {name}", cycle.join(" -> "))
        } else if self.open.len() == Formula::MAX_DEPTH {
            format!("formulas may use one another {} deep, no more", Formula::MAX_DEPTH)
        } else {
            self.open.push((name, used_at));
            self.operand(body)?;
            self.open.pop();
            return Ok(());
        };
        Err(Problem::error(used_at, message).into())
    }

    /// Writes a curve up to its input, or whole and at `level` if it is given none.
    fn curve(&mut self, points: &[(f64, f64)], has_input: bool, used_at: Span) -> Written {
        self.push("curve(", used_at, None)?;
        for (input, output) in points {
            self.push(format_args!("{input}, {output}, "), used_at, None)?;
        }
        if has_input { Ok(()) } else { self.push("level)", used_at, None) }
    }
}

/// The texts of `run` that `part` of their sum touches, each with its place and its share of `part`.
fn pieces<'r>(
    run: &'r [(&'r str, Span)],
    part: Range<usize>,
) -> impl Iterator<Item = (&'r str, Span, Range<usize>)> {
    let mut end = 0;
    run.iter().filter_map(move |&(text, span)| {
        let start = end;
        end += text.len();
        let (from, to) = (part.start.max(start), part.end.min(end));
        (from < to || from == to && part.is_empty()).then(|| (text, span, from - start..to - start))
    })
}

fn unknown_curve(span: Span, name: &str, known: Vec<&str>) -> Problem {
    let note =
        "each column of numbers is a curve, except the input: the first, or the table's `key`";
    Problem::error(span, format!("unknown curve {}", Quoted(name)))
        .note(note)
        .suggest(nearest(name, known))
}

fn mismatch(sources: &Sources, node: &Node<'_>) -> Box<Problem> {
    let help = match node.value {
        Value::Word(_) | Value::Call(_) => "a formula goes in quotes, even a single name",
        Value::Group('[', ref levels) if levels.is_empty() => {
            "the list is empty; give it a value for each `level`"
        }
        _ => "a list gives a value for each `level`, from 1: `[13, 10, 7]`",
    };
    node.mismatch(sources, "a number or a formula").help(help).into()
}
