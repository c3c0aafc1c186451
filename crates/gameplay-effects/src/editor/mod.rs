//! What an editor needs to know of rules and scenario files, even while they are being typed.
//! It serves `abilitykit_lab::editor`, and is outside the stability promise.
//!
//! [`RULES`] and [`SCENARIO`] describe every field and variant, and the loader checks files against
//! the same description. [`RonFile::analyze`] gives the rest. Every offset here counts bytes of the
//! text as it was given, with its byte-order mark and its line ends.
//!
//! ```
//! use gameplay_effects::RonFile;
//! use gameplay_effects::editor::Expected;
//!
//! let text = r#"(attributes: { "wit": (), "mana": (base: "10 * wit", mi"#;
//! let analysis = RonFile::new("rules.ron", text).analyze();
//!
//! let wit = analysis.mention_at(0, text.rfind("wit").unwrap()).unwrap();
//! let places: Vec<_> = analysis.references(wit).map(|found| found.range.start).collect();
//! assert_eq!((wit.kind, places), ("attribute", vec![16, 47]));
//!
//! let cursor = analysis.cursor(0, text.len()).unwrap();
//! assert!(matches!(cursor.expects, Expected::Field { record, .. } if record.what == "an attribute"));
//! assert_eq!(&text[cursor.range], "mi");
//! ```

mod mentions;
mod tree;

use alloc::string::String;
use alloc::vec::Vec;

pub use mentions::Mention;
pub use rules_syntax::internals::{Choice, Field, Record, Shape, Variant};
pub use tree::{Cursor, Expected, Part};

pub use crate::load::format::RULES;
use crate::load::is_scenario;
pub use crate::load::vocabulary::{PREFIXES, Prefix, WORDS, Word};
pub use crate::scenario::format::SCENARIO;
use crate::scenario::{Set, measures_of, read_either};
use crate::{Diagnostic, RonFile, Rules};

impl RonFile<'_> {
    /// Checks the file, and finds its structure and its names, as far as they can be made out.
    #[doc(hidden)]
    pub fn analyze(self) -> Analysis {
        let ((rules, trees, mentions, implied), mut findings) = self.read(true, |load, root| {
            let rules = root.and_then(|root| read_either(load, root));
            let shaped = load.trees.iter().map(|&root| {
                (root, Shape::Record(if is_scenario(root) { &SCENARIO } else { &RULES }))
            });
            let sources = &load.reader.sources;
            let mut trees: Vec<_> = sources.names().map(|_| None).collect();
            for (root, shape) in shaped.clone() {
                trees[root.span.file as usize] = Some(Part::new(root, shape, sources));
            }
            let mentions = mentions::find(shaped, &load.defined, sources);
            let pools = mentions.iter().filter(|own| own.is_definition && own.kind == "pool");
            let measures = measures_of(pools.map(|pool| &*pool.name)).map(|name| ("measure", name));
            let is_curve = |name: &&str| name.contains('.') && !name.contains([' ', '-']);
            let curves = load.reader.context.names().into_iter().filter(is_curve);
            let curves = curves.map(|name| ("curve", name.into()));
            let sets = Set::NAMES.map(|name| ("set", name.into()));
            let implied = measures.chain(curves).chain(sets).collect();
            (rules, trees, mentions, implied)
        });
        let files = findings.sources.names().map(String::from).collect();
        Analysis { rules, trees, mentions, implied, files, diagnostics: findings.diagnostics() }
    }
}

/// What [`RonFile::analyze`] found. A file's number is its position in [`files`](Self::files).
#[derive(Clone, Debug)]
pub struct Analysis {
    files: Vec<String>,
    diagnostics: Vec<Diagnostic>,
    rules: Option<Rules>,
    trees: Vec<Option<Part>>,
    mentions: Vec<Mention>,
    implied: Vec<(&'static str, String)>,
}

impl Analysis {
    /// The file itself, and then the files and tables that it includes.
    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// The errors and then the warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The rules, if they could be built. Beside an error, they may lack the part at fault.
    pub fn rules(&self) -> Option<&Rules> {
        self.rules.as_ref()
    }

    /// The outermost value of a RON file. Of one that does not parse, it is the likeliest reading.
    pub fn tree(&self, file: usize) -> Option<&Part> {
        self.trees.get(file)?.as_ref()
    }

    /// What belongs at a place in a RON file.
    pub fn cursor(&self, file: usize, offset: usize) -> Option<Cursor> {
        self.tree(file)?.cursor(offset)
    }

    /// Every place that defines or uses a name, by file and offset.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// The kind and name of each measure, set and table's curve, which no place spells out.
    pub fn implied(&self) -> &[(&'static str, String)] {
        &self.implied
    }

    /// The name that a place is in, or at the end of.
    pub fn mention_at(&self, file: usize, offset: usize) -> Option<&Mention> {
        let next = self.mentions.partition_point(|m| (m.file, m.range.start) <= (file, offset));
        self.mentions[..next].last().filter(|last| last.file == file && offset <= last.range.end)
    }

    /// Every mention of what `mention` names, with its definitions and `mention` itself.
    pub fn references<'a>(&'a self, mention: &'a Mention) -> impl Iterator<Item = &'a Mention> {
        self.mentions.iter().filter(|other| {
            (other.kind, &other.name, &other.template)
                == (mention.kind, &mention.name, &mention.template)
        })
    }
}
