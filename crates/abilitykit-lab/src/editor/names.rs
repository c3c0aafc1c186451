//! Where names are defined and used, across all roots, and how to change one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use abilitykit::effects::editor::{Analysis, Expected, Mention, Shape};

use super::project::{Project, View};
use super::{Edit, Place};

/// Kinds of name that one place can take alike: `stacks.poison` counts effects by name and by tag.
const OF_EFFECTS: &[&str] = &["effect", "tag", "cooldown"];
/// Kinds of name that a formula reads without a prefix.
const OF_VALUES: &[&str] = &["attribute", "pool", "flag", "enum", "enum value", "formula"];

/// A definition, for a file's outline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// The name.
    pub name: String,
    /// What it names, such as `"effect"`.
    pub kind: &'static str,
    /// The bytes of the name.
    pub range: Range<usize>,
    /// The bytes of the whole definition.
    pub extent: Range<usize>,
}

/// Why a name cannot be changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenameError {
    /// The place holds no name.
    #[error("there is no name here")]
    NoName,
    /// The new name is empty, or would need escapes.
    #[error("a new name must have a character, and no quote, backslash, `$` or line break")]
    Unwritable,
    /// Something else has the new name, and the two would become one.
    #[error("there is already the {kind} `{name}`")]
    Taken {
        /// What has it.
        kind: &'static str,
        /// The name.
        name: String,
    },
    /// The files would no longer mean the same, for this reason.
    #[error("renaming would break the rules: {0}")]
    Breaks(String),
}

/// All mentions of one thing, by file and offset, and the roots that they are in.
#[derive(Default)]
struct Found<'a> {
    mentions: BTreeMap<(&'a str, usize), &'a Mention>,
    roots: Vec<(&'a str, &'a Analysis)>,
}

impl Project {
    /// The bytes of the name at a place.
    pub fn name_at(&mut self, file: &str, offset: usize) -> Option<Range<usize>> {
        self.mention_at(file, offset).map(|mention| mention.range)
    }

    /// Where the name at a place is defined. A tag is defined wherever it is given.
    pub fn definitions(&mut self, file: &str, offset: usize) -> Vec<Place> {
        let Some(View { analysis, file, .. }) = self.view(file) else { return Vec::new() };
        let Some(asked) = analysis.mention_at(file, offset) else { return Vec::new() };
        let defines = |found: &&Mention| found.is_definition && covers(asked, &[asked.kind], found);
        let definitions = analysis.mentions().iter().filter(defines);
        definitions.map(|found| place(&analysis.files()[found.file], found)).collect()
    }

    /// Every place that defines or uses the name at a place, in all files that share it.
    pub fn references(&mut self, file: &str, offset: usize) -> Vec<Place> {
        while self.step() {}
        let Some(asked) = self.mention_at(file, offset) else { return Vec::new() };
        let found = self.find(file, &asked, &[asked.kind]).mentions.into_iter();
        let same = found.filter(|(_, found)| found.name == asked.name);
        same.map(|((file, _), found)| place(file, found)).collect()
    }

    /// The edits that give the name at a place another spelling in all files, by file and offset.
    ///
    /// The tags below a tag follow it. So does a tag or cooldown that has an effect's name, if some
    /// place means both. The edits are tried on a copy first.
    ///
    /// # Errors
    /// If the files would not mean the same afterwards.
    pub fn rename(
        &mut self,
        file: &str,
        offset: usize,
        new: &str,
    ) -> Result<Vec<Edit>, RenameError> {
        while self.step() {}
        let asked = self.mention_at(file, offset).ok_or(RenameError::NoName)?;
        if new.trim().is_empty() || new.contains(|c: char| c.is_control() || "\"\\$".contains(c)) {
            return Err(RenameError::Unwritable);
        }
        let own = [asked.kind];
        let family = [OF_EFFECTS, OF_VALUES].into_iter().find(|kinds| kinds.contains(&asked.kind));
        let family = family.unwrap_or(&own);
        let mut found = self.find(file, &asked, family);
        if family != OF_EFFECTS || !found.roots.iter().any(|(_, root)| is_ambiguous(root, &asked)) {
            found = self.find(file, &asked, &own);
        }

        let mut renamed = asked.clone();
        renamed.name = new.into();
        let mut all = found.roots.iter().flat_map(|(_, root)| root.mentions());
        if new != asked.name
            && let Some(other) = all.find(|other| covers(&renamed, family, other))
        {
            return Err(RenameError::Taken { kind: other.kind, name: other.name.clone() });
        }
        let edits = found.mentions.iter().map(|(&(file, _), found)| Edit {
            file: file.into(),
            range: found.range.clone(),
            text: [new, &found.name[asked.name.len()..]].concat(),
        });
        let edits: Vec<_> = edits.collect();
        self.try_out(&edits, &found.roots).map_err(RenameError::Breaks)?;
        Ok(edits)
    }

