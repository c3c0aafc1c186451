//! The ways into the loader.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::{fmt, mem};

use modifiers_strategy::StrategyRegistry;
use rules_syntax::internals::{Node, Problems, Root, Sources, Store, Walk};

use super::{Diagnostic, Diagnostics, Load, Reader, Severity};
use crate::Rules;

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
    root: Root<'a>,
    strategies: StrategyRegistry,
}

impl<'a> RonFile<'a> {
    /// A file that is already in memory, as UTF-8 or as UTF-16 with a byte-order mark.
    ///
    /// Messages call it `name`. It can include nothing until given
    /// [`with_includes`](Self::with_includes).
    pub fn new(name: impl Into<String>, content: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self::from_root(Root::new(name.into(), content.as_ref()))
    }

    /// A file on disk, whose includes are relative to it. A failure to read it is reported with the
    /// other errors, when it is loaded.
    #[cfg(feature = "std")]
    pub fn open(path: impl AsRef<std::path::Path>) -> Self {
        Self::from_root(Root::open(path.as_ref()))
    }

    /// What `reader` yields, taken as the content of a file at `path`, with includes from disk.
    #[cfg(feature = "std")]
    pub fn from_reader(path: impl AsRef<std::path::Path>, reader: impl std::io::Read) -> Self {
        Self::from_root(Root::from_reader(path.as_ref(), reader))
    }

    fn from_root(root: Root<'a>) -> Self {
        Self { root, strategies: StrategyRegistry::default() }
    }

    /// Takes included files and tables from `read`, which is called once for each. Its argument is the path
    /// from where this file's name starts, with `/` between folders and `.` and `..` worked out.
    pub fn with_includes<B, E>(self, mut read: impl FnMut(&str) -> Result<B, E> + 'a) -> Self
    where
        B: Into<Vec<u8>>,
        E: fmt::Display,
    {
        let read = move |path: &str| read(path).map(B::into).map_err(|error| error.to_string());
        Self { root: self.root.with_includes(read), ..self }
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
        let (rules, mut findings) = self.read(false, |load, root| {
            load.gather(root?);
            load.build()
        });
        findings.accept(rules)
    }

    /// Starts a load, and hands it to `read` with the file's outermost value, if that can be read.
    /// With `salvages`, it goes on through the includes of a file that does not parse.
    pub(crate) fn read<T>(
        self,
        salvages: bool,
        read: impl for<'n> FnOnce(&mut Load<'n>, Option<&'n Node<'n>>) -> T,
    ) -> (T, Findings) {
        let (store, mut reader) = (Store::default(), Reader::default());
        let (walk, parsed) = Walk::start(self.root, &store, &mut reader);
        let mut load =
            Load::new(reader, walk, Rules::builder().strategies(self.strategies), salvages);
        let root = parsed.and_then(|parsed| load.open(parsed));
        let value = read(&mut load, root);
        (value, Findings { sources: load.reader.sources, problems: load.reader.problems })
    }
}

impl fmt::Debug for RonFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RonFile").field("name", &self.root.name()).finish_non_exhaustive()
    }
}

/// What is left of a load once its trees are gone.
pub(crate) struct Findings {
    pub(crate) sources: Sources,
    problems: Problems,
}

impl Findings {
    /// `value`, if there is no error.
    pub(crate) fn accept<T>(&mut self, value: Option<T>) -> Result<T, Diagnostics> {
        value.filter(|_| self.problems.errors().is_empty()).ok_or_else(|| {
            let mut errors = self.diagnostics();
            errors.retain(|diagnostic| diagnostic.severity() == Severity::Error);
            Diagnostics(errors)
        })
    }

    /// Takes the errors and then the warnings.
    pub(crate) fn diagnostics(&mut self) -> Vec<Diagnostic> {
        let problems = mem::take(&mut self.problems).into_sorted();
        problems.map(|problem| Diagnostic::new(problem, &self.sources)).collect()
    }
}
