//! The files of a project, which of them are roots, and the loads of those, made only when needed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;

use abilitykit::effects::editor::{Analysis, SCENARIO, Shape};
use abilitykit::effects::{Diagnostic, RonFile};

use super::Edit;

type Fallback = Box<dyn Fn(&str) -> Result<Vec<u8>, String> + Send + Sync>;

/// Rules, scenarios and tables by name, and all that is known of them.
///
/// A name is a path with `/` between folders, and no `.` or `..` after its start. Each question
/// loads only what it needs, and a load is kept until one of its files changes.
pub struct Project {
    files: BTreeMap<String, File>,
    /// The latest load that started from each file, whether or not that turned out to be a root.
    loads: BTreeMap<String, Load>,
    fallback: Fallback,
}

struct File {
    text: String,
    /// The content if it is not UTF-8, so that the loader can say why.
    raw: Option<Vec<u8>>,
}

struct Load {
    /// The first file, and each that the load asked for, even in vain.
    reach: BTreeSet<String>,
    analysis: Analysis,
    /// Whether none of those has changed since. An old analysis stays until it is replaced, since
    /// freeing those of many roots at once would hold up the answer to a keystroke.
    is_current: bool,
}

impl Load {
    fn current(&self) -> Option<&Analysis> {
        self.is_current.then_some(&self.analysis)
    }
}

/// One file, as a part of a root.
pub(super) struct View<'a> {
    pub(super) project: &'a Project,
    pub(super) analysis: &'a Analysis,
    /// The file's number in `analysis`.
    pub(super) file: usize,
    pub(super) text: &'a str,
}

impl Project {
    /// A project without files.
    pub fn new() -> Self {
        Self::with_fallback(|_| Err("there is no such file".into()))
    }

    /// A project that asks `read` for each included file that it has not been given, and then keeps
    /// that file. An error of `read` is the reason that the diagnostic gives.
    pub fn with_fallback(
        read: impl Fn(&str) -> Result<Vec<u8>, String> + Send + Sync + 'static,
    ) -> Self {
        Self { files: BTreeMap::new(), loads: BTreeMap::new(), fallback: Box::new(read) }
    }

    /// Adds a file in UTF-8, or replaces its content. Returns whether that is a change.
    pub fn set(&mut self, name: &str, content: impl Into<Vec<u8>>) -> bool {
        let content = content.into();
        let is_change = self.files.get(name).is_none_or(|old| old.bytes() != content);
        if is_change {
            self.files.insert(name.into(), File::new(content));
            self.outdate(name);
        }
        is_change
    }

    /// Takes a file away. Returns whether it was there.
    pub fn remove(&mut self, name: &str) -> bool {
        let was_there = self.files.remove(name).is_some();
        if was_there {
            self.loads.remove(name);
            self.outdate(name);
        }
        was_there
    }

    /// The names of the files, in order.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// The text that offsets in a file count.
    pub fn text(&self, file: &str) -> Option<&str> {
        self.files.get(file).map(|file| &*file.text)
    }

    /// Makes one of the loads that are due, and returns `false` if none was. No question needs this
    /// first: it lets a caller do the work in small steps, while it has nothing to answer.
    pub fn step(&mut self) -> bool {
        let roots = self.roots();
        let covered: HashSet<_> = roots.iter().flat_map(|(_, load)| &load.reach).collect();
        let outdated = roots.iter().find(|(_, load)| !load.is_current);
        // The smallest goes first, since it is cheap and may well include the large ones.
        let unseen = (self.files.iter())
            .filter(|(name, _)| is_ron(name) && !covered.contains(name))
            .min_by_key(|(_, file)| file.text.len());
        let next = outdated.map(|&(name, _)| name).or(unseen.map(|(name, _)| name)).cloned();
        next.map(|root| self.load(&root)).is_some()
    }