    /// The stats, effects, actors and other things that a file defines, in order.
    pub fn symbols(&mut self, file: &str) -> Vec<Symbol> {
        let Some(View { analysis, file, .. }) = self.view(file) else { return Vec::new() };
        let minor = ["tag", "cooldown", "enum value", "argument", "caller value", "team"];
        let definitions = (analysis.mentions().iter()).filter(|found| {
            found.file == file && found.is_definition && !minor.contains(&found.kind)
        });
        let symbols = definitions.map(|Mention { name, kind, range, extent, .. }| Symbol {
            name: name.clone(),
            kind,
            range: range.clone(),
            extent: extent.clone().unwrap_or(range.clone()),
        });
        symbols.collect()
    }

    fn mention_at(&mut self, file: &str, offset: usize) -> Option<Mention> {
        let view = self.view(file)?;
        view.analysis.mention_at(view.file, offset).cloned()
    }

    /// Follows `asked` from root to root. Two roots mean the same thing by a name only if they share
    /// a place that mentions it, so each scenario's own `"hero"` stays its own.
    fn find<'a>(&'a self, file: &'a str, asked: &'a Mention, kinds: &[&str]) -> Found<'a> {
        let mut found = Found::default();
        found.mentions.insert((file, asked.range.start), asked);
        let candidates = self.analyses().map(|(root, analysis)| {
            let own = analysis.mentions().iter().filter(|other| covers(asked, kinds, other));
            let own = own.map(|other| ((&*analysis.files()[other.file], other.range.start), other));
            ((root, analysis), own.collect::<Vec<_>>())
        });
        let mut candidates: Vec<_> = candidates.collect();
        while let Some(next) = (candidates.iter())
            .position(|(_, own)| own.iter().any(|(place, _)| found.mentions.contains_key(place)))
        {
            let (root, own) = candidates.remove(next);
            found.roots.push(root);
            found.mentions.extend(own);
        }
        found
    }

    /// Loads each root with the edits made, and says what is worse then.
    fn try_out(&self, edits: &[Edit], roots: &[(&str, &Analysis)]) -> Result<(), String> {
        let mut texts = BTreeMap::new();
        for edits in edits.chunk_by(|a, b| a.file == b.file) {
            let file = edits[0].file.as_str();
            let (old, mut new, mut done) = (self.text(file).unwrap_or_default(), String::new(), 0);
            for edit in edits {
                let kept = old.get(done..edit.range.start).ok_or("a file is not in UTF-8")?;
                new.extend([kept, &edit.text]);
                done = edit.range.end;
            }
            texts.insert(file, new + old.get(done..).unwrap_or_default());
        }
        for &(root, before) in roots {
            let after = self.trial(root, &texts);
            if after.diagnostics().len() > before.diagnostics().len() {
                let known: BTreeSet<_> =
                    before.diagnostics().iter().map(|old| old.message()).collect();
                let worst =
                    after.diagnostics().iter().min_by_key(|new| known.contains(new.message()));
                return Err(worst.map(|new| new.message().into()).unwrap_or_default());
            }
            let kinds = |analysis: &Analysis| -> Vec<_> {
                analysis.mentions().iter().map(|mention| mention.kind).collect()
            };
            if kinds(before) != kinds(&after) {
                return Err("some place would not read the new name as that name".into());
            }
        }
        Ok(())
    }
}

/// Whether `other` is of one of `kinds`, and has the name of `asked` or is a tag below that.
fn covers(asked: &Mention, kinds: &[&str], other: &Mention) -> bool {
    let rest = other.name.strip_prefix(&asked.name);
    rest.is_some_and(|rest| rest.is_empty() || other.kind == "tag" && rest.starts_with('.'))
        && kinds.contains(&other.kind)
        && other.template == asked.template
}

/// Whether the name of `asked` stands in a place that takes an effect's name and a tag alike.
fn is_ambiguous(analysis: &Analysis, asked: &Mention) -> bool {
    let same = analysis.mentions().iter().filter(|other| other.name == asked.name);
    same.filter_map(|other| analysis.cursor(other.file, other.range.end)).any(|cursor| {
        matches!(
            cursor.expects,
            Expected::Value { shape: Shape::Name(kinds), .. } | Expected::Formula { kinds, .. }
                if kinds.contains(&"effect") && kinds.contains(&"tag")
        )
    })
}

fn place(file: &str, mention: &Mention) -> Place {
    Place { file: file.into(), range: mention.range.clone() }
}
