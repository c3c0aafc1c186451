//! Files from the file system.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::string::{String, ToString};
use std::vec::Vec;

use crate::decode::composed;
use crate::files::{Files, Located, SEPARATORS};
use crate::limits;

pub(crate) struct Disk {
    paths: Vec<PathBuf>,
    located: PathBuf,
}

impl Disk {
    pub(crate) fn new(root: &Path) -> Self {
        Self { paths: [root.into()].into(), located: PathBuf::new() }
    }
}

impl Files for Disk {
    fn locate(&mut self, from: u32, include: &str) -> Located {
        let mut path = self.paths[from as usize].parent().map(PathBuf::from).unwrap_or_default();
        if Path::new(include).is_absolute() {
            path = include.into();
        } else {
            for part in include.split(SEPARATORS).filter(|part| !matches!(*part, "" | ".")) {
                let on_disk = other_normal_form(&path, part);
                path.push(on_disk.unwrap_or_else(|| part.into()));
            }
        }
        self.located = path;
        Located { name: self.located.display().to_string(), identity: identity(&self.located) }
    }

    fn read(&mut self) -> Result<Vec<u8>, String> {
        // Opening a pipe or a terminal could wait for ever.
        if !fs::metadata(&self.located).map_err(describe)?.is_file() {
            return Err("it is not a regular file".into());
        }
        let bytes = read_file(&self.located)?;
        self.paths.push(self.located.clone());
        Ok(bytes)
    }

    fn root(&self) -> String {
        identity(&self.paths[0])
    }
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    read_all(File::open(path).map_err(describe)?)
}

/// Reads at most one byte more than a file may hold, which is enough to refuse it.
pub(crate) fn read_all(reader: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    reader.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(describe)?;
    Ok(bytes)
}

fn describe(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        io::ErrorKind::IsADirectory => "it is a folder".into(),
        _ => error.to_string(),
    }
}

fn identity(path: &Path) -> String {
    fs::canonicalize(path).as_deref().unwrap_or(path).display().to_string()
}

/// The entry of `folder` that is `name` in another normal form, as macOS saves names.
fn other_normal_form(folder: &Path, name: &str) -> Option<PathBuf> {
    if name.is_ascii() || folder.join(name).exists() {
        return None;
    }
    let entries = fs::read_dir(Path::new(".").join(folder)).ok()?;
    let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    names.filter(|entry| composed(entry) == name).min().map(PathBuf::from)
}
