//! Reads a syntax tree into the definitions that a game could write in code.

mod effects;
mod issues;
mod parts;
mod stats;

use alloc::collections::btree_map::{BTreeMap, Entry};
use alloc::format;
use alloc::string::String;

use gameplay_stats::{NameKind, RuleIssueKind, UnknownName};
use modifiers_strategy::StrategyRegistry;

use super::include::Walk;
use super::limits;
use super::problem::{Problem, Quoted};
use super::reader::{Fields, Name, Reader, defined_twice};
use super::source::Span;
use super::syntax::Node;
use crate::{Rules, RulesBuilder};

/// The fields of a set of rules.
pub(super) const FIELDS: &[&str] =
    &["attributes", "pools", "flags", "enums", "groups", "tags", "effects", "include", "version"];

/// Passes each field that is there to the setter of the same name.
macro_rules! set_fields {
    ($reader:ident, $fields:ident, $start:expr, { $($field:ident: $read:expr),+ $(,)? }) => {{
        let mut definition = $start;
        $(if let Some(value) = $reader.optional(&$fields, stringify!($field), $read) {
            definition = definition.$field(value);
        })+
        definition
    }};
}
use set_fields;

/// The definitions of every file read so far.
pub(super) struct Draft {
    /// Absent only while a definition is added, and once built.
    builder: Option<RulesBuilder>,
    pub(super) defined: Definitions,
}

impl Draft {
    pub(super) fn new(strategies: StrategyRegistry) -> Self {
        Self {
            builder: Some(Rules::builder().strategies(strategies)),
            defined: Definitions::default(),
        }
    }

    pub(super) fn read(&mut self, reader: &mut Reader, fields: &Fields<'_>) {
        use NameKind::{Effect, Group, Stat, Tag};
        let mut section = Section { draft: self, reader, fields };
        section.read("attributes", Stat, Reader::attribute, RulesBuilder::attribute);
        section.read("pools", Stat, Reader::pool, RulesBuilder::pool);
        section.read("flags", Stat, Reader::flag, RulesBuilder::flag);
        section.read("enums", Stat, Reader::enumeration, RulesBuilder::enumeration);
        section.read("groups", Group, Reader::group, RulesBuilder::group);
        section.read("effects", Effect, Reader::effect, RulesBuilder::effect);
        // Any number of files may declare one tag.
        for Name { text, span } in reader.items(fields, "tags", Reader::name) {
            self.defined.0.entry((Tag, text.clone())).or_insert((span, span));
            self.builder = self.builder.take().map(|builder| builder.tag(text));
        }
    }
}

struct Section<'a, 'n> {
    draft: &'a mut Draft,
    reader: &'a mut Reader,
    fields: &'a Fields<'n>,
}

impl Section<'_, '_> {
    fn read<T>(
        &mut self,
        field: &str,
        kind: NameKind,
        read: impl Fn(&mut Reader, &Node<'_>) -> T,
        define: impl Fn(RulesBuilder, String, T) -> RulesBuilder,
    ) {
        let Draft { builder, defined } = &mut *self.draft;
        for (name, node) in self.reader.map(self.fields, field) {
            if self.reader.problems.is_full() {
                return;
            }
            let definition = read(self.reader, node);
            match defined.0.entry((kind, name.text.clone())) {
                Entry::Occupied(first) => self.reader.report(defined_twice(&name, first.get().0)),
                Entry::Vacant(entry) => {
                    entry.insert((name.span, node.span));
                    *builder = builder.take().map(|builder| define(builder, name.text, definition));
                }
            }
        }
    }
}

/// Where each name and its definition were written.
#[derive(Default)]
pub(super) struct Definitions(BTreeMap<(NameKind, String), (Span, Span)>);

impl Definitions {
    /// Checks that `name` is defined, which can be told even of rules that do not build.
    pub(super) fn require(&self, kind: NameKind, name: &str) -> Result<(), UnknownName> {
        if self.0.contains_key(&(kind, name.into())) {
            return Ok(());
        }
        let known = self.0.keys().filter(|key| key.0 == kind).map(|key| key.1.as_str());
        Err(UnknownName::new(kind, name, known))
    }

    fn find(&self, kind: NameKind, name: &str) -> (Span, Span) {
        use NameKind::{Attribute, Enum, Flag, Pool, Stat};
        let kind = if matches!(kind, Attribute | Pool | Flag | Enum) { Stat } else { kind };
        self.0.get(&(kind, name.into())).copied().unwrap_or_default()
    }
}

impl Walk<'_> {
    /// Builds the rules that were read, and reports what is wrong with them as a whole.
    pub(super) fn build(&mut self) -> Option<Rules> {
        if self.reader.problems.is_full() {
            return None;
        }
        let (builder, defined) = (self.draft.builder.take()?, &self.draft.defined);
        let unread = self.reader.problems.error_spans();
        let built = builder.build();
        let (errors, warnings) = match &built {
            Ok(rules) => (&[][..], rules.warnings()),
            Err(faults) => (faults.errors(), faults.warnings()),
        };
        for error in errors {
            let problem = issues::problem(error, defined, &mut self.reader);
            let may_be_unread =
                self.reader.has_gaps && matches!(error.kind, RuleIssueKind::Unknown(_));
            // Where reading already failed, the builder has only seen a stand-in.
            if !may_be_unread && !unread.contains(&problem.place.span()) {
                self.reader.report(problem);
            }
        }
        // What seems unused may be used by a part that could not be read.
        for warning in warnings.iter().filter(|_| unread.is_empty()).take(limits::DIAGNOSTICS) {
            let problem = issues::problem(warning, defined, &mut self.reader);
            let near = built.as_ref().ok().and_then(|rules| issues::nearest_tag(warning, rules));
            let notes = near.map(|tag| format!("a tag with a similar name is {}", Quoted(tag)));
            self.reader.report(notes.into_iter().fold(problem, Problem::note).into_warning());
        }
        built.ok()
    }
}
