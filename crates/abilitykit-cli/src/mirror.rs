//! A [`Project`] that follows files on disk, for `--watch` and the language server.
//!
//! It asks for each file's size and time, which works alike on every system and network drive, for
//! an editor that saves by renaming, and for a file or folder that is not there yet.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use abilitykit_lab::editor::Project;
use encoding_rs::UTF_8;
use unicode_normalization::UnicodeNormalization;

/// One byte more than the loader takes, which is enough for it to refuse a file.
pub(crate) const MOST_BYTES: u64 = (16 << 20) + 1;
/// The coarsest clock of a file system. Within it, a file can change and keep its time.
const CLOCK_STEP: Duration = Duration::from_secs(2);

pub(crate) struct Mirror {
    pub(crate) project: Project,
    /// The size and time that each file had when it was last read.
    stamps: HashMap<String, (u64, SystemTime)>,
}

impl Mirror {
    pub(crate) fn new() -> Self {
        Self { project: Project::with_fallback(read), stamps: HashMap::new() }
    }

    /// Makes the project's copy of a file the same as the disk's. Returns whether that is a change.
    pub(crate) fn refresh(&mut self, name: &str) -> bool {
        let stamp = fs::metadata(path_of(name)).and_then(|m| Ok((m.len(), m.modified()?))).ok();
        if stamp.is_some() && stamp.as_ref() == self.stamps.get(name) {
            return false;
        }
        self.stamps.remove(name);
        let Ok(content) = read(name) else { return self.project.remove(name) };
        let is_settled = |time: SystemTime| !time.elapsed().is_ok_and(|age| age < CLOCK_STEP);
        self.stamps.extend(stamp.filter(|stamp| is_settled(stamp.1)).map(|s| (name.into(), s)));
        self.project.set(name, content)
    }

    /// Gives a file a text that is not on disk, until its next [`refresh`](Self::refresh).
    pub(crate) fn overlay(&mut self, name: &str, text: String) {
        self.stamps.remove(name);
        self.project.set(name, text);
    }
}

/// What a project calls the file at `path`: the whole path, composed as the loader's names are.
pub(crate) fn name_of(path: &Path) -> String {
    let mut whole = PathBuf::new();
    for part in path::absolute(path).as_deref().unwrap_or(path).components() {
        match part {
            Component::ParentDir => _ = whole.pop(),
            part => whole.push(part),
        }
    }
    whole.to_string_lossy().replace(path::MAIN_SEPARATOR, "/").nfc().collect()
}

/// The path of the file with this name. On disk, any part of it may be in another normal form.
pub(crate) fn path_of(name: &str) -> PathBuf {
    if name.is_ascii() {
        return name.into();
    }
    Path::new(name).iter().fold(PathBuf::new(), |folder, part| {
        let plain = folder.join(part);
        let entries = (!plain.exists()).then(|| fs::read_dir(&folder).ok()).flatten();
        let mut entries = entries.into_iter().flatten().flatten();
        let is_twin = |entry: &fs::DirEntry| {
            entry.file_name().to_string_lossy().nfc().eq(part.to_string_lossy().chars())
        };
        entries.find(is_twin).map_or(plain, |entry| entry.path())
    })
}

/// A file's text in UTF-8, as an editor shows it. One that is not text stays as it is, for the loader
/// to explain.
fn read(name: &str) -> Result<Vec<u8>, String> {
    let path = path_of(name);
    let describe = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        _ => error.to_string(),
    };
    // Opening a pipe or a terminal could wait for ever.
    if !fs::metadata(&path).map_err(describe)?.is_file() {
        return Err("it is not a regular file".into());
    }
    let mut bytes = Vec::new();
    File::open(&path).and_then(|f| f.take(MOST_BYTES).read_to_end(&mut bytes)).map_err(describe)?;
    Ok(match UTF_8.decode(&bytes) {
        (text, _, false) if (bytes.len() as u64) < MOST_BYTES => text.into_owned().into(),
        _ => bytes,
    })
}
