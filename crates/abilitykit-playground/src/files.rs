//! The page's files, and places in them. The page counts UTF-16 units where the loader counts bytes.

use std::ops::Range;

use abilitykit::effects::editor::{Part, SCENARIO, Shape};
use abilitykit::effects::{Diagnostic, Diagnostics, RonFile, Scenario};
use serde::Deserialize;

#[derive(Clone, Deserialize, PartialEq)]
pub(crate) struct File {
    pub(crate) name: String,
    pub(crate) text: String,
}

#[derive(Clone, Default, Deserialize, PartialEq)]
pub(crate) struct Files(pub(crate) Vec<File>);

/// A part of a file, in UTF-16 units.
pub(crate) struct Span {
    pub(crate) from: usize,
    pub(crate) to: usize,
}

/// What fixes one run.
#[derive(Clone, Deserialize, PartialEq)]
pub(crate) struct Setup {
    pub(crate) files: Files,
    pub(crate) scenario: String,
    pub(crate) seed: Option<u64>,
}

pub(crate) struct Loaded {
    pub(crate) setup: Setup,
    pub(crate) scenario: Scenario,
}

impl File {
    /// Its tree, if it is a scenario, with or without errors.
    pub(crate) fn scenario_tree(&self) -> Option<Part> {
        let analysis = RonFile::new(&self.name, &self.text).analyze();
        let is_scenario =
            |tree: &&Part| matches!(tree.shape, Shape::Record(form) if form.what == SCENARIO.what);
        analysis.tree(0).filter(is_scenario).cloned()
    }
}

impl Files {
    /// A file's text, which is empty if there is no such file.
    pub(crate) fn text(&self, name: &str) -> &str {
        self.find(name).unwrap_or_default()
    }

    pub(crate) fn find(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|file| file.name == name).map(|file| file.text.as_str())
    }
}

impl Setup {
    pub(crate) fn load(self) -> Result<Loaded, Diagnostics> {
        let include = |name: &str| self.files.find(name).ok_or("the project has no such file");
        let file = RonFile::new(&self.scenario, self.files.text(&self.scenario));
        let mut scenario = file.with_includes(include).scenario()?;
        if let Some(seed) = self.seed {
            scenario = scenario.with_seed(seed);
        }
        Ok(Loaded { setup: self, scenario })
    }
}

impl Span {
    pub(crate) fn of(text: &str, bytes: Range<usize>) -> Self {
        Self { from: units(text, bytes.start), to: units(text, bytes.end) }
    }
}

/// How many UTF-16 units stand before a byte of `text`.
pub(crate) fn units(text: &str, byte: usize) -> usize {
    text[..text.floor_char_boundary(byte)].encode_utf16().count()
}

/// The byte of `text` that has this many UTF-16 units before it.
pub(crate) fn byte(text: &str, units: usize) -> usize {
    let mut passed = 0;
    let is_beyond = |character: char| {
        passed += character.len_utf16();
        passed > units
    };
    text.find(is_beyond).unwrap_or(text.len())
}

/// A diagnostic's words, without the excerpt that a terminal needs.
pub(crate) fn message(diagnostic: &Diagnostic) -> String {
    let lines = [diagnostic.message()].into_iter().chain(diagnostic.notes());
    lines.chain(diagnostic.help()).collect::<Vec<_>>().join("\n")
}

/// Why a run stopped, and where.
pub(crate) fn describe(diagnostics: Diagnostics) -> String {
    let one = |diagnostic: &Diagnostic| {
        let line = diagnostic.line().map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}: {}", diagnostic.file(), message(diagnostic))
    };
    diagnostics.iter().map(one).collect::<Vec<_>>().join("\n")
}
