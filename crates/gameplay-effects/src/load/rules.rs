//! Gathers a file and its includes, and reads them into the definitions that a game could write in
//! code.

use alloc::collections::btree_map::{BTreeMap, Entry};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use gameplay_stats::{NameKind, RuleIssueKind, RuleLocation, UnknownName};
use rules_syntax::internals::{
    DIAGNOSTICS, Fields, Name, Node, Parsed, Problem, Shape, Span, Walk, defined_twice,
};

use super::templates::{Templates, Use};
use super::{Reader, amounts, effects, format as described, issues, stats};
use crate::{Rules, RulesBuilder};

/// The newest version of the file formats.
const VERSION: u32 = 1;

/// Whether `node` has a field that only a scenario has.
pub(crate) fn is_scenario(node: &Node<'_>) -> bool {
    ["rules", "actors", "steps"].iter().any(|field| node.peek(field).is_some())
}

/// Whether `node` has a field that only rules have.
pub(crate) fn has_rules(node: &Node<'_>) -> bool {
    let mut fields = described::RULES.fields.iter().filter(|field| field.name != "version");
    fields.any(|field| node.peek(field.name).is_some())
}

/// One load of rules. Any file may use what any other defines, so it first
/// [gathers](Self::gather) them all, and only then [builds](Self::build).
pub(crate) struct Load<'n> {
    pub(crate) reader: Reader<'n>,
    pub(crate) defined: Definitions<'n>,
    /// The tree of each RON file so far, even if it is only a guess.
    pub(crate) trees: Vec<&'n Node<'n>>,
    pub(super) walk: Walk<'n>,
    pub(super) templates: Templates<'n>,
    /// Each set of rules, after those that it includes.
    sets: Vec<Fields<'n>>,
    /// The `when` of each of a scenario's priorities.
    conditions: Vec<&'n Node<'n>>,
    /// Absent only while a definition is added, and once built.
    builder: Option<RulesBuilder>,
    /// Whether to go on through the includes of a file that does not parse, as an editor needs.
    salvages: bool,
}

impl<'n> Load<'n> {
    pub(super) fn new(
        reader: Reader<'n>,
        walk: Walk<'n>,
        builder: RulesBuilder,
        salvages: bool,
    ) -> Self {
        let (defined, trees, templates, sets, conditions) = Default::default();
        Self {
            reader,
            defined,
            trees,
            walk,
            templates,
            sets,
            conditions,
            builder: Some(builder),
            salvages,
        }
    }

    /// The outermost value of a file, if it can be read.
    pub(super) fn open(&mut self, Parsed { root, is_sound }: Parsed<'n>) -> Option<&'n Node<'n>> {
        self.trees.push(root);
        if !is_sound && self.salvages {
            let includes = root.peek("rules").unwrap_or(root).peek("include");
            for path in includes.iter().flat_map(|list| list.entries()).map(|entry| &entry.node) {
                if let Some(text) = path.as_str() {
                    self.include(&Name { text: text.into(), span: path.span });
                }
            }
        }
        (is_sound && self.version_is_known(root)).then_some(root)
    }

    /// Checks `version` before any other field, so that a newer file is refused as newer.
    pub(crate) fn version_is_known(&mut self, node: &Node<'_>) -> bool {
        let Some(node) = node.peek("version") else { return true };
        match self.reader.whole(node, 1..=u32::MAX) {
            Some(version) if version > VERSION => {
                let message =
                    format!("the file is of version {version}, which is newer than this program");
                let help = format!("update abilitykit; this release reads version {VERSION}");
                self.reader.gap(Problem::error(node.span, message).help(help)).unwrap_or(false)
            }
            _ => true,
        }
    }

    /// Takes in one set of rules, after the files that it includes.
    pub(crate) fn gather(&mut self, node: &'n Node<'n>) {
        if is_scenario(node) && !has_rules(node) {
            let start = node.span.first(&self.reader.sources);
            let problem = Problem::error(start, "expected rules, found a scenario");
            self.reader
                .gap::<()>(problem.help("move its `rules` to a file that both can `include`"));
            return;
        }
        let fields = self.reader.fields(node, &described::RULES);
        for path in self.reader.items(&fields, "include", Reader::name) {
            self.include(&path);
        }
        self.sets.push(fields);
    }

