//! Saves on disk.

use std::ffi::OsString;
use std::format;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::vec::Vec;

/// The largest file that [`write_file`] writes and [`read_file`] reads: 1 GiB.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// Replaces the file at `path` in one step: after a crash or a full disk, it holds either the old
/// save or the new one.
///
/// The bytes go to a new file beside it, which is flushed to the disk and then renamed. A symbolic
/// link is followed, and the file keeps its permissions. If the process dies on the way, that draft,
/// `NAME.NUMBER.tmp`, stays until the next write to the same path.
///
/// # Errors
/// If there are more than [`MAX_FILE_BYTES`], the file is read-only, or any step fails. The message
/// names the path.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let path = path.as_ref();
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    replace(&target, bytes).map_err(|error| naming("write", path, &error))
}

/// The bytes of the file at `path`.
///
/// # Errors
/// If it cannot be read, or is larger than [`MAX_FILE_BYTES`]. The message names the path.
pub fn read_file(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    let read = |file: File| {
        let mut bytes = Vec::new();
        // A pipe or a device does not know its length.
        if file.metadata()?.len() > MAX_FILE_BYTES
            || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES
        {
            return Err(too_large());
        }
        Ok(bytes)
    };
    File::open(&path).and_then(read).map_err(|error| naming("read", path.as_ref(), &error))
}

fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let old = fs::metadata(target).ok();
    match &old {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
        Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    let directory = target.parent().filter(|parent| *parent != Path::new(""));
    let directory = directory.unwrap_or(Path::new("."));
    remove_abandoned_drafts(directory, target);

    let (draft, mut file) = create_draft(target)?;
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&draft, target))
        .inspect_err(|_| drop(fs::remove_file(&draft)))?;
    drop(file);

    // This makes the rename itself last. Not every system can open a directory.
    drop(File::open(directory).and_then(|directory| directory.sync_all()));
    Ok(())
}

/// A new file beside `target`, which stays locked for as long as it is open and its process lives.
fn create_draft(target: &Path) -> io::Result<(PathBuf, File)> {
    loop {
        // No name comes twice, so no writer can rename or remove a later draft in place of the one
        // that it meant.
        let mut draft = OsString::from(target);
        draft.push(format!(".{}.tmp", RandomState::new().hash_one(()) as u32));
        let file = match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            created => created?,
        };
        // Where there are no locks, no draft is ever taken for abandoned.
        drop(file.lock());
        // Another writer may have removed it just before it was locked.
        if fs::exists(&draft)? {
            return Ok((draft.into(), file));
        }
    }
}

/// Removes the drafts of `target` that no living process has locked. A failure here is not the save's.
fn remove_abandoned_drafts(directory: &Path, target: &Path) {
    let is_draft = |path: &Path| {
        let stem = Path::new(path.file_stem().unwrap_or_default());
        let number = stem.extension().and_then(|number| number.to_str());
        path.extension().is_some_and(|last| last == "tmp")
            && number.is_some_and(|number| number.parse::<u64>().is_ok())
            && stem.file_stem() == target.file_name()
    };
    let files = fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    for draft in files.filter(|path| is_draft(path) && path.is_file()) {
        if let Ok(file) = File::open(&draft)
            && file.try_lock().is_ok()
        {
            drop(fs::remove_file(&draft));
        }
    }
}

fn too_large() -> io::Error {
    let cause = format!("it is larger than the limit of {MAX_FILE_BYTES} bytes");
    io::Error::new(ErrorKind::FileTooLarge, cause)
}

fn naming(verb: &str, path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", path.display()))
}