    /// Every file that was last loaded along with one of `files`, and those that were asked for in vain.
    pub fn related<'a>(&self, files: impl IntoIterator<Item = &'a str>) -> BTreeSet<String> {
        let files: Vec<_> = files.into_iter().collect();
        let reaches = self.roots().into_iter().map(|(_, load)| &load.reach);
        let shared = reaches.filter(|reach| files.iter().any(|&file| reach.contains(file)));
        shared.flatten().cloned().collect()
    }

    /// The errors and warnings in a file, as a part of every root that includes it.
    pub fn diagnostics(&mut self, file: &str) -> Vec<Diagnostic> {
        while self.step() {}
        self.diagnostics_so_far(file)
    }

    /// As [`diagnostics`](Self::diagnostics), but content with one root if the others are not loaded
    /// yet. It is quick even where a hundred scenarios include the file.
    pub fn diagnostics_so_far(&mut self, file: &str) -> Vec<Diagnostic> {
        self.home(file);
        let mut seen = HashSet::new();
        let all = self.analyses().flat_map(|(_, analysis)| analysis.diagnostics());
        all.filter(|found| found.file() == file && seen.insert((found.range(), found.message())))
            .cloned()
            .collect()
    }

    /// The edit that a diagnostic's "did you mean" asks for.
    pub fn fix(&self, diagnostic: &Diagnostic) -> Option<Edit> {
        let (mut range, meant) = (diagnostic.range()?, diagnostic.suggestion()?);
        let written = self.text(diagnostic.file())?.get(range.clone())?;
        let mut text = String::from(meant);
        if let (Some(opening), Some(closing)) = (written.find('"'), written.rfind('"'))
            && opening < closing
        {
            range = range.start + opening + 1..range.start + closing;
            text = escaped(meant);
        }
        Some(Edit { file: diagnostic.file().into(), range, text })
    }

    /// `file` as a part of one root.
    pub(super) fn view(&mut self, file: &str) -> Option<View<'_>> {
        let root = self.home(file)?;
        let analysis = self.loads[&root].current()?;
        let number = analysis.files().iter().position(|name| name == file)?;
        Some(View { project: self, analysis, file: number, text: self.text(file)? })
    }

    /// The roots whose loads are up to date.
    pub(super) fn analyses(&self) -> impl Iterator<Item = (&str, &Analysis)> {
        let roots = self.roots().into_iter();
        roots.filter_map(|(name, load)| Some((name.as_str(), load.current()?)))
    }

    /// Loads `root` as it would be if some files had these other texts.
    pub(super) fn trial(&self, root: &str, texts: &BTreeMap<&str, String>) -> Analysis {
        let content = |name: &str| {
            let changed = texts.get(name).map(String::as_bytes);
            changed.or(self.files.get(name).map(File::bytes))
        };
        RonFile::new(root, content(root).unwrap_or_default())
            .with_includes(|name| content(name).ok_or("there is no such file"))
            .analyze()
    }

    /// Finds a root that holds `file`, and brings its load up to date.
    fn home(&mut self, file: &str) -> Option<String> {
        self.files.get(file)?;
        loop {
            let roots = self.roots();
            let holders = roots.iter().filter(|(_, load)| load.reach.contains(file));
            let best = holders.min_by_key(|&&(name, load)| (name == file, !load.is_current));
            let Some(&(root, load)) = best else {
                self.step().then_some(())?;
                continue;
            };
            let root = root.clone();
            // A file that is not loaded yet may include this one, unless this is a scenario.
            match load.current().map(|analysis| root != file || is_scenario(analysis)) {
                None => self.load(&root),
                Some(is_sure) if is_sure || !self.step() => return Some(root),
                Some(_) => {}
            }
        }
    }

    /// The loads whose first file no other load reaches.
    fn roots(&self) -> Vec<(&String, &Load)> {
        // One that reaches more comes first, so that one member of a cycle is always kept.
        let mut loads: Vec<_> = self.loads.iter().collect();
        loads.sort_by_key(|(_, load)| Reverse(load.reach.len()));
        let mut covered = HashSet::new();
        loads.retain(|&(name, load)| {
            let is_root = !covered.contains(name);
            if is_root {
                covered.extend(&load.reach);
            }
            is_root
        });
        loads
    }

    fn load(&mut self, root: &str) {
        let (mut reach, mut fetched) = (BTreeSet::from([root.into()]), Vec::new());
        let read = |name: &str| {
            reach.insert(String::from(name));
            match self.files.get(name) {
                Some(file) => Ok(file.bytes().to_vec()),
                None => (self.fallback)(name)
                    .inspect(|bytes| fetched.push((name.into(), File::new(bytes.clone())))),
            }
        };
        let analysis = RonFile::new(root, self.files[root].bytes()).with_includes(read).analyze();
        for (name, file) in fetched {
            // Other loads may have asked for it before it was there.
            self.outdate(String::as_str(&name));
            self.files.insert(name, file);
        }
        self.loads.insert(root.into(), Load { reach, analysis, is_current: true });
    }

    fn outdate(&mut self, name: &str) {
        let loads = self.loads.values_mut().filter(|load| load.reach.contains(name));
        loads.for_each(|load| load.is_current = false);
    }
}

impl Default for Project {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Project").field("files", &self.files.keys()).finish_non_exhaustive()
    }
}

impl File {
    fn new(content: Vec<u8>) -> Self {
        match String::from_utf8(content) {
            Ok(text) => Self { text, raw: None },
            Err(error) => Self {
                text: String::from_utf8_lossy(error.as_bytes()).into(),
                raw: Some(error.into_bytes()),
            },
        }
    }

    fn bytes(&self) -> &[u8] {
        self.raw.as_deref().unwrap_or(self.text.as_bytes())
    }
}

pub(super) fn is_ron(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("ron"))
}

/// `text` as it is written between quotes.
pub(super) fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

fn is_scenario(analysis: &Analysis) -> bool {
    let shape = analysis.tree(0).map(|tree| tree.shape);
    matches!(shape, Some(Shape::Record(record)) if record.what == SCENARIO.what)
}
