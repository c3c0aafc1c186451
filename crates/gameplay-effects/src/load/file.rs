//! The ways into the loader.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::{fmt, mem};

use modifiers_strategy::StrategyRegistry;

use super::diagnostic::{Diagnostic, Diagnostics, Severity};
use super::files::{Files, Supplied};
use super::include::Walk;
use super::problem::Problem;
use super::reader::Reader;
use super::scenario::is_scenario;
use super::syntax::Node;
use crate::{Rules, Scenario};

impl Rules {
    /// Reads rules from RON text. For text that includes other files, see [`RonFile`].
    ///
    /// ```
    /// # use gameplay_effects::Rules;
    /// let error = Rules::from_ron(r#"(attributes: { "speed": (bsae: 300) })"#).unwrap_err();
    /// let first = &error[0];
    /// assert_eq!((first.line(), first.column()), (Some(1), Some(26)));
    /// assert_eq!(first.help(), Some("did you mean `base`?"));
    /// ```
    ///
    /// # Errors
    /// Every error that one reading can find, each with its line, column and cause.
    pub fn from_ron(text: &str) -> Result<Self, Diagnostics> {
        RonFile::new("<rules>", text).rules()
    }

    /// Reads rules from a RON file and the files that it includes.
    ///
    /// # Errors
    /// Every error that one reading can find, each with its file, line, column and cause.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Diagnostics> {
        RonFile::open(path).rules()
    }
}

/// A rules or scenario file, and the place where its includes are found.
///
/// ```
/// use gameplay_effects::RonFile;
///
/// let rules = RonFile::new("data/rules.ron", r#"(include: ["stats.ron"])"#)
///     .with_includes(|path| match path {
///         "data/stats.ron" => Ok(r#"(attributes: { "speed": (base: 300) })"#),
///         _ => Err("it is not in the archive"),
///     })
///     .rules()?;
/// # Ok::<(), gameplay_effects::Diagnostics>(())
/// ```
#[must_use]
pub struct RonFile<'a> {
    name: String,
    /// The bytes, or why there are none.
    content: Result<Cow<'a, [u8]>, String>,
    files: Box<dyn Files + 'a>,
    strategies: StrategyRegistry,
}

impl<'a> RonFile<'a> {
    /// A file that is already in memory, as UTF-8 or as UTF-16 with a byte-order mark.
    ///
    /// Messages call it `name`. It can include nothing until given
    /// [`with_includes`](Self::with_includes).
    pub fn new(name: impl Into<String>, content: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        let name = name.into();
        let refuse = |_: &str| Err("text in memory has no includes without `with_includes`".into());
        let files = Box::new(Supplied::new(&name, Box::new(refuse)));
        Self {
            name,
            content: Ok(content.as_ref().into()),
            files,
            strategies: StrategyRegistry::default(),
        }
    }

    /// A file on disk, whose includes are relative to it. A failure to read it is reported with the
    /// other errors, when it is loaded.
    #[cfg(feature = "std")]
    pub fn open(path: impl AsRef<std::path::Path>) -> Self {
        Self::on_disk(path.as_ref(), super::disk::read_file(path.as_ref()))
    }

    /// What `reader` yields, taken as the content of a file at `path`, with includes from disk.
    #[cfg(feature = "std")]
    pub fn from_reader(path: impl AsRef<std::path::Path>, reader: impl std::io::Read) -> Self {
        Self::on_disk(path.as_ref(), super::disk::read_all(reader))
    }

    #[cfg(feature = "std")]
    fn on_disk(path: &std::path::Path, content: Result<Vec<u8>, String>) -> Self {
        let files = Box::new(super::disk::Disk::new(path));
        Self {
            name: path.display().to_string(),
            content: content.map(Cow::Owned),
            files,
            strategies: StrategyRegistry::default(),
        }
    }

    /// Takes included files from `read`, which is called once for each. Its argument is the path
    /// from where this file's name starts, with `/` between folders and `.` and `..` worked out.
    pub fn with_includes<B, E>(self, mut read: impl FnMut(&str) -> Result<B, E> + 'a) -> Self
    where
        B: Into<Vec<u8>>,
        E: fmt::Display,
    {
        let read = move |path: &str| read(path).map(B::into).map_err(|error| error.to_string());
        Self { files: Box::new(Supplied::new(&self.name, Box::new(read))), ..self }
    }

    /// Sets the strategies that effects can name. The default is the built-in ones.
    pub fn with_strategies(self, strategies: StrategyRegistry) -> Self {
        Self { strategies, ..self }
    }

    /// Loads the file as rules.
    ///
    /// # Errors
    /// Every error that one reading can find. Warnings come only from [`check`](Self::check).
    pub fn rules(self) -> Result<Rules, Diagnostics> {
        let (rules, mut reader) = self.read(|walk, node| {
            walk.rules(node);
            walk.build()
        });
        reader.finish(rules.flatten())
    }

    /// Loads the file as a scenario.
    ///
    /// # Errors
    /// As for [`rules`](Self::rules).
    pub fn scenario(self) -> Result<Scenario, Diagnostics> {
        let (script, mut reader) = self.read(|walk, node| walk.scenario(node));
        let (rules, script) = reader.finish(script.flatten())?;
        Ok(Scenario::new(rules, script, reader.sources))
    }

    /// Finds the errors and warnings in the file, whether it holds rules or a scenario.
    pub fn check(self) -> CheckReport {
        let (is_rules, Reader { sources, problems, .. }) = self.read(|walk, node| {
            if is_scenario(node) {
                walk.scenario(node);
            } else {
                walk.rules(node);
                walk.build();
            }
            !is_scenario(node)
        });
        CheckReport {
            diagnostics: problems.into_diagnostics(&sources),
            files: sources.iter().map(|source| source.name.clone()).collect(),
            is_rules: is_rules == Some(true),
        }
    }

    fn read<T>(
        mut self,
        read: impl for<'n> FnOnce(&mut Walk<'_>, &'n Node<'n>) -> T,
    ) -> (Option<T>, Reader) {
        let mut walk = Walk::new(&mut *self.files, self.strategies);
        let value = match self.content {
            Ok(bytes) => walk.file(self.name, &bytes, None, read),
            Err(why) => {
                let place = walk.unread(self.name, None);
                walk.gap(Problem::error(place, format!("cannot read the file: {why}")))
            }
        };
        (value, walk.reader)
    }
}

impl fmt::Debug for RonFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RonFile").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Reader {
    fn finish<T>(&mut self, value: Option<T>) -> Result<T, Diagnostics> {
        value.filter(|_| self.problems.error_count() == 0).ok_or_else(|| {
            let mut errors = mem::take(&mut self.problems).into_diagnostics(&self.sources);
            errors.retain(|diagnostic| diagnostic.severity() == Severity::Error);
            Diagnostics(errors)
        })
    }
}

/// What [`RonFile::check`] found.
#[derive(Clone, Debug)]
pub struct CheckReport {
    diagnostics: Vec<Diagnostic>,
    files: Vec<String>,
    is_rules: bool,
}

impl CheckReport {
    /// The errors and then the warnings, each in the order of the text.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The file itself and then all that it includes: the files to watch for a hot reload.
    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// Whether the file holds rules, valid or not: false for a scenario, and for a file too broken
    /// to tell.
    pub fn is_rules(&self) -> bool {
        self.is_rules
    }
}
