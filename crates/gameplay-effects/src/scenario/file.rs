//! The ways into the loader that know scenarios.

use alloc::string::String;
use alloc::vec::Vec;

use rules_syntax::internals::Node;

use super::{Scenario, read};
use crate::load::{Load, is_scenario};
use crate::{Diagnostic, Diagnostics, RonFile, Rules};

#[allow(clippy::needless_lifetimes, reason = "`public-api.txt` keeps the name for good")]
impl<'a> RonFile<'a> {
    /// Loads the file as a scenario.
    ///
    /// # Errors
    /// As for [`rules`](Self::rules).
    pub fn scenario(self) -> Result<Scenario, Diagnostics> {
        let (read, mut findings) = self.read(false, |load, root| read::scenario(load, root?));
        let (rules, script) = findings.accept(read)?;
        Ok(Scenario { rules, script, sources: findings.sources })
    }

    /// Finds the errors and warnings in the file, whether it holds rules or a scenario.
    pub fn check(self) -> CheckReport {
        let (is_rules, mut findings) = self.read(false, |load, root| {
            root.inspect(|root| drop(read_either(load, root)))
                .is_some_and(|root| !is_scenario(root))
        });
        let files = findings.sources.names().map(String::from).collect();
        CheckReport { diagnostics: findings.diagnostics(), files, is_rules }
    }
}

/// Reads a file as rules or as a scenario, whichever it holds, and gives its rules.
pub(crate) fn read_either<'n>(load: &mut Load<'n>, root: &'n Node<'n>) -> Option<Rules> {
    if is_scenario(root) {
        return read::scenario(load, root).map(|(rules, _)| rules);
    }
    load.gather(root);
    load.build()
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