    /// Has a formula compiled with the rules, and gives its position among their conditions.
    pub(crate) fn condition(&mut self, node: &'n Node<'n>) -> usize {
        self.conditions.push(node);
        self.conditions.len() - 1
    }

    fn include(&mut self, path: &Name) {
        if !self.reader.problems.is_full()
            && let Some(parsed) = self.walk.enter(&mut self.reader, path)
        {
            self.open(parsed).into_iter().for_each(|root| self.gather(root));
            self.walk.leave();
        }
    }

    /// Reads all that was gathered, builds the rules, and reports what is wrong with them.
    pub(crate) fn build(&mut self) -> Option<Rules> {
        self.read();
        if self.reader.problems.is_full() {
            return None;
        }
        let unread: Vec<_> = self.reader.problems.errors().iter().map(Problem::span).collect();
        let built = self.builder.take()?.build();
        let (errors, warnings) = match &built {
            Ok(rules) => (&[][..], rules.warnings()),
            Err(faults) => (faults.errors(), faults.warnings()),
        };
        for error in errors {
            let problem = issues::problem(error, &self.defined, &self.reader, None);
            let may_be_unread =
                self.reader.has_gaps && matches!(error.kind, RuleIssueKind::Unknown(_));
            // Where reading already failed, the builder has only seen a stand-in.
            if !may_be_unread && !unread.contains(&problem.span()) {
                self.reader.report(problem);
            }
        }
        // What seems unused may be used by a part that could not be read.
        if unread.is_empty() {
            for warning in warnings.iter().take(DIAGNOSTICS) {
                let rules = built.as_ref().ok();
                let problem = issues::problem(warning, &self.defined, &self.reader, rules);
                self.reader.report(problem.into_warning());
            }
            self.templates.unused().for_each(|warning| self.reader.report(warning));
        }
        built.ok()
    }

    /// Reads the shorthand of every file first, since any definition may use it.
    fn read(&mut self) {
        use NameKind::{Effect, Group, Kind, Stat, Tag};
        let sets = mem::take(&mut self.sets);
        let [formulas, templates, tables] = ["formulas", "templates", "tables"].map(|field| {
            sets.iter().flat_map(|set| self.reader.map(set, field)).collect::<Vec<_>>()
        });
        #[cfg(feature = "csv")]
        let tables = self.read_curves(tables);
        #[cfg(not(feature = "csv"))]
        for (name, _) in tables {
            let problem = Problem::error(name.span, "this program was built without tables");
            self.reader.gap::<()>(problem.help("turn on the feature `csv`"));
            self.reader.context.unread_tables.insert(name.text);
        }
        amounts::define_formulas(&mut self.reader, &formulas);
        for (name, node) in templates {
            self.templates.define(&mut self.reader, name, node);
        }
        for set in &sets {
            self.section(set, "attributes", Stat, stats::attribute, RulesBuilder::attribute);
            self.section(set, "pools", Stat, stats::pool, RulesBuilder::pool);
            self.section(set, "flags", Stat, stats::flag, RulesBuilder::flag);
            self.section(set, "enums", Stat, stats::enumeration, RulesBuilder::enumeration);
            self.section(set, "groups", Group, stats::group, RulesBuilder::group);
            self.section(set, "effects", Effect, effects::effect, RulesBuilder::effect);
            self.section(set, "kinds", Kind, stats::kind, RulesBuilder::kind);
            // Any number of files may declare one tag.
            for (name, body) in
                self.reader.items(set, "tags", |r, node| r.name(node).zip(Some(node)))
            {
                let definition = Definition { name: name.span, body, made_by: None };
                self.defined.0.entry((Tag, name.text.clone())).or_insert(definition);
                self.builder = self.builder.take().map(|builder| builder.tag(name.text));
            }
        }
        #[cfg(feature = "csv")]
        tables.into_iter().for_each(|table| self.read_rows(table));
        for (index, &body) in self.conditions.iter().enumerate() {
            // No other definition is of this kind, so a fault in the formula leads back to it.
            let at = RuleLocation::new(NameKind::Actor, &format!("{index}")).field("when");
            let when = amounts::amount(&mut self.reader, body).unwrap_or(1.into());
            self.defined.0.insert(
                (at.kind, at.name.clone()),
                Definition { name: body.span, body, made_by: None },
            );
            if let Some(builder) = &mut self.builder {
                builder.conditions.push((at, when));
            }
        }
    }

