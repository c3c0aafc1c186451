//! The walk from a file through all that it includes.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashSet;
use modifiers_strategy::StrategyRegistry;

use super::decode::decode;
use super::files::Files;
use super::limits;
use super::problem::{Place, Problem, Quoted};
use super::reader::{Name, Reader};
use super::rules::{self, Draft};
use super::scenario::{has_rules, is_scenario};
use super::source::Span;
use super::syntax::{self, Entry, Node, Value};

/// The newest version of the file formats.
const VERSION: u32 = 1;

pub(crate) struct Walk<'f> {
    pub(crate) reader: Reader,
    /// The definitions read so far.
    pub(super) draft: Draft,
    files: &'f mut dyn Files,
    seen: HashSet<String>,
    /// The identity and number of each file that is being read, outermost first.
    open: Vec<(String, u32)>,
    bytes: usize,
}

impl<'f> Walk<'f> {
    pub(super) fn new(files: &'f mut dyn Files, strategies: StrategyRegistry) -> Self {
        Self {
            reader: Reader::default(),
            draft: Draft::new(strategies),
            open: [(files.root(), 0)].into(),
            seen: HashSet::new(),
            bytes: 0,
            files,
        }
    }

    /// Decodes and parses a file, and hands its tree to `read`.
    pub(super) fn file<T>(
        &mut self,
        name: String,
        bytes: &[u8],
        included_at: Option<Span>,
        read: impl for<'n> FnOnce(&mut Self, &'n Node<'n>) -> T,
    ) -> Option<T> {
        self.bytes += bytes.len();
        if bytes.len() > limits::FILE_BYTES {
            let problem = Problem::error(
                self.unread(name, included_at),
                format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20),
            );
            return self.gap(problem.help("split it, and `include` the parts"));
        }
        let file = match decode(bytes) {
            Ok(text) => self.reader.sources.add(name, &text, included_at),
            Err(fault) => {
                let place = match fault.before {
                    Some(text) => {
                        let shown = format!("{text}\u{FFFD}");
                        let file = self.reader.sources.add(name, &shown, included_at);
                        Span::new(file, text.len()..shown.len()).into()
                    }
                    None => self.unread(name, included_at),
                };
                return self.gap(Problem::error(place, fault.cause).help(fault.help));
            }
        };
        let text = self.reader.sources.file(file).text.clone();
        let node = syntax::parse(&text, file, &mut self.reader.problems);
        self.reader.has_gaps |= node.is_none();
        let node = node?;
        self.version_is_known(&node).then(|| read(self, &node))
    }

    /// Records a file that has no text to show.
    pub(super) fn unread(&mut self, name: String, included_at: Option<Span>) -> Place {
        Place::File(self.reader.sources.add(name, "", included_at))
    }

    /// Reads one set of rules into the draft, after the files that it includes.
    pub(crate) fn rules<'n>(&mut self, node: &'n Node<'n>) {
        if is_scenario(node) && !has_rules(node) {
            let start = node.span.first(&self.reader.sources);
            let problem = Problem::error(start, "expected rules, found a scenario");
            self.gap::<()>(problem.help("move its `rules` to a file that both can `include`"));
            return;
        }
        let fields = self.reader.fields(node, "a set of rules", rules::FIELDS);
        for include in self.reader.items(&fields, "include", Reader::name) {
            if !self.reader.problems.is_full() {
                self.include(&include);
            }
        }
        self.draft.read(&mut self.reader, &fields);
    }

    /// Checks `version` before any other field, so that a newer file is refused as newer.
    pub(crate) fn version_is_known(&mut self, node: &Node<'_>) -> bool {
        let Some(node) = field(node, "version") else { return true };
        match self.reader.whole(node, 1..=u32::MAX) {
            Some(version) if version > VERSION => {
                let message =
                    format!("the file is of version {version}, which is newer than this program");
                let help = format!("update abilitykit; this release reads version {VERSION}");
                self.gap(Problem::error(node.span, message).help(help)).unwrap_or(false)
            }
            _ => true,
        }
    }

    fn include(&mut self, include: &Name) -> Option<()> {
        let refusal = |message: String| Problem::error(include.span, message);
        let located = self.files.locate(include.span.file, &include.text);
        if let Some(first) = self.open.iter().position(|(open, _)| *open == located.identity) {
            let cycle = self.open[first..].iter().chain([&self.open[first]]);
            let names: Vec<_> =
                cycle.map(|&(_, file)| &*self.reader.sources.file(file).name).collect();
            let message = format!("files include one another in a cycle: {}", names.join(" -> "));
            self.reader.report(refusal(message));
            return None;
        }
        if !self.seen.insert(located.identity.clone()) {
            return None;
        }
        let number = self.reader.sources.iter().len();
        let passed = if self.open.len() > limits::INCLUDE_DEPTH {
            Some(format!("includes are nested more than {} deep", limits::INCLUDE_DEPTH))
        } else if number >= limits::FILES {
            Some(format!("the rules have more than {} files", limits::FILES))
        } else if self.bytes > limits::TOTAL_BYTES {
            Some(format!("the files add up to more than {} MiB", limits::TOTAL_BYTES >> 20))
        } else {
            None
        };
        if let Some(message) = passed {
            return self.gap(refusal(message));
        }
        match self.files.read() {
            Ok(bytes) => {
                self.open.push((located.identity, number as u32));
                self.file(located.name, &bytes, Some(include.span), Self::rules);
                self.open.pop().map(drop)
            }
            Err(why) => {
                let problem = refusal(format!("cannot include {}: {why}", Quoted(&located.name)));
                let help = include.text.contains(char::is_control).then(|| {
                    "a single backslash starts an escape; write `/` between folders".into()
                });
                self.gap(Problem { help, ..problem })
            }
        }
    }

    pub(super) fn gap<T>(&mut self, problem: Problem) -> Option<T> {
        self.reader.has_gaps = true;
        self.reader.report(problem);
        None
    }
}

/// Looks at one field of `node` ahead of reading it.
pub(crate) fn field<'n>(node: &'n Node<'n>, name: &str) -> Option<&'n Node<'n>> {
    let Value::Group(_, entries) = &node.value else { return None };
    entries.iter().find_map(|Entry { key, node }| {
        matches!(key.as_ref()?.value, Value::Word(word) if word == name).then_some(node)
    })
}
