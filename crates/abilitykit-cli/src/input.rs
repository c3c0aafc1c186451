//! The files that the command line names.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use abilitykit::effects::{Diagnostics, RonFile, Scenario};

use crate::Failure;
use crate::style::tell;

/// A file to read.
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    /// Whether it was found in a folder, and not named itself.
    pub(crate) in_folder: bool,
}

/// Whether `path` stands for standard input or output.
pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(crate) fn open(path: &Path) -> RonFile<'static> {
    if is_standard(path) {
        RonFile::from_reader(name(path), io::stdin())
    } else {
        RonFile::open(path)
    }
}

/// Loads a scenario, with another seed if one is given.
pub(crate) fn scenario(path: &Path, seed: Option<u64>) -> Result<Scenario, Diagnostics> {
    Ok(seed.into_iter().fold(open(path).scenario()?, Scenario::with_seed))
}

/// Prints a file's warnings, unless it is a stream, which cannot be read again.
pub(crate) fn warn(path: &Path) {
    if !is_standard(path) && path.is_file() {
        open(path).check().diagnostics().iter().for_each(|own| tell(format_args!("{own:#}\n")));
    }
}

/// What messages call `path`.
pub(crate) fn name(path: &Path) -> String {
    if is_standard(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// The same for every path to one file.
pub(crate) fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// Each file once, with folders replaced by the `.ron` files within them, in order of name.
pub(crate) fn expand(paths: &[PathBuf]) -> Result<Vec<Input>, Failure> {
    let mut inputs = Vec::new();
    for path in paths {
        if is_standard(path) || !path.is_dir() {
            inputs.push(Input { path: path.clone(), in_folder: false });
            continue;
        }
        let before = inputs.len();
        let walk = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        // Editors keep their locks and backups in hidden files.
        let shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in walk.filter_entry(shown) {
            let path = match entry {
                Ok(entry) => entry.into_path(),
                Err(error) if leads_nowhere(&error) => continue,
                Err(error) => return Err(Failure::Other(error.to_string())),
            };
            if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ron")) && path.is_file()
            {
                inputs.push(Input { path, in_folder: true });
            }
        }
        if inputs.len() == before {
            return Err(Failure::Other(format!("there is no .ron file in `{}`", name(path))));
        }
    }
    let mut seen = HashSet::new();
    inputs.retain(|input| seen.insert(identity(&input.path)));
    Ok(inputs)
}

/// Whether it is of a link to nothing, as an editor's lock is, or to a folder that is being read.
fn leads_nowhere(error: &walkdir::Error) -> bool {
    error.io_error().is_none_or(|error| error.kind() == io::ErrorKind::NotFound)
}