    fn section<T>(
        &mut self,
        set: &Fields<'n>,
        field: &str,
        kind: NameKind,
        read: fn(&mut Reader<'_>, &Node<'_>) -> T,
        add: fn(RulesBuilder, String, T) -> RulesBuilder,
    ) {
        for (name, node) in self.reader.map(set, field) {
            if self.reader.problems.is_full() {
                return;
            }
            let made = (kind == NameKind::Effect)
                .then(|| self.templates.apply(&mut self.reader, self.walk.store, name.span, node));
            let (body, made_by) =
                made.flatten().map_or((node, None), |(body, by)| (body, Some(by)));
            self.define(kind, name.text, Definition { name: name.span, body, made_by }, read, add);
        }
    }

    /// Reads one definition, and hands it to the builder unless its name is taken.
    pub(super) fn define<T>(
        &mut self,
        kind: NameKind,
        name: String,
        definition: Definition<'n>,
        read: fn(&mut Reader<'_>, &Node<'_>) -> T,
        add: fn(RulesBuilder, String, T) -> RulesBuilder,
    ) {
        let name = Name { text: name, span: definition.name };
        if kind == NameKind::Stat {
            amounts::check_free(&mut self.reader, &name);
        }
        let earlier = self.reader.problems.errors().len();
        let value = read(&mut self.reader, definition.body);
        if let Some(usage) = &definition.made_by {
            self.reader.problems.amend_errors(earlier, |problem| usage.explain(problem));
        }
        match self.defined.0.entry((kind, name.text.clone())) {
            Entry::Occupied(first) => self.reader.report(defined_twice(&name, first.get().name)),
            Entry::Vacant(entry) => {
                entry.insert(definition);
                self.builder = self.builder.take().map(|builder| add(builder, name.text, value));
            }
        }
    }
}

/// Where each name and its definition were written.
#[derive(Default)]
pub(crate) struct Definitions<'n>(BTreeMap<(NameKind, String), Definition<'n>>);

pub(super) struct Definition<'n> {
    pub(super) name: Span,
    pub(super) body: &'n Node<'n>,
    /// The use of a template that `body` was written out from.
    pub(super) made_by: Option<Use>,
}

impl<'n> Definitions<'n> {
    /// Checks that `name` is defined, which can be told even of rules that do not build.
    pub(crate) fn require(&self, kind: NameKind, name: &str) -> Result<(), UnknownName> {
        match self.find(kind, name) {
            Some(_) => Ok(()),
            None => Err(UnknownName::new(kind, name, self.names(kind))),
        }
    }

    /// The definitions that a template or a table may have made: each one's kind, name, body and shape.
    pub(crate) fn made(&self) -> impl Iterator<Item = (&'static str, Name, &'n Node<'n>, Shape)> {
        self.0.iter().filter_map(|((kind, name), definition)| {
            let (kind, record) = match kind {
                NameKind::Effect if definition.made_by.is_some() => ("effect", &described::EFFECT),
                NameKind::Kind => ("kind", &described::KIND),
                _ => return None,
            };
            let name = Name { text: name.clone(), span: definition.name };
            Some((kind, name, definition.body, Shape::Record(record)))
        })
    }

    pub(super) fn names(&self, kind: NameKind) -> impl Iterator<Item = &str> {
        self.0.keys().filter(move |key| key.0 == kind).map(|key| key.1.as_str())
    }

    pub(super) fn find(&self, kind: NameKind, name: &str) -> Option<&Definition<'n>> {
        use NameKind::{Attribute, Enum, Flag, Pool, Stat};
        let kind = if matches!(kind, Attribute | Pool | Flag | Enum) { Stat } else { kind };
        self.0.get(&(kind, name.into()))
    }
}
